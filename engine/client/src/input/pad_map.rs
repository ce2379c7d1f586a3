//! A controller's buttons, and what each can be given to do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::control::Control;

/// Named as on the Switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PadButton {
    A,
    B,
    X,
    Y,
    L,
    R,
    Zl,
    Zr,
    Plus,
    Minus,
    Up,
    Down,
    Left,
    Right,
    LeftStick,
    RightStick,
}

/// What a button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub(crate) enum Role {
    Click,
    RightClick,
    Escape,
    Shift,
    Ctrl,
    Alt,
    Work(Control),
    Nothing,
}

/// The roles that the player has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct PadMap(BTreeMap<PadButton, Role>);

/// Each button, with its title and its usual role.
pub(crate) const BUTTONS: [(PadButton, &str, Role); 16] = [
    (PadButton::A, "A", Role::Click),
    (PadButton::B, "B", Role::RightClick),
    (PadButton::X, "X", Role::Work(Control::NextIdleWorker)),
    (PadButton::Y, "Y", Role::Escape),
    (PadButton::L, "L", Role::Work(Control::GoHome)),
    (PadButton::R, "R", Role::Work(Control::NextIdleSoldier)),
    (PadButton::Zl, "ZL", Role::Shift),
    (PadButton::Zr, "ZR", Role::Work(Control::GoToNotice)),
    (PadButton::Plus, "Plus", Role::Work(Control::ShowMenu)),
    (PadButton::Minus, "Minus", Role::Work(Control::OpenChat)),
    (PadButton::Up, "D-pad up", Role::Work(Control::PauseGame)),
    (PadButton::Down, "D-pad down", Role::Work(Control::GoToSelection)),
    (PadButton::Left, "D-pad left", Role::Work(Control::SlowDown)),
    (PadButton::Right, "D-pad right", Role::Work(Control::SpeedUp)),
    (PadButton::LeftStick, "Left stick", Role::Work(Control::TurnBuilding)),
    (PadButton::RightStick, "Right stick", Role::Ctrl),
];

impl Role {
    /// Scrolling and zooming are left to the right stick.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let controls =
            Control::global().filter(|it| !(Control::ScrollLeft..=Control::ZoomOut).contains(it));
        [Self::Click, Self::RightClick, Self::Escape, Self::Shift, Self::Ctrl, Self::Alt]
            .into_iter()
            .chain(controls.map(Self::Work))
            .chain([Self::Nothing])
    }

    /// Its name in the settings, and its title.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Click => ["click", "Click"],
            Self::RightClick => ["right_click", "Right-click"],
            Self::Escape => ["escape", "Escape"],
            Self::Shift => ["shift", "Shift"],
            Self::Ctrl => ["ctrl", "Ctrl"],
            Self::Alt => ["alt", "Alt"],
            Self::Work(control) => [control.name(), control.title()],
            Self::Nothing => ["nothing", "Nothing"],
        }
    }

    pub(crate) fn title(self) -> &'static str {
        self.names()[1]
    }
}

impl From<Role> for &'static str {
    fn from(role: Role) -> Self {
        role.names()[0]
    }
}

impl TryFrom<String> for Role {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::all().find(|role| role.names()[0] == name).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(<&str>::from));
            format!("`{name}` is not one of {}", names.join(", "))
        })
    }
}

impl PadMap {
    pub(crate) fn is_usual(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn role(&self, button: PadButton) -> Role {
        self.0.get(&button).copied().unwrap_or(BUTTONS[button as usize].2)
    }

    pub(crate) fn set(&mut self, button: PadButton, role: Role) {
        self.0.insert(button, role);
        self.0.retain(|&button, role| *role != BUTTONS[button as usize].2);
    }

    /// The title of the first button that has a role.
    pub(crate) fn button_for(&self, role: Role) -> Option<&'static str> {
        BUTTONS.iter().find(|(button, ..)| self.role(*button) == role).map(|(_, title, _)| *title)
    }
}
