//! Calls the bindings of `bindings.cu`. `bindings.rs` compiles and runs it.

#[allow(hidden_glob_reexports)]
use anywarp::{Context, Device, ErrorKind, Grid, arg, vector::Float4};

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

const N: usize = 1;

fn main() -> anywarp::Result<()> {
    let ctx = Context::new(&Device::cpu()?)?;
    let (s, k, one) = (&ctx.default_stream(), Kernels::new(&ctx), Grid::cover(N, 1));
    k.load_all()?;
    let (mut float, mut int) = (s.upload(&[4.0f32])?, s.upload(&[1i32])?);
    let (mut unsigned, mut doubles) = (s.upload(&[0u32])?, s.alloc_zeros::<f64>(6)?);
    let params = OpsParams {
        tag: 1,
        type_: 2,
        parts: [OpsInnerPart::default(), OpsInnerPart { a: 0, b: [0, 0, 3] }],
        from: float.device_ptr(),
        mode: 5u8,
        small: OpsSmallF642 { items: [0.0, 6.0] },
        next: anywarp::DevicePtr::<OpsParams>::NULL,
        ..Default::default()
    };
    unsafe {
        k.ops_fields(s, one, params, &mut doubles, &[arg::also_reads(&float)])?;
        assert_eq!(s.download(&doubles)?, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);

        let (plain, packed) = (PlainT { x: 10, y: true }, Packed { bytes: [0, 0, 1, 0, 0] });
        k.shapes(s, one, plain, Bits { bytes: [0; 4] }, packed, Empty::default(), &mut unsigned)?;
        k.add_u32_minus_7(s, one, &mut unsigned)?;
        assert_eq!(s.download(&unsigned)?, [11 + 256 - 7]);

        let mut vector = s.upload(&[Float4::from([1.0; 4])])?;
        k.scale_f32_ptr_f32(s, one, &mut float, 2.0)?;
        k.scale_float4_ptr_i32(s, one, &mut vector, 3)?;
        assert_eq!(s.download(&vector)?[0].w, 3.0);

        let mut table = s.upload(&[float.device_ptr()])?;
        k.module_(s, one, &int, &mut unsigned, &mut table, &[arg::also_reads(&float)])?;
        assert_eq!(s.download(&unsigned)?, [9]);

        k.a_same_name(s, one, &mut int)?;
        k.b_same_name(s, one, PlainT_ { z: 2.5 }, &mut float)?;
        assert_eq!((s.download(&int)?[0], s.download(&float)?[0]), (1, 2.5));
        assert_eq!(s.download(&k.module("b")?.global::<i32>("launches")?)?, [1]);

        let line = s.upload_texture_array(&[5.0f32, 7.0], anywarp::texture::ArrayShape::line(2))?;
        k.sample(s, one, &s.texture(&line, Default::default())?, &mut float)?;
        assert_eq!(s.download(&float)?, [7.0]);

        k.namesakes(s, one, 1, 20, Dim3 { x: 0, y: 300, z: 0 }, Wide { x: 4000 }, &mut int)?;
        assert_eq!(s.download(&int)?, [4321]);

        #[rustfmt::skip]
        k.many(s, one, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, &mut int)?;
        assert_eq!(s.download(&int)?, [11]);
        assert_eq!(k.only_nvidia(s, one, &mut unsigned).unwrap_err().kind(), ErrorKind::Unsupported);
    }
    println!("all called");
    Ok(())
}
