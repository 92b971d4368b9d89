//! CUB's algorithms for a block and for a warp, against plain Rust.

use super::Rig;
use crate::random::Random;
use anywarp::Grid;
use anywarp_suite::Outcome;

const ALL: usize = 512;

fn scan(values: &[i32], combine: fn(i32, i32) -> i32) -> Vec<i32> {
    (1..=values.len()).filter_map(|end| values[..end].iter().copied().reduce(combine)).collect()
}

pub(super) fn test(rig: &Rig) -> Outcome {
    let (stream, mut random) = (rig.stream(), Random::seeded("blocks"));
    let values = Vec::from_iter((0..ALL).map(|_| random.below(2000) as i32 - 900));
    let (input, first) = (stream.upload(&values)?, &values[..128]);
    let run = |kernel: &str| -> Outcome<Vec<Vec<i32>>> {
        let mut out = stream.alloc_zeros::<i32>(5 * ALL)?;
        rig.launch(kernel, Grid::new(1, 128), (&input, &mut out))?;
        Ok(stream.download(&out)?.chunks(ALL).map(<[_]>::to_vec).collect())
    };
    let (sum, most) = (|it: &[i32]| it.iter().sum::<i32>(), |it: &[i32]| *it.iter().max().unwrap());

    let reduced = run("reduce")?;
    for found in &reduced[..3] {
        assert_eq!(found[..2], [sum(&values), most(&values[..77])]);
        let error = f64::from(f32::from_bits(found[2] as u32)) - f64::from(sum(first)) / 7.0;
        let size = f64::from(first.iter().map(|it| it.abs()).sum::<i32>()) / 7.0;
        assert!(error.abs() <= size * 2f64.powi(-22), "{error}");
    }
    assert_eq!(
        reduced[3][..20],
        Vec::from_iter(first.chunks(32).map(sum).chain(first.chunks(8).map(most)))
    );

    let scanned = run("scan")?;
    assert_eq!(scanned[..3], vec![scan(&values, |a, b| a + b); 3]);
    let before = first.chunks(32).flat_map(|warp| (0..32).map(|end| sum(&warp[..end])));
    let largest = first.chunks(8).flat_map(|part| scan(part, i32::max));
    assert_eq!(scanned[3][..256], Vec::from_iter(before.chain(largest)));

    let (sorted, mut places) = (run("sort")?, Vec::from_iter(0..ALL as i32));
    places.sort_by_key(|&at| values[at as usize]);
    let keys = Vec::from_iter(places.iter().map(|&at| values[at as usize]));
    assert_eq!(sorted[..3], [keys.clone(), places, keys.into_iter().rev().collect()]);

    let (moved, placed) =
        (run("move")?, Vec::from_iter(values.iter().zip(0..).map(|(it, at)| it + at)));
    let guarded = [&placed[..500], &[499, 500, 501, 502, 503], &[0; 7]].concat();
    assert_eq!(moved, [vec![guarded; 4], vec![placed]].concat());

    let mut counts = vec![0; ALL];
    values.iter().for_each(|&value| counts[usize::from(value as u8)] += 1);
    assert_eq!(run("histogram")?[..2], [counts.clone(), counts]);
    Ok(())
}
