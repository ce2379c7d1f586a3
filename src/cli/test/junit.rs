//! Test results as JUnit XML, with one suite to a file.

use bartizan_runtime::testing::Outcome;

use crate::cli::printable;

pub(super) fn report(outcomes: &[Outcome]) -> String {
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", counts(outcomes));
    for suite in outcomes.chunk_by(|a, b| a.place.file == b.place.file) {
        let file = escape(&suite[0].place.file);
        xml += &format!("  <testsuite name=\"{file}\" {}>\n", counts(suite));
        for Outcome { name, place, failure, .. } in suite {
            let (name, line) = (escape(name), place.line);
            xml += &format!(
                "    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" line=\"{line}\">"
            );
            if let Some(failure) = failure {
                let (message, text) = (escape(&failure.message), escape(&failure.to_string()));
                xml += &format!("<failure message=\"{message}\">{text}</failure>");
            }
            xml += "</testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn counts(outcomes: &[Outcome]) -> String {
    let failures = outcomes.iter().filter(|outcome| outcome.failure.is_some()).count();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", outcomes.len())
}

/// XML has no way at all to hold control characters, or U+FFFE and U+FFFF.
fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\n', "&#10;")
}
