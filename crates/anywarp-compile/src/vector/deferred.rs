//! The image of a large unit: its checked text, of which a kernel's part becomes PTX at its first use.

use super::clang::Clang;
use super::source::{optimise, settings};
use super::split::Pieces;
use crate::scratch::Scratch;
use anywarp_code::{Code, Key, cache};
use anywarp_hal::Result;

/// An image's first line, by whether the source forbids fusing. To LLVM it is a comment.
const HEADS: [&str; 2] = ["; anywarp, deferred\n", "; anywarp, deferred and not fused\n"];

pub(super) fn image(text: &str, forbids_fusing: bool) -> Vec<u8> {
    [HEADS[usize::from(forbids_fusing)], text].concat().into_bytes()
}

/// A unit whose kernels have no PTX yet. It has no variables that they share.
#[derive(Debug)]
pub struct Deferred {
    text: String,
    forbids_fusing: bool,
    digest: Key,
}

impl Deferred {
    /// `None` if the image is of another kind.
    pub fn read(image: &[u8]) -> Option<Self> {
        let head = HEADS.iter().position(|head| image.starts_with(head.as_bytes()))?;
        let text = String::from_utf8_lossy(image).into_owned();
        Some(Self { text, forbids_fusing: head == 1, digest: Key::new(&[image]) })
    }

    /// A module with this kernel alone, or with none if the unit lacks it.
    pub fn ptx(&self, kernel: &str) -> Result<Vec<u8>> {
        let clang = Clang::find()?;
        let name = format!("{} {:?} {kernel}", settings(&clang), self.digest);
        let compile = || {
            let part = Pieces::new(&self.text).part(&[kernel].into());
            let ptx = optimise(&clang, &part, self.forbids_fusing, &[], &Scratch::empty()?)?;
            Ok(Code { image: ptx.into_bytes(), ..Code::default() })
        };
        cache::get_or_insert(&Key::new(&[name.as_bytes()]), None, compile).map(|code| code.image)
    }
}
