//! Colours for the text of a rule file.

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat};

use super::theme::{BLUE, BRASS, FADED, GOOD, INK};

const NUMBER: Color32 = Color32::from_rgb(222, 150, 196);
const KEYWORDS: [&str; 8] = ["import", "as", "pass", "True", "False", "None", "inf", "version"];

/// The length and the colour of the token that `text` begins with.
fn token(text: &str, first: char, starts_line: bool) -> (usize, Color32) {
    let run = |is_in: &dyn Fn(char) -> bool| text.find(|it| !is_in(it)).unwrap_or(text.len());
    match first {
        '#' => (run(&|it| it != '\n'), FADED),
        '"' | '\'' => {
            let mut escaped = true;
            let ends = |it| {
                let was_escaped = escaped;
                escaped = it == '\\' && !was_escaped;
                it == first && !was_escaped
            };
            (text.find(ends).map_or(text.len(), |end| end + 1), GOOD)
        }
        '0'..='9' => (run(&|it| it.is_ascii_alphanumeric() || it == '.'), NUMBER),
        _ if first.is_alphabetic() || first == '_' => {
            let (word, rest) = text.split_at(run(&|it| it.is_alphanumeric() || it == '_'));
            let colour = match first.is_uppercase() {
                _ if KEYWORDS.contains(&word) => NUMBER,
                _ if starts_line && rest.starts_with(['(', '<']) => BRASS,
                true => BLUE,
                false => INK,
            };
            (word.len(), colour)
        }
        _ => (first.len_utf8(), INK),
    }
}

pub(super) fn highlight(mut text: &str, font: &FontId) -> LayoutJob {
    let (mut job, mut starts_line) = (LayoutJob::default(), true);
    job.append("", 0.0, TextFormat::simple(font.clone(), INK));
    while let Some(first) = text.chars().next() {
        let (length, colour) = token(text, first, starts_line);
        job.append(&text[..length], 0.0, TextFormat::simple(font.clone(), colour));
        (text, starts_line) =
            (&text[length..], first == '\n' || starts_line && first.is_whitespace());
    }
    job
}
