//! Text files as people save them.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bartizan_nyan::{Diagnostic, Place, closest};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use serde::de::DeserializeOwned;

use super::files::read_limited;

/// The code of the error for a file that is not in an encoding that packs may use.
pub(crate) const ENCODING: &str = "encoding";

/// A decoded text file: no byte-order mark, and line feeds for line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFile {
    /// Its path as messages show it.
    pub shown: Arc<str>,
    /// Its contents.
    pub text: Arc<str>,
}

impl TextFile {
    /// Reads and decodes the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Box<Diagnostic>> {
        let shown = path.display().to_string();
        match Self::decode(&shown, &read_limited(path, &shown)?) {
            (file, None) => Ok(file),
            (_, Some(problem)) => Err(Box::new(problem)),
        }
    }

    /// Decodes UTF-8, or UTF-16 with a byte-order mark. Anything else is a problem, but comes
    /// with a best guess, so that the names it defines raise no further errors.
    pub fn decode(shown: &str, bytes: &[u8]) -> (Self, Option<Diagnostic>) {
        let (encoding, skipped) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let bytes = &bytes[skipped..];
        let refuse = |place, what: &str| {
            let error = Diagnostic::error(ENCODING, place, format!("this file {what}"));
            Some(error.with_help("save it as UTF-8"))
        };
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let (text, problem) = match decoded {
            _ if encoding == UTF_8 && bytes.iter().take(2).any(|&byte| byte == 0) => {
                let wide =
                    if bytes[0] == 0 { encoding_rs::UTF_16BE } else { encoding_rs::UTF_16LE };
                let what = "looks like UTF-16 with no byte-order mark";
                (wide.decode_without_bom_handling(bytes).0, refuse(Place::whole_file(shown), what))
            }
            Some(text) => (text, None),
            None if encoding == UTF_8 => {
                let text = WINDOWS_1252.decode_without_bom_handling(bytes).0;
                let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
                let start = WINDOWS_1252.decode_without_bom_handling(valid).0.len();
                let place = Place::in_text(shown, &text, start..start);
                (text, refuse(place, "is not UTF-8; it looks like Windows-1252"))
            }
            None => {
                let text = encoding.decode_without_bom_handling(bytes).0;
                (text, refuse(Place::whole_file(shown), "is damaged UTF-16"))
            }
        };
        let text = match (text.contains('\r'), text.contains('\n')) {
            (false, _) => text.as_ref().into(),
            (true, true) => text.replace("\r\n", "\n").into(),
            (true, false) => text.replace('\r', "\n").into(),
        };
        (Self { shown: shown.into(), text }, problem)
    }

    /// The place of a range of its bytes.
    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place::in_text(&self.shown, &self.text, bytes)
    }

    /// Reads it as TOML. A failure carries `code`.
    pub fn toml<T: DeserializeOwned>(&self, code: &'static str) -> Result<T, Box<Diagnostic>> {
        toml::from_str(&self.text).map_err(|error| {
            let place =
                error.span().map_or(Place::whole_file(&self.shown), |span| self.place(span));
            let message = error.message().trim().replace(" field `", " key `");
            let mut diagnostic = Diagnostic::error(code, place, &message);
            // Serde quotes the unknown word first and then those that it expected.
            let mut quoted = message.split('`').skip(1).step_by(2);
            if message.starts_with("unknown")
                && let Some(near) = quoted.next().and_then(|word| closest(word, quoted))
            {
                diagnostic.help = Some(format!("did you mean `{near}`?"));
            } else if diagnostic.place.source_line.contains(['“', '”', '‘', '’']) {
                diagnostic.help = Some("use straight quotes, not curly ones".to_owned());
            } else if diagnostic.place.source_line.contains('\u{a0}') {
                diagnostic.help =
                    Some("this line has a no-break space; use a plain one".to_owned());
            } else if diagnostic.place.source_line.starts_with("```") {
                diagnostic.help = Some("remove this Markdown fence".to_owned());
            }
            Box::new(diagnostic)
        })
    }
}
