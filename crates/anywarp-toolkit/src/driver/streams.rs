//! Streams, events and graphs.

use super::{DRIVER, as_the_runtimes};
use crate::abi::*;
use crate::runtime::graphs::*;
use crate::runtime::streams::*;

as_the_runtimes! {
    fn cuStreamCreate(stream: Out<CUstream>, flags: u32) = cudaStreamCreateWithFlags(stream, flags);
    fn cuStreamCreateWithPriority(stream: Out<CUstream>, flags: u32, priority: c_int) =
        cudaStreamCreateWithPriority(stream, flags, priority);
    fn cuStreamDestroy_v2(stream: CUstream) in stream = cudaStreamDestroy(stream);
    fn cuStreamGetFlags @ "_ptsz" (stream: CUstream, flags: Out<u32>) in stream = cudaStreamGetFlags(stream, flags);
    fn cuStreamGetPriority @ "_ptsz" (stream: CUstream, priority: Out<c_int>) in stream = cudaStreamGetPriority(stream, priority);
    fn cuStreamGetId @ "_ptsz" (stream: CUstream, id: Out<u64>) in stream = cudaStreamGetId(stream, id);
    fn cuStreamSynchronize @ "_ptsz" (stream: CUstream) in stream = cudaStreamSynchronize(stream);
    fn cuStreamQuery @ "_ptsz" (stream: CUstream) in stream = cudaStreamQuery(stream);
    fn cuStreamWaitEvent @ "_ptsz" (stream: CUstream, event: CUevent, flags: u32) in stream = cudaStreamWaitEvent(stream, event, flags);
    fn cuLaunchHostFunc @ "_ptsz" (stream: CUstream, function: CUhostFn, data: Pointer) in stream = cudaLaunchHostFunc(stream, function, data);

    fn cuEventCreate(event: Out<CUevent>, flags: u32) = cudaEventCreateWithFlags(event, flags);
    fn cuEventDestroy_v2(event: CUevent) in event = cudaEventDestroy(event);
    fn cuEventRecord @ "_ptsz" (event: CUevent, stream: CUstream) in stream = cudaEventRecord(event, stream);
    fn cuEventRecordWithFlags @ "_ptsz" (event: CUevent, stream: CUstream, flags: u32) in stream =
        cudaEventRecordWithFlags(event, stream, flags);
    fn cuEventQuery(event: CUevent) in event = cudaEventQuery(event);
    fn cuEventSynchronize(event: CUevent) in event = cudaEventSynchronize(event);
    fn cuEventElapsedTime_v2 | cuEventElapsedTime (time: Out<f32>, start: CUevent, end: CUevent) in start =
        cudaEventElapsedTime(time, start, end);

    fn cuStreamBeginCapture_v2 @ "_ptsz" (stream: CUstream, mode: CUstreamCaptureMode) in stream = cudaStreamBeginCapture(stream, mode);
    fn cuStreamEndCapture @ "_ptsz" (stream: CUstream, graph: Out<CUgraph>) in stream = cudaStreamEndCapture(stream, graph);
    fn cuStreamIsCapturing @ "_ptsz" (stream: CUstream, status: Out<CUstreamCaptureStatus>) in stream = cudaStreamIsCapturing(stream, status);
    fn cuThreadExchangeStreamCaptureMode(mode: Out<CUstreamCaptureMode>) in ANY = cudaThreadExchangeStreamCaptureMode(mode);
    fn cuGraphCreate(graph: Out<CUgraph>, flags: u32) in ANY = cudaGraphCreate(graph, flags);
    fn cuGraphClone(clone: Out<CUgraph>, graph: CUgraph) in graph = cudaGraphClone(clone, graph);
    fn cuGraphDestroy(graph: CUgraph) in graph = cudaGraphDestroy(graph);
    fn cuGraphInstantiateWithFlags(ready: Out<CUgraphExec>, graph: CUgraph, flags: u64) in graph = cudaGraphInstantiate(ready, graph, flags);
    fn cuGraphExecDestroy(ready: CUgraphExec) in ready = cudaGraphExecDestroy(ready);
    fn cuGraphUpload @ "_ptsz" (ready: CUgraphExec, stream: CUstream) in stream = cudaGraphUpload(ready, stream);
    fn cuGraphLaunch @ "_ptsz" (ready: CUgraphExec, stream: CUstream) in stream = cudaGraphLaunch(ready, stream);
}
