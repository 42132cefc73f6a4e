// What the renderer draws beside the user's shader: light cubes, wireframes, normals and the sky.

struct Mark {
    // To clip space; for the sky, from it to a direction.
    matrix: mat4x4f,
    color: vec3f,
    // A normal's length, or the power that the sky's colour is raised to.
    amount: f32,
}

@group(0) @binding(0) var<uniform> mark: Mark;
@group(1) @binding(0) var sky: texture_cube<f32>;
@group(1) @binding(1) var sky_sampler: sampler;

@vertex
fn solid(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return mark.matrix * vec4f(position, 1.0);
}

@vertex
fn edges(@location(0) position: vec3f) -> @builtin(position) vec4f {
    let clip = mark.matrix * vec4f(position, 1.0);
    // Half a percent nearer, so that the surface does not hide its own edges.
    return vec4f(clip.xy, clip.z - 0.005 * (clip.w - clip.z), clip.w);
}

@vertex
fn normals(@builtin(vertex_index) end: u32, @location(0) position: vec3f, @location(1) normal: vec3f) -> @builtin(position) vec4f {
    return mark.matrix * vec4f(position + normal * mark.amount * f32(end), 1.0);
}

@fragment
fn plain() -> @location(0) vec4f {
    return vec4f(mark.color, 1.0);
}

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn behind(@builtin(vertex_index) index: u32) -> Ray {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Ray(vec4f(corner, 1.0, 1.0), (mark.matrix * vec4f(corner, 0.0, 1.0)).xyz);
}

@fragment
fn skyward(ray: Ray) -> @location(0) vec4f {
    return vec4f(pow(max(textureSample(sky, sky_sampler, ray.direction).rgb, vec3f(0.0)), vec3f(mark.amount)), 1.0);
}
