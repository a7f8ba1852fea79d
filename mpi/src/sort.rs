//! The sort: each rank sorts, all agree on the splits and exchange, and each merges.

use hipprim::bytemuck::Pod;
use hipprim::{DeviceSlice, Key, Order, Stream};
use mpi::traits::Communicator;

use crate::error::Result;
use crate::exchange::{Exchange, MOST_BYTES, Staging};
use crate::local::{Local, Records};
use crate::splits::Splitter;
use crate::team::{Team, describe};

/// Sorts the keys of all ranks, ascending and stably, to the bits that [`hipprim::sort`] would give
/// them on one device. Each rank ends with as many as it began with. [`Sort`] has the options.
pub fn sort<K: Key>(
    world: &impl Communicator,
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
) -> Result<()> {
    Sort::new().keys(world, stream, keys)
}

/// A [`sort`] that moves `values` with the keys.
pub fn sort_pairs<K: Key, V: Pod>(
    world: &impl Communicator,
    stream: &Stream,
    keys: &mut DeviceSlice<K>,
    values: &mut DeviceSlice<V>,
) -> Result<()> {
    Sort::new().pairs(world, stream, keys, values)
}

/// What one rank gave MPI in a sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Rounds in search of the splits, of three collectives each and five checks for errors.
    pub split_rounds: usize,
    /// The bytes that it put into those collectives.
    pub split_bytes: usize,
    /// All-to-all exchanges of keys or of values, each with two checks for errors.
    pub exchange_rounds: usize,
    /// The bytes of the keys and values that it sent to other ranks.
    pub item_bytes: usize,
}

/// A [`sort`], with its direction and its way of exchanging items.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sort {
    order: Order,
    chunk_bytes: usize,
    is_gpu_aware: bool,
    traffic: Traffic,
}

impl Default for Sort {
    fn default() -> Self {
        let (order, traffic) = Default::default();
        Self { order, chunk_bytes: 32 << 20, is_gpu_aware: false, traffic }
    }
}

impl Sort {
    /// Ascending, through pinned host memory in chunks of 32 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts the greatest key first. Equal keys still keep their order, and NaNs still come last.
    pub fn descending(self) -> Self {
        self.order(Order::Descending)
    }

    /// Sorts in this order. All ranks must give the same.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// About how many bytes a rank sends in one round: at least an item, and less than 1 GiB.
    pub fn chunk_bytes(self, bytes: usize) -> Self {
        Self { chunk_bytes: bytes.min(MOST_BYTES), ..self }
    }

    /// Hands MPI the GPU's own memory, in place of copies on the host. It is untested on hardware.
    ///
    /// # Safety
    ///
    /// The MPI must take the device's pointers: it must be built for the GPU, with that support on.
    pub unsafe fn gpu_aware(self) -> Self {
        Self { is_gpu_aware: true, ..self }
    }

    /// What this rank sent during the last call.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// As [`sort`].
    pub fn keys<K: Key>(
        &mut self,
        world: &impl Communicator,
        stream: &Stream,
        keys: &mut DeviceSlice<K>,
    ) -> Result<()> {
        let call = self.describe(&format!("`sort` of {}", describe::<K>()));
        Team::run(world, &call, keys.len(), |team| self.run::<K, ()>(team, stream, (keys, None)))
    }

    /// As [`sort_pairs`].
    pub fn pairs<K: Key, V: Pod>(
        &mut self,
        world: &impl Communicator,
        stream: &Stream,
        keys: &mut DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
    ) -> Result<()> {
        let call = format!("`sort_pairs` of {} and {}", describe::<K>(), describe::<V>());
        Team::run(world, &self.describe(&call), keys.len(), |team| {
            team.check_lengths(&[("values", values.len())])?;
            let fits = size_of::<V>() <= MOST_BYTES / team.size();
            team.agree(
                fits.then_some(()).ok_or("a value for each rank exceeds 1 GiB; sort indices"),
            )?;
            self.run(team, stream, (keys, Some(values).filter(|_| size_of::<V>() > 0)))
        })
    }

    fn describe(&self, call: &str) -> String {
        let Self { order, chunk_bytes, .. } = self;
        format!("{call}, {order:?}, in chunks of {chunk_bytes} bytes")
    }

    fn run<K: Key, V: Pod>(
        &mut self,
        team: &Team,
        stream: &Stream,
        mut records: Records<K, V>,
    ) -> Result<()> {
        self.traffic = Traffic::default();
        let mut local = team.agree(Local::new(stream, self.order, &mut records))?;
        let item_bytes = size_of::<K>().max(size_of::<V>());
        let staging = team.agree(Staging::new(
            team,
            stream,
            item_bytes,
            self.chunk_bytes,
            self.is_gpu_aware,
        ))?;
        let rounds = staging.rounds() * (1 + usize::from(records.1.is_some()));
        team.agree(local.sort(&mut records))?;
        if team.size() == 1 {
            return team.agree(stream.synchronize());
        }

        let splitter = Splitter { team, stream, sorted: records.0, order: self.order };
        let mut exchange =
            Exchange::new(team, stream, staging, &splitter.pieces(&mut self.traffic)?)?;
        local.with_inbox(records.0.len(), |(keys, values)| {
            exchange.run(records.0, keys)?;
            let values = records.1.as_deref().zip(values);
            values.map_or(Ok(()), |(source, values)| exchange.run(source, values))
        })?;
        self.traffic.exchange_rounds = rounds;
        self.traffic.item_bytes = exchange.sent_len() * (size_of::<K>() + size_of::<V>());
        team.agree(local.merge(&exchange.runs, &mut records).and_then(|()| stream.synchronize()))
    }
}
