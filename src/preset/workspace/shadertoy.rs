//! Shadertoy projects: image, buffers A to D and common, wired by their comments or by convention.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::channels::{CHANNELS, Channels, Tab, Tabs, channel_name};
use super::kind::Kind;
use super::stages::{text, words};
use super::stem;
use crate::diagnostic::{Diagnostic, Location};
use crate::files::{Files, absolute, builtin, folder_of};
use crate::preset::{Pass, Preset, Shader, TextureSource};

/// Files that may be reached through channel lines.
const MOST_FILES: usize = 32;

/// Among a folder's shaders, the image tab of a project, or the file that reads others and that none reads.
pub fn image<'a>(shaders: &'a [PathBuf], files: &Files) -> Option<&'a PathBuf> {
    shaders.iter().find(|path| Tab::of(path) == Some(Tab::Image) && is_toy(path, files)).or_else(|| {
        let others = |path: &PathBuf| {
            let mut inputs = Channels::read(path, &Tabs::new(), files).shaders;
            inputs.retain(|input| stem(input) != stem(path));
            inputs
        };
        let inputs: Vec<_> = shaders.iter().map(others).collect();
        let read: BTreeSet<_> = inputs.iter().flatten().map(|input| stem(input)).collect();
        shaders.iter().zip(&inputs).find(|(path, own)| !own.is_empty() && !read.contains(&stem(path))).map(|it| it.0)
    })
}

fn is_toy(path: &Path, files: &Files) -> bool {
    words(path, files).iter().any(|word| word == "mainImage" || word.starts_with("iChannel"))
}

/// If `shaders` are a project, or one file of one, makes it the preset's shader and passes.
pub fn wire(preset: &mut Preset, shaders: &[PathBuf], files: &Files) -> Result<bool, Diagnostic> {
    let mut shown = shaders.iter().filter(|path| shaders.len() == 1 || Tab::of(path).is_some());
    let are_all_tabs = shown.clone().count() == shaders.len();
    let last = shown.by_ref().max_by_key(|path| Tab::of(path));
    let Some(image) = last.filter(|image| are_all_tabs && is_toy(image, files)) else { return Ok(false) };

    // A tab on its own brings the code that it shares, and the image its buffers too.
    let near = if Tab::of(image).is_some() { files.list(folder_of(image)) } else { Vec::new() };
    let near = near.iter().filter(|path| Kind::by_name(path) == Some(Kind::Shader));
    let tabs: Tabs = near.chain(shaders).filter_map(|path| Some((Tab::of(path)?, path.clone()))).collect();
    let mut project = Project { tabs: &tabs, files, stages: Vec::new(), seen: BTreeSet::new() };
    project.add(image)?;
    if tabs.len() <= 1 && project.stages.iter().all(|(_, channels)| channels.uniforms.is_empty()) {
        return Ok(false);
    }
    if Tab::of(image) == Some(Tab::Image) {
        project.wire_the_rest(image)?;
    }
    project.apply(preset, image);
    Ok(true)
}

struct Project<'a> {
    tabs: &'a Tabs,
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
        let channels = Channels::read(path, self.tabs, self.files);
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
            let words = words(path, self.files);
            let is_open = |index: &usize| !channels.described.contains(index) && words.contains(&channel_name(*index));
            let open: Vec<_> = (0..CHANNELS).filter(is_open).collect();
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

    fn shader(&self, path: &Path) -> Shader {
        // Some editors have each tab include the common code, which must not then come twice.
        let common = self.tabs.get(&Tab::Common).filter(|common| !always_includes(path, common, self.files)).cloned();
        Shader { vertex: None, fragment: Some(path.to_owned()), common, fill: None }
    }

    fn apply(mut self, preset: &mut Preset, image: &Path) {
        self.stages.sort_by_key(|(path, _)| (path == image, Tab::of(path)));
        let is_read = self.stages.iter().flat_map(|(_, it)| &it.shaders).any(|input| stem(input) == stem(image));
        preset.passes.retain(|pass| self.stages.iter().all(|(path, _)| stem(path) != pass.name));
        for (path, channels) in &self.stages {
            let pass = Pass { uniforms: channels.uniforms.clone(), ..Pass::new(stem(path), self.shader(path)) };
            if path != image {
                preset.passes.push(pass);
            } else if is_read {
                // The picture is not kept from frame to frame, so it shows a pass that is.
                preset.shader =
                    Shader { fragment: Some(builtin::shaders().join("show-pass.frag")), ..Shader::default() };
                preset.uniforms.insert("uShown".into(), TextureSource::Pass { name: stem(path), output: 0 }.into());
                preset.passes.push(pass);
            } else {
                preset.shader = pass.shader;
                preset.uniforms.extend(pass.uniforms);
            }
        }
    }
}

/// An include under an `#if` is there for some other player, and does not count.
fn always_includes(path: &Path, common: &Path, files: &Files) -> bool {
    let (text, name, mut depth) = (text(path, files), stem(common).to_lowercase(), 0);
    text.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start())).any(|directive| {
        depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
        depth == 0 && directive.starts_with("include") && directive.to_lowercase().contains(&name)
    })
}

fn unwired(path: &Path, channel: usize, files: &Files) -> Diagnostic {
    let (name, text) = (channel_name(channel), text(path, files));
    let location = text.find(&name).map(|start| Location::in_text(path, &text, start..start + name.len()));
    Diagnostic::error(format!("the files do not say what feeds {name}"))
        .in_file(path)
        .at(location)
        .help(format!("give each file a line for each channel that it reads, such as `// {name}: Buffer A`"))
        .help("a channel can also be `self`, `noise`, `keyboard`, `none` or an image's path")
}
