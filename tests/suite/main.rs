//! One suite for every back end. It runs on `Device::preferred()`.

mod compound;
mod every_call;
mod expand;
mod fold;
mod map;
mod runtime;
mod search;
mod select;
mod sort;
