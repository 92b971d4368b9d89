//! Which copy of NVRTC compiles for an architecture, and to what.

use super::check;
use anywarp_code::CudaArch;
use anywarp_cuda_sys::compilers::Compiler;
use anywarp_hal::{Cause, Error, Result};

/// A compiler, and the architecture to ask it for. That is marked as PTX if the driver is to get
/// PTX.
pub(super) fn choose(wanted: CudaArch) -> Result<(Compiler, CudaArch)> {
    let usual =
        Compiler::usual(wanted.number).map_err(|why| Error::new(Cause::Unavailable, why))?;
    for compiler in [usual].into_iter().chain(Compiler::by_major()) {
        if let Some(arch) = nearest(wanted, &known_archs(&compiler)?) {
            return Ok((compiler, arch));
        }
    }
    let known = known_archs(&usual)?;
    let remedy = match known.iter().all(|&number| number > wanted.number) {
        true if wanted.number < 50 => "no CUDA that anywarp can use goes back before sm_50".into(),
        true => Compiler::remedy(wanted.number),
        false => format!("use sm_{}, or install a CUDA that knows it", wanted.number),
    };
    let known: Vec<_> = known.iter().map(|number| format!("sm_{number}")).collect();
    let ((major, minor), known) = (usual.version, known.join(", "));
    let message =
        format!("NVRTC {major}.{minor} can't compile for {wanted}, only for {known}; {remedy}");
    Err(Error::new(Cause::Unavailable, message))
}

/// Of the `known` architectures, the newest whose cubin runs on `wanted`, or else whose PTX does.
fn nearest(wanted: CudaArch, known: &[u32]) -> Option<CudaArch> {
    let newest = |is_ptx| {
        let each = known.iter().map(|&number| CudaArch { number, is_ptx, ..wanted });
        each.filter(|arch| arch.runs_on(wanted.number)).max_by_key(|arch| arch.number)
    };
    newest(wanted.is_ptx).or_else(|| newest(true))
}

fn known_archs(compiler: &Compiler) -> Result<Vec<u32>> {
    let mut count = 0;
    // SAFETY: the second call writes as many numbers as the first said.
    unsafe {
        check((compiler.nvrtcGetNumSupportedArchs)(&mut count))?;
        let mut archs = vec![0u32; count as usize];
        check((compiler.nvrtcGetSupportedArchs)(archs.as_mut_ptr().cast())).map(|()| archs)
    }
}

/// Why this machine's driver would refuse what is compiled for `wanted`, with the remedy.
pub(crate) fn driver_mismatch(wanted: CudaArch) -> Option<String> {
    let (compiler, _) = choose(wanted).ok()?;
    let (driver, (major, minor)) = (compiler.too_new_for()?, compiler.version);
    Some(format!(
        "{} is NVRTC {major}.{minor}, whose code a driver for CUDA {driver} can't load; update the driver, or {}",
        compiler.path.display(),
        Compiler::remedy(wanted.number)
    ))
}

#[cfg(test)]
mod tests {
    use anywarp_code::Target;

    #[test]
    fn unknown_architecture_gets_a_siblings_cubin_or_ptx() {
        for (wanted, expected) in [
            ("sm_86", Some("sm_86")),
            ("sm_107", Some("sm_103")),
            ("sm_107f", Some("sm_103f")),
            ("sm_107a", None),
            ("compute_107", Some("compute_103")),
            // Tegra shares cubins with nothing else.
            ("sm_88", Some("sm_86")),
            ("sm_101", Some("compute_100")),
            ("sm_110", Some("compute_103")),
            ("sm_125", Some("sm_120")),
            ("sm_200", Some("compute_120")),
            ("sm_70", None),
        ] {
            let Ok(Target::Cuda(arch)) = wanted.parse() else { unreachable!() };
            let found = super::nearest(arch, &[75, 80, 86, 87, 90, 100, 103, 120]);
            assert_eq!(found.map(|arch| arch.to_string()).as_deref(), expected, "{wanted}");
        }
    }
}
