//! The browser's own WebSocket, to be polled.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{BinaryType, MessageEvent, WebSocket};

/// What a socket has to say.
pub enum Heard {
    /// A binary message.
    Message(Vec<u8>),
    /// A message of text.
    Text,
    /// Nothing yet.
    Nothing,
    /// Nothing more, ever.
    Closed,
}

/// A connection, which closes when it is dropped.
pub struct Socket {
    socket: WebSocket,
    /// The messages stay on the browser's side until they are taken.
    inbox: Rc<RefCell<VecDeque<MessageEvent>>>,
    _on_message: Closure<dyn FnMut(MessageEvent)>,
}

impl Socket {
    /// Begins to connect, unless the browser will not even try.
    pub fn open(url: &str) -> Result<Self, String> {
        let socket = WebSocket::new(url)
            .map_err(|error| String::from(error.unchecked_into::<js_sys::Error>().message()))?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let inbox = Rc::<RefCell<VecDeque<_>>>::default();
        let theirs = inbox.clone();
        let on_message =
            Closure::new(move |message: MessageEvent| theirs.borrow_mut().push_back(message));
        socket.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        Ok(Self { socket, inbox, _on_message: on_message })
    }

    /// Whether it is connected; `None` while that is not known.
    pub fn is_open(&self) -> Option<bool> {
        let state = self.socket.ready_state();
        (state != WebSocket::CONNECTING).then_some(state == WebSocket::OPEN)
    }

    /// Sends a binary message. A failure shows on receiving.
    pub fn send(&self, message: &[u8]) {
        if self.is_open() == Some(true) {
            self.socket.send_with_u8_array(message).ok();
        }
    }

    /// The next message.
    pub fn receive(&self) -> Heard {
        match self.inbox.borrow_mut().pop_front().map(|it| it.data().dyn_into::<ArrayBuffer>()) {
            Some(Ok(bytes)) => Heard::Message(Uint8Array::new(&bytes).to_vec()),
            Some(Err(_)) => Heard::Text,
            None if self.socket.ready_state() == WebSocket::CLOSED => Heard::Closed,
            None => Heard::Nothing,
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.socket.set_onmessage(None);
        self.socket.close().ok();
    }
}
