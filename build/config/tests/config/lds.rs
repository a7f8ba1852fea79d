//! The descriptions count each kernel's LDS by hand. A count that is too low fails a user's build,
//! and one that is too high refuses a config that would work. So the C++ compiler checks them here,
//! for types and shapes that no other test builds.

use std::collections::BTreeMap;
use std::process::{self, Command};
use std::{env, fs};

use hipprim_config::algorithms;
use hipprim_config::description::{Functor, Role, Target};
use hipprim_config::file::TuningFile;
use hipprim_config::table::Table;

use crate::{SHIPPED, arch, functor, hip_folder, instances};

/// The bytes and the alignment of users' items.
const ITEMS: [(usize, usize); 11] = [
    (1, 1),
    (2, 2),
    (3, 1),
    (4, 4),
    (6, 2),
    (8, 8),
    (12, 4),
    (16, 16),
    (40, 8),
    (64, 64),
    (256, 256),
];

fn functors() -> Vec<Functor> {
    let built_in = [1, 2, 4, 8].map(|bytes| {
        functor(Role::Comparator, "hipprim::IntegerOrder", &format!("u{}", 8 * bytes), bytes)
    });
    let users = ITEMS.iter().flat_map(|&(bytes, alignment)| {
        let item = format!("Item<{bytes}, {alignment}>");
        [Role::Comparator, Role::Operator].map(|role| functor(role, "Nothing", &item, bytes))
    });
    users.chain(built_in).chain([functor(Role::None, "", "", 0)]).collect()
}

/// Each method is a default at some length, so it is fitted to every size.
fn with_every_scan(table: &Table) -> Table {
    let scans = [
        ("vectorize", "vectorize", "reduce_then_scan", 12),
        ("vectorize", "vectorize", "warp_scan", 7),
        ("direct", "direct", "reduce_then_scan", 4),
        ("transpose", "direct", "warp_scan", 6),
        ("vectorize", "warp_transpose", "reduce_then_scan", 5),
        ("direct", "vectorize", "warp_scan", 64),
    ];
    let mut text =
        "format = 1\n[scan_by_key]\nblock_size = 192\nsize_limit = 1\nrows = [".to_owned();
    for (from_len, (load, store, algorithm, items)) in scans.iter().enumerate() {
        text += &format!(
            "{{ key_bytes = 1, value_bytes = 16, from_len = {from_len}, load = '{load}', store = '{store}', algorithm = '{algorithm}', items_per_thread = {items} }},"
        );
    }
    text += "]";
    let mut table = table.clone();
    table.sections.to_mut().retain(|section| section.name != "scan_by_key");
    TuningFile::parse(&text).unwrap().apply(&mut table);
    table
}

/// `sizeof` each one's `Shared`, on the host back end with these flags.
fn real_bytes<'a>(
    name: &str,
    flags: &[&str],
    kernels: impl Iterator<Item = &'a String>,
) -> Vec<usize> {
    let includes: String = algorithms::all()
        .map(|own| format!("#include \"hipprim/kernels/{}/kernels.h\"\n", own.folder))
        .collect();
    let sizes: String = kernels.map(|kernel| format!("sizeof({kernel}::Shared),\n")).collect();
    let source = format!(
        "#include <cstdio>\n#include \"hipprim/prelude.h\"\n{includes}using namespace hipprim;
        template <int Bytes, int Alignment> struct alignas(Alignment) Item {{ u8 bytes[Bytes]; }};
        const size_t sizes[] = {{{sizes}}};
        int main() {{ for (size_t size : sizes) printf(\"%zu \", size); }}"
    );
    // ci/test-rocm runs these tests in several processes at once.
    let folder = format!("{}/lds-{name}-{}", env!("CARGO_TARGET_TMPDIR"), process::id());
    let program = format!("{folder}/sizes");
    fs::create_dir_all(&folder).unwrap();
    fs::write(format!("{program}.cpp"), source).unwrap();
    let output_of = |command: &mut Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    output_of(
        Command::new(env::var_os("CXX").unwrap_or("c++".into()))
            .args([
                "-std=c++17",
                "-DHIPPRIM_NAMESPACE=lds",
                &format!("{program}.cpp"),
                "-o",
                &program,
            ])
            .args(flags)
            .arg("-I")
            .arg(hip_folder()),
    );
    let sizes = output_of(&mut Command::new(program));
    fs::remove_dir_all(folder).unwrap();
    sizes.split_whitespace().map(|size| size.parse().unwrap()).collect()
}

/// Only a count that decides which configs can work has to be tight.
fn most_spare_bytes(kernel: &str, item_bytes: usize) -> usize {
    match kernel {
        "SortTiles" | "MergePath" => 160 + 2 * item_bytes,
        "ScanByKey" => 64 + 24 * item_bytes,
        "MergeSegments" | "SortSegments" => 4500,
        "ReduceRuns" | "ReduceSegments" | "ScanRows" => 768 + 32 * item_bytes,
        "CountDigits" | "CountPass" | "FitDigits" | "MeasureColumns" | "PlaceDigits" => 2600,
        // Its count has room for the counters of narrow waves.
        "RadixTiles" => 10_240,
        "Compact" => 1024,
        "FinishBins" => 768 + 32 * item_bytes,
        // Its count takes any fold for four bytes at least.
        "WaveBins" if item_bytes < 4 => 32 << 10,
        "WaveBins" => 64 + 4 * item_bytes,
        _ => 512,
    }
}

fn counts_are_close_bounds(name: &str, flags: &[&str]) {
    let arch = arch(name);
    let shipped = Table::find(&SHIPPED, &arch);
    let mut kernels = BTreeMap::new();
    for table in [shipped, &with_every_scan(shipped)] {
        for functor in functors() {
            let target = Target {
                arch: &arch,
                table,
                with_candidates: ["u32", ""].contains(&&*functor.item.name),
            };
            for instance in instances(&functor, &target) {
                kernels.insert(instance.cpp_type(), (instance, functor.item.bytes));
            }
        }
    }
    let real = real_bytes(name, flags, kernels.keys());
    assert_eq!(real.len(), kernels.len());
    for ((kernel, (instance, item_bytes)), real) in kernels.into_iter().zip(real) {
        let most = arch.lds_bytes().min(real + most_spare_bytes(instance.shape.kernel, item_bytes));
        let counted = instance.lds_bytes;
        assert!((real..=most).contains(&counted), "{kernel} takes {real} bytes, not {counted}");
    }
}

#[test]
fn counts_are_close_bounds_on_wave64() {
    counts_are_close_bounds("gfx942", &[]);
}

#[test]
fn counts_are_close_bounds_on_wave32() {
    counts_are_close_bounds("gfx1100", &["-DHIPPRIM_HOST_WAVE32"]);
}

#[test]
#[cfg(not(feature = "amd-shaped"))]
fn counts_are_close_bounds_with_bulk_copies() {
    counts_are_close_bounds("sm_90", &["-DHIPPRIM_HOST_WAVE32", "-DHIPPRIM_HOST_BULK_COPIES"]);
}
