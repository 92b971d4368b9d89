//! `port`, against a small ROCm installation made here, against none, and against NVIDIA's own.

use crate::Folder;
use anywarp_suite::{Outcome, Suite, need_program, run_within, tests, tool};
use serde_json::Value;
use std::process::Command;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    tests!(suite;
        fixture_gives_exactly_its_findings, with_no_toolkit_nothing_is_guessed_silently,
        cpu_is_judged_by_the_device_headers, hip_is_judged_by_nvidias_real_headers,
        stub_prints_its_name_and_gives_an_error_status, odd_files_are_read_or_named,
        hip_names_lead_to_cudas_usual_ones, stub_gives_the_installed_headers_status,
        large_tree_is_counted_whole, garbage_never_stops_it, other_vendors_headers_in_the_prefix_change_nothing,
    );
}

const RUNTIME: &str = "
typedef enum hipError_t { hipSuccess, hipErrorNotSupported = 801 } hipError_t;
typedef struct { int warpSize; } hipDeviceProp_t;
hipError_t hipMalloc(void**, unsigned long); // hipGraphConditionalHandleCreate is not here
#define WARP(name) inline int __##name##_sync(unsigned long long, ...) { return 0; }
WARP(shfl_down) WARP(ballot)
void __syncthreads();";

const SPARSE: &str = "
typedef enum { HIPSPARSE_STATUS_SUCCESS, HIPSPARSE_STATUS_NOT_SUPPORTED = 10 } hipsparseStatus_t;
typedef void* hipsparseHandle_t;
hipsparseStatus_t hipsparseScsrmv(hipsparseHandle_t);
hipsparseStatus_t hipsparseZbsrmv(hipsparseHandle_t);";

fn execute(folder: &Folder, line: &str) -> Outcome<(Option<i32>, String)> {
    let mut words = line.split(' ');
    let program = words.next().unwrap();
    let program = if program == "./a.out" { folder.path("a.out") } else { need_program(program)? };
    let mut command = Command::new(program);
    let output =
        run_within(command.args(words).current_dir(&folder.root), Duration::from_secs(120))?;
    Ok((output.status.code(), String::from_utf8(output.stderr)?))
}

/// The fixture in `src`, an empty folder `none`, and in `rocm` a hipSPARSE that declares two
/// routines and exports one.
fn fixture() -> Outcome<Folder> {
    let folder = Folder::new()?;
    for name in ["src", "none", "rocm/lib", "rocm/include/hip", "rocm/include/hipsparse"] {
        std::fs::create_dir_all(folder.path(name))?;
    }
    folder.write("src/solver.cu", include_str!("solver.cu"))?;
    folder.write("src/common.h", include_str!("common.h"))?;
    folder.write("rocm/include/hip/hip_runtime.h", RUNTIME)?;
    folder.write(
        "rocm/include/hipsparse/hipsparse.h",
        format!("#ifdef __cplusplus\nextern \"C\" {{{SPARSE}}}\n#else{SPARSE}\n#endif"),
    )?;
    folder.write("sparse.cpp", "extern \"C\" int hipsparseScsrmv(void*) { return 0; }")?;
    let built = execute(&folder, "g++ -shared -fPIC sparse.cpp -o rocm/lib/libhipsparse.so")?;
    assert_eq!(built, (Some(0), String::new()));
    Ok(folder)
}

fn report(folder: &Folder, line: &str, status: i32) -> Outcome<Value> {
    let (found, stdout, stderr) = folder.anywarp(&format!("port {line} --json"))?;
    assert_eq!(found, Some(status), "{stderr}");
    Ok(serde_json::from_str(&stdout)?)
}

