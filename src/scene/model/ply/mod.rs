//! PLY, as text or binary: polygons or strips, with colours and texture coordinates on vertices or on faces.

mod element;

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use ply_rs_bw::ply::ElementDef;

use self::element::{Reader, Record};
use super::locate::Locator;
use super::polygon::{Fans, strip};
use super::text::Lines;
use super::{CREASE, MAX_FILE_SIZE, Model, Progress, check_size, no_faces, unnamed_material};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::scene::mesh::{BY_ANGLE, Splitter};
use crate::scene::{ImageSource, Mesh};

pub fn load(path: &Path, files: &Files, progress: &Progress) -> Result<Model, Diagnostic> {
    let file = files.open(path, MAX_FILE_SIZE)?;
    let (mut reader, header) = Reader::new(Lines::new(path, file.source))?;
    let mut builder = Builder::new(&header.elements, file.length)?;
    let (total, mut done) = (header.elements.iter().map(|element| element.count as f32).sum::<f32>(), 0);
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        for index in 0..element.count {
            let record = reader.record(element, index)?;
            builder.add(&element.name, index, record).map_err(|error| error.at(reader.place()))?;
            progress.set(0.8 * (done + index) as f32 / total);
        }
        done += element.count;
    }
    let mesh = builder.finish();
    let (mut material, mut warnings) = (unnamed_material(&mesh), Vec::new());
    if let Some((name, place)) = header.texture {
        match Locator::new(files).find_texture(path, &[name]) {
            Ok(path) => material.diffuse_map = Some(ImageSource::File(path).into()),
            Err(warning) => warnings.push(warning.at(place)),
        }
    }
    Ok(Model { warnings, ..Model::new(mesh, vec![material], |_| BY_ANGLE, CREASE)? })
}

struct Builder {
    mesh: Mesh,
    fans: Fans,
    /// As the header declares, since faces may come first.
    vertices: usize,
    /// What faces give to their corners: texture coordinates, or failing those a colour.
    corner_uvs: Option<Splitter<Vec2>>,
    face_colors: Option<Splitter<Vec4>>,
}

impl Builder {
    fn new(elements: &[ElementDef], file_length: u64) -> Result<Self, Diagnostic> {
        let element = |name: &str| elements.iter().find(|element| element.name == name && element.count > 0);
        let (vertex, face) = element("vertex").zip(element("face").or(element("tristrips"))).ok_or_else(no_faces)?;
        check_size(vertex.count, face.count)?;
        if vertex.count as u64 > file_length / 3 {
            return Err(Diagnostic::error(format!(
                "the file is cut short: it is too small for its {} vertices",
                vertex.count
            )));
        }
        let has = |element: &ElementDef, name: &str| element.properties.contains_key(name);
        if !["x", "y"].iter().all(|axis| has(vertex, axis)) {
            return Err(Diagnostic::error("the header gives vertices no `x` and `y`"));
        }
        let corner_uvs = has(face, "texcoord").then(|| Splitter::new(vertex.count));
        let face_colors =
            (corner_uvs.is_none() && has(face, "red") && !has(vertex, "red")).then(|| Splitter::new(vertex.count));
        Ok(Self { mesh: Mesh::default(), fans: Fans::default(), vertices: vertex.count, corner_uvs, face_colors })
    }

    fn add(&mut self, element: &str, index: usize, mut record: Record) -> Result<(), Diagnostic> {
        match element {
            "vertex" if !record.position.is_finite() => {
                return Err(Diagnostic::error(format!("vertex {index} has a position that is not a number")));
            }
            "vertex" => {
                self.mesh.positions.push(record.position);
                let normal = Vec3::from(record.normal.map(|component| component.unwrap_or(f32::NAN)));
                self.mesh.normals.push(if normal.is_finite() { normal } else { Vec3::ZERO });
                record.uv.inspect(|&uv| self.mesh.uvs.get_or_insert_default().push(uv));
                record.color.inspect(|&color| self.mesh.colors.get_or_insert_default().push(color));
            }
            "face" => {
                self.check(&record.corners, index)?;
                self.split_corners(&mut record);
                self.fans.add(&record.corners, &mut self.mesh.indices)?;
            }
            "tristrips" => {
                for corners in record.corners.split(|&corner| corner == u32::MAX) {
                    self.check(corners, index)?;
                    self.mesh.indices.extend(strip(corners).flatten());
                }
            }
            _ => {}
        }
        check_size(0, self.mesh.triangles().len())
    }

    fn check(&self, corners: &[u32], face: usize) -> Result<(), Diagnostic> {
        let Some(&corner) = corners.iter().find(|&&corner| corner as usize >= self.vertices) else { return Ok(()) };
        let (corner, count) = (corner.cast_signed(), self.vertices);
        Err(Diagnostic::error(format!(
            "vertex {corner} of face {face} is out of range: the file has {count}, counted from 0"
        )))
    }

    fn split_corners(&mut self, face: &mut Record) {
        for (at, corner) in face.corners.iter_mut().enumerate() {
            if let Some(uvs) = &mut self.corner_uvs {
                *corner = uvs
                    .vertex_with(*corner, face.corner_uvs.get(2 * at..2 * at + 2).map_or(Vec2::ZERO, Vec2::from_slice));
            } else if let Some((colors, color)) = self.face_colors.as_mut().zip(face.color) {
                *corner = colors.vertex_with(*corner, color);
            }
        }
    }

    fn finish(self) -> Mesh {
        let mut mesh = self.mesh;
        if let Some(uvs) = self.corner_uvs {
            mesh.uvs = Some(uvs.finish(&mut mesh));
        } else if let Some(colors) = self.face_colors {
            mesh.colors = Some(colors.finish(&mut mesh));
        }
        self.fans.mend(&mut mesh);
        mesh.end_part(0);
        mesh
    }
}
