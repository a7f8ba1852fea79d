//! Gives a call its scratch: the caller's, once checked, or else the stream's.

use std::ffi::c_void;
use std::ptr;

use crate::runtime::{Call, Operand, Span};
use crate::{Error, Layout, Result, Stream};

/// Memory that is laid out as `layout` says.
#[derive(Clone, Copy)]
pub(crate) struct Scratch<'a> {
    pub(crate) base: *mut c_void,
    pub(crate) layout: &'a Layout,
}

impl Scratch<'_> {
    /// Null if the layout has no such part, as happens when it is empty.
    pub(crate) fn part(&self, name: &str) -> *mut c_void {
        let part = self.layout.parts().iter().find(|part| part.name == name);
        part.map_or(ptr::null_mut(), |part| self.base.wrapping_byte_add(part.offset))
    }
}

/// Runs `work` in a call on `operands`, with `own` scratch if there is any.
pub(crate) fn call_with_scratch(
    stream: &Stream,
    operands: &[Operand],
    own: Option<&Span>,
    layout: &Layout,
    work: impl FnOnce(&Call, Scratch) -> Result<()>,
) -> Result<()> {
    let Some(own) = own else {
        return stream.call(operands, |call| {
            call.with_stream_scratch(layout.size(), |base| work(call, Scratch { base, layout }))
        });
    };
    if own.len < layout.size() {
        return Err(Error::ScratchTooSmall { given: own.len, needed: layout.size() });
    }
    if !own.address.addr().is_multiple_of(layout.alignment()) {
        return Err(Error::ScratchMisaligned {
            address: own.address.addr(),
            alignment: layout.alignment(),
        });
    }
    stream.call(&[operands, &[("scratch", own)]].concat(), |call| {
        work(call, Scratch { base: own.address, layout })
    })
}
