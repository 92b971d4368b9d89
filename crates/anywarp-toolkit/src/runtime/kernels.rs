//! Launching kernels, and asking about them.

use super::{RUNTIME, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Kernel, Shape, Work, registered_kernel};
use crate::status::{Result, valid};
use std::sync::Arc;

fn kernel(function: ConstPointer) -> Result<Arc<Kernel>> {
    registered_kernel(&*session()?, function)?.get()
}

pub(super) fn node(params: In<cudaKernelNodeParams>) -> Result<Work> {
    let cudaKernelNodeParams { func, gridDim, blockDim, sharedMemBytes, kernelParams, extra } =
        params.get()?;
    kernel(func)?.launch(
        Shape::new(gridDim.sizes(), blockDim.sizes(), sharedMemBytes as usize),
        kernelParams,
        extra,
    )
}

fn launch(
    function: ConstPointer,
    shape: Shape,
    params: Out<Out<Void>>,
    stream: cudaStream_t,
) -> Result {
    session()?.submit(stream, kernel(function)?.launch(shape, params, Out::NULL)?)
}

functions! {
    RUNTIME;
    fn cudaLaunchKernel @ "_ptsz" | hipLaunchKernel (
        function: ConstPointer, blocks: dim3, threads: dim3, params: Out<Out<Void>>, shared: usize,
        stream: cudaStream_t,
    ) {
        launch(function, Shape::new(blocks.sizes(), threads.sizes(), shared), params, stream)
    }
    fn cudaLaunchCooperativeKernel @ "_ptsz" (
        function: ConstPointer, blocks: dim3, threads: dim3, params: Out<Out<Void>>, shared: usize,
        stream: cudaStream_t,
    ) {
        let shape = Shape { is_cooperative: true, ..Shape::new(blocks.sizes(), threads.sizes(), shared) };
        launch(function, shape, params, stream)
    }
    fn cudaLaunchKernelExC @ "_ptsz" (config: In<cudaLaunchConfig_t>, function: ConstPointer, params: Out<Out<Void>>) {
        let cudaLaunchConfig_t { gridDim, blockDim, dynamicSmemBytes, stream, attrs, numAttrs } = config.get()?;
        let shape = Shape::new(gridDim.sizes(), blockDim.sizes(), dynamicSmemBytes);
        launch(function, shape.with(attrs, numAttrs)?, params, stream)
    }

    fn cudaGetFuncBySymbol(handle: Out<cudaFunction_t>, function: ConstPointer) {
        handle.make(|| registered_kernel(&*session()?, function))
    }
    fn cudaFuncGetAttributes(attributes: Out<cudaFuncAttributes>, function: ConstPointer) {
        attributes.make(|| Ok(kernel(function)?.attributes()))
    }
    fn cudaFuncSetAttribute | hipFuncSetAttribute (function: ConstPointer, attribute: cudaFuncAttribute, value: c_int) {
        kernel(function)?.set_attribute(attribute, value)
    }
    fn cudaFuncSetCacheConfig | hipFuncSetCacheConfig (function: ConstPointer, preference: cudaFuncCache) {
        kernel(function).and(valid((0..=cudaFuncCachePreferEqual).contains(&preference)))
    }
    fn cudaFuncSetSharedMemConfig(function: ConstPointer, banks: cudaSharedMemConfig) {
        kernel(function).and(super::devices::cudaDeviceSetSharedMemConfig(banks))
    }
    fn cudaOccupancyMaxActiveBlocksPerMultiprocessor | hipOccupancyMaxActiveBlocksPerMultiprocessor (
        blocks: Out<c_int>, function: ConstPointer, threads: c_int, shared: usize,
    ) {
        blocks.make(|| kernel(function)?.occupancy(threads, shared))
    }
    fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: Out<c_int>, function: ConstPointer, threads: c_int, shared: usize, _flags: u32,
    ) {
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared)
    }
    fn cudaOccupancyAvailableDynamicSMemPerBlock(bytes: Out<usize>, function: ConstPointer, blocks: c_int, threads: c_int) {
        bytes.make(|| kernel(function)?.room_for(blocks, threads))
    }
}
