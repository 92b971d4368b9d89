//! Opens each kernel with the prologue that [`anywarp_hal::overlap`] describes, and finds from the
//! PTX how soon each may start. A kernel that the first step misses, as it does a vendor's, merely
//! starts in turn.
//!
//! Nothing is added where a kernel ends. Threads that return early would meet there, and could
//! then wait for others that are waiting for them at a barrier.

use crate::edits::{Edits, declarations};
use anywarp_front::Unit;
use anywarp_front::declaration::Tokens;
use anywarp_hal::overlap::{BITS, RELEASES_NEXT, SKIPS_WAIT, Start};
use anywarp_ptx::syntax::{self, Function, Instruction, Operand, Statement};

/// The first architecture with programmatic dependent launch.
pub(super) const FIRST_ARCH: u32 = 90;
/// Every instruction of the prologue has a name in it that starts so.
const MARK: &str = "__anywarp_prologue";

/// The unit's code, with a prologue at the start of each kernel's body.
pub(super) fn add(unit: &Unit) -> String {
    // Nearly every launch has neither bit, and goes straight to its wait. One that leaves out the wait
    // has a fence in its place, so that nothing stale is left in the multiprocessor's cache.
    let prologue = format!(
        "asm volatile(\"{{ .reg .b32 {MARK}_size, {MARK}_bits; .reg .pred {MARK}_plain, {MARK}_has; \
         mov.u32 {MARK}_size, %dynamic_smem_size; \
         and.b32 {MARK}_bits, {MARK}_size, {BITS}; \
         setp.eq.u32 {MARK}_plain, {MARK}_bits, 0; @{MARK}_plain bra.uni {MARK}_wait; \
         and.b32 {MARK}_bits, {MARK}_size, {SKIPS_WAIT}; setp.ne.u32 {MARK}_has, {MARK}_bits, 0; \
         @!{MARK}_has griddepcontrol.wait; \
         and.b32 {MARK}_bits, {MARK}_size, {RELEASES_NEXT}; \
         @{MARK}_has fence.acq_rel.gpu; setp.ne.u32 {MARK}_has, {MARK}_bits, 0; \
         @{MARK}_has griddepcontrol.launch_dependents; bra.uni {MARK}_end; \
         {MARK}_wait: @{MARK}_plain griddepcontrol.wait; {MARK}_end: }}\" ::: \"memory\");"
    );
    let tokens = Tokens::new(unit.tokens.clone()).expect("the front end cuts whole groups");
    let mut edits = Edits::default();
    for declaration in declarations(unit, &tokens) {
        if let Some(body) = declaration.body().filter(|_| declaration.has(&tokens, &["__global__"]))
        {
            edits.replace(body.start..body.start + 1, "{ __ANYWARP_START");
        }
    }
    // As a macro, it stays out of the lines that diagnostics quote.
    format!("#define __ANYWARP_START {prologue}\n{}", edits.apply(&tokens.all))
}

/// How soon each of these symbols may start. One that isn't a kernel of the PTX starts in turn.
pub(super) fn starts(ptx: &str, symbols: &[String]) -> Vec<Start> {
    let module = syntax::parse(ptx).unwrap_or_else(|error| {
        log::info!("no kernel will start early, since the PTX can't be read: {error}");
        Default::default()
    });
    let mut callers = vec![Vec::new(); module.functions.len()];
    let mut soonest = Vec::from_iter(module.functions.iter().map(own_start));
    for (caller, function) in module.functions.iter().enumerate() {
        for call in instructions(function).filter(|it| operation(it) == "call") {
            let callee = call.operands.iter().find_map(|operand| match operand {
                Operand::Name(name) => Some(module.function_numbers.get(name)),
                _ => None,
            });
            match callee.flatten() {
                Some(&callee) => callers[callee].push(caller),
                // It calls through a pointer.
                None => soonest[caller] = Start::InTurn,
            }
        }
    }
    let mut changed = Vec::from_iter(0..soonest.len());
    while let Some(callee) = changed.pop() {
        for &caller in &callers[callee] {
            if soonest[caller] > soonest[callee] {
                soonest[caller] = soonest[callee];
                changed.push(caller);
            }
        }
    }
    let start = |symbol| {
        let &at = module.function_numbers.get(symbol)?;
        opens_with_prologue(&module.functions[at]).then_some(soonest[at])
    };
    symbols.iter().map(|symbol| start(symbol).unwrap_or_default()).collect()
}

fn instructions(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.body.iter().flatten().filter_map(|statement| match statement {
        Statement::Instruction(instruction) => Some(instruction),
        _ => None,
    })
}

fn operation(instruction: &Instruction) -> &str {
    instruction.opcode.split('.').next().unwrap_or_default()
}

fn has_modifier(instruction: &Instruction, any: &[&str]) -> bool {
    instruction.opcode.split('.').any(|part| any.contains(&part))
}

fn names(instruction: &Instruction) -> impl Iterator<Item = &str> {
    instruction.guard.iter().chain(&instruction.operands).flat_map(Operand::names)
}

fn is_of_prologue(instruction: &Instruction) -> bool {
    names(instruction).any(|name| name.starts_with(MARK))
}

/// Whether every thread reaches the prologue before it touches any memory but its own.
fn opens_with_prologue(kernel: &Function) -> bool {
    let mut labels = Vec::new();
    for statement in kernel.body.iter().flatten() {
        let it = match statement {
            Statement::Label(label) => {
                labels.push(&**label);
                continue;
            }
            Statement::Instruction(it) => it,
            _ => continue,
        };
        let is_harmless = match operation(it) {
            _ if is_of_prologue(it) => return true,
            // A loop copies a large parameter.
            "bra" => names(it).any(|name| labels.contains(&name)),
            "brx" | "call" | "ret" | "exit" => false,
            _ => {
                has_modifier(it, &["param", "local"])
                    || !it.operands.iter().any(|operand| matches!(operand, Operand::Address(_)))
            }
        };
        if !is_harmless {
            break;
        }
    }
    false
}

/// What a function allows, whatever it calls.
fn own_start(function: &Function) -> Start {
    if function.body.is_none() {
        return match &*function.name {
            "__assertfail" => Start::Beside,
            "vprintf" | "malloc" | "free" => Start::Early,
            _ => Start::InTurn,
        };
    }
    let allowed = |it: &Instruction| match operation(it) {
        // These go through caches that the memory model doesn't cover, so the wait doesn't order them.
        "ldu" | "tex" | "tld4" | "txq" | "suld" | "sust" | "sured" | "suq" => Start::InTurn,
        _ if has_modifier(it, &["nc", "const", "tensor", "tensormap"]) => Start::InTurn,
        // Its author has other plans.
        "griddepcontrol" => Start::InTurn,
        _ if names(it).any(|name| name.ends_with("_smem_size")) => Start::Early,
        _ => Start::Beside,
    };
    instructions(function)
        .filter(|it| !is_of_prologue(it))
        .map(allowed)
        .min()
        .unwrap_or(Start::Beside)
}
