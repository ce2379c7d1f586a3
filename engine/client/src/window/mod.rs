//! The window's event loop.

mod pads;
mod shell;
pub(crate) mod system;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bartizan_art::Library;
use bartizan_platform::{Instant, buzz, deliver, fs, log};
use bartizan_render::Framing;
use bartizan_rules::Rules;
use bartizan_runtime::write_whole;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use self::pads::Pads;
use self::shell::{Opening, Shell};
use crate::ClientError;
use crate::front::{Entrance, Fixture, Front};
use crate::menu::{Games, Memory};
use crate::settings::{Settings, SettingsFile};
use crate::sound::Speaker;

/// The least time between frames, where the display should set the pace and does not.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// The match plays on at this pace while the window cannot be drawn on.
const HIDDEN_FRAME: Duration = Duration::from_millis(30);

/// Where the system sets the pace, a frame is played unasked after this long.
const LATEST_FRAME: Duration = Duration::from_millis(200);

/// Makes what the user has brought ready to play. Gives the packs that are new or chosen by that.
pub type Import = fn(&Path) -> Result<Vec<PathBuf>, String>;

/// How to show the window. What is set here outweighs the player's settings, and is not saved with them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The folder for settings, saves and replays. With none, none is kept.
    pub home: Option<PathBuf>,
    /// The folder for baked art. With none, it is baked at every start.
    pub cache: Option<PathBuf>,
    /// What is done with a file or a folder that is dropped on the window.
    pub import: Option<Import>,
    /// A folder that is imported, if it is there, each time that the game comes to the screen.
    pub inbox: Option<PathBuf>,
    /// The activity to run in.
    #[cfg(target_os = "android")]
    pub android: Option<system::AndroidApp>,
    /// Where the first match is recorded.
    pub record: Option<PathBuf>,
    /// The size of the picture.
    pub frame: Option<Framing>,
    /// Whether to start by filling the screen.
    pub fullscreen: bool,
    /// Whether frames are shown as soon as they are drawn, without waiting for the display.
    pub no_vsync: bool,
    /// Whether to lay the interface out for fingers before any is seen.
    pub touch: bool,
}

/// Opens a window at the main menu, until that is closed.
///
/// Call it, or [`play`], once and on the main thread.
pub fn menu(games: Games, options: Options) -> Result<(), ClientError> {
    open(games, None, None, options)
}

/// The same, but it begins in a match. `rules` are those of the packs that `games` gives, and the
/// match follows those as they are saved.
pub fn play(
    games: Games,
    rules: Arc<Rules>,
    fixture: Fixture,
    options: Options,
) -> Result<(), ClientError> {
    open(games, Some((rules, fixture)), None, options)
}

/// The same, but it begins with a match that is already set up.
pub fn enter(games: Games, entrance: Entrance, options: Options) -> Result<(), ClientError> {
    open(games, None, Some(entrance), options)
}

fn open(
    games: Games,
    start: Option<(Arc<Rules>, Fixture)>,
    entrance: Option<Entrance>,
    options: Options,
) -> Result<(), ClientError> {
    let (file, stored, warnings) = match options.home.as_deref().map(SettingsFile::open) {
        Some((file, settings, warnings)) => (Some(file), settings, warnings),
        None => Default::default(),
    };
    let (memory, forgotten) = options.home.as_deref().map(Memory::open).unwrap_or_default();
    let mut front = Front::new(games, start, stored.clone(), memory, &options)?;
    entrance.into_iter().for_each(|entrance| front.enter(entrance));
    let client = &mut front.client;
    client.settings.frame = options.frame.unwrap_or(stored.frame);
    client.settings.fullscreen |= options.fullscreen;
    warnings.into_iter().chain(forgotten).for_each(|warning| client.warn(warning));
    if let Some(cache) = &options.cache {
        client.gallery.library = Library::cached_in(cache.join("art"));
    }
    let events = system::events(&options).map_err(refused)?;
    let app = App {
        speaker: Speaker::start(&client.rules),
        pads: Pads::open(),
        front,
        options,
        file,
        stored,
        opening: None,
        shell: None,
        asleep: false,
        failure: None,
        last_frame: Instant::now(),
        next_frame: Instant::now(),
    };
    let Some(app) = system::run(events, app).map_err(refused)? else { return Ok(()) };
    app.list_untranslated();
    app.failure.map_or(Ok(()), Err)
}

fn refused(error: impl ToString) -> ClientError {
    ClientError::Window(error.to_string())
}

