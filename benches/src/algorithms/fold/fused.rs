//! Calls that read a map over columns.

use hipprim::{Segments, map, op};

use crate::cases::Case;
use crate::functors::gpu::Forecast;
use crate::inputs::{generate, hash};
use crate::peer::Arrays;
use crate::simple::{Simple, beside_peer};

/// TPC-H's Q6, on whole columns and on views that start in the middle of a word. The numbers are whole, so that
/// their sum is exact in any order.
pub fn cases() -> impl Iterator<Item = Case> {
    let lengths = [1 << 16, 1 << 20, 1 << 24, 60_000_000].into_iter();
    lengths.flat_map(|len| [forecast("q6", len, 0), forecast("q6-view", len, 1)])
}

fn forecast(name: &str, len: usize, skipped: usize) -> Case {
    Simple::case(&format!("reduce/{name}"), len, 28, 28 * len, move |stream| {
        let days = stream.upload(&generate(skipped + len, |row| hash(row as u64) as u32 % 2526))?;
        // The discounts, quantities and prices follow each other.
        let number = |at: usize| {
            (hash(!at as u64) % [11, 50, 100_000][at.saturating_sub(skipped) / len]) as f64
        };
        let numbers = stream.upload(&generate(skipped + 3 * len, number))?;
        let (keys_in, values_in) =
            (days.slice(skipped..).as_ptr(), numbers.slice(skipped..).as_ptr());
        // SAFETY: `peers/` takes these arrays so, and the call keeps them.
        unsafe {
            beside_peer(
                stream,
                "q6",
                Arrays { keys_in, values_in, len, ..Arrays::NONE },
                1,
                move |stream, total| {
                    let [discounts, quantities, prices] = [0, 1, 2].map(|column| {
                        numbers.slice(skipped + column * len..skipped + (column + 1) * len)
                    });
                    let revenue = map(
                        (days.slice(skipped..), discounts, quantities, prices),
                        Forecast { from: 731, to: 1096 },
                    );
                    hipprim::segmented_reduce(stream, Segments::ONE, &revenue, total, 0.0, op::Sum)
                },
            )
        }
    })
    .with_peers(["q6".into(), String::new()])
    .by_options()
}
