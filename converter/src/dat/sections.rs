//! The sections of a dat, in file order. Each `skip` passes over fields that nothing needs.

use super::art::{TerrainArt, colour_ramp, graphic, sound, terrain_art};
use super::cursor::{Cursor, Result};
use super::{
    CivId, ClassId, Dat, EffectId, GraphicId, Layout, ResourceId, TechId, Unit, UnitId, VERSION,
};

pub(crate) struct Terrain {
    pub(crate) name: String,
    pub(crate) art: TerrainArt,
    /// What the terrain comes with, and on how many of each 1000 tiles.
    pub(crate) scatter: Vec<(UnitId, i16)>,
}

/// One step of an effect. What `a` to `d` mean depends on `code`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Command {
    pub(crate) code: u8,
    pub(crate) a: i16,
    pub(crate) b: i16,
    pub(crate) c: i16,
    pub(crate) d: f32,
}

/// Something that a unit can be told to do.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) action: i16,
    pub(crate) class: Option<ClassId>,
    pub(crate) unit: Option<UnitId>,
    pub(crate) carried: Option<ResourceId>,
    /// The player resource that multiplies the yield.
    pub(crate) factor: Option<ResourceId>,
    pub(crate) credited: Option<ResourceId>,
    pub(crate) values: [f32; 2],
    pub(crate) range: f32,
    pub(crate) working: Option<GraphicId>,
    pub(crate) carrying: Option<GraphicId>,
}

pub(crate) struct Civ {
    pub(crate) name: String,
    pub(crate) tech_tree: Option<EffectId>,
    pub(crate) team_bonus: Option<EffectId>,
    pub(crate) resources: Vec<f32>,
    pub(crate) units: Vec<Option<Unit>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cost {
    pub(crate) resource: ResourceId,
    pub(crate) amount: i16,
}

pub(crate) struct Tech {
    pub(crate) name: String,
    pub(crate) required: Vec<TechId>,
    /// How many of `required` must be done.
    pub(crate) needed: i16,
    pub(crate) cost: Vec<Cost>,
    pub(crate) civ: Option<CivId>,
    pub(crate) location: Option<UnitId>,
    pub(crate) time: i16,
    pub(crate) effect: Option<EffectId>,
    /// The number of its name in the language file.
    pub(crate) title: u16,
    /// The same for its help.
    pub(crate) help: i32,
    pub(crate) icon: Option<u16>,
    pub(crate) button: u8,
}

impl Civ {
    pub(crate) fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(usize::from(id.0))?.as_ref()
    }
}

impl Tech {
    /// An unused slot is all zeros, which reads as Gaia's, at unit 0.
    pub(super) fn is_blank(&self) -> bool {
        self.location == Some(UnitId(0)) && self.civ == Some(CivId(0)) && self.name.is_empty()
    }

    /// Whether it completes by itself when ready: it has no location, or takes nothing.
    pub(crate) fn is_automatic(&self) -> bool {
        self.location.is_none() || self.time <= 0 && self.cost.iter().all(|cost| cost.amount == 0)
    }

    /// Where it is bought, if it is.
    pub(crate) fn bought_at(&self) -> Option<UnitId> {
        self.location.filter(|location| location.0 > 0)
    }
}

pub(super) fn read(at: &mut Cursor<'_>, layout: Layout) -> Result<Dat> {
    let (restrictions, used) =
        (usize::from(at.skip(VERSION.len())?.u16()?), usize::from(at.u16()?));
    at.skip(8 * restrictions)?.enter("terrain restrictions");
    let restrictions = at.list(restrictions, 20 * used, |at| {
        let factors = at.list(used, 4, Cursor::f32)?;
        at.skip(16 * used).map(|_| factors)
    })?;
    at.enter("player colours");
    let colour_ramps = at.counted(36, colour_ramp)?;
    at.enter("sounds");
    let sounds = at.counted(10, sound)?;
    at.enter("graphics");
    let graphics = at.slots(graphic)?;
    at.enter("map header");
    at.skip(24 + 19 * 6 + 2)?.enter("terrains");
    let mut terrains = at.list(layout.terrain_slots(), 352, |at| terrain(at, layout))?;
    terrains.truncate(used);
    at.enter("borders");
    at.skip(16 * 1440)?.enter("map tail");
    at.skip(716)?.enter("random maps");
    skip_random_maps(at)?;
    at.enter("effects");
    let count = at.u32()?;
    let effects = at.list(count, 33, |at| at.skip(31)?.counted(11, command))?;
    at.enter("tasks");
    let count = at.u32()?;
    if count > u32::from(u16::MAX) {
        return Err(at.damaged(format!("{count} units are more than can be numbered")));
    }
    let tasks =
        at.list(count, 1, |at| if at.flag()? { at.counted(59, task) } else { Ok(Vec::new()) })?;
    at.enter("civilisations");
    let civs = at.counted(30, |at| civ(at, layout))?;
    at.enter("techs");
    let techs = at.counted(62, tech)?;
    at.enter("statistics");
    at.skip(28)?.enter("tech tree screen");
    skip_tech_tree_screen(at)?;
    if at.left() > 0 {
        return Err(at.damaged(format!("{} bytes follow the end", at.left())));
    }
    Ok(Dat {
        layout,
        restrictions,
        colour_ramps,
        sounds,
        graphics,
        terrains,
        effects,
        tasks,
        civs,
        techs,
    })
}

