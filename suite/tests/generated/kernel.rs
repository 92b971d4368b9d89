//! One random kernel, and the output that the model gives for it.

use crate::expression::{Generator, Thread, VARIABLES};
use crate::statement::{COUNTERS, FINISH, Flow};

#[derive(Clone, Copy)]
pub struct Shape {
    pub blocks: u32,
    pub width: u32,
    pub height: u32,
    /// The kernel's `n`, which may be more or less than the number of its threads.
    pub items: u32,
}

impl Shape {
    /// In a block.
    pub fn threads(self) -> u32 {
        self.width * self.height
    }
}

pub struct Kernel {
    pub name: String,
    pub text: String,
    pub shape: Shape,
    /// The counters, and then an item for each index below `n`.
    pub expected: Vec<u32>,
}

const RESULT: &str = "v0 + 3u * v1 + 5u * v2 + 7u * v3";

impl Kernel {
    pub fn new(number: usize, mut random: fastrand::Rng, in_step: bool, input: &[u32]) -> Self {
        let (width, height) =
            [(32, 1), (64, 1), (96, 1), (128, 1), (16, 4), (8, 12)][random.usize(..6)];
        let shape = Shape { blocks: random.u32(1..4), width, height, items: random.u32(1..500) };
        let (stride, ending) = (shape.blocks * shape.threads(), random.u32(..4));
        let mut generator = Generator::new(number, random);
        let statements: Vec<_> =
            (0..generator.random.u32(1..6)).map(|_| generator.together(in_step)).collect();
        // Some threads leave early, and the rest then count themselves at a barrier and in their warps.
        generator.may_return = ending < 2 && generator.random.bool();
        let leaving = generator.may_return.then(|| generator.own(3, in_step));

        let mut expected = vec![0; COUNTERS + shape.items as usize];
        for block in 0..shape.blocks {
            let thread = |local| {
                let global = block * shape.threads() + local;
                let variables: [_; VARIABLES] =
                    [global, input[local as usize % 64], 1, shape.items];
                Thread {
                    input,
                    local,
                    global,
                    block,
                    items: shape.items,
                    variables,
                    counters: Vec::new(),
                }
            };
            let mut threads: Vec<_> = (0..shape.threads()).map(thread).collect();
            statements.iter().for_each(|statement| statement.1(&mut threads, &mut expected));
            if let Some(leaving) = &leaving {
                let stays = Vec::from_iter(
                    threads.iter_mut().map(|it| leaving.1(it, &mut expected) != Flow::Return),
                );
                let count = |some: &[bool]| some.iter().filter(|&&stays| stays).count() as u32;
                for (t, thread) in threads.iter_mut().enumerate().filter(|&(t, _)| stays[t]) {
                    thread.variables[2] ^=
                        count(&stays) + (count(&stays[t / 32 * 32..][..32]) << 8);
                }
            }
            for Thread { global, variables, .. } in threads {
                let weighed =
                    variables.iter().zip([1, 3, 5, 7]).map(|(v, weight)| v.wrapping_mul(weight));
                let mut result = weighed.fold(0, u32::wrapping_add);
                let end = if ending < 2 { shape.items.min(global + 1) } else { shape.items };
                for at in (global..end).step_by(stride as usize) {
                    expected[COUNTERS + at as usize] = result;
                    result = result.wrapping_add(if ending == 3 { at } else { 0 });
                }
            }
        }

        let index = match height {
            1 => "blockIdx.x * blockDim.x + threadIdx.x",
            _ => "blockIdx.x * size + t",
        };
        let ending = match ending {
            0 => FINISH.into(),
            1 => format!("if (i >= n) return;\nout[{COUNTERS} + i] = {RESULT};"),
            2 => format!(
                "for (int at = i; at < n; at += size * gridDim.x) out[{COUNTERS} + at] = {RESULT};"
            ),
            _ => format!(
                "while (i < n) {{ out[{COUNTERS} + i] = {RESULT}; v0 += i; i += size * gridDim.x; }}"
            ),
        };
        let (name, mut body) =
            (format!("k{number}"), statements.iter().map(|s| &*s.0).collect::<String>());
        if let Some(leaving) = leaving {
            body += &leaving.0;
            body += "v2 ^= __syncthreads_count(1) + (__popc(__ballot_sync(~0u, 1)) << 8);\n";
        }
        let text = format!(
            "\n{}__global__ void {name}(const unsigned* in, unsigned* out, int n) {{\n\
             const unsigned size = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x;\n\
             int i = {index};\nunsigned v0 = i, v1 = in[t % 64], v2 = 1, v3 = n;\n{body}{ending}\n}}\n",
            generator.declarations
        );
        Self { name, text, shape, expected }
    }

    #[track_caller]
    pub fn check(&self, output: &[u32]) {
        assert_eq!(output.len(), self.expected.len(), "{}", self.name);
        if let Some(at) = (0..output.len()).find(|&at| output[at] != self.expected[at]) {
            panic!("item {at} is {} and not {}, from{}", output[at], self.expected[at], self.text);
        }
    }
}
