//! The error type.

use hipprim_config::arch::{Arch, Backend, UnknownArch};
use hipprim_config::check::ConfigError;

/// The result of a hipprim call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
///
/// Most errors come from the call itself, and leave the caller's data as it was. Those that name a
/// `call` were found on the GPU, and come from the stream's next wait. That call's outputs are then
/// not to be trusted, but a sort in place still holds all its records, and the stream works as before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each message shows what its fields mean.
pub enum Error {
    /// Two arrays that go together differ in length.
    #[error("`{name}` has {len} items, but `{other}` has {other_len}; give them equal lengths")]
    #[non_exhaustive]
    LengthMismatch { name: &'static str, len: usize, other: &'static str, other_len: usize },

    /// The caller's scratch is smaller than the call's [`Layout`](crate::Layout).
    #[error(
        "scratch has {given} bytes, but this call needs {needed}; size it with the layout query"
    )]
    #[non_exhaustive]
    ScratchTooSmall { given: usize, needed: usize },

    /// The caller's scratch starts at an address that the call's layout does not allow.
    #[error(
        "scratch starts at {address:#x}, but needs an alignment of {alignment} bytes; pass a whole buffer, or slice it at a multiple of {alignment}"
    )]
    #[non_exhaustive]
    ScratchMisaligned { address: usize, alignment: usize },

    /// A buffer or an event belongs to another device than the stream.
    #[error(
        "`{name}` is on {found}, but the stream is on {expected}; make it on the stream's device"
    )]
    #[non_exhaustive]
    WrongDevice { name: &'static str, found: String, expected: String },

    /// There is no such device.
    #[error(
        "there is no device {backend}:{ordinal} ({count} found); check the number, the driver and your permission to use it, or set HIPPRIM_DEVICE=host"
    )]
    #[non_exhaustive]
    NoDevice { backend: Backend, ordinal: usize, count: usize },

    /// This machine has no ROCm, or none where hipprim looks.
    #[error(
        "cannot find HIP's runtime, libamdhip64.so, in any of: {searched}; install ROCm, set ROCM_PATH to its absolute path, or set HIPPRIM_DEVICE=host"
    )]
    #[non_exhaustive]
    NoRuntime { searched: String },

    /// HIP's runtime was found, but cannot be used.
    #[error(
        "cannot use {file} as HIP's runtime: {problem}; repair that install, or put another's `lib` folder first in LD_LIBRARY_PATH"
    )]
    #[non_exhaustive]
    BadRuntime { file: String, problem: String },

    /// `HIPPRIM_STAGING` has a value that means nothing.
    #[error("HIPPRIM_STAGING is `{value}`; set it to on or off, or unset it")]
    #[non_exhaustive]
    BadStaging { value: String },

    /// The back end's Cargo feature is off.
    #[error(
        "hipprim was built without its `{backend}` feature; turn it on with `--features {backend}` or in Cargo.toml"
    )]
    #[non_exhaustive]
    BackendDisabled { backend: Backend },

    /// `HIPPRIM_DEVICE` names no device.
    #[error("HIPPRIM_DEVICE is `{value}`; set it to host, rocm, rocm:N, cuda or cuda:N")]
    #[non_exhaustive]
    BadDeviceName { value: String },

    /// The library holds no code for this GPU.
    #[error(
        "device {ordinal} is {arch}, but hipprim was built for {built}; rebuild with HIPPRIM_ARCHS={arch}"
    )]
    #[non_exhaustive]
    ArchNotBuilt { ordinal: usize, arch: Arch, built: String },

    /// A name is no architecture's.
    #[error(transparent)]
    UnknownArch(#[from] UnknownArch),

    /// The device has no room for a buffer or for scratch.
    #[error(
        "{device} cannot allocate {bytes} bytes; drop other buffers, release streams' scratch, or work in smaller parts"
    )]
    #[non_exhaustive]
    OutOfMemory { device: String, bytes: usize },

    /// A size does not fit in the address space.
    #[error("the size for {len} items overflows; check the length")]
    #[non_exhaustive]
    SizeOverflow { len: usize },

    /// `u32` or `i32` indices were asked for where they cannot hold the length.
    #[error("{kind}32 indices cannot hold a length of {len}; use {kind}64 indices")]
    #[non_exhaustive]
    IndexTooNarrow { len: usize, kind: char },

    /// A config cannot work on this architecture.
    #[error("bad config: {0}")]
    InvalidConfig(#[from] ConfigError),

    /// A config could work, but its kernels were not compiled.
    #[error(
        "hipprim was not built with {kernel} for {arch}; add the config to a tuning file, and name that in HIPPRIM_TUNING"
    )]
    #[non_exhaustive]
    ConfigNotBuilt { kernel: String, arch: Arch },

    /// The call would spoil a graph capture.
    #[error(
        "cannot {action} while a stream is capturing a graph; do it before the capture, and give calls their own scratch and this stream's buffers"
    )]
    #[non_exhaustive]
    Capturing { action: &'static str },

    /// The GPU's runtime failed. Whatever the call was writing now holds unspecified values.
    #[error("{backend} failed to {action}: {message} (code {code})")]
    #[non_exhaustive]
    Runtime { backend: Backend, action: &'static str, code: i32, message: String },

    /// A count, or another single result, was given a slice of another length.
    #[error(
        "`{name}` has {len} items, but must have exactly one; pass `{name}.slice(..1)` or a new buffer"
    )]
    #[non_exhaustive]
    NotOneItem { name: &'static str, len: usize },

    /// A column that only stands for its type was given to a call.
    #[error("a column from `Column::of_type` has no keys; use it only in layout queries")]
    ColumnWithoutKeys,

    /// A column's parts do not fit together.
    #[error("bad column: {problem}")]
    #[non_exhaustive]
    InvalidColumn { problem: &'static str },

    /// More keys were asked for than there are.
    #[error("cannot take the top {k} of {len} keys; give shorter outputs")]
    #[non_exhaustive]
    TooFewKeys { k: usize, len: usize },

    /// The outputs of a top-k do not fit the `k` that was stated.
    #[error(
        "the outputs have {len} places, but there are {segments} segments and `k` is {k}; slice them to `k` places for each"
    )]
    #[non_exhaustive]
    NotKForEach { len: usize, k: usize, segments: usize },

    /// Segments that cannot be.
    #[error("bad segments: {problem}")]
    #[non_exhaustive]
    InvalidSegments { problem: &'static str },

    /// A map or a bitmap that a call cannot read.
    #[error("bad input: {problem}")]
    #[non_exhaustive]
    InvalidInput { problem: &'static str },

    /// A map would look things up in memory that the call writes.
    #[error("a table of the map overlaps `{name}`, which this call writes; give the map a copy")]
    #[non_exhaustive]
    TableOverlapsOutput { name: &'static str },

    /// An output's length does not follow from that of the input as it must.
    #[error("`{name}` has {len} items, but needs {needed}; give it {rule}")]
    #[non_exhaustive]
    WrongOutputLength { name: &'static str, len: usize, needed: usize, rule: &'static str },

    /// A reduction by index or a histogram was given 2^32 bins or more.
    #[error(
        "there are {bins} bins, but the limit is 2^32 - 1; sort by index and use `reduce_by_key`"
    )]
    #[non_exhaustive]
    TooManyBins { bins: usize },

    /// A call cannot take items of this size.
    #[error(
        "`{name}` has items of {bytes} bytes, but this call takes at most {most}; work on their indices"
    )]
    #[non_exhaustive]
    ItemTooLarge { name: &'static str, bytes: usize, most: usize },

    /// A slice's bytes are not items of the type that it was cast to.
    #[error(
        "{bytes} bytes at {address:#x} are not whole, aligned items of `{to}`; slice at multiples of its size"
    )]
    #[non_exhaustive]
    BadCast { bytes: usize, address: usize, to: &'static str },

    /// A call met an index that is negative, or past the end of its array.
    #[error(
        "`{call}` found that `{name}[{position}]` is {index}, which is out of range for {len} items; correct it, or allow it with `Gather::or` or `skip_out_of_range`"
    )]
    #[non_exhaustive]
    IndexOutOfRange {
        call: &'static str,
        name: &'static str,
        position: usize,
        index: i128,
        len: usize,
    },

    /// The offsets of segments or strings fall, are negative, or pass the end of their array.
    #[error(
        "`{call}` found that `{name}[{position}]` is {offset}, but {problem}; give offsets that never fall, from 0 to the array's length at most"
    )]
    #[non_exhaustive]
    BadOffset {
        call: &'static str,
        name: &'static str,
        position: usize,
        offset: i128,
        problem: String,
    },

    /// A call had more results than its output holds. The count that it left is the true one.
    #[error(
        "`{call}` found {needed} results, but `{name}` holds {len}; give it a longer output, or keep only the first with `truncate()` where the call has it"
    )]
    #[non_exhaustive]
    OutputTooShort { call: &'static str, name: &'static str, len: usize, needed: usize },

    /// A total of [`WideSum`](crate::op::WideSum) does not fit in its 64 bits.
    #[error(
        "`{call}` found that a total of `WideSum` overflows 64 bits; add 128-bit integers with `Sum`, which also wraps narrower ones"
    )]
    #[non_exhaustive]
    SumOverflow { call: &'static str },

    /// A Rust functor did what would panic on the CPU in a release build.
    #[error(
        "`{call}` ran `{functor}`, which {problem}, and Rust panics there; check for that case in the functor"
    )]
    #[non_exhaustive]
    FunctorPanicked { call: &'static str, functor: &'static str, problem: String },
}
