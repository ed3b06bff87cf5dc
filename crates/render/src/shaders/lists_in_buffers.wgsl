// A batch's lists, where there are storage buffers.

@group(0) @binding(7) var<storage> instances: array<vec4u>;
@group(0) @binding(8) var<storage> strips: array<vec4u>;
@group(0) @binding(9) var<storage> entries: array<u32>;

fn instance_texel(n: u32) -> vec4u {
    return instances[n];
}

fn strip_at(n: u32) -> vec4u {
    return strips[n];
}

fn entry_at(n: u32) -> u32 {
    return entries[n];
}
