//! Holds converted rules against the dat's commands applied directly, one record at a time, with
//! none of the translation's merging, regrouping or reordering.

use std::collections::{BTreeMap, BTreeSet};

use bartizan_rules::api::Amounts;
use bartizan_rules::{Fixed, Id, Kind, KindId, Progress, Rules};

use super::{Workshop, real_dat};
use crate::Options;
use crate::dat::{Civ, CivId, Command, Cost, Dat, TechId, Unit, UnitId};

/// A player as the original keeps one: a copy of every table.
struct Direct<'a> {
    dat: &'a Dat,
    civ: CivId,
    units: Vec<Option<Unit>>,
    resources: Vec<f32>,
    prices: BTreeMap<TechId, (Vec<Cost>, i16)>,
    done: BTreeSet<TechId>,
    disabled: BTreeSet<TechId>,
}

fn calculate(code: u8, old: f64, operand: f32) -> f64 {
    // The decimal that the dat's author typed, and not the nearest single-precision number to it.
    let operand: f64 = operand.to_string().parse().unwrap();
    match code {
        0 => operand,
        4 => old + operand,
        _ => old * operand,
    }
}

fn change_unit(unit: &mut Unit, Command { code, c: attribute, d, .. }: Command) {
    let real = |field: &mut f32| *field = calculate(code, (*field).into(), d) as f32;
    let whole_by =
        |field: &mut i16, by| *field = (calculate(code, (*field).into(), by) + 0.5).floor() as i16;
    let whole = |field: &mut i16| whole_by(field, d);
    let small = |field: &mut u8| *field = (calculate(code, (*field).into(), d) + 0.5) as u8;
    let packed = |entries: &mut Vec<(crate::dat::ArmourId, i16)>| {
        let (class, amount) = (d.abs() as u32 / 256, ((d.abs() as u32 % 256) as f32).copysign(d));
        let amount = if code == 5 { amount / 100.0 } else { amount };
        entries
            .iter_mut()
            .filter(|entry| u32::from(entry.0.0) == class)
            .for_each(|entry| whole_by(&mut entry.1, amount));
    };
    match (attribute, &mut unit.combat, &mut unit.training) {
        (0, ..) => whole(&mut unit.hit_points),
        (1, ..) => real(&mut unit.sight),
        (2, ..) => small(&mut unit.garrison),
        (5, ..) => real(&mut unit.speed),
        (13, ..) => real(&mut unit.work.rate),
        (14, ..) => whole(&mut unit.carry),
        (19, ..) => unit.flight.iter_mut().for_each(|flight| flight.leads = d != 0.0),
        (21, ..) => unit.storage.first_mut().into_iter().for_each(|first| real(&mut first.amount)),
        (23, ..) => real(&mut unit.work.search),
        (8, Some(combat), _) => packed(&mut combat.armours),
        (9, Some(combat), _) => packed(&mut combat.attacks),
        (10, Some(combat), _) => real(&mut combat.reload),
        (11, Some(combat), _) => whole(&mut combat.accuracy),
        (12, Some(combat), _) => real(&mut combat.range),
        (20, Some(combat), _) => real(&mut combat.min_range),
        (22, Some(combat), _) => real(&mut combat.blast_radius),
        (101, _, Some(training)) => whole(&mut training.time),
        (100 | 103..=106, _, Some(training)) => {
            let wanted = |cost: &&mut Cost| {
                attribute == 100
                    || [103, 104, 106, 105].get(usize::from(cost.resource.0)) == Some(&attribute)
            };
            training.cost.iter_mut().filter(wanted).for_each(|cost| whole(&mut cost.amount));
        }
        _ => {}
    }
}

