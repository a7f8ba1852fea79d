//! The list of benchmarks. Names read `sort/u32+u32/random/2^24` and `scan/i32+f32/16/2^28`.

use anyhow::{Context, Result};
use hipprim::{Backend, Device, Stream};

use crate::workload::{Contender, Workload};
use crate::{algorithms, peer};

type Prepare = dyn Fn(&Stream) -> Result<Box<dyn Workload>>;

pub struct Case {
    pub name: String,
    pub len: usize,
    pub item_bytes: usize,
    /// The names of the peer's call and of its radix sort.
    pub peer_names: [String; 2],
    pub prepare: Box<Prepare>,
}

impl Case {
    /// hipprim first.
    pub fn contenders(&self, device: &Device) -> Vec<Contender> {
        let peers = self.peer_names.iter().zip([Contender::Peer, Contender::Radix]);
        let peers = peers
            .filter(|(name, _)| peer::exists(device.backend(), name))
            .map(|(_, contender)| contender);
        [Contender::Hipprim].into_iter().chain(peers).chain([Contender::Copy]).collect()
    }

    /// The workload, once the peers have been seen to agree with hipprim on it.
    pub fn checked(&self, stream: &Stream) -> Result<Box<dyn Workload>> {
        let mut workload = (self.prepare)(stream)?;
        workload.check(&self.contenders(stream.device())).with_context(|| self.name.clone())?;
        Ok(workload)
    }
}

pub const POWERS: [usize; 6] = [1 << 10, 1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28];
pub const LARGE: [usize; 2] = [1 << 24, 1 << 28];

/// Whether the input, its copies and everybody's scratch fit. The host is too slow for long inputs.
pub fn fits(device: &Device, len: usize, item_bytes: usize) -> bool {
    (7 * len * item_bytes) as u64 <= device.memory_bytes()
        && (device.backend() != Backend::Host || len <= 1 << 20)
}

/// The cases that `device` can run.
pub fn for_device(device: &Device) -> Vec<Case> {
    let mut cases: Vec<Case> = algorithms::ALL.iter().flat_map(|suite| (suite.cases)()).collect();
    cases.retain(|case| fits(device, case.len, case.item_bytes));
    cases
}

pub fn length_name(len: usize) -> String {
    if len.is_power_of_two() {
        format!("2^{}", len.ilog2())
    } else if 10usize.pow(len.ilog10()) == len {
        format!("10^{}", len.ilog10())
    } else {
        len.to_string()
    }
}

/// What a call is asked to work on.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Views from item 1 on, which start in the middle of a 16-byte word.
    View,
    /// The first hundredth, by a count on the device.
    OnePercent,
}

impl Extent {
    /// The cases of these have no peers.
    pub const PARTS: [Self; 2] = [Self::View, Self::OnePercent];

    pub fn suffix(self) -> &'static str {
        ["", "-view", "-1%"][self as usize]
    }

    pub fn first_item(self) -> usize {
        usize::from(self == Self::View)
    }

    pub fn peer_name(self, name: String) -> String {
        if self == Self::Whole { name } else { String::new() }
    }
}
