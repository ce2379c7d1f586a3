//! Fixes for what is written wrongly: names, punctuation and indentation.

use std::ops::Range;

use super::{Fix, Mistake, quoted};

/// How many objects of the name that was written are offered.
const MAX_NAMESAKES: usize = 8;

/// Helps that come to putting something in place of what is marked.
const REPLACEMENTS: [(&str, &str); 10] = [
    ("use a plain minus sign", "-"),
    ("use an ordinary space", " "),
    ("use a space", " "),
    ("remove the comma", ""),
    ("remove the `;`", ""),
    ("assign with a single `=`", ""),
    ("a number takes no plus sign", ""),
    ("end the header with `:`", ":"),
    ("a pair is written", ":"),
    ("write the path with dots:", "."),
];

pub(super) fn fixes(mistake: &Mistake<'_>) -> Vec<Fix> {
    let Mistake { diagnostic, bytes, .. } = mistake;
    let names = match diagnostic.code {
        "ambiguous-member" => quoted(&diagnostic.message).skip(1).map(str::to_owned).collect(),
        "unknown-object" => namesakes(mistake),
        _ => Vec::new(),
    };
    if names.is_empty() {
        return Vec::from_iter(by_help(mistake).or_else(|| indentation(mistake)));
    }
    names.into_iter().map(|name| Fix::new(format!("Write `{name}`"), bytes.clone(), name)).collect()
}

/// The objects whose full names end with the unknown one. The help gives only the first.
fn namesakes(mistake: &Mistake<'_>) -> Vec<String> {
    let Some(((snapshot, source), statement)) = mistake.source.zip(mistake.statement()) else {
        return Vec::new();
    };
    let (db, ending) = (snapshot.db(), format!(".{}", mistake.marked()));
    let within = snapshot.mention_at(source, statement.start).and_then(|first| first.within);
    let vantage = db.vantage(source, within);
    let found = db
        .objects()
        .filter(|&it| ending.ends_with(db.name(it)) && db.full_name(it).ends_with(&ending));
    found.filter_map(|object| vantage.spell(object)).take(MAX_NAMESAKES).collect()
}

fn by_help(mistake: &Mistake<'_>) -> Option<Fix> {
    let (help, marked, text) = (mistake.help(), mistake.marked(), mistake.text.as_str());
    let (bytes, line) = (mistake.bytes.clone(), mistake.text.line_at(mistake.bytes.start));
    let says = |start: &str| help.starts_with(start);
    let write =
        |bytes: Range<usize>, new: &str| Some(Fix::new(format!("Write `{new}`"), bytes, new));
    let advice =
        || help[..1].to_uppercase() + help[1..].split([';', ',']).next().unwrap_or_default();
    let follow = |bytes: Range<usize>, new: &str| Some(Fix::new(advice(), bytes, new));
    let (suggested, rest) = (quoted(help).last(), text[bytes.end..line.end].trim());
    let in_braces = || marked.trim_start_matches('o').strip_prefix('{')?.strip_suffix('}');
    let sign = |sign| Some(bytes.start + marked.find(sign)?);

    if says("did you mean") {
        // Only the last word of a member's name was compared, and only what a string holds.
        let qualifier = marked.rfind('.').filter(|_| mistake.diagnostic.code == "unknown-member");
        let quote = usize::from(
            mistake.source.is_none() && marked.len() > 1 && marked.starts_with(['"', '\'']),
        );
        let start = bytes.start + qualifier.map_or(quote, |dot| dot + 1);
        let is_right = mistake.diagnostic.code != "unknown-qualifier";
        return write(start..bytes.end - quote, suggested.filter(|_| is_right)?);
    }
    if let Some((_, new)) = REPLACEMENTS.iter().find(|(start, _)| says(start)) {
        // These two also appear where more is amiss than the one mark.
        let needs_end = says("end the header") || says("remove the `;`");
        return follow(bytes, new)
            .filter(|_| !needs_end || rest.is_empty() || rest.starts_with('#'));
    }
    if says("its name hides") || says("close it with") {
        write(bytes, suggested?)
    } else if says("write `!version 1`") || says("an object needs parentheses") {
        write(mistake.statement()?, suggested?)
    } else if says("put it in quotes") {
        write(bytes, &format!("\"{marked}\""))
    } else if says("put it in braces") {
        write(bytes, &format!("{{{marked}}}"))
    } else if says("remove the quotes") || says("an object is named without quotes") {
        write(bytes, marked.get(1..marked.len().checked_sub(1)?)?)
    } else if says("remove the braces") {
        write(bytes, in_braces()?.trim())
    } else if says("use straight quotes") {
        follow(line.clone(), &text[line].replace(['“', '”', '„', '‘', '’', '«', '»'], "\""))
    } else if says("comments start with") && text[bytes.start..].starts_with("//") {
        follow(bytes.start..bytes.start + 2, "#")
    } else if says("write decimals with a point") {
        let comma = text[..text.ceil_char_boundary(bytes.start + 1)].rfind(',')?;
        follow(comma..comma + 1, ".")
    } else if says("separate items with commas") {
        let end = text[..bytes.start].trim_end().len();
        follow(end..end, ",").filter(|_| !text[mistake.text.line_at(end)].contains('#'))
    } else if says("`:` declares a member's type") {
        let colon = text[..bytes.start].rfind(':')?;
        let gap = if marked.starts_with('=') { " " } else { " = " };
        Some(Fix::new("Set it with `=`", text[..colon].trim_end().len()..bytes.start, gap))
    } else if says("to change its value, leave out the type") {
        let equals = text[bytes.end..mistake.statement()?.end].find('=')?;
        Some(Fix::new("Leave out the type", bytes.end..bytes.end + equals, " "))
    } else if says("to change every entry") {
        let end = text[..bytes.start].trim_end().len();
        Some(Fix::new("Change every entry", end..end, "[*]"))
    } else if says("remove an `@`") {
        let at = text[..bytes.start].rfind('@')?;
        follow(at..at + 1, "")
    } else if says("write `@=`") {
        follow(sign('=')?..sign('=')?, "@")
    } else {
        None
    }
}

fn indentation(mistake: &Mistake<'_>) -> Option<Fix> {
    let (text, diagnostic) = (mistake.text, mistake.diagnostic);
    let blanks = text.indentation(mistake.bytes.start);
    if mistake.help().starts_with("indent with") {
        // One error stands for a whole run of such lines, so all are mended at once.
        let (snapshot, source) = mistake.source?;
        let starts = snapshot.outline(source).statements.iter().map(|it| it.bytes().start);
        let mut all: Vec<_> = starts.map(|start| text.indentation(start)).chain([blanks]).collect();
        all.sort_by_key(|blanks| blanks.start);
        all.dedup();
        let edits = all.into_iter().filter_map(|blanks| {
            let old = &text.as_str()[blanks.clone()];
            let new = old.replace('\t', "    ").replace('\u{a0}', " ");
            (new != old).then_some((blanks, new))
        });
        return Some(Fix { title: "Indent with spaces".to_owned(), edits: edits.collect() });
    }
    let wanted = match diagnostic.code {
        "bad-indent" => diagnostic.message.strip_prefix("expected ")?,
        _ => mistake.help().strip_prefix("indent it by ")?,
    };
    let spaces: usize = wanted.split(' ').next()?.parse().ok()?;
    Some(Fix::new(format!("Indent by {spaces} spaces"), blanks, " ".repeat(spaces)))
}
