//! What edits do to the text.

use bartizan_nyan::{Operator, Source, Type};
use fastrand::Rng;

use super::{Mod, address};
use crate::edits::{Address, Datum, Edit, Slot};
use crate::workspace::Workspace;

const RANGER: &str = "!version 1
# Our own people.

Ranger(marches.units.Archer):   # swift
    name  =  'Ranger'

    # Longer than an archer's.
    Bow(marches.units.Archer.Bow):
        range = 6    # tiles
        damage = {
            Pierce: 5,  # the usual
            Razing: 1,
        }
    Legs(marches.units.Archer.Legs):
        speed = 1.3
";

fn number(number: f64) -> Edit {
    Edit::Set(Datum::number(number))
}

fn object(name: &str) -> Datum {
    Datum::Object(format!("marches.{name}"))
}

#[track_caller]
fn edit(workspace: &mut Workspace, address: Address, member: &str, edit: Edit) {
    workspace.change(|it| it.edit(&address, member, &edit)).unwrap();
    assert_eq!(workspace.checked.errors().next(), None);
}

#[test]
fn only_the_line_concerned_changes() {
    let pack = Mod::new(&[("own.nyan", RANGER)]);
    let mut workspace = pack.open();
    let put = |key, amount| Edit::Put(object(key), Datum::number(amount));
    let cases = [
        ("Ranger.Bow", "range", number(7.5), "range = 6 ", "range = 7.5 "),
        ("Ranger", "name", Edit::Set(Datum::text("Rô \"R\"")), "'Ranger'", "'Rô \"R\"'"),
        ("Ranger.Bow", "damage", put("prelude.Pierce", 9.0), "Pierce: 5", "Pierce: 9"),
        (
            "Ranger.Bow",
            "damage",
            put("prelude.Melee", 2.0),
            "Razing: 1,\n",
            "Razing: 1,\n            Melee: 2,\n",
        ),
        (
            "Ranger.Bow",
            "damage",
            Edit::Remove(object("prelude.Razing")),
            "            Razing: 1,\n",
            "",
        ),
        ("Ranger.Bow", "reload", number(1.0), "        }\n", "        }\n        reload = 1\n"),
        ("Ranger.Bow", "range", Edit::Reset, "        range = 6    # tiles\n", ""),
        (
            "Ranger.Legs",
            "speed",
            Edit::Reset,
            "    Legs(marches.units.Archer.Legs):\n        speed = 1.3\n",
            "",
        ),
        (
            "Ranger",
            "types",
            Edit::Add(object("tags.Armed")),
            "'Ranger'\n",
            "'Ranger'\n    types += {marches.tags.Armed}\n",
        ),
        (
            "Ranger.Eyes",
            "range",
            number(9.0),
            "1.3\n",
            "1.3\n    Eyes(marches.units.Archer.Eyes):\n        range = 9\n",
        ),
    ];
    for (path, member, wish, old, new) in cases {
        edit(&mut workspace, address("trial.own", path), member, wish);
        assert_eq!(workspace.text("own.nyan"), RANGER.replace(old, new));
        workspace.undo();
        assert_eq!(workspace.text("own.nyan"), RANGER);
    }
    assert_eq!(workspace.unsaved().count(), 0);
}

#[test]
fn an_edit_of_a_dependency_is_a_patch_that_goes_when_it_is_reset() {
    let pack = Mod::new(&[]);
    let mut workspace = pack.open();
    let bow = || address("marches.units", "Archer.Bow");
    edit(&mut workspace, bow(), "range", number(8.0));
    edit(&mut workspace, bow(), "damage", Edit::Put(object("prelude.Pierce"), Datum::number(9.0)));
    edit(&mut workspace, bow(), "range", number(9.0));
    let patch = "!version 1\n\nChangeArcherBow<marches.units.Archer.Bow>():\n    range = 9\n    damage[Pierce] = 9\n";
    assert_eq!(workspace.text("changes.nyan"), patch);
    edit(&mut workspace, bow(), "range", Edit::Reset);
    edit(&mut workspace, bow(), "damage", Edit::Reset);
    assert_eq!(workspace.unsaved().count(), 0);
}

#[test]
fn an_inherited_ability_changes_for_one_heir_alone() {
    let pack = Mod::new(&[]);
    let mut workspace = pack.open();
    let size = || address("marches.units", "Archer.Size");
    edit(&mut workspace, size(), "radius", number(0.5));
    let rules = workspace.rules.clone().unwrap();
    let radius =
        |name| rules.roster().kind(rules.find(name).unwrap()).unwrap().radius().to_num::<f32>();
    assert_eq!([radius("Archer"), radius("Swordsman")], [0.5, 0.2]);
    edit(&mut workspace, size(), "radius", Edit::Reset);
    assert_eq!(workspace.unsaved().count(), 0, "{}", workspace.text("changes.nyan"));
}

