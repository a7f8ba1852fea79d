//! Asks each runtime for its devices, and picks among them.

use std::ffi::{CStr, c_char, c_int};
use std::sync::atomic::AtomicUsize;

use hipprim_config::arch::{Arch, Backend};
use once_cell::sync::OnceCell;

use super::driver::{Driver, try_to};
use super::loaded_code::LoadedCode;
use crate::error::Result;
use crate::sys::abi::hipprim_device_info;

pub(super) struct Description {
    pub(super) driver: Driver,
    pub(super) ordinal: c_int,
    pub(super) name: String,
    pub(super) arch: Arch,
    pub(super) pci_address: [u32; 3],
    pub(super) memory_bytes: u64,
    pub(super) compute_units: usize,
    pub(super) is_integrated: bool,
    /// The memory of dropped buffers that its streams keep under their shared bound.
    pub(super) kept_bytes: AtomicUsize,
    pub(super) loaded_code: LoadedCode,
}

/// A back end's devices, by their numbers. A GPU of an unknown kind is an error of its own, and
/// spoils no other.
pub(super) fn descriptions(backend: Backend) -> Result<&'static [Result<Description>]> {
    static CACHES: [OnceCell<Vec<Result<Description>>>; 3] = [const { OnceCell::new() }; 3];
    let cache = &CACHES[backend as usize];
    cache.get_or_try_init(|| describe_all(Driver::new(backend)?)).map(Vec::as_slice)
}

fn describe_all(driver: Driver) -> Result<Vec<Result<Description>>> {
    let mut count = 0;
    // SAFETY: the pointer is to a local.
    unsafe { try_to!("count devices", driver, device_count(&mut count))? };
    let ask = |ordinal| {
        let mut info = hipprim_device_info {
            name: [0; 256],
            arch: [0; 256],
            memory_bytes: 0,
            multiprocessors: 0,
            is_integrated: 0,
            pci_address: [0; 3],
        };
        // SAFETY: the pointer is to a local.
        unsafe { try_to!("describe a device", driver, device_info(ordinal, &mut info))? };
        Ok(describe(driver, ordinal, &info).inspect_err(|cause| {
            eprintln!("warning: hipprim cannot use {}:{ordinal}: {cause}", driver.backend);
        }))
    };
    (0..count).map(ask).collect()
}

fn describe(driver: Driver, ordinal: c_int, info: &hipprim_device_info) -> Result<Description> {
    let text = |field: &[c_char]| {
        CStr::from_bytes_until_nul(bytemuck::cast_slice(field))
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let arch: Arch = text(&info.arch).parse()?;
    // On RDNA, HIP counts workgroup processors, which are pairs of compute units.
    let is_rdna = arch.backend() == Backend::Rocm && arch.wave_size() == 32;
    Ok(Description {
        kept_bytes: AtomicUsize::new(0),
        loaded_code: LoadedCode::new(driver, arch.clone(), text(&info.arch)),
        driver,
        ordinal,
        pci_address: info.pci_address,
        name: text(&info.name),
        memory_bytes: info.memory_bytes,
        compute_units: (info.multiprocessors.max(1) as usize) << usize::from(is_rdna),
        is_integrated: info.is_integrated != 0 || RYZEN_GPUS.contains(&arch.name()),
        arch,
    })
}

/// HIP 5 calls no GPU integrated.
const RYZEN_GPUS: [&str; 7] =
    ["gfx902", "gfx909", "gfx90c", "gfx1033", "gfx1035", "gfx1036", "gfx1103"];

/// The ordinal of the first discrete GPU with kernels, or else of the first with kernels.
pub(super) fn best(found: &[Result<Description>], has_kernels: impl Fn(&Arch) -> bool) -> usize {
    let best =
        found.iter().flatten().min_by_key(|gpu| (!has_kernels(&gpu.arch), gpu.is_integrated));
    best.map_or(0, |gpu| gpu.ordinal as usize)
}

#[cfg(all(test, feature = "host"))]
mod tests {
    use super::*;

    /// Each GPU's architecture, and whether the runtime calls it integrated.
    const MACHINE: [(&CStr, bool); 6] = [
        (c"gfx1036", false),
        (c"gfx703", false),
        (c"gfx1151", true),
        (c"gfx906", false),
        (c"gfx1100", false),
        (c"gfx1100", false),
    ];

    unsafe extern "C" fn device_count(count: *mut c_int) -> c_int {
        // SAFETY: the caller passes a local.
        unsafe { *count = MACHINE.len() as c_int };
        0
    }

    unsafe extern "C" fn device_info(ordinal: c_int, info: *mut hipprim_device_info) -> c_int {
        let (arch, is_integrated) = MACHINE[ordinal as usize];
        // SAFETY: the caller passes a local, with room for the name.
        unsafe {
            libc::strcpy((*info).arch.as_mut_ptr(), arch.as_ptr());
            ((*info).multiprocessors, (*info).is_integrated) = (48, is_integrated.into());
        }
        0
    }

    fn machine() -> Vec<Result<Description>> {
        let mut driver = Driver::new(Backend::Host).unwrap();
        driver.calls.device_count = Some(device_count);
        driver.calls.device_info = Some(device_info);
        describe_all(driver).unwrap()
    }

    #[test]
    fn an_unknown_gpu_spoils_no_other_and_rdna_counts_pairs() {
        let units: Vec<_> =
            machine().iter().map(|gpu| gpu.as_ref().ok().map(|gpu| gpu.compute_units)).collect();
        assert_eq!(units, [Some(96), None, Some(96), Some(48), Some(96), Some(96)]);
    }

    #[test]
    fn the_first_discrete_gpu_with_kernels_is_best() {
        let machine = machine();
        let best_of = |built: &[&str]| best(&machine, |arch| built.contains(&arch.name()));
        assert_eq!(best_of(&["gfx1036", "gfx1151", "gfx1100"]), 4);
        assert_eq!(best_of(&["gfx1151"]), 2);
        assert_eq!(best_of(&[]), 3);
    }
}
