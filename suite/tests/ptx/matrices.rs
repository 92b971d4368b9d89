//! Every form of `mma.sync`, against products in plain Rust with the layouts of NVIDIA's manual.

use crate::machine::Machine;
use crate::operands::mix;
use anywarp::{CpuOptions, Device, Grid};
use anywarp_suite::as_amd::WAVES;
use anywarp_suite::{Outcome, Suite, need_clang};
use std::fmt::Write as _;

/// Two warps multiply matrices of their own.
const THREADS: usize = 64;
/// The words that a thread has room for, of each operand.
const ROOM: usize = 8;

/// A family, its shapes, and the types of D, A, B and C with any last modifiers.
const FAMILIES: &[(&str, &str, &str)] = &[
    ("halves", "m16n8k8 m16n8k16", "f32.f16.f16.f32 f16.f16.f16.f16 f32.bf16.bf16.f32"),
    ("quads", "m8n8k4", "f32.f16.f16.f32 f16.f16.f16.f16 f32.f16.f16.f16"),
    ("tf32", "m16n8k4 m16n8k8", "f32.tf32.tf32.f32"),
    ("doubles", "m8n8k4 m16n8k4 m16n8k8 m16n8k16", "f64.f64.f64.f64"),
    ("fp8", "m16n8k32", "f32.e4m3.e4m3.f32 f32.e4m3.e5m2.f32 f32.e5m2.e4m3.f32 f32.e5m2.e5m2.f32"),
    (
        "bytes",
        "m8n8k16 m16n8k16 m16n8k32",
        "s32.s8.s8.s32 s32.u8.s8.s32.satfinite s32.s8.u8.s32 s32.u8.u8.s32",
    ),
    ("nibbles", "m8n8k32 m16n8k32 m16n8k64", "s32.s4.s4.s32.satfinite s32.u4.s4.s32 s32.u4.u4.s32"),
    ("bits", "m8n8k128 m16n8k128 m16n8k256", "s32.b1.b1.s32.xor.popc s32.b1.b1.s32.and.popc"),
];

pub fn add(suite: &mut Suite) {
    for family in FAMILIES {
        let name = format!("matrices::{}", family.0);
        suite.test(&format!("{name}::cpu"), || {
            holds(&Machine::Device(crate::vector_cpu()?), family)
        });
        suite.test(&format!("{name}::cpu_64"), || {
            need_clang()?;
            holds(&Machine::Device(Device::cpu_with(CpuOptions::new().warp_size(64))?), family)
        });
        suite.test(&format!("{name}::gpu"), || holds(&Machine::Device(crate::hopper()?), family));
        for lanes in WAVES {
            suite.long(&format!("{name}::as_amd_{lanes}"), move || {
                holds(&Machine::AsAmd(lanes), family)
            });
        }
    }
}

/// A type's bits, and for a float those of its exponent.
fn widths(ty: &str) -> (usize, Option<u32>) {
    match ty {
        "f16" => (16, Some(5)),
        "bf16" => (16, Some(8)),
        "f32" | "tf32" => (32, Some(8)),
        "f64" => (64, Some(11)),
        "e4m3" => (8, Some(4)),
        "e5m2" => (8, Some(5)),
        _ => (ty[1..].parse().unwrap(), None),
    }
}

fn value(ty: &str, bits: u64) -> f64 {
    match widths(ty) {
        (width, None) if ty.starts_with('s') => {
            ((bits << (64 - width)) as i64 >> (64 - width)) as f64
        }
        (_, None) => bits as f64,
        (width, Some(exponent)) => {
            let (bits, digits) =
                (if ty == "tf32" { bits & !0x1fff } else { bits }, width as u32 - 1 - exponent);
            let power = (bits >> digits & ((1 << exponent) - 1)) as i32;
            let fraction = (bits & ((1 << digits) - 1)) as f64 / (1u64 << digits) as f64;
            let size = (fraction + f64::from(power.min(1)))
                * 2f64.powi(power.max(1) + 1 - (1 << (exponent - 1)));
            if bits >> (width - 1) == 1 { -size } else { size }
        }
    }
}

