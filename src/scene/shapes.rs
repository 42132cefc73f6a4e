//! Generated models.

use serde::{Deserialize, Serialize};

use super::Model;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// The default model: glazed and painted, standing from y = -1 to 1.
    #[default]
    Vase,
    /// Radius 1.
    Sphere,
    /// From -1 to 1.
    Cube,
    /// From -1 to 1 in x and z, facing up.
    Plane,
    /// Lying flat, reaching 1 from the y axis.
    Torus,
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::Vase, Self::Sphere, Self::Cube, Self::Plane, Self::Torus];
    /// Segments around a round shape, or along a flat one's side.
    pub const DETAIL: std::ops::RangeInclusive<u32> = 1..=512;

    pub fn model(self, _detail: Option<u32>) -> Model {
        todo!()
    }
}
