//! Text to modules: reflection, resources and every back end.

mod any_text;
mod conventions;
mod extremes;
mod files_in_use;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use shadelab::diagnostic::Diagnostic;
use shadelab::files::{self, Files, builtin};
use shadelab::project::Loader;
use shadelab::shader::meaning::{self, Attribute};
use shadelab::shader::{self, Compiler, Dimension, FileStage, Program, Request, SliderRange, Uniform, limits};

use crate::support::{Folder, case, color_at, compiler, selection, solid};

fn drafts(texts: &[(&str, &str)]) -> Files {
    let drafts = texts.iter().map(|&(name, text)| (files::absolute(Path::new(name)), Arc::from(text)));
    Files::new(Arc::new(drafts.collect::<BTreeMap<_, _>>()))
}

/// The first file is the fragment shader.
fn try_compile(texts: &[(&str, &str)]) -> Result<Program, Vec<Diagnostic>> {
    let vertex = texts.iter().find(|(name, _)| name.ends_with(".vert")).map(|(name, _)| name.into());
    compiler().compile(&Request { vertex, fragment: texts[0].0.into(), ..Request::default() }, &drafts(texts))
}

#[track_caller]
fn compile(texts: &[(&str, &str)]) -> Program {
    let program = try_compile(texts).unwrap_or_else(|errors| panic!("{}", errors[0]));
    assert_every_back_end_writes(&program);
    program
}

#[track_caller]
fn refusal(name: &str, text: &str) -> String {
    try_compile(&[(name, text)]).err().map_or("it compiled".to_owned(), |mut errors| errors.remove(0).message)
}

fn uniform<'a>(program: &'a Program, name: &str) -> &'a Uniform {
    program.interface.uniforms.iter().find(|uniform| uniform.name == name).unwrap()
}

fn assert_every_back_end_writes(program: &Program) {
    use naga::back::{PipelineConstants, hlsl, msl, pipeline_constants::process_overrides, spv};
    let name = program.sources[0].path.display();
    for stage in [&program.vertex, &program.fragment] {
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&stage.module).unwrap();
        let (module, info) = process_overrides(&stage.module, &info, None, &PipelineConstants::default()).unwrap();
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None);
        written.unwrap_or_else(|error| panic!("{name} as HLSL: {error}"));
        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        msl::write_string(&module, &info, &options, &Default::default())
            .unwrap_or_else(|error| panic!("{name} as Metal: {error}"));
        spv::write_vec(&module, &info, &Default::default(), None)
            .unwrap_or_else(|error| panic!("{name} as SPIR-V: {error}"));
    }
}

#[test]
fn every_case_and_shipped_shader_can_be_written_as_hlsl_and_metal() {
    let files = Files::default();
    let mut loader = Loader::new(compiler());
    for folder in [case("glsl"), case("scenes"), case("passes"), builtin::presets()] {
        let entries = walkdir::WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path());
        let is_case = |path: &PathBuf| match files::extension(path).as_str() {
            "frag" => path.with_extension("png").exists(),
            extension => extension == "toml",
        };
        let cases: Vec<_> = entries.filter(is_case).collect();
        assert!(cases.len() > 3, "{folder:?}");
        for path in cases {
            let opened = loader.open(&selection(&path), &files, |preset| Ok(preset.clone()));
            let (project, _) = opened.unwrap_or_else(|errors| panic!("{}", errors[0]));
            project.assets.programs.values().for_each(|program| assert_every_back_end_writes(program));
        }
    }
}

#[test]
fn every_kind_of_sampler_compiles() {
    let text = "#version 450
        uniform sampler1D line; uniform sampler1DArray lines; uniform sampler2DRect rectangle; uniform sampler3D volume;
        uniform sampler2DArray layers; uniform samplerCubeArray skies; uniform isampler2D whole; uniform sampler2DMS samples;
        uniform sampler2DShadow shadow; uniform samplerCubeShadow around; uniform sampler2DArrayShadow cascades;
        in vec4 vPos; out ivec2 counts; out vec4 color;
        void main() {
            color = textureOffset(line, vPos.x, 1) + textureGrad(lines, vPos.xy, 0.1, 0.2) + texture(rectangle, vPos.xy);
            color += textureProj(volume, vPos, 1.0) + texelFetch(layers, ivec3(vPos), 0) + texture(skies, vPos);
            color += texelFetch(samples, ivec2(vPos), 2) + textureGather(shadow, vPos.xy, 0.5) + texelFetch(line, 2, 0);
            color.x += textureProj(shadow, vPos) + texture(around, vPos) + texture(cascades, vPos) + textureQueryLod(volume, vPos.xyz).y;
            counts = texture(whole, vPos.xy).xy + textureSize(lines, 0) + textureSize(layers, 1).yz + textureQueryLevels(skies);
            color += interpolateAtCentroid(vPos) + dFdxFine(vPos) + float(gl_SampleID + textureSamples(samples));
        }";
    let program = compile(&[("a.frag", text)]);
    let dimensions: Vec<_> =
        program.interface.textures.iter().map(|texture| format!("{:?}", texture.dimension)).collect();
    assert_eq!(dimensions.join(" "), "D2 D2Array D2 D3 D2Array CubeArray D2 D2 D2 Cube D2Array");
}

