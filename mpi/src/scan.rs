//! The scans by key: each rank scans alone, and then scans its first segment again from what the
//! ranks before it carry into that.

use std::any::type_name;

use hipprim::bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, Key, Operator, Runs, ScanByKey, Segments, Stream};
use mpi::traits::Communicator;

use crate::error::Result;
use crate::team::{Team, describe};

/// [`hipprim::inclusive_scan_by_key`] over the items of all ranks. A segment may cross any number of
/// them. `op` also combines the ranks' totals, so it must be an operator for its own output too.
pub fn inclusive_scan_by_key<K, V, T, O>(
    world: &impl Communicator,
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<T>,
    op: O,
) -> Result<()>
where
    K: Key,
    V: Pod,
    T: Pod,
    O: Operator<V, Output = T> + Operator<T, Output = T> + Copy,
{
    Scan { stream, keys, values, init: None, op }.run(world, output)
}

/// Does [`hipprim::exclusive_scan_by_key`] across the ranks. Every rank must give the same `init`.
pub fn exclusive_scan_by_key<K, V, T, O>(
    world: &impl Communicator,
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &DeviceSlice<V>,
    output: &mut DeviceSlice<T>,
    init: T,
    op: O,
) -> Result<()>
where
    K: Key,
    V: Pod,
    T: Pod,
    O: Operator<V, Output = T> + Operator<T, Output = T> + Copy,
{
    Scan { stream, keys, values, init: Some(init), op }.run(world, output)
}

/// The most that is moved at once, when results shift by one place.
const SHIFTED_BYTES: usize = 32 << 20;

struct Scan<'a, K, V, T, O> {
    stream: &'a Stream,
    keys: &'a DeviceSlice<K>,
    values: &'a DeviceSlice<V>,
    init: Option<T>,
    op: O,
}

/// What the ranks after one need to know of it.
#[derive(Clone, Copy)]
struct Edges<K, T> {
    first_and_last_key: [K; 2],
    first_segment_len: usize,
    len: usize,
    /// The fold of the rank's last segment, without any `init`.
    last_fold: T,
}

