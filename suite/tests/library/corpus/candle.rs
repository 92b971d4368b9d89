//! Valid launches for every kernel in candle's ten files.

use crate::case::Arg::{Buffer, Number};
use crate::case::*;

/// The launches for the kernel `name` of the file with this stem; none if it is unknown.
pub fn cases(file: &str, name: &str) -> Vec<Case> {
    match file {
        "affine" => strided(|| vec![any(COUNT), zeros(COUNT), Number(2.75), Number(1.25)]),
        "binary" => binary(name),
        "cast" => cast(name),
        "conv" => convolution(name).into_iter().collect(),
        "fill" => fill(name),
        "indexing" => indexing(name).into_iter().collect(),
        "reduce" => reduction(name),
        "sort" => {
            let args = [any(5 * 100), zeros(5 * 100), number(100), number(128)];
            vec![Case { shared: 128 * 4, ..Case::blocks(5, 64, args) }]
        }
        "ternary" => ternary(),
        "unary" => unary(name),
        _ => Vec::new(),
    }
}

/// A contiguous and a transposed launch of a kernel that starts with a count, a rank and a layout.
fn strided(rest: impl Fn() -> Vec<Arg>) -> Vec<Case> {
    let case = |strides: [usize; 3]| {
        let layout = vec![number(COUNT), number(3), sizes(&[&DIMS, &strides])];
        Case::looping([layout, rest()].concat())
    };
    vec![case(ROW_MAJOR), case(COLUMN_MAJOR)]
}

fn exact(cases: Vec<Case>) -> Vec<Case> {
    cases.into_iter().map(Case::exact).collect()
}

fn unary(name: &str) -> Vec<Case> {
    let positive = starts_with_any(name, "ulog usqrt urecip upowf");
    let input = Buffer(COUNT, if positive { POSITIVE } else { Fill::Any });
    let parameter = starts_with_any(name, "uelu upowf").then_some(Number(1.5));
    let cases =
        strided(|| parameter.iter().cloned().chain([input.clone(), zeros(COUNT)]).collect());
    let is_exact = starts_with_any(name, "ucopy uneg uabs uceil ufloor uround urelu usign usqr_");
    if is_exact { exact(cases) } else { cases }
}

fn binary(name: &str) -> Vec<Case> {
    let divides = name.starts_with("bdiv");
    let (left, right) = match name.starts_with('b') {
        true if divides => (Fill::Any, POSITIVE),
        true => (Fill::Any, Fill::Any),
        false => (Fill::Coarse, Fill::Coarse),
    };
    let case = |strides: [usize; 3]| {
        let layout = sizes(&[&DIMS, &ROW_MAJOR, &strides]);
        let (left, right) = (Buffer(COUNT, left), Buffer(COUNT, right));
        Case::looping([number(COUNT), number(3), layout, left, right, zeros(COUNT)])
    };
    let cases = vec![case(ROW_MAJOR), case(COLUMN_MAJOR)];
    if divides { cases } else { exact(cases) }
}

/// C++ leaves a cast from a float that the integer type can't hold undefined, so none is made.
fn cast(name: &str) -> Vec<Case> {
    let fill = if starts_with_any(name, "cast_u32 cast_i64 cast_i32") {
        Fill::Between(0.0, 60_000.0)
    } else if name.starts_with("cast_u8") || name.ends_with("u8") || name.ends_with("u32") {
        Fill::Between(0.0, 230.0)
    } else {
        Fill::Between(-400.0, 400.0)
    };
    exact(strided(|| vec![Buffer(COUNT, fill), zeros(COUNT)]))
}

fn fill(name: &str) -> Vec<Case> {
    exact(if name.starts_with("fill") {
        vec![Case::looping([zeros(COUNT), Number(7.5), number(COUNT)])]
    } else if name.starts_with("copy2d") {
        let args = [vec![any(9 * 17), zeros(9 * 15)], numbers(&[9, 13, 17, 15])].concat();
        vec![Case::covering(9 * 13, args)]
    } else {
        strided(|| vec![Number(7.5), zeros(COUNT)])
    })
}

fn ternary() -> Vec<Case> {
    let case = |strides: [usize; 3]| {
        let layout = sizes(&[&DIMS, &ROW_MAJOR, &strides, &ROW_MAJOR]);
        let buffers = vec![layout, indices(COUNT, 2), any(COUNT), any(COUNT), zeros(COUNT)];
        Case::looping([numbers(&[COUNT, 3]), buffers].concat()).exact()
    };
    vec![case(ROW_MAJOR), case(COLUMN_MAJOR)]
}

/// Each works along the middle axis of `DIMS`, with five indices.
fn indexing(name: &str) -> Option<Case> {
    const PICKED: usize = 3 * 5 * 11;
    let (buffers, extents) = match name.split('_').next()? {
        "is" => {
            let layout = [number(PICKED), number(3), sizes(&[&DIMS, &COLUMN_MAJOR])];
            ([layout, [indices(5, 7), any(COUNT), zeros(PICKED)]].concat(), [3, 7, 5, 11])
        }
        "gather" => {
            (vec![number(PICKED), indices(PICKED, 7), any(COUNT), zeros(PICKED)], [3, 7, 5, 11])
        }
        "ia" => (vec![indices(5, 7), number(5), any(PICKED), any(COUNT)], [3, 5, 7, 11]),
        "s" | "sa" => (vec![indices(PICKED, 7), any(PICKED), any(COUNT)], [3, 5, 7, 11]),
        _ => return None,
    };
    Some(Case::looping([buffers, numbers(&extents)].concat()).exact())
}

