//! What is read from a shared object's file before it is loaded.

use anywarp_hal::{Cause, Error, Result};
use object::elf::{self, Dyn64, FileHeader64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian as Le, SymbolIndex};
use std::collections::HashSet;
use std::ops::Range;

/// This processor, and where its relative operands count from: on x86, the end of their four bytes.
const MACHINE: u16 = if cfg!(target_arch = "aarch64") { elf::EM_AARCH64 } else { elf::EM_X86_64 };
const OPERAND_END: isize = if cfg!(target_arch = "aarch64") { 0 } else { 4 };

/// A named part of the object.
#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) name: String,
    /// Offsets in the loaded object or, for a thread-local, in its thread's block.
    pub(crate) range: Range<usize>,
}

impl Symbol {
    /// Its addresses, given those of the object or of the thread's block.
    pub(crate) fn at(&self, base: usize) -> Range<usize> {
        base + self.range.start..base + self.range.end
    }

    /// Whether this thread-local is `__shared__`, and not the engine's or the compiler's.
    pub(crate) fn is_shared(&self) -> bool {
        !self.name.contains("__anywarp") && !self.is_guard()
    }

    /// Whether this thread-local is a C++ guard, which records that others have been constructed.
    pub(super) fn is_guard(&self) -> bool {
        self.name.starts_with("_ZGV") || self.name.starts_with("__tls_guard")
    }
}

/// What an instruction refers to.
#[derive(Clone, Copy)]
enum Target {
    Code(usize),
    ThreadLocal(usize),
}

#[derive(Default)]
pub(crate) struct Image {
    bytes: Vec<u8>,
    pub(super) imports: Vec<String>,
    functions: Vec<Range<usize>>,
    pub(crate) thread_locals: Vec<Symbol>,
    /// The segments that are loaded to be written, and the part that is then protected.
    data: Vec<Range<usize>>,
    protected: Range<usize>,
    /// A function that the loader would call, to choose an implementation.
    resolved_at_load: Option<String>,
    /// What each instruction refers to, by its offset. The linker keeps its relocations for this.
    references: Vec<(usize, Target)>,
}

