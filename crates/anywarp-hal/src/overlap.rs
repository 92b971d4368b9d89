//! What a kernel that may start before the last one has ended agrees with whoever launches it.
//!
//! Such a kernel opens with a prologue, in which every thread waits for the kernel before it. A
//! launch varies the prologue through the two low bits of its dynamic shared memory's size. A
//! parameter would change the kernel's signature, which users of its native handle rely on.

/// The bit that lets the next launch start once this one is past its prologue, and not only once its
/// blocks have ended.
pub const RELEASES_NEXT: u32 = 1;
/// The bit that leaves out the wait.
pub const SKIPS_WAIT: u32 = 2;
/// Both of those.
pub const BITS: u32 = RELEASES_NEXT | SKIPS_WAIT;

/// The soonest that a kernel's code lets it start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// After the kernel before it has completed.
    #[default]
    InTurn,
    /// Before that, since it has the prologue, and reads nothing that the prologue doesn't hold back.
    Early,
    /// Also with the bits set, since it can't see them, and has no effect but on memory.
    Beside,
}