/// Floats are from 1/4 to 4 in size. Half of the integer sums start next to an end of their range.
fn draw(ty: &str, seed: u64) -> u64 {
    let (random, (width, exponent)) = (mix(seed), widths(ty));
    let Some(exponent) = exponent else {
        return if width == 32 && random & 1 == 1 {
            0x7fff_ff00 + (random >> 55)
        } else {
            random >> (64 - width)
        };
    };
    let digits = width as u32 - 1 - exponent;
    (random & 1) << (width - 1)
        | ((1 << (exponent - 1)) - 3 + (random >> 1 & 3)) << digits
        | random >> (64 - digits)
}

struct Form {
    shape: [usize; 3],
    layouts: [&'static str; 2],
    /// Those of D, A, B and C.
    types: [&'static str; 4],
    suffix: &'static str,
}

impl Form {
    fn is_of_quads(&self) -> bool {
        self.shape == [8, 8, 4] && self.types[1] == "f16"
    }

    /// How many elements of an operand a lane has.
    fn count(&self, operand: usize) -> usize {
        let [m, n, k] = self.shape;
        [m * n, m * k, k * n, m * n][operand] / if self.is_of_quads() { 8 } else { 32 }
    }

    fn per_word(&self, operand: usize) -> usize {
        (32 / widths(self.types[operand]).0).max(1)
    }

    /// Which of a warp's products a lane's element belongs to, its row and its column.
    fn place(&self, operand: usize, lane: usize, i: usize) -> (usize, usize, usize) {
        let (group, member, run, high) =
            (lane / 4, lane % 4, self.per_word(operand), lane / 16 * 4);
        if !self.is_of_quads() {
            return match operand {
                1 => (0, group + i / run % 2 * 8, member * run + i % run + i / (2 * run) * 4 * run),
                2 => (0, member * run + i % run + i / run * 4 * run, group),
                _ => (0, group + i / 2 * 8, member * 2 + i % 2),
            };
        }
        let (row, column) = match (operand, self.layouts, self.types[operand]) {
            (1, ["row", _], _) => (member + high, i),
            (1, ..) => (i + high, member),
            (2, [_, "row"], _) => (member, i + high),
            (2, ..) => (i, member + high),
            (.., "f16") => (member + high, i),
            _ => ((lane & 1) + (i & 2) + high, (i & 4) + (lane & 2) + (i & 1)),
        };
        (group % 4, row, column)
    }

    fn opcode(&self) -> String {
        let ([m, n, k], [a, b]) = (self.shape, self.layouts);
        format!("mma.sync.aligned.m{m}n{n}k{k}.{a}.{b}.{}", self.suffix)
    }

    /// Loads the operands of the form with this number, multiplies, and stores the result.
    fn code(&self, number: usize) -> String {
        let (mut before, mut after) = (String::new(), String::new());
        let lists = [0, 1, 2, 3].map(|operand| {
            let bits = widths(self.types[operand]).0.max(32);
            let name = |word| {
                let (name, offset) =
                    (format!("x{operand}_{word}"), 8 * slot(number, operand, 0, word));
                _ = writeln!(
                    before,
                    ".reg .b{bits} {name}; ld.global.b{bits} {name}, [%own+{offset}];"
                );
                _ = (operand == 0)
                    .then(|| writeln!(after, "st.global.b{bits} [%own+{offset}], {name};"));
                name
            };
            format!(
                "{{{}}}",
                Vec::from_iter((0..self.count(operand) / self.per_word(operand)).map(name))
                    .join(", ")
            )
        });
        format!("{{\n{before}{} {};\n{after}}}\n", self.opcode(), lists.join(", "))
    }

    /// Each element of an operand: its thread, its word, and where it starts in that.
    fn elements(
        &self,
        number: usize,
        operand: usize,
    ) -> impl Iterator<Item = (usize, usize, usize, usize)> {
        let (count, run, bits) =
            (self.count(operand), self.per_word(operand), widths(self.types[operand]).0);
        (0..THREADS * count).map(move |at| {
            let (thread, i) = (at / count, at % count);
            (thread, i, slot(number, operand, thread, i / run), i % run * bits)
        })
    }

    fn check(&self, number: usize, words: &[u64]) {
        let [d, a, b, c] = [0, 1, 2, 3].map(|operand| {
            let (ty, unused) = (self.types[operand], 64 - widths(self.types[operand]).0);
            let element = |(thread, i, word, shift): (usize, _, usize, _)| {
                let bits: u64 = words[word] >> shift;
                (
                    (thread / 32, self.place(operand, thread % 32, i)),
                    value(ty, bits << unused >> unused),
                )
            };
            std::collections::BTreeMap::from_iter(self.elements(number, operand).map(element))
        });
        for (&(warp, (which, row, column)), &found) in &d {
            let product = |k| {
                let (a, b) = (a[&(warp, (which, row, k))], b[&(warp, (which, k, column))]);
                if self.suffix.contains("xor") { f64::from(a != b) } else { a * b }
            };
            let terms = Vec::from_iter(
                (0..self.shape[2]).map(product).chain([c[&(warp, (which, row, column))]]),
            );
            let (sum, size) =
                (terms.iter().sum::<f64>(), terms.iter().map(|it| it.abs()).sum::<f64>());
            let (expected, bound) = match self.types[0] {
                "s32" if self.suffix.contains("satfinite") => (f64::from(sum as i32), 0.0),
                "s32" => (f64::from(sum as i64 as i32), 0.0),
                "f16" => (sum, 2f64.powi(-10)),
                "f32" => (sum, 2f64.powi(-21)),
                _ => (sum, 2f64.powi(-50)),
            };
            let opcode = self.opcode();
            assert!(
                (found - expected).abs() <= bound * size,
                "{opcode} at {row}, {column}: {found}, not {expected}"
            );
        }
    }
}

fn slot(form: usize, operand: usize, thread: usize, word: usize) -> usize {
    ((4 * form + operand) * ROOM + word) * THREADS + thread
}

fn holds(
    machine: &Machine,
    &(name, shapes, suffixes): &(&str, &'static str, &'static str),
) -> Outcome {
    let layouts = [["row", "col"], ["row", "row"], ["col", "col"], ["col", "row"]];
    let mut forms = Vec::new();
    for shape in shapes.split(' ') {
        let shape = Vec::from_iter(shape[1..].split(['n', 'k']).map(|it| it.parse().unwrap()));
        for suffix in suffixes.split(' ') {
            let types = Vec::from_iter(suffix.split('.').take(4)).try_into().unwrap();
            let form =
                |&layouts| Form { shape: [shape[0], shape[1], shape[2]], layouts, types, suffix };
            forms.extend(layouts[..if name == "quads" { 4 } else { 1 }].iter().map(form));
        }
    }
    let mut words = vec![0; slot(forms.len(), 0, 0, 0)];
    for ((number, form), operand) in
        forms.iter().enumerate().flat_map(|it| [1, 2, 3].map(|at| (it, at)))
    {
        for (_, _, word, shift) in form.elements(number, operand) {
            words[word] |= draw(form.types[operand], (64 * word + shift) as u64) << shift;
        }
    }
    let body = String::from_iter(forms.iter().enumerate().map(|(number, form)| form.code(number)));
    let ptx = format!(
        ".version 8.4\n.target sm_90\n.address_size 64\n.entry multiply(.param .u64 words) {{
.reg .b64 %own; .reg .b32 %r; ld.param.u64 %own, [words]; mov.u32 %r, %tid.x; mad.wide.u32 %own, %r, 8, %own;
{body}ret;\n}}\n"
    );
    // SAFETY: it is valid PTX.
    let (context, function) = unsafe { machine.kernel(&ptx, "multiply") }?;
    let stream = context.new_stream()?;
    let mut buffer = stream.upload(&words)?;
    // SAFETY: each thread touches only its own words.
    unsafe { stream.launch(&function, Grid::new(1, THREADS), (&mut buffer,))? };
    let words = stream.download(&buffer)?;
    forms.iter().enumerate().for_each(|(number, form)| form.check(number, &words));
    Ok(())
}
