//! Cuts a row's order into as few keys as there can be, by packing numbers side by side.

use std::ffi::c_void;
use std::{mem, ptr, slice};

use crate::plan::launch::NO_FAULTS;
use crate::runtime::call::Call;
use crate::sys::abi::{
    hipprim_field, hipprim_row_keys_params, hipprim_string_key, hipprim_strings, hipprim_validity,
};
use crate::sys::kernels::built_in;
use crate::types::column::{Column, Kind};
use crate::types::functor::{Binding, State};
use crate::types::length::Length;
use crate::types::order::Order;

const NO_NULLS: hipprim_validity = hipprim_validity { bits: ptr::null(), first: 0 };

/// What one sort goes by.
#[allow(clippy::large_enum_variant)] // Most are of the large kind.
pub(crate) enum RowKey<'a> {
    /// One that a kernel makes from numbers, or from strings.
    Made(MadeKey),
    /// A column with a user's comparator.
    Own { keys: *mut c_void, key_bytes: usize, order: Binding<'a> },
}

pub(crate) struct MadeKey {
    params: hipprim_row_keys_params,
    /// What errors call the offsets, if it is made from strings.
    offsets_name: Option<&'static str>,
}

/// The most significant key comes first.
#[derive(Default)]
pub(crate) struct RowKeys<'a>(pub(crate) Vec<RowKey<'a>>);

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
                    all.add_number(address, key_bytes, key_bytes, &order, validity)
                }
                Kind::Strings { offsets, bytes, order } => {
                    let strings = hipprim_strings {
                        offsets: offsets.at(address),
                        bytes: bytes.address.cast(),
                        bytes_len: bytes.len as u64,
                        rows: items.map_or(0, |span| span.len.saturating_sub(1)) as u64,
                        validity,
                        is_descending: (order == Order::Descending).into(),
                    };
                    let key_bytes = size_of::<hipprim_string_key>() as u32;
                    all.0.push(RowKey::Made(MadeKey {
                        params: hipprim_row_keys_params { strings, key_bytes, ..blank_params() },
                        offsets_name: Some(Column::name_at(place, ".offsets")),
                    }));
                }
            }
        }
        all
    }

    /// The numbers of structs that lie `stride` bytes apart. Their addresses count from the first.
    pub(crate) fn add_field(
        &mut self,
        offset: usize,
        stride: usize,
        bytes: usize,
        order: &Binding,
    ) {
        self.add_number(ptr::without_provenance(offset), stride, bytes, order, NO_NULLS);
    }

    /// One of 128 bits is two fields, the high half first.
    fn add_number(
        &mut self,
        first: *const c_void,
        stride: usize,
        bytes: usize,
        order: &Binding,
        validity: hipprim_validity,
    ) {
        for half in (0..bytes.div_ceil(8)).rev() {
            self.pack(hipprim_field {
                items: first.wrapping_byte_add(8 * half),
                stride: stride as u64,
                flip: (order.flip >> (64 * half)) as u64,
                infinity: order.infinity(),
                validity,
                bits: 8 * bytes.min(8) as u32,
            });
        }
    }

    fn pack(&mut self, field: hipprim_field) {
        if let Some(RowKey::Made(MadeKey { params: key, .. })) = self.0.last_mut()
            && (1..key.fields.len()).contains(&(key.field_count as usize))
            && packed_bits(key) + field.bits <= u64::BITS
        {
            return append(key, field);
        }
        let mut key = blank_params();
        append(&mut key, field);
        self.0.push(RowKey::Made(MadeKey { params: key, offsets_name: None }));
    }
}

fn packed_bits(key: &hipprim_row_keys_params) -> u32 {
    key.fields.iter().map(|field| field.bits).sum()
}

fn append(key: &mut hipprim_row_keys_params, field: hipprim_field) {
    key.fields[key.field_count as usize] = field;
    key.field_count += 1;
    key.key_bytes = packed_bits(key).div_ceil(8).next_power_of_two();
}

impl RowKey<'_> {
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Made(key) => key.params.key_bytes as usize,
            Self::Own { key_bytes, .. } => *key_bytes,
        }
    }

    pub(crate) fn order(&self) -> Binding<'_> {
        let params = match self {
            Self::Made(key) => &key.params,
            Self::Own { order, .. } => return *order,
        };
        match params.key_bytes {
            1 => Order::Ascending.of::<u8>(),
            2 => Order::Ascending.of::<u16>(),
            4 => Order::Ascending.of::<u32>(),
            8 => Order::Ascending.of::<u64>(),
            _ => {
                // SAFETY: the struct has no padding, and lives as long as `self`.
                let state = unsafe {
                    slice::from_raw_parts(
                        ptr::from_ref(&params.strings).cast(),
                        size_of::<hipprim_strings>(),
                    )
                };
                Binding {
                    state: State::User(state),
                    ..Binding::built_in(built_in::NO_FUNCTOR, [0; 2])
                }
            }
        }
    }
}

impl MadeKey {
    /// For a launch on fields whose addresses count from `base`.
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
