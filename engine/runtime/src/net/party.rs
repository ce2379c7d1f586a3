//! What the host and the guests of a game have in common: the roll, the news, and how it ends.

use std::fmt;

use bartizan_sim::{PlayerId, Vec2};
use serde::{Deserialize, Serialize};

use crate::text::{line, maybe_line, names, page, short_line};

/// A host or a guest.
pub trait Party {
    /// Reads and writes what it can without waiting, and says what has happened. Call it often.
    fn poll(&mut self) -> Vec<News>;

    /// Who is there.
    fn roll(&self) -> &Roll;

    /// The seat that is played from here, if any.
    fn seat(&self) -> Option<PlayerId>;

    /// Says something. It comes back as news.
    fn say(&mut self, remark: Remark);

    /// Makes the choices for its seat, before the match.
    fn choose(&mut self, choice: Choice);

    /// Why the game has ended, once it has.
    fn ending(&self) -> Option<&Ending>;
}

/// The seats of a game, and its terms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Roll {
    /// Every seat, in order.
    pub places: Vec<Place>,
    /// The names of those who watch.
    #[serde(deserialize_with = "names")]
    pub spectators: Vec<String>,
    /// The names of those whom the match is waiting for.
    #[serde(deserialize_with = "names")]
    pub awaited: Vec<String>,
    /// The map, the way to play and so on, each as the rules call it.
    #[serde(deserialize_with = "names")]
    pub terms: Vec<String>,
    /// Whether it is a saved match, whose peoples and teams are settled.
    pub resumed: bool,
    /// Whether the host's edits to the rules reach the match.
    pub reloads: bool,
    /// Whether the match has begun.
    pub begun: bool,
    /// The milliseconds from giving an order to seeing it obeyed. It is the same for everyone.
    pub delay: u32,
}

/// One seat of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// Which.
    pub seat: PlayerId,
    /// Who has it.
    pub occupant: Occupant,
    /// What has been chosen for it.
    pub choice: Choice,
    /// The milliseconds from the host to its player and back.
    pub ping: u32,
}

/// Who has a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Occupant {
    /// Nobody yet.
    Open,
    /// Someone, by name.
    Person(#[serde(deserialize_with = "short_line")] String),
    /// The computer.
    Computer,
}

/// What a player decides in the lobby.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// The civilisation's name.
    #[serde(default, deserialize_with = "maybe_line")]
    pub civ: Option<String>,
    /// The team.
    pub team: Option<u32>,
    /// Whether the match may begin.
    pub ready: bool,
}

/// What one can say to the others. During a match, spectators are heard only by one another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Remark {
    /// A line for everyone.
    ToAll(#[serde(deserialize_with = "line")] String),
    /// A line for those whom the speaker treats as allies.
    ToAllies(#[serde(deserialize_with = "line")] String),
    /// A mark on their minimaps.
    Flare(Vec2),
}

/// Something that has happened round the match. A first field is someone's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum News {
    /// Someone has come, to a seat or to watch.
    Joined(#[serde(deserialize_with = "short_line")] String, Option<PlayerId>),
    /// Someone has gone, and why.
    Left(
        #[serde(deserialize_with = "short_line")] String,
        #[serde(deserialize_with = "line")] String,
    ),
    /// Someone has taken up a seat in the running match.
    Returned(#[serde(deserialize_with = "short_line")] String),
    /// The computer has taken someone's seat.
    Replaced(#[serde(deserialize_with = "short_line")] String),
    /// Someone has paused the match, or let it go on.
    Paused(#[serde(deserialize_with = "short_line")] String, bool),
    /// Someone has said something, from a seat or from none.
    Said(#[serde(deserialize_with = "short_line")] String, Option<PlayerId>, Remark),
    /// The match has begun.
    Begun,
    /// The connection to the host was lost, and is being made again.
    Redialling,
}

impl News {
    /// A phrase to translate, and what goes in place of its `{1}` and `{2}`.
    pub fn phrase(&self) -> (&'static str, [String; 2]) {
        let (phrase, first, second) = match self {
            Self::Joined(name, Some(seat)) => {
                ("{1} has joined in seat {2}", &name[..], seat.0.to_string())
            }
            Self::Joined(name, None) => ("{1} has come to watch", &name[..], String::new()),
            Self::Left(name, cause) => ("{1} has left: {2}", &name[..], cause.clone()),
            Self::Returned(name) => ("{1} has rejoined the match", &name[..], String::new()),
            Self::Replaced(name) => ("The computer plays for {1}", &name[..], String::new()),
            Self::Paused(name, true) => ("{1} has paused the match", &name[..], String::new()),
            Self::Paused(name, false) => ("{1} lets the match go on", &name[..], String::new()),
            Self::Said(name, _, Remark::ToAll(text)) => ("{1}: {2}", &name[..], text.clone()),
            Self::Said(name, _, Remark::ToAllies(text)) => {
                ("{1}, to allies: {2}", &name[..], text.clone())
            }
            Self::Said(name, _, Remark::Flare(_)) => {
                ("{1} has sent a flare", &name[..], String::new())
            }
            Self::Begun => ("The match has started", "", String::new()),
            Self::Redialling => ("The connection is lost; trying again", "", String::new()),
        };
        (phrase, [first.to_owned(), second])
    }
}

impl fmt::Display for News {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (phrase, [first, second]) = self.phrase();
        let mut halves = phrase.split("{2}").map(|half| half.replace("{1}", &first));
        write!(
            f,
            "{}{second}{}",
            halves.next().unwrap_or_default(),
            halves.next().unwrap_or_default()
        )
    }
}

/// Why a game has ended, or could not be joined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Ending {
    /// It was played to its end.
    #[error("the match is over")]
    Over,
    /// The host has closed it.
    #[error("the host has left")]
    HostLeft,
    /// Two machines came to different states. It holds the report.
    #[error("the match has gone out of step, and is stopped")]
    Desync(#[serde(deserialize_with = "page")] String),
    /// The code is not the game's.
    #[error("that is not the game's code")]
    WrongCode,
    /// The host has another release, with this version.
    #[error("the host has Bartizan {0}, and this is {own}; both need the same", own = env!("CARGO_PKG_VERSION"))]
    OtherRelease(#[serde(deserialize_with = "short_line")] String),
    /// It has no room.
    #[error("no seat is free; a seat that was taken needs its token, and others may watch")]
    Full,
    /// The host has put this guest out, for this reason.
    #[error("the host has dropped you: {0}")]
    Dropped(#[serde(deserialize_with = "line")] String),
    /// The host cannot be reached, or makes no sense.
    #[error("{0}")]
    Lost(#[serde(deserialize_with = "line")] String),
    /// The host's packs cannot be had here.
    #[error("{0}")]
    Packs(#[serde(deserialize_with = "page")] String),
}
