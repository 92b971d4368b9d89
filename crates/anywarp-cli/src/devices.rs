//! `anywarp devices`.

use crate::output::{print, print_json};
use anyhow::Result;
use anywarp::Device;
use anywarp_compile::{Tool, tools, vector};
use anywarp_hal::{Cause, Error};
use serde_json::json;
use std::fmt::Write as _;

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn main(options: &Options) -> Result<()> {
    let devices = Device::all()?;
    let drivers =
        [("CUDA driver", anywarp_gpu::cuda::load()), ("HIP runtime", anywarp_gpu::hip::load())];
    let mut libraries = Vec::from(drivers.map(|(name, loaded)| {
        let found = loaded.map(|(path, (major, minor))| (path.into(), format!("{major}.{minor}")));
        Tool { name, found: found.map_err(|why| Error::new(Cause::Unavailable, why)) }
    }));
    libraries.extend(tools());
    let why_not_vectors = vector::why_not_for_source();
    if options.json {
        let engine = if why_not_vectors.is_none() { "vector" } else { "reference" };
        let devices = devices.iter().map(|device| {
            json!({
                "id": device.id(),
                "name": device.name(),
                "arch": device.arch(),
                "memory": device.total_memory(),
                "multiprocessors": device.multiprocessors(),
                "engine": device.is_cpu().then_some(engine),
                "warp_size": device.warp_size(),
                "max_threads_per_block": device.max_threads_per_block(),
                "max_shared_memory": device.max_shared_memory(),
            })
        });
        let libraries = libraries.iter().map(|Tool { name, found }| match found {
            Ok((path, version)) => json!({"name": name, "found": true, "path": path.to_string_lossy(), "version": version}),
            Err(why) => json!({"name": name, "found": false, "error": why.to_string()}),
        });
        return print_json(
            &json!({"devices": devices.collect::<Vec<_>>(), "libraries": libraries.collect::<Vec<_>>()}),
        );
    }
    let mut text = String::from("Devices\n");
    for device in &devices {
        let (id, name, arch, count) =
            (device.id(), device.name(), device.arch(), device.multiprocessors());
        let units = if device.is_cpu() {
            format!("{count} threads")
        } else {
            format!("{arch}, {count} multiprocessors")
        };
        writeln!(
            text,
            "  {id:<13} {name}, {units}, {:.1} GiB",
            device.total_memory() as f64 / f64::from(1 << 30)
        )?;
    }
    if devices.iter().any(Device::is_cpu) {
        match &why_not_vectors {
            None => writeln!(
                text,
                "{:16}source runs on the vector engine; CXX=g++ chooses the reference engine",
                ""
            ),
            Some(why) => {
                writeln!(text, "{:16}source runs on the slower reference engine: {why}", "")
            }
        }?;
    }
    if anywarp_gpu::hip::load().is_ok()
        && !devices.iter().any(|device| device.id().starts_with("hip"))
    {
        writeln!(text, "  {:<13} none: {}", "hip", anywarp_gpu::hip::why_none())?;
    }
    text += "\nLibraries and compilers\n";
    for Tool { name, found } in &libraries {
        match found {
            Ok((path, version)) => writeln!(text, "  {name:<13} {version} at {}", path.display())?,
            Err(why) => writeln!(
                text,
                "  {name:<13} {}",
                why.to_string().replace('\n', &format!("\n{:16}", ""))
            )?,
        }
    }
    print(text)
}
