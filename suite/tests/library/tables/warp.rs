//! Shuffles, votes, matches and reductions. Thread `a` offers `value(a)`.

use crate::table::Table;
use half::f16;

pub const VALUE: &str = "__device__ int value(unsigned rank) { return rank * 37 % 11 - 3; }\n";

pub fn value(rank: u32) -> i32 {
    (rank * 37 % 11) as i32 - 3
}

/// The ranks in the same run of `size` threads as `rank`.
pub fn run_of(rank: u32, size: u32) -> std::ops::Range<u32> {
    rank / size * size..(rank / size + 1) * size
}

/// One bit for each of `ranks`, in order, set where `holds` does.
pub fn bits(ranks: impl Iterator<Item = u32>, holds: impl Fn(u32) -> bool) -> u64 {
    ranks.zip(0..).map(|(rank, bit)| u64::from(holds(rank)) << bit).sum()
}

pub fn fill(table: &mut Table) {
    table.include("cuda_fp16.h");
    table.declare(VALUE);
    // A 32-bit mask makes warps of 32 on any device.
    whole(table, "0xffffffff", 32);
    if table.lanes == 64 {
        whole(table, "~0ull", 64);
    }
    types(table);
    partial(table);

    // Code that is written for any warp size, but with a 32-bit mask.
    let lanes = table.lanes;
    let sum = |a| run_of(a, lanes).map(value).sum::<i32>();
    let halving = "int v = value(a); for (int d = warpSize / 2; d; d /= 2) v +=";
    table.by_rank(format!("{halving} __shfl_xor_sync(~0u, v, d); v"), sum);
    table.by_rank(format!("{halving} __shfl_down_sync(~0u, v, d); a % warpSize ? 0 : v"), |a| {
        if a % lanes == 0 { sum(a) } else { 0 }
    });
    table.by_rank("__shfl_sync(~0u, a, 1, warpSize)", |a| run_of(a, lanes).start + 1);
}

fn whole(table: &mut Table, mask: &str, lanes: u32) {
    for (width, last) in [(lanes, String::new()), (8, ", 8".into()), (1, ", 1".into())] {
        let mut shuffle = |name: &str, operand: &str, source: &dyn Fn(u32) -> u32| {
            table.by_rank(format!("__shfl{name}_sync({mask}, a, {operand}{last})"), source);
        };
        let inside = |a, source| if run_of(a, width).contains(&source) { source } else { a };
        shuffle("", "a * 5 + 3", &|a| run_of(a, width).start + (a * 5 + 3) % width);
        shuffle("", "-1", &|a| run_of(a, width).end - 1);
        shuffle("_up", "3", &|a| inside(a, a.wrapping_sub(3)));
        shuffle("_down", "3", &|a| inside(a, a + 3));
        // A butterfly may read from an earlier run of lanes, but not from a later one.
        let not_later = |a, source| if source < run_of(a, width).end { source } else { a };
        shuffle("_xor", "5", &|a| not_later(a, a ^ 5));
        shuffle("_xor", "16", &|a| not_later(a, a ^ 16));
    }

    let warp = |a| run_of(a, lanes);
    let mut masks = |call: String, reference: &dyn Fn(u32) -> u64| match lanes {
        64 => table.by_rank(call, reference),
        _ => table.by_rank(call, |a| reference(a) as u32),
    };
    masks(format!("__ballot_sync({mask}, value(a))"), &|a| bits(warp(a), |r| value(r) != 0));
    masks(format!("__match_any_sync({mask}, value(a) * 0.5)"), &|a| {
        bits(warp(a), |r| value(r) == value(a))
    });
    let agree = |a| !warp(a).contains(&70);
    masks(format!("int all; __match_all_sync({mask}, int(a == 70), &all)"), &|a| {
        bits(warp(a), |_| agree(a))
    });
    table.by_rank(format!("int all; __match_all_sync({mask}, int(a == 70), &all); !!all"), agree);
    table.by_rank(format!("!__any_sync({mask}, a == 70)"), agree);
    table.by_rank(format!("!!__all_sync({mask}, a - 70)"), agree);
    table.by_rank(format!("!!__uni_sync({mask}, a < 70)"), agree);

    let mut signed = |name: &str, combine: fn(i32, i32) -> i32| {
        let call = format!("__reduce_{name}_sync({mask}, value(a) * int(a))");
        table.by_rank(call, |a| warp(a).map(|r| value(r) * r as i32).reduce(combine).unwrap());
    };
    signed("add", i32::wrapping_add);
    signed("min", i32::min);
    signed("max", i32::max);
    let mut unsigned = |name: &str, combine: fn(u32, u32) -> u32| {
        let offered = |r: u32| (r + 200).wrapping_pow(4);
        let call = format!("a += 200; __reduce_{name}_sync({mask}, a * a * a * a)");
        table.by_rank(call, |a| warp(a).map(offered).reduce(combine).unwrap());
    };
    unsigned("min", u32::min);
    unsigned("max", u32::max);
    unsigned("and", |a, b| a & b);
    unsigned("or", |a, b| a | b);
    unsigned("xor", |a, b| a ^ b);
}

