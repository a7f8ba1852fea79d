//! How the tuner times any algorithm's candidates.

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use hipprim::{Device, Stream};
use hipprim_config::config::{Config, Sizes};
use hipprim_config::table::Row;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::workload::{Contender, Tunable};
use crate::{cases, peer};

/// Each band's first length, and the length that is timed for it.
const BANDS: [(u64, usize); 5] =
    [(0, 1 << 12), (1 << 14, 1 << 16), (1 << 18, 1 << 20), (1 << 22, 1 << 24), (1 << 26, 1 << 28)];

/// A challenger must win by this much, so that noise does not multiply the kernels to be built.
const MARGIN: f64 = 1.005;

/// Times candidate configs on the device that HIPPRIM_DEVICE names, checks their results, and
/// writes the fastest as a file for HIPPRIM_TUNING. Under `ci/gfxsim/run --time` it ranks the sorts
/// by modelled time, and leaves the scans alone.
#[derive(clap::Parser)]
pub struct Options {
    /// The tuning file to write.
    pub output: PathBuf,
    /// Times nothing longer than this.
    #[arg(long, default_value_t = 1 << 28)]
    max_len: usize,
    /// Milliseconds of timing for each candidate.
    #[arg(long, default_value_t = 8)]
    budget: u64,
    /// Prints each candidate's time.
    #[arg(long)]
    pub verbose: bool,
}

pub struct Tuner {
    pub options: Options,
    pub stream: Stream,
    progress: ProgressBar,
}

/// A default for lengths from `from_len` on.
pub fn row(sizes: Sizes, from_len: u64, config: impl Config) -> Row {
    Row { sizes, from_len, on_request: false, fields: config.to_fields() }
}

impl Tuner {
    pub fn new(options: Options) -> Result<Self> {
        ensure!(options.max_len >= BANDS[0].1, "--max-len must be at least {}", BANDS[0].1);
        let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}")?;
        let progress =
            ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(Self { options, stream: Device::preferred()?.stream()?, progress })
    }

    /// One row for each band. Those too long to time keep their present default.
    pub fn rows<C: Config>(
        &self,
        peer_name: &str,
        sizes: Sizes,
        default: impl Fn(usize) -> C,
        tune: impl Fn(usize, C, &[Contender]) -> Result<C>,
    ) -> Result<Vec<Row>> {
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
            rows.push(row(sizes, from_len, config));
        }
        rows.dedup_by_key(|row| row.fields);
        Ok(rows)
    }

    pub fn fastest<C: Copy + PartialEq + Debug>(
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
