//! Every operation, against results that each rank works out alone.

use crate::{Outcome, assert_fails};
use anywarp::ErrorKind::{InvalidArgument, Unsupported};
use anywarp::{AnyBitPattern, Context, DType, DeviceCopy, NoUninit, Stream};
use anywarp_comm::Communicator;
use anywarp_comm::Reduction::{Max, Min, Product, Sum};
use half::{bf16, f16};
use num_complex::Complex;

pub(super) fn check_all(comm: &Communicator) -> Outcome {
    let stream = &comm.context().new_stream()?;
    macro_rules! reductions {
        ($($ty:ty)*) => {$(reductions(comm, stream, |n| n as $ty)?;)*};
    }
    reductions!(i8 u8 i32 u32 i64 u64 f32 f64);
    reductions(comm, stream, |n| f16::from_f32(n as f32))?;
    reductions(comm, stream, |n| bf16::from_f32(n as f32))?;
    for len in [0, 1, 300_001] {
        moves(comm, stream, len)?;
    }
    ordering(comm, stream)?;
    refusals(comm, stream)
}

/// The numbers are small enough for every type to be exact, and the signed ones get negatives.
fn reductions<T>(comm: &Communicator, stream: &Stream, of: fn(i32) -> T) -> Outcome
where
    T: DType + DeviceCopy + AnyBitPattern + NoUninit + PartialEq + std::fmt::Debug,
{
    let (rank, size) = (comm.rank(), comm.size());
    let (len, root, least) = (37 * size, size - 1, -i32::from(!T::ELEMENT.name().starts_with('u')));
    let input = |rank: usize| {
        let mut random = fastrand::Rng::with_seed(rank as u64);
        (0..len).map(move |_| random.i32(3 * least..=3))
    };
    let src = stream.upload(&Vec::from_iter(input(rank).map(of)))?;
    let combine: [fn(i32, i32) -> i32; 4] = [|a, b| a + b, |a, b| a * b, i32::min, i32::max];
    for (reduction, combine) in [Sum, Product, Min, Max].into_iter().zip(combine) {
        let expected = (1..size).fold(Vec::from_iter(input(0)), |so_far, rank| {
            so_far.into_iter().zip(input(rank)).map(|(a, b)| combine(a, b)).collect()
        });
        let expected = Vec::from_iter(expected.into_iter().map(of));
        let (mut all, mut same) = (stream.alloc_zeros(len)?, stream.duplicate(&src)?);
        let (mut one, mut part) = (stream.alloc_filled(of(99), len)?, stream.alloc_zeros(37)?);
        comm.all_reduce(stream, &src, &mut all, reduction)?;
        comm.all_reduce_in_place(stream, &mut same, reduction)?;
        comm.group(stream, |group| {
            group.reduce(&src, &mut one, reduction, root)?;
            group.reduce_scatter(&src, &mut part, reduction)
        })?;
        let what = format!("{reduction:?} of {}", T::ELEMENT);
        assert_eq!(stream.download(&all)?, expected, "{what}");
        assert_eq!(stream.download(&same)?, expected, "{what}");
        assert_eq!(stream.download(&part)?, expected[37 * rank..][..37], "{what}");
        let expected = if rank == root { expected } else { vec![of(99); len] };
        assert_eq!(stream.download(&one)?, expected, "{what}");
    }
    Ok(())
}

