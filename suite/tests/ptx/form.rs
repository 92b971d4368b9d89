//! One form of an instruction, and a kernel that evaluates some.

use crate::machine::Machine;
use crate::operands::{CASES, Kind, Type};
use anywarp::Grid;
use anywarp_suite::Outcome;

/// Each form has room for this many inputs.
const INPUTS: usize = 4;
const BLOCK: u32 = 128;

#[derive(Clone)]
pub struct Form {
    /// PTX in which `$0` is the result.
    pub text: String,
    pub operands: Vec<Type>,
}

/// Every way of choosing among the alternatives in braces.
fn expand(pattern: &str) -> Vec<String> {
    let Some((start, rest)) = pattern.split_once('{') else { return vec![pattern.into()] };
    let (choices, rest) = rest.split_once('}').expect("a brace is closed");
    choices.split(',').flat_map(|choice| expand(&format!("{start}{choice}{rest}"))).collect()
}

impl Form {
    /// The forms of a row of `forms.txt`.
    pub fn of_row(row: &str) -> Vec<Self> {
        let (pattern, letters) = row.rsplit_once(" | ").expect("a row has its operands");
        expand(pattern).into_iter().map(|text| Self::new(text, letters)).collect()
    }

    fn new(mut text: String, letters: &str) -> Self {
        let opcode = text.split(' ').next().unwrap_or_default();
        let types: Vec<_> = opcode.split('.').filter_map(Type::parse).collect();
        let of_letter = |letter| match letter {
            'A'..='C' => types[letter as usize - 'A' as usize],
            'W' => Type(Kind::Integer(2 * types[0].bits()), 1),
            'p' => Type(Kind::Predicate, 1),
            'n' => Type(Kind::Below(70), 1),
            'l' => Type(Kind::Below(32), 1),
            _ => Type(Kind::Integer(32), 1),
        };
        let operands: Vec<_> = letters.chars().map(of_letter).collect();
        if !text.contains('$') {
            text += &format!(
                " {}",
                Vec::from_iter((0..operands.len()).map(|at| format!("${at}"))).join(", ")
            );
        }
        Self { text, operands }
    }

    pub fn inputs(&self) -> Vec<Vec<u64>> {
        self.operands[1..].iter().enumerate().map(|(place, ty)| ty.values(place)).collect()
    }

    /// Loads the operands of the form with this number, evaluates it, and stores the result.
    fn code(&self, number: usize) -> String {
        let (mut before, mut text, mut after) = (String::new(), self.text.clone(), String::new());
        for (at, ty) in self.operands.iter().enumerate() {
            let (bits, name) = (ty.bits().max(16), format!("x{at}"));
            let input = format!("[%in+{}]", 8 * CASES * (INPUTS * number + at.max(1) - 1));
            let output = format!("[%out+{}]", 8 * CASES * number);
            text = text.replace(&format!("${at}"), &name);
            let is_predicate = ty.0 == Kind::Predicate;
            before += &if is_predicate {
                format!(".reg .pred {name};\n")
            } else {
                format!(".reg .b{bits} {name};\n")
            };
            match (at, is_predicate) {
                (0, true) => after = format!("selp.b32 %r, 1, 0, x0; st.global.b32 {output}, %r;"),
                (0, false) => after = format!("st.global.b{bits} {output}, x0;"),
                (_, true) => {
                    before += &format!("ld.global.b32 %r, {input}; setp.ne.b32 {name}, %r, 0;\n")
                }
                (_, false) => before += &format!("ld.global.b{bits} {name}, {input};\n"),
            }
        }
        format!("{{\n{before}{text};\n{after}\n}}\n")
    }
}

/// `%own` and `%near` are a word of the thread's own, in global and in shared memory. `%four` is the
/// mask of its four lanes.
pub fn kernel(forms: &[Form]) -> String {
    let body: String = forms.iter().enumerate().map(|(number, form)| form.code(number)).collect();
    format!(
        ".version 8.1\n.target sm_90\n.address_size 64
.entry evaluate(.param .u64 in, .param .u64 out, .param .u64 own) {{
.reg .b64 %in, %out, %own, %at; .reg .b32 %r, %s, %near, %four; .reg .pred %p;
.shared .align 8 .b64 words[{BLOCK}];
mov.u32 %r, %ctaid.x; mov.u32 %s, %tid.x; mad.lo.u32 %r, %r, {BLOCK}, %s; mul.wide.u32 %at, %r, 8;
mov.u32 %near, words; mad.lo.u32 %near, %s, 8, %near; and.b32 %s, %s, 28; shl.b32 %four, 15, %s;
ld.param.u64 %in, [in]; add.u64 %in, %in, %at; ld.param.u64 %out, [out]; add.u64 %out, %out, %at;
ld.param.u64 %own, [own]; add.u64 %own, %own, %at;\n{body}ret;\n}}\n"
    )
}

/// Each form's results on a machine, for these inputs of each.
pub fn evaluate(
    machine: &Machine,
    forms: &[Form],
    inputs: &[Vec<Vec<u64>>],
) -> Outcome<Vec<Vec<u64>>> {
    // SAFETY: it is valid PTX.
    let (context, function) = unsafe { machine.kernel(&kernel(forms), "evaluate") }?;
    let stream = context.new_stream()?;
    let mut all = Vec::new();
    for (number, inputs) in inputs.iter().enumerate() {
        all.extend(inputs.concat());
        all.resize((number + 1) * INPUTS * CASES, 0);
    }
    let input = stream.upload(&all)?;
    let (mut output, mut own) =
        (stream.alloc_zeros::<u64>(forms.len() * CASES)?, stream.alloc_zeros::<u64>(CASES)?);
    // SAFETY: each thread touches only its own case of each form.
    unsafe {
        stream.launch(&function, Grid::cover(CASES, BLOCK), (&input, &mut output, &mut own))?;
    }
    Ok(stream.download(&output)?.chunks(CASES).map(<[_]>::to_vec).collect())
}
