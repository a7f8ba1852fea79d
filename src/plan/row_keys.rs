//! Gathers a table's columns into as few sets as kernels can take at once.

use std::ffi::c_void;
use std::{mem, ptr};

use crate::plan::launch::NO_FAULTS;
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_field, hipprim_row_keys_params, hipprim_strings, hipprim_validity};
use crate::types::binding::{Binding, Number};
use crate::types::column::{Column, Kind};
use crate::types::length::Length;
use crate::types::order::Order;

pub(super) const NO_NULLS: hipprim_validity = hipprim_validity { bits: ptr::null(), first: 0 };

/// Neighbouring columns that are taken together.
#[allow(clippy::large_enum_variant)] // Most are of the large kind.
#[derive(Clone, Copy)]
pub(crate) enum RowKey<'a> {
    /// Numbers, or one column of strings, which kernels make into keys.
    Made(MadeKey),
    /// A column with a user's comparator.
    Own { keys: *mut c_void, key_bytes: usize, order: Binding<'a> },
}

#[derive(Clone, Copy)]
pub(crate) struct MadeKey {
    params: hipprim_row_keys_params,
    /// What errors call the offsets, if it is made from strings.
    offsets_name: Option<&'static str>,
}

/// The most significant key comes first.
#[derive(Default)]
pub(crate) struct RowKeys<'a>(pub(crate) Vec<RowKey<'a>>);

/// The `numbers` of the keys that start at `keys`, as kernels read them. A number of 128 bits becomes
/// two fields, with the high half first.
pub(super) fn fields_of(
    numbers: &[Number],
    keys: *const c_void,
    key_bytes: usize,
    validity: hipprim_validity,
) -> impl Iterator<Item = hipprim_field> {
    numbers.iter().flat_map(move |&Number { offset, bytes, flip, infinity }| {
        (0..bytes.div_ceil(8)).rev().map(move |half| hipprim_field {
            items: keys.wrapping_byte_add(offset + 8 * half),
            stride: key_bytes as u64,
            flip: (flip >> (64 * half)) as u64,
            infinity,
            validity,
            bits: 8 * bytes.min(8) as u32,
        })
    })
}

fn blank_params() -> hipprim_row_keys_params {
    // SAFETY: it holds only numbers and pointers.
    unsafe { mem::zeroed() }
}

impl<'a> RowKeys<'a> {
    pub(crate) fn of_columns(columns: &[Column<'a>]) -> Self {
        let mut all = Self::default();
        for (place, Column { items, kind, nulls }) in columns.iter().enumerate() {
            let address = items.map_or(ptr::null_mut(), |span| span.address);
            let mut validity = NO_NULLS;
            if let Some(nulls) = nulls {
                validity = hipprim_validity {
                    bits: nulls.validity.address.cast(),
                    first: nulls.first_bit as u64,
                };
                all.pack(hipprim_field {
                    items: ptr::null(),
                    stride: 0,
                    flip: nulls.go_last.into(),
                    infinity: 0,
                    validity,
                    bits: 1,
                });
            }
            match *kind {
                Kind::Keys { key_bytes, order } if order.is_users() => {
                    all.0.push(RowKey::Own { keys: address, key_bytes, order })
                }
                Kind::Keys { key_bytes, order } => {
                    let (flip, infinity) = (order.flip, order.infinity());
                    let whole = || vec![Number { offset: 0, bytes: key_bytes, flip, infinity }];
                    let numbers = order.derived.map_or_else(whole, |packing| packing().numbers);
                    fields_of(&numbers, address, key_bytes, validity).for_each(|own| all.pack(own));
                }
                Kind::Strings { offsets, bytes, order } => {
                    let strings = hipprim_strings {
                        offsets: offsets.at(address),
                        bytes: bytes.address.cast(),
                        bytes_len: bytes.len as u64,
                        rows: items.map_or(0, |span| span.len.saturating_sub(1)) as u64,
                        validity,
                        is_descending: (order == Order::Descending).into(),
                        known_equal: 0,
                    };
                    all.0.push(RowKey::Made(MadeKey {
                        params: hipprim_row_keys_params { strings, ..blank_params() },
                        offsets_name: Some(Column::name_at(place, ".offsets")),
                    }));
                }
            }
        }
        all
    }

    /// The keys of a table whose rows are structs. The fields' addresses count from the first struct.
    pub(crate) fn of_numbers(numbers: &[Number], struct_bytes: usize) -> Self {
        let mut all = Self::default();
        fields_of(numbers, ptr::null(), struct_bytes, NO_NULLS).for_each(|field| all.pack(field));
        all
    }

    fn pack(&mut self, field: hipprim_field) {
        if let Some(RowKey::Made(MadeKey { params: key, .. })) = self.0.last_mut()
            && (1..key.fields.len()).contains(&(key.field_count as usize))
        {
            return append(key, field);
        }
        let mut key = blank_params();
        append(&mut key, field);
        self.0.push(RowKey::Made(MadeKey { params: key, offsets_name: None }));
    }
}

fn append(key: &mut hipprim_row_keys_params, field: hipprim_field) {
    key.fields[key.field_count as usize] = field;
    key.field_count += 1;
}

impl MadeKey {
    pub(crate) fn strings(&self) -> Option<hipprim_strings> {
        self.offsets_name.map(|_| self.params.strings)
    }

    /// The bits of all its numbers.
    pub(crate) fn bits(&self) -> u32 {
        self.params.fields.iter().map(|field| field.bits).sum()
    }

    /// The parameters of a launch that writes `output`. The fields' addresses count from `base`.
    pub(crate) fn writing(
        &self,
        call: &Call,
        base: *const c_void,
        length: Length,
        output: *mut c_void,
    ) -> hipprim_row_keys_params {
        let faults = self.offsets_name.map_or(NO_FAULTS, |name| call.faults_of(name));
        let mut params =
            hipprim_row_keys_params { faults, length: length.0, output, ..self.params };
        for field in &mut params.fields {
            field.items = field.items.wrapping_byte_add(base.addr());
        }
        params
    }
}
