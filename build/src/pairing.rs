//! A map or a predicate, with one of the operators or calls that its `into` names.

use hipprim_config::description::{self, Origin, Role};

use crate::error::{Error, Result};
use crate::functor::{Functor, Measures};
use crate::kernel_set::KernelSet;
use crate::operators;

pub(crate) struct Pairing {
    pub(crate) set: KernelSet,
    /// Makes it usable in hipprim's calls.
    pub(crate) rust_impl: String,
}

/// All those of a header's functors.
pub(crate) fn all(functors: &[Functor], measures: &Measures) -> Result<Vec<Pairing>> {
    let mut pairings = Vec::new();
    for map in functors {
        for (place, reader) in map.into.iter().enumerate() {
            if map.into[..place].contains(reader) {
                return Err(Error::new(format!(
                    "`{}` names `{reader}` twice; take one out",
                    map.name.rust
                )));
            }
            let (reader, mut set) = find_reader(map, reader, functors, measures)?;
            set.constant = format!("PAIRING_{}", pairings.len());
            set.functor.origin = Origin::Mapped;
            set.functor.item = map.as_input(&set.functor.item, measures);
            let rust_impl = format!(
                "// SAFETY: the set was built for this map and this reader.\n\
                 unsafe impl ::hipprim::MapsInto<{reader}, {}> for {} {{\n    \
                 const KERNELS: &'static ::hipprim::__private::KernelSet = __hipprim::{};\n}}\n",
                map.signature(),
                map.name.rust,
                set.constant
            );
            pairings.push(Pairing { set, rust_impl });
        }
    }
    Ok(pairings)
}

/// The Rust type of what `name` names, and its kernels as they are for an array of the map's results.
fn find_reader(
    map: &Functor,
    name: &str,
    functors: &[Functor],
    measures: &Measures,
) -> Result<(String, KernelSet)> {
    let results = map.output.as_ref().map_or("u8", |output| &output.rust);
    let takes_them = |own: &&Functor| {
        own.role == Role::Operator
            && own.name.rust == name
            && own.parameters[0].item.rust == results
    };
    if let Some(own) = functors.iter().find(takes_them) {
        return Ok((name.to_owned(), own.kernel_set(0, measures)?));
    }
    let of_call = |role, item| description::Functor::new(role, Origin::Mapped, String::new(), item);
    let (reader, functor) = match name {
        "Select" => {
            ("Select<'static>".to_owned(), Some(of_call(Role::Selection, map.results(measures))))
        }
        "Arg" => {
            let bits = operators::number(results)
                .and_then(|own| operators::number(&format!("u{}", 8 * own.bytes)));
            ("Arg<'static>".to_owned(), bits.map(|bits| of_call(Role::Arg, bits)))
        }
        _ => (format!("op::{name}"), operators::operator(name, results)),
    };
    let functor = functor.ok_or_else(|| {
        Error::new(format!(
            "`{}` gives `{results}`, which `{name}` cannot take; `into` names `Select`, `Arg`, an operator of your own for that type, or one of {}, which take numbers and most arrays of numbers",
            map.name.rust,
            operators::NAMES.join(", ")
        ))
    })?;
    let fallible_name = (name == "WideSum").then(|| name.to_owned());
    let set = KernelSet { constant: String::new(), functor, fallible_name, with_candidates: false };
    Ok((format!("::hipprim::{reader}"), set))
}
