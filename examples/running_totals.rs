//! Sorts a CSV file's rows by one column, and totals another within each key: SQL's
//! `SUM(value) OVER (PARTITION BY key ORDER BY row)`.
//!
//! `running_totals FILE KEY VALUE` writes `row,key,total`. With no arguments it uses a sample.

use std::io::{self, BufWriter, Write};
use std::str::FromStr;
use std::{env, fs, process::ExitCode};

use anyhow::{Context, Result, anyhow, bail};
use hipprim::{Device, op};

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
    let (table, shown) = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => (sample(), 8),
        [path, key, value] => {
            let read = || read_table(&fs::read(path)?, key, value);
            (read().with_context(|| path.clone())?, usize::MAX)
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
    let mut rows = stream.upload(&(0..len as u64).collect::<Vec<_>>())?;
    let (mut sorted_values, mut totals) = (stream.zeros(len)?, stream.zeros(len)?);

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

fn read_table(file: &[u8], key: &str, value: &str) -> Result<Table> {
    let mut reader =
        csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(file);
    let header = reader.byte_headers()?.clone();
    let at_line = |record: &csv::ByteRecord, problem: String| {
        anyhow!("line {}{problem}", line_of(file, record))
    };
    let [key, value] = [key, value]
        .map(|name| Column::find(&header, name).map_err(|problem| at_line(&header, problem)));
    let (key, value, mut table) = (key?, value?, Table::default());
    for record in reader.byte_records() {
        let record = record?;
        let refuse = |problem| at_line(&record, problem);
        if record.len() != header.len() {
            return Err(refuse(format!(
                " has {} cells, but the header has {}",
                record.len(),
                header.len()
            )));
        }
        table.keys.push(key.parse(&record, "a 64-bit integer", |_| true).map_err(refuse)?);
        table.values.push(
            value
                .parse(&record, "a number like 1234.5", |value: &f64| value.is_finite())
                .map_err(refuse)?,
        );
    }
    Ok(table)
}

/// The reader's own count leaves out the line ends that it skips before a record.
fn line_of(file: &[u8], record: &csv::ByteRecord) -> u64 {
    record.position().map_or(1, |position| {
        let skipped =
            file[position.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
        position.line() + skipped.filter(|&&byte| byte == b'\n').count() as u64
    })
}

/// Its errors follow on from "line N".
struct Column<'a> {
    name: &'a str,
    index: usize,
}

impl<'a> Column<'a> {
    fn find(header: &csv::ByteRecord, name: &'a str) -> Result<Self, String> {
        let names: Vec<_> = header.iter().map(String::from_utf8_lossy).collect();
        match (0..names.len()).filter(|&index| names[index] == name).collect::<Vec<_>>()[..] {
            [index] => Ok(Self { name, index }),
            [] => Err(format!(
                ": there is no column `{name}`; read as comma-separated UTF-8, the header has {names:?}"
            )),
            _ => Err(format!(": more than one column is named `{name}`; rename one")),
        }
    }

    fn parse<T: FromStr>(
        &self,
        record: &csv::ByteRecord,
        wanted: &str,
        is_allowed: fn(&T) -> bool,
    ) -> Result<T, String> {
        let cell = String::from_utf8_lossy(&record[self.index]);
        let number = cell.parse().ok().filter(is_allowed);
        number.ok_or_else(|| format!(", column `{}`: `{cell}` is not {wanted}", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert!(error("k;v\n1;2\n").starts_with("line 1: there is no column `k`"));
        assert!(error("k,v,v\n").contains("more than one column is named `v`"));
        assert!(error("k,v\n1\n").starts_with("line 2 has 1 cells"));
    }
}
