//! Sends each rank its piece of an array, in rounds whose copies overlap MPI's work.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use hipprim::bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, PinnedBuffer, Scatter, Stream};

use crate::error::Result;
use crate::packing::Packing;
use crate::ranks::Pieces;
use crate::team::Team;

/// A round has at most a chunk, and an item for each rank. With both below this, MPI's `int`s count it.
pub(crate) const MOST_BYTES: usize = (1 << 30) - 1;

/// Where a round's items lie side by side.
pub(crate) struct Staging {
    rounds: usize,
    indices: Buffer<u64>,
    /// One buffer holds a round's outgoing items, and the other its incoming ones.
    packed: [Buffer<u8>; 2],
    /// The same pair in pinned memory, for even and for odd rounds. It is None if MPI reads the
    /// GPU's memory.
    pinned: Option<[[PinnedBuffer<u8>; 2]; 2]>,
}

impl Staging {
    pub(crate) fn new(
        team: &Team,
        stream: &Stream,
        item_bytes: usize,
        chunk_bytes: usize,
        is_gpu_aware: bool,
    ) -> hipprim::Result<Self> {
        let longest = team.lens.iter().max().filter(|_| team.size() > 1).unwrap_or(&0);
        let (rounds, len) =
            (longest.div_ceil((chunk_bytes / item_bytes).max(1)), team.lens[team.rank()]);
        let most = len.checked_div(rounds).map_or(0, |even| (even + team.size()).min(len));
        // MPI takes no null pointer, which an empty buffer may have.
        let bytes = (most * item_bytes).max(1);
        let both =
            || hipprim::Result::<_>::Ok([stream.pinned_zeros(bytes)?, stream.pinned_zeros(bytes)?]);
        Ok(Self {
            rounds,
            indices: stream.buffer(most)?,
            packed: [stream.buffer(bytes)?, stream.buffer(bytes)?],
            pinned: if is_gpu_aware { None } else { Some([both()?, both()?]) },
        })
    }

    pub(crate) fn rounds(&self) -> usize {
        self.rounds
    }
}

pub(crate) struct Exchange<'a> {
    team: &'a Team,
    stream: &'a Stream,
    staging: Staging,
    sent: Packing,
    received: Packing,
    /// Where the piece that stays comes from.
    kept: Range<usize>,
    /// Where each rank's piece arrives.
    pub(crate) runs: Vec<Range<usize>>,
}

impl<'a> Exchange<'a> {
    pub(crate) fn new(
        team: &'a Team,
        stream: &'a Stream,
        staging: Staging,
        pieces: &[Range<usize>],
    ) -> Result<Self> {
        let lens = Vec::from_iter(pieces.iter().map(Range::len));
        let incoming = team.agree(team.ranks.swap_numbers(&lens))?;
        let runs: Vec<_> = back_to_back(incoming).collect();
        let packing =
            |pieces| team.agree(Packing::new(stream, pieces, team.rank(), staging.rounds));
        let (sent, received) = (packing(pieces)?, packing(&runs)?);
        Ok(Self { team, stream, staging, sent, received, kept: pieces[team.rank()].clone(), runs })
    }

    /// The items that leave this rank.
    pub(crate) fn sent_len(&self) -> usize {
        self.team.lens[self.team.rank()] - self.kept.len()
    }

    /// `T` must be no larger than the staging's items.
    pub(crate) fn run<T: Pod>(
        &mut self,
        source: &DeviceSlice<T>,
        output: &mut DeviceSlice<T>,
    ) -> Result<()> {
        let (team, rounds) = (self.team, self.staging.rounds);
        if size_of::<T>() == 0 {
            return Ok(());
        }
        for round in 0..rounds {
            let [sent, received] = team.agree(self.prepare(round, source, output))?;
            let [sent, received] = [(sent, &self.sent), (received, &self.received)]
                .map(|(bytes, side)| pieces_at(bytes, side, round, size_of::<T>()));
            // SAFETY: the buffers hold any round's bytes, and the GPU has finished with them. They are
            // the host's, unless the caller has vouched for the MPI. Each list has a number for each rank.
            team.agree(unsafe { team.ranks.swap_bytes(&sent, &received) })?;
        }
        team.agree(self.finish(source, output))
    }

