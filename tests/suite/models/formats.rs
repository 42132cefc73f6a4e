//! What holds for every format, and PLY and STL in particular.

use glam::{Vec4, vec4};
use proptest::prelude::*;
use proptest::sample::Index;
use shadelab::scene::shapes::Shape;

use super::*;

/// The lines of a PLY file up to its three vertices' last property, which is line 6.
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
const PLY_FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const FACET: &str = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

fn cube() -> Mesh {
    Shape::Cube.model(None).mesh
}

#[test]
fn every_format_gives_the_same_surface() {
    let mesh = Shape::Cube.model(Some(40)).mesh;
    for (name, bytes) in write::every_format(&mesh) {
        let (folder, progress) = (Folder::new().with(name, bytes), Progress::default());
        let loaded = model::load(&folder.path().join(name), &Files::default(), &progress).unwrap().mesh;
        assert_near(&positions(&loaded), &positions(&mesh));
        assert_near(&at_corners(&loaded, &loaded.normals), &at_corners(&mesh, &mesh.normals));
        assert_eq!((&loaded.parts, progress.fraction()), (&mesh.parts, 1.0));
    }
}

#[test]
fn text_formats_load_as_windows_and_old_macs_save_them() {
    for (name, bytes) in write::every_format(&cube()).filter(|(name, _)| name.starts_with("text")) {
        let (clean, text) = (load(name, &bytes).unwrap().mesh, String::from_utf8(bytes).unwrap());
        let marked = format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"));
        let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for variant in [text.replace('\n', "\r").into_bytes(), marked.into_bytes(), wide] {
            assert_eq!(load(&name.to_uppercase(), variant).unwrap().mesh, clean, "{name}");
        }
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    // An OBJ file declares no counts, so a cut between two of its lines cannot be seen.
    for (name, bytes) in write::every_format(&Shape::Plane.model(None).mesh).filter(|(name, _)| !name.ends_with("obj"))
    {
        let is_loaded = |&length: &usize| load(name, &bytes[..length]).is_ok();
        assert_eq!((0..bytes.len() - usize::from(name == "text.ply")).find(is_loaded), None, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_file_gives_a_sound_mesh_or_a_message(
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), prop::sample::select(&b"0159-./ \n#\\"[..])]), 1..4),
    ) {
        for (name, mut bytes) in write::every_format(&cube()) {
            changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
            match load(name, bytes) {
                Ok(Model { mesh, materials, .. }) => {
                    prop_assert!(positions(&mesh).iter().all(|position| position.is_finite()));
                    prop_assert!(at_corners(&mesh, &mesh.normals).iter().all(|normal| normal.is_finite() && *normal != Vec3::ZERO));
                    prop_assert!(mesh.parts.iter().all(|part| part.material < materials.len()));
                }
                Err(error) => prop_assert!(brief(&error).starts_with(name)),
            }
        }
    }
}

#[test]
fn ply_and_stl_mistakes_have_their_line() {
    let ply = |body: &str| ("a.ply", format!("{PLY}{PLY_FACE}end_header\n{body}"));
    let stl = |body: String| ("a.stl", format!("solid\n{}{body}", FACET.repeat(2000)));
    for ((name, text), expected) in [
        (ply("0 0 0\n1 x 0\n"), "a.ply:11:1: vertex 1 does not have the numbers that the header declares: x, y, z"),
        (
            ply("0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n"),
            "a.ply:13:1: vertex 3 of face 0 is out of range: the file has 3, counted from 0",
        ),
        (ply("0 0 0\n1 0 0\n"), "a.ply:11:1: the file is cut short: it has 2 of its 3 `vertex` records"),
        (("a.ply", format!("{PLY}property real w\n")), "a.ply:7:1: this is not a valid `property` line"),
        (
            ("a.ply", ply("").1.replace("face 1", "face 4000000000")),
            "a.ply: the model has more than 100 million triangles, which is the limit",
        ),
        (stl(FACET.replace("1 0 0", "1 nan 0")), "a.stl:14005:1: expected `vertex x y z`"),
        (stl(FACET.replace("endloop\n", "")), "a.stl:14007:1: expected `endloop`"),
        (stl(String::new()), "a.stl:14001:1: the file is cut short: it ends without `endsolid`"),
    ] {
        assert_eq!(brief(&load(name, text).unwrap_err()), expected);
    }
}

#[test]
fn ply_gives_colours_and_uvs_on_vertices_or_faces() {
    let colour = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let corners = |text: String| {
        load("a.ply", text).map(|model| at_corners(&model.mesh, model.mesh.colors.as_ref().unwrap())).unwrap()
    };
    let red = vec4(1.0, 0.0, 0.2, 1.0);
    let on_vertices =
        format!("{PLY}{colour}stray line\n{PLY_FACE}end_header\n0 0 0 255 0 51\n1. 0 0 0 0 0\n0 .5 0 0 0 0\n3 0 1 2\n");
    assert_eq!(corners(on_vertices), [red, Vec4::W, Vec4::W]);
    let body = "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2";
    assert_eq!(corners(format!("{PLY}{PLY_FACE}{colour}{body} 255 0 51")), [red; 3]);

    let textured = format!(
        "{PLY}comment TextureFile Skin.png\n{PLY_FACE}property list uchar float texcoord\n{body} 6 1 1 1 0 0 1"
    );
    let model = Folder::new().with("a.ply", textured).with("skin.png", png(&[[0; 4]])).load("a.ply").unwrap();
    assert_eq!(uvs(&model.mesh), [Vec2::ONE, Vec2::X, Vec2::Y]);
    assert!(model.materials[0].diffuse_map.is_some());
}

#[test]
fn a_repeated_ply_property_keeps_its_column() {
    let properties = ["nx", "ny", "nx", "u", "v"].map(|name| format!("property float {name}\n")).concat();
    let body = "0 0 0 1 1 1 0 0\n1 0 0 1 1 1 1 0\n0 1 0 1 1 1 0 1\n3 0 1 2";
    let mesh = load("a.ply", format!("{PLY}{properties}{PLY_FACE}end_header\n{body}")).unwrap().mesh;
    assert_eq!(uvs(&mesh), [Vec2::ZERO, Vec2::X, Vec2::Y]);
    assert_eq!(mesh.normals, [Vec3::Z; 3]);
}

#[test]
fn ply_strips_restart_at_a_negative_index() {
    let text = format!(
        "{PLY}element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n7 0 1 2 -1 2 1 0"
    );
    assert_eq!(areas(&load("a.ply", text).unwrap().mesh), [Vec3::Z / 2.0, Vec3::NEG_Z / 2.0]);
}

#[test]
fn stl_keeps_every_solid_in_any_letter_case() {
    let second = FACET.to_uppercase().replace("NORMAL 0 0 1", "NORMAL -1.#IND nan 0");
    let model = load("a.stl", format!("solid one\n{FACET}endsolid one\nSOLID\n{second}ENDSOLID\n")).unwrap();
    assert_eq!(areas(&model.mesh), [Vec3::Z / 2.0; 2]);
}
