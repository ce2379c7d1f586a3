//! The things that a player can ask for, each of which is an heir of the API's `Control`.

use bartizan_sim::Action;

macro_rules! controls {
    ($($control:ident $title:literal $help:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Control { $($control),* }

        impl Control {
            pub(crate) const ALL: &[Self] = &[$(Self::$control),*];

            /// The full name by which rules and settings know it.
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$control => concat!("api.", stringify!($control))),* }
            }

            pub(crate) fn title(self) -> &'static str {
                match self { $(Self::$control => $title),* }
            }

            pub(crate) fn help(self) -> &'static str {
                match self { $(Self::$control => $help),* }
            }
        }
    };
}

// First those that work whatever is selected, then the card's, then those that are only cursors.
controls! {
    NextIdleWorker "Next idle worker" ""
    NextIdleSoldier "Next idle soldier" ""
    GoHome "Go home" ""
    GoToSelection "Go to the selection" ""
    GoToNotice "Go to the last notice" ""
    ScrollLeft "Scroll left" ""
    ScrollRight "Scroll right" ""
    ScrollUp "Scroll up" ""
    ScrollDown "Scroll down" ""
    ZoomIn "Zoom in" ""
    ZoomOut "Zoom out" ""
    TurnBuilding "Turn a building" ""
    PauseGame "Pause" ""
    SpeedUp "Faster" ""
    SlowDown "Slower" ""
    ShowTechTree "Tech tree" "What can be had, and in which age."
    ShowScores "Scores" "Show or hide the scores."
    ShowDiplomacy "Diplomacy" "Attitudes and tribute."
    ShowMenu "Menu" "Settings, keys, resigning and leaving."
    ShowClock "Clock" ""
    OpenChat "Chat" "Write a line."
    SaveGame "Save" ""
    SendFlare "Flare" "Mark a place on the minimap."
    NextMinimap "Minimap mode" "Show everything, only fighters, or only the economy."
    FillScreen "Full screen" ""
    StopOrder "Stop" "Drop all orders."
    AdvanceOrder "Advance" "Go to a place, fighting every enemy on the way."
    PatrolOrder "Patrol" "Go back and forth, fighting every enemy on the way."
    GuardOrder "Guard" "Keep near someone, and fight whoever attacks them."
    FollowOrder "Follow" "Keep near someone."
    EnterOrder "Shelter" "Go inside something. Alt and a right-click do the same."
    UnloadOrder "Unload" "Let out those inside, or put down what is carried."
    BombardOrder "Bombard" "Shoot at a place again and again."
    RepairOrder "Repair" "Mend something."
    HealOrder "Heal" "Heal someone."
    ConvertOrder "Convert" "Win something over."
    RallyOrder "Rally point" "Set where new units go."
    LockOrder "Lock" "Let nobody through, or let your side through again."
    SellOrder "Sell" ""
    BuyOrder "Buy" ""
    DeleteOrder "Delete" "Destroy the first of the selection; with Shift, all of it."
    NextPage "More" "Show the next page of buttons."
    FirstPage "Back" "Show the first page of buttons."
    AttackOrder "Attack" ""
    GatherOrder "Gather" ""
    BuildOrder "Build" ""
    TradeOrder "Trade" ""
    Pointing "" ""
    Aiming "" ""
    Forbidding "" ""
}

impl Control {
    /// The order that an action is, if a button or a cursor stands for it.
    pub(crate) fn of(action: Action) -> Option<Self> {
        Some(match action {
            Action::Attack(_) => Self::AttackOrder,
            Action::Gather(_) => Self::GatherOrder,
            Action::Build { .. } | Action::Wall { .. } | Action::Join(_) => Self::BuildOrder,
            Action::Trade(_) => Self::TradeOrder,
            Action::Stop => Self::StopOrder,
            Action::Advance(_) => Self::AdvanceOrder,
            Action::Patrol(_) => Self::PatrolOrder,
            Action::Guard(_) => Self::GuardOrder,
            Action::Follow(_) => Self::FollowOrder,
            Action::Enter(_) => Self::EnterOrder,
            Action::Unload(_) => Self::UnloadOrder,
            Action::Bombard(_) => Self::BombardOrder,
            Action::Repair(_) => Self::RepairOrder,
            Action::Heal(_) => Self::HealOrder,
            Action::Convert(_) => Self::ConvertOrder,
            Action::Rally { .. } => Self::RallyOrder,
            Action::Lock(_) => Self::LockOrder,
            Action::Deal { buying: true, .. } => Self::BuyOrder,
            Action::Deal { .. } => Self::SellOrder,
            Action::Delete => Self::DeleteOrder,
            _ => return None,
        })
    }

    pub(crate) fn global() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&control| control < Self::StopOrder)
    }

    /// Those that are one button of the card.
    pub(crate) fn orders() -> impl Iterator<Item = Self> {
        let on_card = |control: &Self| (Self::StopOrder..Self::AttackOrder).contains(control);
        Self::ALL
            .iter()
            .copied()
            .filter(on_card)
            .filter(|it| !matches!(it, Self::SellOrder | Self::BuyOrder))
    }
}
