//! A table of C++ expressions, each with its arguments and a reference written in Rust. The whole
//! table is one kernel, so it costs one compilation.

use crate::rounding::nearest;
use crate::word::{Arguments, Float, Word};
use std::fmt::Write;

/// The threads of each block, as 16 x 8, so that lanes aren't simply `threadIdx.x`.
pub const BLOCK: [u32; 2] = [16, 8];
pub const THREADS: u32 = BLOCK[0] * BLOCK[1];

/// Says what is wrong with the result for the arguments at an index, if anything.
type Judge = Box<dyn Fn(usize, u64) -> Option<String>>;

pub struct Row {
    pub expression: String,
    /// Three words for each evaluation.
    pub arguments: Vec<u64>,
    pub judge: Judge,
    code: String,
}

pub struct Table {
    /// The lanes in a warp of the device under test.
    pub lanes: u32,
    pub rows: Vec<Row>,
    preamble: String,
}

impl Table {
    pub fn new(lanes: u32) -> Self {
        Self { lanes, rows: Vec::new(), preamble: String::new() }
    }

    pub fn include(&mut self, header: &str) {
        self.declare(&format!("#include <{header}>\n"));
    }

    pub fn declare(&mut self, code: &str) {
        self.preamble.push_str(code);
    }

    pub fn source(&self) -> String {
        let mut source = self.preamble.clone() + include_str!("kernels/evaluate.cu");
        source += "__device__ word evaluate_one(int which, word* in) {\nswitch (which) {\n";
        for (index, row) in self.rows.iter().enumerate() {
            writeln!(source, "case {index}: {{ {} }}", row.code).unwrap();
        }
        source + "}\nreturn 0;\n}\n"
    }

    /// The result must be the reference's, bit for bit.
    pub fn exact<A: Arguments, R: Word>(
        &mut self,
        expression: impl Into<String>,
        inputs: &[A],
        reference: impl Fn(A) -> R,
    ) {
        let expected = inputs.iter().map(|&input| reference(input)).collect();
        self.add(expression.into(), inputs, expected, R::same);
    }

    /// The result must be within `ulps` units in the last place of the reference.
    pub fn near<A: Arguments, R: Float>(
        &mut self,
        expression: impl Into<String>,
        inputs: &[A],
        ulps: f64,
        reference: impl Fn(A) -> f64,
    ) {
        self.within::<A, R>(expression, inputs, move |x| ulps * R::spacing(x), reference);
    }

    /// The result must be within `error(reference)` of the reference.
    pub fn within<A: Arguments, R: Float>(
        &mut self,
        expression: impl Into<String>,
        inputs: &[A],
        error: impl Fn(f64) -> f64 + 'static,
        reference: impl Fn(A) -> f64,
    ) {
        let expected = inputs.iter().map(|&input| reference(input)).collect();
        self.add(expression.into(), inputs, expected, move |got: R, expected: f64| {
            let close = expected.is_finite() && (got.wide() - expected).abs() <= error(expected);
            close || got.same(nearest(expected))
        });
    }

    /// For collective functions. One block runs, and `a` is each thread's rank in it.
    pub fn by_rank<R: Word>(
        &mut self,
        expression: impl Into<String>,
        reference: impl Fn(u32) -> R,
    ) {
        self.exact(expression, &Vec::from_iter(0..THREADS), reference);
    }

    fn add<A: Arguments, R: Word, E: Copy + std::fmt::Debug + 'static>(
        &mut self,
        expression: String,
        inputs: &[A],
        expected: Vec<E>,
        accepts: impl Fn(R, E) -> bool + 'static,
    ) {
        assert!(!inputs.is_empty(), "{expression} has no inputs");
        let mut code = String::new();
        for (index, (ty, name)) in A::NAMES.iter().zip(["a", "b", "c"]).enumerate() {
            write!(code, "{ty} {name} = from_word<{ty}>(in[{index}]); (void){name}; ").unwrap();
        }
        // Statements may come before the expression.
        let (statements, value) = expression.rsplit_once(';').unwrap_or(("", &expression));
        write!(code, "{statements}; return to_word<{}>({value});", R::NAME).unwrap();

        let arguments = inputs.iter().flat_map(|input| input.words()).collect();
        let inputs = inputs.to_vec();
        let judge = Box::new(move |index: usize, word| {
            let (input, got, expected) = (inputs[index], R::from_word(word), expected[index]);
            let complaint = || format!("{input:?} gives {got:?} ({word:#x}), not {expected:?}");
            (!accepts(got, expected)).then(complaint)
        });
        let expression = format!("{expression} for {}", A::NAMES.join(", "));
        self.rows.push(Row { expression, arguments, judge, code });
    }
}
