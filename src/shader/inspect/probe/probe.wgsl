// How many words of the page have been written.
var<private> probe_written: u32;
// The number of the first write of a NaN, from 1.
var<private> probe_first_nan: u32;
// The sum of all results that could have been the start of a NaN.
var<private> probe_suspects: f32;

fn probe_page() -> u32 {
    return inspect_settings.page;
}

// Whether a variable keeps the value that follows `times` others. Page 0 wraps around, and so keeps the last.
fn probe_keeps(times: u32) -> bool {
    return times <= inspect_settings.page - 1u;
}

fn probe_watch_nan(write: u32, value: vec4f) {
    probe_first_nan = select(probe_first_nan, write, (probe_first_nan == 0u) & any(inspect_is_nan(value)));
}

fn probe_nan() -> u32 {
    return probe_first_nan;
}

fn probe_suspect(value: f32) {
    probe_suspects += value;
}

fn probe_suspicion() -> u32 {
    return bitcast<u32>(probe_suspects);
}

fn probe_is_negative(base: vec4f) -> u32 {
    return u32(any(base < vec4(0.0)));
}

fn probe_is_zero(vector: vec4f) -> u32 {
    return u32(dot(vector, vector) == 0.0);
}

// The scissor is not enough: newer Mesa lets neighbouring pixels write too.
fn probe_is_here(position: vec4f) -> bool {
    return all(vec2u(position.xy) == inspect_settings.pixel);
}

// Reached only by fragments that were not discarded. As in the depth test, the first of equals wins, and one on the
// far plane loses: a nearer key is greater, and the far plane's is 0.
fn probe_is_nearest(depth: f32) -> bool {
    let key = bitcast<u32>(1.0f) - bitcast<u32>(abs(saturate(depth)));
    return (atomicMax(&inspect_log.nearest, key) < key) & (key >= inspect_settings.nearest);
}

fn probe_next() -> u32 {
    return probe_written;
}

// Writes the next word of a page, and returns whether it was the last.
fn probe_put(word: u32, page: u32, length: u32) -> bool {
    inspect_log.words[page * length + probe_written] = word;
    probe_written += 1u;
    return probe_written >= length;
}
