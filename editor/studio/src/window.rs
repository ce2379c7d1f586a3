//! The editor's window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bartizan_client::ClientError;
use bartizan_render::{Framing, Screen, begin_pass};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::studio::Studio;

/// The least and the most time between frames. Even an idle editor looks for files saved outside.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
const LONGEST_FRAME: Duration = Duration::from_millis(250);

struct Shell {
    renderer: egui_wgpu::Renderer,
    screen: Screen,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
}

struct App {
    studio: Studio,
    shell: Option<Shell>,
    failure: Option<ClientError>,
    last_frame: Instant,
    next_frame: Instant,
}

fn refused(error: impl ToString) -> ClientError {
    ClientError::Window(error.to_string())
}

pub(crate) fn run(studio: Studio) -> Result<(), ClientError> {
    let now = Instant::now();
    let mut app = App { studio, shell: None, failure: None, last_frame: now, next_frame: now };
    EventLoop::new().and_then(|events| events.run_app(&mut app)).map_err(refused)?;
    app.studio.rescue();
    app.failure.map_or(Ok(()), Err)
}

impl Shell {
    fn open(events: &ActiveEventLoop) -> Result<Self, ClientError> {
        let attributes = Window::default_attributes()
            .with_inner_size(LogicalSize::new(1600, 900))
            .with_min_inner_size(LogicalSize::new(800, 500))
            .with_maximized(true);
        let window = Arc::new(events.create_window(attributes).map_err(refused)?);
        let screen = Screen::open(Arc::clone(&window), true)?;
        let (gpu, context) = (screen.gpu(), egui::Context::default());
        eprintln!("drawing with {}", gpu.describe());
        crate::views::theme::install(&context);
        let (scale, limit) = (window.scale_factor() as f32, gpu.texture_limit() as usize);
        let root = egui::ViewportId::ROOT;
        let input = egui_winit::State::new(context, root, &window, Some(scale), None, Some(limit));
        let renderer = egui_wgpu::Renderer::new(&gpu.device, screen.format(), Default::default());
        Ok(Self { renderer, screen, input, window, title: String::new() })
    }

    /// Shows one frame, and says how soon the next is wanted.
    fn frame(
        &mut self,
        events: &ActiveEventLoop,
        studio: &mut Studio,
    ) -> Result<Duration, ClientError> {
        let (context, gpu) = (self.input.egui_ctx().clone(), self.screen.gpu().clone());
        let mut output =
            context.run_ui(self.input.take_egui_input(&self.window), |ui| studio.frame(ui));
        let platform = std::mem::take(&mut output.platform_output);
        self.input.handle_platform_output_with_event_loop(&self.window, events, platform);
        if self.title != studio.title() {
            self.title = studio.title();
            self.window.set_title(&self.title);
        }
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|it| self.renderer.update_texture(&gpu.device, &gpu.queue, id, it));
        }
        let spent: Vec<_> = output.textures_delta.free.drain().collect();
        for (pane, session) in studio.panes() {
            pane.paint(&gpu, &mut self.renderer, session)?;
        }
        let size = self.window.inner_size();
        // A surface cannot pass the device's limit, so the system is left to stretch one that would.
        let window = [size.width, size.height].into();
        let size = Framing::Native.fit(window, gpu.texture_limit()).frame.min(window);
        let pixels_per_point = output.pixels_per_point * size.x as f32 / window.x.max(1) as f32;
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point };
        let triangles = context.tessellate(output.shapes, output.pixels_per_point);
        self.screen.show(size.x, size.y, |target| {
            gpu.submit(|encoder| {
                self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &triangles, &screen);
                let mut pass =
                    begin_pass(encoder, target, None, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
                self.renderer.render(&mut pass, &triangles, &screen);
            });
        });
        spent.iter().for_each(|id| self.renderer.free_texture(id));
        let delays = output.viewport_output.values().map(|viewport| viewport.repaint_delay);
        Ok(delays.fold(LONGEST_FRAME, Duration::min).max(SHORTEST_FRAME))
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.shell.is_none() {
            self.shell = Shell::open(events).map_err(|error| self.failure = Some(error)).ok();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.studio.ask_to_close(),
            WindowEvent::Destroyed => events.exit(),
            _ => self
                .shell
                .iter_mut()
                .for_each(|it| _ = it.input.on_window_event(&it.window, &event)),
        }
        self.next_frame = self.next_frame.min(self.last_frame + SHORTEST_FRAME);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if let Some(shell) =
            self.shell.as_mut().filter(|_| now >= self.next_frame && !events.exiting())
        {
            match shell.frame(events, &mut self.studio) {
                Ok(delay) => (self.last_frame, self.next_frame) = (now, now + delay),
                Err(error) => self.failure = Some(error),
            }
        }
        if self.failure.is_some() || self.studio.closed {
            events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.shell = None;
    }
}
