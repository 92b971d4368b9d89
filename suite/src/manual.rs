//! The manual's pages. Their Rust examples are this module's doc tests.

macro_rules! pages {
    ($($module:ident $path:literal)*) => {
        /// Each page's path in the project, and its text.
        pub const PAGES: &[(&str, &str)] = &[$(($path, include_str!(concat!("../../", $path)))),*];

        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $module {}
        )*
    };
}

pages! {
    readme "README.md"
    architecture "ARCHITECTURE.md"
    changelog "CHANGELOG.md"
    amd "docs/amd.md"
    bundles "docs/bundles.md"
    checker "docs/checker.md"
    command "docs/command.md"
    contributing "docs/contributing.md"
    cpu "docs/cpu.md"
    device_library "docs/device-library.md"
    getting_started "docs/getting-started.md"
    graphs "docs/graphs.md"
    interop "docs/interop.md"
    kernels "docs/kernels.md"
    limits "docs/limits.md"
    linalg "docs/linalg.md"
    memory "docs/memory.md"
    performance "docs/performance.md"
    portable "docs/portable.md"
    programs "docs/programs.md"
    scaling "docs/scaling.md"
    shipping "docs/shipping.md"
    troubleshooting "docs/troubleshooting.md"
    tuning "docs/tuning.md"
}
