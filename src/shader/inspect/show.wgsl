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

fn show_colour(position: vec4f, rows: u32) -> vec4f {
    let settings = inspect_settings;
    if settings.raw != 0u {
        if !show_reached {
            discard;
        }
        return show_value;
    }
    let numbers = select(show_value, vec4(0.0), inspect_is_nan(show_value));
    let picked = select(numbers.xyz, vec3(numbers[(settings.channel - 1u) & 3u]), settings.channel != 0u);
    let is_one_number = rows == 1u || settings.channel != 0u;
    let low = settings.range.x;
    let high = settings.range.y;

    var colour = show_curve((picked - low) / select(high - low, 1.0, high == low));
    if settings.is_signed != 0u {
        let size = show_curve(abs(picked) / max(max(abs(low), abs(high)), 1e-30));
        let two_colours = size * select(POSITIVE, NEGATIVE, picked.x < 0.0);
        colour = select(0.5 + 0.5 * sign(picked) * size, two_colours, is_one_number);
    }
    colour.z = select(colour.z, 0.0, rows == 2u && !is_one_number);
    return vec4(select(select(UNREACHED, UNREACHED_STRIPE, show_stripe(position)), colour, show_reached), 1.0);
}

fn show_curve(value: vec3f) -> vec3f {
    let clamped = saturate(value);
    let exponent = inspect_settings.exponent;
    return select(pow(clamped, vec3(exponent)), clamped, vec3(exponent == 1.0) | (clamped == vec3(0.0)));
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
