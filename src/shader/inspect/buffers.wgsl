struct InspectSettings {
    pixel: vec2u,
    range: vec2f,
    channel: u32,
    exponent: f32,
    page: u32,
    nearest: u32,
}

struct InspectLog {
    runaway: atomic<u32>,
    // The key of the nearest surface under the probe, so far in this round.
    nearest: atomic<u32>,
    words: array<u32>,
}

@group(1) @binding(0) var<uniform> inspect_settings: InspectSettings;
@group(1) @binding(1) var<storage, read_write> inspect_log: InspectLog;
