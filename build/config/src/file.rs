//! Tuning files. `docs/tuning.md` describes the format.

use std::fmt::Write;

use serde::Deserialize;

use crate::algorithms;
use crate::arch::Arch;
use crate::config::{Format, Sizes};
use crate::table::{Row, Section, Table};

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
    pub sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Document {
    arch: Option<String>,
    timed_on: Option<String>,
    #[serde(flatten)]
    sections: toml::Table,
}

#[derive(Deserialize)]
struct WrittenSection {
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
        let arch = document.arch.map(|name| name.parse()).transpose();
        Ok(Self {
            arch: arch.map_err(|cause| error(format!("`arch`: {cause}")))?,
            timed_on: document.timed_on,
            sections: document.sections.into_iter().map(read_section).collect::<Result<_, _>>()?,
        })
    }

    /// Refuses a file with a row that cannot work on `arch`.
    pub fn check(&self, arch: &Arch) -> Result<(), FileError> {
        for Section { algorithm, rows } in &self.sections {
            let (_, format) = format_of(algorithm)?;
            for row in rows.iter() {
                (format.check)(&row.fields, arch, row.sizes)
                    .map_err(|cause| row_error(algorithm, row, cause))?;
            }
        }
        Ok(())
    }

    /// Puts this file's defaults in place of the table's for the same sizes, and keeps the rest.
    pub fn apply(&self, table: &mut Table) {
        let sections = table.sections.to_mut();
        for old in sections.iter_mut() {
            let new = self.sections.iter().filter(|new| new.algorithm == old.algorithm);
            let replaced: Vec<Sizes> = new.flat_map(defaults).map(|row| row.sizes).collect();
            old.rows.to_mut().retain(|row| row.on_request || !replaced.contains(&row.sizes));
        }
        let has_defaults = |sections: &[Section]| sections.iter().flat_map(defaults).count() > 0;
        if !has_defaults(sections) {
            table.timed_on = self.timed_on.clone().map(Into::into);
        } else if has_defaults(&self.sections)
            && table.timed_on.as_deref() != self.timed_on.as_deref()
        {
            table.timed_on = None;
        }
        for new in &self.sections {
            match sections.iter_mut().find(|old| old.algorithm == new.algorithm) {
                Some(old) => old.rows.to_mut().extend_from_slice(&new.rows),
                None => sections.push(new.clone()),
            }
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
        text + &self.sections.iter().map(write_section).collect::<String>()
    }
}

fn defaults(section: &Section) -> impl Iterator<Item = &Row> {
    section.rows.iter().filter(|row| !row.on_request)
}

fn format_of(section: &str) -> Result<(&'static str, &'static Format), FileError> {
    let tuned = algorithms::ALL.iter().filter_map(|own| Some((own.name, own.format.as_ref()?)));
    tuned.clone().find(|&(name, _)| name == section).ok_or_else(|| {
        let names: Vec<&str> = tuned.map(|(name, _)| name).collect();
        error(format!("unknown field `{section}`, expected `arch`, `timed_on` or one of {names:?}"))
    })
}

fn row_error(algorithm: &str, row: &Row, cause: impl std::fmt::Display) -> FileError {
    let Row { sizes: Sizes { key, value }, from_len, .. } = row;
    error(format!(
        "[{algorithm}], key_bytes = {key}, value_bytes = {value}, from_len = {from_len}: {cause}"
    ))
}

fn read_section((name, section): (String, toml::Value)) -> Result<Section, FileError> {
    let (algorithm, format) = format_of(&name)?;
    let WrittenSection { rows: written, shared } =
        section.try_into().map_err(|cause| error(format!("`{algorithm}`: {cause}")))?;
    let mut rows = Vec::new();
    for (index, own) in written.into_iter().enumerate() {
        let in_row = |cause| error(format!("[{algorithm}], row {}: {cause}", index + 1));
        let mut all = shared.clone();
        all.extend(own);
        let RowFields { key_bytes, value_bytes, from_len, on_request, config } =
            all.try_into().map_err(in_row)?;
        let sizes = Sizes { key: key_bytes.into(), value: value_bytes.into() };
        let row =
            Row { sizes, from_len, on_request, fields: (format.read)(config).map_err(in_row)? };
        (format.check_sizes)(sizes).map_err(|cause| row_error(algorithm, &row, cause))?;
        rows.push(row);
    }
    rows.sort_by_key(|row| (row.on_request, row.sizes.key, row.sizes.value, row.from_len));
    for bands in Row::groups(&rows).filter(|bands| !bands[0].on_request) {
        if bands[0].from_len != 0 {
            return Err(row_error(
                algorithm,
                &bands[0],
                "`from_len` must be 0 in one row for these sizes",
            ));
        }
        if let Some(twins) = bands.windows(2).find(|pair| pair[0].from_len == pair[1].from_len) {
            return Err(row_error(algorithm, &twins[0], "two rows have this `from_len`"));
        }
    }
    Ok(Section { algorithm, rows: rows.into() })
}

/// Fields that all rows agree on are written once, above them.
fn write_section(Section { algorithm, rows }: &Section) -> String {
    let (_, format) = format_of(algorithm).expect("only an algorithm with a config has rows");
    let configs: Vec<toml::Table> = rows.iter().map(|row| (format.write)(&row.fields)).collect();
    let Some(mut shared) = configs.first().cloned() else { return String::new() };
    shared.retain(|field, value| configs.iter().all(|config| config[field] == *value));
    let mut text = format!("\n[{algorithm}]\n{shared}rows = [\n");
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
