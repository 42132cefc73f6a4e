//! Starts the user's own editor. The path is an argument, and no shell sees it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::files;

const VARIABLES: [&str; 2] = ["SHADELAB_EDITOR", "VISUAL"];
/// The system decides what to do with a file by its name, and a shader can include one of any name.
const SAFE_TO_OPEN: [&str; 9] = ["wgsl", "glsl", "vert", "frag", "vs", "fs", "inc", "toml", "txt"];

pub fn open(path: &Path) -> Result<(), String> {
    let chosen = VARIABLES.iter().filter_map(|name| std::env::var(name).ok()).find(|value| !value.trim().is_empty());
    let advice = |problem: String| format!("{problem}; set {} to your editor", VARIABLES[0]);
    let words =
        command_line(chosen.as_deref(), path).ok_or_else(|| advice("no editor is known for this file".into()))?;
    let started = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).spawn();
    let mut child = started.map_err(|error| advice(format!("cannot start {}: {error}", words[0].display())))?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// `chosen` is a program's path, or else a program and its options.
fn command_line(chosen: Option<&str>, path: &Path) -> Option<Vec<OsString>> {
    let program = match chosen {
        Some(chosen) if Path::new(chosen).is_file() => vec![chosen],
        Some(chosen) => chosen.split_whitespace().collect(),
        None if cfg!(target_os = "macos") => vec!["open", "-t"],
        None if !SAFE_TO_OPEN.contains(&files::extension(path).as_str()) => return None,
        None if cfg!(windows) => vec!["explorer.exe"],
        None => vec!["xdg-open"],
    };
    Some(program.into_iter().map(OsString::from).chain([path.into()]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_stays_one_argument() {
        let words = command_line(Some("code -g"), Path::new("/a b/$(c); d.frag")).unwrap();
        assert_eq!(words, ["code", "-g", "/a b/$(c); d.frag"]);
    }

    #[cfg(not(target_os = "macos"))]
    #[test]
    fn the_system_is_not_asked_to_open_a_program() {
        assert_eq!(command_line(None, Path::new("/lib/noise.bat")), None);
    }
}
