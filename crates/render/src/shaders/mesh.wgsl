// Meshes. There are no vertex buffers: each run of 16 vertex indices names an entry, and the entry
// names a cluster of four quads in a strip, which has an instance and a material. See frame/batch.rs.

const TEXTURED = 1u << 26u;
const WRAPPED = 1u << 27u;
const ADDITIVE = 1u << 28u;
const KEYED = 1u << 29u;
const POSED = 1u << 30u;

const SPACE = 3u;
const OUTDOORS = 0u;
const SEALED = 2u;
const GROUND = 4u;
const HOVERED = 8u;
const DETAILED = 16u;
const CUTAWAY = 32u;

const SEALED_AMBIENT = vec3f(0.2);
const JOINT_REACH = 16.0;
const CUTAWAY_RADIUS = 0.8;
// A building's walls hide its rooms' backs, so less of them is cut away.
const BUILDING_CUTAWAY_RADIUS = 0.45;
// Nothing that the camera collides with can show this near it.
const EYE_CUTAWAY_RADIUS = 0.48;
const CLIP_ALPHA = 0.45;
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
    // Near the eye, `world` is too coarse to give a surface's slope.
    @location(6) from_eye: vec3f,
}

fn rotated(by: vec4f, point: vec3f) -> vec3f {
    return point + 2.0 * cross(by.xyz, cross(by.xyz, point) + by.w * point);
}

