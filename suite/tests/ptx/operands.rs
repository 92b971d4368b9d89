//! Edge and random operands for each of PTX's types. They never change, since the GPU's answers to
//! them are on record.

/// How many sets of operands each instruction gets.
pub const CASES: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Predicate,
    /// An integer below this.
    Below(u64),
    /// Of so many bits.
    Integer(u32),
    /// With so many bits of exponent and of fraction.
    Float(u32, u32),
}

/// A kind of value, and how many of them a register holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type(pub Kind, pub u32);

impl Type {
    pub fn parse(name: &str) -> Option<Self> {
        let (name, count) = name.strip_suffix("x2").map_or((name, 1), |name| (name, 2));
        let kind = match name {
            "pred" => Kind::Predicate,
            "e4m3" => Kind::Float(4, 3),
            "e5m2" => Kind::Float(5, 2),
            "f16" => Kind::Float(5, 10),
            "bf16" => Kind::Float(8, 7),
            "f32" | "tf32" => Kind::Float(8, 23),
            "f64" => Kind::Float(11, 52),
            _ => Kind::Integer(name.strip_prefix(['b', 's', 'u'])?.parse().ok()?),
        };
        Some(Self(kind, count))
    }

    fn element_bits(self) -> u32 {
        match self.0 {
            Kind::Predicate => 1,
            Kind::Below(_) => 32,
            Kind::Integer(bits) => bits,
            Kind::Float(exponent, fraction) => 1 + exponent + fraction,
        }
    }

    pub fn bits(self) -> u32 {
        self.element_bits() * self.1
    }

    /// The values of the operand at `place`. The first cases pair each edge value of the first two
    /// operands with each other, and the rest are random.
    pub fn values(self, place: usize) -> Vec<u64> {
        let (edges, bits) = (self.0.edges(), self.element_bits());
        let mut random = Random(place as u64);
        let mut element = |case: usize, part: u32| {
            let value = match (case < edges.len().pow(2), place + part as usize) {
                (true, 0) => edges[case % edges.len()],
                (true, 1) => edges[case / edges.len()],
                (true, _) => edges[random.below(edges.len() as u64) as usize],
                _ => self.0.random(&mut random),
            };
            (value & u64::MAX >> (64 - bits)) << (part * bits)
        };
        (0..CASES).map(|case| (0..self.1).map(|part| element(case, part)).sum()).collect()
    }
}

impl Kind {
    fn edges(self) -> Vec<u64> {
        match self {
            Self::Predicate => vec![0, 1],
            Self::Below(limit) => {
                let all = [0, 1, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 65];
                all.into_iter().filter(|&edge| edge < limit).collect()
            }
            Self::Integer(bits) => {
                let top = 1u64 << (bits - 1);
                let some = [1, 2, 3, 127, 128, 255, 256, 0x7fff, 0x8000, 0xff_ffff, 0x100_0001];
                let all = some.into_iter().chain([65_520, top - 1, top >> (bits / 2 - 1)]);
                all.flat_map(|edge| [edge, edge.wrapping_neg()]).chain([0, top]).collect()
            }
            Self::Float(exponent, fraction) => {
                let (unit, sign) = (1u64 << fraction, 1u64 << (exponent + fraction));
                let (infinity, one) = (sign - unit, sign / 2 - unit);
                let large = |power: u64| (one + power * unit).min(infinity - 2);
                let small = [0, 1, unit - 1, unit, unit + 1, one - unit, one - 1, one, one + 1];
                let rest =
                    [one + unit / 2, one + unit + unit / 4, large(16) - 1, large(31), large(63)];
                let ends = [infinity - 1, infinity, infinity + 1, sign - 1];
                small.into_iter().chain(rest).chain(ends).flat_map(|e| [e, e | sign]).collect()
            }
        }
    }

    fn random(self, random: &mut Random) -> u64 {
        match self {
            Self::Predicate => random.below(4).min(1),
            Self::Below(limit) => random.below(limit),
            Self::Integer(bits) => {
                let value =
                    random.next() >> (64 - bits) >> (random.below(2) * random.below(bits.into()));
                if random.below(4) == 0 { !value } else { value }
            }
            Self::Float(exponent, fraction) => {
                // Near 1, near the ends of narrower formats, or anywhere. Short fractions make ties.
                let (bias, most) = ((1i64 << (exponent - 1)) - 1, (1i64 << exponent) - 2);
                let near =
                    [0, 0, 0, 8, -8, 16, -20, 30, 60, -64, -135, 126][random.below(12) as usize];
                let power = match random.below(6) {
                    0 => random.below(most as u64) as i64,
                    _ => (bias + near + random.below(13) as i64 - 6).clamp(0, most),
                };
                let dropped = random.below(2) * random.below(fraction.into());
                let digits = random.next() >> (64 - fraction) >> dropped << dropped;
                (random.below(2) << exponent | power as u64) << fraction | digits
            }
        }
    }
}

/// SplitMix64. A crate's generator could change its numbers.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.next() % limit
    }
}

/// Scrambles 64 bits, one to one.
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
