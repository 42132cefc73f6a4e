// Copies texels as they are, so it serves formats that cannot be filtered.

@group(0) @binding(0) var source: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    // (0, 0) at the target's first texel.
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn texel(uv: vec2f) -> vec4f {
    return textureLoad(source, vec2u(uv * vec2f(textureDimensions(source))), 0);
}

@fragment
fn turn_over(corner: Corner) -> @location(0) vec4f {
    return texel(vec2f(corner.uv.x, 1.0 - corner.uv.y));
}

@fragment
fn preview(corner: Corner) -> @location(0) vec4f {
    return vec4f(texel(corner.uv).rgb, 1.0);
}
