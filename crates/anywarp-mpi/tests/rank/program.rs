//! One rank of a test, which the suite starts under `mpirun` with a scenario's name.

use anywarp::Context;
use anywarp_mpi::Job;
use anywarp_suite::ranks;

fn main() {
    let scenario = std::env::args().nth(1).expect("a scenario");
    if scenario == "absent" && std::env::var("OMPI_COMM_WORLD_RANK").is_ok_and(|rank| rank == "1") {
        ranks::stop();
    }
    ranks::exit_with(|| {
        let job = Job::start(ranks::options(&scenario))?;
        let context = Context::new(&job.device()?)?;
        // SAFETY: every rank plays the same scenario.
        ranks::play(&scenario, unsafe { job.communicator(&context)? })?;
        Ok(job.finish()?)
    })
}
