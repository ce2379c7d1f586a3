//! A translation as the files of a pack.

use std::collections::BTreeSet;

use bartizan_nyan::Source;
use bartizan_rules::MANIFEST;
use bartizan_rules::api::{self, Outline};

use crate::dat::Layout;
use crate::document::{self, Document};
use crate::install::Install;
use crate::media::Exports;
use crate::output::Files;
use crate::translate::{Names, named_in, translate};
use crate::{ConvertError, Options, Summary, derived, review};

/// The built-in pack whose models stand in for missing art.
pub(crate) const MODELS: &str = "models";
const REPORT: &str = "report.txt";

pub(crate) fn usual_name(layout: Layout) -> &'static str {
    match layout {
        Layout::Kings => "aok",
        Layout::Conquerors => "aoc",
        Layout::Hd => "hd",
    }
}

pub(crate) fn assemble(
    install: &Install,
    base: Option<&Install>,
    options: &Options,
) -> Result<(Files, Exports, Summary), ConvertError> {
    let (api, dat) = (Outline::default(), &install.dat);
    let base =
        base.map(|base| (usual_name(base.dat.layout), translate(base, &api, Names::default())));
    let names = base.as_ref().map(|(_, base)| base.names.clone()).unwrap_or_default();
    let mut translation = translate(install, &api, names);
    let mut exports = named_in(&translation.document, &translation.exports);
    let usual =
        base.as_ref().map_or(usual_name(dat.layout).to_owned(), |(base, _)| format!("{base}_mod"));
    let name = options.name.clone().unwrap_or(usual);

    let mut manifest =
        format!("name = \"{name}\"\nversion = \"1.0.0\"\napi = \"{}\"\n", api::VERSION.major);
    manifest += "converted = true\n";
    let mut files = match &base {
        Some((base_name, _)) if *base_name == name => return Err(ConvertError::Name(name)),
        Some((base_name, base)) => {
            manifest += &format!("\n[dependencies]\n{base_name} = \"1\"\n{MODELS} = \"*\"\n");
            let difference =
                derived::difference(&base.document, &translation.document, &name, &api);
            exports = named_in(&difference.document, &exports);
            rule_files(&difference.document, |_, path| {
                match (path.strip_prefix(derived::BASE), difference.own_path(path)) {
                    (None, Some(own)) => format!("{name}.{own}"),
                    (in_base, _) => format!("{base_name}.{}", in_base.unwrap_or(path)),
                }
            })
        }
        None if options.interface => {
            manifest += &format!("interface = true\n\n[dependencies]\n{MODELS} = \"*\"\n");
            rule_files(&derived::interface(&translation.document, &api), shortest)
        }
        None => {
            manifest += &format!("\n[dependencies]\n{MODELS} = \"*\"\n");
            rule_files(&translation.document, shortest)
        }
    };
    let base = base.map(|(name, base)| (name, rule_files(&base.document, shortest)));
    let stack: Vec<_> =
        base.iter().map(|(name, files)| (*name, files)).chain([(&*name, &files)]).collect();
    let leftovers = review::warnings(&stack, options.interface);
    let allowed: BTreeSet<_> = leftovers.iter().map(|warning| warning.code).collect();
    if !allowed.is_empty() {
        manifest += "\n# These would warn of the dat's own leftovers.\n";
        manifest += &format!("[lints]\nallow = {:?}\n", Vec::from_iter(allowed));
    }
    translation.report.leftovers = leftovers;
    let lines = files.values().flatten().filter(|&&byte| byte == b'\n').count();
    let summary =
        Summary { name, files: files.len(), lines, omissions: translation.report.serious() };
    files.insert(MANIFEST.to_owned(), manifest.into_bytes());
    if !options.interface {
        files.insert(REPORT.to_owned(), translation.report.text().into_bytes());
    }
    Ok((files, exports, summary))
}

/// A name counts from the pack's root, or from the file if that is where the object is.
fn shortest(file: &str, path: &str) -> String {
    let inside = path.strip_prefix(file).and_then(|rest| rest.strip_prefix('.'));
    inside.filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(path).to_owned()
}

/// Each file in the canonical layout. `spell` is given a file's namespace and a path to name in it.
fn rule_files(document: &Document, spell: impl Fn(&str, &str) -> String) -> Files {
    let files = document.iter().map(|(file, objects)| {
        let path = format!("{}.nyan", file.replace('.', "/"));
        let text = document::write(objects, |target| spell(file, target));
        // If it will not format it will not load either, and `check` will then say where.
        let text = bartizan_nyan::format(&Source::new(&path, file, &text)).unwrap_or(text);
        (path, text.into_bytes())
    });
    files.collect()
}