fn types(table: &mut Table) {
    let swapped = |offered: &str| format!("__shfl_xor_sync(~0u, {offered}, 1)");
    table.by_rank(swapped("a / 3.0"), |a| f64::from(a ^ 1) / 3.0);
    table.by_rank(swapped("a / 4.0f"), |a| (a ^ 1) as f32 / 4.0);
    table.by_rank(swapped("-(1ll << 40) * a"), |a| -(1 << 40) * i64::from(a ^ 1));
    table.by_rank(swapped("size_t(a) << 40"), |a| ((a ^ 1) as usize) << 40);
    table.by_rank(swapped("short(-a)"), |a| -((a ^ 1) as i32));
    table.by_rank(swapped("__half(a)"), |a| f16::from_f32((a ^ 1) as f32));
    table.by_rank(swapped("__half2(0, a)") + ".y", |a| f16::from_f32((a ^ 1) as f32));
}

/// Calls that only some lanes make.
fn partial(table: &mut Table) {
    let odd = "a % 2 ? __shfl_xor_sync(0xaaaaaaaa, a, 2) : __shfl_xor_sync(0x55555555, a, 4)";
    table.by_rank(odd, |a| if a % 2 == 1 { a ^ 2 } else { a ^ 4 });
    table.by_rank("a % 32 < 8 ? __ballot_sync(0xff, a % 2) : 7", |a| match a % 32 {
        0..8 => 0xaa,
        _ => 7u32,
    });
    table.by_rank("a % 32 < 4 ? __reduce_add_sync(0xf, a) : 0", |a| match a % 32 {
        0..4 => run_of(a, 4).sum(),
        _ => 0u32,
    });
    // Code for 32 lanes often leaves the last step to one warp while the others wait.
    let first = "if (a < 32) a = __shfl_sync(~0u, a, 9); __syncthreads(); a";
    table.by_rank(first, |a| if a < 32 { 9 } else { a });
    let active = "unsigned m = 0; if (a % 3 == 0) m = __activemask(); m";
    table.by_rank(active, |a| bits(run_of(a, 32), |r| a % 3 == 0 && r % 3 == 0) as u32);
    let through_memory =
        "__shared__ unsigned s[128]; s[a] = a * a; __syncwarp(); s[a ^ (warpSize - 1)]";
    let last = table.lanes - 1;
    table.by_rank(through_memory, |a| (a ^ last).pow(2));
    let alone = "__shared__ unsigned s[32]; if (a < 32) { s[a] = a; __syncwarp(); a = s[a ^ 17]; }";
    table.by_rank(format!("{alone} __syncthreads(); a"), |a| if a < 32 { a ^ 17 } else { a });
}
