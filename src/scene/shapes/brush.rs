//! Painting in one ink, on a strip whose left and right edges meet. Lengths are in texels, with y up.

use std::f32::consts::PI;

use glam::{Vec2, vec2};

/// The width of a petal's dark edge.
const OUTLINE: f32 = 1.6;

pub struct Canvas {
    pub width: usize,
    /// From 0, bare, to 255, the darkest.
    pub ink: Vec<u8>,
}

impl Canvas {
    /// `width` is a power of two.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, ink: vec![0; width * height] }
    }

    pub fn band(&mut self, rows: std::ops::Range<usize>, ink: u8) {
        self.ink[rows.start * self.width..rows.end * self.width].fill(ink);
    }

    /// Paints over a box. `shape` gives how far inside a point is, and the ink there from 0 to 1.
    fn fill(&mut self, min: Vec2, max: Vec2, shape: impl Fn(Vec2) -> (f32, f32)) {
        let rows = self.ink.len() / self.width;
        for y in min.y as usize..rows.min(max.y as usize + 2) {
            for x in min.x as isize - 1..max.x as isize + 2 {
                let (inside, ink) = shape(vec2(x as f32, y as f32));
                if inside > -0.5 {
                    let texel = &mut self.ink[y * self.width + (x as usize & (self.width - 1))];
                    let old = f32::from(*texel);
                    *texel = (old + (inside + 0.5).min(1.0) * (ink * 255.0 - old)) as u8;
                }
            }
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, ink: f32) {
        let along = (to - from) / from.distance_squared(to).max(f32::EPSILON);
        self.fill(from.min(to) - radius, from.max(to) + radius, |point| {
            let nearest = from.lerp(to, (point - from).dot(along).clamp(0.0, 1.0));
            (radius - point.distance(nearest), ink)
        });
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32, ink: f32) {
        self.line(centre, centre, radius, ink);
    }

    /// A dark stroke along `curve` from 0 to 1.
    pub fn stroke(&mut self, radius: f32, curve: impl Fn(f32) -> Vec2) {
        const STEPS: usize = 48;
        for step in 0..STEPS {
            let [from, to] = [step, step + 1].map(|step| step as f32 / STEPS as f32);
            self.line(curve(from), curve(to), radius, 0.95);
        }
    }

    /// An outlined petal or leaf with a pointed tip, whose wash goes from `ink[0]` at the base to `ink[1]`.
    pub fn petal(&mut self, base: Vec2, angle: f32, [length, width]: [f32; 2], ink: [f32; 2]) {
        let axis = Vec2::from_angle(angle);
        let (tip, side) = (base + axis * length, axis.perp().abs() * width / 2.0);
        self.fill(base.min(tip) - side, base.max(tip) + side, |point| {
            let t = (point - base).dot(axis) / length;
            // Widest past the middle, narrowing to a point at each end.
            let half_width = width / 2.0 * 2.6 * t * (1.0 - t * t);
            let slope = width / 2.0 * 2.6 * (1.0 - 3.0 * t * t) / length;
            if !(0.0..1.0).contains(&t) {
                return (-1.0, 0.0);
            }
            let inside = (half_width - (point - base).perp_dot(axis).abs()) / (1.0 + slope * slope).sqrt();
            let wash = ink[0] + t * (ink[1] - ink[0]);
            (inside, wash + (1.0 - wash) * (OUTLINE + 0.5 - inside).clamp(0.0, 1.0))
        });
    }

    /// `count` petals in a circle, the first `turn` of a step from upright.
    pub fn rosette(&mut self, centre: Vec2, count: u32, turn: f32, size: [f32; 2], ink: [f32; 2]) {
        for petal in 0..count {
            self.petal(centre, PI / 2.0 + 2.0 * PI * (petal as f32 + turn) / count as f32, size, ink);
        }
    }
}
