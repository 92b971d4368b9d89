//! candle's products of quantised matrices. It has three ways to each, of which one takes tensor cores.
//! They agree with each other, and each gives on the CPU what it gives on a GPU.

use crate::random::Random;
use anywarp::arg::Null;
use anywarp::{Context, Device, Grid, Source};
use anywarp_suite::{Outcome, Suite, corpus, gpu, need_vector_engine};

const ROWS: i32 = 128;
const DEPTH: i32 = 512;
const COLUMNS: i32 = 4;

/// A name; a block's values, bytes and the places of its halves; the layout of the other factor's scales for
/// tensor cores; and the rows that a block of threads takes without them.
type Format = (&'static str, i32, usize, &'static [usize], &'static str, i32);

const FORMATS: [Format; 10] = [
    ("q4_0", 32, 18, &[0], "DS4", 128),
    ("q4_1", 32, 20, &[0, 2], "DS4", 128),
    ("q5_0", 32, 22, &[0], "D4", 64),
    ("q5_1", 32, 24, &[0, 2], "DS4", 64),
    ("q8_0", 32, 34, &[0], "D4", 64),
    ("q2_K", 256, 84, &[80, 82], "D2S6", 128),
    ("q3_K", 256, 110, &[108], "D4", 128),
    ("q4_K", 256, 144, &[0, 2], "DS4", 128),
    ("q5_K", 256, 176, &[0, 2], "DS4", 128),
    ("q6_K", 256, 210, &[208], "D4", 64),
];

pub fn add(suite: &mut Suite) {
    for (number, format) in FORMATS.into_iter().enumerate() {
        let name = format!("candle::quantised::{}", format.0);
        suite.long(&format!("{name}::cpu"), move || {
            if number > 0 {
                crate::need_time()?;
            }
            need_vector_engine()?;
            let [on_cores, by_tiles, by_rows] = products(&Device::cpu()?, format)?;
            // The first two round the product of two scales to a half.
            assert_near(&on_cores, &by_rows, 2f32.powi(-8));
            assert_near(&by_tiles, &by_rows, 2f32.powi(-8));
            Ok(())
        });
        suite.test(&format!("{name}::gpu"), move || {
            let on_gpu = products(&gpu()?, format)?;
            need_vector_engine()?;
            for (ours, theirs) in products(&Device::cpu()?, format)?.iter().zip(&on_gpu) {
                assert_near(ours, theirs, 2f32.powi(-19));
            }
            Ok(())
        });
    }
}

/// The bound is a share of the largest value.
fn assert_near(found: &[f32], expected: &[f32], bound: f32) {
    let largest = expected.iter().fold(0f32, |most, it| most.max(it.abs()));
    assert!(largest > 1.0);
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= bound * largest, "{found} at {at}, and not {expected}");
    }
}

fn products(
    device: &Device,
    (name, values, bytes, halves, layout, tile): Format,
) -> Outcome<[Vec<f32>; 3]> {
    let (context, folder) = (Context::new(device)?, corpus("candle-kernels")?.join("src"));
    let (stream, mut random) = (context.default_stream(), Random::seeded(name));
    let source =
        |file: &str| Source::file(folder.join(file).with_extension("cu")).include_dir(&folder);
    let instance = |file: &str, kernel: String| {
        context.compile(source(file).instantiate(&kernel))?.function(&kernel)
    };

    let mut weights =
        Vec::from_iter((0..(ROWS * DEPTH / values) as usize * bytes).map(|_| random.word() as u8));
    for block in weights.chunks_mut(bytes) {
        halves.iter().for_each(|at| block[at + 1] = 0x20 + block[at + 1] % 8);
    }
    // With 127 in each block, these are the same once they are quantised.
    let input = |at| if at % 32 == 5 { 127.0 } else { random.below(61) as f32 - 30.0 };
    let input = stream.upload(&Vec::from_iter((0..COLUMNS * DEPTH).map(input)))?;
    let (weights, mut quantised) = (stream.upload(&weights)?, stream.alloc_zeros::<u8>(1 << 16)?);
    let mut out = stream.alloc_zeros::<f32>((ROWS * COLUMNS) as usize)?;

    let quantise = instance(
        "mmq_gguf/mmq_quantize",
        format!("quantize_mmq_q8_1<MMQ_Q8_1_DS_LAYOUT_{layout}>"),
    )?;
    let file = format!("mmq_gguf/mmq_instance_{}", name.to_lowercase());
    let multiply =
        instance(&file, format!("mul_mat_q<GGML_TYPE_{}, 8, false>", name.to_uppercase()))?;
    let (others, depth) = (context.compile(source("quantized"))?, i64::from(DEPTH));
    let sizes = [
        DEPTH,
        ROWS,
        COLUMNS,
        DEPTH / values,
        COLUMNS,
        ROWS,
        1,
        1,
        0,
        0,
        0,
        1,
        1,
        0,
        0,
        0,
        COLUMNS,
    ];
    let grid = |blocks: i32, threads: (u32, u32)| Grid::new(blocks as u32, threads);
    // SAFETY: these are the grids and the sizes that candle gives them, and `quantised` has its padding.
    unsafe {
        let args = (&input, Null, &mut quantised, depth, depth, 0i64, 0i64, depth, COLUMNS, 1);
        stream.launch(&quantise, grid(COLUMNS, (128, 1)), args)?;
        let mut args = anywarp::ArgList::new();
        args.push(&weights).push(anywarp::arg::typed(quantised.raw(), anywarp::ElementType::I32));
        args.push(Null).push(Null).push(&mut out).push(Null);
        sizes.into_iter().for_each(|size| _ = args.push(size));
        stream.launch(&multiply, grid(1, (32, 8)).shared_memory(56 << 10), args)?;
        let on_cores = stream.download(&out)?;

        let all = Grid::new((DEPTH as u32 / 256, COLUMNS as u32), 256);
        stream.launch(
            &others.function("quantize_q8_1")?,
            all,
            (&input, &mut quantised, DEPTH, DEPTH),
        )?;
        stream.fill(&mut out, 0.0)?;
        let args = (&weights, &quantised, &mut out, DEPTH, ROWS, COLUMNS, DEPTH, ROWS);
        stream.launch(
            &others.function(&format!("mul_mat_{name}"))?,
            grid(ROWS / tile, (32, 4)),
            args,
        )?;
        let by_tiles = stream.download(&out)?;

        stream.fill(&mut out, 0.0)?;
        let by_rows = others.function(&format!("mul_mat_vec_{name}_q8_1_cuda{COLUMNS}"))?;
        stream.launch(
            &by_rows,
            grid(ROWS / 2, (32, 4)),
            (&weights, &quantised, &mut out, DEPTH, ROWS, DEPTH, ROWS),
        )?;
        Ok([on_cores, by_tiles, stream.download(&out)?])
    }
}
