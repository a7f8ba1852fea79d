//! A workload that is made of closures.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, bail};
use bytemuck::Pod;
use hipprim::{Buffer, Stream};

use crate::cases::Case;
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Workload};

/// One call, with all that it needs.
pub type Job = Box<dyn FnMut() -> Result<()>>;

/// A peer's call, and whether its result is now the same as ours.
pub type Rival = (Job, Box<dyn Fn() -> Result<bool>>);

/// Pairs `call` with the peer of that name, if there is one. Each writes `len` items: the peer to the output
/// of its `arrays`, which this sets.
///
/// # Safety
///
/// As for [`Peer::new`].
pub unsafe fn beside_peer<T: Pod>(
    stream: &Stream,
    name: &str,
    arrays: Arrays,
    len: usize,
    call: impl Fn(&Stream, &mut Buffer<T>) -> hipprim::Result<()> + 'static,
) -> Result<(Job, Option<Rival>)> {
    let (ours, mut theirs) = (Rc::new(RefCell::new(stream.zeros(len)?)), stream.zeros::<T>(len)?);
    let output = theirs.as_mut_ptr();
    // SAFETY: the closure below keeps the output; the rest is passed on to the caller.
    let peer = unsafe {
        Peer::new(stream, name, Arrays { keys_out: output, values_out: output, ..arrays })?
    };
    let rival = peer.map(|mut peer| -> Rival {
        let ours = Rc::clone(&ours);
        (Box::new(move || peer.run()), Box::new(move || same_bytes(&ours.borrow(), &theirs)))
    });
    let stream = stream.clone();
    Ok((Box::new(move || Ok(call(&stream, &mut ours.borrow_mut())?)), rival))
}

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
        Self::sized_later(name, len, item_bytes, move |stream| {
            prepare(stream).map(|(ours, peer)| (ours, peer, bytes_moved))
        })
    }

    /// For a case in which only `prepare` finds out how many bytes the call must move.
    pub fn sized_later(
        name: &str,
        len: usize,
        item_bytes: usize,
        prepare: impl Fn(&Stream) -> Result<(Job, Option<Rival>, usize)> + 'static,
    ) -> Case {
        Case::new(name, len, item_bytes, move |stream| {
            let (ours, peer, bytes_moved) = prepare(stream)?;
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
