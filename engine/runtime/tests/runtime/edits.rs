//! A busy match, while a modder with no sense edits its files.

use std::path::Path;
use std::sync::Arc;

use bartizan_rules::{Checker, Library, Pack, Progress, Rules, TechId};
use bartizan_runtime::{Session, Skirmish};
use bartizan_sim::{EntityId, PlayerId, View};
use fastrand::Rng;

use crate::{play, yard};

const FILES: [&str; 5] =
    ["units.nyan", "buildings.nyan", "techs.nyan", "prelude.nyan", "nature.nyan"];

struct Modder {
    packs: Vec<Pack>,
    checker: Checker,
    random: Rng,
}

impl Modder {
    fn new(seed: u64) -> Self {
        let rulesets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets");
        let packs = Library::new(Some(rulesets), Vec::new()).stack(&["marches".into()]).unwrap();
        Self { packs, checker: Checker::default(), random: Rng::with_seed(seed) }
    }

    fn rules(&mut self) -> Option<Arc<Rules>> {
        self.checker.check_errors_first(self.packs.clone(), |_| false).rules
    }

    /// Changes a number, or deletes, copies or transplants a line with all that is nested in it.
    fn edit(&mut self) {
        let (random, pack) = (&mut self.random, self.packs.last_mut().unwrap());
        let path = random.choice(FILES).unwrap();
        let text = pack.rule_files().find(|it| it.0 == path).unwrap().1.text.clone();
        let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let first = random.usize(1..lines.len());
        let inner = |line: &&String| line.is_empty() || indent(line) > indent(&lines[first]);
        let block = first..first + 1 + lines[first + 1..].iter().take_while(inner).count();
        match (lines[first].rsplit_once(' '), random.u8(..4)) {
            (Some((start, last)), _) if last.parse::<f64>().is_ok() => {
                lines[first] = format!("{start} {}", random.choice([0, 1, 2, 3, 7, 20]).unwrap());
            }
            (_, 0) => {
                let mut copy = lines[block.clone()].to_vec();
                copy[0] = copy[0].replacen('(', &format!("{}(", random.u32(..)), 1);
                let peers = (1..lines.len()).filter(|&at| {
                    indent(&lines[at]) == indent(&copy[0]) && lines[at].ends_with(':')
                });
                let at = random.choice(peers.collect::<Vec<_>>()).unwrap_or(first);
                lines.splice(at..at, copy);
            }
            _ => drop(lines.drain(block)),
        }
        pack.draft(path, &(lines.join("\n") + "\n"));
    }

    /// The rules after some edits that leave them sound.
    fn edited(&mut self, edits: usize) -> Arc<Rules> {
        let mut rules = Vec::new();
        while rules.len() < edits {
            let before = self.packs.clone();
            self.edit();
            match self.rules() {
                Some(sound) => rules.push(sound),
                None => self.packs = before,
            }
        }
        rules.pop().unwrap()
    }
}

/// Two rich computer players at close quarters, with buildings going up and techs under way.
fn busy(rules: Arc<Rules>, seed: u64) -> Session {
    let mut skirmish = Skirmish::default();
    (skirmish.seed, skirmish.size) = (seed, Some(56));
    skirmish.wealth = rules.wealths.iter().last().map(|(id, _)| rules.names().of(id).to_owned());
    skirmish.age = rules.game.ages.get(1).map(|&age| rules.names().of(age).to_owned());
    skirmish.seats.iter_mut().for_each(|seat| seat.difficulty = Some("hard".into()));
    let mut session = Session::skirmish(rules, &skirmish).unwrap();
    play(&mut session, 240);
    session
}

fn ids(view: &View<'_>) -> Vec<EntityId> {
    view.entities().map(|entity| entity.id).collect()
}

#[track_caller]
fn assert_nobody_is_stranded(view: &View<'_>) {
    for entity in view.entities().filter(|entity| entity.alive) {
        let (kind, owner) = (entity.kind, entity.owner);
        match view.container(&entity).map(|holder| holder.kind) {
            Some(holder) => assert!(
                holder.container.is_some() || holder.carry.is_some() || holder.treasury.is_some()
            ),
            None if kind.movement.is_some() && kind.footprint.is_none() => {
                let has_ground = || view.free_spots(owner, kind, entity.at).next().is_some();
                assert!(view.is_open(owner, kind, entity.at) || !has_ground(), "{entity:?}");
            }
            None => {}
        }
        assert!(view.site(&entity).is_none() || kind.constructable().is_some(), "{entity:?}");
        assert!(view.queue(&entity).is_none() || kind.create.is_some(), "{entity:?}");
        assert!(
            view.stance(&entity).is_none_or(|stance| view.rules().stances.get(stance).is_some())
        );
    }
}

#[test]
fn random_edits_neither_lose_nor_strand_an_entity() {
    for seed in yard::seeds(2) {
        let mut modder = Modder::new(seed);
        let mut session = busy(modder.rules().unwrap(), seed);
        for _ in 0..6 {
            let before = ids(&session.view());
            session.reload(&modder.edited(6)).unwrap();
            assert_eq!(ids(&session.view()), before, "seed {seed}");
            let mut twin = Session::load(session.rules(), &session.save()).unwrap();
            play(&mut session, 10);
            play(&mut twin, 10);
            assert_eq!(session.hash(), twin.hash(), "seed {seed}");
            assert_nobody_is_stranded(&session.view());
        }
    }
}

#[test]
fn a_reloaded_kind_is_as_it_would_have_been_from_the_start() {
    for seed in yard::seeds(3) {
        let mut modder = Modder::new(seed);
        let rules = modder.rules().unwrap();
        let mut sim =
            yard::begin(&rules, bartizan_sim::Ground::new(16, rules.ground().unwrap()).unwrap());
        let mut techs: Vec<TechId> = rules.roster().techs().map(|(id, _)| id).collect();
        modder.random.shuffle(&mut techs);
        techs.truncate(30);
        techs.iter().for_each(|&tech| sim.grant(PlayerId(1), tech));
        sim.reload(&modder.edited(12)).unwrap();

        let (view, rules) = (sim.view(), sim.rules());
        let mut fresh = Progress::new(rules);
        fresh.start(rules, view.player(PlayerId(1)).unwrap().civ);
        techs.iter().for_each(|&tech| drop(fresh.complete(rules, tech)));
        for kind in fresh.roster().kinds() {
            assert_eq!(view.kind(PlayerId(1), kind.id), Some(kind), "seed {seed}");
        }
    }
}
