//! Bundles and vendor code as they may be found on disk: old, damaged, or from a later version.

use anywarp_code::{Bundle, BundledUnit, vendor};
use anywarp_compile::Program;
use anywarp_hal::{Element, Field, Type};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sha2::{Digest as _, Sha256};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// `examples/saxpy.cu` with `saxpy<float>`, and two linked files, for sm_80 and sm_90. It must
/// always open.
const VERSION_1: &[u8] = include_bytes!("version-1.bundle");
const HEADER: usize = 52;

fn read(bytes: &[u8]) -> anywarp_hal::Result<Vec<BundledUnit>> {
    Bundle::open(bytes)?.units()
}

#[test]
fn version_1_opens_whole() {
    let whole = Bundle::open(VERSION_1).unwrap();
    assert_eq!(whole.names().collect::<Vec<_>>(), ["saxpy", "set"]);
    let linked = Program::of_unit(&whole.unit("set").unwrap()).unwrap();
    assert_eq!(linked.source().linked, [std::path::Path::new("kernels/one.cu")]);
    linked.read_files(&"cpu".parse().unwrap()).unwrap();
    let bundle = whole.unit("saxpy").unwrap();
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
        ["sm_75", "sm_87", "sm_100", "cpu"]
            .iter()
            .all(|target| bundle.best(&target.parse().unwrap()).is_none())
    );
    Program::of_unit(&bundle).unwrap().read_files(&"cpu".parse().unwrap()).unwrap();
}

#[test]
fn version_1_opens_with_its_source_or_without() {
    let fixtures: [(&[u8], _); 2] = [
        (include_bytes!("version-1-source.bundle"), true),
        (include_bytes!("version-1-no-source.bundle"), false),
    ];
    for (bytes, has_source) in fixtures {
        let unit = &read(bytes).unwrap()[0];
        let held: Vec<_> =
            unit.entries().map(|(target, code)| (target, &*code.kernels[0].name)).collect();
        assert_eq!(held, [("sm_80", "apply"), ("compute_80", "apply"), ("cpu", "apply")]);
        assert_eq!((Program::of_unit(unit).is_some(), unit.is_code_suspect()), (has_source, true));
    }
}

#[test]
fn later_version_is_refused_by_name() {
    let mut bytes = VERSION_1.to_vec();
    bytes[8] = 200;
    assert!(read(&bytes).unwrap_err().to_string().contains("format 200"));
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
        prop_assert!(read(&damage(VERSION_1, &[(at, flip)])).is_err());
        prop_assert!(read(&VERSION_1[..at.index(VERSION_1.len())]).is_err());
    }

    #[test]
    fn no_contents_panic_or_take_much_memory(
        in_directory in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..2),
        in_unit in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..30),
        huge_count_at: prop::sample::Index,
        version in 1u32..=2,
    ) {
        let mut unit = damage(&if version == 1 { first_unit().into() } else { unit_of_version_2() }, &in_unit);
        let at = huge_count_at.index(unit.len() - 4);
        if at % 2 == 0 {
            unit[at..at + 4].fill(0xff);
        }
        let bytes = sealed(version, &unit, &in_directory);
        LARGEST.set(0);
        for unit in read(&bytes).unwrap_or_default() {
            unit.entries().for_each(|(_, code)| drop(vendor::inspect(&code.image, None)));
            unit.best(&"sm_90".parse().unwrap());
            drop(Program::of_unit(&unit));
        }
        prop_assert!(LARGEST.get() < 32 * bytes.len());
    }
}

fn first_unit() -> &'static [u8] {
    let number = |at: usize| u32::from_le_bytes(VERSION_1[at..at + 4].try_into().unwrap()) as usize;
    &VERSION_1[HEADER + number(12)..][..number(HEADER + 8 + "saxpy".len())]
}

/// A bundle of one unit with the right checksums, written from the manual.
fn sealed(version: u32, unit: &[u8], in_directory: &[(prop::sample::Index, u8)]) -> Vec<u8> {
    let [one, len, sum] = [1, unit.len() as u32, 32].map(u32::to_le_bytes);
    let directory =
        damage(&[&one[..], &one, b"u", &len, &sum, &Sha256::digest(unit)].concat(), in_directory);
    let len = (directory.len() as u64).to_le_bytes();
    [b"ANYWARP\0", &version.to_le_bytes()[..], &len, &Sha256::digest(&directory), &directory, unit]
        .concat()
}

