use std::fs;

use hipprim::{Backend, Device, op};
use hipprim_mpi::mpi::request;
use hipprim_mpi::mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use hipprim_mpi::{Result, Sort};

use crate::Rank;

#[track_caller]
fn assert_says(result: Result<()>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// Leaves `work` less than 16 MiB to allocate.
fn with_little_memory<T>(here: &Rank, work: impl FnOnce() -> T) -> T {
    if here.stream.device().backend() != Backend::Host {
        let _hoard = Vec::from_iter((0..).map_while(|_| here.stream.zeros::<u8>(16 << 20).ok()));
        return work();
    }
    let statistics = fs::read_to_string("/proc/self/statm").unwrap();
    let pages: u64 = statistics.split(' ').next().unwrap().parse().unwrap();
    let limit = |rlim_cur| {
        let limits = libc::rlimit { rlim_cur, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the pointer is to a local.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limits) }, 0);
    };
    limit(pages * 4096 + (16 << 20));
    let result = work();
    limit(libc::RLIM_INFINITY);
    result
}

pub fn no_memory_on_one_rank(here: &Rank) {
    let last = here.size - 1;
    let falling = Vec::from_iter((0..if here.rank == last { 5 << 20 } else { 9u64 }).rev());
    let mut keys = here.stream.upload(&falling).unwrap();
    let mut sort = || hipprim_mpi::sort(&here.world, &here.stream, &mut keys);
    let result = if here.rank == last { with_little_memory(here, sort) } else { sort() };
    assert_says(result, &[&format!("on rank {last}: "), "cannot allocate"]);
    assert!(keys.to_vec().unwrap() == falling);
}

pub fn unequal_lengths_on_one_rank(here: &Rank) {
    let (Rank { world, stream, .. }, middle) = (here, here.size / 2);
    let mut keys = stream.upload(&[3u32, 2, 1]).unwrap();
    let mut values = stream.upload(&[5u32; 4][..if here.rank == middle { 4 } else { 3 }]).unwrap();
    let rank = format!("on rank {middle}: ");
    let sorted = hipprim_mpi::sort_pairs(world, stream, &mut keys, &mut values);
    assert_says(sorted, &[&rank, "`values` has 4 items, but `keys` has 3"]);
    let scanned =
        hipprim_mpi::inclusive_scan_by_key(world, stream, &keys, &keys, &mut values, op::Sum);
    assert_says(scanned, &[&rank, "`output` has 4 items"]);
    assert_eq!(keys.to_vec().unwrap(), [3, 2, 1]);
    assert_eq!(values.to_vec().unwrap()[..3], [5; 3]);
}

pub fn bad_data_on_one_ranks_device(here: &Rank) {
    let (Rank { world, stream, .. }, last) = (here, here.size - 1);
    let words = [&format!("on rank {last}: "), "`gather` found that `indices[0]` is 9"];
    let [source, indices] = [[5u32], [if here.rank == last { 9 } else { 0 }]]
        .map(|items| stream.upload(&items).unwrap());
    let [mut keys, mut totals] = [(); 2].map(|()| stream.zeros(1).unwrap());
    hipprim::gather(stream, &source, &indices, &mut keys).unwrap();
    assert_says(hipprim_mpi::sort(world, stream, &mut keys), &words);
    hipprim::gather(stream, &source, &indices, &mut keys).unwrap();
    assert_says(
        hipprim_mpi::inclusive_scan_by_key(world, stream, &keys, &keys, &mut totals, op::Sum),
        &words,
    );
}

pub fn ranks_that_disagree(here: &Rank) {
    let Rank { world, stream, .. } = here;
    let zeros = || stream.zeros::<u32>(3).unwrap();
    let scan = |init| {
        hipprim_mpi::exclusive_scan_by_key(
            world,
            stream,
            &zeros(),
            &zeros(),
            &mut zeros(),
            init,
            op::Sum,
        )
    };
    let sort = || hipprim_mpi::sort(world, stream, &mut zeros());
    type Call<'a> = &'a dyn Fn() -> Result<()>;
    let cases: [(Call, Call, &str); 5] = [
        (
            &sort,
            &|| hipprim_mpi::sort(world, stream, &mut stream.zeros::<f32>(3).unwrap()),
            "`f32`",
        ),
        (&sort, &|| Sort::new().descending().keys(world, stream, &mut zeros()), "Descending"),
        (
            &sort,
            &|| hipprim_mpi::sort_pairs(world, stream, &mut zeros(), &mut zeros()),
            "`sort_pairs`",
        ),
        (&sort, &|| scan(0), "`exclusive_scan_by_key`"),
        (&|| scan(0), &|| scan(5), "[05, 00, 00, 00]"),
    ];
    for (usual, odd, word) in cases {
        let result = if here.rank + 1 == here.size { odd() } else { usual() };
        match here.size - 1 {
            0 => result.unwrap(),
            last => {
                assert_says(result, &[&format!("rank {last} called"), word, "but rank 0 called"])
            }
        }
    }
}

pub fn the_callers_messages_stay_the_callers(here: &Rank) {
    let Rank { world, stream, .. } = here;
    let (mut keys, mut received) = (stream.upload(&[-world.rank()]).unwrap(), 0);
    request::scope(|scope| {
        let pending = world.any_process().immediate_receive_into(scope, &mut received);
        hipprim_mpi::sort(world, stream, &mut keys).unwrap();
        world.process_at_rank((world.rank() + 1) % world.size()).send(&42);
        pending.wait();
    });
    assert_eq!((received, keys.to_vec().unwrap()[0]), (42, world.rank() + 1 - world.size()));
}

pub fn ranks_of_a_node_get_gpus_of_their_own(here: &Rank) {
    let (own, node) = (here.stream.device(), here.world.split_shared(0));
    let alike = Device::all().unwrap().iter().filter(|device| device.arch() == own.arch()).count();
    let mut ordinals = vec![0usize; node.size() as usize];
    node.all_gather_into(&own.ordinal(), &mut ordinals[..]);
    assert!(ordinals.is_sorted_by(|a, b| a < b || alike == 1), "{ordinals:?}");
}
