//! Which GPUs this machine has, by the names that their runtimes will give them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hipprim_config::arch::Backend;

use crate::cargo;
use crate::error::{Error, Result};

const AMD_TOPOLOGY: &str = "/sys/class/kfd/kfd/topology/nodes";
const OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";

pub(crate) fn of_machine(backend: Backend, compiler: Option<&Path>) -> Result<Vec<String>> {
    match backend {
        Backend::Rocm => {
            let beside = |name: &str| compiler.map(|compiler| compiler.with_file_name(name));
            let listers = ["rocminfo", "amdgpu-arch", "offload-arch"];
            let listers =
                listers.iter().flat_map(|name| beside(name).into_iter().chain([name.into()]));
            amd_gpus(AMD_TOPOLOGY.as_ref(), cargo::setting, listers)
        }
        Backend::Cuda => {
            let query = ["--query-gpu=compute_cap", "--format=csv,noheader"];
            let listing = listing_of(Command::new("nvidia-smi").args(query));
            Ok(listing
                .lines()
                .map(|version| format!("sm_{}", version.trim().replace('.', "")))
                .collect())
        }
        _ => Ok(vec!["host".into()]),
    }
}

pub(crate) fn first_in_amd_driver() -> Option<String> {
    driver_nodes(AMD_TOPOLOGY.as_ref()).into_iter().map(|(_, name)| name).next()
}

/// WSL2 has no topology, so there `listers` are asked.
fn amd_gpus(
    topology: &Path,
    setting: impl Fn(&str) -> Option<String>,
    listers: impl IntoIterator<Item = PathBuf>,
) -> Result<Vec<String>> {
    let overridden = |variable: &str| {
        setting(variable).map(|version| name_of_override(variable, &version)).transpose()
    };
    let (for_all, mut names) = (overridden(OVERRIDE)?, Vec::new());
    for (node, name) in driver_nodes(topology) {
        names.push(overridden(&format!("{OVERRIDE}_{node}"))?.or(for_all.clone()).unwrap_or(name));
    }
    if names.is_empty() {
        names.extend(for_all);
    }
    for lister in listers {
        if names.is_empty() {
            let listing = listing_of(&mut Command::new(lister));
            let values = listing.lines().map(|line| line.trim().trim_start_matches("Name:").trim());
            names.extend(values.filter(|value| value.starts_with("gfx")).map(str::to_owned));
        }
    }
    Ok(names)
}

/// Each GPU's node and name. The driver gives gfx90a as `gfx_target_version 90010`, and a CPU as 0.
fn driver_nodes(topology: &Path) -> Vec<(u32, String)> {
    let nodes = fs::read_dir(topology).into_iter().flatten().flatten();
    let mut gpus: Vec<_> = nodes
        .filter_map(|node| {
            let properties = fs::read_to_string(node.path().join("properties")).ok()?;
            let version =
                properties.lines().find_map(|line| line.strip_prefix("gfx_target_version "));
            let version: u32 = version?.parse().ok().filter(|&version| version > 0)?;
            let name = gfx_name([version / 10000, version / 100 % 100, version % 100]);
            Some((node.file_name().to_str()?.parse().ok()?, name))
        })
        .collect();
    gpus.sort();
    gpus
}

fn gfx_name([major, minor, stepping]: [u32; 3]) -> String {
    format!("gfx{major}{minor:x}{stepping:x}")
}

fn name_of_override(variable: &str, version: &str) -> Result<String> {
    let numbers: Option<Vec<u32>> =
        version.trim().split('.').map(|part| part.parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).map(gfx_name).ok_or_else(|| {
        Error::new(format!(
            "{variable} is `{version}`; set it to three numbers like 10.3.0, or unset it"
        ))
    })
}

/// Empty if the program is missing or fails.
fn listing_of(command: &mut Command) -> String {
    let output = command.output().ok().filter(|output| output.status.success());
    String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mock::Install;

    fn gpus(machine: &Install, settings: &[(&str, &str)]) -> Result<Vec<String>> {
        let setting = |name: &str| {
            settings
                .iter()
                .find(|(variable, _)| *variable == name)
                .map(|(_, value)| value.to_string())
        };
        amd_gpus(
            &machine.path("nodes"),
            setting,
            ["missing", "rocminfo"].map(|name| machine.path(name)),
        )
    }

    #[test]
    fn the_driver_lists_them_and_an_override_renames_them() {
        let machine = Install::with(&[]);
        for (node, version) in [0, 100301, 90010].into_iter().enumerate() {
            machine.add(
                &format!("nodes/{node}/properties"),
                &format!("simd_count 4\ngfx_target_version {version}\n"),
            );
        }
        assert_eq!(gpus(&machine, &[]).unwrap(), ["gfx1031", "gfx90a"]);
        assert_eq!(gpus(&machine, &[(OVERRIDE, "10.3.0")]).unwrap(), ["gfx1030", "gfx1030"]);
        let one_node = [("HSA_OVERRIDE_GFX_VERSION_1", "10.3.0")];
        assert_eq!(gpus(&machine, &one_node).unwrap(), ["gfx1030", "gfx90a"]);
        let error = gpus(&machine, &[(OVERRIDE, "gfx1030")]).unwrap_err().to_string();
        assert!(error.starts_with("HSA_OVERRIDE_GFX_VERSION is `gfx1030`"), "{error}");
    }

    #[test]
    fn with_no_driver_the_override_or_rocminfo_names_them() {
        let machine = Install::with(&[]);
        assert!(gpus(&machine, &[]).unwrap().is_empty());
        let listing = "  Name:  AMD Ryzen 9\n  Name:   gfx1101  \n      Name: amdgcn-amd-amdhsa--gfx11-generic";
        machine.add("rocminfo", &format!("#!/bin/sh\necho '{listing}'\n"));
        assert_eq!(gpus(&machine, &[]).unwrap(), ["gfx1101"]);
        assert_eq!(gpus(&machine, &[(OVERRIDE, "9.0.10")]).unwrap(), ["gfx90a"]);
    }
}
