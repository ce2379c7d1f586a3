//! The whole editor, apart from any window: its pages, and what comes of the wishes made in them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bartizan_client::Pane;
use bartizan_runtime::Session;
use egui::{CentralPanel, Frame, Key, KeyboardShortcut, Modifiers, Panel, RichText, Ui};

use crate::edits::EditError;
use crate::views::{Browser, Dialog, Graph, Index, MapEditor, Source, Table, Yard};
use crate::views::{Wish, form, theme};
use crate::workspace::{self, Workspace};

/// Seconds after the last key at which what has been typed is checked.
const TYPING_PAUSE: f64 = 0.3;
/// Seconds that a notice stays.
const NOTICE_TIME: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    Rules,
    Compare,
    Techs,
    Map,
}

pub(crate) struct Studio {
    pub(crate) workspace: Workspace,
    home: Option<PathBuf>,
    page: Page,
    index: Index,
    /// The full name of the object on show.
    selected: Option<String>,
    browser: Browser,
    source: Source,
    table: Table,
    graph: Graph,
    pub(crate) yard: Yard,
    pub(crate) map: MapEditor,
    dialog: Option<Dialog>,
    /// What the last thing done came to, and when.
    notice: Option<(Result<String, String>, f64)>,
    /// Whether the window has been asked to close, and whether it is to.
    closing: bool,
    pub(crate) closed: bool,
    now: f64,
    last_key: f64,
}

impl Studio {
    pub(crate) fn new(workspace: Workspace, home: Option<&Path>) -> Self {
        Self {
            workspace,
            home: home.map(Path::to_owned),
            page: Page::Rules,
            index: Index::default(),
            selected: None,
            browser: Browser::default(),
            source: Source::default(),
            table: Table::default(),
            graph: Graph::default(),
            yard: Yard::new(home),
            map: MapEditor::new(home),
            dialog: None,
            notice: None,
            closing: false,
            closed: false,
            now: 0.0,
            last_key: 0.0,
        }
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.workspace.unsaved().next().is_some() { "*" } else { "" };
        format!("{mark}{} - Bartizan editor", self.workspace.name)
    }

    pub(crate) fn panes(&mut self) -> impl Iterator<Item = (&mut Pane, &Session)> {
        self.yard.pane().into_iter().chain(self.map.pane())
    }

    pub(crate) fn ask_to_close(&mut self) {
        self.closing = true;
    }

    /// If the window has gone without anyone being asked, keeps what is unsaved in the data folder.
    pub(crate) fn rescue(&self) {
        let folder = self.home.clone().unwrap_or_else(std::env::temp_dir).join("unsaved");
        for path in self.workspace.unsaved().filter(|_| !self.closed) {
            let places = (1..1000)
                .map(|copy| folder.join(format!("{}-{copy}", self.workspace.name)).join(path));
            let free = places.into_iter().find(|place| !place.exists()).unwrap_or_default();
            match workspace::create(&free, self.workspace.text(path)) {
                Ok(()) => eprintln!("{path} was not saved; its text is in {}", free.display()),
                Err(error) => eprintln!("{path} was not saved: {error}"),
            }
        }
    }

    pub(crate) fn frame(&mut self, ui: &mut Ui) {
        let now = ui.input(|input| input.time);
        let elapsed =
            Duration::from_secs_f64((now - std::mem::replace(&mut self.now, now)).clamp(0.0, 1.0));
        self.workspace.poll();
        if !self.workspace.is_settled() && now - self.last_key > TYPING_PAUSE {
            self.workspace.settle();
        }
        self.follow(elapsed);
        // A field gives up what was typed into it as it loses the focus, so these come after.
        let (mut wishes, commands) = (Vec::new(), self.shortcuts(ui));
        Panel::top("bar").frame(theme::bar()).show(ui, |ui| self.show_bar(ui, &mut wishes));
        self.show_conflicts(ui, &mut wishes);
        self.show_page(ui, &mut wishes);
        if self
            .dialog
            .as_mut()
            .is_some_and(|dialog| !dialog.show(ui.ctx(), &self.workspace, &mut wishes))
        {
            self.dialog = None;
        }
        wishes.extend(commands);
        if !wishes.is_empty() || !self.workspace.is_settled() {
            ui.ctx().request_repaint();
        }
        for wish in wishes {
            match self.grant(wish) {
                Ok(None) => {}
                outcome => self.notice = outcome.transpose().map(|outcome| (outcome, now)),
            }
        }
    }

