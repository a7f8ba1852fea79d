//! Benchmarks of the calls that have nothing to tune. All their arrays are of 4-byte items, and their
//! floats are whole numbers around zero, so that sums are exact in any order.

use std::cell::RefCell;
use std::rc::Rc;

use hipprim::{Buffer, Runs, Segments, Select, Stream, op};

use super::Suite;
use crate::cases::Case;
use crate::inputs::{generate, hash, segment_of};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Job, Rival, Simple};

pub const SUITE: Suite = Suite { cases, tune: |_| Ok(None) };

const LENGTHS: [usize; 4] = [1 << 16, 1 << 20, 1 << 24, 1 << 28];

/// Offsets count as keys, and flags and needles as values.
struct Input<Array> {
    keys: Array,
    values: Array,
    /// The peer's `other_len`.
    split: usize,
}

struct Output {
    keys: Buffer<u32>,
    values: Buffer<u32>,
    count: Buffer<u32>,
}

type Call = fn(&Stream, &Input<Buffer<u32>>, &mut Output) -> hipprim::Result<()>;

/// `words_moved` is what the call must read and write for each of `len` items.
fn case(
    name: &str,
    len: usize,
    words_moved: f64,
    make: impl Fn(usize) -> Input<Vec<u32>> + 'static,
    call: Call,
) -> Case {
    let peer_name = name.split('/').next().unwrap_or(name).to_owned();
    Simple::case(name, len, 8, (4.0 * words_moved * len as f64) as usize, move |stream| {
        let Input { keys, values, split } = make(len);
        let input = Input { keys: stream.upload(&keys)?, values: stream.upload(&values)?, split };
        let output = || {
            anyhow::Ok(Output {
                keys: stream.zeros(len)?,
                values: stream.zeros(len)?,
                count: stream.zeros(1)?,
            })
        };
        let (ours, mut theirs) = (Rc::new(RefCell::new(output()?)), output()?);
        let arrays = Arrays {
            keys_in: input.keys.as_ptr(),
            values_in: input.values.as_ptr(),
            keys_out: theirs.keys.as_mut_ptr(),
            values_out: theirs.values.as_mut_ptr(),
            count: theirs.count.as_mut_ptr(),
            len,
            other_len: split,
            ..Arrays::NONE
        };
        // SAFETY: `peers/` reads the arrays as `call` does, and the jobs own them for as long as both live.
        let peer = unsafe { Peer::new(stream, &peer_name, arrays)? };
        let result = ours.clone();
        let agrees = move || {
            let ours = result.borrow();
            Ok(same_bytes(&ours.keys, &theirs.keys)?
                && same_bytes(&ours.values, &theirs.values)?
                && same_bytes(&ours.count, &theirs.count)?)
        };
        let stream = stream.clone();
        let job: Job = Box::new(move || Ok(call(&stream, &input, &mut ours.borrow_mut())?));
        Ok((
            job,
            peer.map(|mut peer| -> Rival { (Box::new(move || peer.run()), Box::new(agrees)) }),
        ))
    })
}

fn floats(len: usize) -> Vec<u32> {
    generate(len, |index| ((hash(index as u64) % 201) as f32 - 100.0).to_bits())
}

fn values(len: usize) -> Input<Vec<u32>> {
    Input { keys: Vec::new(), values: floats(len), split: 0 }
}

fn runs(mean_len: usize) -> impl Fn(usize) -> Input<Vec<u32>> {
    move |len| Input {
        keys: generate(len, |index| segment_of(index, Some(mean_len)) as u32),
        ..values(len)
    }
}

/// With no length, each power of two up to 2^20 is as likely a length as any other.
fn segments(each_len: Option<usize>) -> impl Fn(usize) -> Input<Vec<u32>> {
    move |len| {
        let step = |at: usize| each_len.unwrap_or(1 << (hash(at as u64) % 21));
        let starts =
            std::iter::successors(Some(0), |&at| Some(at + step(at)).filter(|&next| next < len));
        let keys: Vec<u32> = starts.chain([len]).map(|offset| offset as u32).collect();
        Input { split: keys.len(), keys, ..values(len) }
    }
}

