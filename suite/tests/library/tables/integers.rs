//! The integer intrinsics, against Rust's own operations.

use crate::inputs::{integers, pairs, triples};
use crate::table::Table;

pub fn fill(table: &mut Table) {
    let (ints, uints) = (integers::<i32>(), integers::<u32>());
    let (longs, ulongs) = (integers::<i64>(), integers::<u64>());

    table.exact("int(__popc(a))", &uints, |a| a.count_ones() as i32);
    table.exact("int(__popcll(a))", &ulongs, |a| a.count_ones() as i32);
    table.exact("int(__clz(a))", &ints, |a| a.leading_zeros() as i32);
    table.exact("int(__clzll(a))", &longs, |a| a.leading_zeros() as i32);
    table.exact("int(__ffs(a))", &ints, |a| (a.trailing_zeros() as i32 + 1) % 33);
    table.exact("int(__ffsll(a))", &longs, |a| (a.trailing_zeros() as i32 + 1) % 65);
    table.exact("__brev(a)", &uints, u32::reverse_bits);
    table.exact("__brevll(a)", &ulongs, u64::reverse_bits);

    let (signed, unsigned) = (pairs(&ints, &ints), pairs(&uints, &uints));
    let (wide, uwide) = (i64::from, u64::from);
    let low24 = |a: i32| a << 8 >> 8;
    table.exact("__mulhi(a, b)", &signed, |(a, b)| ((wide(a) * wide(b)) >> 32) as i32);
    table.exact("__umulhi(a, b)", &unsigned, |(a, b)| ((uwide(a) * uwide(b)) >> 32) as u32);
    table.exact("__mul24(a, b)", &signed, |(a, b)| low24(a).wrapping_mul(low24(b)));
    table.exact("__umul24(a, b)", &unsigned, |(a, b)| (a << 8 >> 8).wrapping_mul(b << 8 >> 8));
    table.exact("__hadd(a, b)", &signed, |(a, b)| ((wide(a) + wide(b)) >> 1) as i32);
    table.exact("__rhadd(a, b)", &signed, |(a, b)| ((wide(a) + wide(b) + 1) >> 1) as i32);
    table.exact("__uhadd(a, b)", &unsigned, |(a, b)| a.midpoint(b));
    table.exact("__urhadd(a, b)", &unsigned, |(a, b)| (uwide(a) + uwide(b)).div_ceil(2) as u32);
    table.exact("__sad(a, b, 5)", &signed, |(a, b)| a.abs_diff(b).wrapping_add(5));
    table.exact("__usad(a, b, 5)", &unsigned, |(a, b)| a.abs_diff(b).wrapping_add(5));
    table.exact("__mul64hi(a, b)", &pairs(&longs, &longs), |(a, b)| {
        ((i128::from(a) * i128::from(b)) >> 64) as i64
    });
    table.exact("__umul64hi(a, b)", &pairs(&ulongs, &ulongs), |(a, b)| {
        ((u128::from(a) * u128::from(b)) >> 64) as u64
    });

    let joined = |low: u32, high: u32| uwide(high) << 32 | uwide(low);
    let shifts = triples(&uints, &Vec::from_iter(0..70u32));
    let left = |a, b, by: u32| (joined(a, b) << by >> 32) as u32;
    let right = |a, b, by: u32| (joined(a, b) >> by) as u32;
    table.exact("__funnelshift_l(a, b, c)", &shifts, |(a, b, c)| left(a, b, c % 32));
    table.exact("__funnelshift_lc(a, b, c)", &shifts, |(a, b, c)| left(a, b, c.min(32)));
    table.exact("__funnelshift_r(a, b, c)", &shifts, |(a, b, c)| right(a, b, c % 32));
    table.exact("__funnelshift_rc(a, b, c)", &shifts, |(a, b, c)| right(a, b, c.min(32)));
    table.exact("__byte_perm(a, b, c & 0x7777)", &triples(&uints, &uints), |(a, b, c)| {
        let bytes = joined(a, b).to_le_bytes();
        u32::from_le_bytes([0, 4, 8, 12].map(|nibble| bytes[(c >> nibble & 7) as usize]))
    });

    let searches = triples(&uints, &Vec::from_iter(-3..=3i32));
    table.exact("__fns(a, b % 32, c)", &searches, |(mask, base, offset)| {
        let (base, skipped) = (base % 32, offset.unsigned_abs().saturating_sub(1) as usize);
        let mut set = (0..32).filter(|bit| mask >> bit & 1 == 1);
        let found = match offset {
            0 => set.find(|&bit| bit == base),
            1.. => set.filter(|&bit| bit >= base).nth(skipped),
            _ => set.filter(|&bit| bit <= base).nth_back(skipped),
        };
        found.unwrap_or(u32::MAX)
    });

    for load in ["__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"] {
        table.exact(format!("{load}(in + 1)"), &pairs(&ulongs, &ulongs), |(_, b)| b);
    }
    for store in ["__stwb", "__stcg", "__stcs", "__stwt"] {
        table.exact(format!("{store}(in + 1, a); __ldcv(in + 1)"), &ulongs, |a| a);
    }
}
