//! Turns the words that a kernel wrote into an error.

use std::sync::Mutex;

use crate::error::Error;
use crate::sys::abi::*;
use crate::sys::lock::lock;

/// Each site is the name of a call, and of an operand or a functor. Kernels know a site by its
/// place here.
static SITES: Mutex<Vec<(&str, &str)>> = Mutex::new(Vec::new());

pub(super) fn site_number(call: &'static str, subject: &'static str) -> u32 {
    let mut sites = lock(&SITES);
    let known = sites.iter().position(|&site| site == (call, subject));
    known.unwrap_or_else(|| {
        sites.push((call, subject));
        sites.len() - 1
    }) as u32
}

/// None until a kernel has written all the words.
pub(super) fn decode(words: [u64; HIPPRIM_FAULT_WORDS as usize]) -> Option<Error> {
    if words.iter().any(|word| word >> 32 == 0) {
        return None;
    }
    let [site, cause, numbers @ ..] = words.map(|word| word as u32);
    let [position, value, limit] =
        [0, 2, 4].map(|low| u64::from(numbers[low]) | u64::from(numbers[low + 1]) << 32);
    let value = if cause & HIPPRIM_SIGNED == 0 { value.into() } else { i128::from(value as i64) };
    let (position, len) = (position as usize, limit as usize);
    let (call, name) = *lock(&SITES).get(site as usize)?;

    let bad_offset = |problem| Error::BadOffset { call, name, position, offset: value, problem };
    let panicked = |problem| Error::FunctorPanicked { call, functor: name, problem };
    Some(match cause & !HIPPRIM_SIGNED {
        HIPPRIM_BAD_INDEX => Error::IndexOutOfRange { call, name, position, index: value, len },
        HIPPRIM_OFFSET_OUT_OF_RANGE if value < 0 => bad_offset("it is negative".into()),
        HIPPRIM_OFFSET_OUT_OF_RANGE => bad_offset(format!("its array ends at {limit}")),
        HIPPRIM_OFFSET_FALLS => bad_offset(format!("the one before it is {limit}")),
        HIPPRIM_SHORT_OUTPUT => Error::OutputTooShort { call, name, len, needed: value as usize },
        HIPPRIM_SUM_OVERFLOWS => Error::SumOverflow { call },
        HIPPRIM_DIVIDES_BY_ZERO => panicked("divided by zero".into()),
        HIPPRIM_DIVISION_OVERFLOWS => panicked("divided its type's `MIN` by -1".into()),
        HIPPRIM_INDEXES_OUT_OF_RANGE => {
            panicked(format!("used the index {value} in an array of {limit} items"))
        }
        HIPPRIM_TAKES_BAD_LOGARITHM => panicked("took `ilog2` of a number below 1".into()),
        HIPPRIM_CLAMPS_BACKWARDS => {
            panicked("gave `clamp` a `min` above its `max`, or a NaN as a bound".into())
        }
        _ => return None,
    })
}
