//! Scans of a whole slice, or within segments.

use bytemuck::Pod;
use hipprim_config::algorithms::fold::reduce::MAX_OUTPUT_BYTES;
use hipprim_config::algorithms::fold::scan::SCAN_ROWS;
use hipprim_config::algorithms::fold::scan_config::{ScanByKeyConfig, run_len};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::scan_plan::{ScanPlan, scan_params};
use crate::error::Result;
use crate::plan::boundaries::{Boundaries, Verdicts};
use crate::plan::layout::Layout;
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_len;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::runtime::stream::Stream;
use crate::types::binding::Binding;
use crate::types::functor::{Operator, output_bytes};
use crate::types::input::{Input, source_for};
use crate::types::segments::Segments;
use crate::types::source::Source;

/// Writes, for each item, the fold of the values up to and including its own. [`Scan`] has the other forms.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (values, mut totals) = (stream.upload(&[200u8, 100, 1])?, stream.buffer(3)?);
/// hipprim::inclusive_scan(&stream, &values, &mut totals, hipprim::op::WideSum)?;
/// assert_eq!(totals.to_vec()?, [200u64, 300, 301]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn inclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    op: O,
) -> Result<()> {
    Scan::new().inclusive(stream, Segments::ONE, values, output, op)
}

/// Writes, for each item, the fold of `init` and the values before its own.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (counts, mut offsets) = (stream.upload(&[2u32, 0, 3])?, stream.buffer(3)?);
/// hipprim::exclusive_scan(&stream, &counts, &mut offsets, 0, hipprim::op::Sum)?;
/// assert_eq!(offsets.to_vec()?, [0, 2, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn exclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    Scan::new().exclusive(stream, Segments::ONE, values, output, init, op)
}

/// An [`inclusive_scan`] that starts afresh in each segment.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (values, mut totals) = (stream.upload(&[1, 2, 3, 4])?, stream.buffer(4)?);
/// let rows = hipprim::Segments::of_len(2);
/// hipprim::segmented_inclusive_scan(&stream, rows, &values, &mut totals, hipprim::op::Sum)?;
/// assert_eq!(totals.to_vec()?, [1, 3, 3, 7]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_inclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    segments: Segments,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    op: O,
) -> Result<()> {
    Scan::new().inclusive(stream, segments, values, output, op)
}

/// An [`exclusive_scan`] that starts from `init` in each segment.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (values, mut totals) = (stream.upload(&[1, 2, 3, 4])?, stream.buffer(4)?);
/// let rows = hipprim::Segments::of_len(2);
/// hipprim::segmented_exclusive_scan(&stream, rows, &values, &mut totals, 10, hipprim::op::Sum)?;
/// assert_eq!(totals.to_vec()?, [10, 11, 10, 13]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_exclusive_scan<V: Pod, O: Operator<V>>(
    stream: &Stream,
    segments: Segments,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    Scan::new().exclusive(stream, segments, values, output, init, op)
}

/// A scan within [`Segments`], with its scratch and length.
///
/// The earlier operand is always on the operator's left. Float results have the same bits on every
/// run with the same device, and a row's do not depend on the other rows.
///
/// ```
/// use hipprim::{Device, Scan, Segments, op};
///
/// let stream = Device::preferred()?.stream()?;
/// let (mut values, count) = (stream.upload(&[1, 2, 3, 4])?, stream.upload(&[3u32])?);
/// Scan::new().len_from(&count).inclusive_in_place(&stream, Segments::ONE, &mut values, op::Sum)?;
/// assert_eq!(values.to_vec()?, [1, 3, 6, 4]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Scan<'s, L = ()> {
    options: Options<'s, (), L>,
}

shared_options!(Scan);

