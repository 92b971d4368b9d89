//! The driver's own calls, as a careful user would make them.

use crate::LEN;
use anywarp::{Function, Stream};
use anywarp_cuda_sys::driver::*;
use std::ffi::c_void;
use std::ptr::null_mut;

#[track_caller]
pub fn ok(status: CUresult) {
    assert_eq!(status, CUDA_SUCCESS);
}

/// A native stream and kernel, which are used only while their handles live.
#[derive(Clone, Copy)]
pub struct Raw {
    pub stream: CUstream,
    function: CUfunction,
}

impl Raw {
    pub fn new(stream: &Stream, function: &Function) -> Self {
        // SAFETY: the context is alive.
        ok(unsafe { cuCtxSetCurrent(stream.context().as_raw().cast()) });
        Self { stream: stream.as_raw().cast(), function: function.as_raw().cast() }
    }

    #[inline]
    pub fn launch(self, [mut a, mut b, mut c]: [u64; 3]) {
        let mut n = LEN as i32;
        let mut params: [*mut c_void; 4] =
            [(&raw mut a).cast(), (&raw mut b).cast(), (&raw mut c).cast(), (&raw mut n).cast()];
        // SAFETY: each address has `LEN` floats.
        ok(unsafe {
            cuLaunchKernel(
                self.function,
                1,
                1,
                1,
                LEN as u32,
                1,
                1,
                0,
                self.stream,
                params.as_mut_ptr(),
                null_mut(),
            )
        });
    }

    /// Launches that each follow the one `chains` before them, as a graph that is built node by node.
    pub fn build(self, mut addresses: [u64; 3], count: usize, chains: usize) -> Graph {
        let (mut n, mut graph, mut nodes) = (LEN as i32, null_mut(), vec![null_mut(); count]);
        let [a, b, c] = addresses.each_mut().map(|address| std::ptr::from_mut(address).cast());
        let mut params = [a, b, c, (&raw mut n).cast()];
        let kernel = CUDA_KERNEL_NODE_PARAMS {
            func: self.function,
            gridDimX: 1,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: LEN as u32,
            blockDimY: 1,
            blockDimZ: 1,
            kernelParams: params.as_mut_ptr(),
            ..Default::default()
        };
        // SAFETY: the pointers are to locals, the kernel is loaded, and nothing runs.
        unsafe {
            ok(cuGraphCreate(&mut graph, 0));
            for at in 0..count {
                let after = at.checked_sub(chains).map(|before| nodes[before]);
                let after = after.as_slice();
                ok(cuGraphAddKernelNode_v2(
                    &mut nodes[at],
                    graph,
                    after.as_ptr(),
                    after.len(),
                    &kernel,
                ));
            }
            Graph::new(graph)
        }
    }

    /// A chain of launches, as a graph that is captured.
    pub fn capture(self, addresses: [u64; 3], count: usize) -> Graph {
        let mut graph = null_mut();
        // SAFETY: the stream is alive, nothing else uses it meanwhile, and nothing runs.
        unsafe {
            ok(cuStreamBeginCapture_v2(self.stream, CU_STREAM_CAPTURE_MODE_RELAXED));
            (0..count).for_each(|_| self.launch(addresses));
            ok(cuStreamEndCapture(self.stream, &mut graph));
            Graph::new(graph)
        }
    }

    pub fn synchronize(self) {
        // SAFETY: the stream is alive.
        ok(unsafe { cuStreamSynchronize(self.stream) });
    }
}

/// A graph that is ready to launch, and never is.
pub struct Graph(CUgraph, CUgraphExec);

impl Graph {
    /// # Safety
    /// The graph is alive, and nothing else destroys it.
    unsafe fn new(graph: CUgraph) -> Self {
        let mut executable = null_mut();
        // SAFETY: the graph is alive, and the answer goes to a local.
        ok(unsafe { cuGraphInstantiateWithFlags(&mut executable, graph, 0) });
        Self(graph, executable)
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: both are this value's own, and were never launched.
        unsafe { [cuGraphExecDestroy(self.1), cuGraphDestroy(self.0)] }.into_iter().for_each(ok);
    }
}
