//! NCCL's communicators and collectives (`nccl.h`).
//!
//! With no library, or one that lacks the function, a call returns [`ncclSystemError`], or a
//! sentence where it returns a string.

use crate::driver::CUstream;

anywarp_nccl::declare_nccl!(NCCL, CUstream);
