//! Times candidate configs on this GPU, and writes the best as a tuning file.

mod modelled;
mod variations;

use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use clap::Parser;
use hipprim::{
    Device, Key, MergeSort, MergeSortConfig, Operator, Order, ScanByKey, ScanByKeyConfig, Stream,
    op,
};
use hipprim_bench::inputs::{FromBits, Pattern};
use hipprim_bench::scan_workload::ScanWorkload;
use hipprim_bench::sort_workload::SortWorkload;
use hipprim_bench::workload::{Contender, Tunable, Workload};
use hipprim_bench::{cases, model, peer};
use hipprim_config::file::TuningFile;
use hipprim_config::{Row, Sizes, candidates};
use indicatif::{ProgressBar, ProgressStyle};
use variations::{merges, small_blocks, tile_sorts};

/// Each band's first length, and the length that is timed for it.
const BANDS: [(u64, usize); 5] =
    [(0, 1 << 12), (1 << 14, 1 << 16), (1 << 18, 1 << 20), (1 << 22, 1 << 24), (1 << 26, 1 << 28)];

/// A challenger must win by this much, so that noise does not multiply the kernels to be built.
const MARGIN: f64 = 1.005;

/// Times candidate configs on the device that HIPPRIM_DEVICE names, checks their results, and
/// writes the fastest as a file for HIPPRIM_TUNING. Under `ci/gfxsim/run --time` it ranks the sorts
/// by modelled time, and leaves the scans alone.
#[derive(Parser)]
struct Options {
    /// The tuning file to write.
    output: PathBuf,
    /// Times nothing longer than this.
    #[arg(long, default_value_t = 1 << 28)]
    max_len: usize,
    /// Milliseconds of timing for each candidate.
    #[arg(long, default_value_t = 8)]
    budget: u64,
    /// Prints each candidate's time.
    #[arg(long)]
    verbose: bool,
}

struct Tuner {
    options: Options,
    stream: Stream,
    progress: ProgressBar,
}

fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(options.max_len >= BANDS[0].1, "--max-len must be at least {}", BANDS[0].1);
    let stream = Device::preferred()?.stream()?;
    let path = options.output.clone();
    let text = match model::card() {
        Some(card) => {
            let file = by_model(&stream, options.verbose)?;
            format!(
                "# The sorts are ranked by modelled time for the {card}. Nothing is timed.\n{}",
                file.to_text()
            )
        }
        None => by_timing(options, stream)?.to_text(),
    };
    fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote the table; build with HIPPRIM_TUNING={}", path.canonicalize()?.display());
    Ok(())
}

fn by_model(stream: &Stream, verbose: bool) -> Result<TuningFile> {
    use modelled::sort_rows;
    let by_key = [sort_rows::<u8>, sort_rows::<u16>, sort_rows::<u32>, sort_rows::<u64>];
    let rows = by_key.iter().map(|rows| rows(stream, verbose)).collect::<Result<Vec<_>>>()?;
    let arch = Some(stream.device().arch().clone());
    Ok(TuningFile { arch, merge_sort: rows.concat(), ..TuningFile::default() })
}

fn by_timing(options: Options, stream: Stream) -> Result<TuningFile> {
    let progress = ProgressBar::new(8 * BANDS.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:40} {elapsed} {msg}")?);
    let tuner = Tuner { options, stream, progress };
    // SAFETY: each name is the peers' for those types, if they have one.
    let (sorts, scans) = unsafe {
        let sorts = [
            tuner.sort_rows::<u32, ()>("u32")?,
            tuner.sort_rows::<u32, u32>("u32+u32")?,
            tuner.sort_rows::<u32, u64>("u32+u64")?,
            tuner.sort_rows::<u64, ()>("u64")?,
            tuner.sort_rows::<u64, u32>("u64+u32")?,
            tuner.sort_rows::<u64, u64>("u64+u64")?,
        ];
        (sorts, [tuner.scan_rows::<i32, f32>("i32+f32")?, tuner.scan_rows::<i64, f64>("i64+f64")?])
    };
    tuner.progress.finish_and_clear();

    let device = tuner.stream.device();
    Ok(TuningFile {
        arch: Some(device.arch().clone()),
        timed_on: Some(device.name().into()),
        merge_sort: sorts.concat(),
        scan_by_key: scans.concat(),
    })
}

