//! Architectures, configs, tables and descriptions. No kernel is built.

mod architectures;
mod configs;
mod descriptions;
mod lds;
mod tables;
mod tuning_files;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hipprim_config::algorithms;
use hipprim_config::arch::Arch;
use hipprim_config::config::{Config, Defaults, Sizes};
use hipprim_config::description::{Functor, Instance, Origin, Role, Target, Type};
use hipprim_config::file::TuningFile;
use hipprim_config::table::Table;

static SHIPPED: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let files = fs::read_dir(hip_folder().join("tuning")).unwrap();
    files.map(|file| table_of(&fs::read_to_string(file.unwrap().path()).unwrap())).collect()
});

fn hip_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../hip")
}

fn arch(name: &str) -> Arch {
    name.parse().unwrap()
}

fn table_of(text: &str) -> Table {
    let TuningFile { arch, sections, .. } = TuningFile::parse(text).unwrap();
    Table { arch: arch.unwrap().to_string().into(), timed_on: None, sections: sections.into() }
}

fn functor(role: Role, name: &str, item: &str, bytes: usize) -> Functor {
    let origin = match name {
        "hipprim::StringOrder" => Origin::Strings,
        _ if name.starts_with("hipprim::") => Origin::BuiltIn,
        _ => Origin::User,
    };
    Functor::new(role, origin, name.into(), Type { name: item.into(), bytes })
}

/// The instances of every description.
fn instances(functor: &Functor, target: &Target) -> Vec<Instance> {
    algorithms::all().flat_map(|own| (own.instances)(functor, target).unwrap()).collect()
}

/// The default that the shipped table gives for a long input.
fn default<C: Config>(name: &str, key: usize, value: usize) -> C {
    Table::find(&SHIPPED, &arch(name)).config(&arch(name), Sizes { key, value }, 1 << 28)
}
