//! The abilities that a record's tasks give it, and those that the original hard-codes.

use std::collections::BTreeMap;

use super::Translator;
use super::genie::{action, class, resource, unit};
use super::names::{class_tag, resource_name, tag};
use super::sheet::{Draft, tidy};
use crate::dat::{Layout, ResourceId, Task, Unit};
use crate::document::text;

/// Ships and trebuchets are mended at this share of a building's pace.
const MOBILE_REPAIR: f32 = 0.25;
/// How long a villager runs from a soldier.
const FLIGHT_SECONDS: f32 = 2.0;
const FULL_FAITH: f32 = 100.0;
const SPARED_BY_WOLVES: [&str; 6] = ["Siege", "Clergy", "TradeCart", "King", "Scout", "Livestock"];

impl<'a> Translator<'a> {
    pub(super) fn work(&self, unit: &Unit) -> Vec<Draft<'a>> {
        let (source, work) = (&self.source, &unit.work);
        let task =
            |action: i16| source.dat.tasks(unit.id).iter().find(|task| task.action == action);
        let (line, rule) = (source.families.root(unit.id), |id| source.resource(id).unwrap_or(0.0));
        let state =
            |name| source.families.sibling(unit.id, Some(name)).and_then(|id| self.state_of(id));
        let keeps_relics = || {
            let mut tasks = source
                .dat
                .tasks
                .iter()
                .flatten()
                .filter(|task| task.action == action::DELIVER_RELIC);
            tasks.any(|task| task.unit == Some(line))
        };
        let others = [
            task(action::BUILD).map(|task| {
                self.draft("Hammer", "Build").number("speed", work.rate).number("range", task.range)
            }),
            task(action::REPAIR).map(|_| self.repair(unit)),
            task(action::HEAL).map(|task| {
                let draft = self
                    .draft("Healing", "Heal")
                    .set("targets", ["Civilian", "Foot", "Mounted", "Clergy"].map(tag));
                draft
                    .number("rate", tidy(work.rate * task.values[0]))
                    .number("range", task.range)
                    .number("search", work.search)
            }),
            task(action::CONVERT).zip(unit.combat.as_ref()).map(|(task, combat)| {
                (self
                    .draft("Preaching", "Convert")
                    .set("targets", ["Civilian", "Foot", "Mounted", "TradeCart"].map(tag)))
                .number("range", combat.range)
                .number("reload", combat.reload)
                .number("percent", combat.accuracy)
                .number("least_rounds", task.values[0].round())
                .number("most_rounds", task.values[1].round())
                .table("drain", [("Piety".to_owned(), FULL_FAITH)])
            }),
            task(action::CONVERT).map(|_| {
                let draft =
                    self.draft("Faith", "Gauge").value("of", "Piety").number("max", FULL_FAITH);
                draft.number("regain", rule(resource::FAITH_RECHARGE))
            }),
            (line == unit::TOWN_CENTER).then(|| {
                let draft = self.draft("Alarm", "Bell").value("name", text("Town bell"));
                draft.number("slot", 13.0).set("calls", [tag("Villager")])
            }),
            task(action::PICK_UP).map(|_| {
                self.draft("Bearing", "Carry")
                    .set("items", self.targets(unit, action::PICK_UP))
                    .maybe("carrying", state("Carrying"))
            }),
            task(action::TRADE).map(|_| {
                let draft =
                    self.draft("Trading", "Trade").set("posts", self.targets(unit, action::TRADE));
                draft
                    .value("resource", resource_name(resource::GOLD))
                    .number("rate", work.rate)
                    .maybe("loaded", state("Loaded"))
            }),
            task(action::BE_HERDED).map(|_| self.draft("Flocking", "Herdable")),
            (task(action::WANDER).or(task(action::FLY)).filter(|_| unit.speed > 0.0)).map(|_| {
                let draft = self.draft("Roaming", "Wander");
                match task(action::PREY).filter(|_| line != unit::BOAR) {
                    Some(_) => (draft.flag("preys", true).set("prefers", [tag("Villager")]))
                        .set("spares", SPARED_BY_WOLVES.map(tag)),
                    None => draft,
                }
            }),
            (unit.is_of(&[class::PREY]) && unit.speed > 0.0)
                .then(|| self.draft("Fright", "Flee").number("distance", 3.0 * unit.sight)),
            (source.families.entity_of(unit.id) == unit::VILLAGER).then(|| {
                let draft = self.draft("Fright", "Flee").flag("fights_wild", true);
                draft.number("distance", tidy(FLIGHT_SECONDS * unit.speed))
            }),
            unit.is_of(&[class::RELIC]).then(|| self.draft("Treasure", "Item")),
            task(action::COUNT_DOWN).map(|_| self.draft("Glory", "Countdown").based_on("Marvel")),
            (line == unit::MARKET).then(|| {
                self.draft("Stalls", "Exchange")
                    .based_on("Bazaar")
                    .number("fee", rule(resource::MARKET_FEE))
            }),
            (line == unit::MARKET).then(|| {
                self.draft("Couriers", "Tribute").number("fee", rule(resource::TRIBUTE_FEE))
            }),
            (line == unit::BERSERK && rule(resource::BERSERK_INTERVAL) > 0.0).then(|| {
                self.draft("Rage", "Regenerate")
                    .number("rate", 1.0 / rule(resource::BERSERK_INTERVAL))
            }),
            (unit.building.is_some() && keeps_relics()).then(|| {
                let draft = self.draft("Relics", "Treasury").based_on("Reliquary");
                match source.resource(resource::RELIC_INCOME).filter(|income| *income > 0.0) {
                    Some(income) => draft.table("rates", [(resource_name(resource::GOLD), income)]),
                    None => draft,
                }
            }),
        ];
        self.gathers(unit).into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// What a task is aimed at. A unit named by it wins over a class.
    fn target(&self, task: &Task) -> Option<String> {
        task.unit.map_or(task.class.map(class_tag), |unit| self.subject(unit))
    }

