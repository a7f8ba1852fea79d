//! How a call's items are cut into segments.

use super::index::{Index, IndexType, NO_INDICES};
use crate::error::{Error, Result};
use crate::runtime::operand::Operand;
use crate::runtime::slice::{DeviceSlice, Span};
use crate::sys::abi::hipprim_segments;
use crate::types::length::Length;

/// The segments that a scan, a reduction, a sort or a top-k works within.
///
/// ```
/// use hipprim::{Device, Segments, op};
///
/// let stream = Device::preferred()?.stream()?;
/// let (values, offsets) = (stream.upload(&[1, 2, 3, 4, 5])?, stream.upload(&[0u32, 3, 3, 5])?);
/// let mut sums = stream.buffer(3)?;
/// hipprim::segmented_reduce(&stream, Segments::from_offsets(&offsets), &values, &mut sums, 0, op::Sum)?;
/// assert_eq!(sums.to_vec()?, [6, 0, 9]);
/// hipprim::segmented_reduce(&stream, Segments::of_len(2), &values, &mut sums, 0, op::Sum)?;
/// assert_eq!(sums.to_vec()?, [3, 7, 5]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Segments<'a>(Kind<'a>);

#[derive(Clone, Copy, Debug)]
enum Kind<'a> {
    One,
    Rows { len: usize, stride: usize },
    Offsets(&'a Span, IndexType),
}

impl<'a> Segments<'a> {
    /// All the items, however few, are one segment.
    pub const ONE: Self = Self(Kind::One);

    /// Rows of `len` items, the last perhaps shorter. A call refuses a `len` of 0.
    pub fn of_len(len: usize) -> Self {
        Self::strided(len, len)
    }

    /// Rows of `len` items, one of which starts every `stride` items, as in a padded matrix. The last
    /// may be shorter. The items between rows are in no segment, and their outputs are not written.
    ///
    /// ```
    /// use hipprim::{Device, Segments, op};
    ///
    /// let stream = Device::preferred()?.stream()?;
    /// let (padded, mut sums) = (stream.upload(&[1, 2, 3, 99, 4, 5, 6, 99])?, stream.buffer(2)?);
    /// hipprim::segmented_reduce(&stream, Segments::strided(3, 4), &padded, &mut sums, 0, op::Sum)?;
    /// assert_eq!(sums.to_vec()?, [6, 15]);
    /// # Ok::<(), hipprim::Error>(())
    /// ```
    pub fn strided(len: usize, stride: usize) -> Self {
        Self(Kind::Rows { len, stride })
    }

    /// Segment `i` is `offsets[i]..offsets[i + 1]`, which may be empty. Items before the first offset
    /// and after the last are in no segment, and their outputs are not written.
    ///
    /// Offsets that fall, are negative or pass the end of the items make the stream's next wait return
    /// [`Error::BadOffset`]. A call that works in place then leaves its data as it was.
    pub fn from_offsets<I: Index>(offsets: &'a DeviceSlice<I>) -> Self {
        Self(Kind::Offsets(offsets.span(), IndexType::of::<I>()))
    }

    pub(crate) fn operand(&self) -> Option<Operand<'a>> {
        if let Kind::Offsets(span, _) = self.0 { Some(("offsets", span)) } else { None }
    }

    /// Which of a call's two one-line forms takes them.
    pub(crate) fn call_name(&self, whole: &'static str, segmented: &'static str) -> &'static str {
        if self.are_one() { whole } else { segmented }
    }

    /// The length that the caller has given rows, however few items there are.
    pub(crate) fn row_len(&self) -> Option<usize> {
        if let Kind::Rows { len, .. } = self.0 { Some(len) } else { None }
    }

    pub(crate) fn are_one(&self) -> bool {
        matches!(self.0, Kind::One)
    }

    /// The most items that one can have, where the CPU knows that.
    pub(crate) fn longest(&self, len: usize) -> Option<usize> {
        match self.0 {
            Kind::One => Some(len),
            Kind::Rows { len, .. } => Some(len),
            Kind::Offsets(..) => None,
        }
    }

    /// How many `len` items make.
    pub(crate) fn count(&self, len: usize) -> Result<usize> {
        let invalid = |problem| Error::InvalidSegments { problem };
        match self.0 {
            Kind::One => Ok(1),
            Kind::Rows { len: 0, .. } => {
                Err(invalid("rows of 0 items hold nothing; give `Segments::of_len` at least 1"))
            }
            Kind::Rows { len, stride } if stride < len => Err(invalid(
                "the rows overlap; give `Segments::strided` their length first, and then a stride of at least that",
            )),
            Kind::Rows { stride, .. } => Ok(len.div_ceil(stride)),
            Kind::Offsets(span, _) if span.len == 0 && len == 0 => Ok(0),
            Kind::Offsets(span, _) => span
                .len
                .checked_sub(1)
                .ok_or(invalid("there are no offsets; give one more than there are segments")),
        }
    }

    /// As kernels take them, for `len` items.
    pub(crate) fn describe(&self, len: usize) -> Result<hipprim_segments> {
        let count = Length::exactly(self.count(len)?).0;
        let (offsets, lengths) = match self.0 {
            Kind::Rows { len, stride } => (NO_INDICES, [len, stride]),
            Kind::Offsets(span, index) if span.len > 0 => (index.at(span.address), [len; 2]),
            _ => (NO_INDICES, [len; 2]),
        };
        let [row_len, row_stride] = lengths.map(|own| own.min(len).max(1) as u64);
        Ok(hipprim_segments { offsets, count, row_len, row_stride })
    }
}
