//! Tests of the CPU device: its two engines, its faults and its checker.

mod checker;
mod engine;
mod faults;
mod large;
mod loops;
mod rig;
mod standalone;
mod streams;

fn main() {
    let mut suite = anywarp_suite::Suite::default();
    engine::register(&mut suite);
    large::register(&mut suite);
    loops::register(&mut suite);
    streams::register(&mut suite);
    faults::register(&mut suite);
    checker::register(&mut suite);
    standalone::register(&mut suite);
    suite.run()
}
