//! Commands on techs, and on the numbered player resources that are really rules.

use std::collections::BTreeSet;

use super::Translator;
use super::attributes::arithmetic;
use super::effects::Omission;
use super::genie::{code, resource, unit};
use super::names::{class_tag, resource_name, tag};
use crate::dat::{Command, ResourceId, TechId, UnitId};
use crate::document::{Line, Object, set, truth};

impl Translator<'_> {
    /// Adds to `upgrades` the one that changes a tech's price or time.
    pub(super) fn change_tech(
        &self,
        command: &Command,
        effect: &[Command],
        upgrades: &mut Vec<Object>,
    ) -> Result<(), Omission> {
        let id = u16::try_from(command.a).ok().map(TechId);
        let found = self
            .source
            .techs()
            .find(|(tech, _)| Some(*tech) == id)
            .and_then(|(id, tech)| Some((self.names.techs.get(&id)?, tech)));
        let (home, tech) = found.ok_or(("it changes a tech that nothing can complete", false))?;
        let how = if command.c == 0 { code::SET } else { code::ADD };
        let amount = if how == code::SET { command.d.max(0.0) } else { command.d };
        let paid = |cost: &&crate::dat::Cost| self.source.stocks.contains(&cost.resource);
        let mut lines = if command.code == code::TECH_TIME {
            vec![arithmetic("time".to_owned(), how, amount.min(1e6))]
        } else {
            let mut entries = tech.cost.iter().filter(paid);
            let entry = entries.find(|cost| i16::try_from(cost.resource.0) == Ok(command.b));
            let stock =
                entry.ok_or(("it changes a resource that the tech does not cost", false))?.resource;
            vec![arithmetic(
                format!("cost[{}]", resource_name(stock)),
                how,
                amount.round().min(1e6),
            )]
        };
        // A tech that has come to take no time and no resources completes by itself.
        let zeroes = |other: &Command| other.a == command.a && other.c == 0 && other.d == 0.0;
        let zeroed = |stock: ResourceId| {
            effect.iter().any(|c| c.code == code::TECH_COST && zeroes(c) && c.b as u16 == stock.0)
        };
        if command.code == code::TECH_TIME
            && zeroes(command)
            && tech.cost.iter().filter(paid).all(|c| c.amount == 0 || zeroed(c.resource))
        {
            lines.push(Line::new("automatic", "=", "True"));
        }
        let upgrade =
            Object::new(format!("{}Terms", home.name), "").with_set("to", [home.reference()]);
        add(upgrades, upgrade, "Tech", lines);
        Ok(())
    }

    /// Adds to `upgrades` the one that changes what a player resource stands for.
    pub(super) fn change_resource(
        &self,
        command: &Command,
        upgrades: &mut Vec<Object>,
    ) -> Result<(), Omission> {
        let id = ResourceId(command.a.try_into().map_err(|_| ("it names no resource", false))?);
        let how = match (command.code, command.b) {
            (code::MULTIPLY_RESOURCE, _) => code::MULTIPLY,
            (_, 0) => code::SET,
            _ => code::ADD,
        };
        let (amount, base) = (command.d, self.source.resource(id).unwrap_or(0.0));
        let change = |api: &'static str, member: &str| {
            let amount = if how == code::SET {
                super::sheet::within(self.source.api, api, member, amount)
            } else {
                amount
            };
            (api, arithmetic(member.to_owned(), how, amount))
        };
        let switch =
            |api: &'static str, member: &str| (api, Line::new(member, "=", truth(amount != 0.0)));
        let permit = |tags: &[&str]| {
            let operator = if amount == 0.0 { "-=" } else { "+=" };
            ("Convert", Line::new("targets", operator, set(tags.iter().map(|name| tag(name)))))
        };
        // For these the original reads zero as "unchanged".
        let factor = |api: &'static str, member: &str| {
            (
                api,
                arithmetic(
                    member.to_owned(),
                    code::MULTIPLY,
                    if amount == 0.0 { 1.0 } else { amount },
                ),
            )
        };
        let units = || vec![tag("Land"), tag("Ship")];
        let player = || vec!["Player".to_owned()];
        let (name, to, (api, line)) = match id.0 {
            0..=3 | 91..=94 if how == code::ADD || how == code::SET && id.0 > 3 => {
                let stock = resource_name(ResourceId(if id.0 > 3 { id.0 - 91 } else { id.0 }));
                let amount = if how == code::SET { amount - base } else { amount };
                let grant = set([format!("{stock}: {}", amount.round().clamp(-1e8, 1e8) + 0.0)]);
                upgrades.push(Object::new(format!("Extra{stock}"), "").with("grant", grant));
                return Ok(());
            }
            _ if id == resource::STARTING_VILLAGERS && how != code::MULTIPLY => {
                let more = (if how == code::SET { amount - base } else { amount })
                    .round()
                    .clamp(-1e3, 1e3)
                    + 0.0;
                let villager = self
                    .subject(self.source.families.entity_of(unit::VILLAGER))
                    .ok_or(("there is no villager", false))?;
                upgrades.push(
                    Object::new("ExtraVillagers", "")
                        .with("spawn", set([format!("{villager}: {more}")])),
                );
                return Ok(());
            }
            4 => ("Housing", player(), change("Player", "room")),
            32 => ("HigherLimit", player(), change("Player", "extra_limit")),
            50 => ("SharedSight", player(), switch("Player", "sees_allies")),
            183 => ("Spying", player(), switch("Player", "sees_enemies")),
            27 => ("Permission", self.having("Convert"), permit(&["Clergy"])),
            28 => ("Permission", self.having("Convert"), permit(&["Building", "Siege"])),
            87 => ("Permission", self.having("Convert"), permit(&["Ship"])),
            35 => ("Zeal", self.having("Gauge"), change("Gauge", "regain")),
            176 | 177 if how == code::ADD => (
                "Zeal",
                self.having("Convert"),
                change("Convert", if id.0 == 176 { "least_rounds" } else { "most_rounds" }),
            ),
            77 => ("Loyalty", units(), change("Convertible", "resistance")),
            178 => ("Loyalty", units(), change("Convertible", "least_rounds")),
            179 => ("Loyalty", units(), change("Convertible", "most_rounds")),
            89 if how == code::SET => ("Care", self.having("Heal"), factor("Heal", "rate")),
            90 => ("Care", self.having("Heal"), change("Heal", "range")),
            46 => ("Fees", self.having("Tribute"), change("Tribute", "fee")),
            78 => ("Fees", self.having("Exchange"), change("Exchange", "fee")),
            97 => ("Shepherding", self.having("Herdable"), switch("Herdable", "loyal")),
            36 | 88 => {
                let farms = self
                    .source
                    .units
                    .values()
                    .filter(|unit| self.source.farm_resource(unit) == Some(id));
                (
                    "Harvests",
                    farms.filter_map(|unit| self.subject(unit.id)).collect(),
                    change("Harvestable", "amount"),
                )
            }
            96 if how != code::ADD && amount > 0.0 => {
                let inverse =
                    super::sheet::within(self.source.api, "Regenerate", "rate", 1.0 / amount);
                (
                    "Vigour",
                    self.having("Regenerate"),
                    ("Regenerate", arithmetic("rate".to_owned(), how, inverse)),
                )
            }
            85 => {
                let mut upgrade = Object::new("Discount", "").with_set("to", [tag("Research")]);
                let (_, line) = if amount == 0.0 && how == code::SET {
                    ("", Line::new("cost_factor", "=", 1))
                } else {
                    change("Tech", "cost_factor")
                };
                upgrade.nest(Object::patch("TechChange", "Tech", vec![line]));
                upgrades.push(upgrade);
                return Ok(());
            }
            191 => ("Offerings", self.having("Treasury"), {
                let (api, line) = change("Treasury", "rates");
                (api, Line { member: "rates[*]".to_owned(), ..line })
            }),
            195 if how == code::SET => ("Haste", self.having("Build"), factor("Build", "speed")),
            _ if id == resource::AGE => {
                return Err((
                    "the age is a counter; what depends on it requires the age's tech",
                    false,
                ));
            }
            66 | 67 => {
                return Err((
                    "formations and conversion are switched on as the match starts",
                    false,
                ));
            }
            _ => match self.yield_gatherers(id) {
                gatherers if gatherers.is_empty() => {
                    return Err(("no member of the API holds this resource", true));
                }
                gatherers => {
                    for selection in self.selections(Vec::new(), &gatherers, |_| true) {
                        add(
                            upgrades,
                            Object { name: "Yields".to_owned(), ..selection },
                            "Gather",
                            vec![change("Gather", "gain").1],
                        );
                    }
                    return Ok(());
                }
            },
        };
        if to.is_empty() {
            return Err(("nothing has the ability that it changes", false));
        }
        add(upgrades, Object::new(name, "").with_set("to", to), api, vec![line]);
        Ok(())
    }

    /// The tags of the classes in which something has the API ability `api`.
    fn having(&self, api: &str) -> Vec<String> {
        let has = |id: &UnitId| {
            self.sheets.get(id).is_some_and(|sheet| sheet.parts.iter().any(|part| part.api == api))
        };
        self.classes
            .iter()
            .filter(|(_, records)| records.iter().any(has))
            .map(|(class, _)| class_tag(*class))
            .collect()
    }

    /// The records whose yield a resource multiplies.
    fn yield_gatherers(&self, id: ResourceId) -> BTreeSet<UnitId> {
        let gatherers = self
            .sheets
            .keys()
            .filter(|&&unit| self.source.gathering(unit).any(|(_, task)| task.factor == Some(id)));
        gatherers.copied().collect()
    }
}

/// Puts `lines` into the last of `upgrades` if that has the same selection and patch and can
/// take them, and otherwise into `upgrade`.
fn add(upgrades: &mut Vec<Object>, mut upgrade: Object, api: &str, lines: Vec<Line>) {
    let same =
        upgrades.last_mut().filter(|last| last.name == upgrade.name && last.lines == upgrade.lines);
    let patch = same.and_then(|last| last.nested.last_mut()).filter(|patch| {
        patch.target.as_deref() == Some(api)
            && lines.iter().all(|line| patch.value(&line.member).is_none())
    });
    match patch {
        Some(patch) => patch.lines.extend(lines),
        None => {
            upgrade.nest(Object::patch(format!("{api}Change"), api, lines));
            upgrades.push(upgrade);
        }
    }
}
