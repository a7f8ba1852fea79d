//! The calls on runs of equal keys. Those that return buffers are timed in both of their forms.

use hipprim::{Column, Runs, op};

use crate::cases::Case;
use crate::primitive::{Call, Output, case, runs};

/// A call, the types in its name, the words that it moves for each item and for each run, and its
/// options form and one-line form.
type Forms = (&'static str, &'static str, [f64; 2], [Call; 2]);

const WITH_BUFFERS: [Forms; 3] = [
    (
        "unique",
        "u32",
        [1.0, 1.0],
        [
            |stream, input, output| {
                Runs::new().unique(stream, &input.keys, &mut output.keys, &mut output.count)
            },
            |stream, input, output| output.returned(hipprim::unique(stream, &input.keys)?, None),
        ],
    ),
    (
        "run_length_encode",
        "u32",
        [1.0, 2.0],
        [
            |stream, input, Output { keys, values, count, .. }| {
                Runs::new().lengths(stream, &input.keys, keys, values, count)
            },
            |stream, input, output| {
                let (keys, lengths) = hipprim::run_length_encode(stream, &input.keys)?;
                output.returned(keys, Some(lengths))
            },
        ],
    ),
    (
        "reduce_by_key",
        "u32+f32",
        [2.0, 2.0],
        [
            |stream, input, Output { keys, values: sums, count, .. }| {
                let (values, sums) = (&input.values.cast::<f32>()?, &mut sums.cast_mut()?);
                Runs::new().reduce(stream, &input.keys, values, keys, sums, count, op::Sum)
            },
            |stream, input, output| {
                let values = input.values.cast::<f32>()?;
                output.returned(
                    hipprim::reduce_by_key(stream, &input.keys, &values, op::Sum)?.0,
                    None,
                )
            },
        ],
    ),
];

pub fn cases(len: usize) -> Vec<Case> {
    let mut cases = vec![
        case("segment_ids/u32/16", len, 2.0, runs(16), |stream, input, output| {
            hipprim::segment_ids(stream, &input.keys, &mut output.values)
        }),
        case("segment_offsets/u32/16", len, 1.0 + 1.0 / 16.0, runs(16), |stream, input, output| {
            output.returned(
                hipprim::segment_offsets(stream, &[Column::ascending(&input.keys)])?,
                None,
            )
        }),
        case("exclusive_scan_by_key/u32+f32/16", len, 3.0, runs(16), |stream, input, output| {
            let (values, mut sums) = (input.values.cast::<f32>()?, output.values.cast_mut()?);
            hipprim::exclusive_scan_by_key(stream, &input.keys, &values, &mut sums, 3.0, op::Sum)
        }),
    ];
    for (call, types, [for_item, for_run], [by_options, one_line]) in WITH_BUFFERS {
        let of_runs = |mean_len: usize, suffix: &str, form: Call| {
            let words = for_item + for_run / mean_len as f64;
            case(&format!("{call}/{types}/{mean_len}{suffix}"), len, words, runs(mean_len), form)
        };
        cases.extend([1, 16, 4096].map(|mean_len| of_runs(mean_len, "", by_options).by_options()));
        cases.extend([1, 16, 4096].map(|mean_len| of_runs(mean_len, "-one-line", one_line)));
    }
    cases
}
