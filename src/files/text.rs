//! Bytes as text, with what it takes to write them back the same way.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// With `\n` line endings and no BOM.
    pub content: String,
    pub encoding: &'static Encoding,
}

impl Text {
    pub fn decode(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // A short comment fits several legacy encodings; most of those that users bring are GBK.
        let (content, encoding, _) = detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(bytes);
        Self { content: content.replace("\r\n", "\n").replace('\r', "\n"), encoding }
    }
}
