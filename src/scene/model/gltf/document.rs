//! A glTF file's JSON and buffers.
//!
//! The gltf crate gives the container and the schema. Its validator and readers index without checking, so
//! every reference is checked here, where it is followed.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, buffer};
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Location};
use crate::files::Text;
use crate::scene::model::MAX_FILE_SIZE;
use crate::scene::model::locate::Locator;

const SUPPORTED: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_lights_punctual",
    "EXT_texture_webp",
];
/// Extensions that start so change only how a surface looks.
const COSMETIC: [&str; 2] = ["KHR_materials_", "KHR_technique"];

pub struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    pub fn parse(
        path: &Path,
        bytes: &'a [u8],
        locator: &Locator,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let (json, mut embedded) = split_container(bytes)?;
        let root = parse_json(path, &json, warnings)?;
        let load = |buffer: &buffer::Buffer| match &buffer.uri {
            Some(uri) => load_buffer(path, uri, locator).map(Cow::Owned),
            // A buffer that only an extension fills is an error where it is read.
            None => Ok(embedded.take().unwrap_or_default()),
        };
        Ok(Self { buffers: root.buffers.iter().map(load).collect::<Result<_, _>>()?, root })
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T, Diagnostic>
    where
        Root: Get<T>,
    {
        let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        self.root.get(index).ok_or_else(|| Diagnostic::error(format!("there is no {} {index}", kind.to_lowercase())))
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8], Diagnostic> {
        let view = self.get(index)?;
        self.get(view.buffer)?;
        let buffer = &self.buffers[view.buffer.value()];
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        buffer.get(start..start.saturating_add(view.byte_length.0 as usize)).ok_or_else(|| {
            let name = self.root.buffers[view.buffer.value()].uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let name = name.map_or(format!("buffer {}", view.buffer), |name| format!("`{name}`"));
            Diagnostic::error(format!("{name} is cut short: view {index} runs past its {} bytes", buffer.len()))
        })
    }
}

pub fn valid<T: Copy>(value: &Checked<T>, what: &str) -> Result<T, Diagnostic> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(Diagnostic::error(format!("{what} is not one that glTF defines"))),
    }
}

/// The bytes of a `data:` URI; None for any other.
pub fn data(uri: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
    let (kind, payload) = uri.strip_prefix("data:")?.split_once(',')?;
    let payload = Cow::from(percent_encoding::percent_decode_str(payload));
    Some(match kind.ends_with(";base64") {
        true => BASE64
            .decode(payload)
            .map_err(|error| Diagnostic::error(format!("a data URI is not valid base64: {error}"))),
        false => Ok(payload.into_owned()),
    })
}

/// The file names that a URI may stand for, since not every exporter escapes them.
pub fn spellings(uri: &str) -> [String; 2] {
    [percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned(), uri.to_owned()]
}

fn load_buffer(path: &Path, uri: &str, locator: &Locator) -> Result<Vec<u8>, Diagnostic> {
    data(uri).unwrap_or_else(|| {
        let missing = || Diagnostic::error(format!("the buffer `{uri}` is missing")).help("put it beside the model");
        locator
            .files
            .read(&spellings(uri).iter().find_map(|name| locator.find(path, name)).ok_or_else(missing)?, MAX_FILE_SIZE)
    })
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON, and a GLB's own buffer.
fn split_container(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), Diagnostic> {
    let length = match *bytes {
        [b'g', b'l', b'T', b'F', 1, ..] => return Err(wrong_version("1")),
        [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) as usize,
        _ => return Ok((bytes.into(), None)),
    };
    let whole = bytes.get(..length).ok_or_else(|| {
        Diagnostic::error(format!("the file is cut short: it has {} of its {length} bytes", bytes.len()))
    })?;
    let glb = gltf::Glb::from_slice(whole)
        .map_err(|error| Diagnostic::error(format!("the GLB container is broken: {error}")))?;
    Ok((glb.json, glb.bin))
}

fn parse_json(path: &Path, bytes: &[u8], warnings: &mut Vec<Diagnostic>) -> Result<Root, Diagnostic> {
    let text = Text::decode(bytes).content;
    let text = text.trim_end_matches('\0');
    let located = |error: serde_json::Error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = if error.is_eof() {
            "the file is cut short"
        } else {
            message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause)
        };
        Diagnostic::error(format!("this is not valid glTF: {cause}")).at(Location::in_text(path, text, at..at))
    };
    let mut json: Value = serde_json::from_str(text).map_err(located)?;
    check_needs(&json, warnings)?;
    fit_schema(&mut json);
    // Only parsing the text tells the line.
    serde_json::from_value(json).map_err(|error| located(serde_json::from_str::<Root>(text).err().unwrap_or(error)))
}

fn check_needs(json: &Value, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    if let Some(version) = json["asset"]
        .get("version")
        .map(|version| version.to_string().replace('"', ""))
        .filter(|version| !version.starts_with('2'))
    {
        return Err(wrong_version(&version));
    }
    let names = |key: &str| json[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    for name in names("extensionsRequired").filter(|name| !SUPPORTED.contains(name)) {
        if !COSMETIC.iter().any(|start| name.starts_with(start)) {
            let message = format!("the model needs the extension {name}, which is not supported");
            return Err(Diagnostic::error(message).help("export it without compression or other extensions"));
        }
        warnings.push(Diagnostic::warning(format!(
            "the extension {name} is not supported, so materials are plainer than meant"
        )));
    }
    if names("extensionsUsed").any(|name| name == "EXT_mesh_gpu_instancing") {
        warnings.push(Diagnostic::warning("EXT_mesh_gpu_instancing is not supported, so such meshes are drawn once"));
    }
    Ok(())
}

/// Rewrites two valid forms that the gltf crate does not know: a scene without nodes, and a WebP texture.
fn fit_schema(json: &mut Value) {
    fn objects<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
        json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
    }
    objects(json, "scenes")
        .filter(|scene| scene["nodes"].is_null())
        .for_each(|scene| scene["nodes"] = Value::Array(Vec::new()));
    for texture in objects(json, "textures") {
        if let Some(source) = texture.pointer("/extensions/EXT_texture_webp/source").cloned() {
            texture["source"] = source;
        }
    }
}

fn wrong_version(version: &str) -> Diagnostic {
    Diagnostic::error(format!("this is glTF {version}; only glTF 2 is supported"))
}
