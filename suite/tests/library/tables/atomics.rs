//! What each atomic function stores and returns. Contention is tested in `programs.rs`.

use crate::inputs::{integers, pairs, scattered};
use crate::rounding::nearest;
use crate::table::Table;
use crate::word::{Float, Word};
use half::{bf16, f16};

/// `call` gets `p`, which points to `a` in global memory.
pub fn update<T: Word>(table: &mut Table, call: &str, values: &[T], stored: impl Fn(T, T) -> T) {
    let inputs = pairs(values, values);
    let pointer = format!("auto* p = reinterpret_cast<{}*>(in)", T::NAME);
    table.exact(format!("{pointer}; {call}"), &inputs, |(a, _)| a);
    table.exact(format!("{pointer}; {call}; *p"), &inputs, |(a, b)| stored(a, b));
}

fn ordered<T: Word + Ord>(table: &mut Table, scope: &str) {
    let values = integers::<T>();
    let mut add = |name: &str, stored: &dyn Fn(T, T) -> T| {
        update(table, &format!("atomic{name}{scope}(p, b)"), &values, stored);
    };
    add("Min", &T::min);
    add("Max", &T::max);
    add("And", &|a, b| T::from_word(a.to_word() & b.to_word()));
    add("Or", &|a, b| T::from_word(a.to_word() | b.to_word()));
    add("Xor", &|a, b| T::from_word(a.to_word() ^ b.to_word()));
}

fn integer<T: Word + Ord>(table: &mut Table, scope: &str) {
    ordered::<T>(table, scope);
    let values = integers::<T>();
    let sum = |a: T, b: T| T::from_word(a.to_word().wrapping_add(b.to_word()));
    update(table, &format!("atomicAdd{scope}(p, b)"), &values, sum);
    update(table, &format!("atomicExch{scope}(p, b)"), &values, |_, b| b);
    let swapped = |a, b| if a == b { T::from_word(77) } else { a };
    update(table, &format!("atomicCAS{scope}(p, b, 77)"), &values, swapped);
}

fn real<F: Float>(table: &mut Table) {
    update(table, "atomicAdd(p, b)", &scattered::<F>(5), |a, b| nearest(a.wide() + b.wide()));
}

pub fn fill(table: &mut Table) {
    table.include("cuda_bf16.h");
    table.include("cuda_fp16.h");
    integer::<i32>(table, "");
    integer::<u32>(table, "_block");
    integer::<u64>(table, "_system");
    ordered::<i64>(table, "");
    let counts = integers::<u32>();
    update(table, "atomicSub(p, b)", &counts, u32::wrapping_sub);
    update(table, "atomicInc(p, b)", &counts, |a, b| if a >= b { 0 } else { a + 1 });
    update(table, "atomicDec(p, b)", &counts, |a, b| if a == 0 || a > b { b } else { a - 1 });
    let short = "atomicCAS(p, b, (unsigned short)77)";
    update(table, short, &integers::<u16>(), |a, b| if a == b { 77 } else { a });
    update(table, "atomicExch(p, b)", &scattered::<f32>(5), |_, b| b);
    real::<f32>(table);
    real::<f64>(table);
    real::<f16>(table);
    real::<bf16>(table);
    objects(table);
    for ty in ["__half2", "__nv_bfloat162"] {
        let pair = format!("auto* p = reinterpret_cast<{ty}*>(in + 1)");
        let adds = format!("atomicAdd(p, {ty}(a, 2)); atomicAdd(p, {ty}(1, a))");
        let sums = format!("{pair}; {adds}; int(p->x) * 100 + int(p->y)");
        table.exact(sums, &[3, 8], |a: i32| (a + 1) * 100 + a + 2);
    }
}

fn objects(table: &mut Table) {
    table.include("cuda/atomic");
    table.include("cuda/std/atomic");
    let on = |ty, call| format!("cuda::atomic_ref<{ty}, cuda::thread_scope_device> r(*p); {call}");
    let (ints, longs) = (integers::<i32>(), integers::<u64>());
    let relaxed = "r.fetch_add(b, cuda::std::memory_order_relaxed)";
    update(table, &on("int", relaxed), &ints, i32::wrapping_add);
    update(table, &on("int", "r.fetch_min(b)"), &ints, i32::min);
    update(table, &on("int", "r.compare_exchange_strong(b, 7); b"), &ints, |a, b| {
        if a == b { 7 } else { a }
    });
    update(table, &on("word", "r.fetch_xor(b)"), &longs, |a, b| a ^ b);
    update(
        table,
        &on("word", "a = r.load(cuda::memory_order_acquire); r.store(b); a"),
        &longs,
        |_, b| b,
    );
    update(table, &on("double", "r.fetch_sub(b)"), &scattered(5), |a: f64, b| a - b);
    let own = "auto& n = *reinterpret_cast<cuda::std::atomic<int>*>(in); n++; n += 2; n.load()";
    table.exact(own, &[-4, 9], |a: i32| a + 3);
}
