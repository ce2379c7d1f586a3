//! Finds the records that are one thing, by following the dat's links.

use std::collections::{BTreeMap, BTreeSet};

use super::genie::{action, class, code};
use super::words::{self, UNITS};
use crate::dat::{Dat, Unit, UnitId};

/// A variant or a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
    pub(super) name: String,
    /// The API object that it descends from.
    pub(super) api: &'static str,
}

/// Which form of its entity a record is. The entity's own record has neither part.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Role {
    pub(super) variant: Option<Form>,
    pub(super) state: Option<Form>,
}

/// The records of one entity.
#[derive(Clone, Default)]
pub(super) struct Family {
    pub(super) forms: BTreeMap<Role, UnitId>,
    /// The annexes of any of those.
    pub(super) pieces: Vec<UnitId>,
    /// The corpses, rubble or stumps that it was the first to name.
    pub(super) remains: Vec<UnitId>,
}

#[derive(Default)]
pub(super) struct Families {
    /// By the entity's own record.
    pub(super) all: BTreeMap<UnitId, Family>,
    /// The entity that each record belongs to, and its role there if it is a form.
    pub(super) homes: BTreeMap<UnitId, (UnitId, Option<Role>)>,
    /// For each entity that another becomes, the first that does.
    before: BTreeMap<UnitId, UnitId>,
}

pub(super) const FOUNDATION: &str = "Foundation";
/// The directions of a gate, and their angles.
pub(super) const DIRECTIONS: [(&str, u16); 4] =
    [("AlongX", 0), ("AlongY", 90), ("Diagonal", 45), ("CrossDiagonal", 135)];

fn form(name: &str, api: &'static str) -> Option<Form> {
    Some(Form { name: name.to_owned(), api })
}

impl Role {
    pub(super) fn is_foundation(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.name == FOUNDATION)
    }

    /// Whether naming this form in a selection also selects `other`.
    pub(super) fn covers(&self, other: &Self) -> bool {
        (self.variant.is_none() || self.variant == other.variant)
            && (self.state.is_none() || self.state == other.state)
    }
}

type Units<'a> = BTreeMap<UnitId, &'a Unit>;

impl Families {
    pub(super) fn find(dat: &Dat, units: &Units<'_>) -> Self {
        let mut families = Self::default();
        let effects = dat
            .techs()
            .map(|(_, tech)| tech.effect)
            .chain(dat.civs.iter().map(|civ| civ.tech_tree));
        let upgrades: Vec<Vec<_>> =
            effects.map(|effect| upgrades_in(dat.effect(effect), units)).collect();
        // The links of an upgraded record still name the base records, and so are not followed.
        let upgraded: BTreeSet<UnitId> = upgrades.iter().flatten().map(|(_, to)| *to).collect();
        let base: Units<'_> = units
            .iter()
            .filter(|(id, _)| !upgraded.contains(id))
            .map(|(id, u)| (*id, *u))
            .collect();
        families.join_jobs(dat, &base);
        families.join_foundations(&base);
        families.join_transforms(&base);
        families.join_loads(dat, &base);
        for &unit in base.values() {
            for (annex, _) in unit.building.iter().flat_map(|building| &building.annexes) {
                families.add_piece(unit.id, *annex, units);
            }
        }
        upgrades.iter().for_each(|upgrades| families.follow(upgrades, units));
        families.join_remains(units);
        for &id in units.keys() {
            families.entity(id);
        }
        for &(from, to) in upgrades.iter().flatten() {
            let (from, to) = (families.entity_of(from), families.entity_of(to));
            if families.root(from) != to {
                families.before.entry(to).or_insert(from);
            }
        }
        families
    }

    /// The entity that a record belongs to.
    pub(super) fn entity_of(&self, id: UnitId) -> UnitId {
        self.homes.get(&id).map_or(id, |(entity, _)| *entity)
    }

    pub(super) fn role(&self, id: UnitId) -> Option<&Role> {
        self.homes.get(&id)?.1.as_ref()
    }

    /// The first entity of the line of upgrades that a record is in.
    pub(super) fn root(&self, id: UnitId) -> UnitId {
        self.line_back(id).last().unwrap_or(id)
    }

    /// How far along its line of upgrades a record is.
    pub(super) fn depth(&self, id: UnitId) -> usize {
        self.line_back(id).count()
    }

    fn line_back(&self, id: UnitId) -> impl Iterator<Item = UnitId> {
        let line = std::iter::successors(Some(self.entity_of(id)), |entity| {
            self.before.get(entity).copied()
        });
        line.take(self.before.len() + 1)
    }

    /// The record of the same entity and variant as `id`, in another state.
    pub(super) fn sibling(&self, id: UnitId, state: Option<&str>) -> Option<UnitId> {
        let (variant, family) = (&self.role(id)?.variant, self.all.get(&self.entity_of(id))?);
        let mut forms = family.forms.iter().filter(|(role, _)| role.variant == *variant);
        forms
            .find(|(role, _)| role.state.as_ref().map(|state| state.name.as_str()) == state)
            .map(|(_, id)| *id)
    }

