//! The one way to the user's files. It remembers what was read, so that exactly those files are watched.

pub mod builtin;
mod text;
mod write;

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

pub use text::{Text, Unencodable};
pub use write::{write_atomically, write_image, write_new};

use crate::diagnostic::Diagnostic;

pub const MIB: u64 = 1 << 20;
/// Files up to this size are compared by content, since two saves can share a timestamp.
const COMPARED_BY_CONTENT: u64 = MIB / 2;

/// Unsaved text from the source pane, by [`absolute`] path. It stands in for the file on disk.
pub type Drafts = Arc<BTreeMap<PathBuf, Arc<str>>>;

/// Enough of a path's state to tell whether it changed.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Stamp {
    Unreadable,
    Content(u64),
    Large(u64, Option<SystemTime>),
}

/// Every path that something was built from, missing ones too, as each then was.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs(BTreeMap<PathBuf, Stamp>);

impl Inputs {
    /// The paths, made [`absolute`].
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }
}

pub trait Source: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Source for T {}

/// An open file and its length in bytes.
pub struct Opened {
    pub source: Box<dyn Source>,
    pub length: u64,
}

#[derive(Debug, Default)]
pub struct Files {
    drafts: Drafts,
    seen: Mutex<Inputs>,
}

impl Files {
    pub fn new(drafts: Drafts) -> Self {
        Self { drafts, seen: Mutex::default() }
    }

    /// The same files, with nothing read yet.
    pub fn fresh(&self) -> Self {
        Self::new(self.drafts.clone())
    }

    pub fn inputs(&self) -> Inputs {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Counts `inputs` as read, for something that was built earlier and is used again.
    pub fn depend_on(&self, inputs: &Inputs) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        for (path, stamp) in &inputs.0 {
            // The earliest stamp is kept, so that a change between two reads is still noticed.
            seen.0.entry(path.clone()).or_insert_with(|| stamp.clone());
        }
    }

    pub fn unchanged(&self, inputs: &Inputs) -> bool {
        self.first_changed(inputs).is_none()
    }

    pub fn first_changed(&self, inputs: &Inputs) -> Option<PathBuf> {
        inputs.0.iter().find(|(path, stamp)| self.stamp(path) != **stamp).map(|(path, _)| path.clone())
    }

    /// Opens a regular file of at most `limit` bytes. Devices and pipes are refused, never waited on.
    pub fn open(&self, path: &Path, limit: u64) -> Result<Opened, Diagnostic> {
        let opened = self.open_unrecorded(path).and_then(|mut opened| {
            let stamp = stamp_of(path, &mut opened)?;
            Ok((opened, stamp))
        });
        self.record(path, opened.as_ref().map_or_else(|_| folder_stamp(path), |(_, stamp)| stamp.clone()));
        let (opened, _) = opened.map_err(|error| unreadable(path, &error))?;
        if opened.length > limit {
            let (size, limit) = (opened.length.div_ceil(MIB), limit.div_ceil(MIB));
            return Err(Diagnostic::error(format!("the file is {size} MiB; the limit is {limit} MiB")).in_file(path));
        }
        Ok(opened)
    }

    pub fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let Opened { source, length } = self.open(path, limit)?;
        let mut bytes = Vec::with_capacity(length as usize);
        source.take(limit).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        Ok(bytes)
    }

    /// The file's text with `\n` line endings and no BOM, whatever its encoding.
    pub fn read_text(&self, path: &Path, limit: u64) -> Result<String, Diagnostic> {
        Ok(Text::decode(&self.read(path, limit)?).content)
    }

    /// Whether there is a readable file at `path`. If one appears later, that counts as a change.
    pub fn is_file(&self, path: &Path) -> bool {
        self.open(path, u64::MAX).is_ok()
    }

    /// The entries of a folder, sorted; none if it cannot be read. A changed list counts as a change.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = entries(folder);
        let otherwise = || if is_folder(folder) { Stamp::Unreadable } else { self.stamp(folder) };
        self.record(folder, entries.as_deref().map_or_else(otherwise, names_stamp));
        entries.unwrap_or_default()
    }

    fn record(&self, path: &Path, stamp: Stamp) {
        self.depend_on(&Inputs(BTreeMap::from([(absolute(path), stamp)])));
    }

    fn stamp(&self, path: &Path) -> Stamp {
        match self.open_unrecorded(path).and_then(|mut opened| stamp_of(path, &mut opened)) {
            Ok(stamp) => stamp,
            Err(_) => folder_stamp(path),
        }
    }

    fn open_unrecorded(&self, path: &Path) -> io::Result<Opened> {
        fn in_memory(bytes: impl AsRef<[u8]> + Send + 'static) -> Opened {
            Opened { length: bytes.as_ref().len() as u64, source: Box::new(Cursor::new(bytes)) }
        }
        if let Some(draft) = self.drafts.get(&absolute(path)) {
            return Ok(in_memory(Arc::<[u8]>::from(draft.clone())));
        }
        if builtin::is_embedded(path) {
            return builtin::read(path).map(in_memory).ok_or_else(|| io::ErrorKind::NotFound.into());
        }
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "a device or a pipe" };
            return Err(io::Error::other(format!("it is {kind}, not a file")));
        }
        let file = fs::File::open(path)?;
        if metadata.len() > COMPARED_BY_CONTENT {
            return Ok(Opened { source: Box::new(BufReader::new(file)), length: metadata.len() });
        }
        // Read once, so that the stamp describes exactly the bytes that the caller gets.
        let mut bytes = Vec::new();
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(in_memory(bytes))
    }
}

