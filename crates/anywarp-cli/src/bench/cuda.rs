//! The CUDA driver's own calls, as a careful user would make them, on the runtime's native stream.

use super::LEN;
use super::raw::{Addresses, Raw, Step, params};
use anyhow::{Context as _, Result, ensure};
use anywarp::{Function, MemoryPool, Stream};
use anywarp_cuda_sys::driver::*;
use std::ptr::null_mut;

pub struct Driver {
    stream: CUstream,
    add: CUfunction,
    /// It keeps freed memory, as one that is set up for speed does.
    pool: MemoryPool,
    _alive: (Stream, Function),
}

#[inline]
fn ok(status: CUresult) -> Result<()> {
    ensure!(status == CUDA_SUCCESS, "a raw call of the driver failed with status {}", status.0);
    Ok(())
}

impl Driver {
    pub fn new(stream: &Stream, add: &Function) -> Result<Self> {
        // SAFETY: a primary context is never released.
        ok(unsafe { cuCtxSetCurrent(stream.context().as_raw().cast()) })?;
        Ok(Self {
            stream: stream.as_raw().cast(),
            add: add.as_raw().cast(),
            pool: stream.context().new_pool()?,
            _alive: (stream.clone(), add.clone()),
        })
    }
}

impl Raw for Driver {
    fn name(&self) -> &'static str {
        "the CUDA driver"
    }

    fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        ok(unsafe { cuStreamSynchronize(self.stream) })
    }

    unsafe fn launch(&self, addresses: Addresses) -> Result<()> {
        let (mut params, threads) = (params(&addresses), LEN as u32);
        let params = params.as_mut_ptr();
        // SAFETY: `_alive` keeps the kernel and the stream, and the caller gives `LEN` floats at
        // each address.
        ok(unsafe {
            cuLaunchKernel(self.add, 1, 1, 1, threads, 1, 1, 0, self.stream, params, null_mut())
        })
    }

    unsafe fn launch_into_new(&self, a: u64, b: u64) -> Result<()> {
        let (pool, mut c) = (self.pool.as_raw().context("the device has no pools")?, 0);
        // SAFETY: the caller gives `LEN` floats at `a` and `b`. The output has as many, and is used
        // and freed in the stream's order.
        unsafe {
            ok(cuMemAllocFromPoolAsync(&mut c, 4 * LEN, pool.cast(), self.stream))?;
            self.launch([a, b, c])?;
            ok(cuMemFreeAsync(c, self.stream))
        }
    }

    unsafe fn upload(&self, dst: u64, src: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps `bytes` bytes at both addresses until `synchronize` returns.
        ok(unsafe { cuMemcpyHtoDAsync_v2(dst, src as _, bytes, self.stream) })
    }

    unsafe fn download(&self, dst: u64, src: u64, bytes: usize) -> Result<()> {
        // SAFETY: the caller keeps `bytes` bytes at both addresses until `synchronize` returns.
        ok(unsafe { cuMemcpyDtoHAsync_v2(dst as _, src, bytes, self.stream) })
    }

    fn graph(&self, steps: &[Step]) -> Result<usize> {
        let (mut graph, mut exec, mut nodes) = (null_mut(), null_mut(), Vec::new());
        // SAFETY: the pointers are to locals, the kernel is loaded, and nothing runs yet.
        unsafe {
            ok(cuGraphCreate(&mut graph, 0))?;
            for (addresses, after) in steps {
                let (mut params, mut node) = (params(addresses), null_mut());
                let kernel = CUDA_KERNEL_NODE_PARAMS {
                    func: self.add,
                    gridDimX: 1,
                    gridDimY: 1,
                    gridDimZ: 1,
                    blockDimX: LEN as u32,
                    blockDimY: 1,
                    blockDimZ: 1,
                    kernelParams: params.as_mut_ptr(),
                    ..Default::default()
                };
                let after = after.map(|at| nodes[at as usize]);
                let after = after.as_slice();
                ok(cuGraphAddKernelNode_v2(
                    &mut node,
                    graph,
                    after.as_ptr(),
                    after.len(),
                    &kernel,
                ))?;
                nodes.push(node);
            }
            ok(cuGraphInstantiateWithFlags(&mut exec, graph, 0))?;
        }
        Ok(exec as usize)
    }

    unsafe fn replay(&self, graph: usize) -> Result<()> {
        // SAFETY: the graph came from `graph`, is never destroyed, and the caller keeps its arrays.
        ok(unsafe { cuGraphLaunch(graph as _, self.stream) })
    }
}
