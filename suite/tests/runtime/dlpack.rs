//! DLPack in and out, and `ndarray`. The producer here lays its structs out by the header's offsets.
//! The example extension's tests hold the same code against NumPy and PyTorch.
#![allow(clippy::undocumented_unsafe_blocks)]

use anywarp::ErrorKind::InvalidArgument;
use anywarp::dlpack::{self, Abi, ManagedTensor};
use anywarp::{Context, Device, DeviceBuffer, Stream, Tensor};
use anywarp_suite::{
    Drops, Outcome, Suite, Token, assert_fails, device_tests, eventually, gate, gpu, isolated,
    linger, tests,
};
use ndarray::{Array2, Array3, ArrayD, Ix1, s};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; deleter_runs_once_after_the_device_is_done, wrong_tensor_is_refused_by_name,
        layouts_survive_the_round_trip, read_only_tensor_stays_so, arrays_keep_their_shape);
    tests!(suite; consumer_is_ordered_and_keeps_the_memory);
}

/// `DLManagedTensorVersioned` as ten words, and then what it points to.
#[repr(C)]
struct Produced {
    words: [u64; 10],
    shape: [i64; 2],
    strides: [i64; 2],
    _token: Token,
}

unsafe extern "C" fn delete(produced: *mut Produced) {
    drop(unsafe { Box::from_raw(produced) });
}

/// A 2 by 3 tensor of `f32` at the buffer's second element, after `change`.
fn produce(
    buffer: &DeviceBuffer<f32>,
    drops: &Drops,
    change: impl FnOnce(&mut Produced),
) -> anywarp::Result<ManagedTensor> {
    let kind = match buffer.context().device().id().split_once(':') {
        Some((vendor, number)) => {
            (if vendor == "cuda" { 2 } else { 10 }) | number.parse::<u64>().unwrap() << 32
        }
        None => 1,
    };
    let produced =
        Produced { words: [0; 10], shape: [2, 3], strides: [3, 1], _token: drops.token() };
    let produced = Box::leak(Box::new(produced));
    let (shape, strides) = (&raw mut produced.shape as u64, &raw mut produced.strides as u64);
    let (deleter, axes_and_type) = (delete as *const () as u64, 2 | 0x0001_2002 << 32);
    let address = buffer.raw().address();
    produced.words = [1, 0, deleter, 0, address, kind, axes_and_type, shape, strides, 4];
    change(produced);
    unsafe { ManagedTensor::from_raw(std::ptr::from_mut(produced).cast(), Abi::Versioned) }
}

