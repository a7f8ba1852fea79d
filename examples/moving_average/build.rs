fn main() -> Result<(), hipprim_build::Error> {
    hipprim_build::Functors::new("src/affine.h").operator("Compose", "Affine", "Affine").compile()
}
