//! Working a board by keyboard: the arrows and Tab move among its buttons, and Enter presses one.

use egui::{Modifiers, Rect, Vec2};

use super::pen::Pen;

#[derive(Default)]
pub(crate) struct Focus {
    /// The buttons of the board on top, by name. With `None`, no board is open.
    stops: Option<Vec<(String, Rect)>>,
    /// Where the focus starts on that board; if there is no such button, on its first.
    usual: String,
    /// Where the keys have taken it.
    pub(crate) at: Option<String>,
    pressed: Option<String>,
    /// Where the keys have taken it in this frame, which a board that scrolls must show.
    pub(super) arrived: Option<Rect>,
    /// The stops that are sliders, and how far the keys have pushed one in this frame.
    sliders: Vec<String>,
    slid: isize,
}

impl Focus {
    pub(super) fn clear(&mut self) {
        self.stops = None;
        self.sliders.clear();
    }

    /// The buttons that follow lie over those before, which keys no longer reach.
    pub(crate) fn begin_board(&mut self, usual: &str) {
        (self.stops, self.usual) = (Some(Vec::new()), usual.to_owned());
    }

    /// Adds a button. Returns whether Enter has pressed it.
    pub(crate) fn offer(&mut self, name: &str, place: Rect) -> bool {
        self.stops.iter_mut().for_each(|stops| stops.push((name.to_owned(), place)));
        self.pressed.take_if(|pressed| pressed == name).is_some()
    }

    /// The same for a slider. Gives the steps by which the left and right arrows have moved it.
    pub(super) fn offer_slider(&mut self, name: &str, place: Rect) -> isize {
        self.offer(name, place);
        self.sliders.push(name.to_owned());
        if self.is_on(name) { std::mem::take(&mut self.slid) } else { 0 }
    }

    /// Whether there is a board with buttons to move among.
    pub(crate) fn has_board(&self) -> bool {
        self.current().is_some()
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        self.at.as_ref().unwrap_or(&self.usual) == name
    }

    fn current(&self) -> Option<(usize, &[(String, Rect)])> {
        let stops = self.stops.as_deref().filter(|stops| !stops.is_empty())?;
        let find = |name: &str| stops.iter().position(|stop| stop.0 == name);
        Some((self.at.as_deref().and_then(find).or_else(|| find(&self.usual)).unwrap_or(0), stops))
    }

    /// Returns whether the key is one of its own.
    pub(crate) fn press(&mut self, key: &str, held: Modifiers) -> bool {
        let Some((index, stops)) = self.current().filter(|_| !held.alt && !held.command) else {
            return false;
        };
        let next = match key {
            "Enter" => {
                self.pressed = Some(stops[index].0.clone());
                return true;
            }
            "Left" | "Right" if self.sliders.contains(&stops[index].0) => {
                self.slid += if key == "Left" { -1 } else { 1 };
                return true;
            }
            "Tab" => Some((index + if held.shift { stops.len() - 1 } else { 1 }) % stops.len()),
            "Left" => nearest(stops, index, Vec2::LEFT),
            "Right" => nearest(stops, index, Vec2::RIGHT),
            "Up" => nearest(stops, index, Vec2::UP),
            "Down" => nearest(stops, index, Vec2::DOWN),
            _ => return false,
        };
        let (name, place) = stops[next.unwrap_or(index)].clone();
        (self.at, self.arrived) = (Some(name), Some(place));
        true
    }

    /// Marks the button that Enter would press, once every board is drawn.
    pub(crate) fn finish(&mut self, pen: &Pen<'_>) {
        (self.pressed, self.arrived, self.slid) = (None, None, 0);
        let current = self.current().map(|(index, stops)| stops[index].clone());
        if let Some((_, place)) = &current {
            pen.ring(*place);
        }
        self.at.take_if(|at| current.is_none_or(|(name, _)| name != *at));
    }
}

/// The next stop from one in some `way`. Those in line with it come first.
pub(super) fn nearest<T>(stops: &[(T, Rect)], from: usize, way: Vec2) -> Option<usize> {
    let own = stops.get(from)?.1;
    let costs = stops.iter().enumerate().filter_map(|(index, (_, other))| {
        let offset = other.center() - own.center();
        let apart = (offset.abs() - (own.size() + other.size()) / 2.0).max(Vec2::ZERO);
        let (ahead, aside) = (offset.dot(way), apart.dot(way.rot90().abs()));
        (ahead > own.size().dot(way.abs()) / 2.0).then_some((ahead + 8.0 * aside, index))
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
}
