//! glTF scenes and materials.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use base64::Engine;
use glam::vec3;
use serde_json::{Value, json};
use shadelab::scene::Wrap;

use super::*;

/// A document under construction: at first, one triangle facing +z.
struct Scene {
    json: Value,
    buffer: Vec<u8>,
}

impl Scene {
    fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [], "bufferViews": [],
        });
        Self { json, buffer: Vec::new() }.floats("VEC3", &[Vec3::ZERO, Vec3::X, Vec3::Y])
    }

    /// Adds an accessor with a view of its own; both get the next index.
    fn accessor<T: bytemuck::Pod>(mut self, kind: &str, component: u32, items: &[T]) -> Self {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let accessor =
            json!({"bufferView": views.len(), "count": items.len(), "type": kind, "componentType": component});
        views.push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(items)}));
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.buffer.extend(bytemuck::cast_slice::<T, u8>(items));
        self
    }

    fn floats<T: bytemuck::Pod>(self, kind: &str, items: &[T]) -> Self {
        self.accessor(kind, 5126, items)
    }

    fn set(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value;
        self
    }

    fn primitive(self, key: &str, value: Value) -> Self {
        self.set(&format!("/meshes/0/primitives/0/{key}"), value)
    }

    fn load(self) -> Result<Model, Diagnostic> {
        let Self { json, buffer } = self.set("/buffers", json!([{"byteLength": 1}]));
        load("a.gltf", write::with_data_uri((json, buffer)))
    }

    fn mesh(self) -> Mesh {
        self.load().unwrap().mesh
    }
}

