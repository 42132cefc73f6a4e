//! The statements of an OBJ file that apply to the faces after them.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::statement::Statement;
use crate::diagnostic::{Diagnostic, Location};
use crate::scene::Mesh;
use crate::scene::mesh::BY_ANGLE;
use crate::scene::model::text::decode;

/// Statements that change nothing in the faces.
const IGNORED: &str = "bevel bmat c_interp con cstype ctech d_interp deg end g hole lod maplib mg o parm scrv \
    shadow_obj sp stech step trace_obj trim usemap vp";

pub struct State<'a> {
    path: &'a Path,
    /// The `mtllib` statements, by their argument.
    pub libraries: IndexMap<Vec<u8>, Statement<'static>>,
    /// The first `usemtl` of each name that has faces, in the order of the parts' materials.
    pub used: IndexMap<Vec<u8>, Option<Statement<'static>>>,
    material: Option<Statement<'static>>,
    /// `None` makes each face a group of its own.
    group: Option<u32>,
    named_groups: FxHashMap<Vec<u8>, u32>,
    last_group: u32,
    /// Each triangle's smoothing group; empty while all are [`BY_ANGLE`].
    pub groups: Vec<u32>,
    triangles: usize,
    left_out: Vec<&'static str>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> State<'a> {
    pub fn new(path: &'a Path) -> Self {
        let (libraries, used, named_groups, groups, left_out, warnings) = Default::default();
        let (material, group, last_group, triangles) = (None, Some(BY_ANGLE), BY_ANGLE, 0);
        Self { path, libraries, used, material, group, named_groups, last_group, groups, triangles, left_out, warnings }
    }

    pub fn apply(&mut self, statement: Statement) {
        let keyword = statement.words().next().unwrap_or_default();
        let place = || Some(statement.locate(self.path, keyword));
        match decode(keyword).to_lowercase().as_str() {
            "mtllib" => _ = self.libraries.entry(statement.argument().to_vec()).or_insert(statement.into_owned()),
            "usemtl" => self.material = Some(statement.into_owned()),
            "s" => self.set_group(statement.words().nth(1).unwrap_or_default()),
            "l" | "p" => self.leave_out("lines and points", place),
            "curv" | "curv2" | "surf" => self.leave_out("free-form curves and surfaces", place),
            keyword if IGNORED.split(' ').any(|known| known == keyword) => {}
            _ => self.leave_out("statements that OBJ does not define", place),
        }
    }

    fn set_group(&mut self, name: &[u8]) {
        let is_off = matches!(name.to_ascii_lowercase().as_slice(), b"" | b"0" | b"off");
        self.group = (!is_off).then(|| {
            *self.named_groups.entry(name.to_vec()).or_insert_with(|| {
                self.last_group += 1;
                self.last_group
            })
        });
    }

    /// Warns of the first of each kind of thing.
    pub fn leave_out(&mut self, things: &'static str, place: impl FnOnce() -> Option<Location>) {
        if !self.left_out.contains(&things) {
            self.left_out.push(things);
            self.warnings.push(Diagnostic::warning(format!("{things} are left out")).at(place()));
        }
    }

    /// Puts the newest face in the current smoothing group. The mesh now has this many `triangles`.
    #[inline]
    pub fn end_face(&mut self, triangles: usize) {
        if self.group != Some(BY_ANGLE) {
            let group = self.group.unwrap_or_else(|| {
                self.last_group += 1;
                self.last_group
            });
            self.groups.resize(self.triangles, BY_ANGLE);
            self.groups.resize(triangles, group);
        }
        self.triangles = triangles;
    }

    /// Gives the newest faces the current material.
    pub fn end_part(&mut self, mesh: &mut Mesh) {
        if mesh.parts.last().map_or(0, |part| part.indices.end as usize) < mesh.indices.len() {
            let entry = self.used.entry(self.material.as_ref().map_or(&[][..], Statement::argument).to_vec());
            mesh.end_part(entry.index());
            entry.or_insert_with(|| self.material.clone());
        }
    }
}
