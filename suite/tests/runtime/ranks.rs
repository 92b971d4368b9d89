//! Collectives between real processes, which talk over loopback only: under `mpirun` on the CPU, and
//! two NCCL ranks that share one GPU.

use anywarp::ErrorKind::{InvalidArgument, Unsupported};
use anywarp::{Context, Device};
use anywarp_comm::{Communicator, Id, Options};
use anywarp_suite::ranks::{self, DEADLINE};
use anywarp_suite::{
    Outcome, Suite, assert_fails, example, need_program, nvidia_gpu, run_within, skip, tests,
};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

const RANK: &str = "ANYWARP_TEST_RANK";
/// Enough for starting and ending on a busy machine, and far less than the default deadline.
const PATIENCE: Duration = Duration::from_secs(120);

const LOOPBACK: [(&str, &str); 7] = [
    ("OMPI_MCA_ess_singleton_isolated", "1"),
    ("NCCL_SOCKET_IFNAME", "lo"),
    ("NCCL_IB_DISABLE", "1"),
    ("OMPI_MCA_pml", "ob1"),
    ("OMPI_MCA_btl", "self,vader"),
    ("OMPI_MCA_oob_tcp_if_include", "lo"),
    ("ANYWARP_DEVICE", "cpu"),
];

pub fn add(suite: &mut Suite) {
    for size in [1, 2, 4] {
        suite.test(&format!("ranks::mpi::collectives_work_with_{size}"), move || mpi_works(size));
    }
    for (scenario, text) in [
        ("killed", "signal 9"),
        ("stopped", "has not completed within 4s"),
        ("absent", "have not joined within 4s"),
        ("short", "sent 3996 bytes where 4000"),
    ] {
        let name = format!("ranks::mpi::{scenario}_rank_fails_the_job");
        suite.test(&name, move || mpi_fails(scenario, text));
    }
    for scenario in [
        "work",
        "killed",
        "stopped",
        "stopped_early",
        "stopped_flooded",
        "stopped_in_graph",
        "absent",
    ] {
        suite.test(&format!("ranks::nccl::{scenario}"), move || nccl(scenario));
    }
    tests!(suite; heat_is_the_same_on_any_number_of_ranks, heat_is_the_same_on_a_gpu, joining_is_checked);
}

/// Becomes an NCCL rank, in a process that [`nccl`] has started.
pub fn play_if_asked() {
    let Ok(part) = std::env::var(RANK) else { return };
    let [scenario, rank, file] = part.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
    ranks::exit_with(|| {
        let (context, options) = (Context::new(&nvidia_gpu()?)?, ranks::options(scenario));
        // SAFETY: the ranks play one scenario, or joining fails.
        let comm = unsafe {
            Communicator::join_through_file(&context, file, rank.parse()?, 2, options.clone())
        }?;
        ranks::play(scenario, comm)
    })
}

fn run(command: &mut Command) -> Outcome<(bool, String)> {
    let Output { status, stdout, stderr } = run_within(command, PATIENCE)?;
    assert!(
        matches!(status.code(), Some(0 | 1 | 137)),
        "{status}: {}",
        String::from_utf8_lossy(&stderr)
    );
    Ok((status.success(), String::from_utf8_lossy(&[stdout, stderr].concat()).into()))
}

fn mpirun(size: usize) -> Outcome<Command> {
    let mut command = Command::new(need_program("mpirun")?);
    command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]);
    command.args(["-n", &size.to_string()]).envs(LOOPBACK);
    Ok(command)
}

fn mpi_works(size: usize) -> Outcome {
    let (passed, said) = run(mpirun(size)?.arg(example("mpi-rank")?).arg("work"))?;
    assert!(passed && said.matches(&format!("of {size} passed")).count() == size, "{said}");
    Ok(())
}

fn mpi_fails(scenario: &str, text: &str) -> Outcome {
    let (passed, said) = run(mpirun(2)?.arg(example("mpi-rank")?).arg(scenario))?;
    assert!(!passed && said.contains(text), "{said}");
    // After a death, mpirun ends the others before their deadline.
    assert!(matches!(scenario, "killed" | "absent") || said.contains("checks passed"), "{said}");
    Ok(())
}

fn need_nccl() -> Outcome {
    nvidia_gpu()?;
    anywarp_cuda_sys::nccl::load().map(drop).or_else(|_| skip("NCCL is not installed"))
}

