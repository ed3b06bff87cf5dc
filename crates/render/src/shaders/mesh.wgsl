// Meshes. There are no vertex buffers: each run of 16 vertex indices names an entry, and the entry
// names a cluster of four quads, an instance and a material. frame/batch.rs writes all three.

const TEXTURED = 1u << 26u;
const WRAPPED = 1u << 27u;
const ADDITIVE = 1u << 28u;
const KEYED = 1u << 29u;

const SPACE = 3u;
const OUTDOORS = 0u;
const SEALED = 2u;
const GROUND = 4u;
const HOVERED = 8u;

const SEALED_AMBIENT = vec3f(0.2);
const SKY_DEPTH = 0.999999;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) world: vec3f,
    @location(2) normal: vec3f,
    // The texture's scale within its layer, the luminosity and the diffuse share.
    @location(3) @interpolate(flat, either) finish: vec4f,
    @location(4) @interpolate(flat, either) tint: vec4f,
    // The entry's flags and layer, the palette row above the instance's flags, and the lamps.
    @location(5) @interpolate(flat, either) words: vec4u,
}

fn place(index: u32) -> Point {
    let entry = entry_of(index);
    let packed = vertex_of(index, entry);
    let first = slot((entry.y & 0xFFFFFFu) << 2u);
    let rows = mat3x4f(
        bitcast<vec4f>(textureLoad(instances, first, 0)),
        bitcast<vec4f>(textureLoad(instances, first + vec2u(1u, 0u), 0)),
        bitcast<vec4f>(textureLoad(instances, first + vec2u(2u, 0u), 0)),
    );
    let extra = textureLoad(instances, first + vec2u(3u, 0u), 0);

    let z = (packed.y << 22u) | ((packed.x & 0x7FFu) << 11u);
    let step = select(1.0 / 4096.0, 1.0 / 16.0, (packed.y & 0x400u) != 0u);
    let local = vec3f(bitcast<vec3i>(vec3u(packed.xy, z)) >> vec3u(11u)) * step;
    let scroll = vec2f(vec2u(extra.z & 0xFFFFu, extra.z >> 16u)) / 65536.0;
    let shrink = vec2u(1u) << vec2u((entry.y >> 24u) & 15u, entry.y >> 28u);

    var out: Point;
    out.world = vec4f(local, 1.0) * rows;
    out.normal = normalize(vec4f(unpack_normal(packed.zw), 0.0) * rows);
    out.uv = vec2f(bitcast<vec2i>(packed.zw) >> vec2u(8u)) / 8192.0 + scroll;
    out.finish = vec4f(1.0 / vec2f(shrink), unpack_bytes(entry.w).xy);
    out.tint = unpack_bytes(entry.z);
    out.words = vec4u(entry.x, (entry.w & 0xFFFF0000u) | extra.w, extra.xy);
    return out;
}