    fn targets(&self, unit: &Unit, action: i16) -> Vec<String> {
        let tasks = self.source.dat.tasks(unit.id).iter().filter(|task| task.action == action);
        tasks.filter_map(|task| self.target(task)).collect()
    }

    /// One ability for each stock that the unit gathers.
    fn gathers(&self, unit: &Unit) -> Vec<Draft<'a>> {
        let mut by_stock: BTreeMap<ResourceId, Vec<&Task>> = BTreeMap::new();
        self.source
            .gathering(unit.id)
            .for_each(|(stock, task)| by_stock.entry(stock).or_default().push(task));
        let several = by_stock.len() > 1;
        let drafts = by_stock.into_iter().map(|(stock, tasks)| {
            let aimed =
                || tasks.iter().filter_map(|task| Some((self.target(task)?, task.values[0])));
            let name =
                format!("Hands{}", if several { resource_name(stock) } else { String::new() });
            (self
                .draft(&name, "Gather")
                .based_on("Hauling")
                .value("resource", resource_name(stock)))
            .set("targets", aimed().map(|(target, _)| target))
            .number("rate", unit.work.rate)
            .table(
                "factors",
                aimed().filter(|(_, factor)| *factor != 1.0).collect::<BTreeMap<_, _>>(),
            )
            .number("carry", unit.carry)
            .number("range", tasks.iter().map(|task| task.range).fold(0.0, f32::max))
            .number("search", unit.work.search)
            .number("stroke", unit.combat.as_ref().map_or(2.0, |combat| combat.reload))
            .flag("keeps_load", self.source.dat.layout != Layout::Kings)
            .set("drop_at", unit.work.drop_sites.iter().filter_map(|&site| self.subject(site)))
        });
        drafts.collect()
    }

    /// A repair task that names no class means any building, which a trebuchet is in the dat.
    fn repair(&self, unit: &Unit) -> Draft<'a> {
        let engines = class::TREBUCHETS.iter().map(|&class| class_tag(class.into()));
        let mobile: Vec<String> =
            self.targets(unit, action::REPAIR).into_iter().chain(engines).collect();
        let factors: BTreeMap<_, _> =
            mobile.iter().map(|target| (target.clone(), MOBILE_REPAIR)).collect();
        (self
            .draft("Mending", "Repair")
            .set("targets", std::iter::once(tag("Structure")).chain(mobile)))
        .number("rate", unit.work.rate)
        .table("factors", factors)
        .number(
            "range",
            self.source
                .dat
                .tasks(unit.id)
                .iter()
                .find(|it| it.action == action::REPAIR)
                .map_or(0.0, |it| it.range),
        )
    }
}
