//! Loading code, and launching its kernels.

use super::DRIVER;
use super::contexts::{session, session_of};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Shape, Unit};
use crate::handle::Handle;
use crate::status::{Result, valid};
use anywarp_cc::Image;
use std::os::unix::ffi::OsStringExt as _;
use std::time::{Duration, Instant};

type CUoccupancyB2DSize = Option<unsafe extern "C" fn(c_int) -> usize>;

fn launch(
    function: CUfunction,
    shape: Shape,
    stream: CUstream,
    params: Out<Out<Void>>,
    extra: Out<Out<Void>>,
) -> Result {
    session_of(stream)?.submit(stream, function.get()?.launch(shape, params, extra)?)
}

fn load(module: Out<CUmodule>, image: Image<'_>) -> Result {
    module.make(|| Ok(Handle::new(Unit::load(&*session()?, &image.code()?)?)))
}

/// Writes the results of a load's options: logs that are empty, and the time that it took.
fn report(options: &[CUjit_option], values: Out<Out<Void>>, took: Duration) -> Result {
    // A number stands in its slot itself, in place of a pointer.
    let (slots, mut given) = (values.cast::<usize>(), options.iter().enumerate());
    given.try_for_each(|(at, &option)| match option {
        CU_JIT_WALL_TIME => slots.set_at(at, (took.as_secs_f32() * 1e3).to_bits() as usize),
        CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES | CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES => {
            // Each log's option has the number before that of its size.
            let log = options.iter().position(|&it| it == option - 1);
            if let (Some(log), 1..) = (log, slots.at(at)? as u32) {
                values.at(log)?.cast::<c_char>().offer(0);
            }
            slots.set_at(at, 0)
        }
        _ => Ok(()),
    })
}

functions! {
    DRIVER;
    fn cuModuleLoad(module: Out<CUmodule>, path: In<c_char>) {
        let bytes = std::fs::read(std::ffi::OsString::from_vec(path.bytes()?)).map_err(|_| cudaErrorFileNotFound)?;
        load(module, Image::of(&bytes)?)
    }
    fn cuModuleLoadData | cuModuleLoadFatBinary (module: Out<CUmodule>, image: ConstPointer) {
        valid(image != 0)?;
        // SAFETY: the program vouches that whole code starts there.
        load(module, unsafe { Image::at(image as *const u8)? })
    }
    /// The options tune NVIDIA's compiler, or ask for its logs, which stay empty.
    fn cuModuleLoadDataEx(
        module: Out<CUmodule>, image: ConstPointer, count: u32, options: Out<CUjit_option>, values: Out<Out<Void>>,
    ) {
        let (options, began) = (options.list(count as usize)?, Instant::now());
        let loaded = cuModuleLoadData(module, image);
        report(&options, values, began.elapsed()).and(loaded)
    }
    fn cuModuleUnload(module: CUmodule) { session_of(module).and_then(|it| module.take().map(|unit| unit.unload(&it))) }
    fn cuModuleGetFunction(function: Out<CUfunction>, module: CUmodule, name: In<c_char>) {
        session_of(module).and_then(|_| function.make(|| module.get()?.kernel(&name.text()?)))
    }
    fn cuModuleGetGlobal_v2(address: Out<CUdeviceptr>, bytes: Out<usize>, module: CUmodule, name: In<c_char>) {
        let memory = module.get()?.variable(&*session_of(module)?, &name.text()?)?;
        address.offer(memory.address() as usize);
        bytes.offer(memory.len());
        Ok(())
    }

    fn cuLaunchKernel @ "_ptsz" | hipModuleLaunchKernel (
        function: CUfunction, columns: u32, rows: u32, layers: u32, x: u32, y: u32, z: u32, shared: u32,
        stream: CUstream, params: Out<Out<Void>>, extra: Out<Out<Void>>,
    ) {
        launch(function, Shape::new([columns, rows, layers], [x, y, z], shared as usize), stream, params, extra)
    }
    fn cuLaunchCooperativeKernel @ "_ptsz" (
        function: CUfunction, columns: u32, rows: u32, layers: u32, x: u32, y: u32, z: u32, shared: u32,
        stream: CUstream, params: Out<Out<Void>>,
    ) {
        let shape = Shape::new([columns, rows, layers], [x, y, z], shared as usize);
        launch(function, Shape { is_cooperative: true, ..shape }, stream, params, Out::NULL)
    }
    fn cuLaunchKernelEx @ "_ptsz" (config: In<CUlaunchConfig>, function: CUfunction, params: Out<Out<Void>>, extra: Out<Out<Void>>) {
        let it = config.get()?;
        let (blocks, threads) = ([it.gridDimX, it.gridDimY, it.gridDimZ], [it.blockDimX, it.blockDimY, it.blockDimZ]);
        let shape = Shape::new(blocks, threads, it.sharedMemBytes as usize).with(it.attrs, it.numAttrs)?;
        launch(function, shape, it.hStream, params, extra)
    }

    fn cuFuncGetAttribute(value: Out<c_int>, attribute: CUfunction_attribute, function: CUfunction) {
        let it = function.get()?.attributes();
        let all = [
            it.maxThreadsPerBlock, it.sharedSizeBytes as c_int, it.constSizeBytes as c_int,
            it.localSizeBytes as c_int, it.numRegs, it.ptxVersion, it.binaryVersion, it.cacheModeCA,
            it.maxDynamicSharedSizeBytes, it.preferredShmemCarveout,
        ];
        valid((0..CU_FUNC_ATTRIBUTE_MAX).contains(&attribute))?;
        value.set(all.get(attribute as usize).copied().unwrap_or(0))
    }
    fn cuFuncSetAttribute(function: CUfunction, attribute: CUfunction_attribute, value: c_int) {
        function.get()?.set_attribute(attribute, value)
    }
    fn cuFuncSetCacheConfig(function: CUfunction, preference: CUfunc_cache) {
        function.get().and(valid((0..=CU_FUNC_CACHE_PREFER_EQUAL).contains(&preference)))
    }
    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: Out<c_int>, function: CUfunction, threads: c_int, shared: usize) {
        blocks.set(function.get()?.occupancy(threads, shared)?)
    }
    fn cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<c_int>, function: CUfunction, threads: c_int, shared: usize, _flags: u32,
    ) {
        cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared)
    }
    fn cuOccupancyAvailableDynamicSMemPerBlock(bytes: Out<usize>, function: CUfunction, blocks: c_int, threads: c_int) {
        bytes.set(function.get()?.room_for(blocks, threads)?)
    }
    fn cuOccupancyMaxPotentialBlockSize(
        blocks: Out<c_int>, threads: Out<c_int>, function: CUfunction, shared_for: CUoccupancyB2DSize,
        shared: usize, limit: c_int,
    ) {
        // SAFETY: the program has asked for this call.
        let shared = |threads| shared_for.map_or(shared, |it| unsafe { it(threads) });
        let [count, size] = function.get()?.best_shape(limit, shared)?;
        blocks.set(count).and(threads.set(size))
    }
    fn cuOccupancyMaxPotentialBlockSizeWithFlags(
        blocks: Out<c_int>, threads: Out<c_int>, function: CUfunction, shared_for: CUoccupancyB2DSize,
        shared: usize, limit: c_int, _flags: u32,
    ) {
        cuOccupancyMaxPotentialBlockSize(blocks, threads, function, shared_for, shared, limit)
    }
}
