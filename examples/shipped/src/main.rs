//! Runs kernels that were compiled with the crate, on the best device there is. It needs no
//! compiler and no file beside it.

use anywarp::{Context, Device, Grid};

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

fn main() -> anywarp::Result<()> {
    let ctx = Context::new(&Device::best()?)?;
    let (stream, kernels) = (ctx.default_stream(), Kernels::new(&ctx));
    println!("device: {}", ctx.device().id());

    let x = stream.upload(&(0..1000).map(|i| i as f32).collect::<Vec<_>>())?;
    let mut y = stream.alloc_filled(1.0f32, 1000)?;
    let mut total = stream.alloc_zeros::<f32>(1)?;
    // SAFETY: both touch x[..1000] and y[..1000] only, and `sum` has its one block of 256.
    unsafe {
        kernels.saxpy_f32(&stream, Grid::cover(1000, 256), 1000, 2.0, &x, &mut y)?;
        kernels.sum(&stream, Grid::cover(256, 256), 1000, &y, &mut total)?;
    }
    println!("the first 1000 odd numbers come to {}", stream.download(&total)?[0]);

    let thrown = Particle { position: [0.0, 10.0].into(), velocity: [4.0, 0.0].into() };
    let mut particles = stream.upload(&[thrown])?;
    let step = Step { has_drag: true, seconds: 0.5, gravity: [0.0, -8.0].into() };
    // SAFETY: it touches particles[..1] only.
    unsafe { kernels.advance(&stream, Grid::cover(1, 32), 1, step, &mut particles)? };
    let position = stream.download(&particles)?[0].position;
    println!("the particle is at {}, {}", position.x, position.y);

    // `--cfg rejected` shows what rustc says to a buffer of the wrong type.
    #[cfg(rejected)]
    unsafe {
        let mut doubles = stream.alloc_zeros::<f64>(1000)?;
        kernels.saxpy_f32(&stream, Grid::cover(1000, 256), 1000, 2.0, &x, &mut doubles)?;
    }
    Ok(())
}
