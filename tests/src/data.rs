//! Seeded inputs.

use bytemuck::Pod;
use fastrand::Rng;

/// Any bits.
pub fn noise<T: Pod>(len: usize, seed: u64) -> Vec<T> {
    let mut items = vec![T::zeroed(); len];
    if size_of::<T>() > 0 {
        Rng::with_seed(seed).fill(bytemuck::cast_slice_mut(&mut items));
    }
    items
}

/// The extremes of an integer; a float's zeros, infinities, subnormals and NaNs of both signs.
pub fn awkward<T: Pod>() -> Vec<T> {
    let bits = 8 * size_of::<T>();
    let sign = 1u128 << (bits - 1);
    let infinities = [5, 8, 11]
        .into_iter()
        .filter(|&exponent| exponent < bits)
        .map(|exponent| sign - (sign >> exponent));
    let magnitudes = [0, 1, sign - 1]
        .into_iter()
        .chain(infinities.flat_map(|infinity| [infinity - 1, infinity, infinity + 1]));
    let item =
        |pattern: u128| bytemuck::pod_read_unaligned(&pattern.to_le_bytes()[..size_of::<T>()]);
    magnitudes.flat_map(|magnitude| [item(magnitude), item(magnitude | sign)]).collect()
}

/// Keys with many ties. The awkward values come in stretches, so that other threads see none.
pub fn keys<T: Pod>(len: usize, seed: u64) -> Vec<T> {
    let (common, awkward, mut rng) =
        (noise::<T>(len / 3 + 1, seed), awkward::<T>(), Rng::with_seed(seed));
    let mut pick = |index: usize| {
        let pool =
            if (index / 300).is_multiple_of(3) && rng.u8(..4) == 0 { &awkward } else { &common };
        pool[rng.usize(..pool.len())]
    };
    (0..len).map(&mut pick).collect()
}

/// Runs of equal keys that are `mean_len` long on average.
pub fn segments<T: Pod>(len: usize, mean_len: usize, seed: u64) -> Vec<T> {
    let mut rng = Rng::with_seed(seed);
    let runs = keys::<T>(len, seed)
        .into_iter()
        .flat_map(|key| std::iter::repeat_n(key, rng.usize(1..2 * mean_len)));
    runs.take(len).collect()
}

/// Whole numbers in a range, whose sums and products floats can hold exactly.
pub fn small<T>(
    len: usize,
    range: std::ops::RangeInclusive<i32>,
    seed: u64,
    convert: impl Fn(i32) -> T,
) -> Vec<T> {
    let mut rng = Rng::with_seed(seed);
    (0..len).map(|_| convert(rng.i32(range.clone()))).collect()
}

/// Rising offsets within `0..=len`, about `mean_len` apart, with empty segments among them.
pub fn offsets(len: usize, mean_len: usize, seed: u64) -> Vec<usize> {
    let mut rng = Rng::with_seed(seed);
    let mut offsets: Vec<usize> = (0..len / mean_len + 2).map(|_| rng.usize(..=len)).collect();
    // Some fall on the edges of tiles, and on both ends.
    offsets.extend(
        [0, 1024, 4096, 8192, len, len].into_iter().filter(|&edge| edge <= len && rng.bool()),
    );
    offsets.extend_from_within(..offsets.len() / 4);
    offsets.sort();
    offsets
}
