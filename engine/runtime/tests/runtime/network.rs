//! A host and its guests in one process, on the loopback interface.

use std::io::Write;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use bartizan_rules::Library;
use bartizan_runtime::net::*;
use bartizan_runtime::{Archive, Clock, Driver, Entrant, Session, Skirmish, SwapError};
use bartizan_sim::{Action, Command, EntityId, PlayerId};
use fastrand::Rng;
use rmpv::Value;
use tungstenite::{Message, WebSocket};

use crate::{marches_with, mutated};

const FRAME: Duration = Duration::from_millis(20);

/// Someone who joins, in the lobby and then in the match.
struct Visitor {
    joiner: Option<Joiner>,
    guest: Option<Guest>,
    clock: Clock,
    news: Vec<String>,
}

impl Visitor {
    fn party(&mut self) -> &mut dyn Party {
        match (&mut self.joiner, &mut self.guest) {
            (Some(joiner), _) => joiner,
            (_, guest) => guest.as_mut().unwrap(),
        }
    }

    fn guest(&mut self) -> &mut Guest {
        self.guest.as_mut().unwrap()
    }

    fn turn(&mut self) {
        let news = self.party().poll();
        self.news.extend(news.iter().map(News::to_string));
        self.joiner.iter_mut().filter(|it| !it.offered().is_empty()).for_each(Joiner::accept);
        if let Some(joiner) = self.joiner.take_if(|it| it.has_arrived()) {
            self.guest = Some(Guest::enter(joiner).unwrap());
        }
        if let Some(guest) = &mut self.guest {
            (0..guest.due(&mut self.clock, FRAME)).for_each(|_| _ = guest.play_tick());
        }
    }
}

struct Table {
    host: Host,
    clock: Clock,
    news: Vec<String>,
    visitors: Vec<Visitor>,
    home: tempfile::TempDir,
}

fn hosting() -> Hosting {
    let mut hosting = Hosting::default();
    (hosting.bind, hosting.seat) = ("127.0.0.1:0".into(), Some(PlayerId(1)));
    (hosting.patience, hosting.silence) = (Duration::from_secs(600), Duration::from_secs(600));
    hosting
}

impl Table {
    fn of(host: Host) -> Self {
        let (clock, news, visitors) = Default::default();
        Self { host, clock, news, visitors, home: tempfile::tempdir().unwrap() }
    }

    /// Three seats for people; the first two are a team.
    fn new(hosting: Hosting) -> Self {
        let (mut skirmish, mut person) = (Skirmish::default(), Entrant::default());
        person.person = true;
        (skirmish.seats, skirmish.size) = (vec![person; 3], Some(72));
        skirmish.seats[..2].iter_mut().for_each(|seat| seat.team = Some(1));
        Self::of(Host::skirmish(hosting, marches_with(""), skirmish).unwrap())
    }

    fn knock(&mut self, name: &str, change: impl FnOnce(&mut Joining)) -> usize {
        let mut joining = Joining::default();
        (joining.address, joining.name) = (self.host.address().to_string(), name.into());
        joining.code = self.host.code().to_lowercase();
        change(&mut joining);
        let archive = Archive::new(Library::default(), Vec::new(), Some(self.home.path().into()));
        let (guest, clock, news) = Default::default();
        self.visitors.push(Visitor {
            joiner: Some(Joiner::new(joining, archive)),
            guest,
            clock,
            news,
        });
        let index = self.visitors.len() - 1;
        self.until("it is let in or turned away", |it| {
            let visitor = &mut it.visitors[index];
            visitor.party().ending().is_some()
                || visitor.joiner.as_ref().is_none_or(|it| it.rules().is_some())
        });
        index
    }

