//! Finding a graphics adapter.

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The machine has no driver that wgpu can use.
    #[error(
        "no usable graphics adapter ({0}). Install a Vulkan, Metal, DirectX 12 or OpenGL driver; \
         on Debian or Ubuntu, `apt install mesa-vulkan-drivers libvulkan1` works with no GPU"
    )]
    NoAdapter(String),
    /// The window cannot be drawn on.
    #[error("cannot draw on the window: {0}")]
    Surface(String),
    /// A picture or a map has a side of zero, or one longer than the adapter's textures.
    #[error("{width} x {height} does not fit the graphics adapter, whose limit is {limit} a side")]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The longest side allowed.
        limit: u32,
    },
    /// The adapter did not hand a picture back.
    #[error("cannot read the picture back from the graphics adapter: {0}")]
    ReadBack(String),
}

/// An open graphics device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) instance: wgpu::Instance,
    pub(crate) adapter: wgpu::Adapter,
    /// The device, for drawing an interface over the scene.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens a device with no window.
    pub fn headless() -> Result<Self, RenderError> {
        Self::headless_within(u32::MAX)
    }

    /// The same, held to textures of at most `limit` a side, as a small device is.
    pub fn headless_within(limit: u32) -> Result<Self, RenderError> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        pollster::block_on(Self::open(wgpu::Instance::new(descriptor), None, limit))
    }

    pub(crate) async fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        limit: u32,
    ) -> Result<Self, RenderError> {
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::HighPerformance,
                compatible_surface: surface,
                ..Default::default()
            })
            .await
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        // The lowest common limits, so that what draws here draws on every backend.
        let mut required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let side = &mut required_limits.max_texture_dimension_2d;
        *side = limit.min(*side);
        let (device, queue) = adapter
            .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() })
            .await
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        Ok(Self { instance, adapter, device, queue })
    }

    /// The adapter's name and backend, whether it is hardware, and its largest texture.
    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        let sort = if info.device_type == wgpu::DeviceType::Cpu { "software" } else { "hardware" };
        format!("{} ({}, {sort}, textures up to {})", info.name, info.backend, self.texture_limit())
    }

    /// The longest side a texture may have.
    pub fn texture_limit(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Has `record` draw a whole frame, and submits that in one piece.
    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let result = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        result
    }

    pub(crate) fn check_size(&self, width: u32, height: u32) -> Result<(), RenderError> {
        let limit = self.texture_limit();
        if width.min(height) == 0 || width.max(height) > limit {
            return Err(RenderError::Size { width, height, limit });
        }
        Ok(())
    }
}

/// Begins to draw on `target`. A `depth` buffer starts clear and is not kept.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let cleared =
        wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard };
    let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(cleared),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.forget_lifetime()
}
