//! The runtime's public API, on every device.

mod candle;

fn main() {
    let mut suite = anywarp_suite::Suite::default();
    candle::add(&mut suite);
    suite.run()
}
