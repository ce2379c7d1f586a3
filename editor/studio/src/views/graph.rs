//! What each tech needs, and what it opens the way to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bartizan_rules::api::Condition;
use bartizan_rules::{KindId, Rules, TechId};
use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::{Wish, Yard, theme};

const NODE: Vec2 = vec2(164.0, 28.0);
/// The room between rows, between the columns of one rank, and between ranks.
const GAPS: [f32; 3] = [5.0, 10.0, 56.0];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Tech(TechId),
    Entity(KindId),
}

struct Node {
    thing: Thing,
    name: String,
    title: String,
    /// The length of the longest way to it.
    rank: usize,
    /// The nodes that lead straight to it, and those that it leads to.
    needs: Vec<usize>,
    opens: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Graph {
    rules: Option<Arc<Rules>>,
    nodes: Vec<Node>,
    only_linked: bool,
}

/// Each as what must come first, and what follows.
fn edges(rules: &Rules) -> BTreeSet<(Thing, Thing)> {
    let (roster, mut edges) = (rules.roster(), BTreeSet::new());
    let entities: Vec<_> = roster.kinds().filter(|kind| kind.is_entity()).collect();
    for (id, tech) in roster.techs() {
        edges.extend(
            Condition::techs_in(&tech.requires)
                .into_iter()
                .map(|it| (Thing::Tech(it), Thing::Tech(id))),
        );
        for upgrade in tech.upgrades.iter().filter_map(|&upgrade| rules.upgrade(upgrade)) {
            let enabled =
                entities.iter().filter(|it| upgrade.enable.selects(&it.labels)).map(|it| it.id);
            edges.extend(
                enabled.chain(upgrade.becomes).map(|it| (Thing::Tech(id), Thing::Entity(it))),
            );
        }
    }
    for kind in entities {
        let needed =
            kind.creatable().map(|it| Condition::techs_in(&it.requires)).unwrap_or_default();
        edges.extend(needed.into_iter().map(|it| (Thing::Tech(it), Thing::Entity(kind.id))));
        edges.extend(kind.unlock.as_ref().map(|it| (Thing::Entity(kind.id), Thing::Tech(it.tech))));
    }
    edges
}

fn nodes(rules: &Rules) -> Vec<Node> {
    let (edges, roster) = (edges(rules), rules.roster());
    let offered = roster.techs().filter(|(_, tech)| !tech.automatic).map(|(id, _)| Thing::Tech(id));
    let things: BTreeSet<_> =
        edges.iter().flat_map(|&(from, to)| [from, to]).chain(offered).collect();
    let nodes = things.into_iter().filter_map(|thing| {
        let (name, title) = match thing {
            Thing::Tech(id) => (rules.names().of(id), &roster.tech(id)?.name),
            Thing::Entity(id) => (rules.names().of(id), &roster.kind(id)?.name),
        };
        Some(Node {
            thing,
            name: name.to_owned(),
            title: title.clone(),
            rank: 0,
            needs: Vec::new(),
            opens: Vec::new(),
        })
    });
    let mut nodes: Vec<_> = nodes.collect();
    let places: BTreeMap<_, _> =
        nodes.iter().enumerate().map(|(place, node)| (node.thing, place)).collect();
    for (&from, &to) in edges.iter().filter_map(|(from, to)| places.get(from).zip(places.get(to))) {
        nodes[from].opens.push(to);
        nodes[to].needs.push(from);
    }
    // In a circle of needs nothing is ever ready, and then whatever waits for least goes next.
    let mut waiting: BTreeMap<_, _> =
        nodes.iter().map(|node| node.needs.len()).enumerate().collect();
    while let Some((&next, _)) = waiting.iter().min_by_key(|(_, needs)| **needs) {
        waiting.remove(&next);
        for later in nodes[next].opens.clone() {
            if let Some(needs) = waiting.get_mut(&later) {
                (*needs, nodes[later].rank) =
                    (*needs - 1, nodes[later].rank.max(nodes[next].rank + 1));
            }
        }
    }
    nodes
}

impl Graph {
    /// A node, all that leads to it, and all that it leads to.
    fn lineage(&self, start: Option<usize>) -> BTreeSet<usize> {
        let ways: [fn(&Node) -> &Vec<usize>; 2] = [|node| &node.needs, |node| &node.opens];
        let reach = |way: fn(&Node) -> &Vec<usize>| {
            let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
            while let Some(next) = pending.pop() {
                if reached.insert(next) {
                    pending.extend(way(&self.nodes[next]));
                }
            }
            reached
        };
        ways.into_iter().flat_map(reach).collect()
    }

