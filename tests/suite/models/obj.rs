//! OBJ geometry.

use glam::{Vec3, Vec4, vec3, vec4};
use shadelab::scene::shapes::Shape;

use super::*;

fn after_vertices(text: &str) -> Result<Model, Diagnostic> {
    load("a.obj", format!("{VERTICES}{text}"))
}

#[test]
fn a_mistake_is_an_error_at_its_word() {
    for (text, expected) in [
        ("f 1 2 9\n", "a.obj:4:7: vertex 9 is out of range: the file has 3"),
        ("vn 0 0 1\nf 1//1 2//2 3//1\n", "a.obj:5:8: normal 2 is out of range: the file has 1"),
        ("f -1 -2 -4\n", "a.obj:4:9: the index is out of range: it counts back past the first vertex"),
        ("f 0 1 2\n", "a.obj:4:3: `0` is not a corner of a face"),
        ("f 1 2 3.5\n", "a.obj:4:7: `3.5` is not a corner of a face"),
        ("f 1 2 99999999999999999999\n", "a.obj:4:7: `99999999999999999999` is not a corner of a face"),
        ("v 1 two 3\nf 1 2 4\n", "a.obj:4:5: `two` is not a number"),
        ("v 1 nan 3\nf 1 2 4\n", "a.obj:4:5: `nan` is not a number"),
        ("v 1 1 -1.#IND00\nf 1 2 4\n", "a.obj:4:7: `-1.#IND00` is not a number"),
        ("v 1 1e99 3\nf 1 2 4\n", "a.obj:4:5: `1e99` is not a number"),
        ("f 1 2 3\nv 1 2\n", "a.obj:5:1: a vertex needs 3 numbers; this one has 2"),
        ("f 1 2 3\nf 1 2", "a.obj:5:1: the file ends in the middle of a face"),
        ("vn 0 0 1\nf 1//1 2//1 3/", "a.obj:5:1: the file ends in the middle of a face"),
        ("f 1 2 3\n\0\0\0\0", "a.obj:5:1: this is not the text of an OBJ file: it holds zero bytes"),
        ("", "a.obj: the model has no faces"),
        ("f 1 2\n", "a.obj:4:3: the model has no faces"),
    ] {
        assert_eq!(brief(&after_vertices(text).unwrap_err()), expected);
    }
}

#[test]
fn what_is_left_out_is_a_warning() {
    let model = after_vertices("v 1 x 3\nl 1 2\np 1\nf 1 2\n\u{feff}f 1/1 2/2 3/3\nusem").unwrap();
    assert_eq!(positions(&model.mesh), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    let expected = [
        "a.obj:5:1: lines and points are left out",
        "a.obj:7:3: faces with fewer than three corners are left out",
        "a.obj:9:1: statements that OBJ does not define are left out",
        "a.obj:4:5: `x` is not a number",
        "a.obj:8:11: faces name a texture coordinate, but the file has none",
    ];
    assert_eq!(warnings(&model), expected);
}

#[test]
fn lines_are_counted_through_a_file_of_many_blocks() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("{}f 1 2 x\n", "v 0 0 \\\n1\n".repeat(250_000)).replace('\n', ending);
        assert_eq!(brief(&load("a.obj", text).unwrap_err()), "a.obj:500001:7: `x` is not a corner of a face");
    }
}

#[test]
fn indices_reach_forward_and_back_across_blocks() {
    let padding = "# padding\n".repeat(30_000);
    let mesh = load("a.obj", format!("f 1 2 3\n{padding}{VERTICES}{padding}f -1 -2 -3\n")).unwrap().mesh;
    assert_eq!(positions(&mesh), [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Y, Vec3::X, Vec3::ZERO]);
}

#[test]
fn limits_are_stated() {
    let error = |text: String| after_vertices(&text).unwrap_err().message;
    assert_eq!(error(format!("f{}\n", " 1".repeat(10_001))), "the face has 10001 corners; the limit is 10000");
    assert_eq!(error("x".repeat(40 << 20)), "the line is longer than 16 MiB, which is the limit");
}

