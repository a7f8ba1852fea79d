//! The compile-time check that a Rust type is laid out as its C++ twin is.

/// Fails the build unless `T` is laid out as its C++ twin is. `message` is completed with `T`'s figures.
pub const fn check_twin<T>(size: usize, align: usize, message: &str) {
    if size == size_of::<T>() && align == align_of::<T>() {
        return;
    }
    // A constant cannot format numbers, so they are written out here.
    let mut text = [0; 1024];
    let mut len = append(&mut text, 0, message.as_bytes());
    len = append_number(&mut text, len, size_of::<T>());
    len = append(&mut text, len, b" and alignment ");
    len = append_number(&mut text, len, align_of::<T>());
    match str::from_utf8(text.split_at(len).0) {
        Ok(text) => panic!("{}", text),
        Err(_) => unreachable!(),
    }
}

const fn append(text: &mut [u8], len: usize, more: &[u8]) -> usize {
    text.split_at_mut(len).1.split_at_mut(more.len()).0.copy_from_slice(more);
    len + more.len()
}

const fn append_number(text: &mut [u8], len: usize, number: usize) -> usize {
    let len = if number < 10 { len } else { append_number(text, len, number / 10) };
    append(text, len, &[b'0' + (number % 10) as u8])
}
