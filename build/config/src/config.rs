//! What tables and tuning files need of any algorithm's config.

use crate::arch::Arch;
use crate::check::ConfigError;

/// The bytes of a key and of a value, as a kernel sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Sizes {
    pub key: usize,
    pub value: usize,
}

/// A config with its type erased, as a table holds it.
pub type Fields = [u64; 9];

/// The shapes of one algorithm's kernels.
pub trait Config: Copy + PartialEq + InFile + 'static {
    /// Its section in a tuning file.
    const ALGORITHM: &'static str;

    /// Erases its type.
    fn to_fields(&self) -> Fields;

    /// The inverse of [`to_fields`](Self::to_fields).
    fn from_fields(fields: &Fields) -> Self;

    /// Refuses a config that cannot work.
    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError>;

    /// Refuses a tuning file's row for sizes that no kernel has.
    fn check_sizes(_sizes: Sizes) -> Result<(), ConfigError> {
        Ok(())
    }

    /// Scales a config down for larger types, or for a smaller LDS, than it was made for.
    fn fitted(self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self;

    /// What the tuner might try, whether or not it can work.
    fn ideas(arch: &Arch, sizes: Sizes) -> Vec<Self>;

    /// What the tuner tries, and the `tuner-candidates` feature builds.
    fn candidates(arch: &Arch, sizes: Sizes) -> Vec<Self> {
        let ideas = Self::ideas(arch, sizes).into_iter();
        without_repeats(ideas.filter(|config| config.check(arch, sizes).is_ok()))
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

/// Only the build and the tuner read files, so users' programs go without serde.
#[cfg(feature = "file")]
pub trait InFile: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "file")]
impl<C: serde::Serialize + serde::de::DeserializeOwned> InFile for C {}

/// Only the build and the tuner read files, so users' programs go without serde.
#[cfg(not(feature = "file"))]
pub trait InFile {}
#[cfg(not(feature = "file"))]
impl<C> InFile for C {}

/// What a tuning file does with one algorithm's configs, whose type it does not know.
#[cfg_attr(not(feature = "file"), allow(dead_code))]
pub struct Format {
    pub(crate) check: fn(&Fields, &Arch, Sizes) -> Result<(), ConfigError>,
    pub(crate) check_sizes: fn(Sizes) -> Result<(), ConfigError>,
    #[cfg(feature = "file")]
    pub(crate) read: fn(toml::Table) -> Result<Fields, toml::de::Error>,
    #[cfg(feature = "file")]
    pub(crate) write: fn(&Fields) -> toml::Table,
}

impl Format {
    pub(crate) const fn of<C: Config>() -> Self {
        Self {
            check: |fields, arch, sizes| C::from_fields(fields).check(arch, sizes),
            check_sizes: C::check_sizes,
            #[cfg(feature = "file")]
            read: |table| table.try_into().map(|config: C| config.to_fields()),
            #[cfg(feature = "file")]
            write: |fields| {
                toml::Table::try_from(C::from_fields(fields)).expect("a config is a table")
            },
        }
    }
}
