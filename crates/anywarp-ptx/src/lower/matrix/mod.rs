//! The instructions of tensor cores, in which 32 lanes hold a matrix between them.
//!
//! Every fragment is made of *tiles*, with one word in each lane. A tile has eight *lines*, which are
//! rows of the left factor and columns of the right, and four words along each: lane `l` has word
//! `l % 4` of line `l / 4`. A tile of sums has eight rows of eight, and a lane has two neighbours.
//!
//! The lanes meet first. After that they read each other's registers without waiting.

mod element;
mod fragments;
mod product;
mod quads;
mod rows;

use super::line::Line;
use crate::ir::builder::{Builder, Term};
use crate::ir::{End, Exchange, Function, Notice, Op, Register, Rounding, Sign, Special};
use crate::syntax::Type;
use anywarp_hal::Result;
use element::Element;
pub(super) use product::Product;
pub(super) use rows::{Tiles, transfer, transpose};

/// The lane's number among the 32 that hold a matrix.
fn lane(builder: &Builder) -> Term<'_> {
    builder.special(Special::Lane) & 31
}

/// The value that another of those 32 lanes has.
fn in_lane<'b>(value: Term<'b>, source: Term<'b>) -> Term<'b> {
    if value.bits() == 64 {
        return Term::join(&[0, 1].map(|at| in_lane(value.part(at, 32), source)));
    }
    let first = value.builder.special(Special::Lane) & 32;
    value.builder.apply(Op::Permute, &[value, first + source], 32)
}

/// Has the lanes wait for each other, unless they are sure to be together. On AMD they always are. The
/// checker is told of every meeting, since it orders their accesses.
fn meet(line: &Line<'_>) {
    let (builder, lanes) = (line.builder(), line.lanes());
    let has_met = line.body.met_in.replace(Some(builder.current())) == Some(builder.current());
    if !builder.is_for_amd && (!has_met || line.is_checked()) {
        let first = builder.special(Special::Lane) & (lanes - 32);
        let members = builder.constant(lanes, u32::MAX.into()) << first.to(lanes);
        builder.push(Op::Exchange(Exchange::Meet), &[], &[members]);
    }
}

/// Ends a function that gives these words.
fn returning(builder: &Builder, params: Vec<Register>, words: Vec<Term<'_>>) -> Function {
    let keep = |word: Term<'_>| {
        let result = builder.register(word.bits());
        builder.set(result, word);
        result
    };
    let results = words.into_iter().map(keep).collect();
    builder.end(End::Return);
    builder.take(params, results)
}

/// Reads what every such instruction has, and returns the numbers of a modifier such as `.m16n8k8`.
fn start(line: &Line<'_>) -> Result<Vec<u32>> {
    line.choice(&["sync"])?;
    line.has("aligned");
    meet(line);
    line.tell(Notice::Matrix, &[line.builder().constant(64, 0)]);
    let shape = line.modifier(|word| word.starts_with('m') && word.contains('n'));
    let numbers = shape.map(|it| it[1..].split(['n', 'k']).map(|it| it.parse().ok()).collect());
    numbers.flatten().ok_or_else(|| line.lacking())
}

/// The words of a fragment, which has so many.
fn words<'m>(line: &Line<'m>, at: usize, element: Element, count: u32) -> Result<Vec<Term<'m>>> {
    let ty = if element == Element::SINGLE { Type::F32 } else { element.word_type() };
    super::memory::values(line, at, ty, count as usize)
}

