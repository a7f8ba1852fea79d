//! Sums of floats and their extremes, over a whole slice and within segments.

use hipprim::{Arg, Buffer, Result, Segments, Stream, ViewMut, op};

use crate::cases::Case;
use crate::primitive::{Call, Input, Output, case, power_law, segments, values};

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

pub fn arg(len: usize) -> Vec<Case> {
    let in_rows = |len| Input { split: 1024, ..values(len) };
    let one_line: [(&str, Call); 4] = [
        ("argmax/f32/one-line", |stream, input, _| {
            hipprim::argmax(stream, &input.values.cast::<f32>()?).map(drop)
        }),
        ("argmin/f32/one-line", |stream, input, _| {
            hipprim::argmin(stream, &input.values.cast::<f32>()?).map(drop)
        }),
        ("segmented_argmax/f32/rows-of-1024", |stream, input, output| {
            let (rows, mut indices) = rows_and_folds(input, output);
            hipprim::segmented_argmax(stream, rows, &input.values.cast::<f32>()?, &mut indices)
        }),
        ("segmented_argmin/f32/rows-of-1024", |stream, input, output| {
            let (rows, mut indices) = rows_and_folds(input, output);
            hipprim::segmented_argmin(stream, rows, &input.values.cast::<f32>()?, &mut indices)
        }),
    ];
    let left_on_device = case("argmax/f32", len, 1.0, values, |stream, input, output| {
        Arg::new().max(stream, Segments::ONE, &input.values.cast::<f32>()?, &mut output.count)
    });
    let one_line = one_line
        .map(|(name, call)| case(name, len, 1.0, in_rows, call).with_peers(Default::default()));
    one_line.into_iter().chain([left_on_device.by_options()]).collect()
}

/// The input's `split` is the length of a row.
fn rows_and_folds<'a>(
    input: &Input<Buffer<u32>>,
    output: &'a mut Output,
) -> (Segments<'static>, ViewMut<'a, u32>) {
    (
        Segments::of_len(input.split),
        output.values.slice_mut(..input.values.len().div_ceil(input.split)),
    )
}

pub fn in_rows(row_len: usize, len: usize) -> [Case; 2] {
    let (rows, kind) =
        (move |len| Input { split: row_len, ..values(len) }, format!("f32/{row_len}"));
    let words = 1.0 + 1.0 / row_len as f64;
    let reduce = case(&format!("reduce_rows/{kind}"), len, words, rows, |stream, input, output| {
        let (rows, mut sums) = rows_and_folds(input, output);
        hipprim::segmented_reduce(
            stream,
            rows,
            &input.values.cast::<f32>()?,
            &mut sums.cast_mut()?,
            3.0,
            op::Sum,
        )
    });
    let scan = case(&format!("scan_rows/{kind}"), len, 2.0, rows, |stream, input, output| {
        let (values, mut sums) = (input.values.cast::<f32>()?, output.values.cast_mut()?);
        hipprim::segmented_inclusive_scan(
            stream,
            Segments::of_len(input.split),
            &values,
            &mut sums,
            op::Sum,
        )
    });
    [reduce.of_call("segmented_reduce"), scan.of_call("segmented_inclusive_scan")]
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
    cases.push(case(
        "segmented_reduce/f32/power-law",
        len,
        1.0 + 2.0 / 12.0,
        power_law,
        |stream, input, output| {
            reduce(stream, Segments::from_offsets(&input.keys), input.split - 1, input, output)
        },
    ));
    let row_lens =
        [8, 64, 256, 4096, 32_768, 1 << 20].into_iter().filter(|&row_len| row_len <= len);
    cases.extend(row_lens.flat_map(|row_len| in_rows(row_len, len)));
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
