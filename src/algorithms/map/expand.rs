//! From segments to a number for each of their items.

use hipprim_config::algorithms::map::expand::EXPAND;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::equal_lengths;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_expand_params;
use crate::types::binding::Binding;
use crate::types::index::{Index, IndexType, NO_INDICES, indices_of};
use crate::types::segments::Segments;

/// Writes, for each item, the number of its segment. It is the inverse of offsets. [`Expand`] has the options.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (offsets, mut numbers) = (stream.upload(&[0u32, 2, 2, 5])?, stream.buffer::<u32>(5)?);
/// hipprim::expand(&stream, hipprim::Segments::from_offsets(&offsets), &mut numbers)?;
/// assert_eq!(numbers.to_vec()?, [0, 0, 2, 2, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn expand<I: Index>(
    stream: &Stream,
    segments: Segments,
    numbers: &mut DeviceSlice<I>,
) -> Result<()> {
    Expand::new().expand(stream, segments, numbers)
}

/// An [`expand`], with its length.
///
/// ```
/// use hipprim::{Device, Expand, Segments};
///
/// let stream = Device::preferred()?.stream()?;
/// let offsets = stream.upload(&[0u32, 2, 2, 5])?;
/// let (mut numbers, mut ranks) = (stream.buffer::<u32>(5)?, stream.buffer::<u32>(5)?);
/// Expand::new().with_ranks(&stream, Segments::from_offsets(&offsets), &mut numbers, &mut ranks)?;
/// assert_eq!(ranks.to_vec()?, [0, 1, 0, 1, 2]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Expand<'s, L = ()> {
    options: Options<'s, (), L>,
}

shared_options!(Expand);

impl<L> Expand<'_, L> {
    /// As [`expand`].
    pub fn expand<I: Index>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        numbers: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run::<I, I>(stream, segments, numbers, None)
    }

    /// Also writes each item's place within its segment.
    pub fn with_ranks<I: Index, J: Index>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        numbers: &mut DeviceSlice<I>,
        ranks: &mut DeviceSlice<J>,
    ) -> Result<()> {
        IndexType::of::<J>().check_holds(ranks.len())?;
        self.run(stream, segments, numbers, Some(ranks))
    }

    /// The scratch for `len` items, which is none at present. No device is needed.
    pub fn layout(&self, len: usize, _: &Arch) -> Result<Layout> {
        LayoutBuilder::new().finish(len)
    }

    /// The public caller holds the outputs mutably.
    fn run<I: Index, J: Index>(
        &self,
        stream: &Stream,
        segments: Segments,
        numbers: &DeviceSlice<I>,
        ranks: Option<&DeviceSlice<J>>,
    ) -> Result<()> {
        let mut operands = vec![("numbers", numbers.span())];
        operands.extend(ranks.map(|ranks| ("ranks", ranks.span())));
        let (len, arch) = (equal_lengths(&operands)?, stream.device().arch());
        operands.extend(segments.operand());
        let (count, described, length) =
            (segments.count(len)?, segments.describe(len)?, self.options.length(len));
        IndexType::of::<I>().check_holds(count)?;
        let shared_out = if segments.operand().is_some() { len + count } else { len };
        let shape =
            EXPAND.shape(&Configs::new(&Binding::none(), arch, Sizes::NONE).default_for(len));
        // SAFETY: the outputs have `len` items, and the kernel clamps the offsets to that.
        self.options.run(stream, "expand", &operands, &self.layout(len, arch)?, |call, _| unsafe {
            if count == 0 {
                return call.check_offsets(described, length);
            }
            let params = hipprim_expand_params {
                segments: described,
                length: length.0,
                numbers: indices_of(numbers),
                ranks: ranks.map_or(NO_INDICES, indices_of),
                faults: call.faults_of("offsets"),
            };
            call.launch_tiles(&Binding::none(), shape, shared_out, &params)
        })
    }
}
