//! All about the entity that is selected in the sandbox.

use bartizan_client::Pane;
use bartizan_rules::{Card, api::AnyAttribute};
use bartizan_runtime::Session;
use bartizan_sim::{Doing, Entity, Fixed, View};
use egui::{Align2, Area, Frame, Grid, Id, Rect, RichText, Ui, vec2};

use super::{Wish, theme};

fn figure(number: Fixed) -> f64 {
    (number.to_num::<f64>() * 100.0).round() / 100.0
}

/// What it is up to now, as against what its rules say.
fn state<'a>(view: &View<'a>, entity: &Entity<'a>) -> Vec<(String, String)> {
    let rules = view.rules();
    let doing = view.pose(entity).map(|pose| match pose.doing {
        _ if !entity.alive => "dead".to_owned(),
        Doing::Nothing if view.is_idle(entity) => "nothing".to_owned(),
        Doing::Nothing => "waiting".to_owned(),
        doing => format!("{doing:?}").split('(').next().unwrap_or_default().to_lowercase(),
    });
    let target = view.target(entity).and_then(|id| view.get(id)).map(|target| {
        format!("{}, {} away", target.kind.name, figure(entity.shape().gap(target.shape())))
    });
    let rows = [
        ("health", view.hit_points(entity).map(|points| figure(points).to_string())),
        ("at", Some(format!("{}, {}", figure(entity.at.x), figure(entity.at.y)))),
        ("doing", doing),
        ("target", target),
        ("stance", view.stance(entity).and_then(|it| Some(rules.stances.get(it)?.name.clone()))),
        ("built", view.site(entity).map(|site| format!("{:.0}%", figure(site.progress) * 100.0))),
        ("holds", view.stock(entity).map(|stock| figure(stock).to_string())),
        ("carries", view.load(entity).map(|load| figure(load.amount).to_string())),
        ("queued", view.queue(entity).map(|queue| queue.items.len().to_string())),
    ];
    let gauges = entity.kind.gauges.iter().filter_map(|gauge| {
        let (now, most) = view.level(entity, AnyAttribute::Attribute(gauge.of))?;
        Some((
            rules.attributes.get(gauge.of)?.name.to_lowercase(),
            format!("{} of {}", figure(now), figure(most)),
        ))
    });
    rows.into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .chain(gauges)
        .collect()
}

pub(super) fn show(
    ui: &Ui,
    over: Rect,
    session: &Session,
    pane: &Pane,
    wishes: &mut Vec<Wish>,
) -> Option<()> {
    let view = session.view();
    let entity = view.get(*pane.selection().first()?)?;
    let card =
        Card::of_kind(session.rules(), view.progress(entity.owner)?, entity.kind.id.thawed());
    let area = Area::new(Id::unique("inspector"))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(over.right_top() + vec2(-8.0, 8.0));
    area.constrain_to(over).show(ui.ctx(), |ui| {
        Frame::window(ui.style()).multiply_with_opacity(0.94).show(ui, |ui| {
            ui.set_max_width(250.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.horizontal(|ui| {
                ui.label(RichText::new("■").color(pane.colour(entity.owner)));
                let name = session.rules().names().of(entity.kind.forms.entity.thawed());
                if ui
                    .link(RichText::new(&entity.kind.name).strong())
                    .on_hover_text("Show its form.")
                    .clicked()
                {
                    wishes.push(Wish::Select(name.to_owned()));
                }
                card.iter().flat_map(|card| &card.form).for_each(|form| _ = ui.weak(form));
            });
            Grid::new("figures")
                .min_row_height(15.0)
                .max_col_width(160.0)
                .spacing([10.0, 0.0])
                .show(ui, |ui| {
                    let key = |ui: &mut Ui, key: &str| {
                        ui.label(RichText::new(key.replace('_', " ")).small().color(theme::FADED))
                    };
                    for (name, value) in state(&view, &entity) {
                        key(ui, &name);
                        ui.small(value);
                        ui.end_row();
                    }
                    for stat in card.iter().flat_map(|card| &card.stats) {
                        let Some(figure) = &stat.figure else { continue };
                        key(ui, stat.key);
                        let label = egui::Label::new(
                            RichText::new(figure.to_string()).small().color(theme::BRASS),
                        );
                        let label = ui.add(label.sense(egui::Sense::click())).on_hover_ui(|ui| {
                            for reason in &stat.reasons {
                                ui.monospace(&reason.text);
                                ui.label(
                                    RichText::new(format!("{}: {}", reason.cause, reason.source))
                                        .small()
                                        .color(theme::FADED),
                                );
                            }
                        });
                        wishes.extend(
                            stat.reasons
                                .last()
                                .filter(|_| label.clicked())
                                .map(|it| Wish::Reveal(it.place.clone())),
                        );
                        ui.end_row();
                    }
                });
        })
    });
    Some(())
}
