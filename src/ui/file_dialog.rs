//! The system's file dialogs, which must not hold up the window.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use rfd::{AsyncFileDialog, FileHandle};

/// What to ask for.
#[derive(Clone, Copy, Debug)]
pub enum Ask<'a> {
    /// One file; any kind if there are no extensions.
    File {
        extensions: &'a [&'a str],
    },
    Files {
        extensions: &'a [&'a str],
    },
    /// The dialog itself asks before it lets an existing file be chosen.
    Save {
        suggested: &'a Path,
    },
    Folder,
}

/// At most one open dialog, and the `Purpose` that it was opened for.
pub struct FileDialog<Purpose> {
    open: Option<(Purpose, Receiver<Vec<PathBuf>>)>,
}

impl<Purpose> Default for FileDialog<Purpose> {
    fn default() -> Self {
        Self { open: None }
    }
}

impl<Purpose> FileDialog<Purpose> {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Returns at once. `context` is repainted when the user has answered.
    pub fn ask(&mut self, context: &egui::Context, title: &str, ask: Ask, purpose: Purpose) {
        if self.is_open() {
            return;
        }
        // Started on this thread, as macOS requires, and awaited on another.
        let dialog = AsyncFileDialog::new().set_title(title);
        match ask {
            Ask::File { extensions } => self.wait(context, purpose, filtered(dialog, extensions).pick_file()),
            Ask::Files { extensions } => {
                let picked = filtered(dialog, extensions).pick_files();
                self.wait(context, purpose, async { picked.await.unwrap_or_default() });
            }
            Ask::Save { suggested } => {
                let name = suggested.file_name().unwrap_or_default().to_string_lossy();
                let folder = crate::files::absolute(crate::files::folder_of(suggested));
                self.wait(context, purpose, dialog.set_directory(folder).set_file_name(name).save_file());
            }
            Ask::Folder => self.wait(context, purpose, dialog.set_can_create_directories(true).pick_folder()),
        }
    }

    /// The answer, once: at least one path. A cancelled dialog gives none.
    pub fn answer(&mut self) -> Option<(Purpose, Vec<PathBuf>)> {
        let paths = match self.open.as_ref()?.1.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.unwrap_or_default(),
        };
        self.open.take().filter(|_| !paths.is_empty()).map(|(purpose, _)| (purpose, paths))
    }

    fn wait<Picked: IntoIterator<Item = FileHandle>>(
        &mut self,
        context: &egui::Context,
        purpose: Purpose,
        picked: impl Future<Output = Picked> + Send + 'static,
    ) {
        let (context, (sender, receiver)) = (context.clone(), channel());
        self.open = Some((purpose, receiver));
        std::thread::spawn(move || {
            let paths = pollster::block_on(picked).into_iter().map(|file| file.path().to_owned()).collect();
            if sender.send(paths).is_ok() {
                context.request_repaint();
            }
        });
    }
}

fn filtered(dialog: AsyncFileDialog, extensions: &[&str]) -> AsyncFileDialog {
    // Linux matches letter case, and old exporters write .OBJ and .JPG.
    let spellings: Vec<_> = extensions.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
    if extensions.is_empty() { dialog } else { dialog.add_filter(extensions.join(", "), &spellings) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_comes_once_and_a_cancelled_dialog_gives_none() {
        for picked in [Some(PathBuf::from("a.obj")), None] {
            let (mut dialog, (choose, chosen)) = (FileDialog::default(), channel());
            dialog.wait(&egui::Context::default(), "model", async move { chosen.recv().unwrap() });
            assert_eq!((dialog.answer(), dialog.is_open()), (None, true));

            choose.send(picked.clone().map(FileHandle::from)).unwrap();
            let mut answer = None;
            while dialog.is_open() {
                answer = dialog.answer();
                std::thread::yield_now();
            }
            assert_eq!(answer, picked.map(|path| ("model", vec![path])));
        }
    }
}
