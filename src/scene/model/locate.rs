//! Finding the file that a model names, though the name was written on another computer.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::text::decode;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::scene::image;

/// Where downloads keep their textures, from the model's folder.
const USUAL_FOLDERS: [&str; 6] = ["textures", "texture", "tex", "maps", "images", "materials"];
/// These are spelt out, since listing the folder above would make every change there a reload.
const NEIGHBOURS: [&str; 2] = ["../textures", "../Textures"];
/// Folders of a foreign path that may also be here.
const MAX_DEPTH: usize = 16;

pub struct Locator<'a> {
    pub files: &'a Files,
    /// The entries of each folder looked in, by their name in lower case.
    listings: RefCell<FxHashMap<PathBuf, FxHashMap<String, PathBuf>>>,
}

impl<'a> Locator<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, listings: RefCell::default() }
    }

    /// The file that `name` means in the file `from`.
    pub fn find(&self, from: &Path, name: &str) -> Option<PathBuf> {
        let name = name.trim_matches('"').replace('\\', "/");
        let as_written = (!files::is_on_network(&name)).then(|| files::beside(from, &name));
        // Another computer's folders are not worth watching.
        let is_foreign = |path: &Path| Path::new(&name).has_root() && !path.exists();
        if let Some(path) = as_written.filter(|path| !is_foreign(path) && self.is_file(path)) {
            return Some(path);
        }
        let steps: Vec<_> = name.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let file = *steps.last()?;
        let tails = (steps.len().saturating_sub(MAX_DEPTH)..steps.len()).map(|start| steps[start..].to_vec());
        let usual = USUAL_FOLDERS.iter().map(|folder| vec![folder, file]);
        let nearby = tails.chain(usual).find_map(|steps| self.follow(files::folder_of(from), &steps));
        nearby.or_else(|| NEIGHBOURS.iter().find_map(|folder| self.follow(&files::beside(from, folder), &[file])))
    }

    /// An image that can be read, or a warning that names it. `spellings` are the ways to take its name.
    pub fn find_texture(&self, from: &Path, spellings: &[String]) -> Result<PathBuf, Diagnostic> {
        let name = spellings.first().map_or("", String::as_str);
        let found = spellings.iter().find_map(|name| self.find(from, name));
        let is_usable = |path: &PathBuf| {
            image::EXTENSIONS.contains(&files::extension(path).as_str()) || image::is_image(path, self.files)
        };
        // Textures are often converted without the model being told.
        let converted = || {
            let (stem, _) = name.rsplit_once('.')?;
            image::EXTENSIONS.iter().find_map(|extension| self.find(from, &format!("{stem}.{extension}")))
        };
        found.clone().filter(is_usable).or_else(converted).ok_or_else(|| match found {
            Some(_) => Diagnostic::warning(format!(
                "the texture `{name}` is in a format that is not supported, so it is left out"
            ))
            .help("save it as a PNG of the same name"),
            None => Diagnostic::warning(format!("the texture `{name}` is missing, so it is left out"))
                .help("put it beside the model"),
        })
    }

    /// Walks from `folder` to a file, whatever the letter case.
    fn follow(&self, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
        let step = |folder: PathBuf, step: &&str| match *step {
            ".." => Some(files::beside(&folder.join("file"), "..")),
            name => self.entry(folder, name),
        };
        steps.iter().try_fold(folder.to_owned(), step).filter(|path| self.is_file(path))
    }

    /// A folder is not asked about as a file, nor a file as a folder: it would always seem to have changed since.
    fn is_file(&self, path: &Path) -> bool {
        !files::is_folder(path) && self.files.is_file(path)
    }

    fn entry(&self, folder: PathBuf, name: &str) -> Option<PathBuf> {
        if self.is_file(&folder) {
            return None;
        }
        // An archive can leave names in a legacy encoding.
        let named =
            |entry: PathBuf| (decode(entry.file_name().unwrap_or_default().as_encoded_bytes()).to_lowercase(), entry);
        let mut listings = self.listings.borrow_mut();
        let listing = listings
            .entry(folder)
            .or_insert_with_key(|folder| self.files.list(folder).into_iter().map(named).collect());
        listing.get(&name.to_lowercase()).cloned()
    }
}