#[test]
fn abilities_come_and_go_in_either_pack() {
    let pack = Mod::new(&[("own.nyan", RANGER)]);
    let mut workspace = pack.open();
    for (file, name) in [("trial.own", "Ranger"), ("marches.units", "Swordsman")] {
        let unit = address(file, name);
        let kind = |workspace: &Workspace| {
            let rules = workspace.checked.rules.as_ref().unwrap();
            rules.roster().kind(rules.find(name).unwrap()).unwrap().clone()
        };
        let healing = workspace.change(|it| it.add_part(&unit, "api.Regenerate", false)).unwrap();
        workspace.change(|it| it.remove_part(&unit.inner("Legs"))).unwrap();
        assert!(kind(&workspace).regenerate.is_some() && kind(&workspace).movement.is_none());
        workspace.change(|it| it.remove_part(&unit.inner(&healing))).unwrap();
        assert!(kind(&workspace).regenerate.is_none());
    }
    let patch = "!version 1\n\nChangeSwordsman<marches.units.Swordsman>():\n    without += {marches.units.Swordsman.Legs}\n";
    assert_eq!(workspace.text("changes.nyan"), patch);
}

#[test]
fn a_line_of_a_dependency_s_upgrade_is_patched_whole() {
    let pack = Mod::new(&[]);
    let mut workspace = pack.open();
    let line = Edit::Line(
        Slot::One(object("prelude.Pierce")),
        Some((Operator::Multiply, Datum::number(2.0))),
    );
    edit(&mut workspace, address("marches.peoples", "YewStaves.Bows.Harder"), "damage", line);
    assert!(workspace.text("changes.nyan").ends_with("Harder>():\n    damage[Pierce] @*= 2\n"));
}

#[test]
fn text_that_the_language_cannot_hold_changes_nothing() {
    let pack = Mod::new(&[("own.nyan", RANGER)]);
    let mut workspace = pack.open();
    for text in ["both \" and '", "x\"\n    available = False\n    description = \"'", "ends in \\"]
    {
        let wish = Edit::Set(Datum::text(text));
        assert!(
            workspace.change(|it| it.edit(&address("trial.own", "Ranger"), "name", &wish)).is_err()
        );
        assert!(workspace.text("own.nyan") == RANGER && !workspace.can_undo());
    }
}

/// Some change to some member of some part of `top`.
fn any_edit(
    workspace: &Workspace,
    top: Address,
    random: &mut Rng,
) -> Option<(Address, String, Edit)> {
    let (objects, db) = (&workspace.objects, workspace.objects.database());
    let parts =
        objects.held(top.find(objects)?).into_iter().filter(|&it| objects.is(it, "Ability"));
    let places: Vec<_> = parts.map(|part| top.inner(db.name(part))).chain([top.clone()]).collect();
    let address = random.choice(places)?;
    let object = address.find(objects)?;
    let id =
        random.choice(Vec::from_iter(db.order(object).iter().flat_map(|&it| db.declared(it))))?;
    let (member, now) = (db.member(id), Datum::of(db, &db.value(object, id).ok()?));
    let figure = objects
        .range(id)
        .map(|range| Datum::number(f64::from(random.u8(1..4)).clamp(*range.start(), *range.end())));
    let mut any = |ty: &Type| {
        let Type::Object(ty) = ty else { return None };
        let fitting = db
            .objects()
            .filter(|&it| it != ty.object && db.descends(it, ty.object) && !db.is_abstract(it));
        Some(Datum::Object(db.full_name(
            random.choice(Vec::from_iter(fitting.filter(|&it| db.target(it).is_none())))?,
        )))
    };
    let edit = match member.ty.required() {
        _ if ["without", "abilities", "forms"].contains(&&*member.name) => return None,
        Type::Set(item) => Edit::Add(any(item)?),
        Type::Dict(key, _) => Edit::Put(any(key)?, figure?),
        Type::Bool => Edit::Set(Datum::truth(now != Datum::truth(true))),
        _ => Edit::Set(figure?),
    };
    let edit = match (random.u8(..4), random.choice(now.keys())) {
        (0, Some(key)) => Edit::Remove(key.clone()),
        (1, _) => Edit::Reset,
        _ => edit,
    };
    Some((address, member.name.to_string(), edit))
}

#[test]
fn random_edits_all_come_about_in_tidy_text_and_can_all_be_undone() {
    let tidy = |text: &str| bartizan_nyan::format(&Source::new("", "", text)).unwrap();
    let own = tidy(RANGER);
    let pack = Mod::new(&[("own.nyan", &own)]);
    let (mut workspace, mut random) = (pack.open(), Rng::with_seed(1));
    let tops = [
        address("trial.own", "Ranger"),
        address("marches.units", "Archer"),
        address("marches.buildings", "Hall"),
    ];
    for _ in 0..60 {
        let top = random.choice(&tops).unwrap().clone();
        let Some((address, member, wish)) = any_edit(&workspace, top, &mut random) else {
            continue;
        };
        let outcome = workspace.change(|it| it.edit(&address, &member, &wish));
        assert_eq!(outcome, Ok(()), "{address:?} {member} {wish:?}");
        for text in ["own.nyan", "changes.nyan"].map(|path| workspace.text(path)) {
            assert_eq!(text, tidy(text), "{address:?} {member} {wish:?}");
        }
    }
    let edited = ["own.nyan", "changes.nyan"].map(|path| workspace.text(path).to_owned());
    assert!(edited[0] != own && edited[1].lines().count() > 10);
    while workspace.can_undo() {
        workspace.undo();
    }
    assert_eq!(workspace.unsaved().count(), 0);
    workspace.redo();
    assert_eq!(workspace.unsaved().count(), 1);
}
