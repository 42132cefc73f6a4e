//! An OBJ file's blocks, joined in order into one mesh.

use std::path::Path;

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::block::{Block, Face, Flaw, Index, LISTS, Lists, after_lines};
use super::state::State;
use super::statement::Statement;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::scene::Mesh;
use crate::scene::model::polygon::Fans;
use crate::scene::model::{check_size, no_faces};

const ABSENT: u32 = u32::MAX;

/// The mesh's vertices: each distinct triple of indices into the file's lists.
#[derive(Default)]
struct Vertices {
    triples: Vec<[u32; 3]>,
    /// Most positions have one vertex, which is found without hashing.
    first_at: Vec<u32>,
    others: FxHashMap<[u32; 3], u32>,
}

impl Vertices {
    #[inline]
    fn vertex(&mut self, triple: [u32; 3]) -> u32 {
        let next = self.triples.len() as u32;
        let vertex = match self.first_at.get_mut(triple[0] as usize) {
            Some(first) if *first == ABSENT => {
                *first = next;
                next
            }
            Some(first) if self.triples[*first as usize] == triple => *first,
            _ => *self.others.entry(triple).or_insert(next),
        };
        if vertex == next {
            self.triples.push(triple);
        }
        vertex
    }

    /// Each vertex's entry of a list, if any vertex has one.
    fn gather<T: Copy>(&self, list: usize, entries: &[T], absent: T) -> Option<Vec<T>> {
        let entry = |triple: &[u32; 3]| entries.get(triple[list] as usize).copied();
        let is_used = !entries.is_empty() && self.triples.iter().any(|triple| entry(triple).is_some());
        is_used.then(|| self.triples.iter().map(|triple| entry(triple).unwrap_or(absent)).collect())
    }
}

pub struct Geometry<'a> {
    path: &'a Path,
    /// In the blocks so far.
    pub lines: u32,
    lists: Lists,
    vertices: Vertices,
    mesh: Mesh,
    fans: Fans,
    state: State<'a>,
    flaws: Vec<Flaw>,
    /// For each list, the furthest index past its end so far. The entry may still follow.
    furthest: [Option<(u32, Option<Location>)>; 3],
}

impl<'a> Geometry<'a> {
    pub fn new(path: &'a Path) -> Self {
        let (lists, vertices, mesh, fans, flaws, furthest) = Default::default();
        Self { path, lines: 0, lists, vertices, mesh, fans, state: State::new(path), flaws, furthest }
    }

    pub fn add(&mut self, mut block: Block) -> Result<(), Diagnostic> {
        let before = self.lists.lengths();
        self.add_lists(&block.lists);
        self.flaws.extend(block.flaws.drain(..).map(|Flaw { list, index, error }| Flaw {
            list,
            index: before[list] + index,
            error: after_lines(error, self.lines),
        }));
        self.add_faces(&block, before).map_err(|error| after_lines(error, self.lines))?;
        block.error.map_or(Ok(()), |error| Err(after_lines(error, self.lines)))?;
        self.lines += block.lines;
        let most = self.lists.lengths().into_iter().fold(self.vertices.triples.len(), usize::max);
        check_size(most, self.mesh.triangles().len())
    }

    fn add_lists(&mut self, more: &Lists) {
        if !more.colors.is_empty() {
            self.lists.colors.resize(self.lists.positions.len(), Vec4::ONE);
            self.lists.colors.extend(&more.colors);
        }
        self.lists.positions.extend(&more.positions);
        self.lists.uvs.extend(&more.uvs);
        self.lists.normals.extend(&more.normals);
        self.vertices.first_at.resize(self.lists.positions.len(), ABSENT);
    }

    fn add_faces(&mut self, block: &Block, before: [usize; 3]) -> Result<(), Diagnostic> {
        let (mut others, mut corners, mut polygon) = (block.others.iter().peekable(), block.corners.iter(), Vec::new());
        for (count, face) in block.faces.iter().enumerate() {
            while let Some((_, statement)) = others.next_if(|(faces, _)| *faces == count) {
                self.apply(statement);
            }
            polygon.clear();
            for (corner, indices) in corners.by_ref().take(face.corners as usize).enumerate() {
                let triple = self.resolve(indices, before, || block.locate(self.path, face, corner))?;
                polygon.push(self.vertices.vertex(triple));
            }
            self.add_polygon(&polygon, block, face)?;
        }
        others.for_each(|(_, statement)| self.apply(statement));
        Ok(())
    }

    fn apply(&mut self, statement: &Statement) {
        self.state.end_part(&mut self.mesh);
        self.state.apply(Statement { line: statement.line + self.lines, ..statement.clone() });
    }

