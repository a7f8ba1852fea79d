//! Run under `mpirun`, as `ci/test-mpi` does. Every rank makes the whole input from a seed, and checks
//! its share against what one device makes of all of it.

mod errors;
mod failing_mpi;
mod scans;
mod sorts;

use std::ops::Range;
use std::{panic, process};

use hipprim::bytemuck::{self, Pod};
use hipprim::{DeviceSlice, Stream};
use hipprim_mpi::mpi::topology::SimpleCommunicator;
use hipprim_mpi::mpi::traits::Communicator;

struct Rank {
    world: SimpleCommunicator,
    stream: Stream,
    rank: usize,
    size: usize,
}

impl Rank {
    /// This rank's part of `len` items in several layouts: even, uneven, with every other rank empty,
    /// all on the last rank, and all on the first.
    fn shares(&self, len: usize) -> [Range<usize>; 5] {
        let weights: [&dyn Fn(usize) -> usize; 5] = [
            &|_| 1,
            &|rank| 1 + rank * rank * 7 % 11,
            &|rank| 1 - rank % 2,
            &|rank| usize::from(rank + 1 == self.size),
            &|rank| usize::from(rank == 0),
        ];
        weights.map(|weight| {
            let before = |rank| (0..rank).map(weight).sum::<usize>();
            let edge = |rank| len * before(rank) / before(self.size);
            edge(self.rank)..edge(self.rank + 1)
        })
    }
}

#[track_caller]
fn assert_same_bits<T: Pod>(found: &DeviceSlice<T>, expected: &DeviceSlice<T>, case: &str) {
    let [found, expected] = [found, expected].map(|items| items.to_vec().unwrap());
    let bits = |item| bytemuck::bytes_of::<T>(item);
    assert!(found.iter().map(bits).eq(expected.iter().map(bits)), "{case}");
}

macro_rules! run {
    ($here:ident: $($test:path),*) => {$(
        $test(&$here);
        if $here.rank == 0 {
            println!("{} on {} ranks ... ok", stringify!($test), $here.size);
        }
    )*};
}

fn main() {
    let universe = hipprim_mpi::mpi::initialize().unwrap();
    let report = panic::take_hook();
    // Unwinding would wait in MPI for ranks that never come.
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        process::abort();
    }));
    let world = universe.world();
    let stream = hipprim_mpi::device_for_rank(&world).unwrap().stream().unwrap();
    let here = Rank { rank: world.rank() as usize, size: world.size() as usize, world, stream };
    run!(here:
        errors::no_memory_on_one_rank,
        errors::unequal_lengths_on_one_rank,
        errors::bad_data_on_one_ranks_device,
        failing_mpi::no_error_of_mpis_passes_as_success,
        errors::ranks_that_disagree,
        errors::the_callers_messages_stay_the_callers,
        errors::ranks_of_a_node_get_gpus_of_their_own,
        sorts::each_pattern_and_layout,
        sorts::each_kind_of_key_and_value,
        sorts::few_items_or_none,
        sorts::messages_above_the_limit,
        sorts::an_item_travels_at_most_once,
        scans::segments_across_ranks,
        scans::an_operator_that_does_not_commute,
        scans::a_sum_of_floats_never_steps_down,
        scans::float_keys_and_a_wider_sum
    );
}
