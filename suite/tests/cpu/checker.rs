//! The checker finds each planted bug, at its line.

use crate::compiler_tests;
use crate::rig::{File, Rig, assert_faults};
use anywarp::{CpuOptions, ErrorKind, Grid, arg};
use anywarp_suite::{Outcome, Suite, assert_fails};

const BUGS: File = File("bugs.cu", include_str!("bugs.cu"));

pub fn register(suite: &mut Suite) {
    compiler_tests!(suite, with_each_clang;
        finds_overruns_in_global_memory,
        finds_a_bad_read_after_many_good_ones,
        finds_overruns_in_shared_memory,
        finds_misaligned_accesses,
        finds_races_in_shared_memory,
        finds_races_in_global_memory,
        finds_races_between_workers,
        finds_reads_of_uninitialised_shared_memory,
        finds_reads_of_uninitialised_global_memory,
        finds_divergent_barriers,
        finds_misuse_of_a_threads_own_memory,
        finds_writes_through_read_only_arguments,
        holds_a_kernel_to_the_slice_and_mode_it_was_given,
    );
}

/// On one thread the blocks run in order, so which access is reported is certain.
fn rig() -> anywarp::Result<Rig> {
    Rig::with(BUGS, CpuOptions::new().check(true).threads(1))
}

fn grid() -> Grid {
    Grid::new(2, 64).shared_memory(256)
}

/// Asserts the kind, kernel and line of a report, and some of its details.
fn finds(kernel: &str, kind: &str, details: &[&str]) -> Outcome {
    let headline = format!("{kind} in kernel `{kernel}` at {}", BUGS.place(kernel, "here"));
    assert_faults(rig()?.run(kernel, grid(), 128), &[&[&*headline], details].concat());
    Ok(())
}

fn finds_overruns_in_global_memory() -> Outcome {
    let (read, write) =
        ("out-of-bounds read in global memory", "out-of-bounds write in global memory");
    let last = "block (1, 0, 0), thread (63, 0, 0)";
    finds("write_past_end", write, &[last, "argument 1 (`out`), index 128 of 128"])?;
    finds("read_before_start", read, &["thread (0, 0, 0)", "argument 0 (`in`), index -1 of 128"])?;
    finds("atomic_past_end", write, &["thread (9, 0, 0)", "(`out`), index 131 of 128"])?;
    finds("copy_past_end", write, &["(`out`), index 128 of 128"])?;
    finds("past_a_new_array", write, &["which is not an argument, index 128 of 128"])?;
    finds("null_pointer", write, &["the address 0xc"])?;
    let details = [read, &BUGS.place("at", "here"), "variable `table`, index 16 of 16"];
    assert_faults(rig()?.run("past_a_global", grid(), 128), &details);
    Ok(())
}

/// By then kernel code tests the addresses by itself.
fn finds_a_bad_read_after_many_good_ones() -> Outcome {
    for (kernel, kind, place) in [
        ("late_read_past_end", "out-of-bounds read", "index 4096 of 4096"),
        ("late_read_before_start", "out-of-bounds read", "index -1 of 4096"),
        ("late_misaligned_read", "misaligned access", "block (20, 0, 0), thread (5, 0, 0)"),
    ] {
        assert_faults(rig()?.run(kernel, Grid::new(64, 64), 4096), &[kind, place]);
    }
    Ok(())
}

fn finds_overruns_in_shared_memory() -> Outcome {
    let write = "out-of-bounds write in shared memory";
    finds("shared_index_past_end", "out-of-bounds index", &["thread (63, 0, 0)", "index 63 of"])?;
    finds("shared_pointer_past_end", write, &["variable `first`, index 64 of 64"])?;
    finds(
        "dynamic_past_end",
        write,
        &["thread (32, 0, 0)", "dynamic shared memory, index 64 of 64"],
    )
}

fn finds_misaligned_accesses() -> Outcome {
    let (global, shared) =
        ("misaligned access to global memory", "misaligned access to shared memory");
    finds("misaligned_vector_read", global, &["(`in`), index 1 of", "multiple of 16"])?;
    finds("misaligned_vector_copy", global, &["(`in`), index 2 of", "multiple of 16"])?;
    finds("misaligned_word_write", global, &["(`out`), byte 2 of", "multiple of 4"])?;
    finds("misaligned_double", global, &["(`out`), index 5 of", "multiple of 8"])?;
    finds("misaligned_shared_vector", shared, &["variable `tile`, byte 4"])?;
    finds("misaligned_shared_word", shared, &["variable `bytes`, byte 1"])?;
    finds("misaligned_dynamic", shared, &["dynamic shared memory, byte 4"])
}

fn finds_races_in_shared_memory() -> Outcome {
    let race = "race in shared memory";
    let read = "this read after a write by thread (0, 0, 0)";
    finds(
        "missing_barrier_before_read",
        race,
        &["thread (1, 0, 0)\n", "`tile`, index 0 of", read],
    )?;
    finds(
        "missing_barrier_before_write",
        race,
        &["`tile`, index 1 of", "this write after a read"],
    )?;
    finds("shared_sum_without_atomics", race, &["variable `total`"])?;
    finds("syncwarp_across_warps", race, &["`tile`, index 0 of", "thread (32, 0, 0)\n", read])
}