fn terrain(at: &mut Cursor<'_>, layout: Layout) -> Result<Terrain> {
    let (name, art) = (at.skip(2)?.text(13)?, terrain_art(at)?);
    let units = at.skip(2 * layout.terrain_slots())?.list(30, 2, Cursor::id)?;
    let densities = at.list(30, 2, Cursor::i16)?;
    let count = usize::try_from(at.skip(30)?.i16()?).unwrap_or(0);
    at.skip(2)?;
    let scatter = units
        .into_iter()
        .zip(densities)
        .take(count)
        .filter_map(|(unit, density)| Some((unit?, density)));
    Ok(Terrain { name, art, scatter: scatter.collect() })
}

/// Left over from the first game; the real map scripts are elsewhere.
fn skip_random_maps(at: &mut Cursor<'_>) -> Result<()> {
    let count = at.u32()?;
    at.skip(4)?.list(count, 72, |at| at.skip(72).map(drop))?;
    for _ in 0..count {
        at.skip(36)?;
        for size in [44, 24, 44, 24] {
            let entries = at.u32()?;
            at.skip(4)?.list(entries, size, |at| at.skip(size).map(drop))?;
        }
    }
    Ok(())
}

fn command(at: &mut Cursor<'_>) -> Result<Command> {
    Ok(Command { code: at.u8()?, a: at.i16()?, b: at.i16()?, c: at.i16()?, d: at.f32()? })
}

fn task(at: &mut Cursor<'_>) -> Result<Task> {
    let task = Task {
        action: at.skip(5)?.i16()?,
        class: at.id()?,
        unit: at.id()?,
        carried: at.skip(2)?.id()?,
        factor: at.id()?,
        credited: at.id()?,
        values: [at.skip(2)?.f32()?, at.f32()?],
        range: at.f32()?,
        // The first is for getting at the work, as in felling a tree, and may be the only one.
        working: (at.skip(16)?.ids(2)?).pop(),
        carrying: at.id()?,
    };
    at.skip(4).map(|_| task)
}

fn civ(at: &mut Cursor<'_>, layout: Layout) -> Result<Civ> {
    let (name, resources) = (at.skip(1)?.text(20)?, at.u16()?);
    let mut civ = Civ {
        name,
        tech_tree: at.id()?,
        team_bonus: at.id()?,
        resources: at.list(resources, 4, Cursor::f32)?,
        units: at.skip(1)?.slots(|at| Unit::read(at, layout))?,
    };
    // A record states its id, but it is its slot that everything else refers to.
    for (id, unit) in (0..=u16::MAX).zip(&mut civ.units) {
        unit.iter_mut().for_each(|unit| unit.id = UnitId(id));
    }
    Ok(civ)
}

/// The entries of a price that are paid. The others are only needed, as population room is.
pub(super) fn costs(at: &mut Cursor<'_>, padding: usize) -> Result<Vec<Cost>> {
    let entries = at.list(3, 5, |at| {
        let (resource, amount, paid) = (at.id()?, at.i16()?, at.flag()?);
        at.skip(padding)?;
        Ok(resource.filter(|_| paid).map(|resource| Cost { resource, amount }))
    })?;
    Ok(entries.into_iter().flatten().collect())
}

fn tech(at: &mut Cursor<'_>) -> Result<Tech> {
    Ok(Tech {
        required: at.ids(6)?,
        cost: costs(at, 0)?,
        needed: at.i16()?,
        civ: at.id()?,
        location: at.skip(2)?.id()?,
        title: at.u16()?,
        time: at.skip(2)?.i16()?,
        effect: at.id()?,
        icon: at.skip(2)?.id()?,
        button: at.u8()?,
        help: at.i32()?,
        name: {
            let length = at.skip(8)?.u16()?;
            at.text(length.into())?
        },
    })
}

/// Display data only: the rules come from the techs.
fn skip_tech_tree_screen(at: &mut Cursor<'_>) -> Result<()> {
    const LINKS: usize = 84;
    let counts = [at.u8()?, at.u8()?, at.u8()?, at.u8()?];
    at.skip(4)?;
    // For ages, buildings, units and techs: the bytes before the lists, the lists, and the rest.
    let shapes = [(5, 3, LINKS + 26), (5, 3, LINKS + 19), (13 + LINKS, 1, 16), (9, 3, LINKS + 12)];
    for (count, (before, lists, after)) in counts.into_iter().zip(shapes) {
        for _ in 0..count {
            at.skip(before)?;
            for _ in 0..lists {
                let entries = usize::from(at.u8()?);
                at.skip(4 * entries)?;
            }
            at.skip(after)?;
        }
    }
    Ok(())
}
