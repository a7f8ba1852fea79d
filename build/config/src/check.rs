//! The rules that all configs share.

use std::ops::RangeInclusive;

use crate::arch::Arch;

/// Why a config cannot work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct ConfigError {
    field: &'static str,
    problem: String,
}

impl ConfigError {
    /// The field at fault.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

pub(crate) fn require(
    holds: bool,
    field: &'static str,
    problem: impl FnOnce() -> String,
) -> Result<(), ConfigError> {
    if holds { Ok(()) } else { Err(ConfigError { field, problem: problem() }) }
}

pub(crate) fn within(
    field: &'static str,
    value: u64,
    least: u64,
    most: u64,
) -> Result<(), ConfigError> {
    require((least..=most).contains(&value), field, || {
        format!("is {value}, but must be from {least} to {most}")
    })
}

pub(crate) fn block_size(
    field: &'static str,
    threads: u32,
    arch: &Arch,
) -> Result<(), ConfigError> {
    let wave = arch.wave_size();
    require((1..=1024).contains(&threads) && threads.is_multiple_of(wave), field, || {
        format!("is {threads}, but must be a multiple of {arch}'s wave of {wave} lanes, up to 1024")
    })
}

pub(crate) fn fits_lds(field: &'static str, bytes: usize, arch: &Arch) -> Result<(), ConfigError> {
    let limit = arch.lds_bytes();
    require(bytes <= limit, field, || {
        format!(
            "makes a block need {bytes} bytes of LDS, but {arch} has {limit}; lower it or the block size"
        )
    })
}

/// Takes a tile one notch down, in items before threads. Returns false if it cannot shrink.
pub(crate) fn shrink_tile(threads: &mut u32, items: &mut u32) -> bool {
    let before = (*threads, *items);
    if *items > 1 {
        *items = items.saturating_sub(2).max(1);
    } else if *threads > 64 {
        *threads = (*threads / 128).max(1) * 64;
    }
    before != (*threads, *items)
}

/// Keeps a thread's bytes about the same when its items grow from `from` bytes to `to`.
pub(crate) fn scaled_items(items: u32, from: usize, to: usize) -> u32 {
    (items as usize * from / to.max(from).max(1)).max(1) as u32
}

/// The largest power of two that divides `number` and is at most `most`, itself a power of two.
pub(crate) fn power_of_two_factor(number: usize, most: usize) -> usize {
    1 << (number | most).trailing_zeros()
}

pub(crate) fn power_of_two(field: &'static str, value: u32) -> Result<(), ConfigError> {
    require(value.is_power_of_two(), field, || format!("is {value}, but must be a power of two"))
}

/// For a row's `key_bytes` and `value_bytes`, each of which must lie in its range.
pub(crate) fn sizes_within(
    [key, value]: [usize; 2],
    keys: RangeInclusive<usize>,
    values: RangeInclusive<usize>,
) -> Result<(), ConfigError> {
    [("key_bytes", key, keys), ("value_bytes", value, values)].into_iter().try_for_each(
        |(field, bytes, range)| {
            within(field, bytes as u64, *range.start() as u64, *range.end() as u64)
        },
    )
}
