//! Makes MPI's calls fail, one at a time, through the profiling interface that every MPI has.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use hipprim::op;
use hipprim_mpi::mpi::ffi::{self, MPI_Comm, MPI_Datatype, MPI_Info, MPI_Op};
use hipprim_mpi::{Result, Sort};

use crate::Rank;

thread_local! {
    /// The call that is to fail, and how many of its kind are to succeed first.
    static PLANNED: Cell<Option<(&'static str, usize)>> = const { Cell::new(None) };
}

fn is_due(call: &str) -> bool {
    let Some((name, before)) = PLANNED.get().filter(|&(name, _)| name == call) else {
        return false;
    };
    PLANNED.set(before.checked_sub(1).map(|before| (name, before)));
    before == 0
}

/// Each does its work, so that the other ranks go on, and then may return an error.
macro_rules! intercept {
    ($($call:ident => $real:ident($($name:ident: $of:ty),*);)*) => {
        const CALLS: &[&str] = &[$(stringify!($call)),*];
        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $call($($name: $of),*) -> c_int {
                // SAFETY: these are the arguments of the call that it stands in for.
                let code = unsafe { ffi::$real($($name),*) };
                if is_due(stringify!($call)) { ffi::MPI_ERR_OTHER as c_int } else { code }
            }
        )*
    };
}

type In = *const c_void;
type Out = *mut c_void;
type Numbers = *const c_int;

intercept! {
    MPI_Comm_dup => PMPI_Comm_dup(a: MPI_Comm, b: *mut MPI_Comm);
    MPI_Comm_split_type => PMPI_Comm_split_type(a: MPI_Comm, b: c_int, c: c_int, d: MPI_Info, e: *mut MPI_Comm);
    MPI_Comm_free => PMPI_Comm_free(a: *mut MPI_Comm);
    MPI_Allgather => PMPI_Allgather(a: In, b: c_int, c: MPI_Datatype, d: Out, e: c_int, f: MPI_Datatype, g: MPI_Comm);
    MPI_Allreduce => PMPI_Allreduce(a: In, b: Out, c: c_int, d: MPI_Datatype, e: MPI_Op, f: MPI_Comm);
    MPI_Exscan => PMPI_Exscan(a: In, b: Out, c: c_int, d: MPI_Datatype, e: MPI_Op, f: MPI_Comm);
    MPI_Alltoall => PMPI_Alltoall(a: In, b: c_int, c: MPI_Datatype, d: Out, e: c_int, f: MPI_Datatype, g: MPI_Comm);
    MPI_Alltoallv => PMPI_Alltoallv(a: In, b: Numbers, c: Numbers, d: MPI_Datatype, e: Out, f: Numbers, g: Numbers, h: MPI_Datatype, i: MPI_Comm);
}

pub fn no_error_of_mpis_passes_as_success(here: &Rank) {
    let Rank { world, stream, .. } = here;
    let originals = Vec::from_iter((0..6).map(|at| (7 * at + here.rank as u32) % 11));
    let every_call = || -> Result<()> {
        let [mut keys, mut values] = [(); 2].map(|()| stream.upload(&originals).unwrap());
        hipprim_mpi::device_for_rank(world)?;
        hipprim_mpi::inclusive_scan_by_key(world, stream, &keys, &keys, &mut values, op::Max)?;
        stream.copy(&keys, &mut values).unwrap();
        let sorted = Sort::new().chunk_bytes(12).pairs(world, stream, &mut keys, &mut values);
        assert_eq!(keys.to_vec(), values.to_vec(), "each value stays beside its key");
        sorted
    };
    for &call in CALLS {
        // The ranks agree through this one, so it can be survived only if it fails on all of them.
        let fails_here = call == "MPI_Allreduce" || here.rank + 1 == here.size;
        let mut failures = 0;
        loop {
            PLANNED.set(fails_here.then_some((call, failures)));
            let (result, is_unspent) = (every_call(), PLANNED.take().is_some());
            let Err(error) = result else {
                assert!(is_unspent || !fails_here, "{call} failed unnoticed");
                break;
            };
            assert!(error.to_string().contains(&format!("{call} failed")), "{error}");
            failures += 1;
        }
        assert!(failures > 0 || here.size == 1, "{call} is never made");
    }
}