    /// The two buffers for MPI. While it has them, the GPU unpacks the last round and, through pinned
    /// memory, packs the next.
    fn prepare<T: Pod>(
        &mut self,
        round: usize,
        source: &DeviceSlice<T>,
        output: &mut DeviceSlice<T>,
    ) -> hipprim::Result<[*mut c_void; 2]> {
        let lead = usize::from(self.staging.pinned.is_some());
        let first = if round == 0 { 0 } else { round + lead };
        for ahead in first..self.staging.rounds.min(round + lead + 1) {
            self.pack(ahead, source)?;
        }
        if round > 0 {
            self.unpack(round - 1, output)?;
        }
        let Some(pinned) = &mut self.staging.pinned else {
            self.stream.synchronize()?;
            return Ok(self.staging.packed.each_mut().map(|packed| packed.as_mut_ptr()));
        };
        let [sent, received] = &mut pinned[round % 2];
        Ok([sent.as_mut_slice()?, received.as_mut_slice()?].map(|bytes| bytes.as_mut_ptr().cast()))
    }

    fn finish<T: Pod>(
        &mut self,
        source: &DeviceSlice<T>,
        output: &mut DeviceSlice<T>,
    ) -> hipprim::Result<()> {
        if let Some(last) = self.staging.rounds.checked_sub(1) {
            self.unpack(last, output)?;
        }
        let own_run = self.runs[self.team.rank()].clone();
        self.stream.copy(&source.slice(self.kept.clone()), &mut output.slice_mut(own_run))?;
        // A fault must show before any rank overwrites what it sent.
        self.stream.synchronize()
    }

    fn pack<T: Pod>(&mut self, round: usize, source: &DeviceSlice<T>) -> hipprim::Result<()> {
        let (Staging { indices, packed: [packed, _], pinned, .. }, len) =
            (&mut self.staging, self.sent.len(round));
        let (mut indices, mut packed) =
            (indices.slice_mut(..len), packed.slice_mut(..len * size_of::<T>()));
        self.sent.write_indices(self.stream, round, &mut indices)?;
        hipprim::gather(self.stream, source, &indices, &mut *packed.cast_mut()?)?;
        let Some(pinned) = pinned else { return Ok(()) };
        packed.copy_to_pinned(&mut pinned[round % 2][0], ..packed.len())
    }

    fn unpack<T: Pod>(&mut self, round: usize, output: &mut DeviceSlice<T>) -> hipprim::Result<()> {
        let (Staging { indices, packed: [_, packed], pinned, .. }, len) =
            (&mut self.staging, self.received.len(round));
        let (mut indices, mut packed) =
            (indices.slice_mut(..len), packed.slice_mut(..len * size_of::<T>()));
        if let Some(pinned) = pinned {
            packed.copy_from_pinned(&pinned[round % 2][1], ..len * size_of::<T>())?;
        }
        self.received.write_indices(self.stream, round, &mut indices)?;
        Scatter::new().distinct().scatter(self.stream, &*packed.cast()?, &indices, output)
    }
}

fn back_to_back(lens: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    lens.into_iter().scan(0, |end, len| {
        *end += len;
        Some(*end - len..*end)
    })
}

fn pieces_at(bytes: *mut c_void, side: &Packing, round: usize, item_bytes: usize) -> Pieces {
    let size = |items: usize| c_int::try_from(items * item_bytes).expect("see `MOST_BYTES`");
    let parts = back_to_back(side.counts(round));
    let (counts, starts) = parts.map(|part| (size(part.len()), size(part.start))).unzip();
    Pieces { bytes, counts, starts }
}
