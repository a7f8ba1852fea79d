//! What a call reads its values or flags from, with the types erased.

use std::ffi::c_void;
use std::ptr;

use super::binding::{Binding, Fused};
use super::column::Column;
use super::index::IndexType;
use crate::error::{Error, Result};
use crate::runtime::operand::Operand;
use crate::runtime::slice::Span;
use crate::sys::abi::hipprim_argument;
use crate::sys::kernels::KernelSet;

/// What a map gets one of its parameters from.
#[derive(Clone, Copy)]
pub struct Given<'a>(pub(crate) Kind<'a>);

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Array(&'a Span),
    Table(&'a Span),
    Positions { len: usize, index: IndexType },
    Bits { bitmap: &'a Span, first_bit: usize, len: usize },
}

impl<'a> Kind<'a> {
    /// The number of its items and the size of each, unless it is a table. Also checks that it can be used.
    fn items(self) -> Result<Option<[usize; 2]>> {
        match self {
            Self::Array(span) => Ok(Some([span.len, span.item_bytes])),
            Self::Table(_) => Ok(None),
            Self::Positions { len, index } => {
                index.check_holds(len).map(|()| Some([len, index.bytes]))
            }
            Self::Bits { bitmap, first_bit, len }
                if first_bit.saturating_add(len).div_ceil(8) > bitmap.len =>
            {
                Err(Error::InvalidInput {
                    problem: "a bitmap ends before its last flag; give `len` bits from `first_bit` on",
                })
            }
            Self::Bits { len, .. } => Ok(Some([len, 1])),
        }
    }

    fn span(self) -> Option<&'a Span> {
        match self {
            Self::Array(span) | Self::Table(span) | Self::Bits { bitmap: span, .. } => Some(span),
            Self::Positions { .. } => None,
        }
    }

    fn for_kernel(self) -> hipprim_argument {
        let number = match self {
            Self::Table(span) => span.len,
            Self::Bits { first_bit, .. } => first_bit + 1,
            _ => 0,
        };
        hipprim_argument {
            items: self.span().map_or(ptr::null(), |span| span.address),
            number: number as u64,
        }
    }
}

/// An array, a bitmap, or a map over such columns.
pub struct Source<'a> {
    pub(crate) len: usize,
    /// The size of an item in each column.
    pub(crate) column_bytes: Vec<usize>,
    arguments: Vec<Kind<'a>>,
    fused: Option<Fused<'a>>,
    /// The kernels that were built for the map together with the operator or call that reads it.
    paired: Option<&'static KernelSet>,
}

impl<'a> Source<'a> {
    /// With no map there is one argument. Checks that all columns have one length.
    pub(crate) fn new(arguments: Vec<Kind<'a>>, map: Option<Binding<'a>>) -> Result<Self> {
        let (mut first, mut column_bytes) = (None, Vec::new());
        for (place, argument) in arguments.iter().enumerate() {
            let Some([len, item_bytes]) = argument.items()? else { continue };
            let (first_place, other_len) = *first.get_or_insert((place, len));
            if len != other_len {
                let [name, other] = [place, first_place].map(|place| Column::name_at(place, ""));
                return Err(Error::LengthMismatch { name, len, other, other_len });
            }
            column_bytes.push(item_bytes);
        }
        let fused = map.map(|map| {
            let unused = hipprim_argument { items: ptr::null(), number: 0 };
            let arguments = std::array::from_fn(|place| {
                arguments.get(place).map_or(unused, |own| own.for_kernel())
            });
            Fused { map, arguments }
        });
        Ok(Self {
            len: first.map_or(0, |(_, len)| len),
            column_bytes,
            arguments,
            fused,
            paired: None,
        })
    }

    pub(crate) fn paired_in(self, kernels: &'static KernelSet) -> Self {
        Self { paired: Some(kernels), ..self }
    }

    /// Where its items lie. It is null unless it is an array.
    pub(crate) fn address(&self) -> *mut c_void {
        self.array().map_or(ptr::null_mut(), |array| array.address)
    }

    pub(crate) fn array(&self) -> Option<&'a Span> {
        if let ([Kind::Array(span)], None) = (&self.arguments[..], &self.fused) {
            Some(span)
        } else {
            None
        }
    }

    /// Its first argument, as kernels take it.
    pub(crate) fn for_kernel(&self) -> hipprim_argument {
        self.arguments[0].for_kernel()
    }

    /// The binding of the map's own kernels, if it has one.
    pub(crate) fn own_binding(&self) -> Option<Binding<'_>> {
        self.fused.as_ref().map(|fused| Binding { input: Some(fused), ..fused.map })
    }

    /// `reader`, with the kernels that read this source.
    pub(crate) fn read_by<'b>(&'b self, reader: Binding<'b>) -> Binding<'b> {
        Binding {
            kernels: self.paired.unwrap_or(reader.kernels),
            input: self.fused.as_ref(),
            ..reader
        }
    }

    /// Its arrays as `name`, and then `outputs`. Also checks that no table lies in those.
    pub(crate) fn operands(
        &self,
        name: &'static str,
        outputs: &[Operand<'a>],
    ) -> Result<Vec<Operand<'a>>> {
        for argument in &self.arguments {
            if let Kind::Table(table) = argument
                && let Some(&(name, _)) = outputs.iter().find(|(_, output)| table.overlaps(output))
            {
                return Err(Error::TableOverlapsOutput { name });
            }
        }
        let own = self.arguments.iter().filter_map(|own| Some((name, own.span()?)));
        Ok(own.chain(outputs.iter().copied()).collect())
    }
}
