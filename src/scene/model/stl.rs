//! STL, on stl_io. It is fed batches of facets in the one spelling that it reads.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};
use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::text::{Lines, locate_line};
use super::{MAX_FILE_SIZE, Model, Progress, check_size, unreadable};
use crate::diagnostic::Diagnostic;
use crate::files::{Files, Opened};
use crate::scene::mesh::BY_ANGLE;
use crate::scene::{Material, Mesh};

/// Lower than for other formats: these are mostly machined parts, whose 45° chamfers are meant to show.
const CREASE: f32 = 35.0;
const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;
const FACET_LINES: [&str; 7] =
    ["facet normal x y z", "outer loop", "vertex x y z", "vertex x y z", "vertex x y z", "endloop", "endfacet"];
const BATCH: usize = 1024;
const BATCHES_AT_ONCE: usize = 16;

type Facet = [Vec3; 3];

pub fn load(path: &Path, files: &Files, progress: &Progress) -> Result<Model, Diagnostic> {
    let Opened { mut source, length } = files.open(path, MAX_FILE_SIZE)?;
    let (mut mesh, mut vertices) = (Mesh::default(), FxHashMap::default());
    let mut add = |facets: Vec<Facet>, consumed: usize| {
        for &corner in facets.as_flattened() {
            mesh.indices.push(*vertices.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                mesh.positions.push(corner);
                mesh.positions.len() as u32 - 1
            }));
        }
        progress.set(0.7 * (consumed as f32 / length as f32).min(1.0));
        check_size(mesh.positions.len(), mesh.triangles().len())
    };
    match binary_count(source.fill_buf().map_err(unreadable)?, length)? {
        Some(count) => read_binary(source, count, &mut add)?,
        None => read_text(path, Lines::new(path, source), &mut add)?,
    }
    drop(vertices);
    mesh.end_part(0);
    // The file's own normals are flat, and often zero or wrong.
    Model::new(mesh, vec![Material::default()], |_| BY_ANGLE, CREASE)
}

/// The number of facets if the file is binary. Its first word does not tell: binary files start with `solid` too.
fn binary_count(head: &[u8], length: u64) -> Result<Option<usize>, Diagnostic> {
    let Some([.., a, b, c, d]) = head.first_chunk::<HEADER_BYTES>() else { return Ok(None) };
    let count = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
    // A count within the limit ends in a byte that text does not have.
    let is_text = head.iter().take(HEADER_BYTES + FACET_BYTES).all(|byte| (b'\t'..u8::MAX).contains(byte));
    if is_text || encoding_rs::Encoding::for_bom(head).is_some() {
        return Ok(None);
    }
    let present = (length as usize - HEADER_BYTES) / FACET_BYTES;
    match count {
        _ if present < count => {
            Err(Diagnostic::error(format!("the file is cut short: it has {present} of its {count} triangles")))
        }
        // A writer that streams may never go back to fill in the count.
        0 => Ok(Some(present)),
        _ => Ok(Some(count)),
    }
}

fn facets(bytes: &[u8]) -> io::Result<Vec<Facet>> {
    let mut source = Cursor::new(bytes);
    stl_io::create_stl_reader(&mut source)?
        .map(|facet| Ok(facet?.vertices.map(|corner| Vec3::from(corner.0))))
        .collect()
}

fn read_binary(
    mut source: impl Read,
    count: usize,
    add: &mut impl FnMut(Vec<Facet>, usize) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    check_size(0, count)?;
    source.read_exact(&mut [0; HEADER_BYTES]).map_err(unreadable)?;
    for start in (0..count).step_by(BATCH) {
        let size = BATCH.min(count - start);
        let mut batch = vec![b'\n'; HEADER_BYTES + size * FACET_BYTES];
        batch[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&(size as u32).to_le_bytes());
        let facets = source.read_exact(&mut batch[HEADER_BYTES..]).and_then(|()| facets(&batch)).map_err(unreadable)?;
        if let Some(at) = facets.iter().position(|facet| !facet.iter().all(|corner| corner.is_finite())) {
            return Err(Diagnostic::error(format!("triangle {} has a position that is not a number", start + at + 1)));
        }
        add(facets, start * FACET_BYTES)?;
    }
    Ok(())
}

fn read_text(
    path: &Path,
    mut lines: Lines,
    add: &mut impl FnMut(Vec<Facet>, usize) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let (mut batches, mut is_in_solid) = (vec![Batch::default()], false);
    let mut flush = |batches: &mut Vec<Batch>, consumed| {
        let parsed: Vec<_> = batches.par_drain(..).map(|batch| batch.parse(path)).collect();
        parsed.into_iter().try_for_each(|facets| add(facets?, consumed))
    };
    while lines.advance()? {
        let line = lines.text.trim_ascii();
        if starts_with(line, "solid") || starts_with(line, "endsolid") || starts_with(line, "end solid") {
            is_in_solid = starts_with(line, "solid");
        } else if !is_in_solid {
            return Err(Diagnostic::error("expected `solid`, which starts an STL file's text").at(lines.place()));
        } else if let Some(batch) = batches.last_mut().filter(|batch| !batch.is_full()) {
            batch.push(line, lines.number);
        } else {
            if batches.len() == BATCHES_AT_ONCE {
                flush(&mut batches, lines.consumed)?;
            }
            batches.push_mut(Batch::default()).push(line, lines.number);
        }
    }
    flush(&mut batches, lines.consumed)?;
    match is_in_solid {
        true => Err(Diagnostic::error("the file is cut short: it ends without `endsolid`").at(lines.place())),
        false => Ok(()),
    }
}

fn starts_with(line: &[u8], word: &str) -> bool {
    line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// The lines of some facets, and the number of each in the file.
#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    numbers: Vec<u32>,
}

impl Batch {
    fn is_full(&self) -> bool {
        self.numbers.len() == BATCH * FACET_LINES.len()
    }

    fn push(&mut self, line: &[u8], number: u32) {
        // A normal is not used, so it may be missing or NaN.
        self.text.extend_from_slice(if starts_with(line, "facet") { b"facet normal 0 0 0" } else { line });
        self.text.push(b'\n');
        self.numbers.push(number);
    }

    fn parse(mut self, path: &Path) -> Result<Vec<Facet>, Diagnostic> {
        self.text.make_ascii_lowercase();
        facets(&[b"solid \n", &self.text[..], b"endsolid"].concat()).map_err(|_| self.fault(path))
    }

    /// stl_io gives no line, so this looks for the shortest start of the text that it refuses.
    fn fault(&self, path: &Path) -> Diagnostic {
        let lines: Vec<_> = self.text.split_inclusive(|&byte| byte == b'\n').collect();
        let ends: Vec<_> =
            lines.iter().scan(0, |end, line| Some(*end + line.len()).inspect(|next| *end = *next)).collect();
        let is_unfinished = |&end: &usize| {
            facets(&[b"solid \n", &self.text[..end]].concat())
                .is_err_and(|error| error.kind() == ErrorKind::UnexpectedEof)
        };
        let at = ends.partition_point(is_unfinished);
        let expected = FACET_LINES[at % FACET_LINES.len()];
        let (message, at) = match at < lines.len() {
            true => (format!("expected `{expected}`"), at),
            false => (format!("the facet is cut short: `{expected}` should follow"), at - 1),
        };
        Diagnostic::error(message).at(locate_line(path, self.numbers[at], lines[at]))
    }
}
