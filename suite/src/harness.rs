//! Registers tests, once or for each device, and runs them as `cargo test` would.

use crate::CPU_COMPILERS;
use anywarp::Device;
use libtest_mimic::{Arguments, Completion, Trial};
use std::cell::{Cell, RefCell};
use std::panic::Location;

/// How a test ends.
pub type Outcome<T = ()> = Result<T, Stop>;

/// Why a test ended early.
#[derive(Debug)]
pub enum Stop {
    /// It can't run here.
    Skip(String),
    /// It failed.
    Fail(String),
}

impl<E: std::error::Error> From<E> for Stop {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::Fail(format!("{}: {error}", Location::caller()))
    }
}

/// Ends a test as skipped.
pub fn skip<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Stop::Skip(reason.into()))
}

thread_local! {
    /// The name of the test that this thread is running.
    pub(crate) static CURRENT: RefCell<String> = RefCell::default();
    /// Whether that test is the CPU's variant of one that also runs on a GPU.
    pub(crate) static HAS_GPU_VARIANT: Cell<bool> = const { Cell::new(false) };
}

fn on_the_cpu(test: fn(&Device) -> Outcome) -> Outcome {
    HAS_GPU_VARIANT.set(true);
    test(&Device::cpu()?)
}

/// The tests of one binary.
#[derive(Debug, Default)]
pub struct Suite(Vec<Trial>);

impl Suite {
    /// Adds a test.
    pub fn test(&mut self, name: &str, test: impl FnOnce() -> Outcome + Send + 'static) {
        let own_name = name.to_owned();
        self.0.push(Trial::ignorable_test(name, move || {
            CURRENT.set(own_name);
            HAS_GPU_VARIANT.set(false);
            match test() {
                Ok(()) => Ok(Completion::Completed),
                Err(Stop::Skip(reason)) => Ok(Completion::ignored_with(reason)),
                Err(Stop::Fail(why)) => Err(why.into()),
            }
        }));
    }

    /// Adds a test as `name::long`, which CI runs after the usual ones.
    pub fn long(&mut self, name: &str, test: impl FnOnce() -> Outcome + Send + 'static) {
        self.test(&format!("{name}::long"), || crate::need_long().and_then(|()| test()));
    }

    /// Adds a test as `name::compiler`, for one of [`CPU_COMPILERS`]. Where there is a recent clang,
    /// which is what kernels get then, the others' are long tests.
    pub fn for_compiler(
        &mut self,
        name: &str,
        compiler: &str,
        test: impl FnOnce() -> Outcome + Send + 'static,
    ) {
        let [.., recent] = CPU_COMPILERS;
        if compiler == recent {
            return self.test(&format!("{name}::{compiler}"), test);
        }
        self.test(&format!("{name}::{compiler}::long"), move || {
            if crate::need_program(recent).is_ok() {
                crate::need_long()?;
            }
            test()
        });
    }

    /// Adds a test as `name::cpu` and as `name::gpu`.
    pub fn on_each_device(&mut self, name: &str, test: fn(&Device) -> Outcome) {
        self.test(&format!("{name}::cpu"), move || on_the_cpu(test));
        self.test(&format!("{name}::gpu"), move || test(&crate::gpu()?));
    }

    /// Adds a test as `name::cpu::long` and as `name::gpu`.
    pub fn long_on_the_cpu(&mut self, name: &str, test: fn(&Device) -> Outcome) {
        self.long(&format!("{name}::cpu"), move || on_the_cpu(test));
        self.test(&format!("{name}::gpu"), move || test(&crate::gpu()?));
    }

    /// Runs the tests that the command line selects, and exits.
    pub fn run(self) -> ! {
        libtest_mimic::run(&Arguments::from_args(), self.0).exit()
    }
}

/// Adds functions of the calling module as tests: `tests!(suite; a, b)`.
#[macro_export]
macro_rules! tests {
    ($suite:expr; $($test:ident),* $(,)?) => {
        $($suite.test($crate::test_name!($test), $test);)*
    };
}

/// Like [`tests!`], for functions that take a `&Device`.
#[macro_export]
macro_rules! device_tests {
    ($suite:expr; $($test:ident),* $(,)?) => {
        $($suite.on_each_device($crate::test_name!($test), $test);)*
    };
}

/// A function's path below its binary's root.
#[macro_export]
macro_rules! test_name {
    ($test:ident) => {
        concat!(module_path!(), "::", stringify!($test)).split_once("::").unwrap().1
    };
}