impl Tuner {
    /// # Safety
    ///
    /// As for `SortWorkload::new`.
    unsafe fn sort_rows<K: Key + FromBits, V: Pod + Send>(
        &self,
        types: &str,
    ) -> Result<Vec<Row<MergeSortConfig>>> {
        let (arch, sizes) =
            (self.stream.device().arch(), Sizes { key: size_of::<K>(), value: size_of::<V>() });
        let shapes = candidates::merge_sort(arch, sizes);
        let default = |len| MergeSort::new().default_config::<K, V>(len, arch);
        self.rows(&format!("merge {types}"), sizes, default, |len, mut best, contenders| {
            // SAFETY: passed on to the caller.
            let mut workload = unsafe {
                SortWorkload::<K, V, _>::new(
                    &self.stream,
                    types,
                    Order::Ascending,
                    Pattern::Random,
                    len,
                )?
            };
            workload.check(contenders)?;
            best.merge_path_above =
                if len as u64 > best.merge_path_above { 0 } else { 4 * len as u64 };
            // The stages are timed one at a time, and the tile sort again once the merge is settled.
            for vary in [tile_sorts, merges, tile_sorts, small_blocks] {
                best = self.fastest(&mut workload, best, vary(best, &shapes, len))?;
            }
            Ok(best)
        })
    }

    /// # Safety
    ///
    /// As for `ScanWorkload::new`.
    unsafe fn scan_rows<K: Key + FromBits, V: Pod + Send + From<i16>>(
        &self,
        types: &str,
    ) -> Result<Vec<Row<ScanByKeyConfig>>>
    where
        op::Sum: Operator<V, Output = V>,
    {
        let (arch, sizes) =
            (self.stream.device().arch(), Sizes { key: size_of::<K>(), value: size_of::<V>() });
        let default = |len| ScanByKey::new().default_config::<K, V>(op::Sum, len, arch);
        self.rows(&format!("sum {types}"), sizes, default, |len, best, contenders| {
            // Long segments are the hard case: they make the look-back count.
            // SAFETY: passed on to the caller.
            let mut workload =
                unsafe { ScanWorkload::<K, V>::new(&self.stream, types, Some(len / 16), len)? };
            workload.check(contenders)?;
            self.fastest(&mut workload, best, candidates::scan_by_key(arch, sizes))
        })
    }

    /// One row for each band. Those too long to time keep their present default.
    fn rows<C: Copy + PartialEq>(
        &self,
        peer_name: &str,
        sizes: Sizes,
        default: impl Fn(usize) -> C,
        tune: impl Fn(usize, C, &[Contender]) -> Result<C>,
    ) -> Result<Vec<Row<C>>> {
        let device = self.stream.device();
        let contenders = &[Contender::Hipprim, Contender::Peer]
            [..1 + usize::from(peer::exists(device.backend(), peer_name))];
        let mut rows = Vec::new();
        for (from_len, len) in BANDS {
            self.progress.set_message(format!("{peer_name}, {len} items"));
            let timed_len = [len, len / 4].into_iter().find(|&len| {
                len <= self.options.max_len && cases::fits(device, len, sizes.key + sizes.value)
            });
            if self.options.verbose {
                self.progress.suspend(|| println!("{peer_name}, {timed_len:?} items"));
            }
            let config =
                timed_len.map_or(Ok(default(len)), |len| tune(len, default(len), contenders))?;
            rows.push(Row { sizes, from_len, on_request: false, config });
            self.progress.inc(1);
        }
        rows.dedup_by_key(|row| row.config);
        Ok(rows)
    }

    fn fastest<C: Copy + PartialEq + Debug>(
        &self,
        workload: &mut impl Tunable<C>,
        holder: C,
        challengers: Vec<C>,
    ) -> Result<C> {
        let (mut best, mut tried) = ((holder, f64::INFINITY), Vec::new());
        for config in [holder].into_iter().chain(challengers) {
            if tried.contains(&config) {
                continue;
            }
            tried.push(config);
            workload.set_config(config)?;
            let time = workload
                .median(Contender::Hipprim, Duration::from_millis(self.options.budget))?
                .as_secs_f64();
            ensure!(
                workload.result_is_right()?,
                "{config:?} gives a wrong result; please report it"
            );
            if self.options.verbose {
                self.progress.suspend(|| println!("{:>10.1} us  {config:?}", time * 1e6));
            }
            if time * MARGIN < best.1 {
                best = (config, time);
            }
            self.progress.tick();
        }
        Ok(best.0)
    }
}
