// Terrain: a quad for each 24 m cell, with up to three overlays and two pieces of road blended
// through masks. assets/terrain.rs packs the vertices.

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) world: vec3f,
    @location(2) normal: vec3f,
    // The overlays and roads, then the lamps.
    @location(3) @interpolate(flat, either) words: vec4u,
    // For the base and the three overlays: repeats in a cell, and 1 for water.
    @location(4) @interpolate(flat, either) tilings: vec4f,
    @location(5) @interpolate(flat, either) waters: vec4f,
    // The base's layer, and the road's repeats.
    @location(6) @interpolate(flat, either) base: vec2f,
}

@vertex
fn terrain_vertex(@builtin(vertex_index) index: u32) -> Ground {
    return ground_at(index);
}

fn ground_at(index: u32) -> Ground {
    let entry = entry_of(index);
    let packed = vertex_of(index, entry);
    let block = bitcast<vec2i>(vec2u(entry.w << 16u, entry.w)) >> vec2u(16u);
    let grid = vec2i((vec2u(packed.y) >> vec2u(16u, 20u)) & vec2u(15u));
    let layers = (packed.yzzw >> vec4u(26u, 8u, 24u, 8u)) & vec4u(63u);
    let traits = transpose(mat4x2f(
        globals.ground[layers.x].xy,
        globals.ground[layers.y].xy,
        globals.ground[layers.z].xy,
        globals.ground[layers.w].xy,
    ));

    var out: Ground;
    // A centimetre low, as in the original, so that floors laid on the ground win.
    out.world = vec3f(vec2f(block * 8 + grid) * 24.0, bitcast<f32>(packed.x) - 0.01);
    out.clip = globals.to_clip * vec4f(out.world, 1.0);
    out.normal = normalize(unpack_normal(vec2u(packed.y, packed.y >> 8u)));
    out.uv = vec2f((vec2u(packed.y) >> vec2u(24u, 25u)) & vec2u(1u));
    out.words = vec4u(packed.zw, entry.yz);
    out.tilings = traits[0];
    out.waters = traits[1];
    out.base = vec2f(f32(layers.x), globals.ground[u32(globals.fog.z)].x);
    return out;
}

fn daylight(normal: vec3f, sun: vec3f) -> vec3f {
    return sky_light(globals.land_ambient, normal) + sun * saturate(dot(normal, globals.to_sun.xyz));
}

// Water drifts.
fn ground_uv(uv: vec2f, tiling: f32, water: f32) -> vec2f {
    return uv * tiling + globals.eye.w * water * vec2f(0.01, 0.005);
}

// A layer's colour, and in place of alpha whether it is water.
fn ground_colour(uv: vec2f, layer: u32, tiling: f32, water: f32) -> vec4f {
    return vec4f(textureSample(colours, repeating, ground_uv(uv, tiling, water), layer).rgb, water);
}

// The byte holds the mask, counted from 1, above its turns.
fn mask_uv(uv: vec2f, byte: u32) -> vec2f {
    let turned = select(uv, vec2f(1.0 - uv.y, uv.x), (byte & 1u) != 0u);
    return select(turned, 1.0 - turned, (byte & 2u) != 0u);
}

// How much of what lies beneath shows.
fn mask(uv: vec2f, byte: u32) -> f32 {
    return textureSample(masks, clamping, mask_uv(uv, byte), (byte >> 2u) - 1u).r;
}

fn overlaid(under: vec4f, uv: vec2f, bits: u32, tiling: f32, water: f32) -> vec4f {
    if (bits & 255u) == 0u {
        return under;
    }
    return mix(ground_colour(uv, (bits >> 8u) & 63u, tiling, water), under, mask(uv, bits & 255u));
}

fn ground_albedo(in: Ground) -> vec4f {
    var albedo = ground_colour(in.uv, u32(in.base.x), in.tilings.x, in.waters.x);
    albedo = overlaid(albedo, in.uv, in.words.x, in.tilings.y, in.waters.y);
    albedo = overlaid(albedo, in.uv, in.words.x >> 16u, in.tilings.z, in.waters.z);
    albedo = overlaid(albedo, in.uv, in.words.y, in.tilings.w, in.waters.w);
    if (in.words.y >> 16u) != 0u {
        var unpaved = mask(in.uv, (in.words.y >> 16u) & 255u);
        if (in.words.y >> 24u) != 0u {
            unpaved *= mask(in.uv, in.words.y >> 24u);
        }
        albedo = mix(ground_colour(in.uv, u32(globals.fog.z), in.base.y, 0.0), albedo, unpaved);
    }
    return albedo;
}

