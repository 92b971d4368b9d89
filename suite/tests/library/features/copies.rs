//! Asynchronous copies, and barriers in shared memory.

use super::Rig;
use crate::random::Random;
use anywarp::Grid;
use anywarp::vector::UInt4;
use anywarp_suite::Outcome;

fn inputs() -> Vec<u32> {
    let mut random = Random::seeded("copies");
    (0..4096).map(|_| random.word() as u32).collect()
}

fn sum_mirror_images(rig: &Rig, kernels: [&str; 3]) -> Outcome {
    let (stream, words) = (rig.stream(), inputs());
    let sum =
        |t: usize| words[127 - t..].iter().step_by(128).fold(0u32, |sum, it| sum.wrapping_add(*it));
    for kernel in kernels {
        let mut out = stream.alloc_zeros::<u32>(128)?;
        rig.launch(kernel, Grid::new(1, 128), (&stream.upload(&words)?, &mut out))?;
        assert_eq!(stream.download(&out)?, Vec::from_iter((0..128).map(sum)), "{kernel}");
    }
    Ok(())
}

pub(super) fn pipelines(rig: &Rig) -> Outcome {
    sum_mirror_images(rig, ["with_barrier", "with_own_pipeline", "with_shared_pipeline"])
}

pub(super) fn test(rig: &Rig) -> Outcome {
    sum_mirror_images(rig, ["staged", "grouped", "specialised"])?;
    let (stream, words) = (rig.stream(), inputs());
    for mode in [0, 1] {
        let mut out = stream.alloc_zeros::<UInt4>(128)?;
        rig.launch("padded", Grid::new(1, 128), (&stream.upload(&words)?, &mut out, mode))?;
        let kept =
            |at: usize| at % 16 < if mode == 0 { at / 16 % 17 } else { 16 - at / 16 % 2 * 16 };
        let bytes = words[..512].iter().flat_map(|it| it.to_le_bytes()).enumerate();
        let expected = Vec::from_iter(bytes.map(|(at, byte)| if kept(at) { byte } else { 0 }));
        assert_eq!(stream.download(&*out.into_cast::<u8>()?)?, expected);
    }
    let mut out = stream.alloc_zeros::<u32>(6)?;
    rig.launch("phases", Grid::new(1, 1), (&mut out,))?;
    assert_eq!(stream.download(&out)?, [9, 6, 0, 6, 1, 0]);
    Ok(())
}
