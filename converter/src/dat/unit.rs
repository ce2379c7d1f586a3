//! A unit record. Its type says which blocks it has; the others keep their defaults.

use super::cursor::{Cursor, Result};
use super::sections::costs;
use super::{
    ArmourId, ClassId, Cost, GraphicId, Layout, ResourceId, RestrictionId, TechId, TerrainId,
    UnitArt, UnitId,
};

const MISSILE: u8 = 60;
const CREATABLE: u8 = 70;
const BUILDING: u8 = 80;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    /// A short name such as `ARCHR`.
    pub(crate) code: String,
    pub(crate) class: Option<ClassId>,
    pub(crate) hit_points: i16,
    pub(crate) sight: f32,
    pub(crate) garrison: u8,
    /// Half its extent on each axis.
    pub(crate) size: [f32; 2],
    pub(crate) dead_unit: Option<UnitId>,
    pub(crate) enabled: bool,
    pub(crate) side_terrains: Vec<TerrainId>,
    pub(crate) centre_terrains: Vec<TerrainId>,
    /// Half the extent of the ground that it needs.
    pub(crate) clearance: [f32; 2],
    pub(crate) hill_mode: u8,
    pub(crate) fog_mode: u8,
    pub(crate) restriction: Option<RestrictionId>,
    pub(crate) flies: bool,
    pub(crate) carry: i16,
    pub(crate) decay: f32,
    pub(crate) combat_level: u8,
    pub(crate) minimap_mode: u8,
    pub(crate) interface: u8,
    pub(crate) obstruction: u8,
    pub(crate) storage: Vec<Storage>,
    pub(crate) speed: f32,
    pub(crate) rotation: f32,
    pub(crate) work: Work,
    pub(crate) combat: Option<Combat>,
    pub(crate) flight: Option<Flight>,
    pub(crate) training: Option<Training>,
    pub(crate) building: Option<Building>,
    pub(crate) art: UnitArt,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Storage {
    pub(crate) resource: ResourceId,
    pub(crate) amount: f32,
    /// 0 is held by the object; 1 is given for good; 2 while it lives; 4 while it stands finished.
    pub(crate) mode: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Work {
    pub(crate) search: f32,
    pub(crate) rate: f32,
    pub(crate) drop_sites: Vec<UnitId>,
    pub(crate) swap_group: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Combat {
    pub(crate) base_armour: i16,
    pub(crate) attacks: Vec<(ArmourId, i16)>,
    pub(crate) armours: Vec<(ArmourId, i16)>,
    pub(crate) terrain_defence: Option<RestrictionId>,
    pub(crate) range: f32,
    pub(crate) blast_radius: f32,
    pub(crate) reload: f32,
    pub(crate) missile: Option<UnitId>,
    pub(crate) accuracy: i16,
    pub(crate) frame_delay: i16,
    pub(crate) blast_level: u8,
    pub(crate) min_range: f32,
    pub(crate) dispersion: f32,
    pub(crate) graphic: Option<GraphicId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flight {
    pub(crate) leads: bool,
    pub(crate) pierces: bool,
    pub(crate) arc: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Training {
    pub(crate) cost: Vec<Cost>,
    pub(crate) time: i16,
    pub(crate) location: Option<UnitId>,
    pub(crate) button: u8,
    pub(crate) hero: bool,
    pub(crate) missiles: f32,
    pub(crate) most_missiles: u8,
    pub(crate) second_missile: Option<UnitId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Building {
    pub(crate) joins: bool,
    /// What it leaves when it is finished, if it is only a foundation.
    pub(crate) stack: Option<UnitId>,
    pub(crate) foundation_terrain: Option<TerrainId>,
    pub(crate) tech: Option<TechId>,
    pub(crate) annexes: Vec<(UnitId, [f32; 2])>,
    /// Its foundation.
    pub(crate) head: Option<UnitId>,
    /// The other state of the same thing.
    pub(crate) transform: Option<UnitId>,
    pub(crate) garrison_mask: u8,
    pub(crate) heal_rate: f32,
}

impl Unit {
    pub(super) fn read(at: &mut Cursor<'_>, layout: Layout) -> Result<Self> {
        let long = layout != Layout::Kings;
        let (record_type, name_length) = (at.u8()?, at.u16()?);
        if ![10, 15, 20, 25, 30, 40, 50, MISSILE, CREATABLE, BUILDING, 90].contains(&record_type) {
            return Err(at.damaged(format!("no unit has the type {record_type}")));
        }
        let has = |block: u8| (block..=BUILDING).contains(&record_type);
        let (id, title, class) = (UnitId(at.u16()?), at.u16()?, at.skip(2)?.id()?);
        let (standing, dying) = (at.id()?, at.skip(2)?.id()?);
        let mut art = UnitArt { title, standing, dying, ..UnitArt::default() };
        // The fields are read in the order that they are written here.
        Ok(Self {
            id,
            class,
            hit_points: at.skip(3)?.i16()?,
            sight: at.f32()?,
            garrison: at.u8()?,
            size: pair(at)?,
            dead_unit: {
                art.made = at.skip(4)?.id()?;
                at.skip(2)?.id()?
            },
            enabled: {
                art.icon = at.skip(2)?.id()?;
                at.skip(3)?.flag()?
            },
            side_terrains: at.skip(1)?.ids(2)?,
            centre_terrains: at.ids(2)?,
            clearance: pair(at)?,
            hill_mode: at.u8()?,
            fog_mode: at.u8()?,
            restriction: at.id()?,
            flies: at.flag()?,
            carry: at.i16()?,
            decay: at.f32()?,
            combat_level: at.skip(1)?.u8()?,
            minimap_mode: at.skip(1)?.u8()?,
            interface: at.u8()?,
            obstruction: {
                (art.minimap_colour, art.help) = (at.skip(4)?.u8()?, at.i32()?);
                at.skip(13)?.u8()?
            },
            storage: at
                .skip(if long { 19 } else { 15 })?
                .list(3, 7, storage)?
                .into_iter()
                .flatten()
                .collect(),
            code: {
                let damage_graphics = usize::from(at.u8()?);
                (art.selected, art.killed) = (at.skip(5 * damage_graphics)?.id()?, at.id()?);
                let code = at.skip(2)?.text(name_length.into())?;
                at.skip(4).map(|_| code)?
            },
            speed: if has(20) { at.f32()? } else { 0.0 },
            rotation: if has(30) { rotation(at, &mut art)? } else { 0.0 },
            work: if has(40) { work(at, &mut art)? } else { Work::default() },
            combat: has(50).then(|| combat(at, long)).transpose()?,
            flight: (record_type == MISSILE).then(|| flight(at)).transpose()?,
            training: has(CREATABLE).then(|| training(at)).transpose()?,
            building: has(BUILDING).then(|| building(at, long, &mut art)).transpose()?,
            art,
        })
    }

    /// Where it is made, if anywhere.
    pub(crate) fn location(&self) -> Option<UnitId> {
        self.training.as_ref()?.location.filter(|location| location.0 > 0)
    }

    pub(crate) fn is_of(&self, classes: &[u16]) -> bool {
        self.class.is_some_and(|class| classes.contains(&class.0))
    }
}

fn pair(at: &mut Cursor<'_>) -> Result<[f32; 2]> {
    Ok([at.f32()?, at.f32()?])
}

fn storage(at: &mut Cursor<'_>) -> Result<Option<Storage>> {
    let (resource, amount, mode) = (at.id()?, at.f32()?, at.u8()?);
    Ok(resource.map(|resource| Storage { resource, amount, mode }))
}

fn rotation(at: &mut Cursor<'_>, art: &mut UnitArt) -> Result<f32> {
    art.walking = at.id()?;
    let rotation = at.skip(2)?.f32()?;
    at.skip(29).map(|_| rotation)
}

fn work(at: &mut Cursor<'_>, art: &mut UnitArt) -> Result<Work> {
    let work = Work {
        search: at.skip(2)?.f32()?,
        rate: at.f32()?,
        drop_sites: at.ids(2)?,
        swap_group: at.u8()?,
    };
    (art.roused, art.sent) = (at.id()?, at.id()?);
    at.skip(1).map(|_| work)
}

fn combat(at: &mut Cursor<'_>, long: bool) -> Result<Combat> {
    let entries = |at: &mut Cursor<'_>| {
        let entries = at.counted(4, |at| Ok(at.id()?.zip(Some(at.i16()?))))?;
        Ok(entries.into_iter().flatten().collect())
    };
    let combat = Combat {
        base_armour: match long {
            true => at.i16()?,
            // One byte holds only the low part of 1000, which would let large bonuses through.
            false => at.u8().map(|armour| {
                if armour == 1000_u16.to_le_bytes()[0] { 1000 } else { armour.into() }
            })?,
        },
        attacks: entries(at)?,
        armours: entries(at)?,
        terrain_defence: at.id()?,
        range: at.f32()?,
        blast_radius: at.f32()?,
        reload: at.f32()?,
        missile: at.id()?,
        accuracy: at.i16()?,
        frame_delay: at.skip(1)?.i16()?,
        blast_level: at.skip(12)?.u8()?,
        min_range: at.f32()?,
        dispersion: at.f32()?,
        graphic: at.id()?,
    };
    at.skip(12).map(|_| combat)
}

fn flight(at: &mut Cursor<'_>) -> Result<Flight> {
    Ok(Flight { leads: at.skip(1)?.flag()?, pierces: at.skip(1)?.flag()?, arc: at.skip(1)?.f32()? })
}

fn training(at: &mut Cursor<'_>) -> Result<Training> {
    let training = Training {
        cost: costs(at, 1)?,
        time: at.i16()?,
        location: at.id()?,
        button: at.u8()?,
        hero: at.skip(9)?.flag()?,
        missiles: at.skip(4)?.f32()?,
        most_missiles: at.u8()?,
        second_missile: u16::try_from(at.skip(12)?.i32()?).ok().map(UnitId),
    };
    at.skip(7).map(|_| training)
}

fn building(at: &mut Cursor<'_>, long: bool, art: &mut UnitArt) -> Result<Building> {
    art.rising = at.id()?;
    let annex = |at: &mut Cursor<'_>| Ok(at.id()?.zip(Some(pair(at)?)));
    let building = Building {
        joins: at.skip(if long { 2 } else { 0 })?.flag()?,
        stack: at.skip(3)?.id()?,
        foundation_terrain: at.id()?,
        tech: at.skip(2)?.id()?,
        annexes: at.skip(1)?.list(4, 10, annex)?.into_iter().flatten().collect(),
        head: at.id()?,
        transform: at.id()?,
        garrison_mask: at.skip(4)?.u8()?,
        heal_rate: at.f32()?,
    };
    at.skip(12).map(|_| building)
}
