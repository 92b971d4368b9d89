//! Modules, functions, launches and faults.

use crate::{Rig, on_each_back_end};
use anywarp_code::{Code, Origin, Source, Target};
use anywarp_compile::Program;
use anywarp_hal::*;
use anywarp_suite::{Outcome, Suite, isolated, skip};
use std::ffi::c_void;

pub fn add(suite: &mut Suite) {
    on_each_back_end!(suite; grid_has_three_dimensions, shared_memory_can_grow_to_the_limit, each_load_has_its_own_globals, cooperative_grid_synchronises, blocks_run_in_clusters, trap_is_a_sticky_fault);
}

const SOURCE: &str = r#"
#include <cooperative_groups.h>
__device__ unsigned char counter = 3;
__global__ void count(unsigned char* out) { *out = ++counter; }
__global__ void place(unsigned char* out) {
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned at = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[at] = at % 251;
}
__global__ void far_end(unsigned char* out, unsigned last) {
    extern __shared__ unsigned char bytes[];
    if (threadIdx.x == 1) bytes[last] = 42;
    __syncthreads();
    if (threadIdx.x == 0) *out = bytes[last];
}
__global__ void swap(unsigned char* out) {
    out[blockIdx.x] = 10 + blockIdx.x;
    cooperative_groups::this_grid().sync();
    out[2 + blockIdx.x] = out[1 - blockIdx.x];
}
__global__ void trap(unsigned char*) { __trap(); }
"#;

fn load(rig: &Rig) -> Result<(Code, Module)> {
    let source = Source::new(Origin::Text { name: "rig.cu".into(), text: SOURCE.into() });
    let (program, target) = (Program::new(source), Target::of(rig.device.info())?);
    let code = program.compile(&target)?;
    anywarp::test_hooks::also_compile(&target, &code, |other| program.compile(other));
    let module = unsafe { rig.context.load_module(&code.image)? };
    Ok((code, module))
}

fn find(
    rig: &Rig,
    (code, module): &(Code, Module),
    name: &str,
) -> Result<(Function, FunctionInfo)> {
    unsafe {
        rig.context
            .function(*module, code.kernels.iter().find(|kernel| kernel.name == name).unwrap())
    }
}

/// Launches one thread, unless `shape` says otherwise, and returns the first bytes of the output.
fn launch(
    rig: &Rig,
    function: Function,
    extra: Option<u32>,
    bytes: usize,
    shape: impl FnOnce(&mut Launch<'_>),
) -> Result<Vec<u8>> {
    let (mut out, mut value) = (rig.context.alloc(MemoryKind::Device, bytes)?, extra.unwrap_or(0));
    let params: [*mut c_void; 2] = [(&raw mut out).cast(), (&raw mut value).cast()];
    let params = &params[..1 + usize::from(extra.is_some())];
    let mut launch = Launch {
        function,
        grid: [1; 3],
        block: [1; 3],
        cluster: None,
        shared: 0,
        cooperative: false,
        is_early: false,
        params,
        regions: &[],
    };
    shape(&mut launch);
    rig.run(Command::Launch(&launch))?;
    rig.read(out, bytes)
}

fn grid_has_three_dimensions(rig: &Rig) -> Outcome {
    let (place, _) = find(rig, &load(rig)?, "place")?;
    let out = launch(rig, place, None, 24 * 30, |launch| {
        (launch.grid, launch.block) = ([2, 3, 4], [5, 3, 2])
    })?;
    assert!(out.into_iter().eq((0..24 * 30).map(|at| (at % 251) as u8)));
    Ok(())
}

fn shared_memory_can_grow_to_the_limit(rig: &Rig) -> Outcome {
    let (far_end, info) = find(rig, &load(rig)?, "far_end")?;
    assert!(
        info.max_threads_per_block >= 2 && info.param_sizes.is_none_or(|sizes| sizes == [8, 4])
    );
    let most = rig.device.info().max_shared_per_block - info.static_shared;
    unsafe {
        rig.context.allow_shared(far_end, most)?;
        assert!(
            (1..=rig.context.occupancy(far_end, 2, 0)?)
                .contains(&rig.context.occupancy(far_end, 2, most)?)
        );
    }
    assert_eq!(
        launch(rig, far_end, Some(most - 1), 1, |launch| (launch.block[0], launch.shared) =
            (2, most))?,
        [42]
    );
    Ok(())
}

fn each_load_has_its_own_globals(rig: &Rig) -> Outcome {
    let (first, second) = (load(rig)?, load(rig)?);
    let count = |loaded| launch(rig, find(rig, loaded, "count")?.0, None, 1, |_| ());
    assert_eq!([count(&first)?, count(&first)?, count(&second)?], [[4], [5], [4]]);
    unsafe {
        let anywarp_hal::Global { address, bytes, is_writable } =
            rig.context.global(first.1, &first.0.globals[0].symbol)?;
        assert!(is_writable);
        assert_eq!(rig.read(address, bytes)?, [5]);
        assert_eq!(rig.context.global(first.1, "absent").unwrap_err().cause(), Cause::NotFound);
        let absent = Kernel {
            name: "absent".into(),
            symbol: "absent".into(),
            params: Some(Vec::new()),
            start: Default::default(),
        };
        assert_eq!(rig.context.function(first.1, &absent).unwrap_err().cause(), Cause::NotFound);
        rig.context.unload_module(first.1)?;
    }
    assert_eq!(count(&second)?, [5]);
    Ok(())
}

fn cooperative_grid_synchronises(rig: &Rig) -> Outcome {
    let (swap, _) = find(rig, &load(rig)?, "swap")?;
    assert_eq!(
        launch(rig, swap, None, 4, |launch| (launch.grid[0], launch.cooperative) = (2, true))?,
        [10, 11, 11, 10]
    );
    Ok(())
}

fn blocks_run_in_clusters(rig: &Rig) -> Outcome {
    if !rig.device.info().cluster_launch {
        return skip("the device has no clusters");
    }
    let (place, _) = find(rig, &load(rig)?, "place")?;
    assert_eq!(
        launch(rig, place, None, 4, |launch| (launch.grid[0], launch.cluster) =
            (4, Some([2, 1, 1])))?,
        [0, 1, 2, 3]
    );
    Ok(())
}

fn trap_is_a_sticky_fault(rig: &Rig) -> Outcome {
    anywarp_suite::need_reported_faults(&rig.device.info().arch)?;
    let body = || {
        let (trap, _) = find(rig, &load(rig)?, "trap")?;
        assert_eq!(launch(rig, trap, None, 1, |_| ()).unwrap_err().cause(), Cause::Fault);
        assert_eq!(rig.context.synchronize().unwrap_err().cause(), Cause::Fault);
        assert_eq!(
            unsafe { rig.context.query_stream(rig.stream) }.unwrap_err().cause(),
            Cause::Fault
        );
        Ok(())
    };
    isolated(body).map(drop)
}
