//! SQL's `SELECT name ORDER BY name`, in two calls. It sorts its arguments.

use hipprim::{Buffer, Column, Device, DeviceSlice, Order, Result};

fn order_by(
    offsets: &DeviceSlice<u32>,
    bytes: &DeviceSlice<u8>,
) -> Result<(Buffer<u32>, Buffer<u8>)> {
    let (stream, column) = (bytes.stream(), Column::strings(offsets, bytes, Order::Ascending));
    let mut rows = stream.buffer::<u32>(offsets.len() - 1)?;
    hipprim::argsort_columns(stream, &[column], &mut rows)?;
    hipprim::gather_strings(stream, offsets, bytes, &rows)
}

fn sorted(names: &[String]) -> Result<Vec<String>> {
    let (stream, mut offsets) = (Device::preferred()?.stream()?, vec![0]);
    names.iter().for_each(|name| offsets.push(offsets[offsets.len() - 1] + name.len() as u32));
    let (offsets, bytes) =
        order_by(&stream.upload(&offsets)?, &stream.upload(names.concat().as_bytes())?)?;
    let bytes = bytes.to_vec()?;
    let name = |ends: &[u32]| {
        String::from_utf8_lossy(&bytes[ends[0] as usize..ends[1] as usize]).into_owned()
    };
    Ok(offsets.to_vec()?.windows(2).map(name).collect())
}

fn main() -> Result<()> {
    sorted(&Vec::from_iter(std::env::args().skip(1)))?.iter().for_each(|name| println!("{name}"));
    Ok(())
}

#[test]
fn it_equals_rusts_sort() {
    let mut names = Vec::from_iter(
        (0..700).map(|number| format!("{}é", number * 7919 % 1000).repeat(number % 4)),
    );
    let found = sorted(&names).unwrap();
    names.sort();
    assert_eq!(found, names);
}
