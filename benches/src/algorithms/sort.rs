//! Benchmarks of the sort that picks its own method, beside the peer's radix sort, and of columns.

use bytemuck::Pod;
use hipprim::{Column, Key, Order};

use super::Suite;
use super::merge_sort::workload::SortWorkload;
use crate::cases::{Case, LARGE, length_name};
use crate::inputs::{FromBits, Pattern, generate, hash};
use crate::workload::Simple;

pub const SUITE: Suite = Suite { cases, tune: |_| Ok(None) };

fn cases() -> Vec<Case> {
    use Pattern::{Bell, Below2To20, Equal, Hot, Outlier, Random, SixteenKeys, Skewed, Sorted};
    let mut cases = Vec::new();
    for len in [1 << 18, 1 << 20, 1 << 22, 1 << 23, 1 << 24, 1 << 28] {
        cases.extend([
            case::<u32, ()>("u32", Random, len),
            case::<u64, ()>("u64", Random, len),
            case::<u32, u32>("u32+u32", Random, len),
            case::<u64, u64>("u64+u64", Random, len),
            case::<u8, ()>("u8", Random, len),
            case::<u16, ()>("u16", Random, len),
            case::<u16, u32>("u16+u32", Random, len),
        ]);
    }
    for len in LARGE {
        cases.extend([
            case::<u64, u32>("u64+u32", Random, len),
            // The peer is told which bits vary.
            case::<u64, u32>("u64+u32:20", Below2To20, len),
            case::<f32, ()>("f32", Bell, len),
            case::<f32, u32>("f32+u32", Bell, len),
            columns(len),
        ]);
        for pattern in [Sorted, Equal, SixteenKeys, Skewed, Outlier, Hot] {
            cases.extend([
                case::<u32, ()>("u32", pattern, len),
                case::<u64, u64>("u64+u64", pattern, len),
            ]);
        }
    }
    cases
}

fn case<K: Key + FromBits, V: Pod + Send>(
    types: &'static str,
    pattern: Pattern,
    len: usize,
) -> Case {
    Case {
        name: format!("fastest/{types}/{}/{}", pattern.name(), length_name(len)),
        len,
        item_bytes: size_of::<K>() + size_of::<V>(),
        peer_names: [format!("merge {types}"), format!("radix {types}")],
        prepare: Box::new(move |stream| {
            // SAFETY: `cases` names each case's types as `peers/` does.
            let workload = unsafe {
                SortWorkload::<K, V, _>::new(stream, types, Order::Ascending, pattern, len)?
            };
            Ok(Box::new(workload.by_fastest()?))
        }),
    }
}

fn columns(len: usize) -> Case {
    Simple::case("argsort_columns/u8+u16+u32/random", len, 12, 11 * len, move |stream| {
        let row = |index: usize| hash(index as u64);
        let first = stream.upload(&generate(len, |index| (row(index) >> 56) as u8))?;
        let second = stream.upload(&generate(len, |index| (row(index) >> 32) as u16))?;
        let third = stream.upload(&generate(len, |index| row(index) as u32))?;
        let (stream, mut rows) = (stream.clone(), stream.zeros::<u32>(len)?);
        let sort = move || {
            let columns =
                [Column::ascending(&first), Column::ascending(&second), Column::ascending(&third)];
            Ok(hipprim::argsort_columns(&stream, &columns, &mut rows)?)
        };
        Ok((Box::new(sort), None))
    })
}
