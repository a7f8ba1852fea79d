//! Prints what a bug report needs: back ends, built targets, devices, configs and layouts.

use hipprim::{Arch, Device, MergeSort, ScanByKey, op};

fn main() -> hipprim::Result<()> {
    println!("hipprim {}", env!("CARGO_PKG_VERSION"));
    let features = [
        ("host", cfg!(feature = "host")),
        ("rocm", cfg!(feature = "rocm")),
        ("cuda", cfg!(feature = "cuda")),
    ];
    println!(
        "back ends: {}",
        features
            .iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(", ")
    );
    println!(
        "built for: {}",
        hipprim::built_archs().iter().map(Arch::name).collect::<Vec<_>>().join(", ")
    );

    // Whatever is broken is part of the report.
    match Device::all() {
        Ok(devices) => devices
            .iter()
            .for_each(|device| println!("device: {device:?}, {} MiB", device.memory_bytes() >> 20)),
        Err(error) => println!("devices: {error}"),
    }
    let preferred = Device::preferred();
    match preferred.clone().and_then(|device| device.stream()) {
        Ok(stream) => println!("preferred: {}", stream.device()),
        Err(error) => println!("preferred: {error}"),
    }
    let archs =
        preferred.map_or_else(|_| hipprim::built_archs(), |device| vec![device.arch().clone()]);
    archs.iter().try_for_each(print_configs)
}

fn print_configs(arch: &Arch) -> hipprim::Result<()> {
    let origin = hipprim::tuning_timed_on(arch)
        .map_or("not timed".to_owned(), |device| format!("timed on {device}"));
    println!(
        "\n{arch}: {} lanes, {} KiB of LDS, table {origin}",
        arch.wave_size(),
        arch.lds_bytes() >> 10
    );
    let (sort, scan) = (MergeSort::new(), ScanByKey::new());
    for len in [1 << 12, 1 << 24] {
        println!(
            "\nsort of {len} u32 keys and u32 values: {:?}",
            sort.default_config::<u32, u32>(len, arch)
        );
        println!("scratch: {}", sort.pairs_layout::<u32, u32>(len, arch)?);
        println!(
            "\nscan of {len} u32 keys and f32 values: {:?}",
            scan.default_config::<u32, f32>(op::Sum, len, arch)
        );
        println!("scratch: {}", scan.layout::<u32, f32>(op::Sum, len, arch)?);
    }
    Ok(())
}
