//! Cube maps, from six faces or one panorama.

use std::f32::consts::{PI, TAU};
use std::path::{Path, PathBuf};

use glam::{Vec3, vec3};
use rayon::prelude::*;

use super::texel::{self, Texel};
use super::{CubeMap, Image, Pixels, decode};
use crate::diagnostic::Diagnostic;
use crate::files::Files;

pub fn load_cube(paths: &[PathBuf; 6], files: &Files) -> Result<CubeMap, Diagnostic> {
    let loaded: Vec<_> = paths.par_iter().map(|path| decode::read(path, files).map(decode::top_row_first)).collect();
    let faces = loaded.into_iter().collect::<Result<Vec<_>, _>>()?;
    let describe = |face: &Image| {
        let range = if matches!(face.levels[0], Pixels::Rgba8(_)) { "" } else { " HDR" };
        format!("{}x{}{range}", face.width, face.height)
    };
    for (face, path) in faces.iter().zip(paths) {
        let (this, first) = (describe(face), describe(&faces[0]));
        if face.width != face.height {
            return Err(
                Diagnostic::error(format!("a cube map's face must be square; this one is {this}")).in_file(path)
            );
        }
        if this != first {
            let message =
                format!("a cube map's faces must be alike; this one is {this}, but {} is {first}", paths[0].display());
            return Err(Diagnostic::error(message).in_file(path));
        }
    }
    Ok(CubeMap(faces.try_into().expect("six paths give six faces")))
}

/// An equirectangular picture, with +x in its middle and +y along its top.
pub fn load_panorama(path: &Path, files: &Files) -> Result<CubeMap, Diagnostic> {
    let panorama = decode::top_row_first(decode::read(path, files)?);
    let size = [panorama.width as usize, panorama.height as usize];
    Ok(CubeMap(std::array::from_fn(|face| match &panorama.levels[0] {
        Pixels::Rgba8(texels) => project(texels, size, face),
        Pixels::Rgba16Float(texels) => project(texels, size, face),
    })))
}

fn project<T: Texel>(panorama: &[T], [width, height]: [usize; 2], face: usize) -> Image {
    let side = (width / 4).min(height).max(1);
    let centre = |at: usize| (2 * at + 1) as f32 / side as f32 - 1.0;
    let texels = texel::by_rows([side, side], |y, row| {
        for (x, texel) in row.iter_mut().enumerate() {
            let toward = direction(face, centre(x), centre(y)).normalize();
            let (u, v) = (toward.z.atan2(toward.x) / TAU + 0.5, toward.y.acos() / PI);
            *texel = texel::sample(panorama, [width, height], u * width as f32 - 0.5, v * height as f32 - 0.5);
        }
    });
    Image::new(side as u32, side as u32, texels)
}

/// OpenGL's table of faces, with `s` running right and `t` down from -1 to 1.
fn direction(face: usize, s: f32, t: f32) -> Vec3 {
    match face {
        0 => vec3(1.0, -t, -s),
        1 => vec3(-1.0, -t, s),
        2 => vec3(s, 1.0, t),
        3 => vec3(s, -1.0, -t),
        4 => vec3(s, -t, 1.0),
        _ => vec3(-s, -t, -1.0),
    }
}
