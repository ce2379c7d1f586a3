//! The machine's controllers.

use egui::vec2;
use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, Button, EventType, Gamepad, Gilrs, GilrsBuilder};

use crate::input::{Devices, PadButton, PadEvent, Stick};

/// The maker whose A is on the right and whose X is on top.
const NINTENDO: u16 = 0x057e;
const BUZZ_MILLIS: u32 = 100;

pub(super) struct Pads {
    /// With `None`, this machine cannot list controllers, and the game plays without.
    gilrs: Option<Gilrs>,
    /// It stops if it is dropped.
    rumble: Option<Effect>,
}

impl Pads {
    pub(super) fn open() -> Self {
        // The usual filters have a dead zone of their own.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        Self { gilrs: builder.build().ok(), rumble: None }
    }

    /// Hands on all that has happened since the last call.
    pub(super) fn poll(&mut self, devices: &mut Devices) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            gilrs.update(&event);
            if let Some(read) = read(event.event, &gilrs.gamepad(event.id)) {
                devices.hear_pad(event.id.into(), read);
            }
        }
    }

    /// Shakes those that can be shaken, briefly.
    pub(super) fn rumble(&mut self) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let able = gilrs.gamepads().filter(|(_, pad)| pad.is_ff_supported());
        let (ids, length) = (Vec::from_iter(able.map(|(id, _)| id)), Ticks::from_ms(BUZZ_MILLIS));
        let shake = BaseEffect {
            kind: BaseEffectType::Weak { magnitude: 40_000 },
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        };
        let mut effect = EffectBuilder::new();
        effect.add_effect(shake).repeat(Repeat::For(length)).gamepads(&ids);
        self.rumble = effect.finish(gilrs).ok().filter(|effect| effect.play().is_ok());
    }
}

fn read(event: EventType, pad: &Gamepad<'_>) -> Option<PadEvent> {
    let named = |button| name(button, pad.vendor_id() == Some(NINTENDO));
    let leant = |stick, x, y| PadEvent::Leant(stick, vec2(pad.value(x), -pad.value(y)));
    Some(match event {
        EventType::Connected => PadEvent::Plugged,
        EventType::Disconnected => PadEvent::Unplugged,
        EventType::ButtonPressed(button, _) => PadEvent::Pressed(named(button)?),
        EventType::ButtonReleased(button, _) => PadEvent::Released(named(button)?),
        EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
            leant(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
        }
        EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
            leant(Stick::Right, Axis::RightStickX, Axis::RightStickY)
        }
        _ => return None,
    })
}

/// The four face buttons go by the letters that are printed on them.
fn name(button: Button, is_nintendo: bool) -> Option<PadButton> {
    Some(match (button, is_nintendo) {
        (Button::South, false) | (Button::East, true) => PadButton::A,
        (Button::East, false) | (Button::South, true) => PadButton::B,
        (Button::West, false) | (Button::North, true) => PadButton::X,
        (Button::North, false) | (Button::West, true) => PadButton::Y,
        (Button::LeftTrigger, _) => PadButton::L,
        (Button::RightTrigger, _) => PadButton::R,
        (Button::LeftTrigger2, _) => PadButton::Zl,
        (Button::RightTrigger2, _) => PadButton::Zr,
        (Button::Start, _) => PadButton::Plus,
        (Button::Select, _) => PadButton::Minus,
        (Button::DPadUp, _) => PadButton::Up,
        (Button::DPadDown, _) => PadButton::Down,
        (Button::DPadLeft, _) => PadButton::Left,
        (Button::DPadRight, _) => PadButton::Right,
        (Button::LeftThumb, _) => PadButton::LeftStick,
        (Button::RightThumb, _) => PadButton::RightStick,
        _ => return None,
    })
}
