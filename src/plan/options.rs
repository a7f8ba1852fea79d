//! What every options value holds, and how it starts a call.

use super::count::Count;
use super::layout::Layout;
use super::scratch::Scratch;
use crate::error::{Error, Result};
use crate::runtime::call::Call;
use crate::runtime::operand::Operand;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::types::index::Index;
use crate::types::length::Length;

/// `C` is the type of a config that the caller may choose. `L` holds the borrow of the count, apart from
/// `'s`, so that `scratch` can change the one lifetime and keep the other.
#[derive(Debug)]
pub(crate) struct Options<'s, C, L> {
    pub(crate) config: Option<C>,
    scratch: Option<&'s mut DeviceSlice<u8>>,
    count: Count<L>,
}

impl<C, L> Default for Options<'_, C, L> {
    fn default() -> Self {
        Self { config: None, scratch: None, count: Count::default() }
    }
}

impl<'s, C, L> Options<'s, C, L> {
    pub(crate) fn with_scratch(self, scratch: &mut DeviceSlice<u8>) -> Options<'_, C, L> {
        Options { config: self.config, scratch: Some(scratch), count: self.count }
    }

    pub(crate) fn with_count<I: Index>(
        self,
        count: &DeviceSlice<I>,
    ) -> Options<'s, C, &DeviceSlice<I>> {
        Options { config: self.config, scratch: self.scratch, count: Count::of(count) }
    }

    /// The length of a call on `len` items. Only the work of [`run`](Self::run) may hand it to a
    /// kernel.
    pub(crate) fn length(&self, len: usize) -> Length {
        self.count.length(len)
    }

    /// Runs `work` in a call on `operands` and the count. Its faults give `name` as the call's.
    pub(crate) fn call(
        &self,
        stream: &Stream,
        name: &'static str,
        operands: &[Operand],
        work: impl FnOnce(&Call) -> Result<()>,
    ) -> Result<()> {
        stream.call(name, &[operands, self.count.operand("count")?.as_slice()].concat(), work)
    }

    /// Runs `work` in such a call, with the caller's scratch once it is checked, or else with the
    /// stream's.
    pub(crate) fn run(
        &self,
        stream: &Stream,
        name: &'static str,
        operands: &[Operand],
        layout: &Layout,
        work: impl FnOnce(&Call, Scratch) -> Result<()>,
    ) -> Result<()> {
        // Scratch holds no results, so its own stream need not hear of faults.
        let own = self.scratch.as_deref().map(|own| own.span().clone().read_only());
        own.iter().try_for_each(|own| check_scratch(own, layout))?;
        let operands = [operands, own.as_ref().map(|own| ("scratch", own)).as_slice()].concat();
        self.call(stream, name, &operands, |call| match &own {
            Some(own) => work(call, Scratch::Callers(own.address)),
            None => call.with_stream_scratch(layout.size(), layout.look_back_words, |own| {
                work(call, Scratch::Streams(own))
            }),
        })
    }
}

fn check_scratch(scratch: &Span, layout: &Layout) -> Result<()> {
    let (address, alignment) = (scratch.address.addr(), layout.alignment());
    if scratch.len < layout.size() {
        Err(Error::ScratchTooSmall { given: scratch.len, needed: layout.size() })
    } else if !address.is_multiple_of(alignment) {
        Err(Error::ScratchMisaligned { address, alignment })
    } else {
        Ok(())
    }
}

/// Gives `new`, `scratch` and `len_from` to a struct that has `options` and the fields listed. A field's
/// type may be a parameter, which goes before `L`, or after it if the field is listed after `and`.
macro_rules! shared_options {
    ($name:ident $({ $($field:ident $(: $F:ident)?),* })? $(and { $($later:ident: $G:ident),* })?) => {
        impl $name<'_> {
            /// Starts with the default of each option, and the stream's own scratch.
            pub fn new() -> Self {
                Self::default()
            }
        }

        impl<'s, $($($($F,)?)*)? L, $($($G),*)?> $name<'s, $($($($F,)?)*)? L, $($($G),*)?> {
            /// Uses your scratch, which may hold garbage, in place of the stream's. A call then
            /// neither allocates nor waits, so it can be captured in a graph.
            pub fn scratch(
                self,
                scratch: &mut $crate::runtime::slice::DeviceSlice<u8>,
            ) -> $name<'_, $($($($F,)?)*)? L, $($($G),*)?> {
                let options = self.options.with_scratch(scratch);
                $name { $($($field: self.$field,)*)? $($($later: self.$later,)*)? options }
            }

            /// Works on only the first `count` items, or on all if there are fewer. `count` is one
            /// item, which the GPU reads when the call runs, so nothing waits. The outputs of items
            /// beyond it are not written. Scratch and checks go by the full length.
            pub fn len_from<I: $crate::types::index::Index>(
                self,
                count: &$crate::runtime::slice::DeviceSlice<I>,
            ) -> $name<'s, $($($($F,)?)*)? &$crate::runtime::slice::DeviceSlice<I>, $($($G),*)?> {
                let options = self.options.with_count(count);
                $name { $($($field: self.$field,)*)? $($($later: self.$later,)*)? options }
            }
        }
    };
}
pub(crate) use shared_options;

/// Gives `order` and `descending` to a struct that has `order`, `options` and the fields listed. `_`
/// marks the type parameter of the order.
macro_rules! order_options {
    ($name:ident<$($before:ident,)* _ $(, $after:ident)*> $({ $($field:ident),* })?) => {
        impl<'s, $($before,)* C, $($after),*> $name<'s, $($before,)* C, $($after),*> {
            /// Goes by an [`Order`](crate::Order), or by your own [`Comparator`](crate::Comparator).
            pub fn order<F>(self, order: F) -> $name<'s, $($before,)* F, $($after),*> {
                $name { order, $($($field: self.$field,)*)? options: self.options }
            }
        }

        impl<$($before,)* $($after),*> $name<'_, $($before,)* $crate::types::order::Order, $($after),*> {
            /// Goes by the order with the greatest key first. Equal keys still keep their input order,
            /// and NaNs still come last.
            pub fn descending(self) -> Self {
                self.order($crate::types::order::Order::Descending)
            }
        }
    };
}
pub(crate) use order_options;
