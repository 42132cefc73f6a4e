//! Text to modules: reflection, dialects, includes, limits, and every back end.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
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

#[test]
fn old_desktop_names_have_their_meanings() {
    let vertex = "#version 110\nvoid main() { gl_FrontColor = vec4(gl_NormalMatrix * gl_Normal, 1); gl_Position = ftransform(); }";
    let program = compile(&[("a.frag", "#version 110\nvoid main() { gl_FragColor = gl_Color; }"), ("a.vert", vertex)]);
    let attributes: Vec<_> = program.interface.inputs.iter().map(|input| input.attribute).collect();
    assert_eq!(attributes, [Some(Attribute::Normal), Some(Attribute::Position)]);
    assert!(
        program.interface.uniforms.len() == 2
            && program.interface.uniforms.iter().all(|uniform| uniform.meaning().is_some())
    );
}

#[test]
fn a_matrix_attribute_takes_a_location_for_each_column() {
    let vertex = "attribute mat3 aLight; attribute vec3 aPos; void main() { gl_Position = vec4(aLight * aPos, 1); }";
    let program = compile(&[("a.frag", &solid([0; 3])), ("a.vert", vertex)]);
    let inputs: Vec<_> = program.interface.inputs.iter().map(|input| (input.location, input.attribute)).collect();
    assert_eq!(inputs, [(0, None), (1, None), (2, None), (3, Some(Attribute::Position))]);
}

#[test]
fn hosts_that_take_two_versions_get_either() {
    let old_toy = "float round(float x) { return x; }\nvoid mainImage(out vec4 O, vec2 P) { O = texture2D(iChannel0, P) * round(iGlobalTime); }";
    let own_main = "uniform float iTime;\nvoid mainImage(out vec4 O, vec2 P) { O = vec4(iResolution, iTime); }
        void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }";
    assert!([old_toy, own_main].iter().all(|text| compile(&[("a.glsl", text)]).fills));
    let vertex = "varying vec2 vUv; void main() { vUv = uv; gl_Position = inverse(modelMatrix) * vec4(position, 1); }";
    let fragment = "in vec2 vUv; uniform sampler2D map; void main() { gl_FragColor = texture(map, vUv) + texture2D(map, cameraPosition.xy); }";
    assert_eq!(compile(&[("a.frag", fragment), ("a.vert", vertex)]).interface.outputs[0].name, "gl_FragColor");
}

#[test]
fn a_channel_that_is_given_a_direction_is_a_cube_map() {
    let text = "void mainImage(out vec4 O, vec2 P) { O = texture(iChannel0, P) + texture(iChannel1, P.xyy) + textureLod(iChannel3, P.xyy, 0.); }";
    let dimensions: Vec<_> =
        compile(&[("a.frag", text)]).interface.textures.iter().map(|texture| texture.dimension).collect();
    assert_eq!(dimensions, [Dimension::D2, Dimension::Cube, Dimension::Cube]);
    assert_eq!(
        refusal("a.frag", &text.replace("iChannel1, P.xyy", "iChannel1, P.x")),
        "`texture` does not take arguments of these types"
    );
}

#[test]
fn three_js_has_its_srgb_functions() {
    let vertex = "void main() { gl_Position = vec4(position, 1.0); }";
    let fragment = "void main() { gl_FragColor = linearToOutputTexel(vec4(0.001, 0.2159, 1.0, 1.0)); }";
    let preset = "version = 1\nshader = { vertex = 'a.vert', fragment = 'a.frag', fill = true }";
    assert_eq!(middle_pixel(&[("a.toml", preset), ("a.vert", vertex), ("a.frag", fragment)]), [3, 128, 255]);
}

#[test]
fn three_js_has_its_everyday_chunks_and_a_file_of_that_name_wins() {
    let vertex = "#include <common>\n#include <fog_pars_vertex>\nvoid main() {
        #include <begin_vertex>
        #include <project_vertex>
    }";
    let fragment = "#include <common>\n#include <packing>\nvoid main() {
        float depth = viewZToPerspectiveDepth(perspectiveDepthToViewZ(0.2159, 1.0, 9.0), 1.0, 9.0);
        gl_FragColor = vec4(saturate(-PI), depth, viewZToOrthographicDepth(-5.0, 1.0, 9.0) * PI2 * RECIPROCAL_PI, 1.0);
        #include <tonemapping_fragment>
        #include <colorspace_fragment>
    }";
    let preset = "version = 1\nshader = { vertex = 'a.vert', fragment = 'a.frag', fill = true }";
    let files = [("a.toml", preset), ("a.vert", vertex), ("a.frag", fragment), ("colorspace_fragment", "")];
    assert_eq!(middle_pixel(&files[..3]), [0, 128, 255]);
    assert_eq!(middle_pixel(&files), [0, 55, 255]);
    assert!(refusal("a.frag", "#include <lights_pars_begin>").starts_with("cannot include `lights_pars_begin`"));
}