fn place(index: u32) -> Point {
    let entry = entry_of(index);
    let packed = vertex_of(index, entry);
    let z = (packed.y << 22u) | ((packed.x & 0x7FFu) << 11u);
    let step = select(1.0 / 4096.0, 1.0 / 16.0, (packed.y & 0x400u) != 0u);
    var local = vec3f(bitcast<vec3i>(vec3u(packed.xy, z)) >> vec3u(11u)) * step;
    var normal = unpack_normal(packed.zw);
    var instance = entry.y & 0xFFFFFFu;
    // For a skinned object, that number names a rig instead. See frame/skinned.rs.
    if (entry.x & POSED) != 0u {
        let rig = strip_at(instance);
        instance = rig.w & 0x3FFFFu;
        let joint = instance_texel(instance * 4u + 4u + (rig.w >> 18u));
        let origin = vec3f(bitcast<vec3i>(joint.xyz) >> vec3u(16u)) * (JOINT_REACH / 32767.0);
        let rotation = vec4f(bitcast<vec4i>(joint << vec4u(16u)) >> vec4u(16u)) / 32767.0;
        let scale = bitcast<vec3f>(rig.xyz);
        local = rotated(rotation, local * scale) + origin;
        normal = rotated(rotation, normal * scale / max(scale * scale, vec3f(1e-8)));
    }

    let first = instance * 4u;
    let rows = mat3x4f(
        bitcast<vec4f>(instance_texel(first)),
        bitcast<vec4f>(instance_texel(first + 1u)),
        bitcast<vec4f>(instance_texel(first + 2u)),
    );
    let extra = instance_texel(first + 3u);
    let scroll = vec2f(vec2u(extra.z & 0xFFFFu, extra.z >> 16u)) / 65536.0;
    let shrink = vec2u(1u) << vec2u((entry.y >> 24u) & 15u, entry.y >> 28u);

    var out: Point;
    out.world = vec4f(local, 1.0) * rows;
    out.from_eye = out.world - globals.eye.xyz;
    // A normal is divided by the scale that a point is multiplied by.
    let squares = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
    out.normal = normalize(vec4f(normal / max(squares, vec3f(1e-8)), 0.0) * rows);
    out.uv = vec2f(bitcast<vec2i>(packed.zw) >> vec2u(8u)) / 8192.0 + scroll;
    out.finish = vec4f(1.0 / vec2f(shrink), unpack_bytes(entry.w).xy);
    // A vertex with no normal faces no light.
    out.finish.w *= f32((packed.z & 255u) != 255u);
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

// What it takes to find a pixel's colour in a page.
struct Spot {
    uv: vec2f,
    scale: vec2f,
    // The entry's flags and layer, and the palette row in the high half.
    words: vec2u,
}

fn spot_of(in: Point) -> Spot {
    return Spot(in.uv, in.finish.xy, in.words.xy);
}

fn layer_of(spot: Spot) -> u32 {
    return (spot.words.x >> 18u) & 255u;
}

// A small image is tiled across its layer, so wrapping needs only a scale. Clamping stops a
// filter's width short of the edge.
fn layer_uv(spot: Spot, side: f32) -> vec2f {
    let uv = spot.uv * spot.scale;
    let margin = min(max(vec2f(0.5 / side), fwidth(uv)), spot.scale * 0.5);
    return select(clamp(uv, margin, spot.scale - margin), uv, (spot.words.x & WRAPPED) != 0u);
}

fn direct_colour(spot: Spot) -> vec4f {
    if (spot.words.x & TEXTURED) == 0u {
        return vec4f(1.0);
    }
    let uv = layer_uv(spot, f32(textureDimensions(colours).x));
    return textureSample(colours, repeating, uv, layer_of(spot));
}

fn look_up(spot: Spot, texel: vec2i, level: i32) -> vec4f {
    let index = textureLoad(indices, texel, layer_of(spot), level).x;
    let colour = textureLoad(palettes, vec2u(index & 2047u, spot.words.y >> 16u), 0).rgb;
    return select(vec4f(colour, 1.0), vec4f(0.0), index < 8u && (spot.words.x & KEYED) != 0u);
}

// Indices cannot be filtered, so this looks four of them up and filters their colours.
fn indexed_colour(spot: Spot) -> vec4f {
    let full = textureDimensions(indices).x;
    let texels = spot.uv * spot.scale * f32(full);
    let footprint = max(length(dpdx(texels)), length(dpdy(texels)));
    let level = u32(clamp(log2(max(footprint, 1.0)), 0.0, log2(f32(full))));
    let side = max(full >> level, 1u);
    let at = layer_uv(spot, f32(side)) * f32(side) - 0.5;
    let low = vec2i(floor(at)) & vec2i(i32(side) - 1);
    let high = (low + 1) & vec2i(i32(side) - 1);
    let share = fract(at);
    let lod = i32(level);
    let top = mix(look_up(spot, low, lod), look_up(spot, vec2i(high.x, low.y), lod), share.x);
    let bottom = mix(look_up(spot, vec2i(low.x, high.y), lod), look_up(spot, high, lod), share.x);
    let sum = mix(top, bottom, share.y);
    return vec4f(sum.rgb / max(sum.a, 0.001), sum.a);
}

// How a texel becomes a pixel: (texel * gain + haze) * its alpha. The result is premultiplied, so
// that one blend state serves both glass and glow.
struct Shading {
    gain: vec3f,
    // And how much of what lies behind is hidden.
    haze: vec4f,
    ring: vec3f,
}

// `sunny` is the share of the sun that no shadow takes.
fn shading_of(in: Point, normal: vec3f, sunny: f32) -> Shading {
    let space = in.words.y & SPACE;
    let sun = select(0.0, saturate(dot(normal, globals.to_sun.xyz)) * sunny, space == OUTDOORS);
    let direct = lamp_light(in.words.zw, in.world, normal) + globals.sun.rgb * sun;
    let ambient = select(sky_light(globals.ambient, normal), SEALED_AMBIENT, space == SEALED);
    let sum = ambient + direct * in.finish.w;
    // Indoors, too much light keeps its hue, or it would wash out to grey close to a torch.
    let excess = select(max(max(sum.r, sum.g), max(sum.b, 1.0)), 1.0, space == OUTDOORS);
    let light = min(sum / excess + in.finish.z, vec3f(1.0));
    let hover = select(0.0, 1.0, (in.words.y & HOVERED) != 0u);
    var shading = fogged(in, light + 0.3 * hover, fog_at(in.world));
    shading.haze += vec4f(vec3f(0.07 * hover * in.tint.a), 0.0);
    shading.ring = ring_place(in.world, (in.words.y & GROUND) != 0u && normal.z > 0.5);
    return shading;
}

fn fogged(in: Point, light: vec3f, fog: f32) -> Shading {
    let covers = select(in.tint.a, 0.0, (in.words.x & ADDITIVE) != 0u);
    let gain = in.tint.rgb * light * ((1.0 - fog) * in.tint.a);
    return Shading(gain, vec4f(globals.fog_colour.rgb * fog, 1.0) * covers, vec3f(1000.0));
}

// The grain of buildings and rooms: its colour brightens, as far as it is lit, and its alpha darkens.
fn detailed(in: Point, plain: Shading) -> Shading {
    let indoors = (in.words.y & SPACE) != OUTDOORS;
    let tiling = select(globals.sun.w, globals.ambient.w, indoors);
    if (in.words.y & DETAILED) == 0u || tiling == 0.0 {
        return plain;
    }
    let grain = textureSample(masks, repeating, in.uv * tiling, u32(indoors));
    return Shading(plain.gain * (1.0 + grain.rgb * plain.gain - grain.a), plain.haze, plain.ring);
}

fn pixel_shading(in: Point) -> Shading {
    let normal = normalize(in.normal);
    var sunny = 1.0;
    if (in.words.y & SPACE) == OUTDOORS && dot(normal, globals.to_sun.xyz) > 0.0 {
        sunny = sunshine(in.world, normal);
    }
    return detailed(in, shading_of(in, normal, sunny));
}

fn surface(shading: Shading, texel: vec4f) -> vec4f {
    let colour = with_ring(texel.rgb * shading.gain + shading.haze.rgb, shading.ring);
    return vec4f(colour, shading.haze.a) * texel.a;
}

// How much of a static's pixel is left, from 0 to 1, when the view of the camera's subject is cleared.
fn uncut_share(from_eye: vec3f, flags: u32) -> f32 {
    if (flags & CUTAWAY) == 0u {
        return 1.0;
    }
    let normal = cross(dpdx(from_eye), dpdy(from_eye));
    let radius = select(CUTAWAY_RADIUS, BUILDING_CUTAWAY_RADIUS, (flags & DETAILED) != 0u);
    let aside = min(
        distance_aside(globals.to_subject.xyz, from_eye, normal),
        distance_aside(globals.to_focus.xyz, from_eye, normal),
    );
    return saturate(min(aside / radius, length(from_eye) / EYE_CUTAWAY_RADIUS) * 10.0 - 9.0);
}

// How far a point of a surface lies from a line of sight. It counts as far off unless its plane lies
// across the line, so that a wall beside the line keeps its face, and so does a point that is lower
// than both of the line's ends.
fn distance_aside(sight: vec3f, from_eye: vec3f, normal: vec3f) -> f32 {
    let along = dot(from_eye, sight) / dot(sight, sight);
    let is_across = sign(dot(normal, from_eye)) != sign(dot(normal, from_eye - sight))
        && along < 1.0
        && from_eye.z > min(sight.z, 0.0) - 0.1;
    return select(1000.0, distance(from_eye, sight * along), is_across);
}

// The edge of a clip map, sharpened to a pixel's width for alpha-to-coverage. It comes before the
// lighting, so that a GPU can drop the holes between leaves without lighting them.
fn cut_out(texel: vec4f, uncut: f32) -> vec4f {
    let coverage = uncut * saturate((texel.a - CLIP_ALPHA) / max(fwidth(texel.a), 0.001) + 0.5);
    if coverage < select(0.05, 0.5, FRUGAL) {
        discard;
    }
    return vec4f(texel.rgb, coverage);
}

fn covering(shading: Shading, kept: vec4f) -> vec4f {
    return vec4f(surface(shading, vec4f(kept.rgb, 1.0)).rgb, kept.a);
}

@fragment
fn direct_surface(in: Point) -> @location(0) vec4f {
    return surface(pixel_shading(in), direct_colour(spot_of(in)));
}

@fragment
fn indexed_surface(in: Point) -> @location(0) vec4f {
    return surface(pixel_shading(in), indexed_colour(spot_of(in)));
}

@fragment
fn direct_blended(in: Point) -> @location(0) vec4f {
    return surface(pixel_shading(in), direct_colour(spot_of(in))) * uncut_share(in.from_eye, in.words.y);
}

@fragment
fn indexed_blended(in: Point) -> @location(0) vec4f {
    return surface(pixel_shading(in), indexed_colour(spot_of(in))) * uncut_share(in.from_eye, in.words.y);
}

@fragment
fn direct_cutout(in: Point) -> @location(0) vec4f {
    let kept = cut_out(direct_colour(spot_of(in)), uncut_share(in.from_eye, in.words.y));
    return covering(pixel_shading(in), kept);
}

@fragment
fn indexed_cutout(in: Point) -> @location(0) vec4f {
    let kept = cut_out(indexed_colour(spot_of(in)), uncut_share(in.from_eye, in.words.y));
    return covering(pixel_shading(in), kept);
}

@fragment
fn caster_cutout(in: Point) {
    if direct_colour(spot_of(in)).a < CLIP_ALPHA {
        discard;
    }
}

fn sky_colour(in: Point, fog: f32) -> vec4f {
    let sun = globals.sun.rgb * (saturate(dot(in.normal, globals.to_sun.xyz)) * in.finish.w);
    let light = min(globals.ambient.rgb + sun + in.finish.z, vec3f(1.0));
    let shading = fogged(in, light, fog);
    let texel = direct_colour(spot_of(in));
    return vec4f(texel.rgb * shading.gain + shading.haze.rgb, shading.haze.a) * texel.a;
}

// The sky melts into the fog at the horizon, where the land ends.
@fragment
fn sky_surface(in: Point) -> @location(0) vec4f {
    let low = saturate(1.0 - normalize(in.world).z * 7.0);
    return sky_colour(in, low * low);
}

@fragment
fn weather_surface(in: Point) -> @location(0) vec4f {
    return sky_colour(in, 0.0);
}

// The same, lit at the vertices: a software renderer pays for every instruction at every pixel.
struct LitPoint {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) gain: vec3f,
    @location(2) haze: vec4f,
    @location(3) ring: vec3f,
    @location(4) @interpolate(flat, either) scale: vec2f,
    @location(5) @interpolate(flat, either) words: vec2u,
    @location(6) from_eye: vec3f,
}