/// Each finding as `name, its lines -> equivalent`, with `h` before a header's line and `?` after
/// an equivalent that is not confirmed.
fn brief(findings: &Value) -> Vec<String> {
    let line = |place: &Value| {
        format!(
            " {}{}",
            if place["file"].as_str().unwrap().ends_with(".h") { "h" } else { "" },
            place["line"]
        )
    };
    let one = |found: &Value| {
        let places = found["locations"].as_array().unwrap();
        assert_eq!(
            (&found["count"], &found["file"], &found["line"]),
            (&places.len().into(), &places[0]["file"], &places[0]["line"])
        );
        let doubt = if found["equivalent_confirmed"] == false { "?" } else { "" };
        let other = found["equivalent"].as_str().map(|other| format!(" -> {other}{doubt}"));
        let lines: String = places.iter().map(line).collect();
        format!("{},{lines}{}", found["name"].as_str().unwrap(), other.unwrap_or_default())
    };
    findings.as_array().unwrap().iter().map(one).collect()
}

fn fixture_gives_exactly_its_findings() -> Outcome {
    let mut folder = fixture()?;
    let found = report(&folder, "src --to hip --toolkit rocm", 1)?;
    let missing = [
        "cuda_runtime.h, 2 -> hip/hip_runtime.h",
        "cusparse.h, 3 -> hipsparse/hipsparse.h",
        "__reduce_add_sync, 16",
        "cudaDeviceProp, 24 -> hipDeviceProp_t",
        "cudaError_t, 22 -> hipError_t",
        "cudaGraphConditionalHandleCreate, 30",
        "cudaMalloc, h4 23 -> hipMalloc",
        "cudaSuccess, 35 -> hipSuccess",
        "cusparseDgone, 29",
        "cusparseHandle_t, 25 -> hipsparseHandle_t",
        "cusparseScsrmv, 26 -> hipsparseScsrmv",
        "cusparseZbsrmv, 27 28",
        "inline PTX: mov.u32 %laneid, 11 -> threadIdx.x % warpSize",
    ];
    assert_eq!(brief(&found["missing"]), missing);
    let lanes = [
        "a warp size defined as 32, h2 -> warpSize",
        "a lane or warp index computed with 32, 8 -> warpSize",
        "a shuffle loop over 32 lanes, 9 -> warpSize / 2",
        "a 32-bit lane mask, 9 -> ~0ull",
        "a ballot kept in 32 bits, 10 -> unsigned long long and __popcll",
    ];
    assert_eq!(brief(&found["assumes_32_lanes"]), lanes);
    assert!(brief(&found["unchecked"]).is_empty());

    folder.variables.push(("ROCM_PATH", folder.path("rocm")));
    let (_, text, _) = folder.anywarp("port src --to hip")?;
    for part in [
        "cusparseZbsrmv (function, 2 uses): hipsparseZbsrmv is declared, but",
        "src/solver.cu:27, 28",
        "rocm/lib/libhipsparse.so",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    Ok(())
}

fn with_no_toolkit_nothing_is_guessed_silently() -> Outcome {
    let folder = fixture()?;
    let found = report(&folder, "src --to hip --toolkit none", 1)?;
    assert!(brief(&found["missing"]).contains(&"cusparseZbsrmv, 27 28 -> hipsparseZbsrmv?".into()));
    assert!(found["judged_against"][0]["header"].is_null());
    folder.write("a.hip", "void f() { hipsparseAny(); }")?;
    assert_eq!(
        brief(&report(&folder, "a.hip --to hip --toolkit none", 0)?["unchecked"]),
        ["hipsparseAny, 1"]
    );
    assert_eq!(
        brief(&report(&folder, "a.hip --to hip --toolkit rocm", 1)?["missing"]),
        ["hipsparseAny, 1"]
    );
    assert!(
        folder
            .anywarp("port a.hip --to hip --toolkit none")?
            .2
            .contains("no headers were found for hipSPARSE")
    );
    Ok(())
}

/// One conda environment may hold both toolkits.
fn other_vendors_headers_in_the_prefix_change_nothing() -> Outcome {
    let folder = fixture()?;
    let source =
        "#include <cuda_runtime.h>\n#include <library_types.h>\nvoid f() { cudaMalloc(0, 1); }";
    folder.write("a.cu", source)?;
    folder.write("a.hip", "#include <hip/hip_runtime.h>\nvoid f() { hipMalloc(0, 1); }")?;
    std::fs::create_dir_all(folder.path("none/include"))?;
    let add_cudas = |root: &str| {
        folder.write(
            &format!("{root}/include/library_types.h"),
            "enum cudaDataType { CUDA_R_32F };",
        )?;
        folder.write(&format!("{root}/include/cuda_runtime.h"), "int cudaMalloc(void**, long);")
    };
    let judge = |line: &str| -> Outcome<_> {
        let found = report(&folder, line, 1)?;
        Ok((brief(&found["missing"]), found["judged_against"][0]["header"].is_null()))
    };
    // ROCm with its headers, and ROCm without them, as conda's runtime package is.
    for root in ["rocm", "none"] {
        let line = format!("a.cu --to hip --toolkit {root}");
        let alone = judge(&line)?;
        assert!(alone.0.iter().any(|found| found.starts_with("cudaMalloc, 3 -> hipMalloc")));
        add_cudas(root)?;
        assert_eq!(judge(&line)?, alone);
    }
    assert_eq!(judge("a.hip --to cuda --toolkit rocm")?, judge("a.hip --to cuda --toolkit none")?);
    Ok(())
}

fn cpu_is_judged_by_the_device_headers() -> Outcome {
    let folder = Folder::new()?;
    assert!(brief(&report(&folder, "k.cu --to cpu", 0)?["missing"]).is_empty());
    let source = "#include <cuda_bf16.h>\n#include <mma.h>\nnamespace cg = cooperative_groups;\n\
        __global__ void k(__nv_bfloat16* x) { *x = __float2bfloat16_rz(__fadd_rd(1, 2)); cg::this_grid(); }\n\
        __global__ void t(float* x) { *x = tex2D<float>(0, 0, 0); cg::this_cluster(); asm(\"trap;\"); }\n\
        #ifdef WITH_HOST\nvoid f() { cudaDeviceSynchronize(); }\n#endif\n\
        __global__ void has() { cub::BlockScan<int, 32> s; thrust::complex<float> c; nvcuda::wmma::mma_sync(); \
        curand_uniform(); __nv_atomic_load_n(); asm(\"ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];\"); }\n\
        void lacks() { cub::DeviceReduce::Sum(); thrust::device_vector<int> v; curand_poisson(); \
        asm(\"wgmma.fence.sync.aligned;\"); }";
    folder.write("a.cu", source)?;
    let missing = [
        "cooperative_groups::this_cluster, 5",
        "cub::DeviceReduce, 10",
        "cudaDeviceSynchronize, 7 -> Context::synchronize in Rust",
        "curand_poisson, 10",
        "thrust::device_vector, 10",
        "inline PTX: wgmma.fence.sync.aligned, 10",
    ];
    assert_eq!(brief(&report(&folder, "a.cu --to cpu", 1)?["missing"]), missing);
    assert_eq!(brief(&report(&folder, "a.cu --to cpu -U WITH_HOST", 1)?["missing"]).len(), 5);
    Ok(())
}

fn hip_is_judged_by_nvidias_real_headers() -> Outcome {
    let mut folder = Folder::new()?;
    folder.variables.push(("CUDA_PATH", tool("cuda13")?));
    let source = "#include <hip/hip_runtime.h>\n\
        __global__ void k(int* x) { *x = __popc(__lane_id()); __syncthreads(); asm(\"s_nop 0\"); asm(\"exit;\"); }\n\
        hipError_t f(hipDeviceProp_t* p) { hipHostMalloc(p); hipModuleLoad(); cudaFree(p); hipExtLaunchKernel(); }";
    folder.write("a.hip", source)?;
    let missing = [
        "hip/hip_runtime.h, 1 -> cuda_runtime.h",
        "__lane_id, 2",
        "hipDeviceProp_t, 3 -> cudaDeviceProp",
        "hipError_t, 3 -> cudaError_t",
        "hipExtLaunchKernel, 3",
        "hipHostMalloc, 3 -> cudaMallocHost",
        "hipModuleLoad, 3 -> cuModuleLoad",
        "inline AMD assembly: s_nop, 2",
    ];
    assert_eq!(brief(&report(&folder, "a.hip --to cuda", 1)?["missing"]), missing);
    Ok(())
}

fn hip_names_lead_to_cudas_usual_ones() -> Outcome {
    let mut folder = Folder::new()?;
    folder.variables.push(("CUDA_PATH", tool("cuda13")?));
    let pairs = [
        ("hipBlockDim_x", "blockDim.x"),
        ("hipDeviceAttribute_t", "cudaDeviceAttr"),
        ("hipDeviceSynchronize", "cudaDeviceSynchronize"),
        ("hipEventCreateWithFlags", "cudaEventCreateWithFlags"),
        ("hipFree", "cudaFree"),
        ("hipGetDeviceCount", "cudaGetDeviceCount"),
        ("hipLaunchKernelGGL", "kernel<<<grid, block, shared, stream>>>"),
        ("hipMalloc", "cudaMalloc"),
        ("hipMallocAsync", "cudaMallocAsync"),
        ("hipModuleLaunchKernel", "cuLaunchKernel"),
        ("hipTextureObject_t", "cudaTextureObject_t"),
    ];
    folder.write("a.hip", format!("void f() {{ {}; }}", pairs.map(|(hip, _)| hip).join("; ")))?;
    let found = report(&folder, "a.hip --to cuda --stubs stubs.h", 1)?;
    assert_eq!(brief(&found["missing"]), pairs.map(|(hip, cuda)| format!("{hip}, 1 -> {cuda}")));
    let launch = "#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
                  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)\n";
    assert!(std::fs::read_to_string(folder.path("stubs.h"))?.contains(launch));
    Ok(())
}

