//! Gathers of strings and of bits, in Apache Arrow's layout.

use std::ptr;

use hipprim_config::algorithms::compound::take::{GatherStringsConfig, STRING_OFFSETS, TAKE_BITS};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use crate::error::{Error, Result};
use crate::plan::configs::Configs;
use crate::plan::launch::NO_FAULTS;
use crate::plan::layout::Layout;
use crate::plan::look_back::{LookBack, NO_LOOK_BACK};
use crate::plan::options::{Options, shared_options};
use crate::plan::scratch::{LayoutBuilder, Scratch};
use crate::runtime::buffer::Buffer;
use crate::runtime::call::Call;
use crate::runtime::operand::Operand;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{
    HIPPRIM_ROW_WEIGHT, hipprim_take_bits_params, hipprim_take_strings_params, hipprim_taken_rows,
};
use crate::types::argument::BitFlags;
use crate::types::binding::Binding;
use crate::types::index::{Index, IndexType, indices_of};
use crate::types::input::Flags;
use crate::types::length::Length;

/// Waits for the offsets and the bytes of the strings in `rows`. String `i` of the column is
/// `bytes[offsets[i]..offsets[i + 1]]`. [`Take`] does not wait.
///
/// A row that is out of range is an error, and so are bad offsets of a row that is taken.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (offsets, bytes) = (stream.upload(&[0i32, 4, 7])?, stream.upload(b"pearfig")?);
/// let (offsets, bytes) = hipprim::gather_strings(&stream, &offsets, &bytes, &stream.upload(&[1u32, 1, 0])?)?;
/// assert_eq!((offsets.to_vec()?, bytes.to_vec()?), (vec![0, 3, 6, 10], b"figfigpear".to_vec()));
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn gather_strings<O: Index, I: Index>(
    stream: &Stream,
    offsets: &DeviceSlice<O>,
    bytes: &DeviceSlice<u8>,
    rows: &DeviceSlice<I>,
) -> Result<(Buffer<O>, Buffer<u8>)> {
    let (take, offsets_out, total) =
        (Take::new(), stream.buffer(rows.len() + 1)?, stream.buffer::<u64>(1)?);
    let strings = Strings { offsets, bytes, rows, offsets_out: &offsets_out };
    // SAFETY: both outputs are new, and the total has its word.
    take.run(stream, &strings, ("total", total.span()), |call, scratch, params| unsafe {
        let params =
            hipprim_take_strings_params { room: u64::MAX, total: total.address().cast(), ..params };
        add_up_lengths(call, scratch, params)
    })?;
    let total = total.to_vec()?[0] as usize;
    IndexType::of::<O>().check_holds(total)?;
    let bytes_out = stream.buffer::<u8>(total)?;
    // SAFETY: the new offsets end at the length of the new bytes.
    take.run(stream, &strings, ("bytes_out", bytes_out.span()), |call, _, params| unsafe {
        copy_strings(call, into_bytes(params, &bytes_out))
    })?;
    Ok((offsets_out, bytes_out))
}

/// Bit `i` of `output` becomes the flag that `rows[i]` names. The output has a byte for every eight rows,
/// and its spare bits are cleared. [`Take`] has the options.
///
/// ```
/// let stream = hipprim::Device::preferred()?.stream()?;
/// let (validity, mut taken) = (stream.upload(&[0b101u8])?, stream.buffer(1)?);
/// let rows = stream.upload(&[2u32, 0, 1, 2])?;
/// hipprim::gather_bits(&stream, &hipprim::bit_flags(&validity, 0, 3), &rows, &mut taken)?;
/// assert_eq!(taken.to_vec()?, [0b1011]);
/// # Ok::<(), hipprim::Error>(())
/// ```
pub fn gather_bits<I: Index>(
    stream: &Stream,
    bits: &BitFlags,
    rows: &DeviceSlice<I>,
    output: &mut DeviceSlice<u8>,
) -> Result<()> {
    Take::new().bits(stream, bits, rows, output)
}

