//! The few sorts of pipeline that the renderer has. All draw strips of four corners.

use wgpu::CompareFunction;

use crate::Gpu;

pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Ground,
    Quads,
    /// Notes the depth of what can hide a unit, and paints nothing.
    Covers,
    /// Paints only where a cover is nearer.
    Outlines,
    /// Copies a finished frame, in a pass that has no depth.
    Copy,
}

pub(crate) fn shader(gpu: &Gpu, source: &str) -> wgpu::ShaderModule {
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl([include_str!("view.wgsl"), source].concat().into()),
    })
}

pub(crate) fn create(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    module: &wgpu::ShaderModule,
    stage: Stage,
) -> wgpu::RenderPipeline {
    let instanced = !matches!(stage, Stage::Ground | Stage::Copy);
    let (entry, compare) = match stage {
        Stage::Covers => ("cover", CompareFunction::Less),
        Stage::Outlines => ("outline", CompareFunction::Greater),
        _ => ("fragment", CompareFunction::Always),
    };
    let buffers = [Some(crate::quads::Quad::LAYOUT)];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers[..instanced.into()],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: (stage != Stage::Copy).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(stage == Stage::Covers),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend: instanced.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
