//! The materials that an OBJ file uses: found in its libraries, and given their maps.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec3};
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::library::{self, Definition};
use super::maps::{Role, Texture};
use super::state::State;
use super::statement::{Words, before_comment, spellings};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::scene::model::locate::Locator;
use crate::scene::model::text::decode;
use crate::scene::model::unnamed_material;
use crate::scene::{ImageSource, Map, Material, Mesh, image};

/// Each used material, and the transform of its texture coordinates.
pub fn load(
    path: &Path,
    files: &Files,
    mesh: &Mesh,
    state: &mut State,
) -> Result<(Vec<Material>, Vec<Affine2>), Diagnostic> {
    let locator = Locator::new(files);
    let (libraries, missing) = find_libraries(path, &locator, state);
    let definitions: Vec<_> = libraries.iter().map(|path| library::read(path, files)).collect::<Result<_, _>>()?;
    let catalogue = Catalogue::new(definitions.iter().flatten());
    let mut maps = Maps { model: path, locator, images: IndexSet::new(), uses: Vec::new(), warnings: missing };
    let is_library_missing = !maps.warnings.is_empty();
    let (mut materials, mut transforms) = (Vec::new(), Vec::new());
    for (name, statement) in &state.used {
        let name = decode(name);
        let (material, transform) = match catalogue.get(&name) {
            Some(definition) => maps.add(materials.len(), definition)?,
            None if matches!(name.as_str(), "" | "(null)" | "None") => (unnamed_material(mesh), Affine2::IDENTITY),
            None => {
                let place = statement.as_ref().map(|statement| statement.locate(path, statement.argument()));
                let warning = Diagnostic::warning(format!("no material library defines `{name}`, so it is plain grey"));
                maps.warnings.extend((!is_library_missing).then(|| warning.at(place)));
                (Material { name, ..unnamed_material(mesh) }, Affine2::IDENTITY)
            }
        };
        materials.push(material);
        transforms.push(transform);
    }
    state.warnings.extend(maps.attach(&mut materials)?);
    Ok((materials, transforms))
}

/// The libraries, and a warning for each one that is missing.
fn find_libraries(path: &Path, locator: &Locator, state: &State) -> (IndexSet<PathBuf>, Vec<Diagnostic>) {
    let find = |name: &[u8]| spellings(name).iter().find_map(|name| locator.find(path, name));
    // A model and its library are often renamed together, with the old name left inside.
    let namesake = || locator.find(path, &path.with_extension("mtl").file_name()?.to_string_lossy());
    let (mut found, mut warnings) = (IndexSet::new(), Vec::new());
    for statement in state.libraries.values() {
        for name in library_names(statement.argument(), |name| find(name).is_some()) {
            if let Some(library) = find(name) {
                found.insert(library);
                continue;
            }
            let substitute = (state.libraries.len() == 1 && name == statement.argument()).then(namesake).flatten();
            let outcome = match substitute.as_deref().and_then(Path::file_name) {
                Some(other) => format!("`{}` is used", other.display()),
                None => "its materials are plain grey".to_owned(),
            };
            let message = format!("the material library `{}` is missing, so {outcome}", decode(name));
            warnings.push(Diagnostic::warning(message).at(statement.locate(path, name)));
            found.extend(substitute);
        }
    }
    if state.libraries.is_empty() && state.used.keys().any(|name| !name.is_empty()) {
        found.extend(namesake());
    }
    (found, warnings)
}

/// One name with spaces, or several: each then ends at a word that ends in `.mtl`.
fn library_names(argument: &[u8], exists: impl Fn(&[u8]) -> bool) -> Vec<&[u8]> {
    let (mut names, mut words, mut start) = (Vec::new(), Words(argument), 0);
    while let Some(word) = words.next() {
        if decode(word).trim_end_matches('"').to_lowercase().ends_with(".mtl") {
            let end = argument.len() - words.0.len();
            names.push(argument[start..end].trim_ascii());
            start = end;
        }
    }
    if names.len() < 2 || exists(argument) { Vec::from_iter((!argument.is_empty()).then_some(argument)) } else { names }
}

