//! `.npy` files in and out, and pictures.

use crate::Folder;
use anywarp_suite::{Outcome, Suite, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite; either_byte_order_and_either_axis_order_are_read, element_type_must_match, damaged_files_are_refused, picture_runs_from_dark_to_bright);
}

const KEEP: &str = "run k.cu keep --grid 1 --block 1";

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

fn either_byte_order_and_either_axis_order_are_read() -> Outcome {
    let folder = Folder::new()?;
    let (rows, columns) = ([1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], [1.0f32, 4.0, 2.0, 5.0, 3.0, 6.0]);
    for file in [
        npy("'<f4'", "False", "(2, 3)", rows.map(f32::to_le_bytes).as_flattened()),
        npy("'>f4'", "False", "(2, 3)", rows.map(f32::to_be_bytes).as_flattened()),
        npy("'>f4'", "True", "(2, 3)", columns.map(f32::to_be_bytes).as_flattened()),
    ] {
        folder.write("x.npy", file)?;
        assert_eq!(folder.ok(&format!("{KEEP} --save 0=out.npy -- x.npy"))?, "");
        let saved = npyz::NpyFile::new(std::fs::File::open(folder.path("out.npy"))?)?;
        assert_eq!((saved.shape(), saved.order()), (&[2, 3][..], npyz::Order::C));
        assert_eq!(saved.into_vec::<f32>()?, rows);
    }
    Ok(())
}

fn element_type_must_match() -> Outcome {
    let folder = Folder::new()?;
    folder.write("f8.npy", npy("'<f8'", "False", "(2,)", bytemuck::bytes_of(&[1.0f64; 2])))?;
    folder.write("f4.npy", npy("'<f4'", "False", "(4,)", bytemuck::bytes_of(&[1.0f32; 4])))?;
    folder.write("u2.npy", npy("'<u2'", "False", "(1,)", &[0xc0, 0x3f]))?;
    folder
        .write("pairs.npy", npy("[('a', '<i2'), ('b', '<i2')]", "False", "(1,)", &[1, 0, 2, 0]))?;
    folder.fails(&format!("{KEEP} -- f8.npy"), 1, &["f32", "f64", "float64", "float32"])?;
    let any = "run k.cu any --grid 1 --block 1";
    folder.ok(&format!("{any} --save 1=out.npy -- f8.npy pairs.npy f4.npy"))?;
    assert!(
        npyz::NpyFile::new(std::fs::File::open(folder.path("out.npy"))?)?
            .dtype()
            .descr()
            .contains("('b', '<i2')")
    );
    folder.fails(&format!("{any} -- null null [1,2,3]"), 1, &["whole number of float4"])?;
    folder.write("r.cu", "__global__ void k(short (*rows)[2]) { rows[1][1] = 7; }")?;
    let rows = folder.ok("run r.cu --check --grid 1 --block 1 -- zeros:2")?;
    assert_eq!(rows, "argument 0 (rows): i16[2, 2] =\n[[0, 0],\n [0, 7]]\n");
    folder.write(
        "b.cu",
        "#include <cuda_bf16.h>\n__global__ void k(__nv_bfloat16* x) { *x = *x + *x; }",
    )?;
    assert_eq!(
        folder.ok("run b.cu --grid 1 --block 1 -- u2.npy")?,
        "argument 0 (x): bf16[1] = [3]\n"
    );
    Ok(())
}

fn damaged_files_are_refused() -> Outcome {
    let folder = Folder::new()?;
    let whole = npy("'<f4'", "False", "(2,)", &[0; 8]);
    for (file, text) in [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (whole[..20].to_vec(), "cut short"),
        (npy("'<f4'", "False", "(99999999999, 99999999999)", &[]), "too large"),
        (npy("'<f4'", "False", "(99999999999,)", &[]), "cut short"),
        (npy("'<f4'", "False", &"(".repeat(5000), &[]), "limit"),
        (npy("'|O'", "False", "(1,)", &[0; 8]), "Python objects"),
        (npy("'<f4'", "Maybe", "(1,)", &[0; 4]), "damaged"),
        (b"PK\x03\x04....".to_vec(), ".npz"),
        (b"1,2,3\n".to_vec(), "not an .npy"),
    ] {
        folder.write("x.npy", file)?;
        folder.fails(&format!("{KEEP} -- x.npy"), 1, &["x.npy", text])?;
    }
    Ok(())
}

fn picture_runs_from_dark_to_bright() -> Outcome {
    let folder = Folder::new()?;
    folder.ok(&format!("{KEEP} --save 0=out.png -- [[-5,0,5],[nan,7,inf]]"))?;
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path("out.png"))?))
            .read_info()?;
    let mut pixels = [0; 18];
    let frame = reader.next_frame(&mut pixels)?;
    assert_eq!((frame.width, frame.height), (3, 2));
    let light: Vec<u32> = pixels
        .chunks(3)
        .map(|pixel| pixel.iter().map(|&channel| u32::from(channel)).sum())
        .collect();
    assert!(
        light[0] < light[1]
            && light[1] < light[2]
            && light[2] < light[4]
            && light[3] == light[0]
            && light[5] == light[4]
    );
    Ok(())
}
