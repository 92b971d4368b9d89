//! RCCL's communicators and collectives (`rccl.h`). Its names and versions are NCCL's.
//!
//! With no library, or one that lacks the function, a call returns [`ncclSystemError`], or a
//! sentence where it returns a string.

use crate::hip::hipStream_t;

anywarp_nccl::declare_nccl!(RCCL, hipStream_t);
