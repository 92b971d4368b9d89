//! Reads symbols from the ELF files that every target's compiler makes.

use anywarp_hal::{Cause, Error, Result};
use object::LittleEndian as LE;
use object::elf::{FileHeader64, SHT_DYNSYM, SHT_SYMTAB, STB_LOCAL, STT_TLS, Sym64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use std::collections::HashMap;

type Header = FileHeader64<LE>;

/// A 64-bit, little-endian ELF file.
#[derive(Debug)]
pub struct File<'a> {
    bytes: &'a [u8],
    pub(crate) header: &'a Header,
    pub(crate) sections: SectionTable<'a, Header>,
    symbols: SymbolTable<'a, Header>,
}

impl<'a> File<'a> {
    /// Fails unless every section and segment lies within `bytes`, since a driver would trust them.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let parse = || -> Option<Self> {
            let header = Header::parse(bytes).ok()?;
            let sections = header.sections(LE, bytes).ok()?;
            // NVIDIA's own section types include some that take no room in the file.
            let is_whole = |section: &&object::elf::SectionHeader64<LE>| {
                section.sh_type(LE) >= object::elf::SHT_LOPROC || section.data(LE, bytes).is_ok()
            };
            let segments = header.program_headers(LE, bytes).ok()?;
            let whole = sections.iter().all(|section| is_whole(&section))
                && segments.iter().all(|segment| segment.data(LE, bytes).is_ok());
            let symbols =
                [SHT_SYMTAB, SHT_DYNSYM].map(|kind| sections.symbols(LE, bytes, kind).ok());
            let symbols =
                symbols.into_iter().flatten().find(|table| !table.is_empty()).unwrap_or_default();
            whole.then_some(Self { bytes, header, sections, symbols })
        };
        parse().ok_or_else(|| Error::new(Cause::Invalid, "the code object is damaged or cut short"))
    }

    /// Each defined symbol, with its name.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = (&'a str, &'a Sym64<LE>)> {
        self.symbols.iter().filter(|symbol| !symbol.is_undefined(LE)).filter_map(|symbol| {
            let name = self.symbols.symbol_name(LE, symbol).ok()?;
            Some((std::str::from_utf8(name).ok()?, symbol))
        })
    }

    /// The names of the thread-local variables that it uses and doesn't define.
    pub fn undefined_thread_locals(&self) -> Vec<&'a str> {
        let is_one = |symbol: &&Sym64<LE>| symbol.is_undefined(LE) && symbol.st_type() == STT_TLS;
        let name = |symbol| std::str::from_utf8(self.symbols.symbol_name(LE, symbol).ok()?).ok();
        self.symbols.iter().filter(is_one).filter_map(name).collect()
    }

    /// The name of the section that holds a symbol.
    pub(crate) fn section_name(&self, symbol: &Sym64<LE>) -> &'a [u8] {
        let section = self.sections.section(object::SectionIndex(symbol.st_shndx(LE).into()));
        section.and_then(|section| self.sections.section_name(LE, section)).unwrap_or_default()
    }

    /// The contents of the note with this owner and type.
    pub(crate) fn note(&self, owner: &[u8], kind: u32) -> Option<&'a [u8]> {
        self.sections.iter().find_map(|section| {
            let mut notes = section.notes(LE, self.bytes).ok()??;
            let mut notes = std::iter::from_fn(|| notes.next().ok()?);
            notes
                .find(|note| note.name() == owner && note.n_type(LE) == kind)
                .map(|note| note.desc())
        })
    }

    /// The exported symbols that the first `count` pointers of a shared object's `array` lead to.
    pub fn pointees(&self, array: &str, count: usize) -> Option<Vec<String>> {
        let start = self.symbols().find(|(name, _)| *name == array)?.1.st_value(LE);
        let dynamic = self.sections.symbols(LE, self.bytes, SHT_DYNSYM).ok()?;
        let mut targets = HashMap::new();
        for section in self.sections.iter() {
            for relocation in section.rela(LE, self.bytes).ok()?.map_or(&[][..], |(all, _)| all) {
                let base =
                    dynamic.symbols().get(relocation.r_sym(LE, false) as usize)?.st_value(LE);
                let target = base.wrapping_add_signed(relocation.r_addend.get(LE));
                targets.insert(relocation.r_offset.get(LE), target);
            }
        }
        let exported = self.symbols().filter(|(_, symbol)| symbol.st_bind() != STB_LOCAL);
        let names: HashMap<_, _> =
            exported.map(|(name, symbol)| (symbol.st_value(LE), name)).collect();
        let pointee = |at| Some(names.get(targets.get(&(start + 8 * at as u64))?)?.to_string());
        (0..count).map(pointee).collect()
    }

    /// The initial bytes of each symbol whose name starts with `prefix`.
    pub fn data_symbols(&self, prefix: &str) -> HashMap<&'a str, &'a [u8]> {
        let data = |symbol: &Sym64<LE>| {
            let section =
                self.sections.section(object::SectionIndex(symbol.st_shndx(LE).into())).ok()?;
            let start = symbol.st_value(LE).checked_sub(section.sh_addr(LE))? as usize;
            section.data(LE, self.bytes).ok()?.get(start..)?.get(..symbol.st_size(LE) as usize)
        };
        let named = self.symbols().filter(|(name, _)| name.starts_with(prefix));
        named.filter_map(|(name, symbol)| Some((name, data(symbol)?))).collect()
    }
}
