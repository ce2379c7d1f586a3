//! The server under a real editor, set up with the lines that the manual gives.

use std::path::Path;
use std::process::{Command, Stdio};

use super::{MOD, packs};
use crate::support::repository;

#[test]
fn neovim_shows_a_mistake_mends_it_and_finds_its_way_into_the_api() {
    let scratch =
        packs("Far<game.rules.Archer.Bow>():\n    aliases = o{\"é🏹\", Long}\n    range += 1\n");
    let manual = std::fs::read_to_string(repository("docs/language-server.md")).unwrap();
    let (_, setup) = manual.split_once("```lua\n").unwrap();
    scratch.write("init.lua", setup.split("```").next().unwrap());
    scratch.write("script.lua", include_str!("neovim.lua"));

    let built = Path::new(env!("CARGO_BIN_EXE_bartizan")).parent().unwrap().to_owned();
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([built].into_iter().chain(std::env::split_paths(&inherited)));
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S", "script.lua", MOD]);
    neovim.current_dir(scratch.path("")).env("PATH", path.unwrap()).stdin(Stdio::null());
    for folder in ["BARTIZAN", "XDG_CACHE", "XDG_CONFIG", "XDG_DATA", "XDG_STATE"] {
        neovim.env(format!("{folder}_HOME"), scratch.path("home"));
    }
    let output = neovim.output().expect("this test needs Neovim, which `./x test` installs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let seen: serde_json::Value = serde_json::from_str(&scratch.read("seen.json")).unwrap();
    assert_eq!(seen["marked"], "Long");
    assert!(seen["hover"].as_str().unwrap().contains("Archer.Bow.range = 5"), "{seen}");
    assert_eq!(seen["completion"], "reload");
    assert_eq!(seen["definition"], "    range : float = 0");
    assert!(seen["hover_in_api"].as_str().unwrap().contains("Unit: tiles."), "{seen}");
    assert!(scratch.read(MOD).ends_with("o{\"é🏹\", \"Long\"}\n    range += 1\n    relo\n"));
}
