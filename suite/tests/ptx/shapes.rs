//! Random arithmetic on thread indices, against plain Rust. The compiler keeps such values as a base and a
//! stride, so this tests its rules for those, in blocks of every kind of width and where indices wrap.

use anywarp::{Context, Device, Grid};
use anywarp_suite::{Outcome, Suite};
use std::fmt::Write as _;

const VALUES: usize = 120;
const WORDS: usize = 4096;

pub fn add(suite: &mut Suite) {
    let is_slow = std::env::var_os("ANYWARP_TEST_SLOW").is_some();
    for seed in 0..if is_slow { 200 } else { 6 } {
        suite.test(&format!("shapes::{seed}::cpu"), move || agrees(&crate::vector_cpu()?, seed));
        suite.test(&format!("shapes::{seed}::gpu"), move || agrees(&crate::hopper()?, seed));
    }
}

/// Gives a value from the earlier ones.
type Meaning = Box<dyn Fn(&[u64]) -> u64>;

/// A kernel's body, in which `v0` and on are each 32 or 64 bits wide.
struct Body {
    text: String,
    widths: Vec<u32>,
    meanings: Vec<Meaning>,
}

/// The registers that come first: the thread's two indices, its lane, its block, and a parameter.
const GIVEN: usize = 5;

fn word(at: u64) -> u64 {
    (at % WORDS as u64) * 7919 + 1
}

impl Body {
    fn new(random: &mut fastrand::Rng) -> Self {
        let mut body = Self { text: String::new(), widths: vec![32; GIVEN], meanings: Vec::new() };
        while body.widths.len() < VALUES {
            body.add(random);
        }
        body
    }

    fn add(&mut self, random: &mut fastrand::Rng) {
        // Most operands are the first registers or recent ones, whose strides are still known.
        let count = self.widths.len();
        let mut any = || {
            if random.u32(..3) == 0 { random.usize(..GIVEN) } else { count - 1 - random.usize(..4) }
        };
        let (a, b) = (any(), any());
        let (bits, to) = (self.widths[a], format!("v{count}"));
        let signed = move |value: u64| (value << (64 - bits)) as i64 >> (64 - bits);
        let constants = [
            1,
            2,
            3,
            4,
            7,
            8,
            15,
            16,
            31,
            32,
            33,
            64,
            96,
            255,
            !0,
            !7,
            !31,
            !4,
            0x7fff_ffe8,
            0xffff_fff0,
        ];
        let constant = constants[random.usize(..constants.len())] & u64::MAX >> (64 - bits);
        let is_constant = self.widths[b] != bits || random.u32(..3) > 0;
        let second = if is_constant { constant.to_string() } else { format!("v{b}") };
        let y = move |all: &[u64]| if is_constant { constant } else { all[b] };
        let (by, is_swapped) = (random.u32(..7), random.bool());
        let binary = |op: &str, meaning: fn(u64, u64) -> u64| -> (String, u32, Meaning) {
            let operands =
                if is_swapped { format!("{second}, v{a}") } else { format!("v{a}, {second}") };
            let value = move |all: &[u64]| {
                if is_swapped { meaning(y(all), all[a]) } else { meaning(all[a], y(all)) }
            };
            (format!("{op}{bits} {to}, {operands};"), bits, Box::new(value))
        };
        let (text, width, meaning): (_, _, Meaning) = match random.u32(..16) {
            0..3 => binary("add.u", u64::wrapping_add),
            3 => binary("sub.u", u64::wrapping_sub),
            4 => binary("mul.lo.u", u64::wrapping_mul),
            5 => binary("and.b", |x, y| x & y),
            6 => binary("or.b", |x, y| x | y),
            7 => binary("xor.b", |x, y| x ^ y),
            8 => {
                (format!("shl.b{bits} {to}, v{a}, {by};"), bits, Box::new(move |all| all[a] << by))
            }
            9 => {
                (format!("shr.u{bits} {to}, v{a}, {by};"), bits, Box::new(move |all| all[a] >> by))
            }
            10 => (
                format!("shr.s{bits} {to}, v{a}, {by};"),
                bits,
                Box::new(move |all| (signed(all[a]) >> by) as u64),
            ),
            11 => (
                format!("cvt.s{}.s{bits} {to}, v{a};", 96 - bits),
                96 - bits,
                Box::new(move |all| signed(all[a]) as u64),
            ),
            12 => (
                format!("cvt.u{}.u{bits} {to}, v{a};", 96 - bits),
                96 - bits,
                Box::new(move |all| all[a]),
            ),
            13 | 14 => {
                // A branch, so that a wrong claim that all lanes agree shows.
                let (test, sign) =
                    (["lt", "gt"][usize::from(is_swapped)], ["u", "s"][by as usize % 2]);
                let text = format!(
                    "setp.{test}.{sign}{bits} p, v{a}, {second}; mov.b{bits} {to}, v{a}; @p add.u{bits} {to}, {to}, 8;"
                );
                let value = move |all: &[u64]| {
                    let order = if by % 2 == 1 {
                        signed(all[a]).cmp(&signed(y(all)))
                    } else {
                        all[a].cmp(&y(all))
                    };
                    all[a].wrapping_add(
                        if [order.is_lt(), order.is_gt()][usize::from(is_swapped)] { 8 } else { 0 },
                    )
                };
                (text, bits, Box::new(value))
            }
            _ => {
                // Only the lanes that are in bounds read, and the index may have wrapped in the others.
                let text = format!(
                    "cvt.u64.u{bits} at, v{a}; mad.lo.u64 at, at, 4, words; setp.lt.u{bits} p, v{a}, {WORDS}; mov.b32 {to}, 0; @p ld.global.u32 {to}, [at];"
                );
                (
                    text,
                    32,
                    Box::new(move |all| if all[a] < WORDS as u64 { word(all[a]) } else { 0 }),
                )
            }
        };
        _ = writeln!(
            self.text,
            ".reg .b{width} {to}; {text} st.global.u{width} [out+{}], {to};",
            8 * count
        );
        self.widths.push(width);
        self.meanings.push(meaning);
    }

