//! The arithmetic of all the jobs.

#[hipprim::functors]
pub mod gpu {
    // ---- join ----

    #[map(into(Sum))]
    pub fn matches(start: u32, end: u32) -> u64 {
        (end - start) as u64
    }

    #[map]
    pub fn right_row(left_row: u32, rank: u64, starts: &[u32], sorted_rows: &[u32]) -> u32 {
        sorted_rows[starts[left_row as usize] as usize + rank as usize]
    }

    // ---- sparse_matrix ----

    #[map(into(Sum))]
    pub fn term(value: f64, column: u32, vector: &[f64]) -> f64 {
        value * vector[column as usize]
    }

    // ---- frame_loop ----

    pub struct Camera {
        pub eye: [f32; 3],
        /// Of length 1.
        pub forward: [f32; 3],
        pub far: f32,
    }

    impl Camera {
        fn depth(self, position: [f32; 3]) -> f32 {
            let mut depth = 0.0;
            for axis in 0..3 {
                depth += (position[axis] - self.eye[axis]) * self.forward[axis];
            }
            depth
        }

        #[map]
        pub fn depth_of(self, sprite: u32, positions: &[[f32; 3]]) -> f32 {
            self.depth(positions[sprite as usize])
        }

        #[predicate]
        pub fn sees(self, position: [f32; 3]) -> bool {
            0.0 <= self.depth(position) && self.depth(position) < self.far
        }
    }

    // ---- tpch: prices are in cents, and discounts and taxes in percent ----

    pub struct Forecast {
        pub from: u32,
        pub to: u32,
    }

    impl Forecast {
        #[map(into(Sum))]
        pub fn revenue(self, day: u32, discount: u8, quantity: u8, price: u32) -> u64 {
            let counts = self.from <= day
                && day < self.to
                && 5 <= discount
                && discount <= 7
                && quantity < 24;
            if counts { price as u64 * discount as u64 } else { 0 }
        }
    }

    pub struct ShippedBy(pub u32);
    impl ShippedBy {
        #[map]
        pub fn group(self, day: u32, return_flag: u8, status: u8) -> i8 {
            if day <= self.0 { (2 * return_flag + status) as i8 } else { -1 }
        }
    }

    #[map(into(Sum))]
    pub fn totals(quantity: u8, price: u32, discount: u8, tax: u8) -> [u64; 6] {
        let discounted = price as u64 * (100 - discount as u64);
        [
            quantity as u64,
            price as u64,
            discounted,
            discounted * (100 + tax as u64),
            discount as u64,
            1,
        ]
    }

    pub struct Unshipped {
        pub segment: u32,
        pub day: u32,
    }

    impl Unshipped {
        #[predicate]
        pub fn has_customer(self, segment: u32) -> bool {
            segment == self.segment
        }

        #[predicate]
        pub fn has_order(self, start: u32, end: u32, ordered: u32) -> bool {
            start < end && ordered < self.day
        }

        #[map]
        pub fn order_of(self, start: u32, end: u32, shipped: u32) -> i32 {
            if start < end && shipped > self.day { start as i32 } else { -1 }
        }
    }

    #[map(into(Sum))]
    pub fn discounted(price: u32, discount: u8) -> u64 {
        price as u64 * (100 - discount as u64)
    }

    // ---- sampling: each row has `k` candidates, with the greatest first ----

    pub struct Sampler {
        pub k: u32,
        pub temperature: f32,
        pub top_p: f32,
    }

    impl Sampler {
        #[map(into(Sum))]
        pub fn weight(self, place: u32, logits: &[f32]) -> f32 {
            ((logits[place as usize] - logits[(place - place % self.k) as usize])
                / self.temperature)
                .exp()
        }

        /// Whether the candidates up to this one have `top_p` of their row's weight.
        #[predicate(into(Arg))]
        pub fn is_enough(self, place: u32, running: &[f32]) -> bool {
            running[place as usize]
                >= self.top_p * running[(place - place % self.k + self.k - 1) as usize]
        }

        #[predicate(into(Arg))]
        pub fn passes_draw(
            self,
            place: u32,
            running: &[f32],
            lasts: &[u32],
            draws: &[f32],
        ) -> bool {
            let row = (place / self.k) as usize;
            running[place as usize]
                >= draws[row] * running[(place - place % self.k + lasts[row]) as usize]
        }

        #[map]
        pub fn token(self, row: u32, rank: u32, tokens: &[u32]) -> u32 {
            tokens[(row * self.k + rank) as usize]
        }
    }

    // ---- splats ----

    /// It covers `width` by `height` tiles, from that at `left` and `top`.
    pub struct Splat {
        pub left: u16,
        pub top: u16,
        pub width: u16,
        pub height: u16,
        /// Not negative, so that its bits sort as it does.
        pub depth: f32,
    }

    #[map(into(Sum))]
    pub fn area(splat: Splat) -> u32 {
        splat.width as u32 * splat.height as u32
    }

    pub struct Screen {
        pub tiles_across: u32,
    }

    impl Screen {
        #[map]
        pub fn tile_and_depth(self, number: u32, rank: u32, splats: &[Splat]) -> u64 {
            let splat = splats[number as usize];
            let (down, across) = (rank / splat.width as u32, rank % splat.width as u32);
            let tile = (splat.top as u32 + down) * self.tiles_across + splat.left as u32 + across;
            (tile as u64) << 32 | splat.depth.to_bits() as u64
        }
    }

    // ---- breadth_first ----

    pub const UNREACHED: u32 = u32::MAX;

    pub struct Level(pub u32);
    impl Level {
        #[map(into(Sum))]
        pub fn edges_to_follow(self, vertex: u32, level: u32, offsets: &[u32]) -> u32 {
            if level == self.0 {
                offsets[vertex as usize + 1] - offsets[vertex as usize]
            } else {
                0
            }
        }

        #[map]
        pub fn after_step(self, level: u32, arrivals: u32) -> u32 {
            if level == UNREACHED && arrivals > 0 { self.0 + 1 } else { level }
        }
    }

    #[map]
    pub fn neighbour(vertex: u32, rank: u32, offsets: &[u32], targets: &[u32]) -> u32 {
        targets[(offsets[vertex as usize] + rank) as usize]
    }
}
