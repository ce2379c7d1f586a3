//! Draws a frame in a handful of calls, however much is in it.

use glam::{UVec2, Vec2};
use wgpu::BindingResource::{Sampler, TextureView};

use crate::camera::{HALF_TILE, RISE};
use crate::ground::{self, Ground};
use crate::pages::Pages;
use crate::pipeline::{self, Stage};
use crate::quads::{Quad, Quads};
use crate::relief::LEVEL;
use crate::{Camera, Gpu, Image, Relief, RenderError, Scene, Slot, Tile, begin_pass, texture};

/// What `view.wgsl` is given.
type Uniforms = [[f32; 2]; 6];

/// Draws scenes on targets of one pixel format.
pub struct Renderer {
    gpu: Gpu,
    ground_pipeline: wgpu::RenderPipeline,
    quad_pipeline: wgpu::RenderPipeline,
    cover_pipeline: wgpu::RenderPipeline,
    outline_pipeline: wgpu::RenderPipeline,
    view: wgpu::Buffer,
    noise: wgpu::Texture,
    surfaces: wgpu::Texture,
    depth: Option<wgpu::TextureView>,
    clamped: wgpu::Sampler,
    repeating: wgpu::Sampler,
    ground: Ground,
    pages: Pages,
    quads: Quads,
    quad_buffer: wgpu::Buffer,
}

