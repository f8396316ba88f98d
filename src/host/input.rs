//! Reads one JSON object from a pipe that may never close.

use std::io::{self, Read};

use serde_json::Value;

use crate::pipeline::deadline;

/// Far above the longest command, which must still be recognised as too long.
const MAX_BYTES: usize = 256 << 20;

/// The payload on standard input. `None` if it is not a JSON object, or does not arrive by the hook's deadline.
#[cfg(unix)]
pub fn payload() -> Option<Value> {
    use rustix::event::{PollFd, PollFlags, poll};

    struct Patient;

    impl Read for Patient {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let input = rustix::stdio::stdin();
            let left = deadline::time_left().try_into().map_err(io::Error::other)?;
            // Some systems cannot poll some devices; reading then simply blocks.
            if poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&left)) == Ok(0) {
                return Err(io::ErrorKind::TimedOut.into());
            }
            Ok(rustix::io::read(input, buffer)?)
        }
    }

    object(Patient)
}

#[cfg(not(unix))]
pub fn payload() -> Option<Value> {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(object(io::stdin()))).ok()?;
    receiver.recv_timeout(deadline::time_left()).ok()?
}

pub fn object(mut input: impl Read) -> Option<Value> {
    let mut bytes = Vec::new();
    let mut nesting = Nesting::default();
    while bytes.len() < MAX_BYTES {
        let filled = bytes.len();
        bytes.resize(filled + filled.clamp(2048, 1 << 16), 0);
        let count = match input.read(bytes.get_mut(filled..)?) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
            Ok(0) | Err(_) => return None,
            Ok(count) => count,
        };
        bytes.truncate(filled + count);
        if let Some(last) = bytes.get(filled..)?.iter().position(|byte| nesting.is_closed_by(*byte)) {
            let text = bytes.get(..=filled + last)?;
            return super::json::parse(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)).ok();
        }
    }
    None
}

/// Just enough of JSON to see where an object ends.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    fn is_closed_by(&mut self, byte: u8) -> bool {
        match (self.in_string, byte) {
            _ if self.escaped => self.escaped = false,
            (true, b'\\') => self.escaped = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'{') => self.depth += 1,
            (false, b'}') if self.depth <= 1 => return true,
            (false, b'}') => self.depth -= 1,
            _ => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_stops_at_the_end_of_the_object() {
        let endless = r#"{"a": {"b": "}\"}\\"}}"#.as_bytes().chain(io::repeat(b'x'));
        assert_eq!(object(endless), Some(serde_json::json!({"a": {"b": "}\"}\\"}})));
    }

    #[test]
    fn anything_else_is_no_payload() {
        for text in ["", "null", "{", "}", "{nope}", "[{}]"] {
            assert_eq!(object(text.as_bytes()), None, "{text}");
        }
        assert!(object("\u{feff}{}".as_bytes()).is_some());
    }
}
