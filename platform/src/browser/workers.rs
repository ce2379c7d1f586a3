//! Hands errands to the page's workers, one at a time to each.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, Worker};

use crate::Errand;

type Next = Box<dyn FnOnce() -> Option<Errand>>;

thread_local! {
    static WAITING: RefCell<VecDeque<Next>> = const { RefCell::new(VecDeque::new()) };
    static IDLE: RefCell<Vec<Worker>> = const { RefCell::new(Vec::new()) };
    static HAS_HIRED: Cell<bool> = const { Cell::new(false) };
}

/// Takes on a worker that is ready, and that answers each request with one message.
pub fn hire(worker: Worker) {
    HAS_HIRED.set(true);
    employ(worker);
}

pub(crate) fn enqueue(next: Next) {
    if !HAS_HIRED.get() {
        return next().into_iter().for_each(Errand::run);
    }
    WAITING.with_borrow_mut(|waiting| waiting.push_back(next));
    IDLE.with_borrow_mut(Vec::pop).into_iter().for_each(employ);
}

fn employ(worker: Worker) {
    let mut waiting = std::iter::from_fn(|| WAITING.with_borrow_mut(VecDeque::pop_front));
    let Some(Errand { request, then, .. }) = waiting.find_map(|next| next()) else {
        return IDLE.with_borrow_mut(|idle| idle.push(worker));
    };
    let same = worker.clone();
    let on_answer = Closure::once_into_js(move |answer: MessageEvent| {
        then(Uint8Array::new(&answer.data()).to_vec());
        employ(same);
    });
    worker.set_onmessage(Some(on_answer.unchecked_ref()));
    worker.post_message(&Uint8Array::from(&request[..])).ok();
}
