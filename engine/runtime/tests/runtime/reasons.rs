//! Where a figure is said to come from.

#[test]
fn a_modes_upgrade_is_not_explained_as_a_tech() {
    let rules = "
Hardy(Mode):
    name = \"Hardy\"
    Hides(Upgrade):
        to = {marches.units.Villager}
        Thick<Health>():
            max += 5
";
    let rules = crate::marches_with(rules);
    let mut progress = bartizan_rules::Progress::new(&rules);
    progress.enter_mode(&rules, rules.find("Hardy").unwrap());
    let card = bartizan_rules::Card::named(&rules, &progress, "Villager").unwrap();
    let health = card.stats.iter().find(|it| it.key == "hit_points").unwrap();
    let last = health.reasons.last().unwrap();
    assert_eq!(last.cause, bartizan_rules::Cause::Mode);
    assert!(last.source.ends_with(".Hardy"));
}
