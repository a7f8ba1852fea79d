//! Every call that we make to MPI. The `mpi` crate drops their return codes, which matter once a
//! program has set `MPI_ERRORS_RETURN`, so these go to MPI itself and check each one.

use std::ffi::{c_int, c_void};

use hipprim::bytemuck::{self, Pod};
use mpi::ffi;
use mpi::traits::Communicator;

use crate::error::{Error, Result};

/// Makes an MPI call, and turns its code into an error.
macro_rules! checked {
    ($call:ident($($argument:expr),* $(,)?)) => {
        check(stringify!($call), ffi::$call($($argument),*))
    };
}

fn check(call: &'static str, code: c_int) -> Result<()> {
    if code == ffi::MPI_SUCCESS as c_int {
        return Ok(());
    }
    let (mut text, mut len) = (vec![0u8; ffi::MPI_MAX_ERROR_STRING as usize], 0);
    // SAFETY: the text has the room that MPI asks for. If this fails too, the message is empty.
    unsafe { ffi::MPI_Error_string(code, text.as_mut_ptr().cast(), &mut len) };
    text.truncate(len as usize);
    Err(Error::Mpi { call, code, message: String::from_utf8_lossy(&text).into_owned() })
}

fn count(len: usize) -> c_int {
    c_int::try_from(len).expect("only items travel in messages that could be long")
}

/// One side of an all-to-all exchange of bytes, with a count and a start for each rank.
pub(crate) struct Pieces {
    pub(crate) bytes: *mut c_void,
    pub(crate) counts: Vec<c_int>,
    pub(crate) starts: Vec<c_int>,
}

/// A communicator that is alive. The collectives return what happened on this rank alone.
pub(crate) struct Ranks {
    handle: ffi::MPI_Comm,
    pub(crate) own: usize,
    pub(crate) size: usize,
}

impl Ranks {
    /// The result must not outlive `world`.
    pub(crate) fn of(world: &impl Communicator) -> Result<Self> {
        let mut has_two_groups = 0;
        // SAFETY: the communicator is alive, and the pointer is to a local.
        unsafe { checked!(MPI_Comm_test_inter(world.as_raw(), &mut has_two_groups))? };
        if has_two_groups != 0 { Err(Error::Intercommunicator) } else { Self::new(world.as_raw()) }
    }

    fn new(handle: ffi::MPI_Comm) -> Result<Self> {
        let (mut own, mut size) = (0, 0);
        // SAFETY: the communicator is alive, and the pointers are to locals.
        unsafe {
            checked!(MPI_Comm_rank(handle, &mut own))?;
            checked!(MPI_Comm_size(handle, &mut size))?;
        }
        Ok(Self { handle, own: own as usize, size: size as usize })
    }

    pub(crate) fn duplicate(&self) -> Result<Self> {
        let mut handle = self.handle;
        // SAFETY: the pointer is to a local.
        unsafe { checked!(MPI_Comm_dup(self.handle, &mut handle))? };
        Self::new(handle)
    }

    /// The ranks that run on the same node as this one.
    pub(crate) fn on_node(&self) -> Result<Self> {
        let mut handle = self.handle;
        // SAFETY: the pointer is to a local, and the constants are MPI's own.
        unsafe {
            let (by_node, no_hints) = (ffi::RSMPI_COMM_TYPE_SHARED, ffi::RSMPI_INFO_NULL);
            checked!(MPI_Comm_split_type(self.handle, by_node, 0, no_hints, &mut handle))?;
        }
        Self::new(handle)
    }

    /// For one that [`duplicate`](Self::duplicate) or [`on_node`](Self::on_node) has made.
    pub(crate) fn free(mut self) -> Result<()> {
        // SAFETY: this is its only handle.
        unsafe { checked!(MPI_Comm_free(&mut self.handle)) }
    }

    /// Returns the item that each rank has given, in rank order.
    pub(crate) fn gather<T: Pod>(&self, own: T) -> Result<Vec<T>> {
        let (mut all, bytes) = (vec![T::zeroed(); self.size], count(size_of::<T>()));
        let (from, to) = (bytemuck::bytes_of(&own).as_ptr().cast(), all.as_mut_ptr().cast());
        // SAFETY: there is room for each rank's bytes.
        unsafe {
            let byte = ffi::RSMPI_UINT8_T;
            checked!(MPI_Allgather(from, bytes, byte, to, bytes, byte, self.handle)).map(|()| all)
        }
    }