    fn until(&mut self, what: &str, mut seen: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !seen(self) {
            assert!(began.elapsed().as_secs() < 120, "never saw that {what}: {:#?}", self.news);
            self.news.extend(self.host.poll().iter().map(News::to_string));
            (0..self.host.due(&mut self.clock, FRAME)).for_each(|_| _ = self.host.play_tick());
            self.visitors.iter_mut().for_each(Visitor::turn);
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    fn hear(&mut self, words: &str) {
        self.until(words, |it| it.news.iter().any(|news| news.contains(words)));
    }

    fn begin(&mut self) {
        for party in self.visitors.iter_mut().map(Visitor::party) {
            let own = party.roll().places.iter().find(|place| Some(place.seat) == party.seat());
            if let Some(mut choice) = own.map(|place| place.choice.clone()) {
                choice.ready = true;
                party.choose(choice);
            }
        }
        self.until("all are ready", |it| it.host.can_begin());
        self.host.begin().unwrap();
        self.until("all are in the match", |it| it.visitors.iter().all(|it| it.guest.is_some()));
    }

    fn play(&mut self, ticks: u64) {
        let end = self.tick() + ticks;
        self.until("the match goes on", |it| it.tick() >= end);
    }

    fn tick(&self) -> u64 {
        self.host.session().view().tick()
    }

    fn ends_on_one_hash(mut self) -> Self {
        self.host.finish();
        self.until("all have left", |it| it.host.is_closed());
        for visitor in &mut self.visitors {
            assert_eq!(visitor.party().ending(), Some(&Ending::Over));
            assert_eq!(visitor.guest().session().hash(), self.host.session().hash());
        }
        self
    }

    /// A connection that says what it is told to, having given the code.
    fn raw(&mut self, spectator: bool) -> WebSocket<TcpStream> {
        let address = self.host.address();
        let dialling = std::thread::spawn(move || {
            tungstenite::client(format!("ws://{address}/"), TcpStream::connect(address).unwrap())
                .unwrap()
                .0
        });
        self.until("the socket opens", |_| dialling.is_finished());
        let mut socket = dialling.join().unwrap();
        let hello = [
            ("protocol", Value::from(1)),
            ("release", env!("CARGO_PKG_VERSION").into()),
            ("code", self.host.code().into()),
            ("name", "Raw\u{1b}[2J".into()),
            ("spectator", spectator.into()),
        ];
        socket
            .send(
                message("Hello", Value::Map(hello.map(|(key, it)| (key.into(), it)).into())).into(),
            )
            .unwrap();
        self.news.clear();
        self.hear("Raw[2J has");
        socket
    }
}

fn message(name: &str, body: impl Into<Value>) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &Value::Map(vec![(name.into(), body.into())])).unwrap();
    bytes
}

fn orders(commands: &[Command]) -> Vec<u8> {
    message(
        "Orders",
        rmpv::decode::read_value(&mut &rmp_serde::to_vec_named(commands).unwrap()[..]).unwrap(),
    )
}

fn villagers(session: &Session, seat: u8) -> Vec<EntityId> {
    let view = session.view();
    let own =
        view.entities().filter(|it| it.owner.0 == seat && it.alive && it.kind.name == "Villager");
    own.map(|it| it.id).collect()
}