#[test]
fn manual_describes_the_format() {
    assert_eq!(read(&sealed(1, first_unit(), &[])).unwrap(), read(VERSION_1).unwrap()[..1]);
    let unit = &read(&sealed(2, &unit_of_version_2(), &[])).unwrap()[0];
    let code = unit.best(&"sm_90".parse().unwrap()).unwrap();
    let field = Field { name: "x".into(), offset: 4, ty: Type::of(Element::F32), count: 3 };
    assert_eq!(code.kernels[0].params.as_ref().unwrap()[0].fields, std::slice::from_ref(&field));
    assert_eq!((&*code.globals[0].spelling, &code.globals[0].fields[..]), ("S*", &[field][..]));
    assert_eq!(code.kernels[0].start, anywarp_hal::overlap::Start::Early);
    assert!(!unit.is_code_suspect());
    assert_eq!(Bundle::write(&[("u", unit)]).unwrap(), sealed(2, &unit_of_version_2(), &[]));
}

/// A kernel `k(S s)` and a global `S g`, where `S` has `float x[3]` at byte 4. It is written from
/// the manual.
fn unit_of_version_2() -> Vec<u8> {
    let number = |value: u32| value.to_le_bytes().to_vec();
    let text = |text: &str| [number(text.len() as u32), text.into()].concat();
    let list = |item: &[Vec<u8>]| [number(1), item.concat()].concat();
    let ty = |element, lanes, size| [vec![element, lanes], number(size), number(4)].concat();
    let fields = list(&[text("x"), number(4), ty(12, 1, 4), number(3)]);
    let params = list(&[text("s"), text("S"), ty(0, 3, 16), vec![0]]);
    let code = [
        text("image"),
        list(&[text("k"), text("_Z1k1S"), vec![1], params]),
        list(&[text("g"), text("g"), ty(0, 3, 16), vec![1, 1]]),
        number(0),
        number(0),
        vec![0, 0],
        text(""),
        fields.clone(),
        text("S*"),
        fields,
        vec![1],
    ];
    [list(&[text("sm_90"), text(""), code.concat()]), vec![0]].concat()
}

thread_local! {
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

/// Notes each thread's largest allocation.
struct Watching;

#[global_allocator]
static ALLOCATOR: Watching = Watching;

// SAFETY: every call goes to `System` unchanged, and the bookkeeping allocates nothing.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: `GlobalAlloc`'s caller passes a layout whose size isn't zero.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the block came from `alloc` above, and so from `System`, with this layout.
        unsafe { System.dealloc(address, layout) }
    }
}

/// Tuning results are stored under the fingerprint. The bytes are a `Source` as the manual lays it
/// out.
#[test]
fn fingerprint_is_the_first_releases() {
    use sha2::Digest as _;
    let origin = anywarp_code::Origin::Text { name: "k".into(), text: ";".into() };
    let program = anywarp_compile::Program::new(anywarp_code::Source::new(origin));
    let source = [&b"\x01\0\0\0k\x01\x01\0\0\0;"[..], &[0; 5 * 4], &[0, 0, 1]].concat();
    let digest = sha2::Sha256::digest([&(source.len() as u64).to_le_bytes()[..], &source].concat());
    assert_eq!(program.fingerprint(&"cpu".parse().unwrap()), format!("{digest:x}.code"));
}

/// The first release read such a comment as Latin-1, and stored its results under that text.
#[test]
fn fingerprint_of_a_file_that_is_not_utf_8_is_the_first_releases() {
    let folder = tempfile::tempdir().unwrap();
    let fingerprint = |bytes: &[u8]| {
        let path = folder.path().join("k.cu");
        std::fs::write(&path, bytes).unwrap();
        let source = anywarp_code::Source::new(anywarp_code::Origin::File(path));
        Program::new(source).fingerprint(&"cpu".parse().unwrap())
    };
    assert_eq!(fingerprint(b"// caf\xe9\r\n"), fingerprint("// café\n".as_bytes()));
    assert_ne!(fingerprint(b"// caf\xe9\r\n"), fingerprint(b"// caf\xe8\r\n"));
}