/// `CUDNN_STATUS_NOT_SUPPORTED` is 9 in cuDNN 8, and 3000 in cuDNN 9.
fn stub_gives_the_installed_headers_status() -> Outcome {
    let folder = Folder::new()?;
    folder.write("cudnn.h", "typedef enum { CUDNN_STATUS_NOT_SUPPORTED = 9 } cudnnStatus_t;")?;
    folder.write("main.c", "#include \"stubs.h\"\nint main(void) { return cudnnCreate(0); }")?;
    report(&folder, "main.c --to cpu --stubs stubs.h", 1)?;
    assert_eq!(execute(&folder, "g++ main.c")?, (Some(0), String::new()));
    assert_eq!(execute(&folder, "./a.out")?.0, Some(9));
    Ok(())
}

fn stub_prints_its_name_and_gives_an_error_status() -> Outcome {
    let folder = fixture()?;
    let program = "#include \"stubs.h\"\nint main(void) {\n cusparseHandle_t handle = 0; int calls = 0;\n\
        cusparseZbsrmv(handle);\n\
        cusparseStatus_t status = cusparseZbsrmv(handle, ++calls);\n\
        int others = cusparseScsrmv(handle) == CUSPARSE_STATUS_SUCCESS;\n\
        return handle || calls || status != CUSPARSE_STATUS_NOT_SUPPORTED ? 99 : (int)status + others;\n}";
    folder.write("main.c", program)?;
    let named = "cusparseZbsrmv is not available on this target\n".repeat(2);
    let all = named.clone() + "cusparseScsrmv is not available on this target\n";
    let real = " -Irocm/include -Lrocm/lib -lhipsparse -Wl,-rpath,rocm/lib";
    for (target, flags, status, printed) in [
        ("hip --toolkit rocm", real, 11, &named),
        ("hip --toolkit none", "", 10, &all),
        ("cpu", "", 10, &all),
    ] {
        report(&folder, &format!("main.c --to {target} --stubs stubs.h"), 1)?;
        for language in ["c", "c++"] {
            let built = execute(
                &folder,
                &format!("g++ -Wall -Wextra -Werror -x {language} main.c{flags}"),
            )?;
            assert_eq!(built, (Some(0), String::new()), "{target}");
            assert_eq!(execute(&folder, "./a.out")?, (Some(status), printed.clone()), "{target}");
        }
    }
    // Its own stubs hide nothing from the next run, and it overwrites no source.
    std::fs::rename(folder.path("stubs.h"), folder.path("src/stubs.h"))?;
    assert_eq!(report(&folder, "src --to cpu", 1)?["files"], 2);
    folder.fails("port src --to cpu --stubs src/common.h", 1, &["one of the source files"])
}

