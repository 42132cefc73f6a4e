//! The tools that draw something else than the shader's own colour.

use naga::ScalarKind;

use super::Mapping;
use super::catalog::Catalog;
use super::ir::{Code, Outputs, Rewriter};

/// The marks' colours, as written to the picture. They are from Okabe and Ito's palette for colour-blind viewers.
pub mod colours {
    pub const POSITIVE: [u8; 3] = [230, 159, 0];
    pub const NEGATIVE: [u8; 3] = [0, 114, 178];
    pub const OVER_ONE: [u8; 3] = [213, 94, 0];
    pub const INFINITE: [u8; 3] = [240, 228, 66];
    pub const NOT_A_NUMBER: [u8; 3] = [204, 121, 167];
    /// A pixel that never reached the variable is hatched in these two.
    pub const UNREACHED: [u8; 3] = [46, 38, 66];
    pub const UNREACHED_STRIPE: [u8; 3] = [112, 96, 150];
}

/// The colours as WGSL constants.
pub fn constants() -> String {
    let named = [
        ("POSITIVE", colours::POSITIVE),
        ("NEGATIVE", colours::NEGATIVE),
        ("OVER_ONE", colours::OVER_ONE),
        ("INFINITE", colours::INFINITE),
        ("NOT_A_NUMBER", colours::NOT_A_NUMBER),
        ("UNREACHED", colours::UNREACHED),
        ("UNREACHED_STRIPE", colours::UNREACHED_STRIPE),
    ];
    named.map(|(name, [r, g, b])| format!("const {name} = vec3({r}.0, {g}.0, {b}.0) / 255.0;\n")).concat()
}

/// Keeps the variable's latest value; of a matrix, its first column. Returns how many numbers that is.
pub fn follow(rewriter: &mut Rewriter, catalog: &Catalog, variable: usize) -> u32 {
    let rows = catalog.variables[variable].shape.rows;
    catalog.after_writes(
        rewriter,
        |index| index == variable,
        |code, write| {
            let column = catalog.columns(code, write)[0];
            let floats = code.convert(column, ScalarKind::Float);
            let value = code.widen(floats, rows);
            code.run("show_keep", &[value]);
        },
    );
    rows
}

pub fn draw_variable(code: &mut Code, outputs: Outputs, rows: u32, mapping: Mapping) {
    let helper = match mapping {
        Mapping::Raw => "show_raw",
        Mapping::Clamped => "show_clamped",
        Mapping::Linear => "show_linear",
        Mapping::Signed => "show_signed",
        Mapping::Curved => "show_curved",
    };
    let arguments = [code.position(), code.uint(rows)];
    let colour = code.ask(helper, &arguments);
    outputs.return_instead(code, colour);
}

pub fn draw_bad_numbers(code: &mut Code, outputs: Outputs) {
    let arguments = [code.position(), outputs.first_colour(code)];
    let colour = code.ask("show_bad_numbers", &arguments);
    outputs.return_instead(code, colour);
}
