//! How many items a call works on.

use std::marker::PhantomData;

use super::operands::check_one_item;
use crate::error::Result;
use crate::runtime::call::Operand;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::sys::abi::{hipprim_indices, hipprim_length};
use crate::types::index::{Index, IndexType, NO_INDICES};

/// A count on the device, if the caller has given one. `B` holds the borrow of it.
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

    /// For arrays of `len` items. Only a call that has the [`operand`](Self::operand) may hand it to
    /// a kernel.
    pub(crate) fn length(&self, len: usize) -> Length {
        match &self.given {
            Some((span, index)) => Length::up_to(len, index.at(span.address)),
            None => Length::exactly(len),
        }
    }
}

/// The operands' length, or a count on the device where that is less.
#[derive(Clone, Copy)]
pub(crate) struct Length(pub(crate) hipprim_length);

impl Length {
    pub(crate) fn exactly(len: usize) -> Self {
        Self::up_to(len, NO_INDICES)
    }

    pub(crate) fn up_to(len: usize, count: hipprim_indices) -> Self {
        Self(hipprim_length { most: len as u64, count })
    }

    /// What grids, scratch and checks go by.
    pub(crate) fn most(self) -> usize {
        self.0.most as usize
    }

    pub(crate) fn is_on_device(self) -> bool {
        !self.0.count.items.is_null()
    }
}
