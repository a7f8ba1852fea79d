//! Keys that are made of numbers.

use bytemuck::Pod;

use super::functor::Binding;
use super::key::Key;
use super::order::Order;

/// A key that [`sort`](crate::sort) takes as it is: a number, an array of keys, or a struct of them
/// with `#[derive(SortKey)]`. It compares field by field in the order declared, and an array item by
/// item.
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
    message = "`{Self}` cannot be a key of `sort`",
    note = "keys are numbers, arrays of keys, and structs with `#[derive(hipprim::SortKey)]`, in which `#[key(skip)]` leaves a field out"
)]
pub trait SortKey: Pod {
    #[doc(hidden)]
    fn describe(fields: &mut Fields);
}

#[diagnostic::do_not_recommend]
impl<K: Key> SortKey for K {
    fn describe(fields: &mut Fields) {
        let Place { offset, bytes, is_descending } = fields.place;
        assert_eq!(bytes, size_of::<K>(), "a number is described in its own place");
        let order = if is_descending { Order::Descending } else { Order::Ascending };
        fields.numbers.push(Number { offset, bytes, order: order.of::<K>() });
    }
}

impl<K: SortKey, const N: usize> SortKey for [K; N] {
    fn describe(fields: &mut Fields) {
        (0..N).for_each(|index| fields.add::<K>(index * size_of::<K>(), false));
    }
}

/// One number within a key.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub(crate) offset: usize,
    pub(crate) bytes: usize,
    pub(crate) order: Binding<'static>,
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
    /// That of the part being described.
    place: Place,
}

impl Fields {
    pub(crate) fn of<K: SortKey>(order: Order) -> Vec<Number> {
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
