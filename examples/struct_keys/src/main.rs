//! Sorts a table of passengers into boarding order: a struct key with its own comparator, and
//! other columns that follow by `gather`. Run it with `cargo run -p struct_keys`.

use std::cmp::Reverse;

use gpu::{BoardingOrder, Ticket};
use hipprim::bytemuck::Pod;
use hipprim::{Buffer, Device, DeviceSlice, MergeSort};

#[hipprim::functors]
mod gpu {
    #[derive(Debug, PartialEq)]
    pub struct Ticket {
        pub flight: u32,
        pub row: u16,
        pub needs_help: u16,
    }

    pub struct BoardingOrder {
        pub door_row: u16,
    }

    impl BoardingOrder {
        /// By flight; within one, those who need help, then the rows furthest from the door.
        #[comparator]
        pub fn before(self, a: Ticket, b: Ticket) -> bool {
            let by_walk = b.row.abs_diff(self.door_row).cmp(&a.row.abs_diff(self.door_row));
            a.flight.cmp(&b.flight).then(b.needs_help.cmp(&a.needs_help)).then(by_walk).is_lt()
        }
    }
}

fn reordered<T: Pod>(column: &[T], order: &DeviceSlice<u32>) -> hipprim::Result<Vec<T>> {
    let stream = order.stream();
    let mut output: Buffer<T> = stream.buffer(column.len())?;
    hipprim::gather(stream, &stream.upload(column)?, order, &mut output)?;
    output.to_vec()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    const LEN: usize = 100_000;
    let (mut rng, door_row) = (fastrand::Rng::with_seed(1), 12);
    let tickets: Vec<_> = (0..LEN)
        .map(|_| Ticket {
            flight: rng.u32(100..600),
            row: rng.u16(1..40),
            needs_help: (rng.u8(..50) == 0).into(),
        })
        .collect();
    let references: Vec<[u8; 6]> =
        (0..LEN).map(|_| [(); 6].map(|()| rng.u8(b'A'..=b'Z'))).collect();

    let stream = Device::preferred()?.stream()?;
    let mut order = stream.buffer::<u32>(LEN)?;
    MergeSort::new().order(BoardingOrder { door_row }).argsort(
        &stream,
        &stream.upload(&tickets)?,
        &mut order,
    )?;
    let sorted: Vec<_> =
        reordered(&tickets, &order)?.into_iter().zip(reordered(&references, &order)?).collect();

    let mut expected: Vec<_> = tickets.into_iter().zip(references).collect();
    expected.sort_by_key(|(ticket, _)| {
        (ticket.flight, Reverse(ticket.needs_help), Reverse(ticket.row.abs_diff(door_row)))
    });
    assert!(sorted == expected, "the order differs from the plain reference");

    println!("{LEN} passengers on {:?} match the reference; the first to board:", stream.device());
    for (ticket, reference) in &sorted[..6] {
        println!("{}  {ticket:?}", String::from_utf8_lossy(reference));
    }
    Ok(())
}
