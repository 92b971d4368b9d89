//! Device code that a program compiles as it runs, as NVRTC does.

use crate::items::pieces;
use crate::options::{Input, Language, Options};
use crate::passes::Passes;
use crate::{Toolkit, invalid};
use anywarp_compile::whole::Compiler;
use anywarp_hal::{Cause, Error, Result};
use std::collections::BTreeSet;
use std::path::{Component, Path};

/// The variables that hold the expressions' values are this, and then a number.
const VALUES: &str = "__anywarp_expression_";

/// A source and its headers.
#[derive(Debug)]
pub struct Snippet {
    /// What messages call it.
    pub name: String,
    /// The source.
    pub text: Vec<u8>,
    /// Each header's name and text.
    pub headers: Vec<(String, String)>,
    /// Expressions that name kernels and variables, such as `saxpy<float>` and `&table`.
    pub expressions: Vec<String>,
}

/// What a snippet becomes.
#[derive(Debug)]
pub struct Compiled {
    /// The module.
    pub ptx: String,
    /// The symbol for each expression.
    pub symbols: Vec<String>,
}

/// NVRTC's options are nvcc's, but a flag and its value may be in one string, and a value is never a list.
fn parse(options: &[String]) -> Result<Options> {
    let has_value = |flag: &str| {
        flag.contains('=')
            || flag.len() > 2 && ["-I", "-D", "-U"].iter().any(|it| flag.starts_with(it))
    };
    let words = options.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).flat_map(|option| {
        match option.split_once(' ').filter(|it| !has_value(it.0)) {
            Some((flag, value)) => vec![flag, value.trim_start()],
            None => vec![option],
        }
    });
    let options = Options::parse_with(
        Options { has_no_lists: true, ..Options::default() },
        words.map(Into::into),
    )?;
    let inputs = options.inputs.iter().map(|input| match input {
        Input::File(path, _) => path.as_os_str(),
        Input::Flag(flag) => flag,
    });
    let unknown = options.host.iter().map(|it| &**it).chain(inputs).find(|it| *it != "-w");
    match unknown {
        Some(unknown) => Err(invalid(format!("{} is not an option", unknown.display()))),
        None => Ok(options),
    }
}

/// The types, such as `uint64_t`, that clang says were defined again as another type. Its message has the
/// line of source next, and then a caret under the name.
fn redefined_types(log: &str) -> BTreeSet<&str> {
    let lines = Vec::from_iter(log.lines());
    let messages =
        lines.windows(3).filter(|it| it[0].contains("redefinition with different types"));
    let names = messages.filter_map(|it| pieces(it[1].get(it[2].find('^')?..)?).next());
    names.filter(|it| it.contains("int") && it.ends_with("_t")).collect()
}

impl Snippet {
    /// An error whose cause is `Invalid` is in the options.
    pub fn compile(&self, toolkit: &Toolkit, options: &[String]) -> Result<Compiled> {
        let has_int128 = options.iter().any(|it| it.trim().ends_with("-device-int128"));
        let (mut options, compiler) = (parse(options)?, Compiler::find()?);
        for (name, text) in &self.headers {
            if !Path::new(name)
                .components()
                .all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
            {
                return Err(Error::new(
                    Cause::Compile,
                    format!("a header's name must be a path downwards, and {name:?} is not"),
                ));
            }
            compiler.write(&format!("given/{name}"), text.as_bytes())?;
        }
        options.preprocessing.splice(..0, ["-I".into(), compiler.path("given").into()]);
        let macros = ["-D__CUDACC_RTC__=1"]
            .into_iter()
            .chain(has_int128.then_some("-D__CUDACC_RTC_INT128__=1"));
        options.preprocessing.splice(..0, macros.map(Into::into));

        let (begin, end) = if options.is_all_device {
            ("ANYWARP_BEGIN_SHARED", "ANYWARP_END_SHARED")
        } else {
            ("", "")
        };
        let value = |(at, it)| {
            format!(
                "extern \"C\" {{ __device__ const volatile void* {VALUES}{at} = (void*)({it}); }}\n"
            )
        };
        let head = format!("{begin}\n#line 1 {:?}\n", self.name);
        let tail = format!(
            "\n{end}\n{}",
            String::from_iter(self.expressions.iter().enumerate().map(value))
        );
        let text = self.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.text);
        let arch = options.arch(|| 80);
        let compile = |first: &str| {
            let source = [first.as_bytes(), head.as_bytes(), text, tail.as_bytes()].concat();
            let path = &compiler.write("snippet.cu", &source)?;
            Passes {
                compiler: &compiler,
                toolkit,
                options: &options,
                arch,
                path,
                language: Language::Cuda,
            }
            .device(&[])
        };
        // NVRTC has no `<stdint.h>`, so source for it often defines those types in its own way. Our headers
        // have brought the host's, and the source's then get other names.
        let code = compile("").or_else(|error| {
            let log = error.to_string();
            let renamed =
                redefined_types(&log).into_iter().map(|it| format!("#define {it} __own_{it}\n"));
            let first = String::from_iter(renamed);
            if first.is_empty() { Err(error) } else { compile(&first) }
        })?;
        let symbol = |(at, expression)| {
            let line =
                code.text.lines().find_map(|it| it.strip_prefix(&format!("@{VALUES}{at} = ")));
            let symbol = line.and_then(|it| pieces(it.split_once('@')?.1).next());
            symbol.map(String::from).ok_or_else(|| {
                Error::new(Cause::Compile, format!("`{expression}` names no kernel or variable"))
            })
        };
        Ok(Compiled {
            symbols: self.expressions.iter().enumerate().map(symbol).collect::<Result<_>>()?,
            ptx: code.ptx,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_options_value_may_have_spaces_and_commas() {
        let options = ["-I/my files", "-I /a, b", "-DPAIR=int, float", "--define-macro A=b,c"];
        let read = ["-I", "/my files", "-I", "/a, b", "-D", "PAIR=int, float", "-D", "A=b,c"];
        assert_eq!(parse(&options.map(Into::into)).unwrap().preprocessing, read);
        assert!(parse(&["fmad=false".into()]).is_err());
    }
}
