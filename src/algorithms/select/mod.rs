//! Flags and marks, and moving the marked items together.

mod calls;
mod compaction;
mod heads;
mod selection;

pub use self::calls::*;
pub(super) use self::compaction::{Compaction, Excess, count_operand, runs_of};
pub(super) use self::heads::{KeyHeads, marks_at};