// Ripples mirror the sky and glint in the sun.
fn rippled(colour: vec3f, world: vec3f, sun: vec3f) -> vec3f {
    let time = globals.eye.w;
    // Whole waves in a landblock, so that none jumps when the camera crosses into the next.
    let at = world.xy * (6.2831853 / 192.0);
    let swell = sin(vec2f(dot(at, vec2f(17.0, 23.0)), dot(at, vec2f(-29.0, 11.0))) + time * 0.7);
    let long = sin(vec2f(dot(at, vec2f(61.0, 37.0)), dot(at, vec2f(-43.0, 83.0))) + swell.yx * 1.5 + time * 1.3);
    let short = sin(vec2f(dot(at, vec2f(-173.0, 97.0)), dot(at, vec2f(131.0, 191.0))) + long * 1.2 - time * 1.9);
    let sight = world - globals.eye.xyz;
    let calm = 1.0 / (1.0 + length(sight) * 0.03);
    let normal = normalize(vec3f((long * 0.05 + short * 0.035) * calm, 1.0));
    let mirrored = reflect(normalize(sight), normal);
    let grazing = pow(1.0 - saturate(mirrored.z), 4.0);
    let glint = pow(saturate(dot(mirrored, globals.to_sun.xyz)), 160.0);
    return mix(colour, globals.fog_colour.rgb, 0.06 + 0.6 * grazing) + sun * glint;
}

fn finished(colour: vec3f, ring: vec3f, fog: f32) -> vec4f {
    return vec4f(mix(with_ring(colour, ring), globals.fog_colour.rgb, fog), 1.0);
}

@fragment
fn terrain_surface(in: Ground) -> @location(0) vec4f {
    let albedo = ground_albedo(in);
    let normal = normalize(in.normal);
    let sun = globals.sun.rgb * sunshine(in.world, normal);
    let light = daylight(normal, sun) + lamp_light(in.words.zw, in.world, normal);
    var colour = albedo.rgb * min(light, vec3f(1.0));
    if !FRUGAL {
        if albedo.a > 0.0 {
            colour = mix(colour, rippled(colour, in.world, sun), albedo.a);
        }
    }
    return finished(colour, ring_place(in.world, true), fog_at(in.world));
}

// The same, lit at the vertices. A software renderer works through both sides of every branch, but
// does leave a loop early, so here a cell's layers are a list.
struct LitGround {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The light, and the fog.
    @location(1) lit: vec4f,
    @location(2) ring: vec3f,
    // Up to five coats, lowest first and ended by a zero, and then the base.
    @location(3) @interpolate(flat, either) coats: vec4u,
    @location(4) @interpolate(flat, either) last: vec2u,
}

// `bits` has a mask's byte under a layer's number. Above those go a bit for water and the repeats.
fn coat(bits: u32, tiling: f32, water: f32) -> u32 {
    return (bits & 0x3FFFu) | (u32(water) << 14u) | (u32(tiling) << 16u);
}

@vertex
fn lit_terrain_vertex(@builtin(vertex_index) index: u32) -> LitGround {
    let in = ground_at(index);
    let road = coat(u32(globals.fog.z) << 8u, in.base.y, 0.0);
    var out: LitGround;
    out.clip = in.clip;
    out.uv = in.uv;
    out.lit = vec4f(min(daylight(in.normal, globals.sun.rgb), vec3f(1.0)), fog_at(in.world));
    out.ring = ring_place(in.world, true);
    out.last.y = coat(u32(in.base.x) << 8u, in.tilings.x, in.waters.x);
    out = laid_under(out, road | (in.words.y >> 24u));
    out = laid_under(out, road | ((in.words.y >> 16u) & 255u));
    out = laid_under(out, coat(in.words.y, in.tilings.w, in.waters.w));
    out = laid_under(out, coat(in.words.x >> 16u, in.tilings.z, in.waters.z));
    return laid_under(out, coat(in.words.x, in.tilings.y, in.waters.y));
}

// A coat with no mask is not there.
fn laid_under(ground: LitGround, lowest: u32) -> LitGround {
    var out = ground;
    if (lowest & 255u) != 0u {
        out.last.x = ground.coats.w;
        out.coats = vec4u(lowest, ground.coats.xyz);
    }
    return out;
}

// `footprint` is the share of a cell that the pixel spans.
fn coat_colour(uv: vec2f, bits: u32, footprint: f32) -> vec3f {
    let tiling = f32(bits >> 16u);
    let level = log2(footprint * tiling * f32(textureDimensions(colours).x));
    let at = ground_uv(uv, tiling, f32((bits >> 14u) & 1u));
    return textureSampleLevel(colours, repeating, at, (bits >> 8u) & 63u, level).rgb;
}

@fragment
fn lit_terrain_surface(in: LitGround) -> @location(0) vec4f {
    let footprint = max(max(length(dpdx(in.uv)), length(dpdy(in.uv))), 1e-6);
    let level = log2(footprint * f32(textureDimensions(masks).x));
    var albedo = coat_colour(in.uv, in.last.y, footprint);
    var coats = in.coats;
    var last = in.last.x;
    loop {
        if coats.x != 0u {
            let layer = ((coats.x & 255u) >> 2u) - 1u;
            let bare = textureSampleLevel(masks, clamping, mask_uv(in.uv, coats.x), layer, level).r;
            if bare < 1.0 {
                albedo = mix(coat_colour(in.uv, coats.x, footprint), albedo, bare);
            }
        }
        continuing {
            coats = vec4u(coats.yzw, last);
            last = 0u;
            break if coats.x == 0u;
        }
    }
    return finished(albedo * in.lit.rgb, in.ring, in.lit.a);
}