/// A gather of strings or bits, with its scratch and length. [`len_from`](Self::len_from) counts the rows.
///
/// ```
/// use hipprim::{Device, Take};
///
/// let stream = Device::preferred()?.stream()?;
/// let (offsets, bytes) = (stream.upload(&[0i32, 4, 7])?, stream.upload(b"pearfig")?);
/// let (rows, mut offsets_out, mut bytes_out) = (stream.upload(&[1, -1])?, stream.buffer(3)?, stream.buffer(9)?);
/// Take::new().skip_out_of_range().strings(&stream, &offsets, &bytes, &rows, &mut offsets_out, &mut bytes_out)?;
/// assert_eq!(offsets_out.to_vec()?, [0, 3, 3]);
/// # Ok::<(), hipprim::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Take<'s, L = ()> {
    skips: bool,
    options: Options<'s, (), L>,
}

shared_options!(Take { skips });

/// The arrays of both steps.
struct Strings<'a, O, I> {
    offsets: &'a DeviceSlice<O>,
    bytes: &'a DeviceSlice<u8>,
    rows: &'a DeviceSlice<I>,
    offsets_out: &'a DeviceSlice<O>,
}

impl<L> Take<'_, L> {
    /// Gives an empty string or a clear bit for a row that is negative or past the end, as a left join needs.
    pub fn skip_out_of_range(self) -> Self {
        Self { skips: true, ..self }
    }

    /// As [`gather_strings`]. `offsets_out` has one item more than `rows`, and its last becomes the number
    /// of bytes: strings beyond a count are empty. `bytes_out` may have any length, but if it is too short
    /// the stream's next wait returns [`Error::OutputTooShort`].
    pub fn strings<O: Index, I: Index>(
        &mut self,
        stream: &Stream,
        offsets: &DeviceSlice<O>,
        bytes: &DeviceSlice<u8>,
        rows: &DeviceSlice<I>,
        offsets_out: &mut DeviceSlice<O>,
        bytes_out: &mut DeviceSlice<u8>,
    ) -> Result<()> {
        check_output(
            ("offsets_out", offsets_out.span()),
            rows.len() + 1,
            "one more than there are rows",
        )?;
        IndexType::of::<O>().check_holds(bytes_out.len())?;
        let strings = Strings { offsets, bytes, rows, offsets_out };
        // SAFETY: both outputs are borrowed mutably, and the first step writes no offset beyond the room.
        self.run(
            stream,
            &strings,
            ("bytes_out", bytes_out.span()),
            |call, scratch, params| unsafe {
                let params = hipprim_take_strings_params {
                    room_faults: call.faults_of("bytes_out"),
                    ..into_bytes(params, bytes_out)
                };
                add_up_lengths(call, scratch, params)?;
                copy_strings(call, params)
            },
        )
    }

    /// As [`gather_bits`]. It needs no scratch.
    pub fn bits<I: Index>(
        &mut self,
        stream: &Stream,
        bits: &BitFlags,
        rows: &DeviceSlice<I>,
        output: &mut DeviceSlice<u8>,
    ) -> Result<()> {
        check_output(
            ("output", output.span()),
            rows.len().div_ceil(8),
            "a byte for every eight rows",
        )?;
        let bits = bits.flags()?;
        let mut operands = bits.operands("bits", &[("output", output.span())])?;
        operands.push(("rows", rows.span()));
        self.options.call(stream, "gather_bits", &operands, |call| {
            let bitmap = bits.for_kernel();
            let params = hipprim_take_bits_params {
                taken: self.taken(call, rows, bits.len),
                bitmap: bitmap.items.cast(),
                first_bit: bitmap.number - 1,
                output: output.address().cast(),
            };
            // SAFETY: the kernel checks each row against the bitmap's length, and the output has a bit for each.
            unsafe { call.launch_each(&Binding::none(), TAKE_BITS, rows.len(), &params) }
        })
    }

    /// The scratch for gathering so many strings. No device is needed.
    pub fn layout(&self, rows: usize, arch: &Arch) -> Result<Layout> {
        Ok(lay_out(rows, arch)?.0)
    }

    fn taken<I: Index>(
        &self,
        call: &Call,
        rows: &DeviceSlice<I>,
        limit: usize,
    ) -> hipprim_taken_rows {
        let faults = if self.skips { NO_FAULTS } else { call.faults_of("rows") };
        hipprim_taken_rows {
            rows: indices_of(rows),
            length: self.options.length(rows.len()).0,
            limit: limit as u64,
            faults,
        }
    }

    /// Runs `steps` in a call on the strings and one more `output`, with parameters that have no room yet.
    fn run<O: Index, I: Index>(
        &self,
        stream: &Stream,
        &Strings { offsets, bytes, rows, offsets_out }: &Strings<O, I>,
        output: Operand,
        steps: impl FnOnce(&Call, (Scratch, LookBack), hipprim_take_strings_params) -> Result<()>,
    ) -> Result<()> {
        let operands = [
            ("offsets", offsets.span()),
            ("bytes", bytes.span()),
            ("rows", rows.span()),
            ("offsets_out", offsets_out.span()),
            output,
        ];
        let (layout, look_back) = lay_out(rows.len(), stream.device().arch())?;
        self.options.run(stream, "gather_strings", &operands, &layout, |call, scratch| {
            let params = hipprim_take_strings_params {
                taken: self.taken(call, rows, offsets.len().saturating_sub(1)),
                offsets: indices_of(offsets),
                bytes: bytes.address().cast(),
                bytes_len: bytes.len() as u64,
                offsets_faults: call.faults_of("offsets"),
                offsets_out: indices_of(offsets_out),
                bytes_out: ptr::null_mut(),
                room: 0,
                room_faults: NO_FAULTS,
                total: ptr::null_mut(),
                look_back: NO_LOOK_BACK,
            };
            steps(call, (scratch, look_back), params)
        })
    }
}

