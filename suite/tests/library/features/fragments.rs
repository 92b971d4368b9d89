//! WMMA's products are plain Rust's, and its fragments have a GPU's words.

use super::Rig;
use crate::random::Random;
use anywarp::Grid;
use anywarp_suite::Outcome;

const SIDE: usize = 32;
const AREA: usize = SIDE * SIDE;

type Kernel = ([usize; 3], &'static [(i32, i32)]);

/// Each shape, and the least and the greatest factor in each of its cases. Every sum of those is exact.
const KERNELS: &[Kernel] = &[
    ([16, 16, 16], OF_DEPTH_16),
    ([32, 8, 16], OF_DEPTH_16),
    ([8, 32, 16], OF_DEPTH_16),
    ([16, 16, 8], &[(-99, 99); 2]),
    ([8, 8, 4], &[(-999, 999); 2]),
    ([8, 8, 32], &[(-8, 7), (0, 15)]),
    ([8, 8, 128], &[(0, 1)]),
];
const OF_DEPTH_16: &[(i32, i32)] =
    &[(-99, 99), (-9, 9), (-99, 99), (-99, 99), (-128, 127), (0, 255)];

pub(super) fn test(rig: &Rig) -> Outcome {
    let stream = rig.stream();
    for &([m, n, k], cases) in KERNELS {
        let name = format!("m{m}n{n}k{k}");
        let (mut random, mut inputs) = (Random::seeded(&name), Vec::new());
        for &(least, most) in cases {
            inputs.extend(
                (0..2 * 3 * AREA)
                    .map(|_| (least + random.below((most - least + 1) as u64) as i32) as f32),
            );
        }
        let mut out = stream.alloc_zeros::<f32>(2 * cases.len() * AREA)?;
        let mut words = stream.alloc_zeros::<u32>(2 * cases.len() * 32 * 24)?;
        rig.launch(&name, Grid::new(1, 64), (&stream.upload(&inputs)?, &mut out, &mut words))?;
        for (case, (given, found)) in
            inputs.chunks(3 * AREA).zip(stream.download(&out)?.chunks(AREA)).enumerate()
        {
            let (a, b, c) = (given, &given[AREA..], &given[2 * AREA..]);
            for (row, column) in (0..m * n).map(|at| (at / n, at % n)) {
                let at = row * SIDE + column;
                let expected = match k {
                    32.. => (0..k).fold(5.0, |sum, i| sum + a[row * k + i] * b[column * k + i]),
                    _ => {
                        (0..k).fold(c[at], |sum, i| sum + a[row * SIDE + i] * b[i * SIDE + column])
                    }
                };
                assert_eq!(found[at], expected, "{name}, case {}, at {row}, {column}", case / 2);
            }
        }
        assert!(
            rig.is_recorded(&format!("fragments {name}"), &stream.download(&words)?)?,
            "{name}"
        );
    }
    tiles(rig)
}

fn tiles(rig: &Rig) -> Outcome {
    let mut out = rig.stream().alloc_zeros::<u32>(64 * 16)?;
    rig.launch("tiles", Grid::new(1, 64), (&mut out,))?;
    for (words, thread) in rig.stream().download(&out)?.chunks(16).zip(0u32..) {
        let (first, lane) = (thread / 32 * 256, thread % 32);
        let pair = |low: u32, step| low | (low + step) << 16;
        let plain = |tile: u32| pair(first + 64 * tile + 2 * lane, 1);
        let turned = |tile: u32| pair(first + 64 * tile + lane % 4 * 16 + lane / 4, 8);
        let stored = [0, 2, 4, 6].map(|at| pair(8 * thread + at, 1));
        let expected = [
            [0, 1, 2, 3].map(plain),
            [0, 1, 2, 3].map(turned),
            [plain(0), plain(1), plain(0), turned(1)],
            stored,
        ];
        assert_eq!(words, expected.as_flattened(), "thread {thread}");
    }
    Ok(())
}
