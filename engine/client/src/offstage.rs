//! The client with no window: for pictures, tests and benchmarks.

use bartizan_render::{Gpu, Offscreen};
use bartizan_sim::View;

use crate::canvas::Canvas;
use crate::client::Client;
use crate::{ClientError, hud};

pub(crate) struct Offstage {
    pub(crate) gpu: Gpu,
    pub(crate) target: Offscreen,
    canvas: Canvas,
    pub(crate) context: egui::Context,
    window: egui::Rect,
}

impl Offstage {
    pub(crate) fn new(gpu: Gpu, [width, height]: [u32; 2]) -> Result<Self, ClientError> {
        let context = egui::Context::default();
        hud::theme::install(&context);
        let window =
            egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(width as f32, height as f32));
        let (target, canvas) =
            (Offscreen::new(&gpu, width, height)?, Canvas::new(&gpu, Offscreen::FORMAT));
        Ok(Self { gpu, target, canvas, context, window })
    }

    /// One frame at the real time `now`. If it is `drawn`, this gives the number of draw calls.
    pub(crate) fn frame(
        &mut self,
        client: &mut Client,
        view: &View<'_>,
        now: f64,
        drawn: bool,
    ) -> Result<usize, ClientError> {
        let input = egui::RawInput {
            screen_rect: Some(self.window),
            time: Some(now),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| client.frame(ui, view));
        let (overlay, mut calls) = (self.canvas.prepare(&self.context, output), 0);
        if drawn {
            let scene = client.scene(view, &mut self.canvas.world, 1.0)?;
            calls =
                self.gpu.submit(|it| self.canvas.paint(it, scene, &overlay, &self.target.view()));
        }
        self.canvas.release(overlay);
        Ok(calls)
    }

    /// Draws a frame in which nothing is still on its way.
    pub(crate) fn draw_complete(
        &mut self,
        client: &mut Client,
        view: &View<'_>,
    ) -> Result<(), ClientError> {
        // Each frame asks for the art that the next shows.
        loop {
            self.frame(client, view, client.now, false)?;
            if !client.gallery.library.is_baking()
                && client.gallery.album.is_complete()
                && client.hud.is_complete()
            {
                break;
            }
            client.gallery.library.finish();
        }
        client.world.terrain.finish();
        self.frame(client, view, client.now, true).map(drop)
    }

    pub(crate) fn wait(&self) {
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }
}
