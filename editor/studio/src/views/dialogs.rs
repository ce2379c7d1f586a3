//! The questions that must be answered before anything else.

use egui::{Button, Id, Key, Modal, TextEdit, Ui};

use super::map::Order;
use super::{Wish, theme};
use crate::workspace::Workspace;

pub(crate) enum Dialog {
    Close,
    Derive { base: String, title: String },
    Test { title: String },
    NewMap(Order),
}

/// A line for a name, which has the focus unless something else does.
fn ask_name(ui: &mut Ui, title: &mut String, hint: &'static str) {
    let field =
        TextEdit::singleline(title).hint_text(hint).char_limit(200).desired_width(f32::INFINITY);
    let field = theme::named(ui.add(field), "Name");
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
}

/// Returns whether what was named is asked for.
fn confirm(ui: &mut Ui, verb: &str, title: &str) -> bool {
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let is_named = !title.trim().is_empty();
    let buttons = ui.horizontal(|ui| {
        let clicked = ui.add_enabled(is_named, Button::new(verb)).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        clicked
    });
    is_named && (buttons.inner || entered)
}

impl Dialog {
    /// Returns whether it stays open.
    pub(crate) fn show(
        &mut self,
        context: &egui::Context,
        workspace: &Workspace,
        wishes: &mut Vec<Wish>,
    ) -> bool {
        let shown = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(400.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.ask(ui, workspace)
        });
        let stays = !shown.should_close() && shown.inner.is_none();
        wishes.extend(shown.inner);
        stays
    }

    fn ask(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Wish> {
        match self {
            Self::Close => {
                ui.heading("Save before closing?");
                ui.label(format!(
                    "There are unsaved edits in {}.",
                    Vec::from_iter(workspace.unsaved()).join(", ")
                ));
                let buttons = ui.horizontal(|ui| {
                    let [saving, dropping, staying] = ["Save and close", "Discard them", "Cancel"]
                        .map(|it| ui.button(it).clicked());
                    staying.then(|| ui.close());
                    (saving || dropping).then_some(Wish::Close { saving })
                });
                buttons.inner
            }
            Self::Derive { base, title } => {
                ui.heading("A new object");
                ui.label(format!("It inherits everything from {base}."));
                ask_name(ui, title, "Its name");
                confirm(ui, "Create", title)
                    .then(|| Wish::Derive { base: base.clone(), title: title.trim().to_owned() })
            }
            Self::Test { title } => {
                ui.heading("Save the sandbox as a rule test");
                ui.label("The test does all that has been done here, and expects what that comes to under the rules as they are now.");
                ask_name(ui, title, "What it shows");
                confirm(ui, "Write the test", title)
                    .then(|| Wish::SaveTest(title.trim().to_owned()))
            }
            Self::NewMap(order) => {
                ui.heading("A new map");
                ask_name(ui, &mut order.title, "Its name");
                order.show(ui, workspace.rules.as_ref()?);
                confirm(ui, "Create", &order.title).then(|| Wish::NewMap(order.clone()))
            }
        }
    }
}
