//! From an instruction to the user's source lines, through the module's own line tables.

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use object::LittleEndian as Le;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, SectionHeader};

/// How the compiler is told to name anywarp's own headers in line tables.
const OWN_HEADERS: &str = "<anywarp>";

/// `file:line` for the instruction at `offset` and for each call that it was inlined through.
pub(super) fn find(image: &[u8], offset: usize) -> Option<Vec<String>> {
    let sections = FileHeader64::<Le>::parse(image).ok()?.sections(Le, image).ok()?;
    let dwarf = Dwarf::load(|id: SectionId| {
        let section = sections.section_by_name(Le, id.name().as_bytes());
        let bytes = section.map_or(Ok(&[][..]), |(_, section)| section.data(Le, image));
        bytes.map(|bytes| EndianSlice::new(bytes, LittleEndian))
    });
    let tables = addr2line::Context::from_dwarf(dwarf.ok()?).ok()?;
    let mut frames = tables.find_frames(offset as u64).skip_all_loads().ok()?;
    let places = std::iter::from_fn(|| frames.next().ok()?).filter_map(|frame| frame.location);
    Some(places.filter_map(|place| users_line(place.file?, place.line?)).collect())
}

fn users_line(file: &str, line: u32) -> Option<String> {
    let is_systems = file.starts_with("/usr/") && file.contains("/include/");
    (line != 0 && !is_systems && !file.contains(OWN_HEADERS))
        .then(|| format!("{}:{line}", file.trim_start_matches("./")))
}

#[cfg(test)]
mod tests {
    use super::users_line;

    #[test]
    fn only_the_users_lines_are_kept() {
        let places = [
            ("./<anywarp>/core/anywarp/atomic.h", 7),
            ("/usr/include/c++/12/cmath", 9),
            ("./my dir/a:b.cu", 12),
            ("/src/k.cu", 0),
            ("/src/k.cu", 40),
        ];
        let kept: Vec<_> =
            places.iter().filter_map(|&(file, line)| users_line(file, line)).collect();
        assert_eq!(kept, ["my dir/a:b.cu:12", "/src/k.cu:40"]);
    }
}
