//! `anywarp run`.

pub mod argument;
mod array;
mod image;
mod npy;
mod number;
mod picture;

use crate::input::Compiling;
use crate::output::{Usage, compiler_warnings, folder_of, print, save, say};
use crate::overwrite::Inputs;
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use anywarp::{
    ArgList, Context, CpuOptions, Device, DeviceBuffer, ErrorKind, Function, Grid, Module, Stream,
};
use argument::{Argument, Uploaded};
use image::Made;
use std::path::PathBuf;
use std::time::Duration;

const ARGUMENT_HELP: &str = "\
Arguments take their types from the kernel's signature:
  3, -2.5, true       a scalar or an enum
  x.npy               a buffer from a NumPy file
  [1,2,3]             a buffer, or a vector such as float3
  zeros:N, zeros:HxW  a zeroed buffer
  null                a null pointer
  i32:3, f32:zeros:8  any of those with its type, where the signature has none
  bytes:HEX           a struct by value
  texture:x.npy       a texture. Options go before the colon, as in texture,filter,unit,wrap:x.npy:
                      filter; clamp, border, wrap or mirror; unit (coordinates up to 1);
                      fraction (integers as floats up to 1); layers (the first axis);
                      channels (the last axis); cube; flat (for tex1Dfetch)
  surface:x.npy       a surface, which takes layers, channels and cube

Example:
  anywarp run saxpy.cu 'saxpy<float>' --grid 1 --block 3 -- 3 2.0 '[1,2,3]' '[10,20,30]'";

#[derive(clap::Args)]
#[command(after_help = ARGUMENT_HELP)]
pub struct Options {
    /// Source, a bundle, PTX, a cubin, a fatbin or AMD code
    file: PathBuf,
    /// A kernel or a template instance; may be left out if there is only one
    kernel: Option<String>,
    /// Blocks in the grid
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = extent)]
    grid: [u64; 3],
    /// Threads in each block
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = extent)]
    block: [u64; 3],
    /// auto, cpu, cuda:N or hip:N [default: ANYWARP_DEVICE, or auto]
    #[arg(long)]
    device: Option<String>,
    /// Dynamic shared memory for each block
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    shared: usize,
    /// Run all blocks at once, for a kernel that synchronises the grid
    #[arg(long)]
    cooperative: bool,
    /// Save argument N, counted from 0, as .npy, or a 2-D one as .png; repeatable
    #[arg(long = "save", value_name = "N=OUT", value_parser = destination)]
    saves: Vec<(usize, PathBuf)>,
    /// Run on the CPU, and report out-of-bounds accesses, races and broken barriers
    #[arg(long)]
    check: bool,
    /// Run on the CPU, with warps of this size
    #[arg(long, value_name = "32|64", value_parser = ["32", "64"], hide_possible_values = true)]
    warp: Option<String>,
    /// Launch N times, and report the kernel's time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: Option<u32>,
    /// Write a timeline that Perfetto opens
    #[arg(long, value_name = "OUT.json")]
    trace: Option<PathBuf>,
    /// The kernel's arguments
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    compiling: Compiling,
}

fn extent(text: &str) -> Result<[u64; 3], &'static str> {
    let sizes: Result<Vec<u64>, _> =
        text.split([',', 'x']).map(|size| size.trim().parse()).collect();
    match sizes.as_deref() {
        Ok(&[x]) => Ok([x, 1, 1]),
        Ok(&[x, y]) => Ok([x, y, 1]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected one to three whole numbers, such as 16,16"),
    }
}

fn destination(text: &str) -> Result<(usize, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    parts
        .and_then(|(index, path)| Some((index.parse().ok()?, path.into())))
        .ok_or("expected one such as 0=out.npy")
}

pub fn main(options: &Options) -> Result<()> {
    if let Some(path) = &options.trace {
        folder_of(path)?;
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("ANYWARP_TRACE", path) };
    }
    anywarp_cpu::report_crashes();
    let function = function(&load(options)?, options.kernel.as_deref())?;
    let mut arguments = argument::parse_all(&function, &options.arguments)?;
    for (index, path) in &options.saves {
        let Some(
            Argument::Buffer(array) | Argument::Image(image::Image { is_surface: true, .. }, array),
        ) = arguments.get(*index)
        else {
            bail!(
                "can't save argument {index} of `{}`: it is not a buffer or a surface; they count from 0",
                function.signature()
            );
        };
        folder_of(path)?;
        if picture::is_wanted(path) {
            picture::check(array)
                .with_context(|| format!("can't save argument {index} as a picture"))?;
        }
    }

    let stream = function.context().default_stream();
    let mut buffers = argument::upload_all(&stream, &mut arguments)?;
    let times =
        launch(options, &stream, &function, &argument::for_launch(&arguments, &mut buffers))?;

    for (index, buffer) in &buffers {
        let (Argument::Buffer(array) | Argument::Image(_, array)) = &mut arguments[*index] else {
            continue;
        };
        let param = function.params().and_then(|params| params.get(*index));
        let paths: Vec<_> = options
            .saves
            .iter()
            .filter(|(saved, _)| saved == index)
            .map(|(_, path)| path)
            .collect();
        let is_shown = options.saves.is_empty() && !param.is_some_and(|param| param.is_read_only());
        if is_shown || !paths.is_empty() {
            array.bytes = match buffer {
                Uploaded::Buffer(raw) => {
                    // SAFETY: the buffer was made as bytes, and any value that the kernel left is a valid `u8`.
                    stream.download(&*unsafe { DeviceBuffer::<u8>::from_raw(raw.clone())? })?
                }
                Uploaded::Image(Made::Surface(_, texels)) => {
                    stream.download_texture_array(texels)?
                }
                Uploaded::Image(Made::Texture(_)) => continue,
            };
        }
        if is_shown {
            let name = param
                .and_then(|param| param.name())
                .map(|name| format!(" ({name})"))
                .unwrap_or_default();
            print(format!("argument {index}{name}: {array}\n"))?;
        }
        for path in paths {
            save(
                path,
                &if picture::is_wanted(path) {
                    picture::encode(array)?
                } else {
                    npy::encode(array)
                },
            )?;
        }
    }
    if let [first, ..] = times[..] {
        let (median, last, count) = (times[times.len() / 2], times[times.len() - 1], times.len());
        let (name, device) = (function.name(), function.context().device());
        print(format!(
            "{name} on {device}: median {median:.3?}, from {first:.3?} to {last:.3?}, over {count} launches\n"
        ))?;
    }
    Ok(())
}

