//! `argsort_columns` of numbers, and of strings beside the peer's merge sort of row numbers.

use hipprim::{Column, Order};

use crate::cases::{Case, LARGE};
use crate::inputs::{generate, hash};
use crate::peer::Arrays;
use crate::real_keys::Draws;
use crate::simple::{Simple, beside_peer};

type StringKind = (&'static str, fn(u64, u64) -> String);

const STRINGS: [StringKind; 4] = [
    ("hex-ids", |row, _| format!("{:016x}{:016x}", hash(row), hash(!row))),
    ("names", |row, len| format!("Customer#{:09}", hash(row) % len)),
    ("zipf-words", |row, _| word(Draws::of(row).zipf(1 << 20))),
    ("urls", |row, _| url(Draws::of(row))),
];

/// A name, and what gives a row's three `u64` columns.
type WideTable = (&'static str, fn(u64) -> [u64; 3]);

const WIDE_TABLES: [WideTable; 3] = [
    ("no-ties", |row| [hash(row), hash(!row), row]),
    ("narrow", |row| [hash(row) % 25, 17_000 + hash(!row) % 2557, hash(hash(row)) % 10_000_000]),
    ("many-ties", |row| [hash(hash(row) % 1000), hash(!row), row]),
];

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::from(LARGE.map(narrow_columns));
    for len in [1 << 16, 1 << 20, 1 << 23] {
        cases.extend(STRINGS.map(|kind| strings(kind, len)));
    }
    for len in [1 << 16, 1 << 20, 1 << 26] {
        cases.extend(WIDE_TABLES.map(|(name, row)| wide_columns(name, row, len)));
    }
    cases
}

/// Commoner words are shorter.
fn word(rank: u64) -> String {
    const LETTERS: &[u8] = b"eeeetttaaaooiinnsshhrrdlcumwfgypbvk";
    let mut draws = Draws::of(!rank);
    let len = 2 + u64::from((rank + 1).ilog2()) / 3 + draws.bits() % 5;
    (0..len).map(|_| char::from(LETTERS[draws.bits() as usize % LETTERS.len()])).collect()
}

/// Sites, their sections and their pages are each drawn by Zipf's law, so some addresses repeat.
fn url(mut draws: Draws) -> String {
    let [site, section, topic, page] =
        [1 << 14, 16, 1 << 10, 1 << 20].map(|count| draws.zipf(count));
    let [name, section, topic] = [1000 + site, 100 * site + section, 5000 + topic].map(word);
    format!("https://www.{name}.com/{section}/{topic}/index.html?id={page}")
}

fn strings((name, string): StringKind, len: usize) -> Case {
    Simple::case(&format!("argsort_columns/strings/{name}"), len, 64, 8 * len, move |stream| {
        let (mut bytes, mut offsets) = (Vec::new(), vec![0]);
        for row in 0..len as u64 {
            bytes.extend(string(row, len as u64).bytes());
            offsets.push(u32::try_from(bytes.len())?);
        }
        let (offsets, bytes) = (stream.upload(&offsets)?, stream.upload(&bytes)?);
        let arrays =
            Arrays { keys_in: offsets.as_ptr(), values_in: bytes.as_ptr(), len, ..Arrays::NONE };
        // SAFETY: `peers/` takes these arrays so, and the call keeps them.
        unsafe {
            beside_peer::<u32>(stream, "merge strings", arrays, len, move |stream, rows| {
                hipprim::argsort_columns(
                    stream,
                    &[Column::strings(&offsets, &bytes, Order::Ascending)],
                    rows,
                )
            })
        }
    })
    .with_peers(["merge strings".into(), String::new()])
}

fn wide_columns(name: &str, row: fn(u64) -> [u64; 3], len: usize) -> Case {
    Simple::case(&format!("argsort_columns/u64+u64+u64/{name}"), len, 28, 28 * len, move |stream| {
        let column = |which: usize| stream.upload(&generate(len, |index| row(index as u64)[which]));
        let table = [column(0)?, column(1)?, column(2)?];
        let (stream, mut rows) = (stream.clone(), stream.zeros::<u32>(len)?);
        let sort = move || {
            let columns = table.each_ref().map(|column| Column::ascending(column));
            Ok(hipprim::argsort_columns(&stream, &columns, &mut rows)?)
        };
        Ok((Box::new(sort), None))
    })
}

fn narrow_columns(len: usize) -> Case {
    Simple::case("argsort_columns/u8+u16+u32/random", len, 12, 11 * len, move |stream| {
        let row = |index: usize| hash(index as u64);
        let first = stream.upload(&generate(len, |index| (row(index) >> 56) as u8))?;
        let second = stream.upload(&generate(len, |index| (row(index) >> 32) as u16))?;
        let third = stream.upload(&generate(len, |index| row(index) as u32))?;
        let (stream, mut rows) = (stream.clone(), stream.zeros::<u32>(len)?);
        let sort = move || {
            let columns =
                [Column::ascending(&first), Column::ascending(&second), Column::ascending(&third)];
            Ok(hipprim::argsort_columns(&stream, &columns, &mut rows)?)
        };
        Ok((Box::new(sort), None))
    })
}
