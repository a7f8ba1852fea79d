//! The benchmarks of each family of calls. Nothing else in this crate names an algorithm.

mod map;

mod select;

mod search;

mod fold;

mod sort;

mod compound;

mod runtime;

use hipprim::Device;

use crate::cases::Case;

pub struct Suite {
    pub cases: fn() -> Vec<Case>,
    /// The cases that the tuner times at one length. Each config is tuned on the first case that asks
    /// for it, so that case must use a functor whose candidates are built.
    pub for_tuning: fn(usize) -> Vec<Case>,
}

pub const ALL: &[Suite] = &[
    map::SUITE,
    select::SUITE,
    search::SUITE,
    fold::SUITE,
    sort::SUITE,
    compound::SUITE,
    runtime::SUITE,
];

/// Every benchmark, whether or not a device can run it.
pub fn cases() -> Vec<Case> {
    ALL.iter().flat_map(|suite| (suite.cases)()).collect()
}

/// The cases that `device` can run.
pub fn cases_for(device: &Device) -> Vec<Case> {
    cases().into_iter().filter(|case| case.fits(device)).collect()
}

#[test]
fn every_one_line_call_has_a_guarded_case() {
    use std::fs::{read_dir, read_to_string};

    let families = read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../src/algorithms")).unwrap();
    let mut paths = Vec::from_iter(families.map(|entry| entry.unwrap().path()));
    let mut calls = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let source = read_to_string(path).unwrap();
        let signatures = source.lines().filter_map(|line| line.strip_prefix("pub fn "));
        calls.extend(signatures.map(|rest| rest.split(['<', '(']).next().unwrap().to_owned()));
    }
    assert!(calls.iter().any(|call| call == "top_k"), "{calls:?}");
    let cases = cases();
    calls.retain(|call| !cases.iter().any(|case| case.call == *call && case.is_guarded()));
    assert!(calls.is_empty(), "these have no case of 2^20 or 2^24 items: {calls:?}");
}

#[test]
fn no_two_cases_share_a_name() {
    let mut names = Vec::from_iter(cases().into_iter().map(|case| case.name));
    names.sort();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}
