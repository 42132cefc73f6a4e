//! MTL files and their textures.

use glam::{vec2, vec3};
use shadelab::scene::{Material, Wrap};

use super::*;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A triangle whose material `m` has these statements, from line 2 of `a.mtl`.
fn triangle(statements: impl AsRef<[u8]>) -> Folder {
    let obj = format!("mtllib a.mtl\n{VERTICES}vt 0 0\nvt 1 0\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3\n");
    Folder::new().with("a.obj", obj).with("a.mtl", [b"newmtl m\n", statements.as_ref()].concat())
}

fn material(folder: Folder) -> Material {
    folder.load("a.obj").unwrap().materials.remove(0)
}

#[test]
fn values_stay_as_written() {
    let given = material(triangle(
        "KD 0.1 0.2 2 # note\nKs 0\nKe spectral lamp.rfl\nNs 900\nTr 0.25\nPm 1\nillum 2.0\nmap_Ks\n",
    ));
    assert_eq!((given.diffuse, given.specular, given.emissive), (vec3(0.1, 0.2, 2.0), Vec3::ZERO, Vec3::ZERO));
    assert_eq!((given.shininess, given.opacity, given.metallic), (900.0, 0.75, 1.0));
    assert!(given.specular_map.is_none());
}

#[test]
fn a_wrong_value_is_an_error_in_the_library() {
    let error = |text| brief(&triangle(text).load("a.obj").unwrap_err());
    assert_eq!(error("\nKd 1 red 1\n"), "a.mtl:3:6: `red` is not a number");
    assert_eq!(error("Kd 1 1"), "a.mtl:2:1: `Kd` has 2 of its 3 numbers");
}

#[test]
fn a_texture_is_found_however_its_path_is_written() {
    let cases: [(&[u8], &str); 13] = [
        (br".\Maps\\WALL.PNG", "maps/wall.png"),
        (br"C:\Users\me\scene\maps\wall.png", "maps/wall.png"),
        (br"\\server\share\wall.png", "wall.png"),
        (b"/home/me/wall.png # note", "wall.png"),
        (b"../../gone/wall.png", "Textures/wall.png"),
        (b"\"old  wall.png\"", "old  wall.png"),
        (b"-s 1 1 -blendu on 1 wall #2.png", "1 wall #2.png"),
        (b"-o 0 0 0 2 wall.png -bm 2", "2 wall.png"),
        (b"wall.png #note", "wall.png"),
        (b"wall.dds", "wall.png"),
        (b"\xcc\xf9\xcd\xbc.png", "贴图.png"),
        (b"fa\xe7ade.png", "façade.png"),
        (b"\x94\xaf.png", "髪.png"),
    ];
    for (written, actual) in cases {
        let folder = triangle([b"map_Kd ", written].concat()).with(actual, png(&[WHITE]));
        let model = folder.load("a.obj").unwrap();
        let Some(Map { source: ImageSource::File(found), .. }) = &model.materials[0].diffuse_map else {
            panic!("{actual}: {:?}", warnings(&model))
        };
        assert_eq!(found.canonicalize().unwrap(), folder.path().join(actual).canonicalize().unwrap());
    }
}

#[test]
fn a_missing_texture_is_named_and_awaited() {
    let (folder, files) = (
        triangle("Kd 0 0 0\nmap_Kd maps\\Wall.png\n").with("maps", "a file").with("tex/wall.png/a", "in a folder"),
        Files::default(),
    );
    let model = model::load(&folder.path().join("a.obj"), &files, &Progress::default()).unwrap();
    assert_eq!(warnings(&model), ["a.mtl:3:8: the texture `maps\\Wall.png` is missing, so it is left out"]);
    assert_eq!(model.materials[0].diffuse, Material::default().diffuse);
    assert!(files.unchanged(&files.inputs()));
    let _folder = folder.with("wall.png", png(&[WHITE]));
    assert!(!files.unchanged(&files.inputs()));
}

