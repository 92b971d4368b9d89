//! The intrinsics on the bytes and halfwords of a word, and the three-way minima and maxima.

use crate::inputs::{integers, pairs, triples};
use crate::table::Table;

/// A way to cut a word into parts.
#[derive(Clone, Copy)]
struct Parts {
    count: u32,
    signed: bool,
}

impl Parts {
    fn bits(self) -> u32 {
        32 / self.count
    }

    fn split(self, word: u32) -> impl Iterator<Item = i64> {
        (0..self.count).map(move |index| {
            let top = word >> (index * self.bits()) << (32 - self.bits());
            let top = if self.signed { i64::from(top as i32) } else { i64::from(top) };
            top >> (32 - self.bits())
        })
    }

    fn saturate(self, value: i64) -> i64 {
        let lowest = if self.signed { -1 << (self.bits() - 1) } else { 0 };
        value.clamp(lowest, lowest + (1 << self.bits()) - 1)
    }

    fn map(self, a: u32, b: u32, operation: impl Fn(i64, i64) -> i64) -> u32 {
        let results = self.split(a).zip(self.split(b)).map(|(a, b)| operation(a, b));
        let parts = results.map(|result| result.rem_euclid(1 << self.bits()) as u32);
        parts.zip(0..).map(|(part, index)| part << (index * self.bits())).sum()
    }
}

/// Words whose bytes are often equal, or at the ends of their ranges.
fn words() -> Vec<u32> {
    let edge = |choice: u32| [0x00, 0x7f, 0x80, 0xff][choice as usize % 4];
    let edges = (0..256).map(|n| u32::from_le_bytes([0, 2, 4, 6].map(|shift| edge(n >> shift))));
    edges.chain(integers::<u32>().into_iter().map(|n| n.wrapping_mul(0x9e37_79b9))).collect()
}

pub fn fill(table: &mut Table) {
    for count in [2, 4] {
        for signed in [true, false] {
            by_part(table, Parts { count, signed });
        }
    }
    for signed in [true, false] {
        dot_products(table, signed);
        for count in [1, 2] {
            three_way(table, Parts { count, signed }, "min", i64::min);
            three_way(table, Parts { count, signed }, "max", i64::max);
        }
    }
}

fn by_part(table: &mut Table, parts: Parts) {
    let inputs = pairs(&words(), &words());
    let (s, n) = (if parts.signed { "s" } else { "u" }, parts.count);
    table.exact(format!("__vsad{s}{n}(a, b)"), &inputs, |(a, b)| {
        parts.split(a).zip(parts.split(b)).map(|(a, b)| a.abs_diff(b) as u32).sum::<u32>()
    });
    let mut add = |call: String, operation: &dyn Fn(i64, i64) -> i64| {
        table.exact(call, &inputs, |(a, b)| parts.map(a, b, operation));
    };
    add(format!("__vadd{s}s{n}(a, b)"), &|a, b| parts.saturate(a + b));
    add(format!("__vsub{s}s{n}(a, b)"), &|a, b| parts.saturate(a - b));
    add(format!("__vabsdiff{s}{n}(a, b)"), &|a, b| (a - b).abs());
    add(format!("__vavg{s}{n}(a, b)"), &|a, b| ((a + b) as f64 / 2.0).round() as i64);
    add(format!("__vmin{s}{n}(a, b)"), &i64::min);
    add(format!("__vmax{s}{n}(a, b)"), &i64::max);
    if parts.signed {
        add(format!("__vabs{n}(a)"), &|a, _| a.abs());
        add(format!("__vabsss{n}(a)"), &|a, _| parts.saturate(a.abs()));
        add(format!("__vneg{n}(a)"), &|a, _| -a);
        add(format!("__vnegss{n}(a)"), &|a, _| parts.saturate(-a));
    } else {
        add(format!("__vadd{n}(a, b)"), &|a, b| a + b);
        add(format!("__vsub{n}(a, b)"), &|a, b| a - b);
        add(format!("__vhaddu{n}(a, b)"), &|a, b| (a + b) / 2);
    }
    let mut compare = |name: String, holds: fn(&i64, &i64) -> bool| {
        add(format!("__vcmp{name}{n}(a, b)"), &|a, b| -i64::from(holds(&a, &b)));
        add(format!("__vset{name}{n}(a, b)"), &|a, b| i64::from(holds(&a, &b)));
    };
    compare(format!("lt{s}"), i64::lt);
    compare(format!("le{s}"), i64::le);
    compare(format!("gt{s}"), i64::gt);
    compare(format!("ge{s}"), i64::ge);
    if parts.signed { compare("eq".into(), i64::eq) } else { compare("ne".into(), i64::ne) }
}

fn dot_products(table: &mut Table, signed: bool) {
    let inputs = triples(&words(), &integers::<u32>());
    let (int, u) = if signed { ("int", "") } else { ("unsigned", "u") };
    for (name, count, skipped) in [("__dp4a", 4, 0), ("__dp2a_lo", 2, 0), ("__dp2a_hi", 2, 2)] {
        let reference = |(a, b, c): (u32, u32, u32)| {
            let bytes = Parts { count: 4, signed }.split(b).skip(skipped);
            let products = Parts { count, signed }.split(a).zip(bytes).map(|(a, b)| a * b);
            (products.sum::<i64>() as u32).wrapping_add(c)
        };
        table.exact(format!("unsigned({name}({int}(a), {int}(b), {int}(c)))"), &inputs, reference);
        let first = if count == 4 { "char4" } else { "short2" };
        let vectors = format!("from_word<{u}{first}>(a), from_word<{u}char4>(b)");
        table.exact(format!("unsigned({name}({vectors}, {int}(c)))"), &inputs, reference);
    }
}

fn three_way(table: &mut Table, parts: Parts, name: &str, pick: fn(i64, i64) -> i64) {
    let inputs = triples(&words(), &words());
    let s = if parts.signed { "s" } else { "u" };
    let ty = format!("{s}{}", if parts.count == 1 { "32" } else { "16x2" });
    let of_three = |(a, b, c)| parts.map(parts.map(a, b, pick), c, pick);
    let of_sum = |(a, b, c)| parts.map(parts.map(a, b, |a, b| a + b), c, pick);
    let relu = |word| parts.map(word, 0, i64::max);
    table.exact(format!("unsigned(__vi{name}3_{ty}(a, b, c))"), &inputs, of_three);
    table.exact(format!("unsigned(__viadd{name}_{ty}(a, b, c))"), &inputs, of_sum);
    if parts.signed {
        let call = |stem: String| format!("unsigned({stem}_{ty}_relu(a, b, c))");
        table.exact(call(format!("__vi{name}3")), &inputs, |x| relu(of_three(x)));
        table.exact(call(format!("__viadd{name}")), &inputs, |x| relu(of_sum(x)));
    }
    let flags = if parts.count == 1 { "&low" } else { "&high, &low" };
    let which = format!(
        "bool high = false, low; __vib{name}_{ty}(a, b, {flags}); (void)c; unsigned(high << 16 | low)"
    );
    table.exact(which, &inputs, |(a, b, _)| parts.map(a, b, |a, b| (pick(a, b) == a).into()));
}
