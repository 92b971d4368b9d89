//! Programs that would be unsound. `rejected.rs` checks the errors.

#[cfg(rejected)]
#[rustfmt::skip]
#[allow(unused)]
mod programs {
    use anywarp::*;

    #[derive(Clone, Copy, AnyBitPattern)]
    #[repr(C)]
    struct Padded(u8, u32);

    #[derive(DeviceRepr)] struct Reordered(u8, u32); //~ repr(C)
    #[derive(Clone, Copy, NoUninit)] #[repr(C)] struct Gap(u8, u32); //~ padding
    #[derive(Clone, Copy, DeviceCopy)] struct Borrowing(&'static u8); //~ E0277
    #[derive(Clone, Copy, AnyBitPattern)] struct Flag(bool); //~ E0277
    #[derive(Clone, Copy, AnyBitPattern)] #[repr(u8)] enum Choice { A } //~ not every bit pattern
    #[derive(Clone, Copy, NoUninit)] #[repr(u8, r#align(8))] enum Wide { A } //~ integer repr

    fn bytes_as_bools(bytes: DeviceBuffer<u8>) {
        bytes.cast::<bool>(); //~ E0277
        bytes.into_cast::<bool>(); //~ E0277
    }

    fn bools_as_mutable_bytes(mut bools: DeviceBuffer<bool>) {
        bools.cast_mut::<u8>(); //~ E0277
        bools.into_cast::<u8>(); //~ E0277
    }

    fn padding_as_bytes(padded: DeviceBuffer<Padded>) {
        padded.cast::<u8>(); //~ E0277
    }

    fn host_pointers_on_a_device(stream: Stream) {
        stream.upload(&["text"]); //~ E0277
    }

    fn launch_in_safe_code(stream: Stream, kernel: Function, grid: Grid) {
        stream.launch(&kernel, grid, ()); //~ E0133
    }

    unsafe fn tensor_as_a_pointer(stream: Stream, kernel: Function, grid: Grid, tensor: Tensor<f32>) {
        stream.launch(&kernel, grid, (tensor.view(),)); //~ kernel
    }

    fn copy_onto_itself(stream: Stream, mut x: DeviceBuffer<u8>) {
        stream.copy(&x, &mut x); //~ E0502
    }

    fn pinned_changed_during_a_copy(stream: Stream, mut pinned: PinnedBuffer<u8>, mut x: DeviceBuffer<u8>) {
        let mut guard = pinned.write().unwrap();
        stream.copy(&pinned, &mut x); //~ E0502
        guard[0] = 1;
    }

    fn guard_outlives_its_buffer(pinned: PinnedBuffer<u8>) {
        let guard = pinned.read().unwrap();
        drop(pinned); //~ E0505
    }

    fn device_memory_swapped_into_a_pinned_buffer(mut pinned: PinnedBuffer<u8>, mut x: DeviceBuffer<u8>) {
        std::mem::swap(&mut *pinned, &mut *x); //~ E0277
    }

    fn write_through_a_shared_view(stream: Stream, x: DeviceBuffer<u8>) {
        stream.fill(&mut x.slice(..).unwrap(), 0); //~ E0596
    }

    fn write_a_constant(stream: Stream, mut x: ReadOnlyBuffer<u8>) {
        stream.fill(&mut x, 0); //~ E0596
    }

    fn callback_borrows_the_stack(stream: Stream) {
        let local = 1;
        stream.callback(|| println!("{local}")); //~ E0373
    }
}

fn main() {}