impl Renderer {
    /// A renderer with no map yet.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let [ground, quads] = [include_str!("ground.wgsl"), include_str!("quads.wgsl")]
            .map(|it| pipeline::shader(gpu, it));
        Self {
            gpu: gpu.clone(),
            ground_pipeline: pipeline::create(gpu, format, &ground, Stage::Ground),
            quad_pipeline: pipeline::create(gpu, format, &quads, Stage::Quads),
            cover_pipeline: pipeline::create(gpu, format, &quads, Stage::Covers),
            outline_pipeline: pipeline::create(gpu, format, &quads, Stage::Outlines),
            view: buffer(gpu, size_of::<Uniforms>(), wgpu::BufferUsages::UNIFORM),
            noise: ground::noise(gpu),
            surfaces: ground::surfaces(gpu, &[]),
            depth: None,
            clamped: texture::sampler(gpu, wgpu::AddressMode::ClampToEdge),
            repeating: texture::sampler(gpu, wgpu::AddressMode::Repeat),
            ground: Ground::new(gpu, &Relief::new(1, 1, |_, _| 0)),
            pages: Pages::new(gpu),
            quads: Quads::default(),
            quad_buffer: buffer(gpu, size_of::<Quad>(), wgpu::BufferUsages::VERTEX),
        }
    }

    /// Replaces the map with a fully lit one whose tile at x, y is `tile(x, y)`.
    pub fn set_ground(
        &mut self,
        relief: &Relief,
        tile: impl Fn(u32, u32) -> Tile,
    ) -> Result<(), RenderError> {
        let corners = relief.size.as_uvec2();
        self.gpu.check_size(corners.x, corners.y)?;
        self.gpu.check_size(corners.x - 1, corners.y - 1)?;
        self.ground = Ground::new(&self.gpu, relief);
        self.repaint([UVec2::ZERO, corners], tile);
        Ok(())
    }

    /// Takes in changes to the tiles from the first corner up to the second. It asks for some
    /// round them too.
    pub fn repaint(&mut self, area: [UVec2; 2], tile: impl Fn(u32, u32) -> Tile) {
        self.ground.paint(&self.gpu, area, tile);
    }

    /// Replaces the pictures that tiles may show. Each is a square of [`Surface::SIDE`](crate::Surface::SIDE).
    pub fn set_surfaces(&mut self, pictures: &[Vec<[u8; 4]>]) {
        self.surfaces = ground::surfaces(&self.gpu, pictures);
    }

    /// Sets the fog from the first corner up to the second: each tile's brightness, row by row.
    /// A list that does not fit is ignored.
    pub fn set_light(&mut self, [low, high]: [UVec2; 2], light: &[u8]) {
        let size = high.saturating_sub(low);
        if high.cmple(self.ground.size()).all()
            && light.len() == size.element_product().max(1) as usize
        {
            texture::write(&self.gpu, &self.ground.light, [low.x, low.y, 0], size.into(), light);
        }
    }

    /// Finds the image known as `key` on the texture pages, putting it there if need be.
    ///
    /// Gives `None` for an image that is malformed or larger than a page, and for the rest of a
    /// frame in which the pages fill up.
    #[inline]
    pub fn slot(&mut self, key: u64, image: &Image<'_>) -> Option<Slot> {
        self.pages.slot(&self.gpu, key, image)
    }

    /// Draws `scene` over the whole of `target`, whose size is the camera's viewport. Gives the
    /// number of draw calls that it took.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        target: &wgpu::TextureView,
    ) -> usize {
        let tiles = self.upload(scene);
        let gpu = &self.gpu;
        let size = [target.texture().width(), target.texture().height()];
        let depth = texture::sized(
            gpu,
            &mut self.depth,
            size,
            pipeline::DEPTH,
            wgpu::TextureUsages::empty(),
        );
        let ground_group = texture::bind(
            gpu,
            &self.ground_pipeline,
            0,
            &[
                self.view.as_entire_binding(),
                TextureView(&texture::view(&self.ground.tiles)),
                TextureView(&texture::view(&self.ground.light)),
                TextureView(&texture::view(&self.noise)),
                Sampler(&self.clamped),
                Sampler(&self.repeating),
                TextureView(&texture::view(&self.ground.heights)),
                TextureView(&texture::view(&self.ground.choices)),
                TextureView(&texture::view(&self.surfaces)),
            ],
        );
        let [colour, masks] = [&self.pages.colour, &self.pages.masks].map(texture::view);
        let resources = [
            self.view.as_entire_binding(),
            TextureView(&colour),
            Sampler(&self.clamped),
            TextureView(&masks),
        ];
        // Covers and outlines have no use for the masks.
        let stages = [
            (&self.quad_pipeline, &resources[..]),
            (&self.cover_pipeline, &resources[..3]),
            (&self.outline_pipeline, &resources[..3]),
            (&self.quad_pipeline, &resources[..]),
        ];
        let runs = self.quads.runs.iter().zip(stages).filter(|(run, _)| !run.is_empty());
        let calls = 1 + runs.clone().count();
        let mut pass =
            begin_pass(encoder, target, Some(&depth), wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.ground_pipeline);
        pass.set_bind_group(0, &ground_group, &[]);
        pass.draw(0..4, 0..tiles);
        for (run, (pipeline, resources)) in runs {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &texture::bind(gpu, pipeline, 0, resources), &[]);
            let start = u64::from(run.start) * size_of::<Quad>() as u64;
            pass.set_vertex_buffer(0, self.quad_buffer.slice(start..));
            pass.draw(0..4, 0..run.len() as u32);
        }
        self.pages.end_frame();
        calls
    }

    /// Gives the number of tiles to draw.
    fn upload(&mut self, scene: &Scene) -> u32 {
        self.quads.fill(scene);
        let bytes: &[u8] = bytemuck::cast_slice(&self.quads.all);
        if bytes.len() as u64 > self.quad_buffer.size() {
            self.quad_buffer =
                buffer(&self.gpu, bytes.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        self.gpu.queue.write_buffer(&self.quad_buffer, 0, bytes);

        let camera = scene.camera;
        let (first, count) = tiles_in_view(&camera, self.ground.peak);
        let view: Uniforms = [
            camera.viewport.into(),
            camera.centre.into(),
            self.ground.size().as_vec2().into(),
            [camera.zoom, scene.time],
            first.into(),
            [count.x as f32, LEVEL * RISE],
        ];
        self.gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        count.element_product()
    }
}

/// The x + y and y - x of the tile at the top left, both even, and how many columns and rows follow.
fn tiles_in_view(camera: &Camera, peak: f32) -> (Vec2, UVec2) {
    let Vec2 { x, y } = camera.centre;
    let half = camera.viewport / 2.0 / (HALF_TILE * camera.zoom);
    let first = ((Vec2::new(x + y, y - x) - half - 2.0) / 2.0).floor() * 2.0;
    let count = Vec2::new(half.x + 4.0, 2.0 * half.y + 7.0 + peak * RISE / HALF_TILE.y);
    (first, count.as_uvec2().clamp(UVec2::ONE, UVec2::splat(4096)))
}

fn buffer(gpu: &Gpu, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
