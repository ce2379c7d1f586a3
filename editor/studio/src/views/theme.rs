//! The editor's look, and its smallest widgets.

use std::sync::Arc;

use egui::{
    Color32, FontData, FontFamily, FontId, Frame, Margin, Response, RichText, TextStyle, Ui,
};

pub(crate) const INK: Color32 = Color32::from_rgb(228, 224, 214);
pub(crate) const FADED: Color32 = Color32::from_rgb(146, 144, 140);
pub(crate) const BRASS: Color32 = Color32::from_rgb(232, 190, 102);
pub(crate) const GOOD: Color32 = Color32::from_rgb(146, 208, 122);
pub(crate) const BAD: Color32 = Color32::from_rgb(255, 126, 108);
pub(crate) const BLUE: Color32 = Color32::from_rgb(128, 182, 236);
pub(crate) const ALARM: Color32 = Color32::from_rgb(104, 48, 36);
pub(crate) const CHOSEN: Color32 = Color32::from_rgb(98, 76, 34);
pub(crate) const RAISED: Color32 = Color32::from_rgb(43, 44, 49);

pub(crate) fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    let font = FontData::from_static(dejavu::sans_condensed::regular());
    fonts.font_data.insert("plain".into(), Arc::new(font));
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "plain".into());
    fonts.families.entry(FontFamily::Monospace).or_default().push("plain".into());
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes = [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Small, 11.5),
            (TextStyle::Heading, 18.0),
        ];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(13.0));
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        (style.spacing.item_spacing, style.spacing.button_padding) =
            (egui::vec2(6.0, 4.0), egui::vec2(7.0, 2.0));
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) =
            (Color32::from_rgb(32, 33, 37), Color32::from_rgb(38, 39, 44));
        (visuals.extreme_bg_color, visuals.faint_bg_color) =
            (Color32::from_rgb(20, 21, 24), RAISED);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) =
            (CHOSEN, Color32::from_rgb(255, 228, 168));
        (
            visuals.widgets.noninteractive.fg_stroke.color,
            visuals.widgets.inactive.fg_stroke.color,
        ) = (INK, INK);
        visuals.hyperlink_color = BLUE;
    });
}

/// The frame of a row of tools.
pub(crate) fn bar() -> Frame {
    Frame::NONE.fill(RAISED).inner_margin(Margin::symmetric(10, 6))
}

/// Text that keeps to one line, and shows whole under the pointer.
pub(crate) fn line(ui: &mut Ui, text: &str, colour: Color32) {
    ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate());
}

/// A button that is only a sign. `name` is its tooltip, and what a screen reader calls it.
pub(crate) fn sign(ui: &mut Ui, sign: &str, name: &str) -> bool {
    let button =
        egui::Button::new(RichText::new(sign).color(FADED)).frame_when_inactive(false).small();
    named(ui.add(button).on_hover_text(name), name).clicked()
}

/// Gives a widget the name that a screen reader calls it by.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether `text`, which is in lower case, has every word of `query`.
pub(crate) fn matches(text: &str, query: &str) -> bool {
    query.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
}