impl<'a> Direct<'a> {
    fn new(dat: &'a Dat, id: CivId, civ: &Civ) -> Self {
        let prices = dat.techs().map(|(id, tech)| (id, (tech.cost.clone(), tech.time))).collect();
        let (units, resources) = (civ.units.clone(), civ.resources.clone());
        let mut direct = Self {
            dat,
            civ: id,
            units,
            resources,
            prices,
            done: BTreeSet::new(),
            disabled: BTreeSet::new(),
        };
        dat.effect(civ.tech_tree)
            .iter()
            .chain(dat.effect(civ.team_bonus))
            .for_each(|&command| direct.run(command));
        direct.sweep();
        direct
    }

    fn run(&mut self, command: Command) {
        let Command { code, a, b, c, d } = command;
        let slot = |units: &[Option<Unit>], id: i16| units.get(usize::try_from(id).ok()?)?.clone();
        match code {
            0 | 4 | 5 => {
                let named = |unit: &&mut Unit| {
                    if a >= 0 {
                        unit.id.0 as i16 == a
                    } else {
                        unit.class.is_some_and(|class| class.0 as i16 == b)
                    }
                };
                self.units
                    .iter_mut()
                    .flatten()
                    .filter(named)
                    .for_each(|unit| change_unit(unit, command));
            }
            1 | 6 => {
                let how = if code == 6 {
                    5
                } else if b == 0 {
                    0
                } else {
                    4
                };
                self.resources
                    .get_mut(a as usize)
                    .into_iter()
                    .for_each(|it| *it = calculate(how, (*it).into(), d) as f32);
            }
            2 => self
                .units
                .get_mut(a as usize)
                .into_iter()
                .flatten()
                .for_each(|unit| unit.enabled = b != 0),
            3 => {
                if let Some((old, new)) = slot(&self.units, a).zip(slot(&self.units, b)) {
                    self.units[a as usize] = Some(Unit { id: old.id, enabled: old.enabled, ..new });
                }
            }
            101 | 103 => {
                let Some((cost, time)) = self.prices.get_mut(&TechId(a as u16)) else { return };
                let paid = cost
                    .iter_mut()
                    .filter(|cost| cost.resource.0 as i16 == b)
                    .map(|cost| &mut cost.amount);
                let fields: Vec<_> = if code == 103 { vec![time] } else { paid.collect() };
                fields
                    .into_iter()
                    .for_each(|field| *field = (if c == 0 { 0 } else { *field } + d as i16).max(0));
            }
            102 if d >= 0.0 => drop(self.disabled.insert(TechId(d as u16))),
            _ => {}
        }
    }

    fn is_ready(&self, id: TechId) -> bool {
        let tech = &self.dat.techs[usize::from(id.0)];
        !self.done.contains(&id)
            && !self.disabled.contains(&id)
            && tech.civ.is_none_or(|civ| civ == self.civ)
            && tech.required.iter().filter(|id| self.done.contains(id)).count() as i16
                >= tech.needed
    }

    fn sweep(&mut self) {
        let is_free = |(cost, time): &(Vec<Cost>, i16)| {
            *time == 0 && cost.iter().all(|cost| cost.amount == 0)
        };
        let fires = |direct: &Self| {
            let mut ready = direct.dat.techs().filter(|(id, _)| direct.is_ready(*id));
            ready
                .find(|(id, tech)| tech.location.is_none() || is_free(&direct.prices[id]))
                .map(|(id, _)| id)
        };
        while let Some(id) = fires(self) {
            self.complete(id);
        }
    }

    fn complete(&mut self, id: TechId) {
        self.done.insert(id);
        self.dat
            .effect(self.dat.techs[usize::from(id.0)].effect)
            .iter()
            .for_each(|&command| self.run(command));
    }

    /// What the player could buy or build towards next.
    fn choices(&self) -> Vec<TechId> {
        let bought = self
            .dat
            .techs()
            .filter(|(id, tech)| tech.bought_at().is_some() && self.is_ready(*id))
            .map(|(id, _)| id);
        let granted = self
            .units
            .iter()
            .flatten()
            .filter(|unit| unit.enabled)
            .filter_map(|unit| unit.building.as_ref()?.tech);
        bought
            .chain(granted.filter(|id| !self.done.contains(id) && self.prices.contains_key(id)))
            .collect()
    }
}

