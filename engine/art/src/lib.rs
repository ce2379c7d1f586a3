//! Sprite sheets from the pictures and models that Bartizan rules declare. Nothing here knows the
//! GPU.
//!
//! A [`Library`] hands out [`Frame`]s and bakes the missing ones in the background. A bake poses
//! the model (`rig`), casts rays at its solids (`solid`, `raster`) from the camera, the sun and
//! the sky, and colours what they hit (`pattern`, `bake`). A sheet's frames are cut out of its
//! PNG files instead (`picture`, `clips`).

mod bake;
mod clips;
mod frame;
mod library;
mod noise;
mod oven;
mod pattern;
mod picture;
mod raster;
mod rig;
mod solid;

pub use frame::Frame;
pub use library::{Library, Look, SheetId};
pub use picture::PictureError;
