//! Names an address in the user's terms: the nearest argument or variable, and an index.

use super::access::Access;
use super::launch::range_of;
use super::worker::WorkerCheck;
use crate::host::mapping::PAGE;
use anywarp_hal::{Mode, Passing, Region};
use std::ops::Range;

const GLOBAL: &str = "global memory";
const SHARED: &str = "shared memory";

/// How far from a variable an address may be, and still be put down to it.
const REACH: usize = 1 << 19;

pub(super) struct Target {
    pub(super) space: &'static str,
    pub(super) whereabouts: String,
}

/// Something that an address may be in or near.
struct Landmark {
    space: &'static str,
    name: String,
    range: Range<usize>,
    /// The size of its elements, or 0 if that isn't known.
    element: usize,
}

impl Landmark {
    /// Overruns are commoner than underruns, so the distance to a later landmark counts more.
    fn distance(&self, address: usize) -> usize {
        match address.checked_sub(self.range.start) {
            Some(_) => address.saturating_add(1).saturating_sub(self.range.end),
            None => (self.range.start - address).saturating_mul(4),
        }
    }

    fn whereabouts(&self, address: usize, access_bytes: usize) -> String {
        let (name, bytes) = (&self.name, self.range.len());
        let name =
            &format!("{}{name}", if self.distance(address) > PAGE { "perhaps " } else { "" });
        let offset = address.wrapping_sub(self.range.start) as isize;
        let fits = |size: usize| size != 0 && bytes.is_multiple_of(size);
        match [self.element, access_bytes].into_iter().find(|&size| fits(size)) {
            Some(size) if offset % size as isize == 0 => {
                format!("{name}, index {} of {}", offset / size as isize, bytes / size)
            }
            _ => format!("{name}, byte {offset} of {bytes}"),
        }
    }
}

impl WorkerCheck<'_> {
    pub(super) fn describe(&self, access: &Access) -> Target {
        let address = access.address;
        let variable = |space, name: &str, range| Landmark {
            space,
            name: format!("variable `{}`", source_name(name)),
            range,
            element: 0,
        };
        let shared = self.shared_variables().map(|(range, symbol)| match symbol {
            Some(symbol) => variable(SHARED, symbol, range),
            None => {
                Landmark { space: SHARED, name: "dynamic shared memory".into(), range, element: 0 }
            }
        });
        let globals = self.launch.kernel.ptx.landmarks.iter();
        let variables = shared
            .chain(globals.map(|(symbol, range, _)| variable(GLOBAL, symbol, range.clone())))
            .filter(|landmark| landmark.distance(address) < REACH);
        let is_likely = |region: &&Region| {
            region.mode == Mode::Write
                || !access.writes()
                || self.argument(region).distance(address) <= PAGE
        };
        let arguments = self.launch.regions.iter().filter(is_likely).map(|r| self.argument(r));
        // A 32-bit index can't reach this far from an argument, so naming that one would mislead.
        let arguments = arguments.filter(|landmark| landmark.distance(address) >> 38 == 0);
        let nearest = arguments.chain(variables).min_by_key(|landmark| landmark.distance(address));
        let allocation = self.other_allocation_near(address).map(|range| {
            let name = format!("the allocation at {:#x}, which is not an argument", range.start);
            Landmark { space: GLOBAL, name, range, element: 0 }
        });
        match allocation.or(nearest) {
            Some(landmark) => Target {
                space: landmark.space,
                whereabouts: landmark.whereabouts(address, access.bytes),
            },
            None => Target {
                space: GLOBAL,
                whereabouts: format!("the address {address:#x} is near no argument or variable"),
            },
        }
    }

    fn argument(&self, region: &Region) -> Landmark {
        let params = self.job.function.kernel.params.as_deref().unwrap_or_default();
        let param = region.param.and_then(|index| params.get(index as usize));
        let name = match (region.param, param) {
            (Some(index), Some(p)) if !p.name.is_empty() => {
                format!("argument {index} (`{}`)", p.name)
            }
            (Some(index), _) => format!("argument {index}"),
            (None, _) => format!("the buffer at {:#x}", region.address),
        };
        let element = match param.map(|param| param.passing) {
            Some(Passing::Pointer { to, .. }) => to.size as usize,
            _ => 0,
        };
        Landmark { space: GLOBAL, name, range: range_of(region), element }
    }
}

/// A variable's own name, without the namespaces or the function that it is in.
fn source_name(symbol: &str) -> String {
    // Compilers add a number to tell a function's variables apart.
    let symbol = symbol.split("_$_").next().unwrap_or(symbol);
    let name = anywarp_code::names::demangled(symbol);
    name.rsplit("::").next().unwrap_or(symbol).replace(anywarp_code::names::STORAGE, "")
}

#[cfg(test)]
mod tests {
    use super::source_name;

    #[test]
    fn a_variables_own_name_is_found_in_its_symbol() {
        for (symbol, name) in [
            ("table", "table"),
            ("_ZL5table", "table"),
            ("_ZN3ops5tableE", "table"),
            ("_ZZ6reduceIfLi256EEvPKT_E4tile", "tile"),
            ("_ZZ1kPfE12partial_sums_0", "partial_sums"),
            ("_ZZ1kPfE2s1_$_0", "s1"),
        ] {
            assert_eq!(source_name(symbol), name);
        }
    }
}
