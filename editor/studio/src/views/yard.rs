//! The sandbox, and its tools.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bartizan_client::{Manner, Pane};
use bartizan_rules::{KindId, Rules, TechId};
use bartizan_runtime::testing::{Sandbox, Side};
use bartizan_runtime::{Driver, Session};
use bartizan_sim::{MAX_PLAYERS, PlayerId};
use egui::{Button, DragValue, Key, Rect, RichText, Ui};

use super::index::Entry;
use super::picker::{Choice, pick};
use super::{Dialog, Wish, inspector, theme};
use crate::edits::free_name;
use crate::workspace::{self, Workspace};

pub(crate) struct Yard {
    /// There is none until there have been sound rules.
    pub(crate) live: Option<(Sandbox, Pane)>,
    /// The rules that it was last given, and why it could not begin with them.
    given: Option<Arc<Rules>>,
    failure: Option<String>,
    home: Option<PathBuf>,
    /// Whether a click places what is selected in the browser; how many; and whether for nature.
    placing: bool,
    count: u32,
    wild: bool,
    panels: bool,
    emblems: BTreeMap<TechId, Option<KindId>>,
}

/// A button that shows whose things are made, with a list of the others. Gives the one chosen.
pub(super) fn owner_button(
    ui: &mut Ui,
    pane: &Pane,
    owner: PlayerId,
    seats: usize,
) -> Option<PlayerId> {
    let called = |seat: PlayerId| {
        if seat == PlayerId::NATURE { "Nature".to_owned() } else { format!("Player {}", seat.0) }
    };
    let button = Button::new(called(owner))
        .left_text(RichText::new("■").color(pane.colour(owner)))
        .right_text("▾");
    let all = (1..=seats as u8).map(PlayerId).chain([PlayerId::NATURE]);
    let choices = all.map(|seat| Choice {
        item: seat,
        title: called(seat),
        detail: String::new(),
        help: String::new(),
    });
    pick(&theme::named(ui.add(button), "Owner"), || choices.collect())
}

impl Yard {
    pub(crate) fn new(home: Option<&Path>) -> Self {
        let (home, emblems) = (home.map(Path::to_owned), BTreeMap::new());
        Self {
            live: None,
            given: None,
            failure: None,
            home,
            placing: false,
            count: 1,
            wild: false,
            panels: false,
            emblems,
        }
    }

    pub(crate) fn session(&self) -> Option<&Session> {
        self.live.as_ref().map(|(sandbox, _)| sandbox.session())
    }

    pub(crate) fn rules(&self) -> Option<&Arc<Rules>> {
        self.session().map(Session::rules)
    }

    pub(crate) fn pane(&mut self) -> Option<(&mut Pane, &Session)> {
        self.live.as_mut().map(|(sandbox, pane)| (pane, sandbox.session()))
    }

    /// Takes up the workspace's rules if they are new, and lets time pass.
    pub(crate) fn follow(&mut self, workspace: &Workspace, elapsed: Duration) {
        let is_new = |rules: &&Arc<Rules>| {
            self.given.as_ref().is_none_or(|given| !Arc::ptr_eq(given, rules))
        };
        if let Some(rules) = workspace.rules.as_ref().filter(is_new) {
            (self.given, self.emblems) = (Some(rules.clone()), BTreeMap::new());
            match &mut self.live {
                Some((sandbox, pane)) => pane.reload(sandbox, rules),
                None => {
                    let sandbox = Sandbox::new(rules, &[Side::default(), Side::default()]);
                    self.failure = sandbox.as_ref().err().map(ToString::to_string);
                    self.live = sandbox.ok().map(|sandbox| {
                        let pane = Pane::new(sandbox.session(), self.home.as_deref());
                        (sandbox, pane)
                    });
                }
            }
        }
        if let Some((sandbox, pane)) = &mut self.live {
            pane.begin_frame();
            let elapsed = if sandbox.is_empty() { Duration::ZERO } else { elapsed };
            pane.advance(sandbox, elapsed);
        }
    }

    /// Paints the picture of an entity, or of what a tech is for.
    pub(crate) fn picture(
        &mut self,
        ui: &Ui,
        place: Rect,
        kind: Option<KindId>,
        tech: Option<TechId>,
    ) {
        let Some((sandbox, pane)) = &mut self.live else { return };
        let (view, rules) = (sandbox.session().view(), sandbox.session().rules());
        let kind =
            kind.or_else(|| *self.emblems.entry(tech?).or_insert_with(|| rules.emblem(tech?)));
        if let Some(kind) = kind.and_then(|kind| rules.roster().kind(kind)) {
            pane.portrait(ui, place, &view, kind, PlayerId(1));
        }
        if pane.is_busy() {
            ui.ctx().request_repaint();
        }
    }

