//! `anywarp exec` and `toolkit`, and how a program fares that misuses CUDA.

use crate::Project;
use anywarp_suite::{Outcome, Suite, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        the_checker_gives_the_lines_of_planted_faults, a_timeline_names_the_kernels,
        a_toolkit_stands_alone, a_lacking_function_names_itself_once, bad_handles_give_errors,
        a_program_may_end_with_work_under_way, each_thread_may_have_its_own_null_stream,
        the_runtime_holds_the_primary_context, a_library_with_managed_variables_outlasts_its_kernels,
        every_library_links_what_it_lacks, a_buffer_of_arguments_may_hold_structs,
        a_closed_library_leaves_nothing_behind, virtual_memory_ends_with_the_last_context,
        linked_files_share_variables_within_a_context, nvrtc_defines_its_macros,
    );
}

const FAULTS: &str = "#include <cstring>
__global__ void fill(int* out, int count) {
    if (threadIdx.x <= count) out[threadIdx.x] = 1;
}
__global__ void reverse(int* out, bool waits) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    if (waits) __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
}
int main(int, char** words) {
    auto is = [&](const char* word) { return !strcmp(words[1], word); };
    int* out;
    cudaMalloc(&out, 64 * sizeof(int));
    if (is(\"freed\")) cudaFree(out);
    fill<<<1, 128>>>(out, is(\"overrun\") ? 64 : 63);
    reverse<<<1, 64>>>(out, !is(\"race\"));
    return is(\"fails\") ? 7 : 0;
}
";

fn the_checker_gives_the_lines_of_planted_faults() -> Outcome {
    let project = Project::new(&[("p.cu", FAULTS)])?;
    project.prints("anywarp cc p.cu; anywarp exec --check -- ./a.out right", "")?;
    project.fails("anywarp exec --check -- ./a.out overrun", &["p.cu:3", "fill"])?;
    project.fails("anywarp exec --check -- ./a.out freed", &["p.cu:3"])?;
    project.fails("anywarp exec --check -- ./a.out race", &["`tile`", "p.cu:9", "race"])?;
    project.fails("anywarp exec --check -- sh -c './a.out race 2>/dev/null; true'", &["race"])?;
    assert_eq!(project.run("anywarp exec --check -- ./a.out fails")?.0, Some(7));
    project.fails("anywarp exec -- ./absent", &["absent"])
}

fn a_timeline_names_the_kernels() -> Outcome {
    let project = Project::new(&[("p.cu", FAULTS)])?;
    let text =
        project.ok("anywarp cc p.cu; anywarp exec --trace t.json -- ./a.out right; cat t.json")?;
    let timeline: serde_json::Value = serde_json::from_str(&text)?;
    let timeline = timeline.to_string();
    assert!(timeline.contains("fill") && timeline.contains("reverse"), "{timeline}");
    Ok(())
}

fn a_toolkit_stands_alone() -> Outcome {
    let project = Project::new(&[("p.cu", FAULTS), ("mine/notes", "kept")])?;
    project.fails("anywarp toolkit mine", &["mine", "empty folder"])?;
    project.prints("ls mine", "notes\n")?;
    project.ok("anywarp toolkit 'a kit'; 'a kit/bin/nvcc' p.cu; cd /; \"$OLDPWD/a.out\" right")?;
    let libraries = project.ok("ldd a.out")?;
    assert!(libraries.contains("a kit/bin/anywarp"), "{libraries}");

    project.ok(
        "anywarp toolkit staged --packaged-with /usr/bin/anywarp; test ! -e staged/include/cuda",
    )?;
    project.prints(
        "readlink staged/bin/anywarp; cat staged/lib64/libcudart_static.a",
        "/usr/bin/anywarp\nINPUT(\"/usr/bin/anywarp\")\n",
    )?;
    Ok(())
}

/// What a program with this `main` prints to stdout and stderr.
fn output_of(before: &str, main: &str, flags: &str) -> Outcome<(String, String)> {
    let source =
        format!("#include \"show.h\"\n#include <cuda.h>\n{before}\nint main() {{ {main} }}");
    let project = Project::new(&[("p.cu", &source), ("show.h", include_str!("printed/show.h"))])?;
    project.ok(&format!("anywarp cc p.cu {flags}"))?;
    let (status, stdout, stderr) = project.run("./a.out")?;
    assert_eq!(status, Some(0), "{stdout}{stderr}");
    Ok((stdout, stderr))
}

fn statuses(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|it| it.split(' ').next()).collect()
}

fn a_lacking_function_names_itself_once() -> Outcome {
    let main = "cudaIpcMemHandle_t handle;
        for (int turn = 0; turn < 2; turn++) SHOW(cudaIpcGetMemHandle(&handle, nullptr));
        SHOW(cudaDeviceSynchronize());
        cublasHandle_t blas;
        cublasCreate(&blas);
        SHOW(cublasCher2k_v2(blas));
        SHOW(cudaDeviceSynchronize());";
    let (stdout, stderr) = output_of("#include <cublas_v2.h>", main, "-lcublas")?;
    assert_eq!(statuses(&stdout), ["801", "801", "0", "15", "801"]);
    assert_eq!(stderr.matches("cudaIpcGetMemHandle").count(), 1, "{stderr}");
    let listed = Project::with_no_compiler(&[])?.ok("anywarp support")?;
    assert!(listed.contains("cudaIpcGetMemHandle") && listed.contains("cublasCher2k"));
    Ok(())
}

/// NVIDIA's own libraries crash on some of these, so they aren't among the printed programs.
fn bad_handles_give_errors() -> Outcome {
    let main = "int count, foreign[4] = {};
        CUdevice device;
        SHOW(cuDeviceGet(&device, 0));
        cudaGetDeviceCount(&count);
        SHOW(cuDeviceGet(&device, 0));
        cudaStream_t stream;
        cudaEvent_t event;
        cudaStreamCreate(&stream);
        cudaEventCreate(&event);
        SHOW(cudaStreamSynchronize((cudaStream_t)event));
        SHOW(cudaStreamSynchronize((cudaStream_t)foreign));
        SHOW(cudaEventRecord(nullptr));
        cudaStreamDestroy(stream);
        SHOW(cudaStreamDestroy(stream));
        SHOW(cudaEventRecord(event, stream));
        SHOW(cudaMemset(foreign, 1, sizeof foreign));
        SHOW(cudaMemcpy(foreign, nullptr, 4, cudaMemcpyDeviceToHost));
        SHOW(cudaDeviceSynchronize() + foreign[0]);";
    let (stdout, _) = output_of("", main, "-lcuda")?;
    assert_eq!(statuses(&stdout), ["3", "0", "400", "400", "400", "400", "400", "1", "1", "0"]);
    Ok(())
}

fn a_program_may_end_with_work_under_way() -> Outcome {
    let before = "__global__ void spin(int* out) { for (int turn = 0; turn < 100000; turn++) atomicAdd(out, 1); }
        struct Owner { int* memory; ~Owner() { spin<<<1, 1>>>(memory); SHOW(cudaFree(memory)); } } owner;";
    let main = "cudaMalloc(&owner.memory, 4); spin<<<4, 32>>>(owner.memory);";
    let (stdout, stderr) = output_of(before, main, "")?;
    assert_eq!((statuses(&stdout), &*stderr), (vec!["0"], ""));
    Ok(())
}

/// The legacy stream can't be captured, and a thread's own can.
fn each_thread_may_have_its_own_null_stream() -> Outcome {
    let main = "SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));";
    assert_eq!(statuses(&output_of("", main, "")?.0), ["900"]);
    assert_eq!(statuses(&output_of("", main, "--default-stream per-thread")?.0), ["0"]);
    Ok(())
}

fn the_runtime_holds_the_primary_context() -> Outcome {
    let main = "CUcontext context;
        void* memory;
        MUST(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));
        MUST(cudaMalloc(&memory, 4) || cuDevicePrimaryCtxRelease(0) || cudaMemset(memory, 0, 4));";
    assert_eq!(output_of("", main, "-lcuda")?.0, "");
    Ok(())
}

fn a_library_with_managed_variables_outlasts_its_kernels() -> Outcome {
    let library = "__managed__ int count = 4, other;
        __global__ void raise() { count++; }
        __global__ void churn() { for (int at = 0; at < 1000000; at++) atomicAdd(&other, 1); }
        extern \"C\" int raised() {
            raise<<<1, 1>>>();
            int result = cudaDeviceSynchronize() ? -1 : count;
            // This is still running when the library is closed.
            churn<<<4, 1>>>();
            return result;
        }";
    let main = "#include <dlfcn.h>\n#include <stdio.h>
        int main() {
            for (int turn = 0; turn < 3; turn++) {
                void* library = dlopen(\"./libcount.so\", RTLD_NOW);
                printf(\"%d\", ((int (*)(void))dlsym(library, \"raised\"))());
                dlclose(library);
            }
        }";
    let project = Project::new(&[("count.cu", library), ("main.c", main)])?;
    project.prints(
        "anywarp cc -shared -Xcompiler -fPIC count.cu -o libcount.so; cc main.c -ldl; ./a.out",
        "567",
    )
}

fn every_library_links_what_it_lacks() -> Outcome {
    let main = "syevjInfo_t info;
        size_t bytes;
        SHOW(cusolverDnCreateSyevjInfo(&info) == CUSOLVER_STATUS_NOT_SUPPORTED);
        SHOW(cufftXtSetWorkAreaPolicy(1, 0, &bytes) == CUFFT_NOT_SUPPORTED);
        SHOW(cudaDeviceSynchronize() == cudaSuccess);
        SHOW(cufftXtExec(1, nullptr, nullptr, CUFFT_FORWARD) == CUFFT_NOT_SUPPORTED);
        SHOW(cudaDeviceSynchronize() == cudaErrorNotSupported);";
    let (stdout, _) =
        output_of("#include <cufftXt.h>\n#include <cusolverDn.h>", main, "-lcufft -lcusolver")?;
    assert_eq!(statuses(&stdout), ["1"; 5]);
    Ok(())
}

/// `Pair` has a double's size and an int's alignment.
fn a_buffer_of_arguments_may_hold_structs() -> Outcome {
    let before = r#"struct Pair { int x, y; };
        __global__ void show(int a, Pair b, double c, char d, int3 e) { printf("%d %d %d %g %d %d", a, b.x, b.y, c, d, e.z); }"#;
    let main = "struct { int a; Pair b; double c; char d; int3 e; } all = {1, {2, 3}, 4, 5, {0, 0, 6}};
        size_t bytes = sizeof all;
        void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &all, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
        CUfunction function;
        MUST(cudaGetFuncBySymbol(&function, (void*)show));
        MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra) || cuCtxSynchronize());";
    assert_eq!(output_of(before, main, "-lcuda")?.0, "1 2 3 4 5 6");
    Ok(())
}

fn a_closed_library_leaves_nothing_behind() -> Outcome {
    let library = "__device__ int count = 4;
        __global__ void raise() { count++; }
        extern \"C\" void* raised() { void* at; raise<<<1, 1>>>(); cudaGetSymbolAddress(&at, count); return at; }";
    let main = "#include <cuda_runtime.h>\n#include <dlfcn.h>\n#include <stdio.h>
        int main() {
            for (int turn = 0, count; turn < 2; turn++) {
                void* library = dlopen(\"./libcount.so\", RTLD_NOW);
                void* at = ((void* (*)(void))dlsym(library, \"raised\"))();
                cudaMemcpy(&count, at, sizeof count, cudaMemcpyDeviceToHost);
                dlclose(library);
                printf(\"%d %d,\", count, cudaMemset(at, 0, sizeof count) == cudaErrorInvalidValue);
            }
        }";
    let project = Project::new(&[("count.cu", library), ("main.c", main)])?;
    project.ok("anywarp cc main.c")?;
    for is_linked in [false, true] {
        let build =
            format!("anywarp cc -shared -Xcompiler -fPIC -rdc={is_linked} count.cu -o libcount.so");
        project.prints(&format!("{build}; ./a.out"), "5 1,5 1,")?;
    }
    Ok(())
}

/// On the CPU, pages are shared mappings of the process, and a reservation is a private one.
fn virtual_memory_ends_with_the_last_context() -> Outcome {
    let before = "#include <fstream>\n#include <string>\n#include <sys/mman.h>
        int shared() {
            int count = 0;
            std::ifstream maps(\"/proc/self/maps\");
            for (std::string line; getline(maps, line);) count += line.find(\" rw-s \") != line.npos;
            return count;
        }";
    let main = "CUcontext context;
        CUdeviceptr start;
        CUmemGenericAllocationHandle mapped, spare;
        CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
        size_t bytes;
        MUST(cuInit(0) || cuCtxCreate(&context, nullptr, 0, 0) || cuMemGetAllocationGranularity(&bytes, &kind, {}));
        int before = shared();
        MUST(cuMemAddressReserve(&start, 2 * bytes, 0, 0, 0) || cuMemCreate(&spare, bytes, &kind, 0));
        MUST(cuMemCreate(&mapped, bytes, &kind, 0) || cuMemMap(start, bytes, 0, mapped, 0));
        EXPECT(shared() > before && msync((void*)start, 1, MS_ASYNC) == 0);
        MUST(cuCtxDestroy(context));
        EXPECT(shared() == before && msync((void*)start, 1, MS_ASYNC) < 0);";
    assert_eq!(output_of(before, main, "-lcuda")?.0, "");
    Ok(())
}

fn linked_files_share_variables_within_a_context() -> Outcome {
    let one = "#include <cstdio>\n#include <cuda.h>
        extern __device__ int count;
        __managed__ int launches;
        void add_ten();
        __global__ void show() { printf(\"%d %d,\", count, ++launches); }
        void step() { add_ten(); show<<<1, 1>>>(); cudaDeviceSynchronize(); }
        int main() {
            CUcontext context;
            step();
            cuCtxCreate(&context, nullptr, 0, 0);
            step();
            cuCtxDestroy(context);
            step();
        }";
    let two = "__device__ int count = 1;
        __global__ void add() { count += 10; }
        void add_ten() { add<<<1, 1>>>(); }";
    let project = Project::new(&[("one.cu", one), ("two.cu", two)])?;
    project.prints("anywarp cc -run -rdc=true one.cu two.cu -lcuda", "11 1,11 2,21 3,")
}

fn nvrtc_defines_its_macros() -> Outcome {
    let main = "#include <nvrtc.h>\n#include <stdio.h>
        int main(int count, const char** words) {
            static char log[1 << 20];
            nvrtcProgram program;
            nvrtcCreateProgram(&program, words[1], 0, 0, 0, 0);
            int status = nvrtcCompileProgram(program, count - 2, words + 2);
            nvrtcGetProgramLog(program, log);
            fputs(log, stderr);
            return status;
        }";
    let own_types = "#if !defined(__CUDACC_RTC__) || defined(__CUDACC_RTC_INT128__)\n#error\n#endif
        typedef unsigned long long uint64_t;
        using int64_t = long long;
        #include <cuda_fp16.h>
        __global__ void k(uint64_t* a, int64_t* b) { unsigned long long* c = a; long long* d = b; }";
    let cccl = "#include <cuda/std/atomic>\n#include <cub/warp/warp_reduce.cuh>
        static_assert(__CUDACC_RTC__ && __CUDACC_RTC_INT128__);
        __global__ void k(cuda::std::atomic<int>* sum) {
            __shared__ cub::WarpReduce<int>::TempStorage room;
            *sum += cub::WarpReduce<int>(room).Sum(1);
        }";
    let project =
        Project::new(&[("main.c", main), ("own", own_types), ("cccl", cccl)])?.with_cccl()?;
    project.ok("anywarp cc main.c -lnvrtc; ./a.out \"$(cat own)\"")?;
    project.prints("./a.out \"$(cat cccl)\" --device-int128", "")
}
