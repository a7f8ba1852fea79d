//! The one-line calls that return buffers whose length only the GPU knows.

use bytemuck::Pod;

use crate::error::{Error, Result};
use crate::runtime::buffer::Buffer;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;

/// One buffer, or two of equal length.
pub(crate) trait Outputs: Sized {
    fn new(stream: &Stream, len: usize) -> Result<Self>;

    fn cut_to(self, len: usize) -> Result<Self>;
}

impl<T: Pod> Outputs for Buffer<T> {
    fn new(stream: &Stream, len: usize) -> Result<Self> {
        stream.buffer(len)
    }

    fn cut_to(self, len: usize) -> Result<Self> {
        self.cut_to(len)
    }
}

impl<A: Outputs, B: Outputs> Outputs for (A, B) {
    fn new(stream: &Stream, len: usize) -> Result<Self> {
        Ok((A::new(stream, len)?, B::new(stream, len)?))
    }

    fn cut_to(self, len: usize) -> Result<Self> {
        Ok((self.0.cut_to(len)?, self.1.cut_to(len)?))
    }
}

/// `call` fills the outputs as far as they have room, and leaves a count of at most `most`. The outputs
/// need `extra` items more than that.
///
/// It runs once, with room for the worst case. If memory is too short for that, it runs twice: first
/// with no room, for the count alone.
pub(crate) fn with_exact_outputs<T: Outputs>(
    stream: &Stream,
    [most, extra]: [usize; 2],
    call: impl Fn(&mut T, &mut DeviceSlice<u64>) -> Result<()>,
) -> Result<T> {
    let mut count = stream.buffer(1)?;
    let mut run = |room| {
        let mut outputs = T::new(stream, room)?;
        call(&mut outputs, &mut count)?;
        Ok((outputs, count.to_vec()?[0] as usize + extra))
    };
    match run(most.saturating_add(extra)).and_then(|(outputs, len)| outputs.cut_to(len)) {
        Err(Error::OutOfMemory { .. }) => {
            let (_, len) = run(0)?;
            Ok(run(len)?.0)
        }
        done => done,
    }
}

#[cfg(all(test, feature = "host"))]
#[test]
fn a_call_runs_twice_only_if_the_worst_case_has_no_room() {
    let stream = crate::Device::host().stream().unwrap();
    let rooms_for = |most| {
        let rooms = std::cell::RefCell::new(Vec::new());
        let output = with_exact_outputs(&stream, [most, 1], |output: &mut Buffer<u8>, count| {
            rooms.borrow_mut().push(output.len());
            count.copy_from_host(&[5])
        });
        assert_eq!(output.unwrap().len(), 6);
        rooms.into_inner()
    };
    assert_eq!(rooms_for(99), [100]);
    assert_eq!(rooms_for(1 << 60), [0, 6]);
}
