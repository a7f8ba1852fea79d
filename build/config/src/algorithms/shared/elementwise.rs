//! The shape of the kernels that treat each item on its own and need no LDS.

/// Declares a config for such kernels, with the block size and items per thread of its formula.
macro_rules! elementwise_knobs {
    ($(#[$doc:meta])* pub struct $name:ident in $section:literal = [$threads:literal, $items:literal];) => {
        $crate::knobs::tile_knobs! { $(#[$doc])* pub struct $name in $section {} }

        const _: () = {
            use $crate::arch::Arch;
            use $crate::check::{ConfigError, block_size, power_of_two, sizes_within, within};
            use $crate::config::{Config, Defaults, Sizes, every_pair};

            impl Config for $name {
                fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
                    Self { block_size: $threads, items_per_thread: $items }
                }

                fn check(&self, arch: &Arch, _: Sizes) -> Result<(), ConfigError> {
                    block_size("block_size", self.block_size, arch)?;
                    power_of_two("block_size", self.block_size)?;
                    within("items_per_thread", self.items_per_thread.into(), 1, $items * 4)
                }

                fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
                    sizes_within([sizes.key, sizes.value], 0..=0, 0..=0)
                }

                fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
                    let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
                    every_pair(&[128, 256, 512], &[$items / 2, $items, $items * 2], make)
                }
            }
        };
    };
}
pub(crate) use elementwise_knobs;

elementwise_knobs! {
    /// The shape of the small steps of many calls: clearing, numbering, packing keys and marking
    /// where they change.
    pub struct ElementwiseConfig in "elementwise" = [256, 4];
}
