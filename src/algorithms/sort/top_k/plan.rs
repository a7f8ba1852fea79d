//! Chooses how to find each segment's first keys. The choice goes by the keys and by `k` alone, so
//! that scratch for one length serves every shorter one.

use hipprim_config::algorithms::shared::MAX_MOVED_KEY_BYTES;
use hipprim_config::algorithms::sort::top_k::{TAKE_FIRST, TopKConfig};
use hipprim_config::config::Sizes;

use super::few::Few;
use super::many::Many;
use super::request::Request;
use crate::algorithms::sort::job::Arrays;
use crate::algorithms::sort::plan::{Payload, SortPlan};
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::derived_keys::ComparedKeys;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::operands::moved_items;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::runtime::slice::Span;
use crate::sys::abi::{hipprim_indices, hipprim_take_first_params, hipprim_top};
use crate::types::index::IndexType;
use crate::types::length::Length;

#[allow(clippy::large_enum_variant)] // There is one for each call, on the stack.
enum Steps<'a> {
    Few(Few),
    Many(Many<'a>),
    /// Sorts every segment whole, and leaves its indices there.
    Sort(SortPlan<'a>, Slot),
}

pub(super) struct TopPlan<'a> {
    /// It is for the compared keys.
    request: Request<'a>,
    keys: ComparedKeys<'a>,
    steps: Steps<'a>,
}

impl<'a> Request<'a> {
    pub(super) fn plan(self, parts: &mut LayoutBuilder) -> Result<TopPlan<'a>> {
        let keys = ComparedKeys::new(parts, self.order, self.key_bytes, self.len);
        let request = Self { order: keys.order, key_bytes: keys.key_bytes, ..self };
        Ok(TopPlan { steps: request.steps(parts)?, request, keys })
    }

    fn steps(&self, parts: &mut LayoutBuilder) -> Result<Steps<'a>> {
        let Self { order, key_bytes, len, k, arch, .. } = *self;
        if key_bytes <= MAX_MOVED_KEY_BYTES {
            let config: TopKConfig =
                Configs::new(&order, arch, Sizes::of_key(key_bytes)).default_for(k);
            if let Some(long) = config.long(k) {
                return Few::new(parts, self, &config, long).map(Steps::Few);
            }
        }
        if let Some(bits) = order.of_bits() {
            return Many::new(parts, self, bits).map(Steps::Many);
        }
        let index = IndexType::holding(len);
        let ranked = parts.array("ranks", len, index.bytes);
        Ok(Steps::Sort(self.plan_sort(parts, Payload::Indices(index))?, ranked))
    }
}

impl TopPlan<'_> {
    /// # Safety
    ///
    /// The keys must have this plan's type and length, and both outputs `k` items for each segment.
    /// `scratch` must have the layout that this is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        [keys, keys_out]: [&Span; 2],
        indices_out: hipprim_indices,
        length: Length,
    ) -> Result<()> {
        let (Request { segments, k, len, .. }, order) = (self.request, self.keys.order_in(scratch));
        // SAFETY: the last launch has a thread for each place in the outputs. The rest is passed on to
        // the caller.
        unsafe {
            if keys_out.len == 0 {
                return call.check_offsets(segments, length);
            }
            let top = hipprim_top {
                segments,
                length: length.0,
                compared: self.keys.of(call, scratch, keys.into(), 0, length)?.address,
                order: order.number_order(),
                k: k as u64,
                keys: moved_items(keys, keys_out),
                indices_out,
            };
            let (ranked, is_cut) = match &self.steps {
                Steps::Few(few) => {
                    return few.run(call, scratch, &order.of_bits().unwrap_or(order), top);
                }
                Steps::Many(many) => (many.run(call, scratch, top)?, 1),
                Steps::Sort(sort, ranked) => {
                    let ranked = scratch.bytes_at(*ranked);
                    sort.ordered_by(order).run(
                        call,
                        scratch,
                        Arrays::ranking(top.compared, ranked),
                        length,
                    )?;
                    (IndexType::holding(len).at(ranked), 0)
                }
            };
            let params = hipprim_take_first_params { top, ranked, is_cut };
            call.launch_plain(TAKE_FIRST, keys_out.len.div_ceil(UNTILED_THREADS), &params)
        }
    }
}