fn middle_pixel(files: &[(&str, &str)]) -> [u8; 3] {
    let folder = Folder::new();
    let paths: Vec<_> = files.iter().map(|(name, text)| folder.write(name, text)).collect();
    let mut studio = crate::support::Studio::new();
    let frame = studio.frame(&selection(&paths[0]), |_| ());
    color_at(&studio.picture(&frame, glam::UVec2::splat(9)).unwrap(), 4, 4)
}

#[test]
fn a_shadow_sampler_compares_with_a_pass_and_blends_the_answers() {
    let preset = "version = 1\nshader.fragment = 'a.frag'\nuniforms.uMap = { pass = 'depth' }
        [[pass]]\nname = 'depth'\nfragment = 'depth.frag'\nsize = [2, 2]";
    let depth = "void main() { gl_FragColor = vec4(gl_FragCoord.x < 1.0 && gl_FragCoord.y < 1.0 ? 0.9 : 0.1); }";
    let text = "#version 300 es\nuniform highp sampler2DShadow uMap; out vec3 color;
        void main() { color = vec3(texture(uMap, vec3(0.35, 0.5, 0.5)), texture(uMap, vec3(0.5, 0.5, 0)), textureProj(uMap, vec4(0.5, 1.3, 1, 2))); }";
    assert_eq!(middle_pixel(&[("a.toml", preset), ("depth.frag", depth), ("a.frag", text)]), [102, 255, 51]);
}

#[test]
fn uniform_blocks_are_set_by_their_members_names() {
    let preset = "version = 1\nshader.fragment = 'a.frag'
        [uniforms]\nturn = [0, 0.2, 0.4, 0]\non = true\n'Light.power' = 0.5\n'Pair[1].level' = 0.4";
    let text = "#version 330
        layout(std140, row_major) uniform Loose { bool on; mat2 turn; };
        uniform Light { float power; } light;
        uniform Pair { float level; } pairs[2];
        out vec4 color;
        void main() { color = vec4(on ? turn * vec2(1) : vec2(0), 2 * light.power * pairs[1].level + pairs[0].level, 1); }";
    assert_eq!(middle_pixel(&[("a.toml", preset), ("a.frag", text)]), [102, 51, 102]);
}

#[test]
fn a_subroutine_uniform_is_a_choice() {
    let text = "#version 400\nout vec4 color; subroutine float Level(); subroutine uniform Level uLevel;
        subroutine(Level) float low() { return 0.2; } subroutine(Level) float high() { return 0.8; }
        void main() { color = vec4(uLevel()); }";
    assert_eq!(uniform(&compile(&[("a.frag", text)]), "uLevel").hints.choices, ["low", "high"]);
    let preset = "version = 1\nshader.fragment = 'a.frag'\nuniforms.uLevel = 1";
    assert_eq!(middle_pixel(&[("a.toml", preset), ("a.frag", text)]), [204; 3]);
}

#[test]
fn a_vertex_shader_with_no_inputs_draws_its_own_triangles() {
    let fragment = "@fragment fn f() -> @location(0) vec4f { return vec4(0.2); }";
    for corners in [
        "vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3)",
        "vec2f(-1, -1), vec2f(-0.5, -1), vec2f(-1, 1), vec2f(-1, 1), vec2f(-0.5, -1), vec2f(1, 1)",
    ] {
        let vertex = format!(
            "@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
                var corners = array({corners});
                return vec4(corners[i], 0, 1);
            }}"
        );
        assert_eq!(middle_pixel(&[("a.wgsl", &(vertex + fragment))]), [51; 3]);
    }
    let vertex =
        "#version 330\nvoid main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1); }";
    let preset = "version = 1\nshader = { vertex = 'a.vert', fragment = 'a.frag' }";
    assert_eq!(middle_pixel(&[("a.toml", preset), ("a.vert", vertex), ("a.frag", &solid([51; 3]))]), [51; 3]);
}

#[test]
fn more_uniform_blocks_than_a_device_has_dynamic_offsets_for_still_draw() {
    let declared: String =
        (0..9).map(|n| format!("@group(0) @binding({n}) var<uniform> u{n}: f32; // @default({n})\n")).collect();
    let sum: String = (0..9).map(|n| format!(" + u{n}")).collect();
    let text = format!(
        "{declared} @group(1) @binding(0) var<uniform> uKd: vec3f; @group(1) @binding(1) var<uniform> model: mat4x4f;
        struct Out {{ @builtin(position) clip: vec4f, @location(0) sum: f32 }}
        @vertex fn v(@location(0) p: vec3f) -> Out {{ return Out(vec4((model * vec4(p, 1)).xy, 0, 1), 0{sum}); }}
        @fragment fn f(in: Out) -> @location(0) vec4f {{ return vec4(uKd * (in.sum{sum}) / 255, 1); }}"
    );
    let preset = "version = 1\nshader.fragment = 'a.wgsl'
        [[model]]\nshape = 'cube'\ntranslation = [1.5, 0, 0]\nmaterial.diffuse = [1, 0, 0]
        [[model]]\nshape = 'cube'\nmaterial.diffuse = [0, 1, 0]";
    assert_eq!(middle_pixel(&[("a.toml", preset), ("a.wgsl", &text)]), [0, 72, 0]);
}

