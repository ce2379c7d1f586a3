//! Which graphics a record shows, and one sheet for each different set of them.

use super::clips::Layer;
use super::{Declarer, Source};
use crate::dat::{GraphicId, SoundId, Unit};
use crate::document::{Object, set};
use crate::media::{BUILDING_ICONS, Export, UNIT_ICONS};
use crate::translate::genie::{action, class};
use crate::translate::sheet::tidy;

/// Graphics on this layer or a lower one lie under whatever walks.
const LOW: u8 = 10;
/// A wall has five shapes, of which this is the post.
const WALL: (u16, u16) = (5, 2);
const WORKING: [i16; 5] =
    [action::GATHER, action::KILL_AND_GATHER, action::BUILD, action::REPAIR, action::HEAL];

/// Graphics, each with its offset in pixels.
type Pieces = Vec<(GraphicId, [i32; 2])>;

/// Everything that decides a record's sheet.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    /// The first is `Stand`. Animations that look alike share an entry, and its first clip's name.
    animations: Vec<(Vec<&'static str>, &'static str, Pieces)>,
    icon: Option<u16>,
    is_building: bool,
    joins: bool,
    burns: bool,
    sounds: [(&'static str, Option<SoundId>); 5],
}

impl Look {
    /// `None` for what has no graphic, and for a farm, which the original draws as terrain.
    pub(super) fn of(source: &Source<'_>, unit: &Unit) -> Option<Self> {
        let art = &unit.art;
        let standing = art.standing.filter(|_| !unit.is_of(&[class::FARM]))?;
        let tasks = || source.dat.tasks(unit.id).iter().filter(|it| WORKING.contains(&it.action));
        let annexes = annexes(source, unit);
        let graphics = [
            ("Stand", "Standing", Some(standing)),
            ("Walk", "Walking", art.walking.filter(|_| unit.speed > 0.0)),
            ("Haul", "Hauling", tasks().find_map(|task| task.carrying)),
            ("Strike", "Striking", unit.combat.as_ref().and_then(|combat| combat.graphic)),
            ("Work", "Working", tasks().find_map(|task| task.working)),
            ("Fall", "Falling", art.dying),
            ("Rise", "Rising", art.rising),
        ];
        let mut animations: Vec<(Vec<_>, _, Pieces)> = Vec::new();
        for (animation, name, graphic) in graphics {
            let Some(graphic) = graphic else { continue };
            let mut pieces = vec![(graphic, [0, 0])];
            pieces.extend(annexes.iter().filter(|_| !["Fall", "Rise"].contains(&animation)));
            match animations.iter_mut().find(|(.., known)| *known == pieces) {
                Some((shared, ..)) => shared.push(animation),
                None => animations.push((vec![animation], name, pieces)),
            }
        }
        Some(Self {
            animations,
            icon: art.icon,
            is_building: unit.building.is_some() && source.has_footprint(unit),
            joins: unit.building.as_ref().is_some_and(|building| building.joins),
            burns: unit.is_of(&[class::BUILDING]) && source.has_footprint(unit),
            sounds: [
                ("selected", art.selected),
                ("sent", art.sent),
                ("roused", art.roused),
                ("made", art.made),
                ("killed", art.killed),
            ],
        })
    }
}

/// The graphics of the annexes that a building's foundation left, if it has none of its own to be
/// its pieces.
fn annexes(source: &Source<'_>, unit: &Unit) -> Pieces {
    let bare = unit.building.as_ref().filter(|own| own.annexes.is_empty());
    let head = bare.and_then(|own| source.units.get(&own.head?));
    let pieces =
        head.into_iter().flat_map(|head| source.annexes(head)).filter_map(|(annex, [x, y])| {
            let offset =
                [48.0 * (x + y), 24.0 * (y - x)].map(|along| along.clamp(-4096.0, 4096.0) as i32);
            Some((annex.art.standing?, offset))
        });
    pieces.collect()
}

impl Declarer<'_> {
    /// Names come from the first record that has each look, so they depend on the dat alone.
    pub(super) fn sheets(&mut self) {
        let (source, names) = (self.source, self.names);
        let base = source.units.values().map(|unit| (*unit, ""));
        let copies = (0..=u16::MAX).zip(&source.dat.civs).flat_map(|(id, civ)| {
            let people = names.civs.get(&id.into()).map_or("Wild", |home| &home.name);
            civ.units.iter().flatten().map(move |unit| (unit, people))
        });
        for (unit, people) in base.chain(copies) {
            let Some(role) = source.families.role(unit.id) else { continue };
            let Some(home) = names.entities.get(&source.families.entity_of(unit.id)) else {
                continue;
            };
            let forms = [&role.variant, &role.state].into_iter().flatten();
            let name = forms.fold(format!("{people}{}", home.name), |name, form| name + &form.name);
            let remains = unit.dead_unit.and_then(|id| source.units.get(&id));
            let remains = remains.filter(|_| people.is_empty() && source.has_footprint(unit));
            let remains = remains.map(|dead| (*dead, format!("{name}Remains")));
            let annexes = source.annexes(unit).into_iter().zip(1..);
            let pieces: Vec<_> =
                annexes.map(|((it, _), n)| (it, format!("{name}Piece{n}"))).collect();
            for (record, name) in [(unit, name)].into_iter().chain(remains).chain(pieces) {
                let look = Look::of(source, record);
                let Some(look) = look.filter(|it| !self.art.sheets.contains_key(it)) else {
                    continue;
                };
                let sheet = self.sheet(&home.file, &name, &look);
                let sheet = sheet.map(|sheet| self.add(&home.file, sheet));
                self.art.sheets.insert(look, sheet);
            }
        }
    }

    fn sheet(&mut self, file: &str, name: &str, look: &Look) -> Option<Object> {
        let mut sheet = Object::new(name, "Sheet");
        for (index, (animations, clip_name, pieces)) in look.animations.iter().enumerate() {
            let (layers, lacking) = self.layers(pieces);
            let bodies = || layers.iter().filter(|layer| layer.has_body);
            let is_seen = bodies().next().is_some();
            if !lacking.is_empty() {
                let result = match (is_seen, index) {
                    (true, _) => format!("its {} lacks a layer", animations[0]),
                    (false, 0) => "it has a stand-in".to_owned(),
                    (false, _) => format!("it does not play {}", animations[0]),
                };
                let lacking: Vec<_> = lacking.iter().map(|id| format!("{id}.slp")).collect();
                let lacking = lacking.join(", ");
                self.report.harmless(format!("{name}: without {lacking}, {result}"));
            }
            match (is_seen, index) {
                (false, 0) => return None,
                (false, _) => continue,
                (true, 0) => {
                    let is_wall = look.joins && bodies().any(|it| it.graphic.angles == WALL.0);
                    let is_low = |layer: &Layer<'_>| layer.graphic.layer <= LOW;
                    sheet = (sheet.with_some("icon", self.icon(file, name, look)))
                        .with_some("flat", bodies().all(is_low).then_some("True"))
                        .with_some("facing", is_wall.then_some(WALL.1));
                }
                _ => {}
            }
            let during = set(animations.iter().map(|&animation| animation.to_owned()));
            for layer in &layers {
                for (id, share, only) in layer.graphic.sounds() {
                    let Some(sound) = self.sound(Some(id)) else { continue };
                    let foley = Object::new("Noise", "Foley").with("during", &during);
                    let foley = foley.with("sound", sound).with("at", tidy(share));
                    sheet.nest(foley.with_some("only", only));
                }
                let during = Some(&during).filter(|during| *during != "{Stand}");
                sheet.nest(self.clip(
                    file,
                    Object::new(*clip_name, "Clip").with_some("during", during),
                    layer,
                ));
            }
        }
        sheet = sheet.with_some("damage", look.burns.then_some("models.effects.Fire"));
        let sounds = look.sounds.iter();
        Some(sounds.fold(sheet, |sheet, &(member, id)| sheet.with_some(member, self.sound(id))))
    }

    fn icon(&mut self, file: &str, name: &str, look: &Look) -> Option<String> {
        let mut sprites = if look.is_building { BUILDING_ICONS } else { UNIT_ICONS..=UNIT_ICONS };
        let first = *sprites.start();
        let sprite = sprites.find(|&sprite| !self.media.frames(sprite).is_empty()).unwrap_or(first);
        self.frame(file, name, sprite, look.icon?.into())
    }

    /// The path of one frame of an interface sprite, which is for the object called `name`.
    pub(super) fn frame(
        &mut self,
        file: &str,
        name: &str,
        sprite: u32,
        frame: usize,
    ) -> Option<String> {
        let frames = self.media.frames(sprite);
        if frames.get(frame).is_some_and(|frame| frame.has_body) {
            return Some(self.path(file, Export::Frame { sprite, frame }));
        }
        self.report.harmless(match frames {
            [] => format!("without {sprite}.slp, its icons are left out"),
            _ => format!("{name}: {sprite}.slp has no picture {frame}"),
        });
        None
    }
}
