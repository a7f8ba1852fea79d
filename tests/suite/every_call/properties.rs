//! Sorts and scans on random types, lengths, offsets and configs.

use bytemuck::Pod;
use hipprim::{Key, MergeSort, Order, ScanByKey, op};
use hipprim_tests::functors::{Compose, KeepLater, Walk, affine_maps, compose};
use hipprim_tests::{assert_holds, data, reference, stream};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::every_call::configs::{check_sort, tiny_scan_configs, tiny_sort_configs};
use crate::fold::scan;

/// `PROPTEST_RNG_SEED` gives another seed.
pub fn seeded(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let rng_seed = if matches!(default.rng_seed, RngSeed::Random) {
        RngSeed::Fixed(1)
    } else {
        default.rng_seed
    };
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_iters: 20, ..default }
}

#[derive(Debug)]
struct Case {
    len: usize,
    offsets: [usize; 2],
    flag: bool,
    config: Index,
    seed: u64,
}

fn case() -> impl Strategy<Value = Case> {
    (0..20_000usize, 0..8u32, [0..5usize, 0..5usize], any::<(bool, Index, u64)>()).prop_map(
        |(len, shift, offsets, (flag, config, seed))| Case {
            len: len >> shift.saturating_sub(3),
            offsets,
            flag,
            config,
            seed,
        },
    )
}

fn sort_case<K: Key + PartialOrd, V: Pod>(
    &Case { len, offsets: [k, v], flag, ref config, seed }: &Case,
) {
    let (stream, keys, values) =
        (stream(), data::keys::<K>(k + len, seed), data::noise::<V>(v + len, seed));
    let order = if flag { Order::Descending } else { Order::Ascending };
    let mut config = *config.get(&MergeSort::new().built_configs::<K, V>(stream.device().arch()));
    config.merge_path_above = (seed % 2) << 20;
    let (mut device_keys, mut device_values) =
        (stream.upload(&keys).unwrap(), stream.upload(&values).unwrap());
    MergeSort::new()
        .order(order)
        .config(config)
        .pairs(&stream, &mut device_keys.slice_mut(k..), &mut device_values.slice_mut(v..))
        .unwrap();
    let indices = reference::argsort(&keys[k..], order);
    assert_holds(
        &device_keys,
        &[&keys[..k], &reference::gather(&keys[k..], &indices)].concat(),
        "keys",
    );
    assert_holds(
        &device_values,
        &[&values[..v], &reference::gather(&values[v..], &indices)].concat(),
        "values",
    );
}

fn scan_case<K: Key + PartialEq, V: Pod + PartialOrd>(
    &Case { len, offsets: [k, v], flag, ref config, seed }: &Case,
) where
    op::Max: hipprim::Operator<V, Output = V>,
{
    let (stream, keys, values) = (
        stream(),
        data::segments::<K>(k + len, 1 << (seed % 14), seed),
        data::noise::<V>(v + len + 1, seed),
    );
    let mut config =
        *config.get(&ScanByKey::new().built_configs::<K, V>(op::Max, stream.device().arch()));
    config.size_limit = seed % 30_000;
    let (device_keys, mut device_values, init) = (
        stream.upload(&keys).unwrap(),
        stream.upload(&values).unwrap(),
        flag.then_some(values[v + len]),
    );
    let (keys_view, mut view, mut scan) = (
        device_keys.slice(k..),
        device_values.slice_mut(v..v + len),
        ScanByKey::new().config(config),
    );
    match init {
        Some(init) => {
            scan.exclusive_in_place(&stream, &keys_view, &mut view, init, op::Max).unwrap()
        }
        None => scan.inclusive_in_place(&stream, &keys_view, &mut view, op::Max).unwrap(),
    }
    let scanned = reference::scan(&keys[k..], &values[v..], init, reference::max);
    assert_holds(&device_values, &[&values[..v], &scanned, &values[v + len..]].concat(), "values");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn built_in_sorts(types: Index, case in case()) {
        let checks = [sort_case::<i8, ()>, sort_case::<u8, u64>, sort_case::<hipprim::bf16, u32>, sort_case::<i32, ()>, sort_case::<f32, ()>, sort_case::<u32, u32>, sort_case::<f64, [u8; 6]>, sort_case::<i64, u64>, sort_case::<i128, u32>];
        types.get(&checks)(&case);
    }

    #[test]
    fn built_in_scans(types: Index, case in case()) {
        let checks = [scan_case::<u8, f64>, scan_case::<hipprim::f16, i8>, scan_case::<i32, f32>, scan_case::<f32, u16>, scan_case::<f64, i64>, scan_case::<u128, i32>];
        types.get(&checks)(&case);
    }

    #[test]
    fn tiny_tiles(Case { len, flag, config, seed, .. } in case()) {
        let (stream, len) = (stream(), len / 4);
        let mut sort = *config.get(&tiny_sort_configs(&stream));
        sort.merge_path_above = u64::from(flag) << 20;
        check_sort(&stream, &data::segments(len, 1 << (seed % 8), seed), sort);

        let mut scan = *config.get(&tiny_scan_configs(&stream, Compose {}));
        scan.size_limit = seed % 3000;
        scan::check(&stream, &data::segments::<u32>(len, 1 << (seed % 12), seed), &affine_maps(len), affine_maps(1)[0], (Compose {}, compose), Some(scan));
    }

    #[test]
    fn a_pipeline_state_advances_as_it_steps(distances in prop::collection::vec([0..60u32, 0..60], 5)) {
        let stream = stream();
        let walks: Vec<_> = [0, 1, 2, 3, 7].into_iter().zip(distances).map(|(stages, [first, then])| Walk { stages, first, then }).collect();
        let mut ends = stream.zeros(walks.len()).unwrap();
        hipprim::inclusive_scan_by_key(&stream, &stream.zeros::<u8>(walks.len()).unwrap(), &stream.upload(&walks).unwrap(), &mut ends, KeepLater {}).unwrap();
        for (Walk { stages, first, then }, ends) in walks.into_iter().zip(ends.to_vec().unwrap()) {
            let count = first + then;
            let expected = count.checked_div(stages).map_or([0; 3], |laps| [count % stages, laps % 2, count]);
            prop_assert_eq!((ends.stepped, ends.advanced), (expected, expected));
        }
    }
}
