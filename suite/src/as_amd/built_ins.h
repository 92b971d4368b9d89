// AMD's built-in functions and ROCm's kernel library, as PTX for the CPU's vector engine. Each acts on
// the lanes that are running it and waits for no others, as the instruction does.
#define STAND_IN __attribute__((device, always_inline)) inline

#if ANYWARP_WARP_SIZE == 64
#define WIDE ".wide"
#define MASK "l"
using wave_mask = unsigned long long;
extern "C" {
__attribute__((device, used)) char __anywarp_wide_warps;
}
#else
#define WIDE ""
#define MASK "r"
using wave_mask = unsigned;
#endif

extern "C" {
__attribute__((device, used)) unsigned long long launch_number;
__attribute__((device, used)) unsigned char message[256];
__attribute__((device)) unsigned dispatch_packet[16];
__attribute__((device)) unsigned long driver_malloc(unsigned long) asm("malloc");
__attribute__((device)) void driver_free(unsigned long) asm("free");
}

STAND_IN wave_mask running_lanes() {
    wave_mask lanes;
    asm volatile("activemask" WIDE ".b32 %0;" : "=" MASK(lanes));
    return lanes;
}
STAND_IN wave_mask ballot_of(bool vote) {
    wave_mask votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync" WIDE ".ballot.b32 %0, p, %2; }"
                 : "=" MASK(votes)
                 : "r"(unsigned(vote)), MASK(running_lanes()));
    return votes;
}
STAND_IN unsigned read_lane_at(unsigned byte, unsigned word) {
    asm volatile("shfl.sync" WIDE ".idx.b32 %0, %0, %1, %2, %3;"
                 : "+r"(word)
                 : "r"(byte / 4), "n"(ANYWARP_WARP_SIZE - 1), MASK(running_lanes()));
    return word;
}
STAND_IN unsigned long long lanes_below() {
    unsigned lane;
    asm("mov.u32 %0, %%anywarp_lane;" : "=r"(lane));
    return (1ull << lane) - 1;
}
STAND_IN void fence_for(const char* scope) {
    bool is_in_block = scope[0] == 'w';
    if (is_in_block) asm volatile("" ::: "memory");
    if (!is_in_block) asm volatile("membar.gl;" ::: "memory");
}
STAND_IN unsigned dynamic_bytes() {
    unsigned bytes;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return bytes;
}

STAND_IN void* first_parameter() {
    void* address;
    asm("cvta.param.u64 %0, 0;" : "=l"(address));
    return address;
}

#define __builtin_amdgcn_kernarg_segment_ptr first_parameter
#define __builtin_amdgcn_ballot_w32 ballot_of
#define __builtin_amdgcn_ballot_w64 ballot_of
#define __builtin_amdgcn_ds_bpermute read_lane_at
#define __builtin_amdgcn_mbcnt_lo(mask, more) (__builtin_popcount(mask & lanes_below()) + more)
#define __builtin_amdgcn_mbcnt_hi(mask, more) (__builtin_popcount(mask & lanes_below() >> 32) + more)
#define __builtin_amdgcn_wave_barrier()
#define __builtin_amdgcn_s_barrier() asm volatile("bar.sync 0;" ::: "memory")
#define __builtin_amdgcn_fence(order, scope) fence_for(scope)
#define __builtin_amdgcn_s_sleep(time)
#define __builtin_amdgcn_s_getreg(field) 0
#define __builtin_amdgcn_rcpf(x) (1 / (x))
#define __builtin_amdgcn_atomic_inc32(at, last, order, scope) __nvvm_atom_inc_gen_ui(at, last)
#define __builtin_amdgcn_atomic_dec32(at, last, order, scope) __nvvm_atom_dec_gen_ui(at, last)
#define __builtin_amdgcn_dispatch_ptr() dispatch_packet
#define __builtin_amdgcn_groupstaticsize() (-dynamic_bytes())
#define __builtin_amdgcn_workitem_id_x __nvvm_read_ptx_sreg_tid_x
#define __builtin_amdgcn_workitem_id_y __nvvm_read_ptx_sreg_tid_y
#define __builtin_amdgcn_workitem_id_z __nvvm_read_ptx_sreg_tid_z
#define __builtin_amdgcn_workgroup_id_x __nvvm_read_ptx_sreg_ctaid_x
#define __builtin_amdgcn_workgroup_id_y __nvvm_read_ptx_sreg_ctaid_y
#define __builtin_amdgcn_workgroup_id_z __nvvm_read_ptx_sreg_ctaid_z
// clang has a function of this name for PTX.
#define __syncthreads barrier_of_ours
#define amdgpu_flat_work_group_size(least, most) launch_bounds(most)
// AMD's constant space has the addresses of global memory, and PTX's has its own.
#define address_space(number) address_space(number == 4 ? 1 : number)
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

// The headers declare these for the host too.
#pragma clang force_cuda_host_device begin
#define ALONG(name)                                                                                \
    axis == 0   ? __nvvm_read_ptx_sreg_##name##_x()                                                \
    : axis == 1 ? __nvvm_read_ptx_sreg_##name##_y()                                                \
                : __nvvm_read_ptx_sreg_##name##_z()
extern "C" {
inline unsigned long __ockl_get_local_size(unsigned axis) { return ALONG(ntid); }
inline unsigned long __ockl_get_num_groups(unsigned axis) { return ALONG(nctaid); }
inline unsigned long __ockl_steadyctr_u64() { return __nvvm_read_ptx_sreg_clock64() / 10; }
inline unsigned long __ockl_dm_alloc(unsigned long bytes) { return driver_malloc(bytes); }
inline void __ockl_dm_dealloc(unsigned long address) { driver_free(address); }
inline float __ocml_rsqrt_f32(float x) { return 1 / __builtin_sqrt(x); }

// The first thread's message for the host is kept. A full stop follows its last part, and `?` each other.
inline long append(long at, const void* part, long bytes, int is_last) {
    if (__nvvm_read_ptx_sreg_tid_x() != 0 || at + bytes >= sizeof message) return at;
    for (long i = 0; i < bytes; i++) message[at + i] = static_cast<const char*>(part)[i];
    message[at + bytes] = is_last ? '.' : '?';
    return at + bytes + 1;
}
inline long __ockl_printf_begin(long) { return 0; }
inline long __ockl_printf_append_string_n(long at, const char* text, long bytes, int is_last) {
    return append(at, text, bytes, is_last);
}
inline long __ockl_printf_append_args(long at, int count, long word, long, long, long, long, long, long,
                                      int is_last) {
    return append(at, &word, 8 * count, is_last);
}
}
#pragma clang force_cuda_host_device end
