//! Copies and fills.

use super::{RUNTIME, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Session, Side, Work, copy, fill, registered_variable};
use crate::status::{Result, ensure, valid};

/// Whether the source and the destination are said to be the device's.
fn directions(kind: cudaMemcpyKind) -> Result<[bool; 2]> {
    ensure((0..=cudaMemcpyDefault).contains(&kind), cudaErrorInvalidMemcpyDirection)?;
    let are = [
        [cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice],
        [cudaMemcpyHostToDevice, cudaMemcpyDeviceToDevice],
    ];
    Ok(are.map(|kinds| kinds.contains(&kind)))
}

/// Each side is an address and a pitch.
pub(crate) fn rows(
    to: [usize; 2],
    from: [usize; 2],
    [width, height]: [usize; 2],
    kind: cudaMemcpyKind,
) -> Result<Work> {
    let (session, [a, b]) = (session()?, directions(kind)?);
    ensure(width == 0 || height == 0 || width <= to[1].min(from[1]), cudaErrorInvalidPitchValue)?;
    let side = |[address, pitch]: [usize; 2], is_device| {
        Side::new(&session, address, [pitch, 0], is_device)
    };
    copy([width, height, 1], || Ok([side(from, a)?, side(to, b)?]))
}

pub(crate) fn line(to: usize, from: usize, bytes: usize, kind: cudaMemcpyKind) -> Result<Work> {
    rows([to, bytes], [from, bytes], [bytes, 1], kind)
}

/// A copy between an address and something of the device's, such as a variable or an array.
fn with_own(
    is_inward: bool,
    [address, pitch]: [usize; 2],
    size: [usize; 3],
    kind: cudaMemcpyKind,
    own: impl FnOnce(&Session) -> Result<Side>,
) -> Result<Work> {
    let (session, are_device) = (session()?, directions(kind)?);
    ensure(
        kind == cudaMemcpyDefault || are_device[usize::from(is_inward)],
        cudaErrorInvalidMemcpyDirection,
    )?;
    copy(size, || {
        let own = own(&session)?;
        let other = Side::new(&session, address, [pitch, 0], are_device[usize::from(!is_inward)])?;
        Ok(if is_inward { [other, own] } else { [own, other] })
    })
}

fn symbol(
    is_inward: bool,
    symbol: usize,
    address: usize,
    bytes: usize,
    offset: usize,
    kind: c_int,
) -> Result<Work> {
    with_own(is_inward, [address, bytes], [bytes, 1, 1], kind, |session| {
        Ok(Side::of(registered_variable(session, symbol)?.slice(offset..)?, [bytes, 0]))
    })
}

fn array(
    is_inward: bool,
    array: cudaArray_t,
    [x, y]: [usize; 2],
    other: [usize; 2],
    [width, height]: [usize; 2],
    kind: c_int,
) -> Result<Work> {
    with_own(is_inward, other, [width, height, 1], kind, |_| {
        array.get()?.side([x, y, 0], [width, height, 1])
    })
}

/// CUDA's oldest form, which runs on from one row into the next.
fn array_line(
    is_inward: bool,
    array: cudaArray_t,
    [x, y]: [usize; 2],
    other: usize,
    bytes: usize,
    kind: c_int,
) -> Result<Work> {
    with_own(is_inward, [other, bytes], [bytes, 1, 1], kind, |_| array.get()?.from([x, y, 0]))
}

pub(crate) fn volume(params: In<cudaMemcpy3DParms>) -> Result<Work> {
    let (session, params) = (session()?, params.get()?);
    let sides = [
        (params.srcArray, params.srcPtr, params.srcPos),
        (params.dstArray, params.dstPtr, params.dstPos),
    ];
    valid(
        params.extent.sizes().contains(&0)
            || sides.iter().all(|(array, pitched, _)| (array.0 == 0) != (pitched.ptr == 0)),
    )?;
    // Where there is an array, widths count its texels.
    let item =
        sides.iter().find(|it| it.0.0 != 0).map_or(Ok(1), |it| it.0.get().map(|it| it.item()))?;
    let (size, [a, b]) = (
        [params.extent.width.saturating_mul(item), params.extent.height, params.extent.depth],
        directions(params.kind)?,
    );
    let side = |(array, pitched, at): (cudaArray_t, cudaPitchedPtr, cudaPos), is_device| {
        if array.0 != 0 {
            return array.get()?.side([at.x.saturating_mul(item), at.y, at.z], size);
        }
        let pitches = [pitched.pitch, pitched.pitch.saturating_mul(pitched.ysize)];
        let offsets = [at.x, at.y.saturating_mul(pitches[0]), at.z.saturating_mul(pitches[1])];
        Side::new(
            &session,
            offsets.into_iter().fold(pitched.ptr, usize::saturating_add),
            pitches,
            is_device,
        )
    };
    copy(size, || Ok([side(sides[0], a)?, side(sides[1], b)?]))
}

/// The size's first part counts items.
pub(crate) fn filling(
    address: usize,
    pitches: [usize; 2],
    size: [usize; 3],
    value: u32,
    item: usize,
) -> Result<Work> {
    let (session, size) = (session()?, [size[0].saturating_mul(item), size[1], size[2]]);
    let work = fill(size, value, item, || {
        valid(address.is_multiple_of(item))
            .and_then(|()| Side::new(&session, address, pitches, true))
    });
    work.map_err(|_| cudaErrorInvalidValue)
}

