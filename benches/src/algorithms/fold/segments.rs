//! Sums of floats, over a whole slice and within segments.

use hipprim::{Buffer, Result, Segments, Stream, op};

use crate::cases::Case;
use crate::primitive::{Input, Output, case, segments, values};

pub fn whole(len: usize) -> Vec<Case> {
    vec![
        case("inclusive_scan/f32", len, 2.0, values, |stream, input, output| {
            let (values, mut sums) = (input.values.cast::<f32>()?, output.values.cast_mut()?);
            hipprim::inclusive_scan(stream, &values, &mut sums, op::Sum)
        }),
        case("exclusive_scan/f32", len, 2.0, values, |stream, input, output| {
            let (values, mut sums) = (input.values.cast::<f32>()?, output.values.cast_mut()?);
            hipprim::exclusive_scan(stream, &values, &mut sums, 3.0, op::Sum)
        }),
        case("reduce/f32", len, 1.0, values, |stream, input, output| {
            reduce(stream, Segments::ONE, 1, input, output)
        })
        .by_options(),
        case("reduce/f32/one-line", len, 1.0, values, |stream, input, _| {
            hipprim::reduce(stream, &input.values.cast::<f32>()?, 3.0, op::Sum).map(drop)
        })
        .with_peers(Default::default()),
    ]
}

fn reduce(
    stream: &Stream,
    segments: Segments,
    count: usize,
    input: &Input<Buffer<u32>>,
    output: &mut Output,
) -> Result<()> {
    let (values, mut sums) = (input.values.cast::<f32>()?, output.values.slice_mut(..count));
    hipprim::segmented_reduce(stream, segments, &values, &mut sums.cast_mut()?, 3.0, op::Sum)
}

pub fn in_segments(len: usize) -> Vec<Case> {
    let mut cases = vec![case(
        "segmented_exclusive_scan/f32/skewed",
        len,
        2.0,
        segments(None),
        |stream, input, output| {
            let (values, mut sums) = (input.values.cast::<f32>()?, output.values.cast_mut()?);
            hipprim::segmented_exclusive_scan(
                stream,
                Segments::from_offsets(&input.keys),
                &values,
                &mut sums,
                3.0,
                op::Sum,
            )
        },
    )];
    for each_len in [Some(8), Some(256), Some(1 << 20), None] {
        let kind = each_len.map_or("skewed".into(), |len| len.to_string());
        let offsets = each_len.map_or(0.0, |len| 1.0 / len as f64);
        let name = format!("segmented_inclusive_scan/f32/{kind}");
        cases.push(case(&name, len, 2.0 + offsets, segments(each_len), |stream, input, output| {
            let (values, mut sums) = (input.values.cast::<f32>()?, output.values.cast_mut()?);
            let segments = Segments::from_offsets(&input.keys);
            hipprim::segmented_inclusive_scan(stream, segments, &values, &mut sums, op::Sum)
        }));
        let (name, words) = (format!("segmented_reduce/f32/{kind}"), 1.0 + 2.0 * offsets);
        cases.push(case(&name, len, words, segments(each_len), |stream, input, output| {
            reduce(stream, Segments::from_offsets(&input.keys), input.split - 1, input, output)
        }));
    }
    cases
}
