//! Keys that lie as real ones do. They are made up, each from its index and the input's length.

use std::f64::consts::TAU;

use crate::inputs::hash;

/// A name, and what makes the key at an index of an input of some length.
pub type Kind<K> = (&'static str, fn(u64, u64) -> K);

pub const U32_KINDS: [Kind<u32>; 7] = [
    ("zipf-ids", |index, _| hash(Draws::of(index).zipf(1 << 24)) as u32),
    ("morton", |index, _| morton_code(Draws::of(index))),
    ("categories", |index, _| Draws::of(index).zipf(24) as u32),
    // Seven years of days, of which the later ones are busier.
    ("dates", |index, _| 17_000 + (2557.0 * Draws::of(index).uniform().sqrt()) as u32),
    ("token-ids", |index, _| Draws::of(index).zipf(151_936) as u32),
    ("foreign-keys", |index, len| (hash(index) % (len / 4)) as u32),
    // Each key is up to 21 places from its own, and one in a hundred is anywhere.
    ("nearly-sorted", |index, len| {
        let place = if hash(!index).is_multiple_of(100) { hash(index) % len } else { index };
        (3 * place + hash(index) % 64) as u32
    }),
];

pub const F32_KINDS: [Kind<f32>; 3] = [
    ("half-zeros", |index, _| {
        Some(Draws::of(index).normal()).filter(|&x| x > 0.0).unwrap_or(0.0) as f32
    }),
    ("masked-logits", |index, _| {
        let mut draws = Draws::of(index);
        if draws.uniform() < 0.9 { f32::NEG_INFINITY } else { (3.0 * draws.normal()) as f32 }
    }),
    // About a hundred copies of each key.
    ("repeated-bell", |index, len| Draws::of(hash(index) % (len / 100)).normal() as f32),
];

pub const U64_KINDS: [Kind<u64>; 7] = [
    ("zipf-ids", |index, _| hash(Draws::of(index).zipf(1 << 24))),
    ("tile-and-depth", |index, _| tile_and_depth(Draws::of(index))),
    ("timestamps", |index, _| timestamp(Draws::of(index))),
    ("graph-edges", |index, len| graph_edge(Draws::of(index), len / 16)),
    ("reversed", |index, len| EPOCH + (len - index) * 1000 + hash(index) % 1000),
    // The logs of 64 machines, one after another.
    ("sorted-parts", |index, len| EPOCH + index % (len / 64) * 64_000 + hash(index) % 64_000),
    // Hashes that each occur about four times.
    ("join-hashes", |index, len| hash(hash(index) % (len / 4))),
];

pub const F64_KINDS: [Kind<f64>; 3] = [
    ("prices", |index, _| (100.0 * (3.5 + 1.3 * Draws::of(index).normal()).exp()).round() / 100.0),
    ("log-normal", |index, _| (3.0 * Draws::of(index).normal()).exp()),
    // Longitudes to six places, around 256 towns.
    ("longitudes", |index, _| {
        let mut draws = Draws::of(index);
        let town = 360.0 * Draws::of(!draws.zipf(256)).uniform() - 180.0;
        ((town + 0.05 * draws.normal()) * 1e6).round() / 1e6 + 0.0
    }),
];

/// In nanoseconds.
const EPOCH: u64 = 1_700_000_000_000_000_000;

/// The random numbers of one item.
pub struct Draws(u64);

impl Draws {
    pub fn of(seed: u64) -> Self {
        Self(hash(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = hash(self.0);
        self.0
    }

    /// Above 0 and below 1.
    fn uniform(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (TAU * self.uniform()).cos()
    }

    /// A rank below `count`. Each comes about as often as one over its place.
    pub fn zipf(&mut self, count: u64) -> u64 {
        ((count + 1) as f64).powf(self.uniform()) as u64 - 1
    }

    /// A whole number below `end`, from a bell around `middle`.
    fn around(&mut self, middle: f64, width: f64, end: u64) -> u64 {
        ((middle + width * self.normal()) as u64).min(end - 1)
    }
}

/// The 30-bit code of a point in one of 256 clusters, which differ in size and weight.
fn morton_code(mut draws: Draws) -> u32 {
    let mut cluster = Draws::of(!draws.zipf(256));
    let width = 4.0 + 40.0 * cluster.uniform();
    let spread = |axis: u64| (0..10).map(|bit| (axis >> bit & 1) << (3 * bit)).sum::<u64>();
    (0..3)
        .map(|axis| spread(draws.around(1024.0 * cluster.uniform(), width, 1024)) << axis)
        .sum::<u64>() as u32
}

/// A splat's tile on a screen of 120 by 68 tiles, above the bits of its depth.
fn tile_and_depth(mut draws: Draws) -> u64 {
    let mut object = Draws::of(!draws.zipf(64));
    let x = draws.around(120.0 * object.uniform(), 15.0, 120);
    let y = draws.around(68.0 * object.uniform(), 10.0, 68);
    let depth = (1.5 + 0.8 * draws.normal()).exp() as f32;
    (y * 120 + x) << 32 | u64::from(depth.to_bits())
}

/// Nanoseconds of a year with growing traffic and busy afternoons, from a clock of microseconds.
fn timestamp(mut draws: Draws) -> u64 {
    const DAY: u64 = 86_400_000_000;
    let day = (365.0 * draws.uniform().sqrt()) as u64;
    EPOCH + 1000 * (day * DAY + (5e10 + 1.5e10 * draws.normal()).abs() as u64 % DAY)
}

/// The source above the target, in an R-MAT graph with Graph 500's weights and shuffled vertices.
fn graph_edge(mut draws: Draws, vertices: u64) -> u64 {
    let (mut source, mut target) = (0, 0);
    for _ in 0..vertices.ilog2() {
        let percent = draws.bits() % 100;
        source = 2 * source + u64::from(percent >= 76);
        target = 2 * target + u64::from((57..76).contains(&percent) || percent >= 95);
    }
    (hash(source) % vertices) << 32 | (hash(target) % vertices)
}
