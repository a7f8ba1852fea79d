//! Which architectures to build for.

use std::fs;
use std::path::Path;
use std::process::Command;

use hipprim_config::{Arch, Backend};

use crate::cargo;
use crate::error::{Context, Result};

const AMD_TOPOLOGY: &str = "/sys/class/kfd/kfd/topology/nodes";

/// An architecture, with the features (`gfx90a:xnack-`) that its compiler is told.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) id: String,
    pub(crate) arch: Arch,
}

pub(crate) fn parse(list: &str) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for id in list.split([',', ';', ' ']).filter(|id| !id.is_empty()) {
        let target = Target { id: id.to_owned(), arch: id.parse().context("HIPPRIM_ARCHS")? };
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    Ok(targets)
}

/// This back end's targets in `HIPPRIM_ARCHS`, or else this machine's GPUs. May be empty.
pub(crate) fn wanted(backend: Backend) -> Result<Vec<Target>> {
    let mut named = parse(&cargo::setting("HIPPRIM_ARCHS").unwrap_or_default())?;
    named.retain(|target| target.arch.backend() == backend);
    match backend {
        _ if !named.is_empty() => Ok(named),
        Backend::Rocm => parse(&amd_gpus().join(",")),
        Backend::Cuda => parse(&nvidia_gpus().join(",")),
        _ => parse("host"),
    }
}

/// What to try when there is no GPU to go by.
pub(crate) fn fallback(backend: Backend) -> Result<Vec<Target>> {
    parse(match backend {
        Backend::Rocm => "gfx906,gfx908,gfx90a,gfx942,gfx950,gfx1030,gfx1100,gfx1201",
        _ => "sm_90",
    })
}

pub(crate) fn amd_gpus() -> Vec<String> {
    amd_gpus_in(AMD_TOPOLOGY.as_ref())
}

/// The driver gives gfx90a as `gfx_target_version 90010`, and a CPU as 0.
fn amd_gpus_in(topology: &Path) -> Vec<String> {
    let nodes = fs::read_dir(topology).into_iter().flatten().flatten();
    let mut names: Vec<String> = nodes
        .filter_map(|node| {
            let properties = fs::read_to_string(node.path().join("properties")).ok()?;
            let version: u32 = properties
                .lines()
                .find_map(|line| line.strip_prefix("gfx_target_version "))?
                .parse()
                .ok()?;
            (version >= 80000).then(|| {
                format!("gfx{}{:x}{:x}", version / 10000, version / 100 % 100, version % 100)
            })
        })
        .collect();
    names.sort();
    names.dedup();
    names
}

fn nvidia_gpus() -> Vec<String> {
    let query = Command::new("nvidia-smi")
        .args(["--query-gpu=compute_cap", "--format=csv,noheader"])
        .output();
    let listing = query
        .ok()
        .filter(|output| output.status.success())
        .map(|output| output.stdout)
        .unwrap_or_default();
    String::from_utf8_lossy(&listing)
        .lines()
        .map(|version| format!("sm_{}", version.trim().replace('.', "")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_gpus_from_the_drivers_topology() {
        let topology = tempfile::tempdir().unwrap();
        for (node, version) in [0, 90010, 110000, 90010, 90402].into_iter().enumerate() {
            let folder = topology.path().join(node.to_string());
            fs::create_dir(&folder).unwrap();
            fs::write(
                folder.join("properties"),
                format!("simd_count 4\ngfx_target_version {version}\n"),
            )
            .unwrap();
        }
        assert_eq!(amd_gpus_in(topology.path()), ["gfx1100", "gfx90a", "gfx942"]);
        assert!(amd_gpus_in("/nowhere".as_ref()).is_empty());
    }

    #[test]
    fn a_list_keeps_features_and_refuses_strangers() {
        let ids: Vec<_> = parse("gfx90a:xnack-, gfx1030;gfx1030")
            .unwrap()
            .into_iter()
            .map(|target| target.id)
            .collect();
        assert_eq!(ids, ["gfx90a:xnack-", "gfx1030"]);
        assert!(
            parse("gfx90a,mi300")
                .unwrap_err()
                .to_string()
                .starts_with("HIPPRIM_ARCHS: `mi300` is not")
        );
    }
}