    /// Has everything that follows from the rules catch up with them.
    fn follow(&mut self, elapsed: Duration) {
        self.yard.follow(
            &self.workspace,
            if self.page == Page::Rules { elapsed } else { Duration::ZERO },
        );
        if self.page == Page::Map {
            self.map.follow(&self.workspace, elapsed);
        }
        if self.index.revision != self.workspace.revision {
            self.index = Index::of(&self.workspace, self.yard.rules());
        }
        if self.selected.is_none()
            && let Some(first) = self.index.first()
        {
            self.select(first.to_owned());
        }
    }

    fn shortcuts(&mut self, ui: &Ui) -> Vec<Wish> {
        let field = ui.memory(|memory| memory.focused()).filter(|&id| id != Source::id());
        let pressed = |modifiers, key| {
            let shortcut = KeyboardShortcut::new(Modifiers::COMMAND | modifiers, key);
            ui.input_mut(|input| input.consume_shortcut(&shortcut))
        };
        let mut wishes = Vec::new();
        // A field that is being typed in has a history of its own.
        if field.is_none()
            && (pressed(Modifiers::SHIFT, Key::Z) || pressed(Modifiers::NONE, Key::Y))
        {
            wishes.push(Wish::Redo);
        } else if field.is_none() && pressed(Modifiers::NONE, Key::Z) {
            wishes.push(Wish::Undo);
        }
        if pressed(Modifiers::NONE, Key::F) {
            ui.memory_mut(|memory| memory.request_focus(Browser::search_id()));
        }
        let saving = pressed(Modifiers::NONE, Key::S).then_some(Wish::Save);
        let closing = std::mem::take(&mut self.closing) || pressed(Modifiers::NONE, Key::Q);
        if let Some(field) = field.filter(|_| saving.is_some() || closing) {
            ui.memory_mut(|memory| memory.surrender_focus(field));
        }
        wishes.into_iter().chain(saving).chain(closing.then_some(Wish::AskToClose)).collect()
    }

    fn show_bar(&mut self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        ui.horizontal(|ui| {
            let name = RichText::new(&self.workspace.name).heading().color(theme::BRASS);
            ui.label(name).on_hover_text(self.workspace.folder.display().to_string());
            ui.add_space(10.0);
            let pages = [
                (Page::Rules, "Rules"),
                (Page::Compare, "Compare"),
                (Page::Techs, "Tech graph"),
                (Page::Map, "Map"),
            ];
            pages
                .into_iter()
                .for_each(|(page, title)| _ = ui.selectable_value(&mut self.page, page, title));
            ui.separator();
            let unsaved = Vec::from_iter(self.workspace.unsaved()).join(", ");
            for (title, possible, help, wish) in [
                ("Undo", self.workspace.can_undo(), "Ctrl+Z".to_owned(), Wish::Undo),
                ("Redo", self.workspace.can_redo(), "Ctrl+Y".to_owned(), Wish::Redo),
                ("Save", !unsaved.is_empty(), format!("Ctrl+S: {unsaved}"), Wish::Save),
            ] {
                let button = ui.add_enabled(possible, egui::Button::new(title)).on_hover_text(help);
                wishes.extend(button.clicked().then_some(wish));
            }
            ui.separator();
            let mut errors = self
                .workspace
                .diagnostics()
                .filter(|it| it.severity == bartizan_rules::Severity::Error);
            if let Some(first) = errors.next() {
                let count = theme::counted(1 + errors.count(), "error");
                let text = RichText::new(format!("{count}: the last sound rules play on"))
                    .color(theme::BAD);
                wishes.extend(ui.link(text).clicked().then(|| Wish::Reveal(first.place.clone())));
            }
            match self.notice.as_ref().filter(|(_, since)| self.now - since < NOTICE_TIME) {
                Some((Ok(text), _)) => theme::line(ui, text, theme::GOOD),
                Some((Err(text), _)) => theme::line(ui, text, theme::BAD),
                None => {}
            }
        });
    }

