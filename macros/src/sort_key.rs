//! `#[derive(SortKey)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Result, parse_quote};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Ascending,
    Descending,
    Skipped,
}

fn part_of(field: &Field) -> Result<Part> {
    let mut part = Part::Ascending;
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("key")) {
        attribute.parse_nested_meta(|word| {
            part = match part {
                Part::Ascending if word.path.is_ident("descending") => Part::Descending,
                Part::Ascending if word.path.is_ident("skip") => Part::Skipped,
                _ => return Err(word.error("write one of `#[key(descending)]` and `#[key(skip)]`")),
            };
            Ok(())
        })?;
    }
    Ok(part)
}

pub(crate) fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(input.ident.span(), "only a struct can derive `SortKey`"));
    };
    if let Some(attribute) = input.attrs.iter().find(|attribute| attribute.path().is_ident("key")) {
        return Err(Error::new(
            attribute.span(),
            "put `#[key]` on a field; a call's `descending()` reverses a whole key",
        ));
    }
    let (mut generics, mut additions) = (input.generics.clone(), Vec::new());
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        let (part, field_type) = (part_of(field)?, &field.ty);
        if part == Part::Skipped {
            continue;
        }
        if !input.generics.params.is_empty() {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#field_type: ::hipprim::SortKey));
        }
        let is_reversed = part == Part::Descending;
        // With the field's span, an error points at the field that cannot be a key.
        let add = quote_spanned!(field_type.span()=> add::<#field_type>);
        additions.push(quote!(fields.#add(::core::mem::offset_of!(Self, #member), #is_reversed);));
    }
    if !input.generics.params.is_empty() {
        generics.make_where_clause().predicates.push(parse_quote!(Self: ::hipprim::bytemuck::Pod));
    }
    let (name, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    Ok(quote! {
        impl #parameters ::hipprim::SortKey for #name #arguments #bounds {
            #[allow(unused_variables)]
            fn describe(fields: &mut ::hipprim::__private::Fields) {
                #(#additions)*
            }
        }
    })
}
