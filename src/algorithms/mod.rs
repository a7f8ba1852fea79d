//! The six families of calls. Each uses only those listed before it, and only through their `mod.rs`.

pub(crate) mod map;

pub(crate) mod select;

pub(crate) mod search;

pub(crate) mod fold;

pub(crate) mod sort;

pub(crate) mod compound;
