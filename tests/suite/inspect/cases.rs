//! Every tool on every shader among the cases.

use std::fs;
use std::path::PathBuf;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shadelab::render::{Canvas, Passes, Shot, Surface};
use shadelab::shader::inspect::{self, Detail, Device, Mapping, Tool};

use super::{SIZE, Scene};
use crate::support;

fn cases() -> Vec<PathBuf> {
    let files = ["glsl", "scenes"].iter().flat_map(|folder| fs::read_dir(support::case(folder)).unwrap());
    let pictures = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "png"));
    let case =
        |picture: PathBuf| ["toml", "frag"].map(|e| picture.with_extension(e)).into_iter().find(|path| path.exists());
    // `tile.toml` has no model of its own.
    let cases: Vec<_> = pictures.filter(|picture| !picture.ends_with("tile.png")).filter_map(case).collect();
    assert!(cases.len() >= 40);
    cases
}

#[test]
fn the_probe_leaves_the_output_unchanged() {
    for case in cases() {
        let Scene { studio, frame } = Scene::open(&case, |_| {});
        let (mut renderer, mut canvas, passes) = (studio.lab.renderer, Canvas::default(), Passes::default());
        let plain = renderer.draw(&mut canvas, &frame, frame.picture(), &passes, &Shot::new(SIZE, Surface::Numbers));
        let plain = plain.unwrap().read_numbers(renderer.gpu()).unwrap();
        for detail in [Detail::Values, Detail::History] {
            for [x, y] in [[8, 8], [5, 11], [10, 3], [1, 1]] {
                let shot = Shot { tool: Tool::Probe(detail), ..Shot::new(SIZE, Surface::Pixel([x, y].into())) };
                renderer.run(&mut canvas, &frame, frame.picture(), &passes, &shot, None).unwrap();
                let probe = canvas.outcome(renderer.gpu()).unwrap().probe;
                let probed = probe.map_or([Surface::UNTOUCHED; 4], |probe| probe.output.into());
                let plain = plain[(y * SIZE.x + x) as usize];
                // The driver may fuse a multiplication and an addition differently once a value between them is read.
                let is_same = |(a, b): (&f32, f32)| a.to_bits() == b.to_bits() || (a - b).abs() < 1e-4;
                assert!(plain.iter().zip(probed).all(is_same), "{case:?}, {detail:?}: {plain:?} {probed:?}");
            }
        }
    }
}

#[test]
fn every_tool_gives_modules_that_direct3d_and_metal_can_take() {
    let device = Device { vertex_stage_can_write: true, is_software: true };
    for case in cases() {
        let scene = Scene::open(&case, |_| {});
        let program = scene.frame.picture().program;
        let variables = inspect::variables(program);
        for (index, variable) in variables.iter().enumerate() {
            assert_eq!(inspect::find(&variables, &variable.label), Ok(index), "{case:?}");
        }
        let all = 0..variables.len();
        let mappings = [Mapping::Raw, Mapping::Clamped, Mapping::Linear, Mapping::Signed, Mapping::Curved];
        let tools = [Tool::Plain, Tool::BadNumbers, Tool::Mute(all.clone().collect())];
        let probes = [Detail::Values, Detail::FirstNan, Detail::History].map(Tool::Probe);
        let shows = all.zip(mappings.into_iter().cycle()).map(|(index, way)| Tool::Show(index, way));
        for tool in tools.into_iter().chain(probes).chain(shows) {
            let made = inspect::instrument(program, &tool, device).unwrap();
            for module in [made.vertex, made.fragment] {
                translate(&module).unwrap_or_else(|error| panic!("{case:?}, {tool:?}: {error:?}"));
            }
        }
    }
}

fn translate(module: &naga::Module) -> Result<(), Box<dyn std::error::Error>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)?;
    let (options, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
    hlsl::Writer::new(&mut String::new(), &options, &pipeline).write(module, &info, None)?;
    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    msl::write_string(module, &info, &options, &Default::default())?;
    Ok(())
}
