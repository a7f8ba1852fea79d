//! Puts a compiler cache, such as ccache or sccache, in front of a compiler.

use std::process::Command;

use crate::cargo;

pub(crate) fn named() -> Option<String> {
    cargo::setting("HIPPRIM_COMPILER_WRAPPER")
}

pub(crate) fn around(compile: Command) -> Command {
    let Some(wrapper) = named() else { return compile };
    let mut wrapped = Command::new(wrapper);
    wrapped.arg(compile.get_program()).args(compile.get_args());
    for (variable, value) in compile.get_envs() {
        match value {
            Some(value) => wrapped.env(variable, value),
            None => wrapped.env_remove(variable),
        };
    }
    wrapped
}