fn reduction(name: &str) -> Vec<Case> {
    if name.starts_with("fast_") {
        let input = if name.contains("sum") { coarse(COUNT) } else { any(COUNT) };
        let case = |strides: [usize; 3]| {
            let args = |count| {
                let rest = vec![sizes(&[&DIMS, &strides]), input.clone(), zeros(3)];
                [numbers(&[count, 77, 3]), rest].concat()
            };
            let small = name.contains("small");
            if small { Case::covering(3, args(3)) } else { Case::blocks(3, 64, args(COUNT)) }
        };
        exact(vec![case(ROW_MAJOR), case(COLUMN_MAJOR)])
    } else if name.starts_with("sum_") {
        let layout = sizes(&[&DIMS, &COLUMN_MAJOR, &[7], &[11]]);
        let args = [numbers(&[COUNT, 3, 1]), vec![layout, coarse(COUNT), zeros(33)]];
        vec![Case::looping(args.concat()).exact()]
    } else if name.starts_with("softmax") {
        vec![Case { block: [1, 32], ..Case::blocks(3, 1, [any(COUNT), zeros(COUNT), number(77)]) }]
    } else if starts_with_any(name, "rmsnorm layernorm") {
        vec![norm(name, 77, 32), norm(name, 1100, 1024)]
    } else {
        rotation(name).into_iter().collect()
    }
}

/// The kernels allow a block of one warp or of 32, and no other size.
fn norm(name: &str, columns: usize, threads: usize) -> Case {
    let mut args = vec![any(3 * columns), zeros(3 * columns), any(columns)];
    args.extend(name.starts_with("layernorm").then(|| any(columns)));
    args.extend([number(columns), number(threads), Number(1e-5)]);
    Case { agreement: Agreement::CloseAsFloat, ..Case::blocks(3, threads as u32, args) }
}

/// Two batches of three heads, with five positions of eight values.
fn rotation(name: &str) -> Option<Case> {
    let extents: &[usize] = match name.rsplit_once('_')?.0 {
        "rope" => &[6, 40, 8, 0],
        "rope_i" => &[6, 40, 0],
        "rope_thd" => &[2, 5, 3, 8, 0],
        _ => return None,
    };
    let buffers = vec![any(240), any(20), any(20), zeros(240)];
    Some(Case::covering(120, [buffers, numbers(extents)].concat()))
}

/// Images are 2 x 3 x 5 x 5 and signals 2 x 3 x 9. Filters are 3 wide, with a stride of 2 and a
/// padding of 1, and make 4 channels.
fn convolution(name: &str) -> Option<Case> {
    const IMAGE: [usize; 8] = [2, 3, 5, 5, 75, 25, 5, 1];
    const SIGNAL: [usize; 6] = [2, 3, 9, 27, 9, 1];
    let image = |outputs| vec![sizes(&[&IMAGE]), any(150), zeros(outputs)];
    let filtered = |layout: &[usize], filter: &[usize], outputs| {
        let count = |layout: &[usize]| layout[0] * layout[layout.len() / 2];
        vec![sizes(&[layout, filter]), any(count(layout)), any(count(filter)), zeros(outputs)]
    };
    let (threads, scalars, buffers) = match name.rsplit_once('_')?.0 {
        "conv1d" => (40, numbers(&[54, 5, 2, 1, 1]), filtered(&SIGNAL, &[4, 3, 3, 9, 3, 1], 40)),
        "conv2d" => {
            let filter = [4, 3, 3, 3, 27, 9, 3, 1];
            (72, numbers(&[150, 3, 3, 2, 1, 1]), filtered(&IMAGE, &filter, 72))
        }
        "conv_transpose1d" => {
            (136, numbers(&[54, 17, 2, 1, 0, 1]), filtered(&SIGNAL, &[3, 4, 3, 12, 3, 1], 136))
        }
        "conv_transpose2d" => {
            let filter = [3, 4, 3, 3, 36, 9, 3, 1];
            (648, numbers(&[150, 9, 9, 2, 1, 0, 1]), filtered(&IMAGE, &filter, 648))
        }
        "im2col" => (486, numbers(&[486, 3, 3, 3, 3, 2, 1, 1]), image(486)),
        "im2col1d" => {
            (30, numbers(&[30, 5, 3, 2, 1, 1]), vec![sizes(&[&SIGNAL]), any(54), zeros(90)])
        }
        "col2im1d" => (152, numbers(&[152, 19, 9, 4, 3, 2]), vec![any(216), zeros(152)]),
        "avg_pool2d" | "max_pool2d" => (24, numbers(&[150, 2, 2, 2, 2]), image(24)),
        "upsample_nearest2d" => {
            (600, vec![number(10), number(10), Number(0.5), Number(0.5)], image(600))
        }
        // With aligned corners the weights are halves, so the integer kernels truncate alike.
        "upsample_bilinear2d" => (486, numbers(&[9, 9, 1, 0, 1, 0, 1]), image(486)),
        _ => return None,
    };
    Some(Case::covering(threads, [scalars, buffers].concat()))
}
