//! Translates `#[hipprim::functors]` modules into C++. What it cannot give Rust's own meaning, it refuses.

mod calls;
mod control;
mod expressions;
mod function;
mod header;
mod inference;
mod items;
mod literals;
mod lookalikes;
mod methods;
pub(crate) mod modules;
pub(crate) mod signatures;
#[cfg(test)]
mod tests;
mod tuples;
mod types;
pub(crate) mod unit_structs;

use std::thread;

use syn::spanned::Spanned;

use self::lookalikes::UnlessOrd;
use crate::functor::Functor;

/// Why a line cannot be translated, and what to write instead.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) line: usize,
    pub(crate) message: String,
}

type Result<T> = std::result::Result<T, Refusal>;

fn refuse<T>(at: &impl Spanned, message: impl Into<String>) -> Result<T> {
    Err(Refusal { line: at.span().start().line, message: message.into() })
}

impl From<syn::Error> for Refusal {
    fn from(error: syn::Error) -> Self {
        Self { line: error.span().start().line, message: error.to_string() }
    }
}

/// One module in C++.
pub(crate) struct Translation {
    /// What the macro knows the module by.
    pub(crate) fingerprint: String,
    pub(crate) header: String,
    pub(crate) functors: Vec<Functor>,
    /// The Rust names of the module's structs. None has padding, or a field that cannot hold all
    /// bits.
    pub(crate) structs: Vec<String>,
    pub(crate) unless_ord: Vec<UnlessOrd>,
}

/// Translates each marked module of a source file.
pub(crate) fn translate(source: &str) -> Result<Vec<Translation>> {
    // syn recurses, so it gets room for the longest run of tokens that `find` lets through.
    const STACK_BYTES: usize = 512 << 20;
    let work = || modules::find(source)?.iter().map(header::translate).collect();
    thread::scope(|scope| {
        let translator = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let started = translator.map_err(|cause| Refusal {
            line: 1,
            message: format!("cannot start the translator: {cause}"),
        });
        started?.join().expect("the translator does not panic")
    })
}
