//! Short forms of wgpu's texture calls.

use crate::Gpu;

/// A texture that shaders read and the CPU fills.
pub(crate) fn create(gpu: &Gpu, size: [u32; 3], format: wgpu::TextureFormat) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    create_for(gpu, size, format, Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::COPY_SRC)
}

pub(crate) fn create_for(
    gpu: &Gpu,
    [width, height, layers]: [u32; 3],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

/// Fills a rectangle of one layer.
pub(crate) fn write<Texel: bytemuck::Pod>(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    [x, y, z]: [u32; 3],
    [width, height]: [u32; 2],
    texels: &[Texel],
) {
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z },
            ..texture.as_image_copy()
        },
        bytemuck::cast_slice(texels),
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(width * size_of::<Texel>() as u32),
            rows_per_image: None,
        },
        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
    );
}

/// `kept` if that has this size, or else a new texture to draw on, which is then kept.
pub(crate) fn sized(
    gpu: &Gpu,
    kept: &mut Option<wgpu::TextureView>,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    kept.take_if(|kept| [kept.texture().width(), kept.texture().height()] != [width, height]);
    let usage = usage | wgpu::TextureUsages::RENDER_ATTACHMENT;
    kept.get_or_insert_with(|| view(&create_for(gpu, [width, height, 1], format, usage))).clone()
}

pub(crate) fn view(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

pub(crate) fn sampler(gpu: &Gpu, edge: wgpu::AddressMode) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: edge,
        address_mode_v: edge,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}

/// Binds `resources` to a pipeline's first group, numbered from `first`.
pub(crate) fn bind(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    first: u32,
    resources: &[wgpu::BindingResource<'_>],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (first..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    })
}
