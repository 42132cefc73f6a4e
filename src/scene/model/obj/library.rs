//! An MTL file. Its values go to tobj in the one spelling that tobj reads; its maps keep their statements.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::maps::{Role, Texture};
use super::statement::{Statement, Statements, not_a_number};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, MIB};
use crate::scene::Material;
use crate::scene::model::text::{ascii_compatible, decode};
use crate::scene::model::unreadable;

const MAX_FILE_SIZE: u64 = 64 * MIB;
/// The values that reach a shader, with the count of numbers in each.
const VALUES: [(&str, usize); 8] =
    [("Kd", 3), ("Ks", 3), ("Ke", 3), ("Ns", 1), ("d", 1), ("Tr", 1), ("Pm", 1), ("Pr", 1)];

/// One `newmtl` and what follows it.
pub struct Definition {
    pub name: String,
    pub path: PathBuf,
    values: String,
    pub textures: Vec<Texture>,
}

pub fn read(path: &Path, files: &Files) -> Result<Vec<Definition>, Diagnostic> {
    let mut text = Vec::new();
    let mut source = ascii_compatible(files.open(path, MAX_FILE_SIZE)?.source);
    source.read_to_end(&mut text).map_err(|error| unreadable(error).in_file(path))?;
    let mut definitions: Vec<Definition> = Vec::new();
    for statement in (Statements { rest: &text, line: 1 }) {
        let keyword = decode(statement.words().next().unwrap_or_default()).to_lowercase();
        if keyword == "newmtl" {
            let (name, values) = (decode(statement.argument()), "newmtl material".to_owned());
            definitions.push(Definition { name, path: path.to_owned(), values, textures: Vec::new() });
        } else if let Some(definition) = definitions.last_mut() {
            definition.add(&keyword, statement)?;
        }
    }
    Ok(definitions)
}

impl Definition {
    fn add(&mut self, keyword: &str, statement: Statement) -> Result<(), Diagnostic> {
        if let Some(&(key, count)) = VALUES.iter().find(|(key, _)| key.eq_ignore_ascii_case(keyword)) {
            if let Some(numbers) = numbers(&self.path, &statement, count)? {
                _ = write!(self.values, "\n{key} {numbers}");
            }
        } else if let Some(texture) = Role::of(keyword).and_then(|role| Texture::parse(role, &self.path, &statement)) {
            self.textures.retain(|other| other.role != texture.role);
            self.textures.push(texture);
        }
        Ok(())
    }

    /// The material without its maps. What the file gives stays as it is.
    pub fn material(&self) -> Result<Material, Diagnostic> {
        let refused =
            |error| Diagnostic::error(format!("cannot read material `{}`: {error}", self.name)).in_file(&self.path);
        let given = tobj::load_mtl_buf(&mut self.values.as_bytes()).map_err(refused)?.0.pop().unwrap_or_default();
        let other = |key: &str| given.unknown_param.get(key).and_then(|value| value.parse::<f32>().ok());
        let neutral = Material::default();
        let has_map = self.textures.iter().any(|texture| texture.role == Role::Diffuse);
        let shininess = given.shininess.unwrap_or(neutral.shininess);
        // Exporters disagree on which way Tr runs, but none means a material to be invisible.
        let opacity = given.dissolve.or(other("Tr").filter(|clear| *clear < 1.0).map(|clear| 1.0 - clear));
        Ok(Material {
            name: self.name.clone(),
            diffuse: given.diffuse.map_or(if has_map { Vec3::ONE } else { neutral.diffuse }, Vec3::from),
            specular: given.specular.unwrap_or_default().into(),
            emissive: given.emissive.unwrap_or_default().into(),
            shininess,
            opacity: opacity.unwrap_or(1.0),
            metallic: other("Pm").unwrap_or(0.0),
            roughness: other("Pr").unwrap_or(Material::roughness_for(shininess)),
            ..neutral
        })
    }
}

/// Exactly `count` numbers as text, where one stands for a grey. None for a spectrum, or for nothing at all.
fn numbers(path: &Path, statement: &Statement, count: usize) -> Result<Option<String>, Diagnostic> {
    let mut words = statement.words();
    let keyword = words.next().unwrap_or_default();
    match words.clone().next() {
        None | Some(b"spectral") => return Ok(None),
        Some(b"xyz" | b"-halo") => _ = words.next(),
        Some(_) => {}
    }
    let numbers =
        std::iter::from_fn(|| words.number()).take(count).map(|number| number.map(|number| number.to_string()));
    match numbers
        .collect::<Result<Vec<_>, _>>()
        .map_err(|word| not_a_number(word).at(statement.locate(path, word)))?
        .as_slice()
    {
        [grey] => Ok(Some(vec![grey.as_str(); count].join(" "))),
        all if all.len() == count => Ok(Some(all.join(" "))),
        some => {
            let message = format!("`{}` has {} of its {count} numbers", decode(keyword), some.len());
            Err(Diagnostic::error(message).at(statement.locate(path, keyword)))
        }
    }
}
