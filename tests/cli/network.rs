//! `host` and `join`, as separate processes on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Scratch, test_data};

struct Process {
    child: Child,
    lines: Receiver<String>,
    said: Vec<String>,
}

impl Process {
    fn start(scratch: &Scratch, line: &str) -> Self {
        let mut command = scratch.command(&Vec::from_iter(line.split_whitespace()));
        command.args(["--headless", "--json"]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, (sender, lines)) = (command.spawn().unwrap(), mpsc::channel());
        let errors = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || {
            errors.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, lines, said: Vec::new() }
    }

    /// With the arguments that join it.
    fn host(scratch: &Scratch, line: &str) -> (Self, String) {
        let mut host = Self::start(scratch, &format!("host --bind 127.0.0.1:0 {line}"));
        let line = host.says("listening on");
        let words: Vec<_> = line.split(' ').collect();
        (host, format!("join {} --code {}", words[2], words[6]))
    }

    fn says(&mut self, words: &str) -> String {
        while let Ok(line) = self.lines.recv_timeout(Duration::from_secs(300)) {
            self.said.push(line.clone());
            if line.contains(words) {
                return line;
            }
        }
        panic!("it never said {words:?}: {:#?}", self.said)
    }

    fn result(mut self) -> Value {
        let out = std::io::read_to_string(self.child.stdout.take().unwrap()).unwrap();
        self.said.extend(self.lines.iter());
        assert!(self.child.wait().unwrap().success(), "{:#?}", self.said);
        serde_json::from_str(&out).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The host's result.
fn end_on_one_hash(host: Process, guests: impl IntoIterator<Item = Process>) -> Value {
    let result = host.result();
    for own in guests.into_iter().map(Process::result) {
        assert_eq!((&own["ticks"], &own["hash"]), (&result["ticks"], &result["hash"]));
    }
    result
}

fn all_have_played(result: &Value) -> bool {
    result["players"].as_array().unwrap().iter().all(|it| it["trained"].as_u64() > Some(1))
}

#[test]
fn eight_seats_and_a_spectator_end_on_one_hash_that_their_replays_and_saves_keep() {
    let scratch = Scratch::new();
    let (mut host, join) =
        Process::host(&scratch, "--seats 8 --seconds 90 --record h.replay --save a.save");
    let mut guests =
        vec![Process::start(&scratch, &format!("{join} --spectate --record g.replay"))];
    host.says("has come to watch");
    guests.extend((0..7).map(|_| Process::start(&scratch, &join)));
    let result = end_on_one_hash(host, guests);
    assert!(result["players"][7]["seat"] == 8 && all_have_played(&result), "{result}");
    for replay in ["h.replay", "g.replay"] {
        assert_eq!(
            scratch.run(&["replay", replay, "--verify", "--json"]).succeeds().json()["hash"],
            result["hash"]
        );
    }
    let (host, join) = Process::host(&scratch, "--load a.save --seats 2 --seconds 100");
    assert_eq!(end_on_one_hash(host, [Process::start(&scratch, &join)])["seconds"], 100.0);
}

/// Passes connections on to `target`, holding what goes each way for 200 ms, give or take 50.
fn slow_line(target: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let carry = |mut from: TcpStream, mut to: TcpStream| {
        let (sender, held) = mpsc::channel::<(Instant, Vec<u8>)>();
        std::thread::spawn(move || {
            let (mut random, mut buffer) = (fastrand::Rng::with_seed(1), [0; 65536]);
            while let Ok(count @ 1..) = from.read(&mut buffer) {
                _ = sender.send((
                    Instant::now() + Duration::from_millis(random.u64(150..250)),
                    buffer[..count].into(),
                ));
            }
        });
        std::thread::spawn(move || {
            for (due, bytes) in held {
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                _ = to.write_all(&bytes);
            }
            _ = to.shutdown(Shutdown::Write);
        });
    };
    std::thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let far = TcpStream::connect(&target).unwrap();
            carry(near.try_clone().unwrap(), far.try_clone().unwrap());
            carry(far, near);
        }
    });
    address
}

