struct InspectSettings {
    pixel: vec2u,
    range: vec2f,
    channel: u32,
    exponent: f32,
    slot: u32,
    _padding: u32,
}

struct InspectLog {
    runaway: atomic<u32>,
    // The key of the nearest surface under the probe.
    nearest: atomic<u32>,
    cells: array<vec4u>,
}

@group(1) @binding(0) var<uniform> inspect_settings: InspectSettings;
@group(1) @binding(1) var<storage, read_write> inspect_log: InspectLog;
