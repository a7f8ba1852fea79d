//! Compares hipprim with its peers, guards against regressions, and runs a case for a profiler.

mod modelled;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use hipprim::Device;
use hipprim_bench::algorithms::cases_for;
use hipprim_bench::baseline::{Baseline, Timing};
use hipprim_bench::cases::Case;
use hipprim_bench::workload::Contender;
use regex_lite::Regex;

/// hipprim's measuring tools. They run on the device that HIPPRIM_DEVICE names.
#[derive(Parser)]
enum Command {
    /// Prints hipprim's times beside its peer's and a device copy's.
    Compare {
        /// A regular expression that picks cases by name.
        #[arg(default_value = "")]
        cases: Regex,
    },
    /// Saves this device's baseline for `check`.
    Save {
        baseline: PathBuf,
        /// A regular expression that picks cases by name. By default it takes those of 2^20 and 2^24 items.
        cases: Option<Regex>,
    },
    /// Fails if any case of a baseline has slowed beyond the noise.
    Check { baseline: PathBuf },
    /// Under `ci/gfxsim/run --time`: adds modelled times to a file, for hipprim and its peers.
    Model {
        figures: PathBuf,
        /// A regular expression that picks cases by name.
        cases: Regex,
    },
    /// Under `ci/gfxsim/run --time`: fails if a case of such a file, of up to 2^20 items, is over 5% slower.
    CheckModel { figures: PathBuf },
    /// Prints this device's times beside the modelled ones of such a file.
    Report {
        figures: PathBuf,
        /// A regular expression that picks cases by name.
        cases: Regex,
    },
    /// Runs one contender on one case, once, for a profiler or a simulator to watch.
    Once { case: String, contender: Contender },
}

fn main() -> Result<()> {
    let command = Command::parse();
    let device = Device::preferred()?;
    match command {
        Command::Compare { cases } => compare(&device, &matching(&device, &cases)?),
        Command::Save { baseline, cases: Some(cases) } => {
            save(&device, &baseline, &matching(&device, &cases)?)
        }
        Command::Save { baseline, cases: None } => {
            let guarded = cases_for(&device).into_iter().filter(Case::is_guarded);
            save(&device, &baseline, &Vec::from_iter(guarded))
        }
        Command::Check { baseline } => check(&device, &baseline),
        Command::Model { figures, cases } => {
            modelled::save(&device, &figures, &matching(&device, &cases)?)
        }
        Command::CheckModel { figures } => modelled::check(&device, &figures),
        Command::Report { figures, cases } => {
            modelled::report(&device, &figures, &matching(&device, &cases)?)
        }
        Command::Once { case, contender } => {
            named(&device, &case)?.workload(&device)?.time(contender).map(drop)
        }
    }
}

fn matching(device: &Device, pattern: &Regex) -> Result<Vec<Case>> {
    let mut cases = cases_for(device);
    cases.retain(|case| pattern.is_match(&case.name));
    ensure!(
        !cases.is_empty(),
        "no case matches `{pattern}`; names look like sort/u32/random/2^20, and `^` needs a backslash"
    );
    Ok(cases)
}

fn named(device: &Device, name: &str) -> Result<Case> {
    let case = cases_for(device).into_iter().find(|case| case.name == name);
    case.with_context(|| format!("this device has no case `{name}`"))
}

fn device_label(device: &Device) -> String {
    format!("{} ({})", device.name(), device.arch())
}

fn microseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}

fn compare(device: &Device, cases: &[Case]) -> Result<()> {
    println!("{}; median microseconds", device_label(device));
    println!(
        "{:<46}{:>10}{:>10}{:>9}{:>10}{:>10}{:>10}",
        "case", "hipprim", "peer", "speedup", "radix", "copy", "of copy"
    );
    let mut speedups = Vec::new();
    for case in cases {
        let (mut workload, mut times) = (case.checked(device)?, [None; 4]);
        for contender in case.contenders(device) {
            times[contender as usize] =
                Some(microseconds(workload.median(contender, Duration::from_millis(100))?));
        }
        let rate = |contender: Contender| {
            times[contender as usize].map(|time| workload.bytes_moved(contender) as f64 / time)
        };
        let ratio = |of: Contender, to: Contender| rate(of).zip(rate(to)).map(|(of, to)| of / to);
        let speedup = ratio(Contender::Hipprim, Contender::Peer);
        speedups.extend(speedup);
        let speedup = speedup.map_or("-".into(), |ratio| format!("{ratio:.2}x"));
        let of_copy = ratio(Contender::Hipprim, Contender::Copy)
            .map_or("-".into(), |ratio| format!("{:.1}%", 100.0 * ratio));
        let [ours, peer, radix, copy] =
            times.map(|time| time.map_or("-".into(), |time| format!("{time:.1}")));
        println!(
            "{:<46}{ours:>10}{peer:>10}{speedup:>9}{radix:>10}{copy:>10}{of_copy:>10}",
            case.name
        );
    }
    if let Some(worst) = speedups.iter().copied().reduce(f64::min) {
        let mean =
            (speedups.iter().map(|ratio| ratio.ln()).sum::<f64>() / speedups.len() as f64).exp();
        println!("speedups: a geometric mean of {mean:.2}x, and at worst {worst:.2}x");
    }
    Ok(())
}

fn measure(device: &Device, case: &Case) -> Result<Timing> {
    let mut workload = case.checked(device)?;
    let rounds = (0..9)
        .map(|_| workload.median(Contender::Hipprim, Duration::from_millis(10)).map(microseconds));
    Ok(Timing::of_rounds(rounds.collect::<Result<_>>()?))
}

fn save(device: &Device, path: &Path, cases: &[Case]) -> Result<()> {
    let timings: Result<BTreeMap<_, _>> =
        cases.iter().map(|case| Ok((case.name.clone(), measure(device, case)?))).collect();
    fs::write(path, Baseline::new(device_label(device), timings?).to_text()?)
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("saved {} cases for {} in {}", cases.len(), device_label(device), path.display());
    Ok(())
}

fn check(device: &Device, path: &Path) -> Result<()> {
    let read = || Baseline::parse(&fs::read_to_string(path)?, &device_label(device));
    let baseline = read().with_context(|| format!("cannot use the baseline {}", path.display()))?;
    println!("{:<46}{:>10}{:>10}{:>9}{:>9}", "case", "baseline", "now", "change", "allowed");
    let mut slower = 0;
    for (name, before) in &baseline.cases {
        let case = named(device, name)?;
        // A passing disturbance does not last three measurements.
        let mut now = measure(device, &case)?;
        for _ in 0..2 {
            if !before.allows(now) {
                now = measure(device, &case)?;
            }
        }
        let (change, allowed) =
            (100.0 * (now.microseconds / before.microseconds - 1.0), 100.0 * before.tolerance());
        let verdict = if before.allows(now) { "" } else { "  SLOWER" };
        println!(
            "{name:<46}{:>10.1}{:>10.1}{change:>+8.1}%{allowed:>8.1}%{verdict}",
            before.microseconds, now.microseconds
        );
        slower += usize::from(!before.allows(now));
    }
    ensure!(slower == 0, "{slower} of {} cases are slower than the baseline", baseline.cases.len());
    Ok(())
}
