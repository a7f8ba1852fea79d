//! Reads named columns from a CSV file, as people and spreadsheets save them.
#![allow(dead_code)] // No example reads every kind of column.

use std::path::Path;
use std::{fs, iter};

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord};

/// The rows under a header, without the empty ones.
pub struct Sheet {
    header: StringRecord,
    /// Each with its line.
    rows: Vec<(usize, StringRecord)>,
    /// Spreadsheets save semicolons in countries that write 2.4 as `2,4`, and 2400 as `2.400`.
    has_semicolons: bool,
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
            if let Some((line, _)) = rows.last().filter(|(_, row)| row.iter().any(names_a_total)) {
                bail!(
                    "line {line} looks like a row of totals; delete it, or move it up if it is data"
                );
            }
            return Ok(Self { header, rows, has_semicolons: delimiter == b';' });
        }
        let first: String = text.lines().next().unwrap_or_default().chars().take(200).collect();
        bail!(
            "no row has all the columns {columns:?}, between commas, semicolons or tabs; the file starts with {first:?}"
        )
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>> {
        // The decoder puts this in place of bytes that it cannot read.
        self.column(name, |cell| match cell.contains(char::REPLACEMENT_CHARACTER) {
            true => Err("is not UTF-8 text"),
            false => Ok(cell.to_owned()),
        })
    }

    pub fn integers(&self, name: &str) -> Result<Vec<i64>> {
        self.numeric(name, |number| {
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            let is_whole = fraction.bytes().all(|digit| digit == b'0');
            whole.parse().ok().filter(|_| is_whole).ok_or("is not a 64-bit integer")
        })
    }

    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        self.numeric(name, |number| finite(number).ok_or("is not a number like 1234.5"))
    }

    /// A cell that is empty or `NA` has none.
    pub fn optional_numbers(&self, name: &str) -> Result<Vec<Option<f64>>> {
        self.numeric(name, |number| match number {
            "" | "NA" => Ok(None),
            _ => finite(number).map(Some).ok_or("is not a number like 1234.5, `NA` or empty"),
        })
    }

    /// `parse` gets each cell with a decimal point, whatever the file has.
    fn numeric<T>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Vec<T>> {
        let mut mark = None;
        self.column(name, |cell| {
            let cell = cell.trim();
            let Some(own) = cell.matches([',', '.']).next().filter(|_| self.has_semicolons) else {
                return parse(cell);
            };
            if may_group_thousands(cell) {
                Err("may have a decimal point, or a point between thousands; write a decimal comma, and nothing between thousands")
            } else if *mark.get_or_insert(own == ",") != (own == ",") {
                Err("has another decimal mark than the cells above it; use the same in all")
            } else {
                parse(&cell.replace(',', "."))
            }
        })
    }

    /// `parse` says what is wrong with a cell that it cannot read.
    fn column<T>(
        &self,
        name: &str,
        mut parse: impl FnMut(&str) -> Result<T, &'static str>,
    ) -> Result<Vec<T>> {
        let places = places(&self.header, name);
        ensure!(places.len() < 2, "more than one column is named `{name}`; rename one");
        let place = *places.first().with_context(|| format!("there is no column `{name}`"))?;
        let parse = |(line, row): &(usize, StringRecord)| {
            let cell = &row[place];
            parse(cell)
                .map_err(|problem| anyhow!("line {line}, column `{name}`: `{cell}` {problem}"))
        };
        self.rows.iter().map(parse).collect()
    }
}

fn finite(number: &str) -> Option<f64> {
    number.parse().ok().filter(|number: &f64| number.is_finite())
}

/// As `2.400` and `-12.345,6` do, but not `0.125` or `2.4`.
fn may_group_thousands(cell: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    cell.trim_start_matches(['+', '-']).split_once('.').is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && digits(rest) == 3
            && !rest.contains(['e', 'E'])
    })
}

fn names_a_total(cell: &str) -> bool {
    let label = cell.trim_matches([' ', ':']).to_lowercase();
    ["total", "totals", "grand total", "sum"].contains(&label.as_str())
}

/// The cells that spell `name` exactly, or if there are none, in another case.
fn places(header: &StringRecord, name: &str) -> Vec<usize> {
    let matching = |is_same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.len()).filter(|&place| is_same(header[place].trim())).collect()
    };
    let exact = matching(&|cell| cell == name);
    if exact.is_empty() {
        matching(&|cell| cell.to_lowercase() == name.to_lowercase())
    } else {
        exact
    }
}

/// Each with its line. Spaces around a cell count only within quotes.
fn filled_rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = iter::from_fn(move || {
        let (start, mut row) = (reader.position().clone(), StringRecord::new());
        // Any text is flexible CSV, so no record is an error.
        reader.read_record(&mut row).ok().filter(|&is_read| is_read)?;
        let written = &text[start.byte() as usize..reader.position().byte() as usize];
        let is_quoted =
            |cell: &str| written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        let cells = row
            .iter()
            .map(|cell| if cell.trim() == cell || is_quoted(cell) { cell } else { cell.trim() });
        // The reader's own count leaves out the line ends that it skips before a record.
        let skipped = written.bytes().take_while(|byte| b"\r\n".contains(byte));
        Some((
            start.line() as usize + skipped.filter(|&byte| byte == b'\n').count(),
            cells.collect::<StringRecord>(),
        ))
    });
    rows.filter(|(_, row)| row.iter().any(|cell| !cell.trim().is_empty()))
}
