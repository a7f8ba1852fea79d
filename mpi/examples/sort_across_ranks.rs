//! Sorts random pairs across all ranks, checks the result, and says what was sent.
//!
//! `mpirun -n 4 sort_across_ranks [ITEMS_PER_RANK]`

use std::env;
use std::error::Error;

use hipprim_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use hipprim_mpi::{Sort, mpi};

fn main() -> Result<(), Box<dyn Error>> {
    let len: usize = env::args().nth(1).map_or(Ok(100_000), |len| len.parse())?;
    let universe = mpi::initialize().ok_or("MPI has already been started")?;
    let world = universe.world();
    let stream = hipprim_mpi::device_for_rank(&world)?.stream()?;

    let mut random = fastrand::Rng::with_seed(world.rank() as u64);
    let mut keys = stream.upload(&Vec::from_iter((0..len).map(|_| random.u64(..))))?;
    let mut origins = stream.upload(&vec![world.rank(); len])?;
    let mut sort = Sort::new();
    sort.pairs(&world, &stream, &mut keys, &mut origins)?;

    let keys = keys.to_vec()?;
    let mut ends = vec![0u64; 2 * world.size() as usize];
    world.all_gather_into(
        &[keys.first(), keys.last()].map(|key| *key.unwrap_or(&0))[..],
        &mut ends[..],
    );
    assert!(keys.is_sorted() && ends.is_sorted());
    if world.rank() == 0 {
        println!(
            "{} ranks of {len} pairs are in order; rank 0: {:?}",
            world.size(),
            sort.traffic()
        );
    }
    Ok(())
}