/// The device, and whether the user left the choice to us.
fn device(options: &Options) -> Result<(Device, bool)> {
    let named = options.device.as_deref().filter(|id| *id != "auto");
    if options.check || options.warp.is_some() {
        if let Some(id) = named.filter(|id| *id != "cpu") {
            bail!(Usage(format!(
                "--check and --warp are for the CPU, and can't go with --device {id}"
            )));
        }
        let lanes = options.warp.as_deref().unwrap_or("32").parse()?;
        return Ok((
            Device::cpu_with(CpuOptions::new().check(options.check).warp_size(lanes))?,
            false,
        ));
    }
    let chosen = options.device.clone().or_else(|| std::env::var("ANYWARP_DEVICE").ok());
    let is_free = chosen.is_none_or(|id| id.is_empty() || id == "auto");
    Ok((crate::input::device(options.device.as_deref())?, is_free))
}

fn load(options: &Options) -> Result<Module> {
    let (device, is_free) = device(options)?;
    let code = options.compiling.precompiled(&options.file)?;
    let program = options.compiling.program(&options.file, Vec::new());
    let saves = Vec::from_iter(options.saves.iter().map(|(_, path)| &**path));
    Inputs { program, arch: device.arch(), arguments: &options.arguments }.check(&saves)?;
    let load_on = |device: &Device| {
        let context = Context::new(device)?;
        let Some(code) = &code else {
            let instance =
                options.kernel.iter().filter(|name| anywarp_code::names::is_instance(name));
            let module = context.compile(
                instance
                    .fold(options.compiling.source(&options.file), anywarp::Source::instantiate),
            )?;
            compiler_warnings(module.warnings());
            return Ok(module);
        };
        // SAFETY: the user asked for this file to be run.
        unsafe { context.load(code) }
    };
    match load_on(&device) {
        Err(error) if is_free && !device.is_cpu() && error.kind() == ErrorKind::Unavailable => {
            say(
                "warning",
                &format_args!("running on the CPU, because {device} can't be used: {error}"),
            );
            Ok(load_on(&Device::cpu()?)?)
        }
        Err(error) if code.is_some() => {
            Err(anyhow!(error).context(options.file.display().to_string()))
        }
        module => Ok(module?),
    }
}

pub fn function(module: &Module, name: Option<&str>) -> Result<Function> {
    let names: Vec<_> = module.kernel_names().collect();
    match (name, &names[..]) {
        (Some(name), _) | (None, &[name]) => Ok(module.function(name)?),
        (None, _) => {
            let others: Vec<_> =
                module.template_names().chain(module.unavailable_names()).collect();
            ensure!(
                !names.is_empty() || !others.is_empty(),
                "the file defines no __global__ function; if an #if hides them, see -D and --cuda-arch"
            );
            if let ([], [name]) = (&names[..], &others[..]) {
                return Ok(module.function(name)?);
            }
            let (count, shown) = (
                names.len() + others.len(),
                names.iter().chain(&others).take(8).copied().collect::<Vec<_>>(),
            );
            let more = if count > shown.len() { ", …" } else { "" };
            bail!(
                "the file has {count} kernels; name one after the file: {}{more}",
                shown.join(", ")
            )
        }
    }
}

/// Launches the kernel and waits. With `--repeat`, returns each launch's time, the shortest first.
fn launch(
    options: &Options,
    stream: &Stream,
    function: &Function,
    list: &ArgList<'_>,
) -> Result<Vec<Duration>> {
    let grid = Grid::new(options.grid, options.block).shared_memory(options.shared);
    let grid = if options.cooperative { grid.cooperative() } else { grid };
    let mut times = Vec::new();
    for _ in 0..options.repeat.unwrap_or(1) {
        let start = stream.event()?;
        // SAFETY: the user answers for the kernel, and this process holds nothing else of value.
        unsafe { stream.launch(function, grid, list)? };
        let time = stream.event().and_then(|end| end.elapsed_since(&start));
        times.push(time.with_context(|| format!("`{}` failed", function.name()))?);
    }
    stream.synchronize()?;
    times.retain(|_| options.repeat.is_some());
    times.sort();
    Ok(times)
}
