//! Faults that users of other libraries have met. Those that need a failing allocation or blocks
//! in reverse order are in `hostile_runtime.rs`, and lengths near 2^32 are in `heavy.rs`.

use hipprim::{Error, MergeSort, Order, ScanByKey, op};
use hipprim_tests::functors::{ByLastWord, Moody, Slab, SumUnlessPoison};
use hipprim_tests::{assert_holds, data, dirty_scratch, stream};

use crate::every_call::configs::tiny_sort_configs;
use crate::sort::merging::{check_pairs, merge_path_config};

#[test]
fn a_nan_does_not_disturb_the_other_keys() {
    let stream = stream();
    let mut keys = stream.upload(&[5.0, 9.0, f32::NAN, 5.0]).unwrap();
    hipprim::merge_sort(&stream, &mut keys).unwrap();
    assert_holds(&keys, &[5.0, 5.0, 9.0, f32::NAN], "sorted");
}

/// The simulator, compute-sanitizer and AddressSanitizer check bounds to the byte.
#[test]
fn nothing_is_read_past_the_end() {
    let stream = stream();
    let config = merge_path_config::<u8, u32>(&stream);
    for len in [1, config.sort_tile() + 1, 8 * config.sort_tile() + 1] {
        check_pairs::<u8, u32>(&stream, &data::keys(len, 1), Order::Ascending, Some(config));
    }
}

#[test]
fn short_or_misaligned_scratch_is_refused() {
    let stream = stream();
    let mut keys = stream.upload(&[2u32, 1]).unwrap();
    let layout = MergeSort::new().keys_layout::<u32>(2, stream.device().arch()).unwrap();
    let mut scratch = stream.zeros::<u8>(layout.size() + 1).unwrap();
    let short = MergeSort::new()
        .scratch(&mut scratch.slice_mut(..layout.size() - 1))
        .keys(&stream, &mut keys);
    assert!(matches!(short, Err(Error::ScratchTooSmall { needed, .. }) if needed == layout.size()));
    let odd = MergeSort::new().scratch(&mut scratch.slice_mut(1..)).keys(&stream, &mut keys);
    assert!(odd.unwrap_err().to_string().contains("alignment of 256 bytes"));
    assert_eq!(keys.to_vec().unwrap(), [2, 1]);
}

#[test]
fn queries_count_in_64_bits() {
    let arch = "gfx942".parse().unwrap();
    assert!(MergeSort::new().keys_layout::<u32>(1 << 29, &arch).unwrap().size() >= 1 << 31);
    assert!(matches!(
        MergeSort::new().keys_layout::<u32>(usize::MAX, &arch),
        Err(Error::SizeOverflow { .. })
    ));
}

#[test]
fn no_items_is_a_success() {
    let stream = stream();
    let (arch, mut keys, mut values) = (
        stream.device().arch(),
        stream.zeros::<u32>(0).unwrap(),
        stream.upload::<f32>(&[]).unwrap(),
    );
    let mut scratch =
        dirty_scratch(&stream, &MergeSort::new().pairs_layout::<u32, f32>(0, arch).unwrap());
    MergeSort::new().scratch(&mut scratch).pairs(&stream, &mut keys, &mut values).unwrap();
    let mut scratch =
        dirty_scratch(&stream, &ScanByKey::new().layout::<u32, f32>(op::Sum, 0, arch).unwrap());
    ScanByKey::new()
        .scratch(&mut scratch)
        .inclusive_in_place(&stream, &keys, &mut values, op::Sum)
        .unwrap();
    assert!(values.to_vec().unwrap().is_empty());
}

