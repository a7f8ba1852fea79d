//! One suite for every back end. It runs on `Device::preferred()`.

mod every_call;
mod fold;
mod map;
mod runtime;
mod search;
mod select;
mod sort;
