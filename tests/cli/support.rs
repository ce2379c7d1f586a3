//! A scratch folder to run the command in, and the optional test data.
#![allow(dead_code, reason = "which helpers are used depends on the features")]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A path in the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the optional test data. If that is absent the test says so and should return,
/// unless `BARTIZAN_REQUIRE_DATA` is set, in which case it fails.
pub(crate) fn test_data(path: &str) -> Option<String> {
    let full = repository("../shared").join(path);
    if full.exists() {
        return Some(full.display().to_string());
    }
    let required = std::env::var_os("BARTIZAN_REQUIRE_DATA").is_some_and(|value| !value.is_empty());
    assert!(!required, "BARTIZAN_REQUIRE_DATA is set, but {} is missing", full.display());
    // Written past the harness, which hides what a passing test prints.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let notice = format!("skipped {test}: it needs ../shared/{path}\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

/// A temporary working folder with a data folder of its own, `home`.
pub(crate) struct Scratch(tempfile::TempDir);

/// What a finished command did.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces the first `old` in a file, which must be there.
    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Copies a folder of the repository to `to`.
    pub(crate) fn copy(&self, from: &str, to: &str) {
        for entry in fs::read_dir(repository(from)).unwrap() {
            let (entry, name) =
                entry.map(|e| (e.path(), e.file_name().into_string().unwrap())).unwrap();
            match entry.is_dir() {
                true => self.copy(&format!("{from}/{name}"), &format!("{to}/{name}")),
                false => self.write(&format!("{to}/{name}"), fs::read(entry).unwrap()),
            }
        }
    }

    /// Writes a mod called `name`, on the pack `base`, with one rule file: `rules.nyan`.
    pub(crate) fn write_mod(&self, name: &str, base: &str, rules: &str) {
        let manifest = format!(
            "name = \"{name}\"\nversion = \"1.0.0\"\napi = \"1\"\n\n[dependencies]\n{base} = \"*\"\n"
        );
        self.write(&format!("{name}/pack.toml"), manifest);
        self.write(&format!("{name}/rules.nyan"), format!("!version 1\n{rules}"));
    }

    /// The command, ready to run here with no display.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bartizan"));
        command.args(arguments).current_dir(self.0.path()).env("BARTIZAN_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs the command to its end. Whatever else it does, it must not panic.
    pub(crate) fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran = Ran {
            status: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        };
        assert!(matches!(ran.status, Some(0..=2)), "{arguments:?} crashed: {}", ran.err);
        ran
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "\n{}\n{}", self.out, self.err);
        self
    }

    /// Exit status 1, with each of `words` on standard error.
    #[track_caller]
    pub(crate) fn fails_saying(self, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(1), "\n{}\n{}", self.out, self.err);
        for word in words {
            assert!(self.err.contains(word), "{word:?} is not in:\n{}", self.err);
        }
        self
    }

    /// Standard output, which must be one JSON value.
    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.out, self.err))
    }
}
