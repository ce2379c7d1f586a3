//! Bartizan's instanced isometric renderer: a [`Scene`] in, pixels out, on a window's [`Screen`]
//! or [`Offscreen`]. It knows neither rules nor input.
//!
//! Colours are sRGB bytes and are blended as such, as the interface drawn over them is.

mod camera;
mod gpu;
mod ground;
mod pages;
mod quads;
mod renderer;
mod scene;
mod target;
mod texture;

pub use camera::Camera;
pub use gpu::{Gpu, RenderError};
pub use ground::Tile;
pub use pages::{Image, Slot};
pub use renderer::Renderer;
pub use scene::{Bar, Layer, Mark, Outline, Scene, Sprite};
pub use target::{Offscreen, Screen};
