//! `bartizan doc`.

use crate::check::manual;
use crate::support::Scratch;

#[test]
fn the_committed_api_reference_is_current() {
    let scratch = Scratch::new();
    scratch.run(&["doc", "--api", "-o", "out"]).succeeds();
    let is_current = scratch.read("out/api.md") == manual("api");
    assert!(is_current, "docs/api.md is stale; run `cargo run -- doc --api -o docs`");
}

#[test]
fn the_site_has_cards_pictures_trees_and_counters_and_no_dead_link() {
    let scratch = Scratch::new();
    scratch.write_mod("m", "marches", "A<marches.units.Archer>():\n    name = \"<b>[x](y)\"\n");
    scratch.run(&["doc", "m", "-o", "out"]).succeeds();
    let row = "| `radius` | `float` | `0.2` | tiles | 0 to 4 | Half its width. |";
    assert!(scratch.read("out/api.md").contains(row));

    let api = scratch.read("out/api.html");
    assert!(api.contains("<td>Half its width.</td>"));
    for anchor in api.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(api.contains(&format!("id=\"{anchor}\"")), "{anchor}");
    }

    let spearman = scratch.read("out/entity-marches-units-spearman.html");
    let section = |heading: &str| spearman.split("<h2").find(|it| it.contains(heading)).unwrap();
    assert!(spearman.contains("Food 35, Wood 20") && spearman.contains("max = 42"));
    for (heading, name) in [
        ("Made by", "Barracks"),
        ("Strong against", "Knight"),
        ("Weak against", "Gunner"),
        ("Improved by", "Whetstones"),
    ] {
        assert!(section(heading).contains(name), "{}", section(heading));
    }
    assert!(!spearman.contains("Galley"), "ships and soldiers do not duel");
    assert!(scratch.read("out/tech-marches-techs-fletching.html").contains("Broadheads"));
    let tree = scratch.read("out/tree-marches-peoples-wardens.html");
    assert!(
        tree.contains("Oathsworn") && tree.contains("Withheld") && !tree.contains("Mosstrooper")
    );
    assert!(scratch.read("out/counters.html").contains("&lt;b&gt;[x](y)"));

    let paths = std::fs::read_dir(scratch.path("out")).unwrap().map(|it| it.unwrap().path());
    let mut pictures = 0;
    for path in paths.filter(|it| it.extension().is_some_and(|ending| ending == "html")) {
        let page = std::fs::read_to_string(&path).unwrap();
        assert!(!page.contains("<b>[x]"), "{path:?}");
        let links = ["href=\"", "src=\""].into_iter().flat_map(|it| page.split(it).skip(1));
        for link in links.map(|rest| rest.split(['"', '#']).next().unwrap()) {
            // The links within the API's page are checked above.
            let link =
                if link.is_empty() && path.ends_with("api.html") { "api.html" } else { link };
            assert!(scratch.path("out").join(link).is_file(), "{path:?} links to {link}");
            pictures += usize::from(link.ends_with(".png"));
        }
    }
    assert!(pictures > 500, "{pictures}");
}
