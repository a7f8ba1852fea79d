//! What the build learns of a user's C++ types, and what it demands of them.

use std::path::Path;

use crate::error::{Error, Result};

/// What one launch can carry on every back end, less our own arguments.
const MOST_STATE_BYTES: usize = 31 << 10;

/// A C++ type as its Rust twin must be. An empty class counts as no bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Measure {
    pub(crate) size: usize,
    pub(crate) align: usize,
}

impl Measure {
    /// C++ for its two fields.
    pub(crate) fn expressions(name: &str) -> [String; 2] {
        [format!("std::is_empty_v<{name}> ? 0 : sizeof({name})"), format!("alignof({name})")]
    }

    /// Rust that fails to compile unless the twin agrees.
    pub(crate) fn twin_check(self, name: &str, header: &Path) -> String {
        let Self { size, align } = self;
        let message = format!(
            "C++ `{name}` in {} has size {size} and alignment {align}, but Rust `{name}` has size ",
            header.display()
        );
        format!(
            "const _: () = ::hipprim::__private::check_twin::<{name}>({size}, {align}, {message:?});\n"
        )
    }
}

/// `init_bytes` are those of a scan's initial value, which travels with the state.
pub(crate) fn check_state(functor: &str, state_bytes: usize, init_bytes: usize) -> Result<()> {
    let limit = MOST_STATE_BYTES.saturating_sub(init_bytes);
    if state_bytes <= limit {
        return Ok(());
    }
    Err(Error::new(format!(
        "`{functor}` has {state_bytes} bytes of state, but a launch can carry at most {limit}; keep large tables in device memory, and their address in the functor"
    )))
}

/// For each operand, C++ for the code of its parameter's type if that cannot hold it, or else 0.
pub(crate) fn lossy_parameters(functor: &str, operands: &[String]) -> Vec<String> {
    let ask = |(place, operand)| {
        let [before, after] = [&operands[..place], &operands[place + 1..]]
            .map(|others| format!("hipprim::probe::Operands<{}>", others.join(", ")));
        format!(
            "hipprim::probe::lossy_parameter<{functor}, {operand}, hipprim::probe::Between<{before}, {after}>>"
        )
    };
    operands.iter().enumerate().map(ask).collect()
}

/// `code` is a value of [`lossy_parameters`]: a letter, and the bits above it.
pub(crate) fn check_parameters(functor: &str, operand: &str, code: usize) -> Result<()> {
    let parameter = match (code as u8, code >> 8) {
        (0, _) => return Ok(()),
        (b'b', _) => "bool".to_owned(),
        (letter, bits) => format!("{}{bits}", letter as char),
    };
    Err(Error::new(format!(
        "`{functor}` is named for `{operand}`, but its C++ call takes `{parameter}`, which cannot hold every `{operand}`; change one to match the other"
    )))
}
