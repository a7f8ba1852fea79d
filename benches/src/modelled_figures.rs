//! The modelled times in `benches/modelled`: a file for each card, and in it a table for each case.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::model::Modelled;
use crate::workload::Contender;

/// The slowdown at which CI fails.
pub const TOLERANCE: f64 = 0.05;

#[derive(Debug, Default, PartialEq)]
pub struct ModelledFigures(pub BTreeMap<String, BTreeMap<Contender, Modelled>>);

impl ModelledFigures {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(Self(toml::from_str(&fs::read_to_string(path)?)?));
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn get(&self, case: &str, contender: Contender) -> Option<Modelled> {
        self.0.get(case)?.get(&contender).copied()
    }

    pub fn to_text(&self, card: &str) -> Result<String> {
        let mut text =
            format!("# Modelled for the {card}, not timed. `ci/model-gate --save` writes this.\n");
        for (case, figures) in &self.0 {
            writeln!(text, "\n[{case:?}]")?;
            for (contender, Modelled { time_us, saturated_us }) in figures {
                let name = format!("{contender:?}").to_lowercase();
                writeln!(
                    text,
                    "{name} = {{ time_us = {time_us:.2}, saturated_us = {saturated_us:.4} }}"
                )?;
            }
        }
        Ok(text)
    }
}

impl Modelled {
    /// The worse of the two figures' changes, as a fraction.
    pub fn slowdown_from(&self, before: &Self) -> f64 {
        (self.time_us / before.time_us).max(self.saturated_us / before.saturated_us) - 1.0
    }
}

#[test]
fn either_figure_can_fail_the_gate() {
    let at = |time_us, saturated_us| Modelled { time_us, saturated_us };
    let fails = |now: Modelled| now.slowdown_from(&at(100.0, 10.0)) > TOLERANCE;
    assert!(fails(at(106.0, 5.0)) && fails(at(50.0, 10.6)) && !fails(at(104.0, 10.4)));
}