#[test]
fn the_manual_lists_every_name_with_a_meaning() {
    let manual = include_str!("../../docs/shaders.md");
    let inputs = meaning::ATTRIBUTES.iter().flat_map(|(_, names)| *names).copied();
    let missing: Vec<_> =
        meaning::known_names().chain(inputs).filter(|name| !manual.contains(&format!("`{name}`"))).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn the_built_in_vertex_stage_knows_each_convention_s_varyings() {
    let names = "vec3 vFragPos,vec3 vNormal,vec2 vTextureCoord,vec4 vPositionFromLight,vec2 vUv,vec3 vViewPosition,\
        vec4 v_position,vec4 v_color,vec4 v_tangent,mat3 v_tangentToWorld,vec2 TexCoords,mat3 TBN,vec4 FragPosLightSpace";
    for declaration in names.split(',') {
        let name = declaration.split(' ').nth(1).unwrap();
        let program = compile(&[(
            "a.frag",
            &format!("varying {declaration}; void main() {{ gl_FragColor = vec4({name}[0] == {name}[1]); }}"),
        )]);
        assert!(!program.fills && program.warnings.is_empty(), "{name}");
    }
}

#[test]
fn variables_keep_their_names_and_lines_through_includes() {
    let library = "float twice(const in float x, out float rest) {\n  float sum;\n  for (int i = 0; i < 2; i++)\n    sum += x;\n  return sum;\n}";
    let text = "#include \"lib.glsl\"\nvoid main() {\n  float rest, param = twice(1.0, rest);\n  gl_FragColor = vec4(param);\n}";
    let stage = compile(&[("a.frag", text), ("lib.glsl", library)]).fragment;
    let mut found = Vec::new();
    let mut note = |name: &str, span| {
        found.extend(stage.map.locate(span).map(|at| format!("{name} {}:{}:{}", at.path.display(), at.line, at.column)))
    };
    for (_, function) in stage.module.functions.iter() {
        for (handle, local) in function.local_variables.iter() {
            note(local.name.as_deref().unwrap_or("unnamed"), function.local_variables.get_span(handle));
        }
        function
            .body
            .span_iter()
            .filter(|(statement, _)| matches!(statement, naga::Statement::Loop { .. }))
            .for_each(|(_, &span)| note("loop", span));
    }
    assert_eq!(
        found,
        ["sum lib.glsl:2:9", "i lib.glsl:3:12", "loop lib.glsl:3:3", "rest a.frag:3:9", "param a.frag:3:15"]
    );
}

#[test]
fn includes_are_taken_once_where_they_say_so_and_found_in_any_case() {
    let folder = Folder::new();
    folder.write(
        "Lib/Guarded.glsl",
        "#ifndef G\n#define G\n#include \"../once.glsl\"\nfloat g() { return o(); }\n#endif",
    );
    folder.write("once.glsl", "#pragma once\n#include \"Lib/Guarded.glsl\"\nfloat o() { return 1.0; }");
    let text = "#include \"lib\\guarded.glsl\"\n#include <once.glsl>\n#if 0\n#include \"absent\"\n#endif\nvoid main() { gl_FragColor = vec4(g()); }";
    let request = Request { fragment: folder.write("a.frag", text), ..Request::default() };
    assert_eq!(compiler().compile(&request, &Files::default()).unwrap().sources.len(), 3);
    let main =
        "#include \"b.wgsl\"\n#include \"c.wgsl\"\n@fragment fn f() -> @location(0) vec4f { return vec4(B + C); }";
    compile(&[("a.wgsl", main), ("b.wgsl", "#include \"c.wgsl\"\nconst B = C;"), ("c.wgsl", "const C = 1.0;")]);
}

#[test]
fn only_a_changed_stage_is_compiled_again_and_all_files_stay_watched() {
    let (folder, compiler) = (Folder::new(), Compiler::new(crate::support::PROGRAM.into()));
    let vertex =
        folder.write("a.vert", "varying vec2 vA, vB; void main() { gl_Position = vec4(vA = vB = vec2(1), 0, 1); }");
    let request =
        Request { vertex: Some(vertex), fragment: folder.write("a.frag", "#include \"b.glsl\""), ..Request::default() };
    let files = Files::default();
    assert!(compiler.compile(&request, &files).is_err());
    folder.write("b.glsl", "varying vec2 vB; void main() { gl_FragColor = vB.xyxy; }");
    assert!(!files.unchanged(&files.inputs()));

    let first = compiler.compile(&request, &Files::default()).unwrap();
    folder.write(
        "b.glsl",
        "varying vec2 vA; uniform sampler2D uMap; void main() { gl_FragColor = texture2D(uMap, vA); }",
    );
    let files = Files::default();
    let second = compiler.compile(&request, &files).unwrap();
    assert!(Arc::ptr_eq(&first.vertex, &second.vertex) && !Arc::ptr_eq(&first.fragment, &second.fragment));
    assert_eq!(files.inputs().paths().count(), 3);
}

#[test]
fn wgsl_needs_no_glslang_and_a_lost_one_is_a_message() {
    let files = drafts(&[("a.wgsl", "@fragment fn f() -> @location(0) vec4f { return vec4f(); }"), ("a.frag", "")]);
    let compile = |program: &str, name: &str| {
        Compiler::new(program.into()).compile(&Request { fragment: name.into(), ..Request::default() }, &files)
    };
    assert!(compile("no such program", "a.wgsl").is_ok());
    assert!(compile("no such program", "a.frag").unwrap_err()[0].message.starts_with("cannot start the GLSL compiler"));
    // This test's own program does not know the argument, and exits at once.
    let quitter = std::env::current_exe().unwrap();
    assert_eq!(
        compile(quitter.to_str().unwrap(), "a.frag").unwrap_err()[0].message,
        "the GLSL compiler crashed on this shader"
    );
}

#[test]
fn stages_are_told_and_paired() {
    let (vertex, fragment) =
        ("varying vec2 vA; void main() { gl_Position = vec4(0); }", "varying vec2 vA; void main() {}");
    let texts = [
        ("1.colors.vs", vertex),
        ("1.colors.fs", fragment),
        ("phongVertex.glsl", vertex),
        ("phongFragment.glsl", fragment),
        ("world.glsl", "out Block { vec3 p; } block; void main() { gl_Position = vec4(0); }"),
        ("vertigo.glsl", "in Block { vec3 p; } inputs; void main() {}"),
        ("sky.frag", "void main() {}"),
        ("vertex_tools.glsl", "// void main()\nfloat f() { return 1.0; }"),
    ];
    let (files, paths) = (drafts(&texts), texts.map(|(name, _)| PathBuf::from(name)));
    let pairs: Vec<_> =
        shader::pair_stages(&paths, &files).into_iter().map(|request| (request.vertex, request.fragment)).collect();
    let pair =
        |vertex: Option<usize>, fragment: usize| (vertex.map(|index| paths[index].clone()), paths[fragment].clone());
    assert_eq!(pairs, [pair(Some(0), 1), pair(Some(2), 3), pair(Some(4), 5), pair(None, 6)]);
    assert_eq!(
        [&paths[7], Path::new("a.obj")].map(|path| shader::stage_of(path, &files)),
        [Some(FileStage::Library), None]
    );
}

fn doubling(first: &str, next: impl Fn(usize) -> String) -> String {
    std::iter::once(first.to_owned()).chain((1..=40).map(next)).collect::<Vec<_>>().join("\n")
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let main = |body: String| format!("void main() {{ float x = gl_FragCoord.x; {body} gl_FragColor = vec4(x); }}");
    let macros = doubling("#define M0 x", |n| format!("#define M{n} M{0} M{0}", n - 1)) + "\nM40";
    let calls = doubling("float f0(float x) { return x; }", |n| {
        format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}", n - 1)
    });
    let structs = doubling("struct S0 { float a; };", |n| format!("struct S{n} {{ S{0} a; S{0} b; }};", n - 1));
    let deep = "the code is nested more than 256 deep";
    let cases = [
        (macros, "macros and includes expand to more than 4000000 tokens"),
        (calls + &main("x = f40(x);".into()), "with its calls written out, this has more than 10000000 operations"),
        (
            structs.replace("S1 a; S1 b;", "S1 a[90000]; S1 b[90000];").lines().take(3).collect::<String>()
                + &main("S2 s;".into()),
            "this variable is larger than 1 MiB",
        ),
        (main(format!("x = {}x;", "(".repeat(100_000))), deep),
        (main("if (x > 0.0) ".repeat(300) + "x++;"), deep),
        (main("if (x > 0.0) x++; else ".repeat(300) + "x--;"), deep),
        (format!("#if {}1", "!".repeat(100_000)), deep),
        (format!("#define F(x) x\n{}{}", "F(".repeat(300), ")".repeat(300)), deep),
        (main(format!("x = x{};", " + x".repeat(100_000))), "the expression chains more than 1000 operations"),
        (
            "uniform vec4 u[5000];".to_owned() + &main("x = u[0].x;".into()),
            "the stage's uniforms hold more than 4096 vectors",
        ),
        (
            "uniform sampler2D u[999];".to_owned() + &main("x = texture2D(u[0], vec2(0)).x;".into()),
            "the stage has more than 128 samplers",
        ),
        (" ".repeat(limits::SOURCE_BYTES as usize + 1), "the file is 9 MiB; the limit is 8 MiB"),
    ];
    cases.iter().for_each(|(text, message)| assert_eq!(refusal("a.frag", text), *message));
    assert_eq!(refusal("a.wgsl", &format!("fn f() {{ if true {{}} {} }}", "else if true {} ".repeat(100_000))), deep);
    assert!(refusal("a.wgsl", &format!("fn f(x: f32) {{ _ = x{}; }}", " + x".repeat(100_000))).contains("chains"));
    assert!(refusal("a.wgsl", &format!("fn f(x: vec2f) {{ _ = x{}; }}", ".xy".repeat(100_000))).contains("chains"));
    let nested: String = (1..300).map(|n| format!("struct S{n} {{ a: S{} }}", n - 1)).collect();
    assert_eq!(refusal("a.wgsl", &(nested + "struct S0 { a: f32 }")), deep);
}

