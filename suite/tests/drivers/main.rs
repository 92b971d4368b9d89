//! Finding and using the vendors' libraries, in the layouts and versions that users have. Only the
//! captures also run on a GPU.

mod abi;
mod captures;
mod choice;
mod collectives;
mod driver;
mod headers;
mod math;
mod mock;
mod nvrtc;
mod rocm;
mod starts;

fn main() {
    let mut suite = anywarp_suite::Suite::default();
    abi::add(&mut suite);
    captures::add(&mut suite);
    choice::add(&mut suite);
    collectives::add(&mut suite);
    driver::add(&mut suite);
    math::add(&mut suite);
    nvrtc::add(&mut suite);
    rocm::add(&mut suite);
    starts::add(&mut suite);
    suite.run()
}

/// The headers of a toolkit that has been fetched.
fn headers(toolkit: &str) -> anywarp_suite::Outcome<std::path::PathBuf> {
    Ok(anywarp_suite::tool(toolkit)?
        .join(format!("targets/{}-linux/include", std::env::consts::ARCH)))
}
