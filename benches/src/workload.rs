//! One input on the device, and how those who compete on it are timed.

use std::time::Duration;

use anyhow::{Result, ensure};
use hipprim::Stream;

use crate::model::{self, Modelled};

/// Who does the work.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Contender {
    Hipprim,
    /// The same algorithm in rocPRIM or CUB.
    Peer,
    /// The peer's radix sort.
    Radix,
    /// One device copy of the input: the limit that memory sets.
    Copy,
}

/// Everyone has their scratch before a timed run: hipprim keeps its own from the run that warms up.
pub trait Workload {
    fn stream(&self) -> &Stream;

    /// Puts back whatever a run overwrote. It is not timed.
    fn restore(&mut self) -> Result<()>;

    fn run(&mut self, contender: Contender) -> Result<()>;

    /// Overwrites the last result, so that a run which writes nothing cannot pass for right.
    fn spoil(&mut self) -> Result<()> {
        self.restore()
    }

    /// Takes the last run's result as the right one.
    fn keep_result(&mut self) -> Result<()>;

    fn result_is_right(&self) -> Result<bool>;

    /// The least bytes that `contender` reads and writes.
    fn bytes_moved(&self, contender: Contender) -> usize;

    /// One run, between two events on the device.
    fn time(&mut self, contender: Contender) -> Result<Duration> {
        self.restore()?;
        let start = self.stream().record()?;
        self.run(contender)?;
        Ok(self.stream().record()?.elapsed_since(&start)?)
    }

    /// One run under the simulator's timing model. A first run would also count what it sets up.
    fn modelled(&mut self, contender: Contender) -> Result<Modelled> {
        self.restore()?;
        model::watch(&self.stream().clone(), || self.run(contender))
    }

    /// After one run to warm up, the median of 3 to 301 more that take about `budget`.
    fn median(&mut self, contender: Contender, budget: Duration) -> Result<Duration> {
        self.time(contender)?;
        let (mut times, mut total) = (Vec::new(), Duration::ZERO);
        while times.len() < 3 || (total < budget && times.len() < 301) {
            times.push(self.time(contender)?);
            total += times[times.len() - 1];
        }
        times.sort();
        Ok(times[times.len() / 2])
    }

    /// Keeps the result of hipprim, which must come first, and fails unless the peers' have the same bytes.
    fn check(&mut self, contenders: &[Contender]) -> Result<()> {
        for &contender in contenders.iter().filter(|&&contender| contender != Contender::Copy) {
            self.time(contender)?;
            if contender == Contender::Hipprim {
                self.keep_result()?;
            }
            ensure!(self.result_is_right()?, "{contender:?}'s result differs from hipprim's");
        }
        Ok(())
    }
}