    #[inline]
    fn add_polygon(&mut self, polygon: &[u32], block: &Block, face: &Face) -> Result<(), Diagnostic> {
        let place = || block.locate(self.path, face, 0);
        if polygon.len() < 3 {
            self.state.leave_out("faces with fewer than three corners", || {
                place().map(|at| Location { line: at.line + self.lines, ..at })
            });
        }
        self.fans.add(polygon, &mut self.mesh.indices).map_err(|error| error.at(place()))?;
        self.state.end_face(self.mesh.triangles().len());
        Ok(())
    }

    /// A corner's indices counted from the start of the file. `before` has the lists' lengths before its block.
    #[inline]
    fn resolve(
        &mut self,
        indices: &[Index; 3],
        before: [usize; 3],
        place: impl Fn() -> Option<Location>,
    ) -> Result<[u32; 3], Diagnostic> {
        let mut triple = [ABSENT; 3];
        for (list, length) in self.lists.lengths().into_iter().enumerate() {
            triple[list] = match indices[list] {
                Index::Absent => continue,
                Index::InFile(index) => index,
                Index::InBlock(index) => (before[list] as u32).checked_add_signed(index).ok_or_else(|| {
                    Diagnostic::error(format!(
                        "the index is out of range: it counts back past the first {}",
                        LISTS[list]
                    ))
                    .at(place())
                })?,
            };
            if triple[list] as usize >= length
                && self.furthest[list].as_ref().is_none_or(|(index, _)| triple[list] > *index)
            {
                self.furthest[list] =
                    Some((triple[list], place().map(|at| Location { line: at.line + self.lines, ..at })));
            }
        }
        Ok(triple)
    }

    pub fn finish(mut self) -> Result<(Mesh, State<'a>), Diagnostic> {
        self.check_flaws()?;
        self.check_indices()?;
        if self.mesh.indices.is_empty() {
            // What was left out is the likely cause.
            return Err(no_faces().at(self.state.warnings.first().and_then(Diagnostic::location).cloned()));
        }
        let Self { lists, mut vertices, mut mesh, fans, mut state, .. } = self;
        let Lists { positions, uvs, normals, mut colors } = lists;
        if colors.iter().any(|color| color.truncate().max_element() > 2.0) {
            colors.iter_mut().filter(|color| **color != Vec4::ONE).for_each(from_bytes);
        }
        // Each list is freed once it is gathered, which keeps the peak of memory low.
        vertices = Vertices { triples: vertices.triples, ..Vertices::default() };
        mesh.positions = vertices.gather(0, &{ positions }, Vec3::ZERO).unwrap_or_default();
        mesh.normals =
            vertices.gather(2, &{ normals }, Vec3::ZERO).unwrap_or_else(|| vec![Vec3::ZERO; mesh.positions.len()]);
        mesh.uvs = vertices.gather(1, &uvs, Default::default());
        mesh.colors = vertices.gather(0, &colors, Vec4::ONE);
        fans.mend(&mut mesh);
        state.end_part(&mut mesh);
        Ok((mesh, state))
    }

    fn check_flaws(&mut self) -> Result<(), Diagnostic> {
        let Some(first) = self.flaws.first() else { return Ok(()) };
        let mut used = self.lists.lengths().map(|length| vec![false; length]);
        for (list, &index) in self.vertices.triples.iter().flat_map(|triple| triple.iter().enumerate()) {
            used[list].get_mut(index as usize).into_iter().for_each(|used| *used = true);
        }
        if let Some(flaw) = self.flaws.iter().find(|flaw| used[flaw.list][flaw.index] || self.mesh.indices.is_empty()) {
            return Err(flaw.error.clone());
        }
        let warning = Diagnostic { severity: Severity::Warning, ..first.error.clone() };
        self.state
            .warnings
            .push(warning.help(format!("no face uses this {}, so the model is whole", LISTS[first.list])));
        Ok(())
    }

    fn check_indices(&mut self) -> Result<(), Diagnostic> {
        for (list, length) in self.lists.lengths().into_iter().enumerate() {
            let Some((index, place)) = self.furthest[list].take().filter(|(index, _)| *index as usize >= length) else {
                continue;
            };
            let name = LISTS[list];
            // Exporters told to leave out a whole list often still write its indices.
            if list > 0 && length == 0 {
                self.state
                    .warnings
                    .push(Diagnostic::warning(format!("faces name a {name}, but the file has none")).at(place));
            } else {
                let message = format!("{name} {} is out of range: the file has {length}", index + 1);
                return Err(Diagnostic::error(message).at(place));
            }
        }
        Ok(())
    }
}

/// A colour from 0 to 255, whose alpha may have been left out.
fn from_bytes(color: &mut Vec4) {
    *color = (color.truncate() / 255.0).extend(if color.w > 1.0 { color.w / 255.0 } else { color.w });
}
