//! Plays in a real window, on an X server of the test's own.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::Scratch;

/// The window's size, so that it fills the screen.
const SCREEN: &str = "1280x720x24";
/// The rows that show the map and not the interface.
const MAP_ROWS: std::ops::Range<usize> = 40..540;
const PATIENCE: Duration = Duration::from_secs(180);

const MANIFEST: &str = include_str!("../balls/pack.toml");

/// A game of one ball a side, in a colour that nothing else has.
const RULES: &str = include_str!("../balls/rules.nyan");

/// What lets the ball build a yellow house, which makes a cyan ball.
const TOWN: &str = include_str!("../balls/town.txt");
const MAGENTA: [bool; 3] = [true, false, true];
const CYAN: [bool; 3] = [false, true, true];
const YELLOW: [bool; 3] = [true, true, false];

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Desktop {
    game: Running,
    _server: Running,
    display: String,
    scratch: Scratch,
}

impl Desktop {
    fn start(rules: &str, options: &[&str]) -> Self {
        let scratch = Scratch::new();
        scratch.write("balls/pack.toml", MANIFEST);
        scratch.write("balls/rules.nyan", rules);
        Self::open(scratch, &[&["play", "balls"], options].concat())
    }

    fn open(scratch: Scratch, arguments: &[&str]) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            SCREEN,
            "-fbdir",
        ]);
        xvfb.arg(scratch.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(xvfb.spawn().expect("this test needs Xvfb"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb did not start"));

        let mut play = scratch.command(arguments);
        play.env("DISPLAY", &display)
            .stdout(Stdio::null())
            .stderr(File::create(scratch.path("log")).unwrap());
        Self { game: Running(play.spawn().unwrap()), _server: server, display, scratch }
    }

    fn click(&self, [x, y]: [usize; 2], button: &str) {
        self.send(&["mousemove", &x.to_string(), &y.to_string(), "click", button]);
    }

    /// Does what a window manager would, as there is none.
    fn manage(&self, arguments: &[&str]) {
        self.send(&[&["search", "--name", "Bartizan"], arguments].concat());
    }

    fn send(&self, arguments: &[&str]) {
        let status = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).status();
        assert!(status.expect("this test needs xdotool").success());
    }

    fn is_titled(&self, pattern: &str) -> bool {
        let mut search = Command::new("xdotool");
        search.args(["search", "--onlyvisible", "--name", pattern]).env("DISPLAY", &self.display);
        search.output().unwrap().status.success()
    }

    /// Presses Enter, at a person's pace, until the window has some title.
    fn enter_until(&mut self, pattern: &str) {
        let mut polls = (0..10).cycle();
        self.await_that(pattern, |desktop| {
            let reached = desktop.is_titled(pattern);
            if !reached && polls.next() == Some(0) {
                desktop.send(&["key", "Return"]);
            }
            reached.then_some(())
        });
    }

    /// The middle of the pixels whose red, green and blue are bright or not as `colour` says.
    fn find(&self, colour: [bool; 3]) -> Option<[usize; 2]> {
        // The server keeps its screen in this file: an XWD header and palette, then BGRX rows.
        let dump = fs::read(self.scratch.path("Xvfb_screen0")).unwrap();
        let word =
            |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap()) as usize;
        let rows = dump[word(0) + word(19) * 12..].chunks(word(12)).enumerate();
        let (mut count, mut sum) = (0, [0, 0]);
        for (y, row) in rows.filter(|(y, _)| MAP_ROWS.contains(y)) {
            for (x, pixel) in row.chunks(4).enumerate() {
                let mut channels = [pixel[2], pixel[1], pixel[0]].into_iter().zip(colour);
                if channels.all(|(value, bright)| if bright { value > 150 } else { value < 20 }) {
                    (count, sum) = (count + 1, [sum[0] + x, sum[1] + y]);
                }
            }
        }
        (count > 100).then(|| sum.map(|total| total / count))
    }

    fn await_that<T>(&mut self, what: &str, mut attempt: impl FnMut(&Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(found) = attempt(self) {
                return found;
            }
            let running = self.game.0.try_wait().unwrap().is_none();
            assert!(
                running && Instant::now() < deadline,
                "never saw that {what}:\n{}",
                self.scratch.read("log")
            );
            sleep(Duration::from_millis(100));
        }
    }
}

