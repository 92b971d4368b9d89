//! Gives PTX the functions that our own compilers know and NVIDIA's driver doesn't, such as `sinf`.

use crate::items::{Item, items, pieces};
use crate::passes::output_of;
use anywarp_code::{Code, Key, cache};
use anywarp_compile::whole::{Compiler, Device};
use anywarp_hal::Result;
use anywarp_ptx::FOR_NVIDIA;
use std::collections::HashSet;

const SOURCE: &str = concat!(
    include_str!("support/constants.h"),
    include_str!("support/elementary.h"),
    include_str!("support/special.h"),
    include_str!("support/exports.h"),
);

/// The formulas depend on each rounding, and say where a product and a sum are fused.
const DEVICE: Device = Device { arch: 70, is_checked: false, forbids_fusing: true };

/// All of them, as PTX.
fn library(compiler: &Compiler) -> Result<String> {
    let compile = || {
        let mut command = compiler.reading(DEVICE);
        command
            .args(["-g0", "-nobuiltininc", "-std=c++17", "-o", "-", "-xcuda"])
            .arg(compiler.write("support.cu", SOURCE.as_bytes())?);
        let ptx = compiler.ptx(&String::from_utf8_lossy(&output_of(&mut command)?), DEVICE)?;
        // Every file calls its first string the same.
        Ok(Code {
            image: ptx.replace("_$_str", "__anywarp_support_text").into_bytes(),
            ..Code::default()
        })
    };
    let key = Key::new(&[
        compiler.identity().as_bytes(),
        SOURCE.as_bytes(),
        include_bytes!("support.rs"),
    ]);
    cache::get_or_insert(&key, None, compile)
        .map(|it| String::from_utf8_lossy(&it.image).into_owned())
}

/// The PTX, with those that it calls and all that they use.
pub(crate) fn add(compiler: &Compiler, mut ptx: String) -> Result<String> {
    let is_drivers = |name: &str| ["vprintf", "malloc", "free", "__assertfail"].contains(&name);
    let is_wanted = |it: &Item<'_>| {
        it.has(".extern")
            && it.has(".func")
            && !is_drivers(it.name)
            && anywarp_ptx::is_supplied(it.name)
    };
    let wanted = Vec::from_iter(
        items(&ptx)
            .into_iter()
            .filter(is_wanted)
            .map(|it| (it.name.to_owned(), it.text.to_owned())),
    );
    if wanted.is_empty() {
        return Ok(ptx);
    }
    let library = library(compiler)?;
    let all = Vec::from_iter(items(&library).into_iter().filter(Item::is_definition));
    let (mut pending, mut used) = (Vec::from_iter(wanted.iter().map(|it| &*it.0)), HashSet::new());
    while let Some(name) = pending.pop() {
        if let Some(item) = all.iter().find(|it| it.name == name).filter(|_| used.insert(name)) {
            pending.extend(
                pieces(item.text)
                    .filter(|it| it.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')),
            );
        }
    }
    for (_, declaration) in &wanted {
        ptx = ptx.replacen(declaration, declaration.trim_start_matches(".extern "), 1);
    }
    let private =
        |text: &str| text.trim_start_matches(".visible ").trim_start_matches(".weak ").to_owned();
    let (functions, variables): (Vec<_>, Vec<_>) =
        all.into_iter().filter(|it| used.contains(it.name)).partition(Item::is_function);
    let inner = functions.iter().filter(|it| !anywarp_ptx::is_supplied(it.name));
    ptx += FOR_NVIDIA;
    ptx.extend(
        inner
            .map(|it| private(&it.prototype()))
            .chain(variables.iter().chain(&functions).map(|it| private(it.text))),
    );
    Ok(ptx)
}
