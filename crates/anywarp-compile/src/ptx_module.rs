//! A module of PTX from any compiler, as a source for each target.

use crate::amd::{Hiprtc, Translated};
use crate::headers::DIGEST;
use crate::resources::{self, Resources};
use crate::scratch::Scratch;
use crate::toolchain::{Job, Listing, Toolchain};
use crate::vector::{self, Clang};
use anywarp_code::{Code, HipArch, Key, Target, cache, vendor};
use anywarp_hal::{Cause, Error, Result};
use anywarp_ptx::Module;

/// PTX that can be compiled for any target.
#[derive(Debug)]
pub struct PtxModule {
    /// What the text says of itself. The image is that text.
    code: Code,
}

impl PtxModule {
    /// From a file's bytes.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self { code: vendor::inspect(bytes, None)? })
    }

    /// Code that needs no compiler of ours to load. For NVIDIA that is the PTX, which its driver compiles.
    pub fn compile(&self, target: &Target) -> Result<Code> {
        match *target {
            Target::Cuda(_) => Ok(self.code.clone()),
            Target::Cpu(_) => {
                let image = vector::precompile(
                    &Clang::find()?,
                    &self.parse()?,
                    &self.text(),
                    &Scratch::empty()?,
                )?;
                Ok(Code { image, ..self.code.clone() })
            }
            Target::Hip(arch) => {
                let settings = format!(
                    "{} {DIGEST} {arch:?} {}",
                    env!("CARGO_PKG_VERSION"),
                    Hiprtc::find(arch)?.identity()
                );
                cache::get_or_insert(
                    &Key::new(&[settings.as_bytes(), &self.code.image]),
                    None,
                    || {
                        let (object, translated) = self.on_amd(arch, Hiprtc::build)?;
                        Ok(translated.add_to(Code { image: object.image, ..Code::default() }))
                    },
                )
            }
        }
    }

    /// What [`compile`](Self::compile) compiles, in a readable form.
    pub fn list(&self, target: &Target, listing: Listing) -> Result<String> {
        let text = match *target {
            _ if listing == Listing::Ptx => Some(self.text()),
            Target::Cuda(_) => None,
            Target::Cpu(_) => Some(vector::list(
                &Clang::find()?,
                &self.parse()?,
                listing == Listing::LlvmIr,
                &Scratch::empty()?,
            )?),
            Target::Hip(arch) => self.on_amd(arch, |hiprtc, job| hiprtc.list(job, listing))?.0,
        };
        let message =
            "NVIDIA's driver compiles PTX as it loads it, so there is no listing; use ptxas";
        text.ok_or_else(|| Error::new(Cause::Unsupported, message))
    }

    /// What each kernel takes of an AMD GPU. No other target gives figures.
    pub fn resources(&self, target: &Target) -> Result<Vec<Resources>> {
        let Target::Hip(arch) = *target else { return Ok(Vec::new()) };
        let (object, translated) = self.on_amd(arch, Hiprtc::build)?;
        resources::of(target, &object, &translated.add_to(Code::default()).kernels)
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.code.image).into_owned()
    }

    fn parse(&self) -> Result<Module> {
        Module::parse(&self.text(), false)
    }

    fn on_amd<T>(
        &self,
        arch: HipArch,
        run: impl Fn(&Hiprtc, &Job<'_>) -> Result<T>,
    ) -> Result<(T, Translated)> {
        let (hiprtc, unit) = (Hiprtc::find(arch)?, &Translated::unit());
        let translated =
            Translated::new(self.parse()?, self.code.clone(), arch, true, false, |it| {
                it.symbol.clone()
            })?;
        let text = &[&*unit.preamble, &translated.text, &hiprtc.body(unit)].concat();
        let scratch = &Scratch::new()?;
        let job = Job {
            unit,
            text,
            fast_math: false,
            parses_late: false,
            options: Default::default(),
            reports_resources: false,
            describes_only: false,
            cccl: None,
            scratch,
        };
        Ok((run(&hiprtc, &job)?, translated))
    }
}
