//! Cuts a row's order into the keys that it is sorted by, one in each round.

use crate::plan::row_keys::RowKey;
use crate::sys::abi::{hipprim_string_key, hipprim_strings};
use crate::types::binding::Binding;
use crate::types::sort_key::unsigned_order;

/// The sizes of the keys that hold a long input's strings, after the prefix that all share. Each has one byte
/// for the length. The first is short enough to be counted, and what is left after the last is compared.
const STRING_KEYS: [usize; 5] = [8, 16, 16, 16, 16];

#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    /// Which of the row's sets of columns the key comes from.
    pub(super) set: usize,
    /// The bits of numbers, or bytes of strings, that the set's earlier keys hold.
    pub(super) skipped: u32,
    pub(super) key_bytes: usize,
    pub(super) order: Binding<'a>,
    /// Whether the key is a `hipprim_string_key`.
    pub(super) is_rest: bool,
}

/// The most significant key comes first. Unless it `cuts_strings`, each column of those is one key.
pub(super) fn rounds_of<'a>(sets: &[RowKey<'a>], cuts_strings: bool) -> Vec<Round<'a>> {
    let mut rounds = Vec::new();
    for (set, columns) in sets.iter().enumerate() {
        let number = |skipped, key_bytes| Round {
            set,
            skipped,
            key_bytes,
            order: unsigned_order(key_bytes),
            is_rest: false,
        };
        match *columns {
            RowKey::Own { key_bytes, order, .. } => {
                rounds.push(Round { set, skipped: 0, key_bytes, order, is_rest: false })
            }
            RowKey::Made(made) if let Some(strings) = made.strings() => {
                let mut skipped = 0;
                for &key_bytes in if cuts_strings { &STRING_KEYS[..] } else { &[] } {
                    rounds.push(number(skipped, key_bytes));
                    skipped += key_bytes as u32 - 1;
                }
                let order =
                    Binding::of_strings(hipprim_strings { known_equal: skipped, ..strings });
                let key_bytes = size_of::<hipprim_string_key>();
                rounds.push(Round { set, skipped, key_bytes, order, is_rest: true });
            }
            RowKey::Made(made) => rounds.extend((0..made.bits()).step_by(64).map(|skipped| {
                let bits = (made.bits() - skipped).min(64);
                number(skipped, bits.div_ceil(8).next_power_of_two() as usize)
            })),
        }
    }
    rounds
}
