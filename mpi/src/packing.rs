//! Which items travel in which round of an exchange.
//!
//! Round `t` of `n` takes the `t`th `n`th of every piece. So no rank sends or receives much more than
//! an `n`th of its items in a round, however unevenly the pieces fall.

use std::ops::Range;

use hipprim::{Buffer, DeviceSlice, Result, Scan, Scatter, Segments, Stream, op};

/// One direction of an exchange.
pub(crate) struct Packing {
    /// A piece of the array for each rank. This rank's own does not travel, and is empty.
    pieces: Vec<Range<usize>>,
    rounds: usize,
    /// A round's indices rise by one, but at these places, where they move by these steps.
    places: Buffer<u64>,
    steps: Buffer<u64>,
}

impl Packing {
    pub(crate) fn new(
        stream: &Stream,
        pieces: &[Range<usize>],
        own_rank: usize,
        rounds: usize,
    ) -> Result<Self> {
        let mut pieces = pieces.to_vec();
        pieces[own_rank] = 0..0;
        let (mut places, mut steps) = (Vec::new(), Vec::new());
        for round in 0..rounds {
            let (mut place, mut last_index) = (0, 0);
            for part in parts(&pieces, round, rounds) {
                // The scatter skips an index that is out of range.
                places.push(if part.is_empty() { u64::MAX } else { place });
                steps.push((part.start as u64).wrapping_sub(last_index));
                place += part.len() as u64;
                last_index = part.last().map_or(last_index, |index| index as u64);
            }
        }
        Ok(Self { pieces, rounds, places: stream.upload(&places)?, steps: stream.upload(&steps)? })
    }

    /// The items for each rank.
    pub(crate) fn counts(&self, round: usize) -> impl Iterator<Item = usize> {
        parts(&self.pieces, round, self.rounds).map(|part| part.len())
    }

    pub(crate) fn len(&self, round: usize) -> usize {
        self.counts(round).sum()
    }

    /// Queues the indices of a round's items, so that one kernel moves them however many ranks there are.
    pub(crate) fn write_indices(
        &self,
        stream: &Stream,
        round: usize,
        indices: &mut DeviceSlice<u64>,
    ) -> Result<()> {
        let own = round * self.pieces.len()..(round + 1) * self.pieces.len();
        stream.fill(indices, 1)?;
        let (steps, places) = (self.steps.slice(own.clone()), self.places.slice(own));
        Scatter::new().skip_out_of_range().scatter(stream, &steps, &places, indices)?;
        Scan::new().inclusive_in_place(stream, Segments::ONE, indices, op::Sum)
    }
}

fn parts(
    pieces: &[Range<usize>],
    round: usize,
    rounds: usize,
) -> impl Iterator<Item = Range<usize>> {
    pieces.iter().map(move |piece| {
        let edge = |round: usize| (piece.len() as u128 * round as u128 / rounds as u128) as usize;
        piece.start + edge(round)..piece.start + edge(round + 1)
    })
}

#[test]
fn the_rounds_of_a_huge_piece_tile_it() {
    let (piece, rounds) = (7..7 + (5 << 40), 1 << 20);
    let part = |round| parts(std::slice::from_ref(&piece), round, rounds).next().unwrap();
    assert_eq!((part(0).start, part(rounds - 1).end), (piece.start, piece.end));
    assert_eq!((part(12_345).end, part(12_345).len()), (part(12_346).start, 5 << 20));
}
