//! The functions of `hiprtc.h`. `cargo xtask bindings` writes this file.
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

use super::*;
use std::ffi::*;

anywarp_loader::declare! {
    HIPRTC;
    since (4, 2) fn hiprtcGetErrorString(result: hiprtcResult) -> *const c_char;
    since (4, 2) fn hiprtcVersion(major: *mut c_int, minor: *mut c_int) -> hiprtcResult;
    since (4, 2) fn hiprtcAddNameExpression(
        prog: hiprtcProgram, name_expression: *const c_char,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcCompileProgram(
        prog: hiprtcProgram, numOptions: c_int, options: *const *const c_char,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcCreateProgram(
        prog: *mut hiprtcProgram, src: *const c_char, name: *const c_char, numHeaders: c_int,
        headers: *const *const c_char, includeNames: *const *const c_char,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcDestroyProgram(prog: *mut hiprtcProgram) -> hiprtcResult;
    since (4, 2) fn hiprtcGetLoweredName(
        prog: hiprtcProgram, name_expression: *const c_char, lowered_name: *mut *const c_char,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcGetProgramLog(prog: hiprtcProgram, log: *mut c_char) -> hiprtcResult;
    since (4, 2) fn hiprtcGetProgramLogSize(
        prog: hiprtcProgram, logSizeRet: *mut usize,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcGetCode(prog: hiprtcProgram, code: *mut c_char) -> hiprtcResult;
    since (4, 2) fn hiprtcGetCodeSize(prog: hiprtcProgram, codeSizeRet: *mut usize) -> hiprtcResult;
    since (5, 3) fn hiprtcGetBitcode(prog: hiprtcProgram, bitcode: *mut c_char) -> hiprtcResult;
    since (5, 3) fn hiprtcGetBitcodeSize(
        prog: hiprtcProgram, bitcode_size: *mut usize,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcLinkCreate(
        num_options: c_uint, option_ptr: *mut hipJitOption, option_vals_pptr: *mut *mut c_void,
        hip_link_state_ptr: *mut hiprtcLinkState,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcLinkAddFile(
        hip_link_state: hiprtcLinkState, input_type: hipJitInputType, file_path: *const c_char,
        num_options: c_uint, options_ptr: *mut hipJitOption, option_values: *mut *mut c_void,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcLinkAddData(
        hip_link_state: hiprtcLinkState, input_type: hipJitInputType, image: *mut c_void,
        image_size: usize, name: *const c_char, num_options: c_uint, options_ptr: *mut hipJitOption,
        option_values: *mut *mut c_void,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcLinkComplete(
        hip_link_state: hiprtcLinkState, bin_out: *mut *mut c_void, size_out: *mut usize,
    ) -> hiprtcResult;
    since (4, 2) fn hiprtcLinkDestroy(hip_link_state: hiprtcLinkState) -> hiprtcResult;
}
