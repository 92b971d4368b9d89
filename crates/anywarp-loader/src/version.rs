//! A library's version.

use std::fmt;
use std::path::Path;

/// A major and a minor version, which compare as a whole: 7.0 is later than 5.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// Later than any library's.
    pub const LATEST: Self = Self(u32::MAX, 0);

    /// Whether it is that version or a later one.
    pub const fn is_at_least(self, major: u32, minor: u32) -> bool {
        self.0 > major || self.0 == major && self.1 >= minor
    }

    /// Reads what [`Display`](fmt::Display) wrote, at compile time.
    pub const fn or_latest(text: Option<&str>) -> Self {
        let Some(text) = text else { return Self::LATEST };
        let (mut rest, mut version) = (text.as_bytes(), Self(0, 0));
        while let [byte, after @ ..] = rest {
            version = match *byte {
                b'.' => Self(version.1, 0),
                digit => Self(version.0, version.1 * 10 + (digit - b'0') as u32),
            };
            rest = after;
        }
        version
    }

    /// The version in the name of the file that `path` leads to: `libx.so.6.3.42134` or
    /// `x0603.dll`. A missing minor version counts as 0.
    pub fn of_file(path: &Path) -> Option<Self> {
        let real = path.canonicalize().ok();
        real.iter().map(AsRef::as_ref).chain([path]).find_map(|path: &Path| {
            let name = path.file_name()?.to_str()?;
            if let Some(stem) = name.strip_suffix(".dll") {
                let number: u32 = stem.get(stem.len().checked_sub(4)?..)?.parse().ok()?;
                return Some(Self(number / 100, number % 100));
            }
            let mut numbers = name.split_once(".so.")?.1.split(['.', '-']).map(str::parse);
            Some(Self(numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0)))
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn versions_compare_as_a_whole() {
        assert!(Version(7, 0) > Version(5, 1) && Version(7, 0).is_at_least(5, 1));
        assert!(Version(12, 10) > Version(12, 4) && !Version(12, 4).is_at_least(12, 10));
    }

    #[test]
    fn version_survives_the_trip_through_the_environment() {
        for version in [Version(5, 7), Version(7, 0), Version(12, 10)] {
            assert_eq!(Version::or_latest(Some(&version.to_string())), version);
        }
    }

    #[test]
    fn file_names_give_their_version() {
        for (name, version) in [
            ("libamdhip64.so.6.3.42134-9a63ab0", Some(Version(6, 3))),
            ("libhiprtc.so.7", Some(Version(7, 0))),
            ("hiprtc0602.dll", Some(Version(6, 2))),
            ("libhiprtc.so", None),
        ] {
            assert_eq!(Version::of_file(name.as_ref()), version, "{name}");
        }
    }
}
