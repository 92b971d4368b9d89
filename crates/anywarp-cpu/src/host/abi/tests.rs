//! Has the C++ compiler assert that the headers lay everything out as Rust does.

use super::check::{self, Access, Checker, Own, Question, Shortcut, Span, Stamp};
use super::engine::{
    Failure, Frame, GlobalEntry, KernelEntry, Position, Request, State, service, wait,
};
use super::{ARENA_BYTES, CHECKER_OFFSET, MAX_THREADS};
use std::io::Write as _;
use std::mem::offset_of;
use std::process::{Command, Stdio};

const HEADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../anywarp-compile/include/core");

/// A C++ expression, and the value that Rust has for it.
type Fact = (String, usize);

fn field_size<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// The facts of each `Struct = "name" { fields }`, which must list every field. `a = [b, c]` is a
/// field that C++ has as two, and `@ offset` says that the fields are part of a larger struct.
macro_rules! layouts {
    ($($ty:ident = $cpp:literal $(@ $start:expr;)? { $($field:ident $(= [$($part:ident),+])?),* })*) => {{
        let mut facts = Vec::<Fact>::new();
        $(
            let _lists_every_field = |$ty { $($field: _),* }: $ty| ();
            let start = 0 $(+ $start)?;
            facts.push((format!("sizeof({})", $cpp), start + size_of::<$ty>()));
            $(
                let parts = [$(&[$(stringify!($part)),+][..],)? &[stringify!($field)]][0];
                let sizes: Vec<_> = parts.iter().map(|part| format!("sizeof({}::{part})", $cpp)).collect();
                facts.push((format!("offsetof({}, {})", $cpp, parts[0]), start + offset_of!($ty, $field)));
                facts.push((sizes.join(" + "), field_size(|value: &$ty| &value.$field)));
            )*
        )*
        facts
    }};
}

macro_rules! values {
    ($($cpp:literal = $rust:expr,)*) => { [$(($cpp.to_owned(), $rust as usize)),*] };
}

fn facts() -> Vec<Fact> {
    let mut facts = layouts! {
        Frame = "frame" { ip, sp, bp, id, thread = [x, y, z] }
        Failure = "failure" { message, detail, file, line, thread, block }
        Request = "request" { what, address, bytes, instruction, caller }
        Position = "position" { path, bytes, own_frames }
        State = "worker" {
            grid_dim, block_dim, block, blocks, params, scheduler, votes, voted, failed, live, waits,
            masks, offered, published, asked, changes
        }
        KernelEntry = "kernel_entry" { version, warp_size, checked, fibers, max_threads, start, pass, params }
        GlobalEntry = "global_entry" { address, bytes }
        Span = "check::span" { base, bytes, shadow, writable, shared }
        Question = "check::question" { about, access, address, bytes, instruction, value, text }
        Shortcut = "check::shortcut" { base, limits = [unwatched, global, shared], origin }
        Own = "check::checker" @ offset_of!(Checker, own); {
            me, now, launch_start, block_start, shared_start, barrier, acquired, fibers, current,
            thread_index, answer, warp_barrier, spans, sites, shortcuts, barrier_lines
        }
    };
    let first_bit = |has: fn(Stamp) -> bool| {
        (0..64).map(|bit| 1 << bit).find(|&bit| has(Stamp::from_bits(bit)))
    };
    facts.extend(values! {
        "abi_version" = *anywarp_hal::CPU_ABI_VERSIONS.end(),
        "max_threads" = MAX_THREADS,
        "arena_bytes" = ARENA_BYTES,
        "wait::barrier" = wait::BARRIER,
        "wait::exited" = wait::EXITED,
        "wait::whole_warp" = wait::WHOLE_WARP,
        "wait::part_of_warp" = wait::PART_OF_WARP,
        "wait::step" = wait::STEP,
        "wait::yield" = wait::YIELD,
        "wait::grid" = wait::GRID,
        "service::none" = service::NONE,
        "service::allocate" = service::ALLOCATE,
        "service::release" = service::RELEASE,
        "service::print" = service::PRINT,
        "service::check" = service::CHECK,
        "check::checker_offset" = CHECKER_OFFSET,
        "offsetof(check::checker, writing)" = offset_of!(Checker, writing),
        "sizeof(check::cell)" = 2 * size_of::<Stamp>(),
        "check::thread_bits" = (1 << Stamp::THREAD_BITS) - 1,
        "check::other_lanes" = first_bit(Stamp::has_other_lanes).unwrap(),
        "check::other_warps" = first_bit(Stamp::has_other_warps).unwrap(),
        "check::kind::read" = Access::Read,
        "check::kind::write" = Access::Write,
        "check::kind::atomic" = Access::Atomic,
        "check::kind::unordered_read" = Access::UnorderedRead,
        "check::kind::unordered_write" = Access::UnorderedWrite,
        "check::request::locate" = check::Request::Locate,
        "check::request::write_conflict" = check::Request::WriteConflict,
        "check::request::read_conflict" = check::Request::ReadConflict,
        "check::request::uninitialised" = check::Request::Uninitialised,
        "check::request::misaligned" = check::Request::Misaligned,
        "check::request::bad_index" = check::Request::BadIndex,
        "check::request::fence" = check::Request::Fence,
        "check::request::outside_mask" = check::Request::OutsideMask,
    });
    facts
}

/// The compiler's complaints.
fn assert_in_cpp(facts: &[Fact]) -> String {
    let mut text = "#include <stddef.h>\nstruct uint3;\n#include <anywarp/cpu/abi.h>\n\
                    #include <anywarp/cpu/check/abi.h>\nusing namespace __anywarp;\n"
        .to_owned();
    for (cpp, value) in facts {
        text +=
            &format!("static_assert(size_t({cpp}) == {value}, \"{cpp} is {value} in Rust\");\n");
    }
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-fsyntax-only", "-I", HEADERS, "-xc++", "-"]);
    let mut child = compiler.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn headers_and_rust_agree() {
    assert_eq!(assert_in_cpp(&facts()), "");
}

#[test]
fn difference_is_noticed() {
    let complaints = assert_in_cpp(&[("offsetof(frame, sp)".into(), 16)]);
    assert!(complaints.contains("offsetof(frame, sp) is 16 in Rust"), "{complaints}");
}
