//! A preset at one moment, with everything that it left out chosen.

use std::sync::Arc;

use glam::{EulerRot, Mat4, Quat, UVec2, Vec2, Vec3};

use super::assets::{self, other_side};
use super::{Moment, Project, Texels};
use crate::diagnostic::Location;
use crate::preset::{self, Layout, MaterialOverride, Mode, Pass, Preset, Texture, TextureSource, Value};
use crate::scene::{Bounds, Camera, Light, Material, Model, SurfacePoint};
use crate::shader::meaning::Meaning;
use crate::shader::{Program, Uniform};

const DEFAULT_BACKGROUND: Vec3 = Vec3::new(0.09, 0.1, 0.12);
/// Where a light is put that has no position, in radii of the scene: above, in front and to the left.
const DEFAULT_LIGHT_OFFSET: Vec3 = Vec3::new(-1.5, 1.8, 2.2);

#[derive(Clone, Debug)]
pub struct Object {
    pub model: Arc<Model>,
    pub matrix: Mat4,
    /// The model's, with the preset's overrides.
    pub materials: Vec<Material>,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub project: Arc<Project>,
    pub preset: Preset,
    pub moment: Moment,
    pub objects: Vec<Object>,
    pub bounds: Bounds,
    pub camera: Camera,
    /// Whether a picture taller than wide widens the view, so that the sides are not cut off: so it does where
    /// the camera was chosen for the user, or the picture has only a part of the window.
    keeps_width: bool,
    pub lights: Vec<Light>,
    /// One for each pass, then the picture's.
    programs: Vec<Arc<Program>>,
}

/// One program of a frame: a pass, or the picture after them.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub index: usize,
    pub program: &'a Arc<Program>,
    pub pass: Option<&'a Pass>,
    preset: &'a Preset,
}

impl<'a> Step<'a> {
    /// What the preset sets `name` to here.
    pub fn value(&self, name: &str) -> Option<&'a Value> {
        self.pass.and_then(|pass| pass.uniforms.get(name)).or_else(|| self.preset.uniforms.get(name))
    }

    pub fn texture(&self, name: &str) -> Option<&'a Texture> {
        self.value(name)?.texture()
    }

    /// The sources that the preset gives to the textures that this program reads.
    pub fn sources(self) -> impl Iterator<Item = &'a TextureSource> {
        self.program.interface.textures.iter().filter_map(move |texture| self.texture(&texture.name)?.source.as_ref())
    }

    /// Whether a uniform with one of these meanings is read and left to the scene.
    pub fn reads(&self, meanings: &[Meaning]) -> bool {
        let is_free = |uniform: &&Uniform| uniform.used && uniform.names().all(|name| self.value(name).is_none());
        let uniforms = self.program.interface.uniforms.iter().filter(is_free);
        uniforms.filter_map(Uniform::meaning).any(|(meaning, _)| meanings.contains(&meaning))
    }
}

impl Frame {
    /// `None` unless the project's assets cover `preset`.
    pub fn new(project: &Arc<Project>, preset: Preset, moment: Moment) -> Option<Self> {
        let loaded = &project.assets;
        let programs = assets::requests(&preset).map(|request| loaded.programs.get(&request).cloned());
        let programs = programs.collect::<Option<_>>()?;
        let objects = assets::models_of(&preset).map(|entry| Some(place(&entry, loaded.models.get(&entry.geometry)?)));
        let objects: Vec<_> = objects.collect::<Option<_>>()?;
        let bounds =
            objects.iter().map(|object| object.model.bounds.transformed(object.matrix)).reduce(Bounds::union)?;
        Some(Self {
            project: project.clone(),
            camera: camera(&preset.camera, bounds),
            keeps_width: preset.camera.position.is_none() || preset.view.divides_the_window(),
            lights: lights(&preset, bounds, moment.seconds),
            preset,
            moment,
            objects,
            bounds,
            programs,
        })
    }

    /// The same scene at another moment.
    pub fn at(&self, moment: Moment) -> Self {
        let lights = lights(&self.preset, self.bounds, moment.seconds);
        Self { moment, lights, ..self.clone() }
    }

    /// The preset with its camera, lights and uniforms' defaults written in, so that each has a value to glide from.
    pub fn spelled_out(&self) -> Preset {
        let mut preset = self.preset.clone();
        let Camera { position, target, fov, .. } = self.camera;
        preset.camera =
            preset::Camera { position: Some(position), target: Some(target), fov: Some(fov), ..preset.camera };
        for (entry, light) in preset.lights.iter_mut().flatten().zip(&self.lights) {
            (entry.color, entry.intensity) = (Some(light.color), Some(light.intensity));
        }
        for uniform in self.picture().program.interface.uniforms.iter().filter(|uniform| uniform.meaning().is_none()) {
            if let Some(default) =
                uniform.default.clone().filter(|_| uniform.names().all(|name| !preset.uniforms.contains_key(name)))
            {
                preset.uniforms.insert(uniform.names().last().unwrap_or_default().to_owned(), Value::Numbers(default));
            }
        }
        preset
    }

