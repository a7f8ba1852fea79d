//! What a benchmark is. Names read `sort/u32+u32/random/2^24` and `scan/i32+f32/16/2^28`.

use anyhow::{Context, Result};
use hipprim::{Backend, Device, Stream};

use crate::peer;
use crate::workload::{Contender, Workload};

type Prepare = dyn Fn(&Stream) -> Result<Box<dyn Workload>>;

pub struct Case {
    pub name: String,
    /// The one-line call that it times. It is empty if the case goes through an options value.
    pub call: String,
    pub len: usize,
    pub item_bytes: usize,
    /// The names of the peer's call and of its radix sort.
    peer_names: [String; 2],
    prepare: Box<Prepare>,
}

impl Case {
    /// The case `name/len`. The first part of the name is that of its call, and of the peer's.
    pub fn new(
        name: &str,
        len: usize,
        item_bytes: usize,
        prepare: impl Fn(&Stream) -> Result<Box<dyn Workload>> + 'static,
    ) -> Self {
        let call = name.split('/').next().unwrap_or(name).to_owned();
        let (name, peer_names) =
            (format!("{name}/{}", length_name(len)), [call.clone(), String::new()]);
        Self { name, call, len, item_bytes, peer_names, prepare: Box::new(prepare) }
    }

    /// For a case whose peers go by other names.
    pub fn with_peers(self, peer_names: [String; 2]) -> Self {
        Self { peer_names, ..self }
    }

    /// For a case that is not named after its call.
    pub fn of_call(self, call: &str) -> Self {
        Self { call: call.into(), ..self }
    }

    /// For a case that goes through an options value.
    pub fn by_options(self) -> Self {
        self.of_call("")
    }

    /// Whether the timed gate guards it. Shorter cases mostly time the CPU's launches, which vary too
    /// much, and longer ones take minutes to set up.
    pub fn is_guarded(&self) -> bool {
        [1 << 20, 1 << 24].contains(&self.len)
    }

    /// Whether the input, its copies and everybody's scratch fit. The host is too slow for long inputs.
    pub fn fits(&self, device: &Device) -> bool {
        (13 * self.len * self.item_bytes / 2) as u64 <= device.memory_bytes()
            && (device.backend() != Backend::Host || self.len <= 1 << 20)
    }

    /// Sets it up on a stream of its own, so that no case inherits another's scratch or kept memory.
    pub fn workload(&self, device: &Device) -> Result<Box<dyn Workload>> {
        (self.prepare)(&device.stream()?)
    }

    /// hipprim comes first.
    pub fn contenders(&self, device: &Device) -> Vec<Contender> {
        let peers = self.peer_names.iter().zip([Contender::Peer, Contender::Radix]);
        let peers = peers
            .filter(|(name, _)| peer::exists(device.backend(), name))
            .map(|(_, contender)| contender);
        [Contender::Hipprim].into_iter().chain(peers).chain([Contender::Copy]).collect()
    }

    /// The workload, once the peers have been seen to agree with hipprim on it.
    pub fn checked(&self, device: &Device) -> Result<Box<dyn Workload>> {
        let mut workload = self.workload(device)?;
        workload.check(&self.contenders(device)).with_context(|| self.name.clone())?;
        Ok(workload)
    }
}

pub const POWERS: [usize; 6] = [1 << 10, 1 << 12, 1 << 16, 1 << 20, 1 << 24, 1 << 28];
pub const LARGE: [usize; 2] = [1 << 24, 1 << 28];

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
    /// Cases that work on only a part have no peers.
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