#[test]
fn a_lobby_takes_choices_and_a_match_takes_orders_chat_pauses_and_late_spectators() {
    let mut table = Table::new(hosting());
    let refused = table.knock("Nobody", |it| it.code.push('X'));
    assert_eq!(table.visitors.remove(refused).party().ending(), Some(&Ending::WrongCode));
    let [ally, foe] = ["Red", "Green"].map(|name| table.knock(name, |_| {}));
    let late = table.knock("Late", |_| {});
    assert_eq!(table.visitors.remove(late).party().ending(), Some(&Ending::Full));
    let mut choice = Choice::default();
    choice.civ = Some("Wardens".into());
    table.visitors[foe].party().choose(choice);
    table.until("the choice is shown", |it| {
        it.visitors[foe].party().roll().places[2].choice.civ.as_ref().unwrap().ends_with("Wardens")
    });
    assert!(!table.host.can_begin());
    table.begin();
    let session = table.host.session();
    assert_eq!(
        session.view().player(PlayerId(3)).unwrap().civ,
        session.rules().find("Wardens").ok()
    );

    let doomed = villagers(session, 2);
    table.visitors[ally].guest().order(PlayerId(2), &Command::new(doomed, Action::Delete)).unwrap();
    table.until("the order is obeyed", |it| {
        villagers(it.visitors[foe].guest().session(), 2).is_empty()
    });
    let watcher = table.knock("Grey", |it| it.spectator = true);
    table.until("the spectator is in", |it| it.visitors[watcher].guest.is_some());
    table.visitors[watcher].party().say(Remark::ToAll("they are in the north".into()));
    table.until("the spectator hears itself", |it| {
        it.visitors[watcher].news.concat().contains("north")
    });
    table.visitors[ally].party().say(Remark::ToAllies("east".into()));
    table.visitors[ally].party().say(Remark::ToAll("{1} hello".into()));
    table.until("all hear", |it| {
        it.visitors.iter().all(|it| it.news.contains(&"Red: {1} hello".into()))
    });
    assert!(table.news.contains(&"Red, to allies: east".into()));
    assert!(!["east", "north"].iter().any(|it| table.visitors[foe].news.concat().contains(it)));

    table.visitors[foe].clock.paused = true;
    table.until("all are paused", |it| it.clock.paused && it.visitors[ally].clock.paused);
    table.clock.paused = false;
    table.play(200);
    assert_eq!(table.host.swap_rules(&marches_with("")), Err(SwapError::Fixed));
    table.ends_on_one_hash();
}

#[test]
fn a_seat_that_was_open_at_the_start_stays_so_until_someone_plays_it() {
    let mut table = Table::new(hosting());
    table.begin();
    drop(table.raw(false));
    table.hear("has left");
    for name in ["Red", "Green"] {
        table.knock(name, |_| {});
        table.hear(&format!("{name} has rejoined"));
    }
    assert_eq!(table.host.session().people().len(), 3);
    table.play(100);
    table.ends_on_one_hash();
}

#[test]
fn a_saved_game_is_resumed_with_everyone_in_their_old_seats() {
    let mut table = Table::new(hosting());
    for name in ["Red", "Green"] {
        table.knock(name, |_| {});
    }
    table.begin();
    table.play(100);
    let session = table.visitors[0].guest().session();
    let (loaded, tick) =
        (Session::load(session.rules(), &session.save()).unwrap(), session.view().tick());
    let mut table = Table::of(Host::resume(hosting(), loaded).unwrap());
    let seats = ["Green", "Red"]
        .map(|name| table.knock(name, |_| {}))
        .map(|it| table.visitors[it].party().seat());
    assert_eq!((seats, table.tick()), ([3, 2].map(|it| Some(PlayerId(it))), tick));
    table.begin();
    table.play(100);
    table.ends_on_one_hash();
}

