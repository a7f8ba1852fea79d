//! A shared library that uses two crates, each with a comparator named `Order`.

/// Returns 0 if each sorted its own way.
#[unsafe(no_mangle)]
pub extern "C" fn sort_both_ways() -> i32 {
    let stream = hipprim::Device::preferred().unwrap().stream().unwrap();
    let mut keys = stream.upload(&[2u32, 3, 1]).unwrap();
    up::sort(&stream, &mut keys).unwrap();
    let rising = keys.to_vec().unwrap();
    down::sort(&stream, &mut keys).unwrap();
    i32::from((rising, keys.to_vec().unwrap()) != (vec![1, 2, 3], vec![3, 2, 1]))
}