#[test]
fn a_missing_library_leaves_a_material_with_a_highlight() {
    let model = load("a.obj", format!("{VERTICES}mtllib gone.mtl\nusemtl m\nf 1 2 3\n")).unwrap();
    assert_eq!(
        warnings(&model),
        ["a.obj:4:8: the material library `gone.mtl` is missing, so its materials are plain grey"]
    );
    assert!(model.materials[0].specular.min_element() > 0.0);
}

#[test]
fn a_library_renamed_with_its_model_is_used() {
    let folder = triangle("Kd 0 1 0").with("a.obj", format!("mtllib old.mtl\n{VERTICES}usemtl m\nf 1 2 3\n"));
    let model = folder.load("a.obj").unwrap();
    assert_eq!(warnings(&model), ["a.obj:1:8: the material library `old.mtl` is missing, so `a.mtl` is used"]);
    assert_eq!(model.materials[0].diffuse, Vec3::Y);
}

#[test]
fn materials_come_from_several_libraries_with_one_part_each() {
    let faces = "usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 3 2 1\nusemtl Material #1\nf 2 3 1\n";
    let model = Folder::new()
        .with("a.obj", format!("{VERTICES}{faces}mtllib my one.mtl sub\\TWO.mtl\n"))
        .with("my one.mtl", "newmtl Material #1\nKd 1 0 0")
        .with("sub/two.mtl", "newmtl Material #2\nKd 0 1 0")
        .load("a.obj")
        .unwrap();
    let parts: Vec<_> =
        model.mesh.parts.iter().map(|part| (part.indices.clone(), model.materials[part.material].diffuse)).collect();
    assert_eq!(parts, [(0..6, Vec3::X), (6..9, Vec3::Y)]);
    assert_eq!(areas(&model.mesh).iter().map(|area| area.z).collect::<Vec<_>>(), [0.5, 0.5, -0.5]);
}

#[test]
fn scale_and_offset_move_only_their_own_materials_uvs() {
    let folder = triangle("map_Kd -s 2 3 -o 0.5 -clamp on a.png\nnewmtl plain\n").with("a.png", png(&[WHITE]));
    let obj = std::fs::read_to_string(folder.path().join("a.obj")).unwrap() + "usemtl plain\nf 1/1 2/2 3/3\n";
    let model = folder.with("a.obj", obj).load("a.obj").unwrap();
    assert_eq!(uvs(&model.mesh), [vec2(0.5, 0.0), vec2(2.5, 0.0), vec2(0.5, 3.0), Vec2::ZERO, Vec2::X, Vec2::Y]);
    assert_eq!(model.materials[0].diffuse_map.as_ref().unwrap().wrap, [Wrap::Clamp; 2]);
}

#[test]
fn a_bump_map_may_hold_normals_or_heights() {
    let bumped = |row: &[[u8; 4]]| material(triangle("map_Bump -bm 0.5 a.png").with("a.png", png(row)));
    let normals = [[128, 128, 255, 255], [200, 128, 230, 255], BLACK];
    assert_eq!(texels(&bumped(&normals).normal_map), normals);

    let step = bumped(&[[BLACK; 256], [WHITE; 256]].concat());
    assert_eq!(step.bump_scale, 0.5);
    // The surface rises by 2 texels per texel toward +u, so the normal leans toward -u: (-2, 0, 1) / √5.
    assert_eq!([100, 256].map(|at| texels(&step.normal_map)[at]), [[128, 128, 255, 255], [13, 128, 185, 255]]);
}

#[test]
fn an_alpha_map_is_the_alpha_or_else_the_grey() {
    for row in [[WHITE, BLACK], [BLACK, [255, 255, 255, 0]]] {
        assert_eq!(texels(&material(triangle("map_d a.png").with("a.png", png(&row))).alpha_map), [[255; 4], [0; 4]]);
    }
}
