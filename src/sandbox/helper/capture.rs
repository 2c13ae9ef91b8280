//! Keeping a program's output, and separating the channel from its standard error.
//!
//! Our drivers and crash hooks run inside the student's process and report over the *channel*:
//! frames written to standard error, each a byte 1, a random token, four hex digits of length and
//! that many bytes. A frame is short enough for a pipe to deliver it whole, and printing cannot
//! guess the token. An empty frame ends a resident's turn.

use crate::model::Bytes;
use crate::sandbox::Budget;
use crate::sandbox::system::Stream;

const FRAME_START: u8 = 1;
const LENGTH_DIGITS: usize = 4;
/// How much is kept of output that passed the limit.
const OVERFLOW_SAMPLE_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Capture {
    marker: Vec<u8>,
    max_output: u64,
    max_reports: u64,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    reports: Vec<u8>,
    /// The end of standard error, while it may be the start of a frame.
    partial_frame: Vec<u8>,
    turn_over: bool,
    output_closed: bool,
}

impl Capture {
    pub fn new(token: &str, budget: &Budget) -> Capture {
        Capture {
            marker: [&[FRAME_START], token.as_bytes()].concat(),
            max_output: budget.output,
            max_reports: budget.reports,
            ..Capture::default()
        }
    }

    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        match stream {
            _ if self.is_over_limit() => {}
            Stream::Output if self.output_closed => {}
            Stream::Output => self.stdout.extend_from_slice(bytes),
            Stream::Error => {
                let mut pending = std::mem::take(&mut self.partial_frame);
                pending.extend_from_slice(bytes);
                self.partial_frame = self.split_frames(&pending).to_vec();
            }
        }
    }

    /// Separates reports from error output. Returns the end, if that may be an incomplete frame.
    fn split_frames<'a>(&mut self, mut rest: &'a [u8]) -> &'a [u8] {
        while !rest.is_empty() {
            let mut plain = rest.iter().take_while(|&&byte| byte != FRAME_START).count();
            if plain == 0 && self.marker.starts_with(rest) {
                break;
            }
            if let Some(frame) = rest.strip_prefix(&self.marker[..]) {
                let Some((digits, body)) = frame.split_at_checked(LENGTH_DIGITS) else { break };
                if let Ok(length) = usize::from_str_radix(&String::from_utf8_lossy(digits), 16) {
                    let Some((report, after)) = body.split_at_checked(length) else { break };
                    self.reports.extend_from_slice(report);
                    self.turn_over |= report.is_empty();
                    rest = after;
                    continue;
                }
            }
            plain = plain.max(1);
            if !self.output_closed {
                self.stderr.extend_from_slice(&rest[..plain]);
            }
            rest = &rest[plain..];
        }
        rest
    }

    pub fn is_over_limit(&self) -> bool {
        (self.stdout.len() + self.stderr.len()) as u64 > self.max_output
            || self.reports.len() as u64 > self.max_reports
    }

    /// Standard output and standard error so far.
    pub fn streams(&self) -> (&[u8], &[u8]) {
        (&self.stdout, &self.stderr)
    }

    pub fn has_reports(&self) -> bool {
        !self.reports.is_empty()
    }

    pub fn take_end_of_turn(&mut self) -> bool {
        std::mem::take(&mut self.turn_over)
    }

    /// Ignores output from now on. Returns how much has been reported so far.
    pub fn stop_keeping_output(&mut self) -> usize {
        self.output_closed = true;
        self.reports.len()
    }

    /// Standard output, standard error and the reports.
    pub fn finish(mut self) -> (Bytes, Bytes, Bytes) {
        if self.is_over_limit() {
            let sample = OVERFLOW_SAMPLE_BYTES.min(self.max_output as usize);
            self.stdout.truncate(sample);
            self.stderr.truncate(sample);
        } else if !self.partial_frame.starts_with(&self.marker) {
            self.stderr.append(&mut self.partial_frame);
        }
        (self.stdout.into(), self.stderr.into(), self.reports.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Limits;

    #[test]
    fn frames_are_found_however_the_stream_is_cut() {
        let stream = b"a\x01to\x01token0003x\x01zb\x01tokenno!!\x01token0000\x01t";
        for size in 1..=stream.len() {
            let mut capture = Capture::new("token", &Budget::of(&Limits::default()));
            stream.chunks(size).for_each(|chunk| capture.push(Stream::Error, chunk));
            assert!(capture.take_end_of_turn());
            let (_, stderr, reports) = capture.finish();
            assert_eq!(stderr, "a\x01tob\x01tokenno!!\x01t".into());
            assert_eq!(reports, "x\x01z".into());
        }
    }

    #[test]
    fn the_limit_covers_both_streams_and_allows_its_last_byte() {
        let mut capture =
            Capture::new("t", &Budget::of(&Limits { output: 4, ..Limits::default() }));
        capture.push(Stream::Output, b"ab");
        capture.push(Stream::Error, b"cd");
        assert!(!capture.is_over_limit());
        capture.push(Stream::Output, b"e");
        assert!(capture.is_over_limit());
    }
}
