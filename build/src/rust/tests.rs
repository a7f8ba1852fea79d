//! What the translator refuses. `tests/language` checks what it accepts against rustc.

use super::translate;

const FUNCTOR: &str = "struct F; impl F { #[map] fn f(self, a: u32) -> u32 { a } }";

/// The items start on line 2.
fn module(items: &str) -> String {
    format!("#[hipprim::functors] mod gpu {{ {FUNCTOR}\n{items} }}")
}

#[track_caller]
fn assert_refused(items: &str, hint: &str) {
    let refusal =
        translate(&module(items)).err().unwrap_or_else(|| panic!("`{items:.80}` is let through"));
    assert!(refusal.line == 2 && refusal.message.contains(hint), "`{items:.80}`: {refusal:?}");
}

#[test]
fn items_outside_the_subset_are_refused_with_their_line_and_a_cure() {
    for (items, hint) in [
        ("use std::cmp::max;", "whole path"),
        ("enum E { A }", "move this out"),
        ("struct S<T>(T);", "one item for each type"),
        ("struct S { a: u8, b: u32 }", "3 bytes of padding before"),
        ("struct S { a: u64, b: u16 }", "`[u8; 6]`"),
        ("struct S { a: bool }", "use a `u8`"),
        ("struct S { a: [S; 1] }", "holds itself"),
        ("struct S { a: [u64; 4000] }", "to 16384"),
        ("struct S { a: String }", "not supported"),
        ("#[repr(align(64))] struct S(u8);", "take it out"),
        ("struct u32(u8);", "is taken"),
        ("impl Clone for F {}", "of no trait"),
        ("#[cfg(any())] fn g() {}", "take it out"),
        ("fn g(a: &u32) {}", "by value"),
        ("fn g() { h() } fn h() { g() }", "`for` loop"),
        ("const A: [u8; B] = [0; B]; const B: usize = B;", "length must be"),
        ("impl F { fn g(&mut self) {} }", "return the changed value"),
        (
            "impl F { #[comparator] fn g(self, a: u8, b: u16) -> bool { true } }",
            "(self, a: T, b: T) -> bool",
        ),
        ("impl F { #[map] fn g(self, a: u8) -> bool { true } }", "as u8"),
        ("#[map] fn g(a: &[u8]) -> u8 { a[0] }", "not all of them `&[T]`"),
        ("#[map] fn f(a: u8) -> u8 { a }", "`F` is taken"),
        ("#[map(Sum)] fn g(a: u8) -> u8 { a }", "`into(Sum, Max)`"),
        ("#[map] fn g(a: u8) -> (u8, u8) { (a, a) }", "use a struct or an array"),
        ("fn g(a: &[u8]) { a[0] = 1; }", "cannot be assigned to"),
        ("fn g(a: f16) {}", "`hipprim::f16`"),
        (
            "#[derive(Eq, Ord)] struct S(u8); impl S { fn max(&self, b: S) -> S { b.max(b) } }",
            "calls `Ord::max` here, not `S`'s own",
        ),
        ("impl F { fn into(&self) {} } fn g(a: F) { a.into() }", "let yours take `self`"),
        ("impl F { fn clone(self) {} fn g(&self) { self.clone() } }", "`Clone::clone`"),
    ] {
        assert_refused(items, hint);
    }
}

#[test]
fn code_outside_the_subset_is_refused_with_its_line_and_a_cure() {
    for (code, hint) in [
        ("while a > 0 {}", "`for` over a range"),
        ("for _ in 0.. {}", "both ends"),
        ("'out: for _ in 0..a { break 'out }", "labels"),
        ("let (b, c, d) = (a, a);", "must be `(_, _, _)`"),
        ("let b = (a, a, a); let c = (b, b, b); let d = (c, c, c); (d, d);", "define a struct"),
        ("let b = |c| c;", "write a function"),
        ("println!();", "write out"),
        ("a.checked_add(1).unwrap();", "lists the methods"),
        ("a + 1.0;", "convert numbers with `as`"),
        ("a + 1u8;", "this is `u8`, but must be `u32`"),
        ("let b = 3_000_000_000; b as u64;", "does not fit in `i32`"),
        ("F == F;", "`F` cannot be used here"),
        ("a = 1;", "let mut"),
        ("let b = [[0u64; 100]; 100];", "too large"),
        ("b;", "not a variable"),
        ("super::g();", "define it here"),
        ("#[cfg(any())] return;", "take it out"),
        ("match a { #[cfg(any())] 1 => {} _ => {} }", "take it out"),
        ("let", "expected"),
    ] {
        assert_refused(&format!("fn g(a: u32) {{ {code} }}"), hint);
    }
}

