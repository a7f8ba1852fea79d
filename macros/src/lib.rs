//! [hipprim](https://docs.rs/hipprim)'s procedural macros. Use them through that crate.

mod functors;
mod sort_key;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Makes a module's marked methods usable in hipprim's calls. They remain ordinary Rust.
///
/// `build.rs` must name the module's file: `hipprim_build::Functors::from_rust("src/main.rs").compile()`.
/// Each struct becomes `Copy`, `repr(C)` and `Pod`. The manual's `docs/rust-functors.md` has the subset
/// of Rust that the module may use.
///
/// ```text
/// #[hipprim::functors]
/// mod gpu {
///     pub struct Above { pub limit: f32 }
///
///     impl Above {
///         #[predicate] // or comparator, equality, operator, map
///         pub fn holds(self, reading: f32) -> bool { reading > self.limit }
///     }
/// }
///
/// let high = hipprim::select_if(&stream, &readings, gpu::Above { limit: 9.5 })?;
/// ```
#[proc_macro_attribute]
pub fn functors(arguments: TokenStream, module: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    functors::expand(module.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a struct a `SortKey` that compares field by field, in the order declared.
///
/// `#[key(descending)]` reverses a field, and `#[key(skip)]` leaves it out of the comparison.
#[proc_macro_derive(SortKey, attributes(key))]
pub fn derive_sort_key(input: TokenStream) -> TokenStream {
    sort_key::derive(&parse_macro_input!(input))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
