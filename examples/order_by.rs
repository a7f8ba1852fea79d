//! Prints a CSV file's row numbers in the order of SQL's `ORDER BY text, maybe DESC NULLS LAST, number`.
//!
//! `order_by FILE TEXT MAYBE NUMBER`, where a cell of `MAYBE` that is empty or `NA` is null.

mod sheet;

use std::io::{self, BufWriter, Write};
use std::{env, iter};

use anyhow::{Context, Result, bail};
use hipprim::{Column, Device, Order};
use sheet::Sheet;

struct Maybe(Option<f64>);

impl std::str::FromStr for Maybe {
    type Err = std::num::ParseFloatError;

    fn from_str(cell: &str) -> Result<Self, Self::Err> {
        if ["", "NA"].contains(&cell) { Ok(Self(None)) } else { cell.parse().map(Some).map(Self) }
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let names: Vec<_> = arguments.iter().map(|name| name.to_string_lossy()).collect();
    let [path, text, maybe, number] = &names[..] else {
        bail!(
            "give FILE TEXT MAYBE NUMBER: a CSV file with a header, a text column, a number column that may have nulls, and one that has none"
        )
    };
    let read = || {
        let sheet = Sheet::open(arguments[0].as_ref(), &[text, maybe, number])?;
        // The reader puts this in place of bytes that it cannot decode, which would change the order.
        let texts = sheet.column(text, "UTF-8 text", |text: &String| {
            !text.contains(char::REPLACEMENT_CHARACTER)
        })?;
        let maybes =
            sheet.column(maybe, "a number like 1234.5, `NA` or empty", |cell: &Maybe| {
                cell.0.is_none_or(f64::is_finite)
            })?;
        anyhow::Ok((
            texts,
            maybes,
            sheet.column(number, "a number like 1234.5", |cell: &f64| cell.is_finite())?,
        ))
    };
    let (texts, maybes, numbers) = read().with_context(|| path.to_string())?;

    let mut output = BufWriter::new(io::stdout().lock());
    order_by(&texts, &maybes, &numbers)?.iter().try_for_each(|row| writeln!(output, "{row}"))?;
    Ok(output.flush()?)
}

fn order_by(texts: &[String], maybes: &[Maybe], numbers: &[f64]) -> hipprim::Result<Vec<u64>> {
    let stream = Device::preferred()?.stream()?;
    let (lengths, mut offsets) = (
        Vec::from_iter(texts.iter().map(|text| text.len() as u64)),
        stream.zeros(texts.len() + 1)?,
    );
    hipprim::inclusive_scan(
        &stream,
        &stream.upload(&lengths)?,
        &mut offsets.slice_mut(1..),
        hipprim::op::Sum,
    )?;
    let (bytes, numbers) = (stream.upload(texts.concat().as_bytes())?, stream.upload(numbers)?);

    let bits = |cells: &[Maybe]| {
        iter::zip(cells, 0..).map(|(cell, bit)| u8::from(cell.0.is_some()) << bit).sum()
    };
    let validity = stream.upload(&Vec::from_iter(maybes.chunks(8).map(bits)))?;
    let values =
        stream.upload(&Vec::from_iter(maybes.iter().map(|cell| cell.0.unwrap_or_default())))?;

    let columns = [
        Column::strings(&offsets, &bytes, Order::Ascending),
        Column::descending(&values).nulls_last(&validity, 0),
        Column::ascending(&numbers),
    ];
    let mut rows = stream.zeros(texts.len())?;
    hipprim::argsort_columns(&stream, &columns, &mut rows)?;
    rows.to_vec()
}

#[test]
fn nulls_go_last_within_each_text() {
    let (texts, maybes) = (
        ["b", "a", "a", "a", "a"].map(String::from),
        ["1", "NA", "-2", "5", ""].map(|cell| cell.parse().unwrap()),
    );
    assert_eq!(order_by(&texts, &maybes, &[0.0, 9.0, 0.0, 0.0, 8.0]).unwrap(), [3, 2, 4, 1, 0]);
    assert_eq!(order_by(&[], &[], &[]).unwrap(), []);
}
