//! Has the C++ compiler assert that the headers lay everything out as Rust does.

use super::engine::{
    ASKS_FOR_LANES, Failure, Frame, GlobalEntry, KernelEntry, Position, Request, State, service,
    wait,
};
use super::{ARENA_BYTES, MAX_THREADS};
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
/// field that C++ has as two.
macro_rules! layouts {
    ($($ty:ident = $cpp:literal { $($field:ident $(= [$($part:ident),+])?),* })*) => {{
        let mut facts = Vec::<Fact>::new();
        $(
            let _lists_every_field = |$ty { $($field: _),* }: $ty| ();
            facts.push((format!("sizeof({})", $cpp), size_of::<$ty>()));
            $(
                let parts = [$(&[$(stringify!($part)),+][..],)? &[stringify!($field)]][0];
                let sizes: Vec<_> = parts.iter().map(|part| format!("sizeof({}::{part})", $cpp)).collect();
                facts.push((format!("offsetof({}, {})", $cpp, parts[0]), offset_of!($ty, $field)));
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
    };
    facts.extend(values! {
        "abi_version" = *anywarp_hal::CPU_ABI_VERSIONS.end(),
        "max_threads" = MAX_THREADS,
        "arena_bytes" = ARENA_BYTES,
        "asks_for_lanes" = ASKS_FOR_LANES,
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
    });
    facts
}

/// The compiler's complaints.
fn assert_in_cpp(facts: &[Fact]) -> String {
    let mut text = "#include <stddef.h>\nstruct uint3;\n#include <anywarp/cpu/abi.h>\n\
                    using namespace __anywarp;\n"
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
