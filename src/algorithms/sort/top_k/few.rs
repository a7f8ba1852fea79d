//! The top of each segment, for a `k` that a block can hold.

use hipprim_config::algorithms::sort::top_k::TopKConfig;
use hipprim_config::shape::Shape;

use super::request::Request;
use crate::error::{Error, Result};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_top, hipprim_top_few_params};
use crate::types::binding::Binding;

/// So many blocks fill any card.
const ENOUGH_BLOCKS: usize = 1024;

pub(super) struct Few {
    short: Shape,
    long: Shape,
    /// The lanes that share a short segment, or None if there can be no such segment.
    lanes: Option<usize>,
    /// The most keys that a segment can have.
    longest: usize,
    piece_len: usize,
    candidates: Slot,
    places: Slot,
}

impl Few {
    /// `long` is the config's kernel for the request's `k`.
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        request: &Request,
        config: &TopKConfig,
        long: Shape,
    ) -> Result<Self> {
        let (&Request { len, k, segments, .. }, longest) = (request, request.longest());
        // Such pieces leave few enough candidates to take less room than their keys.
        let least_piece = config.tile().max(16 * k);
        // With the square root, finding the candidates takes about as long as choosing among them.
        let piece_len =
            least_piece.max(len.div_ceil(ENOUGH_BLOCKS)).max(longest.saturating_mul(k).isqrt());
        // The kernel counts the keys of two pieces in 31 bits.
        if piece_len > 1 << 29 {
            return Err(Error::SizeOverflow { len });
        }
        let slots =
            if longest >= 2 * least_piece { (len / least_piece).min(ENOUGH_BLOCKS) + 1 } else { 0 };

        let (wave, items) = (request.arch.wave_size() as usize, config.items_per_thread as usize);
        let lanes = if segments.offsets.items.is_null() {
            Some(longest.div_ceil(items).next_power_of_two()).filter(|&lanes| lanes <= wave)
        } else {
            // Most segments are less than twice as long as the mean.
            Some((len / request.count().max(1) * 2 / items + 1).next_power_of_two().min(wave))
        };
        Ok(Self {
            short: config.short(),
            long,
            lanes,
            longest,
            piece_len: (longest / (longest / piece_len).max(1)).clamp(piece_len, 2 * piece_len),
            candidates: parts.array("candidates", slots * k, request.key_bytes),
            places: parts.array("their places", slots * k, size_of::<u32>()),
        })
    }

    /// # Safety
    ///
    /// `top` must be sound and have the request's sizes, and `order` its kernels. `scratch` must have the
    /// layout that this is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        order: &Binding,
        top: hipprim_top,
    ) -> Result<()> {
        let (count, threads) = (top.segments.count.most as usize, self.long.threads() as usize);
        let long_from = self.lanes.map_or(0, |lanes| lanes * self.short.tile() / threads + 1);
        let params = hipprim_top_few_params {
            top,
            faults: call.faults_of("offsets"),
            lane_shift: self.lanes.map_or(0, usize::ilog2),
            long_from: long_from as u32,
            piece_len: self.piece_len as u32,
            is_cutting: 0,
            candidates: scratch.bytes_at(self.candidates),
            places: scratch.bytes_at(self.places).cast(),
        };
        // SAFETY: there is a slot of candidates for each block that cuts. The rest is passed on to the caller.
        unsafe {
            if let Some(lanes) = self.lanes {
                call.launch_shape(
                    order,
                    self.short,
                    [count.div_ceil(threads / lanes), threads],
                    &params,
                )?;
            }
            if self.longest >= 2 * self.piece_len {
                let grid = [(top.length.most as usize).div_ceil(self.piece_len), threads];
                call.launch_shape(
                    order,
                    self.long,
                    grid,
                    &hipprim_top_few_params { is_cutting: 1, ..params },
                )?;
            }
            if self.longest >= long_from {
                // Among offsets, the blocks look for the long segments, which may be few.
                let blocks = if long_from > 0 { count.min(4 * ENOUGH_BLOCKS) } else { count };
                call.launch_shape(order, self.long, [blocks, threads], &params)?;
            }
        }
        Ok(())
    }
}
