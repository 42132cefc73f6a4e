//! The text itself: egui's editor, in a scroll area, with the margins around it.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{
    Align, Frame, Galley, Id, Key, Pos2, Rect, ScrollArea, TextBuffer, TextEdit, TextFormat, TextStyle, Ui, vec2,
};

use super::highlight::Highlighter;
use super::scrub::Scrub;
use super::{Buffer, Find, Input, Problem, margin, pointing};
use crate::diagnostic::Location;

/// Lines are coloured in blocks of this many, so that most scrolling needs no new layout.
const BLOCK: usize = 64;

/// A range to select and bring into sight.
pub struct Jump {
    pub bytes: Range<usize>,
    pub takes_focus: bool,
}

impl Jump {
    pub fn to(location: &Location, text: &str) -> Self {
        Self { bytes: bytes_of(location, text), takes_focus: true }
    }
}

/// The offset of a line counted from 0, or the text's end.
pub fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line).map(str::len).sum()
}

pub fn bytes_of(location: &Location, text: &str) -> Range<usize> {
    let start = line_start(text, location.line.saturating_sub(1) as usize);
    let line = text[start..].lines().next().unwrap_or_default();
    let offset = |column: u32| start + line.char_indices().nth(column as usize).map_or(line.len(), |(at, _)| at);
    let first = location.column.saturating_sub(1);
    offset(first)..offset(first + location.length)
}

/// The text as it is on the screen.
pub struct Page {
    pub galley: Arc<Galley>,
    pub origin: Pos2,
    /// The lines in sight, from 0.
    pub lines: Range<usize>,
}

impl Page {
    pub fn cursor(&self, byte: usize) -> CCursor {
        let text = self.galley.text();
        CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
    }

    /// The place of a range within one line.
    pub fn rect(&self, bytes: &Range<usize>) -> Rect {
        let [start, end] = [bytes.start, bytes.end].map(|byte| self.galley.pos_from_cursor(self.cursor(byte)));
        start.union(end).translate(self.origin.to_vec2())
    }

    pub fn line_rect(&self, line: usize) -> Rect {
        self.galley.rows[line].rect().translate(self.origin.to_vec2())
    }

    /// The offset between characters that is nearest to a point.
    pub fn byte_at(&self, point: Pos2) -> usize {
        let (text, index) = (self.galley.text(), self.galley.cursor_from_pos(point - self.origin).index.0);
        text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
    }
}

#[derive(Default)]
pub struct TextArea {
    pub jump: Option<Jump>,
    highlighter: Highlighter,
    scrub: Scrub,
}

impl TextArea {
    /// Returns the label of a variable that was picked.
    pub fn show(&mut self, ui: &mut Ui, buffer: &mut Buffer, input: Input, find: &Find) -> Option<String> {
        let id = Id::unique(("source", &buffer.path));
        if let Some(replaced) = buffer.replaced.take() {
            remember_for_undo(ui, id, replaced);
        }
        let gutter = margin::gutter_width(ui, &buffer.text);
        let frame = ui.available_rect_before_wrap();
        ui.painter().rect_filled(frame, 3, ui.visuals().text_edit_bg_color());
        ui.take_available_space();
        let inside = egui::UiBuilder::new().max_rect(frame.with_min_x(frame.left() + gutter).shrink2(vec2(0.0, 2.0)));
        let area = ScrollArea::both().id_salt(id).auto_shrink(false).content_margin(0).animated(false);
        let mut scrolled = ui.new_child(inside);
        scrolled.shrink_clip_rect(scrolled.max_rect());
        let shown = area.show_viewport(&mut scrolled, |ui, viewport| {
            let beneath = ui.painter().add(egui::Shape::Noop);
            let (page, response) = self.edit(ui, id, buffer, viewport);
            self.make_jump(ui, id, &page);
            margin::annotate(ui, &page, beneath, &buffer.path, input, find);
            if let Some(before) = self.scrub.interact(ui, id, &page, &mut buffer.text) {
                remember_for_undo(ui, id, before);
                response.request_focus();
            }
            (pointing::pick(ui, &response, &page, &buffer.path, input), page)
        });
        let (picked, page) = shown.inner;
        margin::gutter(ui, frame.with_max_x(frame.left() + gutter), &page, &buffer.path, input);
        picked
    }

    fn edit(&mut self, ui: &mut Ui, id: Id, buffer: &mut Buffer, viewport: Rect) -> (Page, egui::Response) {
        let font_id = TextStyle::Monospace.resolve(ui.style());
        // One height for all rows, whichever fonts they need, and a whole number of pixels.
        let height = (font_id.size * 1.35 * ui.pixels_per_point()).round() / ui.pixels_per_point();
        let color = ui.visuals().widgets.inactive.text_color();
        let plain =
            TextFormat { font_id, color, line_height: Some(height), valign: Align::Center, ..Default::default() };
        let (first, last) = ((viewport.top() / height) as usize, (viewport.bottom() / height) as usize + 1);
        let coloured = first.saturating_sub(BLOCK / 2) / BLOCK * BLOCK..(last + BLOCK / 2).next_multiple_of(BLOCK);
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            let job = self.highlighter.job(text.as_str(), coloured.clone(), &plain, ui.visuals().dark_mode);
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        // Typing over a file that could not be read would replace what is in it.
        let is_readable = !matches!(buffer.problem, Some(Problem::Unreadable(_)));
        let mut output = TextEdit::multiline(&mut buffer.text)
            .id(id)
            .code_editor()
            .interactive(is_readable)
            .frame(Frame::new().inner_margin(vec2(2.0, 0.0)))
            .min_size(viewport.size())
            .layouter(&mut layouter)
            .show(ui);
        let response = output.response.response;
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Source"));
        if let Some(cursor) =
            output.cursor_range.filter(|_| response.changed() && ui.input(|input| input.key_pressed(Key::Enter)))
        {
            output
                .state
                .cursor
                .set_char_range(Some(CCursorRange::one(keep_indentation(&mut buffer.text, cursor.primary))));
            output.state.store(ui.ctx(), id);
            ui.ctx().request_repaint();
        }
        let rows = &output.galley.rows;
        let lines = rows.partition_point(|row| row.max_y() < viewport.top())
            ..rows.partition_point(|row| row.min_y() <= viewport.bottom());
        let page = Page { galley: output.galley, origin: output.galley_pos, lines };
        ui.expand_to_include_x(page.origin.x + page.galley.size().x + 8.0);
        (page, response)
    }

    fn make_jump(&mut self, ui: &Ui, id: Id, page: &Page) {
        let Some(Jump { bytes, takes_focus }) = self.jump.take() else { return };
        let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(page.cursor(bytes.start), page.cursor(bytes.end))));
        state.store(ui.ctx(), id);
        ui.scroll_to_rect(page.rect(&bytes).expand2(vec2(40.0, ui.clip_rect().height() / 3.0)), None);
        if takes_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.ctx().request_repaint();
    }
}

/// Indents a line that was just begun like the one above it, and returns the cursor after that.
fn keep_indentation(text: &mut String, cursor: CCursor) -> CCursor {
    let at = text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at);
    let above = text[..at].strip_suffix('\n').and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
    let indentation = above[..above.len() - above.trim_start_matches([' ', '\t']).len()].to_owned();
    text.insert_str(at, &indentation);
    cursor + indentation.len()
}

fn remember_for_undo(ui: &Ui, id: Id, text: String) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    let mut undoer = state.undoer();
    undoer.add_undo(&(state.cursor.char_range().unwrap_or_default(), text));
    state.set_undoer(undoer);
    state.store(ui.ctx(), id);
}
