//! `devices`, `support`, `kernels` and `compile`.

use crate::{Folder, program};
use anywarp_suite::{Outcome, Suite, need_clang, need_hiprtc, need_nvrtc, tests};
use object::read::elf::{Dyn as _, ElfFile64};
use serde_json::{Value, json};

pub fn add(suite: &mut Suite) {
    tests!(suite; manual_and_completions_have_every_command,
        devices_lists_the_cpu_and_each_library, no_vendor_library_is_linked, kernels_lists_signatures_and_templates,
        support_has_a_word_for_each_routine_and_back_end,
        bundle_runs_with_no_compiler, every_command_that_compiles_links, nvidia_code_is_compiled_and_read_with_no_gpu,
        ptx_is_compiled_for_each_target, checker_warns_of_what_amd_cannot_run,
    );
}

fn parsed(folder: &Folder, line: &str) -> Outcome<Value> {
    Ok(serde_json::from_str(&folder.ok(line)?)?)
}

fn devices_lists_the_cpu_and_each_library() -> Outcome {
    let found = parsed(&Folder::new()?, "devices --json")?;
    assert_eq!(found["devices"].as_array().unwrap().last().unwrap()["id"], "cpu");
    let libraries = found["libraries"].as_array().unwrap();
    assert!(
        ["CUDA driver", "HIP runtime", "NVRTC", "hiprtc", "C++ compiler"]
            .iter()
            .all(|name| libraries.iter().any(|library| library["name"] == *name))
    );
    assert!(
        libraries.iter().all(|library| library["path"].is_string() != library["error"].is_string())
    );
    Ok(())
}

fn support_has_a_word_for_each_routine_and_back_end() -> Outcome {
    let folder = Folder::new()?;
    let (found, text) = (parsed(&folder, "support --json")?, folder.ok("support")?);
    let rows = found["routines"].as_array().unwrap();
    let row =
        |name: &str, ty: &str| rows.iter().find(|row| row["name"] == name && row["type"] == ty);
    assert!(row("gemm", "bf16").is_some() && row("trsm", "bf16").is_none());
    let product = row("spmv_bsr", "complex f64").unwrap();
    assert!(product["cpu"] == "native" && product["hip"] != "missing");
    for (row, line) in rows.iter().zip(text.lines().skip(1)) {
        let words = ["name", "type", "cpu", "cuda", "hip"].map(|key| row[key].as_str().unwrap());
        assert_eq!(Vec::from_iter(line.split_whitespace()).join(" "), words.join(" "));
        assert_eq!(row["hip"] == "missing", row["why_missing"]["hip"].is_string());
    }
    Ok(())
}

fn no_vendor_library_is_linked() -> Outcome {
    let bytes = std::fs::read(program())?;
    let file = ElfFile64::<object::LittleEndian>::parse(&*bytes).unwrap();
    let (sections, endian) = (file.elf_section_table(), file.endian());
    let (entries, link) = sections.dynamic(endian, &*bytes).unwrap().unwrap();
    let strings = sections.strings(endian, &*bytes, link).unwrap();
    let needed = entries.iter().filter(|entry| entry.tag32(endian) == Some(object::elf::DT_NEEDED));
    let needed: Vec<_> = needed
        .map(|entry| String::from_utf8_lossy(entry.string(endian, strings).unwrap()))
        .collect();
    let is_vendors = |name: &str| ["cuda", "nvrtc", "hip"].iter().any(|part| name.contains(part));
    assert!(
        needed.iter().any(|name| name.starts_with("libc."))
            && !needed.iter().any(|name| is_vendors(name)),
        "{needed:?}"
    );
    Ok(())
}

fn kernels_lists_signatures_and_templates() -> Outcome {
    let folder = Folder::new()?;
    std::fs::create_dir(folder.path("more"))?;
    folder.write("more/t.h", "typedef TYPE real;")?;
    folder.write("a.cu", "#include <t.h>\n#if __CUDA_ARCH__ >= 900\n__global__ void k(const real* x, size_t n) {}\n#endif")?;
    let listed = parsed(&folder, "kernels a.cu --json -I more -DTYPE=float --cuda-arch 900")?;
    let params = json!([{"name": "x", "type": "const float*", "size": 8}, {"name": "n", "type": "unsigned long", "size": 8}]);
    assert_eq!(listed["kernels"], json!([{"name": "k", "params": params}]));
    assert_eq!(parsed(&folder, "kernels a.cu --json -I more -D TYPE=float")?["kernels"], json!([]));
    assert!(
        folder
            .ok("kernels k.cu")?
            .ends_with("template <class T> saxpy(int n, T a, const T* x, T* y)\n")
    );
    Ok(())
}

fn bundle_runs_with_no_compiler() -> Outcome {
    let mut folder = Folder::new()?;
    folder.fails("compile k.cu kept --target cpu -o k.bundle", 1, &["did you mean `keep`"])?;
    folder.fails("compile k.cu --target cpu -o k.cu", 1, &["source files"])?;
    folder.ok("compile k.cu saxpy<int> --target cpu -o k.bundle")?;
    folder.variables.extend([
        ("PATH", "/nonexistent".into()),
        ("CXX", "".into()),
        ("ANYWARP_CACHE_DIR", folder.path("empty")),
    ]);
    assert_eq!(parsed(&folder, "kernels k.bundle --json")?["kernels"][0]["name"], "saxpy<int>");
    let run = "run k.bundle saxpy<int> --device cpu --grid 1 --block 1 -- 1 2 [3] [4]";
    assert_eq!(folder.ok(run)?, "argument 3 (y): i32[1] = [10]\n");
    let bytes = std::fs::read(folder.path("k.bundle"))?;
    folder.write("k.bundle", &bytes[..bytes.len() - 1])?;
    folder.fails(run, 1, &["k.bundle", "cut short"])
}

