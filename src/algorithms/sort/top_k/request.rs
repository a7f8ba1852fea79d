//! A top-k before it has a method.

use hipprim_config::arch::Arch;

use crate::algorithms::sort::plan::{Method, Payload, SortPlan, SortRequest};
use crate::error::Result;
use crate::plan::scratch::LayoutBuilder;
use crate::sys::abi::hipprim_segments;
use crate::types::binding::Binding;

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) order: Binding<'a>,
    pub(super) key_bytes: usize,
    pub(super) segments: hipprim_segments,
    /// Whether the segments are `Segments::ONE`.
    pub(super) is_whole: bool,
    pub(super) len: usize,
    pub(super) k: usize,
    pub(super) arch: &'a Arch,
}

impl<'a> Request<'a> {
    pub(super) fn count(&self) -> usize {
        self.segments.count.most as usize
    }

    /// The most keys that a segment can have, or 1 if there are none.
    pub(super) fn longest(&self) -> usize {
        self.segments.row_len as usize
    }

    pub(super) fn plan_sort(
        &self,
        parts: &mut LayoutBuilder,
        payload: Payload,
    ) -> Result<SortPlan<'a>> {
        let Self { order, key_bytes, len, .. } = *self;
        let method =
            if self.is_whole { Method::Fastest(None) } else { Method::Within(self.segments) };
        SortRequest { order, key_bytes, payload, len, method }.plan(parts, self.arch)
    }
}
