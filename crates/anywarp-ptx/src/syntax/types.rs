//! PTX's types.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Predicate,
    /// `.b32` and its kin count as unsigned too.
    Unsigned,
    Signed,
    /// With so many bits of exponent.
    Float(u32),
    /// A float of 19 bits, in the high part of 32.
    Tf32,
    /// A texture, a sampler or a surface.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    /// Of one element.
    pub bits: u32,
    /// 2 for a packed type such as `.f16x2`, and otherwise 1.
    pub count: u32,
}

impl Type {
    /// From a name without its dot.
    pub fn parse(name: &str) -> Option<Self> {
        let (element, count) = name.strip_suffix("x2").map_or((name, 1), |name| (name, 2));
        let (kind, bits) = match (element, count) {
            ("pred", 1) => (Kind::Predicate, 1),
            ("b8" | "u8", 1) => (Kind::Unsigned, 8),
            ("b16", 1) | ("u16", _) => (Kind::Unsigned, 16),
            ("b32" | "u32", 1) => (Kind::Unsigned, 32),
            ("b64" | "u64", 1) => (Kind::Unsigned, 64),
            ("b128", 1) => (Kind::Unsigned, 128),
            ("s8", 1) => (Kind::Signed, 8),
            ("s16", _) => (Kind::Signed, 16),
            ("s32", 1) => (Kind::Signed, 32),
            ("s64", 1) => (Kind::Signed, 64),
            ("e4m3", 2) => (Kind::Float(4), 8),
            ("e5m2", 2) => (Kind::Float(5), 8),
            ("f16", _) => (Kind::Float(5), 16),
            ("bf16", _) => (Kind::Float(8), 16),
            ("tf32", 1) => (Kind::Tf32, 32),
            ("f32", _) => (Kind::Float(8), 32),
            ("f64", 1) => (Kind::Float(11), 64),
            ("texref" | "samplerref" | "surfref", 1) => (Kind::Opaque, 64),
            _ => return None,
        };
        Some(Self { kind, bits, count })
    }

    pub fn bytes(self) -> u64 {
        (self.bits * self.count).div_ceil(8).into()
    }

    pub(crate) const PREDICATE: Self = Self { kind: Kind::Predicate, bits: 1, count: 1 };
    pub(crate) const U32: Self = Self::unsigned(32);
    pub(crate) const U64: Self = Self::unsigned(64);
    pub(crate) const F32: Self = Self { kind: Kind::Float(8), bits: 32, count: 1 };

    pub(crate) const fn unsigned(bits: u32) -> Self {
        Self { kind: Kind::Unsigned, bits, count: 1 }
    }

    /// The bits of all its elements.
    pub(crate) fn width(self) -> u32 {
        self.bits * self.count
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned) && self.bits <= 64
    }

    /// Whether it is a float that has arithmetic.
    pub(crate) fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float(_)) && self.bits >= 16
    }
}
