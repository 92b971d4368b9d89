//! Graphs that are built by hand, and launching any graph.

use super::copies::{filling, line, volume};
use super::{RUNTIME, kernels, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Graph, Work};
use crate::handle::Handle;
use crate::status::{Result, ensure, valid};
use std::sync::Arc;

fn fill(params: In<cudaMemsetParams>) -> Result<Work> {
    let cudaMemsetParams { dst, pitch, value, elementSize, width, height } = params.get()?;
    filling(dst, [pitch, 0], [width, height, 1], value, elementSize as usize)
}

fn host(params: In<cudaHostNodeParams>) -> Result<Work> {
    params.get().and_then(|it| Work::calling(it.r#fn, it.userData))
}

fn child(graph: cudaGraph_t) -> Result<Work> {
    Ok(Arc::new(graph.get()?.instantiate()?).work())
}

/// For each kind of node: the functions that add one, change it in its graph, and change it in a graph that
/// is ready to launch.
macro_rules! nodes {
    ($(fn $add:ident $(, $change:ident, $change_ready:ident)?: $params:tt $work:block)*) => {
        nodes!(@all [$(($add $params $work))*] [$($(($change $change_ready $params $work))?)*]);
    };
    (@all [$(($add:ident ($($param:ident: $ty:ty),*) $work:block))*]
        [$(($change:ident $change_ready:ident ($($new:ident: $new_ty:ty),*) $new_work:block))*]) => {
        functions! {
            RUNTIME;
            $(fn $add(
                node: Out<cudaGraphNode_t>, graph: cudaGraph_t, after: In<cudaGraphNode_t>, count: usize,
                $($param: $ty),*
            ) {
                node.make(|| graph.get()?.add_after($work?, &after.list(count)?))
            })*
            $(
                fn $change(node: cudaGraphNode_t, $($new: $new_ty),*) { node.get()?.replace($new_work?) }
                fn $change_ready(ready: cudaGraphExec_t, node: cudaGraphNode_t, $($new: $new_ty),*) {
                    ready.get()?.replace(&*node.get()?, $new_work?)
                }
            )*
        }
    };
}

pub(super) mod nodes {
    use super::*;

    nodes! {
        fn cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams:
            (params: In<cudaKernelNodeParams>) { kernels::node(params) }
        fn cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams:
            (params: In<cudaMemcpy3DParms>) { volume(params) }
        fn cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D, cudaGraphExecMemcpyNodeSetParams1D:
            (to: Pointer, from: ConstPointer, bytes: usize, kind: cudaMemcpyKind) { line(to, from, bytes, kind) }
        fn cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams:
            (params: In<cudaMemsetParams>) { fill(params) }
        fn cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams:
            (params: In<cudaHostNodeParams>) { host(params) }
        fn cudaGraphAddEventRecordNode: (event: cudaEvent_t) { event.get().map(|it| it.recording()) }
        fn cudaGraphAddEventWaitNode: (event: cudaEvent_t) { event.get().map(|it| it.waiting()) }
        fn cudaGraphAddChildGraphNode: (inner: cudaGraph_t) { child(inner) }
        fn cudaGraphAddEmptyNode: () { Result::Ok(Work::nothing()) }
    }
}

functions! {
    RUNTIME;
    fn cudaGraphCreate | hipGraphCreate (graph: Out<cudaGraph_t>, flags: u32) {
        graph.make(|| valid(flags == 0).map(|()| Handle::new(Graph::default())))
    }
    fn cudaGraphClone | hipGraphClone (clone: Out<cudaGraph_t>, graph: cudaGraph_t) {
        clone.make(|| Ok(Handle::new(graph.get()?.duplicate())))
    }
    fn cudaGraphDestroy | hipGraphDestroy (graph: cudaGraph_t) { graph.take().map(drop) }
    /// Every edge is a whole dependency, which is all that its data could weaken.
    fn cudaGraphAddDependencies(
        graph: cudaGraph_t, from: In<cudaGraphNode_t>, to: In<cudaGraphNode_t>, _edges: In<Void>, count: usize,
    ) {
        (0..count).try_for_each(|at| graph.get()?.join(from.at(at)?, to.at(at)?))
    }
    fn cudaGraphGetNodes | hipGraphGetNodes (graph: cudaGraph_t, nodes: Out<cudaGraphNode_t>, count: Out<usize>) {
        let graph = graph.get()?;
        if nodes.is_null() {
            return count.set(graph.len());
        }
        let handle = |at| if at < graph.len() { graph.handle_of(at) } else { Handle::NULL };
        nodes.set_all(&Vec::from_iter((0..count.get()?).map(handle)))?;
        count.set(count.get()?.min(graph.len()))
    }
    fn cudaGraphNodeGetType(node: cudaGraphNode_t, kind: Out<cudaGraphNodeType>) { kind.set(node.get()?.kind()?) }

    fn cudaGraphInstantiate | cudaGraphInstantiateWithFlags | hipGraphInstantiateWithFlags (
        ready: Out<cudaGraphExec_t>, graph: cudaGraph_t, flags: u64 = 0,
    ) {
        if flags & cudaGraphInstantiateFlagDeviceLaunch as u64 != 0 {
            return Err(crate::lacking::refuse("a graph that kernels launch", false));
        }
        ready.make(|| Ok(Handle::new(graph.get()?.instantiate()?)))
    }
    fn hipGraphInstantiate(
        ready: Out<cudaGraphExec_t>, graph: cudaGraph_t, _node: Out<cudaGraphNode_t>, _log: Out<c_char>, _room: usize,
    ) {
        cudaGraphInstantiate(ready, graph, 0)
    }
    fn cudaGraphExecUpdate(ready: cudaGraphExec_t, graph: cudaGraph_t, info: Out<cudaGraphExecUpdateResultInfo>) {
        let result = ready.get()?.update(&*graph.get()?);
        info.offer(cudaGraphExecUpdateResultInfo { result, errorNode: Handle::NULL, errorFromNode: Handle::NULL });
        ensure(result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure)
    }
    fn cudaGraphExecDestroy | hipGraphExecDestroy (ready: cudaGraphExec_t) { ready.take().map(drop) }
    fn cudaGraphUpload @ "_ptsz" | hipGraphUpload (ready: cudaGraphExec_t, stream: cudaStream_t) {
        ready.get().and(session()?.queue(stream)).map(drop)
    }
    fn cudaGraphLaunch @ "_ptsz" | hipGraphLaunch (ready: cudaGraphExec_t, stream: cudaStream_t) {
        session()?.submit(stream, ready.get()?.work())
    }
}
