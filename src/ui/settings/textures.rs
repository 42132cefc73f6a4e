//! The Textures section.

use egui::{ComboBox, Image, Rect, Ui, pos2};

use super::field::{self, Field};
use super::models::file_name;
use super::{Inputs, Wanted};
use crate::preset::{Preset, Texture, TextureSource, Value};
use crate::scene::{Filter, Wrap};
use crate::shader::meaning::material_map;
use crate::shader::{self, Dimension};

pub const WRAPS: [(Wrap, &str); 3] = [(Wrap::Repeat, "repeat"), (Wrap::Clamp, "clamp"), (Wrap::Mirror, "mirror")];
pub const FILTERS: [(Filter, &str); 3] =
    [(Filter::Nearest, "nearest"), (Filter::Linear, "linear"), (Filter::Trilinear, "trilinear")];
const THUMBNAIL: egui::Vec2 = egui::Vec2::splat(48.0);

/// A change for a pass is that pass's alone, since passes often use one name for different things.
pub fn edit(preset: &mut Preset, pass: Option<usize>, name: &str, change: impl FnOnce(&mut Texture)) {
    let own = pass.and_then(|index| preset.passes.get(index)?.uniforms.get(name));
    let before = own.or(preset.uniforms.get(name)).and_then(Value::texture).cloned().unwrap_or_default();
    let is_inherited = pass.is_some() && preset.uniforms.contains_key(name);
    let mut texture = before.clone();
    change(&mut texture);
    let uniforms =
        pass.and_then(|index| preset.passes.get_mut(index)).map_or(&mut preset.uniforms, |it| &mut it.uniforms);
    if texture != before && texture == Texture::default() && !is_inherited {
        uniforms.shift_remove(name);
    } else if texture != before {
        uniforms.insert(name.to_owned(), Value::Texture(texture));
    }
}

/// What a sampler can be given without a file.
struct Offer {
    sources: Vec<TextureSource>,
    pass_filters: Vec<(String, Filter)>,
}

pub fn show(ui: &mut Ui, preset: &mut Preset, inputs: &Inputs, wanted: &mut Option<Wanted>) {
    let mut sources = vec![TextureSource::Noise(TextureSource::NOISE_SIZE), TextureSource::Keyboard];
    for (pass, interface) in inputs.programs.iter().filter_map(|(pass, it)| Some((preset.passes.get((*pass)?)?, it))) {
        sources.extend(
            interface.outputs.iter().map(|it| TextureSource::Pass { name: pass.name.clone(), output: it.location }),
        );
    }
    let offer = Offer { sources, pass_filters: preset.passes.iter().map(|it| (it.name.clone(), it.filter)).collect() };

    for &(pass, interface) in &inputs.programs {
        let samplers: indexmap::IndexMap<_, _> = interface.textures.iter().map(|it| (&it.name, it)).collect();
        let owner = pass.and_then(|index| preset.passes.get(index)).map(|pass| format!(" ({})", pass.name));
        for (name, sampler) in samplers {
            let label = format!("{name}{}", owner.as_deref().unwrap_or_default());
            ui.push_id((pass, name), |ui| {
                edit(preset, pass, name, |texture| {
                    ui.horizontal(|ui| {
                        thumbnail(ui, (inputs.thumbnails)(pass, name), name);
                        ui.vertical(|ui| {
                            if source(ui, &label, sampler, texture, &offer) {
                                *wanted = Some(Wanted::Texture { pass, name: name.clone(), is_cube: is_cube(sampler) });
                            }
                        });
                    });
                    sampling(ui, texture, &offer);
                });
            });
        }
    }
}

fn is_cube(sampler: &shader::Texture) -> bool {
    matches!(sampler.dimension, Dimension::Cube | Dimension::CubeArray)
}

fn thumbnail(ui: &mut Ui, texture: Option<egui::TextureId>, name: &str) {
    let upright = Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0));
    match texture {
        Some(id) => _ = ui.add(Image::from_texture((id, THUMBNAIL)).uv(upright).alt_text(format!("picture of {name}"))),
        None => {
            let (_, rect) = ui.allocate_space(THUMBNAIL);
            ui.painter().rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
        }
    }
}

pub fn describe(source: &TextureSource) -> String {
    match source {
        TextureSource::Image(path) | TextureSource::Panorama(path) => file_name(path),
        TextureSource::Cube(faces) => format!("{} and five more", file_name(&faces[0])),
        TextureSource::Pass { name, output: 0 } => format!("pass {name}"),
        TextureSource::Pass { name, output } => format!("pass {name}, output {output}"),
        TextureSource::Noise(_) => "noise".to_owned(),
        TextureSource::Keyboard => "keyboard".to_owned(),
    }
}

/// Whether the user wants to choose a file.
fn source(ui: &mut Ui, label: &str, sampler: &shader::Texture, texture: &mut Texture, offer: &Offer) -> bool {
    let label = field::heading(ui, label, sampler.tooltip.as_deref().unwrap_or_default(), |_, _| {});
    let usual = if material_map(&sampler.name).is_some() { "from the material" } else { "nothing" };
    let shown = texture.source.as_ref().map_or(usual.to_owned(), describe);
    let menu = ComboBox::from_id_salt("source").width(ui.available_width()).truncate().selected_text(shown);
    let menu = menu.show_ui(ui, |ui| {
        ui.selectable_value(&mut texture.source, None, usual);
        for source in offer.sources.iter().filter(|_| !is_cube(sampler)) {
            ui.selectable_value(&mut texture.source, Some(source.clone()), describe(source));
        }
        ui.selectable_label(false, if is_cube(sampler) { "a panorama…" } else { "an image…" }).clicked()
    });
    menu.response.labelled_by(label);
    menu.inner == Some(true)
}

fn sampling(ui: &mut Ui, texture: &mut Texture, offer: &Offer) {
    let (wrap, filter) = match &texture.source {
        Some(TextureSource::Pass { name, .. }) => {
            (Wrap::Clamp, offer.pass_filters.iter().find(|(pass, _)| pass == name).map_or(Filter::Linear, |it| it.1))
        }
        Some(TextureSource::Keyboard) => (Wrap::Clamp, Filter::Nearest),
        _ => Default::default(),
    };
    Field::new("wrap", &mut texture.wrap, wrap).menu(ui, &WRAPS);
    Field::new("filter", &mut texture.filter, filter).menu(ui, &FILTERS);
}
