//! Reads the editor's messages. Unlike `lsp_server`'s reader, it outlives one that is malformed.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::json;

const MAX_MESSAGE_BYTES: u64 = 256 << 20;
const MAX_HEADER_BYTES: u64 = 4 << 10;

/// A message that was framed soundly, but could not be understood.
pub(crate) struct Malformed(serde_json::Error);

impl Malformed {
    /// Tells the editor, in a response with no id, which `lsp_server` cannot write.
    pub(crate) fn answer(&self, output: &mut dyn Write) -> io::Result<()> {
        let code = if self.0.is_data() { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
        let message = format!("this is not a request or a notification: {}", self.0);
        let error = json!({"code": code as i32, "message": message});
        let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// The next message, or `None` at the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Malformed>>> {
    let Some(length) = read_headers(input)? else { return Ok(None) };
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    let body = String::from_utf8_lossy(&body);
    let message =
        serde_json::from_str(&body).or_else(|_| serde_json::from_str(&mend_surrogates(&body)));
    Ok(Some(message.map_err(Malformed)))
}

fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let invalid = |message: String| io::Error::new(ErrorKind::InvalidData, message);
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(MAX_HEADER_BYTES).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                let fitting = value.trim().parse().ok().filter(|&it| it <= MAX_MESSAGE_BYTES);
                length = Some(fitting.ok_or_else(|| {
                    let (value, most) = (value.trim(), MAX_MESSAGE_BYTES >> 20);
                    invalid(format!("{value:?} is not a message's length of at most {most} MiB"))
                })?);
            }
            Some(_) => {}
            None if line.trim().is_empty() && length.is_some() => return Ok(length),
            None => {
                let message = format!("expected a Content-Length header, found {:?}", line.trim());
                return Err(invalid(message));
            }
        }
    }
}

/// Replaces each escape for half a surrogate pair, which editors written in JavaScript can send.
/// To drop the whole edit would leave the two sides with different texts.
fn mend_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (kept, length) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (true, 12),
            (Some(0xd800..0xe000), _) => (false, 6),
            _ => (true, rest.ceil_char_boundary(2)),
        };
        mended += if kept { &rest[..length] } else { "\\ufffd" };
        rest = &rest[length..];
    }
    mended + rest
}
