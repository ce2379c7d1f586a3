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
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        Self::open(wgpu::Instance::new(descriptor), None)
    }

    pub(crate) fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, RenderError> {
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        }))
        .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        // The lowest common limits, so that what draws here draws on every backend.
        let required_limits =
            wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let (device, queue) = pollster::block_on(
            adapter
                .request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
        )
        .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        Ok(Self { instance, adapter, device, queue })
    }

    /// The adapter's name and backend.
    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// The longest side a texture may have.
    pub fn texture_limit(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(crate) fn check_size(&self, width: u32, height: u32) -> Result<(), RenderError> {
        let limit = self.texture_limit();
        if width.min(height) == 0 || width.max(height) > limit {
            return Err(RenderError::Size { width, height, limit });
        }
        Ok(())
    }
}
