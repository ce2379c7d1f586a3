// Everything above the ground. Colours leave premultiplied.

@group(0) @binding(1) var colours: texture_2d_array<f32>;
@group(0) @binding(2) var smoothly: sampler;
@group(0) @binding(3) var masks: texture_2d_array<f32>;

const BODY = 0u;    // shape: the pixel of the footprint's near corner, below whose edges nothing shows
const SHADOW = 1u;
const ROUND = 2u;   // shape: half the sides and one pixel, in tiles
const SQUARE = 3u;
const BAR = 4u;     // shape: the size in pixels and the share filled

struct Quad {
    @builtin(position) pixel: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat, either) shape: vec4f,
    @location(2) @interpolate(flat, either) first: vec4f,
    @location(3) @interpolate(flat, either) second: vec4f,
    @location(4) @interpolate(flat, either) kind_and_page: vec2u,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) rect: vec4f,
    @location(1) corners: vec4f,
    @location(2) shape: vec4f,
    @location(3) first: vec4f,
    @location(4) second: vec4f,
    @location(5) kind_and_page: vec2u,
    @location(6) depth: f32,
) -> Quad {
    let along = corner(index);
    let pixel = vec4f(to_clip(mix(rect.xy, rect.zw, along)).xy, depth, 1.0);
    return Quad(pixel, mix(corners.xy, corners.zw, along), shape, first, second, kind_and_page);
}

fn premultiplied(colour: vec4f) -> vec4f {
    return vec4f(colour.rgb * colour.a, colour.a);
}

fn picture(quad: Quad) -> vec4f {
    let page = quad.kind_and_page.y;
    let mask = textureSampleLevel(masks, smoothly, quad.at, page, 0.0);
    if quad.kind_and_page.x == SHADOW {
        return vec4f(0.0, 0.0, 0.0, mask.g * quad.first.a * 0.9);
    }
    let plain = textureSampleLevel(colours, smoothly, quad.at, page, 0.0);
    let colour = plain + vec4f(quad.second.rgb * mask.r * 1.5, 0.0);
    let above = quad.shape.y - abs(quad.pixel.x - quad.shape.x) * 0.5 - quad.pixel.y;
    return colour * premultiplied(quad.first) * saturate(above);
}

fn mark(quad: Quad) -> vec4f {
    let at = to_map(quad.at);
    let beyond = abs(at) - quad.shape.xy;
    let round = quad.kind_and_page.x == ROUND;
    let outside = select(max(beyond.x, beyond.y), length(at) - quad.shape.x, round) / quad.shape.z;
    let line = premultiplied(quad.first) * saturate(1.6 - abs(outside));
    return line + premultiplied(quad.second) * saturate(0.5 - outside) * (1.0 - line.a);
}

fn bar(quad: Quad) -> vec4f {
    let inside = quad.shape.xy - 2.0;
    let at = (quad.at - 1.0) / inside;
    if any(at < vec2f(0.0)) || any(at > vec2f(1.0)) {
        return vec4f(0.0, 0.0, 0.0, 0.85);
    }
    return vec4f(select(vec3f(0.22, 0.08, 0.07), quad.first.rgb * (1.15 - 0.4 * at.y), at.x <= quad.shape.z), 1.0);
}

@fragment
fn fragment(quad: Quad) -> @location(0) vec4f {
    let kind = quad.kind_and_page.x;
    if kind <= SHADOW {
        return picture(quad);
    }
    if kind == BAR {
        return bar(quad);
    }
    return mark(quad);
}

fn opacity(quad: Quad, aside: vec2f) -> f32 {
    return textureSampleLevel(colours, smoothly, quad.at + aside, quad.kind_and_page.y, 0.0).a;
}

@fragment
fn cover(quad: Quad) -> @location(0) vec4f {
    if opacity(quad, vec2f(0.0)) < 0.5 {
        discard;
    }
    return vec4f(0.0);
}

// shape: the line's width on the page.
@fragment
fn outline(quad: Quad) -> @location(0) vec4f {
    let step = vec2f(quad.shape.x, 0.0);
    let inner = min(min(opacity(quad, step), opacity(quad, -step)), min(opacity(quad, step.yx), opacity(quad, -step.yx)));
    return vec4f(quad.second.rgb, 1.0) * opacity(quad, vec2f(0.0)) * (1.0 - 0.78 * inner);
}
