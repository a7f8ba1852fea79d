//! Gathers of strings and of bits.

use hipprim::{Take, bit_flags};

use crate::cases::Case;
use crate::inputs::{generate, hash};
use crate::simple::Simple;

/// A name, and what gives the length of a row's string.
type Lengths = (&'static str, fn(u64) -> usize);

const ABOUT_24: Lengths = ("about-24", |row| hash(row) as usize % 49);
const POWER_LAW: Lengths = ("power-law", |row| (1 << 16) / (1 + hash(row) as usize % (1 << 16)));

pub fn cases(len: usize) -> Vec<Case> {
    vec![
        strings(ABOUT_24, "in-order", len),
        strings(POWER_LAW, "in-order", len),
        strings(ABOUT_24, "shuffled", len),
        strings(ABOUT_24, "in-order-by-options", len).by_options(),
        bits(len),
    ]
}

/// `len` counts bytes.
fn strings((name, length): Lengths, form: &'static str, len: usize) -> Case {
    let offsets = move || {
        let mut rows = 0..;
        std::iter::successors(Some(0), move |&at| {
            Some(at + length(rows.next()?) as u32).filter(|&end| end as usize <= len)
        })
    };
    Simple::sized_later(&format!("gather_strings/{name}/{form}"), len, 2, move |stream| {
        let offsets = Vec::from_iter(offsets());
        let count = offsets.len() - 1;
        let mut rows = Vec::from_iter(0..count as u32);
        if form == "shuffled" {
            rows.sort_by_cached_key(|&row| hash(row.into()));
        }
        let (offsets, rows) = (stream.upload(&offsets)?, stream.upload(&rows)?);
        let (bytes, stream) = (stream.upload(&generate(len, |at| at as u8))?, stream.clone());
        let (mut offsets_out, mut bytes_out) = (stream.buffer(count + 1)?, stream.buffer(len)?);
        let gather = move || match form.ends_with("options") {
            true => Ok(Take::new().strings(
                &stream,
                &offsets,
                &bytes,
                &rows,
                &mut offsets_out,
                &mut bytes_out,
            )?),
            false => Ok(hipprim::gather_strings(&stream, &offsets, &bytes, &rows).map(drop)?),
        };
        Ok((Box::new(gather), None, 2 * len + 12 * count))
    })
}

fn bits(len: usize) -> Case {
    Simple::case("gather_bits/random", len, 4, 4 * len + len / 4, move |stream| {
        let bitmap = stream.upload(&generate(len / 8, |at| hash(at as u64) as u8))?;
        let rows = stream.upload(&generate(len, |row| (hash(row as u64) % len as u64) as u32))?;
        let (stream, mut output) = (stream.clone(), stream.buffer(len / 8)?);
        Ok((
            Box::new(move || {
                Ok(hipprim::gather_bits(&stream, &bit_flags(&bitmap, 0, len), &rows, &mut output)?)
            }),
            None,
        ))
    })
}
