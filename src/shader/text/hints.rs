//! Reads the comments around a uniform: annotations after it, a tooltip above it.

use naga::Span;

use super::SourceMap;
use super::lexer::{Kind, Language, Lexer};
use crate::diagnostic::{Diagnostic, spelling_distance};
use crate::shader::{Shape, SliderRange, Uniform};

const ANNOTATIONS: &[(&str, &str)] = &[
    ("range", "@range(0, 1) or @range(1, 512, log)"),
    ("color", "@color, on a vector of three or four floats"),
    ("choice", "@choice(Phong, Blinn-Phong), on a single number"),
    ("group", "@group(More)"),
    ("link", "@link(4)"),
    ("default", "@default(0.5), or with one number for each component"),
];

struct Annotation<'a> {
    name: &'a str,
    arguments: Option<Vec<&'a str>>,
    span: Span,
}

/// Applies the comments around the name at `declared`, and returns a warning for each bad annotation.
pub fn annotate(uniform: &mut Uniform, declared: Span, map: &SourceMap) -> Vec<Diagnostic> {
    uniform.hints.tooltip = tooltip(declared, map).or(uniform.hints.tooltip.take());
    let mut annotations = annotations(declared, map).unwrap_or_default();
    // A default may name a choice.
    annotations.sort_by_key(|annotation| annotation.name == "default");
    let warn = |annotation: &Annotation| {
        let name = annotation.name;
        let warning = match ANNOTATIONS.iter().find(|(known, _)| *known == name) {
            Some(_) if apply(annotation, uniform).is_some() => return None,
            Some((_, usage)) => {
                Diagnostic::warning(format!("this `@{name}` is ignored")).help(format!("write it as {usage}"))
            }
            None if !looks_meant(annotation) => return None,
            None => Diagnostic::warning(format!("there is no annotation `@{name}`"))
                .suggest(name, ANNOTATIONS.iter().map(|(known, _)| *known)),
        };
        Some(map.point(warning, annotation.span))
    };
    annotations.iter().filter_map(warn).collect()
}

/// Comments also hold addresses and people's handles.
fn looks_meant(annotation: &Annotation) -> bool {
    annotation.arguments.is_some()
        || ANNOTATIONS.iter().any(|(known, _)| spelling_distance(annotation.name, known) <= 1)
}

/// The comment lines directly above, less any code that is commented out.
pub fn tooltip(declared: Span, map: &SourceMap) -> Option<String> {
    let (file, offset) = map.find(declared)?;
    let above = &file.text[..file.text[..offset].rfind('\n')?];
    let comment = |line| {
        let line = str::trim(line);
        let text = line.strip_prefix("//").or_else(|| line.strip_prefix("/*")?.strip_suffix("*/"))?;
        Some(text.trim_start_matches(['/', '*']).trim()).filter(|text| !text.is_empty() && !text.ends_with(';'))
    };
    let mut lines: Vec<_> = above.rsplit('\n').map_while(comment).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join(" "))
}

fn annotations(declared: Span, map: &SourceMap) -> Option<Vec<Annotation<'_>>> {
    let (file, offset) = map.find(declared)?;
    let line = file.text[offset..].lines().next()?;
    let comments = Lexer::new(line, declared.to_range().map(|range| range.start), Language::Glsl);
    let mut found = Vec::new();
    for comment in comments.filter(|token| token.kind == Kind::Comment) {
        let start = comment.span.to_range()?.start;
        for (at, _) in comment.text.match_indices('@') {
            let rest = &comment.text[at + 1..];
            let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
            let arguments = rest.trim_start().strip_prefix('(').map(arguments);
            found.push(Annotation { name, arguments, span: Span::from(start + at..start + at + 1 + name.len()) });
        }
    }
    Some(found)
}

/// What stands between commas up to the closing parenthesis; nothing if there is none.
fn arguments(text: &str) -> Vec<&str> {
    let mut depth = 1;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    text.find(closes).map_or(Vec::new(), |end| text[..end].split([',', '，']).map(str::trim).collect())
}

fn apply(annotation: &Annotation, uniform: &mut Uniform) -> Option<()> {
    let (hints, shape) = (&mut uniform.hints, uniform.shape);
    match (annotation.name, annotation.arguments.as_deref().unwrap_or_default()) {
        ("range", [min, max, scale @ ..]) if matches!(scale, [] | ["log"]) => {
            let range = SliderRange { min: number(min)?, max: number(max)?, logarithmic: !scale.is_empty() };
            hints.range = Some((range.min < range.max).then_some(range)?);
        }
        ("color", _) if shape.rows >= 3 && shape.columns == 1 => hints.color = true,
        ("choice", choices @ [_, _, ..]) if shape.components() == 1 && !choices.contains(&"") => {
            hints.choices = choices.iter().map(|&choice| choice.to_owned()).collect();
        }
        ("group", [heading]) if !heading.is_empty() => hints.group = Some((*heading).to_owned()),
        ("link", [factor]) => hints.link = Some(number(factor)?),
        ("default", values) => uniform.default = Some(default(values, &hints.choices, shape)?),
        _ => return None,
    }
    Some(())
}

/// One value serves every component, and one element's values every element.
fn default(values: &[&str], choices: &[String], shape: Shape) -> Option<Vec<f64>> {
    let value = |text: &&str| match *text {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => number(text).or_else(|| choices.iter().position(|choice| choice == text).map(|index| index as f64)),
    };
    let values: Vec<_> = values.iter().map(value).collect::<Option<_>>()?;
    let fits = [1, shape.components(), shape.count()].contains(&values.len());
    fits.then(|| values.into_iter().cycle().take(shape.count()).collect())
}

fn number(text: &str) -> Option<f64> {
    text.trim_end_matches(['f', 'u']).parse().ok().filter(|number: &f64| number.is_finite())
}
