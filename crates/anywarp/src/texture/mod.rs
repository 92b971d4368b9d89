//! Textures and surfaces.
//!
//! A [`Texture`] is what a kernel's `cudaTextureObject_t` takes, and a [`Surface`] what its
//! `cudaSurfaceObject_t` takes. NVIDIA's hardware reads them; the CPU and AMD do the same in software.
//! Every device has NVIDIA's limits, so what one accepts, all do.
//!
//! ```
//! use anywarp::texture::{ArrayShape, Sampler};
//! use anywarp::{Context, Device, Grid, Source};
//!
//! const MIDDLE: &str = "__global__ void middle(cudaTextureObject_t image, float* out) {
//!     *out = tex2D<float>(image, 1.0f, 1.0f);
//! }";
//!
//! let ctx = Context::new(&Device::best()?)?;
//! let stream = ctx.default_stream();
//! let middle = ctx.compile(Source::text("middle.cu", MIDDLE))?.function("middle")?;
//!
//! let image = stream.upload_texture_array(&[1.0f32, 2.0, 3.0, 4.0], ArrayShape::plane(2, 2))?;
//! let texture = stream.texture(&image, Sampler::new().filtered(true))?;
//! let mut out = stream.alloc_zeros::<f32>(1)?;
//! // SAFETY: the kernel writes one float.
//! unsafe { stream.launch(&middle, Grid::new(1, 1), (&texture, &mut out))? };
//! assert_eq!(stream.download(&out)?, [2.5]);
//! # Ok::<(), anywarp::Error>(())
//! ```

mod array;
mod format;
mod sampler;
mod texels;

use crate::arg::{Arg, ArgInfo, KernelArg};
use crate::{Error, RawDeviceBuffer, Result, Stream};
use anywarp_hal::{Image, Mode, View};
pub use array::{ArrayShape, TextureArray};
pub use format::TexelFormat;
pub use sampler::{AddressMode, Sampler};
use std::ffi::c_void;
pub use texels::Texels;

/// A view of memory that kernels read with `tex2D` and its kin. Pass it as `&texture`.
///
/// It shares the memory, which it keeps alive. That can still be written, and each launch sees what was
/// submitted before it.
#[derive(Clone, Debug)]
pub struct Texture(Object);

/// A view of an array that kernels read and write, with `surf2Dwrite` and its kin. Pass it as `&surface`.
#[derive(Clone, Debug)]
pub struct Surface(Object);

#[derive(Clone, Debug)]
struct Object {
    /// Its address is what kernels are given: the driver's handle, or where a [`View`] is.
    handle: RawDeviceBuffer,
    texels: RawDeviceBuffer,
}

macro_rules! objects {
    ($($name:ident $mode:ident)*) => {$(
        impl $name {
            /// Its value in a kernel, to be stored in a struct or a table. A launch that reaches it so
            /// must be given [`also`](Self::also).
            pub fn handle(&self) -> u64 {
                self.0.handle.address()
            }

            /// Says that a kernel uses it through a stored handle. This can stand anywhere among the
            /// arguments, and fills no parameter.
            pub fn also(&self) -> Arg<'_> {
                ArgInfo::image(&self.0.handle, &self.0.texels, Mode::$mode, false).into_arg()
            }
        }

        impl crate::generated::Handle for &$name {}

        // SAFETY: the slot holds the handle, and the description has the memory that it leads to.
        unsafe impl KernelArg for &$name {
            fn as_kernel_arg_ptr(&self) -> *mut c_void {
                self.0.handle.slot()
            }

            fn describe(&self) -> ArgInfo<'_> {
                ArgInfo::image(&self.0.handle, &self.0.texels, Mode::$mode, true)
            }
        }
    )*};
}
objects!(Texture Read Surface Write);

impl Stream {
    /// Makes a texture of `&array`, or of a buffer's [`Texels`]. Any stream of the context can use it.
    pub fn texture<'a>(&self, texels: impl Into<Texels<'a>>, sampler: Sampler) -> Result<Texture> {
        let placed = texels.into().place()?;
        let sampling = sampler.check(&placed)?;
        let view = placed.view(Some(&sampling));
        self.object(placed.memory, Image::Texture(placed.texels, sampling), view).map(Texture)
    }

    /// Makes a surface of an array. As in CUDA, a buffer can't be one.
    pub fn surface(&self, array: &mut TextureArray) -> Result<Surface> {
        if !array.layout.is_writable {
            let limit = array::MAX_SURFACE_LINE;
            return Err(Error::invalid(format!(
                "a surface of one dimension has at most {limit} texels; use two dimensions"
            )));
        }
        let placed = Texels::from(&*array).place()?;
        let image = Image::Surface(placed.memory.address());
        self.object(placed.memory.clone(), image, placed.view(None)).map(Surface)
    }

    fn object(&self, texels: RawDeviceBuffer, image: Image, view: View) -> Result<Object> {
        self.context().check_same(texels.context(), "the texels")?;
        let handle = match self.has_texture_units() {
            // SAFETY: the image names `texels`, which has been checked, and which the object keeps.
            true => unsafe { RawDeviceBuffer::image(self.context(), image, 0)? },
            false => self.parent().unwrap_or(self).upload(&view.bytes())?.into_raw(),
        };
        Ok(Object { handle, texels })
    }

    fn has_texture_units(&self) -> bool {
        self.context().device().info.has_texture_units
    }
}