fn stamp_of(path: &Path, opened: &mut Opened) -> io::Result<Stamp> {
    let head = opened.source.fill_buf()?;
    Ok(match head.len() as u64 == opened.length {
        true => Stamp::Content(hash(head)),
        false => Stamp::Large(opened.length, fs::metadata(path)?.modified().ok()),
    })
}

fn folder_stamp(path: &Path) -> Stamp {
    entries(path).as_deref().map_or(Stamp::Unreadable, names_stamp)
}

fn names_stamp(entries: &[PathBuf]) -> Stamp {
    Stamp::Content(hash(&entries.iter().map(|entry| entry.file_name()).collect::<Vec<_>>()))
}

fn hash<T: Hash + ?Sized>(value: &T) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn entries(folder: &Path) -> Option<Vec<PathBuf>> {
    let mut entries: Vec<_> = match builtin::is_embedded(folder) {
        true => builtin::list(folder)?,
        false => fs::read_dir(absolute(folder)).ok()?.flatten().map(|entry| folder.join(entry.file_name())).collect(),
    };
    entries.sort();
    Some(entries)
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => format!("cannot read the file: {error}"),
    };
    Diagnostic::error(message).in_file(path)
}

pub fn is_folder(path: &Path) -> bool {
    if builtin::is_embedded(path) { builtin::list(path).is_some() } else { path.is_dir() }
}

/// Whether Windows would ask another computer for it, which a stranger's file must not be able to bring about.
pub fn is_on_network(written: &str) -> bool {
    let written = written.replace('\\', "/");
    written.starts_with("//") || written.starts_with("/??/") || written.contains("://")
}

/// The folder that holds `path`; empty for a bare file name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// `path` as seen from the folder of the file `from`, with `.` and `..` resolved by name.
pub fn beside(from: &Path, path: impl AsRef<Path>) -> PathBuf {
    tidy(&folder_of(from).join(path))
}

/// One spelling for each path, to compare them by. Symlinks are not followed.
pub fn absolute(path: &Path) -> PathBuf {
    if builtin::is_embedded(path) || path.is_absolute() {
        return tidy(path);
    }
    tidy(&std::env::current_dir().unwrap_or_default().join(path))
}

/// The file's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            // Past a symlinked folder, `..` leads elsewhere than its name suggests.
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_of_content_counts() {
        let folder = tempfile::tempdir().unwrap();
        let (path, missing) = (folder.path().join("a.frag"), folder.path().join("later.glsl"));
        fs::write(&path, "one").unwrap();
        let files = Files::default();
        assert_eq!(files.read_text(&path, MIB).unwrap(), "one");
        assert!(!files.is_file(&missing));

        fs::write(&path, "one").unwrap();
        assert!(files.unchanged(&files.inputs()));
        fs::write(&path, "two").unwrap();
        assert!(!files.unchanged(&files.inputs()));
        fs::write(&path, "one").unwrap();
        fs::write(&missing, "").unwrap();
        assert!(!files.unchanged(&files.inputs()));
    }

    #[cfg(unix)]
    #[test]
    fn a_device_is_refused() {
        let error = Files::default().read(Path::new("/dev/zero"), MIB).unwrap_err();
        assert_eq!(error.to_string(), "/dev/zero: error: cannot read the file: it is a device or a pipe, not a file");
    }
}
