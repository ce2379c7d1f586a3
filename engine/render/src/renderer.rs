//! Draws a frame in two calls: the ground, then every quad.

use wgpu::BindingResource::{Sampler, TextureView};

use crate::ground::{self, Ground};
use crate::pages::Pages;
use crate::quads::{self, Quad};
use crate::{Gpu, Image, RenderError, Scene, Slot, Tile, texture};

/// Draws scenes on targets of one pixel format.
pub struct Renderer {
    gpu: Gpu,
    ground_pipeline: wgpu::RenderPipeline,
    quad_pipeline: wgpu::RenderPipeline,
    view: wgpu::Buffer,
    noise: wgpu::Texture,
    clamped: wgpu::Sampler,
    repeating: wgpu::Sampler,
    ground: Ground,
    pages: Pages,
    quads: Vec<Quad>,
    quad_buffer: wgpu::Buffer,
}

impl Renderer {
    /// A renderer with no map yet.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            gpu: gpu.clone(),
            ground_pipeline: pipeline(gpu, format, include_str!("ground.wgsl"), None),
            quad_pipeline: pipeline(gpu, format, include_str!("quads.wgsl"), Some(Quad::LAYOUT)),
            view: buffer(gpu, size_of::<[f32; 8]>(), wgpu::BufferUsages::UNIFORM),
            noise: ground::noise(gpu),
            clamped: texture::sampler(gpu, wgpu::AddressMode::ClampToEdge),
            repeating: texture::sampler(gpu, wgpu::AddressMode::Repeat),
            ground: Ground::new(gpu, 1, 1, &[Tile::default()]),
            pages: Pages::new(gpu),
            quads: Vec::new(),
            quad_buffer: buffer(gpu, size_of::<Quad>(), wgpu::BufferUsages::VERTEX),
        }
    }

    /// Replaces the map with a fully lit one whose tile at x, y is `tile(x, y)`.
    pub fn set_ground(
        &mut self,
        width: u32,
        height: u32,
        tile: impl Fn(u32, u32) -> Tile,
    ) -> Result<(), RenderError> {
        self.gpu.check_size(width, height)?;
        let tiles: Vec<_> = (0..width * height).map(|i| tile(i % width, i / width)).collect();
        self.ground = Ground::new(&self.gpu, width, height, &tiles);
        Ok(())
    }

    /// Sets the fog: each tile's brightness, row by row. A list of the wrong length is ignored.
    pub fn set_light(&mut self, light: &[u8]) {
        let size = [self.ground.light.width(), self.ground.light.height()];
        if light.len() == (size[0] * size[1]) as usize {
            texture::write(&self.gpu, &self.ground.light, [0; 3], size, light);
        }
    }

    /// Finds the image known as `key` on the texture pages, putting it there if need be.
    ///
    /// Gives `None` for an image that is malformed or larger than a page, and for the rest of a
    /// frame in which the pages fill up.
    pub fn slot(&mut self, key: u64, image: &Image<'_>) -> Option<Slot> {
        self.pages.slot(&self.gpu, key, image)
    }

    /// Draws `scene` over the whole of `target`, whose size is the camera's viewport.
    pub fn draw(&mut self, scene: &mut Scene, target: &wgpu::TextureView) {
        self.upload(scene);
        let gpu = &self.gpu;
        let ground_group = texture::bind(
            gpu,
            &self.ground_pipeline,
            &[
                self.view.as_entire_binding(),
                TextureView(&texture::view(&self.ground.tiles)),
                TextureView(&texture::view(&self.ground.light)),
                TextureView(&texture::view(&self.noise)),
                Sampler(&self.clamped),
                Sampler(&self.repeating),
            ],
        );
        let quad_group = texture::bind(
            gpu,
            &self.quad_pipeline,
            &[
                self.view.as_entire_binding(),
                TextureView(&texture::view(&self.pages.colour)),
                TextureView(&texture::view(&self.pages.masks)),
                Sampler(&self.clamped),
            ],
        );
        gpu.paint(target, wgpu::LoadOp::Clear(wgpu::Color::BLACK), |pass| {
            pass.set_pipeline(&self.ground_pipeline);
            pass.set_bind_group(0, &ground_group, &[]);
            pass.draw(0..4, 0..1);
            pass.set_pipeline(&self.quad_pipeline);
            pass.set_bind_group(0, &quad_group, &[]);
            pass.set_vertex_buffer(0, self.quad_buffer.slice(..));
            pass.draw(0..4, 0..self.quads.len() as u32);
        });
        self.pages.end_frame();
    }

    fn upload(&mut self, scene: &mut Scene) {
        quads::build(scene, &mut self.quads);
        let bytes: &[u8] = bytemuck::cast_slice(&self.quads);
        if bytes.len() as u64 > self.quad_buffer.size() {
            self.quad_buffer =
                buffer(&self.gpu, bytes.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        self.gpu.queue.write_buffer(&self.quad_buffer, 0, bytes);

        let (camera, map) = (scene.camera, self.ground.tiles.size());
        let view = [
            camera.viewport.to_array(),
            camera.centre.to_array(),
            [map.width as f32, map.height as f32],
            [camera.zoom, scene.time],
        ];
        self.gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
    }
}

impl Gpu {
    /// Records one render pass on `target` and submits it.
    pub fn paint(
        &self,
        target: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
        record: impl FnOnce(&mut wgpu::RenderPass<'static>),
    ) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        record(&mut pass.forget_lifetime());
        self.queue.submit([encoder.finish()]);
    }
}

fn buffer(gpu: &Gpu, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

/// A pipeline for strips of four corners. One with instances blends; one without is opaque.
fn pipeline(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    shader: &str,
    instances: Option<wgpu::VertexBufferLayout<'_>>,
) -> wgpu::RenderPipeline {
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl([include_str!("view.wgsl"), shader].concat().into()),
    });
    let blend = instances.is_some().then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let buffers: Vec<_> = instances.into_iter().map(Some).collect();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
