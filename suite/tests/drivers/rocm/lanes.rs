//! The logic of AMD's warp exchanges, run on the CPU with stand-ins for the three instructions that
//! it uses. The instructions themselves are only ever compiled.

use anywarp::{Context, CpuOptions, Device, Grid, Source};
use anywarp_suite::{Outcome, Suite, tests};

const LANES: &str =
    include_str!("../../../../crates/anywarp-compile/include/core/anywarp/amd/lanes.h");

const KERNEL: &str = "
#define __anywarp mock
#define ANYWARP_FN __device__ inline
#define ANYWARP_LANES ANYWARP_WARP_SIZE
namespace mock {
using u32 = unsigned; using u64 = unsigned long long; using lane_mask = u64;
struct tally { lane_mask matching, present; };
__device__ unsigned lane_id() { return threadIdx.x; }
__device__ lane_mask ballot(bool vote) { return __ballot_sync(~0ull, vote); }
__device__ unsigned permute(unsigned offered, unsigned source) { return __shfl_sync(~0ull, offered, source); }
__device__ void order_wave() {}
}
#include \"lanes.h\"
using word = unsigned long long;
__global__ void k(word running, const word* masks, const word* values, word* out) {
    unsigned lane = threadIdx.x;
    if (!(running >> lane & 1)) return;
    word mask = masks[lane], value = values[lane];
    out[4 * lane] = mock::warp::voters(mask, value & 1).matching;
    out[4 * lane + 1] = mock::warp::peers(mask, value).matching;
    out[4 * lane + 2] = mock::warp::reduced(mask, unsigned(value), [](unsigned a, unsigned b) { return a + b; });
    out[4 * lane + 3] = mock::warp::read_lane<8>(mask, value, lane ^ 5);
}";

pub fn add(suite: &mut Suite) {
    tests!(suite; exchanges_agree_with_plain_rust);
}

fn exchanges_agree_with_plain_rust() -> Outcome {
    let mut random = fastrand::Rng::with_seed(9);
    for lanes in [32, 64] {
        let context = Context::new(&Device::cpu_with(CpuOptions::new().warp_size(lanes))?)?;
        let source = Source::text("k.cu", KERNEL).header("lanes.h", LANES);
        let (stream, kernel) = (context.default_stream(), context.compile(source)?.function("k")?);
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
            // SAFETY: each lane reads its own mask and value, and writes its own four words.
            unsafe {
                stream.launch(&kernel, Grid::new(1, lanes), (running, &masks, &values, &mut out))?
            };
            assert_eq!(stream.download(&out)?, expected, "{lanes} lanes, round {round}");
        }
    }
    Ok(())
}
