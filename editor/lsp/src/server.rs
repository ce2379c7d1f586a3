//! The main loop, which takes the editor's messages in the order that they were sent.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use bartizan_rules::Library;
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as note, Notification as _};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{MessageType, ShowMessageParams, Uri, WorkspaceFolder};
use serde_json::{Value, from_value};

use crate::check::{Setting, Stage};
use crate::client::{self, Client};
use crate::copies::Copies;
use crate::diagnostics::Published;
use crate::project::{Revision, Root};
use crate::transport::{self, Malformed};
use crate::uri::{self, Address};
use crate::watch::Watch;
use crate::workspace::Workspace;
use crate::{ServeError, features};

/// What the other threads tell this one.
pub(crate) enum Event {
    Message(Message),
    Malformed(Malformed),
    /// Nothing more can be read, for this reason or because the input has ended.
    Closed(Option<io::Error>),
    Check(Root, Revision, Stage),
    Disk(Vec<PathBuf>),
}

pub(crate) fn run(
    input: impl Read + Send + 'static,
    output: &mut dyn Write,
    library: Library,
    copies: Copies,
) -> Result<(), ServeError> {
    let (sender, events) = mpsc::channel();
    listen(input, sender.clone());
    let mut output = Output(output);
    let mut request = await_initialize(&events, &mut output)?;
    uri::mend(&mut request.params);
    let client = Client::new(&request.params);
    output.send(Response::new_ok(request.id, client.greeting()))?;

    let setting = Setting { library, copies, encoding: client.encoding };
    let mut workspace =
        Workspace::new(client, setting, sender.clone()).map_err(ServeError::Start)?;
    workspace.change_folders(client::folders(&request.params), &[]);
    let server = Server {
        output,
        workspace,
        watch: Watch::new(sender),
        published: Published::default(),
        inbox: VecDeque::new(),
        is_shut_down: false,
    };
    server.run(&events)
}

fn listen(input: impl Read + Send + 'static, events: Sender<Event>) {
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        let cause = loop {
            let event = match transport::read(&mut input) {
                Ok(Some(message)) => message.map_or_else(Event::Malformed, Event::Message),
                Ok(None) => break None,
                Err(cause) => break Some(cause),
            };
            if events.send(event).is_err() {
                return;
            }
        };
        let _ = events.send(Event::Closed(cause));
    });
}

fn await_initialize(events: &Receiver<Event>, output: &mut Output) -> Result<Request, ServeError> {
    for event in events {
        match event {
            Event::Message(Message::Request(request)) if request.method == Initialize::METHOD => {
                return Ok(request);
            }
            Event::Message(Message::Request(request)) => {
                output.refuse(
                    request.id,
                    ErrorCode::ServerNotInitialized,
                    "send `initialize` first",
                )?;
            }
            Event::Message(Message::Notification(it)) if it.method == note::Exit::METHOD => break,
            Event::Malformed(message) => {
                message.answer(output.0).map_err(ServeError::Connection)?
            }
            Event::Closed(cause) => {
                return Err(cause.map_or(ServeError::Abandoned, ServeError::Connection));
            }
            _ => {}
        }
    }
    Err(ServeError::Abandoned)
}

struct Output<'a>(&'a mut dyn Write);

impl Output<'_> {
    fn send(&mut self, message: impl Into<Message>) -> Result<(), ServeError> {
        message.into().write(&mut self.0).map_err(ServeError::Connection)
    }

    fn refuse(&mut self, id: RequestId, code: ErrorCode, why: &str) -> Result<(), ServeError> {
        self.send(Response::new_err(id, code as i32, why.to_owned()))
    }

    fn notify<N: note::Notification>(&mut self, params: N::Params) -> Result<(), ServeError> {
        self.send(Notification::new(N::METHOD.to_owned(), params))
    }

    fn warn(&mut self, message: String) -> Result<(), ServeError> {
        self.notify::<note::ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message })
    }
}

struct Server<'a> {
    output: Output<'a>,
    workspace: Workspace,
    watch: Watch,
    published: Published,
    /// A request that waits for a check, and what came after it. Later edits must wait too, since
    /// the request's positions are in the text before them.
    inbox: VecDeque<Message>,
    is_shut_down: bool,
}