#[test]
fn a_unit_is_clicked_and_sent_and_its_rules_are_edited_as_it_plays() {
    let mut desktop = Desktop::start(RULES, &[]);
    let start = desktop.await_that("the unit is drawn", |desktop| desktop.find(MAGENTA));

    let goal = [start[0] + 250, start[1] + 80];
    desktop.click(start, "1");
    desktop.click(goal, "3");
    let at_goal = |[x, y]: &[usize; 2]| x.abs_diff(goal[0]) < 25 && y.abs_diff(goal[1]) < 40;
    desktop.await_that("it walks to the click", |desktop| desktop.find(MAGENTA).filter(at_goal));

    desktop.scratch.edit("balls/rules.nyan", "speed = 3", "sped = 3");
    let logged =
        |desktop: &Desktop| desktop.scratch.read("log").contains("rules.nyan:15").then_some(());
    desktop.await_that("the mistake is reported with its line", logged);
    desktop.scratch.write("balls/rules.nyan", RULES.replace("#ff00ff", "#00ffff"));
    desktop.await_that("it changes colour where it stands", |desktop| {
        desktop.find(CYAN).filter(at_goal)
    });
}

#[test]
fn a_house_is_built_and_a_unit_trained_by_mouse_and_keys_in_a_letterboxed_frame() {
    let mut desktop =
        Desktop::start(&[RULES, TOWN].concat(), &["--frame", "800x600", "--no-vsync"]);
    let first = desktop.await_that("the unit is drawn", |desktop| desktop.find(MAGENTA));
    desktop.manage(&[
        "windowunmap",
        "--sync",
        "windowmap",
        "--sync",
        "windowsize",
        "1280",
        "720",
        "windowfocus",
    ]);
    let is_centred = |[x, _]: &[usize; 2]| x.abs_diff(640) < 20 && first[0].abs_diff(400) < 20;
    let start =
        desktop.await_that("the frame is letterboxed", |it| it.find(MAGENTA).filter(is_centred));

    let site = [start[0] + 220, start[1] + 60];
    desktop.click(start, "1");
    desktop.send(&["key", "q"]);
    desktop.click(site, "1");
    // The site and its ghost are see-through, so only the building is this yellow.
    let house = desktop.await_that("the house rises", |desktop| desktop.find(YELLOW));
    assert!(house[0].abs_diff(site[0]) < 60, "{house:?} is not at {site:?}");
    desktop.await_that("the house makes a unit", |desktop| {
        desktop.click(house, "1");
        desktop.send(&["key", "q"]);
        desktop.find(CYAN)
    });

    desktop.send(&["key", "F4"]);
    let path = desktop.scratch.path("home/settings.toml");
    let saved = desktop.await_that("a setting is saved", |_| fs::read_to_string(&path).ok());
    assert!(saved.contains("scores = true") && saved.contains("frame = \"native\""), "{saved}");
    assert!(desktop.scratch.read("log").contains("drawing with "));
}

#[test]
fn the_menu_leads_through_the_lobby_to_a_match_and_its_end_back_to_the_menu() {
    let scratch = Scratch::new();
    scratch.write("home/packs/balls/pack.toml", MANIFEST);
    scratch.write(
        "home/packs/balls/rules.nyan",
        [RULES, "Own(Game):\n    name = \"Balls\"\n"].concat(),
    );
    scratch.write("home/lobby.toml", "version = 1\ngame = \"balls\"\n");
    let mut desktop = Desktop::open(scratch, &[]);
    desktop.await_that("the menu opens", |it| it.is_titled("^Bartizan$").then_some(()));
    desktop.manage(&["windowfocus"]);
    desktop.enter_until("^Balls - Bartizan$");
    assert!(desktop.scratch.read("home/lobby.toml").contains("[[games.balls.seats]]"));

    // The menu's backdrop has the same ball, but not in the middle.
    let is_centred = |[x, _]: &[usize; 2]| x.abs_diff(640) < 20;
    let ball = desktop.await_that("the unit is drawn", |it| it.find(MAGENTA).filter(is_centred));
    desktop.send(&["key", "Escape"]);
    desktop.click(ball, "1");
    desktop.send(&["key", "Delete"]);
    desktop.enter_until("^Bartizan$");
}

#[test]
fn a_guide_needs_rules_that_have_one_and_takes_no_choices() {
    let scratch = Scratch::new();
    scratch.write("balls/pack.toml", MANIFEST);
    scratch.write("balls/rules.nyan", RULES);
    scratch.run(&["play", "balls", "--guide"]).fails_saying(&["no guided first game"]);
    scratch.run(&["play", "balls", "--guide", "--seed", "3"]).fails_saying(&["its own match"]);
}
