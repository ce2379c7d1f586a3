//! How soon the language server answers someone who is typing.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use bartizan_rules::{Checker, MANIFEST, Pack};
use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Bench, Figures};
use crate::cli::shared::packs::{Packs, fail};

const ROUNDS: u32 = 15;

/// The rest between keys grows by this much each round, so that some edits come while the warnings
/// of the one before are being looked for.
const REST: Duration = Duration::from_millis(12);

/// What is added to the file. Every object there is can complete its last line.
const PROBE: &str = "\nBenchmarkProbe(api.GameEntity):\n    without = {}";

/// Times, over the server's standard input and output: from an edit to its errors; from an edit to
/// the answer to a request that follows it; and the same requests with no edit. `checker` is the
/// time that the checker alone takes to find the errors of such an edit. Nothing is saved.
pub(super) fn typing(bench: &Bench) -> Result<Figures> {
    let scratch = tempfile::tempdir()?;
    let mut packs = Packs::new(bench.converted(scratch.path())?).named()?;
    let last = packs.last().context("there is no pack")?;
    if !last.path().is_some_and(Path::is_dir) {
        packs.push(mod_on(last, scratch.path())?);
    }
    let folders = packs.iter().filter_map(Pack::path).filter(|path| path.is_dir());
    let folders: Vec<PathBuf> = folders.map(std::path::absolute).collect::<Result<_, _>>()?;
    let (pack, folder) = packs.last().zip(folders.last()).context("there is no pack")?;
    let largest = pack.rule_files().max_by_key(|(_, file)| file.text.len());
    let (path, file) = largest.context("the pack has no rule file")?;
    let text = format!("{}{PROBE}", file.text);

    let mut editor = Editor::start(&folders, &folder.join(path), &text)?;
    let mut times: [Vec<f64>; 5] = Default::default();
    for round in 0..ROUNDS {
        let requests = ["textDocument/completion", "textDocument/hover"];
        std::thread::sleep(REST * round);
        times[0].push(timed(|| editor.edit().and_then(|()| editor.await_diagnostics()))?);
        for (at, method) in requests.into_iter().enumerate() {
            std::thread::sleep(REST * round);
            times[1 + at].push(timed(|| editor.edit().and_then(|()| editor.ask(method)))?);
            times[3 + at].push(timed(|| editor.ask(method))?);
        }
    }
    editor.quit()?;

    let mut figures = Figures::new();
    let names = ["diagnostics", "completion", "hover", "idle_completion", "idle_hover"];
    for (name, times) in names.into_iter().zip(&mut times) {
        figures.push((format!("{name}_seconds").into(), median(times)));
    }
    let worst = times.iter().flatten().copied().fold(0.0, f64::max);
    figures.push(("worst_seconds".into(), worst));
    figures.push(("checker_seconds".into(), checker_alone(&folders, pack, path, &text)?));
    figures.push(("file_lines".into(), text.lines().count() as f64));
    Ok(figures)
}

/// A mod in `folder` on a pack that is zipped or built in, and so cannot be edited itself.
fn mod_on(base: &Pack, folder: &Path) -> Result<Pack> {
    let (name, inside) = (base.name(), folder.join("benchmark_mod"));
    if let Some(zip) = base.path() {
        fs::copy(zip, folder.join(format!("{name}.zip")))?;
    }
    let manifest = "name = \"benchmark_mod\"\nversion = \"1.0.0\"\napi = \"1\"\n[dependencies]";
    fs::create_dir(&inside)?;
    fs::write(inside.join(MANIFEST), format!("{manifest}\n{name} = \"{}\"\n", base.version()))?;
    fs::write(inside.join("rules.nyan"), "!version 1\n")?;
    Pack::open(&inside).map_err(|errors| fail(&errors))
}

fn checker_alone(folders: &[PathBuf], edited: &Pack, path: &str, text: &str) -> Result<f64> {
    let stack = bartizan::library().stack(folders).map_err(|errors| fail(&errors))?;
    let (mut checker, mut times) = (Checker::default(), Vec::new());
    for round in 0..ROUNDS {
        let mut packs = stack.clone();
        for pack in packs.iter_mut().filter(|pack| pack.name() == edited.name()) {
            pack.draft(path, &format!("{text} # {round}"));
        }
        let start = Instant::now();
        checker.check_errors_first(packs, |_| {
            times.push(start.elapsed().as_secs_f64());
            false
        });
    }
    Ok(median(&mut times))
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The server, with one document open.
struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    /// The number of the probe's last line.
    line: usize,
    version: i32,
}

impl Editor {
    fn start(folders: &[PathBuf], file: &Path, text: &str) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = server.stdin.take().zip(server.stdout.take().map(BufReader::new));
        let (input, output) = pipes.context("the server has no pipes")?;
        let line = text.lines().count() - 1;
        let mut editor = Self { server, input, output, uri: uri(file), line, version: 0 };
        let folders: Vec<_> =
            folders.iter().map(|it| json!({"uri": uri(it), "name": ""})).collect();
        editor.request("initialize", json!({"capabilities": {}, "workspaceFolders": folders}))?;
        let document = json!({"uri": editor.uri, "languageId": "nyan", "version": 0, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}))?;
        editor.await_diagnostics()?;
        Ok(editor)
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has stopped")
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        Message::from(Request::new(0.into(), method.to_owned(), params)).write(&mut self.input)?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return response.response_result.map_err(|error| anyhow!(error.message));
            }
        }
    }

    /// Types a key in a comment after the probe.
    fn edit(&mut self) -> Result<()> {
        self.version += 1;
        let end = json!({"line": self.line + 1, "character": 0});
        let change = json!({"range": {"start": end, "end": end}, "text": "#"});
        let document = json!({"uri": self.uri, "version": self.version});
        let params = json!({"textDocument": document, "contentChanges": [change]});
        self.notify("textDocument/didChange", params)
    }

    fn await_diagnostics(&mut self) -> Result<()> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.receive()?
                && params["uri"] == self.uri
                && params["version"] == self.version
            {
                return Ok(());
            }
        }
    }

    /// Asks for completions inside the probe's braces, or about its member.
    fn ask(&mut self, method: &str) -> Result<()> {
        let column =
            if method.ends_with("hover") { "    w".len() } else { "    without = {".len() };
        let position = json!({"line": self.line, "character": column});
        let params = json!({"textDocument": {"uri": self.uri}, "position": position});
        let answer = self.request(method, params)?;
        ensure!(answer["contents"].is_object() || answer["items"][0].is_object(), "no answer");
        Ok(())
    }

    fn quit(mut self) -> Result<()> {
        self.request("shutdown", Value::Null)?;
        self.notify("exit", Value::Null)?;
        ensure!(self.server.wait()?.success(), "the server failed");
        Ok(())
    }
}

fn uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), NON_ALPHANUMERIC))
}
