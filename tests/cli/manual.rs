//! The manual keeps up with the command: its examples are run, and its links lead somewhere.

use std::path::PathBuf;

use crate::check::{blocks, manual};
use crate::support::{Scratch, repository, test_data};

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|it| it.unwrap().path());
    let others = ["README.md", "CONTRIBUTING.md", "examples/README.md"].map(repository);
    docs.filter(|it| it.extension().is_some_and(|ending| ending == "md")).chain(others).collect()
}

/// The arguments of a line that runs the command, as a shell would split them.
fn arguments(line: &str) -> Option<Vec<&str>> {
    let line = line.split(" # ").next()?;
    let rest = line.strip_prefix("bartizan ").or_else(|| {
        let own = ["test", "lint", "web", "cross", "dist"];
        line.strip_prefix("./x ").filter(|rest| own.iter().all(|it| !rest.starts_with(it)))
    })?;
    let pieces = rest.split('"').enumerate();
    let words = |(place, piece): (usize, _)| match place % 2 {
        0 => Vec::from_iter(str::split_whitespace(piece)),
        _ => vec![piece],
    };
    Some(pieces.flat_map(words).collect())
}

fn commands(text: &str) -> Vec<Vec<&str>> {
    blocks(text, "sh").into_iter().flat_map(str::lines).filter_map(arguments).collect()
}

/// Runs a line. A match in a window is played for a moment with none.
fn follow(scratch: &Scratch, folder: &str, line: &[&str]) {
    let line = match line {
        ["play", rest @ ..] => [&["run", "--seconds", "1"], rest].concat(),
        ["replay", file] => vec!["replay", file, "--headless"],
        _ => line.to_vec(),
    };
    let output = scratch.command(&line).current_dir(scratch.path(folder)).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{line:?}: {}", String::from_utf8_lossy(&said));
}

#[test]
fn the_tutorial_can_be_followed_to_the_letter() {
    let (scratch, text, mut folder) = (Scratch::new(), manual("tutorial"), ".");
    let pieces: Vec<_> = text.split("```").collect();
    for pair in pieces.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if language != "sh" {
            scratch.write(&format!("{folder}/{}", pair[0].rsplit('`').nth(1).unwrap()), block);
            continue;
        }
        for line in block.lines() {
            match line.strip_prefix("cd ") {
                Some(inner) => folder = inner,
                None => follow(&scratch, folder, &arguments(line).unwrap()),
            }
        }
    }
    assert_eq!(scratch.run(&["test", "slings.zip", "--json"]).succeeds().json()["passed"], 2);
}

#[test]
fn the_commands_that_need_only_the_repository_run() {
    for page in ["balance", "colony", "maps", "saves"] {
        let (scratch, text) = (Scratch::new(), manual(page));
        scratch.copy("examples/mods", "examples/mods");
        scratch.write_mod("my_mod", "marches", "");
        assert!(!commands(&text).is_empty(), "{page}");
        commands(&text).iter().for_each(|line| follow(&scratch, ".", line));
    }
}

#[test]
fn so_do_those_that_need_the_game() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    let dat = std::fs::read(dat).unwrap();
    for path in [
        "empires2.dat",
        "modded.dat",
        "path/to/empires2.dat",
        "path/to/Age of Empires II/Data/empires2.dat",
    ] {
        scratch.write(path, &dat);
    }
    scratch.write_mod("other_mod", "aok", "");
    scratch.copy("examples/mods/crossbows", "crossbows");
    scratch.run(&["convert", "empires2.dat", "-o", "aok"]).succeeds();
    for text in ["combat", "converting", "packs"].map(manual) {
        commands(&text.replace("/media/", "media/"))
            .iter()
            .for_each(|line| follow(&scratch, ".", line));
    }
}

#[test]
fn every_other_command_is_at_least_understood() {
    let scratch = Scratch::new();
    for text in pages().iter().map(|page| std::fs::read_to_string(page).unwrap()) {
        // An option that is unknown or has a bad value fails before help is reached.
        commands(&text)
            .iter()
            .for_each(|line| _ = scratch.run(&[line, &["--help"][..]].concat()).succeeds());
    }
    assert_eq!(scratch.run(&["play", "--gide", "--help"]).status, Some(2));
}

#[test]
fn the_rules_in_the_chapters_on_play_are_sound() {
    for page in
        ["buildings", "combat", "computer", "economy", "interface", "matches", "movement", "sound"]
    {
        for rules in blocks(&manual(page), "nyan") {
            let scratch = Scratch::new();
            scratch.write_mod("m", "marches", rules);
            scratch.run(&["check", "m", "--deny", "warnings"]).succeeds();
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let slug = |heading: &str| -> String {
        let kept = heading.trim().chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
        String::from_iter(kept).to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?} links to {link}");
            let headings = std::fs::read_to_string(target).unwrap_or_default();
            let mut headings = headings.lines().filter(|line| line.starts_with('#'));
            let found =
                anchor.is_empty() || headings.any(|it| slug(it.trim_start_matches('#')) == anchor);
            assert!(found, "{page:?} links to {link}");
        }
    }
}

#[test]
fn every_command_is_in_the_manual_the_completions_and_the_man_pages() {
    let (scratch, manual) = (Scratch::new(), manual("commands"));
    let help = scratch.run(&["--help"]).succeeds().out;
    scratch.run(&["shell-files", "-o", "."]).succeeds();
    let completions = scratch.read("completions/bartizan.fish");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"check") && !completions.contains("soak"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(manual.contains(&format!("`{command} ")), "docs/commands.md lacks `{command}`");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
        assert!(scratch.read(&format!("man/bartizan-{command}.1")).contains(".SH SYNOPSIS"));
    }
}
