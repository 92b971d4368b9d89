//! Arrays, textures and surfaces.

use super::{RUNTIME, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::Array;

functions! {
    RUNTIME;
    fn cudaMallocArray | hipMallocArray (
        array: Out<cudaArray_t>, channels: In<cudaChannelFormatDesc>, width: usize, height: usize = 0,
        flags: u32 = 0,
    ) {
        cudaMalloc3DArray(array, channels, cudaExtent { width, height, depth: 0 }, flags)
    }
    fn cudaMalloc3DArray | hipMalloc3DArray (
        array: Out<cudaArray_t>, channels: In<cudaChannelFormatDesc>, extent: cudaExtent, flags: u32 = 0,
    ) {
        array.make(|| Array::create(&*session()?, channels.get()?, extent, flags))
    }
    fn cudaFreeArray | hipFreeArray (array: cudaArray_t) {
        if array.0 == 0 { Ok(()) } else { session()?.wait_for_all().and_then(|()| array.take().map(drop)) }
    }
    fn cudaArrayGetInfo(channels: Out<cudaChannelFormatDesc>, extent: Out<cudaExtent>, flags: Out<u32>, array: cudaArray_t) {
        let array = array.get()?;
        channels.offer(array.channels);
        extent.offer(array.extent);
        flags.offer(array.flags);
        Ok(())
    }
    fn cudaGetChannelDesc | hipGetChannelDesc (channels: Out<cudaChannelFormatDesc>, array: cudaArray_const_t) {
        channels.set(array.get()?.channels)
    }

    fn cudaCreateTextureObject(
        texture: Out<cudaTextureObject_t>, resource: In<cudaResourceDesc>, sampling: In<cudaTextureDesc>,
        view: In<Void>,
    ) {
        if !view.is_null() {
            return Err(crate::lacking::refuse("a texture with a view of its resource", true));
        }
        texture.make(|| session()?.create_sampled(resource.get()?, Some(sampling.get()?)))
    }
    fn cudaCreateSurfaceObject(surface: Out<cudaSurfaceObject_t>, resource: In<cudaResourceDesc>) {
        surface.make(|| session()?.create_sampled(resource.get()?, None))
    }
    fn cudaDestroyTextureObject(texture: cudaTextureObject_t) { session()?.destroy_sampled(texture) }
    fn cudaDestroySurfaceObject(surface: cudaSurfaceObject_t) { session()?.destroy_sampled(surface) }
}

#[unsafe(no_mangle)]
extern "C" fn cudaCreateChannelDesc(
    x: c_int,
    y: c_int,
    z: c_int,
    w: c_int,
    f: c_int,
) -> cudaChannelFormatDesc {
    cudaChannelFormatDesc { x, y, z, w, f }
}
