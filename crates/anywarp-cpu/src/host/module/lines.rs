//! From an instruction to the user's source lines, through binutils or LLVM.
//!
//! A machine that compiles kernels has a linker, and so nearly always has one of these tools.

use super::library::memory_file;
use std::process::{Command, Stdio};

/// How the compiler is told to name anywarp's own headers in line tables.
const OWN_HEADERS: &str = "<anywarp>";

/// `file:line` for the instruction at `offset` and for each call that it was inlined through.
pub(super) fn find(image: &[u8], offset: usize) -> Option<Vec<String>> {
    ["addr2line", "llvm-addr2line"].into_iter().find_map(|tool| {
        let output = Command::new(tool)
            .args(["-i", "-e", "/proc/self/fd/0", &format!("{offset:#x}")])
            .stdin(memory_file(image).ok()?)
            .stderr(Stdio::null())
            .output()
            .ok()?;
        output.status.success().then(|| users_lines(&String::from_utf8_lossy(&output.stdout)))
    })
}

fn users_lines(output: &str) -> Vec<String> {
    let lines = output.lines().filter_map(|line| {
        let line = line.split(" (discriminator").next()?;
        let (file, number) = line.rsplit_once(':')?;
        let system = file.starts_with("/usr/") && file.contains("/include/");
        let number: u32 = number.parse().ok()?;
        (number != 0 && !system && !file.contains(OWN_HEADERS))
            .then(|| format!("{}:{number}", file.trim_start_matches("./")))
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::users_lines;

    #[test]
    fn only_the_users_lines_are_kept() {
        let output = "./<anywarp>/core/anywarp/atomic.h:7\n/usr/include/c++/12/cmath:9\n\
                      ./my dir/a:b.cu:12 (discriminator 3)\n??:?\n/src/k.cu:0\n/src/k.cu:40\n";
        assert_eq!(users_lines(output), ["my dir/a:b.cu:12", "/src/k.cu:40"]);
    }
}
