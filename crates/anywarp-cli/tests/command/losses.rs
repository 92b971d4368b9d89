//! That the command destroys nothing of the user's, and leaves nothing of its own behind.

use crate::{Folder, program};
use anywarp_suite::{Outcome, Suite, eventually, run_within, tests};
use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    tests!(suite;
        no_output_replaces_an_input, earlier_outputs_are_replaced, header_of_a_piped_source_is_kept,
        tuning_result_outlives_the_cache, result_of_the_first_release_is_rescued_unread,
        result_that_cant_be_moved_stays_in_the_cache, interrupted_compilation_is_swept_by_the_next,
    );
}

const LAUNCH: &str = "a.cu --link b.cu -I more --grid 1 --block 1";

/// A kernel with a header, an empty header, a linked file and an array.
fn project() -> Outcome<Folder> {
    let mut folder = Folder::new()?;
    folder.variables.push(("ANYWARP_DEVICE", "cpu".into()));
    fs::create_dir(folder.path("more"))?;
    folder.write("a.cu", "#include <a.h>\n__global__ void k(int* x) { *x = VALUE; }")?;
    folder.write("more/a.h", "#define VALUE 7")?;
    folder.write("b.cu", "#include \"empty.h\"")?;
    folder.write("empty.h", "")?;
    folder.ok(&format!("run {LAUNCH} --save 0=x.npy -- [0]"))?;
    Ok(folder)
}

fn no_output_replaces_an_input() -> Outcome {
    let mut folder = project()?;
    folder.ok("compile a.cu -I more --target cpu -o a.bundle")?;
    for (number, input) in
        ["a.cu", "more/a.h", "b.cu", "empty.h", "x.npy", "a.bundle"].iter().enumerate()
    {
        let before = fs::read(folder.path(input))?;
        let (soft, hard) = (format!("soft{number}"), format!("hard{number}"));
        symlink(input, folder.path(&soft))?;
        fs::hard_link(folder.path(input), folder.path(&hard))?;
        let is_bundle = *input == "a.bundle";
        let launch = if is_bundle { "a.bundle --grid 1 --block 1" } else { LAUNCH };
        for output in [input, &*format!("more/../{input}"), &soft, &hard] {
            let mut lines = vec![
                format!("run {launch} --trace {output} -- x.npy"),
                format!("run {launch} --save 0={output} -- i32:x.npy"),
            ];
            if !is_bundle && *input != "x.npy" {
                lines.push(format!("compile a.cu --link b.cu -I more --target cpu -o {output}"));
                lines.push(format!("port . --to cpu --stubs {output}"));
            }
            let refusal = [output, "choose another output"];
            lines.iter().try_for_each(|line| folder.fails(line, 1, &refusal))?;
            folder.variables.push(("ANYWARP_TRACE", output.into()));
            for command in &["run", "tune"][..if is_bundle { 1 } else { 2 }] {
                folder.fails(&format!("{command} {launch} -- x.npy"), 1, &refusal)?;
            }
            folder.variables.pop();
            assert_eq!(fs::read(folder.path(input))?, before, "{output}");
        }
    }
    folder.fails("port a.cu --to cpu --stubs more/a.h", 1, &["other than stubs"])
}

