// The groups that span a block or a grid, and `thread_group`, which any group converts to.
#ifndef ANYWARP_GROUPS_BASE_H
#define ANYWARP_GROUPS_BASE_H

#include <anywarp/base.h>

namespace __anywarp::groups {

enum class kind { lanes, warps, block, grid };

ANYWARP_FN unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
ANYWARP_FN unsigned rank_in_block() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
ANYWARP_FN unsigned lane() { return rank_in_block() % ANYWARP_LANES; }
ANYWARP_FN u64 grid_blocks() { return u64(gridDim.x) * gridDim.y * gridDim.z; }
ANYWARP_FN u64 block_in_grid() {
    return blockIdx.x + gridDim.x * (blockIdx.y + u64(gridDim.y) * blockIdx.z);
}

#if defined(ANYWARP_CUDA)

// Under a cooperative launch the driver lends a few words of memory, and names them in two
// environment registers. The second word is for the barrier.
ANYWARP_FN unsigned* grid_workspace() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    return reinterpret_cast<unsigned*>(u64(high) << 32 | low);
}

// The blocks' contributions add up to 2^31. So the last arrival flips the top bit, and leaves the
// count at zero for the next barrier.
ANYWARP_FN void sync_grid() {
    if (!grid_workspace()) __trap();
    __syncthreads();
    if (rank_in_block() == 0) {
        unsigned* word = grid_workspace() + 1;
        unsigned share = block_in_grid() == 0 ? 0x80000001u - unsigned(grid_blocks()) : 1;
        __threadfence();
        unsigned before = atomicAdd(word, share);
        while (int(*static_cast<volatile unsigned*>(word) ^ before) >= 0) {
        }
        __threadfence();
    }
    __syncthreads();
}

#else

ANYWARP_FN void sync_grid() { grid_sync(); }

#endif

// Tiles of several warps have no barrier in hardware, so their warps meet in shared memory.
struct meeting_place {
    // One count for each tile of each size: a block of 1024 holds 1024 / size of them.
    unsigned arrivals[32];
    // One word for each warp.
    unsigned words[32];
};

ANYWARP_FN meeting_place& meeting() {
    static __shared__ meeting_place place;
    return place;
}

// Every thread of the block must call this before any tile of several warps is used.
ANYWARP_FN void prepare_meeting() {
    __syncthreads();
    if (rank_in_block() < 32) meeting().arrivals[rank_in_block()] = 0;
    __syncthreads();
}

ANYWARP_FN void sync_warps(unsigned size) {
    __syncwarp(~warp_mask(0));
    if (lane() == 0) {
        unsigned* count = &meeting().arrivals[(1024 + rank_in_block()) / size];
        __threadfence_block();
        unsigned last = atomicAdd(count, 1u) | (size / ANYWARP_LANES - 1);
        while (int(atomicAdd(count, 0u) - last) <= 0) {
        }
        __threadfence_block();
    }
    __syncwarp(~warp_mask(0));
}

} // namespace __anywarp::groups

namespace cooperative_groups {

class thread_group {
public:
    ANYWARP_FN thread_group(__anywarp::groups::kind kind, __anywarp::warp_mask lanes,
                            unsigned long long size, unsigned long long rank)
        : __kind(kind), __lanes(lanes), __size(size), __rank(rank) {}

    ANYWARP_FN unsigned long long size() const { return __size; }
    ANYWARP_FN unsigned long long num_threads() const { return __size; }
    ANYWARP_FN unsigned long long thread_rank() const { return __rank; }

    ANYWARP_FN void sync() const {
        using namespace __anywarp::groups;
        if (__kind == kind::lanes) {
            __syncwarp(__lanes);
        } else if (__kind == kind::block) {
            __syncthreads();
        } else if (__kind == kind::warps) {
            sync_warps(unsigned(__size));
        } else {
            sync_grid();
        }
    }

    __anywarp::groups::kind __kind;
    // The members in the caller's warp.
    __anywarp::warp_mask __lanes;
    unsigned long long __size, __rank;
};

class thread_block : public thread_group {
public:
    ANYWARP_FN thread_block()
        : thread_group(__anywarp::groups::kind::block, ~__anywarp::warp_mask(0), size(),
                       thread_rank()) {}

    static ANYWARP_FN void sync() { __syncthreads(); }
    static ANYWARP_FN unsigned size() { return __anywarp::groups::block_size(); }
    static ANYWARP_FN unsigned num_threads() { return size(); }
    static ANYWARP_FN unsigned thread_rank() { return __anywarp::groups::rank_in_block(); }
    static ANYWARP_FN dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static ANYWARP_FN dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static ANYWARP_FN dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static ANYWARP_FN dim3 group_dim() { return dim_threads(); }
};

class grid_group : public thread_group {
public:
    ANYWARP_FN grid_group()
        : thread_group(__anywarp::groups::kind::grid, ~__anywarp::warp_mask(0), size(),
                       thread_rank()) {}

    static ANYWARP_FN bool is_valid() {
#if defined(ANYWARP_CUDA)
        return __anywarp::groups::grid_workspace() != nullptr;
#elif defined(ANYWARP_HIP)
        return __ockl_grid_is_valid();
#else
        return true;
#endif
    }
    static ANYWARP_FN void sync() { __anywarp::groups::sync_grid(); }
    static ANYWARP_FN unsigned long long num_blocks() { return __anywarp::groups::grid_blocks(); }
    static ANYWARP_FN unsigned long long block_rank() { return __anywarp::groups::block_in_grid(); }
    static ANYWARP_FN unsigned long long size() { return num_blocks() * thread_block::size(); }
    static ANYWARP_FN unsigned long long num_threads() { return size(); }
    static ANYWARP_FN unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static ANYWARP_FN dim3 block_index() { return thread_block::group_index(); }
    static ANYWARP_FN dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static ANYWARP_FN dim3 group_dim() { return dim_blocks(); }
    static ANYWARP_FN dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static ANYWARP_FN dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
};

// NVIDIA's library needs this scratch space before sm_80. Here it is only accepted.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

ANYWARP_FN thread_block this_thread_block() { return {}; }
template <unsigned Size> ANYWARP_FN thread_block this_thread_block(block_tile_memory<Size>&) {
    return {};
}
ANYWARP_FN grid_group this_grid() { return {}; }

template <class Group> ANYWARP_FN void sync(const Group& group) { group.sync(); }
template <class Group> ANYWARP_FN void synchronize(const Group& group) { group.sync(); }
template <class Group> ANYWARP_FN auto thread_rank(const Group& group) {
    return group.thread_rank();
}
template <class Group> ANYWARP_FN auto group_size(const Group& group) { return group.size(); }

} // namespace cooperative_groups

#endif
