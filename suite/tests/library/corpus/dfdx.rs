//! Valid launches for every kernel in dfdx's files.

use crate::case::Arg::{Buffer, Number, Scalars, Words};
use crate::case::*;

/// The launches for the kernel `name`, which has `arity` parameters, of the file with this stem.
pub fn cases(file: &str, name: &str, arity: usize) -> Vec<Case> {
    if name.starts_with("fill_with") {
        return vec![Case::looping([zeros(COUNT), Number(7.5), number(COUNT)]).exact()];
    }
    let forward = name.contains("_fwd");
    vec![match file {
        "adam" | "rmsprop" | "sgd" => optimiser(file),
        "attention_reshape" => {
            let op = words(&[36 + 2 * 60, 3, 4, 3, 2]);
            let args = [op, any(108), any(24), any(24), zeros(36), zeros(60), zeros(60)];
            Case::covering(156, args).exact()
        }
        "axpy" => Case::looping([number(COUNT), any(COUNT), Number(1.3), any(COUNT), Number(0.7)]),
        "boolean" | "choose" | "cmp" | "slice" | "roll" => strided(file, name, forward),
        "conv2d" | "convtrans2d" => convolution(file, name),
        "dropout" if forward => {
            Case::looping([Number(0.25), number(COUNT), any(COUNT), any(COUNT), zeros(COUNT)])
        }
        "dropout" => {
            Case::looping([Number(0.25), number(COUNT), any(COUNT), any(COUNT), any(COUNT)])
        }
        "gather" | "select" => indexing(file, forward),
        "max_to" | "min_to" | "sum_to" => reduction(file, forward),
        "pool2d" => return (0..3).map(|kind| pool(kind, forward)).collect(),
        "upscale2d" => upscale(forward),
        _ => return elementwise(file, name, arity).into_iter().collect(),
    }]
}

fn elementwise(file: &str, name: &str, arity: usize) -> Option<Case> {
    let fill = match file {
        "ln" | "sqrt" | "pow" | "recip" | "binary_div" => POSITIVE,
        "nans_to" => Fill::WithNans,
        "maximum" | "minimum" => Fill::Coarse,
        _ => Fill::Any,
    };
    let input = |length| Buffer(length, fill);
    let layouts = || sizes(&[&DIMS, &ROW_MAJOR, &COLUMN_MAJOR, &DIMS, &ROW_MAJOR, &COLUMN_MAJOR]);
    let rest = match arity {
        4 => vec![input(COUNT), zeros(COUNT)],
        6 => vec![input(COUNT), any(COUNT), input(COUNT), any(COUNT)],
        7 => vec![number(3), layouts(), input(COUNT), input(COUNT), zeros(COUNT)],
        // Each row of the output shares one value of the operand whose gradient is wanted.
        9 if name.contains("_lhs") => {
            vec![number(3), layouts(), input(ROWS), any(ROWS), number(11), input(COUNT), any(COUNT)]
        }
        9 => {
            vec![number(3), layouts(), input(COUNT), input(ROWS), any(ROWS), number(11), any(COUNT)]
        }
        _ => return None,
    };
    let args = [vec![Scalars(&[0.75, 1.5]), number(COUNT)], rest].concat();
    // The gradients' sums have a barrier, which only works if no thread loops.
    Some(if arity == 9 { Case::covering(COUNT, args) } else { Case::looping(args) })
}

fn optimiser(file: &str) -> Case {
    let [rate, half, most, small] = [0.125, 0.5, 0.75, 0.01].map(f64::to_bits);
    let (values, squares) = (|| any(COUNT), || Buffer(COUNT, Fill::Between(5.0, 9.0)));
    let count = number(COUNT);
    Case::looping(match file {
        "adam" => {
            let config = Words(vec![rate, half, most, small, 1, small]);
            vec![config, count, number(3), values(), values(), squares(), values()]
        }
        "sgd" => vec![Words(vec![rate, 2, half, 2, small]), count, values(), values(), values()],
        _ => {
            // Two flags, both set, share the fourth word.
            let config = Words(vec![rate, most, small, 0x0101, half, 1, small]);
            vec![config, count, values(), values(), squares(), values(), values()]
        }
    })
}

