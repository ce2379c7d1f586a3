//! What exists only while there is a window, and the way between its pixels and the frame's.

use std::pin::Pin;
use std::sync::Arc;

use bartizan_platform::log;
use bartizan_render::{Fit, Framing, Letterbox, Screen};
use egui::{Event, RawInput};
use glam::{UVec2, Vec2};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Fullscreen, Window};

use super::{refused, system};
use crate::canvas::Canvas;
use crate::convert::{point, pos};
use crate::front::Front;
use crate::{ClientError, hud};

const TITLE: &str = "Bartizan";

pub(super) type Opening = Pin<Box<dyn Future<Output = Result<Shell, ClientError>>>>;

pub(super) struct Shell {
    canvas: Canvas,
    letterbox: Letterbox,
    screen: Screen,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    /// Whether it has been asked to fill the screen, and whether it has the pointer too.
    fills: bool,
    confines: bool,
    /// Where the picture was in the last frame.
    fit: Option<Fit>,
}

impl Shell {
    /// Makes the window. In a browser, the device to draw on it comes some frames later.
    pub(super) fn open(
        events: &ActiveEventLoop,
        frame: Framing,
        vsync: bool,
    ) -> Result<Opening, ClientError> {
        let attributes = system::attributes().with_title(TITLE);
        let sized = || attributes.clone().with_min_inner_size(PhysicalSize::new(320, 320));
        let attributes = match frame {
            _ if system::IS_FRAMED => attributes,
            Framing::Native => {
                sized().with_inner_size(LogicalSize::new(1280, 720)).with_maximized(true)
            }
            Framing::Fixed(width, height) => {
                sized().with_inner_size(PhysicalSize::new(width, height))
            }
            Framing::Wide(height) => {
                sized().with_inner_size(PhysicalSize::new(height * 16 / 9, height))
            }
        };
        let window = Arc::new(events.create_window(attributes).map_err(refused)?);
        Ok(Box::pin(Self::equip(window, vsync)))
    }

    async fn equip(window: Arc<Window>, vsync: bool) -> Result<Self, ClientError> {
        let screen = Screen::open_later(Arc::clone(&window), vsync).await?;
        let (gpu, format, context) = (screen.gpu(), screen.format(), egui::Context::default());
        log!("drawing with {}", gpu.describe());
        hud::theme::install(&context);
        let (scale, limit) = (window.scale_factor() as f32, gpu.texture_limit() as usize);
        let root = egui::ViewportId::ROOT;
        let input = egui_winit::State::new(context, root, &window, Some(scale), None, Some(limit));
        Ok(Self {
            canvas: Canvas::new(gpu, format),
            letterbox: Letterbox::new(gpu, format),
            input,
            screen,
            window,
            title: TITLE.to_owned(),
            fills: false,
            confines: false,
            fit: None,
        })
    }

    pub(super) fn suspend(&mut self) {
        self.screen.suspend();
    }

    pub(super) fn ask_for_frame(&self) {
        self.window.request_redraw();
    }

    pub(super) fn is_pressed(&self) -> bool {
        self.input.egui_ctx().input(|input| input.pointer.any_down())
    }

    pub(super) fn hear(&mut self, event: &WindowEvent) {
        // Every frame is drawn anyway, so egui's wish for a repaint does not matter.
        let _ = self.input.on_window_event(&self.window, event);
        if let WindowEvent::CursorMoved { position, .. } = event
            && let Some(fit) = self.fit.filter(|_| self.confines)
        {
            let at = Vec2::new(position.x as f32, position.y as f32);
            let inside = fit.confine(at);
            if inside.distance(at) > 1.5 {
                self.window.set_cursor_position(PhysicalPosition::new(inside.x, inside.y)).ok();
            }
        }
    }

    /// Fills the screen or stops doing so. The pointer is let go while another window has the focus.
    fn fill_screen(&mut self, fills: bool) {
        if std::mem::replace(&mut self.fills, fills) != fills {
            self.window.set_fullscreen(fills.then_some(Fullscreen::Borderless(None)));
        }
        let confines = fills && self.window.has_focus();
        if std::mem::replace(&mut self.confines, confines) != confines {
            // Not every system can confine the pointer, and the game plays without.
            self.window
                .set_cursor_grab(if confines {
                    CursorGrabMode::Confined
                } else {
                    CursorGrabMode::None
                })
                .ok();
        }
    }

    /// Reads the input, and shows one frame if the window can be drawn on.
    pub(super) fn frame(
        &mut self,
        events: &ActiveEventLoop,
        front: &mut Front,
    ) -> Result<bool, ClientError> {
        let client = &front.client;
        let game = &client.rules.game.name;
        let title = if front.is_in_menu() { TITLE.to_owned() } else { format!("{game} - {TITLE}") };
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.fill_screen(client.settings.fullscreen);
        // Unless a line is being typed, Ctrl with C, V or X, and Shift with Delete, are keys like the rest.
        self.input.set_clipboard_shortcuts(client.hud.keyboard.has_line());
        let (size, limit) = (system::surface_size(&self.window), self.screen.gpu().texture_limit());
        let (window, native) =
            (UVec2::new(size.width, size.height), self.window.scale_factor() as f32);
        let framing = client.settings.frame;
        // A minimised window may have no size, and keeps the picture that it had.
        let fit = self
            .fit
            .filter(|_| window.min_element() == 0)
            .unwrap_or_else(|| framing.fit(window, limit));
        self.fit = Some(fit);
        let wanted =
            client.settings.scale.factor() * if framing == Framing::Native { native } else { 1.0 };
        let room = point(client.devices.least_room().to_pos2());
        let scale = wanted.min((fit.frame.as_vec2() / room).min_element()).max(0.3);
        let mut input = in_frame(self.input.take_egui_input(&self.window), fit, native, scale);
        front.translate(&mut input);

        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(input, |ui| front.frame(ui));
        let platform = std::mem::take(&mut output.platform_output);
        self.input.handle_platform_output_with_event_loop(&self.window, events, platform);
        let overlay = self.canvas.prepare(&context, output);
        let mut shown = false;
        if self.window.is_minimized() != Some(true) {
            let (client, session) = front.parts();
            let scene = client.scene(
                &session.view(),
                &mut self.canvas.world,
                context.pixels_per_point(),
            )?;
            // A surface cannot pass the device's limit, so the system is left to stretch one that would.
            let surface = Framing::Native.fit(window, limit).frame.min(window);
            let fit = if surface == window { fit } else { framing.fit(surface, limit) };
            let gpu = self.screen.gpu().clone();
            let draw =
                |encoder: &mut _, frame: &_| _ = self.canvas.paint(encoder, scene, &overlay, frame);
            shown = self.screen.show(surface.x, surface.y, |target| {
                gpu.submit(|encoder| self.letterbox.show(encoder, fit, target, draw));
            });
        }
        self.canvas.release(overlay);
        Ok(shown)
    }
}

/// Rewrites input from the window's points, of `native` pixels, to the frame's, of `scale` pixels.
fn in_frame(mut input: RawInput, fit: Fit, native: f32, scale: f32) -> RawInput {
    input.screen_rect =
        Some(egui::Rect::from_min_max(egui::Pos2::ZERO, pos(fit.frame.as_vec2() / scale)));
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
    input.safe_area_insets.iter_mut().for_each(|insets| insets.0 *= native / scale);
    for event in &mut input.events {
        if let Event::PointerMoved(at)
        | Event::PointerButton { pos: at, .. }
        | Event::Touch { pos: at, .. } = event
        {
            *at = pos(fit.to_frame(point(*at) * native) / scale);
        }
    }
    input
}
