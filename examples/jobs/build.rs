fn main() -> Result<(), hipprim_build::Error> {
    hipprim_build::Functors::from_rust("src/functors.rs").compile()
}
