//! Scans within runs of equal keys.

use bytemuck::Pod;
use hipprim_config::algorithms::fold::scan_config::ScanByKeyConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::scan_plan::{ScanPlan, scan_params};
use crate::algorithms::select::{Compaction, KeyHeads, runs_of};
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_len;
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::LayoutBuilder;
use crate::runtime::operand::equal_lengths;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::hipprim_compact_params;
use crate::types::binding::Binding;
use crate::types::functor::{Equality, Operator};
use crate::types::index::{Index, IndexType, indices_of};
use crate::types::input::{Input, source_for};
use crate::types::op;
use crate::types::segments::Segments;
use crate::types::sort_key::SortKey;

/// Writes, for each item, the fold of its segment's values up to and including its own.
///
/// A segment is a run of equal neighbouring keys, which need not be sorted. [`ScanByKey`] has the
/// other forms.
pub fn inclusive_scan_by_key<K: SortKey, V: Pod, O: Operator<V>>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    op: O,
) -> Result<()> {
    ScanByKey::new().inclusive(stream, keys, values, output, op)
}

/// Writes, for each item, the fold of `init` and its segment's values before its own.
///
/// `init` starts every segment, and need not be an identity.
pub fn exclusive_scan_by_key<K: SortKey, V: Pod, O: Operator<V>>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    values: &(impl Input<O, Item = V> + ?Sized),
    output: &mut DeviceSlice<O::Output>,
    init: O::Output,
    op: O,
) -> Result<()> {
    ScanByKey::new().exclusive(stream, keys, values, output, init, op)
}

/// Numbers the runs of equal keys from 0: `[7, 7, 3, 7]` gives `[0, 0, 1, 2]`. For sorted keys that
/// is their dense rank.
pub fn segment_ids<K: SortKey, I: Index>(
    stream: &Stream,
    keys: &DeviceSlice<K>,
    ids: &mut DeviceSlice<I>,
) -> Result<()> {
    ScanByKey::new().segment_ids(stream, keys, ids)
}

/// A scan by key, with its key equality, config, scratch and length.
///
/// The earlier operand is always on the operator's left. Float results have the same bits on every
/// run with the same device and config.
///
/// ```
/// use hipprim::{Device, ScanByKey, op};
///
/// let stream = Device::preferred()?.stream()?;
/// let keys = stream.upload(&[1, 1, 1, 2, 2, 3, 3, 4])?;
/// let mut values = stream.upload(&[1, 2, 3, 4, 5, 6, 7, 8])?;
/// ScanByKey::new().exclusive_in_place(&stream, &keys, &mut values, 9, op::Sum)?;
/// assert_eq!(values.to_vec()?, [9, 10, 12, 9, 13, 9, 15, 9]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct ScanByKey<'s, E = op::Equal, L = ()> {
    equality: E,
    options: Options<'s, ScanByKeyConfig, L>,
}

shared_options!(ScanByKey { equality: E });

