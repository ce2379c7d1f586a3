//! The art of the rules in force: sheets for the map, and pictures for the interface.

mod album;
mod cursors;

use std::collections::BTreeMap;
use std::rc::Rc;

use bartizan_art::{Frame, Library, SheetId};
use bartizan_rules::api::ObjectName;
use bartizan_rules::api::art::Sprite;
use bartizan_rules::api::interface::{Icon, Picture};
use bartizan_rules::api::media::FileName;
use bartizan_rules::{Kind, KindId, Rules, TechId};
use bartizan_sim::{PlayerId, View};
use rustc_hash::FxHashMap;

pub(crate) use self::album::{Album, Framed};
use self::cursors::Cursors;

/// A place among the rules' styles.
pub(crate) type StyleId = Option<usize>;

#[derive(Default)]
pub(crate) struct Gallery {
    pub(crate) library: Library,
    pub(crate) album: Album,
    cursors: Cursors,
    sheets: FxHashMap<(ObjectName, StyleId), SheetId>,
    files: BTreeMap<FileName, SheetId>,
    icons: FxHashMap<ObjectName, Picture>,
    emblems: BTreeMap<TechId, Option<KindId>>,
}

/// The style that a player's things of one kind are in.
pub(crate) fn style_of(view: &View<'_>, owner: PlayerId, kind: &Kind) -> StyleId {
    let has = |tech| view.progress(owner).is_some_and(|progress| progress.has(tech));
    view.rules()
        .media
        .styles
        .iter()
        .rposition(|it| it.of.selects(&kind.labels) && it.after.is_none_or(has))
}

impl Gallery {
    /// Forgets what the names stood for. What is baked stays, and serves any model that is unchanged.
    pub(crate) fn take_up(&mut self, rules: &Rules) {
        *self = Self {
            library: std::mem::take(&mut self.library),
            album: std::mem::take(&mut self.album),
            ..Self::default()
        };
        for icon in &rules.media.icons {
            if let Icon::Button(picture) = icon {
                self.icons.extend(picture.of.iter().map(|name| (name.clone(), picture.clone())));
            }
        }
    }

    pub(crate) fn sheet(
        &mut self,
        rules: &Rules,
        name: &ObjectName,
        style: StyleId,
    ) -> Option<SheetId> {
        let key = (name.clone(), style);
        if let Some(&sheet) = self.sheets.get(&key) {
            return Some(sheet);
        }
        let style = style.and_then(|style| rules.media.styles.get(style));
        let sheet = self.library.add_styled(rules, rules.sprite(name)?, style);
        self.sheets.insert(key, sheet);
        Some(sheet)
    }

    fn still(&mut self, sheet: SheetId) -> Option<Rc<Frame>> {
        self.library.still(sheet).cloned()
    }

    fn file(&mut self, rules: &Rules, image: &FileName) -> Option<Rc<Frame>> {
        let add = || self.library.add_picture(rules, image);
        let sheet = *self.files.entry(image.clone()).or_insert_with(add);
        self.still(sheet)
    }

    fn picture(&mut self, rules: &Rules, picture: &Picture) -> Option<Rc<Frame>> {
        match &picture.image {
            Some(image) => self.file(rules, image),
            None => self.sheet(rules, picture.sprite.as_ref()?, None).and_then(|it| self.still(it)),
        }
    }

    /// The picture of a kind, once it is baked.
    pub(crate) fn portrait(
        &mut self,
        view: &View<'_>,
        kind: &Kind,
        owner: PlayerId,
    ) -> Option<Framed> {
        let rules = view.rules();
        if let Some(Sprite::Sheet(sheet)) = kind.sprite.as_ref().and_then(|name| rules.sprite(name))
            && let Some(image) = &sheet.icon
        {
            return self.file(rules, image).map(Framed::Whole);
        }
        // A building that is walked through is best known by its solid part.
        let open = kind.footprint.as_ref().is_some_and(|footprint| !footprint.solid);
        let core =
            kind.pieces.iter().find(|piece| open && piece.solid > 0 && piece.sprite.is_some());
        let name = core.map_or(&kind.sprite, |it| &it.sprite).as_ref()?;
        let frame =
            self.sheet(rules, name, style_of(view, owner, kind)).and_then(|it| self.still(it))?;
        Some(if kind.footprint.is_none() { Framed::Bust(frame) } else { Framed::Whole(frame) })
    }

    pub(crate) fn has_icon(&self, name: &str) -> bool {
        self.icons.contains_key(name)
    }

    /// The icon of whatever has this full name, if it has one, once it is loaded.
    pub(crate) fn icon(&mut self, rules: &Rules, name: &str, is_lit: bool) -> Option<Framed> {
        let mut picture = self.icons.get(name)?.clone();
        picture.image = picture.lit.take().filter(|_| is_lit).or(picture.image);
        self.picture(rules, &picture).map(Framed::Whole)
    }

    pub(crate) fn emblem(&mut self, rules: &Rules, tech: TechId) -> Option<KindId> {
        *self.emblems.entry(tech).or_insert_with(|| rules.emblem(tech))
    }
}
