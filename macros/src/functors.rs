//! `#[hipprim::functors]`.

use std::{env, fs};

use hipprim_build::internal::{KINDS, add_unit_structs, variable_for};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Error, ImplItem, Item, ItemMod, ItemStruct, Path, Result, Token, parse_quote};

pub(crate) fn expand(tokens: TokenStream) -> Result<TokenStream> {
    let mut module: ItemMod = syn::parse2(tokens.clone())?;
    let (Some(TokenTree::Group(body)), Some((_, items))) =
        (tokens.into_iter().last(), &mut module.content)
    else {
        return Err(Error::new(module.ident.span(), "write the module's items here, in braces"));
    };
    add_unit_structs(items);
    for item in items.iter_mut() {
        match item {
            Item::Struct(item) => make_plain(item)?,
            Item::Impl(block) => block.items.iter_mut().for_each(unmark),
            _ => {}
        }
    }
    // The module stays even without its kernels, so that this is the only error.
    let added = from_build_script(&variable_for(&body.stream()))
        .map_err(|problem| Error::new(module.ident.span(), problem));
    items.push(Item::Verbatim(added.unwrap_or_else(Error::into_compile_error)));
    // The language has no iterators or `contains`, which clippy would ask for, and a map has a parameter for each column.
    module
        .attrs
        .push(parse_quote!(#[allow(clippy::needless_range_loop, clippy::manual_range_contains, clippy::too_many_arguments)]));
    Ok(module.into_token_stream())
}

/// As the macro's own tokens, its `unsafe` does not count against a crate that forbids that.
fn from_build_script(variable: &str) -> std::result::Result<TokenStream, String> {
    let path = env::var(variable).map_err(|_| {
        "the build script has not seen this module as it is now; name its file in build.rs, with `hipprim_build::Functors::from_rust(\"src/FILE.rs\").compile()`"
    })?;
    let text = fs::read_to_string(&path).map_err(|cause| format!("cannot read {path}: {cause}"))?;
    let items: TokenStream = text.parse().map_err(|cause| format!("{path} is damaged: {cause}"))?;
    // That tells Cargo that the crate depends on the file.
    Ok(quote!(const _: () = { const _: &[u8] = ::core::include_bytes!(#path); #items };))
}

fn make_plain(item: &mut ItemStruct) -> Result<()> {
    let mut missing: Vec<syn::Ident> = vec![parse_quote!(Clone), parse_quote!(Copy)];
    for derive in item.attrs.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        let derived = derive.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        missing.retain(|name| !derived.iter().any(|path| path.is_ident(name)));
    }
    item.attrs.extend([parse_quote!(#[derive(#(#missing),*)]), parse_quote!(#[repr(C)])]);
    Ok(())
}

/// A method that only kernels call is not dead.
fn unmark(item: &mut ImplItem) {
    let ImplItem::Fn(method) = item else { return };
    for attribute in &mut method.attrs {
        if KINDS.iter().any(|kind| attribute.path().is_ident(kind)) {
            *attribute = parse_quote!(#[allow(dead_code)]);
        }
    }
}