struct App {
    front: Front,
    options: Options,
    speaker: Speaker,
    pads: Pads,
    file: Option<SettingsFile>,
    /// The settings as they were at the start, without the options.
    stored: Settings,
    opening: Option<Opening>,
    shell: Option<Shell>,
    /// Whether the system has taken it off the screen, and allows no drawing.
    asleep: bool,
    failure: Option<ClientError>,
    last_frame: Instant,
    next_frame: Instant,
}

impl App {
    fn frame(&mut self, events: &ActiveEventLoop) -> Result<(), ClientError> {
        let started = Instant::now();
        self.next_frame = started + HIDDEN_FRAME;
        if let Some(opening) = &mut self.opening
            && let Poll::Ready(shell) =
                opening.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.opening = None;
            self.shell = Some(shell?);
        }
        let Self { front, shell: Some(shell), .. } = self else { return Ok(()) };
        front.advance(started - std::mem::replace(&mut self.last_frame, started));
        self.pads.poll(&mut front.client.devices);
        let (shown, client) = (!self.asleep && shell.frame(events, front)?, &mut front.client);
        if client.devices.take_buzz() {
            self.pads.rumble();
            buzz();
        }

        let Settings { effects, voices, music, .. } = client.settings;
        self.speaker.play(
            &client.rules,
            [effects, voices, music].map(|it| if self.asleep { 0.0 } else { it.factor() }),
            client.noises.take(),
        );
        self.speaker.warnings.try_iter().for_each(|warning| client.warn(warning));
        self.next_frame = match (shown, self.options.no_vsync) {
            (false, _) => started + HIDDEN_FRAME,
            (true, _) if system::SETS_THE_PACE => {
                shell.ask_for_frame();
                Instant::now() + LATEST_FRAME
            }
            (true, false) => started + SHORTEST_FRAME,
            (true, true) => started,
        };
        // A slider is saved when it is let go.
        if !shell.is_pressed() {
            self.save_settings();
        }
        Ok(())
    }

    fn save_settings(&mut self) {
        let Self { front: Front { client, .. }, options, stored, .. } = self;
        let mut settings = client.settings.clone();
        options.frame.take_if(|frame| *frame != settings.frame);
        options.fullscreen &= settings.fullscreen;
        settings.frame = options.frame.map_or(settings.frame, |_| stored.frame);
        settings.fullscreen &= stored.fullscreen || !options.fullscreen;
        if let Some(Err(cause)) = self.file.as_mut().map(|file| file.keep(&settings)) {
            client.warn(cause);
        }
    }

    fn list_untranslated(&self) {
        let Some((home, rules)) =
            self.options.home.as_ref().zip(self.front.client.words.untranslated())
        else {
            return;
        };
        let path = home.join("untranslated.nyan");
        if write_whole(&path, rules.as_bytes()).is_ok() {
            log!("The phrases that were shown untranslated are listed in {}", path.display());
        }
    }

    fn stop_on(&mut self, events: &ActiveEventLoop, outcome: Result<(), ClientError>) {
        // Only a desktop's command is still there to be told.
        outcome
            .as_ref()
            .err()
            .filter(|_| system::IS_FRAMED)
            .inspect(|error| log!("error: {error}"));
        self.failure = self.failure.take().or(outcome.err());
        if self.failure.is_some() || self.front.quitting {
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.asleep = false;
        self.options.inbox.iter().filter(|it| fs::exists(it)).cloned().for_each(deliver);
        if self.shell.is_none() && self.opening.is_none() {
            let opening =
                Shell::open(events, self.front.client.settings.frame, !self.options.no_vsync);
            let opening = opening.map(|opening| self.opening = Some(opening));
            self.stop_on(events, opening);
        }
    }

    fn suspended(&mut self, events: &ActiveEventLoop) {
        self.asleep = true;
        self.shell.iter_mut().for_each(Shell::suspend);
        self.front.suspend();
        // It may be the last that the system allows, and it silences the sound.
        let outcome = self.frame(events);
        self.stop_on(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            events.exit();
        } else if let WindowEvent::DroppedFile(path) = event {
            deliver(path);
        } else if system::SETS_THE_PACE && event == WindowEvent::RedrawRequested {
            let outcome = self.frame(events);
            self.stop_on(events, outcome);
        } else if let Some(shell) = &mut self.shell {
            shell.hear(&event);
        }
    }

    // A hidden window is sent no redraws, so frames are driven from here.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if Instant::now() >= self.next_frame && !events.exiting() {
            let outcome = self.frame(events);
            self.stop_on(events, outcome);
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.shell = None;
    }
}
