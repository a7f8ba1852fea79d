//! What the calls must compute, in plain Rust.

use std::cmp::Ordering;

use hipprim::Order;

fn is_nan<K: PartialOrd>(key: &K) -> bool {
    key.partial_cmp(key).is_none()
}

/// NaNs come last in both directions.
pub fn compare<K: PartialOrd>(a: &K, b: &K, order: Order) -> Ordering {
    match a.partial_cmp(b) {
        Some(ordering) if order == Order::Descending => ordering.reverse(),
        Some(ordering) => ordering,
        None => is_nan(a).cmp(&is_nan(b)),
    }
}

pub fn argsort_by<K>(keys: &[K], compare: impl Fn(&K, &K) -> Ordering) -> Vec<u32> {
    let mut indices: Vec<u32> = (0..keys.len() as u32).collect();
    indices.sort_by(|&a, &b| compare(&keys[a as usize], &keys[b as usize]));
    indices
}

pub fn argsort<K: PartialOrd>(keys: &[K], order: Order) -> Vec<u32> {
    argsort_by(keys, |a, b| compare(a, b, order))
}

pub fn gather<T: Copy>(items: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| items[index as usize]).collect()
}

/// Exclusive if there is an `init`.
pub fn scan_by<K, V: Copy>(
    keys: &[K],
    equal: impl Fn(&K, &K) -> bool,
    values: &[V],
    init: Option<V>,
    op: impl Fn(V, V) -> V,
) -> Vec<V> {
    let mut output: Vec<V> = Vec::new();
    for index in 0..keys.len() {
        let is_head = index == 0 || !equal(&keys[index - 1], &keys[index]);
        output.push(match (init, is_head) {
            (Some(init), true) => init,
            (Some(_), false) => op(output[index - 1], values[index - 1]),
            (None, true) => values[index],
            (None, false) => op(output[index - 1], values[index]),
        });
    }
    output
}

pub fn scan<K: PartialEq, V: Copy>(
    keys: &[K],
    values: &[V],
    init: Option<V>,
    op: impl Fn(V, V) -> V,
) -> Vec<V> {
    scan_by(keys, K::eq, values, init, op)
}

pub fn min<V: PartialOrd>(earlier: V, later: V) -> V {
    if is_nan(&later) || earlier < later { earlier } else { later }
}

pub fn max<V: PartialOrd>(earlier: V, later: V) -> V {
    if earlier < later || (is_nan(&earlier) && !is_nan(&later)) { later } else { earlier }
}

/// Each segment's fold, after `init`.
pub fn reduce<V: Copy>(offsets: &[usize], values: &[V], init: V, op: impl Fn(V, V) -> V) -> Vec<V> {
    offsets
        .windows(2)
        .map(|ends| values[ends[0]..ends[1]].iter().copied().fold(init, &op))
        .collect()
}

/// Items outside the segments stay as they are.
pub fn segmented_scan<V: Copy>(
    offsets: &[usize],
    values: &[V],
    init: Option<V>,
    op: impl Fn(V, V) -> V,
) -> Vec<V> {
    let mut output = values.to_vec();
    for ends in offsets.windows(2) {
        let own = &values[ends[0]..ends[1]];
        output[ends[0]..ends[1]].copy_from_slice(&scan_by(own, |_, _| true, own, init, &op));
    }
    output
}

/// Where each run starts, and then the length.
pub fn run_offsets<K>(keys: &[K], equal: impl Fn(&K, &K) -> bool) -> Vec<usize> {
    let starts =
        (0..keys.len()).filter(|&index| index == 0 || !equal(&keys[index - 1], &keys[index]));
    starts.chain([keys.len()]).collect()
}
