//! Cooperative groups within a block. The grid's barrier is tested in `programs.rs`.

use super::warp::{VALUE, bits, run_of, value};
use crate::table::{THREADS, Table};

pub fn fill(table: &mut Table) {
    for header in [".h", "/reduce.h", "/scan.h", "/memcpy_async.h"] {
        table.include(&format!("cooperative_groups{header}"));
    }
    table.declare(VALUE);
    table.declare("namespace cg = cooperative_groups;\n#define BLOCK cg::this_thread_block()\n");

    table.by_rank("BLOCK.thread_rank() + 1000 * BLOCK.size()", |a| a + 1000 * THREADS);
    table.by_rank("BLOCK.thread_index().y + 100 * BLOCK.group_dim().x", |a| a / 16 + 1600);
    table.by_rank("cg::this_grid().thread_rank()", u64::from);
    let mirror = "__shared__ unsigned s[128]; s[a] = a; cg::sync(g); s[a ^ (g.size() - 1)]";
    table.by_rank(format!("cg::thread_group g = BLOCK; {mirror}"), |a| a ^ (THREADS - 1));
    table.by_rank(format!("auto g = cg::tiled_partition(BLOCK, 8); {mirror}"), |a| a ^ 7);
    table.by_rank(format!("auto g = cg::tiled_partition<64>(BLOCK); {mirror}"), |a| a ^ 63);
    let copy = "cg::memcpy_async(BLOCK, s, in - 3 * a, sizeof s); cg::wait(BLOCK)";
    table.by_rank(format!("__shared__ word s[384]; {copy}; s[3 * (127 - a)]"), |a| {
        u64::from(127 - a)
    });

    table.include("cuda_pipeline.h");
    let piped =
        "__pipeline_memcpy_async(s + a, in, 8); __pipeline_commit(); __pipeline_wait_prior(0)";
    table.by_rank(format!("__shared__ word s[128]; {piped}; s[a]"), u64::from);

    for size in [4, 32, 64, 128] {
        let group = format!("auto g = cg::tiled_partition<{size}>(BLOCK)");
        let members = |a| run_of(a, size).collect();
        collectives(table, &group, &members);
        let place = format!("{group}; unsigned(g.meta_group_rank() + 100 * g.meta_group_size())");
        table.by_rank(place, |a| a / size + 100 * (THREADS / size));
        if size <= table.lanes {
            within_warp(table, &group, &members);
            table.by_rank(format!("{group}; g.shfl_xor(a, 3)"), |a| a ^ 3);
        }
    }
    let warp = "cg::thread_block_tile<32> warp = cg::tiled_partition<32>(BLOCK)";
    let nested = format!("{warp}; auto g = cg::tiled_partition<8>(warp)");
    table.by_rank(format!("{nested}; unsigned(g.meta_group_rank())"), |a| a % 32 / 8);

    let lanes = table.lanes;
    for (partition, size, label) in [
        ("cg::labeled_partition(warp, int(a % 3))", 32, (|r| r % 3) as fn(u32) -> u32),
        ("cg::binary_partition(warp, a % 5 < 2)", 32, |r| (r % 5 < 2).into()),
        ("cg::labeled_partition(cg::coalesced_threads(), int(a % 3))", lanes, |r| r % 3),
    ] {
        let group = format!("{warp}; (void)warp; auto g = {partition}");
        let members = |a| run_of(a, size).filter(|&r| label(r) == label(a)).collect();
        collectives(table, &group, &members);
        within_warp(table, &group, &members);
    }
    let arrived = "unsigned n = 0; if (a % 4 == 1) n = cg::coalesced_threads().size(); n";
    table.by_rank(arrived, |a| if a % 4 == 1 { lanes / 4 } else { 0 });
}

/// What every group but the block can do. `members(a)` lists the group that holds rank `a`.
fn collectives(table: &mut Table, group: &str, members: &dyn Fn(u32) -> Vec<u32>) {
    let call = |call: &str| format!("{group}; {call}");
    let values = |a, last: u32| members(a).into_iter().filter(move |&r| r < last).map(value);
    table.by_rank(call("unsigned(g.thread_rank() + 1000 * g.size())"), |a| {
        (values(a, a).count() + 1000 * members(a).len()) as u32
    });
    table.by_rank(call("g.shfl(a * 0.5, g.size() - 2)"), |a| {
        f64::from(members(a)[members(a).len() - 2]) * 0.5
    });
    table.by_rank(call("!!g.any(a == 70)"), |a| members(a).contains(&70));
    table.by_rank(call("!!g.all(a != 70)"), |a| !members(a).contains(&70));
    table.by_rank(call("cg::reduce(g, float(value(a)), cg::plus<float>())"), |a| {
        values(a, THREADS).sum::<i32>() as f32
    });
    table.by_rank(call("cg::reduce(g, a, cg::greater<unsigned>())"), |a| {
        members(a).into_iter().max().unwrap()
    });
    table.by_rank(call("cg::inclusive_scan(g, value(a))"), |a| values(a, a + 1).sum::<i32>());
    table.by_rank(call("cg::exclusive_scan(g, value(a))"), |a| values(a, a).sum::<i32>());
}

fn within_warp(table: &mut Table, group: &str, members: &dyn Fn(u32) -> Vec<u32>) {
    let call = |call: &str| format!("{group}; {call}");
    // What a thread with no such neighbour gets differs between kinds of group.
    let neighbour = |a, step: isize| {
        let rank = members(a).iter().position(|&r| r == a)?.checked_add_signed(step)?;
        members(a).get(rank).copied()
    };
    let up = "unsigned v = g.shfl_up(a, 2); g.thread_rank() < 2 ? 0 : v";
    let down =
        "uint3 v = g.shfl_down(make_uint3(0, 0, a), 2); g.thread_rank() + 2 < g.size() ? v.z : 0";
    table.by_rank(call(up), |a| neighbour(a, -2).unwrap_or(0));
    table.by_rank(call(down), |a| neighbour(a, 2).unwrap_or(0));
    table.by_rank(call("word(g.ballot(value(a) > 0))"), |a| {
        bits(members(a).into_iter(), |r| value(r) > 0)
    });
    table.by_rank(call("word(g.match_any(value(a)))"), |a| {
        bits(members(a).into_iter(), |r| value(r) == value(a))
    });
}
