//! Benchmarks of the calls that treat each item on its own.

use hipprim::Segments;

use super::Suite;
use crate::cases::Case;
use crate::functors::gpu::{Scale, Scramble};
use crate::inputs::generate;
use crate::primitive::{Call, Input, LENGTHS, case, floats, power_law, random, segments, values};

pub const SUITE: Suite =
    Suite { cases: || LENGTHS.into_iter().flat_map(cases).collect(), for_tuning: cases };

/// Items, and indices that name each of them once, far from the index before.
fn shuffled(len: usize) -> Input {
    let scattered = |index: usize| {
        let mixed = index.wrapping_mul(0x9e37_79b9) % len;
        (mixed ^ (mixed >> (len.ilog2() / 2))).wrapping_mul(0x85eb_ca6b) % len
    };
    Input { keys: random(len), values: generate(len, |index| scattered(index) as u32), split: 0 }
}

fn cases(len: usize) -> Vec<Case> {
    let two_columns = |len| Input { keys: floats(len), ..values(len) };
    let expand: Call = |stream, input, output| {
        hipprim::expand(stream, Segments::from_offsets(&input.keys), &mut output.values)
    };
    vec![
        case("expand/u32/8", len, 1.125, segments(Some(8)), expand),
        case("expand/u32/skewed", len, 1.0, segments(None), expand),
        case("expand/u32/power-law", len, 1.09, power_law, expand),
        case(
            "fill/u32",
            len,
            1.0,
            |_| values(0),
            |stream, _, output| stream.fill(&mut output.values, 7),
        ),
        case(
            "sequence/u32",
            len,
            1.0,
            |_| values(0),
            |stream, _, output| hipprim::sequence(stream, &mut output.values),
        ),
        case("gather/u32/random", len, 3.0, shuffled, |stream, input, output| {
            hipprim::gather(stream, &input.keys, &input.values, &mut output.keys)
        }),
        case("scatter/u32/random", len, 3.0, shuffled, |stream, input, output| {
            hipprim::scatter(stream, &input.keys, &input.values, &mut output.keys)
        }),
        case("transform/f32", len, 2.0, values, |stream, input, output| {
            hipprim::transform(
                stream,
                &input.values.cast()?,
                &mut output.values.cast_mut()?,
                Scale(2.0),
            )
        }),
        case("zip_transform/f32", len, 3.0, two_columns, |stream, input, output| {
            let (x, y) = (input.keys.cast()?, input.values.cast()?);
            hipprim::zip_transform(stream, &x, &y, &mut output.values.cast_mut()?, Scale(2.0))
        }),
        case(
            "tabulate/u32",
            len,
            1.0,
            |_| values(0),
            |stream, _, output| hipprim::tabulate::<u32, _>(stream, &mut output.values, Scramble),
        ),
    ]
}
