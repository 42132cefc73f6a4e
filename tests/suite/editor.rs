//! The source pane, driven through its labels.

use std::fs;
use std::path::PathBuf;

use egui::{Key, Modifiers, Pos2, accesskit::Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use shadelab::diagnostic::{Diagnostic, Location};
use shadelab::files::{Files, MIB, builtin};
use shadelab::shader::inspect::Variable;
use shadelab::shader::{Scalar, Shape};
use shadelab::ui::editor::{Editor, Event, Input, Unsaved};
use tempfile::TempDir;

#[derive(Default)]
struct State {
    editor: Editor,
    paths: Vec<PathBuf>,
    diagnostics: Vec<Diagnostic>,
    variables: Vec<Variable>,
    events: Vec<Event>,
}

struct Pane {
    ui: Harness<'static, State>,
    folder: TempDir,
    path: PathBuf,
}

impl Pane {
    fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lit.frag");
        fs::write(&path, bytes).unwrap();
        let show = |ui: &mut egui::Ui, State { editor, paths, diagnostics, variables, events }: &mut State| {
            events.extend(editor.show(ui, Input { paths, diagnostics, variables, ..Input::default() }));
        };
        let state = State { paths: vec![path.clone()], ..State::default() };
        let ui = Harness::builder().with_size([760.0, 260.0]).allow_missing_glyphs().build_ui_state(show, state);
        Self { ui, folder, path }
    }

    fn editor(&mut self) -> &mut Editor {
        &mut self.ui.state_mut().editor
    }

    fn settle(&mut self) {
        self.ui.run_steps(3);
    }

    fn text(&self) -> String {
        self.ui.get_by_label("Source").value().unwrap()
    }

    fn on_disk(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }

    /// At the cursor, which starts at the end.
    fn type_text(&mut self, text: &str) {
        self.ui.get_by_label("Source").focus();
        self.settle();
        self.ui.get_by_label("Source").type_text(text);
        self.settle();
    }

    fn command(&mut self, key: Key) {
        self.ui.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    fn click(&mut self, label: &str) {
        self.ui.get_by_label(label).click();
        self.settle();
    }

    /// A point on the first character of the text.
    fn first_character(&self) -> Pos2 {
        self.ui.get_by_label("Source").rect().min + vec2(6.0, 8.0)
    }

    fn drag_with_command(&mut self, from: Pos2, by: &[f32]) {
        let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::COMMAND);
        let at = |x: &f32| from + vec2(*x, 0.0);
        let press = |pos, pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        self.ui.event(egui::Event::ModifiersChanged(modifiers));
        let moves = by.iter().map(|x| egui::Event::PointerMoved(at(x)));
        let release = press(by.last().map_or(from, at), false);
        for event in [egui::Event::PointerMoved(from), press(from, true)].into_iter().chain(moves).chain([release]) {
            self.ui.event(event);
            self.ui.step();
        }
        self.settle();
    }

    fn in_conflict() -> Self {
        let mut pane = Self::with("old");
        pane.type_text(" mine");
        fs::write(&pane.path, "theirs").unwrap();
        // Saving must notice by itself, even if no watcher did.
        pane.command(Key::S);
        assert_eq!((pane.text().as_str(), &pane.on_disk()[..]), ("old mine", &b"theirs"[..]));
        assert!(matches!(pane.editor().save_all(), Err(Unsaved::Failed(_))));
        pane
    }
}

#[test]
fn typing_makes_a_draft_and_saving_keeps_the_encoding_and_endings() {
    let gbk = |text| encoding_rs::GBK.encode(text).0.into_owned();
    let mut pane = Pane::with(gbk("// 法线方向\r\n  a;"));
    pane.type_text(" b;");
    pane.ui.key_press(Key::Enter);
    pane.type_text("// 光");
    assert_eq!(pane.ui.state().events.last(), Some(&Event::DraftsChanged));
    let drafted = Files::new(pane.editor().drafts()).read_text(&pane.path, MIB).unwrap();
    assert_eq!(drafted, "// 法线方向\n  a; b;\n  // 光");
    assert_eq!(pane.on_disk(), gbk("// 法线方向\r\n  a;"));

    pane.command(Key::S);
    assert_eq!(pane.on_disk(), gbk("// 法线方向\r\n  a; b;\r\n  // 光"));
    assert!(pane.editor().drafts().is_empty());

    pane.type_text("🙂");
    pane.click("Save");
    assert!(pane.editor().has_unsaved());
    pane.click("Save as UTF-8");
    assert_eq!(pane.on_disk(), "// 法线方向\r\n  a; b;\r\n  // 光🙂".as_bytes());
}

