//! The operations. Unless one says otherwise, its operands and its result have one width.

use super::Function;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// Ties go to the even neighbour.
    Nearest,
    Zero,
    Down,
    Up,
}

/// IEEE 754's arithmetic, on 32 or 64 bits. Which NaN it gives is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Sqrt,
    /// A number is preferred to a NaN, and -0 is less than +0.
    Min,
    Max,
    /// To the other of the two widths.
    Convert,
    /// To a whole number, which stays a float.
    Whole,
}

/// The outcomes of comparing two floats, as bits.
pub(crate) const LESS: u8 = 1;
pub(crate) const EQUAL: u8 = 2;
pub(crate) const GREATER: u8 = 4;
pub(crate) const UNORDERED: u8 = 8;

/// A state space whose addresses are offsets. On the CPU, global and generic addresses are the host's
/// own, and an access's address is always generic. On AMD, that of an access in a window is its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// The module's variables, the constant ones too. On AMD, all that no kernel writes, from address 0.
    Module,
    /// Only on AMD, where it starts at address 0.
    Global,
    Params,
    Shared,
    /// The local memory of a warp's lanes, one after the other, or on AMD of the thread.
    Local,
}

/// What a thread knows of itself and of its launch. Axes count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Thread(usize),
    BlockSize(usize),
    Block(usize),
    GridSize(usize),
    Lane,
    Warp,
    DynamicSharedBytes,
    /// The address at which a window starts.
    Start(Window),
    /// These two are known once the whole program is, and then become constants. On AMD the first is
    /// left to the compiler that follows.
    DynamicSharedStart,
    LocalBytes,
}

/// What the lanes of a warp do together. The first operand has a bit for each lane that is waited
/// for. Of those, the ones that haven't exited are *present*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exchange {
    Meet,
    /// The second operand in the lane that the third names, or 0 if that lane takes no part.
    Shuffle,
    /// The present lanes whose second operand holds.
    Ballot,
    /// The present lanes whose second operand equals this lane's.
    Match,
    /// The present lanes' second operands, combined.
    Sum,
    Min(Sign),
    Max(Sign),
    And,
    Or,
    Xor,
}

/// What a checked program says of instructions that its accesses alone don't explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// A copy of so many bytes is under way to the operand's address. In truth it was made at once.
    Copy(u32),
    /// The copies that are in no group yet form one.
    Commit,
    /// All groups are done, but for as many of the latest as the operand says.
    Wait,
    /// The copies so far are done when the phase of the `mbarrier` at the operand's address is.
    Attach,
    /// A phase of that `mbarrier` has ended.
    Phase,
    /// The thread has seen such an end, or if the operand is 0, looked in vain.
    Poll,
    /// 32 lanes hold a matrix. The operand is its address, its stride in bytes, or 0.
    Matrix,
}

/// What a thread asks of the runtime. Operands and results have 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Service {
    /// Takes a format and its arguments' address, and gives how many those are.
    Print,
    Allocate,
    Free,
    /// Gives a count of nanoseconds.
    Clock,
    /// Takes a condition's text, a file's name and a line. This and those below are faults.
    FailedAssertion,
    /// Takes what went wrong, a file's name and a line.
    Failure,
    Trap,
    Breakpoint,
    StackOverflow,
    /// A call through a pointer that leads to no function with such parameters.
    BadCall,
    /// These two take what clang's sanitizer says of a check, and the index or the address that failed it.
    BadIndex,
    Misaligned,
    /// An `exit` in a function that calls itself. clang writes one wherever it thinks no thread can come.
    ExitInRecursion,
}

impl Service {
    /// In the order of their numbers.
    pub const ALL: [Self; 13] = {
        use Service::*;
        [
            Print,
            Allocate,
            Free,
            Clock,
            FailedAssertion,
            Failure,
            Trap,
            Breakpoint,
            StackOverflow,
            BadCall,
            BadIndex,
            Misaligned,
            ExitInRecursion,
        ]
    };
}

/// The threads that see an order between accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Block,
    Device,
    /// The host's and other devices' too.
    System,
}

/// A function of a float, within one unit in the last place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approximation {
    Exp2,
    Log2,
    ReciprocalRoot,
}

/// What AMD has an instruction or a symbol for. Programs for the CPU spell these out instead.
#[derive(Clone, Debug)]
pub enum Native {
    /// On halves in 16 bits, or on pairs of them in 32, rounded to the nearest. `Convert` goes between
    /// a half and a float.
    Half(FloatOp),
    /// Turns every NaN among one or two halves into the GPU's, `0x7fff`.
    CanonicalHalves,
    /// The products of the first two operands' bytes, which have these signs, added to the third.
    Dot(Sign, Sign),
    Approximate(Approximation),
    /// A number below 1,024 for the compute unit.
    ComputeUnit,
    /// The generic address of the module's global or constant variable with this name.
    Variable(Arc<str>),
}

