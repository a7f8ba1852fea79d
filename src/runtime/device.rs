//! Finding and describing devices.

use std::ffi::{CStr, c_char, c_int};
use std::{env, fmt, ptr};

use once_cell::sync::OnceCell;

use super::driver::{Driver, try_to};
use crate::sys::abi::hipprim_device_info;
use crate::{Arch, Backend, Error, Result, built_archs};

/// A GPU, or the CPU standing in for one.
///
/// It displays as `HIPPRIM_DEVICE` spells it, such as `rocm:0`.
#[derive(Clone)]
pub struct Device(&'static Description);

struct Description {
    driver: Driver,
    ordinal: c_int,
    name: String,
    arch: Arch,
    memory_bytes: u64,
    compute_units: u32,
}

impl Device {
    /// The device that `HIPPRIM_DEVICE` names: `host`, `rocm`, `rocm:N`, `cuda` or `cuda:N`.
    ///
    /// If that is unset, it is the first GPU when a GPU feature is on (ROCm before CUDA), and the
    /// host when none is. A missing GPU is an error, never a reason to use the host.
    pub fn preferred() -> Result<Self> {
        let value =
            env::var_os("HIPPRIM_DEVICE").unwrap_or_default().to_string_lossy().into_owned();
        if value.is_empty() {
            return Self::first();
        }
        let (backend, ordinal) = value.split_once(':').unwrap_or((&value, "0"));
        match (backend, ordinal.parse()) {
            ("host", Ok(ordinal)) => Self::open(Backend::Host, ordinal),
            ("rocm", Ok(ordinal)) => Self::rocm(ordinal),
            ("cuda", Ok(ordinal)) => Self::cuda(ordinal),
            _ => Err(Error::BadDeviceName { value }),
        }
    }

    fn first() -> Result<Self> {
        match (cfg!(feature = "rocm"), cfg!(feature = "cuda")) {
            (true, true)
                if descriptions(Backend::Rocm)?.is_empty()
                    && !descriptions(Backend::Cuda)?.is_empty() =>
            {
                Self::cuda(0)
            }
            (true, _) => Self::rocm(0),
            (false, true) => Self::cuda(0),
            (false, false) => Self::open(Backend::Host, 0),
        }
    }

    /// An AMD GPU, numbered as HIP numbers it.
    pub fn rocm(ordinal: usize) -> Result<Self> {
        Self::open(Backend::Rocm, ordinal)
    }

    /// An NVIDIA GPU, numbered as CUDA numbers it.
    pub fn cuda(ordinal: usize) -> Result<Self> {
        Self::open(Backend::Cuda, ordinal)
    }

    /// The CPU. It runs the same kernels, for testing, and is far slower than a CPU sort.
    #[cfg(feature = "host")]
    pub fn host() -> Self {
        Self::open(Backend::Host, 0).expect("the host's calls cannot fail")
    }

    /// The devices of every enabled back end: ROCm's, then CUDA's, then the host.
    pub fn all() -> Result<Vec<Self>> {
        let mut devices = Vec::new();
        for backend in [Backend::Rocm, Backend::Cuda, Backend::Host] {
            match descriptions(backend) {
                Err(Error::BackendDisabled { .. }) => {}
                found => devices.extend(found?.iter().map(Self)),
            }
        }
        Ok(devices)
    }

    fn open(backend: Backend, ordinal: usize) -> Result<Self> {
        let all = descriptions(backend)?;
        all.get(ordinal).map(Self).ok_or(Error::NoDevice { backend, ordinal, count: all.len() })
    }

    /// The back end that drives it.
    pub fn backend(&self) -> Backend {
        self.0.driver.backend
    }

    /// Its number within its back end.
    pub fn ordinal(&self) -> usize {
        self.0.ordinal as usize
    }

    /// Its product name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its architecture.
    pub fn arch(&self) -> &Arch {
        &self.0.arch
    }

    /// All its memory, used or not.
    pub fn memory_bytes(&self) -> u64 {
        self.0.memory_bytes
    }

    /// Multiprocessors on NVIDIA, and cores on the host.
    pub(crate) fn compute_units(&self) -> usize {
        self.0.compute_units.max(1) as usize
    }

    pub(crate) fn driver(&self) -> &Driver {
        &self.0.driver
    }

    pub(crate) fn check_built(&self) -> Result<()> {
        let mut built = built_archs();
        if built.contains(self.arch()) {
            return Ok(());
        }
        built.retain(|arch| arch.backend() == self.backend());
        let built = built.iter().map(Arch::name).collect::<Vec<_>>().join(", ");
        Err(Error::ArchNotBuilt { ordinal: self.ordinal(), arch: self.arch().clone(), built })
    }

    pub(crate) fn check_same(&self, name: &'static str, found: &Self) -> Result<()> {
        if self == found {
            Ok(())
        } else {
            Err(Error::WrongDevice { name, found: found.to_string(), expected: self.to_string() })
        }
    }

    /// Runs `work` with this as the thread's current device, then restores the one before.
    pub(crate) fn while_current<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (driver, mut before) = (self.driver(), 0);
        // SAFETY: the pointer is to a local.
        unsafe { try_to!("find the current device", driver, get_device(&mut before))? };
        if before == self.0.ordinal {
            return work();
        }
        // SAFETY: the runtime checks the number.
        let select = |ordinal| unsafe { try_to!("select a device", driver, set_device(ordinal)) };
        select(self.0.ordinal)?;
        let result = work();
        let restored = select(before);
        result.and_then(|value| restored.map(|()| value))
    }
}

fn descriptions(backend: Backend) -> Result<&'static [Description]> {
    static CACHES: [OnceCell<Vec<Description>>; 3] = [const { OnceCell::new() }; 3];
    let found = CACHES[backend as usize].get_or_try_init(|| {
        let (driver, mut count) = (Driver::new(backend)?, 0);
        // SAFETY: the pointer is to a local.
        unsafe { try_to!("count devices", driver, device_count(&mut count))? };
        (0..count).map(|ordinal| describe(driver, ordinal)).collect()
    });
    found.map(Vec::as_slice)
}

fn describe(driver: Driver, ordinal: c_int) -> Result<Description> {
    let mut info =
        hipprim_device_info { name: [0; 256], arch: [0; 256], memory_bytes: 0, compute_units: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { try_to!("describe a device", driver, device_info(ordinal, &mut info))? };
    let text = |field: &[c_char]| {
        CStr::from_bytes_until_nul(bytemuck::cast_slice(field))
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    Ok(Description {
        driver,
        ordinal,
        name: text(&info.name),
        arch: text(&info.arch).parse()?,
        memory_bytes: info.memory_bytes,
        compute_units: info.compute_units,
    })
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.backend() {
            Backend::Host => f.pad("host"),
            gpu => f.pad(&format!("{gpu}:{}", self.ordinal())),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({}, {})", self.name(), self.arch())
    }
}
