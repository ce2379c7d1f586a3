//! Saving, and what happens outside.

use super::{Mod, address};
use crate::edits::{Datum, Edit};
use crate::workspace::{SaveError, Workspace};

const RULES: &str = "!version 1\n# Größer.\nTougher<marches.units.Archer.Body>():\n    max = 40\n";

fn set_health(workspace: &mut Workspace, max: f64) {
    let (body, edit) = (address("marches.units", "Archer.Body"), Edit::Set(Datum::number(max)));
    workspace.change(|it| it.edit(&body, "max", &edit)).unwrap();
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replacen('\n', "\r\n", 1).into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        let pack = Mod::new(&[]);
        pack.write("rules.nyan", encode(RULES));
        let mut workspace = pack.open();
        set_health(&mut workspace, 41.0);
        workspace.save().unwrap();
        assert_eq!(
            std::fs::read(pack.path("rules.nyan")).unwrap(),
            encode(&RULES.replace("40", "41"))
        );
        assert_eq!(std::fs::read_dir(pack.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_file_changed_outside_is_never_overwritten_unasked() {
    for mine in [true, false] {
        let pack = Mod::new(&[("rules.nyan", RULES)]);
        let mut workspace = pack.open();
        set_health(&mut workspace, 41.0);
        pack.write("rules.nyan", RULES.replace("40", "99"));
        assert!(matches!(workspace.save(), Err(SaveError::Conflict(_))));
        assert!(pack.read("rules.nyan").contains("99") && workspace.conflicts().eq(["rules.nyan"]));

        workspace.resolve("rules.nyan", mine);
        workspace.save().unwrap();
        assert!(pack.read("rules.nyan").contains(if mine { "41" } else { "99" }));
        workspace.undo();
        assert!(workspace.text("rules.nyan").contains(if mine { "40" } else { "41" }));
    }
}

#[test]
fn a_new_file_does_not_replace_one_that_has_appeared() {
    let pack = Mod::new(&[]);
    let mut workspace = pack.open();
    set_health(&mut workspace, 41.0);
    pack.write("changes.nyan", RULES);
    assert!(workspace.save().is_err() && pack.read("changes.nyan") == RULES);
}

#[test]
fn a_file_with_nothing_unsaved_follows_the_disk() {
    let pack = Mod::new(&[("rules.nyan", RULES)]);
    let mut workspace = pack.open();
    set_health(&mut workspace, 41.0);
    workspace.save().unwrap();
    pack.write("rules.nyan", "!version 1\n");
    while workspace.text("rules.nyan") != "!version 1\n" {
        std::thread::sleep(std::time::Duration::from_millis(10));
        workspace.poll();
    }
    assert!(
        !workspace.can_undo() && workspace.objects.database().find("trial.rules.Tougher").is_none()
    );
}
