//! The parts of the window. They read the workspace, and say what is wished for.

mod browser;
mod dialogs;
mod field;
pub(crate) mod form;
mod graph;
mod highlight;
mod index;
mod inspector;
mod map;
mod picker;
mod source;
mod table;
pub(crate) mod theme;
mod yard;

use bartizan_rules::Place;

pub(crate) use self::browser::Browser;
pub(crate) use self::dialogs::Dialog;
pub(crate) use self::graph::Graph;
pub(crate) use self::index::Index;
pub(crate) use self::map::MapEditor;
pub(crate) use self::source::Source;
pub(crate) use self::table::Table;
pub(crate) use self::yard::Yard;
use crate::edits::{Address, Edit};

/// What has been asked for in one frame. It is done when the frame has been laid out, so that no
/// view sees the objects change under it. Objects are named in full.
pub(crate) enum Wish {
    Select(String),
    Reveal(Place),
    Edit(Address, String, Edit),
    AddPart {
        holder: Address,
        base: String,
        patch: bool,
    },
    RemovePart(Address),
    Derive {
        base: String,
        title: String,
    },
    Type {
        path: String,
        text: String,
    },
    Undo,
    Redo,
    Save,
    /// Ends the conflict over a file; with `true`, in favour of the text here.
    Resolve(String, bool),
    Open(Dialog),
    SaveTest(String),
    NewMap(map::Order),
    Chart(Box<map::Draft>),
    Tell(Result<String, String>),
    AskToClose,
    Close {
        saving: bool,
    },
}
