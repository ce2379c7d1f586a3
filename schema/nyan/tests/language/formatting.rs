//! The canonical layout. `mutations.rs` checks that it keeps meaning and comments.

use bartizan_nyan::{Source, format};

use crate::support::codes;

pub(crate) const MESSY: &str = "\u{feff}

# Top.
! version   0.2.0
import t . A as  b#why
A ( ) :\r

      # Doc.
    x:dict( int ,# in a type
           text)={ 1 :'a' ,2:'\"',}


    y : orderedset(int) = o {1,  # one
  # Before two.
                             2}
    # z = 3

# About P.
P < A > [ + B,C+ ] (
):
    x [ * ] @ += 'b'
    ...
B():
    long : set(text) = {'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', 'cccccccccc'}
C():
    ...
\t# The end.   ";

const TIDY: &str = r#"# Top.
!version 0.2.0

import t.A as b  #why

A():
    # Doc.
    x : dict(int, text) = {  # in a type
        1: "a",
        2: '"',
    }

    y : orderedset(int) = o{
        1,  # one
        # Before two.
        2,
    }
    # z = 3

# About P.
P<A>[+B, C+]():
    x[*] @+= "b"
    pass

B():
    long : set(text) = {
        "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb",
        "cccccccccc",
    }

C():
    pass
# The end.
"#;

fn formatted(text: &str) -> String {
    format(&Source::new("t.nyan", "t", text)).unwrap()
}

#[test]
fn there_is_one_layout() {
    assert_eq!(formatted(MESSY), TIDY);
    assert_eq!(formatted(TIDY), TIDY);
}

#[test]
fn a_list_wraps_only_past_column_100() {
    for (width, lines) in [(100, 4), (101, 6)] {
        let line = format!("    x = {{{}}}", "a".repeat(width - 10));
        assert_eq!(formatted(&format!("!version 1\nA():\n{line}\n")).lines().count(), lines);
    }
}

#[test]
fn a_file_with_syntax_errors_is_refused() {
    let errors = format(&Source::new("t.nyan", "t", "!version 1\nA(\n")).unwrap_err();
    assert_eq!(codes(&errors), ["unclosed-bracket"]);
}
