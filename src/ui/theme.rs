//! Type and colours, chosen to be read from the back of a room.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FallbackRequest, FontProvider};
use egui::{Color32, Context, FontId, TextStyle, Theme, Visuals, vec2};
use egui_system_font_provider::SystemFontProvider;

use crate::preset::Term;

/// Started only when a character is missing, since listing the system's fonts takes a while.
static SYSTEM_FONTS: LazyLock<SystemFontProvider> = LazyLock::new(|| {
    let own = sys_locale::get_locale().filter(|locale| ["zh", "ja", "ko"].iter().any(|tag| locale.starts_with(tag)));
    SystemFontProvider::new().with_locale(Some(own.as_deref().unwrap_or("zh-Hans")))
});

/// The language of titles and lessons that the user is likeliest to want.
pub fn system_language() -> &'static str {
    if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) { "zh" } else { "en" }
}

pub fn install(context: &Context) {
    context.add_font_provider(Arc::new(|request: &FallbackRequest<'_>| SYSTEM_FONTS.font_for(request)));
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(13.0)),
            (TextStyle::Body, FontId::proportional(15.5)),
            (TextStyle::Button, FontId::proportional(15.5)),
            (TextStyle::Heading, FontId::proportional(21.0)),
            (TextStyle::Monospace, FontId::monospace(13.5)),
        ]);
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = 22.0;
        style.interaction.selectable_labels = false;
        style.visuals.slider_trailing_fill = true;
        // A blinking cursor would keep a still window drawing.
        style.visuals.text_cursor.blink = false;
    });
    for (theme, panel, text, error) in [
        (Theme::Dark, Color32::from_rgb(32, 34, 39), Color32::from_gray(228), Color32::from_rgb(255, 130, 110)),
        (Theme::Light, Color32::from_gray(246), Color32::from_gray(10), Color32::from_rgb(185, 30, 10)),
    ] {
        context.style_mut_of(theme, |style| {
            let Visuals { widgets, panel_fill, window_fill, error_fg_color, weak_text_alpha, .. } = &mut style.visuals;
            (*panel_fill, *window_fill, *error_fg_color, *weak_text_alpha) = (panel, panel, error, 0.72);
            (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (text, text);
        });
    }
    context.set_theme(Theme::Dark);
}

/// Okabe and Ito's colours, which colour-blind viewers can tell apart; darker on a light ground.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub orange: Color32,
    pub blue: Color32,
    pub green: Color32,
    pub pink: Color32,
    pub yellow: Color32,
    pub text: Color32,
}

impl Palette {
    /// Also for what is drawn over the picture, with a dark outline.
    pub const ON_DARK: Self = Self {
        orange: Color32::from_rgb(240, 165, 20),
        blue: Color32::from_rgb(96, 190, 245),
        green: Color32::from_rgb(30, 200, 150),
        pink: Color32::from_rgb(230, 140, 190),
        yellow: Color32::from_rgb(240, 228, 66),
        text: Color32::from_gray(245),
    };
    const ON_LIGHT: Self = Self {
        orange: Color32::from_rgb(190, 80, 0),
        blue: Color32::from_rgb(0, 100, 170),
        green: Color32::from_rgb(0, 120, 88),
        pink: Color32::from_rgb(160, 60, 120),
        yellow: Color32::from_rgb(125, 105, 0),
        text: Color32::from_gray(10),
    };

    pub fn of(visuals: &Visuals) -> Self {
        if visuals.dark_mode { Self::ON_DARK } else { Self::ON_LIGHT }
    }

    pub fn term(self, term: Term) -> Color32 {
        match term {
            Term::Ambient => self.green,
            Term::Diffuse => self.blue,
            Term::Specular => self.orange,
        }
    }

    /// The two sides of a comparison.
    pub fn sides(self) -> [Color32; 2] {
        [self.orange, self.blue]
    }
}
