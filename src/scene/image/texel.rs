//! Filtering, for both kinds of texel.

use glam::Vec4;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::Pixels;

/// Texels in one thread's share of the work; less is not worth waking a thread for.
const SHARE: usize = 1 << 18;

pub trait Texel: bytemuck::Pod + Send + Sync {
    fn value(self) -> Vec4;
    fn from_value(value: Vec4) -> Self;
    fn pixels(texels: Vec<Self>) -> Pixels;

    fn mean(four: [Self; 4]) -> Self {
        Self::from_value(four.map(Self::value).iter().sum::<Vec4>() / 4.0)
    }
}

impl Texel for [u8; 4] {
    fn value(self) -> Vec4 {
        Vec4::from(self.map(f32::from)) / 255.0
    }

    fn from_value(value: Vec4) -> Self {
        (value * 255.0 + 0.5).to_array().map(|channel| channel as u8)
    }

    fn pixels(texels: Vec<Self>) -> Pixels {
        Pixels::Rgba8(texels)
    }

    /// Sums two channels at a time, each in 16 bits of a word.
    fn mean(four: [Self; 4]) -> Self {
        const PAIR: u32 = 0x00ff_00ff;
        let [a, b, c, d] = four.map(u32::from_ne_bytes);
        let pair = |shift: u32| {
            let part = |texel: u32| (texel >> shift) & PAIR;
            (((part(a) + part(b) + part(c) + part(d) + 0x0002_0002) >> 2) & PAIR) << shift
        };
        (pair(0) | pair(8)).to_ne_bytes()
    }
}

impl Texel for [f16; 4] {
    fn value(self) -> Vec4 {
        let mut value = [0.0; 4];
        self.convert_to_f32_slice(&mut value);
        value.into()
    }

    /// Never infinite or NaN: one such texel, often the sun, would spread through every mipmap.
    fn from_value(value: Vec4) -> Self {
        let limit = Vec4::splat(f16::MAX.to_f32_const());
        let mut texel = Self::default();
        texel.convert_from_f32_slice(
            &Vec4::select(value.is_nan_mask(), Vec4::ZERO, value).clamp(-limit, limit).to_array(),
        );
        texel
    }

    fn pixels(texels: Vec<Self>) -> Pixels {
        Pixels::Rgba16Float(texels)
    }
}

/// An image made a row at a time, in parallel if it is large.
pub fn by_rows<T: Texel>([width, height]: [usize; 2], fill: impl Fn(usize, &mut [T]) + Sync) -> Vec<T> {
    let mut texels = bytemuck::zeroed_vec(width * height);
    texels.par_chunks_mut(width).with_min_len(SHARE.div_ceil(width)).enumerate().for_each(|(y, row)| fill(y, row));
    texels
}

/// The linear filter at a place counted in texels from the first one's centre. Edges clamp.
pub fn sample<T: Texel>(texels: &[T], [width, height]: [usize; 2], x: f32, y: f32) -> T {
    let neighbours = |at: f32, side: usize| {
        let before = (at as usize).min(side - 1);
        (before, (before + 1).min(side - 1), (at - before as f32).max(0.0))
    };
    let ((left, right, across), (below, above, up)) = (neighbours(x, width), neighbours(y, height));
    let row = |y: usize| texels[y * width + left].value().lerp(texels[y * width + right].value(), across);
    T::from_value(row(below).lerp(row(above), up))
}

/// The next mipmap as `glGenerateMipmap` makes it: the linear filter at each new texel's centre.
pub fn shrink<T: Texel>(texels: &[T], from: [usize; 2], to: [usize; 2]) -> Vec<T> {
    if from == to.map(|side| 2 * side) {
        return by_rows(to, |y, row| {
            let pairs = |y: usize| texels[y * from[0]..][..from[0]].as_chunks().0;
            for ((texel, &[a, b]), &[c, d]) in row.iter_mut().zip(pairs(2 * y)).zip(pairs(2 * y + 1)) {
                *texel = T::mean([a, b, c, d]);
            }
        });
    }
    let scale = [0, 1].map(|axis| from[axis] as f32 / to[axis] as f32);
    let centre = |at: usize, axis: usize| (at as f32 + 0.5) * scale[axis] - 0.5;
    by_rows(to, |y, row| {
        row.iter_mut().enumerate().for_each(|(x, texel)| *texel = sample(texels, from, centre(x, 0), centre(y, 1)));
    })
}
