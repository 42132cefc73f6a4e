//! ambient + diffuse + specular = result.

use egui::{Color32, Rect};

use super::Stage;
use crate::lab::{Sum, Terms, term_name};
use crate::preset::Term;

impl Stage<'_> {
    pub(super) fn terms(&mut self, terms: &Terms) -> Vec<Rect> {
        let mut shown = Vec::new();
        for (cell, (term, found)) in Term::ALL.into_iter().zip(&terms.terms).enumerate() {
            let (name, color) = (term_name(term), self.palette().term(term));
            let mut caption = format!("{}{name}", if cell == 0 { "" } else { "+ " });
            match found {
                Some((variable, picture)) => {
                    shown.push(self.picture(cell, picture));
                    caption.extend((variable != name).then(|| format!(" ({variable})")));
                }
                None => self.pen().fitted(
                    self.layout.cells[cell],
                    "no such variable",
                    16.0,
                    self.ui.visuals().weak_text_color(),
                ),
            }
            if self.frame.preset.view.mute.contains(&term) {
                let rect = self.layout.cells[cell];
                self.ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(170));
                self.pen().tag(rect.center(), "muted", 20.0, Color32::WHITE);
            }
            self.caption(cell, &caption, color);
        }
        shown.push(self.picture(3, &terms.result));
        self.caption(3, "= result", self.palette().text);
        self.note(&sum_in_words(terms.sum));
        shown
    }
}

pub(super) fn sum_in_words(sum: Sum) -> String {
    match sum {
        Sum::BeforeGamma(gamma) => {
            format!("The sum is taken before gamma. Then each picture is raised to 1 / {gamma:.1}.")
        }
        Sum::IsOutput => "The result is the plain sum: no gamma follows it.".to_owned(),
        Sum::Unrelated => {
            "The result is not the sum of these, with or without gamma. They are shown as stored.".to_owned()
        }
        Sum::Unknown => {
            "The terms are shown as stored. The picture does not tell whether gamma follows their sum.".to_owned()
        }
    }
}
