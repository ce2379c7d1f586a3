//! What the pages are made from, and what they all have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use bartizan_rules::{CivId, KindId, Progress, Rules};
use bartizan_sim::Product;
use maud::{Markup, html};

use super::counters::Counters;
use super::pictures::{Files, Pictures};
use crate::cli::shared::armies::newcomer;
use crate::cli::shared::markup::page;

/// The most characters of a name that go into that of its file.
const LONGEST_STEM: usize = 100;

pub(super) struct Site<'a> {
    pub(super) rules: &'a Rules,
    /// That of a player of no civilisation who has just started.
    pub(super) progress: Progress,
    /// Each entity and tech, with its page.
    pub(super) pages: BTreeMap<Product, String>,
    /// Each civilisation's tech tree, or in a game with none, everyone's.
    pub(super) trees: Vec<(Option<CivId>, String)>,
    pub(super) pictures: Pictures,
    pub(super) counters: Option<Counters>,
}

/// Names files so that any file system tells them apart.
#[derive(Default)]
struct FileNames(BTreeSet<String>);

impl FileNames {
    fn next(&mut self, sort: &str, name: &str) -> String {
        let plain = |it: char| if it.is_ascii_alphanumeric() { it } else { '-' };
        let stem: String = name.to_lowercase().chars().take(LONGEST_STEM).map(plain).collect();
        let mut file = format!("{sort}-{stem}");
        for number in 2.. {
            if self.0.insert(file.clone()) {
                break;
            }
            file = format!("{sort}-{stem}-{number}");
        }
        file + ".html"
    }
}

impl<'a> Site<'a> {
    pub(super) fn survey(rules: &'a Arc<Rules>, with_counters: bool) -> Result<(Self, Files)> {
        let progress = newcomer(rules);
        let (names, mut files, mut pages) = (rules.names(), FileNames::default(), BTreeMap::new());
        for kind in progress.roster().kinds().filter(|kind| kind.is_entity()) {
            pages.insert(Product::Kind(kind.id), files.next("entity", names.of(kind.id)));
        }
        for (tech, _) in progress.roster().techs() {
            pages.insert(Product::Tech(tech), files.next("tech", names.of(tech)));
        }
        let civs = rules.civs.iter().map(|(civ, _)| (Some(civ), files.next("tree", names.of(civ))));
        let mut trees: Vec<_> = civs.collect();
        trees.extend(trees.is_empty().then(|| (None, "tree.html".to_owned())));
        let (pictures, files) = Pictures::bake(rules, progress.roster(), pages.keys().copied())?;
        let counters =
            (with_counters && rules.interface().is_none()).then(|| Counters::fight(rules));
        Ok((Self { rules, progress, pages, trees, pictures, counters }, files))
    }

    /// A page, under the site's menu.
    pub(super) fn page(&self, title: &str, body: Markup) -> String {
        let game = &self.rules.game.name;
        let body = html! {
            nav {
                a href="index.html" { b { (game) } }
                a href="index.html#units" { "Units" }
                a href="index.html#buildings" { "Buildings" }
                a href="index.html#techs" { "Techs" }
                a href=(self.trees[0].1) { "Tech trees" }
                @if self.counters.is_some() { a href="counters.html" { "Counters" } }
                a href="api.html" { "Rule API" }
            }
            main { (body) }
        };
        page(&if title == game { game.clone() } else { format!("{title} · {game}") }, body)
    }

    pub(super) fn title(&self, product: Product) -> &str {
        let roster = self.progress.roster();
        match product {
            Product::Kind(id) => roster.kind(id).map_or("", |kind| &kind.name),
            Product::Tech(id) => roster.tech(id).map_or("", |tech| &tech.name),
        }
    }

    /// The entities that have a form which `fits`.
    pub(super) fn entities(
        &self,
        fits: impl Fn(&bartizan_rules::Kind) -> bool,
    ) -> BTreeSet<KindId> {
        let kinds = self.progress.roster().kinds();
        kinds.filter(|kind| fits(kind)).map(|kind| kind.forms.entity).collect()
    }

    pub(super) fn link(&self, product: Product) -> Markup {
        html! { a href=[self.pages.get(&product)] { (self.title(product)) } }
    }

    /// A link with a picture, and perhaps a `note` under the name.
    pub(super) fn chip(&self, product: Product, note: &str) -> Markup {
        html! {
            a.chip href=[self.pages.get(&product)] {
                @if let Some(picture) = self.pictures.of(product) {
                    img src=(picture) alt="" loading="lazy";
                }
                span { (self.title(product)) @if !note.is_empty() { small { (note) } } }
            }
        }
    }

    /// A heading over some chips, unless there are none.
    pub(super) fn section(&self, heading: &str, chips: impl Iterator<Item = Markup>) -> Markup {
        let chips: Vec<_> = chips.collect();
        html! {
            @if !chips.is_empty() {
                h2 id=(heading.to_lowercase().replace(' ', "-")) { (heading) }
                .chips { @for chip in chips { (chip) } }
            }
        }
    }
}
