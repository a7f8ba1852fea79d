//! GPU architectures and their limits.

use std::fmt;
use std::str::FromStr;

/// Whether NVIDIA GPUs stand in for AMD's, with their code path, limits and table.
pub const IS_AMD_SHAPED: bool = cfg!(feature = "amd-shaped");

/// Where kernels run. Each has a Cargo feature of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU, running the same kernels as a wave64 GPU.
    Host,
    /// AMD GPUs.
    Rocm,
    /// NVIDIA GPUs.
    Cuda,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Host => "host",
            Self::Rocm => "rocm",
            Self::Cuda => "cuda",
        })
    }
}

/// An architecture such as `gfx90a`, `gfx11-generic`, `sm_90` or `host`. Parse one from its name:
/// no device is needed, and features after a colon (`gfx90a:xnack-`) are ignored.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arch {
    name: String,
    backend: Backend,
    /// 9 for gfx90a, 11 for gfx1100, 90 for `sm_90`.
    generation: u32,
}

/// A name that is no architecture's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an architecture; use a name like gfx90a, gfx1100, sm_90 or host")]
pub struct UnknownArch(String);

impl Arch {
    /// The name, without features.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The back end that runs on it.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Lanes per wave.
    pub fn wave_size(&self) -> u32 {
        match self.backend {
            Backend::Rocm if self.generation >= 10 => 32,
            Backend::Cuda => 32,
            Backend::Rocm | Backend::Host => 64,
        }
    }

    /// The most LDS (shared memory) that one block can have.
    pub fn lds_bytes(&self) -> usize {
        let kibibytes = match (self.backend, self.generation) {
            (Backend::Rocm, _) if self.family() == "gfx950" => 160,
            _ if IS_AMD_SHAPED => 64,
            (Backend::Cuda, 90..120) => 227,
            (Backend::Cuda, 80 | 87) => 163,
            (Backend::Cuda, 80..) => 99,
            _ => 64,
        };
        kibibytes << 10
    }

    /// Whether it runs the code that AMD's GPUs do.
    #[doc(hidden)]
    pub fn is_like_amd(&self) -> bool {
        self.backend == Backend::Rocm || (self.backend == Backend::Cuda && IS_AMD_SHAPED)
    }

    /// The architecture whose tuning table serves this one, unless it has its own.
    pub fn family(&self) -> &'static str {
        match (self.backend, self.generation) {
            (Backend::Host, _) => "host",
            (Backend::Cuda, _) if IS_AMD_SHAPED => "gfx942",
            (Backend::Cuda, _) => "sm_90",
            (_, 12..) => "gfx1201",
            (_, 11) => "gfx1100",
            (_, 10) => "gfx1030",
            (_, 9) if self.name == "gfx9-4-generic" => "gfx942",
            (_, 9) if self.name.as_str() >= "gfx950" => "gfx950",
            (_, 9) if self.name.as_str() >= "gfx940" => "gfx942",
            _ => "gfx906",
        }
    }

    /// The generic target whose code also runs on this one.
    #[doc(hidden)]
    pub fn generic(&self) -> Option<&'static str> {
        let number = self.name.strip_prefix("gfx")?;
        let found = GENERIC
            .iter()
            .find(|(_, members)| members.iter().any(|start| number.starts_with(start)));
        found.map(|&(name, _)| name)
    }
}

/// LLVM's generic targets, and how the numbers of their members start.
const GENERIC: [(&str, &[&str]); 6] = [
    ("gfx9-generic", &["900", "902", "904", "906", "909", "90c"]),
    ("gfx9-4-generic", &["942", "950"]),
    ("gfx10-1-generic", &["101"]),
    ("gfx10-3-generic", &["103"]),
    ("gfx11-generic", &["110", "115"]),
    ("gfx12-generic", &["120"]),
];

impl FromStr for Arch {
    type Err = UnknownArch;

    fn from_str(text: &str) -> Result<Self, UnknownArch> {
        let name = text.split(':').next().unwrap_or(text);
        let known = if GENERIC.iter().any(|&(generic, _)| generic == name) {
            let major = name["gfx".len()..].split('-').next();
            major.and_then(|major| major.parse().ok()).map(|major| (Backend::Rocm, major))
        } else if !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
            None
        } else if let Some(number) = name.strip_prefix("gfx") {
            // The last two digits are the minor version and the stepping, in hexadecimal.
            let (major, rest) = number.split_at(number.len().saturating_sub(2));
            let major = major.parse().ok().filter(|&major| major >= 8);
            major
                .filter(|_| u8::from_str_radix(rest, 16).is_ok())
                .map(|major| (Backend::Rocm, major))
        } else if let Some(number) = name.strip_prefix("sm_") {
            number
                .parse()
                .ok()
                .filter(|&version| version >= 70)
                .map(|version| (Backend::Cuda, version))
        } else {
            (name == "host").then_some((Backend::Host, 0))
        };
        let (backend, generation) = known.ok_or_else(|| UnknownArch(text.to_owned()))?;
        Ok(Self { name: name.to_owned(), backend, generation })
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
