//! The editor's side of the protocol.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::Scratch;

/// Only so that a server which hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(60);

/// A file is named by its path in the scratch folder, by a whole path, or as `untitled:1`.
pub(super) struct Editor {
    pub(super) scratch: Scratch,
    /// The messages that the server has asked it to show.
    pub(super) shown: Vec<String>,
    /// The units that columns are counted in.
    pub(super) encoding: String,
    server: Child,
    inbox: Receiver<Value>,
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// The last version or request id.
    count: i32,
}

/// What a current editor can do.
pub(super) fn capabilities() -> Value {
    json!({
        "workspace": {"workspaceEdit": {"documentChanges": true}},
        "textDocument": {
            "hover": {"contentFormat": ["markdown", "plaintext"]},
            "completion": {"completionItem": {"documentationFormat": ["markdown"]}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
    })
}

impl Editor {
    /// Starts the server, and says nothing to it.
    pub(super) fn spawn(scratch: Scratch) -> Self {
        let mut command = scratch.command(&["lsp", "--stdio"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, inbox)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).is_ok_and(|read| read > 0) {
                let length: usize =
                    header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut body = vec![0; length + 2];
                if output.read_exact(&mut body).is_ok() {
                    let _ = sender.send(serde_json::from_slice(&body).unwrap());
                }
                header.clear();
            }
        });
        let (buffers, diagnostics, encoding) = (BTreeMap::new(), BTreeMap::new(), "utf-16".into());
        Self { scratch, shown: Vec::new(), encoding, server, inbox, buffers, diagnostics, count: 0 }
    }

    /// Opens the whole scratch folder.
    pub(super) fn start(scratch: Scratch) -> Self {
        Self::start_in(scratch, Some(""), capabilities())
    }

    pub(super) fn start_in(scratch: Scratch, folder: Option<&str>, capabilities: Value) -> Self {
        let mut editor = Self::spawn(scratch);
        let root = folder.map(|folder| editor.uri(folder));
        let greeting =
            editor.ask("initialize", json!({"rootUri": root, "capabilities": capabilities}));
        editor.encoding = greeting["capabilities"]["positionEncoding"].as_str().unwrap().into();
        editor.notify("initialized", json!({}));
        editor
    }

    pub(super) fn uri(&self, file: &str) -> String {
        if file.starts_with("untitled:") {
            return file.to_owned();
        }
        let path = self.scratch.path(file).display().to_string();
        format!("file://{}", utf8_percent_encode(&path, NON_ALPHANUMERIC)).replace("%2F", "/")
    }

    pub(super) fn file(&self, uri: &Value) -> String {
        let uri = uri.as_str().unwrap();
        let path = percent_decode_str(uri.trim_start_matches("file://")).decode_utf8().unwrap();
        path.strip_prefix(self.scratch.path("").to_str().unwrap()).unwrap_or(&path).to_owned()
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(super) fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Takes in the next message.
    #[track_caller]
    fn receive(&mut self) -> Value {
        let Ok(message) = self.inbox.recv_timeout(PATIENCE) else {
            panic!("the server is silent; its diagnostics are {:#?}", self.diagnostics)
        };
        let params = &message["params"];
        if message["method"] == "textDocument/publishDiagnostics" {
            let list = params["diagnostics"].as_array().unwrap().clone();
            self.diagnostics.insert(self.file(&params["uri"]), list);
        } else if message["method"] == "window/showMessage" {
            self.shown.push(params["message"].as_str().unwrap().to_owned());
        }
        message
    }

    /// Waits for the next response.
    #[track_caller]
    pub(super) fn response(&mut self) -> Value {
        loop {
            let message = self.receive();
            if message["method"].is_null() {
                assert_ne!(message["error"]["code"], -32603, "{message}");
                return message;
            }
        }
    }

    /// Sends a request without waiting, and gives its id.
    pub(super) fn post(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params});
        self.send(&request.to_string());
        self.count
    }

    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.post(method, params);
        let response = self.response();
        assert_eq!(response["id"], id);
        response
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub(super) fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    /// The result of a `textDocument` request about the place that [`Self::at`] finds.
    #[track_caller]
    pub(super) fn ask_at(&mut self, method: &str, file: &str, marked: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.at(file, marked))
    }

    /// Parameters for the place of the `|` in `marked`, which is otherwise a part of the file.
    #[track_caller]
    pub(super) fn at(&self, file: &str, marked: &str) -> Value {
        let (text, part) = (self.text(file), marked.replacen('|', "", 1));
        let start = text.find(&part).unwrap_or_else(|| panic!("{part:?} is not in:\n{text}"));
        self.at_offset(file, start + marked.find('|').unwrap())
    }

    /// Parameters that do for any request about one place.
    pub(super) fn at_offset(&self, file: &str, offset: usize) -> Value {
        let position = self.position(&self.text(file), offset);
        json!({
            "textDocument": {"uri": self.uri(file)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"includeDeclaration": true, "triggerKind": 1, "diagnostics": []},
            "options": {"tabSize": 4, "insertSpaces": true},
        })
    }

    /// What its buffer holds, or else what is on disk.
    pub(super) fn text(&self, file: &str) -> String {
        self.buffers.get(file).cloned().unwrap_or_else(|| self.scratch.read(file))
    }

    pub(super) fn open(&mut self, file: &str) {
        self.set(file, &self.text(file));
    }

    /// Gives a buffer this text, opening it if need be.
    pub(super) fn set(&mut self, file: &str, text: &str) {
        self.count += 1;
        let document = json!({"uri": self.uri(file), "languageId": "nyan", "version": self.count, "text": text});
        let was_open = self.buffers.insert(file.to_owned(), text.to_owned()).is_some();
        let method = if was_open { "textDocument/didChange" } else { "textDocument/didOpen" };
        self.notify(method, json!({"textDocument": document, "contentChanges": [{"text": text}]}));
    }

    pub(super) fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(file)}}));
    }

    /// Replaces some bytes of an open buffer, and sends only that change.
    pub(super) fn splice(&mut self, file: &str, bytes: Range<usize>, new: &str) {
        let [start, end] =
            [bytes.start, bytes.end].map(|at| self.position(&self.buffers[file], at));
        self.buffers.get_mut(file).unwrap().replace_range(bytes, new);
        self.count += 1;
        let document = json!({"uri": self.uri(file), "version": self.count});
        let change = json!({"range": {"start": start, "end": end}, "text": new});
        let params = json!({"textDocument": document, "contentChanges": [change]});
        self.notify("textDocument/didChange", params);
    }

    #[track_caller]
    pub(super) fn replace(&mut self, file: &str, old: &str, new: &str) {
        let start = self.text(file).find(old).unwrap();
        self.splice(file, start..start + old.len(), new);
    }

    /// Applies text edits, opening the file if need be.
    pub(super) fn apply(&mut self, file: &str, edits: &[Value]) {
        self.open(file);
        let edits = edits
            .iter()
            .map(|it| (self.bytes(file, &it["range"]), it["newText"].as_str().unwrap()));
        let mut edits: Vec<_> = edits.collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        edits.into_iter().rev().for_each(|(bytes, new)| self.splice(file, bytes, new));
    }

    /// Applies a workspace edit, and gives the files that it changed.
    pub(super) fn apply_everywhere(&mut self, edit: &Value) -> Vec<String> {
        let changes = edit["documentChanges"].as_array().unwrap().iter();
        let files = changes.map(|change| {
            let file = self.file(&change["textDocument"]["uri"]);
            self.apply(&file, change["edits"].as_array().unwrap());
            file
        });
        files.collect()
    }

    fn width(&self, text: &str) -> usize {
        match &*self.encoding {
            "utf-8" => text.len(),
            "utf-16" => text.encode_utf16().count(),
            _ => text.chars().count(),
        }
    }

    fn position(&self, text: &str, offset: usize) -> Value {
        let (before, line) = (&text[..offset], text[..offset].rsplit('\n').next().unwrap());
        json!({"line": before.matches('\n').count(), "character": self.width(line)})
    }

    /// The bytes of a range, each end of which must be a true place in the file.
    #[track_caller]
    pub(super) fn bytes(&self, file: &str, range: &Value) -> Range<usize> {
        let text = self.text(file);
        let [start, end] = [&range["start"], &range["end"]].map(|position| {
            let [line, column] =
                ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
            let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
            let content = text.split('\n').nth(line).unwrap().trim_end_matches('\r');
            let mut ends = (0..=content.len()).filter(|&at| content.is_char_boundary(at));
            let end = ends.find(|&at| self.width(&content[..at]) == column);
            start + end.unwrap_or_else(|| panic!("{position} is no place in {content:?}"))
        });
        assert!(start <= end, "{range}");
        start..end
    }

    /// A location as `file:line text`.
    #[track_caller]
    pub(super) fn cite(&self, location: &Value) -> String {
        let (file, range) = (self.file(&location["uri"]), &location["range"]);
        let line = range["start"]["line"].as_u64().unwrap() + 1;
        format!("{file}:{line} {}", &self.text(&file)[self.bytes(&file, range)])
    }

    /// The diagnostics of a file, once the errors of every edit so far are known.
    pub(super) fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.ask("workspace/symbol", json!({"query": "?"}));
        self.diagnostics.get(file).cloned().unwrap_or_default()
    }

    /// The errors of a file, each as its code and the text that it marks.
    pub(super) fn errors(&mut self, file: &str) -> Vec<String> {
        let errors = self.diagnostics(file).into_iter().filter(|it| it["severity"] == 1);
        let marked = |error: &Value| self.text(file)[self.bytes(file, &error["range"])].to_owned();
        errors.map(|it| format!("{} {}", it["code"].as_str().unwrap(), marked(&it))).collect()
    }

    /// Waits until the diagnostics of a file have exactly these codes.
    #[track_caller]
    pub(super) fn await_codes(&mut self, file: &str, codes: &[&str]) -> Vec<Value> {
        loop {
            let found = self.diagnostics.get(file).cloned().unwrap_or_default();
            if found.iter().map(|it| it["code"].as_str().unwrap()).eq(codes.iter().copied()) {
                return found;
            }
            self.receive();
        }
    }

    /// Closes the server's input, and gives its exit status and what it wrote to standard error.
    pub(super) fn leave(mut self) -> (Option<i32>, String) {
        let (status, mut errors) = (self.server.wait().unwrap(), String::new());
        self.server.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (status.code(), errors)
    }

    /// Shuts the server down, which must have had no complaint.
    pub(super) fn quit(mut self) {
        self.ask("shutdown", Value::Null);
        self.notify("exit", Value::Null);
        assert_eq!(self.leave(), (Some(0), String::new()));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
        // The harness shows this if the test has failed.
        let errors = self.server.stderr.take().and_then(|it| std::io::read_to_string(it).ok());
        eprint!("{}", errors.unwrap_or_default());
    }
}
