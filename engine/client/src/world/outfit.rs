//! The art that all of one player's things of one kind share, looked up once in each frame.

use bartizan_art::{Library, SheetId};
use bartizan_rules::api::ObjectName;
use bartizan_rules::api::sound::Foley;
use bartizan_rules::{Kind, KindId};
use bartizan_sim::{Entity, PlayerId, View};
use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::convert::half_footprint;
use crate::gallery::{Gallery, style_of};
use crate::sound::trappings;

/// A step towards the viewer that settles a tie in depth, and is too small to see.
pub(super) const IN_FRONT: Vec2 = Vec2::new(-0.0005, 0.0005);

pub(super) struct Outfit<'a> {
    pub(super) sheet: Option<SheetId>,
    pub(super) flat: bool,
    pub(super) stride: f32,
    foley: &'a [Foley],
    /// Those that have been asked for.
    acts: Vec<Act<'a>>,
    pub(super) damage: Option<SheetId>,
    /// The same entity in no state.
    pub(super) plain: &'a Kind,
    /// Half the sides of its footprint.
    pub(super) half: Option<Vec2>,
    pub(super) radius: f32,
    pub(super) speed: f32,
    pub(super) facing: Option<u32>,
    pub(super) pieces: Vec<Piece>,
    pub(super) scaffolds: Vec<SheetId>,
}

/// What a sheet shows when it is asked for an animation.
pub(super) struct Act<'a> {
    /// The animation that was wanted, and the one for want of that.
    asked: (Option<&'a ObjectName>, &'static str),
    pub(super) animation: &'a str,
    /// The seconds of one round, if the sheet sets its own pace.
    pub(super) time: Option<f32>,
    pub(super) foley: Vec<&'a Foley>,
}

pub(super) struct Piece {
    pub(super) sheet: SheetId,
    pub(super) offset: Vec2,
    /// Half the sides of the hole that it rises from.
    pub(super) half: Vec2,
}

impl<'a> Outfit<'a> {
    pub(super) fn new(
        gallery: &mut Gallery,
        view: &View<'a>,
        owner: PlayerId,
        kind: &'a Kind,
    ) -> Self {
        let (rules, style) = (view.rules(), style_of(view, owner, kind));
        let mut sheet_of = |name| gallery.sheet(rules, name, style);
        let pieces = kind.pieces.iter().zip(1_u16..).filter_map(|(piece, order)| {
            Some(Piece {
                sheet: sheet_of(piece.sprite.as_ref()?)?,
                offset: Vec2::new(piece.x.to_num(), piece.y.to_num()) + IN_FRONT * f32::from(order),
                half: Vec2::splat(piece.solid.to_num::<f32>().max(1.0) / 2.0),
            })
        });
        let pieces = pieces.collect();
        let scaffolds = kind
            .constructable()
            .iter()
            .flat_map(|it| &it.scaffolds)
            .filter_map(&mut sheet_of)
            .collect();
        let (sheet, trappings) =
            (kind.sprite.as_ref().and_then(&mut sheet_of), trappings(view, kind));
        Self {
            sheet,
            damage: trappings.and_then(|it| gallery.sheet(rules, it.damage.as_ref()?, None)),
            flat: sheet.is_some_and(|sheet| gallery.library.is_flat(sheet)),
            stride: sheet.map_or(1.0, |sheet| gallery.library.stride(sheet)),
            foley: trappings.map_or(&[], |it| &it.foley),
            plain: view.kind(owner, kind.forms.plain).unwrap_or(kind),
            half: half_footprint(kind),
            radius: kind.radius().to_num(),
            speed: kind.movement.as_ref().map_or(0.0, |movement| movement.speed.to_num()),
            facing: kind.perspective().and_then(|perspective| perspective.facing),
            acts: Vec::new(),
            pieces,
            scaffolds,
        }
    }

    /// The act for `wanted` if the sheet has that, or else for `usual`.
    pub(super) fn act(
        &mut self,
        library: &Library,
        wanted: Option<&'a ObjectName>,
        usual: &'static str,
    ) -> Option<&Act<'a>> {
        // By address, since comparing names for each of a crowd is slow. A miss only repeats work.
        let address = |(wanted, usual): (Option<&ObjectName>, &str)| {
            (wanted.map(std::ptr::from_ref), usual.as_ptr())
        };
        let known = self.acts.iter().position(|act| address(act.asked) == address((wanted, usual)));
        if known.is_none() {
            let sheet = self.sheet?;
            let own = wanted.map(ObjectName::short).filter(|name| library.plays(sheet, name));
            let animation = own.unwrap_or(usual);
            let is_heard = |it: &&Foley| it.during.iter().any(|name| name.short() == animation);
            self.acts.push(Act {
                asked: (wanted, usual),
                animation,
                time: library.time(sheet, animation),
                foley: self.foley.iter().filter(is_heard).collect(),
            });
        }
        self.acts.get(known.unwrap_or(self.acts.len() - 1))
    }
}

#[derive(Default)]
pub(super) struct Wardrobe<'a>(FxHashMap<(PlayerId, KindId), Outfit<'a>>);

impl<'a> Wardrobe<'a> {
    pub(super) fn outfit(
        &mut self,
        gallery: &mut Gallery,
        view: &View<'a>,
        entity: &Entity<'a>,
    ) -> &mut Outfit<'a> {
        let &Entity { owner, kind, .. } = entity;
        self.0.entry((owner, kind.id)).or_insert_with(|| Outfit::new(gallery, view, owner, kind))
    }
}
