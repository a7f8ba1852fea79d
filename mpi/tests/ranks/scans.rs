use fastrand::Rng;
use hipprim::bytemuck::Pod;
use hipprim::{Key, Operator, op};
use hipprim_mpi::mpi::collective::SystemOperation;
use hipprim_mpi::mpi::traits::CommunicatorCollectives;

use crate::{Rank, assert_same_bits};

fn check<K: Key, V: Pod, T: Pod, O>(here: &Rank, keys: &[K], values: &[V], init: T, op: O)
where
    O: Operator<V, Output = T> + Operator<T, Output = T> + Copy,
{
    let Rank { world, stream, .. } = here;
    let (all_keys, all_values) = (stream.upload(keys).unwrap(), stream.upload(values).unwrap());
    let [mut inclusive, mut exclusive] = [(); 2].map(|()| stream.zeros(keys.len()).unwrap());
    hipprim::inclusive_scan_by_key(stream, &all_keys, &all_values, &mut inclusive, op).unwrap();
    hipprim::exclusive_scan_by_key(stream, &all_keys, &all_values, &mut exclusive, init, op)
        .unwrap();
    for share in here.shares(keys.len()).into_iter().take(4) {
        let (keys, values) = (all_keys.slice(share.clone()), all_values.slice(share.clone()));
        let (mut output, case) = (stream.zeros(share.len()).unwrap(), format!("{share:?}"));
        hipprim_mpi::inclusive_scan_by_key(world, stream, &keys, &values, &mut output, op).unwrap();
        assert_same_bits(&output, &inclusive.slice(share.clone()), &case);
        hipprim_mpi::exclusive_scan_by_key(world, stream, &keys, &values, &mut output, init, op)
            .unwrap();
        assert_same_bits(&output, &exclusive.slice(share), &case);
    }
}

pub fn segments_across_ranks(here: &Rank) {
    const LEN: usize = 3000;
    let values = Vec::from_iter((0..LEN as u64).map(|index| Rng::with_seed(index).u32(..)));
    // 600 ends segments where ranks end. With the last, a rank may begin and end on one key in two segments.
    for key_at in [|_| 7, |at| at / 600, |at| at / 1300, |at| at, |at| usize::from(at % 500 == 250)]
    {
        check(here, &Vec::from_iter((0..LEN).map(|at| key_at(at) as u16)), &values, 9, op::Sum);
    }
    for len in [0, 1, here.size] {
        check(here, &vec![1u8; len], &values[..len], 9, op::Sum);
    }
}

/// Of two zeros `Min` keeps the later, and `Max` the earlier.
pub fn an_operator_that_does_not_commute(here: &Rank) {
    let mut random = Rng::with_seed(3);
    for _ in 0..2 {
        let zeros = Vec::from_iter((0..30).map(|_| if random.bool() { 0.0f32 } else { -0.0 }));
        check(here, &[1u32; 30], &zeros, -0.0, op::Min);
        check(here, &[1u32; 30], &zeros, -0.0, op::Max);
    }
}

pub fn a_sum_of_floats_never_steps_down(here: &Rank) {
    const LEN: usize = 9000;
    let (Rank { world, stream, .. }, mut random) = (here, Rng::with_seed(4));
    let weights = Vec::from_iter((0..LEN).map(|_| (random.f32() - 0.7).max(0.0).powi(3)));
    for share in here.shares(LEN).into_iter().take(3) {
        let (keys, values) = (
            stream.zeros::<u8>(share.len()).unwrap(),
            stream.upload(&weights[share.clone()]).unwrap(),
        );
        let (mut output, mut own, mut all) =
            (stream.zeros(share.len()).unwrap(), vec![0f32; LEN], vec![0f32; LEN]);
        hipprim_mpi::inclusive_scan_by_key(world, stream, &keys, &values, &mut output, op::Sum)
            .unwrap();
        output.copy_to_host(&mut own[share]).unwrap();
        world.all_reduce_into(&own[..], &mut all[..], SystemOperation::max());
        for (pair, &weight) in all.windows(2).zip(&weights[1..]) {
            assert!(
                pair[1] == pair[0] || (pair[1] > pair[0] && weight > 0.0),
                "{pair:?} by {weight}"
            );
        }
    }
}

pub fn float_keys_and_a_wider_sum(here: &Rank) {
    let zeros = Vec::from_iter((0..30).map(|at| if at % 2 == 0 { 0.0 } else { -0.0 }));
    for keys in [zeros, vec![f64::NAN; 30]] {
        check(here, &keys, &[u32::MAX; 30], 1u64, op::WideSum);
    }
}
