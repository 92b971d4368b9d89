//! Uploads and downloads of every size that has a method of its own.

use crate::start;
use anywarp::{ConflictPolicy, Device, ErrorKind, StreamOptions};
use anywarp_suite::scripted::Scripted;
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, gate, isolated};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; every_size_arrives_whole, upload_is_done_with_its_slice_and_never_waits);
    // The CPU needs no chunks, so this is what tries them where there is no GPU.
    suite.test("transfers::every_size_arrives_whole::scripted", || {
        let device = Scripted::default();
        device.wander(1);
        every_size_arrives_whole(device.context()?.device())?;
        assert_eq!(device.breaches(), [""; 0]);
        Ok(())
    });
}

fn every_size_arrives_whole(device: &Device) -> Outcome {
    let (stream, mut random) =
        (anywarp::Context::new(device)?.new_stream()?, fastrand::Rng::with_seed(7));
    let mut pattern = vec![0u8; 1_000_003];
    random.fill(&mut pattern);
    let all = pattern.repeat(36);
    let edges = [1, 1 << 16, 1 << 18, 1 << 20, 5 << 20].into_iter().flat_map(|at| at - 1..=at + 1);
    for len in edges.chain([(33 << 20) + 5]) {
        let bytes = &all[random.usize(..4096)..][..len];
        let mut buffer = stream.alloc_filled(7u8, len + 2)?;
        stream.upload_into(bytes, &mut *buffer.slice_mut(1..=len)?)?;
        let mut back = vec![9; len + 4];
        stream.download_into(&buffer, &mut back[1..len + 3])?;
        assert!(back[2..len + 2] == *bytes, "{len} bytes");
        assert_eq!([&back[..2], &back[len + 2..]], [[9, 7], [7, 9]]);
        let mut pinned = stream.context().alloc_pinned(len)?;
        stream.upload_into(bytes, &mut pinned)?;
        assert!(*pinned.read()? == *bytes, "{len} bytes");
        // No chunk holds a whole number of these.
        let triples = bytes.as_chunks::<3>().0;
        assert!(
            stream.download(&stream.upload(triples)?)?.as_flattened() == triples.as_flattened()
        );
    }
    Ok(())
}

fn upload_is_done_with_its_slice_and_never_waits(device: &Device) -> Outcome {
    let body = || {
        let (stream, _) = start(device)?;
        let context = stream.context();
        let refusing =
            context.new_stream_with(StreamOptions::new().on_conflict(ConflictPolicy::Refuse))?;
        for len in [4, 1 << 12, 1 << 16, 1 << 20, 3 << 20] {
            let (mut plain, mut pinned) = (vec![0u8; len], context.alloc_pinned(len)?);
            let (mut managed, mut buffer) = (context.alloc_managed(len)?, stream.alloc_zeros(len)?);
            for slice in [&mut plain[..], &mut pinned.write()?, &mut managed.write()?] {
                slice.fill(1);
                let gate = gate(&stream)?;
                let token = stream.upload_into(slice, &mut buffer)?;
                slice.fill(2);
                assert_fails(refusing.upload_into(slice, &mut buffer), ErrorKind::NotReady, &[]);
                assert!(!token.is_complete()?, "{len} bytes waited for the stream");
                drop(gate);
                assert!(stream.download(&buffer)? == vec![1; len], "{len} bytes");
                // An idle stream may take another way. The end is what a device would read last.
                stream.upload_into(slice, &mut buffer)?;
                slice[len - 1] = 3;
                assert!(stream.download(&buffer)? == vec![2; len], "{len} bytes");
            }
        }
        Ok(())
    };
    isolated(body).map(drop)
}
