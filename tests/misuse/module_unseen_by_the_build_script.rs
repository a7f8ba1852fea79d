#[hipprim::functors]
mod gpu {
    pub struct Double;

    impl Double {
        #[map]
        pub fn of(self, number: u32) -> u32 {
            2 * number
        }
    }
}

fn main() {}
