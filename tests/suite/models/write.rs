//! A mesh as a file of each format, with six decimals where it is text. The benchmarks use these too.

use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};
use shadelab::scene::Mesh;

pub fn every_format(mesh: &Mesh) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    type Writer = fn(&Mesh) -> Vec<u8>;
    let writers: [(_, Writer); 8] = [
        ("text.obj", obj),
        ("text.gltf", |mesh| with_data_uri(gltf(mesh))),
        ("binary.glb", |mesh| glb(gltf(mesh))),
        ("text.ply", text_ply),
        ("little-endian.ply", |mesh| binary_ply(mesh, "little", u32::to_le_bytes)),
        ("big-endian.ply", |mesh| binary_ply(mesh, "big", u32::to_be_bytes)),
        ("text.stl", text_stl),
        ("binary.stl", binary_stl),
    ];
    writers.into_iter().map(move |(name, write)| (name, write(mesh)))
}

pub fn obj(mesh: &Mesh) -> Vec<u8> {
    let mut file = Vec::new();
    for (keyword, list) in [("v", &mesh.positions), ("vn", &mesh.normals)] {
        list.iter().for_each(|v| writeln!(file, "{keyword} {:.6} {:.6} {:.6}", v.x, v.y, v.z).unwrap());
    }
    mesh.uvs.iter().flatten().for_each(|uv| writeln!(file, "vt {:.6} {:.6}", uv.x, uv.y).unwrap());
    for triangle in mesh.triangles() {
        let corners = triangle.map(|vertex| vertex + 1).map(|at| match (mesh.normals.is_empty(), &mesh.uvs) {
            (true, _) => format!("{at}"),
            (false, None) => format!("{at}//{at}"),
            (false, Some(_)) => format!("{at}/{at}/{at}"),
        });
        writeln!(file, "f {}", corners.join(" ")).unwrap();
    }
    file
}

fn gltf(mesh: &Mesh) -> (Value, Vec<u8>) {
    let (vertices, corners) = (mesh.positions.len(), mesh.indices.len());
    let buffer = [
        bytemuck::cast_slice(&mesh.positions),
        bytemuck::cast_slice(&mesh.normals),
        bytemuck::cast_slice(&mesh.indices),
    ]
    .concat();
    let accessor = |offset, count, kind, component| json!({"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": component});
    let json = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [accessor(0, vertices, "VEC3", 5126), accessor(12 * vertices, vertices, "VEC3", 5126), accessor(24 * vertices, corners, "SCALAR", 5125)],
        "bufferViews": [{"buffer": 0, "byteLength": buffer.len()}],
        "buffers": [{"byteLength": buffer.len()}],
    });
    (json, buffer)
}

pub fn with_data_uri((mut json, buffer): (Value, Vec<u8>)) -> Vec<u8> {
    json["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer)).into();
    serde_json::to_vec_pretty(&json).unwrap()
}

fn glb((json, buffer): (Value, Vec<u8>)) -> Vec<u8> {
    let mut json = json.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [version, total, first, second] =
        [2, 28 + json.len() + buffer.len(), json.len(), buffer.len()].map(|number| (number as u32).to_le_bytes());
    [&b"glTF"[..], &version, &total, &first, b"JSON", &json, &second, b"BIN\0", &buffer].concat()
}

fn ply_header(mesh: &Mesh, format: &str) -> Vec<u8> {
    let properties = ["x", "y", "z", "nx", "ny", "nz"].map(|name| format!("property float {name}\n")).concat();
    let (vertices, faces) = (mesh.positions.len(), mesh.triangles().len());
    format!("ply\nformat {format} 1.0\nelement vertex {vertices}\n{properties}element face {faces}\nproperty list uchar int vertex_indices\nend_header\n").into_bytes()
}

fn text_ply(mesh: &Mesh) -> Vec<u8> {
    let mut file = ply_header(mesh, "ascii");
    for (v, n) in mesh.positions.iter().zip(&mesh.normals) {
        writeln!(file, "{:.6} {:.6} {:.6} {:.6} {:.6} {:.6}", v.x, v.y, v.z, n.x, n.y, n.z).unwrap();
    }
    mesh.triangles().iter().for_each(|[a, b, c]| writeln!(file, "3 {a} {b} {c}").unwrap());
    file
}

fn binary_ply(mesh: &Mesh, order: &str, bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = ply_header(mesh, &format!("binary_{order}_endian"));
    let numbers = mesh.positions.iter().zip(&mesh.normals).flat_map(|(v, n)| [v.to_array(), n.to_array()]).flatten();
    file.extend(numbers.flat_map(|number| bytes(number.to_bits())));
    file.extend(
        mesh.triangles().iter().flat_map(|triangle| [3].into_iter().chain(triangle.map(bytes).into_iter().flatten())),
    );
    file
}

fn text_stl(mesh: &Mesh) -> Vec<u8> {
    let mut file = b"solid mesh\n".to_vec();
    for triangle in mesh.triangles() {
        file.extend(b"facet normal 0 0 0\n  outer loop\n");
        for v in triangle.map(|vertex| mesh.positions[vertex as usize]) {
            writeln!(file, "    vertex {:.6} {:.6} {:.6}", v.x, v.y, v.z).unwrap();
        }
        file.extend(b"  endloop\nendfacet\n");
    }
    file.extend(b"endsolid");
    file
}

/// With the header that several CAD programs write, which starts like the text form.
fn binary_stl(mesh: &Mesh) -> Vec<u8> {
    let mut file = format!("{:79}\n", "solid mesh").into_bytes();
    file.extend((mesh.triangles().len() as u32).to_le_bytes());
    for triangle in mesh.triangles() {
        file.extend([0; 12]);
        file.extend(
            triangle.iter().flat_map(|&vertex| mesh.positions[vertex as usize].to_array()).flat_map(f32::to_le_bytes),
        );
        file.extend([0; 2]);
    }
    file
}
