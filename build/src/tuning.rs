//! Gathers the tuning tables: hipprim's own, with users' files laid over them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use hipprim_config::arch::{Arch, Backend};
use hipprim_config::file::TuningFile;
use hipprim_config::table::Table;

use crate::cargo;
use crate::error::{Context, Error, Result};

/// `own_files` come after hipprim's tables and before `HIPPRIM_TUNING`; later rows win.
pub(crate) fn load(include: &Path, own_files: &[PathBuf], built: &[&Arch]) -> Result<Vec<Table>> {
    let folder = include.join("tuning");
    let listing =
        fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut shipped: Vec<PathBuf> = listing.context(folder.display())?;
    shipped.sort();

    let mut tables = Vec::new();
    for path in shipped {
        let file = read(&path)?;
        let arch = file
            .arch
            .as_ref()
            .ok_or_else(|| Error::new(format!("{}: `arch` is missing", path.display())))?;
        if arch.backend() == Backend::Cuda && arch.is_like_amd() {
            continue;
        }
        let table = Table {
            arch: arch.to_string().into(),
            timed_on: file.timed_on.clone().map(Into::into),
            sections: file.sections.clone().into(),
        };
        file.check(&table, arch).context(path.display())?;
        tables.push(table);
    }
    for path in own_files.iter().chain(&named_by_user()) {
        let file = read(path)?;
        let archs = file.arch.as_ref().map_or_else(|| built.to_vec(), |arch| vec![arch]);
        lay_over(&mut tables, &file);
        for arch in archs {
            file.check(Table::find(&tables, arch), arch).context(path.display())?;
        }
        let is_used =
            |arch: &Arch| built.iter().any(|own| Table::find(&tables, own).arch == arch.name());
        if let Some(arch) = file.arch.filter(|arch| !built.is_empty() && !is_used(arch)) {
            cargo::warn(format_args!(
                "{} is for {arch}, whose table no target of this build uses",
                path.display()
            ));
        }
    }
    Ok(tables)
}

/// Cargo runs a build script in its crate's folder, so a relative path is taken from the shell's.
fn named_by_user() -> Vec<PathBuf> {
    let shell_folder = PathBuf::from(env::var_os("PWD").unwrap_or_default());
    let list = cargo::setting("HIPPRIM_TUNING");
    list.iter().flat_map(env::split_paths).map(|path| shell_folder.join(path)).collect()
}

fn read(path: &Path) -> Result<TuningFile> {
    TuningFile::parse(&cargo::read(path)?).context(path.display())
}

fn lay_over(tables: &mut Vec<Table>, file: &TuningFile) {
    if let Some(arch) =
        file.arch.as_ref().filter(|arch| tables.iter().all(|table| table.arch != arch.name()))
    {
        tables.push(Table { arch: arch.to_string().into(), ..Table::find(tables, arch).clone() });
    }
    for table in tables {
        if file.arch.as_ref().is_none_or(|arch| table.arch == arch.name()) {
            file.apply(table);
        }
    }
}