    /// The other side of the comparison, under this side's camera.
    pub fn other_side(&self) -> Option<Self> {
        let mut other = other_side(&self.preset, &self.project.assets)?;
        for (name, factor) in &self.preset.view.compare.as_ref()?.link {
            let scaled = self.numbers(name).map(|numbers| numbers.iter().map(|number| number * factor).collect());
            other.uniforms.extend(scaled.map(|numbers| (name.clone(), Value::Numbers(numbers))));
        }
        let other = Self::new(&self.project, other, self.moment.clone())?;
        Some(Self { camera: self.camera, keeps_width: self.keeps_width, ..other })
    }

    /// The value of one of the picture's uniforms, if the preset or the shader gives it one.
    pub fn numbers(&self, name: &str) -> Option<Vec<f64>> {
        match self.preset.uniforms.get(name) {
            Some(Value::Numbers(numbers)) => Some(numbers.clone()),
            Some(Value::Bool(on)) => Some(vec![f64::from(*on)]),
            _ => self.uniform(name)?.default.clone(),
        }
    }

    pub fn uniform(&self, name: &str) -> Option<&Uniform> {
        self.picture().program.interface.uniforms.iter().find(|uniform| uniform.names().any(|own| own == name))
    }

    pub fn step(&self, index: usize) -> Step<'_> {
        Step { index, program: &self.programs[index], pass: self.preset.passes.get(index), preset: &self.preset }
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        (0..self.programs.len()).map(|index| self.step(index))
    }

    pub fn picture(&self) -> Step<'_> {
        self.step(self.preset.passes.len())
    }

    /// The pass that the view enlarges, else the picture.
    pub fn inspected(&self) -> Step<'_> {
        let pass = self.preset.view.pass.as_deref().and_then(|name| self.pass_index(name));
        self.step(pass.unwrap_or(self.preset.passes.len()))
    }

    pub fn pass_index(&self, name: &str) -> Option<usize> {
        self.preset.passes.iter().position(|pass| pass.name == name)
    }

    /// Whether pass `index` is read by itself or by an earlier one, which get its last frame.
    pub fn is_fed_back(&self, index: usize) -> bool {
        self.steps()
            .take(index + 1)
            .flat_map(Step::sources)
            .any(|source| matches!(source, TextureSource::Pass { name, .. } if *name == self.preset.passes[index].name))
    }

    pub fn has_feedback(&self) -> bool {
        (0..self.preset.passes.len()).any(|index| self.is_fed_back(index))
    }

    /// Whether the picture can change with the clock alone.
    pub fn is_animated(&self) -> bool {
        let clocked = [Meaning::Time, Meaning::TimeDelta, Meaning::Frame, Meaning::FrameRate, Meaning::Date];
        self.preset.lights.iter().flatten().any(|light| light.motion.is_some_and(|motion| motion != Default::default()))
            || self.steps().any(|step| step.reads(&clocked))
            || self.has_feedback()
    }

    pub fn background(&self) -> Vec3 {
        self.preset.view.background.unwrap_or(if self.picture().program.fills {
            Vec3::ZERO
        } else {
            DEFAULT_BACKGROUND
        })
    }

    /// The camera for a picture of this width over height.
    pub fn camera_for(&self, aspect: f32) -> Camera {
        let widening = if self.keeps_width { aspect.min(1.0) } else { 1.0 };
        let fov = 2.0 * ((self.camera.fov.to_radians() / 2.0).tan() / widening).atan().to_degrees();
        Camera { fov: if widening < 1.0 { fov } else { self.camera.fov }, ..self.camera }
    }

    /// The size of the image that the preset gives to the sampler `name`, whether or not a shader samples it.
    pub fn image_size(&self, step: Step, name: &str) -> Option<UVec2> {
        let image = match &**self.project.assets.textures.get(step.texture(name)?.source.as_ref()?)? {
            Texels::Flat(image) => image,
            Texels::Cube(cube) => &cube.0[0],
        };
        Some(UVec2::new(image.width, image.height))
    }

    /// The line of a key of the preset's file.
    pub fn locate(&self, keys: &[&str]) -> Option<Location> {
        self.project.origin.locate(keys)
    }

    /// The line that sets the uniform `name` for `step`.
    pub fn locate_value(&self, step: Step, name: &str) -> Option<Location> {
        match step.pass.filter(|pass| pass.uniforms.contains_key(name)) {
            Some(_) => self.locate(&["pass", &step.index.to_string(), "uniforms", name]),
            None => self.project.preset.uniforms.contains_key(name).then(|| self.locate(&["uniforms", name]))?,
        }
    }

    /// The point of the world seen at `point` of the picture, -1..1 with y up.
    pub fn pick(&self, point: Vec2, aspect: f32) -> Option<Vec3> {
        let camera = self.camera_for(aspect);
        let direction = camera.ray(point, aspect);
        let hit = |object: &Object, inverse: Mat4| {
            object.model.mesh.hit(inverse.transform_point3(camera.position), inverse.transform_vector3(direction))
        };
        self.closest(camera.position, hit).map(|(object, surface)| object.matrix.transform_point3(surface.position))
    }

    /// The object nearest to a point of the world, and its nearest point.
    pub fn surface_near(&self, point: Vec3) -> Option<(&Object, SurfacePoint)> {
        self.closest(point, |object, inverse| object.model.mesh.nearest(inverse.transform_point3(point)))
    }

    fn closest(
        &self,
        to: Vec3,
        find: impl Fn(&Object, Mat4) -> Option<SurfacePoint>,
    ) -> Option<(&Object, SurfacePoint)> {
        let distance =
            |(object, surface): &(&Object, SurfacePoint)| object.matrix.transform_point3(surface.position).distance(to);
        let found =
            self.objects.iter().filter_map(|object| Some((object, find(object, object.matrix.try_inverse()?)?)));
        found.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl preset::View {
    fn divides_the_window(&self) -> bool {
        match (self.mode, &self.compare) {
            (Mode::Compare, Some(compare)) => compare.layout == Layout::SideBySide && compare.image.is_none(),
            (mode, _) => matches!(mode, Mode::Terms | Mode::Vectors | Mode::Lobe),
        }
    }
}

fn place(entry: &preset::Model, model: &Arc<Model>) -> Object {
    let [x, y, z] = entry.rotation.to_array().map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
    let overridden = |material: &Material| {
        let changes = [Some(&entry.material), entry.materials.get(&material.name)];
        changes.into_iter().flatten().fold(material.clone(), override_material)
    };
    Object {
        model: model.clone(),
        matrix: Mat4::from_scale_rotation_translation(entry.scale, rotation, entry.translation),
        materials: model.materials.iter().map(overridden).collect(),
    }
}

fn override_material(mut material: Material, change: &MaterialOverride) -> Material {
    let Material { diffuse_map, specular_map, normal_map, alpha_map, metallic_roughness_map, .. } = &mut material;
    diffuse_map.take_if(|_| change.diffuse.is_some());
    for map in [diffuse_map, specular_map, normal_map, alpha_map, metallic_roughness_map].into_iter().flatten() {
        map.wrap = change.wrap.map_or(map.wrap, |wrap| [wrap; 2]);
        map.filter = change.filter.unwrap_or(map.filter);
    }
    Material {
        diffuse: change.diffuse.unwrap_or(material.diffuse),
        specular: change.specular.unwrap_or(material.specular),
        emissive: change.emissive.unwrap_or(material.emissive),
        shininess: change.shininess.unwrap_or(material.shininess),
        opacity: change.opacity.unwrap_or(material.opacity),
        metallic: change.metallic.unwrap_or(material.metallic),
        roughness: change.roughness.unwrap_or(material.roughness),
        ..material
    }
}

fn camera(entry: &preset::Camera, bounds: Bounds) -> Camera {
    let fov = entry.fov.unwrap_or(Camera::DEFAULT_FOV);
    let position = entry.position.unwrap_or_else(|| Camera::framing_position(bounds, fov));
    let (near, far) = Camera::fitting_planes(bounds, position);
    let near = entry.near.unwrap_or(entry.far.map_or(near, |far| near.min(far / 2.0)));
    let far = entry.far.unwrap_or(far.max(near * 2.0));
    Camera { position, target: entry.target.unwrap_or(bounds.center()), fov, near, far }
}

fn lights(preset: &Preset, bounds: Bounds, seconds: f32) -> Vec<Light> {
    let automatic = [preset::Light::default()];
    preset.lights.as_deref().unwrap_or(&automatic).iter().map(|entry| light(entry, bounds, seconds)).collect()
}

fn light(entry: &preset::Light, bounds: Bounds, seconds: f32) -> Light {
    let (center, radius) = (bounds.center(), bounds.radius());
    let rest = entry.position.unwrap_or(center + bounds.facing(DEFAULT_LIGHT_OFFSET) * radius);
    let position = entry.motion.map_or(rest, |motion| motion.position(rest, center, seconds));
    let target = entry.target.unwrap_or(center);
    // The scene's sphere, as the light sees it.
    let depth = (center - position).dot((target - position).normalize_or(Vec3::NEG_Z));
    let off_axis = (position.distance_squared(center) - depth * depth).max(0.0).sqrt();
    Light {
        position,
        target,
        directional: entry.target.is_some(),
        color: entry.color.unwrap_or(Vec3::ONE),
        intensity: entry.intensity.unwrap_or(if entry.target.is_some() {
            1.0
        } else {
            rest.distance(center).max(radius)
        }),
        marker: (entry.marker != Some(false)).then(|| entry.marker_size.unwrap_or(radius * 0.05)),
        extent: entry.extent.unwrap_or(off_axis + radius),
        near: entry.near.unwrap_or(depth - radius),
        far: entry.far.unwrap_or(depth + radius),
    }
}
