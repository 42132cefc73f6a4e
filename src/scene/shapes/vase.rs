//! The default model's form: one outline, from under the foot, over the lip and down the inside.

use glam::{Vec2, vec2};

use super::{Mesh, Ring, lathe};

/// The control points of a B-spline, as radius and height; the texture's v there; and rings to the next point.
const OUTLINE: [(f32, f32, f32, u32); 25] = [
    (0.000, -0.970, 0.000, 1),
    (0.230, -0.970, 0.004, 1),
    (0.270, -1.000, 0.008, 1),
    (0.335, -1.000, 0.012, 1),
    (0.345, -1.000, 0.016, 2),
    (0.345, -0.945, 0.030, 2),
    (0.295, -0.925, 0.046, 2),
    (0.310, -0.820, 0.080, 3),
    (0.440, -0.570, 0.176, 4),
    (0.610, -0.230, 0.306, 5),
    (0.660, 0.100, 0.420, 5),
    (0.530, 0.380, 0.526, 4),
    (0.290, 0.490, 0.616, 3),
    (0.190, 0.600, 0.667, 3),
    (0.180, 0.760, 0.722, 3),
    (0.240, 0.900, 0.774, 2),
    (0.325, 0.955, 0.809, 2),
    (0.352, 0.975, 0.820, 2),
    (0.335, 1.005, 0.832, 2),
    (0.285, 0.992, 0.850, 2),
    (0.190, 0.910, 0.880, 2),
    (0.135, 0.740, 0.920, 1),
    (0.150, 0.520, 0.960, 1),
    (0.300, 0.200, 0.980, 1),
    (0.000, 0.000, 1.000, 0),
];
/// The detail that the counts of rings are given for.
const USUAL_DETAIL: u32 = 64;

pub fn mesh(around: u32) -> Mesh {
    let spans = OUTLINE.iter().enumerate().flat_map(|(span, &(.., rings))| {
        let rings = (rings * around).div_ceil(USUAL_DETAIL);
        (0..rings).map(move |step| ring(span, step as f32 / rings as f32))
    });
    let mut rings: Vec<_> = spans.chain([ring(OUTLINE.len() - 1, 0.0)]).collect();
    let (low, high) =
        rings.iter().fold((0.0_f32, 0.0_f32), |(low, high), ring| (low.min(ring.point.y), high.max(ring.point.y)));
    rings.iter_mut().for_each(|ring| ring.point.y = (ring.point.y - low) / (high - low) * 2.0 - 1.0);
    lathe(around, &rings)
}

/// The uniform cubic B-spline at `t` of the way along a span. Mirrored in the axis at its ends, it closes there.
fn ring(span: usize, t: f32) -> Ring {
    let last = OUTLINE.len() as isize - 1;
    let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| {
        let index = span as isize + offset;
        let mirrored = last - (last - index.abs()).abs();
        let (radius, height, ..) = OUTLINE[mirrored as usize];
        vec2(if mirrored == index { radius } else { -radius }, height)
    });
    let (linear, square, cubic) = ((c - a) / 2.0, (a + c) / 2.0 - b, (d - a) / 6.0 + (b - c) / 2.0);
    let point = (a + 4.0 * b + c) / 6.0 + t * (linear + t * (square + t * cubic));
    let along: Vec2 = linear + t * (2.0 * square + 3.0 * t * cubic);
    let (from, to) = (OUTLINE[span].2, OUTLINE[(span + 1).min(last as usize)].2);
    Ring { point, normal: -along.perp().normalize(), v: from + t * (to - from) }
}
