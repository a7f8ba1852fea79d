//! Lays out and launches a reduction of segments.

use std::ffi::c_void;

use hipprim_config::algorithms::fold::reduce::{
    self as shapes, MAX_OUTPUT_BYTES, REDUCE_SEGMENTS, ReduceConfig,
};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::layout::Layout;
use crate::plan::look_back::LookBack;
use crate::plan::operands::{check_item_size, check_len};
use crate::plan::options::Options;
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::call::Call;
use crate::runtime::operand::Operand;
use crate::runtime::stream::Stream;
use crate::sys::abi::{HIPPRIM_TILES_PER_PIECE, hipprim_reduce_params, hipprim_segments};
use crate::types::binding::Binding;
use crate::types::length::Length;
use crate::types::segments::Segments;
use crate::types::source::Source;

/// A reduction, with its types erased.
pub(crate) struct Reduction<'a> {
    pub(super) reducer: Binding<'a>,
    /// The size that its configs go by.
    pub(super) item_bytes: usize,
    /// The size of what one piece of a segment hands on to the next.
    pub(super) fold_bytes: usize,
}

/// How the segments are shared out among the blocks: see `hip/hipprim/kernels/fold/reduce/kernels.h`.
struct Division {
    piece_len: usize,
    /// The rows that are cut into pieces, and the pieces of each.
    pieces: [usize; 2],
    threads_per_row: usize,
    other_blocks: usize,
}

impl Division {
    fn of_offsets(config: &ReduceConfig, segments: usize, len: usize) -> Self {
        let piece_len = HIPPRIM_TILES_PER_PIECE as usize * config.tile();
        // A long input can afford fewer blocks, each of which searches for its share only once.
        let share = config.tile() * (len / config.tile() / 4096).clamp(1, 4);
        Self {
            piece_len,
            pieces: [usize::from(len > piece_len), len.div_ceil(piece_len)],
            threads_per_row: config.block_size as usize,
            // With few segments, most such shares would have none.
            other_blocks: (len + segments).div_ceil(share).min(4 * segments),
        }
    }

    /// A row's bits must not depend on the other rows. So all that decides what is combined with what
    /// follows from `row_len`, which the caller gave.
    fn of_rows(
        config: &ReduceConfig,
        rows: &hipprim_segments,
        row_len: usize,
        is_alone: bool,
    ) -> Self {
        let (tile, threads) = (config.tile(), config.block_size as usize);
        // A block reads a few tiles sooner than it gets a look-back's answer. Short pieces pay only where
        // the card would otherwise be idle.
        let tiles = match row_len.div_ceil(tile) {
            tiles if is_alone && tiles > 4 => (tiles / 512).clamp(1, 8),
            ..=8 => 8,
            _ => 4,
        };
        let piece_len = tiles * tile;
        let (count, pieces) =
            (rows.count.most as usize, (rows.row_len as usize).div_ceil(piece_len));
        let turns = row_len.div_ceil(config.items_per_thread as usize);
        let threads_per_row = turns.min(threads).next_power_of_two();
        let (cut, whole) = if pieces > 1 { (count, 0) } else { (0, count) };
        let other_blocks = whole.div_ceil(threads / threads_per_row);
        Self { piece_len, pieces: [cut, pieces], threads_per_row, other_blocks }
    }

    fn grid(&self, config: &ReduceConfig) -> [usize; 2] {
        [self.pieces[0] * self.pieces[1] + self.other_blocks, config.block_size as usize]
    }

    /// # Safety
    ///
    /// The look-back must have room in the scratch for all the pieces.
    unsafe fn params(
        &self,
        call: &Call,
        (scratch, look_back): (Scratch, LookBack),
        segments: hipprim_segments,
        [values, output]: [*mut c_void; 2],
        length: Length,
    ) -> Result<hipprim_reduce_params> {
        Ok(hipprim_reduce_params {
            segments,
            values,
            output,
            length: length.0,
            // SAFETY: passed on to the caller.
            look_back: unsafe { look_back.start(call, scratch, self.pieces)? },
            piece_len: self.piece_len as u32,
            piece_blocks: (self.pieces[0] * self.pieces[1]) as u32,
            row_shift: self.threads_per_row.ilog2(),
            share: (length.0.most + segments.count.most).div_ceil(self.other_blocks.max(1) as u64),
            faults: call.faults_of("offsets"),
        })
    }
}

