//! Finds inline assembly for a GPU, and tells it from the host's by its instructions.

use crate::Platform;
use crate::reader::{close, text};
use anywarp_front::token::{Kind, Token};

/// Instructions of PTX that need no type after a dot.
const BARE_PTX: &[&str] = &["trap", "exit", "brkpt", "pmevent"];

/// How an instruction starts, and the function that does the same on every target.
const FUNCTIONS: &[(&str, &str)] = &[
    ("%laneid", "threadIdx.x % warpSize"),
    ("%clock", "clock64"),
    ("shfl.", "__shfl_sync"),
    ("vote.", "__ballot_sync"),
    ("activemask.", "__activemask"),
    ("bar.warp", "__syncwarp"),
    ("membar.gl", "__threadfence"),
    ("membar.cta", "__threadfence_block"),
    ("membar.sys", "__threadfence_system"),
    ("ld.global.nc", "__ldg"),
    ("prmt.", "__byte_perm"),
    ("popc.", "__popc"),
    ("clz.", "__clz"),
    ("brev.", "__brev"),
    ("shf.l", "__funnelshift_l"),
    ("shf.r", "__funnelshift_r"),
    ("mul.hi.u32", "__umulhi"),
    ("mul.hi.u64", "__umul64hi"),
    ("ex2.", "exp2f"),
    ("lg2.", "log2f"),
    ("tanh.", "tanhf"),
    ("rsqrt.", "rsqrtf"),
];

/// A statement of assembly, known by its first instruction.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Assembly {
    is_ptx: bool,
    instruction: String,
    /// It holds no other instruction.
    is_alone: bool,
    /// It holds one that only NVIDIA's GPUs run.
    is_nvidias_own: bool,
}

impl Assembly {
    pub(crate) fn name(&self) -> String {
        let language = if self.is_ptx { "PTX" } else { "AMD assembly" };
        format!("inline {language}: {}{}", self.instruction, if self.is_alone { "" } else { "; …" })
    }

    pub(crate) fn runs_on(&self, platform: Platform) -> bool {
        match platform {
            Platform::Cuda => self.is_ptx,
            Platform::Hip => !self.is_ptx,
            Platform::Cpu => self.is_ptx && !self.is_nvidias_own,
        }
    }

    pub(crate) fn equivalent(&self) -> Option<&'static str> {
        let matches = |start: &str| self.instruction.split(' ').any(|part| part.starts_with(start));
        FUNCTIONS
            .iter()
            .find(|(start, _)| self.is_alone && matches(start))
            .map(|(_, function)| *function)
    }
}

/// Each statement, with its `asm`.
pub(super) fn find(tokens: &[Token]) -> impl Iterator<Item = (Assembly, &Token)> {
    let is_start = |&at: &usize| {
        tokens[at].is_word() && matches!(text(tokens, at), "asm" | "__asm__" | "__asm")
    };
    (0..tokens.len()).filter(is_start).filter_map(|at| {
        let open = (at + 1..at + 4).find(|&at| text(tokens, at) == "(")?;
        let end = close(tokens, open).unwrap_or(tokens.len().min(open + 1000));
        let template = tokens[open + 1..end].iter().take_while(|token| !token.is_any(&[":", "::"]));
        let literals = template.filter(|token| token.kind == Kind::Literal);
        let code: String = literals
            .map(|literal| literal.text.trim_start_matches('R').trim_matches(['"', '(', ')']))
            .collect();
        Some((classify(&code.replace("\\n", "\n").replace("\\t", " "))?, &tokens[at]))
    })
}

fn classify(code: &str) -> Option<Assembly> {
    let statements =
        code.split([';', '\n']).map(|statement| statement.trim_matches(['{', '}', ' ', '\t']));
    let is_opcode = |word: &&str| !word.starts_with('@') && !word.ends_with(':');
    let instructions: Vec<_> = statements
        .filter_map(|statement| Some((statement.split_whitespace().find(is_opcode)?, statement)))
        .filter(|(opcode, _)| opcode.starts_with(char::is_alphabetic))
        .collect();
    let &(opcode, statement) = instructions.first()?;
    let is_amd = anywarp_front::is_amd_instruction(opcode);
    // Arm's `b.ne` and RISC-V's `fence.i` have dots too.
    let is_hosts = opcode.starts_with("b.") || opcode == "fence.i";
    let is_ptx = !is_amd
        && (opcode.contains('.') && !is_hosts
            || BARE_PTX.contains(&opcode)
            || code.contains(".reg "));
    let operands =
        statement.split([' ', ',', '\t']).map(|operand| (operand, operand.trim_start_matches('%')));
    let mut registers = operands.filter(|(operand, name)| {
        operand != name && name.len() > 2 && name.starts_with(char::is_alphabetic)
    });
    let register = registers.next().filter(|_| opcode.starts_with("mov."));
    let instruction = register.map_or(opcode.into(), |(_, name)| format!("{opcode} %{name}"));
    (is_amd || is_ptx).then_some(Assembly {
        is_ptx,
        instruction,
        is_alone: instructions.len() == 1,
        is_nvidias_own: anywarp_front::nvidias_own(code).is_some(),
    })
}
