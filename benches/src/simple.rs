//! A workload that is made of closures.

use anyhow::{Result, bail};
use hipprim::{Buffer, Stream};

use crate::cases::Case;
use crate::workload::{Contender, Workload};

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
    /// As [`Case::new`].
    pub fn case(
        name: &str,
        len: usize,
        item_bytes: usize,
        bytes_moved: usize,
        prepare: impl Fn(&Stream) -> Result<(Job, Option<Rival>)> + 'static,
    ) -> Case {
        Case::new(name, len, item_bytes, move |stream| {
            let (ours, peer) = prepare(stream)?;
            let copied = [stream.zeros(bytes_moved / 2)?, stream.zeros(bytes_moved / 2)?];
            Ok(Box::new(Self { stream: stream.clone(), ours, peer, has_peer_run: false, copied }))
        })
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
