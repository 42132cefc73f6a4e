//! The real window under Xvfb, watched from outside.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Child, Stdio};

use crate::support::{Folder, PROGRAM, Ran, eventually, solid};

const WIDTH: u64 = 1280;
/// `SHADELAB_SOAK=2000` gives the long form. The allocator takes about 150 rounds to settle.
const SHORT_SOAK: usize = 450;

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    program: Killed,
    _server: Killed,
    display: String,
    folder: Folder,
}

impl Desktop {
    fn start(folder: Folder, arguments: &str) -> Self {
        fs::create_dir(folder.path("screen")).unwrap();
        let mut server =
            folder.command("Xvfb", "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset -fbdir screen");
        let mut server =
            Killed(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("scripts/test installs Xvfb"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let errors = fs::File::create(folder.path("screen/stderr")).unwrap();
        let program = folder.command(PROGRAM, arguments).env("DISPLAY", &display).stderr(errors).spawn().unwrap();
        Self { program: Killed(program), _server: server, display, folder }
    }

    /// From the server's own frame buffer, an XWD file.
    fn color(&self, x: u64, y: u64) -> [u8; 3] {
        let screen = fs::File::open(self.folder.path("screen/Xvfb_screen0")).unwrap();
        let word = |at: u64| {
            let mut bytes = [0; 4];
            screen.read_exact_at(&mut bytes, at).unwrap();
            bytes
        };
        let [header, palette] = [0, 76].map(|at| u64::from(u32::from_be_bytes(word(at))));
        let [b, g, r, _] = word(header + 12 * palette + 4 * (y * WIDTH + x));
        [r, g, b]
    }

    #[track_caller]
    fn until_color(&self, color: [u8; 3]) {
        eventually(&format!("the picture is {color:?}"), || self.color(500, 200) == color);
    }

    fn xdotool(&self, arguments: &str) {
        Ran::of(self.folder.command("xdotool", arguments).env("DISPLAY", &self.display)).expect(0, "");
    }

    /// A line of the program's status, such as its memory in KiB.
    fn figure(&self, name: &str) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.program.0.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok()).unwrap()
    }
}

#[test]
fn saves_show_and_a_broken_one_keeps_the_picture() {
    let folder = Folder::new();
    folder.write("a.frag", solid([200, 10, 20]));
    let desktop = Desktop::start(folder, "a.frag --size 1280x720");
    desktop.until_color([200, 10, 20]);

    fs::rename(desktop.folder.write("a.tmp", solid([20, 200, 10])), desktop.folder.path("a.frag")).unwrap();
    desktop.until_color([20, 200, 10]);
    // The server copies a frame row by row, so a low row may lag.
    eventually("the picture reaches the bottom", || desktop.color(500, 670) == [20, 200, 10]);
    desktop.folder.write("a.frag", "\nvoid main() { gl_FragColor = nope; }");
    eventually("the error is reported", || desktop.folder.read("screen/stderr").contains("a.frag:2:30: error"));
    eventually("the error is shown under the picture", || desktop.color(500, 670) != [20, 200, 10]);
    assert_eq!(desktop.color(500, 200), [20, 200, 10]);

    desktop.folder.write("a.frag", solid([10, 20, 200]));
    eventually("the error is cleared", || desktop.color(500, 670) == [10, 20, 200]);
}

#[test]
fn a_soak_of_saves_switches_and_resizes_ends_right_and_flat() {
    let rounds = std::env::var("SHADELAB_SOAK").map_or(SHORT_SOAK, |count| count.parse().unwrap());
    let folder = Folder::new();
    folder.write("a.frag", solid([1, 1, 1]));
    folder.write("b.frag", solid([2, 2, 2]));
    folder.write("a.toml", "version = 1\nshader.fragment = 'a.frag'\n");
    folder.write("b.toml", "version = 1\nshader.fragment = 'b.frag'\n");
    let desktop = Desktop::start(folder, "a.toml --size 1280x720");
    desktop.until_color([1, 1, 1]);
    // The presets' tab, and there the rows of the two presets.
    desktop.xdotool("mousemove 40 81 click 1");
    let switch = |row: u32, color| {
        eventually("the preset is switched", || {
            desktop.xdotool(&format!("mousemove 120 {row} click 1"));
            desktop.color(500, 200) == color
        });
    };
    let soak = |rounds: std::ops::Range<usize>| {
        let mut memory = Vec::new();
        for round in rounds {
            let color = [(round % 251) as u8, (round / 251) as u8, 99];
            match round % 10 {
                2 => _ = desktop.folder.write("a.frag", "void main() { oops }"),
                4 => fs::remove_file(desktop.folder.path("a.frag")).unwrap(),
                6 => desktop.xdotool(&format!(
                    "search --name shadelab windowsize {} {}",
                    1000 + round % 280,
                    500 + round % 220
                )),
                _ => {}
            }
            desktop.folder.write("a.frag", solid(color));
            desktop.until_color(color);
            memory.push(desktop.figure("VmRSS:"));
            if round % 10 == 8 {
                switch(195, [2, 2, 2]);
                switch(143, color);
            }
        }
        memory
    };
    // Memory swings with the window's size and with antialiasing, so a leak shows as the troughs passing the peaks.
    let (early, threads) = (soak(0..rounds / 3).into_iter().max().unwrap(), desktop.figure("Threads:"));
    soak(rounds / 3..2 * rounds / 3);
    let late = soak(2 * rounds / 3..rounds);
    eventually("no thread is left over", || desktop.figure("Threads:") <= threads);
    let (least, most) = (*late.iter().min().unwrap(), late.iter().max().unwrap());
    println!("first third: up to {early} KiB; last third: {least} to {most} KiB; {threads} threads");
    assert!(least < early + 24 * 1024, "memory grew from {early} to {least} KiB");
}
