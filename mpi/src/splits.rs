//! Finds where each rank's sorted keys must be cut, so that every rank gets back as many as it has.
//!
//! Items are ordered by key, then rank, then position, so no two tie, and equal keys need no care of
//! their own. Each cut lies in a window on every rank. A round draws pivots from the windows, counts
//! the items before each on all ranks, and keeps what lies between the two pivots around the cut.

use std::iter::zip;
use std::ops::Range;

use hipprim::bytemuck::Pod;
use hipprim::{DeviceSlice, Gather, Key, Order, Search, Stream};

use crate::error::Result;
use crate::sort::Traffic;
use crate::team::Team;

/// The pivots of a round, while that leaves each cut `FEWEST_PIVOTS`.
const PIVOTS: usize = 2048;
const FEWEST_PIVOTS: usize = 8;

/// How many items come before some point of the sorted order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    overall: usize,
    here: usize,
}

struct Cut {
    /// The items that must come before it, on all ranks.
    target: usize,
    window: Range<Place>,
}

impl Cut {
    fn is_found(&self) -> bool {
        self.window.start.overall == self.target
    }

    /// `places` must be in rising order.
    fn narrow(&mut self, places: &[Place]) {
        let after = places.partition_point(|place| place.overall <= self.target);
        let Range { start, end } = &mut self.window;
        *start = places[..after].last().map_or(*start, |&place| place.max(*start));
        *end = places.get(after).map_or(*end, |&place| place.min(*end));
    }
}

/// Which rank holds a pivot, as seen from this one.
#[derive(Clone, Copy)]
enum Pivot {
    Earlier,
    Here(usize),
    Later,
}

pub(crate) struct Splitter<'a, K> {
    pub(crate) team: &'a Team,
    pub(crate) stream: &'a Stream,
    pub(crate) sorted: &'a DeviceSlice<K>,
    pub(crate) order: Order,
}

impl<K: Key> Splitter<'_, K> {
    /// The range of its keys that goes to each rank.
    pub(crate) fn pieces(&self, traffic: &mut Traffic) -> Result<Vec<Range<usize>>> {
        let first = Place { overall: 0, here: 0 };
        let last = Place { overall: self.team.lens.iter().sum(), here: self.sorted.len() };
        let mut cuts = vec![Cut { target: 0, window: first..last }];
        for len in &self.team.lens {
            let target = cuts[cuts.len() - 1].target + len;
            let start = if target == last.overall { last } else { first };
            cuts.push(Cut { target, window: start..last });
        }
        loop {
            let mut open: Vec<&mut Cut> = cuts.iter_mut().filter(|cut| !cut.is_found()).collect();
            if open.is_empty() {
                break;
            }
            let pivots = self.draw(&open, traffic.split_rounds)?;
            let places = self.places_around(&pivots)?;
            open.iter_mut().for_each(|cut| cut.narrow(&places));
            traffic.split_rounds += 1;
            traffic.split_bytes += 8 * open.len() + (size_of::<K>() + 8) * pivots.len();
        }
        Ok(cuts.windows(2).map(|two| two[0].window.start.here..two[1].window.start.here).collect())
    }

    /// The same pivots on every rank, spread over each cut's windows as they lie in rank order.
    fn draw(&self, cuts: &[&mut Cut], round: usize) -> Result<Vec<Pivot>> {
        let lens: Vec<usize> =
            cuts.iter().map(|cut| cut.window.end.here - cut.window.start.here).collect();
        let before = self.team.agree(self.team.ranks.sums_before(&lens))?;
        // Evenly spaced pivots could all be some rank's least key.
        let mut random = fastrand::Rng::with_seed(round as u64);
        let mut pivots = Vec::new();
        for (cut, (before, len)) in zip(cuts, zip(before, lens)) {
            let Range { start, end } = cut.window;
            let width = end.overall - start.overall;
            let count = (PIVOTS / cuts.len()).max(FEWEST_PIVOTS).min(width);
            pivots.extend((0..count).map(|part| {
                let at = random.u64(..width as u64) as usize;
                match ((part * width + at) / count).checked_sub(before) {
                    None => Pivot::Earlier,
                    Some(index) if index < len => Pivot::Here(start.here + index),
                    Some(_) => Pivot::Later,
                }
            }));
        }
        Ok(pivots)
    }

    /// The places just before and just after each pivot, rising.
    fn places_around(&self, pivots: &[Pivot]) -> Result<Vec<Place>> {
        let team = self.team;
        let own_keys = team.agree(self.own_keys(pivots))?;
        let keys = team.agree(team.ranks.overlaid(&own_keys))?;
        let here = team.agree(self.count_before(pivots, &keys))?;
        let overall = team.agree(team.ranks.sums(&here))?;

        let around = |(pivot, (overall, here)): (&Pivot, (usize, usize))| {
            let own = usize::from(matches!(pivot, Pivot::Here(_)));
            [Place { overall, here }, Place { overall: overall + 1, here: here + own }]
        };
        let mut places: Vec<Place> = zip(pivots, zip(overall, here)).flat_map(around).collect();
        places.sort_unstable();
        Ok(places)
    }

    /// Zeros for the other ranks' pivots, so that the ranks' lists can be overlaid.
    fn own_keys(&self, pivots: &[Pivot]) -> hipprim::Result<Vec<K>> {
        let index = |pivot: &Pivot| if let Pivot::Here(index) = *pivot { index as i64 } else { -1 };
        let indices = self.stream.upload(&Vec::from_iter(pivots.iter().map(index)))?;
        self.computed(pivots.len(), |keys| {
            Gather::new().or(K::zeroed()).gather(self.stream, self.sorted, &indices, keys)
        })
    }

    fn count_before(&self, pivots: &[Pivot], keys: &[K]) -> hipprim::Result<Vec<usize>> {
        let Self { stream, sorted, order, .. } = *self;
        let (keys, mut search) = (stream.upload(keys)?, Search::new().order(order));
        let less: Vec<u64> =
            self.computed(keys.len(), |less| search.lower_bound(stream, sorted, &keys, less))?;
        let with_ties: Vec<u64> =
            self.computed(keys.len(), |most| search.upper_bound(stream, sorted, &keys, most))?;
        let count = |(pivot, (less, with_ties)): (&Pivot, (u64, u64))| match *pivot {
            Pivot::Earlier => less as usize,
            Pivot::Here(index) => index,
            Pivot::Later => with_ties as usize,
        };
        Ok(zip(pivots, zip(less, with_ties)).map(count).collect())
    }

    fn computed<T: Pod>(
        &self,
        len: usize,
        compute: impl FnOnce(&mut DeviceSlice<T>) -> hipprim::Result<()>,
    ) -> hipprim::Result<Vec<T>> {
        let mut output = self.stream.buffer(len)?;
        compute(&mut output)?;
        output.to_vec()
    }
}
