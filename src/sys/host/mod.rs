//! The host's runtime calls. Its work is done by the time a launch returns, so streams hold nothing.

mod block;
mod grid;
mod stacks;

use std::ffi::{c_char, c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

pub(crate) use grid::run_grid;

use self::grid::OUT_OF_MEMORY;
use super::abi::{hipprim_device_before, hipprim_device_info, hipprim_runtime};
use crate::sys::alignment::ALLOCATION_ALIGNMENT;

/// A stream's handle is only a number, by which its faults are kept apart from other streams'.
static NEXT_STREAM: AtomicUsize = AtomicUsize::new(1);

/// Defines each call, and the table of them all. Each returns success unless it returns early.
macro_rules! runtime {
    ($(fn $name:ident($($parameter:tt)*) $body:block)*) => {
        $(
            #[allow(unused_unsafe)]
            unsafe extern "C" fn $name($($parameter)*) -> c_int {
                // SAFETY: callers keep the contract of the GPU runtimes: pointers are valid for the
                // sizes given, and handles come from the matching call and are not yet destroyed.
                unsafe { $body }
                0
            }
        )*

        pub(crate) const RUNTIME: hipprim_runtime =
            hipprim_runtime {
                out_of_memory: OUT_OF_MEMORY,
                describe: Some(describe),
                $($name: Some($name),)*
                version: None,
                load_code: None,
                find_kernel: None,
                launch_kernel: None,
            };
    };
}

runtime! {
    fn device_count(count: *mut c_int) { *count = 1; }

    fn device_info(_device: c_int, info: *mut hipprim_device_info) {
        libc::strcpy((*info).name.as_mut_ptr(), c"CPU".as_ptr());
        libc::strcpy((*info).arch.as_mut_ptr(), c"host".as_ptr());
        (*info).memory_bytes = (libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE)) as u64;
        (*info).multiprocessors = *grid::CORES as u32;
    }

    fn enter_device(_device: c_int, _before: *mut hipprim_device_before) {}

    fn leave_device(_before: *const hipprim_device_before) {}

    fn allocate(memory: *mut *mut c_void, bytes: usize) {
        if libc::posix_memalign(memory, ALLOCATION_ALIGNMENT, bytes) != 0 {
            return OUT_OF_MEMORY;
        }
    }

    fn release(memory: *mut c_void) { libc::free(memory); }

    fn allocate_pinned(memory: *mut *mut c_void, bytes: usize) {
        if allocate(memory, bytes) != 0 {
            return OUT_OF_MEMORY;
        }
    }

    fn release_pinned(memory: *mut c_void) { libc::free(memory); }

    fn copy(to: *mut c_void, from: *const c_void, bytes: usize, _stream: *mut c_void) { to.copy_from(from, bytes); }

    fn clear(memory: *mut c_void, bytes: usize, _stream: *mut c_void) { memory.write_bytes(0, bytes); }

    fn stream_create(stream: *mut *mut c_void) { *stream = ptr::without_provenance_mut(NEXT_STREAM.fetch_add(1, Ordering::Relaxed)); }

    fn stream_destroy(_stream: *mut c_void) {}

    fn stream_synchronize(_stream: *mut c_void) {}

    fn stream_is_capturing(_stream: *mut c_void, capturing: *mut c_int) { *capturing = 0; }

    fn stream_wait(_stream: *mut c_void, _event: *mut c_void) {}

    fn event_create(event: *mut *mut c_void, _timed: c_int) { *event = Box::into_raw(Box::new(Instant::now())).cast(); }

    fn event_destroy(event: *mut c_void) { drop(Box::from_raw(event.cast::<Instant>())); }

    fn event_record(event: *mut c_void, _stream: *mut c_void) { *event.cast() = Instant::now(); }

    fn event_synchronize(_event: *mut c_void) {}

    fn event_elapsed(milliseconds: *mut f32, start: *mut c_void, end: *mut c_void) {
        *milliseconds = (*end.cast::<Instant>() - *start.cast::<Instant>()).as_secs_f32() * 1e3;
    }
}

extern "C" fn describe(_code: c_int) -> *const c_char {
    c"out of memory".as_ptr()
}