fn half_flagged(len: usize) -> Input<Vec<u32>> {
    let flags = generate(len / 4, |index| hash(!index as u64) as u32 & 0x0101_0101);
    let split = flags.iter().map(|word| word.count_ones() as usize).sum();
    Input { keys: generate(len, |index| hash(index as u64) as u32), values: flags, split }
}

/// Sorted keys, spread at random over all numbers.
fn rising(len: usize, seed: u64) -> Vec<u32> {
    let step = (1 << 32) / len as u64;
    generate(len, |index| (index as u64 * step + hash(index as u64 ^ seed) % step) as u32)
}

/// Each step of the merge takes from either half by chance.
fn two_halves(len: usize) -> Input<Vec<u32>> {
    let (a, b): (Vec<u32>, Vec<u32>) =
        rising(len, 0).into_iter().partition(|&key| hash(key.into()) & 1 == 0);
    Input { split: a.len(), keys: [a, b].concat(), values: floats(len) }
}

fn needles(are_sorted: bool) -> impl Fn(usize) -> Input<Vec<u32>> {
    move |len| {
        let values = if are_sorted {
            rising(len, !0)
        } else {
            generate(len, |index| hash(index as u64) as u32)
        };
        Input { keys: rising(len, 0), values, split: len }
    }
}

fn cases() -> Vec<Case> {
    LENGTHS
        .into_iter()
        .flat_map(|len| [of_values(len), of_runs(len), of_sorted_keys(len)])
        .flatten()
        .collect()
}

fn of_values(len: usize) -> Vec<Case> {
    let mut cases = vec![
        case("inclusive_scan/f32", len, 2.0, values, |stream, input, output| {
            hipprim::inclusive_scan::<f32, _>(
                stream,
                &input.values.cast()?,
                &mut output.values.cast_mut()?,
                op::Sum,
            )
        }),
        case("exclusive_scan/f32", len, 2.0, values, |stream, input, output| {
            hipprim::exclusive_scan::<f32, _>(
                stream,
                &input.values.cast()?,
                &mut output.values.cast_mut()?,
                3.0,
                op::Sum,
            )
        }),
        case("reduce/f32", len, 1.0, values, |stream, input, output| {
            let mut sum = output.values.slice_mut(..1);
            hipprim::segmented_reduce::<f32, _>(
                stream,
                Segments::ONE,
                &input.values.cast()?,
                &mut sum.cast_mut()?,
                3.0,
                op::Sum,
            )
        }),
    ];
    for each_len in [Some(8), Some(256), Some(1 << 20), None] {
        let name = |call: &str| {
            format!("{call}/f32/{}", each_len.map_or("skewed".into(), |len| len.to_string()))
        };
        let offsets = each_len.map_or(0.0, |len| 1.0 / len as f64);
        cases.extend([
            case(
                &name("segmented_inclusive_scan"),
                len,
                2.0 + offsets,
                segments(each_len),
                |stream, input, output| {
                    let segments = Segments::from_offsets(&input.keys);
                    hipprim::segmented_inclusive_scan::<f32, _>(
                        stream,
                        segments,
                        &input.values.cast()?,
                        &mut output.values.cast_mut()?,
                        op::Sum,
                    )
                },
            ),
            case(
                &name("segmented_reduce"),
                len,
                1.0 + 2.0 * offsets,
                segments(each_len),
                |stream, input, output| {
                    let (segments, mut sums) = (
                        Segments::from_offsets(&input.keys),
                        output.values.slice_mut(..input.split - 1),
                    );
                    hipprim::segmented_reduce::<f32, _>(
                        stream,
                        segments,
                        &input.values.cast()?,
                        &mut sums.cast_mut()?,
                        3.0,
                        op::Sum,
                    )
                },
            ),
        ]);
    }
    cases.push(case(
        "segmented_exclusive_scan/f32/skewed",
        len,
        2.0,
        segments(None),
        |stream, input, output| {
            let segments = Segments::from_offsets(&input.keys);
            hipprim::segmented_exclusive_scan::<f32, _>(
                stream,
                segments,
                &input.values.cast()?,
                &mut output.values.cast_mut()?,
                3.0,
                op::Sum,
            )
        },
    ));
    cases
}

