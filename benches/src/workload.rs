//! One input on the device, and how those who compete on it are timed.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use hipprim::{Buffer, Stream};

use crate::cases::{Case, length_name};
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

/// All have their scratch beforehand.
pub trait Workload {
    fn stream(&self) -> &Stream;

    /// Puts back whatever a run overwrote. It is not timed.
    fn restore(&mut self) -> Result<()>;

    fn run(&mut self, contender: Contender) -> Result<()>;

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

    /// One run under the simulator's timing model.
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

/// A workload whose hipprim call can take other configs.
pub trait Tunable<Config>: Workload {
    fn set_config(&mut self, config: Config) -> Result<()>;
}

/// One call, with all that it needs.
pub type Job = Box<dyn FnMut() -> Result<()>>;

/// A peer's call, and whether its result is now the same as ours.
pub type Rival = (Job, Box<dyn Fn() -> Result<bool>>);

/// A workload whose calls overwrite none of their input.
pub struct Simple {
    stream: Stream,
    ours: Job,
    peer: Option<Rival>,
    has_peer_run: bool,
    /// The copy moves as many bytes as the call must.
    copied: [Buffer<u8>; 2],
}

impl Simple {
    /// The case `name/len`, whose peer is called by the first part of the name.
    pub fn case(
        name: &str,
        len: usize,
        item_bytes: usize,
        bytes_moved: usize,
        prepare: impl Fn(&Stream) -> Result<(Job, Option<Rival>)> + 'static,
    ) -> Case {
        Case {
            name: format!("{name}/{}", length_name(len)),
            len,
            item_bytes,
            peer_names: [name.split('/').next().unwrap_or(name).to_owned(), String::new()],
            prepare: Box::new(move |stream| {
                let (ours, peer) = prepare(stream)?;
                let copied = [stream.zeros(bytes_moved / 2)?, stream.zeros(bytes_moved / 2)?];
                Ok(Box::new(Self {
                    stream: stream.clone(),
                    ours,
                    peer,
                    has_peer_run: false,
                    copied,
                }))
            }),
        }
    }
}

impl Workload for Simple {
    fn stream(&self) -> &Stream {
        &self.stream
    }

    fn restore(&mut self) -> Result<()> {
        Ok(())
    }

    fn run(&mut self, contender: Contender) -> Result<()> {
        let [source, output] = &mut self.copied;
        self.has_peer_run |= contender == Contender::Peer;
        match (contender, &mut self.peer) {
            (Contender::Hipprim, _) => (self.ours)(),
            (Contender::Peer, Some((peer, _))) => peer(),
            (Contender::Copy, _) => Ok(self.stream.copy(source, output)?),
            _ => bail!("this case has no {contender:?} here"),
        }
    }

    /// The peer writes elsewhere.
    fn keep_result(&mut self) -> Result<()> {
        Ok(())
    }

    fn result_is_right(&self) -> Result<bool> {
        self.peer.as_ref().filter(|_| self.has_peer_run).map_or(Ok(true), |(_, agrees)| agrees())
    }

    fn bytes_moved(&self, _: Contender) -> usize {
        2 * self.copied[0].len()
    }
}