    /// The entity that `id` belongs to, which it founds if it has none.
    fn entity(&mut self, id: UnitId) -> UnitId {
        let home = self.homes.entry(id).or_insert_with(|| {
            self.all.entry(id).or_default().forms.insert(Role::default(), id);
            (id, Some(Role::default()))
        });
        home.0
    }

    /// Makes a record that has no home yet a form of `of`'s entity, if the role is free.
    fn add_form(&mut self, of: UnitId, id: UnitId, role: Role) {
        let entity = self.entity(of);
        let family = self.all.entry(entity).or_default();
        // A variant's states are nested in it, so it must come first.
        let has_place = role.state.is_none()
            || family.forms.contains_key(&Role { state: None, ..role.clone() });
        if has_place && !self.homes.contains_key(&id) && !family.forms.contains_key(&role) {
            family.forms.insert(role.clone(), id);
            self.homes.insert(id, (entity, Some(role)));
        }
    }

    /// Makes `id` a state of `of`, in the same variant.
    fn add_state(&mut self, of: UnitId, id: UnitId, state: Option<Form>) {
        let variant = self.role(of).and_then(|role| role.variant.clone());
        self.add_form(of, id, Role { variant, state });
    }

    fn add_piece(&mut self, of: UnitId, id: UnitId, units: &Units<'_>) {
        // What can be built by itself is an entity in its own right.
        if id != of
            && !self.homes.contains_key(&id)
            && units.get(&id).is_some_and(|u| u.location().is_none())
        {
            let entity = self.entity(of);
            self.all.entry(entity).or_default().pieces.push(id);
            self.homes.insert(id, (entity, None));
        }
    }

    /// The members of a swap group are the jobs of the one that is trained. A group of the same
    /// class in which none is trained is a variant, whose jobs pair off by their tasks.
    fn join_jobs(&mut self, dat: &Dat, units: &Units<'_>) {
        let mut groups: BTreeMap<u8, Vec<&Unit>> = BTreeMap::new();
        for unit in units.values().filter(|unit| unit.work.swap_group != 0) {
            groups.entry(unit.work.swap_group).or_default().push(unit);
        }
        let is_trained = |unit: &&&Unit| {
            unit.location().is_some() && unit.training.as_ref().is_some_and(|t| t.button > 0)
        };
        let tasks = |id: UnitId| -> BTreeSet<_> {
            dat.tasks(id).iter().map(|task| (task.action, task.class, task.unit)).collect()
        };
        let (trained, others): (Vec<_>, Vec<_>) =
            groups.into_values().partition(|group| group.iter().any(|u| is_trained(&u)));
        let mut leaders: Vec<(&Unit, usize)> = Vec::new();
        for group in trained.iter().chain(&others) {
            let first = group.iter().find(is_trained);
            let lead = leaders
                .iter_mut()
                .find(|(leader, _)| first.is_none() && leader.class == group[0].class);
            let Some((leader, variants)) = lead else {
                let leader = first.unwrap_or(&group[0]);
                leaders.push((leader, 0));
                group.iter().for_each(|job| self.add_job(leader.id, job, None));
                continue;
            };
            *variants += 1;
            let name =
                if *variants == 1 { "Female".to_owned() } else { format!("Variant{variants}") };
            let (leader, variant) = (leader.id, form(&name, "RandomVariant"));
            let jobs = self.all.get(&leader).map(|family| family.forms.clone()).unwrap_or_default();
            for (role, &job) in jobs.iter().filter(|(role, _)| role.variant.is_none()) {
                let free = |unit: &&&Unit| !self.homes.contains_key(&unit.id);
                let twin = group.iter().filter(free).find(|unit| tasks(unit.id) == tasks(job));
                // The variant's own record is the one without a job; failing a match, the first.
                if let Some(twin) = twin.or(group.first().filter(|_| role.state.is_none())) {
                    self.add_form(
                        leader,
                        twin.id,
                        Role { variant: variant.clone(), state: role.state.clone() },
                    );
                }
            }
            group.iter().for_each(|job| self.add_job(leader, job, variant.clone()));
        }
    }

    fn add_job(&mut self, of: UnitId, job: &Unit, variant: Option<Form>) {
        let known = UNITS.word(&job.code, 0).map(str::to_owned);
        let name = known
            .or_else(|| Some(words::identifier(&job.code.to_lowercase())? + "Job"))
            .unwrap_or("Task".into());
        let entity = self.entity(of);
        let taken = |name: &str| {
            self.all[&entity]
                .forms
                .keys()
                .any(|role| role.state.as_ref().is_some_and(|s| s.name == name))
        };
        let name = crate::document::free_name(&name, taken);
        self.add_form(of, job.id, Role { variant, state: form(&name, "Job") });
    }

