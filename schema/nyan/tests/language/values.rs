//! Literals, operators and types.

use crate::support::Loaded;

/// Each row is a type, its first value, an heir's line, and the heir's value or part of its error.
fn check(rows: &[(&str, &str, &str, &str)]) {
    for (ty, first, line, expected) in rows {
        let body = format!("A():\n    x : {ty} = {first}\nB(A):\n    x{line}\n");
        let value = Loaded::new(&body).get("B", "x");
        let value = value.strip_prefix("cannot compute `x`: ").unwrap_or(&value);
        assert_eq!(value, *expected, "{body}");
    }
}

const UNDEFINED: &str = "this arithmetic on `inf` has no result";
const OVERFLOW: &str = "the result is too large for a whole number";
const BY_ZERO: &str = "division by zero";

#[test]
fn number_literals() {
    check(&[
        ("int", "0", "= 09", "0"),
        ("int", "0", "= -0178", "-15"),
        ("int", "0", "= 0X20", "32"),
        ("int", "0", "= -6.75", "-6"),
        ("int", "0", "= 9223372036854775807", "inf"),
        ("float", "0", "= -9223372036854775808", "-inf"),
        ("float", "0", "= -.5", "-0.5"),
        ("float", "0", "= 017.", "17.0"),
    ]);
}

#[test]
fn arithmetic_follows_the_declared_type() {
    check(&[
        ("int", "6.75", "*= 2", "12"),
        ("int", "7", "/= -2", "-3"),
        ("float", "7", "/= 2", "3.5"),
        ("int", "9223372036854775806", "+= 2", OVERFLOW),
        ("int", "9223372036854775806", "*= 2.0", OVERFLOW),
        ("int", "9223372036854775806", "-= 9223372036854775805", "1"),
        ("int", "1", "/= 0", BY_ZERO),
        ("int", "1", "/= 0.0", BY_ZERO),
        ("float", "0", "/= 0", BY_ZERO),
        ("float", "-1", "/= 0", "-inf"),
    ]);
}

#[test]
fn infinities() {
    for ty in ["int", "float"] {
        check(&[
            (ty, "inf", "*= -2", "-inf"),
            (ty, "inf", "/= -2", "-inf"),
            (ty, "inf", "-= -inf", "inf"),
            (ty, "inf", "+= -inf", UNDEFINED),
            (ty, "inf", "-= inf", UNDEFINED),
            (ty, "inf", "*= 0", UNDEFINED),
            (ty, "inf", "/= inf", UNDEFINED),
            (ty, "inf", "/= 0", BY_ZERO),
        ]);
    }
    check(&[("float", "-3", "/= inf", "0.0")]);
}

#[test]
fn containers() {
    check(&[
        ("set(int)", "o{3, 1.5, 1}", "+= {3, 2}", "{3, 1, 2}"),
        ("set(float)", "{0.0, -0.0}", "|= {}", "{0.0}"),
        ("orderedset(int)", "{1, 2, 1}", "|= {2, 3}", "{1, 2, 3}"),
        ("orderedset(int)", "{1, 2, 3}", "&= {3, 1}", "{1, 3}"),
        ("dict(int, int)", "{1: 1}", "|= {1: 9, 2: 2.5}", "{1: 1, 2: 2}"),
        ("dict(int, int)", "{1: 1, 2: 2}", "&= {2}", "{2: 2}"),
        ("dict(int, int)", "{1: 1, 2: 2}", "&= {1: 1, 2: 3}", "{1: 1}"),
        ("dict(int, int)", "{1: 1}", "&= {}", "{}"),
        ("dict(int, int)", "{1: 1}", "-= {}", "{1: 1}"),
        ("optional(set(int))", "None", "+= {1}", "None"),
    ]);
}

#[test]
fn keyed_lines() {
    let table = "{1: 10, 2: 25}";
    check(&[
        ("dict(int, int)", table, "[1] = 5", "{1: 5, 2: 25}"),
        ("dict(int, int)", table, "[3] = 5.9", "{1: 10, 2: 25, 3: 5}"),
        ("dict(int, int)", table, "[3] += 5", table),
        ("dict(int, int)", table, "[*] *= 1.5", "{1: 15, 2: 37}"),
        ("dict(int, int)", table, "[*] = 0", "{1: 0, 2: 0}"),
        ("dict(int, int)", table, "[1] += 1\n    x[*] *= 2", "{1: 22, 2: 50}"),
        ("dict(int, int)", table, " -= {1}\n    x[1] = 7", "{2: 25, 1: 7}"),
        ("dict(text, text)", "{'a': 'b'}", "['a'] += 'c'", "{a: bc}"),
        ("dict(int, optional(int))", "{1: None, 2: 2}", "[*] += 1", "{1: None, 2: 3}"),
        ("optional(dict(int, int))", "None", "[1] = 1", "None"),
    ]);
}

#[test]
fn a_string_is_exactly_what_stands_between_its_quotes() {
    check(&[
        ("text", "'a\n  # b\t'", "+= \"\\\\\"", "a\n  # b\t\\\\"),
        ("text", "'a\r\nb'", "+= 'é\\''", "a\r\nbé\\'"),
        ("set(text)", "{'a\nb = c', 'd'}", "-= {'d'}", "{a\nb = c}"),
    ]);
}

#[test]
fn modifiers_combine_in_any_order() {
    for (written, shown) in [
        ("children(optional(abstract(A)))", "optional(abstract(children(A)))"),
        ("optional(optional(abstract(int)))", "optional(int)"),
        ("abstract(set(t . A))", "set(t.A)"),
        ("dict(int,\n             optional(text)) = {}", "dict(int, optional(text))"),
    ] {
        let loaded = Loaded::new(&format!("A():\n    x : {written}\n"));
        let member = loaded.0.member_named(loaded.object("A"), "x").unwrap();
        assert_eq!(loaded.0.member(member).ty.to_string(), shown);
    }
}

#[test]
fn constants_and_type_names_are_ordinary_identifiers() {
    let loaded = Loaded::new(
        "set():\n    pass\nTrue(set):\n    pass\no(set):\n    int : set = True\n    None : set = o\n    info : Object = Object\n",
    );
    assert_eq!(loaded.get("o", "int"), "t.True");
    assert_eq!(loaded.get("o", "None"), "t.o");
    assert_eq!(loaded.get("o", "info"), "Object");
}
