//! Words syntax errors, and guesses what was meant.

use super::statement::Rule;
use super::tree::Item;
use crate::Diagnostic;
use crate::source::{Extent, File};

const DECIMAL_COMMA: &str = "write decimals with a point, as in `1.5`, and no thousands separator";

/// The error for a statement in which the `no_*` rule `missing` matched at byte `at`.
pub(super) fn unexpected(file: &File, statement: Extent, missing: Rule, at: usize) -> Diagnostic {
    let before = file.text(Extent::new(statement.start(), at));
    let rest = file.text(Extent::new(at, statement.end()));
    let first = rest.chars().next();
    let word = rest.split(|c: char| !is_word(c)).next().unwrap_or_default();
    let extent = Extent::new(at, at + word.len().max(first.map_or(0, char::len_utf8)));
    let found = match first {
        None | Some('\n' | '#') => "the end of the line".to_owned(),
        Some(stray) if !stray.is_ascii_graphic() => return stray_character(file, extent, stray),
        Some('"' | '\'') => "a string".to_owned(),
        Some(_) => format!("`{}`", file.text(extent)),
    };
    let message = format!("expected {}, found {found}", expectation(missing));
    file.error("syntax", extent, message).with_any_help(help(missing, before, rest))
}

/// The error for a container whose last item given here is not of the same sort as the others.
pub(super) fn mixed_items(file: &File, items: &[Item], is_ordered: bool) -> Diagnostic {
    let odd = &items[items.len() - 1];
    let before = &file.source.text[..odd.key.extent.start()];
    let (message, help) = if is_ordered {
        ("an ordered set holds no `key: value` pairs", "drop the `o` to write a dict")
    } else if odd.value.is_some() {
        ("a pair cannot stand among plain elements", "give every item a value, or none")
    } else if before
        .strip_suffix(',')
        .is_some_and(|before| splits_number(before, file.text(odd.key.extent)))
    {
        ("this item has no value", DECIMAL_COMMA)
    } else {
        ("this item has no value", "write each item of a dict as `key: value`")
    };
    file.error("syntax", odd.key.extent, message).with_help(help)
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn splits_number(before: &str, after: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    before.ends_with(is_digit) && after.starts_with(is_digit)
}

fn stray_character(file: &File, extent: Extent, stray: char) -> Diagnostic {
    let help = match stray {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => "use straight quotes: `\"`",
        '−' | '–' | '—' => "use a plain minus sign: `-`",
        '×' => "multiply with `*=`",
        _ if stray.is_whitespace() => "use an ordinary space",
        _ if stray.is_alphabetic() => {
            "names use only `A` to `Z`, digits and `_`; text goes in quotes"
        }
        _ => "remove it",
    };
    let message = format!(
        "`{}` (U+{:04X}) may stand only in a string or a comment",
        stray.escape_debug(),
        u32::from(stray)
    );
    file.error("stray-character", extent, message).with_help(help)
}

fn expectation(missing: Rule) -> &'static str {
    match missing {
        Rule::no_addition => "`+Parent`, `Parent+` or `]`",
        Rule::no_angle => "`>`",
        Rule::no_bracket => "`]`",
        Rule::no_colon => "`:`",
        Rule::no_item => "an item, `,` or `}`",
        Rule::no_name => "a name",
        Rule::no_operator => "`:` or an operator such as `=`",
        Rule::no_parent => "a parent, `,` or `)`",
        Rule::no_parents => "`(`",
        Rule::no_type => "a type",
        Rule::no_type_end => "`)`",
        Rule::no_value => "a value",
        _ => "the end of the line",
    }
}

