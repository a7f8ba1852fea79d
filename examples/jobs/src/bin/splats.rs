//! Lists the splats that cover each tile of a screen, nearest first, in five calls that do not wait.

use hipprim::{
    Buffer, Device, DeviceSlice, Expand, Result, Search, Segments, Sort, Transform, map, op, table,
};
use jobs::gpu::{self, Screen, Splat};

const SCREEN: Screen = Screen { tiles_across: 16 };
const TILES: u64 = 16 * 9;

/// Returns each tile's offset, and the lists. They have `room` places together: a frame that needs more is
/// an error at the next wait. `tile_keys` has each tile's first key, and then the end.
fn bin(
    splats: &DeviceSlice<Splat>,
    tile_keys: &DeviceSlice<u64>,
    room: usize,
) -> Result<[Buffer<u32>; 2]> {
    let stream = splats.stream();
    let mut offsets = stream.zeros(splats.len() + 1)?;
    hipprim::inclusive_scan(
        stream,
        &map((splats,), gpu::Area),
        &mut offsets.slice_mut(1..),
        op::Sum,
    )?;
    let count = offsets.slice(splats.len()..);

    let (mut lists, mut ranks, mut keys) =
        (stream.buffer(room)?, stream.buffer(room)?, stream.buffer(room)?);
    Expand::new().with_ranks(stream, Segments::from_offsets(&offsets), &mut lists, &mut ranks)?;
    Transform::new().len_from(&count).store(
        stream,
        &map((&lists, &ranks, table(splats)), SCREEN),
        &mut keys,
    )?;
    Sort::new().len_from(&count).pairs(stream, &mut keys, &mut lists)?;

    let mut tile_offsets = stream.buffer(tile_keys.len())?;
    Search::new().keys_len_from(&count).lower_bound(stream, &keys, tile_keys, &mut tile_offsets)?;
    Ok([tile_offsets, lists])
}

fn scene(len: usize) -> Vec<Splat> {
    let mut rng = fastrand::Rng::with_seed(1);
    let splat = |_| Splat {
        left: rng.u16(..13),
        top: rng.u16(..6),
        width: rng.u16(..5),
        height: rng.u16(..5),
        depth: rng.f32(),
    };
    (0..len).map(splat).collect()
}

fn lists_of(splats: &[Splat]) -> Result<Vec<Vec<u32>>> {
    let stream = Device::preferred()?.stream()?;
    let tile_keys = stream.upload(&Vec::from_iter((0..=TILES).map(|tile| tile << 32)))?;
    let [offsets, lists] = bin(&stream.upload(splats)?, &tile_keys, 8 * splats.len())?;
    let lists = lists.to_vec()?;
    Ok(offsets
        .to_vec()?
        .windows(2)
        .map(|ends| lists[ends[0] as usize..ends[1] as usize].to_vec())
        .collect())
}

fn main() -> Result<()> {
    println!("the first tile draws {:?}", lists_of(&scene(1000))?[0]);
    Ok(())
}

#[test]
fn it_equals_testing_each_splat_on_each_tile() {
    let splats = scene(900);
    for (list, tile) in lists_of(&splats).unwrap().into_iter().zip(0u16..) {
        let mut expected = Vec::from_iter((0..900).filter(|&number: &u32| {
            let Splat { left, top, width, height, .. } = splats[number as usize];
            (left..left + width).contains(&(tile % 16))
                && (top..top + height).contains(&(tile / 16))
        }));
        expected.sort_by(|&a, &b| splats[a as usize].depth.total_cmp(&splats[b as usize].depth));
        assert_eq!(list, expected);
    }
}
