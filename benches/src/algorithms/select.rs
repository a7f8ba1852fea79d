//! Benchmarks of selection and partition.

use hipprim::Select;

use super::Suite;
use crate::cases::Case;
use crate::functors::gpu::IsOdd;
use crate::inputs::{generate, hash};
use crate::primitive::{Input, LENGTHS, Output, case, random};

pub const SUITE: Suite = Suite {
    cases: || LENGTHS.into_iter().flat_map(cases).collect(),
    for_tuning: |len| cases(len).into_iter().take(1).collect(),
};

fn half_flagged(len: usize) -> Input {
    let flags = generate(len / 4, |index| hash(!index as u64) as u32 & 0x0101_0101);
    let split = flags.iter().map(|word| word.count_ones() as usize).sum();
    Input { keys: random(len), values: flags, split }
}

fn cases(len: usize) -> Vec<Case> {
    vec![
        case(
            "select/u32/half",
            len,
            1.75,
            half_flagged,
            |stream, input, Output { keys, count, .. }| {
                Select::new().select(stream, &input.keys, &input.values.cast()?, keys, count)
            },
        )
        .by_options(),
        case(
            "partition/u32/half",
            len,
            2.25,
            half_flagged,
            |stream, input, Output { keys, count, .. }| {
                Select::new().partition(stream, &input.keys, &input.values.cast()?, keys, count)
            },
        )
        .by_options(),
        case("select/u32/half-one-line", len, 1.75, half_flagged, |stream, input, output| {
            output.returned(hipprim::select(stream, &input.keys, &input.values.cast()?)?, None)
        }),
        case("partition/u32/half-one-line", len, 2.25, half_flagged, |stream, input, output| {
            // This form returns its count to the CPU, so the peer's has none to be compared with.
            output.count = stream.buffer(0)?;
            hipprim::partition(stream, &input.keys, &input.values.cast()?, &mut output.keys)
                .map(drop)
        }),
        case("select_if/u32/half", len, 1.5, half_flagged, |stream, input, output| {
            output.returned(hipprim::select_if(stream, &input.keys, IsOdd)?, None)
        }),
        case("select_if/u32/half-by-options", len, 1.5, half_flagged, |stream, input, output| {
            Select::new().select_if(stream, &input.keys, &mut output.keys, &mut output.count, IsOdd)
        })
        .by_options(),
        case("select_indices/u32/half", len, 0.75, half_flagged, |stream, input, output| {
            output.returned(hipprim::select_indices(stream, &input.values.cast::<u8>()?)?, None)
        }),
        case("partition_if/u32/half", len, 2.0, half_flagged, |stream, input, output| {
            hipprim::partition_if(stream, &input.keys, &mut output.keys, IsOdd).map(drop)
        }),
    ]
}
