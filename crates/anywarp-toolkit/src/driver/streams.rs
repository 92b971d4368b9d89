//! Streams, events and graphs.

use super::{DRIVER, as_the_runtimes};
use crate::abi::*;
use crate::runtime::graphs::*;
use crate::runtime::streams::*;

as_the_runtimes! {
    fn cuStreamCreate(stream: Out<CUstream>, flags: u32) = cudaStreamCreateWithFlags(stream, flags);
    fn cuStreamCreateWithPriority(stream: Out<CUstream>, flags: u32, priority: c_int) =
        cudaStreamCreateWithPriority(stream, flags, priority);
    fn cuStreamDestroy_v2(stream: CUstream) = cudaStreamDestroy(stream);
    fn cuStreamGetFlags @ "_ptsz" (stream: CUstream, flags: Out<u32>) = cudaStreamGetFlags(stream, flags);
    fn cuStreamGetPriority @ "_ptsz" (stream: CUstream, priority: Out<c_int>) = cudaStreamGetPriority(stream, priority);
    fn cuStreamGetId @ "_ptsz" (stream: CUstream, id: Out<u64>) = cudaStreamGetId(stream, id);
    fn cuStreamSynchronize @ "_ptsz" (stream: CUstream) = cudaStreamSynchronize(stream);
    fn cuStreamQuery @ "_ptsz" (stream: CUstream) = cudaStreamQuery(stream);
    fn cuStreamWaitEvent @ "_ptsz" (stream: CUstream, event: CUevent, flags: u32) = cudaStreamWaitEvent(stream, event, flags);
    fn cuLaunchHostFunc @ "_ptsz" (stream: CUstream, function: CUhostFn, data: Pointer) = cudaLaunchHostFunc(stream, function, data);

    fn cuEventCreate(event: Out<CUevent>, flags: u32) = cudaEventCreateWithFlags(event, flags);
    fn cuEventDestroy_v2(event: CUevent) = cudaEventDestroy(event);
    fn cuEventRecord @ "_ptsz" (event: CUevent, stream: CUstream) = cudaEventRecord(event, stream);
    fn cuEventRecordWithFlags @ "_ptsz" (event: CUevent, stream: CUstream, flags: u32) =
        cudaEventRecordWithFlags(event, stream, flags);
    fn cuEventQuery(event: CUevent) = cudaEventQuery(event);
    fn cuEventSynchronize(event: CUevent) = cudaEventSynchronize(event);
    fn cuEventElapsedTime_v2 | cuEventElapsedTime (time: Out<f32>, start: CUevent, end: CUevent) =
        cudaEventElapsedTime(time, start, end);

    fn cuStreamBeginCapture_v2 @ "_ptsz" (stream: CUstream, mode: CUstreamCaptureMode) = cudaStreamBeginCapture(stream, mode);
    fn cuStreamEndCapture @ "_ptsz" (stream: CUstream, graph: Out<CUgraph>) = cudaStreamEndCapture(stream, graph);
    fn cuStreamIsCapturing @ "_ptsz" (stream: CUstream, status: Out<CUstreamCaptureStatus>) = cudaStreamIsCapturing(stream, status);
    fn cuThreadExchangeStreamCaptureMode(mode: Out<CUstreamCaptureMode>) = cudaThreadExchangeStreamCaptureMode(mode);
    fn cuGraphCreate(graph: Out<CUgraph>, flags: u32) = cudaGraphCreate(graph, flags);
    fn cuGraphClone(clone: Out<CUgraph>, graph: CUgraph) = cudaGraphClone(clone, graph);
    fn cuGraphDestroy(graph: CUgraph) = cudaGraphDestroy(graph);
    fn cuGraphInstantiateWithFlags(ready: Out<CUgraphExec>, graph: CUgraph, flags: u64) = cudaGraphInstantiate(ready, graph, flags);
    fn cuGraphExecDestroy(ready: CUgraphExec) = cudaGraphExecDestroy(ready);
    fn cuGraphUpload @ "_ptsz" (ready: CUgraphExec, stream: CUstream) = cudaGraphUpload(ready, stream);
    fn cuGraphLaunch @ "_ptsz" (ready: CUgraphExec, stream: CUstream) = cudaGraphLaunch(ready, stream);
}
