//! Applying patches, and views.

use bartizan_nyan::Views;

use crate::invariants::meaning;
use crate::support::Loaded;

#[test]
fn a_patch_edits_operands() {
    let loaded = Loaded::new(
        "
A():
    x : optional(int) = 100
B(A):
    x *= 1.5
C(A):
    pass
More<B>():
    x += 0.25
Void<B>():
    x = None
Less<C>():
    x -= 5
Pin<B>():
    x @= 7
",
    );
    assert_eq!(loaded.after("More").get("B", "x"), "175");
    assert_eq!(loaded.after("Void More").get("B", "x"), "None");
    assert_eq!(loaded.after("Less").get("C", "x"), "95");
    assert_eq!(loaded.after("Less Less").get("C", "x"), "100");
    let pinned = loaded.after("More Pin");
    assert_eq!(pinned.get("B", "x"), "7");
    let line = &pinned.0.lines(loaded.object("B"))[0];
    let history: Vec<_> = line.patched_by.iter().map(|&span| pinned.0.text(span)).collect();
    assert_eq!(history, ["x += 0.25", "x @= 7"]);
}

#[test]
fn inherited_patches_apply_once_each_ancestors_first() {
    let loaded = Loaded::new(
        "
A():
    log : text = ''
Other(A):
    log = ''
Top<A>():
    log += 't'
Left(Top):
    log += 'l'
Right(Top):
    log += 'r'
Both(Left, Right):
    log += 'b'
Aside<Other>():
    log += 'a'
Mixed(Top, Aside):
    pass
",
    );
    assert_eq!(loaded.after("Both").get("A", "log"), "tlrb");
    assert_eq!(loaded.after("Mixed").get("Other", "log"), "ta");
}

#[test]
fn a_failed_patch_changes_nothing() {
    let loaded = Loaded::new(
        "
Base():
    x : int = 1
    y : int = 1
Mid(Base):
    pass
Heir(Mid):
    pass
Extra():
    pass
Rival():
    x : int = 2
Divide<Base>[+Extra]():
    x += 1
    y /= 0
Loop<Base>[+Extra, +Heir]():
    pass
Disorder<Heir>[Base+]():
    pass
Clash<Mid>[+Rival]():
    pass
Inherit<Mid>(Base):
    pass
",
    );
    for (patch, code) in [
        ("Divide", "arithmetic"),
        ("Loop", "patch-failed"),
        ("Disorder", "patch-failed"),
        ("Clash", "patch-failed"),
        ("Inherit", "patch-failed"),
        ("Extra", "not-a-patch"),
    ] {
        let mut database = loaded.0.clone();
        assert_eq!(database.apply(loaded.object(patch)).unwrap_err().code, code);
        assert_eq!(meaning(&database), meaning(&loaded.0), "{patch}");
    }
}

#[test]
fn views_keep_histories_and_reach_their_children() {
    let loaded = Loaded::new(
        "A():\n    x : int = 1\nB(A):\n    pass\nDouble<A>():\n    x *= 2\nBreak<A>():\n    x /= 0\n",
    );
    let [heir, double, broken] = ["B", "Double", "Break"].map(|name| loaded.object(name));
    let mut views = Views::new(loaded.0);
    let team = views.add(None);
    let (player, other) = (views.add(Some(team)), views.add(None));
    let read = |views: &Views, view, time| Loaded(views.at(view, time).clone()).get("B", "x");
    views.watch(player, heir);

    assert_eq!(views.commit(team, 10, &[double]).unwrap(), [(player, heir)]);
    views.commit(player, 20, &[double]).unwrap();
    assert!(views.commit(team, 0, &[double, broken]).is_err());
    assert_eq!([9, 10, 20].map(|time| read(&views, player, time)), ["1", "2", "4"]);
    assert_eq!([team, other].map(|view| read(&views, view, 20)), ["2", "1"]);

    views.commit(team, 5, &[double, double, double]).unwrap();
    assert_eq!(read(&views, player, 20), "8");
}
