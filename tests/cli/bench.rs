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
