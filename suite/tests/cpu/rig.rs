//! What the tests share: choosing the compiler, and launching kernels of one signature.

use anywarp::{Context, CpuOptions, Device, Grid, Module, Result, Source, Stream};
use anywarp_suite::{CPU_COMPILERS, Outcome, Suite, isolated_with, need_program};

/// Adds a test once for each compiler. It runs in a child, since `CXX` is the whole process's.
pub fn with_each_compiler(
    suite: &mut Suite,
    name: &str,
    test: impl Fn() -> Outcome + Clone + Send + 'static,
) {
    for compiler in CPU_COMPILERS {
        let test = test.clone();
        suite.for_compiler(name, compiler, move || under(compiler, test).map(drop));
    }
}

/// Like [`with_each_compiler`], for a test of the checker, which never uses g++.
pub fn with_each_clang(
    suite: &mut Suite,
    name: &str,
    test: impl Fn() -> Outcome + Clone + Send + 'static,
) {
    for compiler in &CPU_COMPILERS[1..] {
        let test = test.clone();
        suite.for_compiler(name, compiler, move || under(compiler, test).map(drop));
    }
}

/// Whether this child runs source on the reference engine.
pub fn is_reference() -> bool {
    anywarp_compile::vector::why_not_for_source().is_some()
}

/// Runs `body` in a child that uses `compiler`, and returns what it printed.
pub fn under(compiler: &str, body: impl FnOnce() -> Outcome) -> Outcome<String> {
    let path = need_program(compiler)?;
    isolated_with(
        |child| {
            child.env("CXX", path);
            Ok(())
        },
        body,
    )
}

/// Adds functions of the calling module as tests, once for each compiler.
#[macro_export]
macro_rules! compiler_tests {
    ($suite:expr; $($test:ident),* $(,)?) => {
        $($crate::rig::with_each_compiler($suite, anywarp_suite::test_name!($test), $test);)*
    };
    ($suite:expr, $add:ident; $($test:ident),* $(,)?) => {
        $($crate::rig::$add($suite, anywarp_suite::test_name!($test), $test);)*
    };
}

/// A kernel file: its name and its text.
#[derive(Clone, Copy)]
pub struct File(pub &'static str, pub &'static str);

impl File {
    pub fn source(self) -> Source {
        Source::text(self.0, self.1)
    }

    /// `file:line` of the first line that ends in `// {mark}`, from the kernel's name on.
    pub fn place(self, kernel: &str, mark: &str) -> String {
        let (head, mark) = (format!(" {kernel}("), format!("// {mark}"));
        let mut lines = self.1.lines().zip(1..).skip_while(|(line, _)| !line.contains(&head));
        let (_, number) = lines.find(|(line, _)| line.ends_with(&mark)).expect("the mark exists");
        format!("{}:{number}\n", self.0)
    }
}

/// A file's kernels, in a context of their own.
pub struct Rig {
    pub stream: Stream,
    pub module: Module,
}

impl Rig {
    pub fn new(file: File) -> Result<Self> {
        Self::with(file, CpuOptions::new().threads(3))
    }

    pub fn with(file: File, options: CpuOptions) -> Result<Self> {
        let context = Context::separate(&Device::cpu_with(options)?)?;
        Ok(Self { stream: context.default_stream(), module: context.compile(file.source())? })
    }

    /// Runs `kernel(const int* in, int* out, int n)` on `n` inputs that count from 1 and as many
    /// zeroed outputs, and returns those.
    pub fn run(&self, kernel: &str, grid: Grid, n: i32) -> Result<Vec<i32>> {
        let input = self.stream.upload(&(1..=n).collect::<Vec<i32>>())?;
        let mut output = self.stream.alloc_zeros::<i32>(n as usize)?;
        let kernel = self.module.function(kernel)?;
        // SAFETY: a kernel here is either correct, or is stopped by the engine or the checker
        // before it touches anything but its arguments.
        unsafe { self.stream.launch(&kernel, grid, (&input, &mut output, n))? };
        self.stream.download(&output)
    }
}

/// Asserts that a launch faulted, with a message that holds each of the texts.
#[track_caller]
pub fn assert_faults(result: Result<Vec<i32>>, texts: &[&str]) {
    let error = result.expect_err("the kernel should fault");
    let message = format!("{error}\n");
    assert_eq!(error.kind(), anywarp::ErrorKind::DeviceFault, "{message}");
    for text in texts {
        assert!(message.contains(text), "{text:?} is not in: {message}");
    }
}