fn odd_files_are_read_or_named() -> Outcome {
    let folder = Folder::new()?;
    std::fs::create_dir_all(folder.path("src/é \"q\""))?;
    let text = "// caf\u{e9}\r\n#define F \\\r\n cudaFree\r\n";
    folder.write("src/é \"q\"/bom.CU", format!("\u{feff}{text}"))?;
    folder.write("src/latin.cu", text.chars().map(|c| c as u8).collect::<Vec<_>>())?;
    folder.write(
        "src/wide.cu",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )?;
    folder.write("src/binary.cu", b"\x7fELF\0\0\0x")?;
    folder.write("src/open.cu", "\n/* never closed")?;
    std::os::unix::fs::symlink(".", folder.path("src/loop"))?;
    let found = report(&folder, "src --to cpu", 1)?;
    assert_eq!(brief(&found["missing"]), ["cudaFree, 3 3 3 -> drop in Rust"]);
    let reasons: Vec<_> =
        found["unread"].as_array().unwrap().iter().map(|file| &file["reason"]).collect();
    assert_eq!(reasons, ["it is not text", "src/open.cu:2: error: this comment never ends"]);
    folder.fails("port absent --to cpu", 1, &["can't read absent"])?;
    std::fs::create_dir(folder.path("empty"))?;
    folder.fails("port empty --to cpu", 1, &["holds no"])?;
    folder.fails("port src --to metal", 2, &["hip"])
}