@vertex
fn lit_mesh_vertex(@builtin(vertex_index) index: u32) -> LitPoint {
    let in = place(index);
    let shading = shading_of(in, in.normal, 1.0);
    let clip = globals.to_clip * vec4f(in.world, 1.0);
    return LitPoint(clip, in.uv, shading.gain, shading.haze, shading.ring, in.finish.xy, in.words.xy, in.from_eye);
}

fn lit_shading(in: LitPoint) -> Shading {
    return Shading(in.gain, in.haze, in.ring);
}

fn lit_spot(in: LitPoint) -> Spot {
    return Spot(in.uv, in.scale, in.words);
}

@fragment
fn lit_direct_surface(in: LitPoint) -> @location(0) vec4f {
    return surface(lit_shading(in), direct_colour(lit_spot(in)));
}

@fragment
fn lit_indexed_surface(in: LitPoint) -> @location(0) vec4f {
    return surface(lit_shading(in), indexed_colour(lit_spot(in)));
}

@fragment
fn lit_direct_blended(in: LitPoint) -> @location(0) vec4f {
    return surface(lit_shading(in), direct_colour(lit_spot(in))) * uncut_share(in.from_eye, in.words.y);
}

@fragment
fn lit_indexed_blended(in: LitPoint) -> @location(0) vec4f {
    return surface(lit_shading(in), indexed_colour(lit_spot(in))) * uncut_share(in.from_eye, in.words.y);
}

@fragment
fn lit_direct_cutout(in: LitPoint) -> @location(0) vec4f {
    let kept = cut_out(direct_colour(lit_spot(in)), uncut_share(in.from_eye, in.words.y));
    return covering(lit_shading(in), kept);
}

@fragment
fn lit_indexed_cutout(in: LitPoint) -> @location(0) vec4f {
    let kept = cut_out(indexed_colour(lit_spot(in)), uncut_share(in.from_eye, in.words.y));
    return covering(lit_shading(in), kept);
}
