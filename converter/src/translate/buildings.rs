//! The ground that a building takes, how it goes up, and its pieces.

use super::Translator;
use super::families::DIRECTIONS;
use super::genie::{action, class, terrain};
use super::names::class_tag;
use super::sheet::Draft;
use super::stand_ins::{piece_model, scaffolds, wall_model};
use crate::dat::Unit;
use crate::document::Object;

/// Hill modes.
const FLAT: u8 = 2;
const FRONT_WITHIN_A_LEVEL: u8 = 3;
/// The facings of a wall's graphic, in the order of [`DIRECTIONS`].
const WALL_FACINGS: [u8; 4] = [0, 1, 3, 4];

/// A diagonal gate closes only the square in the middle of its ground.
fn has_arch(unit: &Unit) -> bool {
    let narrower = |half: [f32; 2]| half[0].min(half[1]);
    unit.is_of(&[class::GATE]) && narrower(unit.size) + 0.25 < narrower(unit.clearance)
}

impl<'a> Translator<'a> {
    pub(super) fn construction(&self, draft: Draft<'a>, unit: &Unit) -> Draft<'a> {
        let standing = self.source.standing_record(unit);
        let tasks = self.source.dat.tasks(standing.id);
        let own_art = self.art.sheet(&self.source, unit).is_some();
        (draft.flag("dragged", unit.is_of(&[class::WALL])))
            .flag("renewable", unit.is_of(&[class::FARM]))
            .flag("announced", tasks.iter().any(|task| task.action == action::COUNT_DOWN))
            .list("scaffolds", scaffolds(standing).filter(|_| !own_art))
    }

    pub(super) fn footprint(&self, unit: &Unit) -> Draft<'a> {
        let half = if unit.building.is_some() { unit.clearance } else { unit.size };
        let standing = self.source.standing_record(unit);
        (self.draft("Ground", "Footprint").number("width", (2.0 * half[0]).round()))
            .number("depth", (2.0 * half[1]).round())
            .flag("solid", standing.obstruction != 0 && !has_arch(standing))
            .maybe("domain", self.domain(unit, true))
    }

    pub(super) fn siting(&self, unit: &Unit) -> Option<Draft<'a>> {
        let building = unit.building.as_ref().filter(|_| self.source.has_footprint(unit))?;
        let name = |id| Some(self.names.terrains.get(id)?.reference());
        let is_field = unit.is_of(&[class::FARM]) && building.foundation_terrain.is_some();
        let replaces = unit.is_of(&[class::GATE]) && self.classes_hold(class::WALL);
        let draft = (self.draft("Placing", "Siting"))
            .set("under", unit.centre_terrains.iter().filter_map(name))
            .set("beside", unit.side_terrains.iter().filter_map(name))
            .flag("flat", unit.hill_mode == FLAT)
            .maybe("front_slope", (unit.hill_mode == FRONT_WITHIN_A_LEVEL).then_some(1))
            .set("replaces", replaces.then(|| class_tag(class::WALL.into())))
            .list("stages", terrain::NEW_FARM.iter().filter(|_| is_field).filter_map(name))
            .maybe("lays", building.foundation_terrain.as_ref().and_then(name))
            .maybe("leaves", name(&terrain::DEAD_FARM).filter(|_| is_field));
        (!draft.part.object(self.source.api).lines.is_empty()).then_some(draft)
    }

    fn classes_hold(&self, class: u16) -> bool {
        self.source.units.values().any(|unit| unit.is_of(&[class]))
    }

    pub(super) fn joins(&self, unit: &Unit) -> Option<Draft<'a>> {
        let joins = unit.building.as_ref()?.joins;
        joins.then(|| self.draft("Joints", "Joins").flag("shaped", !unit.is_of(&[class::GATE])))
    }

    pub(super) fn pieces(&self, unit: &Unit) -> Vec<Draft<'a>> {
        let (annexes, own_art) = (self.source.annexes(unit), self.art.sheet(&self.source, unit));
        let pieces = annexes.iter().zip(1..).map(|(&(annex, [x, y]), number)| {
            let sprite = match own_art {
                Some(_) => self.art.sheet(&self.source, annex),
                None => piece_model(unit, annex, number == annexes.len()),
            };
            (self.draft(&format!("Piece{number}"), "Piece").number("x", x).number("y", y))
                .number("solid", if annex.obstruction == 0 { 0.0 } else { 2.0 * annex.size[0] })
                .maybe("sprite", sprite)
        });
        let standing = self.source.standing_record(unit);
        let arch = has_arch(standing).then(|| {
            self.draft("Arch", "Piece").number("solid", 2.0 * standing.size[0]).flag("opens", true)
        });
        pieces.chain(arch).collect()
    }

    /// The four runs of a wall. The wall itself is the post.
    pub(super) fn runs(&self, unit: &Unit, sprite: Option<&String>) -> Vec<Object> {
        let joins = unit.is_of(&[class::WALL]) && unit.building.as_ref().is_some_and(|it| it.joins);
        let runs = DIRECTIONS.into_iter().zip(WALL_FACINGS).filter(|_| joins);
        let runs = runs.map(|((name, angle), facing)| {
            let model = sprite.and_then(|post| wall_model(post, name));
            (Object::new(name, "PerspectiveVariant").with_some("sprite", model.as_ref()))
                .with_some("angle", (angle > 0).then_some(angle))
                .with_some("facing", model.is_none().then_some(facing))
        });
        runs.collect()
    }
}
