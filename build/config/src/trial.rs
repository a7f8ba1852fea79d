//! How the tuner makes ordinary calls try other configs. A trial holds only on its own thread.

use std::cell::RefCell;

use crate::config::Sizes;
use crate::knobs::Fields;

/// The config that calls get from one section, for one pair of sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Choice {
    pub section: &'static str,
    pub sizes: Sizes,
    pub fields: Fields,
}

struct Trial {
    choices: Vec<Choice>,
    asked_for: Vec<(&'static str, Sizes)>,
}

thread_local! {
    static TRIAL: RefCell<Option<Trial>> = const { RefCell::new(None) };
}

/// Runs `work` with `choices` in place of the defaults. Also returns the section and the sizes of each
/// config that `work` asked for.
///
/// # Safety
///
/// Each config must pass its [`check`](crate::config::Config::check) for the device that `work` uses.
pub unsafe fn with<T>(
    choices: &[Choice],
    work: impl FnOnce() -> T,
) -> (T, Vec<(&'static str, Sizes)>) {
    TRIAL.set(Some(Trial { choices: choices.to_vec(), asked_for: Vec::new() }));
    (work(), TRIAL.take().map_or_else(Vec::new, |trial| trial.asked_for))
}

/// The config on trial for these sizes, if there is one.
pub(crate) fn chosen(section: &'static str, sizes: Sizes) -> Option<Fields> {
    TRIAL.with_borrow_mut(|trial| {
        let Trial { choices, asked_for } = trial.as_mut()?;
        if !asked_for.contains(&(section, sizes)) {
            asked_for.push((section, sizes));
        }
        choices
            .iter()
            .find(|own| (own.section, own.sizes) == (section, sizes))
            .map(|own| own.fields)
    })
}
