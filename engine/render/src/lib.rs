//! Bartizan's instanced isometric renderer: a [`Scene`] in, pixels out, on a window's [`Screen`]
//! or [`Offscreen`]. It knows neither rules nor input.
//!
//! Colours are sRGB bytes and are blended as such, as the interface drawn over them is.

mod camera;
mod framing;
mod gpu;
mod ground;
mod pages;
mod pipeline;
mod quads;
mod relief;
mod renderer;
mod scene;
mod target;
mod texture;

pub use camera::Camera;
pub use framing::{Fit, Framing, FramingError, Letterbox};
pub use gpu::{Gpu, RenderError, begin_pass};
pub use ground::{Surface, Tile};
pub use pages::{Image, Slot};
pub use relief::Relief;
pub use renderer::Renderer;
pub use scene::{Bar, Layer, Mark, Outline, Role, Scene, Sprite};
pub use target::{Offscreen, Screen};