    /// The text of the rank `root`.
    pub(crate) fn text_of(&self, root: usize, own: &str) -> Result<String> {
        let share = |bytes: &mut [u8]| {
            let (buffer, len) = (bytes.as_mut_ptr().cast(), count(bytes.len()));
            // SAFETY: the buffer has that many bytes.
            unsafe {
                checked!(MPI_Bcast(buffer, len, ffi::RSMPI_UINT8_T, count(root), self.handle))
            }
        };
        let (mut len, mut text) = (own.len(), own.as_bytes().to_vec());
        share(bytemuck::bytes_of_mut(&mut len))?;
        text.resize(len, 0);
        share(&mut text).map(|()| String::from_utf8_lossy(&text).into_owned())
    }

    pub(crate) fn least(&self, own: usize) -> Result<usize> {
        // SAFETY: a `usize` is a `uint64_t` wherever hipprim builds.
        unsafe { Ok(self.reduce(&[own], 1, ffi::RSMPI_UINT64_T, ffi::RSMPI_MIN)?[0]) }
    }

    pub(crate) fn sums(&self, own: &[usize]) -> Result<Vec<usize>> {
        // SAFETY: as in `least`.
        unsafe { self.reduce(own, own.len(), ffi::RSMPI_UINT64_T, ffi::RSMPI_SUM) }
    }

    /// Each bit is set if it is on any rank.
    pub(crate) fn overlaid<T: Pod>(&self, own: &[T]) -> Result<Vec<T>> {
        // SAFETY: the items are that many bytes.
        unsafe { self.reduce(own, size_of_val(own), ffi::RSMPI_UINT8_T, ffi::RSMPI_BOR) }
    }

    /// # Safety
    ///
    /// `own` must be `len` items of `datatype`.
    unsafe fn reduce<T: Pod>(
        &self,
        own: &[T],
        len: usize,
        datatype: ffi::MPI_Datatype,
        op: ffi::MPI_Op,
    ) -> Result<Vec<T>> {
        let mut all = own.to_vec();
        let (from, to) = (own.as_ptr().cast(), all.as_mut_ptr().cast());
        // SAFETY: passed on to the caller.
        unsafe {
            checked!(MPI_Allreduce(from, to, count(len), datatype, op, self.handle)).map(|()| all)
        }
    }

    /// The sums over the ranks before this one.
    pub(crate) fn sums_before(&self, own: &[usize]) -> Result<Vec<usize>> {
        let mut sums = vec![0; own.len()];
        let (from, to, len) = (own.as_ptr().cast(), sums.as_mut_ptr().cast(), count(own.len()));
        // SAFETY: both have that many numbers, of the type in `least`.
        unsafe {
            checked!(MPI_Exscan(from, to, len, ffi::RSMPI_UINT64_T, ffi::RSMPI_SUM, self.handle))?
        };
        // MPI leaves the first rank's undefined.
        Ok(if self.own == 0 { vec![0; own.len()] } else { sums })
    }

    /// Sends each rank its number, and returns those that came.
    pub(crate) fn swap_numbers(&self, for_each: &[usize]) -> Result<Vec<usize>> {
        let mut from_each = vec![0; self.size];
        let (from, to) = (for_each[..self.size].as_ptr().cast(), from_each.as_mut_ptr().cast());
        // SAFETY: both have a number for each rank, of the type in `least`.
        unsafe {
            let number = ffi::RSMPI_UINT64_T;
            checked!(MPI_Alltoall(from, 1, number, to, 1, number, self.handle)).map(|()| from_each)
        }
    }

    /// # Safety
    ///
    /// MPI must be free to read the pieces `sent`, and to write those `received`.
    pub(crate) unsafe fn swap_bytes(&self, sent: &Pieces, received: &Pieces) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe {
            checked!(MPI_Alltoallv(
                sent.bytes,
                sent.counts.as_ptr(),
                sent.starts.as_ptr(),
                ffi::RSMPI_UINT8_T,
                received.bytes,
                received.counts.as_ptr(),
                received.starts.as_ptr(),
                ffi::RSMPI_UINT8_T,
                self.handle,
            ))
        }
    }
}
