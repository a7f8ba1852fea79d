//! Keys that are made of numbers.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::binding::{Binding, Number, Packing};
use super::functor::Comparator;
use super::key::Key;
use super::order::Order;
use crate::sys::abi::{HIPPRIM_PACKED_BYTES, hipprim_string_key};
use crate::sys::kernels::built_in::{NO_FUNCTOR, ORDER_F16, ORDER_F32, ORDER_F64};

/// A key with a built-in order and equality: a number, an array of keys, or a struct of them with
/// `#[derive(SortKey)]`. Every call that takes keys takes these.
///
/// A struct compares field by field, in the order declared, and an array item by item. Keys are fastest
/// if the fields that count have at most 16 bytes together.
///
/// ```
/// use hipprim::bytemuck::{Pod, Zeroable};
///
/// #[derive(Clone, Copy, Pod, Zeroable, hipprim::SortKey)]
/// #[repr(C)]
/// struct Entry {
///     team: [u8; 4],
///     #[key(descending)]
///     score: f32,
///     #[key(skip)] // it travels with the key
///     id: u32,
/// }
///
/// let entries = [(*b"west", 1.0, 0), (*b"east", 2.0, 1), (*b"west", 3.0, 2)];
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let mut entries = stream.upload(&entries.map(|(team, score, id)| Entry { team, score, id }))?;
/// hipprim::sort(&stream, &mut entries)?;
/// assert!(entries.to_vec()?.iter().map(|entry| entry.id).eq([1, 2, 0]));
/// # Ok::<(), hipprim::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no built-in order or equality",
    note = "put `#[derive(hipprim::SortKey)]` on a struct of numbers and arrays, and `#[key(skip)]` on any other field",
    note = "or pass a functor of your own to `.order(...)` or `.equality(...)` on the call's options"
)]
pub trait SortKey: Pod {
    #[doc(hidden)]
    fn describe(fields: &mut Fields);

    #[doc(hidden)]
    fn order(order: Order) -> BindingFor<Self> {
        BindingFor::new(match Fields::of::<Self>(order)[..] {
            [only] if only.bytes == size_of::<Self>() && align_of::<Self>() >= only.bytes => {
                order_of(only)
            }
            _ if order == Order::Descending => {
                derived(|| packing_of(Fields::of::<Self>(Order::Descending)))
            }
            _ => derived(|| packing_of(Fields::of::<Self>(Order::Ascending))),
        })
    }

    #[doc(hidden)]
    fn equality() -> BindingFor<Self> {
        BindingFor::new(derived(|| packing_of(Fields::of::<Self>(Order::Ascending))))
    }
}

/// Only hipprim can make one, so an implementation of [`SortKey`] cannot name another type's kernels.
pub struct BindingFor<K> {
    pub(super) binding: Binding<'static>,
    key: PhantomData<K>,
}

impl<K> BindingFor<K> {
    fn new(binding: Binding<'static>) -> Self {
        Self { binding, key: PhantomData }
    }
}

// SAFETY: the binding is for keys of `K`'s size.
#[diagnostic::do_not_recommend]
unsafe impl<K: SortKey> Comparator<K> for Order {
    fn binding(&self) -> Binding<'_> {
        K::order(*self).binding
    }
}

fn derived(packing: fn() -> Packing) -> Binding<'static> {
    Binding { derived: Some(packing), ..Binding::none() }
}

fn order_of(Number { bytes, flip, infinity, .. }: Number) -> Binding<'static> {
    let bits = unsigned_order(bytes);
    let kernels = match bytes {
        _ if infinity == 0 => bits.kernels,
        2 => ORDER_F16,
        4 => ORDER_F32,
        _ => ORDER_F64,
    };
    Binding { flip, by_bits: bits.by_bits, ..Binding::built_in(kernels, [infinity, 0]) }
}

/// The ascending order of the unsigned integers that have this many bytes.
pub(crate) fn unsigned_order(bytes: usize) -> Binding<'static> {
    match bytes {
        1 => Order::Ascending.of::<u8>(),
        2 => Order::Ascending.of::<u16>(),
        4 => Order::Ascending.of::<u32>(),
        8 => Order::Ascending.of::<u64>(),
        _ => Order::Ascending.of::<u128>(),
    }
}

fn packing_of(numbers: Vec<Number>) -> Packing {
    let bytes = numbers.iter().map(|number| number.bytes).sum::<usize>().next_power_of_two();
    if bytes <= HIPPRIM_PACKED_BYTES as usize {
        return Packing { numbers, order: unsigned_order(bytes), stand_in_bytes: bytes };
    }
    // SAFETY: it holds only numbers and pointers. The strings get their place once there is scratch.
    let order = Binding::of_strings(unsafe { std::mem::zeroed() });
    Packing { numbers, order, stand_in_bytes: size_of::<hipprim_string_key>() }
}

#[diagnostic::do_not_recommend]
impl<K: Key> SortKey for K {
    fn describe(fields: &mut Fields) {
        let Place { offset, bytes, is_descending } = fields.place;
        assert_eq!(bytes, size_of::<K>(), "a number is described in its own place");
        let flip = K::FLIPS[usize::from(is_descending)];
        fields.numbers.push(Number { offset, bytes, flip, infinity: K::INFINITY_BITS });
    }

    fn order(order: Order) -> BindingFor<Self> {
        BindingFor::new(order.of::<K>())
    }

    /// The kernels that find runs compare numbers themselves.
    fn equality() -> BindingFor<Self> {
        BindingFor::new(Binding::built_in(NO_FUNCTOR, [K::INFINITY_BITS, 0]))
    }
}

impl<K: SortKey, const N: usize> SortKey for [K; N] {
    fn describe(fields: &mut Fields) {
        (0..N).for_each(|index| fields.add::<K>(index * size_of::<K>(), false));
    }
}

#[derive(Clone, Copy)]
struct Place {
    offset: usize,
    bytes: usize,
    is_descending: bool,
}

/// Collects a key's numbers. It keeps each within the key, so no description is unsound.
pub struct Fields {
    numbers: Vec<Number>,
    /// Where the part that is being described lies.
    place: Place,
}

impl Fields {
    fn of<K: SortKey>(order: Order) -> Vec<Number> {
        let place =
            Place { offset: 0, bytes: size_of::<K>(), is_descending: order == Order::Descending };
        let mut fields = Self { numbers: Vec::new(), place };
        K::describe(&mut fields);
        fields.numbers
    }

    /// Adds the next field of the part being described.
    pub fn add<F: SortKey>(&mut self, offset: usize, is_reversed: bool) {
        let (outer, bytes) = (self.place, size_of::<F>());
        assert!(offset.saturating_add(bytes) <= outer.bytes, "a field lies within its key");
        self.place = Place {
            offset: outer.offset + offset,
            bytes,
            is_descending: outer.is_descending != is_reversed,
        };
        F::describe(self);
        self.place = outer;
    }
}
