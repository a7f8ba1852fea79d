//! Benchmarks of functors written in Rust: maps, and the twin of the C++ comparator of `sort/struct`.

use hipprim::Stream;

use super::Suite;
use super::merge_sort::workload::SortWorkload;
use crate::cases::{Case, LARGE, length_name};
use crate::inputs::{FromBits, Pattern, TwoFields, generate};
use crate::workload::Simple;

pub const SUITE: Suite = Suite {
    cases: || LARGE.into_iter().flat_map(|len| [sort(len), map(len), zip(len)]).collect(),
    tune: |_| Ok(None),
};

#[hipprim::functors]
mod gpu {
    pub struct TwoFields {
        pub major: u64,
        pub minor: u64,
    }

    pub struct ByBoth;
    impl ByBoth {
        #[comparator]
        pub fn before(self, a: TwoFields, b: TwoFields) -> bool {
            if a.major != b.major { a.major < b.major } else { a.minor > b.minor }
        }
    }

    pub struct Scale(pub f32);
    impl Scale {
        #[map]
        pub fn one(self, x: f32) -> f32 {
            self.0 * x
        }

        #[map]
        pub fn and_add(self, x: f32, y: f32) -> f32 {
            self.0 * x + y
        }
    }
}

impl FromBits for gpu::TwoFields {
    fn from_bits(bits: u64) -> Self {
        bytemuck::cast(TwoFields::from_bits(bits))
    }
}

fn sort(len: usize) -> Case {
    Case {
        name: format!("sort/rust-struct/random/{}", length_name(len)),
        len,
        item_bytes: size_of::<TwoFields>(),
        peer_names: ["merge struct".into(), String::new()],
        prepare: Box::new(move |stream| {
            // SAFETY: it has the layout and the order of the peers' struct.
            Ok(Box::new(unsafe {
                SortWorkload::<gpu::TwoFields, (), _>::new(
                    stream,
                    "struct",
                    gpu::ByBoth,
                    Pattern::Random,
                    len,
                )?
            }))
        }),
    }
}

fn floats(stream: &Stream, len: usize) -> hipprim::Result<hipprim::Buffer<f32>> {
    stream.upload(&generate(len, |index| Pattern::Random.key(index, len)))
}

fn map(len: usize) -> Case {
    Simple::case("transform/f32", len, 4, 8 * len, move |stream| {
        let (x, mut output) = (floats(stream, len)?, stream.zeros(len)?);
        Ok((
            Box::new(move || Ok(hipprim::transform(x.stream(), &x, &mut output, gpu::Scale(2.0))?)),
            None,
        ))
    })
}

fn zip(len: usize) -> Case {
    Simple::case("zip_transform/f32", len, 8, 12 * len, move |stream| {
        let (x, y, mut output) = (floats(stream, len)?, floats(stream, len)?, stream.zeros(len)?);
        Ok((
            Box::new(move || {
                Ok(hipprim::zip_transform(x.stream(), &x, &y, &mut output, gpu::Scale(2.0))?)
            }),
            None,
        ))
    })
}
