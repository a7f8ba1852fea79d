//! Prints a sort by the header's comparator, and a sort and a running maximum with a NaN.

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct F;

// SAFETY: the C++ only compares integers.
unsafe impl hipprim::Functor for F {}

hipprim::include_functors!();

fn main() -> hipprim::Result<()> {
    let stream = hipprim::Device::preferred()?.stream()?;
    let (mut keys, mut floats) =
        (stream.upload(&[2u64, 3, 1])?, stream.upload(&[f32::NAN, 2.0, 1.0])?);
    let (one_segment, mut greatest) = (stream.zeros::<u8>(3)?, stream.zeros(3)?);
    hipprim::MergeSort::new().order(F).keys(&stream, &mut keys)?;
    hipprim::merge_sort(&stream, &mut floats)?;
    hipprim::inclusive_scan_by_key(
        &stream,
        &one_segment,
        &floats,
        &mut greatest,
        hipprim::op::Max,
    )?;
    println!("{:?} {:?} {:?}", keys.to_vec()?, floats.to_vec()?, greatest.to_vec()?);
    Ok(())
}
