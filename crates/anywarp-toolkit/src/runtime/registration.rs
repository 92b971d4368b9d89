//! The functions that a compiler's own code calls: to register an object's kernels and variables as the
//! program starts, and to pass on what stands between `<<<` and `>>>`.

use super::RUNTIME;
use crate::abi::*;
use crate::boundary::enter;
use crate::device::Registration;
use crate::handle::Handle;
use anywarp_cc::Image;
use std::cell::Cell;

/// What a compiler wraps an object's device code in.
#[derive(Clone, Copy)]
#[repr(C)]
struct Wrapper {
    magic: u32,
    version: u32,
    code: *const u8,
}

type Registered = Handle<Registration>;

fn register(wrapper: In<Wrapper>, library: Option<usize>) -> Registered {
    let mut handle = Handle::NULL;
    enter(&RUNTIME, false, || {
        // SAFETY: the code is in the object, which is unregistered before it is unloaded.
        handle = Registration::add(unsafe { Image::at(wrapper.get()?.code)? }, library);
        Ok(())
    });
    handle
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFatBinary(wrapper: In<Wrapper>) -> Registered {
    register(wrapper, None)
}

unsafe extern "C" {
    /// Has a function called when `library` is closed, or else at the exit. `library` is only compared.
    fn __cxa_atexit(call: extern "C" fn(Registered), with: Registered, library: usize) -> c_int;
}

/// For an object whose device code is to be linked with others'. Such an object never unregisters itself.
#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterLinkedBinary(
    register_symbols: extern "C" fn(Registered),
    wrapper: In<Wrapper>,
    library: usize,
) {
    let object = register(wrapper, Some(library));
    register_symbols(object);
    // SAFETY: a handle is passed as a pointer is, and this library, which has the function, is never unloaded.
    unsafe { __cxa_atexit(__cudaUnregisterFatBinary, object, library) };
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFatBinaryEnd(_: Registered) {}

#[unsafe(no_mangle)]
extern "C" fn __cudaUnregisterFatBinary(object: Registered) {
    enter(&RUNTIME, false, || object.take().map(|it| it.remove()));
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFunction(
    object: Registered,
    host: usize,
    _: usize,
    name: In<c_char>,
) -> c_int {
    enter(&RUNTIME, false, || {
        name.text().and_then(|name| object.get().map(|it| it.add_kernel(host, &name)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterVar(
    object: Registered,
    host: Out<u8>,
    _: usize,
    name: In<c_char>,
    _: c_int,
    bytes: usize,
) {
    enter(&RUNTIME, false, || object.get()?.add_variable(host, &name.text()?, bytes));
}

type Configuration = (dim3, dim3, usize, cudaStream_t);

/// A launch's arguments are worked out after its configuration, and may launch kernels themselves.
const MOST_NESTED: usize = 16;

thread_local! {
    /// It has no destructor, so that the program's static ones can still launch.
    static CONFIGURATIONS: [Cell<Option<Configuration>>; MOST_NESTED] = const { [const { Cell::new(None) }; _] };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(
    blocks: dim3,
    threads: dim3,
    shared: usize,
    stream: cudaStream_t,
) -> u32 {
    // An exception in an argument leaves its configuration behind, so the oldest is overwritten.
    let at = DEPTH.replace(DEPTH.get() + 1) % MOST_NESTED;
    CONFIGURATIONS.with(|all| all[at].set(Some((blocks, threads, shared, stream))));
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPopCallConfiguration(
    blocks: Out<dim3>,
    threads: Out<dim3>,
    shared: Out<usize>,
    stream: Out<cudaStream_t>,
) -> c_int {
    DEPTH.set(DEPTH.get().saturating_sub(1));
    let found = CONFIGURATIONS.with(|all| all[DEPTH.get() % MOST_NESTED].take());
    // A kernel that was called like a function gets an empty grid, which its launch then refuses.
    let none = dim3 { x: 0, y: 0, z: 0 };
    let (a, b, c, d) = found.unwrap_or((none, none, 0, Handle::NULL));
    enter(&RUNTIME, false, || {
        blocks.set(a).and(threads.set(b)).and(shared.set(c)).and(stream.set(d))
    })
}
