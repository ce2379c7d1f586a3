//! Sprite sheets and sounds from the pictures, models and tones that Bartizan rules declare.
//! Nothing here knows the GPU or a sound card.
//!
//! A [`Library`] hands out [`Frame`]s and bakes the missing ones in the background. A bake poses
//! the model (`rig`), casts rays at its solids (`solid`, `raster`) from the camera, the sun and
//! the sky, and colours what they hit (`pattern`, `bake`). A sheet's frames are cut out of its
//! PNG files instead (`picture`, `clips`). Bakes are kept on disk (`shelf`).

mod bake;
mod clips;
mod errand;
mod frame;
mod library;
mod noise;
mod oven;
mod pattern;
mod picture;
mod raster;
mod rig;
mod shelf;
mod solid;
mod synth;

pub use errand::{serve, synthesize_later};
pub use frame::Frame;
pub use library::{Library, Look, SheetId};
pub use picture::{PictureError, texture};
pub use synth::{SAMPLE_RATE, synthesize};
