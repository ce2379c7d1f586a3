//! What the match on the screen is played through.

use bartizan_runtime::net::{Guest, Host, Party};
use bartizan_runtime::{Driver, Playback, Session, WriteError};
use bartizan_sim::PlayerId;

pub(super) enum Stage {
    Alone(Box<Session>),
    Replay(Box<Playback>),
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Stage {
    pub(super) fn session(&self) -> &Session {
        match self {
            Self::Alone(session) => session,
            Self::Replay(playback) => playback.session(),
            Self::Host(host) => host.session(),
            Self::Guest(guest) => guest.session(),
        }
    }

    pub(super) fn driver(&mut self) -> &mut dyn Driver {
        match self {
            Self::Alone(session) => &mut **session,
            Self::Replay(playback) => &mut **playback,
            Self::Host(host) => &mut **host,
            Self::Guest(guest) => &mut **guest,
        }
    }

    pub(super) fn party(&mut self) -> Option<&mut dyn Party> {
        match self {
            Self::Host(host) => Some(&mut **host),
            Self::Guest(guest) => Some(&mut **guest),
            _ => None,
        }
    }

    pub(super) fn record(
        &mut self,
        path: &std::path::Path,
        seat: Option<PlayerId>,
    ) -> Result<(), WriteError> {
        match self {
            Self::Alone(session) => session.record(path, seat),
            Self::Replay(_) => Ok(()),
            Self::Host(host) => host.record(path),
            Self::Guest(guest) => guest.record(path),
        }
    }

    pub(super) fn stop_recording(&mut self) -> Result<(), WriteError> {
        match self {
            Self::Alone(session) => session.stop_recording(),
            Self::Replay(_) => Ok(()),
            Self::Host(host) => host.stop_recording(),
            Self::Guest(guest) => guest.stop_recording(),
        }
    }
}
