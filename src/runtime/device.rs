//! Devices.

use std::sync::atomic::AtomicUsize;
use std::{env, fmt, ptr};

use hipprim_config::arch::{Arch, Backend};

use super::discovery::{Description, best, descriptions};
use super::driver::{Driver, try_to};
use super::loaded_code::LoadedCode;
use crate::error::{Error, Result};
use crate::sys::abi::hipprim_device_before;
use crate::sys::kernels::{built_archs, built_target};

/// A GPU, or the CPU standing in for one.
///
/// It displays as `HIPPRIM_DEVICE` spells it, such as `rocm:0`.
#[derive(Clone)]
pub struct Device(&'static Description);

impl Device {
    /// The device that `HIPPRIM_DEVICE` names: `host`, `rocm`, `rocm:N`, `cuda` or `cuda:N`.
    ///
    /// With no number, it is the first discrete GPU that this build has kernels for, or else the
    /// first integrated one. If the variable is unset, every GPU feature that is on is searched
    /// (ROCm before CUDA), and with none it is the host. A missing GPU is an error, never a reason
    /// to use the host.
    pub fn preferred() -> Result<Self> {
        Self::named(&env::var_os("HIPPRIM_DEVICE").unwrap_or_default().to_string_lossy())
    }

    fn named(value: &str) -> Result<Self> {
        let bad_name = || Error::BadDeviceName { value: value.to_owned() };
        let lower_case = value.to_ascii_lowercase();
        let mut words = lower_case.splitn(2, ':').map(str::trim);
        let (name, ordinal) = (words.next().unwrap_or_default(), words.next());
        let backend = match (name, ordinal) {
            ("", None) => match (cfg!(feature = "rocm"), cfg!(feature = "cuda")) {
                (true, true) => {
                    let has_kernels = |device: &Self| device.check_built().is_ok();
                    return match Self::best_of(Backend::Rocm) {
                        Ok(amd) if has_kernels(&amd) => Ok(amd),
                        amd => {
                            Self::best_of(Backend::Cuda).ok().filter(has_kernels).map_or(amd, Ok)
                        }
                    };
                }
                (true, false) => Backend::Rocm,
                (false, true) => Backend::Cuda,
                (false, false) => Backend::Host,
            },
            ("host", _) => Backend::Host,
            ("rocm", _) => Backend::Rocm,
            ("cuda", _) => Backend::Cuda,
            _ => return Err(bad_name()),
        };
        match ordinal {
            Some(ordinal) => Self::open(backend, ordinal.parse().map_err(|_| bad_name())?),
            None => Self::best_of(backend),
        }
    }

    fn best_of(backend: Backend) -> Result<Self> {
        let best = best(descriptions(backend)?, |arch| built_target(arch).is_some());
        Self::open(backend, best)
    }

    /// An AMD GPU, numbered as HIP numbers it. The first such call finds and loads HIP.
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

    /// The devices of every enabled back end: ROCm's, then CUDA's, then the host. A machine with no
    /// ROCm has none of ROCm's. A GPU of a kind that hipprim does not know is left out, with a warning
    /// on standard error.
    pub fn all() -> Result<Vec<Self>> {
        let mut devices = Vec::new();
        for backend in [Backend::Rocm, Backend::Cuda, Backend::Host] {
            match descriptions(backend) {
                Err(Error::BackendDisabled { .. } | Error::NoRuntime { .. }) => {}
                found => devices.extend(found?.iter().flatten().map(Self)),
            }
        }
        Ok(devices)
    }

    fn open(backend: Backend, ordinal: usize) -> Result<Self> {
        let all = descriptions(backend)?;
        let found =
            all.get(ordinal).ok_or(Error::NoDevice { backend, ordinal, count: all.len() })?;
        found.as_ref().map(Self).map_err(Clone::clone)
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

    /// Its PCI domain, bus and device. The partitions of one card, such as an MI300X's in CPX mode,
    /// are devices with the same address.
    #[doc(hidden)]
    pub fn pci_address(&self) -> [u32; 3] {
        self.0.pci_address
    }

    pub(super) fn loaded_code(&self) -> &LoadedCode {
        &self.0.loaded_code
    }

    /// On NVIDIA these are multiprocessors, and on the host they are cores.
    pub(crate) fn compute_units(&self) -> usize {
        self.0.compute_units
    }

    pub(super) fn kept_bytes(&self) -> &'static AtomicUsize {
        &self.0.kept_bytes
    }

    pub(crate) fn driver(&self) -> &Driver {
        &self.0.driver
    }

    pub(crate) fn check_built(&self) -> Result<()> {
        if built_target(self.arch()).is_some() {
            return Ok(());
        }
        let mut built = built_archs();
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
        let driver = self.driver();
        let mut before =
            hipprim_device_before { context: ptr::null_mut(), device: 0, was_replaced: 0 };
        // SAFETY: the runtime checks the number, and the pointer is to a local.
        unsafe { try_to!("select a device", driver, enter_device(self.0.ordinal, &mut before))? };
        let result = work();
        if before.was_replaced == 0 {
            return result;
        }
        // SAFETY: it is what this thread had a moment ago.
        let restored = unsafe { try_to!("select a device", driver, leave_device(&before)) };
        result.and_then(|value| restored.map(|()| value))
    }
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

#[cfg(all(test, feature = "host"))]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_any_case_and_stray_spaces() {
        for name in ["host", " Host\r\n", "HOST : 0"] {
            assert_eq!(Device::named(name), Ok(Device::host()));
        }
        for name in ["ho st", "host:", ":0", "host:0:0"] {
            assert_eq!(Device::named(name), Err(Error::BadDeviceName { value: name.into() }));
        }
    }
}