fn earlier_outputs_are_replaced() -> Outcome {
    let folder = project()?;
    folder.write("t.json", "")?;
    for len in [1, 2] {
        folder.ok(&format!(
            "run {LAUNCH} --trace t.json --repeat {len} --save 0=x.npy -- zeros:{len}"
        ))?;
        assert_eq!(npyz::NpyFile::new(fs::File::open(folder.path("x.npy"))?)?.shape(), [len]);
        let trace = fs::read_to_string(folder.path("t.json"))?;
        assert_eq!(trace.matches(r#""name":"k""#).count() as u64, len);
    }
    Ok(())
}

fn header_of_a_piped_source_is_kept() -> Outcome {
    let folder = project()?;
    let succeeds = |output: &str| {
        let line = format!(
            "cat a.cu | \"$0\" run /dev/stdin -I more --device cpu --grid 1 --block 1 {output} -- [0]"
        );
        let mut shell = Command::new("sh");
        shell.args(["-c", &line]).arg(program()).current_dir(&folder.root);
        Outcome::Ok(run_within(&mut shell, Duration::from_secs(120))?.status.success())
    };
    assert!(!succeeds("--save 0=more/a.h")? && !succeeds("--trace more/a.h")?);
    assert_eq!(fs::read_to_string(folder.path("more/a.h"))?, "#define VALUE 7");
    assert!(succeeds("--save 0=x.npy")?);
    Ok(())
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// A home in which a search has been made, with its cache and its store of results.
fn tuned() -> Outcome<(Folder, PathBuf, PathBuf)> {
    let mut folder = Folder::new()?;
    folder.variables.extend([
        ("ANYWARP_CACHE_DIR", "".into()),
        ("XDG_CACHE_HOME", folder.path("cache")),
        ("XDG_DATA_HOME", folder.path("data")),
    ]);
    folder.write("a.cu", "__global__ void k(int* x) { *x = 1; }")?;
    assert!(!is_remembered(&folder)?);
    let (cache, store) = (folder.path("cache/anywarp/kernels"), folder.path("data/anywarp/tuning"));
    Ok((folder, cache, store))
}

fn is_remembered(folder: &Folder) -> Outcome<bool> {
    Ok(folder.ok("tune a.cu --device cpu --size 1 --block 1 -- [0]")?.contains("remembered"))
}

fn clear(folder: &mut Folder) -> Outcome {
    folder.ok("cache clear").map(drop)
}

/// Compiles something new into a cache that has room for nothing.
fn evict(folder: &mut Folder) -> Outcome {
    folder.variables.push(("ANYWARP_CACHE_LIMIT", "1".into()));
    folder.write("new.cu", "__global__ void other() {}")?;
    folder.ok("kernels new.cu").map(|_| drop(folder.variables.pop()))
}

/// Puts the result where the first release kept it. The file's name and layout are the same, as
/// tests in `anywarp`, `anywarp-code` and `anywarp-compile` check.
fn move_to_cache(store: &Path, cache: &Path) -> Outcome<PathBuf> {
    let [result] = &files_in(store)[..] else { panic!("expected one result") };
    let old = cache.join(result.file_name().unwrap());
    fs::rename(result, &old)?;
    Ok(fs::remove_dir(store).map(|()| old)?)
}

fn tuning_result_outlives_the_cache() -> Outcome {
    let (mut folder, cache, _) = tuned()?;
    clear(&mut folder)?;
    evict(&mut folder)?;
    // This fails unless the cache is empty.
    fs::remove_dir(cache)?;
    assert!(is_remembered(&folder)?);
    Ok(())
}

fn result_of_the_first_release_is_rescued_unread() -> Outcome {
    let (mut folder, cache, store) = tuned()?;
    for empty in [clear, evict] {
        move_to_cache(&store, &cache)?;
        empty(&mut folder)?;
        assert_eq!((files_in(&cache).len(), files_in(&store).len()), (0, 1));
        assert!(is_remembered(&folder)?);
    }
    let old = move_to_cache(&store, &cache)?;
    assert!(is_remembered(&folder)? && !old.exists());

    // It doesn't replace the result of a later search.
    let [result] = &files_in(&store)[..] else { panic!("expected one result") };
    let later = fs::read(result)?;
    let mut earlier = later.clone();
    *earlier.last_mut().unwrap() ^= 1;
    fs::write(&old, earlier)?;
    clear(&mut folder)?;
    assert_eq!(fs::read(result)?, later);
    Ok(())
}

fn result_that_cant_be_moved_stays_in_the_cache() -> Outcome {
    let (mut folder, cache, store) = tuned()?;
    let old = move_to_cache(&store, &cache)?;
    fs::write(&store, "a file in the folder's place")?;
    clear(&mut folder)?;
    evict(&mut folder)?;
    assert_eq!(files_in(&cache), [old]);
    assert!(is_remembered(&folder)?);
    Ok(())
}

fn interrupted_compilation_is_swept_by_the_next() -> Outcome {
    let mut folder = Folder::new()?;
    let (temporary, stuck, started) =
        (folder.path("tmp"), folder.path("stuck"), folder.path("started"));
    fs::create_dir(&temporary)?;
    folder
        .variables
        .extend([("TMPDIR", temporary.clone()), ("ANYWARP_CACHE_DIR", folder.path("cache"))]);
    // A compiler that never ends.
    folder.write("stuck", format!("#!/bin/sh\n: >{started:?}\nexec sleep 120\n"))?;
    fs::set_permissions(&stuck, fs::Permissions::from_mode(0o755))?;
    let compile = |name: &str| {
        folder.write("a.cu", format!("__global__ void {name}() {{}}"))?;
        folder.ok("kernels a.cu")
    };
    for signal in [15, 9] {
        let mut command = Command::new(program());
        command.args(["kernels", "k.cu"]).current_dir(&folder.root).process_group(0);
        let mut child =
            command.envs(folder.variables.iter().cloned()).env("CXX", &stuck).spawn()?;
        let has_started = eventually(|| fs::remove_file(&started).is_ok());
        let beside = compile(&format!("beside{signal}")).map(|_| files_in(&temporary).len());
        // The signal goes to the whole process group, as a terminal's would.
        Command::new("sh").args(["-c", &format!("kill -{signal} -{}", child.id())]).status()?;
        assert_eq!(child.wait()?.signal(), Some(signal));
        assert!(has_started && beside? == 1, "a folder in use must stay");
        assert_eq!(files_in(&temporary).len(), 1);
        compile(&format!("after{signal}"))?;
        assert_eq!(files_in(&temporary).len(), 0);
    }
    Ok(())
}