    pub(crate) fn save_test(&self, workspace: &Workspace, title: &str) -> Result<String, String> {
        let (sandbox, _) = self.live.as_ref().ok_or("there is no sandbox")?;
        let text = sandbox.to_test(title).map_err(|error| error.to_string())?;
        let path = |stem: &str| format!("tests/{}.toml", snake_case(stem));
        let short: String = title.chars().take(60).collect();
        let path = path(&free_name(&short, |stem| workspace.folder.join(path(stem)).exists()));
        workspace::create(&workspace.folder.join(&path), &text)
            .map_err(|error| error.to_string())?;
        let unsaved =
            workspace.unsaved().next().map_or("", |_| "; save the rules too, for it to pass");
        Ok(format!("Wrote {path}{unsaved}"))
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        entry: Option<&Entry>,
        wishes: &mut Vec<Wish>,
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let Some((mut sandbox, mut pane)) = self.live.take() else {
            let cause = self.failure.as_deref().unwrap_or("the rules have errors");
            return drop(ui.centered_and_justified(|ui| {
                ui.weak(format!("There is no sandbox yet: {cause}."))
            }));
        };
        let kind = entry.and_then(|entry| Some((entry.kind?, entry.title.as_str())));
        self.placing &= kind.is_some() && !ui.input(|input| input.key_pressed(Key::Escape));
        let mut outcome = Ok(());
        theme::bar().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.take_available_width();
            ui.horizontal_wrapped(|ui| {
                outcome = self.show_tools(ui, &mut sandbox, &mut pane, kind.map(|it| it.1));
                ui.separator();
                show_clock(ui, &mut sandbox, &mut pane);
                ui.separator();
                outcome = outcome.clone().and(show_set_up(ui, workspace, &mut sandbox, &mut pane));
                ui.toggle_value(&mut self.panels, "Panels")
                    .on_hover_text("Show the game's own panels and buttons.");
                if ui.add_enabled(!sandbox.is_empty(), Button::new("Save as test")).clicked() {
                    wishes.push(Wish::Open(Dialog::Test { title: String::new() }));
                }
            });
        });
        let mut manner = Manner::default();
        (manner.panels, manner.host_clicks) = (self.panels, self.placing);
        let response = pane.show(ui, sandbox.session(), manner);
        let response = theme::named(response, "Sandbox");
        let pointed = response.hover_pos().and_then(|at| Some((at, pane.ground_at(at)?)));
        if let Some(((kind, _), (pointer, at))) = kind.filter(|_| self.placing).zip(pointed) {
            let owner = if self.wild { PlayerId::NATURE } else { *pane.seat() };
            let view = sandbox.session().view();
            if let Some(kind) = view.kind(owner, kind) {
                pane.portrait(
                    ui,
                    Rect::from_center_size(
                        pointer - egui::vec2(0.0, 28.0),
                        egui::Vec2::splat(48.0),
                    ),
                    &view,
                    kind,
                    owner,
                );
            }
            drop(view);
            if response.clicked() {
                outcome =
                    sandbox.place(kind, owner, at, self.count).map_err(|error| error.to_string());
            }
            self.placing &= !response.secondary_clicked();
        }
        if sandbox.is_empty() && !self.placing {
            let hint = "Choose a unit in the list, press Place, and click here.";
            ui.painter().text(
                response.rect.center(),
                egui::Align2::CENTER_CENTER,
                hint,
                egui::FontId::proportional(17.0),
                egui::Color32::WHITE,
            );
        }
        inspector::show(ui, response.rect, sandbox.session(), &pane, wishes);
        if response.hovered() || pane.is_busy() || !(sandbox.is_empty() || pane.clock().paused) {
            ui.ctx().request_repaint();
        }
        wishes.extend(outcome.err().map(|error| Wish::Tell(Err(error))));
        self.live = Some((sandbox, pane));
    }

    fn show_tools(
        &mut self,
        ui: &mut Ui,
        sandbox: &mut Sandbox,
        pane: &mut Pane,
        title: Option<&str>,
    ) -> Result<(), String> {
        let place = Button::selectable(self.placing, "Place").frame_when_inactive(true);
        let place = ui.add_enabled(title.is_some(), place).on_hover_text(format!(
            "Then each click on the map places: {}. A right-click or Escape stops.",
            title.unwrap_or_default()
        ));
        self.placing ^= place.clicked();
        theme::named(
            ui.add(DragValue::new(&mut self.count).range(1..=500).speed(0.1).prefix("× ")),
            "How many",
        );
        let seat = *pane.seat();
        if let Some(owner) = owner_button(
            ui,
            pane,
            if self.wild { PlayerId::NATURE } else { seat },
            sandbox.sides().len(),
        ) {
            self.wild = owner == PlayerId::NATURE;
            *pane.seat() = if self.wild { seat } else { owner };
            pane.select(&[]);
        }
        let button =
            ui.button("Grant tech").on_hover_text("Complete a tech for this player, free.");
        let tech = pick(&button, || {
            let (view, rules) = (sandbox.session().view(), sandbox.session().rules());
            let open = rules
                .roster()
                .techs()
                .filter(|&(id, _)| view.progress(seat).is_some_and(|it| !it.is_spent(id)));
            let choices = open.map(|(id, tech)| Choice {
                item: id,
                title: tech.name.clone(),
                detail: rules.names().of(id).to_owned(),
                help: tech.description.clone(),
            });
            choices.collect()
        });
        tech.map_or(Ok(()), |tech| sandbox.grant(seat, tech).map_err(|error| error.to_string()))
    }
}

