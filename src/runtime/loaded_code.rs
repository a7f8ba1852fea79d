//! The code objects that an AMD GPU has loaded. Each is loaded when a kernel in it is first launched
//! there, and stays for good, as a graph may still refer to it.

use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::{Mutex, PoisonError, RwLock};

use hipprim_config::arch::Arch;
use once_cell::sync::OnceCell;

use super::driver::{Driver, try_to};
use crate::error::{Error, Result};
use crate::sys::kernels::{CodeObject, target};
use crate::sys::lock::lock;

/// HIP 5.2 runs a loaded kernel at once where it should capture it. This is the oldest that is known not to.
const CAPTURES_FROM: (i32, i32) = (5, 7);

/// One of HIP's, for a module or a kernel.
#[derive(Clone, Copy)]
struct Handle(*mut c_void);

// SAFETY: HIP lets any thread use its handles.
unsafe impl Send for Handle {}
// SAFETY: the same.
unsafe impl Sync for Handle {}

pub(super) struct LoadedCode {
    driver: Driver,
    arch: Arch,
    /// The architecture with its features, as in `gfx90a:sramecc+:xnack-`.
    target_id: String,
    hip_version: OnceCell<(i32, i32)>,
    /// By the address of their file.
    modules: Mutex<HashMap<usize, Handle>>,
    /// By the addresses of their name and of their group's first file.
    kernels: RwLock<HashMap<[usize; 2], Handle>>,
}

impl LoadedCode {
    pub(super) fn new(driver: Driver, arch: Arch, target_id: String) -> Self {
        let (hip_version, modules, kernels) = Default::default();
        Self { driver, arch, target_id, hip_version, modules, kernels }
    }

    /// HIP's handle for a kernel. The device must be current.
    pub(super) fn kernel(
        &self,
        name: &CStr,
        objects: &[CodeObject],
        is_captured: bool,
    ) -> Result<*mut c_void> {
        if is_captured && self.hip_version()? < CAPTURES_FROM {
            return Err(Error::Capturing { action: "launch kernels with a HIP older than 5.7" });
        }
        let key = [name.as_ptr().addr(), objects[0].elf.addr()];
        if let Some(known) = self.kernels.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(known.0);
        }
        let object = best_object(objects, target(&self.arch).name(), &self.target_id);
        let (module, mut kernel) = (self.module(object)?, ptr::null_mut());
        // SAFETY: the module is loaded, and the pointer is to a local.
        unsafe {
            try_to!("find a kernel", self.driver, find_kernel(&mut kernel, module, name.as_ptr()))?
        };
        self.kernels.write().unwrap_or_else(PoisonError::into_inner).insert(key, Handle(kernel));
        Ok(kernel)
    }

    fn module(&self, object: &CodeObject) -> Result<*mut c_void> {
        let mut modules = lock(&self.modules);
        if let Some(known) = modules.get(&object.elf.addr()) {
            return Ok(known.0);
        }
        let mut module = ptr::null_mut();
        // SAFETY: the file is whole, and lasts as long as the program.
        unsafe { try_to!("load kernels", self.driver, load_code(&mut module, object.elf.cast())) }
            .map_err(|error| self.explained(error, object))?;
        modules.insert(object.elf.addr(), Handle(module));
        Ok(module)
    }

    fn hip_version(&self) -> Result<(i32, i32)> {
        let ask = || {
            let mut number = 0;
            // SAFETY: the pointer is to a local.
            unsafe { try_to!("give its version", self.driver, version(&mut number))? };
            Ok((number / 10_000_000, number / 100_000 % 100))
        };
        self.hip_version.get_or_try_init(ask).copied()
    }

    /// HIP says only that there is no code for the device.
    fn explained(&self, mut error: Error, object: &CodeObject) -> Error {
        let Self { driver, arch, target_id, .. } = self;
        if let Error::Runtime { code, message, .. } = &mut error
            && *code != driver.calls.out_of_memory
            && let Ok((major, minor)) = self.hip_version()
        {
            // SAFETY: this is the ABI version in the file's header, which counts from code object version 2.
            let version = unsafe { *object.elf.add(8) } + 2;
            *message += &format!(
                ". They are for {}, in code object version {version}, and the device is {target_id} under HIP {major}.{minor} from {}; use a newer ROCm",
                object.target, driver.library,
            );
            if object.target != arch.name() {
                *message += &format!(", or rebuild with HIPPRIM_ARCHS={arch}");
            }
        }
        error
    }
}

/// Of the objects for `target`, one whose features the device has. If none has, HIP will refuse this one.
fn best_object<'a>(objects: &'a [CodeObject], target: &str, device_id: &str) -> &'a CodeObject {
    let rank = |object: &&CodeObject| {
        let mut parts = object.target.split(':');
        (parts.next() == Some(target), parts.all(|feature| device_id.contains(feature)))
    };
    objects.iter().max_by_key(rank).expect("a group has code for each target")
}

#[test]
fn a_device_takes_the_object_with_its_features() {
    let objects = ["gfx90a:xnack+", "gfx90a:xnack-", "gfx906:sramecc-", "gfx11-generic"]
        .map(|target| CodeObject { target, elf: ptr::null() });
    let best = |target, device_id| best_object(&objects, target, device_id).target;
    assert_eq!(best("gfx90a", "gfx90a:sramecc+:xnack+"), "gfx90a:xnack+");
    assert_eq!(best("gfx90a", "gfx90a:sramecc+:xnack-"), "gfx90a:xnack-");
    assert_eq!(best("gfx906", "gfx906:sramecc+:xnack-"), "gfx906:sramecc-");
    assert_eq!(best("gfx11-generic", "gfx1102"), "gfx11-generic");
}
