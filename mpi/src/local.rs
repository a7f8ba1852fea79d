//! A rank's own share of a sort: sorting its records, and merging those that it receives.

use std::ops::Range;
use std::{iter, mem};

use hipprim::bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, Key, Merge, Order, Result, Sort, Stream};

/// With more runs than this, sorting them takes fewer passes over memory than merging them in pairs.
const MOST_MERGED_RUNS: usize = 8;

/// Larger values are cheaper to sort by their indices than to move in each pass.
const MOST_MERGED_VALUE_BYTES: usize = 64;

/// Keys, and their values if those have any bytes.
pub(crate) type Records<'a, K, V> = (&'a mut DeviceSlice<K>, Option<&'a mut DeviceSlice<V>>);

/// It has all of its memory before any record moves, so none is lost for want of it.
pub(crate) struct Local<'a> {
    stream: &'a Stream,
    order: Order,
    /// It holds the sort's scratch first, and then the received records.
    spare: Buffer<u8>,
    merge_scratch: Buffer<u8>,
}

impl<'a> Local<'a> {
    pub(crate) fn new<K: Key, V: Pod>(
        stream: &'a Stream,
        order: Order,
        (keys, values): &mut Records<K, V>,
    ) -> Result<Self> {
        let (len, arch) = (keys.len(), stream.device().arch());
        let sorting = Sort::new().layout::<K, V>(len, arch)?.size();
        let spare = stream.buffer(sorting.max(values_start::<K>(len) + len * size_of::<V>()))?;
        let merge_scratch = stream.buffer(Merge::new().layout::<K>(len, arch)?.size())?;
        if size_of::<V>() > 0 {
            // No buffer is aligned for every type.
            spare.slice(values_start::<K>(len)..).slice(..len * size_of::<V>()).cast::<V>()?;
        }
        let mut local = Self { stream, order, spare, merge_scratch };
        // Sorting nothing finds a wrong device before any rank's records have moved.
        let mut no_values = values.as_mut().map(|values| values.slice_mut(..0));
        local.sort(&mut (&mut keys.slice_mut(..0), no_values.as_deref_mut()))?;
        // So does a fault in the work that made the records.
        stream.synchronize().map(|()| local)
    }

    pub(crate) fn sort<K: Key, V: Pod>(
        &mut self,
        (keys, values): &mut Records<K, V>,
    ) -> Result<()> {
        let sort = Sort::new().order(self.order);
        let mut sort = sort.scratch(&mut self.spare);
        match values {
            Some(values) => sort.pairs(self.stream, keys, values),
            None => sort.keys(self.stream, keys),
        }
    }

    /// Lends `receive` the room for `len` records.
    pub(crate) fn with_inbox<K: Key, V: Pod, T>(
        &mut self,
        len: usize,
        receive: impl FnOnce(Records<K, V>) -> T,
    ) -> T {
        as_records(&mut self.spare, len, receive)
    }

    /// Puts the inbox's sorted `runs` into `records`, in order.
    pub(crate) fn merge<K: Key, V: Pod>(
        &mut self,
        runs: &[Range<usize>],
        records: &mut Records<K, V>,
    ) -> Result<()> {
        let mut runs: Vec<_> = runs.iter().filter(|run| !run.is_empty()).cloned().collect();
        let (stream, len) = (self.stream, records.0.len());
        let sorts_again = runs.len() > MOST_MERGED_RUNS || size_of::<V>() > MOST_MERGED_VALUE_BYTES;
        if sorts_again {
            runs = Vec::from_iter(iter::once(0..len));
        }
        let mut merge = Merge::new().order(self.order).scratch(&mut self.merge_scratch);
        as_records(&mut self.spare, len, |(keys, values)| {
            let (mut from, mut to) = ((keys, values), (&mut *records.0, records.1.as_deref_mut()));
            // An odd number of passes ends in `records`. One that has a single run only copies it.
            for pass in 0..runs.len().next_power_of_two().ilog2() | 1 {
                for group in runs.chunks(2 << pass) {
                    let (start, end) = (group[0].start, group[group.len() - 1].end);
                    let middle = group.get(1 << pass).map_or(end, |run| run.start);
                    merge_two(&mut merge, stream, start..middle, middle..end, &from, &mut to)?;
                }
                mem::swap(&mut from, &mut to);
            }
            Result::<()>::Ok(())
        })?;
        if sorts_again { self.sort(records) } else { Ok(()) }
    }
}

fn values_start<K>(len: usize) -> usize {
    (len * size_of::<K>()).next_multiple_of(256)
}

fn as_records<K: Key, V: Pod, T>(
    spare: &mut DeviceSlice<u8>,
    len: usize,
    work: impl FnOnce(Records<K, V>) -> T,
) -> T {
    let (mut keys, mut values) = spare.split_at_mut(values_start::<K>(len));
    let mut keys = keys.slice_mut(..len * size_of::<K>());
    let mut values = values.slice_mut(..len * size_of::<V>());
    let mut keys = keys.cast_mut().expect("a buffer is aligned for any number");
    let mut values = (size_of::<V>() > 0).then(|| values.cast_mut().expect("`new` has tried this"));
    work((&mut keys, values.as_deref_mut()))
}

fn merge_two<K: Key, V: Pod>(
    merge: &mut Merge,
    stream: &Stream,
    a: Range<usize>,
    b: Range<usize>,
    (keys, values): &Records<K, V>,
    (keys_out, values_out): &mut Records<K, V>,
) -> Result<()> {
    let (a_keys, b_keys) = (keys.slice(a.clone()), keys.slice(b.clone()));
    let mut keys_out = keys_out.slice_mut(a.start..b.end);
    let (Some(values), Some(values_out)) = (values, values_out) else {
        return merge.keys(stream, &a_keys, &b_keys, &mut keys_out);
    };
    let mut values_out = values_out.slice_mut(a.start..b.end);
    let (a_values, b_values) = (values.slice(a), values.slice(b));
    // A merge takes no huge values.
    if b_values.is_empty() {
        stream.copy(&a_keys, &mut keys_out)?;
        return stream.copy(&a_values, &mut values_out);
    }
    merge.pairs(stream, &a_keys, &a_values, &b_keys, &b_values, &mut keys_out, &mut values_out)
}
