//! The program in the iOS app.

#[cfg(target_os = "ios")]
fn main() {
    // `Documents` is what the Files app shows.
    let container = std::env::home_dir().unwrap_or_default();
    let (home, cache) = (container.join("Documents"), container.join("Library/Caches"));
    bartizan_mobile::open(bartizan_platform::folders::Folders { home, cache }, Default::default());
}

#[cfg(not(target_os = "ios"))]
fn main() -> Result<(), &'static str> {
    Err("this program is for iOS; elsewhere, run `bartizan`")
}
