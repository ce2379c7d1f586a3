// One texture over the whole viewport.

@group(0) @binding(1) var frame: texture_2d<f32>;
@group(0) @binding(2) var filtering: sampler;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) at: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    let at = corner(index);
    return Point(vec4f(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0.0, 1.0), at);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    return textureSampleLevel(frame, filtering, point.at, 0.0);
}