#[test]
fn nodes_apply_scale_rotation_translation_and_then_their_parents() {
    let child = json!({"mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2], "translation": [0, 0, 1]});
    let parent = json!({"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 5, 0, 0, 1]});
    let mesh = Scene::new().set("/nodes", json!([parent, child, {"mesh": 0, "name": "not in the scene"}])).mesh();
    assert_near(&positions(&mesh), &[vec3(5.0, 0.0, 3.0), vec3(5.0, 2.0, 3.0), vec3(4.0, 0.0, 3.0)]);
}

#[test]
fn a_mirrored_and_stretched_node_keeps_its_front_and_its_normals() {
    let scene = Scene::new().floats("VEC3", &[vec3(0.6, 0.0, 0.8); 3]).primitive("attributes/NORMAL", json!(1));
    let mesh = scene.set("/nodes/0/scale", json!([-2, 1, 1])).mesh();
    assert_eq!(areas(&mesh), [Vec3::Z]);
    assert_near(&mesh.normals, &[vec3(-0.3, 0.0, 0.8).normalize(); 3]);
}

#[test]
fn strips_and_fans_wind_one_way() {
    for (mode, order) in [(5, [0_u8, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let square = Scene::new()
            .floats("VEC3", &[Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y])
            .accessor("SCALAR", 5121, &order);
        let mesh = square
            .set("/meshes/0/primitives", json!([{"attributes": {"POSITION": 1}, "indices": 2, "mode": mode}]))
            .mesh();
        assert_eq!(areas(&mesh), [Vec3::Z / 2.0; 2]);
    }
}

#[test]
fn accessors_may_be_sparse_strided_or_quantised() {
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 2}});
    let scene = Scene::new().accessor("SCALAR", 5123, &[2_u16]).floats("VEC3", &[Vec3::Z]);
    assert_eq!(positions(&scene.set("/accessors/0/sparse", sparse).mesh()), [Vec3::ZERO, Vec3::X, Vec3::Z]);

    let scene = Scene::new().accessor("VEC3", 5120, &[[0_i8, 0, 0, 9], [127, 0, 0, 9], [0, -128, 0, 9]]);
    let scene = scene.set("/bufferViews/1/byteStride", json!(4)).set("/accessors/1/normalized", json!(true));
    assert_eq!(positions(&scene.primitive("attributes/POSITION", json!(1)).mesh()), [Vec3::ZERO, Vec3::X, Vec3::NEG_Y]);
}

#[test]
fn morph_weights_and_skins_give_the_pose() {
    let scene = Scene::new()
        .floats("VEC3", &[Vec3::Z; 3])
        .accessor("VEC4", 5121, &[[0_u8; 4]; 3])
        .floats("VEC4", &[glam::Vec4::X; 3]);
    let primitive = json!({"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "targets": [{"POSITION": 1}]});
    // A skinned mesh follows its joints, not its own node.
    let nodes = json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [2, 0, 0]}]);
    let scene = scene
        .set("/meshes", json!([{"primitives": [primitive], "weights": [0.5]}]))
        .set("/skins", json!([{"joints": [1]}]));
    assert_eq!(positions(&scene.set("/nodes", nodes).mesh())[0], vec3(2.0, 0.0, 0.5));
}

fn textured(material: Value, uri: &str) -> Model {
    let scene =
        Scene::new().floats("VEC2", &[Vec2::ZERO, Vec2::X, Vec2::Y]).primitive("attributes/TEXCOORD_0", json!(1));
    let scene = scene
        .primitive("material", json!(0))
        .set("/materials", json!([material]))
        .set("/images", json!([{"uri": uri}]));
    scene
        .set("/textures", json!([{"source": 0, "sampler": 0}]))
        .set("/samplers", json!([{"wrapS": 33071}]))
        .load()
        .unwrap()
}

#[test]
fn uvs_are_transformed_as_gltf_says_and_then_counted_from_the_bottom() {
    let mapped = |extensions: Value| {
        let model = textured(
            json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions": extensions}}}),
            "https://example.invalid/a.png",
        );
        assert_eq!(
            warnings(&model),
            ["a.gltf: the texture `https://example.invalid/a.png` is missing, so it is left out"]
        );
        uvs(&model.mesh).iter().map(|uv| uv.extend(0.0)).collect::<Vec<_>>()
    };
    assert_near(&mapped(json!({})), &[Vec3::Y, vec3(1.0, 1.0, 0.0), Vec3::ZERO]);
    // A quarter turn takes +u toward the top of the image.
    let turned =
        mapped(json!({"KHR_texture_transform": {"offset": [0.5, 0.25], "rotation": FRAC_PI_2, "scale": [2, 1]}}));
    assert_near(&turned, &[vec3(0.5, 0.75, 0.0), vec3(0.5, 2.75, 0.0), vec3(1.5, 0.75, 0.0)]);
}

#[test]
fn a_material_gets_a_tinted_map_an_alpha_map_and_phong_values() {
    let uri =
        format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(png(&[[200, 200, 200, 100]])));
    let pbr = json!({"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.5});
    let material = textured(json!({"pbrMetallicRoughness": pbr, "alphaMode": "MASK", "alphaCutoff": 0.25}), &uri)
        .materials
        .remove(0);
    assert_eq!(texels(&material.diffuse_map), [[200, 146, 0, 100]]);
    assert_eq!(texels(&material.alpha_map), [[200; 4]]);
    assert_eq!(material.diffuse_map.unwrap().wrap, [Wrap::Clamp, Wrap::Repeat]);
    assert_eq!((material.metallic, material.roughness, material.shininess), (0.0, 0.5, 30.0));
    assert!(material.specular.x > 0.2);
}

#[test]
fn a_mistake_names_its_cause() {
    let many = json!([{"primitives": vec![json!({"attributes": {"POSITION": 0}}); 20_000]}]);
    let instanced = Scene::new()
        .set("/meshes", many)
        .set("/nodes", json!(vec![json!({"mesh": 0}); 20_000]))
        .set("/scenes", json!([]));
    for (scene, expected) in [
        (Scene::new().set("/asset/version", json!("1.0")), "this is glTF 1.0; only glTF 2 is supported"),
        (
            Scene::new().set("/extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "the model needs the extension KHR_draco_mesh_compression, which is not supported",
        ),
        (Scene::new().set("/nodes/0/children", json!([0])), "node 0 is its own ancestor, or has two parents"),
        (Scene::new().primitive("attributes/POSITION", json!(7)), "mesh 0: there is no accessor 7"),
        (Scene::new().set("/accessors/0/count", json!(6)), "mesh 0: accessor 0 runs past the end of its data"),
        (
            Scene::new().accessor("SCALAR", 5121, &[0_u8, 1, 3]).primitive("indices", json!(1)),
            "mesh 0: vertex 3 is out of range: there are 3, counted from 0",
        ),
        (instanced, "the model has more than 100 million triangles, which is the limit"),
    ] {
        assert_eq!(scene.load().unwrap_err().message, expected);
    }
    assert_eq!(
        brief(&load("a.gltf", "{\n  \"asset\": ?\n}").unwrap_err()),
        "a.gltf:2:12: this is not valid glTF: expected value"
    );
}
