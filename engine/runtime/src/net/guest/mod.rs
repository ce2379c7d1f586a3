//! A machine that follows a host's match.

mod address;
#[cfg(not(target_family = "wasm"))]
mod dial;
mod joiner;
mod outfit;
#[cfg(target_family = "wasm")]
mod page_dial;
mod ticket;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bartizan_ai::Computer;
use bartizan_platform::Instant;
use bartizan_rules::Rules;
use bartizan_sim::{Command, Event, PlayerId, Refusal, Snapshot};

pub use self::joiner::{Joiner, Joining};
pub use self::outfit::Download;
use super::protocol::{Pace, ToGuest, ToHost};
use super::{Choice, Ending, News, Party, Remark, Roll, difference};
use crate::codec::unpack;
use crate::journal::{Deed, Entry};
use crate::save::State;
use crate::{Clock, Driver, Session};

/// The fewest and the most ticks that are kept in hand against uneven arrivals.
const CUSHION: (f64, f64) = (1.0, 30.0);
/// The most ticks in a row, and the most entries that may wait.
const SPRINT: u32 = 64;
const LONGEST_QUEUE: usize = 1 << 20;
/// The host hears how far it has come once in this many ticks, or after this long.
const REPORTS: (u64, Duration) = (16, Duration::from_millis(200));

/// A guest in a running match.
pub struct Guest {
    joiner: Joiner,
    session: Session,
    /// The host's journal from here on, and how many ticks are in it.
    queue: VecDeque<Entry>,
    ticks: u32,
    cushion: f64,
    pace: Pace,
    /// Whether its clock was last left paused.
    shown_paused: bool,
    reported: (u64, Instant),
    /// The first tick that was seen to differ, and whether it has stopped to compare states.
    astray: Option<u64>,
    halted: bool,
    /// Whether the host has sent all that it will.
    is_over: bool,
    /// What plays its seat while nobody is at the screen.
    computer: Option<Computer>,
    /// How many batches of its orders the host has yet to deal with, and when it dealt with the last.
    orders_out: (u32, Option<u64>),
}

fn restore(state: &[u8], rules: Option<Arc<Rules>>) -> Result<Session, Ending> {
    let session = rules.and_then(|rules| State::restore(state, &rules).ok());
    session.ok_or_else(|| Ending::Lost("the match that the host sent does not load".to_owned()))
}

impl Guest {
    /// Enters the match that [has arrived](Joiner::has_arrived).
    pub fn enter(mut joiner: Joiner) -> Result<Self, Ending> {
        // Rejoining after a reload takes the packs as they have become.
        joiner.accept();
        let mut inbox = std::iter::from_fn(|| joiner.inbox.pop_front());
        let arrival = inbox.find_map(|(message, rules)| match message {
            ToGuest::State(state) => Some(restore(&state, rules)),
            _ => None,
        });
        let mut guest = Self {
            session: arrival.unwrap_or(Err(Ending::HostLeft))?,
            joiner,
            queue: VecDeque::new(),
            ticks: 0,
            cushion: CUSHION.0,
            pace: Pace::default(),
            shown_paused: false,
            reported: (0, Instant::now()),
            astray: None,
            halted: false,
            is_over: false,
            computer: None,
            orders_out: (0, None),
        };
        let (session, seat) =
            (&guest.session, guest.joiner.seat().filter(|_| guest.joiner.joining.unattended));
        guest.computer =
            seat.map(|it| Computer::new(it, session.usual_difficulty(), session.view().tick()));
        Ok(guest)
    }

    /// Records the match from now on; see [`Session::record`].
    pub fn record(&mut self, path: &std::path::Path) -> Result<(), crate::WriteError> {
        self.session.record(path, self.joiner.seat())
    }

    /// See [`Session::stop_recording`].
    pub fn stop_recording(&mut self) -> Result<(), crate::WriteError> {
        self.session.stop_recording()
    }

    fn hear(&mut self, message: ToGuest, rules: Option<Arc<Rules>>) {
        match message {
            ToGuest::State(state) => match restore(&state, rules) {
                Ok(session) => {
                    self.session.leap_to(session);
                    self.computer.iter_mut().for_each(Computer::forget_rules);
                    (self.queue, self.ticks, self.astray, self.halted, self.orders_out) =
                        Default::default();
                }
                Err(ending) => self.joiner.end(ending),
            },
            ToGuest::Journal(entries) => {
                self.ticks += entries.iter().filter(|entry| entry.is_tick()).count() as u32;
                self.queue.extend(entries);
            }
            ToGuest::Pace(pace) if (0.01..=100.0).contains(&pace.speed) => self.pace = pace,
            ToGuest::Taken(tick) => {
                self.orders_out = (self.orders_out.0.saturating_sub(1), Some(tick))
            }
            ToGuest::Evidence(packed) if self.halted => self.compare(&packed),
            ToGuest::End(_) => self.is_over = true,
            _ => {}
        }
    }