#[test]
fn a_dropped_player_is_waited_for_then_replaced_and_needs_its_token_to_come_back() {
    let mut table = Table::new(hosting());
    table.knock("Red", |_| {});
    let mut raw = table.raw(false);
    let Ok(Message::Binary(welcome)) = raw.read() else { panic!() };
    let welcome = rmpv::decode::read_value(&mut &welcome[..]).unwrap();
    let token = welcome["Welcome"][1].as_str().unwrap().to_owned();
    raw.send(message("Equipped", 0).into()).unwrap();
    raw.send(message("Choose", Value::Map(vec![("ready".into(), true.into())])).into()).unwrap();
    table.begin();

    // Its orders reach its own units and nobody else's.
    let all = [1, 2, 3].map(|seat| villagers(table.host.session(), seat));
    raw.send(orders(&all.clone().map(|own| Command::new(own, Action::Delete))).into()).unwrap();
    table.until("its own are gone", |it| villagers(it.host.session(), 3).is_empty());
    assert_eq!([1, 2].map(|seat| villagers(table.host.session(), seat)), all[..2]);

    drop(raw);
    table.hear("Raw[2J has left");
    let (tick, mut polls) = (table.tick(), 0..200);
    table.until("a while passes", |_| polls.next().is_none());
    assert_eq!((table.tick(), &table.host.roll().awaited[..]), (tick, &["Raw[2J".to_owned()][..]));
    table.host.stop_waiting();
    table.play(100);
    assert!(table.host.session().difficulty(PlayerId(3)).is_some());
    let thief = table.knock("Thief", |it| it.token = Some(token.chars().rev().collect()));
    assert_eq!(table.visitors.remove(thief).party().ending(), Some(&Ending::Full));
    table.knock("Back", |it| it.token = Some(token));
    table.hear("Back has rejoined");
    assert!(table.host.session().difficulty(PlayerId(3)).is_none());
    table.play(100);
    table.ends_on_one_hash();
}

#[test]
fn bad_messages_floods_and_silence_cost_only_their_own_connection() {
    let mut table = Table::new(hosting());
    table.knock("Red", |_| {});
    table.begin();
    let strangers = (0..100).map(|index| {
        let mut stream = TcpStream::connect(table.host.address()).unwrap();
        stream.write_all(&b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"[..index % 28]).unwrap();
        table.host.poll();
        stream
    });
    let _strangers: Vec<_> = strangers.collect();

    let mut raw = table.raw(true);
    raw.send("text".into()).unwrap();
    table.hear("made no sense");
    let mut raw = table.raw(true);
    raw.get_mut().write_all(&[0x82, 0xff, 0, 0, 1, 0, 0, 0, 0, 0, 1, 2, 3, 4]).unwrap();
    table.hear("too large");
    let mut raw = table.raw(true);
    (0..100).for_each(|_| raw.send(message("Pause", false).into()).unwrap());
    table.hear("too fast");

    let own = Command::new(villagers(table.host.session(), 1), Action::Stop);
    let say = message("Say", Value::Map(vec![("ToAll".into(), "hello".into())]));
    let (sound, mut random) = (
        [orders(&[own]), say, message("Reached", 9), message("Fetch", vec![1_u8; 32])],
        Rng::with_seed(1),
    );
    for _ in 0..100 {
        let mut raw = table.raw(true);
        raw.send(mutated(random.choice(&sound).unwrap(), &mut random).into()).unwrap();
        raw.send(message("Hello", Value::Map(Vec::new())).into()).unwrap();
        table.hear("Raw[2J has left");
    }
    table.play(100);
    assert!(table.visitors[0].news.iter().all(|news| !news.starts_with("Red has left")));
    table.ends_on_one_hash();

    let mut impatient = hosting();
    impatient.silence = Duration::from_secs(4);
    let mut table = Table::new(impatient);
    let _mute = table.raw(false);
    table.hear("nothing was heard");
    assert_eq!(table.host.roll().places[1].occupant, Occupant::Open);
}

/// Passes on a host's messages to one guest, after `change` has had its way with them.
fn meddler(table: &Table, mut change: impl FnMut(Vec<u8>) -> Vec<u8> + Send + 'static) -> String {
    let (listener, host) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), table.host.address());
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || -> Option<()> {
        let near = tungstenite::accept(listener.accept().ok()?.0).ok()?;
        let far =
            tungstenite::client(format!("ws://{host}/"), TcpStream::connect(host).ok()?).ok()?.0;
        let mut ends = [near, far];
        ends.iter().for_each(|end| {
            end.get_ref().set_read_timeout(Some(Duration::from_millis(1))).unwrap()
        });
        for from in [0, 1].into_iter().cycle() {
            while let Some(bytes) = match ends[from].read() {
                Ok(message) => Some(message.into_data().to_vec()),
                Err(tungstenite::Error::Io(cause))
                    if cause.kind() == std::io::ErrorKind::WouldBlock =>
                {
                    None
                }
                Err(_) => return None,
            } {
                ends[1 - from].send(if from == 1 { change(bytes) } else { bytes }.into()).ok()?;
            }
        }
        None
    });
    address
}

