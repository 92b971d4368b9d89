//! A module that has been read, with the place of each of its variables.

use crate::ir::{Place, Program};
use crate::syntax::{self, Kind, Operand, Space, Statement, Type, Variable};
use crate::{MAX_PARAMS, invalid, lacking, lower, passes};
use anywarp_hal::{Cause, Error, Result};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// A module that has a variable of this name is for warps of 64 lanes.
const WIDE_WARPS: &str = "__anywarp_wide_warps";

/// Variables are aligned to at least this, since kernels count on what a GPU happens to give.
pub(crate) const LEAST_ALIGNMENT: u64 = 16;

/// A function's address is its number above this, where no memory is.
const FIRST_FUNCTION: u64 = 0x100;

#[derive(Debug)]
pub struct Module {
    pub(crate) syntax: syntax::Module,
    /// Each variable's number among the syntax's, by name.
    pub(crate) variables: HashMap<String, usize>,
    /// Where each global or constant variable starts in the module's memory, by name.
    pub(crate) offsets: HashMap<String, u64>,
    /// The functions that a pointer may lead to.
    pub(crate) addressed: BTreeSet<usize>,
    pub(crate) is_checked: bool,
    /// The lanes of a wave, if it is for AMD.
    pub(crate) wave: Option<u32>,
    memory_bytes: u64,
    /// How much of that, from its start, is constant.
    pub(crate) constant_bytes: u64,
}

/// What a launch must know of a kernel.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The bytes of each parameter, among those of all.
    pub params: Vec<Range<u64>>,
    pub max_threads: Option<u32>,
    pub required_block: Option<[u32; 3]>,
}

pub(crate) fn address_of_function(number: usize) -> u64 {
    FIRST_FUNCTION + number as u64
}

/// The bytes of each of a kernel's parameters, when each has its alignment.
pub(crate) fn param_ranges(params: &[Variable]) -> Vec<Range<u64>> {
    let place = |end: &mut u64, param: &Variable| {
        let start = end.next_multiple_of(param.align);
        *end = start + param.bytes();
        Some(start..*end)
    };
    params.iter().scan(0, place).collect()
}

impl Module {
    /// Reads PTX. An error has the line. If it `is_checked`, its programs are for the checker.
    pub fn parse(text: &str, is_checked: bool) -> Result<Self> {
        let syntax = syntax::parse(text.split_once(crate::FOR_NVIDIA).map_or(text, |it| it.0))?;
        let mut variables = HashMap::new();
        for (number, variable) in syntax.variables.iter().enumerate() {
            // A declaration may come before the definition, or after it.
            let known = variables.entry(variable.name.clone()).or_insert(number);
            if !variable.is_extern {
                *known = number;
            }
        }
        let (offsets, addressed) = Default::default();
        let mut module = Self {
            syntax,
            variables,
            offsets,
            addressed,
            is_checked,
            wave: None,
            memory_bytes: 0,
            constant_bytes: 0,
        };
        let (mut offsets, mut end, mut constant_bytes) = (HashMap::new(), 0u64, 0);
        let mut stored = Vec::from_iter(module.stored_variables());
        stored.sort_by_key(|variable| variable.space != Space::Const);
        for variable in stored {
            let start = (end + module.gap()).next_multiple_of(variable.align.max(LEAST_ALIGNMENT));
            let is_inner = || !module.syntax.variables.iter().any(|it| std::ptr::eq(it, variable));
            if offsets.insert(variable.name.clone(), start).is_some() && is_inner() {
                let message = format!(
                    "two variables are named `{}`; give the one in a function another name",
                    variable.name
                );
                return Err(anywarp_hal::Error::new(anywarp_hal::Cause::Unsupported, message));
            }
            end = start + variable.bytes();
            if variable.space == Space::Const {
                constant_bytes = end;
            }
        }
        (module.offsets, module.memory_bytes, module.constant_bytes) =
            (offsets, end, constant_bytes);
        module.addressed = module.find_addressed();
        Ok(module)
    }

    /// This module, with programs for AMD's waves of so many lanes.
    #[must_use]
    pub fn for_amd(self, lanes: u32) -> Self {
        Self { wave: Some(lanes), ..self }
    }

    /// The global and constant variables that the module defines, inside functions too.
    pub(crate) fn stored_variables(&self) -> impl Iterator<Item = &Variable> {
        let inner = self.statements().filter_map(|statement| match statement {
            Statement::Variable(variable) => Some(variable),
            _ => None,
        });
        self.syntax.variables.iter().chain(inner).filter(|variable| {
            matches!(variable.space, Space::Global | Space::Const) && !variable.is_extern
        })
    }

    fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.syntax.functions.iter().flat_map(|function| function.body.iter().flatten())
    }

    fn find_addressed(&self) -> BTreeSet<usize> {
        let moved = self.statements().filter_map(|statement| match statement {
            Statement::Instruction(it) if it.opcode.starts_with("mov") => it.operands.get(1),
            _ => None,
        });
        let initial = self.stored_variables().filter_map(|variable| variable.initial.as_ref());
        let named = moved.chain(initial).flat_map(Operand::names);
        let functions = named.filter_map(|name| self.syntax.function_numbers.get(name).copied());
        functions.filter(|&number| !self.syntax.functions[number].is_kernel).collect()
    }

    /// The unused bytes before each variable, in which the checker catches an overrun.
    pub(crate) fn gap(&self) -> u64 {
        if self.is_checked { 32 << 10 } else { 0 }
    }

    /// Each variable in the module's memory: its name, its bytes there, and whether kernels may write it.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Range<u64>, bool)> {
        self.stored_variables().map(|variable| {
            let start = self.offsets[&variable.name];
            (&*variable.name, start..start + variable.bytes(), variable.space == Space::Global)
        })
    }

    /// Lanes to a warp.
    pub fn lanes(&self) -> u32 {
        self.wave.unwrap_or(if self.variables.contains_key(WIDE_WARPS) { 64 } else { 32 })
    }

    /// The size of the memory that holds the global and constant variables.
    pub fn memory_bytes(&self) -> u64 {
        self.memory_bytes
    }

    /// A variable's bytes in that memory.
    pub fn variable(&self, name: &str) -> Option<Range<u64>> {
        let start = *self.offsets.get(name)?;
        Some(start..start + self.syntax.variables[*self.variables.get(name)?].bytes())
    }

    /// Writes the variables' initial values into zeroed memory, which kernels will find at `address`.
    pub fn initialise(&self, memory: &mut [u8], address: u64) -> Result<()> {
        for variable in self.stored_variables() {
            if let Some(initial) = &variable.initial {
                let bytes = memory.get_mut(self.offsets[&variable.name] as usize..);
                let bytes = bytes.and_then(|bytes| bytes.get_mut(..variable.bytes() as usize));
                self.fill(variable, &mut bytes.unwrap_or_default(), initial, address)?;
            }
        }
        Ok(())
    }

    /// Writes a value or a list at the start of `bytes`, and moves that on. As on a GPU, and unlike in C, a
    /// short row isn't padded: the next one follows at once.
    fn fill(
        &self,
        variable: &Variable,
        bytes: &mut &mut [u8],
        initial: &Operand,
        address: u64,
    ) -> Result<()> {
        if let Operand::Vector(items) = initial {
            return items.iter().try_for_each(|item| self.fill(variable, bytes, item, address));
        }
        let wrong = |what| invalid(variable.line, format_args!("`{}` has {what}", variable.name));
        let value = self.initial_value(initial, variable.ty, address);
        let value = value.ok_or_else(|| wrong("an initial value that can't be worked out"))?;
        let element = bytes.split_off_mut(..variable.ty.bytes() as usize);
        let element = element.ok_or_else(|| wrong("more initial values than elements"))?;
        element.iter_mut().zip(value.to_le_bytes()).for_each(|(byte, value)| *byte = value);
        Ok(())
    }

    fn initial_value(&self, operand: &Operand, ty: Type, address: u64) -> Option<u64> {
        let generic = |name: &String| Some(address + self.offsets.get(name)?);
        match operand {
            Operand::Name(name) => match self.syntax.function_numbers.get(name) {
                Some(&number) => Some(address_of_function(number)),
                None if self.syntax.variables[*self.variables.get(name)?].space == Space::Const => {
                    self.offsets.get(name).copied()
                }
                None => generic(name),
            },
            Operand::Generic(inner) => match &**inner {
                Operand::Name(name) if self.offsets.contains_key(name) => generic(name),
                other => self.initial_value(other, ty, address),
            },
            Operand::Offset(base, by) => {
                Some(self.initial_value(base, ty, address)?.wrapping_add(*by))
            }
            Operand::ByteOf(byte, of) => self.initial_value(of, ty, address)?.checked_shr(8 * byte),
            _ => literal(operand, ty),
        }
    }

    /// A variable's initial value, if that holds no address.
    pub fn initial_bytes(&self, name: &str) -> Option<Vec<u8>> {
        let variable = &self.syntax.variables[*self.variables.get(name)?];
        let mut bytes = vec![0; variable.bytes() as usize];
        let filled =
            variable.initial.as_ref().map(|it| self.fill(variable, &mut &mut bytes[..], it, 0));
        filled.unwrap_or(Ok(())).ok().map(|()| bytes)
    }

    /// The names in a variable's initial value.
    pub fn pointees(&self, name: &str) -> Vec<String> {
        let initial =
            self.variables.get(name).and_then(|&at| self.syntax.variables[at].initial.as_ref());
        initial.into_iter().flat_map(Operand::names).map(String::from).collect()
    }

    /// The kernels that it defines.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        let functions = self.syntax.functions.iter();
        functions.filter(|it| it.is_kernel && it.body.is_some()).map(|it| &*it.name)
    }

    /// The functions and variables that its kernels can reach, and that nobody defines.
    pub fn undefined(&self) -> impl Iterator<Item = &str> {
        let (mut pending, mut seen) = (Vec::from_iter(self.kernels()), BTreeSet::new());
        let mut undefined = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let function =
                self.syntax.function_numbers.get(name).map(|&at| &self.syntax.functions[at]);
            let variable = self.variables.get(name).map(|&at| &self.syntax.variables[at]);
            if function.is_none() && variable.is_none() || !seen.insert(name) {
                continue;
            }
            let operands = function.into_iter().flat_map(|it| it.body.iter().flatten()).flat_map(
                |statement| match statement {
                    Statement::Instruction(instruction) => &instruction.operands[..],
                    _ => &[],
                },
            );
            pending.extend(
                operands
                    .chain(variable.and_then(|it| it.initial.as_ref()))
                    .flat_map(Operand::names),
            );
            if function.is_some_and(|it| it.body.is_none() && !lower::is_supplied(name))
                || variable.is_some_and(|it| it.is_extern && it.space != Space::Shared)
            {
                undefined.insert(name);
            }
        }
        undefined.into_iter()
    }

    fn kernel_number(&self, name: &str) -> Result<usize> {
        let is_kernel = |number: &usize| {
            let function = &self.syntax.functions[*number];
            function.is_kernel && function.body.is_some()
        };
        let found = self.syntax.function_numbers.get(name).copied().filter(is_kernel);
        found.ok_or_else(|| {
            Error::new(Cause::NotFound, format!("the module has no kernel `{name}`"))
        })
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let function = &self.syntax.functions[self.kernel_number(name)?];
        if function.has_clusters {
            return Err(lacking(function.line, "clusters"));
        }
        let syntax::Function { max_threads, required_block, .. } = *function;
        let params = param_ranges(&function.params);
        if params.last().is_some_and(|last| last.end > MAX_PARAMS) {
            return Err(invalid(
                function.line,
                format_args!("the parameters pass the limit of {MAX_PARAMS} bytes"),
            ));
        }
        Ok(Kernel { params, max_threads, required_block })
    }

    /// Translates a kernel, and what it calls. An instruction that we lack is an error only here.
    pub fn program(&self, kernel: &str) -> Result<Program> {
        let program = passes::simplify(lower::program(self, self.kernel_number(kernel)?)?)?;
        if self.wave.is_some() { Ok(program) } else { passes::arrange_for_vectors(program) }
    }

    /// `file:line`.
    pub fn describe(&self, place: Place) -> String {
        match self.file_of(place) {
            Some(file) => format!("{file}:{}", place.line),
            None => format!("line {} of the PTX", place.line),
        }
    }

    pub(crate) fn file_of(&self, place: Place) -> Option<&str> {
        Some(self.syntax.files.get(&place.file.checked_sub(1)?.into())?.trim_start_matches("./"))
    }
}

/// The bits of a number, as a value of this type.
pub(crate) fn literal(operand: &Operand, ty: Type) -> Option<u64> {
    let is_float = matches!(ty.kind, Kind::Float(_)) && ty.count == 1;
    let single = |number: f32| u64::from(number.to_bits());
    Some(match (operand, ty.bits * ty.count) {
        (&Operand::Integer(number), 32) if is_float => single(number as i64 as f32),
        (&Operand::Integer(number), 64) if is_float => (number as i64 as f64).to_bits(),
        (&Operand::Integer(number), 1) => (number != 0).into(),
        (&Operand::Integer(number), _) => number,
        (&Operand::Single(bits), 32) => bits.into(),
        (&Operand::Single(bits), 64) => f64::from(f32::from_bits(bits)).to_bits(),
        (&Operand::Double(number), 32) => single(number as f32),
        (&Operand::Double(number), 64) => number.to_bits(),
        _ => return None,
    })
}