    /// Where each node that is shown lies. A rank too tall for `height` takes several columns.
    fn lay_out(&self, shown: impl Fn(usize) -> bool, height: f32) -> BTreeMap<usize, Rect> {
        let (mut places, mut left) = (BTreeMap::<usize, Rect>::new(), 12.0);
        let tallest = ((height - 30.0) / (NODE.y + GAPS[0])).max(4.0) as usize;
        for rank in BTreeSet::from_iter(self.nodes.iter().map(|node| node.rank)) {
            let mut members = Vec::from_iter(
                (0..self.nodes.len()).filter(|&it| self.nodes[it].rank == rank && shown(it)),
            );
            // Those that lead on come last, next to what they lead to.
            members.sort_by_key(|&it| {
                let node = &self.nodes[it];
                let level =
                    node.needs.iter().filter_map(|it| Some(places.get(it)?.top() as i32)).max();
                (!node.opens.is_empty(), matches!(node.thing, Thing::Entity(_)), level, &node.title)
            });
            let rows = members.len().div_ceil(members.len().div_ceil(tallest).max(1)).max(1);
            for column in members.chunks(rows) {
                let corners = (0_u16..)
                    .map(|row| egui::pos2(left, 12.0 + f32::from(row) * (NODE.y + GAPS[0])));
                places.extend(
                    column.iter().copied().zip(corners.map(|it| Rect::from_min_size(it, NODE))),
                );
                left += NODE.x + GAPS[1];
            }
            left += if members.is_empty() { 0.0 } else { GAPS[2] };
        }
        places
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        yard: &mut Yard,
        selected: Option<&str>,
        wishes: &mut Vec<Wish>,
    ) {
        let Some(rules) = yard.rules() else {
            return drop(ui.weak("There is no graph until the rules are sound."));
        };
        if self.rules.as_ref().is_none_or(|own| !Arc::ptr_eq(own, rules)) {
            (self.nodes, self.rules) = (nodes(rules), Some(rules.clone()));
        }
        let chosen = self.nodes.iter().position(|node| Some(&*node.name) == selected);
        theme::bar().show(ui, |ui| {
            ui.take_available_width();
            ui.horizontal(|ui| {
                ui.checkbox(&mut self.only_linked, "Only what is linked to the selection");
                ui.weak("Lines run from what is needed to what it opens. Techs have a brass edge. Drag to move about.");
            });
        });
        let lit = self.lineage(chosen);
        let places = self.lay_out(
            |it| !self.only_linked || lit.is_empty() || lit.contains(&it),
            ui.available_height(),
        );
        let size = places
            .values()
            .fold(Vec2::ZERO, |size, place| size.max(place.max.to_vec2() + Vec2::splat(12.0)));
        let area = ScrollArea::both().scroll_source(egui::scroll_area::ScrollSource::ALL);
        area.auto_shrink(false).show(ui, |ui| {
            let origin = ui.allocate_space(size).1.min.to_vec2();
            let hovered = places
                .iter()
                .find(|(_, it)| ui.rect_contains_pointer(it.translate(origin)))
                .map(|it| *it.0);
            for (&from, start) in &places {
                for (to, end) in
                    self.nodes[from].opens.iter().filter_map(|&to| Some((to, places.get(&to)?)))
                {
                    let stroke = match lit.contains(&from) && lit.contains(&to) {
                        _ if hovered.is_some_and(|it| it == from || it == to) => {
                            Stroke::new(1.6, theme::BLUE)
                        }
                        true => Stroke::new(1.4, theme::BRASS.gamma_multiply(0.8)),
                        false => Stroke::new(1.0, Color32::from_white_alpha(22)),
                    };
                    let (start, end, bend) = (
                        start.right_center() + origin,
                        end.left_center() + origin,
                        vec2(40.0, 0.0),
                    );
                    let points = [start, start + bend, end - bend, end];
                    ui.painter().add(CubicBezierShape::from_points_stroke(
                        points,
                        false,
                        Color32::TRANSPARENT,
                        stroke,
                    ));
                }
            }
            for (&index, place) in
                places.iter().filter(|(_, place)| ui.is_rect_visible(place.translate(origin)))
            {
                let (node, place) = (&self.nodes[index], place.translate(origin));
                let response =
                    ui.interact(place, ui.make_persistent_id(&node.name), Sense::click());
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &node.name));
                let (kind, tech, edge) = match node.thing {
                    Thing::Tech(tech) => (None, Some(tech), theme::BRASS),
                    Thing::Entity(kind) => (Some(kind), None, theme::FADED),
                };
                let fade = if lit.is_empty() || lit.contains(&index) { 1.0 } else { 0.55 };
                let fill = if chosen == Some(index) { theme::CHOSEN } else { theme::RAISED };
                ui.painter().rect(
                    place,
                    4.0,
                    fill,
                    Stroke::new(1.0, edge.gamma_multiply(fade * fade * 0.8)),
                    StrokeKind::Inside,
                );
                yard.picture(
                    ui,
                    Rect::from_min_size(place.min + vec2(3.0, 2.0), Vec2::splat(NODE.y - 4.0)),
                    kind,
                    tech,
                );
                let (at, font) =
                    (place.left_center() + vec2(NODE.y + 4.0, 0.0), FontId::proportional(13.0));
                ui.painter_at(place.shrink(2.0)).text(
                    at,
                    Align2::LEFT_CENTER,
                    &node.title,
                    font,
                    theme::INK.gamma_multiply(fade),
                );
                wishes.extend(
                    response
                        .on_hover_text(&node.name)
                        .clicked()
                        .then(|| Wish::Select(node.name.clone())),
                );
            }
        });
    }
}