impl Server<'_> {
    fn run(mut self, events: &Receiver<Event>) -> Result<(), ServeError> {
        loop {
            self.follow_packs()?;
            let Some(awaited) = self.work()? else { break };
            self.workspace.start_checks(&awaited);
            // Edits that came together are checked together.
            for event in events.recv().into_iter().chain(events.try_iter()) {
                self.receive(event)?;
            }
        }
        if self.is_shut_down { Ok(()) } else { Err(ServeError::Abandoned) }
    }

    /// Keeps watch on the packs in use. A dependency is known only once it has been read, so it is
    /// read again now that no change to it can be missed.
    fn follow_packs(&mut self) -> Result<(), ServeError> {
        let (new, outcome) = self.watch.follow(self.workspace.paths());
        if !new.is_empty() {
            self.change_projects(|workspace| workspace.reload(new))?;
        }
        outcome
            .or_else(|cause| self.output.warn(format!("Changes on disk may go unnoticed: {cause}")))
    }

    fn receive(&mut self, event: Event) -> Result<(), ServeError> {
        match event {
            Event::Message(Message::Notification(it)) if it.method == note::Cancel::METHOD => {
                self.cancel(&it.params)?;
            }
            Event::Message(mut message) => {
                if let Message::Request(Request { params, .. })
                | Message::Notification(Notification { params, .. }) = &mut message
                {
                    uri::mend(params);
                }
                self.inbox.push_back(message);
            }
            Event::Malformed(it) => it.answer(self.output.0).map_err(ServeError::Connection)?,
            Event::Closed(Some(cause)) => return Err(ServeError::Connection(cause)),
            Event::Closed(None) => {
                self.inbox.push_back(Notification::new(note::Exit::METHOD.to_owned(), ()).into());
            }
            Event::Check(root, revision, stage) => {
                if self.workspace.advance(&root, revision, stage) {
                    self.publish()?;
                }
            }
            Event::Disk(paths) => {
                self.watch.renew(&paths);
                self.change_projects(|workspace| workspace.reload(paths))?;
            }
        }
        Ok(())
    }

    fn cancel(&mut self, params: &Value) -> Result<(), ServeError> {
        let Ok(id) = from_value::<RequestId>(params["id"].clone()) else { return Ok(()) };
        let is_it = |message: &Message| matches!(message, Message::Request(it) if it.id == id);
        let Some(at) = self.inbox.iter().position(is_it) else { return Ok(()) };
        self.inbox.remove(at);
        self.output.refuse(id, ErrorCode::RequestCanceled, "the request was cancelled")
    }

    /// Handles messages until one must wait, and gives the projects that it waits for. `None` once
    /// the editor has left.
    fn work(&mut self) -> Result<Option<Vec<Root>>, ServeError> {
        while let Some(message) = self.inbox.pop_front() {
            match message {
                Message::Notification(it) if it.method == note::Exit::METHOD => return Ok(None),
                Message::Notification(it) => self.heed(it).and_then(|()| self.follow_packs())?,
                Message::Request(request) => {
                    let awaited = features::awaited(&self.workspace, &request);
                    if !awaited.is_empty() {
                        self.inbox.push_front(request.into());
                        return Ok(Some(awaited));
                    }
                    self.answer(request)?;
                }
                Message::Response(_) => {}
            }
        }
        Ok(Some(Vec::new()))
    }

    fn answer(&mut self, request: Request) -> Result<(), ServeError> {
        if self.is_shut_down || request.method == Initialize::METHOD {
            let why = if self.is_shut_down { "was shut down" } else { "has already started" };
            let why = format!("the server {why}");
            return self.output.refuse(request.id, ErrorCode::InvalidRequest, &why);
        }
        if request.method == Shutdown::METHOD {
            self.is_shut_down = true;
            return self.output.send(Response::new_ok(request.id, ()));
        }
        let (response, warning) = features::answer(&self.workspace, request);
        warning.into_iter().try_for_each(|warning| self.output.warn(warning))?;
        self.output.send(response)
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> Result<(), ServeError> {
        let paths = |uris: Vec<Uri>| -> Vec<PathBuf> {
            uris.iter().filter_map(|uri| Some(Address::of(uri).path()?.to_owned())).collect()
        };
        let folders = |all: Vec<WorkspaceFolder>| paths(all.into_iter().map(|it| it.uri).collect());
        let mut understood = Ok(());
        self.change_projects(|workspace| {
            understood = match &*method {
                note::DidOpenTextDocument::METHOD => read::<note::DidOpenTextDocument>(params)
                    .map(|it| workspace.open(it.text_document)),
                note::DidChangeTextDocument::METHOD => {
                    read::<note::DidChangeTextDocument>(params).map(|it| workspace.change(it))
                }
                note::DidCloseTextDocument::METHOD => read::<note::DidCloseTextDocument>(params)
                    .map(|it| workspace.close(&it.text_document.uri)),
                note::DidSaveTextDocument::METHOD => read::<note::DidSaveTextDocument>(params)
                    .map(|it| workspace.reload(paths(vec![it.text_document.uri]))),
                note::DidChangeWatchedFiles::METHOD => read::<note::DidChangeWatchedFiles>(params)
                    .map(|it| it.changes.into_iter().map(|change| change.uri).collect())
                    .map(|uris| workspace.reload(paths(uris))),
                note::DidChangeWorkspaceFolders::METHOD => {
                    read::<note::DidChangeWorkspaceFolders>(params).map(|it| {
                        workspace
                            .change_folders(folders(it.event.added), &folders(it.event.removed));
                    })
                }
                _ => Ok(()),
            };
        })?;
        understood.or_else(|cause| self.output.warn(format!("Cannot read `{method}`: {cause}")))
    }

    /// Makes a change that may end some projects, whose diagnostics no check would then clear.
    fn change_projects(&mut self, change: impl FnOnce(&mut Workspace)) -> Result<(), ServeError> {
        let before: Vec<Root> = self.workspace.projects.keys().cloned().collect();
        change(&mut self.workspace);
        match before.iter().all(|root| self.workspace.projects.contains_key(root)) {
            true => Ok(()),
            false => self.publish(),
        }
    }

    fn publish(&mut self) -> Result<(), ServeError> {
        let news = self.published.update(&self.workspace);
        news.into_iter().try_for_each(|it| self.output.notify::<note::PublishDiagnostics>(it))
    }
}

fn read<N: note::Notification>(params: Value) -> serde_json::Result<N::Params> {
    from_value(params)
}
