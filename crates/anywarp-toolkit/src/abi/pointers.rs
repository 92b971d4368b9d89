//! The pointers that a program passes.
//!
//! Only a call from C makes an [`In`] or an [`Out`] that isn't null. CUDA has the caller promise that
//! it leads to the values that the function takes, until the call returns, and none is kept longer.

use crate::abi::cudaErrorInvalidValue;
use crate::status::{Result, valid};
use std::ffi::{CStr, c_char};
use std::ops::Deref;

/// `void*`: an address that may be the device's, and so is never followed without a look-up.
pub(crate) type Pointer = usize;
/// `const void*`.
pub(crate) type ConstPointer = usize;
/// `int64_t`, which C++ tells from `long long`.
pub(crate) type int64_t = i64;
pub(crate) type uint64_t = u64;

/// `const T*`, to values in the host's memory.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

/// `T*`, to values in the host's memory.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Out<T>(In<T>);

impl<T: Copy> In<T> {
    pub(crate) const NULL: Self = Self(std::ptr::null());

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub(crate) fn address(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn get(self) -> Result<T> {
        self.at(0)
    }

    pub(crate) fn at(self, index: usize) -> Result<T> {
        valid(!self.is_null())?;
        // SAFETY: the program vouches for as many values as the function takes.
        Ok(unsafe { self.0.add(index).read_unaligned() })
    }

    pub(crate) fn list(self, count: usize) -> Result<Vec<T>> {
        let mut list = Vec::new();
        if count > 0 {
            self.append_to(&mut list, count)?;
        }
        Ok(list)
    }

    /// Copies `count` values at once. They may have padding, so they are only ever handed on.
    pub(crate) fn append_to(self, list: &mut Vec<T>, count: usize) -> Result {
        valid(!self.is_null())?;
        list.reserve(count);
        // SAFETY: the program vouches for that many values, and the list now has room for them.
        unsafe {
            list.as_mut_ptr()
                .add(list.len())
                .cast::<u8>()
                .copy_from(self.0.cast(), count * size_of::<T>());
            list.set_len(list.len() + count);
        }
        Ok(())
    }

    /// For an argument whose real type depends on another.
    pub(crate) fn cast<U>(self) -> In<U> {
        In(self.0.cast())
    }
}

impl In<c_char> {
    pub(crate) fn bytes(self) -> Result<Vec<u8>> {
        valid(!self.is_null())?;
        // SAFETY: the program vouches that this is a C string.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes().to_vec())
    }

    pub(crate) fn text(self) -> Result<String> {
        self.bytes().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl<T> Deref for Out<T> {
    type Target = In<T>;

    fn deref(&self) -> &In<T> {
        &self.0
    }
}

impl<T: Copy> Out<T> {
    pub(crate) const NULL: Self = Self(In::NULL);

    pub(crate) fn set(self, value: T) -> Result {
        self.set_all(&[value])
    }

    pub(crate) fn set_at(self, index: usize, value: T) -> Result {
        valid(!self.is_null())?;
        Self(In(self.0.0.wrapping_add(index))).set(value)
    }

    /// Makes the value only if there is somewhere to put it.
    pub(crate) fn make(self, make: impl FnOnce() -> Result<T>) -> Result {
        valid(!self.is_null())?;
        self.set(make()?)
    }

    /// For a result that the caller may do without.
    pub(crate) fn offer(self, value: T) {
        _ = self.set(value);
    }

    pub(crate) fn set_all(self, values: &[T]) -> Result {
        valid(!self.is_null())?;
        let to = self.0.0.cast_mut().cast::<u8>();
        // SAFETY: the program vouches for room for the function's results, which are ours and so apart.
        unsafe { to.copy_from_nonoverlapping(values.as_ptr().cast(), size_of_val(values)) };
        Ok(())
    }

    pub(crate) fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

impl Out<c_char> {
    /// Writes as much of a text as fits in `room` bytes, with its final zero.
    pub(crate) fn set_text(self, text: &str, room: usize) -> Result {
        let len = text.len().min(room.checked_sub(1).ok_or(cudaErrorInvalidValue)?);
        self.cast().set_all(&[&text.as_bytes()[..len], &[0]].concat())
    }
}

/// What an `In<Void>` or an `Out<Void>` leads to, until it is cast.
#[derive(Clone, Copy)]
pub(crate) enum Void {}
