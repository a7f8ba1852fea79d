//! Runs one case under other configs, and checks each one's result.

use std::time::Duration;

use anyhow::{Result, ensure};
use hipprim::Device;
use hipprim_config::config::Sizes;
use hipprim_config::trial::{self, Choice};
use indicatif::ProgressBar;

use crate::cases::Case;
use crate::workload::{Contender, Workload};

/// What configs are ranked by.
#[derive(Clone, Copy)]
pub enum Cost {
    Timed {
        milliseconds: u64,
    },
    /// The modelled time of the call as it is launched.
    Modelled,
    /// Its modelled share of a full card, which stands for a longer input's time.
    Saturated,
}

impl Cost {
    /// Two costs within this ratio cannot be told apart.
    fn tie(self) -> f64 {
        if let Self::Timed { .. } = self { 1.01 } else { 1.1 }
    }
}

pub struct Trials<'a> {
    name: String,
    workload: Box<dyn Workload>,
    cost: Cost,
    /// The configs that have run, and their microseconds.
    known: Vec<(Choice, f64)>,
    /// Where to print each result, if anywhere.
    log: Option<&'a ProgressBar>,
}

/// Runs the workload once under `choices`. Returns the section and sizes of each config that it asked for.
pub fn asked_for(
    workload: &mut dyn Workload,
    choices: &[Choice],
) -> Result<Vec<(&'static str, Sizes)>> {
    // SAFETY: the tuner tries only defaults, thresholds, and challengers that have passed their check.
    let (ran, asked) = unsafe { trial::with(choices, || workload.time(Contender::Hipprim)) };
    ran.map(|_| asked)
}

impl<'a> Trials<'a> {
    /// The right result is that of the default configs. On a real card the peers must agree with it.
    pub fn new(
        case: &Case,
        device: &Device,
        cost: Cost,
        log: Option<&'a ProgressBar>,
    ) -> Result<Self> {
        let mut workload = case.workload(device)?;
        let contenders = case.contenders(device);
        workload.check(if let Cost::Timed { .. } = cost {
            &contenders
        } else {
            &contenders[..1]
        })?;
        Ok(Self { name: case.name.clone(), workload, cost, known: Vec::new(), log })
    }

    pub fn asked_for(&mut self, choices: &[Choice]) -> Result<Vec<(&'static str, Sizes)>> {
        asked_for(&mut *self.workload, choices)
    }

    /// The fastest of `holder` and `challengers`, each of which runs together with `fixed`.
    pub fn best(
        &mut self,
        fixed: &[Choice],
        holder: Choice,
        challengers: impl IntoIterator<Item = Choice>,
    ) -> Result<Choice> {
        let mut best = (holder, self.microseconds(fixed, holder)?);
        for challenger in challengers {
            let time = self.microseconds(fixed, challenger)?;
            if time < best.1 {
                best = (challenger, time);
            }
        }
        Ok(best.0)
    }

    /// The same for one challenger, which must win clearly: each further config is a kernel to build.
    pub fn better(
        &mut self,
        fixed: &[Choice],
        holder: Choice,
        challenger: Choice,
    ) -> Result<Choice> {
        let to_beat = self.microseconds(fixed, holder)? / self.cost.tie();
        Ok(if self.microseconds(fixed, challenger)? < to_beat { challenger } else { holder })
    }

    fn microseconds(&mut self, fixed: &[Choice], choice: Choice) -> Result<f64> {
        if let Some(&(_, time)) = self.known.iter().find(|(known, _)| *known == choice) {
            return Ok(time);
        }
        let (workload, ours) = (&mut self.workload, Contender::Hipprim);
        workload.spoil()?;
        let measure = || match self.cost {
            Cost::Timed { milliseconds } => workload
                .median(ours, Duration::from_millis(milliseconds))
                .map(|time| time.as_secs_f64() * 1e6),
            Cost::Modelled => workload.modelled(ours).map(|figures| figures.time_us),
            Cost::Saturated => workload.modelled(ours).map(|figures| figures.saturated_us),
        };
        // SAFETY: as in `asked_for`.
        let time = unsafe { trial::with(&[fixed, &[choice]].concat(), measure) }.0?;
        let Choice { section, sizes, fields } = choice;
        let trial = format!("{}, [{section}] {sizes:?} {fields:?}", self.name);
        ensure!(self.workload.result_is_right()?, "{trial} gives a wrong result; please report it");
        self.log.inspect(|bar| bar.suspend(|| println!("{time:>10.1} us  {trial}")));
        self.known.push((choice, time));
        Ok(time)
    }
}
