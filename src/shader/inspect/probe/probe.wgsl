// The cell being written, and its value.
var<private> probe_cell: u32;
var<private> probe_bits: vec4u;
// The number of the first write of a NaN, from 1.
var<private> probe_first_nan: u32;

// Nearer is greater, and never 0.
fn probe_key(depth: f32) -> u32 {
    return ~bitcast<u32>(abs(saturate(depth)));
}

// Whether a variable keeps the value that follows `times` others. The last slot is for the last value.
fn probe_keeps(times: u32) -> bool {
    return (times <= inspect_settings.slot) | (inspect_settings.slot == HISTORY);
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
fn probe_is_nearest(position: vec4f, depth: f32) -> bool {
    if all(vec2u(position.xy) == inspect_settings.pixel) {
        return atomicMax(&inspect_log.nearest, probe_key(depth)) <= probe_key(depth);
    }
    return false;
}

fn probe_offer(cell: u32, bits: vec4u) {
    probe_bits = select(probe_bits, bits, cell == probe_cell);
}

// Writes one cell, and returns whether it was the last.
fn probe_put() -> bool {
    let count = arrayLength(&inspect_log.cells) / (HISTORY + 1u);
    inspect_log.cells[inspect_settings.slot * count + probe_cell] = probe_bits;
    probe_cell += 1u;
    return probe_cell >= count;
}
