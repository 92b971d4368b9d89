//! Whole kernels in PTX, against what plain Rust says that they give.

use crate::machine::Machine;
use anywarp::{CpuOptions, Device, Grid};
use anywarp_suite::as_amd::WAVES;
use anywarp_suite::{Outcome, Suite, need_clang};

const PTX: &str = include_str!("programs.ptx");

fn fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

/// What a thread's neighbour offers it, in `meeting_from_two_branches`.
fn swapped(t: u32) -> u32 {
    let other = t ^ 1;
    other + 100 * (other % 2) * (other % 4)
}

fn tangled(t: u32) -> u32 {
    let mut value = [3 * t + 5, t + 5, t][t as usize % 3];
    while t % 3 != 2 && value < 1000 {
        value = 3 * value + 5;
    }
    value
}

/// A kernel, and each thread's result.
type Program = (&'static str, fn(u32) -> u32);

const PROGRAMS: &[Program] = &[
    ("recursion", |t| fibonacci(t % 12)),
    ("function_pointers", |t| [t + 1, t.wrapping_neg()][t as usize % 2] << 1),
    ("structs", |t| 7 * t + 1000 + 0x0003_0002),
    ("initial_values", |t| [1, 2, 3, 5, 6, 7, 8, 0][t as usize % 8] + 370),
    ("generic_addresses", |t| [1_000_200 + 1000 * t, 2_100_000 + t][t as usize % 2]),
    ("vectors", |t| 2 * (t ^ 33) + 300 + (((t ^ 33) + 100) << 16)),
    ("named_barriers", |t| t.saturating_sub(32) * 10_203 + 15),
    ("meeting_from_two_branches", |t| 1000 * swapped(t ^ 32) + swapped(t) + 7 * (t % 2)),
    ("relay", |t| (63 + 255 * (63 - t)) + (63 + 255 * (63 - t / 32 * 32))),
    ("tangled_loop", tangled),
    ("heap_stack_and_output", |t| t + 500),
    ("contended_atomics", |_| (2016 * 10 + 4) * 100 + 32),
    ("early_exits", |t| if t % 3 == 0 { 0 } else { 2142 * 2142 }),
    ("wrapped_index", |t| 7 * t),
];

pub fn add(suite: &mut Suite) {
    for program in PROGRAMS {
        let name = format!("programs::{}", program.0);
        suite.test(&format!("{name}::cpu"), || {
            gives(&Machine::Device(crate::vector_cpu()?), program)
        });
        suite.test(&format!("{name}::gpu"), || gives(&Machine::Device(crate::hopper()?), program));
        // AMD refuses the first, faults the second, and would never end the third.
        if !["named_barriers", "meeting_from_two_branches", "relay"].contains(&program.0) {
            for lanes in WAVES {
                suite.test(&format!("{name}::as_amd_{lanes}"), move || {
                    gives(&Machine::AsAmd(lanes), program)
                });
            }
        }
        // This one reaches a barrier from two places on purpose.
        if program.0 != "meeting_from_two_branches" {
            suite.test(&format!("{name}::checked"), || {
                need_clang()?;
                gives(&Machine::Device(Device::cpu_with(CpuOptions::new().check(true))?), program)
            });
        }
    }
}

fn gives(machine: &Machine, &(kernel, expected): &Program) -> Outcome {
    // SAFETY: it is valid PTX.
    let (context, function) = unsafe { machine.kernel(PTX, kernel) }?;
    let stream = context.new_stream()?;
    let mut out = stream.alloc_zeros::<u32>(64)?;
    // SAFETY: each kernel writes a word for each thread.
    unsafe {
        stream.launch(&function, Grid::new(1, 64).shared_memory(1024), (&mut out,))?;
    }
    assert_eq!(stream.download(&out)?, Vec::from_iter((0..64).map(expected)));
    Ok(())
}