fn filling_volume(memory: cudaPitchedPtr, value: c_int, extent: cudaExtent) -> Result<Work> {
    let pitches = [memory.pitch, memory.pitch.saturating_mul(memory.ysize)];
    filling(memory.ptr, pitches, extent.sizes(), value as u32, 1)
}

/// Defines each function in the form that takes no stream, and in the one that does.
macro_rules! both {
    ($(fn $now:ident $(| $hip_now:ident)?, $later:ident $(| $hip_later:ident)?
        ($($param:ident: $ty:ty $(= $default:literal)?),* $(,)?) $work:block)*) => {
        functions! {
            RUNTIME;
            $(
                fn $now @ "_ptds" $(| $hip_now)? ($($param: $ty $(= $default)?),*) { session()?.perform($work?) }
                fn $later @ "_ptsz" $(| $hip_later)? ($($param: $ty $(= $default)?,)* stream: cudaStream_t = 0) {
                    session()?.submit(stream, $work?)
                }
            )*
        }
    };
}

both! {
    fn cudaMemcpy | hipMemcpy, cudaMemcpyAsync | hipMemcpyAsync (
        to: Pointer, from: ConstPointer, bytes: usize, kind: cudaMemcpyKind,
    ) { line(to, from, bytes, kind) }
    fn cudaMemcpyPeer | hipMemcpyPeer, cudaMemcpyPeerAsync | hipMemcpyPeerAsync (
        to: Pointer, to_device: c_int, from: ConstPointer, from_device: c_int, bytes: usize,
    ) { Session::device(to_device).and(Session::device(from_device)).and(line(to, from, bytes, cudaMemcpyDeviceToDevice)) }
    fn cudaMemcpy2D | hipMemcpy2D, cudaMemcpy2DAsync | hipMemcpy2DAsync (
        to: Pointer, to_pitch: usize, from: ConstPointer, from_pitch: usize, width: usize, height: usize,
        kind: cudaMemcpyKind,
    ) { rows([to, to_pitch], [from, from_pitch], [width, height], kind) }
    fn cudaMemcpy3D | hipMemcpy3D, cudaMemcpy3DAsync | hipMemcpy3DAsync (params: In<cudaMemcpy3DParms>) { volume(params) }

    fn cudaMemcpyToSymbol | hipMemcpyToSymbol, cudaMemcpyToSymbolAsync | hipMemcpyToSymbolAsync (
        variable: ConstPointer, from: ConstPointer, bytes: usize, offset: usize = 0, kind: cudaMemcpyKind = 1,
    ) { symbol(true, variable, from, bytes, offset, kind) }
    fn cudaMemcpyFromSymbol | hipMemcpyFromSymbol, cudaMemcpyFromSymbolAsync | hipMemcpyFromSymbolAsync (
        to: Pointer, variable: ConstPointer, bytes: usize, offset: usize = 0, kind: cudaMemcpyKind = 2,
    ) { symbol(false, variable, to, bytes, offset, kind) }

    fn cudaMemcpy2DToArray | hipMemcpy2DToArray, cudaMemcpy2DToArrayAsync | hipMemcpy2DToArrayAsync (
        to: cudaArray_t, x: usize, y: usize, from: ConstPointer, pitch: usize, width: usize, height: usize,
        kind: cudaMemcpyKind,
    ) { array(true, to, [x, y], [from, pitch], [width, height], kind) }
    fn cudaMemcpy2DFromArray | hipMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync | hipMemcpy2DFromArrayAsync (
        to: Pointer, pitch: usize, from: cudaArray_const_t, x: usize, y: usize, width: usize, height: usize,
        kind: cudaMemcpyKind,
    ) { array(false, from, [x, y], [to, pitch], [width, height], kind) }
    fn cudaMemcpyToArray | hipMemcpyToArray, cudaMemcpyToArrayAsync (
        to: cudaArray_t, x: usize, y: usize, from: ConstPointer, bytes: usize, kind: cudaMemcpyKind,
    ) { array_line(true, to, [x, y], from, bytes, kind) }
    fn cudaMemcpyFromArray | hipMemcpyFromArray, cudaMemcpyFromArrayAsync (
        to: Pointer, from: cudaArray_const_t, x: usize, y: usize, bytes: usize, kind: cudaMemcpyKind,
    ) { array_line(false, from, [x, y], to, bytes, kind) }

    fn cudaMemset | hipMemset, cudaMemsetAsync | hipMemsetAsync (to: Pointer, value: c_int, bytes: usize) {
        filling(to, [0; 2], [bytes, 1, 1], value as u32, 1)
    }
    fn cudaMemset2D | hipMemset2D, cudaMemset2DAsync | hipMemset2DAsync (
        to: Pointer, pitch: usize, value: c_int, width: usize, height: usize,
    ) { filling(to, [pitch, 0], [width, height, 1], value as u32, 1) }
    fn cudaMemset3D | hipMemset3D, cudaMemset3DAsync | hipMemset3DAsync (
        to: cudaPitchedPtr, value: c_int, extent: cudaExtent,
    ) { filling_volume(to, value, extent) }
}
