//! The logic of AMD's headers for exchanges and barriers, run on the CPU with stand-ins for AMD's
//! instructions. The instructions themselves are only ever compiled.

use anywarp::{ErrorKind, Grid};
use anywarp_suite::as_amd::{AsAmd, WAVES};
use anywarp_suite::{Outcome, Suite, assert_fails, tests};

const KERNEL: &str = "
using word = unsigned long long;
__global__ void k(word running, const word* masks, const word* values, word* out) {
    unsigned lane = threadIdx.x;
    if (!(running >> lane & 1)) return;
    word mask = masks[lane], value = values[lane];
    out[4 * lane] = __anywarp::warp::voters(mask, value & 1).matching;
    out[4 * lane + 1] = __anywarp::warp::peers(mask, value).matching;
    out[4 * lane + 2] = __anywarp::warp::reduced(mask, unsigned(value), [](unsigned a, unsigned b) { return a + b; });
    out[4 * lane + 3] = __anywarp::warp::read_lane<8>(mask, value, lane ^ 5);
}";

pub fn add(suite: &mut Suite) {
    tests!(suite;
        exchanges_agree_with_plain_rust, counts_leave_out_threads_that_have_exited,
        exchange_from_two_branches_faults, exchange_without_some_lanes_is_no_fault
    );
}

fn exchanges_agree_with_plain_rust() -> Outcome {
    let mut random = fastrand::Rng::with_seed(9);
    for lanes in WAVES {
        let amd = AsAmd::source(KERNEL, lanes)?;
        let stream = amd.module().context().default_stream();
        let (all, has) = (u64::MAX >> (64 - lanes), |mask: u64, lane: u32| mask >> lane & 1 == 1);
        for round in 0..120 {
            // The wave as one group, as its halves, or split at random; all running, or only some.
            let split = [0, u64::from(u32::MAX), random.u64(..)][round % 3];
            let running = all & if round % 4 < 2 { all } else { random.u64(..) };
            let masks = Vec::from_iter(
                (0..lanes).map(|lane| all & if has(split, lane) { split } else { !split }),
            );
            let values =
                Vec::from_iter((0..lanes).map(|_| random.u64(..3) << 32 | random.u64(..4)));
            let mut expected = vec![0; 4 * lanes as usize];
            for lane in (0..lanes).filter(|&lane| has(running, lane)) {
                let value = |lane: u32| values[lane as usize];
                let group =
                    || (0..lanes).filter(|&other| has(running & masks[lane as usize], other));
                expected[4 * lane as usize..][..4].copy_from_slice(&[
                    group().map(|other| (value(other) & 1) << other).sum(),
                    group().map(|other| u64::from(value(other) == value(lane)) << other).sum(),
                    group().map(|other| u64::from(value(other) as u32)).sum(),
                    if has(running, lane ^ 5) { value(lane ^ 5) } else { 0 },
                ]);
            }
            let (masks, values) = (stream.upload(&masks)?, stream.upload(&values)?);
            let mut out = stream.alloc_zeros::<u64>(expected.len())?;
            let kernel = amd.function("k")?;
            // SAFETY: each lane reads its own mask and value, and writes its own four words.
            unsafe {
                stream.launch(&kernel, Grid::new(1, lanes), (running, &masks, &values, &mut out))?
            };
            assert_eq!(stream.download(&out)?, expected, "{lanes} lanes, round {round}");
        }
    }
    Ok(())
}

/// What the second of two blocks of so many threads writes.
fn written(amd: &AsAmd, threads: u32) -> Outcome<anywarp::Result<Vec<i32>>> {
    let stream = amd.module().context().default_stream();
    let (kernel, mut out) = (amd.function("k")?, stream.alloc_zeros::<i32>(2 * threads as usize)?);
    // SAFETY: each thread writes only its own word.
    unsafe { stream.launch(&kernel, Grid::new(2, threads), (&mut out,))? };
    Ok(stream.download(&out).map(|all| all[threads as usize..].to_vec()))
}

fn kernel(body: &str, lanes: u32) -> Outcome<AsAmd> {
    let head = "__global__ void k(int* o) { int t = threadIdx.x; o += blockIdx.x * blockDim.x;";
    AsAmd::source(&format!("{head} {body} }}"), lanes)
}

fn counts_leave_out_threads_that_have_exited() -> Outcome {
    let body = "if (t == 0 || t / 64 == 1) return;
        int all = __syncthreads_count(1), odd = __syncthreads_count(t & 1);
        o[t] = all + 1000 * odd + 1000000 * (__syncthreads_and(t) + 2 * __syncthreads_or(!t));";
    for lanes in WAVES {
        let expected = (0..200).map(|t| if t == 0 || t / 64 == 1 { 0 } else { 1_068_135 });
        assert_eq!(written(&kernel(body, lanes)?, 200)??, Vec::from_iter(expected));
    }
    Ok(())
}

fn exchange_from_two_branches_faults() -> Outcome {
    let calls = ["__shfl_xor_sync(~0u, t, 1)", "__ballot_sync(~0ull, t & 2)", "(__syncwarp(), 1)"];
    for (lanes, call) in WAVES.into_iter().flat_map(|lanes| calls.map(|call| (lanes, call))) {
        let body = format!("if (t < 70) return; if (t & 1) o[t] = {call}; else o[t] = -{call};");
        assert_fails(written(&kernel(&body, lanes)?, 96)?, ErrorKind::DeviceFault, &["trap"]);
    }
    Ok(())
}

/// Lanes have exited, are past the block's end, or have masks of their own. Or, as in much real code,
/// fewer come to each `__syncwarp` than its mask says.
fn exchange_without_some_lanes_is_no_fault() -> Outcome {
    let body = "if (t % 32 < 2) return;
        if (t & 2) o[t] = __shfl_xor_sync(0xcccccccc, t, 1); else o[t] = __shfl_xor_sync(0x33333333, t, 1);
        for (int round = 0; round < 2; round++) {
            for (int left = 16; left > 2; left /= 2) if (t % 32 < left) __syncwarp(~0u);
        }
        if (t % 32 >= 8) return;
        o[t] += 1000 * __popc(__ballot_sync(~0u, 1));";
    let expected = |t: i32| match t % 32 {
        ..2 => 0,
        2..8 => (t ^ 1) + 6000,
        _ => t ^ 1,
    };
    for lanes in WAVES {
        let amd = kernel(body, lanes)?;
        for threads in [64, 80, 64] {
            assert_eq!(written(&amd, threads)??, Vec::from_iter((0..threads as i32).map(expected)));
        }
    }
    Ok(())
}