impl<L> Scan<'_, L> {
    /// As [`segmented_inclusive_scan`](crate::segmented_inclusive_scan).
    pub fn inclusive<V: Pod, O: Operator<V>>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        values: &(impl Input<O, Item = V> + ?Sized),
        output: &mut DeviceSlice<O::Output>,
        op: O,
    ) -> Result<()> {
        self.scan(stream, segments, &source_for(values, &op)?, output.span(), None, op.binding())
    }

    /// As [`segmented_exclusive_scan`](crate::segmented_exclusive_scan).
    pub fn exclusive<V: Pod, O: Operator<V>>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        values: &(impl Input<O, Item = V> + ?Sized),
        output: &mut DeviceSlice<O::Output>,
        init: O::Output,
        op: O,
    ) -> Result<()> {
        self.scan(
            stream,
            segments,
            &source_for(values, &op)?,
            output.span(),
            Some(bytemuck::bytes_of(&init)),
            op.binding(),
        )
    }

    /// An inclusive scan whose results replace the values.
    pub fn inclusive_in_place<V: Pod>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        values: &mut DeviceSlice<V>,
        op: impl Operator<V, Output = V>,
    ) -> Result<()> {
        self.scan(stream, segments, &source_for(&*values, &op)?, values.span(), None, op.binding())
    }

    /// An exclusive scan whose results replace the values.
    pub fn exclusive_in_place<V: Pod>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        values: &mut DeviceSlice<V>,
        init: V,
        op: impl Operator<V, Output = V>,
    ) -> Result<()> {
        self.scan(
            stream,
            segments,
            &source_for(&*values, &op)?,
            values.span(),
            Some(bytemuck::bytes_of(&init)),
            op.binding(),
        )
    }

    /// The scratch for any form, with any segments. No device is needed.
    pub fn layout<V: Pod>(&self, op: impl Operator<V>, len: usize, arch: &Arch) -> Result<Layout> {
        Ok(lay_out(&plan(op.binding(), output_bytes(&op), len, arch), len)?.0)
    }

    /// The public caller holds `output` mutably, and all have `op`'s types.
    fn scan(
        &self,
        stream: &Stream,
        segments: Segments,
        values: &Source,
        output: &Span,
        init: Option<&[u8]>,
        op: Binding,
    ) -> Result<()> {
        check_len(&("output", output), "values", values.len)?;
        let (mut operands, len, op) =
            (values.operands("values", &[("output", output)])?, values.len, values.read_by(op));
        operands.extend(segments.operand());
        let name = match init {
            None => segments.call_name("inclusive_scan", "segmented_inclusive_scan"),
            Some(_) => segments.call_name("exclusive_scan", "segmented_exclusive_scan"),
        };
        let (described, length) = (segments.describe(len)?, self.options.length(len));
        let plan = plan(op, output.item_bytes, len, stream.device().arch());
        let (layout, look_back, boundaries, verdicts) = lay_out(&plan, len)?;
        let mut params = scan_params(values, output, described, length, init);
        // A row's bits must not depend on how many rows there are, so its length alone picks the kernel.
        let short = segments.row_len().filter(|_| output.item_bytes <= MAX_OUTPUT_BYTES).and_then(
            |row_len| {
                Some(plan.of_short_rows().default_for(row_len))
                    .filter(|config| row_len <= config.tile())
            },
        );
        let config =
            plan.config(segments.row_len().map_or(len, |own| own.saturating_mul(USUAL_ROWS)))?;
        // SAFETY: the operands have the plan's types and length, and the output is the values or
        // apart from all.
        self.options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            if let (Some(short), Some(row_len)) = (short, segments.row_len()) {
                let run = run_len(short.items_per_thread, output.item_bytes);
                params.row_shift = row_len.max(run).next_power_of_two().ilog2();
                let blocks = segments.count(len)?.div_ceil(short.tile() >> params.row_shift);
                let grid = [blocks, short.block_size as usize];
                return call.launch_with(&op, init, SCAN_ROWS.shape(&short), grid, &params);
            }
            let (is_in_place, tiles) =
                (values.address() == output.address, len.div_ceil(config.tile()));
            let checking_blocks =
                (described.count.most as usize).div_ceil(config.block_size as usize);
            // While the card holds all the blocks at once, their searches cost less than another launch.
            let fits = |blocks| (1..=4 * call.device().compute_units()).contains(&blocks);
            if segments.operand().is_some() && !is_in_place && fits(tiles) && fits(checking_blocks)
            {
                params.checking_blocks = checking_blocks as u32;
                params.faults = call.faults_of("offsets");
            } else {
                if is_in_place {
                    params.verdicts = verdicts.of(scratch, &described);
                }
                let tiles = [tiles, config.tile()];
                params.before_tile =
                    boundaries.find(call, scratch, described, length, tiles, params.verdicts)?;
            }
            plan.run(call, &config, params, init, (scratch, look_back))
        })
    }
}

/// Long rows take the config of an input with this many of them.
const USUAL_ROWS: usize = 64;

fn plan<'a>(op: Binding<'a>, bytes: usize, len: usize, arch: &'a Arch) -> ScanPlan<'a> {
    ScanPlan::new(op, Sizes { key: 0, value: bytes }, len, arch, None)
}

fn lay_out(plan: &ScanPlan, len: usize) -> Result<(Layout, LookBack, Boundaries, Verdicts)> {
    let mut parts = LayoutBuilder::new();
    // A row of several tiles may leave nearly one empty, and the last row nearly all.
    let tile = plan.configs.least(ScanByKeyConfig::tile);
    let look_back = plan
        .lay_out(&mut parts, if len > tile { len.div_ceil(tile).saturating_mul(4) } else { 0 })?;
    let boundaries = Boundaries::new(&mut parts, plan.most_tiles()?);
    let verdicts = Verdicts::new(&mut parts, len);
    Ok((parts.finish(len)?, look_back, boundaries, verdicts))
}
