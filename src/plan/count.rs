//! A count on the device, as an options value holds it.

use std::marker::PhantomData;

use super::operands::check_one_item;
use crate::error::Result;
use crate::runtime::operand::Operand;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::types::index::{Index, IndexType};
use crate::types::length::Length;

/// It is empty unless the caller has given one. `B` holds the borrow.
#[derive(Debug)]
pub(crate) struct Count<B> {
    given: Option<(Span, IndexType)>,
    borrow: PhantomData<B>,
}

impl<B> Default for Count<B> {
    fn default() -> Self {
        Self { given: None, borrow: PhantomData }
    }
}

impl<'a, I: Index> Count<&'a DeviceSlice<I>> {
    pub(crate) fn of(count: &'a DeviceSlice<I>) -> Self {
        Self { given: Some((count.span().clone(), IndexType::of::<I>())), borrow: PhantomData }
    }
}

impl<B> Count<B> {
    /// Also checks that it is one item.
    pub(crate) fn operand(&self, name: &'static str) -> Result<Option<Operand<'_>>> {
        let operand = self.given.as_ref().map(|(span, _)| (name, span));
        operand.iter().try_for_each(check_one_item).map(|()| operand)
    }

    /// The length of a call on arrays of `len` items. Only a call that has the
    /// [`operand`](Self::operand) may hand it to a kernel.
    pub(crate) fn length(&self, len: usize) -> Length {
        match &self.given {
            Some((span, index)) => Length::up_to(len, index.at(span.address)),
            None => Length::exactly(len),
        }
    }
}