fn replaced(bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old);
    at.map_or(bytes.clone(), |at| [&bytes[..at], new, &bytes[at + old.len()..]].concat())
}

#[test]
fn a_desync_stops_the_game_and_names_the_entity_and_the_field() {
    let mut table = Table::new(hosting());
    let address = meddler(&table, |bytes| replaced(bytes, b"\xa4Stop", b"\xa6Delete"));
    table.knock("Red", |it| it.address = address);
    table.knock("Green", |_| {});
    table.begin();
    let victim = villagers(table.host.session(), 1)[0];
    table.host.order(PlayerId(1), &Command::new([victim], Action::Stop)).unwrap();
    table.until("all have stopped", |it| {
        it.visitors.iter_mut().all(|it| it.party().ending().is_some())
    });
    let Some(Ending::Desync(report)) = table.host.ending() else {
        panic!("{:?}", table.host.ending())
    };
    let first = report.lines().find(|line| line.starts_with("entity")).unwrap();
    let place = format!("entity {} (marches.units.Villager", victim.index());
    assert!(
        first.starts_with(&place)
            && first.contains("identities.")
            && report.starts_with("Red, in seat 2"),
        "{report}"
    );
    assert_eq!(table.visitors[1].party().ending(), table.host.ending());
}

#[test]
fn a_pack_that_was_changed_on_the_way_is_not_kept() {
    let mut table = Table::new(hosting());
    let address = meddler(&table, |bytes| replaced(bytes, b"pack.toml", b"pack.tomm"));
    let index = table.knock("Red", |it| it.address = address);
    assert!(matches!(table.visitors[index].party().ending(), Some(Ending::Packs(_))));
    assert!(!table.home.path().join("downloads").exists());
}

#[test]
fn a_guest_survives_whatever_a_host_sends() {
    for seed in crate::yard::seeds(12) {
        let (mut table, mut random) = (Table::new(hosting()), Rng::with_seed(seed));
        table.host.begin().unwrap();
        // The packs get through, so that the damage reaches the match.
        let address = meddler(&table, move |bytes| {
            let is_spared = bytes.len() > 600 || random.u8(..8) > 0;
            if is_spared { bytes } else { mutated(&bytes, &mut random) }
        });
        let mut joining = Joining::default();
        (joining.address, joining.code) = (address, table.host.code().into());
        let archive = Archive::new(Library::default(), marches_with("").packs().to_vec(), None);
        let (guest, clock, news) = Default::default();
        table.visitors.push(Visitor {
            joiner: Some(Joiner::new(joining, archive)),
            guest,
            clock,
            news,
        });
        let mut polls = 0..3000;
        table.until("it gives up", |it| {
            it.visitors[0].party().ending().is_some() || polls.next().is_none()
        });
        let ending = table.visitors[0].party().ending().cloned();
        assert!(
            ending.is_none_or(|it| matches!(
                it,
                Ending::Lost(_) | Ending::Desync(_) | Ending::Packs(_)
            ))
        );
    }
}

#[test]
fn a_peers_choice_is_cut_and_cleaned_as_it_is_read() {
    let sent = Value::Map(vec![
        ("civ".into(), format!("\x1b[2J{}", "x".repeat(9000)).into()),
        ("ready".into(), true.into()),
    ]);
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &sent).unwrap();
    let civ = rmp_serde::from_slice::<bartizan_runtime::net::Choice>(&bytes).unwrap().civ.unwrap();
    assert!(civ.starts_with("[2Jx") && civ.len() == 200);
}