#[test]
fn a_comparator_that_answers_at_random_stays_in_bounds() {
    const FENCE: usize = 2000;
    let (stream, len) = (stream(), 3001);
    let fenced = data::noise::<u32>(len + 2 * FENCE, 2);
    // Always true, always false, and at random.
    for (less, mut config) in [1, 2, 12345].into_iter().flat_map(|seed| {
        tiny_sort_configs(&stream).into_iter().map(move |config| (Moody { seed }, config))
    }) {
        for merge_path_above in [0, 1 << 20] {
            config.merge_path_above = merge_path_above;
            let sort = MergeSort::new().order(less).config(config);
            let mut scratch = dirty_scratch(
                &stream,
                &sort.pairs_layout::<u32, u32>(len, stream.device().arch()).unwrap(),
            );
            let (mut keys, mut values) =
                (stream.upload(&fenced).unwrap(), stream.zeros::<u32>(len).unwrap());
            sort.scratch(&mut scratch)
                .pairs(&stream, &mut keys.slice_mut(FENCE..FENCE + len), &mut values)
                .unwrap();
            assert_holds(&keys.slice(..FENCE), &fenced[..FENCE], "before");
            assert_holds(&keys.slice(FENCE + len..), &fenced[FENCE + len..], "after");
        }
    }

    // Large keys are reached through indices, which such a comparator can leave stale.
    let sort = MergeSort::new().order(ByLastWord { less: Moody { seed: 99 } });
    let mut config = sort.default_config::<Slab, ()>(0, stream.device().arch());
    config.merge_path_above = 0;
    let (sort, len) = (sort.config(config), 9 * config.sort_tile());
    let mut scratch =
        dirty_scratch(&stream, &sort.keys_layout::<Slab>(len, stream.device().arch()).unwrap());
    sort.scratch(&mut scratch)
        .keys(&stream, &mut stream.upload(&data::noise::<Slab>(len, 3)).unwrap())
        .unwrap();
    stream.synchronize().unwrap();
}

#[test]
fn an_operator_never_sees_padding() {
    let stream = stream();
    // Zero is poison itself, so this passes only if the operator is not called at all.
    let mut values = stream.upload(&[0u32]).unwrap();
    ScanByKey::new()
        .inclusive_in_place(
            &stream,
            &stream.zeros::<u32>(1).unwrap(),
            &mut values,
            SumUnlessPoison {},
        )
        .unwrap();
    assert_eq!(values.to_vec().unwrap(), [0]);
}

#[test]
fn a_count_runs_on_across_launches() {
    let stream = stream();
    let mut config =
        ScanByKey::new().default_config::<u32, u32>(op::Sum, 0, stream.device().arch());
    config.size_limit = config.tile() as u64;
    let len = 2 * config.tile() + 1;
    let mut values = stream.upload(&vec![1u32; len]).unwrap();
    ScanByKey::new()
        .config(config)
        .inclusive_in_place(&stream, &stream.zeros::<u32>(len).unwrap(), &mut values, op::Sum)
        .unwrap();
    assert_holds(&values, &(1..=len as u32).collect::<Vec<_>>(), "count");
}

#[test]
fn float_sums_have_the_same_bits_on_every_run() {
    let stream = stream();
    let mut config = ScanByKey::new().default_config::<u8, f32>(op::Sum, 0, stream.device().arch());
    let len = 100 * config.tile();
    let values = data::small(len, -1_000_000..=1_000_000, 4, |n| n as f32 / 7.0);
    let (keys, values, mut output) = (
        stream.zeros::<u8>(len).unwrap(),
        stream.upload(&values).unwrap(),
        stream.zeros(len).unwrap(),
    );
    ScanByKey::new()
        .config(config)
        .inclusive(&stream, &keys, &values, &mut output, op::Sum)
        .unwrap();
    let first = output.to_vec().unwrap();
    for run in 1..100 {
        config.size_limit = if run % 10 == 0 { (run * config.tile()) as u64 } else { u64::MAX };
        ScanByKey::new()
            .config(config)
            .inclusive(&stream, &keys, &values, &mut output, op::Sum)
            .unwrap();
        assert_holds(&output, &first, run);
    }
}
