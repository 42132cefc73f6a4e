struct InspectSettings {
    pixel: vec2u,
    range: vec2f,
    channel: u32,
    is_signed: u32,
    raw: u32,
    exponent: f32,
}

struct InspectLog {
    runaway: atomic<u32>,
    // The keys of the nearest surface under the probe, and of the one whose values are in the cells.
    nearest: atomic<u32>,
    recorded: atomic<u32>,
    cells: array<vec4u>,
}

@group(1) @binding(0) var<uniform> inspect_settings: InspectSettings;
@group(1) @binding(1) var<storage, read_write> inspect_log: InspectLog;
