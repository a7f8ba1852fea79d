//! Generated expressions give the same bits in a kernel as from rustc. `HIPPRIM_EXPRESSIONS_SEED` gives others.

use fastrand::Rng;

use self::generated::TEXTS;
use self::generated::gpu::{Expression, Numbers};

#[allow(warnings, arithmetic_overflow, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}

/// Near zero, either end or a power of two, or else any bits.
fn edge(rng: &mut Rng, bits: u32) -> u128 {
    let near = [0, 0, 1 << (bits - 1), 1 << rng.u32(..bits), rng.u128(..)][rng.usize(..5)];
    near.wrapping_add_signed(rng.i128(-2..=2))
}

fn float(rng: &mut Rng, tiny: f64) -> f64 {
    let power = 2f64.powi([7, 8, 15, 16, 23, 24, 31, 32, 53, 63, 64, 127, 128][rng.usize(..13)]);
    let sizes = [
        0.0,
        0.5,
        1.5,
        2.5,
        0.499_999_97,
        f64::NAN,
        f64::INFINITY,
        tiny,
        power,
        power - 1.0,
        power * rng.f64(),
        rng.f64(),
        300.0 * rng.f64(),
    ];
    sizes[rng.usize(..sizes.len())] * if rng.bool() { 1.0 } else { -1.0 }
}

fn numbers(rng: &mut Rng) -> Numbers {
    Numbers {
        u128: edge(rng, 128),
        i128: edge(rng, 128) as i128,
        u64: edge(rng, 64) as u64,
        i64: edge(rng, 64) as i64,
        usize: edge(rng, 64) as usize,
        f64: float(rng, 3e-320),
        f32: float(rng, 3e-42) as f32,
        u32: edge(rng, 32) as u32,
        i32: edge(rng, 32) as i32,
        u16: edge(rng, 16) as u16,
        i16: edge(rng, 16) as i16,
        u8: edge(rng, 8) as u8,
        i8: edge(rng, 8) as i8,
        unused: [0; 14],
    }
}

#[test]
fn kernels_agree_with_rustc() {
    const ROWS: usize = 512;
    let (stream, mut rng) = (crate::stream(), Rng::with_seed(1));
    let [a, b] = [(); 2].map(|()| Vec::from_iter((0..ROWS).map(|_| numbers(&mut rng))));
    let (on_device, mut results) =
        ([&a, &b].map(|rows| stream.upload(rows).unwrap()), stream.zeros(ROWS).unwrap());
    let mut faults = Vec::new();
    for (case, text) in (0..).zip(TEXTS) {
        let expression = Expression { case };
        hipprim::zip_transform(&stream, &on_device[0], &on_device[1], &mut results, expression)
            .unwrap();
        let rows = results
            .to_vec()
            .unwrap()
            .into_iter()
            .zip(&a)
            .zip(&b)
            .map(|((found, &a), &b)| (found, expression.of(a, b), a, b));
        let mut wrong = rows.filter(|(found, right, ..)| found != right);
        faults.extend(wrong.next().map(|(found, right, a, b)| {
            format!("{text} is {found:#x}, not {right:#x}, for {a:?} and {b:?}")
        }));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
