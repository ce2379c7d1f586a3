//! HTML, Markdown and CSV in which a pack's text stays text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::cli::printable;

/// Should any markup slip through, it can run nothing and fetch nothing.
const POLICY: &str = "default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'";

/// A whole page. `maud` escapes all that goes into one.
pub(crate) fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (body) }
        }
    };
    printable(&page.into_string()) + "\n"
}

/// The style of a table's cell for a result from -1, a rout, to 1.
pub(crate) fn heat(result: f64) -> String {
    let colour = if result < 0.0 { "214 96 40" } else { "42 125 214" };
    format!("background: rgb({colour} / {:.0}%)", 60.0 * result.abs().min(1.0))
}

/// Text for one line of Markdown, with no links, mentions, markup or HTML.
pub(crate) fn markdown(text: &str) -> String {
    let text = printable(&text.replace(['\n', '\r'], " "));
    let text = text.replace("www.", "www\u{200b}.").replace("://", ":\u{200b}//");
    let mut escaped = String::new();
    for character in text.trim().chars() {
        match character {
            // GitHub makes links of these whether or not they are escaped.
            '@' | '#' => escaped.extend([character, '\u{200b}']),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ if "\\`*_[]|~!$".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Text for a CSV cell, which no spreadsheet will take for a formula.
pub(crate) fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    guard.to_owned() + &printable(&text.replace('\n', " "))
}
