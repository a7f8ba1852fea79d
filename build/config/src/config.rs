//! What a description says about its knobs: their defaults, their limits, and what the tuner tries.

use crate::arch::Arch;
use crate::check::ConfigError;
use crate::knobs::Knobs;

/// The bytes of a key and of a value, as a kernel sees them. A size that makes no difference is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Sizes {
    pub key: usize,
    pub value: usize,
}

impl Sizes {
    /// For a config that is the same for items of every size.
    pub const NONE: Self = Self { key: 0, value: 0 };

    /// For a config that goes by the size of a key alone.
    pub const fn of_key(key: usize) -> Self {
        Self { key, value: 0 }
    }

    /// For a config that goes by the size of a value alone.
    pub const fn of_value(value: usize) -> Self {
        Self { key: 0, value }
    }
}

/// Where default configs come from. A formula can build on another config's default.
pub trait Defaults {
    /// The default for a call of `len` items.
    fn config<C: Config>(&self, arch: &Arch, sizes: Sizes, len: u64) -> C;
}

/// Which calls a table's row serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Those with exactly its sizes, in its band of lengths.
    OwnSizes,
    /// Also those with other sizes that have no rows. [`Config::fitted`] adapts it to them.
    NearestSizes,
    /// Those with exactly its sizes, at any length. The config's one knob is itself a length: the
    /// one from which a call takes another method.
    Threshold,
}

/// The shapes of a group of kernels, or a choice between methods.
pub trait Config: Knobs {
    /// Which calls its rows serve.
    const REACH: Reach = Reach::OwnSizes;

    /// How many rounds of [`challengers`](Self::challengers) the tuner goes through.
    const ROUNDS: usize = 1;

    /// The default for each knob that no row of the table sets.
    fn formula(others: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self;

    /// Refuses a config that cannot work.
    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError>;

    /// Refuses a tuning file's row for sizes that no call asks for.
    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError>;

    /// Scales a row down for larger types, or for a smaller LDS, than it was made for.
    fn fitted(self, _arch: &Arch, _made_for: Sizes, _sizes: Sizes) -> Self {
        self
    }

    /// What the tuner might try, whether or not it can work.
    fn ideas(_arch: &Arch, _sizes: Sizes) -> Vec<Self> {
        Vec::new()
    }

    /// The ideas that can work. The `tuner-candidates` feature builds their kernels.
    fn candidates(arch: &Arch, sizes: Sizes) -> Vec<Self> {
        let ideas = Self::ideas(arch, sizes).into_iter();
        without_repeats(ideas.filter(|config| config.check(arch, sizes).is_ok()))
    }

    /// What the best config so far meets in one round of tuning on `len` items.
    fn challengers(self, candidates: Vec<Self>, _round: usize, _len: u64) -> Vec<Self> {
        candidates
    }
}

pub(crate) fn without_repeats<C: PartialEq>(configs: impl Iterator<Item = C>) -> Vec<C> {
    let mut kept = Vec::new();
    for config in configs {
        if !kept.contains(&config) {
            kept.push(config);
        }
    }
    kept
}

/// The config that `make` gives for each block size with each number of items per thread.
pub(crate) fn every_pair<C>(
    threads: &[u32],
    items: &[u32],
    make: impl Fn(u32, u32) -> C,
) -> Vec<C> {
    let pairs = threads.iter().flat_map(|&threads| items.iter().map(move |&own| (threads, own)));
    pairs.map(|(threads, items)| make(threads, items)).collect()
}
