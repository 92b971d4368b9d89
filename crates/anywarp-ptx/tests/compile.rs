//! The steps after reading: the IR's text form, and what they make of damaged kernels.

use anywarp_ptx::Module;
use anywarp_ptx::cpu::{Options, emit};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const HEADER: &str = ".version 8.1\n.target sm_90\n.address_size 64\n";

/// Every part is a word between spaces, so that any can be put in another's place.
const BUSY: &str = "
.global .align 8 .u64 table[2] = { helper , 5 } ;
.func ( .param .b32 result ) helper ( .param .b32 x ) {
    .reg .b32 a ; ld.param.b32 a , [ x ] ; mul.hi.s32 a , a , 7 ; st.param.b32 [ result ] , a ; ret ;
}
.entry k ( .param .u64 out , .param .align 4 .b8 pair[8] ) {
    .reg .pred p , q ; .reg .b16 h ; .reg .b32 r<4> ; .reg .f32 f ; .reg .b64 d<3> ;
    .shared .align 4 .b32 tile[64] ; .local .align 8 .b8 own[16] ;
    ld.param.u64 d0 , [ out ] ; ld.param.v2.b16 { h , _ } , [ pair+4 ] ; mov.u32 r0 , %tid.x ;
again:
    shfl.sync.down.b32 r1 | q , r0 , 1 , 31 , -1 ; add.cc.u32 r0 , r0 , r1 ; addc.u32 r2 , r1 , 0 ;
    setp.lt.and.u32 p , r0 , 100 , q ; @p bra again ;
    st.shared.b32 [ tile+4 ] , r2 ; bar.red.popc.u32 r3 , 0 , p ; @!q bra done ;
    { .param .b32 in ; .param .b32 back ; st.param.b32 [ in ] , r3 ;
      call ( back ) , helper , ( in ) ; ld.param.b32 r1 , [ back ] ; }
    cvt.rn.f32.u32 f , r1 ; fma.rz.sat.f32 f , f , f , 0f3F800000 ; cvt.rn.f16.f32 h , f ;
    mov.b64 d1 , { r0 , r1 } ; st.local.b64 [ own+8 ] , d1 ; mov.u64 d2 , table ;
    atom.global.cas.b64 d1 , [ d2 ] , d1 , 0 ; vote.sync.ballot.b32 r2 , p , -1 ;
    st.global.v2.b32 [ d0 ] , { r2 , f } ;
done:
    ret ;
}";

/// LLVM's text for `k`.
fn compile(body: &str, is_checked: bool) -> anywarp_hal::Result<String> {
    let module = Module::parse(&format!("{HEADER}{body}"), is_checked)?;
    module.initialise(&mut vec![0; module.memory_bytes() as usize], 4096)?;
    module.kernel("k")?;
    Ok(emit(&[&module.program("k")?], Options { row: 32, has_masks: is_checked }))
}

#[test]
fn the_text_form_shows_what_is_left_after_the_passes() {
    let body = ".entry k(.param .u64 out) {
        .reg .b32 a, unused; .reg .b64 d;
        ld.param.u64 d, [out]; mov.u32 a, %tid.x; mul.lo.u32 unused, a, a; xor.b32 a, a, 77;
        st.global.u32 [d], a;
    }";
    let module = Module::parse(&format!("{HEADER}{body}"), false).unwrap();
    let text = module.program("k").unwrap().to_string().to_lowercase();
    assert!(text.contains("xor") && text.contains("store") && !text.contains("mul"), "{text}");
}

#[test]
fn the_kernel_that_is_damaged_below_compiles_as_it_is() {
    for is_checked in [false, true] {
        assert!(compile(BUSY, is_checked).unwrap().contains("cmpxchg"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_kernel_is_compiled_or_refused_with_a_line(
        changes in prop::collection::vec((any::<Index>(), any::<Index>()), 1..3),
        odd in select(&["", "0", "-1", "4294967296", "0d7FF0000000000000", "%clock64", "_"][..]),
        is_checked: bool,
    ) {
        let mut words = Vec::from_iter(BUSY.split_whitespace());
        // Most changes of punctuation would stop at the reader.
        let places = Vec::from_iter((0..words.len()).filter(|&at| !",;[]{}()".contains(words[at])));
        for (to, from) in changes {
            let from = places.get(from.index(places.len() * 5 / 4));
            words[*to.get(&places)] = from.map_or(odd, |&at| words[at]);
        }
        if let Err(error) = compile(&words.join(" "), is_checked) {
            let text = error.to_string();
            prop_assert!(text.contains("of the PTX") || text.contains("`k`"), "{text}");
        }
    }
}
