//! The pointer that a controller moves.

use std::sync::Arc;

use egui::{Color32, ColorImage, CursorIcon, Rect, TextureHandle, Ui, pos2, vec2};

use crate::client::Client;

/// The cursor that was last drawn, and its texture.
pub(super) type Pointer = Option<(Arc<[u8]>, TextureHandle)>;

impl Client {
    /// Draws it over all else, in place of the system's.
    pub(crate) fn show_pointer(&mut self, ui: &Ui) -> Option<()> {
        let (at, context) = (self.drawn_pointer()?, ui.ctx());
        context.set_cursor_image(None);
        context.set_cursor_icon(CursorIcon::None);
        let scale = context.pixels_per_point();
        let image = self.gallery.cursor(&self.rules, self.intent, scale)?;
        self.hud.pointer.take_if(|(known, _)| !Arc::ptr_eq(known, &image.rgba));
        let (_, texture) = self.hud.pointer.get_or_insert_with(|| {
            let pixels =
                ColorImage::from_rgba_unmultiplied(image.size.map(Into::into), &image.rgba);
            (image.rgba.clone(), context.load_texture("pointer", pixels, Default::default()))
        });
        let [hotspot, size] =
            [image.hotspot, image.size].map(|[x, y]| vec2(x.into(), y.into()) / scale);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(
            texture.id(),
            Rect::from_min_size(at - hotspot, size),
            whole,
            Color32::WHITE,
        );
        Some(())
    }
}
