//! Where pixels go: a window or memory.

use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Waker};

use crate::{Gpu, RenderError, texture};

type SurfaceMaker = Box<dyn Fn(&wgpu::Instance) -> Result<wgpu::Surface<'static>, RenderError>>;

/// A window's drawing surface.
pub struct Screen {
    gpu: Gpu,
    make_surface: SurfaceMaker,
    /// `None` once lost, until a new one can be made.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
}

impl Screen {
    /// Opens a device that can draw on `window`. With `vsync`, frames wait for the display.
    pub fn open<W>(window: Arc<W>, vsync: bool) -> Result<Self, RenderError>
    where
        W: wgpu::DisplayAndWindowHandle + std::fmt::Debug + Send + Sync + 'static,
    {
        pollster::block_on(Self::open_later(window, vsync))
    }

    /// The same, for a browser, where nothing may block. That uses WebGPU if it can, or else WebGL 2.
    pub async fn open_later<W>(window: Arc<W>, vsync: bool) -> Result<Self, RenderError>
    where
        W: wgpu::DisplayAndWindowHandle + std::fmt::Debug + Send + Sync + 'static,
    {
        let display = Box::new(Arc::clone(&window));
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let make_surface: SurfaceMaker = Box::new(move |instance| {
            instance
                .create_surface(Arc::clone(&window))
                .map_err(|error| RenderError::Surface(error.to_string()))
        });
        // Making a surface fails only when no backend at all could be loaded for this window.
        let surface =
            make_surface(&instance).map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let gpu = Gpu::open(instance, Some(&surface), u32::MAX).await?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| RenderError::Surface("the adapter does not support it".into()))?;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format = formats.into_iter().find(|f| plain.contains(f)).unwrap_or(config.format);
        config.present_mode =
            if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        Ok(Self { gpu, make_surface, surface: Some(surface), config, configured: false })
    }

    /// The device that draws on this window.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The pixel format of the frames.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// Lets go of the surface, as an app must when it leaves the screen. The next frame makes another.
    pub fn suspend(&mut self) {
        self.surface = None;
    }

    /// Has `draw` fill one frame of the given size, and shows it.
    ///
    /// Returns false, having drawn nothing, while the window is minimised, hidden or between
    /// surfaces; a later call recovers.
    pub fn show(&mut self, width: u32, height: u32, draw: impl FnOnce(&wgpu::TextureView)) -> bool {
        use wgpu::CurrentSurfaceTexture as Next;
        if self.gpu.check_size(width, height).is_err() {
            return false;
        }
        if self.surface.is_none() {
            self.surface = (self.make_surface)(&self.gpu.instance).ok();
            self.configured = false;
        }
        let Some(surface) = &self.surface else {
            return false;
        };
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            // A window that changes under this call is an error in wgpu, and fatal unless caught.
            let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            surface.configure(&self.gpu.device, &self.config);
            // Only WebGPU takes time to answer, and there no error is fatal.
            let outcome = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
            self.configured = !matches!(outcome, Poll::Ready(Some(_)));
            if !self.configured {
                self.surface = None;
                return false;
            }
        }
        let next = surface.get_current_texture();
        self.configured = matches!(next, Next::Success(_) | Next::Timeout | Next::Occluded);
        match next {
            Next::Success(frame) | Next::Suboptimal(frame) => {
                draw(&texture::view(&frame.texture));
                self.gpu.queue.present(frame);
                true
            }
            Next::Lost => {
                self.surface = None;
                false
            }
            _ => false,
        }
    }
}

/// A picture in memory.
pub struct Offscreen {
    gpu: Gpu,
    texture: wgpu::Texture,
}

impl Offscreen {
    /// The pixel format of every off-screen picture.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// Makes a picture of the given size.
    pub fn new(gpu: &Gpu, width: u32, height: u32) -> Result<Self, RenderError> {
        gpu.check_size(width, height)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::COPY_SRC
            | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = texture::create_for(gpu, [width, height, 1], Self::FORMAT, usage);
        Ok(Self { gpu: gpu.clone(), texture })
    }

    /// What to draw on.
    pub fn view(&self) -> wgpu::TextureView {
        texture::view(&self.texture)
    }

    /// Waits for drawing to end and returns RGBA bytes, row by row from the top.
    pub fn read(&self) -> Result<Vec<u8>, RenderError> {
        fn failed(error: impl ToString) -> RenderError {
            RenderError::ReadBack(error.to_string())
        }
        let Gpu { device, queue, .. } = &self.gpu;
        let row = self.texture.width() * 4;
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(padded_row) * u64::from(self.texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_row),
            rows_per_image: None,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.slice(..).map_async(wgpu::MapMode::Read, move |result| {
            sender.send(result).ok();
        });
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        mapped.recv().map_err(failed)?.map_err(failed)?;
        let bytes = buffer.slice(..).get_mapped_range().map_err(failed)?;
        let rows = bytes.chunks(padded_row as usize);
        Ok(rows.map(|padded| &padded[..row as usize]).collect::<Vec<_>>().concat())
    }
}
