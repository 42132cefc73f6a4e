//! The default model's decoration: a cobalt flower scroll under a celadon glaze.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2, vec3};

use super::brush::Canvas;
use crate::scene::{Image, ImageSource, Map, Material, Wrap};

/// The pattern is painted once, on a strip that goes around the vase this many times.
const REPEATS: usize = 4;
const STRIP: usize = 256;
const HEIGHT: usize = 768;
const UP: f32 = FRAC_PI_2;

/// The colours of no ink, a thin wash and full ink, as stored.
const GLAZE: Vec3 = vec3(160.0, 192.0, 194.0);
const WASH: Vec3 = vec3(62.0, 108.0, 168.0);
const COBALT: Vec3 = vec3(18.0, 36.0, 102.0);
const GILT: [u8; 4] = [176, 134, 62, 255];
/// The rows of the foot and the lip.
const GILDED: [std::ops::Range<usize>; 2] = [0..26, 622..650];

pub fn material() -> Material {
    static MATERIAL: LazyLock<Material> = LazyLock::new(|| {
        let canvas = paint();
        let map = |image: Image| Some(Map { wrap: [Wrap::Repeat, Wrap::Clamp], ..ImageSource::from(image).into() });
        Material {
            name: "porcelain".to_owned(),
            diffuse: (GLAZE / 255.0).powf(2.2),
            specular: Vec3::splat(0.5),
            shininess: 64.0,
            roughness: Material::roughness_for(64.0),
            diffuse_map: map(colours(&canvas)),
            normal_map: map(relief(&canvas)),
            ..Material::default()
        }
    });
    MATERIAL.clone()
}

fn paint() -> Canvas {
    let mut canvas = Canvas::new(STRIP, HEIGHT);
    let around = |count: u32, shift: f32| (0..count).map(move |at| (at as f32 + shift) * STRIP as f32 / count as f32);
    // Lotus petals rise from the foot and hang from the neck; tall leaves climb the neck.
    for (base, angle, count, [length, width]) in [(10.0, UP, 3, [140.0, 84.0]), (520.0, -UP, 4, [88.0, 62.0])] {
        around(count, 0.5).for_each(|x| canvas.petal(vec2(x, base), angle, [length, width], [0.9, 0.75]));
        for x in around(count, 0.0) {
            canvas.petal(vec2(x, base), angle, [length, width], [0.1, 0.0]);
            canvas.petal(vec2(x, base), angle, [length * 0.84, width * 0.62], [1.0, 0.35]);
        }
    }
    canvas.band(490..530, 0);
    around(2, 0.5).for_each(|x| canvas.petal(vec2(x, 490.0), UP, [92.0, 100.0], [0.3, 0.3]));
    around(2, 0.0).for_each(|x| canvas.petal(vec2(x, 490.0), UP, [110.0, 110.0], [1.0, 0.45]));
    for (rows, ink) in [
        (26..44, 235),
        (156..159, 240),
        (162..164, 240),
        (406..408, 240),
        (411..427, 225),
        (488..510, 235),
        (606..609, 240),
        (613..622, 235),
        (658..661, 240),
    ] {
        canvas.band(rows, ink);
    }
    around(16, 0.0).for_each(|x| canvas.dot(vec2(x, 418.5), 3.2, 0.0));
    flower_scroll(&mut canvas, vec2(0.0, 285.0));
    canvas
}

/// A flower at `centre` in a ring of vine, with two blossoms and a spray of leaves between it and the next.
fn flower_scroll(canvas: &mut Canvas, centre: Vec2) {
    const RING: f32 = 88.0;
    let ring = |t: f32| centre + Vec2::from_angle(TAU * t) * RING;
    canvas.stroke(1.7, ring);
    for leaf in 0..22 {
        let t = leaf as f32 / 22.0;
        sprig(canvas, ring(t), TAU * t + UP + if leaf % 2 == 0 { -0.42 } else { 0.72 }, 30.0);
    }
    let between = centre + vec2(STRIP as f32 / 2.0, 0.0);
    canvas.rosette(between, 4, 0.0, [24.0, 12.0], [0.95, 0.45]);
    for side in [1.0, -1.0] {
        let eye = between + vec2(0.0, side * 76.0);
        canvas.line(between, eye, 1.2, 0.95);
        [-1.8, -0.7, 0.7, 1.8].into_iter().for_each(|turn| sprig(canvas, eye, side * -UP + turn, 46.0));
        canvas.rosette(eye, 6, (1.0 - side) / 4.0, [27.0, 19.0], [0.05, 0.6]);
        canvas.dot(eye, 4.5, 1.0);
    }
    canvas.rosette(centre, 10, 0.5, [62.0, 32.0], [1.0, 0.55]);
    canvas.rosette(centre, 10, 0.0, [52.0, 26.0], [0.9, 0.05]);
    canvas.rosette(centre, 8, 0.5, [32.0, 18.0], [0.8, 0.1]);
    canvas.dot(centre, 9.0, 1.0);
    canvas.dot(centre, 5.0, 0.1);
}

fn sprig(canvas: &mut Canvas, base: Vec2, angle: f32, length: f32) {
    canvas.petal(base, angle, [length, length * 0.42], [0.95, 0.45]);
}

fn colours(canvas: &Canvas) -> Image {
    let palette: [[u8; 4]; 256] = std::array::from_fn(|ink| {
        let t = ink as f32 / 127.5;
        let colour = if t < 1.0 { GLAZE.lerp(WASH, t) } else { WASH.lerp(COBALT, t - 1.0) };
        colour.extend(255.0).to_array().map(|channel| channel as u8)
    });
    repeated([STRIP, HEIGHT], |y, row| match GILDED.iter().any(|rows| rows.contains(&y)) {
        true => row.fill(GILT),
        false => {
            row.iter_mut().zip(&canvas.ink[y * STRIP..]).for_each(|(texel, &ink)| *texel = palette[usize::from(ink)])
        }
    })
}

/// A normal map of half the size, in which the ink stands out from the glaze.
fn relief(canvas: &Canvas) -> Image {
    const STEEPNESS: f32 = 0.5 / 255.0;
    let ink = |x: usize, y: usize| f32::from(canvas.ink[y.min(HEIGHT - 1) * STRIP + x % STRIP]);
    repeated([STRIP / 2, HEIGHT / 2], |y, row| {
        for (x, texel) in row.iter_mut().enumerate() {
            let (x, y) = (2 * x + STRIP, 2 * y + 1);
            let [a, b, c, d] = [ink(x - 1, y - 1), ink(x + 1, y - 1), ink(x - 1, y + 1), ink(x + 1, y + 1)];
            let normal = (vec2(a + c - b - d, a + b - c - d) * STEEPNESS).extend(1.0).normalize();
            *texel = (normal * 127.5 + 128.0).extend(255.0).to_array().map(|channel| channel as u8);
        }
    })
}

/// The whole way around the vase, from the rows of one strip.
fn repeated([width, height]: [usize; 2], fill: impl Fn(usize, &mut [[u8; 4]])) -> Image {
    let (mut texels, mut row) = (Vec::with_capacity(REPEATS * width * height), vec![[0; 4]; width]);
    for y in 0..height {
        fill(y, &mut row);
        (0..REPEATS).for_each(|_| texels.extend_from_slice(&row));
    }
    Image::from_rgba8((REPEATS * width) as u32, height as u32, texels)
}