fn large_tree_is_counted_whole() -> Outcome {
    let folder = Folder::new()?;
    std::fs::create_dir(folder.path("src"))?;
    for file in 0..100 {
        folder.write(
            &format!("src/{file}.cu"),
            "void f(float* x) {\ncudaFree(x);\n}\n\n".repeat(250),
        )?;
    }
    let found = report(&folder, "src --to hip --toolkit src", 1)?;
    assert_eq!((&found["lines"], &found["missing"][0]["count"]), (&100_000.into(), &25_000.into()));
    Ok(())
}

fn garbage_never_stops_it() -> Outcome {
    let folder = Folder::new()?;
    std::fs::create_dir(folder.path("src"))?;
    let words: Vec<_> = "\n#define|\n#if|\n#else|\n#endif|\n#include|\n|#|##|(|)|{|}|<|>|,|;|::|=|&|*|!|A|B|A(x)|cuda|cudaFree|CUé|cué|\
        asm|\"mov.u32 %é\"|\"|defined|namespace|enum|32|__shfl_sync|cub|\\"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for file in 0..300 {
        let text: Vec<_> = (0..60).map(|_| words[random.usize(..words.len())]).collect();
        folder.write(&format!("src/{file}.h"), text.join(" "))?;
    }
    let bomb: String = (0..40).map(|at| format!("#define M{at} M{0} M{0}\n", at + 1)).collect();
    folder.write("src/bomb.cu", bomb + "M0; cudaAfterBomb();")?;
    let found = report(&folder, "src --to hip --toolkit src --stubs stubs.h", 1)?;
    assert!(brief(&found["missing"]).contains(&"cudaAfterBomb, 41 -> hipAfterBomb?".into()));
    Ok(())
}
