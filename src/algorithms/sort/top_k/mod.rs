//! The greatest keys of a slice, or of each segment.

mod few;
mod many;
mod plan;
mod request;

use bytemuck::Pod;
use hipprim_config::arch::Arch;

use self::plan::TopPlan;
use self::request::Request;
use crate::error::{Error, Result};
use crate::plan::layout::Layout;
use crate::plan::options::{Options, order_options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::equal_lengths;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::functor::Comparator;
use crate::types::index::{Index, IndexType, indices_of};
use crate::types::order::Order;
use crate::types::segments::Segments;
use crate::types::sort_key::SortKey;

/// Writes the first `greatest.len()` keys of a stable descending sort, and their indices. So ties keep
/// their input order, and a NaN is chosen only when the numbers run out. [`TopK`] has the options.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let keys = stream.upload(&[0.5f32, 2.0, f32::NAN, 2.0, 1.0])?;
/// let (mut greatest, mut indices) = (stream.buffer(3)?, stream.buffer::<u32>(3)?);
/// hipprim::top_k(&stream, &keys, &mut greatest, &mut indices)?;
/// assert_eq!((greatest.to_vec()?, indices.to_vec()?), (vec![2.0, 2.0, 1.0], vec![1, 3, 4]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn top_k<K: SortKey, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    greatest: &mut DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    segmented_top_k(stream, Segments::ONE, keys, greatest, indices)
}

/// A [`top_k`] of each segment. The outputs have `k` places for each, and indices count from the
/// segment's start.
///
/// A `k` above the length of [`Segments::of_len`]'s rows is an error. Any other segment that is too
/// short gets an index of all ones in its spare places: -1, or the type's `MAX`. No key is written there.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let keys = stream.upload(&[1, 7, 4, 9, 2, 8])?;
/// let (mut greatest, mut indices) = (stream.buffer(4)?, stream.buffer::<u32>(4)?);
/// hipprim::segmented_top_k(&stream, hipprim::Segments::of_len(3), &keys, &mut greatest, &mut indices)?;
/// assert_eq!((greatest.to_vec()?, indices.to_vec()?), (vec![7, 4, 9, 8], vec![1, 2, 0, 2]));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_top_k<K: SortKey, I: Index>(
    stream: &Stream,
    segments: Segments,
    keys: &DeviceSlice<K>,
    greatest: &mut DeviceSlice<K>,
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    TopK::new().take(stream, segments, keys, greatest, indices)
}

/// A [`segmented_top_k`], with its `k`, order, scratch and length. The order is descending at first, and the
/// keys that come first in it are taken.
///
/// Up to a `k` of a few thousand, it costs about one reading of the keys.
///
/// ```
/// use hipprim::{Device, Error, Segments, TopK};
///
/// let stream = Device::preferred()?.stream()?;
/// let keys = stream.upload(&[1, 7, 4, 9, 2, 8])?;
/// let (mut greatest, mut indices) = (stream.buffer(4)?, stream.buffer::<u32>(4)?);
/// let taken = TopK::new().k(1).take(&stream, Segments::of_len(3), &keys, &mut greatest, &mut indices);
/// assert!(matches!(taken, Err(Error::NotKForEach { .. })));
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct TopK<'s, C = Order, L = ()> {
    order: C,
    k: Option<usize>,
    options: Options<'s, (), L>,
}

shared_options!(TopK { order: C, k });
order_options!(TopK < _, L > { k });

impl Default for TopK<'_> {
    fn default() -> Self {
        Self { order: Order::Descending, k: None, options: Options::default() }
    }
}

impl<C, L> TopK<'_, C, L> {
    /// States `k`, so that outputs of any other length than `k` for each segment are an error. Without
    /// this, their length decides `k`.
    pub fn k(self, k: usize) -> Self {
        Self { k: Some(k), ..self }
    }

    /// As [`segmented_top_k`].
    pub fn take<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        keys: &DeviceSlice<K>,
        keys_out: &mut DeviceSlice<K>,
        indices: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        C: Comparator<K>,
    {
        let mut operands = vec![("greatest", keys_out.span()), ("indices", indices.span())];
        let (places, len) = (equal_lengths(&operands)?, keys.len());
        let count = segments.count(len)?;
        if let Some(k) = self.k.filter(|k| k.checked_mul(count) != Some(places)) {
            return Err(Error::NotKForEach { len: places, k, segments: count });
        }
        if !places.is_multiple_of(count) {
            return Err(Error::InvalidSegments {
                problem: "the outputs do not have equally many places for each; give them `k` times as many as there are segments",
            });
        }
        IndexType::of::<I>().check_holds(len)?;
        operands.extend([("keys", keys.span())].into_iter().chain(segments.operand()));
        let (layout, plan) =
            self.plan(segments, len, places / count.max(1), stream.device().arch())?;
        let name = segments.call_name("top_k", "segmented_top_k");
        // SAFETY: the outputs are borrowed mutably, and have `k` items for each segment.
        self.options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            plan.run(
                call,
                scratch,
                [keys.span(), keys_out.span()],
                indices_of(indices),
                self.options.length(len),
            )
        })
    }

    /// The scratch for `k` of each segment. It serves every shorter length with the same `k` and the same
    /// rows, or as many offsets. Rows and [`Segments::ONE`] need no device.
    pub fn layout<K: Pod>(
        &self,
        segments: Segments,
        len: usize,
        k: usize,
        arch: &Arch,
    ) -> Result<Layout>
    where
        C: Comparator<K>,
    {
        Ok(self.plan(segments, len, k, arch)?.0)
    }

    fn plan<'a, K: Pod>(
        &'a self,
        segments: Segments,
        len: usize,
        k: usize,
        arch: &'a Arch,
    ) -> Result<(Layout, TopPlan<'a>)>
    where
        C: Comparator<K>,
    {
        let (longest, is_whole) = (segments.longest(len), segments.are_one());
        let segments = segments.describe(len)?;
        if let Some(len) = longest.filter(|&longest| k > longest) {
            return Err(Error::TooFewKeys { k, len });
        }
        let request = Request {
            order: self.order.binding(),
            key_bytes: size_of::<K>(),
            segments,
            is_whole,
            len,
            k,
            arch,
        };
        LayoutBuilder::build(len, |parts| request.plan(parts))
    }
}
