//! AMD's real headers, libraries and compiler, with no GPU.

mod abi;
mod compiler;
mod faults;
mod instructions;
mod lanes;
mod objects;
mod routes;
mod runtime;

pub fn add(suite: &mut anywarp_suite::Suite) {
    abi::add(suite);
    compiler::add(suite);
    faults::add(suite);
    instructions::add(suite);
    lanes::add(suite);
    routes::add(suite);
    objects::add(suite);
    runtime::add(suite);
}
