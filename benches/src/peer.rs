//! Calls into rocPRIM and CUB. `peers/peer.h` is the other side.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use hipprim::{Backend, Buffer, DeviceSlice, Stream};

/// The arrays of a call. Merge sorts may have their input as their output, and for CUB must.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Arrays {
    pub keys_in: *const c_void,
    pub keys_out: *mut c_void,
    pub values_in: *const c_void,
    pub values_out: *mut c_void,
    /// If this points to an item in host memory, a scan is exclusive and starts from it.
    pub init: *const c_void,
    pub len: usize,
    /// The length of a second input.
    pub other_len: usize,
    /// Takes the number of outputs.
    pub count: *mut c_void,
}

impl Arrays {
    pub const NONE: Self = Self {
        keys_in: ptr::null(),
        keys_out: ptr::null_mut(),
        values_in: ptr::null(),
        values_out: ptr::null_mut(),
        init: ptr::null(),
        len: 0,
        other_len: 0,
        count: ptr::null_mut(),
    };
}

#[repr(C)]
struct Call {
    scratch: *mut c_void,
    scratch_bytes: usize,
    arrays: Arrays,
    stream: *mut c_void,
}

type Function = unsafe extern "C" fn(*mut Call) -> c_int;
type Find = unsafe extern "C" fn(*const c_char) -> Option<Function>;

fn find(backend: Backend, name: &str) -> Option<Function> {
    unsafe extern "C" {
        #[cfg(all(feature = "rocm", not(feature = "no-rocprim")))]
        fn hipprim_rocm_peer_find(name: *const c_char) -> Option<Function>;
        #[cfg(feature = "cuda")]
        fn hipprim_cuda_peer_find(name: *const c_char) -> Option<Function>;
    }
    let find: Option<Find> = match backend {
        #[cfg(all(feature = "rocm", not(feature = "no-rocprim")))]
        Backend::Rocm => Some(hipprim_rocm_peer_find),
        #[cfg(feature = "cuda")]
        Backend::Cuda => Some(hipprim_cuda_peer_find),
        _ => None,
    };
    // SAFETY: it only reads the string.
    unsafe { find?(CString::new(name).ok()?.as_ptr()) }
}

pub fn exists(backend: Backend, name: &str) -> bool {
    find(backend, name).is_some()
}

/// One of the peer's calls, with its scratch already allocated.
pub struct Peer {
    function: Function,
    arrays: Arrays,
    scratch: Buffer<u8>,
}

impl Peer {
    /// `None` if this back end's peer has no call of that name.
    ///
    /// # Safety
    ///
    /// `arrays` must have the types that `name` says, belong to `stream`, and outlive the runs.
    pub unsafe fn new(stream: &Stream, name: &str, arrays: Arrays) -> Result<Option<Self>> {
        let Some(function) = find(stream.device().backend(), name) else { return Ok(None) };
        ensure!(
            stream.device().ordinal() == 0,
            "the peers run on device 0; pick another with HIP_VISIBLE_DEVICES or CUDA_VISIBLE_DEVICES"
        );
        let mut query =
            Call { scratch: ptr::null_mut(), scratch_bytes: 0, arrays, stream: stream.as_raw() };
        // SAFETY: with no scratch it only writes the size.
        ensure!(unsafe { function(&mut query) } == 0, "the peer's {name} cannot size its scratch");
        // rocPRIM 5.3's merge writes up to a block of words past the size that it asks for.
        let spare_bytes = 4096;
        let scratch = stream.zeros(query.scratch_bytes + spare_bytes)?;
        Ok(Some(Self { function, arrays, scratch }))
    }

    pub fn run(&mut self) -> Result<()> {
        let (scratch_bytes, stream) = (self.scratch.len(), self.scratch.stream().as_raw());
        let mut call =
            Call { scratch: self.scratch.as_mut_ptr(), scratch_bytes, arrays: self.arrays, stream };
        // SAFETY: `new`'s caller vouches for the arrays, and the scratch has the size asked for.
        let code = unsafe { (self.function)(&mut call) };
        ensure!(code == 0, "the peer failed with code {code}");
        Ok(())
    }
}

/// Compares on the GPU if there is one: a download would take longer than all the timing.
pub fn same_bytes<T: Pod>(a: &DeviceSlice<T>, b: &DeviceSlice<T>) -> Result<bool> {
    let bytes = a.len() * size_of::<T>();
    ensure!(
        a.len() == b.len() && bytes.is_multiple_of(4),
        "only equal numbers of whole words can be compared"
    );
    let Some(compare) = find(a.stream().device().backend(), "compare") else {
        return Ok(bytes == 0
            || bytemuck::cast_slice::<T, u8>(&a.to_vec()?)
                == bytemuck::cast_slice::<T, u8>(&b.to_vec()?));
    };
    let arrays = Arrays {
        keys_in: a.as_ptr(),
        keys_out: b.as_ptr().cast_mut(),
        len: bytes / 4,
        ..Arrays::NONE
    };
    let mut differs = Peer { function: compare, arrays, scratch: a.stream().zeros(4)? };
    differs.run()?;
    Ok(differs.scratch.to_vec()? == [0; 4])
}