fn moves(comm: &Communicator, stream: &Stream, len: usize) -> Outcome {
    let (rank, size) = (comm.rank(), comm.size());
    let of = |rank: usize| Vec::from_iter((0..len).map(|at| [at as u16, rank as u16, 5]));
    let src = stream.upload(&of(rank))?;

    let mut spread = stream.duplicate(&src)?;
    comm.broadcast(stream, &mut spread, size / 2)?;
    assert!(stream.download(&spread)? == of(size / 2));

    let mut gathered = stream.alloc_zeros(len * size)?;
    comm.all_gather(stream, &src, &mut gathered)?;
    assert!(stream.download(&gathered)? == Vec::from_iter((0..size).flat_map(of)));

    let (mut received, before) = (stream.alloc_zeros::<[u16; 3]>(len)?, (rank + size - 1) % size);
    comm.group(stream, |group| {
        group.send(&src, (rank + 1) % size)?;
        group.receive(&mut received, before)
    })?;
    assert!(stream.download(&received)? == of(before));

    if rank == 1 {
        comm.send(stream, &spread, 0)?;
        comm.send(stream, &src, 0)?;
    } else if rank == 0 && size > 1 {
        comm.receive(stream, &mut spread, 1)?;
        comm.receive(stream, &mut received, 1)?;
        assert!(stream.download(&spread)? == of(size / 2) && stream.download(&received)? == of(1));
    }
    Ok(())
}

/// Buffers are leased, operations keep their order across streams, and they can be recorded.
fn ordering(comm: &Communicator, stream: &Stream) -> Outcome {
    let (other, size) = (comm.context().new_stream()?, comm.size() as f32);
    let (mut src, mut dst) = (stream.alloc_zeros(64)?, stream.alloc_zeros(64)?);
    let mut second = stream.upload(&[Complex::new(0.0f32, 1.0); 32])?;
    other.callback(crate::linger)?;
    other.fill(&mut src, 2.0f32)?;
    comm.all_reduce(stream, &src, &mut dst, Sum)?;
    // On one rank nothing holds this back but the first operation, and on the others it is last.
    let third = comm.context().new_stream()?;
    comm.all_reduce_in_place(if comm.rank() == 0 { &third } else { stream }, &mut second, Sum)?;
    drop(src);
    let _reused = other.alloc_filled(100.0f32, 64)?;
    assert_eq!(other.download(&dst)?, [2.0 * size; 64]);
    assert_eq!(other.download(&second)?, [Complex::new(0.0, size); 32]);

    let (graph, _) = stream.record(|r| comm.all_reduce_in_place(r, &mut dst, Sum))?;
    // SAFETY: it has no kernel of ours.
    unsafe { stream.replay(&graph).and_then(|_| other.replay(&graph))? };
    assert_eq!(stream.download(&dst)?, [2.0 * size.powi(3); 64]);
    Ok(())
}

/// None of these reaches the other ranks, so the communicator works afterwards.
fn refusals(comm: &Communicator, stream: &Stream) -> Outcome {
    let (mut a, mut b) = (stream.upload(&[1i32; 8])?, stream.alloc_zeros::<i32>(7)?);
    assert_fails(comm.all_reduce(stream, &a, &mut b, Sum), InvalidArgument, &["8 and 7"]);
    assert_fails(comm.all_gather(stream, &a, &mut b), InvalidArgument, &["7", "8"]);
    assert_fails(comm.reduce_scatter(stream, &a, &mut b, Sum), InvalidArgument, &["8", "7"]);
    assert_fails(comm.broadcast(stream, &mut a, comm.size()), InvalidArgument, &["no rank"]);
    assert_fails(comm.send(stream, &a, usize::MAX), InvalidArgument, &["no rank"]);
    let short = comm.all_reduce_in_place(stream, &mut a.cast_mut::<i16>()?, Sum);
    assert_fails(short, Unsupported, &["Sum of i16"]);
    let overlapping = comm.group(stream, |group| {
        group.send(&a, 0)?;
        group.receive(&mut a.slice_mut(7..)?, 0)
    });
    assert_fails(overlapping, InvalidArgument, &["overlaps"]);
    let foreign = Context::separate(&anywarp::Device::cpu()?)?.default_stream();
    assert_fails(comm.broadcast(&foreign, &mut a, 0), InvalidArgument, &["another context"]);
    let mut theirs = foreign.alloc_zeros::<u8>(1)?;
    assert_fails(comm.broadcast(stream, &mut theirs, 0), InvalidArgument, &["another context"]);
    comm.all_reduce_in_place(stream, &mut a, Sum)?;
    assert_eq!(stream.download(&a)?, [comm.size() as i32; 8]);
    Ok(())
}