fn finds_races_in_global_memory() -> Outcome {
    let (race, other) = ("race in global memory", "by thread (0, 0, 0) of block (0, 0, 0)");
    let second = "block (1, 0, 0), thread (0, 0, 0)";
    finds(
        "global_sum_without_atomics",
        race,
        &["argument 1 (`out`), index 0 of", "after a read or atomic by thread"],
    )?;
    finds("blocks_overlap", race, &[second, "this write after a write", other])?;
    finds("barrier_across_blocks", race, &[second, "this read after a write", other])?;
    let third = Grid::new(3, 64);
    let place = BUGS.place("first_reader_writes", "here");
    let rig = Rig::with(BUGS, CpuOptions::new().check(true).threads(3))?;
    assert_faults(rig.run("first_reader_writes", third, 128), &[race, &place, "another block"]);
    finds("counter_without_fence", race, &[second, other])
}

fn finds_races_between_workers() -> Outcome {
    let rig = Rig::with(BUGS, CpuOptions::new().check(true).threads(4))?;
    let result = rig.run("blocks_overlap", Grid::new(64, 64), 4096);
    assert_faults(result, &["race in global memory", &BUGS.place("blocks_overlap", "here")]);
    Ok(())
}

fn finds_reads_of_uninitialised_shared_memory() -> Outcome {
    let kind = "read of uninitialised shared memory";
    finds("half_initialised", kind, &["thread (32, 0, 0)", "`tile`, index 32 of 64"])?;
    finds("counts_from_garbage", kind, &["`bins`, index 0 of 4"])?;
    finds("left_by_an_earlier_block", kind, &["block (1, 0, 0)", "dynamic shared memory, index 0"])
}

fn finds_reads_of_uninitialised_global_memory() -> Outcome {
    let kind = "read of uninitialised global memory";
    finds("reads_fresh_heap", kind, &["which is not an argument, index 1 of 2"])?;
    // However half of the input is written, the first read past that is reported.
    for way in 0..3 {
        let Rig { stream, module } = rig()?;
        let (mut output, copy) = (stream.alloc_zeros::<i32>(128)?, module.function("copies")?);
        // SAFETY: the checker stops a kernel before it reads what hasn't been written, and the kernel has
        // a thread for each item.
        let launched = unsafe {
            let mut input = stream.alloc_uninit::<i32>(128)?;
            // Even the value that marks unwritten memory is fine once it has been written.
            let half = stream.upload(&[anywarp_hal::UNWRITTEN as i32; 64])?;
            match way {
                0 => stream.fill(&mut input.slice_mut(..64)?, 0)?,
                1 => stream.copy(&half, &mut input.slice_mut(..64)?)?,
                _ => stream.launch(&copy, Grid::new(1, 64), (&half, &mut input, 0))?,
            };
            stream.launch(&copy, grid(), (&input, &mut output, 0))?
        };
        assert_fails(launched.wait(), ErrorKind::DeviceFault, &[kind, "(`in`), index 64 of 128"]);
    }
    Ok(())
}

fn finds_misuse_of_a_threads_own_memory() -> Outcome {
    finds("past_a_local_array", "out-of-bounds write in local memory", &["thread (0, 0, 0)"])?;
    finds("prints_a_number_as_text", "out-of-bounds read by `printf`", &[])
}

fn finds_divergent_barriers() -> Outcome {
    for (kernel, thread) in [
        ("barrier_in_nested_calls", 40),
        ("barrier_in_each_branch", 32),
        ("uneven_loop", 48),
        ("barrier_in_a_helper", 1),
    ] {
        let place = BUGS.place(kernel, "other");
        let other = format!("thread ({thread}, 0, 0) waits at another barrier at {place}");
        finds(kernel, "divergent barriers", &[&other])?;
    }
    Ok(())
}

fn finds_writes_through_read_only_arguments() -> Outcome {
    let kind = "write through a read-only argument";
    finds("casts_away_const", kind, &["argument 0 (`in`), index 0 of"])?;
    finds("atomic_on_input", kind, &["thread (7, 0, 0)", "argument 0 (`in`), index 7 of"])?;
    finds("clears_input", kind, &["argument 0 (`in`), index 2 of"])
}

fn holds_a_kernel_to_the_slice_and_mode_it_was_given() -> Outcome {
    for (read_only, text) in [(false, "index 10 of 10"), (true, "read-only argument")] {
        let Rig { stream, module } = rig()?;
        let (input, mut output) = (stream.upload(&[1; 64])?, stream.upload(&[0; 64])?);
        let (kernel, grid) = (module.function("blocks_overlap")?, Grid::new(1, 11));
        // SAFETY: the checker stops the kernel before it writes where it may not.
        let launched = unsafe {
            match read_only {
                true => stream.launch(&kernel, grid, (&input, arg::read_only(&output), 0)),
                false => stream.launch(&kernel, grid, (&input, &mut output.slice_mut(5..15)?, 0)),
            }
        };
        assert_fails(launched?.wait(), ErrorKind::DeviceFault, &[text]);
    }
    Ok(())
}
