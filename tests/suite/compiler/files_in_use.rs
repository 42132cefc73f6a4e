//! Includes, caching, and which files make a program.

use super::*;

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
