//! Paints a scene, and the interface over it.

use bartizan_render::{Gpu, Renderer, Scene, begin_pass};

pub(crate) struct Canvas {
    gpu: Gpu,
    pub(crate) world: Renderer,
    interface: egui_wgpu::Renderer,
}

/// The interface's triangles for one frame.
pub(crate) struct Overlay {
    triangles: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    /// Textures that this frame is the last to use.
    spent: Vec<egui::TextureId>,
}

impl Canvas {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let interface = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        Self { gpu: gpu.clone(), world: Renderer::new(gpu, format), interface }
    }

    /// Takes in what the interface made. Every frame must pass through here and [`Self::release`],
    /// shown or not, because each carries changes to textures.
    pub(crate) fn prepare(
        &mut self,
        context: &egui::Context,
        mut output: egui::FullOutput,
    ) -> Overlay {
        for (id, changes) in output.textures_delta.set.drain() {
            for change in changes {
                self.interface.update_texture(&self.gpu.device, &self.gpu.queue, id, &change);
            }
        }
        Overlay {
            triangles: context.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            spent: output.textures_delta.free.drain().collect(),
        }
    }

    /// Gives the number of draw calls.
    pub(crate) fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        overlay: &Overlay,
        target: &wgpu::TextureView,
    ) -> usize {
        let calls = self.world.draw(encoder, scene, target);
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.texture().width(), target.texture().height()],
            pixels_per_point: overlay.pixels_per_point,
        };
        // It gives commands of its own only for paint callbacks, and the interface has none.
        self.interface.update_buffers(device, queue, encoder, &overlay.triangles, &screen);
        let mut pass = begin_pass(encoder, target, None, wgpu::LoadOp::Load);
        self.interface.render(&mut pass, &overlay.triangles, &screen);
        calls + overlay.triangles.len()
    }

    pub(crate) fn release(&mut self, overlay: Overlay) {
        overlay.spent.iter().for_each(|id| self.interface.free_texture(id));
    }
}