fn start(device: &Device) -> Outcome<(Stream, DeviceBuffer<f32>, Drops)> {
    let stream = Context::separate(device)?.default_stream();
    let buffer = stream.upload(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    Ok((stream, buffer, Drops::default()))
}

fn deleter_runs_once_after_the_device_is_done(device: &Device) -> Outcome {
    let check = || {
        let (stream, mut buffer, drops) = start(device)?;
        let other = stream.context().new_stream()?;
        let held = gate(&stream)?;
        // The producer's work, which another stream knows of only through the import.
        stream.fill(&mut buffer, 1.0)?;
        let without_strides = produce(&buffer, &drops, |tensor| tensor.words[8] = 0)?;
        let mut tensor = unsafe { without_strides.into_tensor::<f32>(&stream)? };
        assert_eq!((tensor.shape(), tensor.strides()), (&[2, 3][..], &[3, 1][..]));
        let filled = other.fill(&mut tensor.as_buffer_mut()?, 8.0)?;
        drop(tensor);
        linger();
        assert_eq!(drops.count(), 0);
        drop(held);
        filled.wait()?;
        assert!(eventually(|| drops.count() == 1));
        assert_eq!(stream.download(&buffer)?, [1.0, 8.0, 8.0, 8.0, 8.0, 8.0, 8.0]);
        Ok(())
    };
    isolated(check).map(drop)
}

fn wrong_tensor_is_refused_by_name(device: &Device) -> Outcome {
    let (stream, buffer, drops) = start(device)?;
    type Change = fn(&mut Produced);
    let cases: [(Change, &str); 13] = [
        (|t| t.words[5] = 2 | 7 << 32, "is on cuda:7, and the stream on"),
        (|t| t.words[5] = 8, "device of DLPack type 8"),
        (|t| t.words[6] = 2 | 0x0001_2000 << 32, "holds i32, not f32"),
        (|t| t.words[6] = 2 | 0x0004_2002 << 32, "32 bits and 4 lanes"),
        (|t| t.words[6] |= 0xffff_ffff, "has -1 axes"),
        (|t| t.words[9] = 2, "not aligned to the 4 bytes"),
        (|t| t.words[9] = u64::MAX, "more than an address"),
        (|t| t.words[4] = 0, "no data"),
        (|t| t.words[7] = 0, "no shape"),
        (|t| t.words[3] = 1, "read-only"),
        (|t| t.shape[0] = -2, "impossible shape"),
        (|t| t.strides[1] = -1, "negative stride on axis 1"),
        (|t| t.strides = [i64::MAX; 2], "more than an address"),
    ];
    for (refused, (change, text)) in cases.into_iter().enumerate() {
        let rejected = unsafe { produce(&buffer, &drops, change)?.into_tensor::<f32>(&stream) };
        assert_eq!(drops.count(), refused);
        assert_fails(rejected.map_err(Into::into), InvalidArgument, &[text]);
        assert_eq!(drops.count(), refused + 1);
    }
    assert_fails(produce(&buffer, &drops, |t| t.words[0] = 2), InvalidArgument, &["DLPack 2.0"]);
    assert_eq!(drops.count(), 14);
    Ok(())
}

fn layouts_survive_the_round_trip(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let (number, mut random) = (dlpack::stream_number(&stream), fastrand::Rng::with_seed(9));
    for abi in [Abi::Versioned, Abi::Legacy].repeat(20) {
        let shape = Vec::from_iter((0..random.usize(..4)).map(|_| random.usize(..4)));
        let strides = Vec::from_iter(shape.iter().map(|_| random.usize(..9)));
        let (buffer, offset) = (stream.upload(&Vec::from_iter(0..64u16))?, random.usize(..9));
        let tensor = Tensor::from_strided(buffer, &shape, &strides, offset)?;
        let address = tensor.span()?.raw().address();
        let back = unsafe {
            let raw = tensor.into_dlpack(&stream, number, abi)?.into_raw();
            ManagedTensor::from_raw(raw, abi)?.into_tensor::<u16>(&stream)?
        };
        assert_eq!((back.shape(), back.strides()), (&shape[..], &strides[..]));
        assert!(back.is_empty() || back.span()?.raw().address() == address);
        let expected = ArrayD::from_shape_fn(shape, |at| {
            (0..strides.len()).map(|axis| at[axis] * strides[axis]).sum::<usize>() as u16
                + offset as u16
        });
        assert_eq!(stream.download_array(&back)?, expected);
    }
    Ok(())
}

fn read_only_tensor_stays_so(device: &Device) -> Outcome {
    let (stream, buffer, drops) = start(device)?;
    let managed = produce(&buffer, &drops, |tensor| tensor.words[3] = 1)?;
    assert_eq!(&managed.device()?, device);
    let tensor = unsafe { managed.into_read_only_tensor::<f32>(&stream)? };
    assert_eq!(stream.download(&tensor.as_buffer()?)?, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let export = |consumer, abi| unsafe { tensor.to_dlpack(&stream, consumer, abi) };
    assert!(export(None, Abi::Versioned)?.is_read_only());
    assert_fails(export(None, Abi::Legacy), InvalidArgument, &["read-only"]);
    let forbidden = if device.id().starts_with("hip") { 1 } else { 0 };
    for number in [forbidden, -2] {
        assert_fails(export(Some(number), Abi::Versioned), InvalidArgument, &["stream number"]);
    }
    Ok(())
}

fn consumer_is_ordered_and_keeps_the_memory() -> Outcome {
    let device = gpu()?;
    let check = || {
        let stream = Context::new(&device)?.new_stream()?;
        let (pool, consumer) = (stream.context().default_pool(), stream.context().new_stream()?);
        let (mut buffer, mut out) = (stream.alloc_zeros(4)?, consumer.alloc_zeros(4)?);
        stream.callback(linger)?;
        stream.fill(&mut buffer, 3u32)?;
        let number = dlpack::stream_number(&consumer);
        let (managed, theirs) = unsafe {
            let address = buffer.raw().address();
            let managed =
                Tensor::from_buffer(buffer, &[4])?.into_dlpack(&stream, number, Abi::Legacy)?;
            let raw = anywarp::RawDeviceBuffer::from_raw_parts(stream.context(), address, 16, ())?;
            (managed, DeviceBuffer::<u32>::from_raw(raw)?)
        };
        consumer.copy(&theirs, &mut out)?;
        assert_eq!(consumer.download(&out)?, [3; 4]);
        // As PyTorch does, it calls the deleter with its work still to come.
        let (held, used) = (gate(&consumer)?, pool.stats().used);
        consumer.copy(&theirs, &mut out)?;
        drop(managed);
        linger();
        assert_eq!(pool.stats().used, used);
        // Waiting for the context is what gives the memory back, and that covers the consumer's work.
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| stream.context().synchronize());
            linger();
            assert_eq!(pool.stats().used, used);
            drop(held);
            waiting.join().unwrap()
        })?;
        assert!(pool.stats().used < used);
        Ok(())
    };
    isolated(check).map(drop)
}

fn arrays_keep_their_shape(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let array = Array3::from_shape_fn((2, 3, 4), |(i, j, k)| (100 * i + 10 * j + k) as i32);
    for view in
        [array.view(), array.t(), array.slice(s![..;-1, 1.., ..;2]), array.slice(s![.., ..0, ..])]
    {
        assert_eq!(stream.download_array::<_, ndarray::Ix3>(&stream.upload_array(&view)?)?, view);
    }
    let tensor = stream.upload_array(&array)?;
    let plane: Array2<i32> = stream.download_array(&tensor.index(1, 2)?.transpose(0, 1)?)?;
    assert_eq!(plane, array.slice(s![.., 2, ..]).t());
    assert_fails(stream.download_array::<_, Ix1>(&tensor), InvalidArgument, &["1 axes"]);
    Ok(())
}