fn check_output((name, output): Operand, needed: usize, rule: &'static str) -> Result<()> {
    if output.len == needed {
        Ok(())
    } else {
        Err(Error::WrongOutputLength { name, len: output.len, needed, rule })
    }
}

fn into_bytes(
    params: hipprim_take_strings_params,
    output: &DeviceSlice<u8>,
) -> hipprim_take_strings_params {
    hipprim_take_strings_params {
        bytes_out: output.address().cast(),
        room: output.len() as u64,
        ..params
    }
}

fn configs(arch: &Arch) -> Configs<'_, GatherStringsConfig> {
    Configs::new(&Binding::none(), arch, Sizes::NONE)
}

fn lay_out(rows: usize, arch: &Arch) -> Result<(Layout, LookBack)> {
    let tiles = configs(arch).most_up_to(rows, |config, rows| rows / config.tile() as u64 + 1)?;
    LayoutBuilder::build(rows, |parts| LookBack::new(parts, tiles, size_of::<u64>(), rows))
}

/// # Safety
///
/// `params` must be sound, and the scratch laid out for their rows.
unsafe fn add_up_lengths(
    call: &Call,
    (scratch, look_back): (Scratch, LookBack),
    params: hipprim_take_strings_params,
) -> Result<()> {
    let rows = Length(params.taken.length).most();
    let shape = STRING_OFFSETS.shape(&configs(call.device().arch()).default_for(rows));
    // SAFETY: passed on to the caller. There is an offset after the last row too.
    unsafe {
        let look_back = look_back.start(call, scratch, [1, rows / shape.tile() + 1])?;
        call.launch_tiles(
            &Binding::none(),
            shape,
            rows + 1,
            &hipprim_take_strings_params { look_back, ..params },
        )
    }
}

/// # Safety
///
/// `params` must be sound, and their new offsets those that `add_up_lengths` has written.
unsafe fn copy_strings(call: &Call, params: hipprim_take_strings_params) -> Result<()> {
    let rows = Length(params.taken.length).most();
    let config = configs(call.device().arch()).default_for(rows);
    let blocks = (params.room as usize + HIPPRIM_ROW_WEIGHT as usize * rows)
        .div_ceil(config.bytes_per_block());
    // SAFETY: passed on to the caller.
    unsafe {
        call.launch_shape(
            &Binding::none(),
            config.copy(),
            [blocks, config.block_size as usize],
            &params,
        )
    }
}
