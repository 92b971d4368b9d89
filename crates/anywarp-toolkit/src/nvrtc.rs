//! NVRTC, by the device pass of `anywarp cc`. What it calls a cubin is PTX too, which every device loads.

use crate::abi::*;
use crate::boundary::{Library, functions};
use crate::handle::{Handle, Object};
use crate::runtime::errors::lasting;
use crate::status::{Result, Status, ensure, say_once};
use anywarp_cc::{ARCHITECTURES, Compiled, Snippet};
use anywarp_hal::Cause;
use anywarp_pool::sync::lock;
use std::sync::Mutex;

pub(crate) const NVRTC: Library = Library { name: "NVRTC", status: "nvrtcResult", report };

fn report(status: Status) -> c_int {
    match status {
        Status::Own(code) => code,
        cudaErrorInvalidValue => NVRTC_ERROR_INVALID_INPUT.code(),
        _ => NVRTC_ERROR_INTERNAL_ERROR.code(),
    }
}

pub(crate) struct Program {
    snippet: Snippet,
    compiled: Option<Compiled>,
    log: String,
}

impl Object for Mutex<Program> {
    const UNKNOWN: Status = NVRTC_ERROR_INVALID_PROGRAM;
    const IS_THE_DEVICES: bool = false;
}

type nvrtcProgram = Handle<Mutex<Program>>;

fn texts(list: In<In<c_char>>, count: c_int) -> Result<Vec<String>> {
    list.list(count.try_into().map_err(|_| cudaErrorInvalidValue)?)?
        .into_iter()
        .map(In::text)
        .collect()
}

fn ptx(program: nvrtcProgram) -> Result<String> {
    program.get().map(|it| lock(&it).compiled.as_ref().map(|it| it.ptx.clone()).unwrap_or_default())
}

fn log(program: nvrtcProgram) -> Result<String> {
    program.get().map(|it| lock(&it).log.clone())
}

functions! {
    NVRTC;
    fn nvrtcVersion(major: Out<c_int>, minor: Out<c_int>) { major.set(13).and(minor.set(0)) }
    fn nvrtcGetNumSupportedArchs(count: Out<c_int>) { count.set(ARCHITECTURES.len() as c_int) }
    fn nvrtcGetSupportedArchs(all: Out<c_int>) { all.cast().set_all(ARCHITECTURES) }

    fn nvrtcCreateProgram(
        program: Out<nvrtcProgram>, source: In<c_char>, name: In<c_char>, count: c_int, headers: In<In<c_char>>,
        names: In<In<c_char>>,
    ) {
        ensure(!program.is_null(), NVRTC_ERROR_INVALID_PROGRAM)?;
        let snippet = Snippet {
            name: name.text().ok().filter(|it| !it.is_empty()).unwrap_or("default_program".into()),
            text: source.bytes()?,
            headers: texts(names, count)?.into_iter().zip(texts(headers, count)?).collect(),
            expressions: Vec::new(),
        };
        program.set(Handle::new(Mutex::new(Program { snippet, compiled: None, log: String::new() })))
    }
    fn nvrtcDestroyProgram(program: Out<nvrtcProgram>) {
        program.get().map_err(|_| NVRTC_ERROR_INVALID_PROGRAM)?.take().and_then(|_| program.set(Handle::NULL))
    }
    fn nvrtcAddNameExpression(program: nvrtcProgram, expression: In<c_char>) {
        let program = program.get()?;
        let mut own = lock(&program);
        ensure(own.compiled.is_none(), NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION)?;
        expression.text().map(|it| own.snippet.expressions.push(it))
    }
    fn nvrtcCompileProgram(program: nvrtcProgram, count: c_int, options: In<In<c_char>>) {
        let (program, options) = (program.get()?, texts(options, count)?);
        let own = &mut *lock(&program);
        let result = crate::layout::of_library().and_then(|toolkit| own.snippet.compile(&toolkit, &options));
        (own.compiled, own.log) = (None, result.as_ref().err().map(ToString::to_string).unwrap_or_default());
        own.compiled = Some(result.map_err(|error| match error.cause() {
            Cause::Invalid => NVRTC_ERROR_INVALID_OPTION,
            Cause::Unavailable => {
                // Few programs show the log of source that they know to be right.
                say_once("error", error);
                NVRTC_ERROR_COMPILATION
            }
            _ => NVRTC_ERROR_COMPILATION,
        })?);
        Ok(())
    }
    fn nvrtcGetLoweredName(program: nvrtcProgram, expression: In<c_char>, symbol: Out<In<c_char>>) {
        let (program, expression) = (program.get()?, expression.text()?);
        let own = lock(&program);
        let compiled = own.compiled.as_ref().ok_or(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)?;
        let at = own.snippet.expressions.iter().position(|it| *it == expression);
        symbol.cast().set(lasting(&compiled.symbols[at.ok_or(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)?]))
    }
    fn nvrtcGetPTXSize | nvrtcGetCUBINSize (program: nvrtcProgram, bytes: Out<usize>) { bytes.set(ptx(program)?.len() + 1) }
    fn nvrtcGetPTX | nvrtcGetCUBIN (program: nvrtcProgram, text: Out<c_char>) { text.set_text(&ptx(program)?, usize::MAX) }
    fn nvrtcGetProgramLogSize(program: nvrtcProgram, bytes: Out<usize>) { bytes.set(log(program)?.len() + 1) }
    fn nvrtcGetProgramLog(program: nvrtcProgram, text: Out<c_char>) { text.set_text(&log(program)?, usize::MAX) }
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetErrorString(status: c_int) -> *const c_char {
    lasting(NVRTC_STATUSES[0].name_of(status).unwrap_or("an unknown status"))
}
