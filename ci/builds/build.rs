fn main() -> Result<(), hipprim_build::Error> {
    let functors = hipprim_build::Functors::new("functors.hpp");
    match std::env::var("KIND").as_deref() {
        Ok("equality") => functors.equality("F", "u64"),
        Ok("operator") => functors.operator("F", "u8", "u64"),
        _ => functors.comparator("F", "u64"),
    }
    .compile()
}
