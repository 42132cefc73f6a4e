//! Wavefront OBJ. The file streams through in blocks, which are parsed in parallel and joined in order.

mod block;
mod geometry;
mod library;
mod maps;
mod materials;
mod state;
mod statement;

use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use self::block::Block;
use self::geometry::Geometry;
use super::text::{MAX_LINE, ascii_compatible, overlong_line};
use super::{CREASE, MAX_FILE_SIZE, Model, Progress, unreadable};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::scene::mesh::BY_ANGLE;

/// Small enough to stay in a core's cache from reading to joining.
const BLOCK_SIZE: usize = 1 << 17;
const BLOCKS_AT_ONCE: usize = 16;

pub fn load(path: &Path, files: &Files, progress: &Progress) -> Result<Model, Diagnostic> {
    let file = files.open(path, MAX_FILE_SIZE)?;
    let mut reader =
        BlockReader { source: ascii_compatible(file.source), rest: Vec::new(), consumed: 0, overlong: false };
    let mut geometry = Geometry::new(path);
    let (mut texts, mut blocks) = (reader.batch()?, Vec::new());
    while !texts.is_empty() || !blocks.is_empty() {
        let join_and_read =
            || blocks.into_iter().try_for_each(|block| geometry.add(block)).and_then(|()| reader.batch());
        let parse = || texts.into_par_iter().with_max_len(1).map(|text| Block::parse(path, text)).collect();
        let (read, parsed) = rayon::join(join_and_read, parse);
        (texts, blocks) = (read?, parsed);
        progress.set(0.9 * (reader.consumed as f32 / file.length as f32).min(1.0));
    }
    if reader.overlong {
        return Err(overlong_line(path, geometry.lines + 1, &reader.rest));
    }

    let (mut mesh, mut state) = geometry.finish()?;
    let (materials, transforms) = materials::load(path, files, &mesh, &mut state)?;
    mesh.transform_uvs(&transforms);
    let smoothing = |triangle| state.groups.get(triangle).copied().unwrap_or(BY_ANGLE);
    Ok(Model { warnings: state.warnings, ..Model::new(mesh, materials, smoothing, CREASE)? })
}

/// Cuts a stream between statements.
struct BlockReader<R> {
    source: R,
    rest: Vec<u8>,
    consumed: usize,
    /// Whether it stopped at a statement that is too long.
    overlong: bool,
}

impl<R: Read> BlockReader<R> {
    fn batch(&mut self) -> Result<Vec<Vec<u8>>, Diagnostic> {
        std::iter::from_fn(|| self.block().map_err(unreadable).transpose()).take(BLOCKS_AT_ONCE).collect()
    }

    fn block(&mut self) -> std::io::Result<Option<Vec<u8>>> {
        while !self.overlong {
            // Doubling keeps the search for the end of a long statement linear.
            let wanted = BLOCK_SIZE.max(self.rest.len());
            self.rest.reserve_exact(wanted);
            let read = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.rest)?;
            self.consumed += read;
            if let Some(end) =
                if read < wanted { Some(self.rest.len()) } else { statement::whole_statements(&self.rest) }
            {
                let rest = self.rest.split_off(end);
                return Ok(Some(std::mem::replace(&mut self.rest, rest)).filter(|text| !text.is_empty()));
            }
            self.overlong = self.rest.len() >= MAX_LINE;
        }
        Ok(None)
    }
}
