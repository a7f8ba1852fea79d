//! A struct's own methods that share a name with one of the prelude's traits.
//!
//! Rust tries each way to pass a receiver in turn. If a trait's method takes the receiver as it is,
//! and the struct's own needs a `&` added or removed, it calls the trait's. We cannot translate that.

use syn::ExprMethodCall;

use super::function::{Body, Value};
use super::items::{name_of, words};
use super::{Result, refuse};

/// A call that is the struct's own only if the struct is not `Ord`, which may be settled outside the
/// module.
pub(crate) struct UnlessOrd {
    pub(crate) owner: String,
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl Body<'_> {
    /// `call` names the function at `place`, of the struct at `owner`.
    pub(super) fn check_is_own(
        &mut self,
        call: &ExprMethodCall,
        receiver: &Value,
        [owner, place]: [usize; 2],
    ) -> Result<()> {
        let borrows =
            self.functions[place].signature.receiver().is_some_and(|own| own.reference.is_some());
        if borrows == (self.borrowed_self.as_ref() == Some(&receiver.code)) {
            return Ok(());
        }
        let (name, item) = (name_of(&call.method), self.items.structs[owner].item);
        let message = |of_trait: &str| {
            let cure = if borrows { "let yours take `self`" } else { "let yours take `&self`" };
            format!(
                "Rust calls `{of_trait}::{name}` here, not `{}`'s own method; {cure}, or rename it",
                item.ident
            )
        };
        match (name.as_str(), borrows) {
            ("into", _) => refuse(&call.method, message("Into")),
            ("try_into", _) => refuse(&call.method, message("TryInto")),
            ("clone", false) => refuse(&call.method, message("Clone")),
            ("to_owned", false) => refuse(&call.method, message("ToOwned")),
            ("min" | "max" | "clamp", true) if derives_ord(item) => {
                refuse(&call.method, message("Ord"))
            }
            ("min" | "max" | "clamp", true) => {
                let (owner, line) = (item.ident.to_string(), call.method.span().start().line);
                self.unless_ord.push(UnlessOrd { owner, line, message: message("Ord") });
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn derives_ord(item: &syn::ItemStruct) -> bool {
    let mut is_found = false;
    for derive in item.attrs.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        // rustc reports a list that cannot be read.
        let _ = derive.parse_nested_meta(|derived| {
            is_found |= words(&derived.path).last().is_some_and(|name| name == "Ord");
            Ok(())
        });
    }
    is_found
}

impl UnlessOrd {
    /// Rust that fails to compile if the struct is `Ord`. An inherent constant hides a trait's, but
    /// only where its bound is met.
    pub(crate) fn assertion(&self, file: impl std::fmt::Display) -> String {
        let message = format!("{file}:{}: {}", self.line, self.message);
        format!(
            "#[allow(dead_code)]\nconst _: () = {{
    struct __Probe<T>(T);
    trait __Otherwise {{ const IS_ORD: bool = false; }}
    impl<T> __Otherwise for __Probe<T> {{}}
    impl<T: ::core::cmp::Ord> __Probe<T> {{ const IS_ORD: bool = true; }}
    ::core::assert!(!__Probe::<{}>::IS_ORD, \"{{}}\", {message:?});\n}};\n",
            self.owner
        )
    }
}
