//! Cameras, lights, meshes, materials and images. No GPU.

mod camera;
pub mod image;
mod light;
mod material;
mod mesh;
pub mod model;
pub mod shapes;

pub use camera::Camera;
pub use image::{Image, Pixels};
pub use light::{Light, Motion};
pub use material::{Filter, ImageSource, Map, Material, Wrap};
pub use mesh::{Bounds, Mesh, Part, SurfacePoint};
pub use model::{Model, Progress};
