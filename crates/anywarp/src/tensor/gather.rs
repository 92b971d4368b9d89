//! Copies a strided tensor into row-major order: with a kernel of ours, or with pitched copies
//! where one is enough or there is no compiler.

use super::layout::Layout;
use crate::{
    Context, DType, DeviceCopy, DeviceSlice, Function, Grid, Module, RawDeviceBuffer, Result,
    Source, Stream, Tensor, TensorBase,
};
use anywarp_hal::{Command, Rows};
use std::ops::Deref;

/// The most axes that the kernel takes.
const AXES: usize = 8;

impl<T: DType + DeviceCopy, S: Deref<Target = DeviceSlice<T>>> TensorBase<S> {
    /// A new tensor with the same elements in row-major order.
    pub fn to_contiguous(&self, stream: &Stream) -> Result<Tensor<T>> {
        stream.context().check_same(self.context(), "the tensor")?;
        let src = self.span()?;
        let storage = if self.is_contiguous() {
            stream.duplicate(&src)?
        } else {
            // SAFETY: `gather` writes every element before anything else can see it.
            let dst = unsafe { stream.alloc_uninit::<T>(self.len())? };
            // SAFETY: the span holds every element, `dst` has room for them, and both are of `T`.
            unsafe {
                gather(
                    stream,
                    &self.layout,
                    size_of::<T>(),
                    align_of::<T>(),
                    src.raw(),
                    dst.raw().clone(),
                )?
            };
            dst
        };
        Ok(Tensor::from_buffer(storage, self.shape())?)
    }
}

/// # Safety
/// `src` spans every element of `layout`, from the first. `dst` is contiguous, with room for
/// exactly those. Both are of the stream's context, and hold one type, of this size and alignment.
unsafe fn gather(
    stream: &Stream,
    layout: &Layout,
    size: usize,
    align: usize,
    src: &RawDeviceBuffer,
    mut dst: RawDeviceBuffer,
) -> Result<()> {
    // Strides count words, with the outermost axis first. An innermost axis that is contiguous is
    // taken off, as a run of words.
    let word = align.min(8);
    let mut axes: Vec<_> =
        layout.merged().into_iter().map(|(len, stride)| (len, stride * (size / word))).collect();
    let run =
        axes.pop_if(|(_, stride)| *stride == size / word).map_or(1, |(len, _)| len) * (size / word);
    let is_one_copy = matches!(axes[..], [(_, stride)] if stride >= run && run * word >= 64);
    let kernel =
        (!is_one_copy && axes.len() < AXES).then(|| kernel(stream.context(), word).ok()).flatten();
    let Some(kernel) = kernel else {
        // SAFETY: `axes` and the run describe `layout`, which `src` spans and `dst` has room for.
        return unsafe { copy_rows(stream, axes, run * word, word, src, &dst) };
    };
    axes.extend((run > 1).then_some((run, 1)));
    let mut table = [[0u64; AXES]; 2];
    for (at, &(len, stride)) in axes.iter().rev().enumerate() {
        (table[0][at], table[1][at]) = (len as u64, stride as u64);
    }
    let count = dst.len() / word;
    let grid = Grid::cover(count.min(1 << 24), 256);
    // SAFETY: the kernel reads the span and writes each word of `dst` once.
    unsafe {
        stream.launch(&kernel, grid, (count, axes.len() as i32, table, src, &mut dst)).map(drop)
    }
}

fn kernel(context: &Context, word: usize) -> Result<Function> {
    let source = || Source::text("gather.cu", include_str!("gather.cu")).define("AXES", AXES);
    let compile = || context.compile(source()).map(|module| module.loaded);
    let loaded = match context.0.built_in.get().cloned().unwrap_or_else(compile) {
        // Only a missing compiler is remembered. Any other failure may not happen next time.
        Err(error) if error.kind() != crate::ErrorKind::Unavailable => return Err(error),
        lasting => context.0.built_in.get_or_init(|| lasting).clone()?,
    };
    Module { loaded, context: context.clone() }.function(&format!("gather{word}"))
}

/// One pitched copy for each index of all the axes but the longest.
///
/// # Safety
/// `axes`, as lengths and strides in words, place rows of `width` bytes within `src`. `dst` has
/// room for exactly those rows, and has the same type of elements.
unsafe fn copy_rows(
    stream: &Stream,
    axes: Vec<(usize, usize)>,
    width: usize,
    word: usize,
    src: &RawDeviceBuffer,
    dst: &RawDeviceBuffer,
) -> Result<()> {
    // Each axis's length, and its step in bytes on both sides.
    let mut dst_step = width;
    let steps = axes.iter().rev().map(|&(len, stride)| {
        (len, stride * word, {
            dst_step *= len;
            dst_step / len
        })
    });
    let mut steps: Vec<_> = steps.collect();
    let longest = (0..steps.len()).filter(|&at| steps[at].1 >= width).max_by_key(|&at| steps[at].0);
    let (height, src_pitch, dst_pitch) = longest.map_or((1, width, width), |at| steps.remove(at));
    let copies = (0..steps.iter().map(|step| step.0).product()).map(|mut rest: usize| {
        let (mut from, mut to) = (src.address(), dst.address());
        for &(len, src_step, dst_step) in &steps {
            from += (rest % len * src_step) as u64;
            to += (rest % len * dst_step) as u64;
            rest /= len;
        }
        Command::CopyRows {
            dst: Rows { address: to, pitch: dst_pitch },
            src: Rows { address: from, pitch: src_pitch },
            width,
            height,
        }
    });
    // SAFETY: the copies read the span and write each element of `dst` once.
    unsafe { stream.execute(stream.copy_sides(src, dst)?, copies).map(drop) }
}
