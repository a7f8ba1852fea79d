//! The list of benchmarks. Names read `sort/u32+u32/random/2^24` and `scan/i32+f32/16/2^28`.

use anyhow::{Context, Result};
use bytemuck::Pod;
use hipprim::{Backend, Comparator, Device, Key, Operator, Order, Stream, op};

use crate::inputs::{ByBoth, FromBits, Pattern, TwoFields};
use crate::peer;
use crate::scan_workload::ScanWorkload;
use crate::sort_workload::SortWorkload;
use crate::workload::{Contender, Workload};

type Prepare = dyn Fn(&Stream) -> Result<Box<dyn Workload>>;

pub struct Case {
    pub name: String,
    pub len: usize,
    item_bytes: usize,
    /// The names of the peer's call and of its radix sort.
    peer_names: [String; 2],
    pub prepare: Box<Prepare>,
}

impl Case {
    /// hipprim first.
    pub fn contenders(&self, device: &Device) -> Vec<Contender> {
        let peers = self.peer_names.iter().zip([Contender::Peer, Contender::Radix]);
        let peers = peers
            .filter(|(name, _)| peer::exists(device.backend(), name))
            .map(|(_, contender)| contender);
        [Contender::Hipprim].into_iter().chain(peers).chain([Contender::Copy]).collect()
    }

    /// The workload, once the peers have been seen to agree with hipprim on it.
    pub fn checked(&self, stream: &Stream) -> Result<Box<dyn Workload>> {
        let mut workload = (self.prepare)(stream)?;
        workload.check(&self.contenders(stream.device())).with_context(|| self.name.clone())?;
        Ok(workload)
    }
}

const POWERS: [usize; 6] = [1 << 10, 1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28];
const LARGE: [usize; 2] = [1 << 24, 1 << 28];

/// Whether the input, its copies and everybody's scratch fit. The host is too slow for long inputs.
pub fn fits(device: &Device, len: usize, item_bytes: usize) -> bool {
    (7 * len * item_bytes) as u64 <= device.memory_bytes()
        && (device.backend() != Backend::Host || len <= 1 << 20)
}

/// The cases that `device` can run.
pub fn for_device(device: &Device) -> Vec<Case> {
    let mut cases = Vec::new();
    cases.extend(all_sorts::<u32, ()>("u32"));
    cases.extend(all_sorts::<u64, ()>("u64"));
    cases.extend(all_sorts::<u32, u32>("u32+u32"));
    cases.extend(all_sorts::<u64, u64>("u64+u64"));
    for len in LARGE {
        cases.push(sort::<f32, (), _>("f32", Order::Ascending, Pattern::Random, len));
        cases.push(sort::<f64, (), _>("f64", Order::Ascending, Pattern::Random, len));
    }
    cases.push(sort::<u32, [u32; 8], _>("u32+32B", Order::Ascending, Pattern::Random, 1 << 24));
    cases.push(sort::<u32, [u32; 32], _>("u32+128B", Order::Ascending, Pattern::Random, 1 << 24));
    cases.push(sort::<TwoFields, (), _>("struct", ByBoth, Pattern::Random, 1 << 24));
    cases.extend(all_scans::<i32, f32>("i32+f32"));
    cases.extend(all_scans::<i64, f64>("i64+f64"));
    cases.retain(|case| fits(device, case.len, case.item_bytes));
    cases
}

fn length_name(len: usize) -> String {
    if len.is_power_of_two() {
        format!("2^{}", len.ilog2())
    } else {
        format!("10^{}", len.ilog10())
    }
}

fn all_sorts<K: Key + FromBits, V: Pod + Send>(types: &'static str) -> impl Iterator<Item = Case> {
    let random = POWERS
        .into_iter()
        .chain([10_000_000, 100_000_000, 1 << 27])
        .map(|len| (Pattern::Random, len));
    let others =
        Pattern::ALL.into_iter().skip(1).flat_map(|pattern| LARGE.map(|len| (pattern, len)));
    random
        .chain(others)
        .map(move |(pattern, len)| sort::<K, V, _>(types, Order::Ascending, pattern, len))
}

fn sort<K: FromBits, V: Pod + Send, C: Comparator<K> + Copy + 'static>(
    types: &'static str,
    order: C,
    pattern: Pattern,
    len: usize,
) -> Case {
    Case {
        name: format!("sort/{types}/{}/{}", pattern.name(), length_name(len)),
        len,
        item_bytes: size_of::<K>() + size_of::<V>(),
        peer_names: [format!("merge {types}"), format!("radix {types}")],
        prepare: Box::new(move |stream| {
            // SAFETY: `for_device` names each case's types as `peers/` does.
            Ok(Box::new(unsafe {
                SortWorkload::<K, V, C>::new(stream, types, order, pattern, len)?
            }))
        }),
    }
}

fn all_scans<K: Key + FromBits, V: Pod + Send + From<i16>>(
    types: &'static str,
) -> impl Iterator<Item = Case>
where
    op::Sum: Operator<V, Output = V>,
{
    let short = POWERS.map(|len| (Some(16), len));
    let long = POWERS[3..].iter().copied().flat_map(|len| [(Some(4096), len), (None, len)]);
    short.into_iter().chain(long).map(move |(mean_segment, len)| Case {
        name: format!(
            "scan/{types}/{}/{}",
            mean_segment.map_or("one".into(), |mean: usize| mean.to_string()),
            length_name(len)
        ),
        len,
        item_bytes: size_of::<K>() + size_of::<V>(),
        peer_names: [format!("sum {types}"), String::new()],
        prepare: Box::new(move |stream| {
            // SAFETY: as for the sorts.
            Ok(Box::new(unsafe { ScanWorkload::<K, V>::new(stream, types, mean_segment, len)? }))
        }),
    })
}