impl<K, V, T, O> Scan<'_, K, V, T, O>
where
    K: Key,
    V: Pod,
    T: Pod,
    O: Operator<V, Output = T> + Operator<T, Output = T> + Copy,
{
    fn run(&self, world: &impl Communicator, output: &mut DeviceSlice<T>) -> Result<()> {
        Team::run(world, &self.description(), self.keys.len(), |team| self.run_in(team, output))
    }

    fn run_in(&self, team: &Team, output: &mut DeviceSlice<T>) -> Result<()> {
        team.check_lengths(&[("values", self.values.len()), ("output", output.len())])?;
        let own = team.agree(self.scan_alone(output))?;

        let keys = team.gather(own.first_and_last_key)?;
        let (first_lens, folds) =
            (team.gather(own.first_segment_len)?, team.gather(own.last_fold)?);
        let edges_of = |rank: usize| Edges {
            first_and_last_key: keys[rank],
            first_segment_len: first_lens[rank],
            len: team.lens[rank],
            last_fold: folds[rank],
        };
        let back: Vec<_> =
            (0..=team.rank()).rev().map(edges_of).filter(|rank| rank.len > 0).collect();
        let mut first_segment = output.slice_mut(..own.first_segment_len);
        let rescan = self.carried(&back).and_then(|folds| self.rescan(&folds, &mut first_segment));
        team.agree(rescan.and_then(|()| self.stream.synchronize()))
    }

    /// What each earlier rank holds of the first segment of `back[0]`, in rank order. `back` is the
    /// ranks with items, in reverse.
    fn carried(&self, back: &[Edges<K, T>]) -> hipprim::Result<Vec<T>> {
        let across =
            |two: &[Edges<K, T>]| [two[1].first_and_last_key[1], two[0].first_and_last_key[0]];
        let neighbours = self.stream.upload(&Vec::from_iter(back.windows(2).flat_map(across)))?;
        let mut ids: Buffer<u64> = self.stream.buffer(neighbours.len())?;
        hipprim::segment_ids(self.stream, &neighbours, &mut ids)?;
        let (ids, mut folds) = (ids.to_vec()?, Vec::new());
        for (_, earlier) in
            ids.chunks(2).zip(back.iter().skip(1)).take_while(|(ids, _)| ids[0] == ids[1])
        {
            folds.push(earlier.last_fold);
            if earlier.first_segment_len < earlier.len {
                break;
            }
        }
        folds.reverse();
        Ok(folds)
    }

    fn description(&self) -> String {
        let (keys, values, op) = (describe::<K>(), describe::<V>(), type_name::<O>());
        let operands = format!("of {keys} and {values} by `{op}`");
        match &self.init {
            None => format!("`inclusive_scan_by_key` {operands}"),
            Some(init) => {
                let init = hipprim::bytemuck::bytes_of(init);
                format!("`exclusive_scan_by_key` {operands} from the bytes {init:02x?}")
            }
        }
    }

    fn scan_alone(&self, output: &mut DeviceSlice<T>) -> hipprim::Result<Edges<K, T>> {
        let Self { stream, keys, values, init, op } = *self;
        let Some(last) = keys.len().checked_sub(1) else {
            let (first_and_last_key, last_fold) = ([K::zeroed(); 2], T::zeroed());
            return Ok(Edges { first_and_last_key, first_segment_len: 0, len: 0, last_fold });
        };
        let (mut first_key, mut first_len) = (stream.buffer(1)?, stream.buffer::<u64>(1)?);
        Runs::new().truncate().lengths(
            stream,
            keys,
            &mut first_key,
            &mut first_len,
            &mut stream.buffer::<u64>(1)?,
        )?;
        hipprim::inclusive_scan_by_key(stream, keys, values, output, op)?;
        let last_fold = item(output, last)?;
        if let Some(init) = init {
            hipprim::exclusive_scan_by_key(stream, keys, values, output, init, op)?;
        }
        Ok(Edges {
            first_and_last_key: [item(keys, 0)?, item(keys, last)?],
            first_segment_len: item(&first_len, 0)? as usize,
            len: keys.len(),
            last_fold,
        })
    }

    /// `output` is the first segment's, and `carried` what each earlier rank has of that segment.
    ///
    /// Each result becomes the carry joined to what `scan_alone` gave, and each rank's carry is the
    /// last result of the rank before. So a sum of floats does not step down between ranks either.
    fn rescan(&self, carried: &[T], output: &mut DeviceSlice<T>) -> hipprim::Result<()> {
        let Self { stream, keys, values, init, op } = *self;
        let Some(last) = output.len().checked_sub(1).filter(|_| !carried.is_empty()) else {
            return Ok(());
        };
        let (carry, own_total) =
            (self.fold(&[init.as_slice(), carried].concat())?, item(output, last)?);
        // The config of the whole length groups the values as it did before.
        let config =
            ScanByKey::new().default_config::<K, V>(op, keys.len(), stream.device().arch());
        let (keys, values) = (keys.slice(..=last), values.slice(..=last));
        ScanByKey::new().config(config).exclusive(stream, &keys, &values, output, carry, op)?;
        if init.is_some() {
            return Ok(());
        }
        // An inclusive scan's results are the next items' exclusive ones, and one more.
        let mut spare = stream.buffer((SHIFTED_BYTES / size_of::<T>()).min(last).max(1))?;
        for start in (0..last).step_by(spare.len()) {
            let len = spare.len().min(last - start);
            stream.copy(&output.slice(start + 1..=start + len), &mut spare.slice_mut(..len))?;
            stream.copy(&spare.slice(..len), &mut output.slice_mut(start..start + len))?;
        }
        stream.fill(&mut output.slice_mut(last..), self.fold(&[carry, own_total])?)
    }

    /// Joins the items one by one, in order. Operators exist only on the device.
    fn fold(&self, items: &[T]) -> hipprim::Result<T> {
        let (mut folds, mut scan) = (self.stream.upload(items)?, hipprim::Scan::new());
        for later in 1..items.len() {
            let mut pair = folds.slice_mut(later - 1..=later);
            scan.inclusive_in_place(self.stream, Segments::ONE, &mut pair, self.op)?;
        }
        item(&folds, items.len() - 1)
    }
}

fn item<T: Pod>(items: &DeviceSlice<T>, index: usize) -> hipprim::Result<T> {
    Ok(items.slice(index..=index).to_vec()?[0])
}
