// Graphs, with the faults of ROCm's way of running them.
//
// ROCm deals a graph's branches to four streams, and loses two kinds of wait between those: a child
// graph's, and that of a node's fifth and later successors. This leaves out the same edges.

enum {
    GRAPH_STREAMS = 4,
    // ROCm recurses along each path, and about so many frames fill a thread's stack of 2 MiB.
    LONGEST_PATH = 16384,
    // Each update takes new device memory for arguments, which only the executable's end frees.
    BYTES_PER_UPDATE = 512,
};

struct hipGraphNode {
    CUgraphNode cuda;
    int stream, successors, depth;
    struct hipGraphNode* older;
};

struct ihipGraph {
    CUgraph cuda;
    struct hipGraphNode* newest;
    int roots, depth, has_empty_child;
};

struct hipGraphExec {
    CUgraphExec cuda;
    size_t updates;
};

// The device memory that updates have taken.
static atomic_size_t bytes_of_updates;

static CUresult wrap_graph(hipGraph_t* to, CUgraph cuda) {
    *to = calloc(1, sizeof **to);
    return SET(&(*to)->cuda, cuda);
}

static CUresult create_graph(hipGraph_t* to, unsigned flags) {
    CUgraph cuda;
    return cuGraphCreate(&cuda, flags) ?: wrap_graph(to, cuda);
}

static CUresult take_capture(hipStream_t s, hipGraph_t* to) {
    CUgraph cuda;
    return end_capture(s, &cuda) ?: wrap_graph(to, cuda);
}

static CUresult destroy_graph(hipGraph_t graph) {
    CUresult status = cuGraphDestroy(graph->cuda);
    for (hipGraphNode_t node = graph->newest, older; node; node = older) {
        older = node->older;
        free(node);
    }
    return free(graph), status;
}

// Makes a node, and returns how many of its waits ROCm keeps, which it writes to `kept`.
static size_t place(hipGraphNode_t* to, hipGraph_t graph, const hipGraphNode_t* after, size_t count,
                    int is_child, CUgraphNode* kept) {
    hipGraphNode_t node = *to = calloc(1, sizeof *node);
    node->older = graph->newest, graph->newest = node;
    node->stream = (count ? after[0]->stream + after[0]->successors : graph->roots++) % GRAPH_STREAMS;
    size_t waits = 0;
    for (size_t at = 0; at < count; at++) {
        int is_late = after[at]->successors++ >= GRAPH_STREAMS && count == 1;
        int is_lost = is_child ? after[at]->stream != 0 : is_late && after[at]->stream != node->stream;
        if (!is_lost) kept[waits++] = after[at]->cuda;
        if (after[at]->depth >= node->depth) node->depth = after[at]->depth + 1;
    }
    if (node->depth > graph->depth) graph->depth = node->depth;
    return waits;
}

// ROCm numbers nodes with one counter that has no lock, and 7.2.4 skips a node whose number repeats.
#define NUMBERING(...)                                                    \
    ({                                                                    \
        if (numbering++) crash("two threads number a graph's nodes");     \
        CUresult numbered = (__VA_ARGS__);                                \
        numbering--;                                                      \
        numbered;                                                         \
    })
static atomic_int numbering;

static CUresult note_child(hipGraph_t graph, hipGraph_t child) {
    size_t nodes = 0;
    CUresult status = cuGraphGetNodes(child->cuda, NULL, &nodes);
    return graph->has_empty_child |= nodes == 0, status;
}

static CUresult instantiate(hipGraphExec_t* to, hipGraph_t graph, unsigned long long flags) {
    // ROCm 6.3 miscounts the streams that an empty child needs, and may ask for billions.
    if (graph->has_empty_child) return CUDA_ERROR_OUT_OF_MEMORY;
    if (graph->depth >= LONGEST_PATH) crash("a graph's path overflows the stack");
    *to = calloc(1, sizeof **to);
    CUresult status = cuGraphInstantiateWithFlags(&(*to)->cuda, graph->cuda, flags);
    if (status) free(*to);
    return status;
}

static CUgraphExec updated(hipGraphExec_t exec) {
    exec->updates++, bytes_of_updates += BYTES_PER_UPDATE;
    return exec->cuda;
}