/// How an atomic operation changes a word.
#[derive(Clone, Debug)]
pub enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min(Sign),
    Max(Sign),
    Exchange,
    /// These two only on AMD. The sum treats subnormal numbers and NaNs as that GPU does.
    AddFloats,
    /// To the third operand, if it equals the second.
    CompareAndSwap,
    /// To the result of a function of one block, which takes the old word and the other operands.
    Update(Arc<Function>),
}

#[derive(Clone, Debug)]
pub enum Op {
    Copy,
    Add,
    Sub,
    Mul,
    /// The divisor is never 0, and the quotient fits.
    Div(Sign),
    And,
    Or,
    Xor,
    /// A shift's amount counts modulo the width.
    ShiftLeft,
    ShiftRight(Sign),
    Min(Sign),
    Max(Sign),
    /// Comparisons give one bit.
    Equal,
    Less(Sign),
    /// The second operand if the first, a bit, holds, and otherwise the third.
    Select,
    /// Extends or truncates to the result's width.
    Resize(Sign),
    /// Extends an offset into a window. No neighbour of an offset in use is near overflowing.
    ExtendOffset,
    CountOnes,
    LeadingZeros,
    ReverseBits,
    Float(FloatOp, Rounding),
    /// Whether the outcome is among these.
    CompareFloats(u8),
    /// From a float, towards zero. The result fits.
    ToInteger(Sign),
    /// To the nearest float of the result's width.
    FromInteger(Sign),
    /// Turns every NaN of 32 bits into the GPU's, `0x7fffffff`.
    CanonicalNan,
    Special(Special),
    Native(Native),

    /// Reads consecutive values from the operand's address. Other threads may be writing the place
    /// of one that `is_volatile`.
    Load {
        window: Option<Window>,
        is_volatile: bool,
    },
    /// Writes the other operands from the first one's address on.
    Store {
        window: Option<Window>,
        is_volatile: bool,
    },
    /// Changes the word at the first operand's address, and gives the old one.
    Atomic {
        window: Option<Window>,
        change: Atomic,
        scope: Scope,
    },
    /// Orders this thread's accesses.
    Fence(Scope),
    /// Calls the program's function with this number.
    Call(usize),
    /// Calls a function of the C math library. The signature has a letter for the result and for
    /// each parameter: `f` for a float, `i` for an integer or an address, and `v` for none.
    Library {
        name: Arc<str>,
        signature: &'static str,
    },
    Service(Service),
    /// In a checked program, these two surround each call that can reach a barrier.
    Enter,
    Leave,
    Notice(Notice),
    /// The lanes that are running this together.
    ActiveLanes {
        /// Whether those that are still polling are waited for.
        regroups: bool,
    },
    /// The first operand in the lane that the second names, which is one of those.
    Permute,

    Exchange(Exchange),
    /// Takes a barrier's number, a count of threads or 0 for all, and a vote. If it waits, it gives
    /// the count of votes.
    Barrier {
        waits: bool,
    },
    GridBarrier,
    /// Ends a turn of a loop that may be waiting for another thread. One that `is_idle` does
    /// nothing else. `header` is the loop's first block.
    Poll {
        is_idle: bool,
        header: usize,
    },
    /// Waits for the lanes of the warp that are still polling, unless that takes very long. The operand
    /// is its own block's number.
    Regroup,
    /// Lets other warps run, which may make better use of the caches.
    Pause,
}

impl Op {
    /// Whether its result depends only on its operands, or on what never changes for a thread.
    pub(crate) fn is_pure(&self) -> bool {
        !matches!(
            self,
            Self::Load { .. }
                | Self::Store { .. }
                | Self::Atomic { .. }
                | Self::Fence(_)
                | Self::Call(_)
                | Self::Library { .. }
                | Self::Service(_)
                | Self::Enter
                | Self::Leave
                | Self::Notice(_)
                | Self::ActiveLanes { .. }
                | Self::Permute
                | Self::Pause
        ) && !self.waits()
    }

    /// Whether a lane may have to wait here for others of its warp.
    pub(crate) fn waits(&self) -> bool {
        matches!(
            self,
            Self::Exchange(_)
                | Self::Barrier { .. }
                | Self::GridBarrier
                | Self::Poll { .. }
                | Self::Regroup
        )
    }

    /// Whether it can be left out if nothing reads its results.
    pub(crate) fn is_removable(&self) -> bool {
        self.is_pure()
            || matches!(
                self,
                Self::Load { is_volatile: false, .. } | Self::ActiveLanes { .. } | Self::Permute
            )
    }
}