#[test]
fn a_concave_polygon_is_covered_once_from_any_corner_and_either_side() {
    let outline = "v 0 0 0\nv 0 2 0\nv 0 2 1\nv 0 1 1\nv 0 1 2\nv 0 0 2\n";
    for (start, side) in (0..6).flat_map(|start| [(start, 1), (start, -1)]) {
        let corners: String = (0..6_i32).map(|step| format!(" {}", (start + side * step).rem_euclid(6) + 1)).collect();
        let areas = areas(&load("a.obj", format!("{outline}f{corners}\n")).unwrap().mesh);
        assert!(areas.iter().all(|area| area.x * side as f32 >= 0.0), "f{corners}");
        assert_eq!(areas.iter().sum::<Vec3>(), vec3(3.0 * side as f32, 0.0, 0.0));
    }
}

#[test]
fn made_normals_follow_smoothing_groups_or_else_the_angle() {
    // Two faces meet at the origin: one faces +z, and the other is folded away from it.
    let normal = |degrees: f32, [first, second]: [&str; 2]| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let model = after_vertices(&format!("v {} 0 {}\n{first}\nf 1 2 3\n{second}\nf 1 3 4\n", -cos, -sin)).unwrap();
        assert!(model.made_normals);
        at_corners(&model.mesh, &model.mesh.normals)[0].angle_between(Vec3::Z).to_degrees().round()
    };
    assert_eq!(normal(30.0, ["", ""]), 15.0);
    assert_eq!(normal(90.0, ["", ""]), 0.0);
    assert_eq!(normal(90.0, ["s 1", ""]), 45.0);
    assert_eq!(normal(90.0, ["s 1", "s 2\ns 1"]), 45.0);
    assert_eq!(normal(30.0, ["s 1", "s 2"]), 0.0);
    assert_eq!(normal(30.0, ["s off", ""]), 0.0);
    assert_eq!(normal(180.0, ["s 1", ""]), 0.0);
}

#[test]
fn normals_are_made_at_any_scale_and_only_where_missing() {
    for size in ["1e-30", "1", "1e30"] {
        let model =
            load("a.obj", format!("v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nvn 1 0 0\nvn 0 0 0\nf 1//1 2//2 3\n")).unwrap();
        assert_near(&at_corners(&model.mesh, &model.mesh.normals), &[Vec3::X, Vec3::Z, Vec3::Z]);
        assert!(!model.made_normals);
    }
}

#[test]
fn vertex_colours_come_as_fractions_or_bytes() {
    for colour in ["1 0 0.2", "255 0 51", "255 0 51 255"] {
        let mesh = load("a.obj", format!("v 0 0 0\nv 1 0 0 {colour}\nv 0 1 0 1\nf 1 2 3\n")).unwrap().mesh;
        assert_eq!(mesh.colors.unwrap(), [Vec4::ONE, vec4(1.0, 0.0, 0.2, 1.0), Vec4::ONE]);
    }
}

#[test]
fn a_clean_file_loads_as_tobj_reads_it() {
    let text = write::obj(&Shape::Vase.model(None).mesh);
    let no_library = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let theirs =
        tobj::load_obj_buf(&mut text.as_slice(), &tobj::GPU_LOAD_OPTIONS, no_library).unwrap().0.remove(0).mesh;
    let ours = load("a.obj", text).unwrap().mesh;
    assert_eq!(ours.indices, theirs.indices);
    assert_eq!(bytemuck::cast_slice::<_, f32>(&ours.positions), theirs.positions);
    assert_eq!(bytemuck::cast_slice::<_, f32>(&ours.normals), theirs.normals);
    assert_eq!(bytemuck::cast_slice::<_, f32>(&ours.uvs.unwrap()), theirs.texcoords);
}
