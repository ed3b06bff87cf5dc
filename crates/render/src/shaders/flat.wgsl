// Plain colour at points already in clip space: doorways and debug lines.

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) colour: vec4f,
}

@vertex
fn flat_vertex(@location(0) clip: vec4f, @location(1) colour: vec4f) -> Point {
    return Point(clip, colour);
}

@fragment
fn flat_surface(in: Point) -> @location(0) vec4f {
    return vec4f(in.colour.rgb * in.colour.a, in.colour.a);
}
