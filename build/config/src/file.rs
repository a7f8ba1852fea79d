//! Tuning files. `docs/tuning.md` describes the format.

use std::fmt::Write;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    Arch, Config, MAX_MOVED_KEY_BYTES, MOVED_VALUE_BYTES, MergeSortConfig, Row, ScanByKeyConfig,
    Sizes, Table,
};

const FORMAT: i64 = 1;

/// What is wrong with a tuning file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct FileError(String);

/// The contents of a tuning file.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct TuningFile {
    /// None stands for every architecture.
    pub arch: Option<Arch>,
    pub timed_on: Option<String>,
    pub merge_sort: Vec<Row<MergeSortConfig>>,
    pub scan_by_key: Vec<Row<ScanByKeyConfig>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    arch: Option<String>,
    timed_on: Option<String>,
    merge_sort: Option<Section>,
    scan_by_key: Option<Section>,
}

#[derive(Deserialize)]
struct Section {
    rows: Vec<toml::Table>,
    #[serde(flatten)]
    shared: toml::Table,
}

#[derive(Deserialize)]
struct RowFields {
    key_bytes: u16,
    value_bytes: u16,
    #[serde(default)]
    from_len: u64,
    #[serde(default)]
    on_request: bool,
    #[serde(flatten)]
    config: toml::Table,
}

fn error(cause: impl ToString) -> FileError {
    FileError(cause.to_string().trim_end().replace("\nin `", " in `"))
}

impl TuningFile {
    /// Reads a file's text.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let mut document: toml::Table = text.parse().map_err(error)?;
        match document.remove("format") {
            Some(toml::Value::Integer(FORMAT)) => {}
            Some(other) => {
                return Err(error(format!(
                    "`format` is {other}, but this hipprim reads format {FORMAT}"
                )));
            }
            None => {
                return Err(error(format!("`format` is missing; begin with `format = {FORMAT}`")));
            }
        }
        let document: Document = document.try_into().map_err(error)?;
        let file = Self {
            arch: document
                .arch
                .map(|name| name.parse())
                .transpose()
                .map_err(|cause| error(format!("`arch`: {cause}")))?,
            timed_on: document.timed_on,
            merge_sort: read_rows(document.merge_sort)?,
            scan_by_key: read_rows(document.scan_by_key)?,
        };
        let has_no_kernel = |sizes: Sizes| {
            sizes.key > MAX_MOVED_KEY_BYTES || !MOVED_VALUE_BYTES.contains(&sizes.value)
        };
        if let Some(row) = file.merge_sort.iter().find(|row| has_no_kernel(row.sizes)) {
            let rule = format!(
                "`key_bytes` must be at most {MAX_MOVED_KEY_BYTES} and `value_bytes` one of {MOVED_VALUE_BYTES:?}, as other sizes are sorted by index"
            );
            return Err(row_error(row, rule));
        }
        Ok(file)
    }

    /// Refuses a file with a row that cannot work on `arch`.
    pub fn check(&self, arch: &Arch) -> Result<(), FileError> {
        check_rows(&self.merge_sort, arch)?;
        check_rows(&self.scan_by_key, arch)
    }

    /// Puts this file's defaults in place of the table's for the same sizes, and keeps the rest.
    pub fn apply(&self, table: &mut Table) {
        let (sorts, scans) = (table.merge_sort.to_mut(), table.scan_by_key.to_mut());
        let keeps_old = overlay(sorts, &self.merge_sort) | overlay(scans, &self.scan_by_key);
        let adds_new = has_defaults(&self.merge_sort) || has_defaults(&self.scan_by_key);
        if !keeps_old {
            table.timed_on = self.timed_on.clone().map(Into::into);
        } else if adds_new && table.timed_on.as_deref() != self.timed_on.as_deref() {
            table.timed_on = None;
        }
    }

    /// The text that [`parse`](Self::parse) reads back.
    pub fn to_text(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        for (field, value) in
            [("arch", self.arch.as_ref().map(Arch::name)), ("timed_on", self.timed_on.as_deref())]
        {
            if let Some(value) = value {
                let _ = writeln!(text, "{field} = {}", toml::Value::from(value));
            }
        }
        text + &write_rows(&self.merge_sort) + &write_rows(&self.scan_by_key)
    }
}

