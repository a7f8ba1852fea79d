//! Sorts a CSV file's rows by one column, and totals another within each key: SQL's
//! `SUM(value) OVER (PARTITION BY key ORDER BY row)`.
//!
//! `running_totals FILE KEY VALUE` writes `row,key,total`. With no arguments it uses a sample.

mod sheet;

use std::io::{self, BufWriter, Write};
use std::{env, process::ExitCode};

use anyhow::{Context, Result, bail};
use hipprim::{Device, op};
use sheet::Sheet;

#[derive(Debug, Default, PartialEq)]
struct Table {
    keys: Vec<i64>,
    values: Vec<f64>,
}

fn main() -> ExitCode {
    match run() {
        // The reader, such as `head`, has all that it wants.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

fn run() -> Result<()> {
    let (table, shown) = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => (sample(), 8),
        [path, key, value] => {
            let (key, value) = (&*key.to_string_lossy(), &*value.to_string_lossy());
            let read =
                || Table::from_sheet(&Sheet::open(path.as_ref(), &[key, value])?, key, value);
            (read().with_context(|| path.display().to_string())?, usize::MAX)
        }
        _ => bail!(
            "give FILE KEY VALUE: a CSV file with a header, its integer column to sort by, and its number column to total"
        ),
    };
    let (rows, totals) = running_totals(&table)?;

    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "row,key,total")?;
    for (&row, total) in rows.iter().zip(totals).take(shown) {
        writeln!(output, "{row},{},{total}", table.keys[row as usize])?;
    }
    output.flush()?;
    if rows.len() > shown {
        eprintln!("the first {shown} rows of a sample; give FILE KEY VALUE to total a CSV file");
    }
    Ok(())
}

/// The rows in sorted order, and each one's total.
fn running_totals(table: &Table) -> Result<(Vec<u64>, Vec<f64>)> {
    let stream = Device::preferred()?.stream()?;
    let len = table.keys.len();
    let (mut keys, values) = (stream.upload(&table.keys)?, stream.upload(&table.values)?);
    let mut rows = stream.buffer::<u64>(len)?;
    hipprim::sequence(&stream, &mut rows)?;
    let (mut sorted_values, mut totals) = (stream.buffer(len)?, stream.buffer(len)?);

    let start = stream.record()?;
    hipprim::merge_sort_pairs(&stream, &mut keys, &mut rows)?;
    hipprim::gather(&stream, &values, &rows, &mut sorted_values)?;
    let sorted = stream.record()?;
    hipprim::inclusive_scan_by_key(&stream, &keys, &sorted_values, &mut totals, op::Sum)?;
    let (scan_time, sort_time) =
        (stream.record()?.elapsed_since(&sorted)?, sorted.elapsed_since(&start)?);

    eprintln!("{len} rows on {:?}: sort {sort_time:.2?}, scan {scan_time:.2?}", stream.device());
    Ok((rows.to_vec()?, totals.to_vec()?))
}

fn sample() -> Table {
    let mut rng = fastrand::Rng::with_seed(1);
    let (keys, values) =
        (0..100_000).map(|_| (rng.i64(..).rem_euclid(30_000), f64::from(rng.u8(1..10)))).unzip();
    Table { keys, values }
}

impl Table {
    fn from_sheet(sheet: &Sheet, key: &str, value: &str) -> Result<Self> {
        Ok(Self { keys: sheet.integers(key)?, values: sheet.numbers(value)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_table(file: &[u8], key: &str, value: &str) -> Result<Table> {
        Table::from_sheet(&Sheet::parse(file, &[key, value])?, key, value)
    }

    #[test]
    fn a_file_as_people_save_it_reads_as_the_clean_one() {
        let utf_16 = "\u{feff}k\tv\r\n1\t2.5\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        for file in [
            &b"K;V\n1;2.5\n"[..],
            b"Sales, March\n,\nk,v\n,\n1,2.5,\n , \n",
            b"k;v\n1,0;2,500\n",
            b"k,v\n1.00,2.500\n",
            b"sep=;\rk;K;v\r1;9;2.5",
            &utf_16.collect::<Vec<_>>(),
        ] {
            assert_eq!(
                read_table(file, "k", "v").unwrap(),
                Table { keys: vec![1], values: vec![2.5] }
            );
        }
    }

    #[test]
    fn totals_run_within_each_key_in_row_order() {
        let text =
            b"\xef\xbb\xbfk,name, v\r\n2,\"Z\xfcrich, CH\",1.5\r\n-1,b, 4\r\n\r\n2,c,1e1\r\n";
        let table = read_table(&text[..], "k", "v").unwrap();
        assert_eq!(running_totals(&table).unwrap(), (vec![1, 0, 2], vec![4.0, 1.5, 11.5]));
        assert_eq!(
            running_totals(&read_table(&b"k,v\n"[..], "k", "v").unwrap()).unwrap(),
            (vec![], vec![])
        );
    }

    #[test]
    fn errors_name_the_line_and_the_column() {
        let error = |text: &str| read_table(text.as_bytes(), "k", "v").unwrap_err().to_string();
        assert_eq!(error("k,v\n1,2\n1.5,2\n"), "line 3, column `k`: `1.5` is not a 64-bit integer");
        assert!(error("k,v\r\n1,2\r\n\r\n1,NaN\r\n").starts_with("line 4, column `v`: `NaN`"));
        assert!(error("k,v\r\n1,2\r\n1,\r\n").starts_with("line 3, column `v`: ``"));
        assert!(error("k|v\n1|2\n").starts_with("no row has all the columns"));
        assert_eq!(
            error("k,v\n1,\"1,234\"\n"),
            "line 2, column `v`: `1,234` is not a number like 1234.5"
        );
        assert!(error("k;v\n1;2.400\n").starts_with("line 2, column `v`: `2.400` may have a"));
        assert!(error("k;v\n12.000;1\n").starts_with("line 2, column `k`: `12.000` may have a"));
        assert!(
            error("k;v\n1;0.125\n1;1,234\n").starts_with("line 3, column `v`: `1,234` has another")
        );
        assert!(error("k,v\n1,2,5\n").starts_with("line 2 has 3 cells"));
        assert!(error("k,v,v\n").contains("more than one column is named `v`"));
        assert!(error("k,v\n1\n").starts_with("line 2 has 1 cells"));
    }
}