fn nccl(scenario: &str) -> Outcome {
    need_nccl()?;
    let (folder, program) = (tempfile::tempdir()?, std::env::current_exe()?);
    let file = folder.path().join("id");
    let rank = |rank: usize| {
        let mut command = Command::new(&program);
        // NCCL takes them for two machines, each with a GPU.
        command.envs(LOOPBACK).env("NCCL_HOSTID", format!("rank{rank}")).stdin(Stdio::null());
        command.env(RANK, format!("{scenario} {rank} {}", file.display()));
        command
    };
    let mut second = (scenario != "absent").then(|| rank(1).spawn()).transpose()?;
    let first = run(&mut rank(0));
    if let Some(second) = &mut second {
        let has_ended = || second.try_wait().is_ok_and(|status| status.is_some());
        if scenario != "work" || !anywarp_suite::eventually(has_ended) {
            second.kill()?;
        }
    }
    let (second, (passed, said)) = (second.map(|mut second| second.wait()).transpose()?, first?);
    let text = match scenario {
        "work" => "rank 0 of 2 passed".into(),
        "absent" => format!("have not joined within {DEADLINE:?}"),
        _ => "checks passed".into(),
    };
    assert!(said.contains(&text) && passed == (scenario == "work"), "{said}");
    assert_eq!(second.is_some_and(|status| status.success()), passed);
    assert!(!file.exists());
    Ok(())
}

/// The plate after those steps, by a plain loop.
fn plate(size: usize, steps: usize) -> Vec<u8> {
    let hot = size / 4..size - size / 4;
    let mut u = vec![vec![0.0f32; size + 2]; size + 2];
    u[1..][hot.clone()].iter_mut().for_each(|row| row[1..][hot.clone()].fill(100.0));
    for _ in 0..steps {
        let old = u.clone();
        for (y, x) in (1..=size).flat_map(|y| (1..=size).map(move |x| (y, x))) {
            let around = (old[y][x - 1] + old[y][x + 1]) + (old[y - 1][x] + old[y + 1][x]);
            u[y][x] = around / 8.0 + old[y][x] / 2.0;
        }
    }
    u[1..=size].iter().flat_map(|row| &row[1..=size]).flat_map(|cell| cell.to_le_bytes()).collect()
}

fn check_heat(command: &mut Command, size: usize) -> Outcome {
    let file = tempfile::NamedTempFile::new()?;
    command.args(["--size", &size.to_string(), "--steps", "30", "--save"]).arg(file.path());
    let ((passed, said), saved) = (run(command)?, std::fs::read(file.path())?);
    assert!(passed, "{said}");
    assert!(String::from_utf8_lossy(&saved[..128]).contains(&format!("'shape': ({size}, {size})")));
    assert!(saved[128..] == plate(size, 30), "{command:?}");
    Ok(())
}

fn heat_is_the_same_on_any_number_of_ranks() -> Outcome {
    let heat = example("heat")?;
    for (ranks, size) in [(1, 37), (2, 37), (4, 37), (4, 6), (4, 3)] {
        check_heat(mpirun(ranks)?.arg(&heat), size)?;
    }
    check_heat(Command::new(&heat).envs(LOOPBACK), 37)
}

fn heat_is_the_same_on_a_gpu() -> Outcome {
    need_nccl()?;
    let as_two_machines = r#"NCCL_HOSTID=rank$OMPI_COMM_WORLD_RANK ANYWARP_DEVICE=cuda exec "$@""#;
    let heat = example("heat")?;
    (1..=2).try_for_each(|ranks| {
        check_heat(mpirun(ranks)?.args(["sh", "-c", as_two_machines, "sh"]).arg(&heat), 37)
    })
}

fn joining_is_checked() -> Outcome {
    let (cpu, options) = (Context::new(&Device::cpu()?)?, Options::new());
    let id: Id = format!("RCCL-{}", "0".repeat(256)).parse()?;
    assert_fails(Id::new(&cpu), Unsupported, &["anywarp-mpi"]);
    assert_fails(
        // SAFETY: the ranks play one scenario, or joining fails.
        unsafe { Communicator::join(&cpu, &id, 2, 2, options.clone()) },
        InvalidArgument,
        &["no rank 2 of 2"],
    );
    // SAFETY: the ranks play one scenario, or joining fails.
    let through_file =
        unsafe { Communicator::join_through_file(&cpu, "none", 1, 2, options.clone()) };
    assert_fails(through_file, Unsupported, &["anywarp-mpi"]);
    Ok(())
}
