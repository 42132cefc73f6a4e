var<private> probe_is_recording: bool;
// The number of the first write of a NaN, from 1.
var<private> probe_first_nan: u32;

// Nearer is greater, and never 0.
fn probe_key(depth: f32) -> u32 {
    return ~bitcast<u32>(abs(saturate(depth)));
}

// The bits of a key under `mask` are known before the shader runs. That is all of them, unless it writes its own
// depth: then a few bits of the surface's depth stand in for the lowest of those.
fn probe_begin(position: vec4f, mask: u32) {
    let nearest = atomicLoad(&inspect_log.nearest);
    let may_be_nearest = ((probe_key(position.z) ^ nearest) & mask) == 0u;
    let is_wanted = atomicLoad(&inspect_log.recorded) != nearest;
    probe_is_recording = all(vec2u(position.xy) == inspect_settings.pixel) & may_be_nearest & is_wanted;
}

fn probe_put(cell: u32, bits: vec4u) {
    if probe_is_recording {
        inspect_log.cells[cell] = bits;
    }
}

// A variable has cells for its first HISTORY values, and one more for the latest after those.
fn probe_record(first_cell: u32, times: u32, bits: vec4u) {
    probe_put(first_cell + min(times, HISTORY), bits);
}

fn probe_watch_nan(write: u32, value: vec4f) {
    probe_first_nan = select(probe_first_nan, write, (probe_first_nan == 0u) & any(inspect_is_nan(value)));
}

fn probe_nan() -> u32 {
    return probe_first_nan;
}

fn probe_is_negative(base: vec4f) -> u32 {
    return u32(any(base < vec4(0.0)));
}

fn probe_is_zero(vector: vec4f) -> u32 {
    return u32(dot(vector, vector) == 0.0);
}

// Reached only by fragments that were not discarded.
fn probe_end(position: vec4f, mask: u32, depth: f32) {
    if all(vec2u(position.xy) == inspect_settings.pixel) {
        let key = (probe_key(depth) & ~mask) | (probe_key(position.z) & mask);
        atomicMax(&inspect_log.nearest, key);
        if probe_is_recording {
            atomicStore(&inspect_log.recorded, key);
        }
    }
}