fn of_runs(len: usize) -> Vec<Case> {
    let mut cases = vec![
        case("select/u32/half", len, 1.75, half_flagged, |stream, input, output| {
            Select::new().select(
                stream,
                &input.keys,
                &input.values.cast()?,
                &mut output.keys,
                &mut output.count,
            )
        }),
        case("partition/u32/half", len, 2.25, half_flagged, |stream, input, output| {
            Select::new().partition(
                stream,
                &input.keys,
                &input.values.cast()?,
                &mut output.keys,
                &mut output.count,
            )
        }),
        case("segment_ids/u32/16", len, 2.0, runs(16), |stream, input, output| {
            hipprim::segment_ids(stream, &input.keys, &mut output.values)
        }),
    ];
    for mean_len in [1, 16, 4096] {
        let share = 1.0 / mean_len as f64;
        cases.extend([
            case(
                &format!("unique/u32/{mean_len}"),
                len,
                1.0 + share,
                runs(mean_len),
                |stream, input, output| {
                    Runs::new().unique(stream, &input.keys, &mut output.keys, &mut output.count)
                },
            ),
            case(
                &format!("run_length_encode/u32/{mean_len}"),
                len,
                1.0 + 2.0 * share,
                runs(mean_len),
                |stream, input, output| {
                    Runs::new().lengths(
                        stream,
                        &input.keys,
                        &mut output.keys,
                        &mut output.values,
                        &mut output.count,
                    )
                },
            ),
            case(
                &format!("reduce_by_key/u32+f32/{mean_len}"),
                len,
                2.0 + 2.0 * share,
                runs(mean_len),
                |stream, input, output| {
                    let (values, mut sums) =
                        (input.values.cast::<f32>()?, output.values.cast_mut()?);
                    Runs::new().reduce(
                        stream,
                        &input.keys,
                        &values,
                        &mut output.keys,
                        &mut sums,
                        &mut output.count,
                        op::Sum,
                    )
                },
            ),
        ]);
    }
    cases
}

fn of_sorted_keys(len: usize) -> Vec<Case> {
    let lower_bound: Call = |stream, input, output| {
        hipprim::lower_bound(stream, &input.keys, &input.values, &mut output.values)
    };
    let searched = len.min(1 << 27);
    vec![
        case("merge/u32", len, 2.0, two_halves, |stream, Input { keys, split, .. }, output| {
            hipprim::merge(stream, &keys.slice(..split), &keys.slice(split..), &mut output.keys)
        }),
        case(
            "merge_pairs/u32+u32",
            len,
            4.0,
            two_halves,
            |stream, Input { keys, values, split }, output| {
                let (a, b) = (
                    [keys, values].map(|all| all.slice(..split)),
                    [keys, values].map(|all| all.slice(split..)),
                );
                hipprim::merge_pairs(
                    stream,
                    &a[0],
                    &a[1],
                    &b[0],
                    &b[1],
                    &mut output.keys,
                    &mut output.values,
                )
            },
        ),
        case("lower_bound/u32/random", searched, 3.0, needles(false), lower_bound),
        case("lower_bound/u32/sorted", searched, 3.0, needles(true), lower_bound),
        case("upper_bound/u32/random", searched, 3.0, needles(false), |stream, input, output| {
            hipprim::upper_bound(stream, &input.keys, &input.values, &mut output.values)
        }),
    ]
}
