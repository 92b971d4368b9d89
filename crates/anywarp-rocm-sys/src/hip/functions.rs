//! The functions of `hip_runtime_api.h`. `cargo xtask bindings` writes this file.
/*
Copyright (c) 2015 - 2023 Advanced Micro Devices, Inc. All rights reserved.

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in
all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT.  IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN
THE SOFTWARE.
*/

use super::*;
use std::ffi::*;

anywarp_loader::declare! {
    HIP;
    since (4, 2) fn hipCreateChannelDesc(
        x: c_int, y: c_int, z: c_int, w: c_int, f: hipChannelFormatKind,
    ) -> hipChannelFormatDesc;
    since (4, 2) fn hipInit(flags: c_uint) -> hipError_t;
    since (4, 2) fn hipDriverGetVersion(driverVersion: *mut c_int) -> hipError_t;
    since (4, 2) fn hipRuntimeGetVersion(runtimeVersion: *mut c_int) -> hipError_t;
    since (4, 2) fn hipDeviceGet(device: *mut hipDevice_t, ordinal: c_int) -> hipError_t;
    since (4, 2) fn hipDeviceComputeCapability(
        major: *mut c_int, minor: *mut c_int, device: hipDevice_t,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceGetName(
        name: *mut c_char, len: c_int, device: hipDevice_t,
    ) -> hipError_t;
    since (5, 1) fn hipDeviceGetUuid(uuid: *mut hipUUID, device: hipDevice_t) -> hipError_t;
    since (4, 2) fn hipDeviceGetP2PAttribute(
        value: *mut c_int, attr: hipDeviceP2PAttr, srcDevice: c_int, dstDevice: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceGetPCIBusId(
        pciBusId: *mut c_char, len: c_int, device: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceGetByPCIBusId(
        device: *mut c_int, pciBusId: *const c_char,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceTotalMem(bytes: *mut usize, device: hipDevice_t) -> hipError_t;
    since (4, 2) fn hipDeviceSynchronize() -> hipError_t;
    since (4, 2) fn hipDeviceReset() -> hipError_t;
    since (4, 2) fn hipSetDevice(deviceId: c_int) -> hipError_t;
    since (6, 2) fn hipSetValidDevices(device_arr: *mut c_int, len: c_int) -> hipError_t;
    since (4, 2) fn hipGetDevice(deviceId: *mut c_int) -> hipError_t;
    since (4, 2) fn hipGetDeviceCount(count: *mut c_int) -> hipError_t;
    since (4, 2) fn hipDeviceGetAttribute(
        pi: *mut c_int, attr: hipDeviceAttribute_t, deviceId: c_int,
    ) -> hipError_t;
    since (5, 1) fn hipDeviceGetDefaultMemPool(
        mem_pool: *mut hipMemPool_t, device: c_int,
    ) -> hipError_t;
    since (5, 1) fn hipDeviceSetMemPool(device: c_int, mem_pool: hipMemPool_t) -> hipError_t;
    since (5, 1) fn hipDeviceGetMemPool(mem_pool: *mut hipMemPool_t, device: c_int) -> hipError_t;
    since (6, 0) fn hipGetDevicePropertiesR0600(
        prop: *mut hipDeviceProp_tR0600, deviceId: c_int,
    ) -> hipError_t;
    since (7, 0) fn hipDeviceGetTexture1DLinearMaxWidth(
        max_width: *mut usize, desc: *const hipChannelFormatDesc, device: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceSetCacheConfig(cacheConfig: hipFuncCache_t) -> hipError_t;
    since (4, 2) fn hipDeviceGetCacheConfig(cacheConfig: *mut hipFuncCache_t) -> hipError_t;
    since (4, 2) fn hipDeviceGetLimit(pValue: *mut usize, limit: hipLimit_t) -> hipError_t;
    since (5, 3) fn hipDeviceSetLimit(limit: hipLimit_t, value: usize) -> hipError_t;
    since (4, 2) fn hipDeviceGetSharedMemConfig(pConfig: *mut hipSharedMemConfig) -> hipError_t;
    since (4, 2) fn hipGetDeviceFlags(flags: *mut c_uint) -> hipError_t;
    since (4, 2) fn hipDeviceSetSharedMemConfig(config: hipSharedMemConfig) -> hipError_t;
    since (4, 2) fn hipSetDeviceFlags(flags: c_uint) -> hipError_t;
    since (6, 0) fn hipChooseDeviceR0600(
        device: *mut c_int, prop: *const hipDeviceProp_tR0600,
    ) -> hipError_t;
    since (4, 2) fn hipExtGetLinkTypeAndHopCount(
        device1: c_int, device2: c_int, linktype: *mut u32, hopcount: *mut u32,
    ) -> hipError_t;
    since (4, 2) fn hipIpcGetMemHandle(
        handle: *mut hipIpcMemHandle_t, devPtr: *mut c_void,
    ) -> hipError_t;
    since (6, 0) fn hipIpcOpenMemHandle(
        devPtr: *mut *mut c_void, handle: hipIpcMemHandle_t, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipIpcCloseMemHandle(devPtr: *mut c_void) -> hipError_t;
    since (4, 2) fn hipIpcGetEventHandle(
        handle: *mut hipIpcEventHandle_t, event: hipEvent_t,
    ) -> hipError_t;
    since (4, 2) fn hipIpcOpenEventHandle(
        event: *mut hipEvent_t, handle: hipIpcEventHandle_t,
    ) -> hipError_t;
    since (4, 2) fn hipFuncSetAttribute(
        func: *const c_void, attr: hipFuncAttribute, value: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipFuncSetCacheConfig(
        func: *const c_void, config: hipFuncCache_t,
    ) -> hipError_t;
    since (4, 2) fn hipFuncSetSharedMemConfig(
        func: *const c_void, config: hipSharedMemConfig,
    ) -> hipError_t;
    since (4, 2) fn hipGetLastError() -> hipError_t;
    since (6, 0) fn hipExtGetLastError() -> hipError_t;
    since (4, 2) fn hipPeekAtLastError() -> hipError_t;
    since (4, 2) fn hipGetErrorName(hip_error: hipError_t) -> *const c_char;
    since (4, 2) fn hipGetErrorString(hipError: hipError_t) -> *const c_char;
    since (5, 3) fn hipDrvGetErrorName(
        hipError: hipError_t, errorString: *mut *const c_char,
    ) -> hipError_t;
    since (5, 3) fn hipDrvGetErrorString(
        hipError: hipError_t, errorString: *mut *const c_char,
    ) -> hipError_t;
    since (4, 2) fn hipStreamCreate(stream: *mut hipStream_t) -> hipError_t;
    since (4, 2) fn hipStreamCreateWithFlags(stream: *mut hipStream_t, flags: c_uint) -> hipError_t;
    since (4, 2) fn hipStreamCreateWithPriority(
        stream: *mut hipStream_t, flags: c_uint, priority: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceGetStreamPriorityRange(
        leastPriority: *mut c_int, greatestPriority: *mut c_int,
    ) -> hipError_t;
    since (4, 2) fn hipStreamDestroy(stream: hipStream_t) -> hipError_t;
    since (4, 2) fn hipStreamQuery(stream: hipStream_t) -> hipError_t;
    since (4, 2) fn hipStreamSynchronize(stream: hipStream_t) -> hipError_t;
    since (4, 2) fn hipStreamWaitEvent(
        stream: hipStream_t, event: hipEvent_t, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipStreamGetFlags(stream: hipStream_t, flags: *mut c_uint) -> hipError_t;
    since (7, 1) fn hipStreamGetId(stream: hipStream_t, streamId: *mut c_ulonglong) -> hipError_t;
    since (4, 2) fn hipStreamGetPriority(stream: hipStream_t, priority: *mut c_int) -> hipError_t;
    since (4, 2) fn hipStreamGetDevice(stream: hipStream_t, device: *mut hipDevice_t) -> hipError_t;
    since (4, 2) fn hipExtStreamCreateWithCUMask(
        stream: *mut hipStream_t, cuMaskSize: u32, cuMask: *const u32,
    ) -> hipError_t;
    since (4, 2) fn hipExtStreamGetCUMask(
        stream: hipStream_t, cuMaskSize: u32, cuMask: *mut u32,
    ) -> hipError_t;
    since (4, 2) fn hipStreamAddCallback(
        stream: hipStream_t, callback: hipStreamCallback_t, userData: *mut c_void, flags: c_uint,
    ) -> hipError_t;
    since (7, 1) fn hipStreamSetAttribute(
        stream: hipStream_t, attr: hipLaunchAttributeID, value: *const hipLaunchAttributeValue,
    ) -> hipError_t;
    since (7, 1) fn hipStreamGetAttribute(
        stream: hipStream_t, attr: hipLaunchAttributeID, value_out: *mut hipLaunchAttributeValue,
    ) -> hipError_t;
    since (7, 2) fn hipStreamCopyAttributes(dst: hipStream_t, src: hipStream_t) -> hipError_t;
    since (4, 4) fn hipStreamWaitValue32(
        stream: hipStream_t, ptr: *mut c_void, value: u32, flags: c_uint, mask: u32,
    ) -> hipError_t;
    since (4, 4) fn hipStreamWaitValue64(
        stream: hipStream_t, ptr: *mut c_void, value: u64, flags: c_uint, mask: u64,
    ) -> hipError_t;
    since (4, 4) fn hipStreamWriteValue32(
        stream: hipStream_t, ptr: *mut c_void, value: u32, flags: c_uint,
    ) -> hipError_t;
    since (4, 4) fn hipStreamWriteValue64(
        stream: hipStream_t, ptr: *mut c_void, value: u64, flags: c_uint,
    ) -> hipError_t;
    since (6, 4) fn hipStreamBatchMemOp(
        stream: hipStream_t, count: c_uint, paramArray: *mut hipStreamBatchMemOpParams,
        flags: c_uint,
    ) -> hipError_t;
    since (6, 4) fn hipGraphAddBatchMemOpNode(
        phGraphNode: *mut hipGraphNode_t, hGraph: hipGraph_t, dependencies: *const hipGraphNode_t,
        numDependencies: usize, nodeParams: *const hipBatchMemOpNodeParams,
    ) -> hipError_t;
    since (6, 4) fn hipGraphBatchMemOpNodeGetParams(
        hNode: hipGraphNode_t, nodeParams_out: *mut hipBatchMemOpNodeParams,
    ) -> hipError_t;
    since (6, 4) fn hipGraphBatchMemOpNodeSetParams(
        hNode: hipGraphNode_t, nodeParams: *mut hipBatchMemOpNodeParams,
    ) -> hipError_t;
    since (6, 4) fn hipGraphExecBatchMemOpNodeSetParams(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t,
        nodeParams: *const hipBatchMemOpNodeParams,
    ) -> hipError_t;
    since (4, 2) fn hipEventCreateWithFlags(event: *mut hipEvent_t, flags: c_uint) -> hipError_t;
    since (4, 2) fn hipEventCreate(event: *mut hipEvent_t) -> hipError_t;
    since (6, 4) fn hipEventRecordWithFlags(
        event: hipEvent_t, stream: hipStream_t, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipEventRecord(event: hipEvent_t, stream: hipStream_t) -> hipError_t;
    since (4, 2) fn hipEventDestroy(event: hipEvent_t) -> hipError_t;
    since (4, 2) fn hipEventSynchronize(event: hipEvent_t) -> hipError_t;
    since (4, 2) fn hipEventElapsedTime(
        ms: *mut f32, start: hipEvent_t, stop: hipEvent_t,
    ) -> hipError_t;
    since (4, 2) fn hipEventQuery(event: hipEvent_t) -> hipError_t;
    since (4, 2) fn hipPointerSetAttribute(
        value: *const c_void, attribute: hipPointer_attribute, ptr: hipDeviceptr_t,
    ) -> hipError_t;
    since (6, 0) fn hipPointerGetAttributes(
        attributes: *mut hipPointerAttribute_t, ptr: *const c_void,
    ) -> hipError_t;
    since (5, 0) fn hipPointerGetAttribute(
        data: *mut c_void, attribute: hipPointer_attribute, ptr: hipDeviceptr_t,
    ) -> hipError_t;
    since (5, 0) fn hipDrvPointerGetAttributes(
        numAttributes: c_uint, attributes: *mut hipPointer_attribute, data: *mut *mut c_void,
        ptr: hipDeviceptr_t,
    ) -> hipError_t;
    since (6, 0) fn hipImportExternalSemaphore(
        extSem_out: *mut hipExternalSemaphore_t,
        semHandleDesc: *const hipExternalSemaphoreHandleDesc,
    ) -> hipError_t;
    since (6, 0) fn hipSignalExternalSemaphoresAsync(
        extSemArray: *const hipExternalSemaphore_t,
        paramsArray: *const hipExternalSemaphoreSignalParams, numExtSems: c_uint,
        stream: hipStream_t,
    ) -> hipError_t;
    since (6, 0) fn hipWaitExternalSemaphoresAsync(
        extSemArray: *const hipExternalSemaphore_t,
        paramsArray: *const hipExternalSemaphoreWaitParams, numExtSems: c_uint, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 3) fn hipDestroyExternalSemaphore(extSem: hipExternalSemaphore_t) -> hipError_t;
    since (6, 0) fn hipImportExternalMemory(
        extMem_out: *mut hipExternalMemory_t, memHandleDesc: *const hipExternalMemoryHandleDesc,
    ) -> hipError_t;
    since (6, 0) fn hipExternalMemoryGetMappedBuffer(
        devPtr: *mut *mut c_void, extMem: hipExternalMemory_t,
        bufferDesc: *const hipExternalMemoryBufferDesc,
    ) -> hipError_t;
    since (4, 3) fn hipDestroyExternalMemory(extMem: hipExternalMemory_t) -> hipError_t;
    since (4, 2) fn hipMalloc(ptr: *mut *mut c_void, size: usize) -> hipError_t;
    since (4, 2) fn hipExtMallocWithFlags(
        ptr: *mut *mut c_void, sizeBytes: usize, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipHostMalloc(ptr: *mut *mut c_void, size: usize, flags: c_uint) -> hipError_t;
    since (4, 2) fn hipMallocManaged(
        dev_ptr: *mut *mut c_void, size: usize, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipMemPrefetchAsync(
        dev_ptr: *const c_void, count: usize, device: c_int, stream: hipStream_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemPrefetchAsync_v2(
        dev_ptr: *const c_void, count: usize, location: hipMemLocation, flags: c_uint,
        stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemAdvise(
        dev_ptr: *const c_void, count: usize, advice: hipMemoryAdvise, device: c_int,
    ) -> hipError_t;
    since (7, 1) fn hipMemAdvise_v2(
        dev_ptr: *const c_void, count: usize, advice: hipMemoryAdvise, location: hipMemLocation,
    ) -> hipError_t;
    since (4, 2) fn hipMemRangeGetAttribute(
        data: *mut c_void, data_size: usize, attribute: hipMemRangeAttribute,
        dev_ptr: *const c_void, count: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemRangeGetAttributes(
        data: *mut *mut c_void, data_sizes: *mut usize, attributes: *mut hipMemRangeAttribute,
        num_attributes: usize, dev_ptr: *const c_void, count: usize,
    ) -> hipError_t;
    since (4, 2) fn hipStreamAttachMemAsync(
        stream: hipStream_t, dev_ptr: *mut c_void, length: usize, flags: c_uint,
    ) -> hipError_t;
    since (5, 1) fn hipMallocAsync(
        dev_ptr: *mut *mut c_void, size: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 1) fn hipFreeAsync(dev_ptr: *mut c_void, stream: hipStream_t) -> hipError_t;
    since (5, 1) fn hipMemPoolTrimTo(
        mem_pool: hipMemPool_t, min_bytes_to_hold: usize,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolSetAttribute(
        mem_pool: hipMemPool_t, attr: hipMemPoolAttr, value: *mut c_void,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolGetAttribute(
        mem_pool: hipMemPool_t, attr: hipMemPoolAttr, value: *mut c_void,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolSetAccess(
        mem_pool: hipMemPool_t, desc_list: *const hipMemAccessDesc, count: usize,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolGetAccess(
        flags: *mut hipMemAccessFlags, mem_pool: hipMemPool_t, location: *mut hipMemLocation,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolCreate(
        mem_pool: *mut hipMemPool_t, pool_props: *const hipMemPoolProps,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolDestroy(mem_pool: hipMemPool_t) -> hipError_t;
    since (5, 1) fn hipMallocFromPoolAsync(
        dev_ptr: *mut *mut c_void, size: usize, mem_pool: hipMemPool_t, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolExportToShareableHandle(
        shared_handle: *mut c_void, mem_pool: hipMemPool_t, handle_type: hipMemAllocationHandleType,
        flags: c_uint,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolImportFromShareableHandle(
        mem_pool: *mut hipMemPool_t, shared_handle: *mut c_void,
        handle_type: hipMemAllocationHandleType, flags: c_uint,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolExportPointer(
        export_data: *mut hipMemPoolPtrExportData, dev_ptr: *mut c_void,
    ) -> hipError_t;
    since (5, 1) fn hipMemPoolImportPointer(
        dev_ptr: *mut *mut c_void, mem_pool: hipMemPool_t,
        export_data: *mut hipMemPoolPtrExportData,
    ) -> hipError_t;
    since (4, 2) fn hipHostAlloc(ptr: *mut *mut c_void, size: usize, flags: c_uint) -> hipError_t;
    since (4, 2) fn hipHostGetDevicePointer(
        devPtr: *mut *mut c_void, hstPtr: *mut c_void, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipHostGetFlags(flagsPtr: *mut c_uint, hostPtr: *mut c_void) -> hipError_t;
    since (4, 2) fn hipHostRegister(
        hostPtr: *mut c_void, sizeBytes: usize, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipHostUnregister(hostPtr: *mut c_void) -> hipError_t;
    since (4, 2) fn hipMallocPitch(
        ptr: *mut *mut c_void, pitch: *mut usize, width: usize, height: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemAllocPitch(
        dptr: *mut hipDeviceptr_t, pitch: *mut usize, widthInBytes: usize, height: usize,
        elementSizeBytes: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipFree(ptr: *mut c_void) -> hipError_t;
    since (4, 2) fn hipFreeHost(ptr: *mut c_void) -> hipError_t;
    since (4, 2) fn hipHostFree(ptr: *mut c_void) -> hipError_t;
    since (4, 2) fn hipMemcpy(
        dst: *mut c_void, src: *const c_void, sizeBytes: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyWithStream(
        dst: *mut c_void, src: *const c_void, sizeBytes: usize, kind: hipMemcpyKind,
        stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyHtoD(
        dst: hipDeviceptr_t, src: *const c_void, sizeBytes: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyDtoH(
        dst: *mut c_void, src: hipDeviceptr_t, sizeBytes: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyDtoD(
        dst: hipDeviceptr_t, src: hipDeviceptr_t, sizeBytes: usize,
    ) -> hipError_t;
    since (6, 2) fn hipMemcpyAtoD(
        dstDevice: hipDeviceptr_t, srcArray: hipArray_t, srcOffset: usize, ByteCount: usize,
    ) -> hipError_t;
    since (6, 2) fn hipMemcpyDtoA(
        dstArray: hipArray_t, dstOffset: usize, srcDevice: hipDeviceptr_t, ByteCount: usize,
    ) -> hipError_t;
    since (6, 2) fn hipMemcpyAtoA(
        dstArray: hipArray_t, dstOffset: usize, srcArray: hipArray_t, srcOffset: usize,
        ByteCount: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyHtoDAsync(
        dst: hipDeviceptr_t, src: *const c_void, sizeBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyDtoHAsync(
        dst: *mut c_void, src: hipDeviceptr_t, sizeBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyDtoDAsync(
        dst: hipDeviceptr_t, src: hipDeviceptr_t, sizeBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (6, 2) fn hipMemcpyAtoHAsync(
        dstHost: *mut c_void, srcArray: hipArray_t, srcOffset: usize, ByteCount: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (6, 2) fn hipMemcpyHtoAAsync(
        dstArray: hipArray_t, dstOffset: usize, srcHost: *const c_void, ByteCount: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipModuleGetGlobal(
        dptr: *mut hipDeviceptr_t, bytes: *mut usize, hmod: hipModule_t, name: *const c_char,
    ) -> hipError_t;
    since (4, 2) fn hipGetSymbolAddress(
        devPtr: *mut *mut c_void, symbol: *const c_void,
    ) -> hipError_t;
    since (4, 2) fn hipGetSymbolSize(size: *mut usize, symbol: *const c_void) -> hipError_t;
    since (6, 1) fn hipGetProcAddress(
        symbol: *const c_char, pfn: *mut *mut c_void, hipVersion: c_int, flags: u64,
        symbolStatus: *mut hipDriverProcAddressQueryResult,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyToSymbol(
        symbol: *const c_void, src: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyToSymbolAsync(
        symbol: *const c_void, src: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyFromSymbol(
        dst: *mut c_void, symbol: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyFromSymbolAsync(
        dst: *mut c_void, symbol: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyAsync(
        dst: *mut c_void, src: *const c_void, sizeBytes: usize, kind: hipMemcpyKind,
        stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemset(dst: *mut c_void, value: c_int, sizeBytes: usize) -> hipError_t;
    since (4, 2) fn hipMemsetD8(dest: hipDeviceptr_t, value: c_uchar, count: usize) -> hipError_t;
    since (4, 2) fn hipMemsetD8Async(
        dest: hipDeviceptr_t, value: c_uchar, count: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemsetD16(dest: hipDeviceptr_t, value: c_ushort, count: usize) -> hipError_t;
    since (4, 2) fn hipMemsetD16Async(
        dest: hipDeviceptr_t, value: c_ushort, count: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemsetD32(dest: hipDeviceptr_t, value: c_int, count: usize) -> hipError_t;
    since (4, 2) fn hipMemsetAsync(
        dst: *mut c_void, value: c_int, sizeBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemsetD32Async(
        dst: hipDeviceptr_t, value: c_int, count: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemset2D(
        dst: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemset2DAsync(
        dst: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemset3D(
        pitchedDevPtr: hipPitchedPtr, value: c_int, extent: hipExtent,
    ) -> hipError_t;
    since (4, 2) fn hipMemset3DAsync(
        pitchedDevPtr: hipPitchedPtr, value: c_int, extent: hipExtent, stream: hipStream_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemsetD2D8(
        dst: hipDeviceptr_t, dstPitch: usize, value: c_uchar, width: usize, height: usize,
    ) -> hipError_t;
    since (7, 1) fn hipMemsetD2D8Async(
        dst: hipDeviceptr_t, dstPitch: usize, value: c_uchar, width: usize, height: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemsetD2D16(
        dst: hipDeviceptr_t, dstPitch: usize, value: c_ushort, width: usize, height: usize,
    ) -> hipError_t;
    since (7, 1) fn hipMemsetD2D16Async(
        dst: hipDeviceptr_t, dstPitch: usize, value: c_ushort, width: usize, height: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemsetD2D32(
        dst: hipDeviceptr_t, dstPitch: usize, value: c_uint, width: usize, height: usize,
    ) -> hipError_t;
    since (7, 1) fn hipMemsetD2D32Async(
        dst: hipDeviceptr_t, dstPitch: usize, value: c_uint, width: usize, height: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemGetInfo(free: *mut usize, total: *mut usize) -> hipError_t;
    since (4, 2) fn hipMemPtrGetInfo(ptr: *mut c_void, size: *mut usize) -> hipError_t;
    since (4, 2) fn hipMallocArray(
        array: *mut hipArray_t, desc: *const hipChannelFormatDesc, width: usize, height: usize,
        flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipArrayCreate(
        pHandle: *mut hipArray_t, pAllocateArray: *const HIP_ARRAY_DESCRIPTOR,
    ) -> hipError_t;
    since (4, 3) fn hipArrayDestroy(array: hipArray_t) -> hipError_t;
    since (4, 2) fn hipArray3DCreate(
        array: *mut hipArray_t, pAllocateArray: *const HIP_ARRAY3D_DESCRIPTOR,
    ) -> hipError_t;
    since (4, 2) fn hipMalloc3D(pitchedDevPtr: *mut hipPitchedPtr, extent: hipExtent) -> hipError_t;
    since (4, 2) fn hipFreeArray(array: hipArray_t) -> hipError_t;
    since (4, 2) fn hipMalloc3DArray(
        array: *mut hipArray_t, desc: *const hipChannelFormatDesc, extent: hipExtent, flags: c_uint,
    ) -> hipError_t;
    since (5, 6) fn hipArrayGetInfo(
        desc: *mut hipChannelFormatDesc, extent: *mut hipExtent, flags: *mut c_uint,
        array: hipArray_t,
    ) -> hipError_t;
    since (5, 6) fn hipArrayGetDescriptor(
        pArrayDescriptor: *mut HIP_ARRAY_DESCRIPTOR, array: hipArray_t,
    ) -> hipError_t;
    since (5, 6) fn hipArray3DGetDescriptor(
        pArrayDescriptor: *mut HIP_ARRAY3D_DESCRIPTOR, array: hipArray_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpy2D(
        dst: *mut c_void, dpitch: usize, src: *const c_void, spitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (6, 0) fn hipMemcpyParam2D(pCopy: *const hip_Memcpy2D) -> hipError_t;
    since (6, 0) fn hipMemcpyParam2DAsync(
        pCopy: *const hip_Memcpy2D, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpy2DAsync(
        dst: *mut c_void, dpitch: usize, src: *const c_void, spitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpy2DToArray(
        dst: hipArray_t, wOffset: usize, hOffset: usize, src: *const c_void, spitch: usize,
        width: usize, height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 3) fn hipMemcpy2DToArrayAsync(
        dst: hipArray_t, wOffset: usize, hOffset: usize, src: *const c_void, spitch: usize,
        width: usize, height: usize, kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (6, 2) fn hipMemcpy2DArrayToArray(
        dst: hipArray_t, wOffsetDst: usize, hOffsetDst: usize, src: hipArray_const_t,
        wOffsetSrc: usize, hOffsetSrc: usize, width: usize, height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpy2DFromArray(
        dst: *mut c_void, dpitch: usize, src: hipArray_const_t, wOffset: usize, hOffset: usize,
        width: usize, height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpy2DFromArrayAsync(
        dst: *mut c_void, dpitch: usize, src: hipArray_const_t, wOffset: usize, hOffset: usize,
        width: usize, height: usize, kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyAtoH(
        dst: *mut c_void, srcArray: hipArray_t, srcOffset: usize, count: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyHtoA(
        dstArray: hipArray_t, dstOffset: usize, srcHost: *const c_void, count: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpy3D(p: *const hipMemcpy3DParms) -> hipError_t;
    since (4, 2) fn hipMemcpy3DAsync(p: *const hipMemcpy3DParms, stream: hipStream_t) -> hipError_t;
    since (6, 0) fn hipDrvMemcpy3D(pCopy: *const HIP_MEMCPY3D) -> hipError_t;
    since (6, 0) fn hipDrvMemcpy3DAsync(
        pCopy: *const HIP_MEMCPY3D, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipMemGetAddressRange(
        pbase: *mut hipDeviceptr_t, psize: *mut usize, dptr: hipDeviceptr_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemcpyBatchAsync(
        dsts: *mut *mut c_void, srcs: *mut *mut c_void, sizes: *mut usize, count: usize,
        attrs: *mut hipMemcpyAttributes, attrsIdxs: *mut usize, numAttrs: usize,
        failIdx: *mut usize, stream: hipStream_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemcpy3DBatchAsync(
        numOps: usize, opList: *mut hipMemcpy3DBatchOp, failIdx: *mut usize, flags: c_ulonglong,
        stream: hipStream_t,
    ) -> hipError_t;
    since (7, 1) fn hipMemcpy3DPeer(p: *mut hipMemcpy3DPeerParms) -> hipError_t;
    since (7, 1) fn hipMemcpy3DPeerAsync(
        p: *mut hipMemcpy3DPeerParms, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceCanAccessPeer(
        canAccessPeer: *mut c_int, deviceId: c_int, peerDeviceId: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipDeviceEnablePeerAccess(peerDeviceId: c_int, flags: c_uint) -> hipError_t;
    since (4, 2) fn hipDeviceDisablePeerAccess(peerDeviceId: c_int) -> hipError_t;
    since (4, 2) fn hipMemcpyPeer(
        dst: *mut c_void, dstDeviceId: c_int, src: *const c_void, srcDeviceId: c_int,
        sizeBytes: usize,
    ) -> hipError_t;
    since (4, 2) fn hipMemcpyPeerAsync(
        dst: *mut c_void, dstDeviceId: c_int, src: *const c_void, srcDevice: c_int,
        sizeBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipDevicePrimaryCtxRetain(pctx: *mut hipCtx_t, dev: hipDevice_t) -> hipError_t;
    since (7, 1) fn hipModuleLoadFatBinary(
        module: *mut hipModule_t, fatbin: *const c_void,
    ) -> hipError_t;
    since (4, 2) fn hipModuleLoad(module: *mut hipModule_t, fname: *const c_char) -> hipError_t;
    since (4, 2) fn hipModuleUnload(module: hipModule_t) -> hipError_t;
    since (4, 2) fn hipModuleGetFunction(
        function: *mut hipFunction_t, module: hipModule_t, kname: *const c_char,
    ) -> hipError_t;
    since (7, 1) fn hipModuleGetFunctionCount(count: *mut c_uint, mod_: hipModule_t) -> hipError_t;
    since (7, 2) fn hipLibraryLoadData(
        library: *mut hipLibrary_t, code: *const c_void, jitOptions: *mut hipJitOption,
        jitOptionsValues: *mut *mut c_void, numJitOptions: c_uint,
        libraryOptions: *mut hipLibraryOption, libraryOptionValues: *mut *mut c_void,
        numLibraryOptions: c_uint,
    ) -> hipError_t;
    since (7, 2) fn hipLibraryLoadFromFile(
        library: *mut hipLibrary_t, fileName: *const c_char, jitOptions: *mut hipJitOption,
        jitOptionsValues: *mut *mut c_void, numJitOptions: c_uint,
        libraryOptions: *mut hipLibraryOption, libraryOptionValues: *mut *mut c_void,
        numLibraryOptions: c_uint,
    ) -> hipError_t;
    since (7, 2) fn hipLibraryUnload(library: hipLibrary_t) -> hipError_t;
    since (7, 2) fn hipLibraryGetKernel(
        pKernel: *mut hipKernel_t, library: hipLibrary_t, name: *const c_char,
    ) -> hipError_t;
    since (7, 2) fn hipLibraryGetKernelCount(
        count: *mut c_uint, library: hipLibrary_t,
    ) -> hipError_t;
    since (7, 2) fn hipLibraryEnumerateKernels(
        kernels: *mut hipKernel_t, numKernels: c_uint, library: hipLibrary_t,
    ) -> hipError_t;
    since (7, 2) fn hipKernelGetLibrary(
        library: *mut hipLibrary_t, kernel: hipKernel_t,
    ) -> hipError_t;
    since (7, 2) fn hipKernelGetName(name: *mut *const c_char, kernel: hipKernel_t) -> hipError_t;
    since (4, 2) fn hipFuncGetAttributes(
        attr: *mut hipFuncAttributes, func: *const c_void,
    ) -> hipError_t;
    since (4, 2) fn hipFuncGetAttribute(
        value: *mut c_int, attrib: hipFunction_attribute, hfunc: hipFunction_t,
    ) -> hipError_t;
    since (6, 2) fn hipGetFuncBySymbol(
        functionPtr: *mut hipFunction_t, symbolPtr: *const c_void,
    ) -> hipError_t;
    since (7, 1) fn hipGetDriverEntryPoint(
        symbol: *const c_char, funcPtr: *mut *mut c_void, flags: c_ulonglong,
        driverStatus: *mut hipDriverEntryPointQueryResult,
    ) -> hipError_t;
    since (4, 2) fn hipModuleGetTexRef(
        texRef: *mut *mut textureReference, hmod: hipModule_t, name: *const c_char,
    ) -> hipError_t;
    since (4, 2) fn hipModuleLoadData(module: *mut hipModule_t, image: *const c_void) -> hipError_t;
    since (4, 2) fn hipModuleLoadDataEx(
        module: *mut hipModule_t, image: *const c_void, numOptions: c_uint,
        options: *mut hipJitOption, optionValues: *mut *mut c_void,
    ) -> hipError_t;
    since (6, 4) fn hipLinkAddData(
        state: hipLinkState_t, type_: hipJitInputType, data: *mut c_void, size: usize,
        name: *const c_char, numOptions: c_uint, options: *mut hipJitOption,
        optionValues: *mut *mut c_void,
    ) -> hipError_t;
    since (6, 4) fn hipLinkAddFile(
        state: hipLinkState_t, type_: hipJitInputType, path: *const c_char, numOptions: c_uint,
        options: *mut hipJitOption, optionValues: *mut *mut c_void,
    ) -> hipError_t;
    since (6, 4) fn hipLinkComplete(
        state: hipLinkState_t, hipBinOut: *mut *mut c_void, sizeOut: *mut usize,
    ) -> hipError_t;
    since (6, 4) fn hipLinkCreate(
        numOptions: c_uint, options: *mut hipJitOption, optionValues: *mut *mut c_void,
        stateOut: *mut hipLinkState_t,
    ) -> hipError_t;
    since (6, 4) fn hipLinkDestroy(state: hipLinkState_t) -> hipError_t;
    since (4, 2) fn hipModuleLaunchKernel(
        f: hipFunction_t, gridDimX: c_uint, gridDimY: c_uint, gridDimZ: c_uint, blockDimX: c_uint,
        blockDimY: c_uint, blockDimZ: c_uint, sharedMemBytes: c_uint, stream: hipStream_t,
        kernelParams: *mut *mut c_void, extra: *mut *mut c_void,
    ) -> hipError_t;
    since (5, 5) fn hipModuleLaunchCooperativeKernel(
        f: hipFunction_t, gridDimX: c_uint, gridDimY: c_uint, gridDimZ: c_uint, blockDimX: c_uint,
        blockDimY: c_uint, blockDimZ: c_uint, sharedMemBytes: c_uint, stream: hipStream_t,
        kernelParams: *mut *mut c_void,
    ) -> hipError_t;
    since (5, 5) fn hipModuleLaunchCooperativeKernelMultiDevice(
        launchParamsList: *mut hipFunctionLaunchParams, numDevices: c_uint, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipLaunchCooperativeKernel(
        f: *const c_void, gridDim: dim3, blockDimX: dim3, kernelParams: *mut *mut c_void,
        sharedMemBytes: c_uint, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipLaunchCooperativeKernelMultiDevice(
        launchParamsList: *mut hipLaunchParams, numDevices: c_int, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipExtLaunchMultiKernelMultiDevice(
        launchParamsList: *mut hipLaunchParams, numDevices: c_int, flags: c_uint,
    ) -> hipError_t;
    since (7, 0) fn hipLaunchKernelExC(
        config: *const hipLaunchConfig_t, fPtr: *const c_void, args: *mut *mut c_void,
    ) -> hipError_t;
    since (7, 0) fn hipDrvLaunchKernelEx(
        config: *const HIP_LAUNCH_CONFIG, f: hipFunction_t, params: *mut *mut c_void,
        extra: *mut *mut c_void,
    ) -> hipError_t;
    since (7, 0) fn hipMemGetHandleForAddressRange(
        handle: *mut c_void, dptr: hipDeviceptr_t, size: usize, handleType: hipMemRangeHandleType,
        flags: c_ulonglong,
    ) -> hipError_t;
    since (4, 2) fn hipModuleOccupancyMaxPotentialBlockSize(
        gridSize: *mut c_int, blockSize: *mut c_int, f: hipFunction_t, dynSharedMemPerBlk: usize,
        blockSizeLimit: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipModuleOccupancyMaxPotentialBlockSizeWithFlags(
        gridSize: *mut c_int, blockSize: *mut c_int, f: hipFunction_t, dynSharedMemPerBlk: usize,
        blockSizeLimit: c_int, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
        numBlocks: *mut c_int, f: hipFunction_t, blockSize: c_int, dynSharedMemPerBlk: usize,
    ) -> hipError_t;
    since (4, 2) fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        numBlocks: *mut c_int, f: hipFunction_t, blockSize: c_int, dynSharedMemPerBlk: usize,
        flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipOccupancyMaxActiveBlocksPerMultiprocessor(
        numBlocks: *mut c_int, f: *const c_void, blockSize: c_int, dynSharedMemPerBlk: usize,
    ) -> hipError_t;
    since (4, 2) fn hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        numBlocks: *mut c_int, f: *const c_void, blockSize: c_int, dynSharedMemPerBlk: usize,
        flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipOccupancyMaxPotentialBlockSize(
        gridSize: *mut c_int, blockSize: *mut c_int, f: *const c_void, dynSharedMemPerBlk: usize,
        blockSizeLimit: c_int,
    ) -> hipError_t;
    since (7, 2) fn hipOccupancyAvailableDynamicSMemPerBlock(
        dynamicSmemSize: *mut usize, f: *const c_void, numBlocks: c_int, blockSize: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipConfigureCall(
        gridDim: dim3, blockDim: dim3, sharedMem: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipSetupArgument(arg: *const c_void, size: usize, offset: usize) -> hipError_t;
    since (4, 2) fn hipLaunchByPtr(func: *const c_void) -> hipError_t;
    since (4, 2) fn __hipPushCallConfiguration(
        gridDim: dim3, blockDim: dim3, sharedMem: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn __hipPopCallConfiguration(
        gridDim: *mut dim3, blockDim: *mut dim3, sharedMem: *mut usize, stream: *mut hipStream_t,
    ) -> hipError_t;
    since (4, 2) fn hipLaunchKernel(
        function_address: *const c_void, numBlocks: dim3, dimBlocks: dim3, args: *mut *mut c_void,
        sharedMemBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipLaunchHostFunc(
        stream: hipStream_t, fn_: hipHostFn_t, userData: *mut c_void,
    ) -> hipError_t;
    since (6, 0) fn hipDrvMemcpy2DUnaligned(pCopy: *const hip_Memcpy2D) -> hipError_t;
    since (4, 2) fn hipExtLaunchKernel(
        function_address: *const c_void, numBlocks: dim3, dimBlocks: dim3, args: *mut *mut c_void,
        sharedMemBytes: usize, stream: hipStream_t, startEvent: hipEvent_t, stopEvent: hipEvent_t,
        flags: c_int,
    ) -> hipError_t;
    since (4, 2) fn hipCreateTextureObject(
        pTexObject: *mut hipTextureObject_t, pResDesc: *const hipResourceDesc,
        pTexDesc: *const hipTextureDesc, pResViewDesc: *const hipResourceViewDesc,
    ) -> hipError_t;
    since (4, 2) fn hipDestroyTextureObject(textureObject: hipTextureObject_t) -> hipError_t;
    since (4, 2) fn hipGetChannelDesc(
        desc: *mut hipChannelFormatDesc, array: hipArray_const_t,
    ) -> hipError_t;
    since (4, 2) fn hipGetTextureObjectResourceDesc(
        pResDesc: *mut hipResourceDesc, textureObject: hipTextureObject_t,
    ) -> hipError_t;
    since (4, 2) fn hipGetTextureObjectResourceViewDesc(
        pResViewDesc: *mut hipResourceViewDesc, textureObject: hipTextureObject_t,
    ) -> hipError_t;
    since (4, 2) fn hipGetTextureObjectTextureDesc(
        pTexDesc: *mut hipTextureDesc, textureObject: hipTextureObject_t,
    ) -> hipError_t;
    since (4, 2) fn hipTexObjectCreate(
        pTexObject: *mut hipTextureObject_t, pResDesc: *const HIP_RESOURCE_DESC,
        pTexDesc: *const HIP_TEXTURE_DESC, pResViewDesc: *const HIP_RESOURCE_VIEW_DESC,
    ) -> hipError_t;
    since (4, 2) fn hipTexObjectDestroy(texObject: hipTextureObject_t) -> hipError_t;
    since (4, 2) fn hipTexObjectGetResourceDesc(
        pResDesc: *mut HIP_RESOURCE_DESC, texObject: hipTextureObject_t,
    ) -> hipError_t;
    since (4, 2) fn hipTexObjectGetResourceViewDesc(
        pResViewDesc: *mut HIP_RESOURCE_VIEW_DESC, texObject: hipTextureObject_t,
    ) -> hipError_t;
    since (4, 2) fn hipTexObjectGetTextureDesc(
        pTexDesc: *mut HIP_TEXTURE_DESC, texObject: hipTextureObject_t,
    ) -> hipError_t;
    since (4, 2) fn hipMallocMipmappedArray(
        mipmappedArray: *mut hipMipmappedArray_t, desc: *const hipChannelFormatDesc,
        extent: hipExtent, numLevels: c_uint, flags: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipFreeMipmappedArray(mipmappedArray: hipMipmappedArray_t) -> hipError_t;
    since (4, 2) fn hipGetMipmappedArrayLevel(
        levelArray: *mut hipArray_t, mipmappedArray: hipMipmappedArray_const_t, level: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipMipmappedArrayCreate(
        pHandle: *mut hipMipmappedArray_t, pMipmappedArrayDesc: *mut HIP_ARRAY3D_DESCRIPTOR,
        numMipmapLevels: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipMipmappedArrayDestroy(hMipmappedArray: hipMipmappedArray_t) -> hipError_t;
    since (4, 2) fn hipMipmappedArrayGetLevel(
        pLevelArray: *mut hipArray_t, hMipMappedArray: hipMipmappedArray_t, level: c_uint,
    ) -> hipError_t;
    since (4, 2) fn hipApiName(id: u32) -> *const c_char;
    since (4, 2) fn hipKernelNameRef(f: hipFunction_t) -> *const c_char;
    since (4, 2) fn hipKernelNameRefByPtr(
        hostFunction: *const c_void, stream: hipStream_t,
    ) -> *const c_char;
    since (4, 2) fn hipGetStreamDeviceId(stream: hipStream_t) -> c_int;
    since (4, 3) fn hipStreamBeginCapture(
        stream: hipStream_t, mode: hipStreamCaptureMode,
    ) -> hipError_t;
    since (6, 1) fn hipStreamBeginCaptureToGraph(
        stream: hipStream_t, graph: hipGraph_t, dependencies: *const hipGraphNode_t,
        dependencyData: *const hipGraphEdgeData, numDependencies: usize, mode: hipStreamCaptureMode,
    ) -> hipError_t;
    since (4, 3) fn hipStreamEndCapture(stream: hipStream_t, pGraph: *mut hipGraph_t) -> hipError_t;
    since (4, 5) fn hipStreamGetCaptureInfo(
        stream: hipStream_t, pCaptureStatus: *mut hipStreamCaptureStatus, pId: *mut c_ulonglong,
    ) -> hipError_t;
    since (4, 5) fn hipStreamGetCaptureInfo_v2(
        stream: hipStream_t, captureStatus_out: *mut hipStreamCaptureStatus,
        id_out: *mut c_ulonglong, graph_out: *mut hipGraph_t,
        dependencies_out: *mut *const hipGraphNode_t, numDependencies_out: *mut usize,
    ) -> hipError_t;
    since (4, 3) fn hipStreamIsCapturing(
        stream: hipStream_t, pCaptureStatus: *mut hipStreamCaptureStatus,
    ) -> hipError_t;
    since (4, 5) fn hipStreamUpdateCaptureDependencies(
        stream: hipStream_t, dependencies: *mut hipGraphNode_t, numDependencies: usize,
        flags: c_uint,
    ) -> hipError_t;
    since (5, 0) fn hipThreadExchangeStreamCaptureMode(
        mode: *mut hipStreamCaptureMode,
    ) -> hipError_t;
    since (4, 3) fn hipGraphCreate(pGraph: *mut hipGraph_t, flags: c_uint) -> hipError_t;
    since (4, 3) fn hipGraphDestroy(graph: hipGraph_t) -> hipError_t;
    since (4, 4) fn hipGraphAddDependencies(
        graph: hipGraph_t, from: *const hipGraphNode_t, to: *const hipGraphNode_t,
        numDependencies: usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphRemoveDependencies(
        graph: hipGraph_t, from: *const hipGraphNode_t, to: *const hipGraphNode_t,
        numDependencies: usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphGetEdges(
        graph: hipGraph_t, from: *mut hipGraphNode_t, to: *mut hipGraphNode_t, numEdges: *mut usize,
    ) -> hipError_t;
    since (4, 4) fn hipGraphGetNodes(
        graph: hipGraph_t, nodes: *mut hipGraphNode_t, numNodes: *mut usize,
    ) -> hipError_t;
    since (4, 4) fn hipGraphGetRootNodes(
        graph: hipGraph_t, pRootNodes: *mut hipGraphNode_t, pNumRootNodes: *mut usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphNodeGetDependencies(
        node: hipGraphNode_t, pDependencies: *mut hipGraphNode_t, pNumDependencies: *mut usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphNodeGetDependentNodes(
        node: hipGraphNode_t, pDependentNodes: *mut hipGraphNode_t, pNumDependentNodes: *mut usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphNodeGetType(
        node: hipGraphNode_t, pType: *mut hipGraphNodeType,
    ) -> hipError_t;
    since (4, 5) fn hipGraphDestroyNode(node: hipGraphNode_t) -> hipError_t;
    since (4, 5) fn hipGraphClone(
        pGraphClone: *mut hipGraph_t, originalGraph: hipGraph_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphNodeFindInClone(
        pNode: *mut hipGraphNode_t, originalNode: hipGraphNode_t, clonedGraph: hipGraph_t,
    ) -> hipError_t;
    since (4, 3) fn hipGraphInstantiate(
        pGraphExec: *mut hipGraphExec_t, graph: hipGraph_t, pErrorNode: *mut hipGraphNode_t,
        pLogBuffer: *mut c_char, bufferSize: usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphInstantiateWithFlags(
        pGraphExec: *mut hipGraphExec_t, graph: hipGraph_t, flags: c_ulonglong,
    ) -> hipError_t;
    since (6, 1) fn hipGraphInstantiateWithParams(
        pGraphExec: *mut hipGraphExec_t, graph: hipGraph_t,
        instantiateParams: *mut hipGraphInstantiateParams,
    ) -> hipError_t;
    since (4, 3) fn hipGraphLaunch(graphExec: hipGraphExec_t, stream: hipStream_t) -> hipError_t;
    since (5, 3) fn hipGraphUpload(graphExec: hipGraphExec_t, stream: hipStream_t) -> hipError_t;
    since (6, 0) fn hipGraphAddNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, nodeParams: *mut hipGraphNodeParams,
    ) -> hipError_t;
    since (6, 4) fn hipGraphExecGetFlags(
        graphExec: hipGraphExec_t, flags: *mut c_ulonglong,
    ) -> hipError_t;
    since (6, 4) fn hipGraphNodeSetParams(
        node: hipGraphNode_t, nodeParams: *mut hipGraphNodeParams,
    ) -> hipError_t;
    since (6, 2) fn hipGraphExecNodeSetParams(
        graphExec: hipGraphExec_t, node: hipGraphNode_t, nodeParams: *mut hipGraphNodeParams,
    ) -> hipError_t;
    since (4, 3) fn hipGraphExecDestroy(graphExec: hipGraphExec_t) -> hipError_t;
    since (4, 5) fn hipGraphExecUpdate(
        hGraphExec: hipGraphExec_t, hGraph: hipGraph_t, hErrorNode_out: *mut hipGraphNode_t,
        updateResult_out: *mut hipGraphExecUpdateResult,
    ) -> hipError_t;
    since (4, 3) fn hipGraphAddKernelNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, pNodeParams: *const hipKernelNodeParams,
    ) -> hipError_t;
    since (4, 4) fn hipGraphKernelNodeGetParams(
        node: hipGraphNode_t, pNodeParams: *mut hipKernelNodeParams,
    ) -> hipError_t;
    since (4, 4) fn hipGraphKernelNodeSetParams(
        node: hipGraphNode_t, pNodeParams: *const hipKernelNodeParams,
    ) -> hipError_t;
    since (4, 4) fn hipGraphExecKernelNodeSetParams(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, pNodeParams: *const hipKernelNodeParams,
    ) -> hipError_t;
    since (6, 0) fn hipDrvGraphAddMemcpyNode(
        phGraphNode: *mut hipGraphNode_t, hGraph: hipGraph_t, dependencies: *const hipGraphNode_t,
        numDependencies: usize, copyParams: *const HIP_MEMCPY3D, ctx: hipCtx_t,
    ) -> hipError_t;
    since (4, 3) fn hipGraphAddMemcpyNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, pCopyParams: *const hipMemcpy3DParms,
    ) -> hipError_t;
    since (4, 4) fn hipGraphMemcpyNodeGetParams(
        node: hipGraphNode_t, pNodeParams: *mut hipMemcpy3DParms,
    ) -> hipError_t;
    since (4, 4) fn hipGraphMemcpyNodeSetParams(
        node: hipGraphNode_t, pNodeParams: *const hipMemcpy3DParms,
    ) -> hipError_t;
    since (7, 0) fn hipGraphKernelNodeSetAttribute(
        hNode: hipGraphNode_t, attr: hipLaunchAttributeID, value: *const hipLaunchAttributeValue,
    ) -> hipError_t;
    since (7, 0) fn hipGraphKernelNodeGetAttribute(
        hNode: hipGraphNode_t, attr: hipLaunchAttributeID, value: *mut hipLaunchAttributeValue,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecMemcpyNodeSetParams(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, pNodeParams: *mut hipMemcpy3DParms,
    ) -> hipError_t;
    since (4, 3) fn hipGraphAddMemcpyNode1D(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, dst: *mut c_void, src: *const c_void, count: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphMemcpyNodeSetParams1D(
        node: hipGraphNode_t, dst: *mut c_void, src: *const c_void, count: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecMemcpyNodeSetParams1D(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, dst: *mut c_void, src: *const c_void,
        count: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphAddMemcpyNodeFromSymbol(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, dst: *mut c_void, symbol: *const c_void, count: usize,
        offset: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphMemcpyNodeSetParamsFromSymbol(
        node: hipGraphNode_t, dst: *mut c_void, symbol: *const c_void, count: usize, offset: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecMemcpyNodeSetParamsFromSymbol(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, dst: *mut c_void, symbol: *const c_void,
        count: usize, offset: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphAddMemcpyNodeToSymbol(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, symbol: *const c_void, src: *const c_void, count: usize,
        offset: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphMemcpyNodeSetParamsToSymbol(
        node: hipGraphNode_t, symbol: *const c_void, src: *const c_void, count: usize,
        offset: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecMemcpyNodeSetParamsToSymbol(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, symbol: *const c_void, src: *const c_void,
        count: usize, offset: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (4, 3) fn hipGraphAddMemsetNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, pMemsetParams: *const hipMemsetParams,
    ) -> hipError_t;
    since (4, 4) fn hipGraphMemsetNodeGetParams(
        node: hipGraphNode_t, pNodeParams: *mut hipMemsetParams,
    ) -> hipError_t;
    since (4, 4) fn hipGraphMemsetNodeSetParams(
        node: hipGraphNode_t, pNodeParams: *const hipMemsetParams,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecMemsetNodeSetParams(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, pNodeParams: *const hipMemsetParams,
    ) -> hipError_t;
    since (4, 5) fn hipGraphAddHostNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, pNodeParams: *const hipHostNodeParams,
    ) -> hipError_t;
    since (4, 5) fn hipGraphHostNodeGetParams(
        node: hipGraphNode_t, pNodeParams: *mut hipHostNodeParams,
    ) -> hipError_t;
    since (4, 5) fn hipGraphHostNodeSetParams(
        node: hipGraphNode_t, pNodeParams: *const hipHostNodeParams,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecHostNodeSetParams(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, pNodeParams: *const hipHostNodeParams,
    ) -> hipError_t;
    since (4, 5) fn hipGraphAddChildGraphNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, childGraph: hipGraph_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphChildGraphNodeGetGraph(
        node: hipGraphNode_t, pGraph: *mut hipGraph_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecChildGraphNodeSetParams(
        hGraphExec: hipGraphExec_t, node: hipGraphNode_t, childGraph: hipGraph_t,
    ) -> hipError_t;
    since (4, 4) fn hipGraphAddEmptyNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize,
    ) -> hipError_t;
    since (4, 5) fn hipGraphAddEventRecordNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, event: hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphEventRecordNodeGetEvent(
        node: hipGraphNode_t, event_out: *mut hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphEventRecordNodeSetEvent(
        node: hipGraphNode_t, event: hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecEventRecordNodeSetEvent(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t, event: hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphAddEventWaitNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, event: hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphEventWaitNodeGetEvent(
        node: hipGraphNode_t, event_out: *mut hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphEventWaitNodeSetEvent(
        node: hipGraphNode_t, event: hipEvent_t,
    ) -> hipError_t;
    since (4, 5) fn hipGraphExecEventWaitNodeSetEvent(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t, event: hipEvent_t,
    ) -> hipError_t;
    since (5, 5) fn hipGraphAddMemAllocNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, pNodeParams: *mut hipMemAllocNodeParams,
    ) -> hipError_t;
    since (5, 5) fn hipGraphMemAllocNodeGetParams(
        node: hipGraphNode_t, pNodeParams: *mut hipMemAllocNodeParams,
    ) -> hipError_t;
    since (5, 5) fn hipGraphAddMemFreeNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, dev_ptr: *mut c_void,
    ) -> hipError_t;
    since (5, 5) fn hipGraphMemFreeNodeGetParams(
        node: hipGraphNode_t, dev_ptr: *mut c_void,
    ) -> hipError_t;
    since (4, 5) fn hipDeviceGetGraphMemAttribute(
        device: c_int, attr: hipGraphMemAttributeType, value: *mut c_void,
    ) -> hipError_t;
    since (4, 5) fn hipDeviceSetGraphMemAttribute(
        device: c_int, attr: hipGraphMemAttributeType, value: *mut c_void,
    ) -> hipError_t;
    since (4, 5) fn hipDeviceGraphMemTrim(device: c_int) -> hipError_t;
    since (5, 3) fn hipUserObjectCreate(
        object_out: *mut hipUserObject_t, ptr: *mut c_void, destroy: hipHostFn_t,
        initialRefcount: c_uint, flags: c_uint,
    ) -> hipError_t;
    since (5, 3) fn hipUserObjectRelease(object: hipUserObject_t, count: c_uint) -> hipError_t;
    since (5, 3) fn hipUserObjectRetain(object: hipUserObject_t, count: c_uint) -> hipError_t;
    since (5, 3) fn hipGraphRetainUserObject(
        graph: hipGraph_t, object: hipUserObject_t, count: c_uint, flags: c_uint,
    ) -> hipError_t;
    since (5, 3) fn hipGraphReleaseUserObject(
        graph: hipGraph_t, object: hipUserObject_t, count: c_uint,
    ) -> hipError_t;
    since (5, 3) fn hipGraphDebugDotPrint(
        graph: hipGraph_t, path: *const c_char, flags: c_uint,
    ) -> hipError_t;
    since (5, 3) fn hipGraphKernelNodeCopyAttributes(
        hSrc: hipGraphNode_t, hDst: hipGraphNode_t,
    ) -> hipError_t;
    since (5, 3) fn hipGraphNodeSetEnabled(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t, isEnabled: c_uint,
    ) -> hipError_t;
    since (5, 3) fn hipGraphNodeGetEnabled(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t, isEnabled: *mut c_uint,
    ) -> hipError_t;
    since (7, 0) fn hipGraphAddExternalSemaphoresWaitNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, nodeParams: *const hipExternalSemaphoreWaitNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphAddExternalSemaphoresSignalNode(
        pGraphNode: *mut hipGraphNode_t, graph: hipGraph_t, pDependencies: *const hipGraphNode_t,
        numDependencies: usize, nodeParams: *const hipExternalSemaphoreSignalNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphExternalSemaphoresSignalNodeSetParams(
        hNode: hipGraphNode_t, nodeParams: *const hipExternalSemaphoreSignalNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphExternalSemaphoresWaitNodeSetParams(
        hNode: hipGraphNode_t, nodeParams: *const hipExternalSemaphoreWaitNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphExternalSemaphoresSignalNodeGetParams(
        hNode: hipGraphNode_t, params_out: *mut hipExternalSemaphoreSignalNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphExternalSemaphoresWaitNodeGetParams(
        hNode: hipGraphNode_t, params_out: *mut hipExternalSemaphoreWaitNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphExecExternalSemaphoresSignalNodeSetParams(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t,
        nodeParams: *const hipExternalSemaphoreSignalNodeParams,
    ) -> hipError_t;
    since (7, 0) fn hipGraphExecExternalSemaphoresWaitNodeSetParams(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t,
        nodeParams: *const hipExternalSemaphoreWaitNodeParams,
    ) -> hipError_t;
    since (6, 0) fn hipDrvGraphMemcpyNodeGetParams(
        hNode: hipGraphNode_t, nodeParams: *mut HIP_MEMCPY3D,
    ) -> hipError_t;
    since (6, 0) fn hipDrvGraphMemcpyNodeSetParams(
        hNode: hipGraphNode_t, nodeParams: *const HIP_MEMCPY3D,
    ) -> hipError_t;
    since (7, 0) fn hipDrvGraphAddMemsetNode(
        phGraphNode: *mut hipGraphNode_t, hGraph: hipGraph_t, dependencies: *const hipGraphNode_t,
        numDependencies: usize, memsetParams: *const hipMemsetParams, ctx: hipCtx_t,
    ) -> hipError_t;
    since (6, 2) fn hipDrvGraphAddMemFreeNode(
        phGraphNode: *mut hipGraphNode_t, hGraph: hipGraph_t, dependencies: *const hipGraphNode_t,
        numDependencies: usize, dptr: hipDeviceptr_t,
    ) -> hipError_t;
    since (6, 2) fn hipDrvGraphExecMemcpyNodeSetParams(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t, copyParams: *const HIP_MEMCPY3D,
        ctx: hipCtx_t,
    ) -> hipError_t;
    since (7, 0) fn hipDrvGraphExecMemsetNodeSetParams(
        hGraphExec: hipGraphExec_t, hNode: hipGraphNode_t, memsetParams: *const hipMemsetParams,
        ctx: hipCtx_t,
    ) -> hipError_t;
    since (5, 1) fn hipMemAddressFree(devPtr: *mut c_void, size: usize) -> hipError_t;
    since (5, 1) fn hipMemAddressReserve(
        ptr: *mut *mut c_void, size: usize, alignment: usize, addr: *mut c_void, flags: c_ulonglong,
    ) -> hipError_t;
    since (5, 1) fn hipMemCreate(
        handle: *mut hipMemGenericAllocationHandle_t, size: usize,
        prop: *const hipMemAllocationProp, flags: c_ulonglong,
    ) -> hipError_t;
    since (5, 1) fn hipMemExportToShareableHandle(
        shareableHandle: *mut c_void, handle: hipMemGenericAllocationHandle_t,
        handleType: hipMemAllocationHandleType, flags: c_ulonglong,
    ) -> hipError_t;
    since (5, 1) fn hipMemGetAccess(
        flags: *mut c_ulonglong, location: *const hipMemLocation, ptr: *mut c_void,
    ) -> hipError_t;
    since (5, 1) fn hipMemGetAllocationGranularity(
        granularity: *mut usize, prop: *const hipMemAllocationProp,
        option: hipMemAllocationGranularity_flags,
    ) -> hipError_t;
    since (5, 1) fn hipMemGetAllocationPropertiesFromHandle(
        prop: *mut hipMemAllocationProp, handle: hipMemGenericAllocationHandle_t,
    ) -> hipError_t;
    since (5, 1) fn hipMemImportFromShareableHandle(
        handle: *mut hipMemGenericAllocationHandle_t, osHandle: *mut c_void,
        shHandleType: hipMemAllocationHandleType,
    ) -> hipError_t;
    since (5, 1) fn hipMemMap(
        ptr: *mut c_void, size: usize, offset: usize, handle: hipMemGenericAllocationHandle_t,
        flags: c_ulonglong,
    ) -> hipError_t;
    since (5, 1) fn hipMemMapArrayAsync(
        mapInfoList: *mut hipArrayMapInfo, count: c_uint, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 1) fn hipMemRelease(handle: hipMemGenericAllocationHandle_t) -> hipError_t;
    since (5, 1) fn hipMemRetainAllocationHandle(
        handle: *mut hipMemGenericAllocationHandle_t, addr: *mut c_void,
    ) -> hipError_t;
    since (5, 1) fn hipMemSetAccess(
        ptr: *mut c_void, size: usize, desc: *const hipMemAccessDesc, count: usize,
    ) -> hipError_t;
    since (5, 1) fn hipMemUnmap(ptr: *mut c_void, size: usize) -> hipError_t;
    since (4, 2) fn hipCreateSurfaceObject(
        pSurfObject: *mut hipSurfaceObject_t, pResDesc: *const hipResourceDesc,
    ) -> hipError_t;
    since (4, 2) fn hipDestroySurfaceObject(surfaceObject: hipSurfaceObject_t) -> hipError_t;
    since (5, 2) fn hipMemcpy_spt(
        dst: *mut c_void, src: *const c_void, sizeBytes: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpyToSymbol_spt(
        symbol: *const c_void, src: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpyFromSymbol_spt(
        dst: *mut c_void, symbol: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpy2D_spt(
        dst: *mut c_void, dpitch: usize, src: *const c_void, spitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpy2DFromArray_spt(
        dst: *mut c_void, dpitch: usize, src: hipArray_const_t, wOffset: usize, hOffset: usize,
        width: usize, height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpy3D_spt(p: *const hipMemcpy3DParms) -> hipError_t;
    since (5, 2) fn hipMemset_spt(dst: *mut c_void, value: c_int, sizeBytes: usize) -> hipError_t;
    since (5, 3) fn hipMemsetAsync_spt(
        dst: *mut c_void, value: c_int, sizeBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 2) fn hipMemset2D_spt(
        dst: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize,
    ) -> hipError_t;
    since (5, 3) fn hipMemset2DAsync_spt(
        dst: *mut c_void, pitch: usize, value: c_int, width: usize, height: usize,
        stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemset3DAsync_spt(
        pitchedDevPtr: hipPitchedPtr, value: c_int, extent: hipExtent, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 2) fn hipMemset3D_spt(
        pitchedDevPtr: hipPitchedPtr, value: c_int, extent: hipExtent,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpyAsync_spt(
        dst: *mut c_void, src: *const c_void, sizeBytes: usize, kind: hipMemcpyKind,
        stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpy3DAsync_spt(
        p: *const hipMemcpy3DParms, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpy2DAsync_spt(
        dst: *mut c_void, dpitch: usize, src: *const c_void, spitch: usize, width: usize,
        height: usize, kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpyFromSymbolAsync_spt(
        dst: *mut c_void, symbol: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpyToSymbolAsync_spt(
        symbol: *const c_void, src: *const c_void, sizeBytes: usize, offset: usize,
        kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpyFromArray_spt(
        dst: *mut c_void, src: hipArray_const_t, wOffsetSrc: usize, hOffset: usize, count: usize,
        kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 2) fn hipMemcpy2DToArray_spt(
        dst: hipArray_t, wOffset: usize, hOffset: usize, src: *const c_void, spitch: usize,
        width: usize, height: usize, kind: hipMemcpyKind,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpy2DFromArrayAsync_spt(
        dst: *mut c_void, dpitch: usize, src: hipArray_const_t, wOffsetSrc: usize,
        hOffsetSrc: usize, width: usize, height: usize, kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipMemcpy2DToArrayAsync_spt(
        dst: hipArray_t, wOffset: usize, hOffset: usize, src: *const c_void, spitch: usize,
        width: usize, height: usize, kind: hipMemcpyKind, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 2) fn hipStreamQuery_spt(stream: hipStream_t) -> hipError_t;
    since (5, 2) fn hipStreamSynchronize_spt(stream: hipStream_t) -> hipError_t;
    since (5, 2) fn hipStreamGetPriority_spt(
        stream: hipStream_t, priority: *mut c_int,
    ) -> hipError_t;
    since (5, 2) fn hipStreamWaitEvent_spt(
        stream: hipStream_t, event: hipEvent_t, flags: c_uint,
    ) -> hipError_t;
    since (5, 2) fn hipStreamGetFlags_spt(stream: hipStream_t, flags: *mut c_uint) -> hipError_t;
    since (5, 3) fn hipStreamAddCallback_spt(
        stream: hipStream_t, callback: hipStreamCallback_t, userData: *mut c_void, flags: c_uint,
    ) -> hipError_t;
    since (5, 2) fn hipEventRecord_spt(event: hipEvent_t, stream: hipStream_t) -> hipError_t;
    since (5, 2) fn hipLaunchCooperativeKernel_spt(
        f: *const c_void, gridDim: dim3, blockDim: dim3, kernelParams: *mut *mut c_void,
        sharedMemBytes: u32, hStream: hipStream_t,
    ) -> hipError_t;
    since (5, 2) fn hipLaunchKernel_spt(
        function_address: *const c_void, numBlocks: dim3, dimBlocks: dim3, args: *mut *mut c_void,
        sharedMemBytes: usize, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipGraphLaunch_spt(
        graphExec: hipGraphExec_t, stream: hipStream_t,
    ) -> hipError_t;
    since (5, 3) fn hipStreamBeginCapture_spt(
        stream: hipStream_t, mode: hipStreamCaptureMode,
    ) -> hipError_t;
    since (5, 3) fn hipStreamEndCapture_spt(
        stream: hipStream_t, pGraph: *mut hipGraph_t,
    ) -> hipError_t;
    since (5, 3) fn hipStreamIsCapturing_spt(
        stream: hipStream_t, pCaptureStatus: *mut hipStreamCaptureStatus,
    ) -> hipError_t;
    since (5, 3) fn hipStreamGetCaptureInfo_spt(
        stream: hipStream_t, pCaptureStatus: *mut hipStreamCaptureStatus, pId: *mut c_ulonglong,
    ) -> hipError_t;
    since (5, 3) fn hipStreamGetCaptureInfo_v2_spt(
        stream: hipStream_t, captureStatus_out: *mut hipStreamCaptureStatus,
        id_out: *mut c_ulonglong, graph_out: *mut hipGraph_t,
        dependencies_out: *mut *const hipGraphNode_t, numDependencies_out: *mut usize,
    ) -> hipError_t;
    since (5, 3) fn hipLaunchHostFunc_spt(
        stream: hipStream_t, fn_: hipHostFn_t, userData: *mut c_void,
    ) -> hipError_t;
    since (7, 1) fn hipGetDriverEntryPoint_spt(
        symbol: *const c_char, funcPtr: *mut *mut c_void, flags: c_ulonglong,
        status: *mut hipDriverEntryPointQueryResult,
    ) -> hipError_t;
    since (6, 0) fn hipGetDevicePropertiesR0000(
        prop: *mut hipDeviceProp_tR0000, device: c_int,
    ) -> hipError_t;
    since (6, 0) fn hipChooseDeviceR0000(
        device: *mut c_int, prop: *const hipDeviceProp_tR0000,
    ) -> hipError_t;
}