impl Image {
    /// Reads an object, and disables its constructors and destructors.
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        let mut image = Self { bytes: bytes.to_vec(), ..Self::default() };
        image.parse(bytes).ok_or_else(|| {
            Error::new(Cause::Invalid, "this is not code for the CPU device")
                .note("compile the kernels from source, or for the target `cpu`")
        })?;
        if let Some(name) = &image.resolved_at_load {
            let message = format!(
                "`{name}` is an indirect function, whose resolver would run on loading; remove its \
                 `ifunc` or `target_clones` attribute"
            );
            return Err(Error::new(Cause::Unsupported, message));
        }
        Ok(image)
    }

    fn parse(&mut self, bytes: &[u8]) -> Option<()> {
        let header = FileHeader64::<Le>::parse(bytes).ok()?;
        if header.e_machine(Le) != MACHINE || header.e_type(Le) != elf::ET_DYN {
            return None;
        }
        for segment in header.program_headers(Le, bytes).ok()? {
            // The loader would map a truncated file, and die on touching the missing part.
            segment.data(Le, bytes).ok()?;
            let start = segment.p_vaddr(Le) as usize;
            let range = start..start.checked_add(segment.p_memsz(Le) as usize)?;
            match segment.p_type(Le) {
                elf::PT_LOAD if segment.p_flags(Le) & elf::PF_W != 0 => self.data.push(range),
                elf::PT_GNU_RELRO => self.protected = range,
                _ => {}
            }
            if let Some(entries) = segment.dynamic(Le, bytes).ok()? {
                self.disable_constructors(segment.p_offset(Le) as usize, entries);
            }
        }

        let sections = header.sections(Le, bytes).ok()?;
        let symbols = sections.symbols(Le, bytes, elf::SHT_SYMTAB).ok()?;
        for symbol in symbols.iter() {
            let name = || String::from_utf8_lossy(symbols.symbol_name(Le, symbol).unwrap_or(b""));
            let start = symbol.st_value(Le) as usize;
            let range = start..start.checked_add(symbol.st_size(Le) as usize)?;
            match symbol.st_type() {
                _ if symbol.is_undefined(Le) => self.imports.push(name().into()),
                elf::STT_FUNC => self.functions.push(range),
                elf::STT_GNU_IFUNC => self.resolved_at_load = Some(name().into()),
                elf::STT_TLS if !range.is_empty() => {
                    self.thread_locals.push(Symbol { name: name().into(), range });
                }
                _ => {}
            }
        }
        self.functions.sort_unstable_by_key(|range| range.start);
        self.thread_locals.sort_unstable_by_key(|symbol| symbol.range.start);

        if let Some((_, section)) = sections.section_by_name(Le, b".rela.text") {
            for relocation in section.rela(Le, bytes).ok()??.0 {
                let index = SymbolIndex(relocation.r_sym(Le, false) as usize);
                let Ok(symbol) = symbols.symbol(index) else { continue };
                let value = symbol.st_value(Le) as usize;
                let addend = relocation.r_addend.get(Le) as isize;
                let target = match symbol.st_type() {
                    elf::STT_TLS => Target::ThreadLocal(value),
                    _ => Target::Code(value.wrapping_add_signed(addend + OPERAND_END)),
                };
                self.references.push((relocation.r_offset.get(Le) as usize, target));
            }
        }
        self.references.sort_unstable_by_key(|&(offset, _)| offset);
        Some(())
    }

    /// Gives each tag that names code to run a number that the loader ignores.
    fn disable_constructors(&mut self, table: usize, entries: &[Dyn64<Le>]) {
        const RUNS_CODE: [u32; 5] = [
            elf::DT_INIT,
            elf::DT_FINI,
            elf::DT_INIT_ARRAY,
            elf::DT_FINI_ARRAY,
            elf::DT_PREINIT_ARRAY,
        ];
        for (index, entry) in entries.iter().enumerate() {
            if entry.tag32(Le).is_some_and(|tag| RUNS_CODE.contains(&tag)) {
                let tag = &mut self.bytes[table + index * size_of_val(entry)..][..8];
                tag.copy_from_slice(&u64::from(elf::DT_CHECKSUM).to_le_bytes());
            }
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn is_writable(&self, range: &Range<usize>) -> bool {
        (range.end <= self.protected.start || self.protected.end <= range.start)
            && self.data.iter().any(|data| data.start <= range.start && range.end <= data.end)
    }

    pub(super) fn imports_any(&self, parts: &[&str]) -> bool {
        self.imports.iter().any(|name| parts.iter().any(|part| name.contains(part)))
    }

    /// Whether the instruction at `offset` is the object's own.
    pub(super) fn has_code_at(&self, offset: usize) -> bool {
        self.functions.last().is_some_and(|last| offset < last.end)
    }

    /// The size of the `__shared__` variables that the function at `offset` can reach.
    pub(super) fn shared_bytes(&self, offset: usize) -> u32 {
        let (mut seen, mut variables) = (HashSet::new(), HashSet::new());
        let mut pending = vec![offset];
        while let Some(offset) = pending.pop() {
            let after = self.functions.partition_point(|range| range.start <= offset);
            let Some(function) = self.functions[..after].last() else { continue };
            if !function.contains(&offset) || !seen.insert(function.start) {
                continue;
            }
            let first = self.references.partition_point(|&(at, _)| at < function.start);
            for &(_, target) in self.references[first..].iter().take_while(|r| r.0 < function.end) {
                match target {
                    Target::Code(offset) => pending.push(offset),
                    Target::ThreadLocal(offset) => _ = variables.insert(offset),
                }
            }
        }
        let reached = self.thread_locals.iter().filter(|v| variables.contains(&v.range.start));
        let bytes: usize = reached.filter(|v| v.is_shared()).map(|v| v.range.len()).sum();
        bytes.try_into().unwrap_or(u32::MAX)
    }
}
