//! AMD's real headers, libraries and compiler, with no GPU.

mod abi;
mod compiler;
mod faults;
mod lanes;
mod objects;
mod runtime;

pub fn add(suite: &mut anywarp_suite::Suite) {
    abi::add(suite);
    compiler::add(suite);
    faults::add(suite);
    lanes::add(suite);
    objects::add(suite);
    runtime::add(suite);
}
