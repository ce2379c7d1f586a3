//! `bartizan bench`. Only what it reports is tested, never how fast it was.

use crate::support::Scratch;

#[test]
fn benchmarks_report_their_size_and_time() {
    let printed = Scratch::new().run(&["bench", "load-100k", "check", "--json"]).succeeds().json();
    let results = printed["benchmarks"].as_array().unwrap();
    assert_eq!(results.iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["load-100k", "check"]);
    assert!((100_000..101_000).contains(&results[0]["lines"].as_u64().unwrap()));
    assert!(results.iter().all(|it| it["seconds"].as_f64().unwrap() > 0.0));
    assert_eq!(Scratch::new().run(&["bench", "nothing"]).status, Some(2));
}

#[test]
fn routes_are_measured_against_the_listed_optimum() {
    let scratch = Scratch::new();
    scratch.write("wall.map", "type octile\nheight 3\nwidth 5\nmap\n..T..\n..T..\n.....\n");
    // The second starts in a tree, and is passed over.
    scratch.write("wall.map.scen", "version 1\n0 wall 5 3 0 0 4 0 6.83\n0 wall 5 3 2 0 4 0 2\n");
    let printed =
        scratch.run(&["bench", "routes", "--map-file", "wall.map", "--json"]).succeeds().json();
    let result = &printed["benchmarks"][0];
    assert_eq!(result["problems"], 1);
    assert!((0.85..=1.0).contains(&result["worst_length"].as_f64().unwrap()), "{result}");
    scratch.run(&["bench", "routes", "--map-file", "wall.map.scen"]).fails_saying(&["no map"]);
}
