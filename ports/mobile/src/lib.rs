//! Where the game begins on a phone or a tablet.
#![cfg(any(target_os = "android", target_os = "ios"))]

use bartizan_client::{Games, Options};
use bartizan_platform::folders::Folders;
use bartizan_platform::log;

/// The folder, among the app's files, under whose name the user brings a data folder.
const INBOX: &str = "Bartizan-data";

/// Opens the main menu, until the system ends the app.
pub fn open(folders: Folders, mut options: Options) {
    (options.home, options.cache) = (Some(folders.home.clone()), Some(folders.cache.clone()));
    options.inbox = Some(folders.home.join(INBOX));
    options.import = Some(bartizan::import);
    options.touch = true;
    folders.assign();
    let games = Games::new(bartizan::library(), bartizan::USUAL_GAME);
    bartizan_client::menu(games, options).unwrap_or_else(|error| log!("error: {error}"));
}

/// Standard error goes to `adb logcat -s RustStdoutStderr`.
#[cfg(target_os = "android")]
#[allow(unsafe_code, reason = "the activity looks for this very name")]
#[unsafe(no_mangle)]
fn android_main(app: bartizan_client::AndroidApp) {
    let private = app.internal_data_path().unwrap_or_default();
    // The external folder can be reached over USB.
    let home = app.external_data_path().unwrap_or_else(|| private.clone());
    let mut options = Options::default();
    options.android = Some(app);
    open(Folders { home, cache: private.with_file_name("cache") }, options);
    // A process has one event loop in its life, so the next activity needs a new process.
    std::process::exit(0);
}
