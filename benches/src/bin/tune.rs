//! Times candidate configs on this GPU, and writes the best as a tuning file.

use std::fs;

use anyhow::{Context, Result};
use clap::Parser;
use hipprim::Device;
use hipprim_bench::model;
use hipprim_bench::tuner::{Options, Tuner};
use hipprim_config::file::TuningFile;
use hipprim_config::table::Table;

fn main() -> Result<()> {
    let (options, device, card) = (Options::parse(), Device::preferred()?, model::card());
    let mut table = Table {
        arch: device.arch().to_string().into(),
        timed_on: None,
        sections: Vec::new().into(),
    };
    if let Some(path) = &options.over {
        let read = || anyhow::Ok(TuningFile::parse(&fs::read_to_string(path)?)?);
        read().with_context(|| format!("cannot use {}", path.display()))?.apply(&mut table);
    }
    let (arch, timed_on) =
        (Some(device.arch().clone()), card.is_none().then(|| device.name().into()));
    let mut file =
        TuningFile { arch, timed_on, sections: Tuner::new(&options, &device)?.sections()? };
    file.apply(&mut table);
    (file.timed_on, file.sections) = (table.timed_on.map(Into::into), table.sections.into());

    let path = &options.output;
    let origin = card.map_or(String::new(), |card| {
        format!("# These rows are ranked by modelled time for the {card}. Nothing is timed.\n")
    });
    fs::write(path, origin + &file.to_text())
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("wrote the table; build with HIPPRIM_TUNING={}", path.canonicalize()?.display());
    Ok(())
}
