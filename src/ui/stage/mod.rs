//! The middle of the window: a view's pictures, arranged and labelled. An export paints the very same.

mod compare;
mod equation;
mod formula;
mod layout;
mod lobe;
mod navigate;
mod pen;
mod terms;
mod vectors;

use egui::{Rect, Ui};

pub use compare::side_labels;
pub use layout::Layout;
pub use navigate::Navigator;

use super::compositor::Compositor;
use super::theme::Palette;
use crate::lab::Exhibit;
use crate::project::Frame;
use crate::render::Picture;
use pen::{Pen, Space};

pub struct Stage<'a> {
    pub ui: &'a mut Ui,
    pub compositor: &'a mut Compositor,
    pub frame: &'a Frame,
    pub layout: &'a Layout,
    pub language: &'a str,
}

impl Stage<'_> {
    /// Returns where each picture stands, which is inside its cell if its shape differs.
    pub fn paint(&mut self, exhibit: &Exhibit) -> Vec<Rect> {
        let shown = match exhibit {
            Exhibit::Shaded(picture) => vec![self.picture(0, picture)],
            Exhibit::Variable { picture, variable, range } => {
                self.caption(0, &variable.label, self.palette().text);
                self.variable_legend(variable, *range);
                vec![self.picture(0, picture)]
            }
            Exhibit::Terms(terms) => self.terms(terms),
            Exhibit::Compare(comparison) => self.comparison(comparison),
            Exhibit::Vectors { picture, site, sample } => {
                let rect = self.picture(0, picture);
                self.at_site(site.as_ref(), |stage, site| {
                    vectors::paint(&stage.space(rect), site, vectors::angles(&stage.frame.preset.view));
                    equation::paint(stage, site, sample.as_ref());
                });
                vec![rect]
            }
            Exhibit::Lobe { picture, site, lobes } => {
                let rect = self.picture(0, picture);
                self.at_site(site.as_ref(), |stage, site| lobe::paint(stage, rect, site, lobes));
                vec![rect]
            }
        };
        if self.frame.preset.view.frustum && self.frame.preset.view.pass.is_none() {
            shown.iter().for_each(|&rect| vectors::frustums(&self.space(rect), &self.frame.lights));
        }
        shown
    }

    fn variable_legend(&mut self, variable: &crate::shader::inspect::Variable, range: [f32; 2]) {
        let mut ui =
            self.ui.new_child(egui::UiBuilder::new().max_rect(self.layout.aside.shrink2(egui::vec2(12.0, 4.0))));
        super::inspect::variable_legend(&mut ui, &self.frame.preset.view.variable, variable, range);
    }

    fn at_site(&mut self, site: Option<&crate::lab::Site>, paint: impl FnOnce(&Self, &crate::lab::Site)) {
        match site {
            Some(site) => paint(self, site),
            None => self.note("This view needs a shader that draws models.\nThis one fills the picture."),
        }
    }

    fn picture(&mut self, cell: usize, picture: &Picture) -> Rect {
        let rect = self.layout.fit(cell, picture.size());
        self.compositor.paint(self.ui.painter(), picture, rect);
        rect
    }

    fn palette(&self) -> Palette {
        Palette::of(self.ui.visuals())
    }

    fn pen(&self) -> Pen {
        Pen(self.ui.painter().clone())
    }

    fn space(&self, rect: Rect) -> Space {
        Space::new(self.ui.painter(), rect, self.frame)
    }

    fn caption(&self, cell: usize, text: &str, color: egui::Color32) {
        self.pen().fitted(self.layout.caption(cell), text, 21.0, color);
    }

    fn note(&self, text: &str) {
        self.pen().fitted(self.layout.aside, text, 17.0, self.palette().text);
    }
}