    /// A foundation and the building that it leaves name each other. Gates that differ only in
    /// direction have no link, but the same hit points, price and ground.
    fn join_foundations(&mut self, units: &Units<'_>) {
        let mut pairs: Vec<(&Unit, &Unit)> = (units.values())
            .filter_map(|&foundation| {
                let built = *units.get(&foundation.building.as_ref()?.stack?)?;
                (built.id != foundation.id && built.building.as_ref()?.head == Some(foundation.id))
                    .then_some((foundation, built))
            })
            .collect();
        pairs.sort_by_key(|(foundation, _)| foundation.location().is_none());
        let likeness = |unit: &Unit| {
            (unit.hit_points, unit.restriction, unit.training.as_ref().map(|t| t.cost.clone()))
        };
        let mut gates: Vec<(&Unit, usize)> = Vec::new();
        for (foundation, built) in pairs {
            let mut alike = gates.iter_mut().filter(|(gate, turns)| {
                likeness(gate) == likeness(built) && *turns < DIRECTIONS.len()
            });
            match alike
                .next_back()
                .filter(|_| built.is_of(&[class::GATE]) && foundation.location().is_none())
            {
                Some((gate, turns)) => {
                    let variant = form(DIRECTIONS[*turns].0, "PerspectiveVariant");
                    self.add_form(gate.id, built.id, Role { variant, state: None });
                    *turns += 1;
                }
                None if built.is_of(&[class::GATE]) => gates.push((built, 1)),
                None => {}
            }
            self.add_state(built.id, foundation.id, form(FOUNDATION, "Site"));
        }
    }

    /// Of two records that turn into each other, the entity is the one that is made.
    fn join_transforms(&mut self, units: &Units<'_>) {
        let other = |unit: &Unit| units.get(&unit.building.as_ref()?.transform?).copied();
        for &unit in units.values() {
            let Some(state) =
                other(unit).filter(|state| other(state).is_some_and(|back| back.id == unit.id))
            else {
                continue;
            };
            let rank =
                |unit: &Unit| (!self.homes.contains_key(&unit.id), unit.speed <= 0.0, unit.id);
            if rank(unit) < rank(state) {
                let name = if unit.is_of(&[class::GATE]) { "Open" } else { "Unpacked" };
                self.add_state(unit.id, state.id, form(name, "State"));
            }
        }
    }

    /// A monk with a relic and a loaded cart have no link to their empty selves.
    fn join_loads(&mut self, dat: &Dat, units: &Units<'_>) {
        let does =
            |unit: &Unit, action: i16| dat.tasks(unit.id).iter().any(|task| task.action == action);
        let trained = || units.values().filter(|unit| unit.location().is_some());
        let monk = trained().find(|unit| does(unit, action::PICK_UP));
        if let Some((monk, laden)) =
            monk.zip(units.values().find(|unit| unit.is_of(&[class::MONK_WITH_RELIC])))
        {
            self.add_state(monk.id, laden.id, form("Carrying", "State"));
        }
        let mut carts = trained().filter(|unit| unit.is_of(&[class::TRADE_CART]));
        if let Some((cart, laden)) = carts
            .next()
            .and_then(|cart| Some((cart, carts.find(|other| other.hit_points == cart.hit_points)?)))
        {
            self.add_state(cart.id, laden.id, form("Loaded", "State"));
        }
    }

    /// When an effect upgrades an entity's own record, what it upgrades the entity's other
    /// records to are the same forms of the new entity.
    fn follow(&mut self, upgrades: &[(UnitId, UnitId)], units: &Units<'_>) {
        let mut variants_first = upgrades.to_vec();
        variants_first
            .sort_by_key(|(from, _)| self.role(*from).is_none_or(|role| role.state.is_some()));
        for (from, to) in variants_first {
            let Some((entity, role)) =
                self.homes.get(&from).cloned().filter(|(entity, _)| *entity != from)
            else {
                continue;
            };
            match (upgrades.iter().find(|(other, _)| *other == entity), role) {
                (Some(&(_, next)), Some(role)) => self.add_form(next, to, role),
                (Some(&(_, next)), None) => self.add_piece(next, to, units),
                (None, _) => {}
            }
        }
    }

    /// A dead unit that does nothing but lie there is a state of whatever leaves it.
    fn join_remains(&mut self, units: &Units<'_>) {
        let is_inert = |unit: &&&Unit| {
            unit.location().is_none() && unit.hit_points <= 1 || unit.combat.is_none()
        };
        let left: BTreeSet<UnitId> = units
            .values()
            .filter_map(|unit| Some(units.get(&unit.dead_unit?).filter(is_inert)?.id))
            .collect();
        for unit in units.values().filter(|unit| !left.contains(&unit.id)) {
            if let Some(dead) =
                unit.dead_unit.filter(|dead| left.contains(dead) && !self.homes.contains_key(dead))
            {
                let entity = self.entity(unit.id);
                self.all.entry(entity).or_default().remains.push(dead);
                self.homes.insert(dead, (entity, None));
            }
        }
    }
}

/// The upgrades of one existing record to another.
fn upgrades_in(commands: &[crate::dat::Command], units: &Units<'_>) -> Vec<(UnitId, UnitId)> {
    let known = |id: i16| u16::try_from(id).ok().map(UnitId).filter(|id| units.contains_key(id));
    let upgrades =
        commands.iter().filter(|command| command.code == code::UPGRADE && command.a != command.b);
    upgrades.filter_map(|command| known(command.a).zip(known(command.b))).collect()
}
