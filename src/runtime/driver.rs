//! The checked layer over one back end's runtime calls: codes become errors.

use std::ffi::{CStr, c_int};

use hipprim_config::arch::Backend;

use crate::error::{Error, Result};
use crate::sys::{self, abi::hipprim_runtime};

#[derive(Clone, Copy)]
pub(crate) struct Driver {
    pub(crate) backend: Backend,
    pub(crate) calls: hipprim_runtime,
    /// The file that has those calls, on ROCm.
    pub(super) library: &'static str,
}

/// Makes a runtime call, and reports its failure as a failure to do `$action`.
macro_rules! try_to {
    ($action:literal, $driver:expr, $call:ident($($argument:expr),*)) => {
        $driver.check($action, $driver.calls.$call.expect("a runtime has every call")($($argument),*))
    };
}
pub(crate) use try_to;

impl Driver {
    pub(crate) fn new(backend: Backend) -> Result<Self> {
        sys::runtime(backend).map(|(calls, library)| Self { backend, calls, library })
    }

    pub(crate) fn check(&self, action: &'static str, code: c_int) -> Result<()> {
        if code == 0 {
            return Ok(());
        }
        // SAFETY: it takes any code, and returns a static string.
        let message = self.calls.describe.map(|describe| unsafe { CStr::from_ptr(describe(code)) });
        Err(Error::Runtime {
            backend: self.backend,
            action,
            code,
            message: message.unwrap_or_default().to_string_lossy().into_owned(),
        })
    }
}
