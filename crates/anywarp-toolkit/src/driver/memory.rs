//! Memory, copies and fills.

use super::contexts::{any_session, or_current, session, session_of};
use super::{DRIVER, as_the_runtimes};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Kind, Work};
use crate::runtime::copies::{filling, line, rows};
use crate::runtime::memory as runtime;
use crate::status::{Result, valid};

fn location(it: CUmemLocation) -> cudaMemLocation {
    cudaMemLocation { r#type: it.r#type, id: it.id }
}

fn plane(params: In<CUDA_MEMCPY2D>) -> Result<Work> {
    let params = params.get()?;
    let side = |kind, host: usize, device, x: usize, y: usize, pitch: usize| {
        let start = match kind {
            CU_MEMORYTYPE_HOST => host,
            CU_MEMORYTYPE_DEVICE | CU_MEMORYTYPE_UNIFIED => device,
            _ => return Err(crate::lacking::refuse("an array in a copy of the driver's", true)),
        };
        let pitch = if params.Height == 1 && y == 0 { params.WidthInBytes } else { pitch };
        Ok([start.saturating_add(x).saturating_add(y.saturating_mul(pitch)), pitch])
    };
    let CUDA_MEMCPY2D { srcXInBytes, srcY, srcPitch, dstXInBytes, dstY, dstPitch, .. } = params;
    let from =
        side(params.srcMemoryType, params.srcHost, params.srcDevice, srcXInBytes, srcY, srcPitch)?;
    let to =
        side(params.dstMemoryType, params.dstHost, params.dstDevice, dstXInBytes, dstY, dstPitch)?;
    rows(to, from, [params.WidthInBytes, params.Height], cudaMemcpyDefault)
}

/// Defines each function in the form that takes no stream, and in the one that does.
macro_rules! both {
    ($(fn $now:ident $(| $hip_now:ident)?, $later:ident $(| $hip_later:ident)? ($($param:ident: $ty:ty),*) = $work:expr;)*) => {
        functions! {
            DRIVER;
            $(
                fn $now @ "_ptds" $(| $hip_now)? ($($param: $ty),*) { session()?.perform($work?) }
                fn $later @ "_ptsz" $(| $hip_later)? ($($param: $ty,)* stream: CUstream) { session_of(stream)?.submit(stream, $work?) }
            )*
        }
    };
}

both! {
    fn cuMemcpy, cuMemcpyAsync(to: CUdeviceptr, from: CUdeviceptr, bytes: usize) = line(to, from, bytes, cudaMemcpyDefault);
    fn cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2(to: CUdeviceptr, from: ConstPointer, bytes: usize) =
        line(to, from, bytes, cudaMemcpyHostToDevice);
    fn cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2(to: Pointer, from: CUdeviceptr, bytes: usize) =
        line(to, from, bytes, cudaMemcpyDeviceToHost);
    fn cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2(to: CUdeviceptr, from: CUdeviceptr, bytes: usize) =
        line(to, from, bytes, cudaMemcpyDeviceToDevice);
    fn cuMemcpyPeer, cuMemcpyPeerAsync(to: CUdeviceptr, _a: CUcontext, from: CUdeviceptr, _b: CUcontext, bytes: usize) =
        line(to, from, bytes, cudaMemcpyDeviceToDevice);
    fn cuMemcpy2D_v2, cuMemcpy2DAsync_v2(params: In<CUDA_MEMCPY2D>) = plane(params);
    fn cuMemsetD8_v2, cuMemsetD8Async(to: CUdeviceptr, value: u8, count: usize) =
        filling(to, [0; 2], [count, 1, 1], value.into(), 1);
    fn cuMemsetD16_v2, cuMemsetD16Async(to: CUdeviceptr, value: u16, count: usize) =
        filling(to, [0; 2], [count, 1, 1], value.into(), 2);
    fn cuMemsetD32_v2, cuMemsetD32Async(to: CUdeviceptr, value: u32, count: usize) =
        filling(to, [0; 2], [count, 1, 1], value, 4);
    fn cuMemsetD2D8_v2, cuMemsetD2D8Async(to: CUdeviceptr, pitch: usize, value: u8, width: usize, height: usize) =
        filling(to, [pitch, 0], [width, height, 1], value.into(), 1);
    fn cuMemsetD2D32_v2, cuMemsetD2D32Async(to: CUdeviceptr, pitch: usize, value: u32, width: usize, height: usize) =
        filling(to, [pitch, 0], [width, height, 1], value, 4);
}

fn pointer_attribute(value: Out<Void>, attribute: CUpointer_attribute, address: usize) -> Result {
    let session = any_session()?;
    let found = session.allocation_at(address).ok_or(cudaErrorInvalidValue)?;
    let (is_managed, is_hosts) = (
        matches!(found.kind, Kind::Managed | Kind::ManagedVariable),
        found.kind.is_the_hosts_too(),
    );
    let (word, wide) = (value.cast::<c_int>(), value.cast::<usize>());
    match attribute {
        CU_POINTER_ATTRIBUTE_CONTEXT => value.cast().set(or_current(Some(found.context))),
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE if is_hosts && !is_managed => word.set(CU_MEMORYTYPE_HOST),
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE => word.set(CU_MEMORYTYPE_DEVICE),
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER => {
            wide.set(session.device_pointer(address).unwrap_or(address))
        }
        CU_POINTER_ATTRIBUTE_HOST_POINTER if is_hosts => wide.set(address),
        CU_POINTER_ATTRIBUTE_IS_MANAGED => word.set(is_managed.into()),
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => word.set(0),
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR => wide.set(found.start),
        CU_POINTER_ATTRIBUTE_RANGE_SIZE => wide.set(found.buffer.len()),
        _ => Err(cudaErrorInvalidValue),
    }
}

/// For an address that isn't the device's, each attribute is zero.
fn pointer_attributes(
    count: u32,
    attributes: Out<CUpointer_attribute>,
    values: Out<Out<Void>>,
    address: usize,
) -> Result {
    attributes.list(count as usize)?.into_iter().zip(values.list(count as usize)?).try_for_each(
        |(attribute, value)| {
            pointer_attribute(value, attribute, address).or_else(|_| match attribute {
                CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => value.cast::<c_int>().set(-2),
                CU_POINTER_ATTRIBUTE_MEMORY_TYPE | CU_POINTER_ATTRIBUTE_IS_MANAGED => {
                    value.cast::<c_int>().set(0)
                }
                CU_POINTER_ATTRIBUTE_CONTEXT
                | CU_POINTER_ATTRIBUTE_DEVICE_POINTER
                | CU_POINTER_ATTRIBUTE_HOST_POINTER
                | CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE
                | CU_POINTER_ATTRIBUTE_RANGE_START_ADDR
                | CU_POINTER_ATTRIBUTE_RANGE_SIZE => value.cast::<usize>().set(0),
                _ => Err(cudaErrorInvalidValue),
            })
        },
    )
}

fn range(start: Out<CUdeviceptr>, bytes: Out<usize>, address: usize) -> Result {
    let found = session()?.allocation_at(address).ok_or(cudaErrorSymbolNotFound)?;
    start.offer(found.start);
    bytes.offer(found.buffer.len());
    Ok(())
}

pub(super) mod same {
    use super::*;

    as_the_runtimes! {
        fn cuMemAlloc_v2(address: Out<CUdeviceptr>, bytes: usize) =
            valid(bytes > 0).and_then(|()| runtime::cudaMalloc(address, bytes));
        fn cuMemAllocManaged(address: Out<CUdeviceptr>, bytes: usize, flags: u32) =
            valid(bytes > 0).and_then(|()| runtime::cudaMallocManaged(address, bytes, flags));
        fn cuMemAllocPitch_v2(address: Out<CUdeviceptr>, pitch: Out<usize>, width: usize, height: usize, _item: u32) =
            runtime::cudaMallocPitch(address, pitch, width, height);
        fn cuMemAllocHost_v2(address: Out<Pointer>, bytes: usize) = runtime::cudaMallocHost(address, bytes);
        fn cuMemHostAlloc(address: Out<Pointer>, bytes: usize, flags: u32) = runtime::cudaHostAlloc(address, bytes, flags);
        fn cuMemFree_v2(address: CUdeviceptr) in ANY = runtime::cudaFree(address);
        fn cuMemFreeHost(address: Pointer) = runtime::cudaFreeHost(address);
        fn cuMemHostRegister_v2(address: Pointer, bytes: usize, flags: u32) = runtime::cudaHostRegister(address, bytes, flags);
        fn cuMemHostUnregister(address: Pointer) = runtime::cudaHostUnregister(address);
        fn cuMemHostGetDevicePointer_v2(mapped: Out<CUdeviceptr>, address: Pointer, flags: u32) =
            runtime::cudaHostGetDevicePointer(mapped, address, flags);
        fn cuMemHostGetFlags(flags: Out<u32>, address: Pointer) = runtime::cudaHostGetFlags(flags, address);
        fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) = runtime::cudaMemGetInfo(free, total);
        fn cuMemGetAddressRange_v2(start: Out<CUdeviceptr>, bytes: Out<usize>, address: CUdeviceptr) = range(start, bytes, address);
        fn cuPointerGetAttribute(value: Out<Void>, attribute: CUpointer_attribute, address: CUdeviceptr) in ANY =
            pointer_attribute(value, attribute, address);
        fn cuPointerGetAttributes(count: u32, attributes: Out<CUpointer_attribute>, values: Out<Out<Void>>, address: CUdeviceptr) in ANY =
            pointer_attributes(count, attributes, values, address);
        fn cuMemAdvise_v2(address: CUdeviceptr, bytes: usize, advice: CUmem_advise, place: CUmemLocation) =
            runtime::cudaMemAdvise(address, bytes, advice, location(place));
        fn cuMemPrefetchAsync_v2 @ "_ptsz" (address: CUdeviceptr, bytes: usize, to: CUmemLocation, flags: u32, stream: CUstream) in stream =
            runtime::cudaMemPrefetchAsync(address, bytes, location(to), flags, stream);
        fn cuStreamAttachMemAsync @ "_ptsz" (stream: CUstream, address: CUdeviceptr, bytes: usize, flags: u32) in stream =
            runtime::cudaStreamAttachMemAsync(stream, address, bytes, flags);

        fn cuMemAllocAsync @ "_ptsz" (address: Out<CUdeviceptr>, bytes: usize, stream: CUstream) in stream =
            runtime::cudaMallocAsync(address, bytes, stream);
        fn cuMemAllocFromPoolAsync @ "_ptsz" (address: Out<CUdeviceptr>, bytes: usize, pool: CUmemoryPool, stream: CUstream) in stream =
            runtime::cudaMallocFromPoolAsync(address, bytes, pool, stream);
        fn cuMemFreeAsync @ "_ptsz" (address: CUdeviceptr, stream: CUstream) in stream = runtime::cudaFreeAsync(address, stream);
        fn cuDeviceGetDefaultMemPool(pool: Out<CUmemoryPool>, ordinal: CUdevice) in ANY = runtime::cudaDeviceGetDefaultMemPool(pool, ordinal);
        fn cuDeviceGetMemPool(pool: Out<CUmemoryPool>, ordinal: CUdevice) in ANY = runtime::cudaDeviceGetMemPool(pool, ordinal);
        fn cuDeviceSetMemPool(ordinal: CUdevice, pool: CUmemoryPool) in pool = runtime::cudaDeviceSetMemPool(ordinal, pool);
        fn cuMemPoolCreate(pool: Out<CUmemoryPool>, properties: In<CUmemPoolProps>) in ANY = runtime::cudaMemPoolCreate(pool, properties.cast());
        fn cuMemPoolDestroy(pool: CUmemoryPool) in pool = runtime::cudaMemPoolDestroy(pool);
        fn cuMemPoolTrimTo(pool: CUmemoryPool, kept: usize) in pool = runtime::cudaMemPoolTrimTo(pool, kept);
        fn cuMemPoolGetAttribute(pool: CUmemoryPool, attribute: CUmemPool_attribute, value: Out<Void>) in pool =
            runtime::cudaMemPoolGetAttribute(pool, attribute, value);
        fn cuMemPoolSetAttribute(pool: CUmemoryPool, attribute: CUmemPool_attribute, value: Out<Void>) in pool =
            runtime::cudaMemPoolSetAttribute(pool, attribute, value);
    }
}
