//! The device: choosing it, asking about it, waiting for it and resetting it.

use super::{RUNTIME, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Queue, Session, device};
use crate::driver::contexts::{cuGetProcAddress_v2, reset_primary, use_primary};
use crate::status::valid;

/// The version of CUDA that the toolkit stands for.
pub(crate) const VERSION: c_int = 13000;

functions! {
    RUNTIME;
    fn cudaDriverGetVersion(version: Out<c_int>) { version.set(VERSION) }
    fn cudaRuntimeGetVersion(version: Out<c_int>) { version.set(VERSION) }

    fn cudaGetDeviceCount | hipGetDeviceCount (count: Out<c_int>) {
        count.set(device().is_ok().into()).and(device().map(drop))
    }
    fn cudaGetDevice | hipGetDevice (ordinal: Out<c_int>) { device().and_then(|_| ordinal.set(0)) }
    fn cudaSetDevice | hipSetDevice (ordinal: c_int) {
        Session::device(ordinal)?;
        use_primary();
        session().map(drop)
    }
    fn cudaInitDevice(ordinal: c_int, _device_flags: u32, _flags: u32) { Session::device(ordinal).and(session()).map(drop) }
    fn cudaChooseDevice(ordinal: Out<c_int>, _wanted: In<cudaDeviceProp>) { cudaGetDevice(ordinal) }

    fn cudaGetDeviceProperties(properties: Out<cudaDeviceProp>, ordinal: c_int) {
        properties.make(|| Session::properties(ordinal))
    }
    fn cudaDeviceGetAttribute(value: Out<c_int>, attribute: cudaDeviceAttr, ordinal: c_int) {
        value.make(|| Session::attribute(ordinal, attribute))
    }
    fn cudaDeviceGetPCIBusId | hipDeviceGetPCIBusId (text: Out<c_char>, room: c_int, ordinal: c_int) {
        text.set_text(&Session::bus_id(ordinal)?, room.max(0) as usize)
    }
    fn cudaDeviceGetStreamPriorityRange | hipDeviceGetStreamPriorityRange (least: Out<c_int>, most: Out<c_int>) {
        least.offer(0);
        most.offer(Queue::MOST_URGENT);
        Ok(())
    }

    fn cudaDeviceCanAccessPeer | hipDeviceCanAccessPeer (can: Out<c_int>, ordinal: c_int, peer: c_int) {
        Session::device(ordinal).and(Session::device(peer)).and_then(|_| can.set(0))
    }
    /// The one device has no peer.
    fn cudaDeviceEnablePeerAccess | hipDeviceEnablePeerAccess (_peer: c_int, _flags: u32) {
        Err(cudaErrorInvalidDevice)
    }
    fn cudaDeviceDisablePeerAccess | hipDeviceDisablePeerAccess (_peer: c_int) { Err(cudaErrorInvalidDevice) }

    fn cudaDeviceSynchronize | hipDeviceSynchronize | cudaThreadSynchronize () { session()?.synchronize() }
    fn cudaDeviceReset | hipDeviceReset | cudaThreadExit () {
        reset_primary();
        Ok(())
    }

    fn cudaDeviceGetLimit | hipDeviceGetLimit (value: Out<usize>, limit: cudaLimit) {
        value.make(|| session()?.limit(limit))
    }
    fn cudaDeviceSetLimit | hipDeviceSetLimit (limit: cudaLimit, value: usize) { session()?.set_limit(limit, value) }
    fn cudaGetDeviceFlags | hipGetDeviceFlags (flags: Out<u32>) {
        flags.make(|| Ok(session()?.hint("flags") as u32 | cudaDeviceMapHost))
    }
    fn cudaSetDeviceFlags | hipSetDeviceFlags (flags: u32) {
        session()?.set_hint("flags", flags as usize, cudaDeviceMask as usize)
    }
    fn cudaDeviceGetCacheConfig | hipDeviceGetCacheConfig (preference: Out<cudaFuncCache>) {
        preference.make(|| Ok(session()?.hint("cache") as c_int))
    }
    fn cudaDeviceSetCacheConfig | hipDeviceSetCacheConfig (preference: cudaFuncCache) {
        session()?.set_hint("cache", preference as usize, cudaFuncCachePreferEqual as usize)
    }
    fn cudaDeviceGetSharedMemConfig(banks: Out<cudaSharedMemConfig>) { banks.set(cudaSharedMemBankSizeFourByte) }
    fn cudaDeviceSetSharedMemConfig(banks: cudaSharedMemConfig) {
        valid((0..=cudaSharedMemBankSizeEightByte).contains(&banks))
    }
    /// These three speak to caches and profilers that we don't have.
    fn cudaCtxResetPersistingL2Cache() { Ok(()) }
    fn cudaProfilerStart | hipProfilerStart () { Ok(()) }
    fn cudaProfilerStop | hipProfilerStop () { Ok(()) }

    fn cudaGetDriverEntryPointByVersion(
        name: In<c_char>, function: Out<Pointer>, version: u32, flags: u64,
        found: Out<cudaDriverEntryPointQueryResult> = 0,
    ) {
        cuGetProcAddress_v2(name, function, version.min(VERSION as u32) as c_int, flags, found)
    }
}
