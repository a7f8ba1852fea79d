//! Turns a selection's flags and items, in whatever form, into launches of the compaction.

use hipprim_config::arch::Arch;

use super::compaction::{Compaction, marked_by};
use super::heads::marks_at;
use crate::error::{Error, Result};
use crate::plan::operands::{MAX_TILED_ITEM_BYTES, check_item_size, check_len, moved_items};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::Operand;
use crate::runtime::slice::Span;
use crate::sys::abi::{hipprim_compact_params, hipprim_faults, hipprim_indices};
use crate::types::binding::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;
use crate::types::source::Source;

/// What a selection writes.
#[derive(Clone, Copy)]
pub(super) enum Kept<'a> {
    Items(&'a Source<'a>),
    /// The items that are not flagged follow the others.
    ItemsAndOthers(&'a Source<'a>),
    Positions(IndexType),
}

impl<'a> Kept<'a> {
    fn items(self) -> Option<&'a Source<'a>> {
        match self {
            Self::Items(items) | Self::ItemsAndOthers(items) => Some(items),
            Self::Positions(_) => None,
        }
    }
}

pub(super) struct Selection<'a> {
    kept: Kept<'a>,
    flags: &'a Source<'a>,
    output: &'a Span,
    /// Has the kernel, and the predicate or map that it reads.
    pub(super) marker: Binding<'a>,
}

impl<'a> Selection<'a> {
    /// Checks that the three go together.
    pub(super) fn new(kept: Kept<'a>, flags: &'a Source<'a>, output: &'a Span) -> Result<Self> {
        let items = match kept {
            Kept::Items(items) => items,
            Kept::ItemsAndOthers(items) => {
                check_len(&("output", output), "items", items.len).map(|()| items)?
            }
            Kept::Positions(index) => {
                let marker = flags.own_binding().unwrap_or(Binding::none());
                return index.check_holds(flags.len).map(|()| Self { kept, flags, output, marker });
            }
        };
        if flags.len != items.len {
            return Err(Error::LengthMismatch {
                name: "flags",
                len: flags.len,
                other: "items",
                other_len: items.len,
            });
        }
        check_item_size("items", output.item_bytes, MAX_TILED_ITEM_BYTES)?;
        let marker = match flags.own_binding() {
            None => items.read_by(Binding::none()),
            Some(predicate) if items.array().is_some() => predicate,
            Some(_) => {
                return Err(Error::InvalidInput {
                    problem: "the items and the flags are both maps, but a call fuses only one; `collect` the flags first",
                });
            }
        };
        Ok(Self { kept, flags, output, marker })
    }

    pub(super) fn operands(&self, outputs: &[Operand<'a>]) -> Result<Vec<Operand<'a>>> {
        let of_items =
            self.kept.items().map_or(Ok(Vec::new()), |items| items.operands("items", outputs))?;
        Ok([of_items, self.flags.operands("flags", outputs)?].concat())
    }

    pub(super) fn lay_out(&self, parts: &mut LayoutBuilder, arch: &Arch) -> Result<Compaction> {
        match self.marker.input {
            None => Compaction::new(parts, self.flags.len, arch),
            Some(_) => Compaction::for_predicates(parts, self.flags.len),
        }
    }

    /// `faults` hears of an output that is too short.
    pub(super) fn passes(
        &self,
        length: Length,
        count: hipprim_indices,
        faults: hipprim_faults,
    ) -> Vec<hipprim_compact_params> {
        let marked = hipprim_compact_params {
            bits: self.flags.for_kernel(),
            ..marked_by(marks_at(self.flags.address()), length)
        };
        let counting = hipprim_compact_params { count, ..marked };
        let moved = moved_items(
            self.kept.items().and_then(Source::array).unwrap_or(self.output),
            self.output,
        );
        match self.kept {
            Kept::Items(_) => vec![hipprim_compact_params { moved, faults, ..counting }],
            // The others' place is known only once all marks are counted.
            Kept::ItemsAndOthers(_) => {
                vec![counting, hipprim_compact_params { moved, others_from: count, ..marked }]
            }
            Kept::Positions(index) => {
                let mut params = hipprim_compact_params {
                    starts: index.at(self.output.address),
                    faults,
                    ..counting
                };
                params.moved.room = moved.room;
                vec![params]
            }
        }
    }
}
