//! What each host and version supplies to a shader.

use super::*;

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
    let manual = include_str!("../../../docs/shaders.md");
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
