//! Made-up rows in the shape of TPC-H's `lineitem` table. Days count from the first in the table.

use hipprim::{Buffer, Result, Stream};

#[derive(Clone, Copy)]
pub struct Line {
    pub order: u32,
    pub shipped: u32,
    /// In cents.
    pub price: u32,
    pub quantity: u8,
    /// These two are in percent.
    pub discount: u8,
    pub tax: u8,
    /// One of three, and one of two.
    pub return_flag: u8,
    pub status: u8,
}

pub const DAYS: u32 = 2526;

/// An order has about four, and its key is a multiple of 3.
pub fn lines(len: usize) -> Vec<Line> {
    let mut rng = fastrand::Rng::with_seed(1);
    let line = |_| Line {
        order: 3 * rng.u32(..=len as u32 / 4),
        shipped: rng.u32(..DAYS),
        price: rng.u32(90_000..10_500_000),
        quantity: rng.u8(1..=50),
        discount: rng.u8(..=10),
        tax: rng.u8(..=8),
        return_flag: rng.u8(..3),
        status: rng.u8(..2),
    };
    (0..len).map(line).collect()
}

/// The same rows on the device, by columns.
pub struct Lines {
    pub order: Buffer<u32>,
    pub shipped: Buffer<u32>,
    pub price: Buffer<u32>,
    pub quantity: Buffer<u8>,
    pub discount: Buffer<u8>,
    pub tax: Buffer<u8>,
    pub return_flag: Buffer<u8>,
    pub status: Buffer<u8>,
}

impl Lines {
    pub fn upload(stream: &Stream, lines: &[Line]) -> Result<Self> {
        let words =
            |field: fn(&Line) -> u32| stream.upload(&Vec::from_iter(lines.iter().map(field)));
        let bytes =
            |field: fn(&Line) -> u8| stream.upload(&Vec::from_iter(lines.iter().map(field)));
        Ok(Self {
            order: words(|line| line.order)?,
            shipped: words(|line| line.shipped)?,
            price: words(|line| line.price)?,
            quantity: bytes(|line| line.quantity)?,
            discount: bytes(|line| line.discount)?,
            tax: bytes(|line| line.tax)?,
            return_flag: bytes(|line| line.return_flag)?,
            status: bytes(|line| line.status)?,
        })
    }
}
