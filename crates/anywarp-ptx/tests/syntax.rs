//! What the reader makes of good PTX, and says of bad.

use anywarp_ptx::syntax::{Module, Operand, Space, Statement, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const HEADER: &str = ".version 8.1\n.target sm_90, debug\n.address_size 64\n";
const BODY: &str = r#".file 1 "a b.cu", 0, 0
.global .align 8 .u64 table[] = {generic(cells)+8, 0xff00(cells), 3 + 2 * (1 << 4)};
.const .v2 .f32 cells[3][2];
.extern .shared .align 16 .b8 dynamic[];
.func (.param .b32 result) helper(.param .b32 x);
.visible .entry k(.param .u64 .ptr .global .align 4 out, .param .align 8 .b8 s[24])
.reqntid 16, 8 /* a comment
of two lines */
{
    .reg .pred %p<2>;
    .loc 1 7 3
again:
    { .reg.b32 t; @!%p1 ld.global.L1::no_allocate.v2.f32 {%f1, _}, [%rd1+-8]; }
    setp.lt.f32 %p0|%p1, 0fBF800000, -1.5e+1;
}
.func (.param .b32 result) helper(.param .b32 x) { ret; }
"#;

fn module() -> Module {
    parse(&format!("{HEADER}{BODY}")).unwrap()
}

fn name(text: &str) -> Operand {
    Operand::Name(text.into())
}

#[test]
fn variables_have_their_sizes_and_initial_values() {
    let variables = module().variables;
    let shapes =
        Vec::from_iter(variables.iter().map(|v| (v.space, v.bytes(), v.align, v.is_extern)));
    assert_eq!(
        shapes,
        [(Space::Global, 24, 8, false), (Space::Const, 48, 8, false), (Space::Shared, 0, 16, true)]
    );
    let initial = vec![
        Operand::Offset(Operand::Generic(name("cells").into()).into(), 8),
        Operand::ByteOf(1, name("cells").into()),
        Operand::Integer(35),
    ];
    assert_eq!(variables[0].initial, Some(Operand::Vector(initial)));
}

#[test]
fn a_definition_replaces_its_declaration() {
    let module = module();
    let [helper, kernel] = &module.functions[..] else { panic!("{:?}", module.functions) };
    assert!(helper.body.is_some() && !helper.is_kernel && kernel.is_kernel);
    assert_eq!(kernel.required_block, Some([16, 8, 1]));
    assert_eq!(
        Vec::from_iter(kernel.params.iter().map(|p| (p.bytes(), p.align))),
        [(8, 8), (24, 8)]
    );
    assert_eq!(module.files[&1], "a b.cu");
}

#[test]
fn instructions_keep_their_lines_guards_and_operands() {
    let body = module().functions.remove(1).body.unwrap();
    let all = Vec::from_iter(body.into_iter().filter_map(|statement| match statement {
        Statement::Instruction(instruction) => Some(instruction),
        _ => None,
    }));
    assert_eq!((all[0].line, &*all[0].opcode), (16, "ld.global.L1::no_allocate.v2.f32"));
    assert_eq!(all[0].guard, Some(Operand::Not(name("%p1").into())));
    let address = Operand::Address(vec![Operand::Offset(name("%rd1").into(), -8i64 as u64)]);
    assert_eq!(all[0].operands, [Operand::Vector(vec![name("%f1"), name("_")]), address]);
    let pair = Operand::Pair([name("%p0"), name("%p1")].into());
    assert_eq!(all[1].operands, [pair, Operand::Single((-1f32).to_bits()), Operand::Double(-15.)]);
}

#[test]
fn crlf_changes_nothing() {
    let saved = parse(&format!("{HEADER}{BODY}").replace('\n', "\r\n")).unwrap();
    assert_eq!(format!("{:?}", saved.functions), format!("{:?}", module().functions));
}

#[test]
fn an_error_has_its_line_and_cause() {
    let deep = |open: &str| open.repeat(100_000);
    for (text, cause) in [
        (String::from(".entry k() { ret"), "cut short"),
        ("/* open".into(), "never ends"),
        (".global .b7 x;".into(), "a type"),
        (".global .align 3 .b8 x;".into(), "power of two"),
        (".global .b64 x[99999999999][99999999999];".into(), "4 GiB"),
        (".global .b32 x = 1 / 0;".into(), "`/`"),
        (".func f() {} .func f() {}".into(), "defined twice"),
        (format!(".entry k() {}", deep("{")), "limit of 100"),
        (format!(".global .b32 x = {}", deep("(")), "limit of 100"),
    ] {
        let message = parse(&format!("{HEADER}{text}")).unwrap_err().to_string();
        assert!(message.contains("line 4 ") && message.contains(cause), "{cause}: {message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damaged_text_is_read_or_refused_with_a_line(at in 0..BODY.len(), cut in 0..9usize, new in "[ -~\né]{0,4}") {
        let end = BODY.len().min(at + cut);
        if let Err(error) = parse(&format!("{HEADER}{}{new}{}", &BODY[..at], &BODY[end..])) {
            prop_assert!(error.to_string().contains("of the PTX"), "{error}");
        }
    }
}
