//! Frames of a set size, shown letterboxed in a window of any size.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::{UVec2, Vec2};
use wgpu::BindingResource::{Sampler, TextureView};

use crate::pipeline::{self, Stage};
use crate::{Gpu, begin_pass, texture};

const SIDES: RangeInclusive<u32> = 320..=8192;

/// How large a frame is. It is written `native`, `1024x768` or `wide768`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    /// As large as the window, pixel for pixel.
    #[default]
    Native,
    /// This wide and this high.
    Fixed(u32, u32),
    /// This high, and as wide as the window's shape makes it, though never narrower than 4:3.
    Wide(u32),
}

/// Text that is no [`Framing`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "write `native`, a size such as `1024x768`, or a height such as `wide768`; a side has 320 to 8192 pixels"
)]
pub struct FramingError;

impl FromStr for Framing {
    type Err = FramingError;

    fn from_str(text: &str) -> Result<Self, FramingError> {
        let side = |text: &str| {
            text.trim().parse().ok().filter(|it| SIDES.contains(it)).ok_or(FramingError)
        };
        let text = text.trim().to_lowercase();
        match (text.strip_prefix("wide"), text.split_once(['x', '×'])) {
            (Some(height), _) => Ok(Self::Wide(side(height)?)),
            (_, Some((width, height))) => Ok(Self::Fixed(side(width)?, side(height)?)),
            _ => (text == "native").then_some(Self::Native).ok_or(FramingError),
        }
    }
}

impl fmt::Display for Framing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Native => f.write_str("native"),
            Self::Fixed(width, height) => write!(f, "{width}x{height}"),
            Self::Wide(height) => write!(f, "wide{height}"),
        }
    }
}

/// Where a frame lies in a window, all in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// The frame's own size.
    pub frame: UVec2,
    /// Its top left corner in the window.
    pub corner: UVec2,
    /// Its size in the window.
    pub shown: UVec2,
}

impl Framing {
    /// The frame for a window, with no side longer than `limit`.
    pub fn fit(self, window: UVec2, limit: u32) -> Fit {
        let window = window.max(UVec2::ONE);
        let wanted = match self {
            Self::Native => window,
            Self::Fixed(width, height) => UVec2::new(width, height),
            Self::Wide(height) => {
                let width = u64::from(height) * u64::from(window.x) / u64::from(window.y);
                UVec2::new((width as u32).clamp(height * 4 / 3, height * 4), height)
            }
        };
        let scaled =
            |size: UVec2, by: f32| (size.as_vec2() * by).round().as_uvec2().max(UVec2::ONE);
        let frame = scaled(wanted, (limit as f32 / wanted.max_element() as f32).min(1.0));
        let shown = scaled(frame, (window.as_vec2() / frame.as_vec2()).min_element()).min(window);
        Fit { frame, corner: (window - shown) / 2, shown }
    }
}

impl Fit {
    /// The frame's pixel for one of the window's. From the bars, it is the nearest.
    pub fn to_frame(&self, pixel: Vec2) -> Vec2 {
        let frame = self.frame.as_vec2();
        ((pixel - self.corner.as_vec2()) * frame / self.shown.as_vec2())
            .min(frame - 0.5)
            .max(Vec2::ZERO)
    }

    /// The window's pixel nearest to `pixel` that is not in the bars.
    pub fn confine(&self, pixel: Vec2) -> Vec2 {
        pixel.min((self.corner + self.shown - 1).as_vec2()).max(self.corner.as_vec2())
    }
}

/// Shows frames on targets of one pixel format.
pub struct Letterbox {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    sharp: wgpu::Sampler,
    smooth: wgpu::Sampler,
    frame: Option<wgpu::TextureView>,
}

impl Letterbox {
    /// One that has made no frame yet.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = pipeline::shader(gpu, include_str!("copy.wgsl"));
        Self {
            gpu: gpu.clone(),
            pipeline: pipeline::create(gpu, format, &module, Stage::Copy),
            sharp: gpu.device.create_sampler(&Default::default()),
            smooth: texture::sampler(gpu, wgpu::AddressMode::ClampToEdge),
            frame: None,
        }
    }

    /// Has `draw` fill the frame, and puts that on `target` between black bars. At a whole scale
    /// every pixel stays square and sharp.
    pub fn show(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        fit: Fit,
        target: &wgpu::TextureView,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView),
    ) {
        let (gpu, window) = (&self.gpu, target.texture());
        if fit.frame == UVec2::new(window.width(), window.height()) {
            return draw(encoder, target);
        }
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let frame = texture::sized(gpu, &mut self.frame, fit.frame.into(), window.format(), usage);
        draw(encoder, &frame);
        let sampler = if fit.shown % fit.frame == UVec2::ZERO { &self.sharp } else { &self.smooth };
        let group = texture::bind(gpu, &self.pipeline, 1, &[TextureView(&frame), Sampler(sampler)]);
        let (corner, shown) = (fit.corner.as_vec2(), fit.shown.as_vec2());
        let mut pass = begin_pass(encoder, target, None, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_viewport(corner.x, corner.y, shown.x, shown.y, 0.0, 1.0);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..4, 0..1);
    }
}
