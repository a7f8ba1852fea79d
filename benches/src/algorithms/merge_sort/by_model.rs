//! Picks a sort's rows by modelled time. A simulated sort takes seconds for each million keys, so
//! long inputs are ranked by what a tile and a pass cost a full card.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use hipprim::{Key, MergeSortConfig, Order, Stream};
use hipprim_config::config::{Config, Sizes};
use hipprim_config::table::Row;

use super::by_timing::{changed, with_merge, with_tile_sort};
use super::workload::SortWorkload;
use crate::inputs::{FromBits, Pattern};
use crate::model::Modelled;
use crate::tuner::row;
use crate::workload::{Contender, Tunable, Workload};

/// Their numbers of levels leave each remainder by three.
const LONG_LENGTHS: [usize; 3] = [1 << 20, 1 << 24, 1 << 28];

/// The model cannot tell sorts this close apart. An H100 shaped like AMD can: it times long sorts
/// of 8- and 16-byte items about a tenth faster with a ring of 256 threads.
const TIE: f64 = 1.1;

/// Below this a block has too few tiles for a ring to overlap.
const RING_FROM: u64 = 1 << 22;

/// A larger tile must win by this much, as it leaves more of a card idle at middling lengths.
const LARGER_TILE_MARGIN: f64 = 1.02;

type Model<'a> = &'a dyn Fn(MergeSortConfig, usize) -> Result<Modelled>;

/// The rows for one size of key. Where merge-path takes over hardly depends on the values.
pub fn sort_rows<K: Key + Ord + FromBits>(stream: &Stream, verbose: bool) -> Result<Vec<Row>> {
    let alone = rows_of::<K, ()>(stream, verbose, None)?;
    let above = Some(MergeSortConfig::from_fields(&alone[0].fields).merge_path_above);
    Ok([
        alone,
        rows_of::<K, u32>(stream, verbose, above)?,
        rows_of::<K, u64>(stream, verbose, above)?,
    ]
    .concat())
}

fn rows_of<K: Key + Ord + FromBits, V: Pod + Send>(
    stream: &Stream,
    verbose: bool,
    above: Option<u64>,
) -> Result<Vec<Row>> {
    let sizes = Sizes { key: size_of::<K>(), value: size_of::<V>() };
    let model = |config: MergeSortConfig, len: usize| {
        // SAFETY: no peer has this name.
        let mut workload = unsafe {
            SortWorkload::<K, V, _>::new(stream, "", Order::Ascending, Pattern::Random, len)?
        };
        workload.set_config(config)?;
        let figures = workload.modelled(Contender::Hipprim)?;
        ensure!(workload.is_stably_sorted()?, "{config:?} gives a wrong result; please report it");
        if verbose {
            println!("{sizes:?}, {len} items: {figures:?}, {config:?}");
        }
        Ok(figures)
    };
    let mut shapes = MergeSortConfig::candidates(stream.device().arch(), sizes);
    shapes.sort_by_key(MergeSortConfig::sort_tile);
    let ring =
        shapes.iter().find(|shape| shape.stages > 1 && shape.merge_block_size == 256).copied();
    shapes.retain(|shape| shape.stages == 1);
    let mut long = for_long_inputs(&shapes, &model)?;
    long.merge_path_above = above.map_or_else(|| merge_path_above(long, &model), Ok)?;
    let (short, long_from) = for_short_inputs(long, &shapes, &model)?;
    let row = |from_len, config| row(sizes, from_len, config);
    let mut rows = vec![row(0, short), row(long_from, long)];
    if let Some(ring) = ring.filter(|_| sizes.key >= 4 && sizes.key + sizes.value >= 8) {
        let cost =
            |config| model(config, 32 * long.sort_tile()).map(|figures| figures.saturated_us);
        if cost(with_merge(long, &ring))? < TIE * cost(with_merge(long, &long))? {
            rows.push(row(RING_FROM, with_merge(long, &ring)));
        }
    }
    rows.dedup_by_key(|row| row.fields);
    Ok(rows)
}

fn for_long_inputs(shapes: &[MergeSortConfig], model: Model) -> Result<MergeSortConfig> {
    let per_item =
        |config, len| model(config, len).map(|figures| figures.saturated_us / len as f64);
    let mut tile_sorts = Vec::new();
    for &shape in shapes {
        tile_sorts.push((shape, per_item(shape, shape.sort_tile())?));
    }
    // Two passes, as the first alone would have runs of only one tile.
    let (first, first_cost) = tile_sorts[tile_sorts.len() / 2];
    let len = 32 * first.sort_tile();
    let mut merges = shapes.iter().map(|shape| with_merge(first, shape)).collect::<Vec<_>>();
    merges.sort_by_key(MergeSortConfig::merge_tile);
    merges.dedup();
    let (merge, pass_cost) = cheapest(merges.into_iter().map(|config| {
        Ok((config, (per_item(config, len)? - first_cost) / passes(first.sort_tile(), len)))
    }))?;

    let whole_sorts = tile_sorts.iter().map(|(shape, tile_cost)| {
        let costs = LONG_LENGTHS.map(|len| tile_cost + pass_cost * passes(shape.sort_tile(), len));
        Ok((with_tile_sort(merge, shape), costs.iter().sum()))
    });
    Ok(cheapest(whole_sorts)?.0)
}

/// In full passes, half of whose cost is the trip through memory, and half their three levels.
fn passes(tile: usize, len: usize) -> f64 {
    let levels = len.div_ceil(tile).next_power_of_two().ilog2();
    (f64::from(levels.div_ceil(3)) + f64::from(levels) / 3.0) / 2.0
}

/// The configs come with the smallest tile first.
fn cheapest(
    costs: impl Iterator<Item = Result<(MergeSortConfig, f64)>>,
) -> Result<(MergeSortConfig, f64)> {
    let costs = costs.collect::<Result<Vec<_>>>()?;
    let least = costs.iter().map(|&(_, cost)| cost).fold(f64::INFINITY, f64::min);
    let near_least = costs.into_iter().find(|&(_, cost)| cost <= least * LARGER_TILE_MARGIN);
    Ok(near_least.expect("there are candidates"))
}

fn odd_even(config: MergeSortConfig) -> MergeSortConfig {
    changed(config, |config| config.merge_path_above = 1 << 28)
}

/// The last power of two from 2^16 to 2^18 at which the odd-even merge is the faster.
fn merge_path_above(config: MergeSortConfig, model: Model) -> Result<u64> {
    let mut len = 1 << 17;
    while len <= 1 << 18 && model(odd_even(config), len)?.time_us < model(config, len)?.time_us {
        len *= 2;
    }
    Ok(len as u64 / 2)
}

/// A config with a small tile, and the length from which `long` is the faster.
fn for_short_inputs(
    long: MergeSortConfig,
    shapes: &[MergeSortConfig],
    model: Model,
) -> Result<(MergeSortConfig, u64)> {
    let time = |config, len| model(config, len).map(|figures| figures.time_us);
    let (short, _) = cheapest(shapes.iter().take(2).map(|shape| {
        let config = with_tile_sort(long, shape);
        Ok((config, time(config, 1 << 10)? * time(config, 1 << 13)?))
    }))?;
    // The small tile keeps the lengths that it sorts in one pass, and perhaps those of two.
    let one_pass = 8 * short.sort_tile();
    let keeps_two = time(short, 3 * one_pass)? < time(long, 3 * one_pass)?;
    let longest = if keeps_two { 8 * one_pass } else { one_pass };
    Ok((short, long.merge_path_above.min(longest as u64) + 1))
}
