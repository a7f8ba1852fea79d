//! Lays out and launches a reduction of segments.

use hipprim_config::algorithms::fold::reduce::{MAX_OUTPUT_BYTES, REDUCE_SEGMENTS, ReduceConfig};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::layout::Layout;
use crate::plan::look_back::LookBack;
use crate::plan::operands::{check_item_size, check_len};
use crate::plan::options::Options;
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::Operand;
use crate::runtime::stream::Stream;
use crate::sys::abi::{HIPPRIM_TILES_PER_PIECE, hipprim_reduce_params, hipprim_segments};
use crate::types::binding::Binding;
use crate::types::segments::Segments;

/// A reduction, with its types erased.
pub(super) struct Reduction<'a> {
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
}

impl Reduction<'_> {
    fn configs<'a>(&self, arch: &'a Arch) -> Configs<'a, ReduceConfig> {
        Configs::new(&self.reducer, arch, Sizes::of_value(self.item_bytes))
    }

    /// The scratch for any segments.
    pub(super) fn lay_out(&self, len: usize, arch: &Arch) -> Result<(Layout, LookBack)> {
        check_item_size("output", self.item_bytes, MAX_OUTPUT_BYTES)?;
        let tile = self.configs(arch).least(ReduceConfig::tile);
        // Rows that are cut have over four tiles each, and the last row may be nearly empty.
        let pieces = if len > tile { (len / tile + 1).saturating_mul(3) } else { 0 };
        LayoutBuilder::build(len, |parts| LookBack::new(parts, pieces, self.fold_bytes, len))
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
        [values, output]: [Operand; 2],
        init: Option<&[u8]>,
    ) -> Result<()> {
        let (len, arch) = (values.1.len, stream.device().arch());
        let (count, described) = (segments.count(len)?, segments.describe(len)?);
        check_len(&output, "segments", count)?;
        let operands = Vec::from_iter([output, values].into_iter().chain(segments.operand()));
        let ((layout, look_back), length) = (self.lay_out(len, arch)?, options.length(len));
        let config = self.configs(arch).default_for(segments.longest(len).unwrap_or(len));
        let division = match segments.longest(len) {
            Some(row_len) => Division::of_rows(&config, &described, row_len, segments.are_one()),
            None => Division::of_offsets(&config, count, len),
        };
        let Division { piece_len, pieces: [rows, pieces], threads_per_row, other_blocks } =
            division;
        // SAFETY: the output has an item for each segment, and the layout room for all pieces. The rest
        // is passed on to the caller.
        options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            if count == 0 {
                return call.check_offsets(described, length);
            }
            let params = hipprim_reduce_params {
                segments: described,
                values: values.1.address,
                output: output.1.address,
                length: length.0,
                look_back: look_back.start(call, scratch, [rows, pieces])?,
                piece_len: piece_len as u32,
                piece_blocks: (rows * pieces) as u32,
                row_shift: threads_per_row.ilog2(),
                share: (len + count).div_ceil(other_blocks.max(1)) as u64,
                faults: call.faults_of("offsets"),
            };
            let grid = [rows * pieces + other_blocks, config.block_size as usize];
            call.launch_with(&self.reducer, init, REDUCE_SEGMENTS.shape(&config), grid, &params)
        })
    }
}
