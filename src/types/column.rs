//! One column of a table, and its order.

use std::fmt;

use bytemuck::Pod;

use super::functor::{Binding, Comparator};
use super::key::Key;
use super::order::Order;
use crate::error::{Error, Result};
use crate::runtime::call::Operand;
use crate::runtime::slice::{DeviceSlice, Span};

/// One column of an [`argsort_columns`](crate::argsort_columns), and its order.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    /// None for one that only stands for its type.
    keys: Option<&'a Span>,
    pub(crate) key_bytes: usize,
    pub(crate) order: Binding<'a>,
}

impl<'a> Column<'a> {
    /// Least first.
    pub fn ascending<K: Key>(keys: &'a DeviceSlice<K>) -> Self {
        Self::ordered_by(keys, &Order::Ascending)
    }

    /// Greatest first.
    pub fn descending<K: Key>(keys: &'a DeviceSlice<K>) -> Self {
        Self::ordered_by(keys, &Order::Descending)
    }

    /// In the order of any [`Comparator`].
    pub fn ordered_by<K: Pod>(keys: &'a DeviceSlice<K>, order: &'a impl Comparator<K>) -> Self {
        Self { keys: Some(keys.span()), ..Self::of_type(order) }
    }

    /// Has no keys, so that a layout query needs no device. A call refuses it.
    pub fn of_type<K: Pod>(order: &'a impl Comparator<K>) -> Self {
        Self { keys: None, key_bytes: size_of::<K>(), order: order.binding() }
    }

    pub(crate) fn operand(&self) -> Result<Operand<'a>> {
        Ok(("columns", self.keys.ok_or(Error::ColumnWithoutKeys)?))
    }
}

impl fmt::Debug for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.key_bytes;
        match self.keys {
            Some(Span { stream, address, len, .. }) => {
                write!(
                    f,
                    "Column({len} keys of {bytes} bytes at {address:?} on {})",
                    stream.device()
                )
            }
            None => write!(f, "Column(for keys of {bytes} bytes)"),
        }
    }
}