/// What a product's modifiers say, apart from its shape and its layouts.
fn product_of(line: &Line<'_>, [rows, columns, depth]: [u32; 3]) -> Result<Product> {
    let [result, left, right, addend] = match Element::all_of(line)[..] {
        [result, addend] if line.name == "wmma" => [result, Element::HALF, Element::HALF, addend],
        [result, left, right, addend] => [result, left, right, addend],
        _ => return Err(line.lacking()),
    };
    let is_bitwise = left.bits() == 1 && line.choice(&["popc"]).is_ok();
    let rounding = if left == Element::DOUBLE { line.rounding("") } else { None };
    let product = Product {
        rows,
        columns,
        tiles: depth / (4 * left.per_word()),
        left,
        right,
        addend,
        result,
        counts_differences: is_bitwise && line.choice(&["xor", "and"])? == "xor",
        saturates: result == Element::INTEGER && line.has("satfinite"),
        rounding: rounding.unwrap_or(Rounding::Nearest),
        quads: None,
    };
    let is_whole = product.tiles * 4 * left.per_word() == depth || depth == 4;
    let suits = left.bits() == right.bits()
        && is_bitwise == (left.bits() == 1)
        && ((addend, result) != (Element::SINGLE, Element::HALF) || line.name == "wmma")
        && [left, right].iter().all(|it| it.sums_to(addend) && it.sums_to(result));
    if is_whole && suits { Ok(product) } else { Err(line.lacking()) }
}

/// Calls the function that computes a product. The addend is the instruction's last operand.
fn call<'m>(line: &Line<'m>, product: Product, factors: [&[Term<'m>]; 2]) -> Result<()> {
    let (builder, sums) = (line.builder(), product.sums());
    let addends = words(line, 3, product.addend, sums / product.addend.per_word())?;
    let word = |_| builder.register(product.result.word_type().bits);
    let results: Vec<Register> = (0..sums / product.result.per_word()).map(word).collect();
    let callee = line.body.linker.function(super::Callee::Product(product));
    builder.push(Op::Call(callee), &results, &[factors[0], factors[1], &addends].concat());
    let results = Vec::from_iter(results.into_iter().map(|it| builder.term(it)));
    line.write_vector(line.operand(0)?, &results, Sign::Unsigned)
}

pub(super) fn mma(line: &Line<'_>) -> Result<()> {
    let shape = <[u32; 3]>::try_from(start(line)?).map_err(|_| line.lacking())?;
    let mut product = product_of(line, shape)?;
    let layouts = [line.choice(&["row", "col"])?, line.choice(&["row", "col"])?];
    let counts = match (shape, product.tiles, layouts) {
        ([8, 8, 4], ..) if product.left == Element::HALF => {
            product.quads = Some([layouts[0] == "row", layouts[1] == "col"]);
            [2, 2]
        }
        ([8, 8, _], 1, ["row", "col"]) => [1, 1],
        ([16, 8, _], tiles @ (1 | 2 | 4), ["row", "col"]) => [2 * tiles, tiles],
        _ => return Err(line.lacking()),
    };
    let left = words(line, 1, product.left, counts[0])?;
    call(line, product, [&left, &words(line, 2, product.right, counts[1])?])
}

pub(super) fn wmma(line: &Line<'_>) -> Result<()> {
    let shape = <[u32; 3]>::try_from(start(line)?).map_err(|_| line.lacking())?;
    if !matches!(shape, [16, 16, 8 | 16] | [32, 8, 16] | [8, 32, 16] | [8, 8, 4 | 32 | 128]) {
        return Err(line.lacking());
    }
    let action = line.choice(&["load", "store", "mma"])?;
    if action != "mma" {
        return fragments::transfer(line, shape, action == "load");
    }
    // A fragment is the same whichever layout it was loaded from.
    _ = (line.choice(&["row", "col"])?, line.choice(&["row", "col"])?);
    let mut product = product_of(line, shape)?;
    if product.tiles == 0 {
        return Err(line.lacking());
    }
    let factor = |at, element, lines: u32| {
        let count = lines / 8 * product.tiles;
        let all = words(line, at, element, fragments::registers(element, count));
        all.map(|all| Vec::from_iter(all.into_iter().take(count as usize)))
    };
    let (mut left, mut right) =
        (factor(1, product.left, shape[0])?, factor(2, product.right, shape[1])?);
    if fragments::is_transposed(shape) {
        (left, right) = (right, left);
        let Product { rows, columns, left, right, .. } = product;
        product = Product { rows: columns, columns: rows, left: right, right: left, ..product };
    }
    call(line, product, [&left, &right])
}
