//! Where the least or the greatest key lies.

use hipprim_config::algorithms::fold::reduce::ranked_bytes;
use hipprim_config::arch::Arch;

use super::reduction::Reduction;
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::options::{Options, shared_options};
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_arg_order;
use crate::types::binding::{Binding, State};
use crate::types::index::{Index, IndexType};
use crate::types::input::Input;
use crate::types::key::Key;
use crate::types::order::Order;
use crate::types::segments::Segments;

/// Waits for the index of the greatest key, or `None` if there are no keys. Of several it takes the
/// first, and it takes a NaN only if there are no numbers. [`Arg`] has the options.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let logits = stream.upload(&[0.5f32, f32::NAN, 2.0, 2.0])?;
/// assert_eq!(hipprim::argmax(&stream, &logits)?, Some(2));
/// assert_eq!(hipprim::argmin(&stream, &logits)?, Some(0));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn argmax<K: Key>(
    stream: &Stream,
    keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
) -> Result<Option<usize>> {
    first_in(Order::Descending, stream, keys)
}

/// As [`argmax`], for the least key.
pub fn argmin<K: Key>(
    stream: &Stream,
    keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
) -> Result<Option<usize>> {
    first_in(Order::Ascending, stream, keys)
}

fn first_in<K: Key>(
    order: Order,
    stream: &Stream,
    keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
) -> Result<Option<usize>> {
    let mut index = stream.buffer::<i64>(1)?;
    Arg::new().run(order, stream, Segments::ONE, keys, &mut index)?;
    Ok(usize::try_from(index.to_vec()?[0]).ok())
}

/// Writes the [`argmax`] of each segment, counted from its start. An empty one gets all ones: -1, or
/// the type's `MAX`.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (logits, mut tokens) = (stream.upload(&[1, 7, 4, 9, 2, 8])?, stream.buffer::<u32>(2)?);
/// hipprim::segmented_argmax(&stream, hipprim::Segments::of_len(3), &logits, &mut tokens)?;
/// assert_eq!(tokens.to_vec()?, [1, 0]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn segmented_argmax<K: Key, I: Index>(
    stream: &Stream,
    segments: Segments,
    keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Arg::new().max(stream, segments, keys, indices)
}

/// As [`segmented_argmax`], for the least keys.
pub fn segmented_argmin<K: Key, I: Index>(
    stream: &Stream,
    segments: Segments,
    keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
    indices: &mut DeviceSlice<I>,
) -> Result<()> {
    Arg::new().min(stream, segments, keys, indices)
}

/// An `argmin` or `argmax` of [`Segments`], with its rule for NaN, scratch and length.
///
/// ```
/// use hipprim::{Arg, Device, Segments};
///
/// let stream = Device::preferred()?.stream()?;
/// let (losses, mut index) = (stream.upload(&[0.5f32, f32::NAN, 2.0])?, stream.buffer::<u32>(1)?);
/// Arg::new().nan_wins().max(&stream, Segments::ONE, &losses, &mut index)?;
/// assert_eq!(index.to_vec()?, [1]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Arg<'s, L = ()> {
    nan_wins: bool,
    options: Options<'s, (), L>,
}

shared_options!(Arg { nan_wins });

impl<L> Arg<'_, L> {
    /// Takes a segment's first NaN, if it has any, as NumPy does.
    pub fn nan_wins(self) -> Self {
        Self { nan_wins: true, ..self }
    }

    /// As [`segmented_argmax`].
    pub fn max<K: Key, I: Index>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
        indices: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(Order::Descending, stream, segments, keys, indices)
    }

    /// As [`segmented_argmin`].
    pub fn min<K: Key, I: Index>(
        &mut self,
        stream: &Stream,
        segments: Segments,
        keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
        indices: &mut DeviceSlice<I>,
    ) -> Result<()> {
        self.run(Order::Ascending, stream, segments, keys, indices)
    }

    /// The scratch for `len` keys in any segments. No device is needed.
    pub fn layout<K: Key>(&self, len: usize, arch: &Arch) -> Result<Layout> {
        self.reduction::<K, u64>(Order::Ascending).layout(len, arch)
    }

    fn reduction<K: Key, I: Index>(&self, order: Order) -> Reduction<'static> {
        let state = State::Arg(hipprim_arg_order {
            order: order.of::<K>().number_order(),
            nan_wins: (self.nan_wins && K::INFINITY_BITS != 0).into(),
            index_bytes: size_of::<I>() as u32,
        });
        let reducer = Binding { state, ..Binding::built_in(K::BITS_ORDER, [0; 2]) };
        Reduction { reducer, item_bytes: size_of::<K>(), fold_bytes: ranked_bytes(size_of::<K>()) }
    }

    fn run<K: Key, I: Index>(
        &self,
        order: Order,
        stream: &Stream,
        segments: Segments,
        keys: &(impl Input<Arg<'static>, Item = K> + ?Sized),
        indices: &mut DeviceSlice<I>,
    ) -> Result<()> {
        let keys = keys.source()?;
        IndexType::of::<I>()
            .check_holds(segments.longest(keys.len).unwrap_or(usize::MAX).min(keys.len))?;
        let name = match order {
            Order::Ascending => segments.call_name("argmin", "segmented_argmin"),
            Order::Descending => segments.call_name("argmax", "segmented_argmax"),
        };
        let (operands, of_arrays) =
            ((("keys", &keys), ("indices", indices.span())), self.reduction::<K, I>(order));
        let reduction = Reduction { reducer: keys.read_by(of_arrays.reducer), ..of_arrays };
        // SAFETY: the reducer is for keys and indices of these sizes.
        unsafe { reduction.run(&self.options, stream, name, segments, operands, None) }
    }
}
