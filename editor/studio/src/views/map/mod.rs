//! The map editor. A stroke changes a draft, and when it ends the map's text is made to follow.

mod draft;
mod order;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bartizan_client::{Manner, Pane};
use bartizan_rules::{MapId, Rules};
use bartizan_runtime::{Entrant, Session, Skirmish};
use bartizan_sim::{Placement, Reveal, Seat, Setup, Sim, Tile};
use egui::{Button, Ui};

pub(crate) use self::draft::Draft;
pub(crate) use self::order::Order;
use self::tools::Tools;
use super::index::Entry;
use super::picker::{Choice, pick};
use super::{Dialog, Wish, theme};
use crate::workspace::Workspace;

pub(crate) struct MapEditor {
    home: Option<PathBuf>,
    /// The full name of the map being edited.
    name: Option<String>,
    pub(crate) draft: Option<Draft>,
    /// What the map's other features add to it, and what keeps it from being played.
    extras: Vec<Placement>,
    flaw: Option<String>,
    /// The picture of the draft, or else the match being played on it.
    pub(crate) live: Option<(Session, Pane)>,
    playing: bool,
    /// The rules that were last read, and whether the picture lags behind the draft.
    rules: Option<Arc<Rules>>,
    stale: bool,
    tools: Tools,
}

impl MapEditor {
    pub(crate) fn new(home: Option<&Path>) -> Self {
        Self {
            home: home.map(Path::to_owned),
            name: None,
            draft: None,
            extras: Vec::new(),
            flaw: None,
            live: None,
            playing: false,
            rules: None,
            stale: false,
            tools: Tools::default(),
        }
    }

    pub(crate) fn pane(&mut self) -> Option<(&mut Pane, &Session)> {
        self.live.as_mut().map(|(session, pane)| (pane, &*session))
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing
    }

    /// Has the draft read again from the text, whatever came of writing it there.
    pub(crate) fn forget_stroke(&mut self) {
        self.rules = None;
    }

    pub(crate) fn create(
        &mut self,
        workspace: &mut Workspace,
        order: &Order,
    ) -> Result<(), String> {
        (self.name, self.rules) =
            (Some(workspace.change(|workspace| order.fulfil(workspace))?), None);
        Ok(())
    }

    pub(crate) fn follow(&mut self, workspace: &Workspace, elapsed: Duration) {
        let is_new =
            |rules: &&Arc<Rules>| self.rules.as_ref().is_none_or(|own| !Arc::ptr_eq(own, rules));
        if let Some(rules) = workspace.rules.as_ref().filter(is_new) {
            self.rules = Some(rules.clone());
            match self.live.as_mut().filter(|_| self.playing) {
                Some((session, pane)) => pane.reload(session, rules),
                None => self.read(rules, &workspace.name),
            }
        }
        if std::mem::take(&mut self.stale)
            && let Some(session) = self.preview()
        {
            self.turn_to(session, true);
        }
        if let Some((session, pane)) = &mut self.live {
            pane.begin_frame();
            pane.advance(session, if self.playing { elapsed } else { Duration::ZERO });
        }
    }

    fn read(&mut self, rules: &Arc<Rules>, pack: &str) {
        let stored = || {
            rules
                .maps
                .iter()
                .filter(|(_, map)| map.chart().is_some())
                .map(|(id, _)| (id, rules.names().of(id)))
        };
        let own = || stored().find(|(_, name)| name.split('.').next() == Some(pack));
        let chosen = stored().find(|(_, name)| Some(*name) == self.name.as_deref()).or_else(own);
        (self.draft, self.stale) = (chosen.and_then(|(id, _)| Draft::read(rules, id)), true);
        let Some(draft) = &self.draft else { return };
        let layout = bartizan_mapgen::generate(
            rules,
            Some(draft.id),
            None,
            &vec![None; draft.starts().len()],
            1,
        );
        self.flaw = layout.as_ref().err().map(ToString::to_string);
        // The generator lays what is stored before anything else.
        self.extras = layout
            .map(|it| it.entities.into_iter().skip(draft.entities().len()).collect())
            .unwrap_or_default();
    }

    fn preview(&self) -> Option<Session> {
        let draft = self.draft.as_ref()?;
        let setup = Setup {
            seed: 1,
            ground: draft.ground()?,
            seats: vec![Seat::default(); draft.starts().len()],
            entities: [draft.entities(), self.extras.clone()].concat(),
            population_limit: None,
            contest: Default::default(),
            reveal: Reveal::Everything,
        };
        Sim::new(draft.rules.clone(), setup).ok().map(Session::from)
    }