    fn compare(&mut self, packed: &[u8]) {
        let host: Option<Snapshot> = unpack(packed);
        let lines = host.map(|host| difference::between(&host, &self.session.sim.snapshot()));
        let first = self.astray.map(|tick| format!("The first sign of it was at tick {tick}."));
        let report: Vec<_> = first.into_iter().chain(lines.into_iter().flatten()).collect();
        self.joiner.send(&ToHost::Report(report.join("\n")));
    }

    fn step(&mut self) {
        let Some(entry) = self.queue.pop_front() else { return };
        let (agrees, is_reload) = (
            self.session.follow(&entry),
            matches!(&entry, Entry::Deed(it) if matches!(**it, Deed::Reload(_))),
        );
        let tick = self.session.view().tick();
        self.ticks -= u32::from(entry.is_tick());
        if is_reload {
            self.computer.iter_mut().for_each(Computer::forget_rules);
        }
        match entry {
            _ if agrees => {}
            Entry::Hash(_) => {
                self.halted = true;
                self.joiner.send(&ToHost::Differs(tick));
            }
            // The edit may need files that only joining brings.
            _ if is_reload => {
                self.halted = true;
                self.joiner.inbox.clear();
                self.joiner.redial();
            }
            _ => _ = self.astray.get_or_insert(tick),
        }
    }

    fn run_to_next_tick(&mut self) {
        while !self.halted && self.queue.front().is_some_and(|entry| !entry.is_tick()) {
            self.step();
        }
    }

    fn send_orders(&mut self, commands: Vec<Command>) {
        if !commands.is_empty() && self.joiner.is_connected() {
            self.joiner.send(&ToHost::Orders(commands));
            self.orders_out.0 += 1;
        }
    }

    /// It thinks only once it has seen what came of its last orders, lest it give them twice.
    fn think(&mut self) {
        let view = self.session.view();
        let is_settled = self.orders_out.0 == 0 && Some(view.tick()) > self.orders_out.1;
        let computer = self.computer.as_mut().filter(|it| is_settled && it.is_due(view.clock()));
        let commands = computer.map(|computer| computer.think(&view)).unwrap_or_default();
        drop(view);
        self.send_orders(commands);
    }

    fn report(&mut self) {
        let (tick, (last, when)) = (self.session.view().tick(), self.reported);
        if tick >= last.saturating_add(REPORTS.0) || tick != last && when.elapsed() >= REPORTS.1 {
            self.joiner.send(&ToHost::Reached(tick));
            self.reported = (tick, Instant::now());
        }
    }
}

impl Party for Guest {
    fn poll(&mut self) -> Vec<News> {
        let news = self.joiner.poll();
        while self.queue.len() < LONGEST_QUEUE
            && let Some((message, rules)) = self.joiner.inbox.pop_front()
        {
            self.hear(message, rules);
        }
        self.run_to_next_tick();
        self.report();
        if self.is_over && self.queue.is_empty() && !self.halted {
            self.joiner.end(Ending::Over);
        }
        news
    }

    fn roll(&self) -> &Roll {
        self.joiner.roll()
    }

    fn seat(&self) -> Option<PlayerId> {
        self.joiner.seat()
    }

    fn say(&mut self, remark: Remark) {
        self.joiner.say(remark);
    }

    fn choose(&mut self, _: Choice) {}

    /// A host that has left has its match played out first.
    fn ending(&self) -> Option<&Ending> {
        let is_done = self.ticks == 0 || self.halted;
        self.joiner.ending().filter(|ending| is_done || **ending != Ending::HostLeft)
    }
}

impl Driver for Guest {
    fn session(&self) -> &Session {
        &self.session
    }

    fn order(&mut self, seat: PlayerId, command: &Command) -> Result<(), Refusal> {
        let is_playing = self.seat() == Some(seat) && self.joiner.is_connected();
        is_playing.then_some(()).ok_or(Refusal::NotPlaying)?;
        self.session.view().check(seat, command)?;
        self.send_orders(vec![command.clone()]);
        Ok(())
    }

    fn due(&mut self, clock: &mut Clock, real: Duration) -> u32 {
        if clock.paused != self.shown_paused {
            self.joiner.send(&ToHost::Pause(clock.paused));
        }
        (clock.speed, clock.paused) = (self.pace.speed, self.pace.paused);
        self.shown_paused = clock.paused;
        let wanted = clock.advance(real, &self.session.rules().game);
        if self.halted || self.ending().is_some() {
            return 0;
        } else if self.joiner.joining.unattended || clock.paused {
            return self.ticks.min(SPRINT);
        }
        // Running dry shows that the line is more uneven than was thought; time shows the opposite.
        let change = if wanted > self.ticks { 0.5 } else { -0.5 * real.as_secs_f64() };
        if self.roll().awaited.is_empty() {
            self.cushion = (self.cushion + change).clamp(CUSHION.0, CUSHION.1);
        }
        let surplus = self.ticks.saturating_sub(wanted + self.cushion as u32);
        (wanted + surplus.div_ceil(8).min(SPRINT)).min(self.ticks)
    }

    fn play_tick(&mut self) -> &[Event] {
        self.session.events.clear();
        self.run_to_next_tick();
        if !self.halted && !self.queue.is_empty() {
            self.step();
            self.run_to_next_tick();
            self.think();
        }
        &self.session.events
    }
}
