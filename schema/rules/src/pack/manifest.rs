//! `pack.toml`.

use std::collections::BTreeMap;

use bartizan_nyan::{Diagnostic, Place, closest};
use semver::{Version, VersionReq};
use serde::Deserialize;
use toml::Spanned;

use super::TextFile;
use crate::{api, lint};

const CODE: &str = "manifest";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Manifest {
    pub(crate) name: String,
    pub(crate) name_place: Place,
    pub(crate) version: Version,
    pub(crate) description: String,
    /// In the order written, which is the order that they load in.
    pub(crate) dependencies: Vec<Requirement>,
    pub(crate) conflicts: Vec<Requirement>,
    /// Packs that load first if they are present.
    pub(crate) after: Vec<Requirement>,
    /// The codes of the lints that are switched off for this pack.
    pub(crate) allowed: Vec<String>,
    /// Whether its numbers are only placeholders.
    pub(crate) interface: bool,
    pub(crate) converted: bool,
}

/// Some versions of another pack.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Requirement {
    pub(crate) name: String,
    pub(crate) versions: VersionReq,
    pub(crate) place: Place,
}

type Requirements = BTreeMap<Spanned<String>, Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Spanned<String>,
    version: Spanned<String>,
    api: Spanned<toml::Value>,
    #[serde(default)]
    description: String,
    #[serde(default, rename = "authors")]
    _authors: Vec<String>,
    #[serde(default, rename = "license")]
    _license: String,
    #[serde(default)]
    dependencies: Requirements,
    #[serde(default)]
    conflicts: Requirements,
    #[serde(default)]
    after: Requirements,
    #[serde(default)]
    lints: Lints,
    #[serde(default)]
    interface: bool,
    #[serde(default)]
    converted: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lints {
    #[serde(default)]
    allow: Vec<Spanned<String>>,
}

/// Whether `name` can name a pack, and so a namespace in rules.
pub fn is_valid_pack_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name != api::NAMESPACE
        && !bartizan_nyan::RESERVED.contains(&name)
}

impl Manifest {
    pub(crate) fn parse(file: &TextFile) -> Result<Self, Vec<Diagnostic>> {
        let written: Written = file.toml(CODE).map_err(|error| vec![*error])?;
        let mut errors = Vec::new();
        let error = |span, message: String| Diagnostic::error(CODE, file.place(span), message);

        let name = written.name.get_ref();
        if !is_valid_pack_name(name) {
            let help = "it is the pack's namespace: use letters, digits and `_`, start with a \
                        letter, and avoid `api` and the language's keywords";
            errors.push(
                error(written.name.span(), format!("`{name}` cannot name a pack")).with_help(help),
            );
        }
        let version = Version::parse(written.version.get_ref().trim()).unwrap_or_else(|_| {
            let message = format!("`{}` is not a version", written.version.get_ref());
            errors.push(
                error(written.version.span(), message)
                    .with_help("write three numbers, as in \"1.0.0\""),
            );
            Version::new(0, 0, 0)
        });
        let wanted = match written.api.get_ref() {
            toml::Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        if !VersionReq::parse(&wanted).is_ok_and(|wanted| wanted.matches(&api::VERSION)) {
            let Version { major, minor, .. } = api::VERSION;
            let message =
                format!("this pack asks for API {wanted}, and this engine has API {major}.{minor}");
            let help = format!("use an engine that has it, or write `api = \"{major}\"`");
            errors.push(
                Diagnostic::error("api-version", file.place(written.api.span()), message)
                    .with_help(help),
            );
        }
        for code in written
            .lints
            .allow
            .iter()
            .filter(|code| lint::codes().all(|known| known != code.get_ref()))
        {
            let mut unknown = error(code.span(), format!("no lint is called `{}`", code.get_ref()));
            unknown.help = closest(code.get_ref(), lint::codes().map(|code| -> &str { code }))
                .map(|near| format!("did you mean `{near}`?"));
            errors.push(unknown);
        }
        let mut requirements = |table: Requirements| {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(name, _)| name.span().start);
            let parsed = entries.into_iter().filter_map(|(name, range)| {
                let versions = VersionReq::parse(range.get_ref()).map_err(|cause| {
                    let message =
                        format!("`{}` is not a range of versions: {cause}", range.get_ref());
                    errors.push(
                        error(range.span(), message)
                            .with_help("write \"1.2\", \">=1, <3\" or \"*\""),
                    );
                });
                let place = file.place(name.span());
                Some(Requirement { name: name.into_inner(), versions: versions.ok()?, place })
            });
            parsed.collect()
        };
        let manifest = Self {
            name: name.clone(),
            name_place: file.place(written.name.span()),
            version,
            description: written.description,
            dependencies: requirements(written.dependencies),
            conflicts: requirements(written.conflicts),
            after: requirements(written.after),
            interface: written.interface,
            converted: written.converted,
            allowed: written.lints.allow.into_iter().map(Spanned::into_inner).collect(),
        };
        if errors.is_empty() { Ok(manifest) } else { Err(errors) }
    }
}
