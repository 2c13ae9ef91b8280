//! The records that our drivers and hooks read and write. A record is a series of fields, each
//! written `LENGTH:BYTES`, and then a line end.

use std::borrow::Cow;

use super::crash::Frame;

pub struct Record<'a> {
    fields: Vec<&'a [u8]>,
    /// The offset of its end in the stream.
    pub end: usize,
}

impl<'a> Record<'a> {
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    pub fn bytes(&self, index: usize) -> &'a [u8] {
        self.fields.get(index).copied().unwrap_or_default()
    }

    pub fn text(&self, index: usize) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes(index))
    }

    pub fn kind(&self) -> &'a str {
        std::str::from_utf8(self.bytes(0)).unwrap_or_default()
    }

    /// After its kind, an exception's type and its message, a record of a crash lists the file,
    /// line and function of each frame, innermost first.
    pub fn frames(&self) -> Vec<Frame> {
        let frame = |at| {
            Some(Frame::new(&self.text(at), self.text(at + 1).parse().ok()?, &self.text(at + 2)))
        };
        (3..self.len()).step_by(3).filter_map(frame).collect()
    }
}

/// The complete records at the start of `stream`.
pub fn read(stream: &[u8]) -> Vec<Record<'_>> {
    let (mut records, mut fields, mut rest) = (Vec::new(), Vec::new(), stream);
    loop {
        if let Some(after) = rest.strip_prefix(b"\n") {
            rest = after;
            records.push(Record {
                fields: std::mem::take(&mut fields),
                end: stream.len() - rest.len(),
            });
        } else if let Some((field, after)) = split_field(rest) {
            fields.push(field);
            rest = after;
        } else {
            return records;
        }
    }
}

fn split_field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let colon = bytes.iter().position(|&byte| byte == b':')?;
    let length = std::str::from_utf8(&bytes[..colon]).ok()?.parse().ok()?;
    bytes[colon + 1..].split_at_checked(length)
}

pub fn write<F: AsRef<[u8]>>(stream: &mut Vec<u8>, fields: impl IntoIterator<Item = F>) {
    for field in fields {
        stream.extend_from_slice(format!("{}:", field.as_ref().len()).as_bytes());
        stream.extend_from_slice(field.as_ref());
    }
    stream.push(b'\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_round_trip_and_a_truncated_record_is_dropped() {
        let mut stream = Vec::new();
        write(&mut stream, ["text", "3:a\n", ""]);
        write(&mut stream, ["next"]);
        for cut in 1..=7 {
            let records = read(&stream[..stream.len() - cut]);
            assert_eq!(records.len(), 1);
            assert_eq!(records[0].fields, [&b"text"[..], b"3:a\n", b""]);
        }
    }
}
