//! Every tool on every shader among the cases.

use std::fs;
use std::path::PathBuf;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shadelab::render::{Canvas, Passes, Shot, Surface};
use shadelab::shader::inspect::{self, Device, Mapping, Tool};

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
        let mut lab = studio.lab;
        let [plain, probed] = [Tool::Plain, Tool::Probe].map(|tool| {
            let mut canvas = Canvas::default();
            [[8, 8], [5, 11], [10, 3], [1, 1]].map(|pixel| {
                let mut shot = Shot { tool: tool.clone(), ..Shot::new(SIZE, Surface::Numbers) };
                shot.settings.pixel = pixel;
                let picture = lab.renderer.draw(&mut canvas, &frame, frame.picture(), &Passes::default(), &shot);
                let output = picture.unwrap().read_pixel(lab.renderer.gpu(), pixel.into()).unwrap();
                // A probe does not clear its target.
                if output == [Surface::UNTOUCHED; 4] { [0.0; 4] } else { output }
            })
        });
        // The driver may fuse a multiplication and an addition differently once a value between them is read.
        let mut pairs = plain.as_flattened().iter().zip(probed.as_flattened());
        assert!(
            pairs.all(|(a, b)| a.to_bits() == b.to_bits() || (a - b).abs() < 1e-4),
            "{case:?}: {plain:?} {probed:?}"
        );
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
        let mappings = [Mapping::Raw, Mapping::Linear, Mapping::Signed, Mapping::Curved];
        let tools = [Tool::Plain, Tool::BadNumbers, Tool::Probe, Tool::Mute(all.clone().collect())];
        for tool in
            tools.into_iter().chain(all.zip(mappings.into_iter().cycle()).map(|(index, way)| Tool::Show(index, way)))
        {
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
