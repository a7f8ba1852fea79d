//! Tuning files. `docs/tuning.md` describes the format.

use std::fmt::Write;

use serde::Deserialize;

use crate::algorithms;
use crate::arch::Arch;
use crate::config::{Reach, Sizes};
use crate::erased::AnyConfig;
use crate::knobs::{Knob, MOST_KNOBS};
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
    #[serde(default)]
    key_bytes: u16,
    #[serde(default)]
    value_bytes: u16,
    #[serde(default)]
    from_len: u64,
    #[serde(default)]
    on_request: bool,
    #[serde(flatten)]
    knobs: toml::Table,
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

    /// Refuses a file with a row that cannot work on `arch`, whose `table` it has been applied to.
    pub fn check(&self, table: &Table, arch: &Arch) -> Result<(), FileError> {
        // A formula builds only on the sections before its own, so those are checked first.
        for config in algorithms::configs() {
            let own = self.sections.iter().filter(|section| section.name == config.section);
            for row in own.flat_map(|section| section.rows.iter()) {
                (config.check_row)(row, table, arch)
                    .map_err(|cause| row_error(config.section, row, cause))?;
            }
        }
        Ok(())
    }

    /// Puts this file's defaults in place of the table's for the same sizes, and keeps the rest.
    pub fn apply(&self, table: &mut Table) {
        let sections = table.sections.to_mut();
        for old in sections.iter_mut() {
            let new = self.sections.iter().filter(|new| new.name == old.name);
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
            match sections.iter_mut().find(|old| old.name == new.name) {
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

fn config_of(section: &str) -> Result<&'static AnyConfig, FileError> {
    algorithms::configs().find(|config| config.section == section).ok_or_else(|| {
        let names = Vec::from_iter(algorithms::configs().map(|config| config.section));
        error(format!("unknown field `{section}`, expected `arch`, `timed_on` or one of {names:?}"))
    })
}

fn row_error(section: &str, row: &Row, cause: impl std::fmt::Display) -> FileError {
    let Row { sizes: Sizes { key, value }, from_len, .. } = row;
    error(format!(
        "[{section}], key_bytes = {key}, value_bytes = {value}, from_len = {from_len}: {cause}"
    ))
}

fn read_section((name, section): (String, toml::Value)) -> Result<Section, FileError> {
    let config = config_of(&name)?;
    let WrittenSection { rows: written, shared } =
        section.try_into().map_err(|cause| error(format!("`{name}`: {cause}")))?;
    let mut rows = Vec::new();
    for (index, own) in written.into_iter().enumerate() {
        let row = read_row(config, shared.clone().into_iter().chain(own).collect())
            .map_err(|cause| error(format!("[{name}], row {}: {cause}", index + 1)))?;
        (config.check_sizes)(row.sizes).map_err(|cause| row_error(&name, &row, cause))?;
        if config.reach == Reach::Threshold && row.from_len > 0 {
            return Err(row_error(&name, &row, "a threshold serves all lengths; drop `from_len`"));
        }
        rows.push(row);
    }
    rows.sort_by_key(|row| (row.on_request, row.sizes.key, row.sizes.value, row.from_len));
    for bands in Row::groups(&rows).filter(|bands| !bands[0].on_request) {
        if bands[0].from_len != 0 {
            let problem = "`from_len` must be 0 in one row for these sizes";
            return Err(row_error(&name, &bands[0], problem));
        }
        if let Some(twins) = bands.windows(2).find(|pair| pair[0].from_len == pair[1].from_len) {
            return Err(row_error(&name, &twins[0], "two rows have this `from_len`"));
        }
    }
    Ok(Section { name: config.section, rows: rows.into() })
}

fn read_row(config: &AnyConfig, written: toml::Table) -> Result<Row, FileError> {
    let RowFields { key_bytes, value_bytes, from_len, on_request, knobs: set } =
        written.try_into().map_err(error)?;
    let mut knobs = [None; MOST_KNOBS];
    for (name, value) in set {
        let Some(place) = config.knobs.iter().position(|knob| knob.name == name) else {
            let names = Vec::from_iter(config.knobs.iter().map(|knob| knob.name));
            return Err(error(format!("unknown field `{name}`, expected one of {names:?}")));
        };
        knobs[place] = Some(read_knob(&config.knobs[place], &value)?);
    }
    let sizes = Sizes { key: key_bytes.into(), value: value_bytes.into() };
    Ok(Row { sizes, from_len, on_request, knobs })
}

fn read_knob(&Knob { name, words, most }: &Knob, value: &toml::Value) -> Result<u64, FileError> {
    let (number, wanted) = if words.is_empty() {
        let number = value.as_integer().and_then(|number| u64::try_from(number).ok());
        (number.filter(|&number| number <= most), format!("a whole number from 0 to {most}"))
    } else {
        let place = words.iter().position(|&word| Some(word) == value.as_str());
        (place.map(|place| place as u64), format!("one of {words:?}"))
    };
    number.ok_or_else(|| error(format!("`{name}` is {value}, but must be {wanted}")))
}

/// Knobs that all rows agree on are written once, above them.
fn write_section(Section { name, rows }: &Section) -> String {
    let config = config_of(name).expect("a section is named after its config");
    let settings = |row: &Row| -> Vec<String> {
        let set = config.knobs.iter().zip(row.knobs).filter_map(|(knob, own)| Some((knob, own?)));
        set.map(|(knob, number)| match knob.words.get(number as usize) {
            Some(word) => format!("{} = {word:?}", knob.name),
            None => format!("{} = {number}", knob.name),
        })
        .collect()
    };
    let Some(mut shared) = rows.first().map(settings) else { return String::new() };
    shared.retain(|setting| rows.iter().all(|row| settings(row).contains(setting)));
    let mut text = format!("\n[{name}]\n");
    shared.iter().for_each(|setting| text += &format!("{setting}\n"));
    text += "rows = [\n";
    for row @ Row { sizes: Sizes { key, value }, from_len, .. } in rows.iter() {
        let _ =
            write!(text, "    {{ key_bytes = {key}, value_bytes = {value}, from_len = {from_len}");
        for setting in settings(row).iter().filter(|setting| !shared.contains(setting)) {
            let _ = write!(text, ", {setting}");
        }
        text += if row.on_request { ", on_request = true },\n" } else { " },\n" };
    }
    text + "]\n"
}
