//! Fourier transforms and fused products as their libraries' calls. Every unsafe function here has the
//! conditions of `Vendor`'s methods.

use super::{call, object};
use crate::call::Matrix;
use crate::element::Kind;
use crate::failure::{Failure, Outcome};
use crate::fourier::{Form, Transform};
use crate::fused::{Addresses, Product};
use crate::gpu::driver::{Blas, Fourier, Fusing};
use crate::gpu::planned::ProductPlan;
use crate::gpu::vendor::{Object, Scratch};
use crate::gpu::workspace::BLAS_BYTES;
use std::ffi::c_void;
use std::ptr::{from_ref, null_mut};

/// The transform's place in the table's `kinds`.
fn index(transform: &Transform) -> usize {
    let form = match transform.form {
        Form::Forward | Form::Inverse => 0,
        Form::FromReal => 1,
        Form::ToReal => 2,
    };
    form + if transform.kind == Kind::C32 { 0 } else { 3 }
}

pub(super) unsafe fn plan_fourier<L: Fourier>(
    transform: Transform,
    bytes: &mut usize,
) -> Outcome<Object> {
    let (t, mut lens) = (L::TABLE, Vec::from_iter(transform.lens().iter().map(|&len| len as i64)));
    let (mut plan, kind, count) =
        ((t.from_number)(0), t.kinds[index(&transform)], transform.count as i64);
    // SAFETY: the context is current, and with no embeddings the library ignores the steps.
    unsafe {
        call!(t.create => (&mut plan))?;
        let destroy = |number| _ = (L::TABLE.destroy.call)((L::TABLE.from_number)(number));
        let object = Object { address: (t.to_number)(plan), destroy };
        call!(t.set_allocating => (plan, 0))?;
        let (rank, none) = (lens.len() as i32, null_mut());
        call!(t.plan => (plan, rank, lens.as_mut_ptr(), none, 1, 0, none, 1, 0, kind, count, bytes))?;
        Ok(object)
    }
}

pub(super) unsafe fn run_fourier<L: Fourier>(
    plan: usize,
    stream: Option<*mut c_void>,
    scratch: Scratch,
    transform: Transform,
    [x, y]: [u64; 2],
) -> Outcome {
    let (t, plan) = (L::TABLE, (L::TABLE.from_number)(plan));
    let direction = t.directions[usize::from(transform.form == Form::Inverse)];
    // SAFETY: the plan is the transform's and ours alone, and the memory is leased.
    unsafe {
        if let Some(stream) = stream {
            call!(t.set_stream => (plan, stream.cast()))?;
        }
        if scratch.bytes > 0 {
            call!(t.set_workspace => (plan, scratch.at as _))?;
        }
        let is_single = transform.kind == Kind::C32;
        match transform.form {
            Form::FromReal if is_single => call!(t.r2c => (plan, x as _, y as _)),
            Form::FromReal => call!(t.d2z => (plan, x as _, y as _)),
            Form::ToReal if is_single => call!(t.c2r => (plan, x as _, y as _)),
            Form::ToReal => call!(t.z2d => (plan, x as _, y as _)),
            _ if is_single => call!(t.c2c => (plan, x as _, y as _, direction)),
            _ => call!(t.z2z => (plan, x as _, y as _, direction)),
        }
    }
}

unsafe fn set<L: Fusing, T>(operation: &Object, attribute: L::Attribute, value: T) -> Outcome {
    // SAFETY: the descriptor is alive, and the value is of the attribute's type.
    unsafe {
        call!(L::TABLE.set => (operation.address as _, attribute, from_ref(&value).cast(), size_of::<T>()))
    }
}

unsafe fn set_addresses<L: Fusing>(operation: &Object, addresses: Addresses) -> Outcome {
    let mut given = L::TABLE.addresses.into_iter().zip(&addresses[3..]).filter(|(_, at)| **at != 0);
    // SAFETY: those attributes are pointers.
    given.try_for_each(|(attribute, &at)| unsafe { set::<L, u64>(operation, attribute, at) })
}

