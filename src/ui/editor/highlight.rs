//! Syntax colours. Only the lines in sight are coloured, so that a long file costs little more than a short one.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use egui::text::LayoutJob;
use egui::{Color32, TextFormat};
use egui_code_editor::{Syntax, Token, TokenType};

const KEYWORDS: &str = "alias attribute break case centroid const continue continuing default define defined discard do \
    elif else enable endif extension false flat fn for highp if ifdef ifndef in include inout layout let loop lowp \
    mediump out override pragma precision return smooth struct switch true undef uniform var varying version while";
const TYPES: &str = "array bool bvec2 bvec3 bvec4 f32 float i32 int ivec2 ivec3 ivec4 mat2 mat3 mat4 mat2x2 mat3x3 \
    mat4x4 mat2x2f mat3x3f mat4x4f ptr sampler sampler2D sampler2DShadow sampler3D samplerCube texture_2d \
    texture_cube u32 uint uvec2 uvec3 uvec4 vec2 vec3 vec4 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u void";

/// GLSL and WGSL together.
static SYNTAX: LazyLock<Syntax> = LazyLock::new(|| {
    let set = |words: &'static str| words.split_whitespace().collect::<BTreeSet<_>>();
    Syntax::new("shader").with_keywords(set(KEYWORDS)).with_types(set(TYPES)).with_hyperlinks([]).with_quotes([])
});

/// Remembers its last job, since most frames ask for the same one.
#[derive(Default)]
pub struct Highlighter {
    asked: Option<(Range<usize>, TextFormat, bool)>,
    job: LayoutJob,
}

impl Highlighter {
    /// All of `text` in the `plain` format, with `lines` coloured.
    pub fn job(&mut self, text: &str, lines: Range<usize>, plain: &TextFormat, is_dark: bool) -> LayoutJob {
        let asked = Some((lines.clone(), plain.clone(), is_dark));
        if self.asked != asked || self.job.text != text {
            (self.asked, self.job) = (asked, coloured(text, lines, plain, is_dark));
        }
        self.job.clone()
    }
}

fn coloured(text: &str, lines: Range<usize>, plain: &TextFormat, is_dark: bool) -> LayoutJob {
    let start = super::text_area::line_start(text, lines.start);
    let end = start + super::text_area::line_start(&text[start..], lines.len());
    let opening = if ends_in_comment(&text[..start]) { "/* " } else { "" };
    let mut job = LayoutJob { keep_trailing_whitespace: true, ..Default::default() };
    job.append(&text[..start], 0.0, plain.clone());
    let mut lexed = 0;
    for token in Token::default().tokens(&SYNTAX, &format!("{opening}{}", &text[start..end])) {
        // The lexer only chooses colours. The characters are always the text's own.
        lexed += token.buffer().len();
        let until = text.floor_char_boundary(start + lexed.saturating_sub(opening.len())).max(job.text.len());
        let color = colour(&token, is_dark).unwrap_or(plain.color);
        job.append(&text[job.text.len()..until], 0.0, TextFormat { color, ..plain.clone() });
    }
    job.append(&text[job.text.len()..], 0.0, plain.clone());
    job
}

fn ends_in_comment(mut text: &str) -> bool {
    while let Some(slash) = text.find('/') {
        text = &text[slash + 1..];
        match text.as_bytes().first() {
            Some(b'/') => text = text.split_once('\n').map_or("", |(_, rest)| rest),
            Some(b'*') => match text[1..].split_once("*/") {
                Some((_, rest)) => text = rest,
                None => return true,
            },
            _ => {}
        }
    }
    false
}

fn colour(token: &Token, is_dark: bool) -> Option<Color32> {
    let (dark, light) = match token.ty() {
        TokenType::Comment(_) => ([135, 150, 135], [92, 112, 92]),
        TokenType::Keyword => ([205, 150, 235], [135, 35, 165]),
        TokenType::Type => ([95, 200, 200], [0, 110, 120]),
        TokenType::Function => ([125, 175, 255], [25, 80, 190]),
        TokenType::Numeric(_) => ([240, 175, 105], [165, 80, 0]),
        _ => return None,
    };
    let [r, g, b] = if is_dark { dark } else { light };
    Some(Color32::from_rgb(r, g, b))
}

#[cfg(test)]
mod tests {
    use egui::text::ByteIndex;

    use super::*;

    #[test]
    fn a_comment_that_opens_out_of_sight_is_still_a_comment() {
        let text = "//* no\nfloat a;\n/* 法线\nfloat b; */\nfloat c;\n";
        let colour_of = |line: usize, words: &str| {
            let job = coloured(text, line..line + 1, &TextFormat::default(), true);
            assert_eq!(job.text, text);
            job.format_at_byte(ByteIndex(text.find(words).unwrap())).color
        };
        assert_eq!(colour_of(3, "float b"), colour_of(0, "no"));
        assert_eq!(colour_of(1, "float a"), colour_of(4, "float c"));
        assert_ne!(colour_of(1, "float a"), colour_of(0, "no"));
    }
}
