//! Bundles and vendor code as they may be found on disk: old, damaged, or from a later version.

use anywarp_compile::{Bundle, vendor};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sha2::{Digest as _, Sha256};

/// `examples/saxpy.cu` with `saxpy<float>`, for sm_80 and sm_90. It must always open.
const VERSION_1: &[u8] = include_bytes!("version-1.bundle");
const HEADER: usize = 52;

#[test]
fn version_1_opens_whole() {
    let bundle = Bundle::from_bytes(VERSION_1).unwrap();
    assert_eq!(bundle.entries().map(|(target, _)| target).collect::<Vec<_>>(), ["sm_80", "sm_90"]);
    let code = bundle.best(&"sm_89".parse().unwrap()).unwrap();
    let params = code.kernels[0]
        .params
        .iter()
        .flatten()
        .map(|param| format!("{} {}", param.spelling, param.name));
    assert_eq!(params.collect::<Vec<_>>(), ["int n", "float a", "const float* x", "float* y"]);
    assert_eq!(vendor::inspect(&code.image, None).unwrap().kernels[0].name, "saxpy<float>");
    assert!(
        ["sm_75", "sm_100", "cpu"]
            .iter()
            .all(|target| bundle.best(&target.parse().unwrap()).is_none())
    );
    bundle.program().unwrap().read_files(&"cpu".parse().unwrap()).unwrap();
}

#[test]
fn later_version_is_refused_by_name() {
    let mut bytes = VERSION_1.to_vec();
    bytes[8] = 200;
    assert!(Bundle::from_bytes(&bytes).unwrap_err().to_string().contains("format 200"));
}

fn damage(bytes: &[u8], changes: &[(prop::sample::Index, u8)]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    changes.iter().for_each(|(at, flip)| *at.get_mut(&mut bytes) ^= flip);
    bytes
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_damage_is_noticed(at: prop::sample::Index, flip in 1u8..) {
        prop_assert!(Bundle::from_bytes(&damage(VERSION_1, &[(at, flip)])).is_err());
        prop_assert!(Bundle::from_bytes(&VERSION_1[..at.index(VERSION_1.len())]).is_err());
    }

    #[test]
    fn no_payload_panics(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..30)) {
        let payload = damage(&VERSION_1[HEADER..], &changes);
        let bytes = [&VERSION_1[..HEADER - 32], &Sha256::digest(&payload), &payload].concat();
        for (_, code) in Bundle::from_bytes(&bytes).iter().flat_map(Bundle::entries) {
            let _ = vendor::inspect(&code.image, None);
        }
    }
}
