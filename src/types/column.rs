//! One column of a table, and its order.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use bytemuck::Pod;

use super::binding::Binding;
use super::functor::Comparator;
use super::index::{Index, IndexType};
use super::order::Order;
use super::sort_key::SortKey;
use crate::error::{Error, Result};
use crate::runtime::operand::Operand;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::sys::lock::lock;

/// One column of an [`argsort_columns`](crate::argsort_columns) or a
/// [`segment_offsets`](crate::segment_offsets), and its order. Strings and nulls are laid out as
/// Apache Arrow has them.
///
/// ```
/// use hipprim::{Column, Device, Order};
///
/// let stream = Device::preferred()?.stream()?;
/// // "pear", null and "fig"
/// let (offsets, bytes) = (stream.upload(&[0i32, 4, 4, 7])?, stream.upload(b"pearfig")?);
/// let (validity, mut rows) = (stream.upload(&[0b101u8])?, stream.buffer::<u32>(3)?);
/// let fruit = Column::strings(&offsets, &bytes, Order::Ascending).nulls_last(&validity, 0);
/// hipprim::argsort_columns(&stream, &[fruit], &mut rows)?;
/// assert_eq!(rows.to_vec()?, [2, 0, 1]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Column<'a> {
    /// The column's keys or offsets. It is None for a column that only stands for its type.
    pub(crate) items: Option<&'a Span>,
    pub(crate) kind: Kind<'a>,
    pub(crate) nulls: Option<Nulls<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Keys { key_bytes: usize, order: Binding<'a> },
    Strings { offsets: IndexType, bytes: &'a Span, order: Order },
}

#[derive(Clone, Copy)]
pub(crate) struct Nulls<'a> {
    pub(crate) validity: &'a Span,
    pub(crate) first_bit: usize,
    pub(crate) go_last: bool,
}

impl<'a> Column<'a> {
    /// A column of keys, with the least first.
    pub fn ascending<K: SortKey>(keys: &'a DeviceSlice<K>) -> Self {
        Self::ordered_by(keys, &Order::Ascending)
    }

    /// A column of keys, with the greatest first.
    pub fn descending<K: SortKey>(keys: &'a DeviceSlice<K>) -> Self {
        Self::ordered_by(keys, &Order::Descending)
    }

    /// A column of keys, in the order of any [`Comparator`].
    pub fn ordered_by<K: Pod>(keys: &'a DeviceSlice<K>, order: &'a impl Comparator<K>) -> Self {
        Self { items: Some(keys.span()), ..Self::of_type(order) }
    }

    /// Row `i` is `bytes[offsets[i]..offsets[i + 1]]`, of any length, and rows compare by their bytes.
    /// With no rows, `offsets` may be empty. Offsets that fall, are negative or pass the end of `bytes`
    /// make the stream's next wait return [`Error::BadOffset`].
    pub fn strings<I: Index>(
        offsets: &'a DeviceSlice<I>,
        bytes: &'a DeviceSlice<u8>,
        order: Order,
    ) -> Self {
        let kind = Kind::Strings { offsets: IndexType::of::<I>(), bytes: bytes.span(), order };
        Self { items: Some(offsets.span()), kind, nulls: None }
    }

    /// Has no keys, so that a layout query needs no device. A call refuses it.
    pub fn of_type<K: Pod>(order: &'a impl Comparator<K>) -> Self {
        Self {
            items: None,
            kind: Kind::Keys { key_bytes: size_of::<K>(), order: order.binding() },
            nulls: None,
        }
    }

    /// Row `i` is null if bit `first_bit + i` of `validity` is clear, counting from each byte's lowest.
    /// Nulls tie with each other, and go first in either direction. NaNs still go last.
    pub fn nulls_first(self, validity: &'a DeviceSlice<u8>, first_bit: usize) -> Self {
        Self { nulls: Some(Nulls { validity: validity.span(), first_bit, go_last: false }), ..self }
    }

    /// As [`nulls_first`](Self::nulls_first), but they go last, after any NaNs.
    pub fn nulls_last(self, validity: &'a DeviceSlice<u8>, first_bit: usize) -> Self {
        Self { nulls: Some(Nulls { validity: validity.span(), first_bit, go_last: true }), ..self }
    }

    /// Also checks that it can be used.
    pub(crate) fn rows(&self) -> Result<usize> {
        let invalid = |problem| Err(Error::InvalidColumn { problem });
        let len = self.items.ok_or(Error::ColumnWithoutKeys)?.len;
        let rows = match self.kind {
            Kind::Strings { .. } => len.saturating_sub(1),
            Kind::Keys { order, .. } if order.is_users() && self.nulls.is_some() => {
                return invalid(
                    "only numbers and strings, and keys that are made of numbers, can have nulls; let your comparator place them",
                );
            }
            Kind::Keys { .. } => len,
        };
        match self.nulls {
            Some(nulls)
                if nulls.first_bit.saturating_add(rows).div_ceil(8) > nulls.validity.len =>
            {
                invalid(
                    "its validity bitmap ends before its last row; give a bit for each row from `first_bit` on",
                )
            }
            _ => Ok(rows),
        }
    }

    /// What errors call a `part` of the column at `place`. Each name is made once, and kept.
    pub(crate) fn name_at(place: usize, part: &'static str) -> &'static str {
        static NAMES: Mutex<BTreeMap<(usize, &str), &str>> = Mutex::new(BTreeMap::new());
        let mut names = lock(&NAMES);
        names.entry((place, part)).or_insert_with(|| format!("columns[{place}]{part}").leak())
    }

    /// The arrays of `columns`, which must each have as many rows as `other`.
    pub(crate) fn operands(
        columns: &[Self],
        other: &'static str,
        other_len: usize,
    ) -> Result<Vec<Operand<'a>>> {
        let mut spans = Vec::new();
        for (place, column) in columns.iter().enumerate() {
            let len = column.rows()?;
            if len != other_len {
                let name = Self::name_at(place, "");
                return Err(Error::LengthMismatch { name, len, other, other_len });
            }
            spans.extend(column.items.into_iter().chain(column.nulls.map(|nulls| nulls.validity)));
            if let Kind::Strings { bytes, .. } = column.kind {
                spans.push(bytes);
            }
        }
        Ok(spans.into_iter().map(|span| ("columns", span)).collect())
    }
}

impl fmt::Debug for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            Kind::Keys { key_bytes, .. } => format!("keys of {key_bytes} bytes"),
            Kind::Strings { .. } => "offsets of strings".to_owned(),
        };
        let nulls = if self.nulls.is_some() { ", with nulls" } else { "" };
        match self.items {
            Some(Span { stream, address, len, .. }) => {
                write!(f, "Column({len} {what} at {address:?} on {}{nulls})", stream.device())
            }
            None => write!(f, "Column(for {what}{nulls})"),
        }
    }
}
