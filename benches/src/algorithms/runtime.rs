//! Benchmarks of what surrounds the algorithms: fills, copies and allocations. Lengths count bytes.

use anyhow::Result;
use bytemuck::Pod;
use hipprim::Stream;

use super::Suite;
use crate::cases::Case;
use crate::inputs::payload;
use crate::simple::{Job, Simple};

pub const SUITE: Suite = Suite { cases, for_tuning: |_| Vec::new() };

const BYTES: usize = 1 << 30;

fn case(name: &str, bytes: usize, prepare: fn(&Stream) -> Result<Job>) -> Case {
    Simple::case(name, bytes, 1, bytes, move |stream| Ok((prepare(stream)?, None)))
}

fn fill<T: Pod>(stream: &Stream) -> Result<Job> {
    let (stream, mut output) = (stream.clone(), stream.zeros::<T>(BYTES / size_of::<T>())?);
    Ok(Box::new(move || Ok(stream.fill(&mut output, payload(0))?)))
}

/// With its memory kept, a new buffer costs only the runtime's own clearing: the card's write speed.
fn zeros<const LEN: usize>(stream: &Stream) -> Result<Job> {
    let stream = stream.clone();
    Ok(Box::new(move || Ok(stream.zeros::<u8>(LEN).map(drop)?)))
}

fn upload<const LEN: usize>(stream: &Stream) -> Result<Job> {
    let (stream, host) = (stream.clone(), vec![1u8; LEN]);
    Ok(Box::new(move || Ok(stream.upload(&host).map(drop)?)))
}

fn download<const LEN: usize>(stream: &Stream) -> Result<Job> {
    let device = stream.zeros::<u8>(LEN)?;
    Ok(Box::new(move || Ok(device.to_vec().map(drop)?)))
}

fn cases() -> Vec<Case> {
    vec![
        case("fill/1B", BYTES, fill::<u8>),
        case("fill/3B", BYTES, fill::<[u8; 3]>),
        case("fill/4B", BYTES, fill::<u32>),
        case("fill/12B", BYTES, fill::<[u32; 3]>),
        case("fill/101B", BYTES, fill::<[u8; 101]>),
        case("fill/4000B", BYTES, fill::<[u32; 1000]>),
        case("zeros", BYTES, zeros::<BYTES>),
        case("zeros", 4 << 20, zeros::<{ 4 << 20 }>),
        case("upload/pinned", BYTES, |stream| {
            let (host, mut device) = (stream.pinned_zeros::<u8>(BYTES)?, stream.zeros(BYTES)?);
            Ok(Box::new(move || Ok(device.copy_from_pinned(&host, ..)?)))
        }),
        case("download/pinned", BYTES, |stream| {
            let (mut host, device) = (stream.pinned_zeros::<u8>(BYTES)?, stream.zeros(BYTES)?);
            Ok(Box::new(move || Ok(device.copy_to_pinned(&mut host, ..)?)))
        }),
        case("upload/pageable", 64 << 20, upload::<{ 64 << 20 }>),
        case("upload/pageable", BYTES, upload::<BYTES>),
        case("download/pageable", 64 << 20, download::<{ 64 << 20 }>),
        case("download/pageable", BYTES, download::<BYTES>),
    ]
}
