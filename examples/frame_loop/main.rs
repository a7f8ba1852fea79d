//! A renderer's loop: culls sprites, sorts the rest by depth, and finds each layer's range.

mod frame;

use frame::Frame;
use hipprim::{Device, Result};

const SPRITES: usize = 20_000;

fn main() -> Result<()> {
    let stream = Device::preferred()?.stream()?;
    let mut frame = Frame::new(&stream, SPRITES, &[0.0, 0.1, 0.5, f32::INFINITY])?;
    let (mut depths, mut is_visible) =
        (stream.pinned_zeros(SPRITES)?, stream.pinned_zeros(SPRITES)?);
    let (mut layer_starts, mut rng) = (stream.pinned_zeros(4)?, fastrand::Rng::with_seed(1));

    for number in 1..=3 {
        depths.as_mut_slice()?.fill_with(|| rng.f32());
        is_visible.as_mut_slice()?.fill_with(|| u8::from(rng.u8(..4) < number));
        frame.depths.copy_from_pinned(&depths, ..)?;
        frame.is_visible.copy_from_pinned(&is_visible, ..)?;
        frame.queue(&stream)?;
        // A real renderer would leave these on the GPU for its draw calls.
        frame.layer_starts.copy_to_pinned(&mut layer_starts, ..)?;
        println!("frame {number}: layers start at {:?}", layer_starts.as_slice()?);
    }
    Ok(())
}

#[test]
fn visible_sprites_come_nearest_first() {
    let stream = Device::preferred().unwrap().stream().unwrap();
    let mut frame = Frame::new(&stream, 4, &[0.0, 0.5, f32::INFINITY]).unwrap();
    frame.depths.copy_from_host(&[0.9, 0.1, 0.2, 0.6]).unwrap();
    frame.is_visible.copy_from_host(&[1, 0, 1, 1]).unwrap();
    frame.queue(&stream).unwrap();
    assert_eq!(frame.drawn.to_vec().unwrap()[..3], [2, 3, 0]);
    assert_eq!(frame.layer_starts.to_vec().unwrap(), [0, 1, 3]);
}
