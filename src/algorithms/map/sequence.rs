//! Counting from 0.

use hipprim_config::algorithms::map::sequence::SEQUENCE;

use crate::error::Result;
use crate::runtime::call::Call;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{hipprim_indices, hipprim_sequence_params};
use crate::types::binding::Binding;
use crate::types::index::{Index, IndexType, indices_of};
use crate::types::length::Length;

/// Writes 0, 1, 2 and so on.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let mut indices = stream.buffer::<u32>(4)?;
/// hipprim::sequence(&stream, &mut indices)?;
/// assert_eq!(indices.to_vec()?, [0, 1, 2, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn sequence<I: Index>(stream: &Stream, indices: &mut DeviceSlice<I>) -> Result<()> {
    IndexType::of::<I>().check_holds(indices.len())?;
    let (output, length) = (indices_of(indices), Length::exactly(indices.len()));
    // SAFETY: the indices are borrowed mutably.
    stream.call("sequence", &[("indices", indices.span())], |call| unsafe {
        launch_sequence(call, output, length)
    })
}

/// # Safety
///
/// The call must be free to write `length` items of `output`.
pub(crate) unsafe fn launch_sequence(
    call: &Call,
    output: hipprim_indices,
    length: Length,
) -> Result<()> {
    let params = hipprim_sequence_params { output, length: length.0 };
    // SAFETY: passed on to the caller.
    unsafe { call.launch_each(&Binding::none(), SEQUENCE, length.most(), &params) }
}
