//! An exponential moving average of many series at once. Run it with `cargo run -p moving_average`.
//!
//! `average = (1 - WEIGHT) * average + WEIGHT * reading` looks sequential, but each step is an
//! affine map, and composing maps is associative. So it is a scan, with one segment per series.

use gpu::{Affine, Compose};
use hipprim::{Device, ScanByKey};

const WEIGHT: f32 = 0.1;

#[hipprim::functors]
mod gpu {
    /// The map from `x` to `scale * x + shift`.
    pub struct Affine {
        pub scale: f32,
        pub shift: f32,
    }

    pub struct Compose;

    impl Compose {
        /// Associative, but not commutative: the earlier map is applied first.
        #[operator]
        pub fn of(self, earlier: Affine, later: Affine) -> Affine {
            Affine {
                scale: later.scale * earlier.scale,
                shift: later.scale * earlier.shift + later.shift,
            }
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The sensors' readings arrive interleaved, in order of time.
    const SENSORS: u16 = 50;
    let mut rng = fastrand::Rng::with_seed(1);
    let readings: Vec<(u16, f32)> = (0..200_000)
        .map(|_| rng.u16(..SENSORS))
        .collect::<Vec<_>>()
        .into_iter()
        .map(|sensor| (sensor, f32::from(sensor) + 10.0 * rng.f32()))
        .collect();
    let step = |&(sensor, reading): &(u16, f32)| {
        (sensor, Affine { scale: 1.0 - WEIGHT, shift: WEIGHT * reading })
    };
    let (sensors, steps): (Vec<u16>, Vec<Affine>) = readings.iter().map(step).unzip();

    let stream = Device::preferred()?.stream()?;
    let (mut sensors, mut maps) = (stream.upload(&sensors)?, stream.upload(&steps)?);
    // The sort is stable, so each series stays in order of time.
    hipprim::sort_pairs(&stream, &mut sensors, &mut maps)?;
    ScanByKey::new().inclusive_in_place(&stream, &sensors, &mut maps, Compose)?;
    // Each average starts from zero, where a map's value is its shift.
    let averages: Vec<f32> = maps.to_vec()?.iter().map(|map| map.shift).collect();

    let expected = (0..SENSORS).flat_map(|sensor| {
        readings.iter().filter(move |reading| reading.0 == sensor).scan(
            0.0,
            |average, &(_, reading)| {
                *average += f64::from(WEIGHT) * (f64::from(reading) - *average);
                Some(*average)
            },
        )
    });
    let errors: Vec<f64> = expected
        .zip(&averages)
        .map(|(expected, &found)| (f64::from(found) - expected).abs())
        .collect();
    assert!(
        errors.len() == readings.len() && errors.iter().all(|&error| error < 1e-3),
        "the averages differ from the plain reference"
    );

    let (device, last) = (stream.device(), averages[averages.len() - 1]);
    println!(
        "{} readings on {device:?} match the reference; sensor {} ends at {last:.3}",
        readings.len(),
        SENSORS - 1
    );
    Ok(())
}
