//! Sums by index, beside a plain kernel of atomic adds, and histograms.

use bytemuck::Pod;
use hipprim::{ByIndex, Operator, map, op};

use crate::cases::Case;
use crate::functors::gpu::{ShippedBy, Totals};
use crate::inputs::{generate, hash};
use crate::peer::Arrays;
use crate::simple::{Simple, beside_peer};

pub fn cases(len: usize) -> Vec<Case> {
    let floats = [6, 1000, 1_000_000].map(|bins| sums("f64", bins, len, f64::from));
    let integers = [6, 1000, 1_000_000].map(|bins| sums("u64", bins, len, u64::from));
    floats.into_iter().chain(integers).chain([pricing_summary(len)]).collect()
}

/// The values are whole numbers, so that the peer's order of adding makes no difference.
fn sums<V: Pod + Send>(name: &str, bins: usize, len: usize, value: fn(u8) -> V) -> Case
where
    op::Sum: Operator<V, Output = V>,
{
    let peer = format!("atomic sum {name}");
    let peers = [peer.clone(), String::new()];
    Simple::case(&format!("reduce_by_index/{name}/{bins}-bins"), len, 12, 12 * len, move |stream| {
        let indices =
            stream.upload(&generate(len, |row| (hash(row as u64) % bins as u64) as u32))?;
        let values = stream.upload(&generate(len, |row| value(hash(!row as u64) as u8)))?;
        let arrays = Arrays {
            keys_in: indices.as_ptr(),
            values_in: values.as_ptr(),
            len,
            other_len: bins,
            ..Arrays::NONE
        };
        // SAFETY: `peers/` takes these arrays so, and the call keeps them.
        unsafe {
            beside_peer(stream, &peer, arrays, bins, move |stream, sums| {
                hipprim::reduce_by_index(stream, &indices, &values, sums, V::zeroed(), op::Sum)
            })
        }
    })
    .with_peers(peers)
}

/// TPC-H's Q1, in its two calls. The least that it must read is 38 bytes of each row.
fn pricing_summary(len: usize) -> Case {
    Simple::case("reduce_by_index/q1", len, 40, 38 * len, move |stream| {
        let bytes = |limit| {
            stream.upload(&generate(len, |row| (hash(row as u64 ^ limit << 40) % limit) as u8))
        };
        let numbers = |limit| {
            stream.upload(&generate(len, |row| (hash(row as u64 ^ limit << 40) % limit) as f64))
        };
        let (days, flags, statuses) = (
            stream.upload(&generate(len, |row| hash(row as u64) as u32 % 2526))?,
            bytes(3)?,
            bytes(2)?,
        );
        let columns = (numbers(50)?, numbers(100_000)?, numbers(11)?, numbers(9)?);
        let (groups, totals) =
            (map((days, flags, statuses), ShippedBy(2436)), map(columns, Totals));
        let (stream, mut sums) = (stream.clone(), stream.buffer(6)?);
        let query = move || {
            Ok(ByIndex::new().skip_out_of_range().reduce(
                &stream,
                &groups.collect(&stream)?,
                &totals,
                &mut sums,
                [0.0; 6],
                op::Sum,
            )?)
        };
        Ok((Box::new(query), None))
    })
    .by_options()
}

pub fn histograms(len: usize) -> Vec<Case> {
    let histogram = |(name, crowded_tenths): (&str, u64)| {
        Simple::case(&format!("histogram/u8/{name}"), len, 1, len, move |stream| {
            let byte =
                |row: u64| if hash(!row) % 10 < crowded_tenths { b' ' } else { hash(row) as u8 };
            let bytes = stream.upload(&generate(len, |row| byte(row as u64)))?;
            let arrays = Arrays { values_in: bytes.as_ptr(), len, ..Arrays::NONE };
            // SAFETY: `peers/` takes these arrays so, and the call keeps them.
            unsafe {
                beside_peer::<u32>(stream, "histogram", arrays, 256, move |stream, counts| {
                    hipprim::histogram(stream, &bytes, counts)
                })
            }
        })
    };
    [("random", 0), ("mostly-one", 9)].map(histogram).into()
}