    fn show_conflicts(&self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        let Some(path) = self.workspace.conflicts().next() else { return };
        Panel::top("conflict").frame(theme::bar().fill(theme::ALARM)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.strong(format!(
                    "{path} has changed outside the editor, and has unsaved edits here."
                ));
                for (title, mine) in [("Keep my text", true), ("Take the file's", false)] {
                    wishes.extend(
                        ui.button(title).clicked().then(|| Wish::Resolve(path.to_owned(), mine)),
                    );
                }
            })
        });
    }

    fn show_page(&mut self, ui: &mut Ui, wishes: &mut Vec<Wish>) {
        let Self { workspace, index, yard, browser, .. } = self;
        let (selected, width, height) =
            (self.selected.as_deref(), ui.available_width(), ui.available_height());
        let side = |panel: Panel, usual: f32| {
            panel.default_size(usual.min(width * 0.3)).size_range(160.0..=width * 0.45)
        };
        if matches!(self.page, Page::Rules | Page::Map)
            && !(self.page == Page::Map && self.map.is_playing())
        {
            side(Panel::left("browser"), 230.0)
                .show(ui, |ui| browser.show(ui, index, yard, selected, wishes));
        }
        let form = match self.page {
            Page::Rules => Some(Panel::left("form")),
            Page::Compare | Page::Techs => Some(Panel::right("form beside")),
            Page::Map => None,
        };
        if let Some(panel) = form {
            let entry = selected.and_then(|name| index.find(name));
            side(panel, 440.0).show(ui, |ui| form::show(ui, workspace, entry, yard, wishes));
        }
        if self.page == Page::Rules {
            let panel = Panel::bottom("source").resizable(true).default_size(height * 0.34);
            panel
                .size_range(80.0..=height * 0.85)
                .show(ui, |ui| self.source.show(ui, workspace, wishes));
        }
        let entity = selected.and_then(|name| index.find(name));
        let frame = Frame::NONE.fill(ui.visuals().panel_fill);
        CentralPanel::no_frame().frame(frame).show(ui, |ui| match self.page {
            Page::Rules => yard.show(ui, workspace, entity, wishes),
            Page::Compare => self.table.show(ui, yard, selected, wishes),
            Page::Techs => self.graph.show(ui, yard, selected, wishes),
            Page::Map => self.map.show(ui, workspace, entity, wishes),
        });
    }

    fn select(&mut self, name: String) {
        let db = self.workspace.objects.database();
        if let Some(object) = db.find(&name) {
            self.source.reveal(db.place(db.span(object)));
        }
        self.selected = Some(name);
    }

    /// Does some edits as one step, and shows the source where they went.
    fn change<T>(
        &mut self,
        work: impl FnOnce(&mut Workspace) -> Result<T, EditError>,
    ) -> Result<T, String> {
        let outcome = self.workspace.change(work).map_err(|error| error.to_string())?;
        self.workspace.last_change().into_iter().for_each(|place| self.source.reveal(place));
        Ok(outcome)
    }

    fn save(&mut self) -> Result<Option<String>, String> {
        let unsaved = Vec::from_iter(self.workspace.unsaved()).join(", ");
        self.workspace.save().map_err(|error| error.to_string())?;
        Ok((!unsaved.is_empty()).then(|| format!("Saved {unsaved}")))
    }

    /// Gives what there is to say about it.
    fn grant(&mut self, wish: Wish) -> Result<Option<String>, String> {
        match wish {
            Wish::Select(name) => self.select(name),
            Wish::Reveal(place) => {
                self.source.reveal(place);
                self.page = Page::Rules;
            }
            Wish::Edit(address, member, edit) => {
                self.change(|it| it.edit(&address, &member, &edit))?
            }
            Wish::AddPart { holder, base, patch } => {
                _ = self.change(|it| it.add_part(&holder, &base, patch))?
            }
            Wish::RemovePart(address) => self.change(|it| it.remove_part(&address))?,
            Wish::Derive { base, title } => {
                let name = self.change(|it| it.derive(&base, &title))?;
                self.select(name);
            }
            Wish::Type { path, text } => {
                self.workspace.type_into(&path, &text);
                self.last_key = self.now;
            }
            Wish::Undo => self.workspace.undo(),
            Wish::Redo => self.workspace.redo(),
            Wish::Save => return self.save(),
            Wish::Resolve(path, mine) => self.workspace.resolve(&path, mine),
            Wish::Open(dialog) => self.dialog = Some(dialog),
            Wish::SaveTest(title) => return self.yard.save_test(&self.workspace, &title).map(Some),
            Wish::NewMap(order) => self.map.create(&mut self.workspace, &order)?,
            Wish::Chart(draft) => {
                self.map.forget_stroke();
                self.change(|it| draft.write(it))?;
            }
            Wish::Tell(outcome) => return outcome.map(Some),
            Wish::AskToClose if self.workspace.unsaved().next().is_some() => {
                self.dialog = Some(Dialog::Close)
            }
            Wish::AskToClose | Wish::Close { saving: false } => self.closed = true,
            Wish::Close { saving: true } => self.closed = self.save().map(|_| true)?,
        }
        Ok(None)
    }
}
