//! [hipprim](https://docs.rs/hipprim)'s procedural macros. Use them through that crate.

mod sort_key;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes a struct a `SortKey` that compares field by field, in the order declared.
///
/// `#[key(descending)]` reverses a field, and `#[key(skip)]` leaves it out of the comparison.
#[proc_macro_derive(SortKey, attributes(key))]
pub fn derive_sort_key(input: TokenStream) -> TokenStream {
    sort_key::derive(&parse_macro_input!(input))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
