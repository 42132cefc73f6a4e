//! The window's contents without a window: real files, the real watcher and renderer, and widgets found by label.

use std::fs;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::UVec2;
use shadelab::app::{Launch, Workbench};
use shadelab::live::Wake;
use shadelab::preset::{Mode, Selection, Term, Value};
use shadelab::render::Gpu;
use shadelab::ui::theme;

use crate::support::{Folder, Studio, color_at, compiler, eventually, gpu, named, selection, solid};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];
const BLUE: [u8; 3] = [0, 0, 200];

struct Window(Harness<'static, Workbench>);

impl Window {
    fn open(selection: Selection) -> Self {
        Self::on(gpu(), selection)
    }

    fn on(gpu: Gpu, selection: Selection) -> Self {
        let launch =
            Launch { selection, tweaks: Default::default(), seconds: 0.0, samples: None, compiler: compiler() };
        let wake: Wake = Arc::new(|| ());
        let workbench = Workbench::new(&launch, launch.session(wake.clone()), gpu, FORMAT, wake);
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_context_setup(theme::install);
        let builder = builder.allow_missing_glyphs().with_accessibility_check(false);
        let mut window = Self(builder.build_ui_state(|ui, workbench| workbench.ui(ui), workbench));
        window.until("the files are loaded", |window| !window.0.state().session.is_loading());
        window
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) {
        eventually(what, || {
            self.0.step();
            holds(self)
        });
        self.0.run_steps(2);
    }

    #[track_caller]
    fn until_label(&mut self, text: &str) {
        self.until(text, |window| window.has(text));
    }

    #[track_caller]
    fn until_color(&mut self, color: [u8; 3]) {
        self.until(&format!("the picture is {color:?}"), |window| window.color() == Some(color));
    }

    fn has(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// In the middle of the picture that the window last drew.
    fn color(&mut self) -> Option<[u8; 3]> {
        let image = self.0.state().picture()?.read(self.0.state().lab.renderer.gpu()).ok()?;
        Some(color_at(&image, image.width() / 2, image.height() / 2))
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        // The last, since a preset in the list on the left may have the same name.
        self.0.get_all_by_label(label).last().unwrap().scroll_to_me();
        self.0.run_steps(4);
        self.0.get_all_by_label(label).last().unwrap().click();
        self.0.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    fn retype(&mut self, role: Role, text: &str) {
        self.0.get_by_role(role).focus();
        self.0.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.0.get_by_role(role).type_text(text);
        self.0.run_steps(2);
    }

    fn preset(&mut self) -> &mut shadelab::preset::Preset {
        &mut self.0.state_mut().session.preset
    }
}

#[test]
fn the_first_screen_switches_phong_and_undoes_it() {
    let mut window = Window::open(Selection::default());
    assert!(["Blinn-Phong", "exponent", "ambient", "intensity"].iter().all(|label| window.has(label)));
    window.click("Phong");
    assert_eq!(window.preset().uniforms["uModel"], Value::Numbers(vec![0.0]));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.preset().uniforms.contains_key("uModel"));
}

#[test]
fn a_still_scene_asks_for_no_frames_and_draws_none() {
    let folder = Folder::new();
    let mut window = Window::open(selection(&folder.write("a.frag", solid(RED))));
    window.until_label("a.frag");
    window.0.run();
    let drawings = window.0.state().lab.renderer.drawings();
    window.click("Camera and background");
    window.0.run();
    assert_eq!(window.0.state().lab.renderer.drawings(), drawings);
}

#[test]
fn a_broken_save_keeps_the_picture_and_the_settings_until_a_good_one() {
    let folder = Folder::new();
    let mut window = Window::open(selection(&folder.write("a.frag", "void main() {\n  gl_FragColor = nope;\n}")));
    window.until_label("a.frag:2:18");
    folder.write("a.frag", solid(RED));
    window.until_color(RED);
    (window.preset().camera.fov, window.0.state_mut().session.clock.moment.seconds) = (Some(12.0), 3.0);

    let endless = "precision highp float;\nvoid main() {\n  float x = gl_FragCoord.x;\n  while (x > 0.0) x += 1.0;\n  gl_FragColor = vec4(x);\n}";
    for (mistake, place) in [("\nvoid main() { oops }", "a.frag:2:"), (endless, "a.frag:4:")] {
        folder.write("a.frag", mistake);
        window.until_label(place);
        assert_eq!(window.color(), Some(RED));
    }
    folder.write("a.frag", solid(GREEN));
    window.until_color(GREEN);
    assert!(!window.has("a.frag:") && window.has("a.frag reloaded in"));
    assert_eq!((window.preset().camera.fov, window.0.state().session.clock.moment.seconds), (Some(12.0), 3.0));
    folder.write("added.frag", solid(BLUE));
    window.until_label("added.frag");
    window.click("added.frag");
    window.until_color(BLUE);
}

#[test]
fn a_folder_can_go_and_come_back_and_its_files_can_be_links() {
    let folder = Folder::new();
    let mut window = Window::open(selection(&folder.write("deep/er/a.frag", solid(RED))));
    fs::remove_dir_all(folder.path("deep")).unwrap();
    window.until_label("there is no such file");
    for color in [GREEN, BLUE] {
        folder.write("deep/er/a.frag", solid(color));
        window.until_color(color);
    }
    #[cfg(unix)]
    {
        fs::remove_file(folder.path("deep/er/a.frag")).unwrap();
        std::os::unix::fs::symlink(folder.write("elsewhere/b.frag", solid(RED)), folder.path("deep/er/a.frag"))
            .unwrap();
        window.until_color(RED);
        folder.write("elsewhere/b.frag", solid(GREEN));
        window.until_color(GREEN);
    }
}

#[test]
fn models_materials_and_textures_reload_and_a_broken_one_keeps_the_last() {
    let folder = Folder::new();
    let paint = |[r, g, b]: [u8; 3]| {
        image::RgbImage::from_pixel(2, 2, image::Rgb([r, g, b])).save(folder.path("a.png")).unwrap()
    };
    let square = "mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";
    paint(RED);
    folder.write("a.mtl", "newmtl m\nmap_Kd a.png\n");
    let shader = "precision highp float;\nuniform sampler2D uSampler;\nvarying vec2 vUv;\nvoid main() { gl_FragColor = texture2D(uSampler, vUv); }";
    let mut window = Window::open(Selection {
        paths: vec![folder.write("a.obj", square), folder.write("a.frag", shader)],
        preset: None,
    });
    window.until_color(RED);
    paint(GREEN);
    window.until_color(GREEN);
    folder.write("a.mtl", "newmtl m\nKd 0 0 1\n");
    window.until_color([0, 0, 255]);
    folder.write("a.obj", square.replace("4/1", "9/1"));
    window.until_label("a.obj:8");
    assert_eq!(window.color(), Some([0, 0, 255]));
}

#[test]
fn a_dropped_file_opens() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let (folder, mut window) = (Folder::new(), Window::open(Selection::default()));
    window.0.input_mut().dropped_files.push(Arc::new(Dropped(folder.write("a.frag", solid(GREEN)))));
    window.until_color(GREEN);
}

#[test]
fn a_click_probes_and_a_name_in_the_table_shows_it() {
    let mut window = Window::open(Selection::default());
    window.0.get_by_label("Picture").click();
    window.0.step();
    window.until_label("Pixel ");
    window.click("nDotL");
    let view = &window.preset().view;
    assert_eq!((view.mode, view.variable.name.as_deref()), (Mode::Variable, Some("nDotL")));
}

#[test]
fn a_loop_s_first_values_unfold_in_the_probe() {
    let folder = Folder::new();
    let text = "void mainImage(out vec4 O, vec2 P) { for (int i = 0; i < 11; i++) { int cube = i * i * i; } }";
    let mut window = Window::open(selection(&folder.write("a.frag", text)));
    window.0.get_by_label("Picture").click();
    window.until_label("1000");
    assert!(!window.has("343"));
    window.click("×11");
    window.until_label("343");
}

#[test]
fn typing_previews_and_saves_and_a_conflict_or_a_switch_asks() {
    let folder = Folder::new();
    folder.write("b.frag", solid(BLUE));
    let mut window = Window::open(selection(&folder.write("a.frag", solid(RED))));
    window.click("Source");
    window.retype(Role::MultilineTextInput, &solid(GREEN));
    window.until_color(GREEN);
    assert_eq!(folder.read("a.frag"), solid(RED));
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(folder.read("a.frag"), solid(GREEN));

    window.retype(Role::MultilineTextInput, &solid(RED));
    window.until_color(RED);
    folder.write("a.frag", solid([9, 9, 9]));
    window.until_label("changed on disk");
    assert_eq!((window.color(), folder.read("a.frag")), (Some(RED), solid([9, 9, 9])));

    window.0.state_mut().quit();
    window.until_label("Save your edits?");
    window.click("Cancel");
    assert!(!window.0.state().has_quit());
    window.until_label("b.frag");
    window.click("b.frag");
    window.click("Discard edits");
    window.until_color(BLUE);
}

#[test]
fn saving_keeps_comments_and_exporting_asks_before_it_replaces() {
    let folder = Folder::new();
    let path = folder.write("a.toml", "# Mine.\nversion = 1\n\n[uniforms]\nuModel = 1 # Blinn\n");
    let mut window = Window::open(selection(&path));
    window.click("Phong");
    window.click("Save");
    assert_eq!(folder.read("a.toml"), "# Mine.\nversion = 1\n\n[uniforms]\nuModel = 0 # Blinn\n");

    let target = folder.write("a.png", "old");
    window.click("Export…");
    window.retype(Role::TextInput, target.to_str().unwrap());
    window.click("Export");
    assert!(window.has("exists already") && folder.read("a.png") == "old");
    window.click("Replace");
    window.until_label("Exported");
    assert_eq!(folder.image("a.png").dimensions(), (1280, 720));
}

#[test]
fn terms_solo_and_compare_is_one_click() {
    let mut window = Window::open(Selection::default());
    window.click("Terms");
    window.click("Solo diffuse");
    assert_eq!(window.preset().view.mute, [Term::Ambient, Term::Specular]);
    window.click("Compare");
    window.click("Link exponent, 4 to 1");
    let other = |window: &mut Window| {
        window.preset().view.compare.clone().map(|it| (it.uniforms["uModel"].clone(), it.link["uExponent"]))
    };
    assert_eq!(other(&mut window), Some((Value::Numbers(vec![0.0]), 0.25)));
    window.click("Phong");
    assert_eq!(other(&mut window), Some((Value::Numbers(vec![1.0]), 4.0)));
}

#[test]
fn a_lesson_steps_glides_and_reloads() {
    let folder = Folder::new();
    let lesson = |last: &str| {
        format!(
            "version = 1\n[[step]]\ntitle = 'One'\ntext = 'First.'\n[[step]]\ntitle = 'Two'\ntext = '{last}'\nuniforms.uAmbient = 1\n"
        )
    };
    let mut window = Window::open(selection(&folder.write("a.toml", lesson("Second."))));
    assert!(window.has("First."));
    window.0.state_mut().session.go_to(1);
    let ambient = |window: &mut Window| window.0.state_mut().session.frame().unwrap().numbers("uAmbient").unwrap()[0];
    let (early, was_gliding) = (ambient(&mut window), window.0.state().session.is_gliding());
    assert_eq!(early < 1.0, was_gliding);
    window.until("the glide ends", |window| ambient(window) == 1.0);

    folder.write("a.toml", lesson("Mended.").replace("title = 'Two'", "titel = 'Two'"));
    window.until_label("a.toml:6:1");
    assert!(window.has("Second."));
    folder.write("a.toml", lesson("Mended."));
    window.until_label("Mended.");
    window.press(Modifiers::NONE, Key::ArrowLeft);
    assert!(window.has("First."));
}

#[test]
fn settings_outlive_the_device_a_tiny_window_and_a_new_scale() {
    let doomed = gpu().sibling().unwrap();
    let mut window = Window::on(doomed.clone(), named("unlit"));
    let before = window.color();
    window.preset().camera.fov = Some(20.0);
    doomed.device.destroy();
    window.until("the loss is noticed", |_| doomed.device.poll(wgpu::PollType::Poll).is_err() || doomed.is_lost());
    window.0.state_mut().move_to(gpu(), FORMAT);
    for size in [vec2(1.0, 1.0), vec2(300.0, 40.0), vec2(1280.0, 720.0)] {
        window.0.set_size(size).set_pixels_per_point(1.5).run_steps(3);
    }
    assert_eq!(window.preset().camera.fov, Some(20.0));
    let frame = window.0.state_mut().session.frame().unwrap();
    let size: UVec2 = window.0.state().picture().unwrap().size();
    let expected = Studio::new().picture(&frame, size).unwrap();
    assert!(before.is_some() && window.color() == Some(color_at(&expected, size.x / 2, size.y / 2)));
}
