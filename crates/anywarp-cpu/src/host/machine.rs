//! What Linux says of the machine.

use std::fs::File;
use std::io::{BufRead, BufReader};

/// A line of `/proc/meminfo`, in bytes.
pub(crate) fn memory_field(name: &str) -> Option<u64> {
    let kibibytes: u64 = field("/proc/meminfo", name)?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes * 1024)
}

/// The value of the first line that has this name, in a file of `name: value` lines.
pub(crate) fn field(path: &str, name: &str) -> Option<String> {
    BufReader::new(File::open(path).ok()?).lines().map_while(|line| line.ok()).find_map(|line| {
        let (key, value) = line.split_once(':')?;
        (key.trim() == name).then(|| value.trim().to_owned())
    })
}
