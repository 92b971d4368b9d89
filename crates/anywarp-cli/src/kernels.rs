//! `anywarp kernels`.

use crate::input::Compiling;
use crate::output::{compiler_warnings, print, print_json, say};
use anyhow::{Context as _, Result};
use anywarp_code::{Bundle, Code, Target, Template, Unavailable, vendor};
use anywarp_compile::Extras;
use anywarp_hal::{Cause, Kernel, Param};
use serde_json::json;
use std::fmt::Write as _;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Source, a bundle, PTX, a cubin, a fatbin or AMD code
    file: PathBuf,
    /// List what the source holds for this target [default: cpu]
    #[arg(long)]
    target: Option<Target>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    compiling: Compiling,
}

pub fn main(options: &Options) -> Result<()> {
    let code = match options.compiling.precompiled(&options.file)? {
        Some(bytes) => stored(&bytes, options.target.as_ref())
            .with_context(|| options.file.display().to_string())?,
        None => compiled(options)?,
    };
    if options.json { print_json(&as_json(&code)) } else { print(as_text(&code)?) }
}

fn compiled(options: &Options) -> Result<Code> {
    let program = options
        .compiling
        .program(&options.file, Vec::new())
        .with(Extras { describes_only: true, ..Extras::default() });
    let code = match program.compile(&options.target.clone().unwrap_or("cpu".parse()?)) {
        // Either compiler can tell the signatures.
        Err(error) if error.cause() == Cause::Unavailable && options.target.is_none() => program
            .compile(&"sm_80".parse()?)
            .map_err(|other| if other.cause() == Cause::Unavailable { error } else { other }),
        result => result,
    }?;
    compiler_warnings(&code.warnings);
    Ok(code)
}

/// What a bundle holds for one target or for any, or what vendor code holds.
fn stored(bytes: &[u8], target: Option<&Target>) -> Result<Code> {
    if !Bundle::is_bundle(bytes) {
        let code = vendor::inspect(bytes, target)?;
        if code.kernels.is_empty() && code.has_hidden_state {
            say(
                "warning",
                &"the code is compressed, so its kernels can't be listed; they can be run by symbol",
            );
        }
        return Ok(code);
    }
    let mut all = Code::default();
    for unit in Bundle::open(bytes)?.units()? {
        let codes = match target {
            Some(target) => vec![unit.best(target).ok_or_else(|| unit.nothing_for(target))?],
            None => unit.entries().map(|(_, code)| code).collect(),
        };
        let mut seen = std::collections::HashSet::new();
        for code in codes {
            all.kernels
                .extend(code.kernels.iter().filter(|kernel| seen.insert(&kernel.name)).cloned());
            all.templates.extend(
                code.templates.iter().filter(|template| seen.insert(&template.name)).cloned(),
            );
            all.unavailable.extend(code.unavailable.iter().filter(|_| target.is_some()).cloned());
        }
    }
    Ok(all)
}

fn as_json(code: &Code) -> serde_json::Value {
    let param = |param: &Param| json!({"name": Some(&param.name).filter(|name| !name.is_empty()), "type": param.spelling, "size": param.size()});
    let kernel = |Kernel { name, params, .. }: &Kernel| json!({"name": name, "params": params.as_ref().map(|params| params.iter().map(param).collect::<Vec<_>>())});
    let template = |Template { name, template_params, params, unavailable }: &Template| json!({"name": name, "template_params": template_params, "params": params, "unavailable": unavailable});
    let unavailable =
        |Unavailable { name, reason }: &Unavailable| json!({"name": name, "reason": reason});
    json!({
        "kernels": code.kernels.iter().map(kernel).collect::<Vec<_>>(),
        "templates": code.templates.iter().map(template).collect::<Vec<_>>(),
        "unavailable": code.unavailable.iter().map(unavailable).collect::<Vec<_>>(),
    })
}

fn as_text(code: &Code) -> Result<String> {
    let mut text = String::new();
    for Kernel { name, params, .. } in &code.kernels {
        let param =
            |param: &Param| format!("{} {}", param.spelling, param.name).trim_end().to_owned();
        let params = params
            .as_ref()
            .map_or("…".into(), |params| params.iter().map(param).collect::<Vec<_>>().join(", "));
        let base =
            name.split_once('(').filter(|_| name.ends_with(')')).map_or(&**name, |(base, _)| base);
        writeln!(text, "{base}({params})")?;
    }
    for Template { name, template_params, params, unavailable } in &code.templates {
        let reason = unavailable.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        writeln!(
            text,
            "template <{}> {name}({}){reason}",
            template_params.join(", "),
            params.join(", ")
        )?;
    }
    for Unavailable { name, reason } in &code.unavailable {
        writeln!(text, "{name}: {reason}")?;
    }
    if text.is_empty() {
        say("warning", &"no __global__ function was found");
    }
    Ok(text)
}
