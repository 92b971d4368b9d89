//! As much of OpenCL as it takes to run a case on PoCL, loaded at run time. Handles are left for
//! the end of the process to release.

use crate::Result;
use crate::cases::{A, Case};
use libloading::Library;
use std::ffi::{CString, c_char, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

type Handle = *mut c_void;

const PLATFORM_NAME: u32 = 0x0902;
const DEVICE_TYPE_CPU: u64 = 2;
const DEVICE_MAX_COMPUTE_UNITS: u32 = 0x1002;
const MEM_USE_HOST_PTR: u64 = 8;

/// Calls a function, giving each argument the type that `cl.h` does. A constructor's last
/// argument, its status, is left out.
macro_rules! cl {
    ($library:expr, new $name:ident($($value:expr => $ty:ty),*)) => {{
        let mut status = 0;
        let handle =
            cl!(@call $library, $name($($value => $ty,)* &mut status => *mut i32) -> Handle);
        check(stringify!($name), status).map(|()| handle)?
    }};
    ($library:expr, $name:ident($($value:expr => $ty:ty),*)) => {
        check(stringify!($name), cl!(@call $library, $name($($value => $ty),*) -> i32))?
    };
    (@call $library:expr, $name:ident($($value:expr => $ty:ty),*) -> $result:ty) => {
        $library.get::<unsafe extern "C" fn($($ty),*) -> $result>(stringify!($name).as_bytes())?(
            $($value),*
        )
    };
}

fn check(name: &str, status: i32) -> Result {
    if status == 0 { Ok(()) } else { Err(format!("{name} failed with status {status}").into()) }
}

pub struct Pocl {
    /// Never unloaded, because PoCL's threads outlive every handle.
    library: ManuallyDrop<Library>,
    device: Handle,
    context: Handle,
    queue: Handle,
    program: Handle,
}

impl Pocl {
    pub fn open(source: &str) -> Result<Self> {
        // SAFETY: the calls follow `cl.h`, and each pointer is valid for the size given with it.
        unsafe {
            let library = ManuallyDrop::new(Library::new("libOpenCL.so.1")?);
            let (mut platforms, mut count, mut device) = ([null_mut(); 16], 0, null_mut());
            cl!(library, clGetPlatformIDs(
                16 => u32, platforms.as_mut_ptr() => *mut Handle, &mut count => *mut u32
            ));
            for &platform in platforms.iter().take(count as usize) {
                let mut name = [0u8; 256];
                cl!(library, clGetPlatformInfo(
                    platform => Handle, PLATFORM_NAME => u32, name.len() => usize,
                    name.as_mut_ptr() => *mut u8, null_mut() => *mut usize
                ));
                if name.starts_with(b"Portable Computing Language") {
                    cl!(library, clGetDeviceIDs(
                        platform => Handle, DEVICE_TYPE_CPU => u64, 1 => u32,
                        &mut device => *mut Handle, null_mut() => *mut u32
                    ));
                }
            }
            if device.is_null() {
                return Err("PoCL is not among the OpenCL platforms".into());
            }
            let context = cl!(library, new clCreateContext(
                null() => *const isize, 1 => u32, &device => *const Handle,
                null_mut() => Handle, null_mut() => Handle
            ));
            let queue = cl!(library, new clCreateCommandQueue(
                context => Handle, device => Handle, 0 => u64
            ));
            let program = cl!(library, new clCreateProgramWithSource(
                context => Handle, 1 => u32, &source.as_ptr() => *const *const u8,
                &source.len() => *const usize
            ));
            cl!(library, clBuildProgram(
                program => Handle, 1 => u32, &device => *const Handle,
                c"".as_ptr() => *const c_char, null_mut() => Handle, null_mut() => Handle
            ));
            Ok(Self { library, device, context, queue, program })
        }
    }

    pub fn threads(&self) -> Result<usize> {
        let mut units = 0;
        // SAFETY: the call follows `cl.h`, and this attribute is a `cl_uint`.
        unsafe {
            cl!(self.library, clGetDeviceInfo(
                self.device => Handle, DEVICE_MAX_COMPUTE_UNITS => u32, 4 => usize,
                &mut units => *mut u32, null_mut() => *mut usize
            ));
        }
        Ok(units as usize)
    }

    /// A case's kernel, which works in place on the two slices.
    pub fn kernel<'a>(
        &'a self,
        case: &'a Case,
        input: &'a mut [f32],
        output: &'a mut [f32],
    ) -> Result<Kernel<'a>> {
        assert!(input.len() == case.len && output.len() == case.len);
        let (name, n, mut buffers) = (CString::new(case.kernel)?, case.n as i32, [null_mut(); 2]);
        // SAFETY: the calls follow `cl.h`, and the result borrows the slices.
        unsafe {
            let kernel = cl!(self.library, new clCreateKernel(
                self.program => Handle, name.as_ptr() => *const c_char
            ));
            for (buffer, slice) in buffers.iter_mut().zip([input, output]) {
                *buffer = cl!(self.library, new clCreateBuffer(
                    self.context => Handle, MEM_USE_HOST_PTR => u64, size_of_val(slice) => usize,
                    slice.as_mut_ptr() => *mut f32
                ));
            }
            let [input, output] = buffers.map(|buffer| (buffer as usize).to_ne_bytes());
            let arguments: [&[u8]; 4] = [&n.to_ne_bytes(), &A.to_ne_bytes(), &input, &output];
            for (index, value) in (0..).zip(arguments) {
                cl!(self.library, clSetKernelArg(
                    kernel => Handle, index => u32, value.len() => usize,
                    value.as_ptr() => *const u8
                ));
            }
            Ok(Kernel { pocl: self, case, kernel, output: buffers[1], slices: PhantomData })
        }
    }
}

pub struct Kernel<'a> {
    pocl: &'a Pocl,
    case: &'a Case,
    kernel: Handle,
    output: Handle,
    slices: PhantomData<&'a mut [f32]>,
}

impl Kernel<'_> {
    pub fn run(&self) -> Result {
        let (Pocl { library, queue, .. }, Case { blocks, threads, .. }) = (self.pocl, self.case);
        let items = [blocks[0] * threads[0], blocks[1] * threads[1]];
        // SAFETY: the calls follow `cl.h`, and the case's buffers cover its grid.
        unsafe {
            cl!(library, clEnqueueNDRangeKernel(
                *queue => Handle, self.kernel => Handle, 2 => u32, null() => *const usize,
                items.as_ptr() => *const usize, threads.as_ptr() => *const usize, 0 => u32,
                null() => *const Handle, null_mut() => *mut Handle
            ));
            cl!(library, clFinish(*queue => Handle));
        }
        Ok(())
    }

    pub fn output(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.case.len];
        // SAFETY: the call follows `cl.h`, blocks, and fills exactly the vector.
        unsafe {
            cl!(self.pocl.library, clEnqueueReadBuffer(
                self.pocl.queue => Handle, self.output => Handle, 1 => u32, 0 => usize,
                size_of_val(&*values) => usize, values.as_mut_ptr() => *mut f32, 0 => u32,
                null() => *const Handle, null_mut() => *mut Handle
            ));
        }
        Ok(values)
    }
}
