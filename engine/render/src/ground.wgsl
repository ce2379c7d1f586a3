// The ground and the fog over it, worked out for each pixel.

// One texel a tile: its colour, and in alpha 0 for land, then from 0.6 to 1 as water deepens.
@group(0) @binding(1) var tiles: texture_2d<f32>;
@group(0) @binding(2) var light: texture_2d<f32>;
// Four unrelated channels of repeating noise.
@group(0) @binding(3) var noises: texture_2d<f32>;
@group(0) @binding(4) var clamped: sampler;
@group(0) @binding(5) var repeating: sampler;
@group(0) @binding(6) var heights: texture_2d<f32>;
// One texel a tile: its picture among `surfaces` counted from 1, and the tiles that one covers.
@group(0) @binding(7) var choices: texture_2d<f32>;
@group(0) @binding(8) var surfaces: texture_2d_array<f32>;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) at: vec2f,
    // Above zero where the ground leans towards the sun.
    @location(1) lean: f32,
    @location(2) level: f32,
}

fn level(at: vec2f) -> f32 {
    return textureLoad(heights, vec2i(clamp(at, vec2f(0.0), view.map)), 0).r * 63.75;
}

// Each instance is a tile. They come in rows across the screen, the furthest first.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) tile: u32) -> Point {
    let row = tile / u32(view.grid.z);
    let steps = view.grid.xy + vec2f(f32(tile % u32(view.grid.z) * 2u + (row & 1u)), f32(row));
    // A tile that is off the map shrinks to nothing.
    let at = clamp(to_map(steps) + corner(index), vec2f(0.0), view.map);
    let away = at - view.centre;
    let shift = vec2f(away.x + away.y, away.y - away.x) * vec2f(48.0, 24.0) - vec2f(0.0, level(at) * view.grid.w);
    let slope = vec2f(
        level(at + vec2f(1.0, 0.0)) - level(at - vec2f(1.0, 0.0)),
        level(at + vec2f(0.0, 1.0)) - level(at - vec2f(0.0, 1.0)),
    );
    let lean = clamp(dot(slope, vec2f(0.5, 0.22)), -1.2, 1.2);
    return Point(to_clip(shift * view.zoom + view.viewport * 0.5), at, lean, level(at));
}

// From -0.5 to 0.5.
fn noise(at: vec2f) -> vec4f {
    return textureSampleLevel(noises, repeating, at, 0.0) - 0.5;
}

fn land(colour: vec3f, broad: vec4f, near: vec4f, fine: vec4f) -> vec3f {
    // Green ground is grass: it dries in patches and has blades. The rest has grit.
    let grass = saturate((colour.g - max(colour.r, colour.b)) * 12.0);
    let dry = saturate(broad.z * 2.2 + near.z * 0.9 + 0.15) * grass;
    let lush = colour * mix(vec3f(1.0), vec3f(0.95, 0.87, 0.95), grass);
    let base = mix(lush, lush * vec3f(1.26, 1.1, 1.0), dry);
    let grain = mix(fine.w * 0.22 + smoothstep(0.27, 0.36, fine.z) * 0.12, fine.w * 0.42 + fine.z * 0.2, grass);
    return base * (1.0 + broad.w * 0.2 + near.x * 0.16 + near.w * 0.12 + grain);
}

// The pictures of the four tiles round `frayed`, over `plain` for those that have none.
fn pictured(plain: vec3f, at: vec2f, frayed: vec2f) -> vec3f {
    let first = floor(frayed - 0.5);
    var sum = vec4f(0.0);
    for (var index = 0u; index < 4u; index++) {
        let tile = first + corner(index);
        let choice = textureLoad(choices, vec2i(clamp(tile, vec2f(0.0), view.map - 1.0)), 0).rg * 255.0;
        let share = 1.0 - abs(frayed - 0.5 - tile);
        let weight = pow(share.x * share.y * (1.0 + choice.x * 0.1), 3.0);
        let picture = textureSampleLevel(surfaces, repeating, at / max(choice.y, 1.0), i32(choice.x - 0.5), 0.0);
        sum += vec4f(select(plain, picture.rgb, choice.x > 0.5), 1.0) * weight;
    }
    return sum.rgb / sum.a;
}

fn water(colour: vec3f, at: vec2f, depth: f32) -> vec3f {
    let across = vec2f(at.x + at.y, (at.y - at.x) * 1.7);
    let swell = noise(across * 0.045 + view.time * vec2f(0.004, 0.007));
    let ripple = noise(across * 0.11 + swell.xy * 0.05 - view.time * vec2f(0.009, 0.004));
    let shallow = colour * vec3f(1.15, 1.3, 1.12) + vec3f(0.07, 0.08, 0.02);
    let body = mix(shallow, colour * 0.88, smoothstep(0.35, 1.0, depth));
    let wave = swell.z * 0.6 + ripple.z;
    let surf = 0.36 + 0.025 * sin(view.time * 1.3 + swell.x * 9.0) + ripple.x * 0.14;
    let foam = smoothstep(surf + 0.05, surf - 0.05, depth) * 0.55 + smoothstep(0.27, 0.5, wave) * 0.3;
    return mix(body * (1.0 + wave * 0.24), vec3f(0.9, 0.96, 0.97), foam);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let at = point.at;
    let edge = min(at, view.map - at);
    let seen = textureSampleLevel(light, clamped, at / view.map, 0.0).r
        * saturate(min(edge.x, edge.y) * 6.0);
    if seen <= 0.0 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let broad = noise(at * 0.021);
    let near = noise(at * 0.137);
    // Along the screen's axes, so that blades stand upright.
    let fine = noise(vec2f(at.x + at.y, (at.y - at.x) * 0.36) * 0.21);

    // Looking a little to one side frays the straight borders between tiles.
    let frayed = at + near.xy * 0.9 + fine.xw * 0.22;
    let tile = textureSampleLevel(tiles, clamped, frayed / view.map, 0.0);
    var colour = land(tile.rgb, broad, near, fine * saturate(view.zoom));
    if textureDimensions(surfaces).x > 1u {
        colour = pictured(colour, at, frayed);
    }
    // Sunlit slopes are warm and shaded ones cool, and high ground is a little paler.
    colour *= 1.0 + point.lean * vec3f(0.36, 0.31, 0.2) + min(point.level, 7.0) * 0.018;
    if tile.a > 0.0 {
        let here = textureSampleLevel(tiles, clamped, (at + near.xy * 0.45) / view.map, 0.0).a;
        let sand = land(vec3f(0.76, 0.68, 0.48), broad, near, fine) * (1.0 - smoothstep(0.18, 0.3, here) * 0.22);
        colour = mix(colour, sand, smoothstep(0.0, 0.12, tile.a));
        colour = mix(colour, water(tile.rgb, at, here), smoothstep(0.28, 0.32, here) * smoothstep(0.0, 0.1, tile.a));
    }
    // What is out of sight also loses some colour.
    let grey = vec3f(dot(colour, vec3f(0.3, 0.55, 0.15))) * vec3f(0.92, 1.0, 1.12);
    return vec4f(mix(grey, colour, 0.35 + 0.65 * seen) * seen, 1.0);
}
