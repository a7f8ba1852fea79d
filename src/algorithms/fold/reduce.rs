//! Reductions of a whole slice, or of each segment.

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use super::reduction::Reduction;
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::{Operator, output_bytes};
use crate::types::input::{Input, source_for};
use crate::types::segments::Segments;

/// Waits for `init op values[0] op values[1] ...`. [`Reduce`] leaves it on the device.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let values = stream.upload(&[3.0f32, 9.0, 4.0])?;
/// assert_eq!(hipprim::reduce(&stream, &values, 0.0, hipprim::op::Max)?, 9.0);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn reduce<V: Pod, O: Operator<V>>(
    stream: &Stream,
    values: &(impl Input<O, Item = V> + ?Sized),
    init: O::Output,
    op: O,
) -> Result<O::Output> {
    let mut output = stream.buffer(1)?;
    segmented_reduce(stream, Segments::ONE, values, &mut output, init, op)?;
    Ok(output.to_vec()?[0])
}

/// Writes the fold of `init` and each segment's values, so `init` for an empty one. `output` has an
/// item for each segment. [`Segments`] has an example.
pub fn segmented_reduce<V: Pod, O: Operator<V>>(
    stream: &Stream,
    segments: Segments,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    Reduce::new().reduce(stream, segments, values, output, init, op)
}

/// A reduction of [`Segments`], with its scratch and length.
///
/// The earlier operand is always on the operator's left, and floats have the same bits on every run
/// with the same device. A row's do not depend on the other rows. A count on the device cuts the segments short. Those that lie wholly beyond
/// it are empty, and give `init`.
///
/// ```
/// use hipprim::{Device, Reduce, Segments, op};
///
/// let stream = Device::preferred()?.stream()?;
/// let (values, count) = (stream.upload(&[1, 2, 3, 4])?, stream.upload(&[3u32])?);
/// let mut sum = stream.buffer(1)?;
/// Reduce::new().len_from(&count).reduce(&stream, Segments::ONE, &values, &mut sum, 0, op::Sum)?;
/// assert_eq!(sum.to_vec()?, [6]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Reduce<'s, L = ()> {
    options: Options<'s, (), L>,
}

shared_options!(Reduce);

impl<L> Reduce<'_, L> {
    /// As [`segmented_reduce`].
    pub fn reduce<V: Pod, O: Operator<V>>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        values: &(impl Input<O, Item = V> + ?Sized),
        output: &mut DeviceSlice<O::Output>,
        init: O::Output,
        op: O,
    ) -> Result<()> {
        let values = source_for(values, &op)?;
        let reduction = Reduction::by(values.read_by(op.binding()), output_bytes(&op));
        let output = ("output", output.span());
        let (name, init) =
            (segments.call_name("reduce", "segmented_reduce"), bytemuck::bytes_of(&init));
        // SAFETY: the operands and `init` have the operator's types.
        unsafe {
            reduction.run(
                &self.options,
                stream,
                name,
                segments,
                (("values", &values), output),
                Some(init),
            )
        }
    }

    /// The scratch for `len` values in any segments. No device is needed.
    pub fn layout<V: Pod>(&self, op: impl Operator<V>, len: usize, arch: &Arch) -> Result<Layout> {
        Reduction::by(op.binding(), output_bytes(&op)).layout(len, arch)
    }
}
