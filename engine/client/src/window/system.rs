//! How each system wants its window made and its events run.

use bartizan_platform::{IS_BROWSER, IS_HANDHELD};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowAttributes};

/// Whether the system says when a frame is wanted. A desktop sends a hidden window no such word.
pub(super) const SETS_THE_PACE: bool = IS_BROWSER || cfg!(target_os = "ios");
/// Whether the window's size and its coming and going are the system's business.
pub(crate) const IS_FRAMED: bool = IS_BROWSER || IS_HANDHELD;

#[cfg(target_os = "android")]
pub use winit::platform::android::activity::AndroidApp;

/// Whether this machine has somewhere to open a window.
pub fn has_display() -> bool {
    let named = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    IS_FRAMED
        || cfg!(any(windows, target_vendor = "apple"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(named)
}

pub(super) fn events(_options: &super::Options) -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "android")]
    if let Some(app) = _options.android.clone() {
        winit::platform::android::EventLoopBuilderExtAndroid::with_android_app(&mut builder, app);
    }
    builder.build()
}

/// Gives the app back once it has ended. A browser keeps it, and this returns at once.
pub(super) fn run<App: ApplicationHandler + 'static>(
    events: EventLoop<()>,
    app: App,
) -> Result<Option<App>, EventLoopError> {
    #[cfg(target_family = "wasm")]
    {
        winit::platform::web::EventLoopExtWebSys::spawn_app(events, app);
        Ok(None)
    }
    #[cfg(not(target_family = "wasm"))]
    {
        let mut app = app;
        events.run_app(&mut app).map(|()| Some(app))
    }
}

pub(super) fn attributes() -> WindowAttributes {
    let attributes = Window::default_attributes();
    #[cfg(target_family = "wasm")]
    let attributes = winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
    // It is how a Wayland desktop finds the game's icon.
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes, "bartizan", "bartizan",
    );
    #[cfg(target_os = "ios")]
    let attributes = {
        use winit::platform::ios::{ScreenEdge, ValidOrientations, WindowAttributesExtIOS};
        attributes
            .with_valid_orientations(ValidOrientations::Landscape)
            .with_prefers_status_bar_hidden(true)
            .with_prefers_home_indicator_hidden(true)
            .with_preferred_screen_edges_deferring_system_gestures(ScreenEdge::ALL)
    };
    attributes
}

/// On iOS the inner size leaves out the notch and the rounded corners, which are drawn on too.
pub(super) fn surface_size(window: &Window) -> PhysicalSize<u32> {
    if cfg!(target_os = "ios") { window.outer_size() } else { window.inner_size() }
}