/// A likely fix, given the statement's text before and after the point where it went wrong.
fn help(missing: Rule, before: &str, rest: &str) -> Option<String> {
    let starts_item = rest.starts_with(|c| is_word(c) || "\"'-".contains(c));
    let first = rest.chars().next().unwrap_or('\n');
    let head = before.trim_end();
    let fixed = match (missing, first) {
        _ if rest.starts_with("//") || rest.starts_with("/*") => "comments start with `#`",
        (_, '\\') => "only brackets continue a statement on the next line",
        (_, ';') => "remove the `;`: each statement takes a line of its own",
        (_, '%') => "write a share as a plain number: `*= 1.2` adds 20%",
        (Rule::no_parents | Rule::no_operator, _) if head == "version" => "write `!version 1`",
        (Rule::no_parents, _) if matches!(head, "class" | "object" | "def") => {
            "a header starts with the object's name: `Name(Parent):`"
        }
        (Rule::no_parents, ':' | '\n') => {
            return Some(format!("an object needs parentheses even with no parents: `{head}():`"));
        }
        (Rule::no_parents, '.') => {
            "an object's own name has no dots; to change one, write a patch: `Name<Target>():`"
        }
        (Rule::no_parents | Rule::no_operator, _) if joins_words(head, rest) => {
            "a name has no spaces or hyphens; join its words with `_`"
        }
        (Rule::no_colon, '<' | '[') => {
            "a header's parts go in this order: `Name<Target>[+Added](Parent):`"
        }
        (Rule::no_colon, _) => "end the header with `:`",
        (Rule::no_angle, ',') => "a patch has exactly one target",
        (Rule::no_addition, _) => "`[+A]` adds a parent after the others and `[A+]` before them",
        (Rule::no_name, '0'..='9') => "a name cannot start with a digit",
        (Rule::no_name, '"' | '\'') if head == "import" => {
            "write the path with dots and no quotes: `import a.b`"
        }
        (Rule::no_name, '{' | '}') if head.is_empty() => {
            "indentation marks an object's body, not braces"
        }
        (Rule::no_operator, '+' | '-' | '*' | '/' | '|' | '&') => {
            return Some(format!("did you mean `{first}=`?"));
        }
        (Rule::no_operator, _) => {
            "write `name = value` to set a member, or `name : type` to declare one"
        }
        (Rule::no_type, '=' | '0'..='9' | '"' | '\'' | '{' | '-') if !head.contains('(') => {
            "`:` declares a member's type; to set a value write `name = value`"
        }
        (Rule::no_type | Rule::no_type_end, ')' | '\n') if head.contains('(') => {
            "a type's `)` directly follows its last argument"
        }
        (Rule::no_value | Rule::no_item, '{') => "containers cannot hold containers",
        (Rule::no_value, '[' | '(') => "sets and dicts are written in braces: `{a, b}`",
        (Rule::no_value, '=') => "assign with a single `=`",
        (Rule::no_value | Rule::no_item, '+') => "a number takes no plus sign; to add, write `+=`",
        (Rule::no_value | Rule::no_item, '-') => "a minus sign must touch its number",
        (Rule::no_value, '\n' | '#') => "a value starts on the same line as what comes before it",
        (Rule::no_item, '=') => "a pair is written `key: value`",
        (Rule::no_item | Rule::no_parent, _) if starts_item => {
            "separate items with commas, even across lines"
        }
        (Rule::no_end, ',') if splits_number(before, &rest[1..]) => DECIMAL_COMMA,
        (Rule::no_end, ',') if rest.len() > 1 && head.contains('=') => {
            "several values go in braces: `{a, b}`"
        }
        (Rule::no_end, ',') if rest.len() == 1 => "remove the comma",
        (Rule::no_end, '/') if head.starts_with("import") => {
            "write the path with dots: `import a.b`"
        }
        (Rule::no_end, '+' | '-' | '*' | '/') if head.contains('=') => {
            "a line has one operator and one value; there are no expressions"
        }
        (Rule::no_end, '[' | '<') if !head.contains('=') => {
            "a type's arguments go in parentheses: `set(int)`"
        }
        (Rule::no_end, '@') => "a declaration cannot use `@`",
        (Rule::no_end, _) if head.ends_with(':') => {
            "the body starts on the next line, four spaces deeper"
        }
        (Rule::no_end, _) if starts_item && head.contains('=') && !head.contains(['"', '\'']) => {
            "a line has one value; text goes in quotes"
        }
        _ => return None,
    };
    Some(fixed.to_owned())
}

/// Whether a name seems to go on after a space or a hyphen.
fn joins_words(head: &str, rest: &str) -> bool {
    let after = rest.strip_prefix('-').unwrap_or(rest);
    head.ends_with(is_word)
        && after.starts_with(|c: char| c.is_ascii_alphabetic())
        && after.contains(['=', ':', '('])
}
