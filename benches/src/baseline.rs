//! The regression gate's saved times. `docs/performance.md` describes the format.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

const FORMAT: i64 = 1;

/// No change below this counts, however steady the times.
const LEAST_TOLERANCE: f64 = 0.04;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    format: i64,
    device: String,
    pub cases: BTreeMap<String, Timing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timing {
    /// The median of several rounds' medians.
    pub microseconds: f64,
    /// The spread of the middle half of those rounds, as a fraction of it.
    pub noise: f64,
}

impl Timing {
    pub fn of_rounds(mut microseconds: Vec<f64>) -> Self {
        microseconds.sort_by(f64::total_cmp);
        let quartile = |which: usize| microseconds[(microseconds.len() - 1) * which / 4];
        Self { microseconds: quartile(2), noise: (quartile(3) - quartile(1)) / quartile(2) }
    }

    /// The slowdown that still passes. It rests on the baseline alone, so that a change which
    /// makes times erratic cannot widen it.
    pub fn tolerance(&self) -> f64 {
        LEAST_TOLERANCE.max(3.0 * self.noise)
    }

    pub fn allows(&self, now: Timing) -> bool {
        now.microseconds <= self.microseconds * (1.0 + self.tolerance())
    }
}

impl Baseline {
    pub fn new(device: String, cases: BTreeMap<String, Timing>) -> Self {
        Self { format: FORMAT, device, cases }
    }

    /// Refuses a damaged baseline, and one that is not `device`'s.
    pub fn parse(text: &str, device: &str) -> Result<Self> {
        let damaged = "it is damaged; save a new one";
        let document: toml::Table = text.parse().context(damaged)?;
        let format = document
            .get("format")
            .and_then(toml::Value::as_integer)
            .context("it has no `format`; save a new one")?;
        ensure!(format == FORMAT, "it has format {format}, but this hipprim reads format {FORMAT}");
        let baseline: Self = document.try_into().context(damaged)?;
        let is_sane = |timing: &Timing| {
            timing.microseconds > 0.0
                && timing.noise >= 0.0
                && (timing.microseconds + timing.noise).is_finite()
        };
        ensure!(
            !baseline.cases.is_empty() && baseline.cases.values().all(is_sane),
            "{damaged}: it has no times, or impossible ones"
        );
        ensure!(
            baseline.device == device,
            "it was saved on {}, but this is {device}; save one for each device",
            baseline.device
        );
        Ok(baseline)
    }

    pub fn to_text(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = "format = 1\ndevice = \"A (gfx90a)\"\n\n[cases.\"sort/u32/random/2^24\"]\nmicroseconds = 100.0\nnoise = 0.01\n";

    #[test]
    fn format_1_reads_and_writes() {
        let baseline = Baseline::parse(FORMAT_1, "A (gfx90a)").unwrap();
        assert_eq!(
            baseline.cases["sort/u32/random/2^24"],
            Timing { microseconds: 100.0, noise: 0.01 }
        );
        assert_eq!(baseline.to_text().unwrap(), FORMAT_1);
    }

    #[test]
    fn foreign_newer_and_damaged_baselines_are_refused() {
        let error = |text: &str, device| Baseline::parse(text, device).unwrap_err().to_string();
        assert!(error(FORMAT_1, "B").contains("saved on A (gfx90a), but this is B"));
        assert!(error(&FORMAT_1.replace("format = 1", "format = 2"), "B").contains("format 2"));
        for damaged in [
            &FORMAT_1[..60],
            &FORMAT_1[..33],
            "",
            &FORMAT_1.replace("100.0", "inf"),
            &FORMAT_1.replace("0.01", "nan"),
        ] {
            assert!(error(damaged, "A (gfx90a)").contains("save a new one"), "{damaged}");
        }
    }

    #[test]
    fn a_slowdown_fails_only_beyond_the_noise() {
        let steady = Timing::of_rounds(vec![100.0, 100.5, 99.5, 100.0, 140.0]);
        let erratic = Timing::of_rounds(vec![100.0, 104.0, 96.0, 90.0, 110.0]);
        let at = |microseconds| Timing { microseconds, noise: 0.5 };
        assert!(steady.allows(at(103.0)) && steady.allows(at(50.0)) && !steady.allows(at(110.0)));
        assert!(erratic.allows(at(110.0)) && !erratic.allows(at(130.0)));
    }
}