impl<'a> Reduction<'a> {
    pub(crate) fn by(op: Binding<'a>, output_bytes: usize) -> Self {
        let bytes = op.held_bytes(output_bytes);
        Self { reducer: op, item_bytes: bytes, fold_bytes: bytes }
    }

    fn configs<'b>(&self, arch: &'b Arch) -> Configs<'b, ReduceConfig> {
        Configs::new(&self.reducer, arch, Sizes::of_value(self.item_bytes))
    }

    pub(super) fn layout(&self, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(LayoutBuilder::build(len, |parts| self.lay_out(parts, len, arch))?.0)
    }

    /// Makes room for any segments.
    pub(crate) fn lay_out(
        &self,
        parts: &mut LayoutBuilder,
        len: usize,
        arch: &Arch,
    ) -> Result<LookBack> {
        check_item_size("output", self.item_bytes, MAX_OUTPUT_BYTES)?;
        let tile = self.configs(arch).least(ReduceConfig::tile);
        // Rows that are cut have over four tiles each, and the last row may be nearly empty.
        let pieces = if len > tile { (len / tile + 1).saturating_mul(3) } else { 0 };
        LookBack::new(parts, pieces, self.fold_bytes, len)
    }

    /// Runs it as the call `name`.
    ///
    /// # Safety
    ///
    /// The arrays and `init` must have the reducer's types, and the output must be borrowed mutably.
    pub(super) unsafe fn run<L>(
        &self,
        options: &Options<(), L>,
        stream: &Stream,
        name: &'static str,
        segments: Segments,
        ((values_name, values), output): ((&'static str, &Source), Operand),
        init: Option<&[u8]>,
    ) -> Result<()> {
        let (len, arch) = (values.len, stream.device().arch());
        let (count, described) = (segments.count(len)?, segments.describe(len)?);
        check_len(&output, "segments", count)?;
        let mut operands = values.operands(values_name, &[output])?;
        operands.extend(segments.operand());
        let (layout, look_back) =
            LayoutBuilder::build(len, |parts| self.lay_out(parts, len, arch))?;
        let length = options.length(len);
        let config = self.configs(arch).default_for(segments.longest(len).unwrap_or(len));
        let division = match segments.longest(len) {
            Some(row_len) => Division::of_rows(&config, &described, row_len, segments.are_one()),
            None => Division::of_offsets(&config, count, len),
        };
        // SAFETY: the output has an item for each segment, and the layout room for all pieces. The rest
        // is passed on to the caller.
        options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            if count == 0 {
                return call.check_offsets(described, length);
            }
            let params = division.params(
                call,
                (scratch, look_back),
                described,
                [values.address(), output.1.address],
                length,
            )?;
            call.launch_with(
                &self.reducer,
                init,
                REDUCE_SEGMENTS.shape(&config),
                division.grid(&config),
                &params,
            )
        })
    }

    /// Reduces values that lie in an array, also where the operator was built to read them from a map.
    ///
    /// # Safety
    ///
    /// There must be offsets, and a segment. `arrays` are `length` values and an output for each segment, which
    /// like `init` must have the reducer's types. The look-back must be this reduction's, for that length.
    pub(crate) unsafe fn reduce_stored(
        &self,
        call: &Call,
        look_back: (Scratch, LookBack),
        segments: hipprim_segments,
        arrays: [*mut c_void; 2],
        length: Length,
        init: &[u8],
    ) -> Result<()> {
        let config = self.configs(call.device().arch()).default_for(length.most());
        let division = Division::of_offsets(&config, segments.count.most as usize, length.most());
        let shape = if self.reducer.input.is_some() {
            shapes::reduce_stored(&config)
        } else {
            REDUCE_SEGMENTS.shape(&config)
        };
        // SAFETY: passed on to the caller.
        unsafe {
            let params = division.params(call, look_back, segments, arrays, length)?;
            call.launch_with(&self.reducer, Some(init), shape, division.grid(&config), &params)
        }
    }
}
