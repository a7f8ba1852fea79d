//! Three queries in the shape of TPC-H's: Q6 in one call, Q1 in two and Q3 in ten.
//!
//! With `--rows` it prints its made-up table as CSV instead.

use hipprim::{Buffer, ByIndex, Device, DeviceSlice, Result, flags_of, map, op};
use jobs::lineitem::{DAYS, Line, Lines, lines};
use jobs::{gathered, gpu};

const YEAR: gpu::Forecast = gpu::Forecast { from: 731, to: 1096 };
const SHIPPED_BY: gpu::ShippedBy = gpu::ShippedBy(2436);
const UNSHIPPED: gpu::Unshipped = gpu::Unshipped { segment: 1, day: 1169 };

/// The revenue that a year's small discounts have cost.
fn q6(lines: &Lines) -> Result<u64> {
    let revenue = map((&lines.shipped, &lines.discount, &lines.quantity, &lines.price), YEAR);
    hipprim::reduce(lines.price.stream(), &revenue, 0, op::Sum)
}

/// For each return flag and status, five sums and the count. The query's three averages follow from those.
fn q1(lines: &Lines) -> Result<Vec<[u64; 6]>> {
    let stream = lines.price.stream();
    let groups =
        map((&lines.shipped, &lines.return_flag, &lines.status), SHIPPED_BY).collect(stream)?;
    let totals = map((&lines.quantity, &lines.price, &lines.discount, &lines.tax), gpu::Totals);
    let mut by_group = stream.buffer(6)?;
    ByIndex::new().skip_out_of_range().reduce(
        stream,
        &groups,
        &totals,
        &mut by_group,
        [0; 6],
        op::Sum,
    )?;
    by_group.to_vec()
}

/// The keys and revenues of the ten greatest orders, in one market segment, that were not yet shipped on a day.
/// A customer has a key and a segment. An order has a key, a customer and a day.
fn q3(
    [customer, segment]: &[Buffer<u32>; 2],
    [order, buyer, ordered]: &[Buffer<u32>; 3],
    lines: &Lines,
) -> Result<Vec<(u32, u64)>> {
    let stream = lines.price.stream();
    let mut customers = hipprim::select(stream, customer, &flags_of((segment,), UNSHIPPED))?;
    let [starts, ends] = find(&mut customers, buyer)?;
    let mut orders =
        hipprim::select(stream, order, &flags_of((&starts, &ends, ordered), UNSHIPPED))?;
    let [starts, ends] = find(&mut orders, &lines.order)?;

    let places = map((&starts, &ends, &lines.shipped), UNSHIPPED).collect(stream)?;
    let (revenue, mut by_order) =
        (map((&lines.price, &lines.discount), gpu::Discounted), stream.buffer(orders.len())?);
    ByIndex::new().skip_out_of_range().reduce(
        stream,
        &places,
        &revenue,
        &mut by_order,
        0,
        op::Sum,
    )?;

    let (mut greatest, mut places) =
        (stream.buffer(orders.len().min(10))?, stream.buffer::<u32>(orders.len().min(10))?);
    hipprim::top_k(stream, &by_order, &mut greatest, &mut places)?;
    let top = gathered(&orders, &places)?.to_vec()?.into_iter().zip(greatest.to_vec()?);
    Ok(top.filter(|&(_, revenue)| revenue > 0).collect())
}

/// Sorts `keys`, and returns where each needle's matches start and end among them.
fn find(keys: &mut DeviceSlice<u32>, needles: &DeviceSlice<u32>) -> Result<[Buffer<u32>; 2]> {
    let stream = needles.stream();
    let (mut starts, mut ends) = (stream.buffer(needles.len())?, stream.buffer(needles.len())?);
    hipprim::sort(stream, keys)?;
    hipprim::equal_range(stream, keys, needles, &mut starts, &mut ends).map(|()| [starts, ends])
}

/// The columns of the customers and of the orders, for so many lines.
fn other_tables(lines: usize) -> ([Vec<u32>; 2], [Vec<u32>; 3]) {
    let (orders, mut rng) = (lines as u32 / 4 + 1, fastrand::Rng::with_seed(2));
    let customers = orders / 10 + 1;
    let mut any = |len, limit| Vec::from_iter((0..len).map(|_| rng.u32(..limit)));
    let keys = |len: u32, step| Vec::from_iter((0..len).rev().map(|key| step * key));
    (
        [keys(customers, 1), any(customers, 5)],
        [keys(orders, 3), any(orders, customers), any(orders, DAYS)],
    )
}

fn q3_of(lines: &Lines) -> Result<Vec<(u32, u64)>> {
    let (([customer, segment], [order, buyer, ordered]), stream) =
        (other_tables(lines.price.len()), lines.price.stream());
    let customers = [stream.upload(&customer)?, stream.upload(&segment)?];
    q3(
        &customers,
        &[stream.upload(&order)?, stream.upload(&buyer)?, stream.upload(&ordered)?],
        lines,
    )
}

fn main() -> Result<()> {
    let rows = lines(200_000);
    if std::env::args().any(|argument| argument == "--rows") {
        println!("shipped,price,quantity,discount,tax,return_flag,status");
        for Line { shipped, price, quantity, discount, tax, return_flag, status, .. } in rows {
            println!("{shipped},{price},{quantity},{discount},{tax},{return_flag},{status}");
        }
        return Ok(());
    }
    let lines = Lines::upload(&Device::preferred()?.stream()?, &rows)?;
    println!("Q6: {}", q6(&lines)?);
    q1(&lines)?.iter().for_each(|totals| println!("Q1: {totals:?}"));
    println!("Q3: {:?}", q3_of(&lines)?);
    Ok(())
}

#[test]
fn the_queries_equal_plain_loops() {
    use std::collections::BTreeMap;

    let rows = lines(6000);
    let lines = Lines::upload(&Device::preferred().unwrap().stream().unwrap(), &rows).unwrap();
    let ([customer, segment], [order, buyer, ordered]) = other_tables(rows.len());
    let (mut lost, mut groups, mut by_order) = (0, [[0; 6]; 6], BTreeMap::new());
    for line in rows {
        let [price, discount, tax] = [line.price.into(), line.discount.into(), u64::from(line.tax)];
        let net = price * (100 - discount);
        if (731..1096).contains(&line.shipped) && (5..=7).contains(&discount) && line.quantity < 24
        {
            lost += price * discount;
        }
        if line.shipped <= 2436 {
            let own = [line.quantity.into(), price, net, net * (100 + tax), discount, 1];
            groups[usize::from(2 * line.return_flag + line.status)]
                .iter_mut()
                .zip(own)
                .for_each(|(sum, own)| *sum += own);
        }
        let order = order.iter().position(|&key| key == line.order).unwrap();
        let customer = customer.iter().position(|&key| key == buyer[order]).unwrap();
        if segment[customer] == 1 && ordered[order] < 1169 && line.shipped > 1169 {
            *by_order.entry(line.order).or_default() += net;
        }
    }
    let mut top: Vec<(u32, u64)> = by_order.into_iter().collect();
    top.sort_by_key(|&(_, revenue)| std::cmp::Reverse(revenue));
    assert_eq!((q6(&lines).unwrap(), q1(&lines).unwrap()), (lost, groups.to_vec()));
    assert_eq!(q3_of(&lines).unwrap(), top[..10]);
}
