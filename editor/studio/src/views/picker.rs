//! Choosing one of many things, with a search.

use egui::{Key, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit};

use super::theme;

pub(super) struct Choice<T> {
    pub(super) item: T,
    pub(super) title: String,
    /// Tells it from others of its title, and is searched too.
    pub(super) detail: String,
    pub(super) help: String,
}

/// Opens a list under `button` when that is clicked, and gives what is chosen from it.
pub(super) fn pick<T>(button: &Response, choices: impl FnOnce() -> Vec<Choice<T>>) -> Option<T> {
    let popup =
        Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(340.0);
    let shown = popup.show(|ui| {
        let id = button.id.with("query");
        let mut query: String =
            ui.data(|data| data.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
        let search =
            TextEdit::singleline(&mut query).hint_text("Search").desired_width(f32::INFINITY);
        let search = theme::named(ui.add(search), "Search the choices");
        let entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        search.request_focus();
        let mut choices = choices();
        let height = (choices.len() as f32 * (20.0 + ui.spacing().item_spacing.y) + 2.0).min(300.0);
        choices.retain(|it| {
            theme::matches(&format!("{} {}", it.title, it.detail).to_lowercase(), &query)
        });
        choices.sort_by_key(|it| !it.title.eq_ignore_ascii_case(query.trim()));
        ui.data_mut(|data| data.insert_temp(id, query));
        let mut chosen = entered.then_some(0).filter(|_| !choices.is_empty());
        let area = ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(height)
            .max_height(height);
        area.show_rows(ui, 20.0, choices.len(), |ui, rows| {
            for (index, Choice { title, detail, help, .. }) in rows.clone().zip(&choices[rows]) {
                let row = egui::Button::new(title)
                    .right_text(RichText::new(detail).small().color(theme::FADED));
                let row =
                    theme::named(ui.add_sized([ui.available_width(), 20.0], row.truncate()), title);
                let row = if help.is_empty() { row } else { row.on_hover_text(help) };
                chosen = chosen.or(row.clicked().then_some(index));
            }
        });
        chosen.inspect(|_| ui.close()).map(|index| choices.swap_remove(index).item)
    });
    shown?.inner
}
