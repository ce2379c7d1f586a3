// The camera; it starts every shader.
struct View {
    viewport: vec2f,
    centre: vec2f,
    map: vec2f,
    zoom: f32,
    time: f32,
    // The tiles in view: the x + y and y - x of the first, how many make a row, and a level's pixels.
    grid: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;

// From steps of half a tile right and down the screen to tiles along the map's axes.
fn to_map(steps: vec2f) -> vec2f {
    return vec2f(steps.x - steps.y, steps.x + steps.y) * 0.5;
}

// Corner `index` of a strip of two triangles, from 0 to 1.
fn corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u));
}

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f((pixel / view.viewport * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}