/// Definitions by exact name, and failing that by name in any letter case and without a comment.
struct Catalogue<'a> {
    exact: FxHashMap<&'a str, &'a Definition>,
    loose: FxHashMap<String, &'a Definition>,
}

impl<'a> Catalogue<'a> {
    fn new(definitions: impl Iterator<Item = &'a Definition> + Clone) -> Self {
        Self {
            exact: definitions.clone().map(|definition| (definition.name.as_str(), definition)).collect(),
            loose: definitions.map(|definition| (Self::loosen(&definition.name), definition)).collect(),
        }
    }

    fn loosen(name: &str) -> String {
        // A number after `#` is part of the name.
        let is_numbered = name.split('#').nth(1).is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit()));
        let name = if is_numbered { name } else { before_comment(name) };
        name.trim_matches('"').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    }

    fn get(&self, name: &str) -> Option<&'a Definition> {
        self.exact.get(name).or_else(|| self.loose.get(&Self::loosen(name))).copied()
    }
}

/// Gathers the maps of all materials, so that an image is converted once and images are converted in parallel.
struct Maps<'a> {
    model: &'a Path,
    locator: Locator<'a>,
    images: IndexSet<(PathBuf, Role)>,
    /// A material's index, one of its textures, and the index of that one's image.
    uses: Vec<(usize, &'a Texture, usize)>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Maps<'a> {
    fn add(&mut self, index: usize, definition: &'a Definition) -> Result<(Material, Affine2), Diagnostic> {
        let mut material = definition.material()?;
        let mut textures: Vec<_> = definition.textures.iter().collect();
        textures.sort_by_key(|texture| texture.role);
        let transform = textures.first().map_or(Affine2::IDENTITY, |texture| texture.transform());
        for texture in textures {
            let find = |from: &Path| self.locator.find_texture(from, &texture.spellings);
            match find(&definition.path).or_else(|_| find(self.model)) {
                Ok(path) => self.uses.push((index, texture, self.images.insert_full((path, texture.role)).0)),
                Err(warning) => {
                    self.warnings.push(warning.at(texture.place.clone()));
                    // Where the map was to give all the colour, the model must still show.
                    if texture.role == Role::Diffuse && material.diffuse == Vec3::ZERO {
                        material.diffuse = Material::default().diffuse;
                    }
                }
            }
            if texture.transform() != transform {
                let message = "this map's `-s` and `-o` are not used: a material's maps share those of its diffuse map";
                self.warnings.push(Diagnostic::warning(message).at(texture.place.clone()));
            }
        }
        Ok((material, transform))
    }

    /// Returns the warnings.
    fn attach(self, materials: &mut [Material]) -> Result<Vec<Diagnostic>, Diagnostic> {
        let files = self.locator.files;
        let source = |(path, role): (PathBuf, Role)| match role {
            Role::Bump => image::load(&path, files).map(|image| image.into_normal_map().into()),
            Role::Alpha => image::load(&path, files).map(|image| image.to_alpha_map().into()),
            _ => Ok(ImageSource::File(path)),
        };
        let sources: Vec<_> = Vec::from_iter(self.images).into_par_iter().map(source).collect();
        for (material, texture, image) in self.uses {
            let material = &mut materials[material];
            let slot = match texture.role {
                Role::Diffuse => &mut material.diffuse_map,
                Role::Specular => &mut material.specular_map,
                Role::Alpha => &mut material.alpha_map,
                Role::Normal | Role::Bump if material.normal_map.is_some() => continue,
                Role::Normal | Role::Bump => {
                    material.bump_scale = texture.bump_scale;
                    &mut material.normal_map
                }
            };
            *slot = Some(Map { wrap: [texture.wrap; 2], ..sources[image].clone()?.into() });
        }
        Ok(self.warnings)
    }
}