#[test]
fn narrow_wgsl_outputs_are_widened() {
    let text = "struct Out { @location(0) color: vec2u, @builtin(frag_depth) depth: f32 }
        @fragment fn shade() -> Out { return Out(vec2(1, 0), 0.5); }";
    compile(&[("a.wgsl", text)]);
    assert_eq!(middle_pixel(&[("a.wgsl", text)]), [255, 0, 0]);
    assert_eq!(middle_pixel(&[("a.wgsl", "@fragment fn f() -> @location(0) vec3f { return vec3(0.2); }")]), [51; 3]);
}

#[test]
fn uniforms_are_named_as_opengl_names_them() {
    let vertex = "uniform float uShared; // @range(0, 2)\nvoid main() { gl_Position = vec4(uShared); }";
    let fragment = "struct Spot { vec2 at; float sizes[2]; sampler2D map; };
        uniform float uUnused; uniform Spot uSpots[2]; uniform float uShared;
        void main() { gl_FragColor = texture2D(uSpots[1].map, uSpots[0].at) * uShared; }";
    let program = compile(&[("a.frag", fragment), ("a.vert", vertex)]);
    let described = |uniform: &Uniform| format!("{} {} {}", uniform.shape, uniform.name, uniform.used);
    let expected = [
        "float uShared true",
        "float uUnused false",
        "vec2 uSpots[0].at true",
        "float[2] uSpots[0].sizes false",
        "vec2 uSpots[1].at false",
        "float[2] uSpots[1].sizes false",
    ];
    assert_eq!(program.interface.uniforms.iter().map(described).collect::<Vec<_>>(), expected);
    assert_eq!(program.interface.textures.iter().map(|texture| &texture.name).collect::<Vec<_>>(), ["uSpots[1].map"]);
    let shared = uniform(&program, "uShared");
    assert!(shared.placements.len() == 2 && shared.hints.range.is_some());
}

#[test]
fn annotations_read_alike_in_both_languages() {
    let members = |[a, b, c]: [&str; 3]| {
        format!(
            "\n// float old;\n// How tight\n// the highlight is.\n{a} // @range(1, 512, log) @default(32) @link(4)
            {b} /* @color @default(0.5) */\n{c} // @default(Blinn-Phong) @choice(Phong, Blinn-Phong) @group(More)\n"
        )
    };
    let glsl = members(["float power;", "vec3 tint;", "int lobe;"]);
    let glsl = format!("struct S {{ {glsl} }};\nuniform S s;\nvoid main() {{ gl_FragColor = vec4(s.power); }}");
    let wgsl = members(["power: f32,", "@align(16) tint: vec3<f32>,", "lobe: i32,"]);
    let wgsl = format!(
        "struct S {{ {wgsl} }}\n@group(3) @binding(7) var<uniform> s: S;\n@fragment fn f() -> @location(0) vec4f {{ return vec4(s.power); }}"
    );
    for program in [compile(&[("a.frag", &glsl)]), compile(&[("a.wgsl", &wgsl)])] {
        let [power, tint, lobe] = ["s.power", "s.tint", "s.lobe"].map(|name| uniform(&program, name));
        assert_eq!(power.hints.tooltip.as_deref(), Some("How tight the highlight is."));
        assert_eq!(power.hints.range, Some(SliderRange { min: 1.0, max: 512.0, logarithmic: true }));
        assert_eq!(
            (power.hints.link, power.declared.as_ref().unwrap().line, power.used, tint.used),
            (Some(4.0), 5, true, false)
        );
        assert_eq!(
            [power, tint, lobe].map(|uniform| uniform.default.clone().unwrap()),
            [vec![32.0], vec![0.5; 3], vec![1.0]]
        );
        assert!(
            tint.hints.color
                && lobe.hints.choices == ["Phong", "Blinn-Phong"]
                && lobe.hints.group.as_deref() == Some("More")
        );
        assert_eq!(program.warnings, []);
    }
}

#[test]
fn a_wgsl_sampler_finds_its_texture_through_calls() {
    let text = "@group(0) @binding(0) var first: texture_2d<f32>; @group(0) @binding(0) var second: texture_2d<f32>;
        @group(0) @binding(0) var smoothly: sampler;
        fn tap(map: texture_2d<f32>) -> vec4f { return textureSample(map, smoothly, vec2f()); }
        @fragment fn f() -> @location(0) vec4f { return textureLoad(first, vec2i(), 0) + tap(second); }";
    assert_eq!(compile(&[("a.wgsl", text)]).interface.samplers[0].texture, Some(1));
}
