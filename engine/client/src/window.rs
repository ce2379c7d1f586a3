//! The window and its event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bartizan_render::Screen;
use bartizan_runtime::{Session, Watcher};
use bartizan_sim::PlayerId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

use crate::canvas::Canvas;
use crate::client::Client;
use crate::{ClientError, hud};

/// In a narrower window everything is drawn smaller, so that the interface fits.
const ROOMY_WIDTH: f32 = 1100.0;
/// The least time between frames, where the display does not set the pace.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The match plays on at this pace while the window cannot be drawn on.
const HIDDEN_FRAME: Duration = Duration::from_millis(30);

/// Whether this machine has somewhere to open a window.
pub fn has_display() -> bool {
    let named = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_vendor = "apple"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(named)
}

/// Plays `session` from `seat` in a window, until that is closed. With a `watcher`, the match
/// follows its rules as they are saved.
///
/// Call it once, on the main thread.
pub fn play(session: Session, seat: PlayerId, watcher: Option<Watcher>) -> Result<(), ClientError> {
    let client = Client::new(&session.view(), seat);
    let mut app = App {
        session,
        client,
        watcher,
        shell: None,
        failure: None,
        last_frame: Instant::now(),
        next_frame: Instant::now(),
    };
    EventLoop::new().and_then(|events| events.run_app(&mut app)).map_err(refused)?;
    app.failure.map_or(Ok(()), Err)
}

fn refused(error: impl ToString) -> ClientError {
    ClientError::Window(error.to_string())
}

struct App {
    session: Session,
    client: Client,
    watcher: Option<Watcher>,
    shell: Option<Shell>,
    failure: Option<ClientError>,
    last_frame: Instant,
    next_frame: Instant,
}

/// What exists only while there is a window.
struct Shell {
    canvas: Canvas,
    screen: Screen,
    input: egui_winit::State,
    window: Arc<Window>,
}

impl Shell {
    fn open(events: &ActiveEventLoop, game: &str) -> Result<Self, ClientError> {
        let attributes = Window::default_attributes()
            .with_title(format!("{game} - Bartizan"))
            .with_inner_size(LogicalSize::new(1280, 720))
            .with_min_inner_size(LogicalSize::new(800, 500))
            .with_maximized(true);
        let window = Arc::new(events.create_window(attributes).map_err(refused)?);
        let screen = Screen::open(Arc::clone(&window))?;
        eprintln!("drawing with {}", screen.gpu().describe());
        let context = egui::Context::default();
        hud::install_theme(&context);
        let (scale, limit) = (window.scale_factor() as f32, screen.gpu().texture_limit() as usize);
        let input = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(limit),
        );
        Ok(Self { canvas: Canvas::new(screen.gpu(), screen.format()), screen, input, window })
    }

    fn toggle_fullscreen(&self) {
        let fills = self.window.fullscreen().is_none();
        self.window.set_fullscreen(fills.then_some(Fullscreen::Borderless(None)));
        // Not every system can confine the pointer, and the game plays without.
        self.window
            .set_cursor_grab(if fills { CursorGrabMode::Confined } else { CursorGrabMode::None })
            .ok();
    }
}

impl App {
    fn frame(&mut self) -> Result<(), ClientError> {
        let Self { session, client, shell: Some(shell), .. } = self else { return Ok(()) };
        let started = Instant::now();
        if let Some(checked) = self.watcher.as_ref().and_then(Watcher::poll) {
            client.reload(session, checked);
        }
        client.advance(session, started - std::mem::replace(&mut self.last_frame, started));

        let (view, context) = (session.view(), shell.input.egui_ctx().clone());
        let size = shell.window.inner_size();
        let width = size.to_logical::<f32>(shell.window.scale_factor()).width;
        context.set_zoom_factor((width / ROOMY_WIDTH).clamp(0.6, 1.0));
        let mut output = context
            .run_ui(shell.input.take_egui_input(&shell.window), |ui| client.frame(ui, &view));
        shell
            .input
            .handle_platform_output(&shell.window, std::mem::take(&mut output.platform_output));
        if context.input(|input| input.key_pressed(egui::Key::F11)) {
            shell.toggle_fullscreen();
        }
        let overlay = shell.canvas.prepare(&context, output);
        let mut scene = client.scene(&view, &mut shell.canvas.world, context.pixels_per_point())?;
        let shown = shell.screen.show(size.width, size.height, |target| {
            shell.canvas.paint(&mut scene, &overlay, target)
        });
        shell.canvas.release(overlay);
        self.next_frame = started + if shown { SHORTEST_FRAME } else { HIDDEN_FRAME };
        Ok(())
    }

    fn stop_on(&mut self, events: &ActiveEventLoop, outcome: Result<(), ClientError>) {
        if let Err(error) = outcome {
            self.failure = Some(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.shell.is_none() {
            let opened = Shell::open(events, &self.session.rules().game.name)
                .map(|shell| self.shell = Some(shell));
            self.stop_on(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            events.exit();
        } else if let Some(shell) = &mut self.shell {
            // Every frame is drawn anyway, so egui's wish for a repaint does not matter.
            let _ = shell.input.on_window_event(&shell.window, &event);
        }
    }

    // A hidden window is sent no redraws, so frames are driven from here.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if Instant::now() >= self.next_frame && !events.exiting() {
            let outcome = self.frame();
            self.stop_on(events, outcome);
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.shell = None;
    }
}
