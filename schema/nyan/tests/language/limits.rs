//! Input at a limit loads; input far past it gets one error.

use bartizan_nyan::limits::{
    MAX_ANCESTORS, MAX_ENTRIES, MAX_ERRORS, MAX_FILE_BYTES, MAX_NAME_BYTES, MAX_NESTING,
    MAX_PATCH_CHAIN,
};
use bartizan_nyan::{Options, load};

use crate::support::{codes, problems, source};

fn check(limit: usize, far_past: usize, code: &str, text: impl Fn(usize) -> String) {
    assert_eq!(problems(&text(limit)), []);
    for size in [limit + 1, far_past] {
        assert_eq!(codes(&problems(&text(size))), [code], "at {size}");
    }
}

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn nesting_of_objects() {
    check(MAX_NESTING, 500, "nesting-too-deep", |depth| {
        repeat(depth, |at| "    ".repeat(at) + "A():\n") + &"    ".repeat(depth) + "pass\n"
    });
}

#[test]
fn nesting_of_brackets() {
    check(MAX_NESTING, 100_000, "nesting-too-deep", |depth| {
        format!("A():\n    x : {}int{}\n", "optional(".repeat(depth), ")".repeat(depth))
    });
}

#[test]
fn inheritance_depth() {
    check(MAX_ANCESTORS, 20_000, "inheritance-too-deep", |depth| {
        let heirs = repeat(depth, |at| format!("A{at}(A{}):\n    x += 1\n", at + 1));
        format!("{heirs}A{depth}():\n    x : int = 0\n")
    });
}

#[test]
fn inheritance_width() {
    check(MAX_ANCESTORS, 5_000, "inheritance-too-deep", |width| {
        let parents = repeat(width, |at| format!("A{at}():\n    pass\n"));
        format!("{parents}B({}):\n    pass\n", repeat(width, |at| format!("A{at},")))
    });
}

#[test]
fn patches_of_patches() {
    check(MAX_PATCH_CHAIN, 2_000, "patch-chain-too-long", |length| {
        let patches = repeat(length, |at| format!("A{at}<A{}>():\n    x += 1\n", at + 1));
        format!("{patches}A{length}():\n    x : int = 0\n")
    });
}

#[test]
fn entries_of_one_object() {
    check(MAX_ENTRIES, MAX_ENTRIES + 100, "too-many-entries", |count| {
        "A():\n".to_owned() + &repeat(count, |at| format!("    x{at} : int = 0\n"))
    });
}

#[test]
fn file_size() {
    let huge = source("huge", &" ".repeat(MAX_FILE_BYTES));
    let user = source("t", "import huge.A\nB(huge.A):\n    x += 1\n");
    let (_, diagnostics) = load(&[huge, user], &Options::default());
    assert_eq!(codes(&diagnostics), ["file-too-large"]);
}

#[test]
fn error_count() {
    for line in ["    ?\n", "    x = 1\n", "    x : set(int\n", "    \\\"\n"] {
        let diagnostics = problems(&format!("A():\n{}", line.repeat(10 * MAX_ERRORS)));
        assert_eq!(diagnostics.len(), MAX_ERRORS + 1);
        assert_eq!(diagnostics[MAX_ERRORS].code, "too-many-errors");
    }
}

#[test]
fn name_length() {
    check(MAX_NAME_BYTES, 1_000_000, "name-too-long", |length| {
        "A".repeat(length) + "():\n    pass\n"
    });
}
