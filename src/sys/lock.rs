//! Locking a mutex, whatever has happened to its last holder.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What our locks guard is whole at any moment, so a panic elsewhere cannot have spoilt it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
