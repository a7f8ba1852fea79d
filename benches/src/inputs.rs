//! Benchmark inputs. Each item is a function of its index, so all cores can make them.

use std::thread;

use bytemuck::{Pod, Zeroable};

/// The key of the benchmark with a user's comparator.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct TwoFields {
    pub major: u64,
    pub minor: u64,
}

/// By `major` ascending, then by `minor` descending.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ByBoth;

// SAFETY: it only compares integers.
unsafe impl hipprim::Functor for ByBoth {}

hipprim::include_functors!();

/// How a sort's keys lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Random,
    Sorted,
    Reversed,
    Equal,
    SixteenKeys,
    OrganPipe,
    /// Each magnitude is as likely as any other, so small keys repeat heavily.
    Skewed,
    /// Floats around zero.
    Bell,
    Below2To20,
    /// One huge key among those.
    Outlier,
    /// Half are random, and half one of four.
    Hot,
}

impl Pattern {
    pub const ALL: [Self; 7] = [
        Self::Random,
        Self::Sorted,
        Self::Reversed,
        Self::Equal,
        Self::SixteenKeys,
        Self::OrganPipe,
        Self::Skewed,
    ];

    pub fn name(self) -> &'static str {
        [
            "random",
            "sorted",
            "reversed",
            "equal",
            "16-keys",
            "organ-pipe",
            "skewed",
            "bell",
            "20-bit",
            "outlier",
            "hot",
        ][self as usize]
    }

    pub fn key<K: FromBits>(self, index: usize, len: usize) -> K {
        let (index, len, key_bits) =
            (index as u64, len as u64, (8 * size_of::<K>() as u64).min(64));
        K::from_bits(match self {
            Self::Random => hash(index),
            Self::Sorted => index,
            Self::Reversed => len - index,
            Self::Equal => 0x5eed_cafe,
            Self::SixteenKeys => hash(hash(index) % 16),
            Self::OrganPipe => index.min(len - index),
            Self::Skewed => hash(index) >> (63 - hash(!index) % key_bits),
            Self::Bell => {
                (0..12).map(|part| hash(12 * index + part) as i64 / 12).sum::<i64>() as u64
            }
            Self::Outlier if index == len / 3 => u64::MAX,
            Self::Below2To20 | Self::Outlier => hash(index) >> 44,
            Self::Hot => hash(if hash(!index).is_multiple_of(2) { index } else { hash(index) % 4 }),
        })
    }
}

/// A key made from 64 bits.
pub trait FromBits: Pod + Send {
    fn from_bits(bits: u64) -> Self;
}

macro_rules! from_bits {
    ($($key:ty: $convert:expr),*) => {$(
        impl FromBits for $key {
            fn from_bits(bits: u64) -> Self {
                $convert(bits)
            }
        }
    )*};
}

// Floats are spread evenly around zero. They hold no NaN, which the peers cannot sort.
from_bits! {
    u8: |bits| bits as u8, u16: |bits| bits as u16,
    u32: |bits| bits as u32, i32: |bits| bits as i32, u64: |bits| bits, i64: |bits| bits as i64,
    f32: |bits| bits as i64 as f32, f64: |bits| bits as i64 as f64,
    TwoFields: |bits| TwoFields { major: bits % 65_536, minor: hash(bits) }
}

/// `SplitMix64`.
pub fn hash(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// One segment starts at a random place in each stretch of `mean_len`; with none, there is one segment.
pub fn segment_of(index: usize, mean_len: Option<usize>) -> u64 {
    mean_len.map_or(0, |mean_len| {
        let (stretch, offset) = ((index / mean_len) as u64, (index % mean_len) as u64);
        stretch + u64::from(offset >= hash(stretch) % mean_len as u64)
    })
}

/// Random bytes of any type.
pub fn payload<V: Pod>(index: usize) -> V {
    let mut value = V::zeroed();
    for (word, bytes) in bytemuck::bytes_of_mut(&mut value).chunks_mut(8).enumerate() {
        bytes.copy_from_slice(&hash((index * 31 + word) as u64).to_le_bytes()[..bytes.len()]);
    }
    value
}

pub fn generate<T: Pod + Send>(len: usize, item: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut items = bytemuck::zeroed_vec(len);
    let share = len.div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(1 << 16);
    thread::scope(|scope| {
        for (part, chunk) in items.chunks_mut(share).enumerate() {
            let item = &item;
            scope.spawn(move || {
                chunk.iter_mut().zip(part * share..).for_each(|(slot, index)| *slot = item(index))
            });
        }
    });
    items
}
