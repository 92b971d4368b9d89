//! Tensors, against index arithmetic on the host.

use anywarp::ErrorKind::InvalidArgument;
use anywarp::{Context, DType, Device, DeviceCopy, Tensor, TensorView};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, isolated_with, tests};
use num_complex::Complex;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; ownership_moves_without_a_copy, contiguous_view_lends_a_buffer_at_its_offset, random_views_copy_in_row_major_order);
    tests!(suite; views_copy_with_no_compiler);
}

fn ownership_moves_without_a_copy(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let buffer = stream.upload(&[1, 2, 3, 4, 5, 6])?;
    let (address, handle) = (buffer.raw().address(), buffer.raw().clone());
    let shared = Tensor::from_buffer(buffer, &[2, 3]).unwrap_err();
    assert!(shared.to_string().contains("another handle"));
    drop(handle);
    let mut buffer = shared.value;
    for shape in [&[4, 2][..], &[usize::MAX, 2, 0]] {
        buffer = Tensor::from_buffer(buffer, shape).unwrap_err().value;
    }
    let buffer = Tensor::from_strided(buffer, &[2, 3], &[4, 1], 0).unwrap_err().value;
    let tensor = Tensor::from_buffer(buffer, &[2, 3])?;
    let mut twin = tensor.share();
    assert_fails(
        stream.copy(&tensor.as_buffer()?, &mut twin.as_buffer_mut()?),
        InvalidArgument,
        &["overlap"],
    );
    let tensor = tensor.into_buffer().unwrap_err().value;
    drop(twin);
    let buffer = tensor.into_buffer()?;
    assert_eq!(buffer.raw().address(), address);
    let strided = Tensor::from_strided(buffer, &[3, 2], &[1, 3], 0)?.into_buffer().unwrap_err();
    assert!(strided.to_string().contains("not contiguous") && strided.value.shape() == [3, 2]);
    Ok(())
}

fn contiguous_view_lends_a_buffer_at_its_offset(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let mut tensor = Tensor::from_buffer(stream.upload(&[1, 2, 3, 4, 5, 6])?, &[2, 3])?;
    let row = tensor.index(0, 1)?;
    assert_eq!(
        (row.as_buffer()?.raw().offset(), stream.download(&row.as_buffer()?)?),
        (12, vec![4, 5, 6])
    );
    assert_fails(
        tensor.transpose(0, 1)?.as_buffer(),
        InvalidArgument,
        &["[3, 2]", "not contiguous"],
    );
    assert_fails(tensor.slice(1, 1..)?.as_buffer(), InvalidArgument, &["not contiguous"]);
    assert_fails(tensor.transpose(0, 1)?.reshape(&[6]), InvalidArgument, &["not contiguous"]);
    assert_fails(tensor.slice(2, ..), InvalidArgument, &["no axis 2"]);
    assert_fails(tensor.index(0, 2), InvalidArgument, &["length 2"]);
    assert_fails(tensor.permute(&[0, 0]), InvalidArgument, &["not an order"]);
    stream.fill(&mut tensor.view_mut().reshape(&[3, 2])?.slice(0, 1..2)?.as_buffer_mut()?, 0)?;
    assert_eq!(stream.download(&tensor.into_buffer()?)?, [1, 2, 0, 0, 5, 6]);
    Ok(())
}

/// Makes a random view, applying each step to a list of every element's index too.
fn check_random_view<T: DType + DeviceCopy + PartialEq>(
    stream: &anywarp::Stream,
    seed: u64,
    make: fn(usize) -> T,
) -> Outcome {
    let mut random = fastrand::Rng::with_seed(seed);
    let shape: Vec<_> = (0..random.usize(..5))
        .map(|axis| random.usize(1..if axis == 1 { 30 } else { 5 }))
        .collect();
    let count = shape.iter().product();
    let index_of = |at: usize| {
        (0..shape.len())
            .map(|axis| at / shape[axis + 1..].iter().product::<usize>() % shape[axis])
            .collect()
    };
    let mut model: Vec<(Vec<usize>, usize)> = (0..count).map(|at| (index_of(at), at)).collect();
    let buffer = stream.upload(&(0..count).map(make).collect::<Vec<_>>())?;
    let mut view = TensorView::new(&buffer, &shape)?;
    for _ in 0..random.usize(..4).min(shape.len()) {
        let [a, b] = [(); 2].map(|()| random.usize(..shape.len()));
        if random.bool() {
            view = view.transpose(a, b)?;
            model.iter_mut().for_each(|(index, _)| index.swap(a, b));
        } else {
            let start = random.usize(..=view.shape()[a] / 2);
            let range = start..random.usize(start..=view.shape()[a]);
            view = view.slice(a, range.clone())?;
            model.retain(|(index, _)| range.contains(&index[a]));
            model.iter_mut().for_each(|(index, _)| index[a] -= start);
        }
    }
    model.sort();
    let copy = view.to_contiguous(stream)?;
    assert_eq!(copy.shape(), view.shape());
    assert!(
        stream
            .download(&copy.into_buffer()?)?
            .into_iter()
            .eq(model.iter().map(|(_, at)| make(*at))),
        "seed {seed}: {view:?}"
    );
    Ok(())
}

fn random_views_copy_in_row_major_order(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    for seed in 0..150 {
        check_random_view(&stream, seed, |at| at as u8)?;
        check_random_view(&stream, seed, |at| at as i16)?;
        check_random_view(&stream, seed, |at| Complex::new(at as f32, -1.0))?;
        check_random_view(&stream, seed, |at| at as f64)?;
    }
    let buffer = stream.upload(&[1, 2])?;
    let repeated = TensorView::strided(&buffer, &[3, 2], &[0, 1], 0)?.to_contiguous(&stream)?;
    assert_eq!(stream.download(&repeated.into_buffer()?)?, [1, 2, 1, 2, 1, 2]);
    Ok(())
}

fn views_copy_with_no_compiler() -> Outcome {
    let no_compiler =
        |child: &mut std::process::Command| Ok(_ = child.env("CXX", "/nonexistent/c++"));
    isolated_with(no_compiler, || random_views_copy_in_row_major_order(&Device::cpu()?)).map(drop)
}
