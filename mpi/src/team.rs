//! The ranks of one call, and how they stay of one mind.

use std::any::type_name;
use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};

use hipprim::bytemuck::Pod;
use mpi::traits::Communicator;

use crate::error::{Error, Result};
use crate::ranks::Ranks;

/// A rank may leave a call early only with an error from here, which all the others have too. So the
/// result of each collective goes through [`agree`](Self::agree) as well.
pub(crate) struct Team {
    /// A duplicate, so that no message is mistaken for the caller's.
    pub(crate) ranks: Ranks,
    /// How many items each rank holds.
    pub(crate) lens: Vec<usize>,
}

impl Team {
    /// Runs `work` on every rank, if all describe their `call` alike.
    pub(crate) fn run<T>(
        world: &impl Communicator,
        call: &str,
        len: usize,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let world = Ranks::of(world)?;
        let mut team = Self { ranks: agree(&world, world.duplicate())?, lens: Vec::new() };
        let result = team.introduce(call, len).and_then(|()| work(&team));
        // The ranks are then out of step, and could wait for each other for ever.
        if let Err(Error::Mpi { .. }) = result {
            return result;
        }
        let freed = agree(&world, team.ranks.free());
        result.and_then(|value| freed.map(|()| value))
    }

    fn introduce(&mut self, call: &str, len: usize) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        call.hash(&mut hasher);
        let all = self.gather([hasher.finish(), len as u64])?;
        if let Some(rank) = all.iter().position(|[hash, _]| *hash != all[0][0]) {
            let (call, first_call) =
                (self.ranks.text_of(rank, call)?, self.ranks.text_of(0, call)?);
            return Err(Error::Disagreement { rank, call, first_call });
        }
        self.lens = all.iter().map(|&[_, len]| len as usize).collect();
        Ok(())
    }

    pub(crate) fn rank(&self) -> usize {
        self.ranks.own
    }

    pub(crate) fn size(&self) -> usize {
        self.ranks.size
    }

    /// This rank's value if every rank has one, and else the first rank's error.
    pub(crate) fn agree<T>(&self, own: Result<T, impl Display>) -> Result<T> {
        agree(&self.ranks, own)
    }

    /// Fails on all ranks if on any an array is not as long as the keys.
    pub(crate) fn check_lengths(&self, arrays: &[(&str, usize)]) -> Result<()> {
        let keys = self.lens[self.rank()];
        self.agree(arrays.iter().find(|(_, len)| *len != keys).map_or(Ok(()), |(name, len)| {
            Err(format!("`{name}` has {len} items, but `keys` has {keys}; give them equal lengths"))
        }))
    }

    /// Returns the item that each rank has given, in rank order.
    pub(crate) fn gather<T: Pod>(&self, own: T) -> Result<Vec<T>> {
        self.agree(self.ranks.gather(own))
    }
}

fn agree<T>(ranks: &Ranks, own: Result<T, impl Display>) -> Result<T> {
    let first = ranks.least(if own.is_ok() { ranks.size } else { ranks.own })?;
    match own {
        Ok(value) if first == ranks.size => Ok(value),
        own => {
            let cause = own.err().map(|cause| cause.to_string()).unwrap_or_default();
            Err(Error::OnRank { rank: first, cause: ranks.text_of(first, &cause)? })
        }
    }
}

/// Describes a type so that ranks can compare their calls. Different programs may have different
/// types of one name.
pub(crate) fn describe<T>() -> String {
    format!("`{}` ({} bytes)", type_name::<T>(), size_of::<T>())
}
