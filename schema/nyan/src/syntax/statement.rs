//! Runs the grammar over one statement and builds its tree.

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::layout::Chunk;
use super::tree::{
    Atom, AtomKind, Entry, Header, Import, Item, Kind, Literal, NewParent, Selector, Statement,
    TypeName,
};
use super::{Mistake, advice, number};
use crate::limits::MAX_NAME_BYTES;
use crate::source::{Extent, File};
use crate::{Diagnostic, Operator};
use grammar::Grammar;
pub(super) use grammar::Rule;

#[expect(unreachable_pub, reason = "pest generates a public `Rule`")]
mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/nyan.pest"]
    pub struct Grammar;
}

/// The words that cannot be names.
pub const RESERVED: [&str; 5] = ["import", "as", "from", "pass", "inf"];

/// Parses a statement, reporting its first mistake. `opens_block` says that the next is deeper.
pub(super) fn parse(
    file: &File,
    chunk: Chunk,
    opens_block: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> Statement {
    let (extent, text) = (chunk.extent, file.text(chunk.extent));
    let (rule, mut kind) = classify(text, chunk.has_equals, opens_block);
    let builder = Builder { file, statement: extent };
    let built = match Grammar::parse(rule, text) {
        Ok(pairs) => builder.build(&mut kind, pairs),
        Err(_) => Err(file.error("syntax", extent, "cannot read this statement").into()),
    };
    let mistake = match (built.err(), chunk.flaw) {
        // A curly quote, say, is the cause of whatever looks unclosed after it.
        (Some(mistake), _) if mistake.code == "stray-character" => Some(mistake),
        (mistake, flaw) => flaw.or(mistake),
    };
    let broken = mistake.is_some();
    diagnostics.extend(mistake.map(|mistake| *mistake));
    Statement { extent, depth: 0, broken, kind }
}

/// What the statement is meant to be, even if it is malformed.
fn classify(text: &str, has_equals: bool, opens_block: bool) -> (Rule, Kind) {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let word = &text[..text.len() - rest.len()];
    let rest = rest.trim_ascii_start();
    let is_header = !has_equals
        && (rest.starts_with(['(', '<'])
            || text.ends_with(':') && (opens_block || text.contains('('))
            || opens_block && !word.is_empty() && !text.contains(':'));
    if text.starts_with('!') {
        (Rule::directive, Kind::Directive(Vec::new()))
    } else if word == "import" && !has_equals && !rest.starts_with(['(', '<', ':']) {
        (Rule::import, Kind::Import(Import::default()))
    } else if text == "pass" || text.starts_with("...") {
        (Rule::filler, Kind::Filler)
    } else if is_header {
        (Rule::header, Kind::Header(Header::default()))
    } else {
        (Rule::entry, Kind::Entry(Entry::default()))
    }
}

struct Builder<'a> {
    file: &'a File,
    statement: Extent,
}

type Node<'a> = Pair<'a, Rule>;

