//! What the `probe` command prints.

use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Diagnostic, Location};
use crate::shader::Scalar;
use crate::shader::inspect::{Probe, Reading, number_text};

/// A row for each variable, in source order, and under it its first values if it took several. The probe's warnings
/// are left to the caller, since they belong on standard error.
pub fn table(probe: &Probe) -> String {
    let mut rows = vec![["WHERE", "VARIABLE", "TYPE", "VALUE"].map(str::to_owned)];
    for reading in &probe.readings {
        let variable = &reading.variable;
        let place = variable
            .declared
            .as_ref()
            .map_or(String::new(), |at| format!("{}:{}", at.path.file_name().unwrap_or_default().display(), at.line));
        rows.push([place, variable.label.clone(), variable.shape.to_string(), reading.text(&reading.value, None)]);
        let history = reading.history.iter().zip(1..);
        rows.extend(history.map(|(value, count)| {
            [String::new(), format!("  {count} of {}", reading.times), String::new(), reading.text(value, None)]
        }));
    }
    let widths = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 4]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

#[derive(Serialize)]
struct Report<'a> {
    pixel: [u32; 2],
    variables: Vec<Entry<'a>>,
    warnings: Vec<Warning<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    value: Value,
    r#type: String,
    label: &'a str,
    function: Option<&'a str>,
    #[serde(flatten)]
    place: Place,
    times: u32,
    history: Vec<Value>,
}

#[derive(Serialize)]
struct Warning<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Place {
    file: Option<String>,
    line: Option<u32>,
}

/// `pixel` counts from the top left.
pub fn json(probe: &Probe, pixel: [u32; 2]) -> String {
    let variables = probe.readings.iter().map(entry).collect();
    let report = Report { pixel, variables, warnings: probe.warnings.iter().map(warning).collect() };
    serde_json::to_string_pretty(&report).expect("the report has only plain data")
}

fn entry(reading: &Reading) -> Entry<'_> {
    let variable = &reading.variable;
    Entry {
        name: &variable.name,
        value: value(&reading.value, variable.shape.scalar),
        r#type: variable.shape.to_string(),
        label: &variable.label,
        function: variable.function.as_deref(),
        place: place(variable.declared.as_ref()),
        times: reading.times,
        history: reading.history.iter().map(|numbers| value(numbers, variable.shape.scalar)).collect(),
    }
}

fn warning(warning: &Diagnostic) -> Warning<'_> {
    Warning { message: &warning.message, place: place(warning.location()) }
}

fn place(at: Option<&Location>) -> Place {
    Place { file: at.map(|at| at.path.display().to_string()), line: at.map(|at| at.line) }
}

/// A scalar stands alone, and a matrix is flat, column by column. JSON has no `NaN` or `inf`, so those are strings.
fn value(numbers: &[f64], scalar: Scalar) -> Value {
    let one = |number: &f64| {
        let text = number_text(*number, scalar, None);
        text.parse().unwrap_or(Value::String(text))
    };
    match numbers {
        [number] => one(number),
        _ => numbers.iter().map(one).collect(),
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::json;

    use super::*;
    use crate::shader::Shape;
    use crate::shader::inspect::Variable;

    fn probe() -> Probe {
        let reading = |name: &str, scalar, value: &[f64], history: &[&[f64]]| Reading {
            variable: Variable {
                name: name.into(),
                function: Some("main".into()),
                in_main: true,
                declared: Some(Location::in_text(Path::new("lib/a.frag"), "\nx", 1..2)),
                shape: Shape { scalar, rows: value.len() as u32, columns: 1, length: None },
                label: name.into(),
            },
            value: value.to_vec(),
            history: history.iter().map(|value| value.to_vec()).collect(),
            times: history.len().max(1) as u32,
        };
        let readings = vec![
            reading("tint", Scalar::Float, &[0.1f32.into(), f64::NAN, f64::NEG_INFINITY], &[]),
            reading("i", Scalar::Int, &[-1.0], &[&[0.0], &[-1.0]]),
            reading("lit", Scalar::Bool, &[1.0], &[]),
        ];
        Probe { readings, output: glam::Vec4::ZERO, may_have_nan: true, warnings: Vec::new() }
    }

    #[test]
    fn the_json_stays_valid_with_bad_numbers() {
        let report: Value = json(&probe(), [3, 4]).parse().unwrap();
        let values = [0, 1, 2].map(|index| report["variables"][index]["value"].clone());
        assert_eq!(values, [json!([0.1, "NaN", "-inf"]), json!(-1), json!(true)]);
        assert_eq!(report["variables"][1]["history"], json!([0, -1]));
    }

    #[test]
    fn the_table_lines_up() {
        let expected = [
            "WHERE     VARIABLE  TYPE  VALUE",
            "a.frag:2  tint      vec3  (0.1, NaN, -inf)",
            "a.frag:2  i         int   -1",
            "            1 of 2        0",
            "            2 of 2        -1",
            "a.frag:2  lit       bool  true",
        ];
        assert_eq!(table(&probe()).lines().collect::<Vec<_>>(), expected);
    }
}
