fn main() -> Result<(), hipprim_build::Error> {
    hipprim_build::Functors::new("src/order.h").comparator("BoardingOrder", "Ticket").compile()
}
