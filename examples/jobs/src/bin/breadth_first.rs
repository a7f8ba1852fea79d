//! Finds each vertex's distance from the first. A step takes five calls that do not wait.

use hipprim::{
    Buffer, ByIndex, Device, DeviceSlice, Expand, Result, Segments, Transform, map, op, positions,
    table,
};
use jobs::gpu::{self, Level, UNREACHED};

/// The edges of vertex `v` lead to `targets[offsets[v]..offsets[v + 1]]`. Returns `levels` with the next added.
fn step(
    offsets: &DeviceSlice<u32>,
    targets: &DeviceSlice<u32>,
    levels: &DeviceSlice<u32>,
    level: Level,
) -> Result<Buffer<u32>> {
    let (stream, vertices, edges) = (levels.stream(), levels.len(), targets.len());
    let (degrees, mut followed) =
        (map((positions(vertices), levels, table(offsets)), level), stream.zeros(vertices + 1)?);
    hipprim::inclusive_scan(stream, &degrees, &mut followed.slice_mut(1..), op::Sum)?;
    let count = followed.slice(vertices..);

    let (mut sources, mut ranks, mut reached) =
        (stream.buffer(edges)?, stream.buffer(edges)?, stream.buffer(edges)?);
    Expand::new().with_ranks(
        stream,
        Segments::from_offsets(&followed),
        &mut sources,
        &mut ranks,
    )?;
    let neighbours = map((&sources, &ranks, table(offsets), table(targets)), gpu::Neighbour);
    Transform::new().len_from(&count).store(stream, &neighbours, &mut reached)?;

    let mut arrivals = stream.buffer::<u32>(vertices)?;
    ByIndex::new().len_from(&count).histogram(stream, &reached, &mut arrivals)?;
    map((levels, &arrivals), level).collect(stream)
}

/// Up to `steps` away.
fn distances(graph: &[Vec<u32>], steps: u32) -> Result<Vec<u32>> {
    let stream = Device::preferred()?.stream()?;
    let degrees = stream.upload(&Vec::from_iter(graph.iter().map(|edges| edges.len() as u32)))?;
    let (mut offsets, targets) = (stream.zeros(graph.len() + 1)?, stream.upload(&graph.concat())?);
    hipprim::inclusive_scan(&stream, &degrees, &mut offsets.slice_mut(1..), op::Sum)?;
    let start = stream.upload(&Vec::from_iter(
        (0..graph.len()).map(|vertex| if vertex == 0 { 0 } else { UNREACHED }),
    ))?;
    (0..steps)
        .try_fold(start, |levels, level| step(&offsets, &targets, &levels, Level(level)))?
        .to_vec()
}

fn main() -> Result<()> {
    println!("distances {:?}", distances(&[vec![1, 2], vec![3], vec![3, 0], vec![4], vec![]], 3)?);
    Ok(())
}

#[test]
fn it_equals_a_search_with_a_queue() {
    let mut rng = fastrand::Rng::with_seed(1);
    let graph = Vec::from_iter(
        (0..2000).map(|vertex| Vec::from_iter((0..(vertex + 5) % 7).map(|_| rng.u32(..2000)))),
    );
    let (mut expected, mut queue) =
        (vec![UNREACHED; 2000], std::collections::VecDeque::from([(0, 0)]));
    while let Some((vertex, distance)) = queue.pop_front() {
        if expected[vertex] == UNREACHED && distance <= 6 {
            expected[vertex] = distance;
            queue.extend(graph[vertex].iter().map(|&next| (next as usize, distance + 1)));
        }
    }
    assert!(expected.contains(&6));
    assert_eq!(distances(&graph, 6).unwrap(), expected);
}
