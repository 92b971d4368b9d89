//! PTX that the CPU can't run gets an error that says where and why.

use anywarp::{Context, CpuOptions, Device, ErrorKind, Grid, Module};
use anywarp_suite::{Outcome, Suite, assert_fails, isolated_with, need_clang, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        malformed_text_is_refused_with_its_line,
        an_instruction_that_is_lacking_fails_its_kernel_alone,
        a_required_block_is_enforced,
        a_fault_has_the_line_of_the_ptx,
        ptx_needs_clang,
    );
}

/// The text starts on line 2.
fn load(device: &Device, text: &str) -> anywarp::Result<Module> {
    let text = format!(".version 8.0 .target sm_80 .address_size 64\n{text}");
    // SAFETY: the CPU reads any text safely, and no kernel here that is launched touches memory unchecked.
    unsafe { Context::separate(device)?.load(text.as_bytes()) }
}

fn launch(module: &Module, kernel: &str, threads: u32) -> anywarp::Result<()> {
    // SAFETY: see `load`.
    unsafe {
        module.context().default_stream().launch(
            &module.function(kernel)?,
            Grid::new(1, threads),
            (),
        )
    }?
    .wait()
}

fn malformed_text_is_refused_with_its_line() -> Outcome {
    let cpu = crate::vector_cpu()?;
    assert_fails(
        load(&cpu, ".entry k() {\nadd.u32 a, b,;\n}"),
        ErrorKind::InvalidArgument,
        &["line 3"],
    );
    assert_fails(
        load(&cpu, ".entry k() {\n\nret;"),
        ErrorKind::InvalidArgument,
        &["line 4", "cut short"],
    );
    let twice = ".entry a() { .global .u32 c = 1; } .entry b() { .global .u32 c = 2; }";
    assert_fails(load(&cpu, twice), ErrorKind::Unsupported, &["two variables", "`c`"]);
    let module = load(&cpu, ".entry k() {\n.reg .b32 a;\nadd.u32 a, a, b;\n}")?;
    assert_fails(
        module.function("k"),
        ErrorKind::InvalidArgument,
        &["line 4", "`b` is not declared"],
    );
    Ok(())
}

fn an_instruction_that_is_lacking_fails_its_kernel_alone() -> Outcome {
    let text = ".entry good() { ret; }
.entry tensor() { wgmma.fence.sync.aligned; }
.entry modifier() { .reg .b32 a; add.newfangled.u32 a, a, a; }
.entry operand() { .reg .f32 a; min.f32 a, a, a, a; }
.extern .func __nv_elsewhere();
.entry call() { call __nv_elsewhere; }";
    let module = load(&crate::vector_cpu()?, text)?;
    for (kernel, line, what) in [
        ("tensor", "line 3", "`wgmma.fence"),
        ("modifier", "line 4", "`add.newfangled.u32`"),
        ("operand", "line 5", "`min.f32`"),
        ("call", "line 7", "`__nv_elsewhere`"),
    ] {
        assert_fails(module.function(kernel), ErrorKind::Unsupported, &[kernel, line, what]);
    }
    Ok(launch(&module, "good", 1)?)
}

fn a_required_block_is_enforced() -> Outcome {
    let module = load(&crate::vector_cpu()?, ".entry k() .reqntid 64 { ret; }")?;
    assert_fails(launch(&module, "k", 32), ErrorKind::InvalidArgument, &["(64, 1, 1)"]);
    Ok(launch(&module, "k", 64)?)
}

fn a_fault_has_the_line_of_the_ptx() -> Outcome {
    need_clang()?;
    let text = ".global .u32 words[4];\n.entry k() {\nst.global.u32 [words+16], 1;\n}";
    let module = load(&Device::cpu_with(CpuOptions::new().check(true))?, text)?;
    let texts = ["out-of-bounds write", "line 4 of the PTX", "`words`, index 4 of 4"];
    assert_fails(launch(&module, "k", 1), ErrorKind::DeviceFault, &texts);
    Ok(())
}

fn ptx_needs_clang() -> Outcome {
    let without = |child: &mut std::process::Command| {
        Ok(_ = child.env("PATH", "/nonexistent").env_remove("CXX"))
    };
    isolated_with(without, || {
        let module = load(&Device::cpu()?, ".entry k() { ret; }")?;
        assert_fails(module.function("k"), ErrorKind::Unavailable, &["install clang"]);
        Ok(())
    })
    .map(drop)
}
