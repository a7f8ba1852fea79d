//! The ranks of one call, and how they stay of one mind.

use std::any::type_name;
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use hipprim::bytemuck::{self, Pod};
use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Root};

use crate::error::{Error, Result};

/// A rank may leave a call early only with an error from here, which all the others have too.
pub(crate) struct Team {
    /// A duplicate, so that no message is mistaken for the caller's.
    pub(crate) ranks: SimpleCommunicator,
    pub(crate) rank: usize,
    /// How many items each rank holds.
    pub(crate) lens: Vec<usize>,
}

impl Team {
    /// Fails unless all ranks describe their `call` alike.
    pub(crate) fn form(world: &impl Communicator, call: &str, len: usize) -> Result<Self> {
        if world.test_inter() {
            return Err(Error::Intercommunicator);
        }
        let mut team =
            Self { ranks: world.duplicate(), rank: world.rank() as usize, lens: Vec::new() };
        let mut hasher = DefaultHasher::new();
        call.hash(&mut hasher);
        let all = team.gather([hasher.finish(), len as u64]);
        if let Some(rank) = all.iter().position(|[hash, _]| *hash != all[0][0]) {
            let (call, first_call) = (team.text_of(rank, call), team.text_of(0, call));
            return Err(Error::Disagreement { rank, call, first_call });
        }
        team.lens = all.iter().map(|&[_, len]| len as usize).collect();
        Ok(team)
    }

    pub(crate) fn size(&self) -> usize {
        self.ranks.size() as usize
    }

    /// This rank's value if every rank has one, and else the first rank's error.
    pub(crate) fn agree<T>(&self, own: Result<T, impl Display>) -> Result<T> {
        let (failed, mut first) = (if own.is_ok() { self.size() } else { self.rank }, 0);
        self.ranks.all_reduce_into(&failed, &mut first, SystemOperation::min());
        match own {
            Ok(value) if first == self.size() => Ok(value),
            own => {
                let cause = own.err().map(|cause| cause.to_string()).unwrap_or_default();
                Err(Error::OnRank { rank: first, cause: self.text_of(first, &cause) })
            }
        }
    }

    /// Fails on all ranks if on any an array is not as long as the keys.
    pub(crate) fn check_lengths(&self, arrays: &[(&str, usize)]) -> Result<()> {
        let keys = self.lens[self.rank];
        self.agree(arrays.iter().find(|(_, len)| *len != keys).map_or(Ok(()), |(name, len)| {
            Err(format!("`{name}` has {len} items, but `keys` has {keys}; give them equal lengths"))
        }))
    }

    /// Each rank's item.
    pub(crate) fn gather<T: Pod>(&self, own: T) -> Vec<T> {
        let mut all = vec![T::zeroed(); self.size()];
        self.ranks
            .all_gather_into(bytemuck::bytes_of(&own), bytemuck::cast_slice_mut::<T, u8>(&mut all));
        all
    }

    fn text_of(&self, rank: usize, own: &str) -> String {
        let (root, mut len) = (self.ranks.process_at_rank(rank as i32), own.len());
        root.broadcast_into(&mut len);
        let mut bytes = own.as_bytes().to_vec();
        bytes.resize(len, 0);
        root.broadcast_into(&mut bytes[..]);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// For a call's description. Different programs may have different types of one name.
pub(crate) fn describe<T>() -> String {
    format!("`{}` ({} bytes)", type_name::<T>(), size_of::<T>())
}
