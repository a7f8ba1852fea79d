//! Groups a CSV file's rows by two columns: SQL's
//! `SELECT a, b, COUNT(*), SUM(value), MAX(value) GROUP BY a, b ORDER BY a, b`.
//!
//! `group_by FILE A B VALUE`, where `A` and `B` are columns of integers.

mod sheet;

use std::env;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, bail};
use hipprim::bytemuck::Pod;
use hipprim::{Buffer, Column, Device, DeviceSlice, Segments, op};
use sheet::Sheet;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [path, names @ ..] = &arguments[..] else { bail!("give FILE A B VALUE") };
    let names: Vec<_> = names.iter().map(|name| name.to_string_lossy()).collect();
    let [a, b, value] = &names[..] else {
        bail!(
            "give FILE A B VALUE: a CSV file with a header, two integer columns to group by, and a number column"
        )
    };
    let read = || {
        let sheet = Sheet::open(path.as_ref(), &[a, b, value])?;
        anyhow::Ok((sheet.integers(a)?, sheet.integers(b)?, sheet.numbers(value)?))
    };
    let (a, b, values) = read().with_context(|| path.display().to_string())?;

    let mut output = BufWriter::new(io::stdout().lock());
    writeln!(output, "a,b,count,sum,max")?;
    for (a, b, count, sum, max) in group_by(&a, &b, &values)? {
        writeln!(output, "{a},{b},{count},{sum},{max}")?;
    }
    Ok(output.flush()?)
}

type Group = (i64, i64, u64, f64, f64);

fn group_by(a: &[i64], b: &[i64], values: &[f64]) -> hipprim::Result<Vec<Group>> {
    let stream = Device::preferred()?.stream()?;
    let (a, b, values) = (stream.upload(a)?, stream.upload(b)?, stream.upload(values)?);

    let mut rows = stream.buffer::<u64>(a.len())?;
    hipprim::argsort_columns(&stream, &[Column::ascending(&a), Column::ascending(&b)], &mut rows)?;
    let (a, b, values) = (gathered(&a, &rows)?, gathered(&b, &rows)?, gathered(&values, &rows)?);

    let offsets: Buffer<u64> =
        hipprim::segment_offsets(&stream, &[Column::ascending(&a), Column::ascending(&b)])?;
    let (groups, starts) = (Segments::from_offsets(&offsets), offsets.slice(..offsets.len() - 1));
    let (mut sums, mut maxima) = (stream.buffer(starts.len())?, stream.buffer(starts.len())?);
    hipprim::segmented_reduce(&stream, groups, &values, &mut sums, 0.0, op::Sum)?;
    // `Max` ignores NaN, so as `init` it is what only a group with no number gives.
    hipprim::segmented_reduce(&stream, groups, &values, &mut maxima, f64::NAN, op::Max)?;

    let (a, b) = (gathered(&a, &starts)?.to_vec()?, gathered(&b, &starts)?.to_vec()?);
    let (offsets, sums, maxima) = (offsets.to_vec()?, sums.to_vec()?, maxima.to_vec()?);
    Ok((0..a.len())
        .map(|i| (a[i], b[i], offsets[i + 1] - offsets[i], sums[i], maxima[i]))
        .collect())
}

/// `source[indices[i]]` for each `i`.
fn gathered<T: Pod>(
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<u64>,
) -> hipprim::Result<Buffer<T>> {
    let mut output = source.stream().buffer(indices.len())?;
    hipprim::gather(source.stream(), source, indices, &mut output).map(|()| output)
}

#[test]
fn groups_come_in_order_with_their_totals() {
    let groups = group_by(&[2, 1, 2, 1], &[5, 6, 5, -1], &[1.5, -3.0, 2.0, 4.0]).unwrap();
    assert_eq!(groups, [(1, -1, 1, 4.0, 4.0), (1, 6, 1, -3.0, -3.0), (2, 5, 2, 3.5, 2.0)]);
    assert_eq!(group_by(&[], &[], &[]).unwrap(), []);
    assert!(group_by(&[1], &[1], &[f64::NAN]).unwrap()[0].4.is_nan());
}
