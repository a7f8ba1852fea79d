//! A renderer's loop: culls sprites, sorts the rest by depth, and finds each layer's range.

use hipprim::{Device, Result};
use jobs::frame::Frame;
use jobs::gpu::Camera;

const SPRITES: usize = 20_000;

fn main() -> Result<()> {
    let (stream, mut rng) = (Device::preferred()?.stream()?, fastrand::Rng::with_seed(1));
    let mut frame = Frame::new(&stream, SPRITES, &[0.0, 0.1, 0.5, f32::INFINITY])?;
    frame
        .positions
        .copy_from_host(&Vec::from_iter((0..SPRITES).map(|_| [(); 3].map(|()| rng.f32()))))?;
    let mut layer_starts = stream.pinned_zeros(4)?;

    for number in 1..=3 {
        let camera =
            Camera { eye: [0.5, 0.5, 0.1 * number as f32], forward: [0.0, 0.6, 0.8], far: 0.6 };
        frame.queue(&stream, camera)?;
        // A real renderer would leave these on the GPU for its draw calls.
        frame.layer_starts.copy_to_pinned(&mut layer_starts, ..)?;
        println!("frame {number}: layers start at {:?}", layer_starts.as_slice()?);
    }
    Ok(())
}

#[test]
fn visible_sprites_come_nearest_first() {
    let stream = Device::preferred().unwrap().stream().unwrap();
    let mut frame = Frame::new(&stream, 5, &[0.0, 0.5, f32::INFINITY]).unwrap();
    frame.positions.copy_from_host(&[1.9, 0.5, 1.2, 1.6, 3.0].map(|z| [7.0, 7.0, z])).unwrap();
    frame
        .queue(&stream, Camera { eye: [0.0, 0.0, 1.0], forward: [0.0, 0.0, 1.0], far: 1.0 })
        .unwrap();
    assert_eq!(frame.drawn.to_vec().unwrap()[..3], [2, 3, 0]);
    assert_eq!(frame.layer_starts.to_vec().unwrap(), [0, 1, 3]);
}