@vertex
fn mesh_vertex(@builtin(vertex_index) index: u32) -> Point {
    var out = place(index);
    out.clip = globals.to_clip * vec4f(out.world, 1.0);
    return out;
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Point {
    var out = place(index);
    let clip = globals.to_clip * vec4f(out.world, 0.0);
    out.clip = vec4f(clip.xy, clip.w * SKY_DEPTH, clip.w);
    return out;
}

@vertex
fn caster_vertex(@builtin(vertex_index) index: u32) -> Point {
    var out = place(index);
    out.clip = globals.to_shadow * vec4f(out.world, 1.0);
    return out;
}

fn layer_of(in: Point) -> u32 {
    return (in.words.x >> 18u) & 255u;
}

// A small image is tiled across its layer, so wrapping needs only a scale. Clamping stops a
// filter's width short of the edge.
fn layer_uv(in: Point, side: f32) -> vec2f {
    let uv = in.uv * in.finish.xy;
    let margin = min(max(vec2f(0.5 / side), fwidth(uv)), in.finish.xy * 0.5);
    return select(clamp(uv, margin, in.finish.xy - margin), uv, (in.words.x & WRAPPED) != 0u);
}

fn direct_colour(in: Point) -> vec4f {
    if (in.words.x & TEXTURED) == 0u {
        return in.tint;
    }
    let uv = layer_uv(in, f32(textureDimensions(colours).x));
    return in.tint * textureSample(colours, repeating, uv, layer_of(in));
}

fn look_up(in: Point, texel: vec2i, level: i32) -> vec4f {
    let index = textureLoad(indices, texel, layer_of(in), level).x;
    let colour = textureLoad(palettes, vec2u(index & 2047u, in.words.y >> 16u), 0).rgb;
    return select(vec4f(colour, 1.0), vec4f(0.0), index < 8u && (in.words.x & KEYED) != 0u);
}

// Indices cannot be filtered, so this looks four of them up and filters their colours.
fn indexed_colour(in: Point) -> vec4f {
    let full = textureDimensions(indices).x;
    let texels = in.uv * in.finish.xy * f32(full);
    let footprint = max(length(dpdx(texels)), length(dpdy(texels)));
    let level = u32(clamp(log2(footprint), 0.0, log2(f32(full))));
    let side = max(full >> level, 1u);
    let at = layer_uv(in, f32(side)) * f32(side) - 0.5;
    let low = vec2i(floor(at)) & vec2i(i32(side) - 1);
    let high = (low + 1) & vec2i(i32(side) - 1);
    let share = fract(at);
    let lod = i32(level);
    let top = mix(look_up(in, low, lod), look_up(in, vec2i(high.x, low.y), lod), share.x);
    let bottom = mix(look_up(in, vec2i(low.x, high.y), lod), look_up(in, high, lod), share.x);
    let sum = mix(top, bottom, share.y);
    return in.tint * vec4f(sum.rgb / max(sum.a, 0.001), sum.a);
}

fn shade(in: Point, albedo: vec3f) -> vec3f {
    let normal = normalize(in.normal);
    let space = in.words.y & SPACE;
    var direct = lamp_light(in.words.zw, in.world, normal);
    let facing = dot(normal, globals.to_sun.xyz);
    if space == OUTDOORS && facing > 0.0 {
        direct += globals.sun.rgb * (facing * sunshine(in.world, normal));
    }
    let ambient = select(sky_light(normal), SEALED_AMBIENT, space == SEALED);
    var colour = albedo * min(ambient + direct * in.finish.w + in.finish.z, vec3f(1.0));
    if (in.words.y & HOVERED) != 0u {
        colour += albedo * 0.3 + 0.07;
    }
    if (in.words.y & GROUND) != 0u {
        colour = with_ring(colour, in.world, normal);
    }
    return colour;
}

// Premultiplied, so that one blend state serves both glass and glow.
fn blend(in: Point, colour: vec3f, alpha: f32, fog: f32) -> vec4f {
    let covers = select(1.0, 0.0, (in.words.x & ADDITIVE) != 0u);
    return vec4f(mix(colour, globals.fog_colour.rgb * covers, fog), covers) * alpha;
}

fn surface(in: Point, albedo: vec4f) -> vec4f {
    return blend(in, shade(in, albedo.rgb), albedo.a, fog_at(in.world));
}

// The edge of a clip map, sharpened to a pixel's width for alpha-to-coverage.
fn cut_out(in: Point, albedo: vec4f) -> vec4f {
    let coverage = saturate((albedo.a - 0.45) / max(fwidth(albedo.a), 0.001) + 0.5);
    if coverage < select(0.5, 0.05, MULTISAMPLED) {
        discard;
    }
    return vec4f(surface(in, vec4f(albedo.rgb, 1.0)).rgb, coverage);
}

@fragment
fn direct_surface(in: Point) -> @location(0) vec4f {
    return surface(in, direct_colour(in));
}

@fragment
fn indexed_surface(in: Point) -> @location(0) vec4f {
    return surface(in, indexed_colour(in));
}

@fragment
fn direct_cutout(in: Point) -> @location(0) vec4f {
    return cut_out(in, direct_colour(in));
}

@fragment
fn indexed_cutout(in: Point) -> @location(0) vec4f {
    return cut_out(in, indexed_colour(in));
}

@fragment
fn caster_cutout(in: Point) {
    if direct_colour(in).a < 0.45 {
        discard;
    }
}

// The sky melts into the fog at the horizon, where the land ends.
@fragment
fn sky_surface(in: Point) -> @location(0) vec4f {
    let albedo = direct_colour(in);
    let sun = globals.sun.rgb * (saturate(dot(in.normal, globals.to_sun.xyz)) * in.finish.w);
    let light = min(globals.ambient.rgb + sun + in.finish.z, vec3f(1.0));
    let haze = saturate(1.0 - normalize(in.world).z * 7.0);
    return blend(in, albedo.rgb * light, albedo.a, haze * haze);
}