/// The number in the first alias of each key, with its amount.
fn numbered<I: Id>(rules: &Rules, table: &BTreeMap<I, i32>) -> BTreeMap<u16, i32> {
    let number = |id: I| rules.aliases(id)[0].split_once(':').unwrap().1.parse().unwrap();
    table.iter().map(|(&id, &amount)| (number(id), amount)).collect()
}

fn paid(rules: &Rules, cost: &Amounts) -> BTreeMap<u16, i32> {
    numbered(rules, cost).into_iter().filter(|(_, amount)| *amount != 0).collect()
}

fn price(cost: &[Cost]) -> BTreeMap<u16, i32> {
    cost.iter()
        .filter(|cost| cost.amount != 0)
        .map(|cost| (cost.resource.0, cost.amount.into()))
        .collect()
}

/// What differs between a record and the kind that stands for it.
fn differences(rules: &Rules, direct: &Direct<'_>, unit: &Unit, kind: &Kind) -> Vec<String> {
    let mut found = Vec::new();
    let mut number = |what: &str, ours: Option<f64>, theirs: f32, slack: f64| {
        found.extend(
            ours.filter(|ours| (ours - f64::from(theirs.max(0.0))).abs() > slack)
                .map(|ours| format!("{what} {ours}, not {theirs}")),
        );
    };
    let mut real = |what: &str, ours: Option<Fixed>, theirs: f32| {
        number(what, ours.map(Fixed::to_num), theirs, 1e-3)
    };
    let whole = |number: i32| Fixed::from_num(number);
    let site = kind.constructable().and_then(|made| kind.in_state(made.site));
    let is_foundation = site == Some(kind.id);
    let has_foundation = site.is_some_and(|site| !rules.aliases(site).is_empty());
    let (attack, combat) = (kind.attacks.first(), unit.combat.as_ref());

    real(
        "hit points",
        kind.health.as_ref().map(|health| whole(health.max)),
        unit.hit_points.into(),
    );
    if !is_foundation {
        real("sight", kind.sight.as_ref().map(|sight| sight.range), unit.sight);
        real(
            "garrison",
            kind.container.as_ref().map(|hold| whole(hold.capacity)),
            unit.garrison.into(),
        );
    }
    real("speed", kind.movement.as_ref().map(|legs| legs.speed), unit.speed);
    let rates = [kind.gathers.first().map(|it| it.rate), kind.create.as_ref().map(|it| it.speed)];
    rates.into_iter().for_each(|rate| real("work rate", rate, unit.work.rate));
    let haste = direct.resources.get(195).copied().filter(|factor| *factor != 0.0).unwrap_or(1.0);
    real("building speed", kind.build.as_ref().map(|build| build.speed), unit.work.rate * haste);
    real("carry", kind.gathers.first().map(|gather| whole(gather.carry)), unit.carry.into());
    real(
        "room",
        kind.room
            .as_ref()
            .filter(|room| room.early || !is_foundation)
            .map(|room| whole(room.places as i32)),
        unit.storage.first().map_or(0.0, |first| first.amount),
    );
    real("search", attack.and_then(|attack| attack.search), unit.work.search);
    if let Some(combat) = combat {
        real(
            "range",
            attack.map(|it| it.range).or(kind.convert.as_ref().map(|it| it.range)),
            combat.range,
        );
        real("least range", attack.map(|attack| attack.min_range), combat.min_range);
        real("reload", attack.map(|attack| attack.reload), combat.reload);
        real(
            "accuracy",
            attack.map(|attack| whole(attack.accuracy as i32)),
            combat.accuracy.into(),
        );
        real("splash", attack.map(|attack| attack.splash), combat.blast_radius);
    }
    if unit.is_of(&[49])
        && unit.building.as_ref().is_some_and(|building| building.foundation_terrain.is_some())
    {
        real(
            "farm food",
            kind.harvestable.as_ref().map(|stock| whole(stock.amount)),
            direct.resources[36],
        );
    }
    let made =
        kind.creatable().zip(unit.training.as_ref()).filter(|_| is_foundation || !has_foundation);
    // The original rounds a time to whole seconds after each command.
    made.inspect(|(ours, theirs)| {
        number("time", Some(ours.time.to_num()), theirs.time.into(), 1.0)
    });

    let mut table = |what: &str, ours: Option<BTreeMap<u16, i32>>, theirs: BTreeMap<u16, i32>| {
        found.extend(
            ours.filter(|ours| *ours != theirs)
                .map(|ours| format!("{what} {ours:?}, not {theirs:?}")),
        );
    };
    made.inspect(|(ours, theirs)| {
        table("cost", Some(paid(rules, &ours.cost)), price(&theirs.cost))
    });
    if let Some(combat) = combat {
        let entries = |entries: &[(crate::dat::ArmourId, i16)]| {
            entries.iter().map(|&(class, amount)| (class.0, amount.into())).collect()
        };
        let damage = attack.map(|it| &it.damage).or(kind.missile.as_ref().map(|it| &it.damage));
        table("attack", damage.map(|damage| numbered(rules, damage)), entries(&combat.attacks));
        table(
            "armour",
            kind.health.as_ref().map(|health| numbered(rules, &health.armour)),
            entries(&combat.armours),
        );
    }
    let has_button = kind.forms.plain == kind.forms.entity
        && (is_foundation || kind.is_entity() && !has_foundation);
    let facts = [
        ("availability", has_button && kind.creation.is_some() && kind.available != unit.enabled),
        ("leading", kind.missile.as_ref().map(|it| it.leads) != unit.flight.map(|it| it.leads)),
        (
            "having a weapon",
            !is_foundation
                && unit.flight.is_none()
                && attack.is_none()
                && combat.is_some_and(|it| !it.attacks.is_empty()),
        ),
        ("having legs", unit.flight.is_none() && kind.movement.is_some() != (unit.speed > 0.0)),
    ];
    found.extend(
        facts
            .into_iter()
            .filter(|(_, differs)| *differs)
            .map(|(what, _)| format!("{what} differs")),
    );
    found
}

