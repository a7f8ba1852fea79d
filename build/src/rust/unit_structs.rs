//! Makes a functor of each marked function that is not a method. The macro and the translator both
//! do this first, so that they see the same module.

use quote::format_ident;
use syn::spanned::Spanned;
use syn::{FnArg, Item, ItemFn, parse_quote_spanned};

use super::items::name_of;
use super::signatures::KINDS;

/// For `#[map] fn square(..)`, adds `struct Square` with a marked method that calls it.
pub fn add_unit_structs(items: &mut Vec<Item>) {
    let functions =
        items.iter_mut().filter_map(|item| if let Item::Fn(own) = item { Some(own) } else { None });
    let added = Vec::from_iter(functions.filter_map(functor_of).flatten());
    items.extend(added);
}

fn functor_of(function: &mut ItemFn) -> Option<[Item; 2]> {
    let is_mark =
        |attribute: &mut syn::Attribute| KINDS.iter().any(|kind| attribute.path().is_ident(kind));
    let marks = Vec::from_iter(function.attrs.extract_if(.., is_mark));
    if marks.is_empty() {
        return None;
    }
    let ItemFn { vis, sig, .. } = function;
    let (name, result, span) = (&sig.ident, &sig.output, sig.ident.span());
    let capitalized = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    let camel_case: String = name_of(name).split('_').map(capitalized).collect();
    // A name such as `_1` has none in that case, and then clashes with its own struct.
    let own = syn::parse_str(&camel_case)
        .map_or(name.clone(), |own: syn::Ident| syn::Ident::new(&own.to_string(), span));
    let (names, types): (Vec<_>, Vec<_>) = (sig.inputs.iter().enumerate())
        .filter_map(|(place, input)| match input {
            FnArg::Typed(typed) => {
                Some((format_ident!("{own}_{place}", span = input.span()), &typed.ty))
            }
            FnArg::Receiver(_) => None,
        })
        .unzip();
    let doc = format!("The functor of [`{name}`].");
    Some([
        parse_quote_spanned!(span=> #[doc = #doc] #vis struct #own;),
        parse_quote_spanned!(span=> impl #own {
            #(#marks)*
            #[allow(non_snake_case)]
            fn call(self, #(#names: #types),*) #result { #name(#(#names),*) }
        }),
    ])
}
