//! Reads named columns from a CSV file, as people and spreadsheets save them.

use std::fs;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

/// The rows under a header, without the empty ones.
pub struct Sheet {
    header: StringRecord,
    /// Each with its line.
    rows: Vec<(usize, StringRecord)>,
}

impl Sheet {
    pub fn open(path: &Path, columns: &[&str]) -> Result<Self> {
        Self::parse(&fs::read(path)?, columns)
    }

    /// The header is the first row that names all of `columns`, which also settles the delimiter.
    pub fn parse(file: &[u8], columns: &[&str]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(file);
        for delimiter in *b",;\t" {
            let mut rows = filled_rows(&text, delimiter);
            let names_all =
                |row: &StringRecord| columns.iter().all(|name| !places(row, name).is_empty());
            let Some((_, header)) = rows.find(|(_, row)| names_all(row)) else { continue };
            let (rows, wanted): (Vec<_>, _) = (rows.collect(), header.len());
            // A stray delimiter, as in `1,5`, shifts the cells after it.
            let misfits = |row: &StringRecord| {
                row.len() < wanted || row.iter().skip(wanted).any(|cell| !cell.is_empty())
            };
            if let Some((line, row)) = rows.iter().find(|(_, row)| misfits(row)) {
                bail!("line {line} has {} cells, but the header has {wanted}", row.len());
            }
            return Ok(Self { header, rows });
        }
        let first: String = text.lines().next().unwrap_or_default().chars().take(200).collect();
        bail!(
            "no row has all the columns {columns:?}, between commas, semicolons or tabs; the file starts with {first:?}"
        )
    }

    /// Each cell of a column. `wanted` describes those that parse and that `is_allowed` likes.
    pub fn column<T: FromStr>(
        &self,
        name: &str,
        wanted: &str,
        is_allowed: fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let places = places(&self.header, name);
        ensure!(places.len() < 2, "more than one column is named `{name}`; rename one");
        let place = *places.first().with_context(|| format!("there is no column `{name}`"))?;
        let parse = |(line, row): &(usize, StringRecord)| {
            let value = row[place].parse().ok().filter(is_allowed);
            value.ok_or_else(|| {
                anyhow!("line {line}, column `{name}`: `{}` is not {wanted}", &row[place])
            })
        };
        self.rows.iter().map(parse).collect()
    }
}

/// The cells that spell `name` exactly, or if there are none, in another case.
fn places(header: &StringRecord, name: &str) -> Vec<usize> {
    let matching = |is_same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.len()).filter(|&place| is_same(&header[place])).collect()
    };
    let exact = matching(&|cell| cell == name);
    if exact.is_empty() {
        matching(&|cell| cell.to_lowercase() == name.to_lowercase())
    } else {
        exact
    }
}

fn filled_rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // Any text is flexible CSV, so no record is an error.
    let rows = builder.from_reader(text.as_bytes()).into_records().flatten();
    rows.filter(|row| row.iter().any(|cell| !cell.is_empty()))
        .map(move |row| (line_of(text, &row), row))
}

/// The reader's own count leaves out the line ends that it skips before a record.
fn line_of(text: &str, row: &StringRecord) -> usize {
    row.position().map_or(1, |position| {
        let rest = &text.as_bytes()[position.byte() as usize..];
        let skipped = rest.iter().take_while(|byte| b"\r\n".contains(byte));
        position.line() as usize + skipped.filter(|&&byte| byte == b'\n').count()
    })
}
