//! The error type.

/// The result of a call across ranks.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Every rank gets the same one, but for [`Mpi`](Self::Mpi).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message shows what its fields mean.
pub enum Error {
    /// A rank could not do its share. If several could not, this is the first.
    #[error("on rank {rank}: {cause}")]
    #[non_exhaustive]
    OnRank { rank: usize, cause: String },

    /// Ranks differ in the call, its types or its options.
    #[error(
        "rank {rank} called {call}, but rank 0 called {first_call}; make the same call on every rank"
    )]
    #[non_exhaustive]
    Disagreement { rank: usize, call: String, first_call: String },

    /// The communicator has two groups, so its ranks have no one order.
    #[error("the communicator is an intercommunicator; `merge` it first")]
    Intercommunicator,

    /// MPI failed in one of the calls through which ranks share their errors, so the others may not
    /// know, and may wait for this one. End the job.
    #[error("{call} failed: {message} (code {code})")]
    #[non_exhaustive]
    Mpi { call: &'static str, code: i32, message: String },
}
