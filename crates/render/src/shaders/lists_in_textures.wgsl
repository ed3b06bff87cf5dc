// A batch's lists on WebGL2.

@group(0) @binding(7) var instances: texture_2d<u32>;
@group(0) @binding(8) var strips: texture_2d<u32>;
@group(0) @binding(9) var entries: texture_2d<u32>;

fn instance_texel(n: u32) -> vec4u {
    return textureLoad(instances, slot(n), 0);
}

fn strip_at(n: u32) -> vec4u {
    return textureLoad(strips, slot(n), 0);
}

fn entry_at(n: u32) -> u32 {
    return textureLoad(entries, slot(n), 0).x;
}
