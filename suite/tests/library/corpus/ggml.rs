//! ggml-cuda's files, which mix kernels with much host code and many of the toolkit's headers.

use crate::compilers::compile_for_sm_90;
use crate::files::each;
use anywarp_code::{Origin, Source};
use anywarp_suite::{Outcome, corpus};
use std::path::PathBuf;

/// Most of its kernels are templates, so a few are instantiated, by file.
const INSTANCES: [(&str, &str); 3] = [
    ("norm.cu", "rms_norm_f32<256>"),
    ("softmax.cu", "soft_max_f32<true, 32, 32, half>"),
    ("argsort.cu", "k_argsort_f32_i32<GGML_SORT_ORDER_ASC>"),
];

pub fn loads() -> Outcome {
    let root = corpus("llama-cpp-sys-2")?.join("llama.cpp/ggml");
    let entries = root.join("src/ggml-cuda").read_dir()?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<PathBuf>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cu"));
    assert_eq!(paths.len(), 69);
    let counts = each(&paths, |path| {
        let instances = INSTANCES.iter().filter(|(file, _)| path.ends_with(file));
        let source = Source {
            include_dirs: vec![root.join("include"), root.join("src")],
            instances: instances.map(|(_, name)| name.to_string()).collect(),
            ..Source::new(Origin::File(path.clone()))
        };
        let code = compile_for_sm_90(source.clone())?;
        assert_eq!(code.unavailable, [], "{path:?}");
        for name in &source.instances {
            assert!(code.kernels.iter().any(|kernel| kernel.name == *name), "{name}");
        }
        Ok(code.kernels.len() + code.templates.len())
    })?;
    assert!(counts.into_iter().sum::<usize>() > 150);
    Ok(())
}
