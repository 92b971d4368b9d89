//! anywarp and cudarc in one program. Each works on the other's context, stream and buffer, with no
//! copy and no wait in between.

use anywarp::{
    Access, ConflictPolicy, Context, Device, DeviceBuffer, Grid, RawDeviceBuffer, Source, Stream,
};
use cudarc::driver::{CudaContext, CudaFunction, DevicePtrMut, LaunchConfig, PushKernelArg};
use std::sync::Arc;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const KERNELS: &str = r#"
    extern "C" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }
    extern "C" __global__ void plus_one(float* x) { x[threadIdx.x] += 1; }"#;

const THREE_THREADS: LaunchConfig =
    LaunchConfig { grid_dim: (1, 1, 1), block_dim: (3, 1, 1), shared_mem_bytes: 0 };

fn main() -> Result {
    // anywarp goes first, since its error explains a missing driver.
    let device = Device::get("cuda:0")?;
    let theirs = CudaContext::new(0)?;
    let module = theirs.load_module(cudarc::nvrtc::compile_ptx(KERNELS)?)?;
    let plus_one = module.load_function("plus_one")?;
    println!("in cudarc's program: {:?}", inside_cudarc(&device, &theirs, &plus_one)?);
    println!("in anywarp's program: {:?}", inside_anywarp(&device, &theirs, &plus_one)?);
    Ok(())
}

/// One kernel of anywarp's in a program that has cudarc's context, stream and buffer.
fn inside_cudarc(
    device: &Device,
    context: &Arc<CudaContext>,
    plus_one: &CudaFunction,
) -> Result<Vec<f32>> {
    let stream = context.new_stream()?;
    let mut x = stream.clone_htod(&[1.0f32, 2.0, 3.0])?;

    // SAFETY: each handle is kept alive by the `Arc` that goes with it.
    let (ctx, ours) = unsafe {
        let ctx = Context::from_raw(device, context.cu_ctx().cast(), context.clone())?;
        let raw = stream.cu_stream().cast();
        (ctx.clone(), Stream::from_raw(&ctx, raw, ConflictPolicy::Wait, stream.clone())?)
    };
    let twice = ctx.compile(Source::text("kernels.cu", KERNELS))?.function("twice")?;
    {
        // The guard tells cudarc that the stream has written `x`.
        let bytes = x.num_bytes();
        let (address, _guard) = x.device_ptr_mut(&stream);
        // SAFETY: `x` is used and freed on the same stream, so in order with this work. To hand it
        // over for good, pass it as the owner. The kernel touches its three elements.
        unsafe {
            let raw = RawDeviceBuffer::from_raw_parts(&ctx, address, bytes, ())?;
            ours.launch(&twice, Grid::new(1, 3), (&mut DeviceBuffer::<f32>::from_raw(raw)?,))?;
        }
    }
    // SAFETY: the kernel touches the three elements.
    unsafe { stream.launch_builder(plus_one).arg(&mut x).launch(THREE_THREADS)? };
    Ok(stream.clone_dtoh(&x)?)
}

/// One kernel of cudarc's in a program that has anywarp's context, stream and buffer.
fn inside_anywarp(
    device: &Device,
    context: &Arc<CudaContext>,
    plus_one: &CudaFunction,
) -> Result<Vec<f32>> {
    // Both libraries use the primary context.
    let ctx = Context::new(device)?;
    assert_eq!(ctx.as_raw(), context.cu_ctx().cast());
    let twice = ctx.compile(Source::text("kernels.cu", KERNELS))?.function("twice")?;
    let stream = ctx.new_stream()?;
    let mut x = stream.upload(&[1.0f32, 2.0, 3.0])?;

    // SAFETY: cudarc enqueues on the lent stream only, and both kernels touch the three elements.
    unsafe {
        stream.submit(&[Access::write(&mut x)], |native| {
            let theirs = context.wrap_borrowed_stream(native.stream().cast());
            let mut slice = theirs.upgrade_device_ptr::<f32>(native.address(0), 3);
            let launched = theirs.launch_builder(plus_one).arg(&mut slice).launch(THREE_THREADS);
            // The memory is still anywarp's.
            slice.leak();
            launched
        })??;
        stream.launch(&twice, Grid::new(1, 3), (&mut x,))?;
    }
    Ok(stream.download(&x)?)
}
