//! The timeline of a program that knows nothing of it.

use crate::{compile, one_thread, start};
use anywarp::{Access, Context, Device, ErrorKind};
use anywarp_suite::{
    Outcome, Suite, assert_fails, device_tests, gate, isolated_with, linger, tests,
};
use serde_json::Value;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; each_stream_has_its_work_at_the_devices_times, fault_leaves_a_whole_file);
    tests!(suite; file_that_cant_be_written_is_an_error, file_that_is_no_trace_is_kept);
}

/// The entries that `body` leaves, in a process of its own.
fn trace(body: impl FnOnce() -> Outcome) -> Outcome<Vec<Value>> {
    let mut folder = None;
    let prepare = |child: &mut std::process::Command| {
        child.env(
            "ANYWARP_TRACE",
            folder.insert(tempfile::tempdir()?).path().join("a trace %p.json"),
        );
        Ok(())
    };
    isolated_with(prepare, body)?;
    let file = std::fs::read_dir(folder.as_ref().unwrap())?.next().unwrap()?.path();
    assert!(!file.to_string_lossy().contains("%p"));
    Ok(serde_json::from_slice(&std::fs::read(file)?)?)
}

fn each_stream_has_its_work_at_the_devices_times(device: &Device) -> Outcome {
    let entries = trace(|| {
        let (first, module) =
            compile(device, r#"template <char C> __global__ void mark(int* x) { *x = C; }"#)?;
        let (second, mark) = (first.context().new_stream()?, module.function("mark<'\\\\'>")?);
        let mut x = first.alloc_zeros::<i32>(1)?;
        first.synchronize()?;
        // SAFETY: the kernel writes one element, and the native work does nothing.
        unsafe {
            let native = |native: &anywarp::Native<'_>| native.run_on_host(|| ());
            let (graph, _) = first.record(|r| r.submit(&[], native)?.and(r.fill(&mut x, 3)))?;
            let gate = gate(&first)?;
            first.launch(&mark, one_thread(), (&mut x,))?;
            second.replay(&graph)?;
            second.submit_as("a \"library\"", &[Access::read(&x)], native)??;
            drop((linger(), gate));
        }
        assert_eq!(second.download(&x)?, [3]);
        // What is never dropped is written at the exit.
        std::mem::forget(second);
        Ok(())
    })?;
    let spans_of = |track: &str| {
        let id = &entries.iter().find(|entry| entry["args"]["name"] == track).unwrap()["tid"];
        Vec::from_iter(entries.iter().filter(|entry| entry["tid"] == *id && entry["ph"] == "X"))
    };
    let (first, second) = (spans_of("stream 1"), spans_of("stream 2"));
    let names = |spans: &[&Value]| {
        Vec::from_iter(spans.iter().map(|span| span["name"].as_str().unwrap().to_owned()))
    };
    assert_eq!(names(&first), ["fill", "callback", "mark<'\\\\'>"]);
    assert_eq!(names(&second), ["wait for stream 1", "graph of 2 nodes", "a \"library\"", "copy"]);
    // The launch was submitted 60 ms before it ran, and the graph ran after it.
    let starts = [first[0], first[2], second[1]].map(|span| span["ts"].as_f64().unwrap());
    assert!(starts[0] + 55e3 < starts[1] && starts[1] < starts[2], "{starts:?}");
    let has = |name: &str| entries.iter().any(|entry| entry["name"] == name);
    assert!(has("allocate") && has("free") && has("wait for stream 2"));
    Ok(())
}

fn fault_leaves_a_whole_file(device: &Device) -> Outcome {
    anywarp_suite::need_reported_faults(device.arch())?;
    let entries = trace(|| {
        let (stream, module) = start(device)?;
        // SAFETY: it touches no memory.
        let token = unsafe { stream.launch(&module.function("trap")?, one_thread(), ())? };
        assert_fails(token.wait(), ErrorKind::DeviceFault, &[]);
        Ok(())
    })?;
    assert!(entries.iter().any(|entry| entry["name"] == "unfinished: trap"));
    Ok(())
}

fn file_that_cant_be_written_is_an_error() -> Outcome {
    let body = || {
        assert_fails(
            Context::new(&Device::cpu()?),
            ErrorKind::Io,
            &["ANYWARP_TRACE", "not an ordinary file"],
        );
        Ok(())
    };
    let prepare = |child: &mut std::process::Command| {
        child.env("ANYWARP_TRACE", std::env::temp_dir());
        Ok(())
    };
    isolated_with(prepare, body).map(drop)
}

fn file_that_is_no_trace_is_kept() -> Outcome {
    let body = || {
        assert_fails(Context::new(&Device::cpu()?), ErrorKind::Io, &["other than a trace"]);
        Ok(())
    };
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, "[1, 2]")?;
    isolated_with(|child| Ok(_ = child.env("ANYWARP_TRACE", file.path())), body)?;
    assert_eq!(std::fs::read_to_string(&file)?, "[1, 2]");
    Ok(())
}
