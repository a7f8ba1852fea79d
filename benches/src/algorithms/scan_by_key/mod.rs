//! The scan's benchmarks and tuning.

mod workload;

use anyhow::Result;
use bytemuck::Pod;
use hipprim::{Key, Operator, ScanByKey, ScanByKeyConfig, op};
use hipprim_config::config::{Config, Sizes};
use hipprim_config::table::{Row, Section};

use self::workload::ScanWorkload;
use super::Suite;
use crate::cases::{Case, Extent, LARGE, POWERS, length_name};
use crate::inputs::FromBits;
use crate::model;
use crate::tuner::Tuner;
use crate::workload::Workload;

pub const SUITE: Suite = Suite {
    cases: || all_scans::<i32, f32>("i32+f32").chain(all_scans::<i64, f64>("i64+f64")).collect(),
    tune,
};

fn tune(tuner: &Tuner) -> Result<Option<Section>> {
    // The model leaves out the look-back's waits, so it cannot rank scans.
    if model::card().is_some() {
        return Ok(None);
    }
    // SAFETY: each name is the peers' for those types.
    let rows = unsafe {
        [scan_rows::<i32, f32>(tuner, "i32+f32")?, scan_rows::<i64, f64>(tuner, "i64+f64")?]
    };
    Ok(Some(Section { algorithm: ScanByKeyConfig::ALGORITHM, rows: rows.concat().into() }))
}

/// # Safety
///
/// As for `ScanWorkload::new`.
unsafe fn scan_rows<K: Key + FromBits, V: Pod + Send + From<i16>>(
    tuner: &Tuner,
    types: &str,
) -> Result<Vec<Row>>
where
    op::Sum: Operator<V, Output = V>,
{
    let (arch, sizes) =
        (tuner.stream.device().arch(), Sizes { key: size_of::<K>(), value: size_of::<V>() });
    let default = |len| ScanByKey::new().default_config::<K, V>(op::Sum, len, arch);
    tuner.rows(&format!("sum {types}"), sizes, default, |len, best, contenders| {
        // Long segments are the hard case: they make the look-back count.
        // SAFETY: passed on to the caller.
        let mut workload =
            unsafe { ScanWorkload::<K, V>::new(&tuner.stream, types, Some(len / 16), len)? };
        workload.check(contenders)?;
        tuner.fastest(&mut workload, best, ScanByKeyConfig::candidates(arch, sizes))
    })
}

fn all_scans<K: Key + FromBits, V: Pod + Send + From<i16>>(
    types: &'static str,
) -> impl Iterator<Item = Case>
where
    op::Sum: Operator<V, Output = V>,
{
    let short = POWERS.map(|len| (Some(16), len));
    let long = POWERS[3..].iter().copied().flat_map(|len| [(Some(4096), len), (None, len)]);
    let whole =
        short.into_iter().chain(long).map(|(mean_segment, len)| (mean_segment, Extent::Whole, len));
    let parts =
        Extent::PARTS.into_iter().flat_map(|extent| LARGE.map(|len| (Some(16), extent, len)));
    whole.chain(parts).map(move |(mean_segment, extent, len)| Case {
        name: format!(
            "scan/{types}/{}{}/{}",
            mean_segment.map_or("one".into(), |mean: usize| mean.to_string()),
            extent.suffix(),
            length_name(len)
        ),
        len,
        item_bytes: size_of::<K>() + size_of::<V>(),
        peer_names: [extent.peer_name(format!("sum {types}")), String::new()],
        prepare: Box::new(move |stream| {
            // SAFETY: `cases` names each case's types as `peers/` does.
            Ok(Box::new(unsafe {
                ScanWorkload::<K, V>::new(stream, types, mean_segment, len)?.on(extent)
            }))
        }),
    })
}
