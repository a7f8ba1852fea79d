//! The merge sort, beside both of the peer's sorts.

use bytemuck::Pod;
use hipprim::{Comparator, Key, MergeSort};

use super::workload::{Pairs, SortWorkload};
use crate::cases::{Case, Extent, LARGE, POWERS};
use crate::functors::gpu;
use crate::inputs::{ByBoth, FromBits, Pattern, TwoFields};

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    cases.extend(all_sorts::<u32, ()>("u32"));
    cases.extend(all_sorts::<u64, ()>("u64"));
    cases.extend(all_sorts::<u32, u32>("u32+u32"));
    cases.extend(all_sorts::<u64, u64>("u64+u64"));
    for len in LARGE {
        cases.extend([
            random::<f32, ()>("f32", len),
            random::<f64, ()>("f64", len),
            of_structs::<TwoFields>("struct", ByBoth, len),
            of_structs::<gpu::TwoFields>("rust-struct", gpu::ByBoth, len),
        ]);
    }
    cases.push(random::<u32, [u32; 8]>("u32+32B", 1 << 24));
    cases.push(random::<u32, [u32; 32]>("u32+128B", 1 << 24));
    cases
}

pub fn for_tuning(len: usize) -> Vec<Case> {
    fn with_each_value<K: Key + FromBits>(types: [&'static str; 3], len: usize) -> [Case; 3] {
        [
            random::<K, ()>(types[0], len),
            random::<K, u32>(types[1], len),
            random::<K, u64>(types[2], len),
        ]
    }
    let by_key = [
        with_each_value::<u8>(["u8", "u8+u32", "u8+u64"], len),
        with_each_value::<u16>(["u16", "u16+u32", "u16+u64"], len),
        with_each_value::<u32>(["u32", "u32+u32", "u32+u64"], len),
        with_each_value::<u64>(["u64", "u64+u32", "u64+u64"], len),
    ];
    by_key.into_iter().flatten().collect()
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
        .map(move |(pattern, extent, len)| of_numbers::<K, V>(types, pattern, extent, len))
}

fn random<K: Key + FromBits, V: Pod + Send>(types: &'static str, len: usize) -> Case {
    of_numbers::<K, V>(types, Pattern::Random, Extent::Whole, len)
}

fn of_numbers<K: Key + FromBits, V: Pod + Send>(
    types: &'static str,
    pattern: Pattern,
    extent: Extent,
    len: usize,
) -> Case {
    let name = format!("sort/{types}/{}{}", pattern.name(), extent.suffix());
    let call = match (extent, size_of::<V>()) {
        (Extent::OnePercent, _) => "",
        (_, 0) => "merge_sort",
        _ => "merge_sort_pairs",
    };
    Case::new(&name, len, size_of::<K>() + size_of::<V>(), move |stream| {
        let (hundredth, first) = (stream.upload(&[len as u64 / 100])?, extent.first_item());
        let workload = SortWorkload::<K, V>::new(
            stream,
            pattern,
            len,
            move |stream, Pairs { keys, values }| {
                let (keys, values) = (&mut keys.slice_mut(first..), &mut values.slice_mut(first..));
                match call {
                    "merge_sort" => hipprim::merge_sort(stream, keys),
                    "merge_sort_pairs" => hipprim::merge_sort_pairs(stream, keys, values),
                    _ => MergeSort::new().len_from(&hundredth).pairs(stream, keys, values),
                }
            },
        )?;
        // SAFETY: each caller names its types as `peers/` does.
        Ok(Box::new(unsafe { workload.beside_sorts(types)? }))
    })
    .with_peers(["merge", "radix"].map(|sort| extent.peer_name(format!("{sort} {types}"))))
    .of_call(call)
}

fn of_structs<K: FromBits>(
    name: &str,
    order: impl Comparator<K> + Copy + 'static,
    len: usize,
) -> Case {
    Case::new(&format!("sort/{name}/random"), len, size_of::<K>(), move |stream| {
        let workload =
            SortWorkload::<K, ()>::new(stream, Pattern::Random, len, move |stream, pairs| {
                MergeSort::new().order(order).keys(stream, &mut pairs.keys)
            })?;
        // SAFETY: both structs have the layout and the order of the peer's.
        Ok(Box::new(unsafe { workload.beside_sorts("struct")? }))
    })
    .with_peers(["merge struct".into(), String::new()])
    .by_options()
}