#[test]
fn a_frame_is_limited_together_with_those_of_its_calls() {
    let locals = |count| "let mut a = [0u32; 4096]; a[1] = 1;".repeat(count);
    assert!(translate(&module(&format!("fn g() {{ {} }}", locals(7)))).is_ok());
    assert_refused(&format!("fn g() {{ {} }}", locals(8)), "take 131072 bytes; keep them to");
    assert_refused(&format!("fn g() {{ {0} h() }} fn h() {{ {0} }}", locals(4)), "and its calls");
}

#[test]
fn a_method_that_ord_would_hide_is_left_for_rustc_to_check() {
    let calls = |receiver: &str, call: &str| {
        let items = format!(
            "impl F {{ fn max({receiver}, b: F) -> F {{ b }} fn g({receiver}, b: F) -> F {{ {call} }} }}"
        );
        translate(&module(&items)).unwrap().remove(0).unless_ord.len()
    };
    assert_eq!(
        [calls("&self", "b.max(b)"), calls("&self", "self.max(b)"), calls("self", "b.max(b)")],
        [1, 0, 0]
    );
}

#[test]
fn half_floats_go_by_either_crates_name() {
    assert!(
        translate(&module(
            "fn g(a: half::f16) -> hipprim::f16 { half::f16::from_f32(a.to_f32()) }"
        ))
        .is_ok()
    );
}

#[test]
fn nesting_has_a_limit_however_it_is_spelled() {
    let nested = |opening: &str, closing: &str, depth: usize| {
        format!("fn g(a: i32) -> i32 {{ {}a{} }}", opening.repeat(depth), closing.repeat(depth))
    };
    assert!(translate(&module(&nested("(", ")", 60))).is_ok());
    for (opening, closing) in [
        ("(", ")"),
        ("- ", ""),
        ("", " + a"),
        ("", ".abs()"),
        ("return ", ""),
        ("if true { a } else ", ""),
    ] {
        for depth in [70, 1500, 9900, 100_000] {
            assert_refused(
                &nested(opening, closing, depth).replace("else a", "else { a }"),
                "name a part with `let`",
            );
        }
    }
    assert_refused(&format!("fn g(a: {}", "A<u8, ".repeat(50_000) + ") {}"), "name a part");
    assert_refused(&format!("fn g(a: {}u8) {{}}", "& ".repeat(9900)), "by value");
}

#[test]
fn comments_and_spacing_do_not_change_a_fingerprint_but_tokens_do() {
    let fingerprint = |items: &str| translate(&module(items)).unwrap().remove(0).fingerprint;
    assert_eq!(
        fingerprint("/// One.\nconst A: u8 = 1;"),
        fingerprint("/** Two. */ const A:u8=1; // three\n")
    );
    assert_ne!(fingerprint("const A: u8 = 1;"), fingerprint("const A: u8 = 2;"));
}

#[test]
fn mangled_programs_give_code_or_a_refusal() {
    let program = include_str!("../../../tests/language/src/features.rs");
    let words: Vec<&str> = program.split_inclusive([' ', '(', ')', '.', ';', '[', ']']).collect();
    let (mut rng, mut translated) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let (mut mangled, other) = (words.clone(), words[rng.usize(..words.len())]);
        mangled[rng.usize(..words.len())] =
            [other, other, "", "é\u{0}", "1e999 ", "0x ", "r#fn ", "' "][rng.usize(..8)];
        match translate(&mangled.concat()) {
            Ok(_) => translated += 1,
            Err(refusal) => assert!(refusal.line > 0 && !refusal.message.is_empty(), "{refusal:?}"),
        }
    }
    assert!((20..380).contains(&translated), "{translated} were translated");
}
