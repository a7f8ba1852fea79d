//! Finds the modules in a file's tokens, and tells one version of a module from another.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Delimiter, Group, LexError, TokenStream, TokenTree};

use super::{Refusal, Result, refuse};

/// How deep brackets and expressions may nest.
pub(super) const MAX_DEPTH: usize = 64;

/// Tokens such as `-` nest without brackets, but never across a `;`.
const MAX_RUN: usize = 10_000;

/// The variable through which the build script hands the macro the Rust for a module with this body.
pub fn variable_for(body: &TokenStream) -> String {
    let mut hasher = DefaultHasher::new();
    hash(body.clone(), &mut hasher);
    format!("HIPPRIM_FUNCTORS_{:016X}", hasher.finish())
}

/// Leaves out doc comments, which rustc spells in its own way.
fn hash(tokens: TokenStream, hasher: &mut DefaultHasher) {
    for token in tokens {
        match token {
            TokenTree::Group(group)
                if group.delimiter() == Delimiter::Bracket
                    && words(&group).starts_with(&["doc".into(), "=".into()]) => {}
            TokenTree::Group(group) => {
                (group.delimiter() as u8).hash(hasher);
                hash(group.stream(), hasher);
                ')'.hash(hasher);
            }
            other => other.to_string().hash(hasher),
        }
    }
}

/// The words of a group that lie outside any further brackets.
fn words(group: &Group) -> Vec<String> {
    let word = |token| {
        if let TokenTree::Group(_) = token { "()".into() } else { TokenTree::to_string(&token) }
    };
    group.stream().into_iter().map(word).collect()
}

/// The body of each module that has the attribute.
pub(super) fn find(source: &str) -> Result<Vec<Group>> {
    let not_rust = |error: LexError| Refusal {
        line: error.span().start().line,
        message: "this is not valid Rust; look for an unclosed bracket or quote".into(),
    };
    let (mut bodies, mut unsearched) =
        (Vec::new(), vec![source.parse::<TokenStream>().map_err(not_rust)?]);
    while let Some(tokens) = unsearched.pop() {
        let (mut follows_hash, mut is_marked) = (false, false);
        for token in tokens {
            match &token {
                TokenTree::Group(group) if follows_hash => {
                    is_marked |= ["functors", "hipprim::functors", "::hipprim::functors"]
                        .contains(&words(group).concat().as_str());
                }
                TokenTree::Group(group) if is_marked && group.delimiter() == Delimiter::Brace => {
                    check_nesting(group, 0, 0)?;
                    bodies.push(group.clone());
                    is_marked = false;
                }
                TokenTree::Punct(punct) if is_marked && punct.as_char() == ';' => {
                    return refuse(punct, "write the module's items here, in braces");
                }
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    unsearched.push(group.stream())
                }
                _ => {}
            }
            follows_hash = matches!(token, TokenTree::Punct(punct) if punct.as_char() == '#');
        }
    }
    Ok(bodies)
}

fn check_nesting(group: &Group, depth: usize, outer_run: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return refuse(
            &group.span_open(),
            format!("brackets nest more than {MAX_DEPTH} deep; name a part with `let`"),
        );
    }
    // Nor across a comma, unless it may lie within `<>` or a closure's `||`.
    let (mut run, mut commas_nest) = (outer_run, false);
    for token in group.stream() {
        run += 1;
        match &token {
            _ if run > MAX_RUN => {
                return refuse(
                    &token.span(),
                    format!(
                        "more than {MAX_RUN} tokens follow on without a `;`; name a part with `let`"
                    ),
                );
            }
            TokenTree::Group(inner) => check_nesting(inner, depth + 1, run)?,
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => (run, commas_nest) = (outer_run, false),
                ',' if !commas_nest => run = outer_run,
                other => commas_nest |= "<|".contains(other),
            },
            _ => {}
        }
    }
    Ok(())
}