static CUresult destroy_executable(hipGraphExec_t exec) {
    CUresult status = cuGraphExecDestroy(exec->cuda);
    bytes_of_updates -= exec->updates * BYTES_PER_UPDATE;
    return free(exec), status;
}

#define KERNEL(p)                                                                               \
    &(CUDA_KERNEL_NODE_PARAMS){p->func, p->gridDim.x, p->gridDim.y, p->gridDim.z, p->blockDim.x, \
                               p->blockDim.y, p->blockDim.z, p->sharedMemBytes, p->kernelParams}
#define COPY(to, from, bytes)                                                       \
    &(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = AT(from), \
                     .dstMemoryType = CU_MEMORYTYPE_UNIFIED, .dstDevice = AT(to),   \
                     .WidthInBytes = bytes, .Height = 1, .Depth = 1},               \
        contexts[current]
#define FILL(p)                                                                                   \
    &(CUDA_MEMSET_NODE_PARAMS){AT(p->dst), p->pitch, p->value, p->elementSize, p->width, p->height}, \
        contexts[current]
#define NODE hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t count
#define ADD(is_child, function, ...)                                             \
    ({                                                                           \
        CUgraphNode kept[count + 1];                                             \
        size_t waits = place(node, graph, after, count, is_child, kept);         \
        NUMBERING(function(&(*node)->cuda, graph->cuda, waits ? kept : NULL, waits, ##__VA_ARGS__)); \
    })

HIP(hipStreamEndCapture, (hipStream_t s, hipGraph_t* graph), take_capture(s, graph))
HIP(hipGraphCreate, (hipGraph_t* graph, unsigned flags), create_graph(graph, flags))
HIP(hipGraphDestroy, (hipGraph_t graph), destroy_graph(graph))
HIP(hipGraphGetNodes, (hipGraph_t graph, hipGraphNode_t* nodes, size_t* count),
    IF(!nodes, cuGraphGetNodes(graph->cuda, NULL, count)))
HIP(hipGraphAddEmptyNode, (NODE), ADD(0, cuGraphAddEmptyNode))
HIP(hipGraphAddChildGraphNode, (NODE, hipGraph_t child),
    note_child(graph, child) ?: ADD(1, cuGraphAddChildGraphNode, child->cuda))
HIP(hipGraphAddKernelNode, (NODE, const hipKernelNodeParams* p),
    ADD(0, cuGraphAddKernelNode, KERNEL(p)))
HIP(hipGraphAddMemcpyNode1D, (NODE, void* to, const void* from, size_t n, hipMemcpyKind kind),
    ADD(0, cuGraphAddMemcpyNode, COPY(to, from, n)))
HIP(hipGraphAddMemsetNode, (NODE, const hipMemsetParams* p), ADD(0, cuGraphAddMemsetNode, FILL(p)))
HIP(hipGraphInstantiateWithFlags, (hipGraphExec_t* to, hipGraph_t graph, unsigned long long flags),
    NUMBERING(instantiate(to, graph, flags)))
HIP(hipGraphExecKernelNodeSetParams,
    (hipGraphExec_t exec, hipGraphNode_t node, const hipKernelNodeParams* p),
    cuGraphExecKernelNodeSetParams(updated(exec), node->cuda, KERNEL(p)))
HIP(hipGraphExecMemcpyNodeSetParams1D,
    (hipGraphExec_t exec, hipGraphNode_t node, void* to, const void* from, size_t n,
     hipMemcpyKind kind),
    cuGraphExecMemcpyNodeSetParams(updated(exec), node->cuda, COPY(to, from, n)))
HIP(hipGraphExecMemsetNodeSetParams,
    (hipGraphExec_t exec, hipGraphNode_t node, const hipMemsetParams* p),
    cuGraphExecMemsetNodeSetParams(updated(exec), node->cuda, FILL(p)))
HIP(hipGraphLaunch, (hipGraphExec_t exec, hipStream_t s), QUEUED(s, cuGraphLaunch(exec->cuda, H(s))))
HIP(hipGraphExecDestroy, (hipGraphExec_t exec), destroy_executable(exec))
