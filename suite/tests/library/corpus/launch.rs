//! Turns a case into arguments for one kernel, runs it, and collects what it wrote.

use crate::case::{Arg, Case};
use crate::random::Random;
use crate::values::{decode, encode, generate};
use anywarp::{ArgList, ElementType, Function, Grid, Param, arg};

/// A buffer that the kernel may write, after the launch.
#[derive(Clone)]
pub struct Output {
    pub param: String,
    pub element: ElementType,
    pub bytes: Vec<u8>,
    pub changed: bool,
}

impl Output {
    pub fn items(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks(self.element.size())
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.items().map(|item| decode(self.element, item))
    }

    /// Whether the kernel wrote something here that is worth comparing.
    pub fn is_telling(&self) -> bool {
        self.changed
            && self.values().any(|value| value != 0.0)
            && self.values().all(|value| !value.is_nan())
    }
}

/// The same for the same kernel name and case, whatever the device.
fn contents(function: &Function, params: &[Param], case: &Case) -> Vec<Vec<u8>> {
    let mut random = Random::seeded(function.name());
    let own = params.last().and_then(Param::element);
    let contents = params.iter().zip(&case.args).map(|(param, arg)| {
        let element = param.element().or(own).expect("the parameter has a known type");
        match arg {
            Arg::Number(value) => encode(element, *value),
            Arg::Buffer(length, fill) => generate(element, *length, *fill, &mut random),
            Arg::Sizes(sizes) => sizes.iter().flat_map(|size| size.to_le_bytes()).collect(),
            Arg::Words(words) => words.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Arg::Scalars(values) => {
                values.iter().flat_map(|&value| encode(element, value)).take(param.size()).collect()
            }
        }
    });
    contents.collect()
}

pub fn run(function: &Function, case: &Case) -> anywarp::Result<Vec<Output>> {
    let params = function.params().expect("compiled kernels have signatures");
    assert_eq!(params.len(), case.args.len(), "the case for {}", function.signature());
    let contents = contents(function, params, case);
    let stream = function.context().default_stream();
    let mut buffers = Vec::new();
    for (param, bytes) in params.iter().zip(&contents) {
        buffers.push(param.is_pointer().then(|| stream.upload(bytes)).transpose()?);
    }

    let mut raws: Vec<_> =
        buffers.iter().map(|buffer| Some(buffer.as_ref()?.raw().clone())).collect();
    let mut args = ArgList::new();
    for ((param, bytes), raw) in params.iter().zip(&contents).zip(&mut raws) {
        args.push(match (raw, param.element()) {
            (Some(raw), Some(element)) => arg::typed_mut(raw, element),
            _ => arg::bytes(bytes),
        });
    }
    let grid = Grid::new(case.blocks, case.block).shared_memory(case.shared);
    // SAFETY: the cases are valid for their kernels, which the test under the checker confirms.
    unsafe { stream.launch(function, grid, args)? };

    let mut outputs = Vec::new();
    for (index, param) in params.iter().enumerate().filter(|(_, param)| !param.is_read_only()) {
        if let (Some(buffer), Some(element)) = (&buffers[index], param.element()) {
            let bytes = stream.download(buffer)?;
            let param = param.name().map_or_else(|| format!("argument {index}"), String::from);
            outputs.push(Output { param, element, changed: bytes != contents[index], bytes });
        }
    }
    Ok(outputs)
}
