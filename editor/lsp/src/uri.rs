//! From the editor's URIs to paths, and back.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;

/// What is escaped in a path.
const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What no URI may hold, although some editors leave it in theirs.
const FORBIDDEN: &AsciiSet = &(CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\'))
    .add(b'[')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Which file is meant, however its URI is spelt.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Address {
    Path(PathBuf),
    /// A buffer with no path, such as `untitled:1`.
    Buffer(String),
}

impl Address {
    pub(crate) fn of(uri: &Uri) -> Self {
        let path = decode(uri.as_str(), cfg!(windows)).map(path_of_bytes);
        path.map_or_else(|| Self::Buffer(uri.as_str().to_owned()), Self::Path)
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Buffer(_) => None,
        }
    }

    pub(crate) fn uri(&self) -> Option<Uri> {
        match self {
            Self::Path(path) => encode(path.as_os_str().as_encoded_bytes(), cfg!(windows)).parse(),
            Self::Buffer(uri) => uri.parse(),
        }
        .ok()
    }
}

/// Escapes what would stop the URIs among a message's parameters from being read.
pub(crate) fn mend(params: &mut Value) {
    match params {
        Value::Array(items) => items.iter_mut().for_each(mend),
        Value::Object(fields) => {
            for (key, value) in fields {
                match value {
                    Value::String(uri) if key == "uri" || key == "rootUri" => {
                        *uri = percent_encode(uri.as_bytes(), FORBIDDEN).to_string();
                    }
                    _ => mend(value),
                }
            }
        }
        _ => {}
    }
}

#[cfg(unix)]
fn path_of_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn path_of_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// The path of a `file` URI.
fn decode(uri: &str, windows: bool) -> Option<Vec<u8>> {
    let (_, rest) = uri.split_once(':').filter(|it| it.0.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    let whole = if is_local { path.to_owned() } else { format!("//{host}{path}") };
    let mut bytes: Vec<u8> = percent_decode_str(&whole).collect();
    if !windows {
        return (is_local && path.starts_with('/')).then_some(bytes);
    }
    if let [b'/', drive, b':', ..] = &mut bytes[..] {
        drive.make_ascii_uppercase();
        bytes.remove(0);
    }
    Some(bytes.into_iter().map(|byte| if byte == b'/' { b'\\' } else { byte }).collect())
}

fn encode(path: &[u8], windows: bool) -> String {
    let forward = |&byte: &u8| if windows && byte == b'\\' { b'/' } else { byte };
    let path: Vec<u8> = path.iter().map(forward).collect();
    let escaped = |bytes| percent_encode(bytes, IN_PATH);
    match path.strip_prefix(b"//?/").filter(|_| windows).unwrap_or(&path) {
        [drive, b':', rest @ ..] if windows => {
            format!("file:///{}:{}", char::from(*drive), escaped(rest))
        }
        [b'U', b'N', b'C', b'/', shared @ ..] | [b'/', b'/', shared @ ..] if windows => {
            format!("file://{}", escaped(shared))
        }
        path => format!("file://{}", escaped(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    fn path(uri: &str, windows: bool) -> Option<String> {
        decode(uri, windows).map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn paths_and_uris_convert_both_ways() {
        for (uri, expected, windows) in [
            ("file:///mods/r%C3%A8gles%20%231/a%5Cb.nyan", "/mods/règles #1/a\\b.nyan", false),
            ("file:///C:/My%20Mods/a.nyan", r"C:\My Mods\a.nyan", true),
            ("file://server/share/a.nyan", r"\\server\share\a.nyan", true),
        ] {
            assert_eq!(path(uri, windows).as_deref(), Some(expected));
            assert_eq!(encode(expected.as_bytes(), windows), uri);
        }
        assert_eq!(encode(br"\\?\C:\a.nyan", true), "file:///C:/a.nyan");
        assert_eq!(encode(br"\\?\UNC\server\share\a", true), "file://server/share/a");
    }

    #[test]
    fn every_spelling_of_a_file_gives_one_path() {
        for uri in ["file:///c%3A/a.nyan", "file:///c:/a.nyan", "FILE://localhost/C:/a.nyan"] {
            assert_eq!(path(uri, true).as_deref(), Some(r"C:\a.nyan"));
        }
        assert_eq!(path("file:/a.nyan", false).as_deref(), Some("/a.nyan"));
        for uri in ["untitled:Untitled-1", "file://", "file:a", "file://server/a"] {
            assert_eq!(path(uri, false), None);
        }
    }
}
