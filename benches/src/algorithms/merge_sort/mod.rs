//! The merge sort's benchmarks and tuning.

mod by_model;
mod by_timing;
pub mod workload;

use anyhow::Result;
use bytemuck::Pod;
use hipprim::{Comparator, Key, MergeSortConfig, Order};
use hipprim_config::config::Config;
use hipprim_config::table::Section;

use self::workload::SortWorkload;
use super::Suite;
use crate::cases::{Case, Extent, LARGE, POWERS, length_name};
use crate::inputs::{ByBoth, FromBits, Pattern, TwoFields};
use crate::model;
use crate::tuner::Tuner;

pub const SUITE: Suite = Suite { cases, tune };

fn tune(tuner: &Tuner) -> Result<Option<Section>> {
    let rows = if model::card().is_some() {
        use by_model::sort_rows;
        let by_key = [sort_rows::<u8>, sort_rows::<u16>, sort_rows::<u32>, sort_rows::<u64>];
        by_key
            .iter()
            .map(|rows| rows(&tuner.stream, tuner.options.verbose))
            .collect::<Result<_>>()?
    } else {
        use by_timing::sort_rows;
        // SAFETY: each name is the peers' for those types, if they have one.
        unsafe {
            vec![
                sort_rows::<u32, ()>(tuner, "u32")?,
                sort_rows::<u32, u32>(tuner, "u32+u32")?,
                sort_rows::<u32, u64>(tuner, "u32+u64")?,
                sort_rows::<u64, ()>(tuner, "u64")?,
                sort_rows::<u64, u32>(tuner, "u64+u32")?,
                sort_rows::<u64, u64>(tuner, "u64+u64")?,
            ]
        }
    };
    Ok(Some(Section { algorithm: MergeSortConfig::ALGORITHM, rows: rows.concat().into() }))
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    cases.extend(all_sorts::<u32, ()>("u32"));
    cases.extend(all_sorts::<u64, ()>("u64"));
    cases.extend(all_sorts::<u32, u32>("u32+u32"));
    cases.extend(all_sorts::<u64, u64>("u64+u64"));
    let (order, random, whole) = (Order::Ascending, Pattern::Random, Extent::Whole);
    for len in LARGE {
        cases.push(sort::<f32, (), _>("f32", order, random, whole, len));
        cases.push(sort::<f64, (), _>("f64", order, random, whole, len));
    }
    cases.push(sort::<u32, [u32; 8], _>("u32+32B", order, random, whole, 1 << 24));
    cases.push(sort::<u32, [u32; 32], _>("u32+128B", order, random, whole, 1 << 24));
    cases.extend(LARGE.map(|len| sort::<TwoFields, (), _>("struct", ByBoth, random, whole, len)));
    cases
}

fn all_sorts<K: Key + FromBits, V: Pod + Send>(types: &'static str) -> impl Iterator<Item = Case> {
    let random = POWERS
        .into_iter()
        .chain([1 << 14, 65_537, 1 << 18, 10_000_000, 100_000_000, 1 << 27])
        .map(|len| (Pattern::Random, len));
    let others =
        Pattern::ALL.into_iter().skip(1).flat_map(|pattern| LARGE.map(|len| (pattern, len)));
    random
        .chain(others)
        .map(|(pattern, len)| (pattern, Extent::Whole, len))
        .chain(
            Extent::PARTS
                .into_iter()
                .flat_map(|extent| LARGE.map(|len| (Pattern::Random, extent, len))),
        )
        .map(move |(pattern, extent, len)| {
            sort::<K, V, _>(types, Order::Ascending, pattern, extent, len)
        })
}

fn sort<K: FromBits, V: Pod + Send, C: Comparator<K> + Copy + 'static>(
    types: &'static str,
    order: C,
    pattern: Pattern,
    extent: Extent,
    len: usize,
) -> Case {
    Case {
        name: format!("sort/{types}/{}{}/{}", pattern.name(), extent.suffix(), length_name(len)),
        len,
        item_bytes: size_of::<K>() + size_of::<V>(),
        peer_names: [format!("merge {types}"), format!("radix {types}")]
            .map(|name| extent.peer_name(name)),
        prepare: Box::new(move |stream| {
            // SAFETY: `cases` names each case's types as `peers/` does.
            Ok(Box::new(unsafe {
                SortWorkload::<K, V, C>::new(stream, types, order, pattern, len)?.on(extent)
            }))
        }),
    }
}
