//! Copies between the host and the device. Each is waited for, and its memory has been touched.

use super::compare::{Comparison, compare};
use super::{Bench, Benchmark};
use anyhow::Result;

const SIZES: [(&str, usize); 7] = [
    ("4B", 4),
    ("4KiB", 4 << 10),
    ("64KiB", 64 << 10),
    ("256KiB", 256 << 10),
    ("1MiB", 1 << 20),
    ("16MiB", 16 << 20),
    ("256MiB", LARGE),
];
const LARGE: usize = 256 << 20;

pub fn all() -> Vec<(String, Benchmark)> {
    let mut all = Vec::<(_, Benchmark)>::new();
    for (way, is_up) in [("upload", true), ("download", false)] {
        for (size, bytes) in SIZES {
            all.push((
                format!("{way}_{size}"),
                Box::new(move |bench| ordinary(bench, is_up, bytes)),
            ));
        }
        all.push((format!("pinned_{way}_256MiB"), Box::new(move |bench| pinned(bench, is_up))));
    }
    all
}

/// # Safety
/// Both addresses have that many bytes, which nothing else is using.
unsafe fn raw_copy(bench: &Bench, is_up: bool, host: u64, device: u64, bytes: usize) -> Result<()> {
    // SAFETY: the caller gives sole use of `bytes` bytes at both addresses, and the copy is waited
    // for below.
    unsafe {
        if is_up {
            bench.raw.upload(device, host, bytes)?
        } else {
            bench.raw.download(host, device, bytes)?
        }
    };
    bench.raw.synchronize()
}

fn ordinary(bench: &Bench, is_up: bool, bytes: usize) -> Result<Comparison> {
    let (stream, count) = (&bench.stream, ((4 << 20) / bytes).clamp(1, 50));
    let mut host = vec![1u8; bytes];
    let mut buffer = stream.upload(&host)?;
    stream.synchronize()?;
    let (host_at, device_at) = (host.as_mut_ptr(), buffer.raw().address());
    let mut ours = |_| {
        // SAFETY: the vector has `bytes` bytes and outlives this closure. The rivals run one at a
        // time, and each waits for its copy.
        let host = unsafe { std::slice::from_raw_parts_mut(host_at, bytes) };
        if is_up {
            stream.upload_into(host, &mut buffer)?.wait()
        } else {
            stream.download_into(&buffer, host)
        }
    };
    // SAFETY: both sides have `bytes` bytes, and the other rival has finished with them.
    let raw = |_| unsafe { raw_copy(bench, is_up, host_at as u64, device_at, bytes) };
    compare(
        count,
        &mut [&mut || Ok((0..count).try_for_each(&mut ours)?), &mut || {
            (0..count).try_for_each(raw)
        }],
    )
}

fn pinned(bench: &Bench, is_up: bool) -> Result<Comparison> {
    let stream = &bench.stream;
    let (mut host, mut buffer) =
        (stream.context().alloc_pinned::<u8>(LARGE)?, stream.alloc_zeros(LARGE)?);
    stream.synchronize()?;
    let (host_at, device_at) = (host.raw().address(), buffer.raw().address());
    let ours = &mut || {
        let token =
            if is_up { stream.copy(&host, &mut buffer) } else { stream.copy(&buffer, &mut host) };
        Ok(token?.wait()?)
    };
    // SAFETY: both sides have `LARGE` bytes, and the other rival has finished with them.
    compare(1, &mut [ours, &mut || unsafe { raw_copy(bench, is_up, host_at, device_at, LARGE) }])
}
