//! Shadertoy's tabs, and the lines in which a file says what feeds its channels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::kind::Kind;
use super::stages::text;
use super::stem;
use crate::files::Files;
use crate::preset::paths::{is_on_network, resolve};
use crate::preset::{TextureSource, Uniforms, Value};
use crate::scene::{Filter, Wrap};

pub const CHANNELS: usize = 4;

pub fn channel_name(index: usize) -> String {
    format!("iChannel{index}")
}

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tab {
    Common,
    Buffer(usize),
    Image,
}

pub type Tabs = BTreeMap<Tab, PathBuf>;

impl Tab {
    pub fn of(path: &Path) -> Option<Self> {
        Self::named(&stem(path))
    }

    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let buffer = || "abcd".find(name.strip_prefix("buffer").or(name.strip_prefix("buf"))?.parse::<char>().ok()?);
        match name.as_str() {
            "common" => Some(Self::Common),
            "image" => Some(Self::Image),
            _ => buffer().map(Self::Buffer),
        }
    }
}

#[derive(Default)]
pub struct Channels {
    pub uniforms: Uniforms,
    /// The files whose output it reads.
    pub shaders: Vec<PathBuf>,
    /// Those that a line accounts for, even with something that cannot be had, such as an image on the web.
    pub described: BTreeSet<usize>,
}

impl Channels {
    /// Takes `#iChannel0 "file://a.glsl"`, `#iChannel0::WrapMode "Repeat"` and `// iChannel0: Buffer A`.
    pub fn read(path: &Path, tabs: &Tabs, files: &Files) -> Self {
        let mut channels = Self::default();
        for line in text(path, files).lines().filter_map(Line::parse) {
            let (word, kind) = (line.what.to_lowercase(), Kind::by_name(Path::new(line.what)));
            let file = || (!is_on_network(line.what)).then(|| resolve(path, Path::new(line.what)));
            let buffer = Tab::named(&word).and_then(|tab| tabs.get(&tab));
            match (word.as_str(), kind, buffer) {
                _ if line.is_sampling => channels.set_sampling(line.channel, &word),
                (.., Some(buffer)) => channels.connect(line.channel, buffer),
                ("self", ..) => channels.connect(line.channel, path),
                ("noise", ..) => channels.set(line.channel, Some(TextureSource::Noise(TextureSource::NOISE_SIZE))),
                ("keyboard", ..) => channels.set(line.channel, Some(TextureSource::Keyboard)),
                // Shadertoy's own images are seldom saved with a shader. It then gets a stand-in and a warning.
                (_, Some(Kind::Image), _) => {
                    channels.set(line.channel, file().filter(|file| files.is_file(file)).map(TextureSource::Image));
                }
                (_, Some(Kind::Shader), _) => match file().filter(|file| line.is_directive || files.is_file(file)) {
                    Some(shader) => channels.connect(line.channel, &shader),
                    None => channels.set(line.channel, None),
                },
                _ if line.is_directive || word == "none" => channels.set(line.channel, None),
                _ => {}
            }
        }
        channels
    }

    pub fn connect(&mut self, channel: usize, shader: &Path) {
        self.shaders.push(shader.to_owned());
        self.set(channel, Some(TextureSource::Pass { name: stem(shader), output: 0 }));
    }

    fn set(&mut self, channel: usize, source: Option<TextureSource>) {
        self.described.insert(channel);
        self.change(channel, |texture| texture.source = source);
    }

    fn set_sampling(&mut self, channel: usize, word: &str) {
        self.change(channel, |texture| match word {
            "nearest" => texture.filter = Some(Filter::Nearest),
            "linear" => texture.filter = Some(Filter::Linear),
            "repeat" => texture.wrap = Some(Wrap::Repeat),
            "clamp" => texture.wrap = Some(Wrap::Clamp),
            "mirror" => texture.wrap = Some(Wrap::Mirror),
            _ => {}
        });
    }

    fn change(&mut self, channel: usize, change: impl FnOnce(&mut crate::preset::Texture)) {
        let name = channel_name(channel);
        let mut texture = self.uniforms.get(&name).and_then(Value::texture).cloned().unwrap_or_default();
        change(&mut texture);
        self.uniforms.insert(name, Value::Texture(texture));
    }
}

/// A directive or a comment that starts with a channel's name.
struct Line<'a> {
    channel: usize,
    what: &'a str,
    is_directive: bool,
    is_sampling: bool,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let directive = line.trim_start().strip_prefix('#');
        let body = directive.or(line.trim_start().strip_prefix("//"))?.trim_start();
        let (digit, rest) = body.strip_prefix("iChannel")?.split_at_checked(1)?;
        let plain = rest.trim_start_matches([':', '：', '=', '-', '>', '<', ' ', '\t']).split([',', '(']).next();
        let what = rest.split('"').nth(1).or(plain)?.trim().trim_start_matches("file://");
        let (is_directive, is_sampling) = (directive.is_some(), rest.starts_with("::"));
        Some(Self { channel: digit.parse().ok()?, what, is_directive, is_sampling })
    }
}