    fn turn_to(&mut self, session: Session, steady: bool) {
        let side = session.view().ground().side();
        let is_elsewhere = self.live.as_ref().is_none_or(|it| it.0.view().ground().side() != side);
        let mut pane =
            self.live.take().map_or_else(|| Pane::new(&session, self.home.as_deref()), |it| it.1);
        pane.turn_to(&session, steady);
        if steady && is_elsewhere {
            pane.look_at(Tile { x: side / 2, y: side / 2 }.middle(), 0.45);
        }
        self.live = Some((session, pane));
    }

    fn play(&mut self, draft: &Draft) -> Result<(), String> {
        let mut skirmish = Skirmish::default();
        (skirmish.map, skirmish.cheats) = (Some(draft.name.clone()), true);
        skirmish.seats = vec![Entrant::default(); draft.starts().len()];
        skirmish.seats[0].person = true;
        self.turn_to(
            Session::skirmish(draft.rules.clone(), &skirmish).map_err(|error| error.to_string())?,
            false,
        );
        self.playing = true;
        Ok(())
    }

    fn show_bar(&mut self, ui: &mut Ui, workspace: &Workspace, wishes: &mut Vec<Wish>) {
        let title =
            self.draft.as_ref().and_then(Draft::map).map_or("Open a stored map", |map| &map.name);
        let button = theme::named(ui.add(Button::new(title).right_text("▾")), "Stored maps");
        let chosen = pick(&button, || {
            let choice = |rules: &Rules, id: MapId, title: &str| {
                let name = rules.names().of(id).to_owned();
                Choice {
                    item: name.clone(),
                    title: title.to_owned(),
                    detail: name,
                    help: String::new(),
                }
            };
            let maps = workspace
                .rules
                .iter()
                .flat_map(|rules| rules.maps.iter().map(move |(id, map)| (rules, id, map)));
            maps.filter(|it| it.2.chart().is_some())
                .map(|(rules, id, map)| choice(rules, id, &map.name))
                .collect()
        });
        if chosen.is_some() {
            (self.name, self.rules) = (chosen, None);
        }
        if ui.add_enabled(workspace.checked.rules.is_some(), Button::new("New map")).clicked() {
            wishes.push(Wish::Open(Dialog::NewMap(Order::default())));
        }
        let play = ui.add_enabled(self.draft.is_some(), Button::new("Play"));
        if let Some(draft) = self.draft.clone().filter(|_| play.clicked()) {
            wishes.extend(self.play(&draft).err().map(|error| Wish::Tell(Err(error))));
        }
        play.on_hover_text("Play on it against the computer, saved or not.");
        self.flaw
            .iter()
            .filter(|_| self.draft.is_some())
            .for_each(|flaw| theme::line(ui, flaw, theme::BAD));
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        entry: Option<&Entry>,
        wishes: &mut Vec<Wish>,
    ) {
        let mut leaves = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::bar().show(ui, |ui| {
            ui.take_available_width();
            ui.horizontal(|ui| match self.playing {
                true => leaves = ui.button("Back to editing").clicked(),
                false => self.show_bar(ui, workspace, wishes),
            });
        });
        let Some((draft, (session, pane))) = self.draft.as_mut().zip(self.live.as_mut()) else {
            return drop(ui.centered_and_justified(|ui| {
                ui.weak("Make a new map, or open one that is stored.")
            }));
        };
        let mut manner = Manner::default();
        (manner.panels, manner.in_earnest, manner.host_clicks) =
            (self.playing, self.playing, !self.playing);
        if self.playing {
            pane.show(ui, session, manner);
            if leaves || pane.take_leave() {
                (self.playing, self.rules) = (false, None);
            }
            return ui.ctx().request_repaint();
        }
        let entity =
            entry.filter(|it| it.kind.is_some()).and_then(|it| draft.rules.find(&it.name).ok());
        let panel = egui::Panel::right("tools").default_size(200.0).size_range(160.0..=400.0);
        // Over rules with errors, the draft may no longer be what the text says.
        let is_sound = workspace.checked.rules.is_some();
        panel.show(ui, |ui| {
            ui.add_enabled_ui(is_sound, |ui| self.tools.show(ui, draft, pane, entity, wishes))
        });
        let response = theme::named(pane.show(ui, session, manner), "Map view");
        if is_sound {
            self.stale |= self.tools.work(ui, &response, draft, pane, entity, wishes);
        }
        if response.hovered() || pane.is_busy() || self.stale {
            ui.ctx().request_repaint();
        }
    }
}
