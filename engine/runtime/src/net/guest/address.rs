//! Where a host is.

use bartizan_platform::IS_BROWSER;

use crate::net::with_port;

#[derive(Clone)]
pub(super) struct Address {
    pub(super) authority: String,
    pub(super) url: String,
}

impl Address {
    /// Reads `name`, `name:port` or `ws://name:port/path`; and in a browser, the same with `wss://`.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (scheme, rest) = text.split_once("://").unwrap_or(("ws", text));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let is_sound = !authority.is_empty() && !rest.contains(char::is_whitespace);
        let authority = match scheme {
            "wss" if !IS_BROWSER => {
                return Err(
                    "this release does not speak TLS itself; join through a local tunnel".into()
                );
            }
            "wss" if is_sound => authority.to_owned(),
            "ws" if is_sound && !rest.contains("://") => with_port(authority),
            _ => {
                return Err(format!(
                    "`{text}` is not an address; write one such as 192.168.1.20:7455"
                ));
            }
        };
        Ok(Self { url: format!("{scheme}://{authority}/{path}"), authority })
    }

    pub(super) fn unreached(&self, cause: impl std::fmt::Display) -> String {
        format!("cannot reach a game at {}: {cause}", self.authority)
    }
}
