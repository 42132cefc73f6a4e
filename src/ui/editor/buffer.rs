//! One open file: what is on disk, what was typed, and the way from one to the other.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::files::{self, Files, MIB, Text};

const LARGEST_FILE: u64 = 4 * MIB;

/// A file as it was read.
#[derive(Default)]
struct Version {
    bytes: Vec<u8>,
    text: String,
}

impl Version {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = Files::default().read(path, LARGEST_FILE)?;
        Ok(Self { text: Text::decode(&bytes).content, bytes })
    }
}

/// What stands between the text and the file.
pub enum Problem {
    Unreadable(Diagnostic),
    /// The file changed on disk while there were unsaved edits. Neither is touched until the user has chosen.
    Conflict,
    Unencodable(files::Unencodable),
    Failed(Diagnostic),
}

pub struct Buffer {
    /// Made [`files::absolute`].
    pub path: PathBuf,
    pub text: String,
    pub problem: Option<Problem>,
    /// Text that was replaced from outside, for the undo history to take.
    pub replaced: Option<String>,
    /// The version that the edits started from.
    saved: Version,
}

impl Buffer {
    pub fn open(path: PathBuf) -> Self {
        let (saved, problem) = match Version::read(&path) {
            Ok(saved) => (saved, None),
            Err(error) => (Version::default(), Some(Problem::Unreadable(error))),
        };
        Self { path, text: saved.text.clone(), problem, replaced: None, saved }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_edited(&self) -> bool {
        self.text != self.saved.text || matches!(self.problem, Some(Problem::Conflict))
    }

    /// Follows the file, unless that would lose an edit. The text outlives a file that is gone.
    pub fn refresh(&mut self) {
        let Ok(now) = Version::read(&self.path) else { return };
        if now.text == self.text || !self.is_edited() {
            self.take(now);
        } else if now.text == self.saved.text {
            self.saved = now;
            self.problem.take_if(|problem| matches!(problem, Problem::Conflict));
        } else {
            self.problem = Some(Problem::Conflict);
        }
    }

    fn take(&mut self, version: Version) {
        if version.text != self.text {
            let old = std::mem::replace(&mut self.text, version.text.clone());
            self.replaced.get_or_insert(old);
        }
        (self.saved, self.problem) = (version, None);
    }

    /// Drops the edits.
    pub fn revert(&mut self) {
        let version = Version::read(&self.path).unwrap_or_else(|_| std::mem::take(&mut self.saved));
        self.take(version);
    }

    /// Leaves a [`Problem`] if it cannot.
    pub fn save(&mut self) {
        self.refresh();
        if self.is_edited() && !matches!(self.problem, Some(Problem::Conflict)) {
            self.overwrite();
        }
    }

    /// Saves whatever the file holds by now.
    pub fn overwrite(&mut self) {
        let now = Version::read(&self.path);
        match Text::encode_like(&now.as_ref().unwrap_or(&self.saved).bytes, &self.text) {
            Ok(bytes) => self.write(bytes),
            Err(unencodable) => self.problem = Some(Problem::Unencodable(unencodable)),
        }
        // The user has chosen, so this version is no conflict when the save is tried again.
        if let (Some(_), Ok(now)) = (&self.problem, now) {
            self.saved = now;
        }
    }

    pub fn save_as_utf8(&mut self) {
        self.refresh();
        if !matches!(self.problem, Some(Problem::Conflict)) {
            self.write(self.as_utf8());
        }
    }

    fn as_utf8(&self) -> Vec<u8> {
        let has_crlf = self.saved.bytes.contains(&b'\r');
        if has_crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() }.into_bytes()
    }

    fn write(&mut self, bytes: Vec<u8>) {
        match files::write_atomically(&self.path, &bytes) {
            Ok(()) => (self.saved, self.problem) = (Version { bytes, text: self.text.clone() }, None),
            Err(error) => self.problem = Some(Problem::Failed(error)),
        }
    }

    /// Writes the edits to a new file beside this one, which it returns, and follows the file on disk.
    pub fn keep_both(&mut self) -> Result<PathBuf, Diagnostic> {
        let extension = files::extension(&self.path);
        let named = |count: u32| self.path.with_extension(format!("mine{count}.{extension}"));
        let path = named((1..u32::MAX).find(|count| named(*count).symlink_metadata().is_err()).unwrap_or(0));
        let bytes = Text::encode_like(&self.saved.bytes, &self.text).unwrap_or_else(|_| self.as_utf8());
        files::write_new(&path, &bytes)?;
        self.revert();
        Ok(path)
    }

    /// Goes on with a copy of the file.
    pub fn move_to(&mut self, copy: PathBuf) {
        self.path = copy;
        self.refresh();
    }

    /// Why the edits are not on disk.
    pub fn failure(&self) -> Option<Diagnostic> {
        let message = match self.problem.as_ref()? {
            Problem::Unreadable(error) | Problem::Failed(error) => return Some(error.clone()),
            Problem::Conflict => "the file also changed on disk".to_owned(),
            Problem::Unencodable(unencodable) => format!("not saved: {unencodable}"),
        };
        Some(Diagnostic::error(message).in_file(&self.path))
    }
}
