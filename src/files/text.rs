//! Bytes as text, with what it takes to write them back the same way.

use std::collections::{HashMap, VecDeque};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// With `\n` line endings and no BOM.
    pub content: String,
    pub encoding: &'static Encoding,
}

/// An edited line that the file's encoding cannot hold, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} has a character that {encoding} cannot hold")]
pub struct Unencodable {
    pub line: usize,
    pub encoding: &'static str,
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // A short comment fits several legacy encodings; most of those that users bring are GBK.
        let (content, encoding, _) = detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(bytes);
        Self { content: content.replace("\r\n", "\n").replace('\r', "\n"), encoding }
    }

    /// `content` as a new version of the file `original`, with its encoding and BOM. Lines that it had keep their
    /// very bytes, unreadable ones and the ending included; the others end as its first line does.
    pub fn encode_like(original: &[u8], content: &str) -> Result<Vec<u8>, Unencodable> {
        let Self { content: old_content, encoding } = Self::decode(original);
        let (bom, body) = original.split_at(Encoding::for_bom(original).map_or(0, |(_, length)| length));
        let newline = encode(encoding, "\n");
        let old_lines = raw_lines(body, encoding);
        let usual_ending = old_lines.first().map(|(_, ending)| *ending).filter(|ending| !ending.is_empty());
        let has_unreadable_bytes = encoding.decode_without_bom_handling(body).1;
        let mut kept = HashMap::<_, VecDeque<_>>::new();
        old_content.split('\n').zip(&old_lines).for_each(|(text, raw)| kept.entry(text).or_default().push_back(*raw));

        let mut bytes = bom.to_vec();
        let mut lines = content.split('\n').enumerate().peekable();
        while let Some((index, line)) = lines.next() {
            let old = kept.get_mut(line).and_then(VecDeque::pop_front);
            let new = old.map_or_else(|| encode(encoding, line), |(old, _)| old.to_vec());
            let loses_bytes = has_unreadable_bytes && line.contains(char::REPLACEMENT_CHARACTER);
            if old.is_none() && (loses_bytes || encoding.decode_without_bom_handling(&new).0 != line) {
                return Err(Unencodable { line: index + 1, encoding: encoding.name() });
            }
            bytes.extend(new);
            if lines.peek().is_some() {
                let ending = old.map(|(_, ending)| ending).filter(|ending| !ending.is_empty());
                let ending = ending.or(usual_ending).unwrap_or(&newline);
                // After a lone CR, an empty line's LF would read as part of that ending.
                if ending == newline && bytes.ends_with(&encode(encoding, "\r")) {
                    bytes.extend(&newline);
                }
                bytes.extend(ending);
            }
        }
        Ok(bytes)
    }
}

/// encoding_rs reads UTF-16 but does not write it.
fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

/// Each line's bytes, and its ending's. The last line has no ending.
fn raw_lines<'a>(mut rest: &'a [u8], encoding: &'static Encoding) -> Vec<(&'a [u8], &'a [u8])> {
    let endings = ["\r\n", "\n", "\r"].map(|ending| encode(encoding, ending));
    let mut lines = Vec::new();
    loop {
        let ending_at = |at: usize| Some((at, endings.iter().find(|ending| rest[at..].starts_with(ending))?.len()));
        let found = (0..rest.len()).step_by(endings[1].len()).find_map(ending_at);
        let (end, length) = found.unwrap_or((rest.len(), 0));
        lines.push((&rest[..end], &rest[end..end + length]));
        rest = &rest[end + length..];
        if found.is_none() {
            return lines;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn edited(original: &[u8], from: &str, to: &str) -> Result<Vec<u8>, Unencodable> {
        Text::encode_like(original, &Text::decode(original).content.replace(from, to))
    }

    #[test]
    fn an_edit_keeps_the_encoding_the_bom_and_the_endings() {
        for (encoding, bom) in [
            (encoding_rs::GBK, &b""[..]),
            (encoding_rs::UTF_8, b"\xEF\xBB\xBF"),
            (UTF_16LE, b"\xFF\xFE"),
            (UTF_16BE, b"\xFE\xFF"),
        ] {
            let file = |text| [bom, &encode(encoding, text)].concat();
            let saved = edited(&file("// 上面的法线\r\nold\r\nmixed\nend"), "old", "// 漫反射\nnew");
            assert_eq!(saved, Ok(file("// 上面的法线\r\n// 漫反射\r\nnew\r\nmixed\nend")), "{}", encoding.name());
        }
    }

    #[test]
    fn a_character_is_never_dropped() {
        let gbk = encode(encoding_rs::GBK, "// 法线方向\nold\n");
        assert_eq!(edited(&gbk, "old", "🙂"), Err(Unencodable { line: 2, encoding: "GBK" }));
    }

    #[test]
    fn unreadable_bytes_stay_unless_their_line_is_edited() {
        let broken = b"\xEF\xBB\xBFa \xFF\nold";
        assert_eq!(edited(broken, "old", "new").unwrap(), b"\xEF\xBB\xBFa \xFF\nnew");
        assert_eq!(edited(broken, "a", "b"), Err(Unencodable { line: 1, encoding: "UTF-8" }));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_unedited_file_is_saved_byte_for_byte(
            bytes in prop::collection::vec(prop_oneof![Just(b'\r'), Just(b'\n'), any::<u8>()], 0..40),
        ) {
            prop_assert_eq!(Text::encode_like(&bytes, &Text::decode(&bytes).content), Ok(bytes));
        }

        #[test]
        fn what_is_saved_reads_back(original in "[ab\r\n]{0,12}", content in "[ab光\n]{0,12}") {
            let saved = Text::encode_like(original.as_bytes(), &content).unwrap();
            prop_assert_eq!(Text::decode(&saved).content, content);
        }
    }
}
