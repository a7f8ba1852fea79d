//! Builds a matrix in compressed sparse rows from unsorted triplets, adding up those for the same
//! cell, and multiplies it by a vector.

use hipprim::{
    Buffer, Column, Device, DeviceSlice, Result, Scan, Segments, Stream, map, op, table,
};
use jobs::{gathered, gpu};

/// A row, a column and a value.
type Triplet = (u32, u32, f64);

struct Csr {
    row_offsets: Buffer<u32>,
    columns: Buffer<u32>,
    values: Buffer<f64>,
}

impl Csr {
    fn new(stream: &Stream, height: usize, triplets: &[Triplet]) -> Result<Self> {
        let (rows, columns, values): (Vec<_>, Vec<_>, Vec<_>) = triplets.iter().copied().collect();
        let (rows, columns, values) =
            (stream.upload(&rows)?, stream.upload(&columns)?, stream.upload(&values)?);
        let mut order = stream.buffer::<u32>(triplets.len())?;
        hipprim::argsort_columns(
            stream,
            &[Column::ascending(&rows), Column::ascending(&columns)],
            &mut order,
        )?;
        let (rows, columns) = (gathered(&rows, &order)?, gathered(&columns, &order)?);

        let cells: Buffer<u32> = hipprim::segment_offsets(
            stream,
            &[Column::ascending(&rows), Column::ascending(&columns)],
        )?;
        let firsts = cells.slice(..cells.len() - 1);
        let (addends, mut values) = (gathered(&values, &order)?, stream.buffer(firsts.len())?);
        hipprim::segmented_reduce(
            stream,
            Segments::from_offsets(&cells),
            &addends,
            &mut values,
            0.0,
            op::Sum,
        )?;

        let mut row_offsets = stream.zeros(height + 1)?;
        hipprim::histogram(stream, &gathered(&rows, &firsts)?, &mut row_offsets.slice_mut(1..))?;
        Scan::new().inclusive_in_place(stream, Segments::ONE, &mut row_offsets, op::Sum)?;
        Ok(Self { row_offsets, columns: gathered(&columns, &firsts)?, values })
    }

    fn times(&self, vector: &DeviceSlice<f64>) -> Result<Buffer<f64>> {
        let (stream, rows) = (vector.stream(), Segments::from_offsets(&self.row_offsets));
        let terms = map((&self.values, &self.columns, table(vector)), gpu::Term);
        let mut product = stream.buffer(self.row_offsets.len() - 1)?;
        hipprim::segmented_reduce(stream, rows, &terms, &mut product, 0.0, op::Sum)?;
        Ok(product)
    }
}

fn main() -> Result<()> {
    let stream = Device::preferred()?.stream()?;
    let matrix = Csr::new(&stream, 3, &[(2, 0, 1.0), (0, 1, 2.0), (2, 0, 0.5), (0, 0, 3.0)])?;
    println!("row offsets {:?}", matrix.row_offsets.to_vec()?);
    println!("columns {:?}, values {:?}", matrix.columns.to_vec()?, matrix.values.to_vec()?);
    println!("times [1, 10]: {:?}", matrix.times(&stream.upload(&[1.0, 10.0])?)?.to_vec()?);
    Ok(())
}

#[test]
fn it_equals_the_sum_over_triplets() {
    let (stream, mut rng) =
        (Device::preferred().unwrap().stream().unwrap(), fastrand::Rng::with_seed(1));
    let triplets = Vec::from_iter(
        (0..9000).map(|_| (rng.u32(..100) * 2, rng.u32(..80), f64::from(rng.i8(..)))),
    );
    let (vector, mut expected) = (Vec::from_iter((0..80).map(f64::from)), [0.0; 203]);
    for &(row, column, value) in &triplets {
        expected[row as usize] += value * vector[column as usize];
    }
    let matrix = Csr::new(&stream, 203, &triplets).unwrap();
    let cells = std::collections::BTreeSet::from_iter(
        triplets.iter().map(|&(row, column, _)| (row, column)),
    );
    assert_eq!(matrix.columns.to_vec().unwrap(), Vec::from_iter(cells.iter().map(|cell| cell.1)));
    assert_eq!(matrix.times(&stream.upload(&vector).unwrap()).unwrap().to_vec().unwrap(), expected);
}
