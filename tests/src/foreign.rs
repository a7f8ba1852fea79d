//! The GPU runtime as another library in the program would call it.

use std::ffi::{c_int, c_void};
use std::ptr;

use hipprim::{Backend, Stream};

type Handle = *mut c_void;

const STRICTEST_MODE: c_int = 0;

/// Declares a call that HIP and CUDA both have. The result panics on failure.
macro_rules! runtime_call {
    ($name:ident = $hip:ident | $cuda:ident ($($parameter:ident: $type:ty),*)) => {
        unsafe fn $name(backend: Backend, $($parameter: $type),*) {
            #[cfg(feature = "cuda")]
            unsafe extern "C" {
                fn $cuda($($parameter: $type),*) -> c_int;
            }
            let call: unsafe extern "C" fn($($type),*) -> c_int = match backend {
                // SAFETY: HIP declares it so. hipprim has loaded HIP, and never unloads it.
                #[cfg(feature = "rocm")]
                Backend::Rocm => unsafe {
                    *libloading::os::unix::Library::this().get(stringify!($hip)).unwrap()
                },
                #[cfg(feature = "cuda")]
                Backend::Cuda => $cuda,
                _ => panic!("this test needs a GPU; run it without HIPPRIM_DEVICE=host"),
            };
            // SAFETY: passed on to the caller.
            assert_eq!(unsafe { call($($parameter),*) }, 0, stringify!($name));
        }
    };
}

runtime_call!(begin_capture = hipStreamBeginCapture | cudaStreamBeginCapture(stream: Handle, mode: c_int));
runtime_call!(end_capture = hipStreamEndCapture | cudaStreamEndCapture(stream: Handle, graph: *mut Handle));
runtime_call!(instantiate = hipGraphInstantiateWithFlags | cudaGraphInstantiateWithFlags(exec: *mut Handle, graph: Handle, flags: u64));
runtime_call!(launch = hipGraphLaunch | cudaGraphLaunch(exec: Handle, stream: Handle));
runtime_call!(create_stream = hipStreamCreateWithFlags | cudaStreamCreateWithFlags(stream: *mut Handle, flags: u32));
runtime_call!(memory_info = hipMemGetInfo | cudaMemGetInfo(free: *mut usize, total: *mut usize));
runtime_call!(get_device = hipGetDevice | cudaGetDevice(device: *mut c_int));

/// Captures what `work` queues, and returns a function that replays it.
///
/// # Safety
///
/// The buffers that `work` uses must outlive the replays.
pub unsafe fn capture(stream: &Stream, work: impl FnOnce()) -> Box<dyn Fn()> {
    let (backend, mut graph, mut exec) =
        (stream.device().backend(), ptr::null_mut(), ptr::null_mut());
    // SAFETY: the stream is alive, and the pointers are to locals.
    unsafe {
        begin_capture(backend, stream.as_raw(), STRICTEST_MODE);
        work();
        end_capture(backend, stream.as_raw(), &mut graph);
        instantiate(backend, &mut exec, graph, 0);
    }
    let stream = stream.clone();
    // SAFETY: the caller keeps the buffers alive.
    Box::new(move || unsafe { launch(backend, exec, stream.as_raw()) })
}

/// Lends `work` a stream that hipprim has not seen, and that is never destroyed. It panics if `work`
/// spoils that stream's capture.
pub fn with_capturing_stream(backend: Backend, work: impl FnOnce(Handle)) {
    const NON_BLOCKING: u32 = 1;
    let (mut stream, mut graph) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the pointers are to locals.
    unsafe {
        create_stream(backend, &mut stream, NON_BLOCKING);
        begin_capture(backend, stream, STRICTEST_MODE);
        work(stream);
        end_capture(backend, stream, &mut graph);
    }
}

pub fn free_bytes(backend: Backend) -> usize {
    let (mut free, mut total) = (0, 0);
    // SAFETY: the pointers are to locals.
    unsafe { memory_info(backend, &mut free, &mut total) };
    free
}

pub fn current_device(backend: Backend) -> usize {
    let mut device = 0;
    // SAFETY: the pointer is to a local.
    unsafe { get_device(backend, &mut device) };
    device as usize
}
