//! Times candidate configs on this GPU, and writes the best as a tuning file.

use std::fs;

use anyhow::{Context, Result};
use clap::Parser;
use hipprim_bench::tuner::{Options, Tuner};
use hipprim_bench::{algorithms, model};
use hipprim_config::file::TuningFile;

fn main() -> Result<()> {
    let tuner = Tuner::new(Options::parse())?;
    let mut sections = Vec::new();
    for suite in algorithms::ALL {
        sections.extend((suite.tune)(&tuner)?);
    }

    let (device, path, card) = (tuner.stream.device(), &tuner.options.output, model::card());
    let timed_on = card.is_none().then(|| device.name().into());
    let file = TuningFile { arch: Some(device.arch().clone()), timed_on, sections };
    let origin = card.map_or(String::new(), |card| {
        format!("# The sorts are ranked by modelled time for the {card}. Nothing is timed.\n")
    });
    fs::write(path, origin + &file.to_text())
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote the table; build with HIPPRIM_TUNING={}", path.canonicalize()?.display());
    Ok(())
}
