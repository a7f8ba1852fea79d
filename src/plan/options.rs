//! What every options value holds, and how it starts a call.

use std::marker::PhantomData;

use super::layout::Layout;
use super::length::Length;
use super::operands::check_one_item;
use super::scratch::Scratch;
use crate::error::{Error, Result};
use crate::runtime::call::{Call, Operand};
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::types::index::{Index, IndexType};

/// `L` holds the borrow of the count. It is a type and not `'s`, so that `scratch` can replace that.
#[derive(Debug)]
pub(crate) struct Options<'s, C, L> {
    pub(crate) config: Option<C>,
    scratch: Option<&'s mut DeviceSlice<u8>>,
    count: Option<(Span, IndexType)>,
    borrow: PhantomData<L>,
}

impl<C, L> Default for Options<'_, C, L> {
    fn default() -> Self {
        Self { config: None, scratch: None, count: None, borrow: PhantomData }
    }
}

impl<'s, C, L> Options<'s, C, L> {
    pub(crate) fn with_scratch(self, scratch: &mut DeviceSlice<u8>) -> Options<'_, C, L> {
        Options {
            config: self.config,
            scratch: Some(scratch),
            count: self.count,
            borrow: PhantomData,
        }
    }

    pub(crate) fn with_count<I: Index>(
        self,
        count: &DeviceSlice<I>,
    ) -> Options<'s, C, &DeviceSlice<I>> {
        let count = Some((count.span().clone(), IndexType::of::<I>()));
        Options { config: self.config, scratch: self.scratch, count, borrow: PhantomData }
    }

    /// For operands of `len` items. Only the work of [`run`](Self::run) may hand it to a kernel.
    pub(crate) fn length(&self, len: usize) -> Length {
        match &self.count {
            Some((span, index)) => Length::up_to(len, index.at(span.address)),
            None => Length::exactly(len),
        }
    }

    /// Runs `work` in a call on `operands` and the count.
    pub(crate) fn call(
        &self,
        stream: &Stream,
        operands: &[Operand],
        work: impl FnOnce(&Call) -> Result<()>,
    ) -> Result<()> {
        let count = self.count.as_ref().map(|(span, _)| ("count", span));
        count.iter().try_for_each(check_one_item)?;
        stream.call(&[operands, count.as_slice()].concat(), work)
    }

    /// The same with the caller's scratch, once checked, or else the stream's.
    pub(crate) fn run(
        &self,
        stream: &Stream,
        operands: &[Operand],
        layout: &Layout,
        work: impl FnOnce(&Call, Scratch) -> Result<()>,
    ) -> Result<()> {
        let own = self.scratch.as_deref().map(DeviceSlice::span);
        own.iter().try_for_each(|own| check_scratch(own, layout))?;
        self.call(
            stream,
            &[operands, own.map(|own| ("scratch", own)).as_slice()].concat(),
            |call| match own {
                Some(own) => work(call, Scratch(own.address)),
                None => call.with_stream_scratch(layout.size(), |base| work(call, Scratch(base))),
            },
        )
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

/// For a one-line call whose output's length only the GPU knows. `call` makes outputs of the length
/// that it is given and fills them: first empty ones, for the count alone.
pub(crate) fn with_exact_outputs<T>(
    stream: &Stream,
    mut call: impl FnMut(usize, &mut DeviceSlice<u64>) -> Result<T>,
) -> Result<T> {
    let mut count = stream.zeros(1)?;
    call(0, &mut count)?;
    call(count.to_vec()?[0] as usize, &mut count)
}

/// Gives `scratch` and `len_from` to a struct that has `options`, and perhaps one more field, whose
/// type may be a parameter.
macro_rules! shared_options {
    ($name:ident $({ $functor:ident $(: $F:ident)? })?) => {
        impl<'s, $($($F,)?)? L> $name<'s, $($($F,)?)? L> {
            /// Uses your scratch, which may hold garbage, in place of the stream's. A call then
            /// neither allocates nor waits, so it can be captured in a graph.
            pub fn scratch(self, scratch: &mut $crate::runtime::slice::DeviceSlice<u8>) -> $name<'_, $($($F,)?)? L> {
                $name { $($functor: self.$functor,)? options: self.options.with_scratch(scratch) }
            }

            /// Works on only the first `count` items, or on all if there are fewer. `count` is one
            /// item, which the GPU reads when the call runs, so nothing waits. Outputs beyond it are
            /// left as they were. Scratch and checks go by the full length.
            pub fn len_from<I: $crate::types::index::Index>(
                self,
                count: &$crate::runtime::slice::DeviceSlice<I>,
            ) -> $name<'s, $($($F,)?)? &$crate::runtime::slice::DeviceSlice<I>> {
                $name { $($functor: self.$functor,)? options: self.options.with_count(count) }
            }
        }
    };
}
pub(crate) use shared_options;
