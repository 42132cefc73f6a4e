var<private> show_value: vec4f;
var<private> show_reached: bool;

fn inspect_magnitude(value: vec4f) -> vec4u {
    return bitcast<vec4u>(value) & vec4(0x7fffffffu);
}

// By its bits, since a driver may assume that no float is NaN.
fn inspect_is_nan(value: vec4f) -> vec4<bool> {
    return inspect_magnitude(value) > vec4(0x7f800000u);
}

fn show_stripe(position: vec4f) -> bool {
    return ((u32(position.x) + u32(position.y)) & 7u) < 2u;
}

fn show_keep(value: vec4f) {
    show_value = value;
    show_reached = true;
}

fn show_raw(position: vec4f, rows: u32) -> vec4f {
    if !show_reached {
        discard;
    }
    return show_value;
}

fn show_clamped(position: vec4f, rows: u32) -> vec4f {
    return show_if_reached(position, saturate(show_without_nan(show_value.xyz)));
}

fn show_linear(position: vec4f, rows: u32) -> vec4f {
    return show_finish(position, rows, show_in_range());
}

fn show_curved(position: vec4f, rows: u32) -> vec4f {
    let linear = show_in_range();
    return show_finish(position, rows, select(pow(linear, vec3(inspect_settings.exponent)), linear, linear == vec3(0.0)));
}

fn show_signed(position: vec4f, rows: u32) -> vec4f {
    let picked = show_picked();
    let reach = abs(inspect_settings.range);
    let size = saturate(abs(picked) / max(max(reach.x, reach.y), 1e-30));
    let two_colours = size * select(POSITIVE, NEGATIVE, picked.x < 0.0);
    let is_one_number = (rows == 1u) | (inspect_settings.channel != 0u);
    return show_finish(position, rows, select(0.5 + 0.5 * sign(picked) * size, two_colours, is_one_number));
}

fn show_picked() -> vec3f {
    let channel = inspect_settings.channel;
    let pair = select(show_value.xy, show_value.zw, channel > 2u);
    let picked = select(vec3(select(pair.y, pair.x, (channel & 1u) == 1u)), show_value.xyz, channel == 0u);
    return show_without_nan(picked);
}

fn show_without_nan(value: vec3f) -> vec3f {
    return select(value, vec3(0.0), inspect_is_nan(value.xyzz).xyz);
}

fn show_in_range() -> vec3f {
    let range = inspect_settings.range;
    return saturate((show_picked() - range.x) / select(range.y - range.x, 1.0, range.y == range.x));
}

fn show_finish(position: vec4f, rows: u32, colour: vec3f) -> vec4f {
    let has_no_blue = (rows == 2u) & (inspect_settings.channel == 0u);
    return show_if_reached(position, vec3(colour.xy, select(colour.z, 0.0, has_no_blue)));
}

fn show_if_reached(position: vec4f, colour: vec3f) -> vec4f {
    return vec4(select(select(UNREACHED, UNREACHED_STRIPE, show_stripe(position)), colour, show_reached), 1.0);
}

fn show_bad_numbers(position: vec4f, colour: vec4f) -> vec4f {
    let is_nan = any(inspect_is_nan(colour));
    let is_infinite = any(inspect_magnitude(colour) == vec4(0x7f800000u));
    let is_negative = any(colour.rgb < vec3(0.0));
    let mark = select(select(select(OVER_ONE, NEGATIVE, is_negative), INFINITE, is_infinite), NOT_A_NUMBER, is_nan);
    // Stripes tell a mark from a surface that happens to have its colour.
    let striped = vec4(mark * select(1.0, 0.6, show_stripe(position)), 1.0);
    return select(colour, striped, is_nan | is_infinite | is_negative | any(colour.rgb > vec3(1.0)));
}
