//! Shadertoy projects: image, buffers A to D and common, wired by their comments or by convention.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::kind::Kind;
use super::stages::{code, text, words};
use crate::diagnostic::{Diagnostic, Location};
use crate::files::{Files, absolute, folder_of};
use crate::preset::paths::{is_on_network, resolve};
use crate::preset::{Pass, Preset, Shader, Texture, TextureSource, Uniforms, Value};
use crate::scene::{Filter, Wrap};

pub const CHANNELS: usize = 4;
/// Files that may be reached through `#iChannel` lines.
const MOST_FILES: usize = 32;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tab {
    Common,
    Buffer(usize),
    Image,
}

impl Tab {
    fn named(name: &str) -> Option<Self> {
        let name = words(&name.to_lowercase().replace('_', " ")).collect::<String>();
        let buffer = || "abcd".find(name.strip_prefix("buffer").or(name.strip_prefix("buf"))?.parse::<char>().ok()?);
        match name.as_str() {
            "common" => Some(Self::Common),
            "image" => Some(Self::Image),
            _ => buffer().map(Self::Buffer),
        }
    }

    fn of(path: &Path) -> Option<Self> {
        Self::named(&stem(path))
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn is_layout(shaders: &[PathBuf]) -> bool {
    shaders.iter().any(|path| Tab::of(path) == Some(Tab::Image))
}

/// Among a folder's shaders, the tabs of a project, or the file that reads others and that none reads.
pub fn project(shaders: &[PathBuf], files: &Files) -> Option<Vec<PathBuf>> {
    if shaders.iter().any(|path| Tab::of(path) == Some(Tab::Image) && code(path, files).contains("mainImage")) {
        return Some(shaders.iter().filter(|path| Tab::of(path).is_some()).cloned().collect());
    }
    let read_by = |path: &PathBuf| {
        let inputs = Channels::read(path, &BTreeMap::new(), files).map(|channels| channels.shaders).unwrap_or_default();
        inputs.into_iter().filter(|input| input != path).collect::<Vec<_>>()
    };
    let inputs: Vec<_> = shaders.iter().map(read_by).collect();
    let is_last = |(path, own): &(&PathBuf, &Vec<_>)| !own.is_empty() && !inputs.iter().flatten().any(|it| it == *path);
    shaders.iter().zip(&inputs).find(is_last).map(|(path, _)| vec![path.clone()])
}

/// If `shaders` are a project, or one file of one, makes it the preset's shader and passes.
pub fn wire(preset: &mut Preset, shaders: &[PathBuf], files: &Files) -> Result<bool, Diagnostic> {
    let is_toy =
        |path: &Path| words(&code(path, files)).any(|word| word == "mainImage" || word.starts_with("iChannel"));
    let image = match shaders {
        [only] => Some(only),
        _ if shaders.iter().any(|path| Tab::of(path).is_none()) => None,
        _ => shaders.iter().find(|path| Tab::of(path) == Some(Tab::Image)),
    };
    let Some(image) = image.filter(|image| is_toy(image)) else { return Ok(false) };

    // A tab on its own brings the code that it shares, and the image its buffers too.
    let is_whole = Tab::of(image) == Some(Tab::Image);
    let near = if Tab::of(image).is_some() { files.list(folder_of(image)) } else { Vec::new() };
    let near = near.iter().filter(|path| Kind::by_name(path) == Some(Kind::Shader));
    let tabs: BTreeMap<_, _> = near.chain(shaders).filter_map(|path| Some((Tab::of(path)?, path.clone()))).collect();
    let mut project = Project { tabs: &tabs, files, stages: Vec::new(), seen: BTreeSet::new() };
    project.add(image)?;
    if project.stages.len() == 1 && project.stages[0].1.uniforms.is_empty() && tabs.len() <= 1 {
        return Ok(false);
    }
    if is_whole {
        project.wire_the_rest(image)?;
    }
    project.apply(preset, image);
    Ok(true)
}

/// What a file's lines say of its channels.
#[derive(Default)]
struct Channels {
    uniforms: Uniforms,
    /// The files whose output it reads.
    shaders: Vec<PathBuf>,
}

impl Channels {
    /// Takes `#iChannel0 "file://a.glsl"`, `#iChannel0::WrapMode "Repeat"` and `// iChannel0: Buffer A`.
    fn read(path: &Path, tabs: &BTreeMap<Tab, PathBuf>, files: &Files) -> Result<Self, Diagnostic> {
        let (text, mut channels, mut offset) = (text(path, files), Self::default(), 0);
        for line in text.split('\n') {
            let span = offset..offset + line.len();
            offset = span.end + 1;
            let Some((name, rest)) = declaration(line) else { continue };
            let is_directive = line.trim_start().starts_with('#');
            if !channels.take(name, rest, path, tabs) && is_directive {
                return Err(Diagnostic::error(format!("cannot tell what feeds {name}"))
                    .at(Location::in_text(path, &text, span))
                    .help(r#"it can be "self", "noise", "keyboard", or a shader or image on this computer"#));
            }
        }
        Ok(channels)
    }

    /// Whether `rest` was understood.
    fn take(&mut self, name: &str, rest: &str, path: &Path, tabs: &BTreeMap<Tab, PathBuf>) -> bool {
        let quoted = rest.split(['"', '\'']).nth(1);
        let plain =
            || rest.trim_start_matches([':', '：', '=', '-', '>', '<', ' ', '\t']).split([',', '(', '*']).next();
        let what = quoted.or_else(plain).unwrap_or_default().trim().trim_start_matches("file://");
        let mut texture = self.uniforms.get(name).and_then(Value::texture).cloned().unwrap_or_default();
        let file = || resolve(path, Path::new(what));
        match (what.to_lowercase().as_str(), Kind::by_name(Path::new(what))) {
            (word, _) if rest.starts_with("::") => set_sampling(&mut texture, word),
            (word, _) if is_on_network(word) => return false,
            ("self", _) => texture.source = Some(self.output_of(path)),
            ("noise", _) => texture.source = Some(TextureSource::Noise(TextureSource::NOISE_SIZE)),
            ("keyboard", _) => texture.source = Some(TextureSource::Keyboard),
            (_, Some(Kind::Image)) => texture.source = Some(TextureSource::Image(file())),
            (_, Some(Kind::Shader)) => texture.source = Some(self.output_of(&file())),
            (word, _) => match Tab::named(word).and_then(|tab| tabs.get(&tab)) {
                Some(buffer) => texture.source = Some(self.output_of(buffer)),
                None => return false,
            },
        }
        self.uniforms.insert(name.to_owned(), Value::Texture(texture));
        true
    }

    fn output_of(&mut self, shader: &Path) -> TextureSource {
        self.shaders.push(shader.to_owned());
        TextureSource::Pass { name: stem(shader), output: 0 }
    }

    fn connect(&mut self, channel: usize, shader: &Path) {
        let name = format!("iChannel{channel}");
        let sampling = self.uniforms.get(&name).and_then(Value::texture).cloned().unwrap_or_default();
        let source = Some(self.output_of(shader));
        self.uniforms.insert(name, Value::Texture(Texture { source, ..sampling }));
    }

    fn has(&self, channel: usize) -> bool {
        self.uniforms.get(&format!("iChannel{channel}")).and_then(Value::texture).is_some_and(|it| it.source.is_some())
    }
}

/// The channel that a directive or a comment line starts with, and the rest of the line.
fn declaration(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let body = line.strip_prefix('#').or_else(|| Some(line.strip_prefix("//")?.trim_start()))?;
    let (name, rest) = body.split_at_checked("iChannel0".len())?;
    name.strip_prefix("iChannel")?.parse::<u8>().ok().map(|_| (name, rest))
}

fn set_sampling(texture: &mut Texture, word: &str) {
    match word {
        "nearest" => texture.filter = Some(Filter::Nearest),
        "linear" => texture.filter = Some(Filter::Linear),
        "repeat" => texture.wrap = Some(Wrap::Repeat),
        "clamp" => texture.wrap = Some(Wrap::Clamp),
        "mirror" => texture.wrap = Some(Wrap::Mirror),
        _ => {}
    }
}

struct Project<'a> {
    tabs: &'a BTreeMap<Tab, PathBuf>,
    files: &'a Files,
    /// Each after those that it reads, except around a loop.
    stages: Vec<(PathBuf, Channels)>,
    seen: BTreeSet<PathBuf>,
}

impl Project<'_> {
    /// Adds a file and all that it says it reads.
    fn add(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if !self.seen.insert(absolute(path)) {
            return Ok(());
        }
        if self.seen.len() > MOST_FILES {
            return Err(Diagnostic::error(format!("the channels lead to over {MOST_FILES} shaders")).in_file(path));
        }
        let channels = Channels::read(path, self.tabs, self.files)?;
        channels.shaders.iter().try_for_each(|input| self.add(input))?;
        if let Some((other, _)) = self.stages.iter().find(|(other, _)| stem(other) == stem(path)) {
            return Err(Diagnostic::error(format!("{} has the same name; rename one", other.display())).in_file(path));
        }
        self.stages.push((path.to_owned(), channels));
        Ok(())
    }

    /// Connects channels that no line describes. A guess stands only if it accounts for every channel and buffer.
    fn wire_the_rest(&mut self, image: &Path) -> Result<(), Diagnostic> {
        let tabs = self.tabs;
        let buffers: Vec<_> = (0..CHANNELS).filter_map(|index| tabs.get(&Tab::Buffer(index))).collect();
        buffers.iter().try_for_each(|buffer| self.add(buffer))?;
        let mut first_guess = None;
        for (path, channels) in self.stages.iter_mut().filter(|_| !buffers.is_empty()) {
            let code = code(path, self.files);
            let is_read = |channel: &usize| words(&code).any(|word| word == format!("iChannel{channel}"));
            let open: Vec<_> = (0..CHANNELS).filter(|&channel| !channels.has(channel)).filter(is_read).collect();
            let is_only_choice = path == image && open.len() == 1 && buffers.len() == 1 && channels.shaders.is_empty();
            for channel in open {
                let buffer = if is_only_choice { Some(buffers[0]) } else { tabs.get(&Tab::Buffer(channel)) };
                channels.connect(channel, buffer.ok_or_else(|| unwired(path, channel, self.files))?);
                first_guess.get_or_insert((path.clone(), channel));
            }
        }
        match first_guess {
            Some((path, channel)) if !self.all_lead_to(image) => Err(unwired(&path, channel, self.files)),
            _ => Ok(()),
        }
    }

    fn all_lead_to(&self, image: &Path) -> bool {
        let mut reached = BTreeSet::from([stem(image)]);
        for _ in &self.stages {
            let read = self.stages.iter().filter(|(path, _)| reached.contains(&stem(path)));
            let inputs: Vec<_> = read.flat_map(|(_, channels)| &channels.shaders).map(|input| stem(input)).collect();
            reached.extend(inputs);
        }
        reached.len() == self.stages.len()
    }

    fn apply(mut self, preset: &mut Preset, image: &Path) {
        self.stages.sort_by_key(|(path, _)| (path == image, Tab::of(path)));
        let is_read = self.stages.iter().flat_map(|(_, it)| &it.shaders).any(|input| stem(input) == stem(image));
        let shader = |path: &Path| {
            // Some editors have each tab include the common code, which must not then come twice.
            let text = text(path, self.files);
            let includes =
                |name: &str| text.lines().any(|line| line.trim_start().starts_with("#include") && line.contains(name));
            let common = self.tabs.get(&Tab::Common).filter(|common| !includes(&stem(common))).cloned();
            Shader { vertex: None, fragment: Some(path.to_owned()), common, fill: None }
        };
        preset.passes.retain(|pass| self.stages.iter().all(|(path, _)| stem(path) != pass.name));
        for (path, channels) in &self.stages {
            let pass = Pass { uniforms: channels.uniforms.clone(), ..Pass::new(stem(path), shader(path)) };
            if path != image {
                preset.passes.push(pass);
            } else if is_read {
                // The picture is not kept from frame to frame, so it shows a pass that is.
                let shown = Some(crate::files::builtin::shaders().join("show-pass.frag"));
                preset.shader = Shader { fragment: shown, ..Shader::default() };
                preset.uniforms.insert("uShown".into(), TextureSource::Pass { name: stem(path), output: 0 }.into());
                preset.passes.push(pass);
            } else {
                preset.shader = pass.shader;
                preset.uniforms.extend(pass.uniforms);
            }
        }
    }
}

fn unwired(path: &Path, channel: usize, files: &Files) -> Diagnostic {
    let (name, text) = (format!("iChannel{channel}"), text(path, files));
    let location = text.find(&name).map(|start| Location::in_text(path, &text, start..start + name.len()));
    Diagnostic::error(format!("the files do not say what feeds {name}"))
        .in_file(path)
        .at(location)
        .help(format!("give each file a line for each channel that it reads, such as `// {name}: Buffer A`"))
        .help("a channel can also be `self`, `noise`, `keyboard` or an image's path")
}
