//! The segmented sorts, and top-k.

use std::cell::RefCell;
use std::iter;
use std::rc::Rc;

use hipprim::{Key, SegmentedSort, Segments, bf16, f16};

use super::workload::{Pairs, SortWorkload};
use crate::cases::Case;
use crate::inputs::{Pattern, generate, hash};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::primitive::{self, Input, random, segments};
use crate::simple::{Job, Rival, Simple};

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for len in [1 << 16, 1 << 20, 1 << 26] {
        for each in [8, 64, 512, 4096, 32_768, 1 << 20].into_iter().filter(|&each| each <= len) {
            cases.push(segmented(&each.to_string(), len, move |_| each));
            cases.push(segmented(&format!("~{each}"), len, about(each)));
        }
        cases.push(segmented("skewed", len, move |at| if at == 0 { len - len / 8 } else { 8 }));
    }
    cases.extend([1 << 20, 1 << 24].into_iter().flat_map(without_values));
    for len in [1 << 20, 1 << 28] {
        cases.extend([64, 4096, len >> 6].map(|k| top_k("f32", [1, len], k, |key| key)));
    }
    for shape in [[1, 151_936], [64, 32_000], [256, 151_936], [32, 32_768]] {
        cases.extend([
            top_k("f32", shape, 50, |key| key),
            top_k("f16", shape, 50, f16::from_f32),
            top_k("bf16", shape, 50, bf16::from_f32),
        ]);
    }
    for (shape, k) in
        [([8192, 128], 8), ([65_536, 128], 8), ([16_384, 1024], 8), ([512, 32_768], 2048)]
    {
        cases.push(top_k("f32", shape, k, |key| key));
    }
    cases
}

pub fn for_tuning(len: usize) -> Vec<Case> {
    [segmented("~512", len, about(512))].into_iter().chain(without_values(len)).collect()
}

pub fn top_k_for_tuning(len: usize) -> Vec<Case> {
    let keys = |len| Input { keys: random(len), values: Vec::new(), split: len / 256 };
    let case = primitive::case("top_k/u32/one-in-256", len, 1.0, keys, |stream, input, output| {
        let (mut keys, mut indices) =
            (output.keys.slice_mut(..input.split), output.values.slice_mut(..input.split));
        hipprim::top_k(stream, &input.keys, &mut keys, &mut indices)
    });
    vec![case.with_peers(Default::default())]
}

/// The lengths of segments, from half of `mean` to one and a half times it.
fn about(mean: usize) -> impl Fn(usize) -> usize {
    move |at| mean / 2 + hash(at as u64) as usize % (mean + 1)
}

/// `segment_len` gives the length of the segment that starts at a position.
fn segmented(name: &str, len: usize, segment_len: impl Fn(usize) -> usize + 'static) -> Case {
    Case::new(&format!("segmented_sort/u32+u32/{name}"), len, 8, move |stream| {
        let starts =
            iter::successors(Some(0), |&at| Some(at + segment_len(at)).filter(|&next| next < len));
        let offsets =
            stream.upload(&Vec::from_iter(starts.chain([len]).map(|offset| offset as u32)))?;
        let (address, count) = (offsets.as_ptr(), offsets.len() - 1);
        let workload = SortWorkload::new(
            stream,
            Pattern::Random,
            len,
            move |stream, Pairs { keys, values }| {
                hipprim::segmented_sort_pairs(
                    stream,
                    Segments::from_offsets(&offsets),
                    keys,
                    values,
                )
            },
        )?;
        // SAFETY: the workload's call owns the offsets.
        Ok(Box::new(unsafe { workload.beside_segmented_sort(address, count)? }))
    })
    .of_call("segmented_sort_pairs")
}

fn without_values(len: usize) -> [Case; 2] {
    let sort = Case::new("segmented_sort/u32/512", len, 4, move |stream| {
        Ok(Box::new(SortWorkload::<u32, ()>::new(
            stream,
            Pattern::Random,
            len,
            |stream, pairs| hipprim::segmented_sort(stream, Segments::of_len(512), &mut pairs.keys),
        )?))
    });
    let keys = |len| Input { values: random(len), ..segments(Some(512))(len) };
    let argsort =
        primitive::case("segmented_argsort/u32/512", len, 2.0, keys, |stream, input, output| {
            hipprim::segmented_argsort(
                stream,
                Segments::from_offsets(&input.keys),
                &input.values,
                &mut output.values,
            )
        });
    [sort.with_peers(Default::default()), argsort]
}

/// Bell-shaped keys, as a model's scores are. The peers take one row of `f32`, or rows of 128, and leave
/// their results unsorted.
fn top_k<K: Key + Send>(
    key: &str,
    [rows, row_len]: [usize; 2],
    k: usize,
    convert: fn(f32) -> K,
) -> Case {
    let (len, call) = (rows * row_len, if rows == 1 { "top_k" } else { "segmented_top_k" });
    let peer_name =
        if rows == 1 { format!("top_k {key}") } else { format!("top_k {key} {k} of {row_len}") };
    let peer_names = [peer_name.clone(), String::new()];
    Simple::case(
        &format!("{call}/{key}/{k}-of-{rows}x"),
        len,
        size_of::<K>(),
        len * size_of::<K>(),
        move |stream| {
            let keys = stream.upload(&generate(len, |index| {
                convert(Pattern::Bell.key::<f32>(index, len) / 2f32.powi(60))
            }))?;
            let outputs =
                || anyhow::Ok((stream.zeros::<K>(rows * k)?, stream.zeros::<u32>(rows * k)?));
            let ((ours, mut indices), (mut theirs, mut their_indices)) = (outputs()?, outputs()?);
            let arrays = Arrays {
                keys_in: keys.as_ptr(),
                keys_out: theirs.as_mut_ptr(),
                values_out: their_indices.as_mut_ptr(),
                len,
                other_len: k,
                ..Arrays::NONE
            };
            // SAFETY: `peers/` takes these arrays so, and the jobs own them for as long as both live.
            let peer = unsafe { Peer::new(stream, &peer_name, arrays)? };
            let ours = Rc::new(RefCell::new(ours));
            let result = ours.clone();
            let agrees = move || {
                let (mut sorted, rows) = (theirs.try_clone()?, Segments::of_len(k));
                SegmentedSort::new().descending().keys(
                    their_indices.stream(),
                    rows,
                    &mut sorted,
                )?;
                same_bytes(&sorted, &result.borrow())
            };
            let job: Job = Box::new(move || {
                let (stream, ours) = (keys.stream(), &mut ours.borrow_mut());
                Ok(if rows == 1 {
                    hipprim::top_k(stream, &keys, ours, &mut indices)
                } else {
                    hipprim::segmented_top_k(
                        stream,
                        Segments::of_len(row_len),
                        &keys,
                        ours,
                        &mut indices,
                    )
                }?)
            });
            Ok((
                job,
                peer.map(|mut peer| -> Rival { (Box::new(move || peer.run()), Box::new(agrees)) }),
            ))
        },
    )
    .with_peers(peer_names)
}