fn compare(
    rules: &Rules,
    direct: &Direct<'_>,
    progress: &Progress,
    kinds: &BTreeMap<UnitId, KindId>,
) -> Vec<String> {
    let records = direct
        .units
        .iter()
        .flatten()
        .filter_map(|unit| Some((unit, progress.roster().kind(*kinds.get(&unit.id)?)?)));
    let mut found: Vec<_> = records
        .flat_map(|(unit, kind)| {
            differences(rules, direct, unit, kind)
                .into_iter()
                .map(|it| format!("{}: {it}", unit.id))
        })
        .collect();
    for (id, tech) in progress.roster().techs() {
        let number = TechId(rules.aliases(id)[0]["tech:".len()..].parse().unwrap());
        let Some((cost, time)) = direct.prices.get(&number) else { continue };
        let on_offer = tech.available && !progress.has(id) && progress.meets_all(&tech.requires);
        let is_bought = direct.dat.techs[usize::from(number.0)].bought_at().is_some();
        if progress.has(id) != direct.done.contains(&number)
            || is_bought && on_offer != direct.is_ready(number)
        {
            found.push(format!("{number}: whether it is complete or on offer differs"));
        } else if is_bought
            && (tech.time != *time
                || tech.cost_factor == 1 && paid(rules, &tech.cost) != price(cost))
        {
            found.push(format!("{number}: its price or time differs"));
        }
    }
    found
}

