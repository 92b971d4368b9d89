//! `anywarp tune`, `anywarp bench` and `anywarp run --trace`.

use crate::Folder;
use anywarp::Device;
use anywarp_suite::{Outcome, Suite, device_tests, tests};
use serde_json::{Value, json};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; search_goes_on_past_each_kind_of_failure, bench_gives_ratios, trace_has_the_launches_in_order);
    tests!(suite; crash_and_hang_are_skipped, result_is_remembered_until_something_changes, wrong_usage_is_named);
}

/// Adds one to each element, so a variant that met another's output would be wrong.
const BUMP: &str = r#"
#include "step.h"
__global__ void bump(int n, float* x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) printf("a kernel may print %d", MODE);
    if (MODE == 2) __trap();
    if (MODE == 5) *(volatile int*)16 = 1;
    while (MODE == 6) *(volatile float*)x = 0;
    if (i < n) x[i] += MODE == 3 && i == 70 ? 2 : STEP;
    static_assert(MODE != 1, "not this one");
}"#;

fn folder() -> Outcome<Folder> {
    let mut folder = Folder::new()?;
    folder.variables.push(("ANYWARP_CACHE_DIR", folder.path("cache")));
    folder.write("step.h", "#define STEP 1")?;
    folder.write("bump.cu", BUMP).map(|()| folder)
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a Value> {
    rows.as_array().into_iter().flatten().map(|row| &row[field]).collect()
}

fn search_goes_on_past_each_kind_of_failure(device: &Device) -> Outcome {
    let line = format!(
        "tune bump.cu --device {} --json -D MODE=1,0,2,3,4 --size 100 --block 32 --block 2048 -- 100 zeros:100",
        device.id()
    );
    let (status, stdout, stderr) = folder()?.anywarp(&line)?;
    assert_eq!(status, Some(0), "{stderr}");
    let found: Value = serde_json::from_str(&stdout)?;
    let outcomes = column(&found["trials"], "outcome");
    let narrow: Vec<_> = outcomes.iter().step_by(2).copied().collect();
    assert_eq!(narrow, ["not compiled", "ok", "faulted", "wrong output", "ok"]);
    assert_eq!(outcomes[9], "not launched");
    assert_eq!(found["best"]["block"], json!([32, 1, 1]));
    assert!(["0", "4"].contains(&found["best"]["defines"]["MODE"].as_str().unwrap_or("")));
    for reason in [
        "not this one",
        "block 32, MODE=2, faulted",
        "in argument 1, element 70 is 2.0, and the first variant's is 1.0",
    ] {
        assert!(stderr.contains(reason), "{stderr}");
    }
    Ok(())
}

fn crash_and_hang_are_skipped() -> Outcome {
    let line = "tune bump.cu --device cpu --timeout 3 -D MODE=5,6,0 -D N=8 --grid 100/threads --block 2*N -- 100 zeros:100";
    let (status, stdout, stderr) = folder()?.anywarp(line)?;
    assert_eq!(status, Some(0), "{stderr}");
    for text in
        ["faulted  block 16, MODE=5", "timed out  block 16, MODE=6", ": block 16, MODE=0, N=8, at "]
    {
        assert!(stdout.contains(text), "{stdout}");
    }
    assert!(stderr.contains("`bump`"), "{stderr}");
    Ok(())
}

fn result_is_remembered_until_something_changes() -> Outcome {
    let folder = folder()?;
    let is_remembered = |more: &str| {
        let line = format!(
            "tune bump.cu --device cpu -D MODE=0 -D UNUSED=f<1,2>,1<<3,(4,5) --size 64 --block 32 {more}"
        );
        folder.ok(&line).map(|text| {
            assert!(
                text.lines().count() == if text.contains("remembered") { 1 } else { 4 },
                "{text}"
            );
            text.contains("remembered")
        })
    };
    assert!(!is_remembered("-- 64 zeros:64")? && is_remembered("-- 64 zeros:64")?);
    assert!(!is_remembered("--again -- 64 zeros:64")?);
    assert!(!is_remembered("-- 60 zeros:64")? && !is_remembered("-- 64 zeros:65")?);
    folder.write("step.h", "#define STEP 2")?;
    assert!(!is_remembered("-- 64 zeros:64")?);
    Ok(())
}

fn wrong_usage_is_named() -> Outcome {
    let folder = folder()?;
    let many = (0..5).map(|at| format!("-D A{at}=1,2,3,4,5,6,7 ")).collect::<String>();
    for (line, status, cause) in [
        ("--block 32", 2, "--size"),
        ("--size 4+4", 2, "neither a whole number"),
        ("--size 4/0", 2, "divides by zero"),
        ("--size 4 --block A --block 3", 2, "the only one"),
        ("--size 4 --timeout nan", 2, "positive number"),
        ("--size 4/ITEMS", 1, "no macro `ITEMS`"),
        ("--size 4 --tolerance nan", 1, "tolerance"),
        ("--size 0", 1, "no variant of `keep` runs"),
        (&format!("--size 4 {many}"), 1, "limit of 10000 variants"),
    ] {
        folder.fails(
            &format!("tune k.cu keep --device cpu {line} -- zeros:4"),
            status,
            &[cause],
        )?;
    }
    folder.fails("bench lunch", 2, &["`lunch`", "launch"])?;
    folder.fails("run k.cu keep --grid 1 --block 1 --trace no/t.json -- zeros:4", 1, &["no folder"])
}

fn bench_gives_ratios(device: &Device) -> Outcome {
    let line = format!("bench --device {} --json alloc round graph_wide upload_4B", device.id());
    let found: Value = serde_json::from_str(&Folder::new()?.ok(&line)?)?;
    let names = ["round_trip", "alloc", "graph_wide", "graph_wide_vs_launches", "upload_4B"];
    assert_eq!(column(&found["results"], "name"), names);
    for result in found["results"].as_array().unwrap() {
        let [low, ratio, high] =
            [&result["quartiles"][0], &result["ratio"], &result["quartiles"][1]].map(Value::as_f64);
        assert!(Some(0.0) < low && low <= ratio && ratio <= high, "{result}");
    }
    Ok(())
}

fn trace_has_the_launches_in_order(device: &Device) -> Outcome {
    let (folder, id) = (Folder::new()?, device.id());
    folder.ok(&format!("run k.cu saxpy<float> --device {id} --trace t.json --repeat 300 --grid 2 --block 3 -- 3 2 [1,2,3] zeros:3"))?;
    let entries: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.path("t.json"))?)?;
    let launches: Vec<_> = entries.iter().filter(|entry| entry["name"] == "saxpy<float>").collect();
    assert_eq!((launches.len(), &launches[0]["args"]["grid"]), (300, &json!([2, 1, 1])));
    let time = |entry: &Value, field: &str| entry[field].as_f64().unwrap();
    assert!(
        launches
            .windows(2)
            .all(|pair| time(pair[0], "ts") + time(pair[0], "dur") < time(pair[1], "ts") + 1e-3)
    );
    Ok(())
}
