//! What a program does on one case, step by step, and the moment at which that goes wrong.

mod alone;
mod omissions;
mod parting;
mod trace;
mod wording;

pub use alone::{
    at_char_overflow, at_failure, at_number_too_large, at_reading_past_end, at_result,
    at_unreached_answer, at_untaken_branches, in_endless_loop,
};
pub use omissions::{unused_values, unwritten_words};
pub use parting::where_they_part;
#[cfg(fuzzing)]
pub use trace::read as read_trace;
pub use trace::{Trace, record};
pub use wording::{Moment, case_in_words, steps_in_words};