/// Researches everything in `orders` random orders for each civilisation, comparing on the way.
pub(super) fn hold_against(dat: &[u8], rules: &Rules, orders: u64) {
    let dat = Dat::parse(dat).unwrap();
    // Annexes and remains have aliases too, but are no forms with values of their own.
    let kinds = rules.roster().kinds().filter(|kind| kind.decay.is_none()).filter_map(|kind| {
        Some((
            UnitId(rules.aliases(kind.id).first()?.strip_prefix("unit:")?.parse().ok()?),
            kind.id,
        ))
    });
    let kinds: BTreeMap<_, _> = kinds.collect();
    let techs: BTreeMap<_, _> =
        rules.roster().techs().map(|(id, _)| (rules.aliases(id)[0], id)).collect();
    assert!(!kinds.is_empty());
    for ((id, civ), order) in
        dat.playable().flat_map(|civ| (0..orders).map(move |order| (civ, order)))
    {
        let mut random = fastrand::Rng::with_seed(1000 * order + u64::from(id.0));
        let (mut direct, mut progress) = (Direct::new(&dat, id, civ), Progress::new(rules));
        progress.start(rules, Some(rules.find(&id.to_string()).unwrap()));
        for step in 0.. {
            let next = random.choice(direct.choices());
            if step % 10 == 0 || next.is_none() {
                let found = compare(rules, &direct, &progress, &kinds);
                assert!(
                    found.is_empty(),
                    "{id}, order {order}, after {:?}:\n{}",
                    direct.done,
                    found.join("\n")
                );
            }
            let Some(next) = next else { break };
            direct.complete(next);
            direct.sweep();
            progress.complete(rules, techs[next.to_string().as_str()]);
        }
    }
}

fn hold_real(name: &str, orders: u64) {
    let (Some(dat), workshop) = (real_dat(name), Workshop::new()) else { return };
    workshop.convert(&dat, "game", &Options::default()).unwrap();
    hold_against(&dat, &workshop.rules(&["game"]), orders);
}

#[test]
fn age_of_kings_agrees_with_its_commands_applied_directly() {
    hold_real("aok.dat", 3);
}

#[test]
fn the_conquerors_agrees_with_its_commands_applied_directly() {
    hold_real("aoc1.0c.dat", 2);
}

/// Commands of every sort in any order, on classes, single records and single jobs.
#[test]
fn random_effects_agree_with_their_commands_applied_directly() {
    use crate::dat::synthetic::{Research, Synthetic};

    for seed in 0..25 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut command = || {
            let (unit, class) = if random.bool() {
                (random.i16(1..7), -1)
            } else {
                (-1, random.choice([3, 4, 6]).unwrap())
            };
            match random.u8(..10) {
                0 => (3, 5, 6, -1, 0.0),
                1 => (2, 5, random.i16(0..2), -1, 0.0),
                2 => (
                    random.choice([0, 4]).unwrap(),
                    unit,
                    class,
                    random.i16(8..10),
                    random.f32().mul_add(4.0, 1025.0).floor(),
                ),
                3 => (5, unit, class, 9, 1024.0 + 150.0),
                4 => (0, unit, class, random.choice([0, 1, 103]).unwrap(), 17.0),
                5..8 => (4, unit, class, random.choice([0, 1, 13, 100]).unwrap(), 3.0),
                _ => (5, unit, class, random.choice([0, 13, 100, 104]).unwrap(), 1.25),
            }
        };
        let mut dat = Synthetic::small(41, 42);
        let drill = dat.techs[0].clone();
        dat.techs.extend(
            (0..3).map(|_| Research {
                effect: (0..12).map(|_| command()).collect(),
                ..drill.clone()
            }),
        );
        dat.civs[1].tech_tree = (0..6).map(|_| command()).collect();
        dat.civs[2].team_bonus = (0..6).map(|_| command()).collect();
        let workshop = Workshop::new();
        workshop.convert(&dat.file(), "game", &Options::default()).unwrap();
        hold_against(&dat.file(), &workshop.rules(&["game"]), 2);
    }
}