fn row_error<C: Config>(row: &Row<C>, cause: impl std::fmt::Display) -> FileError {
    let Sizes { key, value } = row.sizes;
    error(format!(
        "[{}], key_bytes = {key}, value_bytes = {value}, from_len = {}: {cause}",
        C::ALGORITHM,
        row.from_len
    ))
}

fn read_rows<C: Config + DeserializeOwned>(
    section: Option<Section>,
) -> Result<Vec<Row<C>>, FileError> {
    let Some(Section { rows: written, shared }) = section else { return Ok(Vec::new()) };
    let mut rows = Vec::new();
    for (index, own) in written.into_iter().enumerate() {
        let in_row = |cause: toml::de::Error| {
            error(format!("[{}], row {}: {cause}", C::ALGORITHM, index + 1))
        };
        let mut all = shared.clone();
        all.extend(own);
        let RowFields { key_bytes, value_bytes, from_len, on_request, config } =
            all.try_into().map_err(in_row)?;
        let sizes = Sizes { key: key_bytes.into(), value: value_bytes.into() };
        rows.push(Row { sizes, from_len, on_request, config: config.try_into().map_err(in_row)? });
    }
    rows.sort_by_key(|row| (row.on_request, row.sizes.key, row.sizes.value, row.from_len));
    for bands in Row::groups(&rows).filter(|bands| !bands[0].on_request) {
        if bands[0].from_len != 0 {
            return Err(row_error(&bands[0], "`from_len` must be 0 in one row for these sizes"));
        }
        if let Some(twins) = bands.windows(2).find(|pair| pair[0].from_len == pair[1].from_len) {
            return Err(row_error(&twins[0], "two rows have this `from_len`"));
        }
    }
    Ok(rows)
}

fn check_rows<C: Config>(rows: &[Row<C>], arch: &Arch) -> Result<(), FileError> {
    rows.iter().try_for_each(|row| {
        row.config.check(arch, row.sizes).map_err(|cause| row_error(row, cause))
    })
}

fn has_defaults<C>(rows: &[Row<C>]) -> bool {
    rows.iter().any(|row| !row.on_request)
}

/// Returns whether any old default stays.
fn overlay<C: Copy>(rows: &mut Vec<Row<C>>, new: &[Row<C>]) -> bool {
    rows.retain(|old| {
        old.on_request || new.iter().all(|row| row.on_request || row.sizes != old.sizes)
    });
    let keeps_old = has_defaults(rows);
    rows.extend_from_slice(new);
    keeps_old
}

/// Fields that all rows agree on are written once, above them.
fn write_rows<C: Config + Serialize>(rows: &[Row<C>]) -> String {
    let configs: Vec<toml::Table> = rows
        .iter()
        .map(|row| toml::Table::try_from(row.config).expect("a config is a table"))
        .collect();
    let Some(mut shared) = configs.first().cloned() else { return String::new() };
    shared.retain(|field, value| configs.iter().all(|config| config[field] == *value));
    let mut text = format!("\n[{}]\n{shared}rows = [\n", C::ALGORITHM);
    for (row, config) in rows.iter().zip(configs) {
        let _ = write!(
            text,
            "    {{ key_bytes = {}, value_bytes = {}, from_len = {}",
            row.sizes.key, row.sizes.value, row.from_len
        );
        for (field, value) in config.iter().filter(|(field, _)| !shared.contains_key(*field)) {
            let _ = write!(text, ", {field} = {value}");
        }
        text += if row.on_request { ", on_request = true },\n" } else { " },\n" };
    }
    text + "]\n"
}
