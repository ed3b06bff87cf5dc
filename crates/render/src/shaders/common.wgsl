// Bindings, light and fog, shared by terrain and meshes. Colours stay in gamma space throughout,
// as in the original client.

// Branches that sample depend only on flat values, so each is uniform across its triangle.
diagnostic(off, derivative_uniformity);

struct Light {
    place: vec4f,  // and its reach
    colour: vec4f, // and its intensity
}

struct Globals {
    to_clip: mat4x4f,
    to_shadow: mat4x4f,
    eye: vec4f,        // and the time in seconds
    to_sun: vec4f,     // and a shadow texel's width in metres
    sun: vec4f,        // and the repeats of buildings' detail texture
    ambient: vec4f,    // and those of rooms'
    land_ambient: vec4f,
    fog_colour: vec4f, // and a shadow texel's share of the map if shadows are soft, or else 0
    fog: vec4f,        // start, 1 / depth, the road's layer, the ring's radius / its line's width
    ring: vec4f,       // centre and radius; none if that is 0
    to_subject: vec4f, // from the eye to the point that no static may hide
    to_focus: vec4f,   // from the eye straight ahead, to just beyond that point
    ground: array<vec4f, 64>, // for each layer: repeats in a cell, 1 for water
    lights: array<Light, 128>,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var vertices: texture_2d<u32>;
@group(0) @binding(2) var palettes: texture_2d<f32>;
@group(0) @binding(3) var shadow_map: texture_depth_2d;
@group(0) @binding(4) var comparing: sampler_comparison;
@group(0) @binding(5) var repeating: sampler;
@group(0) @binding(6) var clamping: sampler;

@group(1) @binding(0) var colours: texture_2d_array<f32>;
@group(1) @binding(1) var indices: texture_2d_array<u32>;
// For meshes, the two detail textures.
@group(1) @binding(2) var masks: texture_2d_array<f32>;

// Where a table keeps its nth texel.
fn slot(n: u32) -> vec2u {
    return vec2u(n & 2047u, n >> 11u);
}

// An entry's strip, with the entry's own cluster in place of the first.
fn entry_of(vertex_index: u32) -> vec4u {
    let entry = entry_at(vertex_index >> 4u);
    return strip_at(entry >> 12u) + vec4u(entry & 4095u, 0u, 0u, 0u);
}

fn vertex_of(vertex_index: u32, entry: vec4u) -> vec4u {
    return textureLoad(vertices, slot(((entry.x & 0x3FFFFu) << 4u) | (vertex_index & 15u)), 0);
}

// A direction folded onto an octahedron, in the low bytes of two words.
fn unpack_normal(words: vec2u) -> vec3f {
    let flat = (vec2f(words & vec2u(255u)) - 127.0) / 127.0;
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let fold = max(-z, 0.0);
    return vec3f(flat + select(vec2f(fold), vec2f(-fold), flat >= vec2f(0.0)), z);
}

fn unpack_bytes(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) / 255.0;
}

fn fog_at(world: vec3f) -> f32 {
    return saturate((distance(world, globals.eye.xyz) - globals.fog.x) * globals.fog.y);
}

// Sky light is a little weaker from the side and from below, which keeps shapes readable in shade.
fn sky_light(ambient: vec4f, normal: vec3f) -> vec3f {
    return ambient.rgb * (0.88 + 0.12 * normal.z);
}

// The sum of up to eight lamps, listed as bytes that count from 1.
fn lamp_light(list: vec2u, world: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    var left = list;
    while left.x != 0u {
        let light = globals.lights[(left.x & 255u) - 1u];
        left = vec2u((left.x >> 8u) | (left.y << 24u), left.y >> 8u);
        let towards = light.place.xyz - world;
        let squared = max(dot(towards, towards), 0.0001);
        // The light wraps a third of the way round, as the original's does.
        let facing = saturate((dot(normal, towards) * inverseSqrt(squared) + 0.5) / 1.5);
        let edge = saturate(1.0 - squared / (light.place.w * light.place.w));
        sum += light.colour.rgb * (facing * edge * edge * min(light.colour.w / max(squared, 1.0), 1.0));
    }
    return sum;
}

// How much of the sun reaches a point, from 0 to 1.
fn sunshine(world: vec3f, normal: vec3f) -> f32 {
    if FRUGAL {
        return 1.0;
    }
    let place = (globals.to_shadow * vec4f(world + normal * (globals.to_sun.w * 1.8), 1.0)).xyz;
    let fade = saturate(dot(place.xy, place.xy) * 4.0 - 3.0);
    if fade >= 1.0 || place.z >= 1.0 {
        return 1.0;
    }
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    if globals.fog_colour.w == 0.0 {
        return max(fade, textureSampleCompareLevel(shadow_map, comparing, uv, place.z));
    }
    let a = vec2f(0.9, 0.4) * globals.fog_colour.w;
    let b = vec2f(-a.y, a.x);
    let lit = textureSampleCompareLevel(shadow_map, comparing, uv + a, place.z)
        + textureSampleCompareLevel(shadow_map, comparing, uv - a, place.z)
        + textureSampleCompareLevel(shadow_map, comparing, uv + b, place.z)
        + textureSampleCompareLevel(shadow_map, comparing, uv - b, place.z);
    return max(fade, lit * 0.25);
}

// A point as the selection ring sees it: in radii from its centre, and too high up to be painted
// unless it is on a floor.
fn ring_place(world: vec3f, is_floor: bool) -> vec3f {
    let radius = max(globals.ring.w, 0.01);
    let offset = world - globals.ring.xyz;
    let height = select(1000.0, offset.z / (0.4 + radius * 0.7), is_floor && globals.ring.w > 0.0);
    return vec3f(offset.xy / radius, height);
}

fn with_ring(colour: vec3f, place: vec3f) -> vec3f {
    let line = saturate(2.0 - abs(length(place.xy) - 1.0) * globals.fog.w);
    return mix(colour, vec3f(1.0, 0.82, 0.3), select(0.0, line * 0.9, abs(place.z) < 1.0));
}