fn every_command_that_compiles_links() -> Outcome {
    let mut folder = Folder::new()?;
    folder.variables.push(("ANYWARP_CACHE_DIR", folder.path("cache")));
    folder.write(
        "a.cu",
        "__device__ int twice(int); __global__ void k(int* x) { *x = twice(*x); }",
    )?;
    folder.write("b.cu", "__device__ int twice(int x) { return 2 * x; }")?;
    let run = "--device cpu --grid 1 --block 1 -- [21]";
    folder.fails(&format!("run a.cu {run}"), 1, &["--link"])?;
    assert_eq!(
        folder.ok(&format!("run a.cu --link b.cu {run}"))?,
        "argument 0 (x): i32[1] = [42]\n"
    );
    assert!(folder.ok(&format!("tune a.cu --link b.cu {run}"))?.contains("best for k"));
    assert_eq!(folder.ok("kernels a.cu --link b.cu")?, "k(int* x)\n");
    folder.ok("compile a.cu --link b.cu --target cpu -o a.bundle")?;
    folder.fails(&format!("run a.bundle --link b.cu {run}"), 2, &["compiled already"])
}

fn nvidia_code_is_compiled_and_read_with_no_gpu() -> Outcome {
    need_nvrtc()?;
    let folder = Folder::new()?;
    folder.ok("compile k.cu --target sm_80 --target sm_90 -o k.bundle")?;
    assert_eq!(folder.ok("kernels k.bundle --target sm_86")?, folder.ok("kernels k.cu")?);
    folder.fails("kernels k.bundle --target sm_75", 1, &["holds sm_80, sm_90"])?;
    let ptx = folder.ok("compile k.cu saxpy<float> --target sm_90 --emit ptx -o -")?;
    folder.write("k.ptx", format!("\u{feff}{}", ptx.replace('\n', "\r\n")))?;
    assert_eq!(folder.ok("kernels k.ptx")?, "saxpy<float>(int, float, const float*, float*)\n");
    let report = folder.ok("compile k.cu saxpy<float> --target sm_90 --emit isa -o k.sass")?;
    assert!(std::fs::read_to_string(folder.path("k.sass"))?.contains("FFMA"));
    assert!(
        report.starts_with("saxpy<float>: ") && report.contains("registers, 0 bytes of shared"),
        "{report}"
    );
    assert_eq!(folder.root.path().read_dir()?.count(), 4, "k.cu and the three outputs");

    folder.write("a.cu", "extern __device__ int n; __global__ void get(int* x) { *x = n; }")?;
    folder.write("b.cu", "__device__ int n = 12345;")?;
    assert!(
        folder.ok("compile a.cu --link b.cu --target sm_90 --emit ptx -o -")?.contains("n = 12345")
    );
    Ok(())
}

fn manual_and_completions_have_every_command() -> Outcome {
    let folder = Folder::new()?;
    folder.ok("man new/man1")?;
    let page = |name| std::fs::read_to_string(folder.path(&format!("new/man1/{name}.1")));
    assert!(
        page("anywarp")?.contains("ANYWARP_DEVICE")
            && page("anywarp-run")?.contains("[\\-\\- <ARG>...]")
    );
    assert!(page("anywarp-cache-clear")?.contains("Delete every entry"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.ok(&format!("completions {shell}"))?.contains("cuda-arch"), "{shell}");
    }
    folder.fails("man k.cu", 1, &["can't make the folder k.cu"])
}

fn ptx_is_compiled_for_each_target() -> Outcome {
    need_clang().and_then(|()| need_hiprtc())?;
    let folder = Folder::new()?;
    let text = "\u{feff}.version 7.0\r\n.target sm_80\r\n.address_size 64\r\n.entry k(.param .u64 x) {\r\n\
                .reg .b64 a; ld.param.u64 a, [x]; st.global.u32 [a], 42; }\r\n";
    folder.write("k.ptx", text)?;
    folder.ok("compile k.ptx --target gfx942,gfx1100,sm_90,cpu -o k.bundle")?;
    assert_eq!(folder.ok("kernels k.bundle --target gfx1100")?, "k(8 bytes)\n");
    assert!(folder.ok("run k.bundle --device cpu --grid 1 --block 1 -- i32:[0]")?.contains("[42]"));
    assert!(
        folder.ok("compile k.ptx --target gfx942 --emit isa -o k.s")?.starts_with("k: 2 registers")
    );
    folder.fails("compile k.ptx k --target gfx942 -o k.bundle", 2, &["compiled whole"])?;
    folder.fails("compile k.ptx --target gfx942 -o k.ptx", 1, &["k.ptx"])?;
    folder.fails("compile k.bundle --target gfx942 -o again.bundle", 1, &["compiled already"])
}

fn checker_warns_of_what_amd_cannot_run() -> Outcome {
    need_clang()?;
    let folder = Folder::new()?;
    let text = "__device__ int swap(int x) { return __shfl_xor_sync(~0u, x, 1); }
        __global__ void apart(int* o) { int t = threadIdx.x; if (t & 1) o[t] = swap(t); else o[t] = -swap(t); }
        __global__ void joined(int* o) { int t = threadIdx.x; if (t < 30) o[t] = swap(t); }";
    folder.write("k.cu", text)?;
    for (kernel, warnings) in [("apart", 1), ("joined", 0)] {
        let (status, _, said) = folder
            .anywarp(&format!("run k.cu {kernel} --check --grid 1 --block 32 -- zeros:32"))?;
        assert!(
            status == Some(0) && said.matches("k.cu:1: not portable").count() == warnings,
            "{said}"
        );
    }
    Ok(())
}
