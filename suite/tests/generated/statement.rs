//! Random statements, each with its text and what it does: a thread's own, and a whole block's.

use crate::expression::{Generator, Thread, VARIABLES};

/// How many counters all threads add to, at the start of the output.
pub const COUNTERS: usize = 4;

/// What a thread does last: it writes its variables, weighed, to its own item.
pub const FINISH: &str = "if (i < n) out[4 + i] = v0 + 3u * v1 + 5u * v2 + 7u * v3;";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

type Run = dyn Fn(&mut Thread<'_>, &mut [u32]) -> Flow;
type RunTogether = dyn Fn(&mut [Thread<'_>], &mut [u32]);

/// A statement that a thread runs by itself, given the output.
pub struct Own(pub String, pub Box<Run>);

/// One that every thread of a block reaches.
pub struct Together(pub String, pub Box<RunTogether>);

impl Generator {
    /// `in_step` allows what counts on a warp's lanes being in step.
    pub fn own(&mut self, depth: u32, in_step: bool) -> Own {
        let (variable, value) = (self.random.usize(..VARIABLES), self.expression(2));
        match self.random.u32(..if depth == 0 { 4 } else { 9 }) {
            2 if self.may_return => {
                let test = self.condition();
                let text = format!("if ({}) {{ {FINISH} return; }}\n", test.text);
                let run = move |t: &mut Thread<'_>, _: &mut [u32]| {
                    if (test.value)(t) != 0 { Flow::Return } else { Flow::Next }
                };
                Own(text, Box::new(run))
            }
            0 if self.loops > 0 => {
                let (test, is_break) = (self.condition(), self.random.bool());
                let (word, flow) =
                    if is_break { ("break", Flow::Break) } else { ("continue", Flow::Continue) };
                let run = move |t: &mut Thread<'_>, _: &mut [u32]| {
                    if (test.value)(t) != 0 { flow } else { Flow::Next }
                };
                Own(format!("if ({}) {word};\n", test.text), Box::new(run))
            }
            1 => {
                // One lane adds for all that have come with it. A GPU may bring lanes together that are
                // in different turns of a loop, so where the counter varies they are matched by it.
                let level = self.loops.checked_sub(1).filter(|_| self.random.bool());
                let first = self.random.u32(..4);
                let counter = level.map_or("0u".into(), |level| format!("j{level}"));
                let counter = format!("out + ({counter} + {first}u) % {COUNTERS}u");
                let peers = match level {
                    Some(_) => "__match_any_sync(__activemask(), (unsigned long long)counter)",
                    None => "__activemask()",
                };
                let count = "__device__ void $n(unsigned* counter, unsigned t) {
    unsigned peers = PEERS;
    if (t % 32 == __ffs(peers) - 1) atomicAdd(counter, __popc(peers));
}";
                let call = match in_step {
                    true => {
                        let name = self.declare("count", &count.replace("PEERS", peers));
                        format!("{name}({counter}, t);\n")
                    }
                    false => format!("atomicAdd({counter}, 1u);\n"),
                };
                Own(
                    call,
                    Box::new(move |thread, out| {
                        let counter = level.map_or(0, |level| thread.counters[level]) + first;
                        out[counter as usize % COUNTERS] += 1;
                        Flow::Next
                    }),
                )
            }
            0..4 => Own(
                format!("v{variable} += {};\n", value.text),
                Box::new(move |thread, _| {
                    thread.variables[variable] =
                        thread.variables[variable].wrapping_add((value.value)(thread));
                    Flow::Next
                }),
            ),
            4..7 => {
                let (test, yes, no) =
                    (self.condition(), self.block(depth, in_step), self.block(depth, in_step));
                let text = format!("if ({}) {{\n{}}} else {{\n{}}}\n", test.text, yes.0, no.0);
                Own(
                    text,
                    Box::new(
                        move |t, out| {
                            if (test.value)(t) != 0 { yes.1(t, out) } else { no.1(t, out) }
                        },
                    ),
                )
            }
            _ => {
                let (j, end) = (format!("j{}", self.loops), self.name("end"));
                self.loops += 1;
                let Own(body, run) = self.block(depth, in_step);
                self.loops -= 1;
                let form = match self.random.u32(..3) {
                    0 => format!("for (unsigned {j} = 1; {j} <= {end}; {j}++) {{\n{body}}}"),
                    1 => format!("unsigned {j} = 0;\nwhile ({j}++ < {end}) {{\n{body}}}"),
                    _ => format!(
                        "unsigned {j} = 0;\nfor (;;) {{\nif (++{j} > {end}) break;\n{body}}}"
                    ),
                };
                let text = format!("{{\nconst unsigned {end} = {} % 5u;\n{form}\n}}\n", value.text);
                Own(
                    text,
                    Box::new(move |thread, out| {
                        for counter in 1..=(value.value)(thread) % 5 {
                            thread.counters.push(counter);
                            let flow = run(thread, out);
                            thread.counters.pop();
                            match flow {
                                Flow::Break => break,
                                Flow::Return => return flow,
                                _ => {}
                            }
                        }
                        Flow::Next
                    }),
                )
            }
        }
    }

    fn block(&mut self, depth: u32, in_step: bool) -> Own {
        let all: Vec<_> =
            (0..self.random.u32(1..3)).map(|_| self.own(depth - 1, in_step)).collect();
        Own(
            all.iter().map(|own| &*own.0).collect(),
            Box::new(move |thread, out| {
                let mut flows = all.iter().map(|own| own.1(thread, out));
                flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
            }),
        )
    }

    /// Each thread offers a value `x`, and a variable gets what comes of them all.
    ///
    /// Since Volta, lanes that have diverged need not reconverge by themselves, so code that counts on
    /// their being in step starts with a barrier. After a loop with uneven trips, an H200 doesn't stay in
    /// step past `__syncwarp`, and does past `__syncthreads`.
    pub fn together(&mut self, in_step: bool) -> Together {
        type Meaning = fn(&[u32], usize, usize) -> u32;
        fn warp(all: &[u32], t: usize) -> &[u32] {
            &all[t / 32 * 32..][..32]
        }
        fn sum(values: &[u32]) -> u32 {
            values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
        }
        if self.random.u32(..5) < 2 {
            let Own(text, run) = self.own(3, in_step);
            return Together(
                text,
                Box::new(move |all, out| all.iter_mut().for_each(|t| _ = run(t, out))),
            );
        }
        let (declarations, body, meaning): (_, _, Meaning) = match self
            .random
            .u32(..if in_step { 14 } else { 8 })
        {
            0 => ("", "y = __shfl_xor_sync(~0u, x, K);", |all, t, k| all[t ^ k]),
            1 => ("", "y = __shfl_down_sync(~0u, x, K);", |all, t, k| {
                all[if t % 32 + k < 32 { t + k } else { t }]
            }),
            2 => ("", "y = __ballot_sync(~0u, x & 1);", |all, t, _| {
                warp(all, t).iter().enumerate().map(|(lane, x)| (x & 1) << lane).sum()
            }),
            3 => (
                "",
                "y = x; for (int d = 16; d > 0; d /= 2) y += __shfl_xor_sync(~0u, y, d);",
                |all, t, _| sum(warp(all, t)),
            ),
            4 => {
                ("", "y = __syncthreads_count(x & 1);", |all, _, _| all.iter().map(|x| x & 1).sum())
            }
            5 => (
                "",
                "extern __shared__ unsigned dynamic[];
dynamic[t] = x; __syncthreads(); y = dynamic[(t + K) % size]; __syncthreads();",
                |all, t, k| all[(t + k) % all.len()],
            ),
            6 => (
                "struct $n {
    unsigned at;
    __device__ unsigned operator*() const { __syncthreads(); return at; }
    __device__ void operator++() { at++; }
    __device__ bool operator!=($n other) const { return at != other.at; }
};
struct range_$n { unsigned count; };
__device__ $n begin(range_$n) { return {0}; }
__device__ $n end(range_$n range) { return {range.count}; }",
                "__shared__ unsigned s[128];
s[t] = x; y = 0; for (unsigned at : range_$n{K % 4 + 1}) y += s[at];",
                |all, _, k| sum(&all[..k % 4 + 1]),
            ),
            7 => (
                "__shared__ unsigned $n;",
                "if (t == 0) $n = 0; __syncthreads(); atomicAdd(&$n, x); __syncthreads(); y = $n;",
                |all, _, _| sum(all),
            ),
            8 => (
                "typedef volatile unsigned $n;",
                "__shared__ $n s[128];
s[t] = x; __syncthreads();
for (unsigned d = 16; d > 0; d /= 2) if (t % 32 < d) s[t] += s[t + d];
__syncthreads(); y = s[t / 32 * 32];",
                |all, t, _| sum(warp(all, t)),
            ),
            9 => (
                "template <class T> __device__ void $n(T* s, unsigned t) {
    s[t] += s[t + 16]; s[t] += s[t + 8]; s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1];
}",
                "__shared__ unsigned s[128];
s[t] = x; __syncthreads();
if (t % 32 < 16) $n<volatile unsigned>(s, t);
__syncthreads(); y = s[t / 32 * 32];",
                |all, t, _| sum(warp(all, t)),
            ),
            10 => (
                "",
                "__shared__ volatile unsigned s[128];
__syncwarp(); s[t] = x;
for (unsigned d = 1; d < 32; d *= 2) if (t % 32 >= d) s[t] = s[t] + s[t - d];
y = s[t];",
                |all, t, _| sum(&all[t / 32 * 32..=t]),
            ),
            11 => (
                "",
                "__shared__ volatile unsigned s[128];
y = 0;
for (unsigned row = 0; row < 2; row++) {
    unsigned part = 0;
    for (unsigned j = 0; j < (x + row) % 4; j++) part += x >> j;
    __syncthreads(); s[t] = part; __syncthreads();
    if (t % 32 < 16) { s[t] += s[t + 16]; s[t] += s[t + 8]; s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1]; }
    if (t % 32 == 0) y += s[t];
}",
                |all, t, _| {
                    let part = |x: u32, row| (0..x.wrapping_add(row) % 4).map(move |j| x >> j);
                    let parts = warp(all, t).iter().flat_map(|&x| part(x, 0).chain(part(x, 1)));
                    if t % 32 == 0 { parts.fold(0, u32::wrapping_add) } else { 0 }
                },
            ),
            12 => (
                "",
                "y = 0; __syncwarp();
for (unsigned round = 0; round < 3; round++) if (x % 3 == round) y = __activemask();",
                |all, t, _| {
                    warp(all, t)
                        .iter()
                        .enumerate()
                        .map(|(lane, x)| u32::from(x % 3 == all[t] % 3) << lane)
                        .sum()
                },
            ),
            _ => (
                "",
                "__shared__ unsigned lock, total;
if (t == 0) lock = total = 0;
__syncthreads();
while (atomicCAS(&lock, 0u, 1u) != 0u) {}
*(volatile unsigned*)&total += x;
__threadfence_block();
atomicExch(&lock, 0u);
__syncthreads(); y = total;",
                |all, _, _| sum(all),
            ),
        };
        let (variable, offered, k) =
            (self.random.usize(..VARIABLES), self.expression(2), self.random.usize(1..32));
        let name = self.declare("g", declarations);
        let body = body.replace("$n", &name).replace('K', &format!("{k}u"));
        let text =
            format!("{{\nunsigned x = {}, y;\n{body}\nv{variable} ^= y;\n}}\n", offered.text);
        Together(
            text,
            Box::new(move |threads, _| {
                let all: Vec<_> = threads.iter().map(|thread| (offered.value)(thread)).collect();
                for (t, thread) in threads.iter_mut().enumerate() {
                    thread.variables[variable] ^= meaning(&all, t, k);
                }
            }),
        )
    }
}