#[test]
fn the_deepest_shader_allowed_draws() {
    let sum = format!("x = x{};", " + x".repeat(limits::CHAIN - 1));
    let chain = "if (x < 0.0) x++; else ".repeat(limits::NESTING - 2);
    let text = format!("void main() {{ float x = gl_FragCoord.x; {chain} {sum} gl_FragColor = vec4(x / 22500.0); }}");
    limits::with_deep_stack(|| drop(compile(&[("a.frag", &text)]))).unwrap();
    assert_eq!(middle_pixel(&[("a.frag", &text)]), [51; 3]);
}

fn assert_module_or_message(name: &str, text: &str) {
    match try_compile(&[(name, text), ("b", "float b;")]) {
        Ok(program) => assert_every_back_end_writes(&program),
        Err(errors) => {
            let is_ours = errors[0].message.contains("crashed") || errors[0].message.contains("fault in shadelab");
            assert!(errors[0].path().is_some() && !is_ours, "{}", errors[0]);
        }
    }
}

fn samples() -> Vec<String> {
    let files = Files::default();
    let paths = [files.list(&case("glsl")), files.list(&case("scenes"))].concat();
    let is_shader = |path: &&PathBuf| ["frag", "wgsl"].contains(&files::extension(path).as_str());
    paths.iter().filter(is_shader).map(|path| files.read_text(path, files::MIB).unwrap()).collect()
}

