//! The types and constants of `hiprtc.h`. `cargo xtask bindings` writes this file.
/*
Copyright (c) 2015 - 2023 Advanced Micro Devices, Inc. All rights reserved.

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in
all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT.  IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN
THE SOFTWARE.
*/

pub const HIPRTC_SUCCESS: hiprtcResult = hiprtcResult(0);
pub const HIPRTC_ERROR_OUT_OF_MEMORY: hiprtcResult = hiprtcResult(1);
pub const HIPRTC_ERROR_PROGRAM_CREATION_FAILURE: hiprtcResult = hiprtcResult(2);
pub const HIPRTC_ERROR_INVALID_INPUT: hiprtcResult = hiprtcResult(3);
pub const HIPRTC_ERROR_INVALID_PROGRAM: hiprtcResult = hiprtcResult(4);
pub const HIPRTC_ERROR_INVALID_OPTION: hiprtcResult = hiprtcResult(5);
pub const HIPRTC_ERROR_COMPILATION: hiprtcResult = hiprtcResult(6);
pub const HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE: hiprtcResult = hiprtcResult(7);
pub const HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION: hiprtcResult = hiprtcResult(8);
pub const HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION: hiprtcResult = hiprtcResult(9);
pub const HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID: hiprtcResult = hiprtcResult(10);
pub const HIPRTC_ERROR_INTERNAL_ERROR: hiprtcResult = hiprtcResult(11);
pub const HIPRTC_ERROR_LINKING: hiprtcResult = hiprtcResult(100);
#[repr(transparent)]
#[derive(Debug, Copy, Clone, Hash, PartialEq, Eq)]
pub struct hiprtcResult(pub ::core::ffi::c_uint);
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct ihiprtcLinkState {
    _unused: [u8; 0],
}
pub type hiprtcLinkState = *mut ihiprtcLinkState;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _hiprtcProgram {
    _unused: [u8; 0],
}
pub type hiprtcProgram = *mut _hiprtcProgram;
pub use crate::hip::hipJitInputCubin as HIPRTC_JIT_INPUT_CUBIN;
pub use crate::hip::hipJitInputFatBinary as HIPRTC_JIT_INPUT_FATBINARY;
pub use crate::hip::hipJitInputLLVMArchivesOfBundledBitcode as HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE;
pub use crate::hip::hipJitInputLLVMBitcode as HIPRTC_JIT_INPUT_LLVM_BITCODE;
pub use crate::hip::hipJitInputLLVMBundledBitcode as HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE;
pub use crate::hip::hipJitInputLibrary as HIPRTC_JIT_INPUT_LIBRARY;
pub use crate::hip::hipJitInputNvvm as HIPRTC_JIT_INPUT_NVVM;
pub use crate::hip::hipJitInputObject as HIPRTC_JIT_INPUT_OBJECT;
pub use crate::hip::hipJitInputPtx as HIPRTC_JIT_INPUT_PTX;
pub use crate::hip::hipJitInputSpirv as HIPRTC_JIT_INPUT_SPIRV;
pub use crate::hip::hipJitInputType as hiprtcJITInputType;
pub use crate::hip::hipJitNumInputTypes as HIPRTC_JIT_NUM_INPUT_TYPES;
pub use crate::hip::hipJitNumLegacyInputTypes as HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES;
pub use crate::hip::hipJitOption as hiprtcJIT_option;
pub use crate::hip::hipJitOptionCacheMode as HIPRTC_JIT_CACHE_MODE;
pub use crate::hip::hipJitOptionErrorLogBuffer as HIPRTC_JIT_ERROR_LOG_BUFFER;
pub use crate::hip::hipJitOptionErrorLogBufferSizeBytes as HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
pub use crate::hip::hipJitOptionFallbackStrategy as HIPRTC_JIT_FALLBACK_STRATEGY;
pub use crate::hip::hipJitOptionFastCompile as HIPRTC_JIT_FAST_COMPILE;
pub use crate::hip::hipJitOptionFma as HIPRTC_JIT_FMA;
pub use crate::hip::hipJitOptionFtz as HIPRTC_JIT_FTZ;
pub use crate::hip::hipJitOptionGenerateDebugInfo as HIPRTC_JIT_GENERATE_DEBUG_INFO;
pub use crate::hip::hipJitOptionGenerateLineInfo as HIPRTC_JIT_GENERATE_LINE_INFO;
pub use crate::hip::hipJitOptionGlobalSymbolAddresses as HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS;
pub use crate::hip::hipJitOptionGlobalSymbolCount as HIPRTC_JIT_GLOBAL_SYMBOL_COUNT;
pub use crate::hip::hipJitOptionGlobalSymbolNames as HIPRTC_JIT_GLOBAL_SYMBOL_NAMES;
pub use crate::hip::hipJitOptionIRtoISAOptCountExt as HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT;
pub use crate::hip::hipJitOptionIRtoISAOptExt as HIPRTC_JIT_IR_TO_ISA_OPT_EXT;
pub use crate::hip::hipJitOptionInfoLogBuffer as HIPRTC_JIT_INFO_LOG_BUFFER;
pub use crate::hip::hipJitOptionInfoLogBufferSizeBytes as HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
pub use crate::hip::hipJitOptionLogVerbose as HIPRTC_JIT_LOG_VERBOSE;
pub use crate::hip::hipJitOptionLto as HIPRTC_JIT_LTO;
pub use crate::hip::hipJitOptionMaxRegisters as HIPRTC_JIT_MAX_REGISTERS;
pub use crate::hip::hipJitOptionMaxThreadsPerBlock as HIPRTC_JIT_MAX_THREADS_PER_BLOCK;
pub use crate::hip::hipJitOptionMinCTAPerSM as HIPRTC_JIT_MIN_CTA_PER_SM;
pub use crate::hip::hipJitOptionNumOptions as HIPRTC_JIT_NUM_OPTIONS;
pub use crate::hip::hipJitOptionOptimizationLevel as HIPRTC_JIT_OPTIMIZATION_LEVEL;
pub use crate::hip::hipJitOptionOverrideDirectiveValues as HIPRTC_JIT_OVERRIDE_DIRECT_VALUES;
pub use crate::hip::hipJitOptionPositionIndependentCode as HIPRTC_JIT_POSITION_INDEPENDENT_CODE;
pub use crate::hip::hipJitOptionPrecDiv as HIPRTC_JIT_PREC_DIV;
pub use crate::hip::hipJitOptionPrecSqrt as HIPRTC_JIT_PREC_SQRT;
pub use crate::hip::hipJitOptionSm3xOpt as HIPRTC_JIT_NEW_SM3X_OPT;
pub use crate::hip::hipJitOptionTarget as HIPRTC_JIT_TARGET;
pub use crate::hip::hipJitOptionTargetFromContext as HIPRTC_JIT_TARGET_FROM_HIPCONTEXT;
pub use crate::hip::hipJitOptionThreadsPerBlock as HIPRTC_JIT_THREADS_PER_BLOCK;
pub use crate::hip::hipJitOptionWallTime as HIPRTC_JIT_WALL_TIME;