/// The kernels that take each operand's strides as a parameter.
fn strided(file: &str, name: &str, forward: bool) -> Case {
    let (rows, columns) = (|| sizes(&[&ROW_MAJOR]), || sizes(&[&COLUMN_MAJOR]));
    let shape = vec![number(COUNT), number(3), sizes(&[&DIMS])];
    let (values, out) = (|| coarse(COUNT), || zeros(COUNT));
    let args = match file {
        "boolean" if name == "boolean_not" => vec![number(COUNT), any(COUNT), out()],
        "boolean" => [shape, vec![any(COUNT), rows(), any(COUNT), columns(), out()]].concat(),
        "choose" => {
            let last = if forward { out() } else { values() };
            [shape, vec![any(COUNT), rows(), values(), columns(), values(), rows(), last]].concat()
        }
        "cmp" if name.starts_with("scalar") => {
            [shape, vec![values(), columns(), Number(1.0), out(), rows()]].concat()
        }
        "cmp" => [shape, vec![values(), columns(), values(), rows(), out(), rows()]].concat(),
        "slice" => {
            let last = if forward { zeros(80) } else { any(80) };
            vec![number(80), number(3), sizes(&[&[2, 5, 8]]), rows(), number(90), any(COUNT), last]
        }
        _ => {
            let last = if forward { out() } else { any(COUNT) };
            let layout = vec![sizes(&[&DIMS]), columns(), rows(), any(COUNT), last];
            [vec![words(&[1, 3]), number(3), number(COUNT)], layout].concat()
        }
    };
    Case::looping(args).exact()
}

/// Both index the middle axis of `DIMS`: `select` takes one entry of it, and `gather` five.
fn indexing(file: &str, forward: bool) -> Case {
    let outputs = if file == "select" { 33 } else { 165 };
    let input = [number(outputs), coarse(COUNT), number(3), sizes(&[&DIMS]), sizes(&[&ROW_MAJOR])];
    let output = if forward { zeros(outputs) } else { coarse(outputs) };
    let rest = if file == "select" {
        let index = vec![indices(3, 7), number(1), sizes(&[&[3]]), sizes(&[&[1]])];
        [index, vec![output, sizes(&[&[3, 11]]), sizes(&[&[11, 1]])]].concat()
    } else {
        vec![indices(15, 7), number(2), sizes(&[&[3, 5]]), sizes(&[&[5, 1]]), output, number(3)]
    };
    Case::looping([input.to_vec(), rest].concat()).exact()
}

/// Reduces each row. Some rows span two blocks, which then meet through atomics.
fn reduction(file: &str, forward: bool) -> Case {
    let layout = sizes(&[&DIMS, &ROW_MAJOR, &BY_ROW]);
    let rest = match (file == "sum_to", forward) {
        (true, true) => vec![Number(2.0), number(11), layout, coarse(COUNT), zeros(ROWS)],
        (true, false) => vec![Number(2.0), layout, coarse(COUNT), coarse(ROWS)],
        (false, true) => vec![number(11), layout, any(COUNT), any(ROWS)],
        (false, false) => {
            vec![Number(2.0), layout, coarse(COUNT), coarse(COUNT), coarse(ROWS), coarse(ROWS)]
        }
    };
    Case::covering(COUNT, [numbers(&[COUNT, 3]), rest].concat()).exact()
}

/// From 2 x 3 x 7 x 7 to 2 x 3 x 4 x 4.
fn pool(kind: usize, forward: bool) -> Case {
    let op = words(&[kind, 3, 2, 1, 1, 2, 3, 7, 4, 7, 4]);
    let layouts = vec![op, sizes(&[&[147, 49, 7, 1]]), sizes(&[&[48, 16, 4, 1]])];
    let buffers = match forward {
        true => vec![any(294), zeros(96)],
        false => vec![coarse(294), any(294), coarse(96), any(96)],
    };
    Case::looping([layouts, buffers].concat())
}

/// From 2 x 3 x 5 x 5 to 2 x 3 x 9 x 9. The kernels find their weights in float, and halves are
/// exact there.
fn upscale(forward: bool) -> Case {
    let (op, strides) = (words(&[2, 3, 5, 9, 5, 9]), sizes(&[&[75, 25, 5, 1]]));
    let (small, large) = if forward { (any(150), zeros(486)) } else { (zeros(150), coarse(486)) };
    Case::looping([op, strides, small, large])
}

/// Two images of 4 channels become 6, in 2 groups, through 3 x 3 filters. A side of 7 shrinks to
/// 4, or for the transposed convolution grows from 4 to 7.
fn convolution(file: &str, name: &str) -> Case {
    let transposed = file == "convtrans2d";
    let (before, after) = if transposed { (4, 7) } else { (7, 4) };
    let op = words(&[3, 2, 1, 1, 2, 2, 4, 6, before, after, before, after]);
    let (inputs, outputs) = (before * before, after * after);
    let filter = sizes(&[&[if transposed { 27 } else { 18 }, 9, 3, 1]]);
    let (threads, args) = if name.starts_with("unfold_input") {
        let strides = sizes(&[&[4 * inputs, inputs, before, 1]]);
        (8 * outputs, vec![op, any(8 * inputs), strides, zeros(72 * outputs)])
    } else if name.starts_with("unfold_output") {
        (12 * inputs, vec![op, any(12 * outputs), zeros(108 * inputs)])
    } else if name.starts_with("transpose") {
        (108, vec![op, any(108), filter, zeros(108)])
    } else {
        (108, vec![op, any(216), any(108), filter])
    };
    Case::covering(threads, args).exact()
}
