//! The timing model of `ci/gfxsim`, when a program runs under its `--time`.

use std::ffi::{CStr, c_char};

use anyhow::{Context, Result};
use hipprim::Stream;
use serde::{Deserialize, Serialize};

/// The simulator's README says what each means, and how far to trust it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Modelled {
    pub time_us: f64,
    pub saturated_us: f64,
}

/// The modelled card's name, and the sum over all launches so far.
fn totals() -> Option<(String, Modelled)> {
    type Hook = unsafe extern "C" fn(*mut f64, *mut f64) -> *const c_char;
    let (mut time_us, mut saturated_us) = (0.0, 0.0);
    // SAFETY: only the simulator has this symbol. It writes two numbers, and returns null or a
    // static string.
    let card = unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"gfxsim_modelled_us".as_ptr());
        let hook = std::mem::transmute::<*mut libc::c_void, Option<Hook>>(symbol)?;
        CStr::from_ptr(hook(&mut time_us, &mut saturated_us).as_ref()?)
    };
    Some((card.to_string_lossy().into_owned(), Modelled { time_us, saturated_us }))
}

/// None on a real device.
pub fn card() -> Option<String> {
    totals().map(|(card, _)| card)
}

/// What the model makes of the launches that `work` queues.
pub fn watch(stream: &Stream, work: impl FnOnce() -> Result<()>) -> Result<Modelled> {
    let read = || {
        stream.synchronize()?;
        totals().map(|(_, sums)| sums).context("run this under `ci/gfxsim/run --arch GFX --time`")
    };
    let before = read()?;
    work()?;
    let after = read()?;
    Ok(Modelled {
        time_us: after.time_us - before.time_us,
        saturated_us: after.saturated_us - before.saturated_us,
    })
}
