//! Draws a token from each row of logits, with a temperature, top-k and top-p, in five calls that do not wait.

use hipprim::{Buffer, Device, DeviceSlice, Result, Segments, flags_of, map, op, positions, table};
use jobs::gpu::Sampler;

/// `draws` has a random number from 0 to 1 for each row.
fn sample(
    logits: &DeviceSlice<f32>,
    draws: &DeviceSlice<f32>,
    sampler: Sampler,
) -> Result<Buffer<u32>> {
    let (stream, batch) = (logits.stream(), draws.len());
    let (rows, len) = (Segments::of_len(sampler.k as usize), batch * sampler.k as usize);
    let (mut top, mut tokens, mut running) =
        (stream.buffer(len)?, stream.buffer::<u32>(len)?, stream.buffer(len)?);
    hipprim::segmented_top_k(
        stream,
        Segments::of_len(logits.len() / batch),
        logits,
        &mut top,
        &mut tokens,
    )?;
    hipprim::segmented_inclusive_scan(
        stream,
        rows,
        &map((positions(len), table(&top)), sampler),
        &mut running,
        op::Sum,
    )?;

    // Of equal keys `argmax` takes the first, so it finds the first flag that is set.
    let (mut lasts, mut ranks) = (stream.buffer::<u32>(batch)?, stream.buffer::<u32>(batch)?);
    hipprim::segmented_argmax(
        stream,
        rows,
        &flags_of((positions(len), table(&running)), sampler),
        &mut lasts,
    )?;
    let passed = flags_of((positions(len), table(&running), table(&lasts), table(draws)), sampler);
    hipprim::segmented_argmax(stream, rows, &passed, &mut ranks)?;
    map((positions(batch), &ranks, table(&tokens)), sampler).collect(stream)
}

const VOCABULARY: usize = 1000;
const SAMPLER: Sampler = Sampler { k: 50, temperature: 0.8, top_p: 0.9 };

fn logits_and_draws(batch: usize) -> [Vec<f32>; 2] {
    let mut rng = fastrand::Rng::with_seed(1);
    [(batch * VOCABULARY, 30.0), (batch, 1.0)]
        .map(|(len, scale)| Vec::from_iter((0..len).map(|_| scale * rng.f32())))
}

fn tokens_for([logits, draws]: &[Vec<f32>; 2]) -> Result<Vec<u32>> {
    let stream = Device::preferred()?.stream()?;
    sample(&stream.upload(logits)?, &stream.upload(draws)?, SAMPLER)?.to_vec()
}

fn main() -> Result<()> {
    println!("tokens {:?}", tokens_for(&logits_and_draws(8))?);
    Ok(())
}

#[test]
fn it_equals_a_plain_sampler() {
    let inputs = logits_and_draws(12);
    let expected = inputs[0].chunks(VOCABULARY).zip(&inputs[1]).map(|(logits, &draw)| {
        let mut tokens = Vec::from_iter(0..VOCABULARY);
        tokens.sort_by(|&a, &b| logits[b].total_cmp(&logits[a]));
        let mut sum = 0.0;
        let running = Vec::from_iter(tokens[..50].iter().map(|&token| {
            sum += (f64::from(logits[token]) / 0.8).exp();
            sum
        }));
        let kept = running[running.partition_point(|&own| own < 0.9 * sum)];
        tokens[running.partition_point(|&own| own < f64::from(draw) * kept)] as u32
    });
    assert_eq!(tokens_for(&inputs).unwrap(), Vec::from_iter(expected));
}