const PIECES: &str = "\n#define |\n#if |\n#else\n|\n#endif\n|\n#include \"b\"\n|\n#version 400\n|##|\\\n|/*|*/|// |@range(|@default(|@choice(|\
    (|)|{|}|[|]|;|,|=|?|:|.|\n| a | b |1|1.0|defined | struct | uniform | out | float | vec2 | for | subroutine | void main()|；|\"|\0";

fn piece() -> impl Strategy<Value = &'static str> {
    prop::sample::select(PIECES.split('|').collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_a_module_or_a_message(pieces in prop::collection::vec(piece(), 0..40), noise in "\\PC{0,8}") {
        for name in ["a.frag", "a.wgsl"] {
            assert_module_or_message(name, &pieces.concat());
            assert_module_or_message(name, &format!("uniform vec2 a; // {}{noise}\nvoid main() {{ gl_FragColor = a.xyxy; }}", pieces.concat()));
        }
    }

    #[test]
    fn so_does_a_shader_half_way_through_an_edit(text in prop::sample::select(samples()), at in 0.0..1.0, cut in 0..12usize, typed in piece()) {
        let start = text.floor_char_boundary((at * text.len() as f64) as usize);
        let rest = &text[text.floor_char_boundary(start + cut)..];
        let name = if text.contains("@fragment") { "a.wgsl" } else { "a.frag" };
        [[typed, rest], ["", rest], ["", ""]].iter().for_each(|end| assert_module_or_message(name, &(text[..start].to_owned() + &end.concat())));
    }

    #[test]
    fn comments_and_blank_lines_move_an_error_exactly(before in prop::collection::vec("(// \\PC{0,9}[a-z]|/\\* [一-龥]{0,4} \\*/|)\n", 0..9)) {
        let errors = try_compile(&[("a.frag", &(before.concat() + "void mainImage(out vec4 O, vec2 P) { O = nope; }"))]).unwrap_err();
        let at = errors[0].location().unwrap();
        prop_assert_eq!((at.line as usize, at.column), (before.len() + 1, 42));
    }
}
