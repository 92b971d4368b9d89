//! Streams, events and captures.

use super::{RUNTIME, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Marker, Work};
use crate::handle::Handle;
use crate::status::{ensure, valid};
use std::cell::Cell;

thread_local! {
    /// It can be read back. Every capture here is as lenient as the relaxed mode.
    static CAPTURE_MODE: Cell<cudaStreamCaptureMode> = const { Cell::new(cudaStreamCaptureModeGlobal) };
}

functions! {
    RUNTIME;
    fn cudaStreamCreate | hipStreamCreate (stream: Out<cudaStream_t>) { cudaStreamCreateWithPriority(stream, 0, 0) }
    fn cudaStreamCreateWithFlags | hipStreamCreateWithFlags (stream: Out<cudaStream_t>, flags: u32) {
        cudaStreamCreateWithPriority(stream, flags, 0)
    }
    fn cudaStreamCreateWithPriority | hipStreamCreateWithPriority (stream: Out<cudaStream_t>, flags: u32, priority: c_int) {
        stream.make(|| session()?.create_stream(flags, priority))
    }
    fn cudaStreamDestroy | hipStreamDestroy (stream: cudaStream_t) { session()?.destroy_stream(stream) }
    fn cudaStreamGetFlags @ "_ptsz" | hipStreamGetFlags (stream: cudaStream_t, flags: Out<u32>) {
        flags.set(session()?.queue(stream)?.flags)
    }
    fn cudaStreamGetPriority @ "_ptsz" | hipStreamGetPriority (stream: cudaStream_t, priority: Out<c_int>) {
        priority.set(session()?.queue(stream)?.priority)
    }
    fn cudaStreamGetDevice @ "_ptsz" (stream: cudaStream_t, ordinal: Out<c_int>) {
        session()?.queue(stream).and_then(|_| ordinal.set(0))
    }
    fn cudaStreamGetId @ "_ptsz" (stream: cudaStream_t, id: Out<u64>) { id.set(session()?.queue(stream)?.number) }
    /// Its attributes are hints for caches and schedulers.
    fn cudaStreamSetAttribute @ "_ptsz" (stream: cudaStream_t, _attribute: cudaLaunchAttributeID, value: In<Void>) {
        session()?.queue(stream).and(valid(!value.is_null()))
    }
    fn cudaStreamSynchronize @ "_ptsz" | hipStreamSynchronize (stream: cudaStream_t) {
        session().and_then(|it| it.queue(stream)?.synchronize(&it))
    }
    fn cudaStreamQuery @ "_ptsz" | hipStreamQuery (stream: cudaStream_t) {
        session().and_then(|it| it.queue(stream)?.query(&it))
    }
    fn cudaStreamWaitEvent @ "_ptsz" | hipStreamWaitEvent (stream: cudaStream_t, event: cudaEvent_t, flags: u32 = 0) {
        valid(flags <= cudaEventWaitExternal)?;
        session().and_then(|it| event.get()?.hold(&it, &*it.queue(stream)?, flags != 0))
    }
    fn cudaLaunchHostFunc @ "_ptsz" | hipLaunchHostFunc (stream: cudaStream_t, function: cudaHostFn_t, data: Pointer) {
        session()?.submit(stream, Work::calling(function, data)?)
    }
    fn cudaStreamAddCallback @ "_ptsz" | hipStreamAddCallback (
        stream: cudaStream_t, function: cudaStreamCallback_t, data: Pointer, flags: u32,
    ) {
        let function = function.filter(|_| flags == 0).ok_or(cudaErrorInvalidValue)?;
        ensure(!session()?.queue(stream)?.is_capturing(), cudaErrorStreamCaptureUnsupported)?;
        // SAFETY: the program has asked for this call, on another thread.
        session()?.submit(stream, Work::on_host(move || unsafe { function(stream, 0, data) }))
    }

    fn cudaEventCreate | hipEventCreate (event: Out<cudaEvent_t>) { cudaEventCreateWithFlags(event, 0) }
    fn cudaEventCreateWithFlags | hipEventCreateWithFlags (event: Out<cudaEvent_t>, flags: u32) {
        event.make(|| session().and_then(|_| Marker::create(flags)))
    }
    fn cudaEventDestroy | hipEventDestroy (event: cudaEvent_t) { event.take().map(drop) }
    fn cudaEventRecord @ "_ptsz" | hipEventRecord (event: cudaEvent_t, stream: cudaStream_t = 0) {
        cudaEventRecordWithFlags(event, stream, 0)
    }
    fn cudaEventRecordWithFlags @ "_ptsz" (event: cudaEvent_t, stream: cudaStream_t = 0, flags: u32 = 0) {
        valid(flags <= cudaEventRecordExternal)?;
        session().and_then(|it| event.get()?.record(&it, &*it.queue(stream)?, flags != 0))
    }
    fn cudaEventQuery | hipEventQuery (event: cudaEvent_t) { event.get()?.query(&*session()?) }
    fn cudaEventSynchronize | hipEventSynchronize (event: cudaEvent_t) { event.get()?.synchronize(&*session()?) }
    fn cudaEventElapsedTime | hipEventElapsedTime (time: Out<f32>, start: cudaEvent_t, end: cudaEvent_t) {
        time.make(|| start.get()?.until(&*session()?, &*end.get()?))
    }

    fn cudaStreamBeginCapture @ "_ptsz" | hipStreamBeginCapture (stream: cudaStream_t, mode: cudaStreamCaptureMode) {
        session().and_then(|it| it.queue(stream)?.begin_capture(&it, mode))
    }
    fn cudaStreamEndCapture @ "_ptsz" | hipStreamEndCapture (stream: cudaStream_t, graph: Out<cudaGraph_t>) {
        graph.offer(Handle::NULL);
        let captured = session().and_then(|it| it.queue(stream)?.end_capture(&it))?;
        if graph.is_null() { Ok(()) } else { graph.set(Handle::new(captured)) }
    }
    fn cudaStreamIsCapturing @ "_ptsz" | hipStreamIsCapturing (stream: cudaStream_t, status: Out<cudaStreamCaptureStatus>) {
        status.set(session()?.queue(stream)?.capture_status().0)
    }
    fn cudaStreamGetCaptureInfo @ "_ptsz" (
        stream: cudaStream_t, status: Out<cudaStreamCaptureStatus>, id: Out<u64> = 0,
        graph: Out<cudaGraph_t> = 0, nodes: Out<In<cudaGraphNode_t>> = 0, edges: Out<In<Void>> = 0,
        count: Out<usize> = 0,
    ) {
        let (found, number) = session()?.queue(stream)?.capture_status();
        let wants_graph = [graph.address(), nodes.address(), edges.address(), count.address()] != [0; 4];
        if wants_graph && found == cudaStreamCaptureStatusActive {
            return Err(crate::lacking::refuse("the graph of a capture that is under way", false));
        }
        id.offer(number);
        status.set(found)
    }
    fn cudaThreadExchangeStreamCaptureMode | hipThreadExchangeStreamCaptureMode (mode: Out<cudaStreamCaptureMode>) {
        mode.set(CAPTURE_MODE.replace(mode.get()?))
    }
}
