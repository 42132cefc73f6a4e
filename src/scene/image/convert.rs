//! Turning the images that materials name into the maps that shaders expect.

use glam::{Vec3, Vec4, Vec4Swizzles, vec3};

use super::texel::{self, Texel};
use super::{Image, Pixels};

/// How high white stands above black in a height map, as a share of the map's width.
const RELIEF: f32 = 1.0 / 128.0;

impl Image {
    fn texel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    fn value(&self, index: usize) -> Vec4 {
        match &self.levels[0] {
            Pixels::Rgba8(texels) => texels[index].value(),
            Pixels::Rgba16Float(texels) => texels[index].value(),
        }
    }

    /// An 8-bit image of the same size, from a function of column and row.
    fn remade(&self, value: impl Fn(usize, usize) -> Vec4 + Sync) -> Self {
        let texels = texel::by_rows([self.width as usize, self.height as usize], |y, row| {
            row.iter_mut().enumerate().for_each(|(x, texel)| *texel = Texel::from_value(value(x, y)));
        });
        Self::from_rgba8(self.width, self.height, texels)
    }

    pub(in crate::scene) fn mapped(&self, change: impl Fn(Vec4) -> Vec4 + Sync) -> Self {
        self.remade(|x, y| change(self.value(y * self.width as usize + x)))
    }

    /// Opacity in every channel: the alpha if the image uses it, else the brightness.
    pub(in crate::scene) fn to_alpha_map(&self) -> Self {
        let uses_alpha = (0..self.texel_count()).any(|index| self.value(index).w < 1.0);
        self.mapped(|value| Vec4::splat(if uses_alpha { value.w } else { brightness(value) }))
    }

    /// A normal map as it is; any other picture is taken as heights.
    pub(in crate::scene) fn into_normal_map(self) -> Self {
        if self.holds_normals() {
            return self;
        }
        let (width, rows) = (self.width as usize, self.height as usize);
        let height = |x: usize, y: usize| brightness(self.value(y % rows * width + x % width));
        self.remade(|x, y| {
            let rise = [height(x + 1, y) - height(x + width - 1, y), height(x, y + 1) - height(x, y + rows - 1)];
            let normal = vec3(-rise[0], -rise[1], 2.0 / (RELIEF * width as f32)).normalize();
            (normal * 0.5 + 0.5).extend(1.0)
        })
    }

    /// Whether it is mostly a normal map's blue. Black, white and grey do not count: they fill unused parts.
    fn holds_normals(&self) -> bool {
        const SAMPLES: usize = 4096;
        let step = (self.texel_count() / SAMPLES) | 1;
        let vectors = (0..self.texel_count()).step_by(step).map(|index| self.value(index).xyz() * 2.0 - 1.0);
        let coloured = vectors.filter(|vector| vector.max_element() - vector.min_element() > 0.2);
        let is_normal = |vector: Vec3| vector.z > 0.0 && (0.7..1.3).contains(&vector.length());
        coloured.map(|vector| if is_normal(vector) { 1 } else { -1 }).sum::<i32>() > 0
    }
}

fn brightness(value: Vec4) -> f32 {
    value.xyz().element_sum() / 3.0
}