#[test]
fn an_unedited_file_follows_the_disk_and_outlives_its_deletion() {
    let mut pane = Pane::with("old");
    fs::write(&pane.path, "new").unwrap();
    pane.editor().files_changed();
    fs::remove_file(&pane.path).unwrap();
    pane.editor().files_changed();
    pane.type_text("er");
    pane.click("Save");
    assert_eq!(pane.on_disk(), b"newer");
}

#[test]
fn a_conflict_can_keep_both() {
    let mut pane = Pane::in_conflict();
    pane.click("Keep both");
    assert_eq!(fs::read(pane.folder.path().join("lit.mine1.frag")).unwrap(), b"old mine");
    assert_eq!((pane.text().as_str(), &pane.on_disk()[..]), ("theirs", &b"theirs"[..]));
}

#[test]
fn a_conflict_can_keep_mine() {
    let mut pane = Pane::in_conflict();
    pane.click("Keep mine");
    assert_eq!(pane.on_disk(), b"old mine");
    assert!(!pane.editor().has_unsaved());
}

#[test]
fn taking_the_file_can_be_undone() {
    let mut pane = Pane::in_conflict();
    pane.click("Take the file's");
    assert_eq!(pane.text(), "theirs");
    pane.type_text("");
    pane.command(Key::Z);
    assert_eq!(pane.text(), "old mine");
}

#[test]
fn edits_survive_a_failed_save_and_a_shader_that_drops_the_file() {
    let mut pane = Pane::with("old");
    pane.type_text("!");
    fs::remove_dir_all(pane.folder.path()).unwrap();
    pane.ui.state_mut().paths.clear();
    pane.command(Key::S);
    pane.ui.get_by_label_contains("cannot write the file");
    assert_eq!(pane.text(), "old!");
}

#[test]
fn a_built_in_is_saved_only_as_a_copy() {
    let (mut pane, original) = (Pane::with(""), builtin::shaders().join("lighting.frag"));
    let shipped = || Files::default().read_text(&original, MIB).unwrap();
    let before = shipped();
    pane.ui.state_mut().paths = vec![original.clone()];
    pane.settle();
    pane.type_text("// mine");
    pane.command(Key::S);
    assert_eq!(pane.ui.state().events.last(), Some(&Event::WantsCopy));

    fs::write(&pane.path, &before).unwrap();
    let copies = [(original.clone(), pane.path.clone())];
    assert_eq!(pane.editor().moved(&copies), Ok(()));
    assert_eq!((pane.on_disk(), shipped()), (format!("{before}// mine").into_bytes(), before));
}

#[test]
fn an_error_and_a_search_lead_to_their_place() {
    let text = format!("{}/* 法 */ nromal;\nLight; light;", "\n".repeat(3000));
    let mut pane = Pane::with(&text);
    let at = text.find("nromal").unwrap();
    let error = Diagnostic::error("unknown name").at(Location::in_text(&pane.path, &text, at..at + 6));
    pane.ui.state_mut().diagnostics.push(error);
    pane.settle();
    pane.click("1 error");
    pane.type_text("normal");

    pane.command(Key::F);
    pane.ui.get_by_role_and_label(Role::TextInput, "Find text").type_text("LIGHT");
    pane.ui.key_press(Key::Enter);
    pane.settle();
    pane.ui.get_by_label("2 of 2");
    pane.ui.key_press(Key::Escape);
    pane.settle();
    pane.type_text("lamp");
    assert_eq!(pane.text().trim_start(), "/* 法 */ normal;\nLight; lamp;");
}

#[test]
fn dragging_a_number_changes_it_and_undo_restores_it() {
    let mut pane = Pane::with("0.5 * x");
    pane.drag_with_command(pane.first_character(), &[10.0, 20.0, 30.0]);
    assert_eq!(pane.text(), "0.80 * x");
    pane.command(Key::Z);
    assert_eq!(pane.text(), "0.5 * x");
}

#[test]
fn a_command_click_picks_a_variable() {
    let mut pane = Pane::with("glow = 1.0;");
    let shape = Shape { scalar: Scalar::Float, rows: 1, columns: 1, length: None };
    let (name, label) = ("glow".to_owned(), "glow".to_owned());
    pane.ui.state_mut().variables.push(Variable { name, function: None, in_main: false, declared: None, shape, label });
    pane.drag_with_command(pane.first_character(), &[]);
    assert_eq!(pane.ui.state().events, [Event::VariableClicked("glow".into())]);
}
