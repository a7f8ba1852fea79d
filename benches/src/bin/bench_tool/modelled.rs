//! The commands that read or write modelled times.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hipprim::Device;
use hipprim_bench::cases::Case;
use hipprim_bench::model;
use hipprim_bench::modelled_figures::{ModelledFigures, TOLERANCE};
use hipprim_bench::workload::Contender;

use crate::{device_label, microseconds, named};

fn read_if_there(path: &Path) -> Result<ModelledFigures> {
    if path.exists() { ModelledFigures::read(path) } else { Ok(ModelledFigures::default()) }
}

/// The model of a copy is only its bytes over the card's bandwidth, so it would say nothing.
fn modelled_contenders(device: &Device, case: &Case) -> Vec<Contender> {
    let mut contenders = case.contenders(device);
    contenders.retain(|&contender| contender != Contender::Copy);
    contenders
}

pub fn save(device: &Device, path: &Path, cases: &[Case]) -> Result<()> {
    let mut all = read_if_there(path)?;
    for case in cases {
        let mut workload = case.checked(device)?;
        for contender in modelled_contenders(device, case) {
            let figures = workload.modelled(contender)?;
            println!("{:<46}{contender:?}: {figures:?}", case.name);
            all.0.entry(case.name.clone()).or_default().insert(contender, figures);
        }
    }
    fs::write(path, all.to_text(&model::card().unwrap_or_default())?)
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn check(device: &Device, path: &Path) -> Result<()> {
    // Longer cases would take CI minutes.
    const LONGEST: usize = 1 << 20;
    let all = ModelledFigures::read(path)?;
    println!("{}; modelled microseconds", device_label(device));
    println!("{:<46}{:>10}{:>11}{:>9}", "case", "time", "saturated", "change");
    let (mut checked, mut slower) = (0, 0);
    for name in all.0.keys() {
        let case = named(device, name)?;
        if case.len > LONGEST {
            continue;
        }
        let before = all.get(name, Contender::Hipprim).context("a case lacks hipprim's figures")?;
        let mut workload = case.workload(device)?;
        workload.time(Contender::Hipprim)?;
        let now = workload.modelled(Contender::Hipprim)?;
        let change = now.slowdown_from(&before);
        let verdict = if change > TOLERANCE { "  SLOWER" } else { "" };
        println!(
            "{name:<46}{:>10.1}{:>11.2}{:>+8.1}%{verdict}",
            now.time_us,
            now.saturated_us,
            100.0 * change
        );
        checked += 1;
        slower += usize::from(change > TOLERANCE);
    }
    ensure!(checked > 0, "{} has no case to check", path.display());
    ensure!(slower == 0, "{slower} of {checked} cases are slower than in {}", path.display());
    Ok(())
}

pub fn report(device: &Device, path: &Path, cases: &[Case]) -> Result<()> {
    let all = read_if_there(path)?;
    println!("{}; median microseconds", device_label(device));
    println!("{:<46}{:<10}{:>12}{:>12}", "case", "contender", "timed", "modelled");
    for case in cases {
        let mut workload = case.checked(device)?;
        for contender in modelled_contenders(device, case) {
            let timed = microseconds(workload.median(contender, Duration::from_millis(50))?);
            let modelled = all.get(&case.name, contender);
            let modelled = modelled.map_or("-".into(), |figures| format!("{:.1}", figures.time_us));
            println!(
                "{:<46}{:<10}{timed:>12.1}{modelled:>12}",
                case.name,
                format!("{contender:?}")
            );
        }
    }
    Ok(())
}
