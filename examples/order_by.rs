//! Prints a CSV file's row numbers in the order of SQL's `ORDER BY text, maybe DESC NULLS LAST, number`.
//!
//! `order_by FILE TEXT MAYBE NUMBER`, where a cell of `MAYBE` that is empty or `NA` is null.

mod sheet;

use std::io::{self, BufWriter, Write};
use std::{env, iter};

use anyhow::{Context, Result, bail};
use hipprim::{Column, Device, Order};
use sheet::Sheet;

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
        anyhow::Ok((sheet.texts(text)?, sheet.optional_numbers(maybe)?, sheet.numbers(number)?))
    };
    let (texts, maybes, numbers) = read().with_context(|| path.to_string())?;

    let mut output = BufWriter::new(io::stdout().lock());
    order_by(&texts, &maybes, &numbers)?.iter().try_for_each(|row| writeln!(output, "{row}"))?;
    Ok(output.flush()?)
}

fn order_by(
    texts: &[String],
    maybes: &[Option<f64>],
    numbers: &[f64],
) -> hipprim::Result<Vec<u64>> {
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

    let bits = |cells: &[Option<f64>]| {
        iter::zip(cells, 0..).map(|(cell, bit)| u8::from(cell.is_some()) << bit).sum()
    };
    let validity = stream.upload(&Vec::from_iter(maybes.chunks(8).map(bits)))?;
    let values =
        stream.upload(&Vec::from_iter(maybes.iter().map(|cell| cell.unwrap_or_default())))?;

    let columns = [
        Column::strings(&offsets, &bytes, Order::Ascending),
        Column::descending(&values).nulls_last(&validity, 0),
        Column::ascending(&numbers),
    ];
    let mut rows = stream.buffer(texts.len())?;
    hipprim::argsort_columns(&stream, &columns, &mut rows)?;
    rows.to_vec()
}

#[test]
fn nulls_go_last_within_each_text() {
    let (texts, maybes) = (
        ["b", "a", "a", "a", "a"].map(String::from),
        [Some(1.0), None, Some(-2.0), Some(5.0), None],
    );
    assert_eq!(order_by(&texts, &maybes, &[0.0, 9.0, 0.0, 0.0, 8.0]).unwrap(), [3, 2, 4, 1, 0]);
    assert_eq!(order_by(&[], &[], &[]).unwrap(), []);
}

#[test]
fn spaces_count_only_within_quotes_and_a_total_is_no_row() {
    let read = |text: &str| Sheet::parse(text.as_bytes(), &["t", "m"]);
    let sheet = read("t,m\n\" c\",NA\n b ,\" 1 \"\nTotal,\n\"\"\"d\"\" \",\n").unwrap();
    assert_eq!(sheet.texts("t").unwrap(), [" c", "b", "Total", "\"d\" "]);
    assert_eq!(sheet.optional_numbers("m").unwrap(), [None, Some(1.0), None, None]);
    let refusal = read("t,m\na,1\n\nTOTAL:,1\n,\n").err().unwrap().to_string();
    assert!(refusal.starts_with("line 4 looks like a row of totals"), "{refusal}");
}