#[test]
fn a_slow_and_uneven_line_lengthens_the_delay_and_ends_on_one_hash() {
    let scratch = Scratch::new();
    let (host, join) = Process::host(&scratch, "--seats 3 --seconds 90");
    let address = join.split(' ').nth(1).unwrap();
    let guests = [join.replace(address, &slow_line(address.into())), join.clone()];
    let result = end_on_one_hash(host, guests.map(|line| Process::start(&scratch, &line)));
    assert!(result["delay_ms"].as_u64() >= Some(200) && all_have_played(&result), "{result}");
}

/// The match keeps to real time until the last edit ends it, by leaving nobody anything vital.
#[test]
fn a_guest_gets_the_hosts_mod_follows_its_reloads_and_rejoins_after_being_killed() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    scratch.write_mod("swift", "marches", "Swift<marches.units.Villager.Legs>():\n    speed = 2\n");
    scratch.write("swift/notes.txt", "not for guests");
    let (mut host, join) =
        Process::host(&scratch, "swift --seats 3 --watch --wait 600 --record a.replay");
    let refusal = Vec::from_iter(join.split(' ').chain(["--headless", "--no-download"]));
    elsewhere.run(&refusal).fails_saying(&["`swift`"]);
    host.says("has left");
    let mut guests = [(); 2].map(|()| Process::start(&elsewhere, &join));
    guests.iter_mut().for_each(|guest| _ = guest.says("playing from tick"));
    let download =
        std::fs::read_dir(elsewhere.path("home/downloads")).unwrap().next().unwrap().unwrap();
    let zip = zip::ZipArchive::new(std::fs::File::open(download.path()).unwrap()).unwrap();
    assert_eq!(zip.len(), 2);

    scratch.edit("swift/rules.nyan", "= 2", "= 3");
    let reload = host.says("reloaded at tick");
    assert!(
        guests.iter_mut().all(|guest| guest.says("reloaded at tick").ends_with("1 change")),
        "{reload}"
    );
    let [mut kept, killed] = guests;
    drop(killed);
    kept.says("has left");
    let mut back = Process::start(&elsewhere, &join);
    back.says("playing from tick");
    scratch.edit(
        "swift/rules.nyan",
        "= 3",
        "= 3\nEnd<marches.world.Marches>():\n    vital = {marches.tags.Quarry}",
    );
    let result = end_on_one_hash(host, [kept, back]);
    assert_eq!(
        elsewhere
            .run(&["replay", scratch.path("a.replay").to_str().unwrap(), "--verify", "--json"])
            .succeeds()
            .json()["hash"],
        result["hash"]
    );
}

#[test]
fn converted_data_is_never_sent_and_a_mismatch_names_the_pack() {
    let (Some(dat), scratch) = (test_data("data/dat/aok.dat"), Scratch::new()) else { return };
    for folder in ["game", "own"] {
        scratch.run(&["convert", &dat, "-o", folder]).succeeds();
    }
    let (mut host, join) = Process::host(&scratch, "game --seconds 30");
    let mut refused = |more: &[&str], words: &[&str]| {
        scratch
            .run(&Vec::from_iter(join.split(' ').chain(more.iter().copied())))
            .fails_saying(words);
        host.says("has left");
    };
    refused(&["--headless"], &["`aok`", "never sent"]);
    scratch.edit("own/units/archer.nyan", "max = 30", "max = 31");
    refused(&["--headless", "--pack", "own"], &["your pack `aok` has other rules"]);
    assert!(!scratch.path("home/downloads").exists());
    scratch.edit("own/units/archer.nyan", "max = 31", "max = 30  # As it was.");
    scratch.edit("own/units/archer.nyan", "name = \"", "name = \"Ein ");
    end_on_one_hash(host, [Process::start(&scratch, &format!("{join} --pack own"))]);
}

#[test]
fn what_cannot_be_hosted_or_joined_says_why() {
    let scratch = Scratch::new();
    let (_host, join) = Process::host(&scratch, "--code secret");
    let run = |line: &str| scratch.run(&Vec::from_iter(line.split(' ')));
    run(&format!("{join}s --headless")).fails_saying(&["not the game's code"]);
    run(&join).fails_saying(&["--headless"]);
    let taken = join.split(' ').nth(1).unwrap();
    run(&format!("host --headless --bind {taken}")).fails_saying(&["cannot listen on", taken]);
    run("host --headless --bind 127.0.0.1:0 --seats 3 --players 2").fails_saying(&["3 seats"]);
}
