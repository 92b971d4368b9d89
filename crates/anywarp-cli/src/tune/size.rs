//! Sizes that depend on the variant, such as `4096/ITEMS` or `TILE,TILE`.

use anywarp::Result;
use anywarp::tune::Variant;

/// Numbers and names that are multiplied or, if the flag is set, divided by, from the left.
#[derive(Clone)]
pub struct Product(Vec<(bool, Factor)>);

#[derive(Clone)]
enum Factor {
    Number(u64),
    Threads,
    Macro(String),
}

/// A product for each dimension that was given.
#[derive(Clone)]
pub struct Sizes(Vec<Product>);

pub fn product(text: &str) -> Result<Product, String> {
    let is_name = |word: &str| {
        word.starts_with(|c: char| !c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let divides = [false].into_iter().chain(text.matches(['*', '/']).map(|sign| sign == "/"));
    let factor = |(divides, word): (bool, &str)| match (word, word.parse()) {
        (_, Ok(0)) if divides => Err("it divides by zero".to_owned()),
        (_, Ok(number)) => Ok((divides, Factor::Number(number))),
        ("threads", _) => Ok((divides, Factor::Threads)),
        _ if is_name(word) => Ok((divides, Factor::Macro(word.into()))),
        _ => Err(format!("`{word}` is neither a whole number nor a macro's name")),
    };
    divides
        .zip(text.split(['*', '/']).map(str::trim))
        .map(factor)
        .collect::<Result<_, _>>()
        .map(Product)
}

pub fn sizes(text: &str) -> Result<Sizes, String> {
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || c == 'x');
    let sizes: Vec<_> =
        text.split(if is_plain { 'x' } else { ',' }).map(product).collect::<Result<_, _>>()?;
    if sizes.len() > 3 {
        Err("expected one to three sizes, such as 16,16".into())
    } else {
        Ok(Sizes(sizes))
    }
}

impl Product {
    /// A division rounds up. What is too large for any device comes out as `u64::MAX`.
    pub fn of(&self, variant: &Variant, block: [u64; 3]) -> Result<u64> {
        self.0.iter().try_fold(1u64, |size, (divides, factor)| {
            let factor = match factor {
                Factor::Number(number) => *number,
                Factor::Threads => block.into_iter().fold(1, u64::saturating_mul),
                Factor::Macro(name) => variant.value(name)?,
            };
            Ok(match (divides, factor) {
                (false, _) => size.saturating_mul(factor),
                (true, 0) => u64::MAX,
                (true, _) => size.div_ceil(factor),
            })
        })
    }
}

impl Sizes {
    pub fn of(&self, variant: &Variant, block: [u64; 3]) -> Result<[u64; 3]> {
        let size = |axis: usize| self.0.get(axis).map_or(Ok(1), |size| size.of(variant, block));
        Ok([size(0)?, size(1)?, size(2)?])
    }

    /// The sizes, if each is a plain number.
    pub fn fixed(&self) -> Option<[u64; 3]> {
        let size = |axis: usize| match self.0.get(axis).map(|size| &size.0[..]) {
            None => Some(1),
            Some(&[(_, Factor::Number(number))]) => Some(number),
            Some(_) => None,
        };
        Some([size(0)?, size(1)?, size(2)?])
    }
}
