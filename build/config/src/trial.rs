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

thread_local! {
    static CHOICES: RefCell<Option<Vec<Choice>>> = const { RefCell::new(None) };
}

/// Runs `work` with `choices` in place of the defaults. Also returns those choices, followed by the
/// first default of every other kind that `work` asked for.
///
/// # Safety
///
/// Each config must pass its [`check`](crate::config::Config::check) for the device that `work` uses.
pub unsafe fn with<T>(choices: &[Choice], work: impl FnOnce() -> T) -> (T, Vec<Choice>) {
    CHOICES.set(Some(choices.to_vec()));
    (work(), CHOICES.take().unwrap_or_default())
}

/// The config on trial in place of `default`, or else `default`.
pub(crate) fn in_place_of(default: Choice) -> Fields {
    CHOICES.with_borrow_mut(|choices| {
        let Some(choices) = choices else { return default.fields };
        let is_same = |own: &&Choice| (own.section, own.sizes) == (default.section, default.sizes);
        let found = choices.iter().find(is_same).map(|own| own.fields);
        found.unwrap_or_else(|| {
            choices.push(default);
            default.fields
        })
    })
}
