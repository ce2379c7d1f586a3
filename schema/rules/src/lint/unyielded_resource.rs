//! A resource that players have no way to get.

use bartizan_nyan::{Line, ObjectId, Value};
use rustc_hash::FxHashSet;

use super::context::entries;
use super::{Context, Finding, Lint};

pub(super) const LINT: Lint = Lint::warning("unyielded-resource", run).searching(&[
    "Resource",
    "Game",
    "Upgrade",
    "Harvestable",
    "Gather",
]);

/// The API objects whose members name a resource without giving any. Any other mention, such
/// as a starting stock or a grant, is taken to be a source.
const NO_SOURCES: &[&str] = &["Creatable", "Tech", "DropSite", "Harvestable", "Gather"];

fn run(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let [held, gathered] = ["Harvestable", "Gather"].map(|api| {
        let parts = cx.prospects.parts(cx.schema, api).into_iter();
        parts.flat_map(|part| part.objects(cx.db, "resource")).collect::<FxHashSet<_>>()
    });
    let resources = cx.rules.resources.iter().filter_map(|(id, _)| cx.rules.object_of(id));
    for resource in resources.filter(|it| !held.contains(it) || !gathered.contains(it)) {
        let lines = cx.mentions(resource).iter().filter(|line| !is_zero(line, resource));
        let mut users = lines.map(|line| cx.db.name(cx.db.member(line.member).declarer));
        if users.any(|user| !NO_SOURCES.contains(&user)) {
            continue;
        }
        let name = cx.name(resource);
        findings.push(match held.contains(&resource) {
            true => cx
                .at(resource, format!("`{name}` can be harvested, but nothing gathers it"))
                .help(format!("give a worker a `Gather` with `resource = {name}`")),
            false => cx
                .at(resource, format!("nothing yields `{name}`"))
                .help("give it a `Harvestable`, a starting `stock` or an upgrade's `grant`"),
        });
    }
}

/// Whether `line` gives an amount for `resource`, and that is not positive.
fn is_zero(line: &Line, resource: ObjectId) -> bool {
    let entry = entries(&line.operand).iter().find(|(key, _)| *key == Value::Object(resource));
    entry.map_or(&line.operand, |(_, amount)| amount).as_f64().is_some_and(|amount| amount <= 0.0)
}
