//! A shader's own lines as formulas to read out, with numbers in place of names.

/// The right side of the last assignment to `name` in `lines`, up to the end of their function.
pub(super) fn last_assignment<'a>(lines: impl Iterator<Item = &'a str>, name: &str) -> Option<String> {
    let code = lines.take_while(|line| !line.starts_with('}')).map(|line| line.split("//").next().unwrap_or_default());
    let code = code.collect::<Vec<_>>().join(" ");
    code.rsplit([';', '{', '}']).find_map(|statement| {
        let (left, right) = statement.split_once('=').filter(|(_, right)| !right.starts_with('='))?;
        let target = words(left.split(':').next()?).filter(|word| is_name(word)).last()?;
        let is_scaled = left.ends_with(['*', '/', '-', '<', '>', '!']);
        (target == name && !is_scaled).then(|| right.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

/// The first call in `formula` of a function with "pow" in its name.
pub(super) fn power_in(formula: &str) -> Option<&str> {
    let name = words(formula).find(|word| is_name(word) && word.to_lowercase().contains("pow"))?;
    let call = &formula[formula.find(name)?..];
    let mut depth = 0;
    let end = call.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ')' && depth == 0
    })?;
    Some(&call[..=end])
}

fn is_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// Names with their members, numbers, and each other character alone.
pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
    let mut rest = code;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let end =
            if is_word(first) { rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// With each `name == 1 ? a : b` whose outcome is known cut down to the side taken.
pub(super) fn decided(formula: &str, value: impl Fn(&str) -> Option<Vec<f64>>) -> String {
    let (all, mut text): (Vec<_>, _) = (words(formula).collect(), String::new());
    let mut rest = all.as_slice();
    while let [first, others @ ..] = rest {
        let choice = match *rest {
            [name, " ", "=", "=", " ", number, " ", "?", " ", yes, " ", ":", " ", no, end @ ("," | ")"), ..] => {
                value(name)
                    .zip(number.parse::<f64>().ok())
                    .map(|(value, number)| [if value == [number] { yes } else { no }, end])
            }
            _ => None,
        };
        rest = if choice.is_some() { &rest[15..] } else { others };
        text.extend(choice.unwrap_or([first, ""]));
    }
    text
}

pub(super) fn substituted(formula: &str, value: impl Fn(&str) -> Option<Vec<f64>>) -> String {
    let known = |word: &str| value(word).filter(|numbers| is_name(word) && numbers.len() <= 4);
    words(formula).map(|word| known(word).map_or_else(|| word.to_owned(), |value| numbers(&value))).collect()
}

pub(super) fn tidy(formula: &str) -> String {
    formula.replace('*', "×")
}

/// Short enough to read from afar: two significant digits at least, and a grey as one number.
pub(super) fn numbers(values: &[f64]) -> String {
    let short = |value: &f64| match value.abs() {
        size if size.fract() == 0.0 || size >= 20.0 => format!("{value:.0}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    };
    let mut texts: Vec<_> = values.iter().map(short).collect();
    if texts.iter().all(|text| *text == texts[0]) {
        texts.pop().unwrap_or_default()
    } else {
        format!("({})", texts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_assignment_is_found_in_glsl_and_wgsl() {
        let glsl = "vec3 diffuse = vec3(0.0);\n for (int i = 0; i < 2; i++) {\n diffuse += light *\n  kd; // a = b\n }\n}\nvec3 diffuse = 1;";
        assert_eq!(last_assignment(glsl.lines(), "diffuse").as_deref(), Some("light * kd"));
        let wgsl = "let diffuse: vec3f = kd * max(nDotL, 0.0);\nlet other = diffuse;";
        assert_eq!(last_assignment(wgsl.lines(), "diffuse").as_deref(), Some("kd * max(nDotL, 0.0)"));
    }

    #[test]
    fn numbers_replace_whole_names_only() {
        let value = |name: &str| match name {
            "n" => Some(vec![0.0, 0.6, 0.8]),
            "light" => Some(vec![0.05; 3]),
            _ => None,
        };
        assert_eq!(substituted("light * min(n, light.x)", value), "0.050 * min((0, 0.60, 0.80), light.x)");
        assert_eq!(
            decided("f(uModel == 1 ? a : b, 2) * (m == 0 ? c : d)", |name| (name == "uModel").then(|| vec![0.0])),
            "f(b, 2) * (m == 0 ? c : d)"
        );
        assert_eq!(power_in("a > 0.0 ? pow(max(a, 0.0), e) : 0.0"), Some("pow(max(a, 0.0), e)"));
    }
}