impl<'s, E, L> ScanByKey<'s, E, L> {
    /// Finds segments with your own [`Equality`].
    pub fn equality<F>(self, equality: F) -> ScanByKey<'s, F, L> {
        ScanByKey { equality, options: self.options }
    }

    /// Uses `config` at every length. Start from [`default_config`](Self::default_config) or
    /// [`built_configs`](Self::built_configs).
    pub fn config(mut self, config: ScanByKeyConfig) -> Self {
        self.options.config = Some(config);
        self
    }

    /// As [`inclusive_scan_by_key`](crate::inclusive_scan_by_key).
    pub fn inclusive<K: Pod, V: Pod, O: Operator<V>>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &(impl Input<O, Item = V> + ?Sized),
        output: &mut DeviceSlice<O::Output>,
        op: O,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        self.scan(stream, keys, values, output, None, op)
    }

    /// As [`exclusive_scan_by_key`](crate::exclusive_scan_by_key).
    pub fn exclusive<K: Pod, V: Pod, O: Operator<V>>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &(impl Input<O, Item = V> + ?Sized),
        output: &mut DeviceSlice<O::Output>,
        init: O::Output,
        op: O,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        self.scan(stream, keys, values, output, Some(init), op)
    }

    /// An inclusive scan whose results replace the values.
    pub fn inclusive_in_place<K: Pod, V: Pod>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
        op: impl Operator<V, Output = V>,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        self.scan(stream, keys, &*values, values, None, op)
    }

    /// An exclusive scan whose results replace the values.
    pub fn exclusive_in_place<K: Pod, V: Pod>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
        init: V,
        op: impl Operator<V, Output = V>,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        self.scan(stream, keys, &*values, values, Some(init), op)
    }

    /// As [`segment_ids`](crate::segment_ids). Its scratch is that of [`op::Sum`] over the ids' type.
    pub fn segment_ids<K: Pod, I: Index>(
        &mut self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        ids: &mut DeviceSlice<I>,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        let operands = [("keys", keys.span()), ("ids", ids.span())];
        let (len, index) = (equal_lengths(&operands)?, IndexType::of::<I>());
        index.check_holds(len)?;
        let plan = self.plan::<K>(index.sum(), index.bytes, len, stream.device().arch());
        let (layout, heads, _, compaction) = self.lay_out::<K>(&plan, len)?;
        // A config has no bearing on the ids, but one that no scan could use is still refused.
        plan.config(len)?;
        let length = self.options.length(len);
        // SAFETY: both operands have `len` items, and the layout is for that many.
        self.options.run(stream, "segment_ids", &operands, &layout, |call, scratch| unsafe {
            let runs = runs_of(heads.find(call, scratch, keys.address(), length)?, length);
            compaction.run(call, scratch, hipprim_compact_params { ids: indices_of(ids), ..runs })
        })
    }

    /// The scratch for any form of a scan with `op`. No device is needed.
    pub fn layout<K: Pod, V: Pod>(
        &self,
        op: impl Operator<V>,
        len: usize,
        arch: &Arch,
    ) -> Result<Layout>
    where
        E: Equality<K>,
    {
        Ok(self.lay_out::<K>(&self.typed_plan(&op, len, arch), len)?.0)
    }

    /// The config that the tuning table gives.
    pub fn default_config<K: Pod, V: Pod>(
        &self,
        op: impl Operator<V>,
        len: usize,
        arch: &Arch,
    ) -> ScanByKeyConfig
    where
        E: Equality<K>,
    {
        self.typed_plan(&op, len, arch).configs.default_for(len)
    }

    /// Every config that the tuning table has for these types, at any length or on request.
    pub fn built_configs<K: Pod, V: Pod>(
        &self,
        op: impl Operator<V>,
        arch: &Arch,
    ) -> Vec<ScanByKeyConfig>
    where
        E: Equality<K>,
    {
        self.typed_plan(&op, 0, arch).configs.built()
    }

    fn typed_plan<'a, K: Pod, V: Pod, O: Operator<V>>(
        &'a self,
        op: &'a O,
        len: usize,
        arch: &'a Arch,
    ) -> ScanPlan<'a>
    where
        E: Equality<K>,
    {
        self.plan(op.binding(), size_of::<O::Output>(), len, arch)
    }

    fn plan<'a, K: Pod>(
        &'a self,
        op: Binding<'a>,
        value: usize,
        len: usize,
        arch: &'a Arch,
    ) -> ScanPlan<'a>
    where
        E: Equality<K>,
    {
        let key = if KeyHeads::are_marked(&self.equality.binding()) { 1 } else { size_of::<K>() };
        ScanPlan::new(op, Sizes { key, value }, len, arch, self.options.config)
    }

    /// One layout serves both a scan and `segment_ids`.
    fn lay_out<K: Pod>(
        &self,
        plan: &ScanPlan,
        len: usize,
    ) -> Result<(Layout, KeyHeads<'_>, LookBack, Compaction)>
    where
        E: Equality<K>,
    {
        let mut parts = LayoutBuilder::new();
        let look_back = plan.lay_out(&mut parts, plan.most_tiles()?)?;
        let compaction = Compaction::new(&mut parts, len, plan.configs.arch)?;
        let heads = KeyHeads::new(&mut parts, self.equality.binding(), size_of::<K>(), len);
        Ok((parts.finish(len)?, heads, look_back, compaction))
    }

    /// The public caller holds `output` mutably.
    fn scan<K: Pod, V: Pod, O: Operator<V>>(
        &self,
        stream: &Stream,
        keys: &DeviceSlice<K>,
        values: &(impl Input<O, Item = V> + ?Sized),
        output: &DeviceSlice<O::Output>,
        init: Option<O::Output>,
        op: O,
    ) -> Result<()>
    where
        E: Equality<K>,
    {
        let (values, output, len) =
            (source_for(values, &op)?, ("output", output.span()), keys.len());
        check_len(&("keys", keys.span()), "values", values.len)?;
        check_len(&output, "values", values.len)?;
        let mut operands = values.operands("values", &[output])?;
        operands.push(("keys", keys.span()));
        let (init, length) = (init.as_ref().map(bytemuck::bytes_of), self.options.length(len));
        let mut params = scan_params(&values, output.1, Segments::ONE.describe(len)?, length, init);
        let plan = self.plan::<K>(
            values.read_by(op.binding()),
            size_of::<O::Output>(),
            len,
            stream.device().arch(),
        );
        let (layout, heads, look_back, _) = self.lay_out::<K>(&plan, len)?;
        let config = plan.config(len)?;
        let name = if init.is_some() { "exclusive_scan_by_key" } else { "inclusive_scan_by_key" };
        // SAFETY: the operands and `init` have the plan's types, and the operands its length. The
        // output is borrowed mutably, so it is the values or apart from them and the keys.
        self.options.run(stream, name, &operands, &layout, |call, scratch| unsafe {
            params.keys = heads.find(call, scratch, keys.address(), length)?;
            plan.run(call, &config, params, init, (scratch, look_back))
        })
    }
}