fn show_clock(ui: &mut Ui, sandbox: &mut Sandbox, pane: &mut Pane) {
    ui.toggle_value(&mut pane.clock().paused, "Pause");
    let step = ui.button("Step").on_hover_text("Play one tick; with Shift, a second.");
    if step.clicked() {
        let second = 1000_u32.div_ceil(sandbox.session().rules().game.tick);
        pane.clock().paused = true;
        pane.step(sandbox, if ui.input(|input| input.modifiers.shift) { second } else { 1 });
    }
    let speed = DragValue::new(&mut pane.clock().speed)
        .range(0.1..=8.0)
        .speed(0.02)
        .max_decimals(2)
        .suffix("×");
    theme::named(ui.add(speed).on_hover_text("Speed"), "Speed");
    let seconds = sandbox.session().view().clock() as f64 / 1000.0;
    ui.label(RichText::new(format!("{seconds:6.2} s")).monospace().color(theme::FADED));
}

/// The players, and the ways to begin again.
fn show_set_up(
    ui: &mut Ui,
    workspace: &Workspace,
    sandbox: &mut Sandbox,
    pane: &mut Pane,
) -> Result<(), String> {
    let rules = workspace.rules.as_ref().unwrap_or(sandbox.session().rules()).clone();
    let mut sides = sandbox.sides().to_vec();
    let rewinds =
        ui.button("Rewind").on_hover_text("Put back all that was placed, and pause.").clicked();
    let clears = ui.button("Clear").clicked();
    let menu = egui::Popup::menu(&ui.button("Players"))
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    menu.show(|ui| {
        for (seat, side) in (1..).zip(&mut sides) {
            ui.horizontal(|ui| {
                ui.label(RichText::new(format!("■ {seat}")).color(pane.colour(PlayerId(seat))));
                let civ =
                    side.civ.as_ref().and_then(|name| rules.find(name).ok()).or(rules.civs.first());
                ui.menu_button(
                    civ.and_then(|civ| rules.civs.get(civ)).map_or("", |civ| &civ.name),
                    |ui| {
                        for (id, _) in
                            rules.civs.iter().filter(|(_, civ)| ui.button(&civ.name).clicked())
                        {
                            side.civ = Some(rules.names().of(id).to_owned());
                        }
                    },
                );
                let mut team = side.team.unwrap_or(0);
                ui.add(DragValue::new(&mut team).range(0..=8).speed(0.05).prefix("team "))
                    .on_hover_text("0 is none.");
                side.team = Some(team).filter(|&team| team > 0);
            });
        }
        if ui.add_enabled(sides.len() < MAX_PLAYERS, Button::new("One more player")).clicked() {
            sides.push(Side::default());
        }
        if ui.add_enabled(sides.len() > 2, Button::new("One fewer")).clicked() {
            sides.pop();
        }
        ui.weak("A change here rewinds the sandbox.");
    });
    if rewinds || clears || sides != sandbox.sides() {
        // A civilisation may have been deleted since it was chosen.
        let is_gone = |name: &mut String| rules.find::<bartizan_rules::CivId>(name).is_err();
        sides.iter_mut().for_each(|side| _ = side.civ.take_if(is_gone));
        let fresh =
            if clears { Sandbox::new(&rules, &sides) } else { sandbox.rewound(&rules, &sides) };
        *sandbox = fresh.map_err(|error| error.to_string())?;
        pane.turn_to(sandbox.session(), true);
        pane.clock().paused = !sandbox.is_empty();
    }
    Ok(())
}

/// `TwinLakes` as `twin_lakes`.
pub(super) fn snake_case(name: &str) -> String {
    let letters = name
        .chars()
        .flat_map(|it| it.is_uppercase().then_some('_').into_iter().chain(it.to_lowercase()));
    letters.collect::<String>().trim_start_matches('_').to_owned()
}