    fn values(&self, given: [u32; GIVEN]) -> Vec<u64> {
        let mut all = Vec::from(given.map(u64::from));
        for (meaning, width) in self.meanings.iter().zip(&self.widths[GIVEN..]) {
            all.push(meaning(&all) & u64::MAX >> (64 - width));
        }
        all
    }
}

fn agrees(device: &Device, seed: u64) -> Outcome {
    let mut random = fastrand::Rng::with_seed(seed);
    let body = Body::new(&mut random);
    let text = format!(
        ".version 8.0 .target sm_80 .address_size 64
.entry k(.param .u64 in, .param .u64 all, .param .u32 given) {{
.reg .b32 v0, v1, v2, v3, v4, t, n; .reg .b64 words, out, at; .reg .pred p;
mov.u32 v0, %tid.x; mov.u32 v1, %tid.y; mov.u32 v2, %laneid; mov.u32 v3, %ctaid.x; ld.param.u32 v4, [given];
mov.u32 n, %ntid.y; mad.lo.u32 t, v3, n, v1; mov.u32 n, %ntid.x; mad.lo.u32 t, t, n, v0;
ld.param.u64 words, [in]; ld.param.u64 out, [all]; mad.wide.u32 out, t, {}, out;\n{}}}",
        8 * VALUES,
        body.text
    );
    let context = Context::new(device)?;
    let stream = context.new_stream()?;
    let words = stream.upload(&Vec::from_iter((0..WORDS as u64).map(|at| word(at) as u32)))?;
    // SAFETY: it is valid PTX.
    let function = unsafe { context.load(text.as_bytes()) }?.function("k")?;
    let widths = [[64, 96], [16, 48], [8, 24], [5, 33]].map(|pair| pair[random.usize(..2)]);
    for (width, given) in [widths[0], widths[1 + seed as usize % 3]]
        .into_iter()
        .flat_map(|it| [(it, !9), (it, 0x7fff_fff5), (it, 40)])
    {
        let threads = 3 * width;
        let mut out = stream.alloc_zeros::<u64>(2 * threads as usize * VALUES)?;
        // SAFETY: each thread writes its own row, and reads only within the words.
        unsafe { stream.launch(&function, Grid::new(2, (width, 3)), (&words, &mut out, given)) }?;
        for (row, at) in stream.download(&out)?.chunks(VALUES).zip(0..) {
            let t = at % threads;
            let wanted = body.values([t % width, t / width, t % 32, at / threads, given]);
            let wrong = (GIVEN..VALUES).find(|&it| row[it] != wanted[it]);
            assert!(
                wrong.is_none(),
                "v{wrong:?} in thread {t} of {width} by 3, given {given}, of\n{text}"
            );
        }
    }
    Ok(())
}
