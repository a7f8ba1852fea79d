fn main() -> Result<(), hipprim_build::Error> {
    hipprim_build::Functors::new("order.h").comparator("Order", "u32").compile()
}