impl Builder<'_> {
    fn build(&self, kind: &mut Kind, nodes: Pairs<'_, Rule>) -> Result<(), Mistake> {
        for node in nodes {
            match (&mut *kind, node.as_rule()) {
                (Kind::Directive(words), Rule::name | Rule::number | Rule::string) => {
                    words.push(self.extent(&node));
                }
                (Kind::Import(import), Rule::name) => import.path = Some(self.name(&node)?),
                (Kind::Import(import), Rule::identifier) => import.alias = Some(self.name(&node)?),
                (Kind::Header(header), _) => self.header_part(header, &node)?,
                (Kind::Entry(entry), _) => self.entry_part(entry, node)?,
                _ => return Err(self.unexpected(&node)),
            }
        }
        Ok(())
    }

    fn header_part(&self, header: &mut Header, node: &Node<'_>) -> Result<(), Mistake> {
        match node.as_rule() {
            Rule::identifier => header.name = self.name(node)?,
            Rule::target => header.target = Some(self.name(node)?),
            Rule::name => header.parents.push(self.name(node)?),
            rule @ (Rule::prepended | Rule::appended) => header
                .additions
                .push(NewParent { name: self.name(node)?, in_front: rule == Rule::prepended }),
            _ => return Err(self.unexpected(node)),
        }
        Ok(())
    }

    fn entry_part(&self, entry: &mut Entry, node: Node<'_>) -> Result<(), Mistake> {
        match node.as_rule() {
            Rule::name if entry.operator.is_none() => entry.name = self.name(&node)?,
            Rule::type_name => entry.ty = Some(Box::new(self.type_name(node)?)),
            Rule::key => {
                for part in node.into_inner() {
                    entry.key = Some(match part.as_rule() {
                        Rule::every => Selector::Every,
                        _ => Selector::One(self.atom(&part)?),
                    });
                }
            }
            Rule::at => entry.overrides += 1,
            Rule::operator => {
                let extent = self.extent(&node);
                entry.operator = Some((operator(self.file.text(extent)), extent));
            }
            Rule::container => entry.value = Some(self.container(node)?),
            _ => entry.value = Some(Literal::Atom(self.atom(&node)?)),
        }
        Ok(())
    }

    fn type_name(&self, node: Node<'_>) -> Result<TypeName, Mistake> {
        let extent = self.extent(&node);
        let mut ty = TypeName { extent, name: extent, arguments: Vec::new() };
        for part in node.into_inner() {
            match part.as_rule() {
                Rule::name => ty.name = self.name(&part)?,
                Rule::type_name => ty.arguments.push(self.type_name(part)?),
                _ => return Err(self.unexpected(&part)),
            }
        }
        Ok(ty)
    }

    fn container(&self, node: Node<'_>) -> Result<Literal, Mistake> {
        let extent = self.extent(&node);
        let mut items: Vec<Item> = Vec::new();
        let mut after_colon = false;
        for part in node.into_inner() {
            let is_colon = part.as_rule() == Rule::colon;
            match items.last_mut() {
                _ if is_colon => {}
                Some(item) if after_colon => item.value = Some(self.atom(&part)?),
                _ => items.push(Item { key: self.atom(&part)?, value: None }),
            }
            after_colon = is_colon;
        }
        let is_ordered = self.file.text(extent).starts_with('o');
        let has_pairs = !is_ordered && items.first().is_some_and(|item| item.value.is_some());
        match items.iter().position(|item| item.value.is_some() != has_pairs) {
            Some(at) => Err(advice::mixed_items(self.file, &items[..=at], is_ordered).into()),
            None => Ok(Literal::Container { extent, items }),
        }
    }

    fn atom(&self, node: &Node<'_>) -> Result<Atom, Mistake> {
        let extent = self.extent(node);
        let kind = match node.as_rule() {
            Rule::number => number::parse(self.file, extent)?,
            Rule::string => AtomKind::String,
            Rule::name if self.file.text(extent) == "inf" => AtomKind::Int(i64::MAX),
            Rule::name => self.name(node).map(|_| AtomKind::Name)?,
            _ => return Err(self.unexpected(node)),
        };
        Ok(Atom { extent, kind })
    }

    fn name(&self, node: &Node<'_>) -> Result<Extent, Mistake> {
        let extent = self.extent(node);
        let text = self.file.text(extent);
        if text.len() > MAX_NAME_BYTES {
            let message = format!("this name is longer than {MAX_NAME_BYTES} characters");
            return Err(self.file.error("name-too-long", extent, message).into());
        }
        let words = text.as_bytes().split(|&byte| byte == b'.').map(<[u8]>::trim_ascii);
        let mut reserved =
            words.filter_map(|word| RESERVED.iter().find(|known| known.as_bytes() == word));
        let Some(word) = reserved.next() else {
            return Ok(extent);
        };
        let help = if self.file.text(self.statement).contains(" import ") {
            "import with `import a.b` or `import a.b as c`"
        } else {
            "choose another name"
        };
        let error =
            self.file.error("reserved-word", extent, format!("`{word}` is a reserved word"));
        Err(error.with_help(help).into())
    }

    fn extent(&self, node: &Node<'_>) -> Extent {
        let (span, offset) = (node.as_span(), self.statement.start());
        Extent::new(offset + span.start(), offset + span.end())
    }

    /// The error for one of the grammar's `no_*` rules.
    fn unexpected(&self, node: &Node<'_>) -> Mistake {
        let at = self.extent(node).start();
        advice::unexpected(self.file, self.statement, node.as_rule(), at).into()
    }
}

fn operator(text: &str) -> Operator {
    match text {
        "+=" => Operator::Add,
        "-=" => Operator::Subtract,
        "*=" => Operator::Multiply,
        "/=" => Operator::Divide,
        "|=" => Operator::Or,
        "&=" => Operator::And,
        _ => Operator::Assign,
    }
}
