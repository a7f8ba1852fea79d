//! What the programs in `bin` share.
#![forbid(unsafe_code)]

pub mod frame;

use hipprim::bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, Index, Result, ZipMap};

#[hipprim::functors]
pub mod gpu {
    pub struct Add;
    impl Add {
        #[map]
        pub fn of(self, a: i64, b: i64) -> i64 {
            a + b
        }
    }

    pub struct Subtract;
    impl Subtract {
        #[map]
        pub fn of(self, a: i64, b: i64) -> i64 {
            a - b
        }
    }

    pub struct Multiply;
    impl Multiply {
        #[map]
        pub fn of(self, a: f64, b: f64) -> f64 {
            a * b
        }
    }

    pub struct Camera {
        pub eye: [f32; 3],
        /// Of length 1.
        pub forward: [f32; 3],
        pub far: f32,
    }

    impl Camera {
        #[map]
        pub fn depth(self, position: [f32; 3]) -> f32 {
            let mut depth = 0.0;
            for axis in 0..3 {
                depth += (position[axis] - self.eye[axis]) * self.forward[axis];
            }
            depth
        }

        #[map]
        pub fn sees(self, depth: f32) -> u8 {
            (0.0 <= depth && depth < self.far) as u8
        }
    }
}

/// `map(a[i], b[i])` for each `i`.
pub fn zipped<T: Pod, M: ZipMap<T, T>>(
    a: &DeviceSlice<T>,
    b: &DeviceSlice<T>,
    map: M,
) -> Result<Buffer<M::Output>> {
    let mut output = a.stream().buffer(a.len())?;
    hipprim::zip_transform(a.stream(), a, b, &mut output, map).map(|()| output)
}

/// `source[indices[i]]` for each `i`.
pub fn gathered<T: Pod, I: Index>(
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
) -> Result<Buffer<T>> {
    let mut output = source.stream().buffer(indices.len())?;
    hipprim::gather(source.stream(), source, indices, &mut output).map(|()| output)
}