pub(super) unsafe fn plan_product<L: Fusing>(
    handle: *mut c_void,
    product: &Product,
    addresses: Addresses,
) -> Outcome<ProductPlan> {
    const { assert!(size_of::<L::Algorithm>() <= size_of::<[u64; 8]>()) };
    let (t, blas, type_of) =
        (L::TABLE, L::Blas::TABLE, |kind: Kind| L::BASICS.data_types[kind as usize]);
    let (sums, compute) = match product.inputs[0] {
        Kind::I8 => (t.i32, t.in_i32),
        _ => (type_of(Kind::F32), if product.is_tf32 { blas.in_tf32 } else { blas.in_f32 }),
    };
    let ([a, b, c], inputs, output) =
        (product.matrices, product.inputs.map(type_of), product.output.map_or(sums, type_of));
    // SAFETY: the handle is this library's, and each value has its attribute's type. Nothing is enqueued.
    unsafe {
        let operation = object!(L::TABLE, create_operation(compute, sums), destroy_operation)?;
        for (attribute, matrix) in t.transposes.into_iter().zip([a, b]) {
            set::<L, _>(
                &operation,
                attribute,
                if matrix.is_row_major { blas.transposed } else { blas.as_is },
            )?;
        }
        set::<L, _>(
            &operation,
            t.epilogue,
            t.epilogues[product.activation as usize][usize::from(product.has_bias)],
        )?;
        if product.has_bias {
            set::<L, _>(&operation, t.bias_type, output)?;
        }
        set_addresses::<L>(&operation, addresses)?;
        let layout = |matrix: Matrix, ty| {
            let it = if matrix.is_row_major { matrix.transposed() } else { matrix };
            object!(
                L::TABLE,
                create_layout(ty, it.rows as u64, it.columns as u64, it.lead.into()),
                destroy_layout
            )
        };
        let layouts = [layout(a, inputs[0])?, layout(b, inputs[1])?, layout(c, output)?];
        let preference = object!(L::TABLE, create_preference(), destroy_preference)?;
        let (wishes, most, alignment) = (preference.address as _, BLAS_BYTES as u64, 16u32);
        call!(t.wish => (wishes, t.most_workspace, from_ref(&most).cast(), 8))?;
        for &wish in t.alignments {
            call!(t.wish => (wishes, wish, from_ref(&alignment).cast(), 4))?;
        }
        let ([a, b, c], mut proposal, mut count) =
            (layouts.each_ref().map(|it| it.address as _), L::Proposal::default(), 0);
        let status = (t.propose.call)(
            handle.cast(),
            operation.address as _,
            a,
            b,
            c,
            c,
            wishes,
            1,
            &mut proposal,
            &mut count,
        );
        if status == t.invalid || L::check(status, t.propose.name).map(|()| count == 0)? {
            return Err(Failure::Missing(String::new()));
        }
        let mut algorithm = [0; 8];
        std::ptr::copy_nonoverlapping(
            from_ref(&proposal).cast::<L::Algorithm>(),
            algorithm.as_mut_ptr().cast(),
            1,
        );
        Ok(ProductPlan { operation, layouts, algorithm })
    }
}

pub(super) unsafe fn run_product<L: Fusing>(
    handle: *mut c_void,
    stream: *mut c_void,
    scratch: Scratch,
    plan: &ProductPlan,
    product: &Product,
    addresses: Addresses,
) -> Outcome {
    let [one, zero] = if product.inputs[0] == Kind::I8 { [1, 0] } else { [1f32.to_bits(), 0] };
    let ([a, b, c, ..], [in_a, in_b, in_c]) =
        (addresses, plan.layouts.each_ref().map(|it| it.address as _));
    // SAFETY: the plan is the product's and ours alone, and the memory is leased.
    unsafe {
        set_addresses::<L>(&plan.operation, addresses)?;
        call!(L::TABLE.multiply => (
            handle.cast(), plan.operation.address as _, from_ref(&one).cast(), a as _, in_a, b as _, in_b,
            from_ref(&zero).cast(), c as _, in_c, c as _, in_c, plan.algorithm.as_ptr().cast(),
            scratch.at as _, scratch.bytes, stream.cast(),
        ))
    }
}
