//! A PLY file's header and records, on ply-rs.

use std::collections::HashSet;
use std::io::ErrorKind;

use glam::{Vec2, Vec3, Vec4};
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult};

use crate::diagnostic::{Diagnostic, Location};
use crate::scene::model::text::{Lines, decode};

const MAX_HEADER_LINES: u32 = 10_000;

/// What a vertex or a face may have.
#[derive(Default)]
pub struct Record {
    pub position: Vec3,
    pub normal: [Option<f32>; 3],
    pub uv: Option<Vec2>,
    pub color: Option<Vec4>,
    /// A negative index is `u32::MAX`, which is what parts triangle strips.
    pub corners: Vec<u32>,
    /// A pair for each corner.
    pub corner_uvs: Vec<f32>,
}

impl PropertyAccess for Record {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let index = |index: i32| u32::try_from(index).unwrap_or(u32::MAX);
        match (name, property) {
            ("vertex_indices" | "vertex_index", Property::ListInt(list)) => {
                self.corners = list.into_iter().map(index).collect()
            }
            ("vertex_indices" | "vertex_index", Property::ListUInt(list)) => self.corners = list,
            ("vertex_indices" | "vertex_index", other) => match other.to_u32_list() {
                Some(list) => self.corners = list,
                None => return PropertyAccessResult::UnsupportedType,
            },
            ("texcoord", Property::ListFloat(list)) => self.corner_uvs = list,
            (_, other) => _ = self.set_number(name, &other),
        }
        PropertyAccessResult::Set
    }
}

impl Record {
    fn set_number(&mut self, name: &str, property: &Property) -> Option<()> {
        let number = property.to_f32_lossy()?;
        let mut set_color = |channel: usize| {
            let full = match property {
                Property::Float(_) | Property::Double(_) => 1.0,
                Property::UShort(_) => 65535.0,
                _ => 255.0,
            };
            self.color.get_or_insert(Vec4::ONE)[channel] = number / full;
        };
        match name {
            "red" | "r" | "diffuse_red" => set_color(0),
            "green" | "g" | "diffuse_green" => set_color(1),
            "blue" | "b" | "diffuse_blue" => set_color(2),
            "alpha" => set_color(3),
            "x" => self.position.x = number,
            "y" => self.position.y = number,
            "z" => self.position.z = number,
            "nx" => self.normal[0] = Some(number),
            "ny" => self.normal[1] = Some(number),
            "nz" => self.normal[2] = Some(number),
            "s" | "u" | "texture_s" | "texture_u" => self.uv.get_or_insert_default().x = number,
            "t" | "v" | "texture_t" | "texture_v" => self.uv.get_or_insert_default().y = number,
            _ => return None,
        }
        Some(())
    }
}

pub struct Reader<'a> {
    lines: Lines<'a>,
    parser: Parser<Record>,
    encoding: Encoding,
}

pub struct Header {
    pub elements: Vec<ElementDef>,
    /// The name in MeshLab's `comment TextureFile`.
    pub texture: Option<(String, Location)>,
}

impl<'a> Reader<'a> {
    pub fn new(mut lines: Lines<'a>) -> Result<(Self, Header), Diagnostic> {
        if !lines.advance()? || !lines.text.trim_ascii().eq_ignore_ascii_case(b"ply") {
            return Err(Diagnostic::error("expected `ply`, which starts a PLY file").at(lines.place()));
        }
        let parser = Parser::<Record>::new();
        // ply-rs gets only the lines that define the layout: it refuses stray ones, and comments that are not UTF-8.
        let (mut layout, mut texture, mut names) = ("ply\n".to_owned(), None, HashSet::new());
        while !layout.ends_with("end_header\n") {
            if !lines.advance()? || lines.number > MAX_HEADER_LINES {
                return Err(Diagnostic::error("the header has no `end_header`").at(lines.place()));
            }
            let line = decode(lines.text.trim_ascii());
            if let Some(name) = line.strip_prefix("comment TextureFile ") {
                texture.get_or_insert((name.trim().to_owned(), lines.place()));
            } else if let Some(keyword @ ("format" | "element" | "property" | "end_header")) =
                line.split_whitespace().next()
            {
                parser.read_header_line(&line).map_err(|_| {
                    Diagnostic::error(format!("this is not a valid `{keyword}` line")).at(lines.place())
                })?;
                if keyword == "element" {
                    names.clear();
                }
                // ply-rs would merge two properties of one name, and so shift every column after them.
                let name = line.split_whitespace().last().unwrap_or_default();
                let is_repeat = keyword == "property" && !names.insert(name.to_owned());
                layout += &if is_repeat { format!("{line}_{}\n", lines.number) } else { format!("{line}\n") };
            }
        }
        let header = parser.read_ply_header(&mut layout.as_bytes()).map_err(|_| {
            Diagnostic::error("the header needs one `format`, and an `element` before each `property`")
                .at(lines.place())
        })?;
        Ok((
            Self { lines, parser, encoding: header.encoding },
            Header { elements: header.elements.into_values().collect(), texture },
        ))
    }

    /// Record `index` of an element; they must be asked for in order.
    pub fn record(&mut self, element: &ElementDef, index: usize) -> Result<Record, Diagnostic> {
        let record = match self.encoding {
            Encoding::Ascii => self.text_record(element)?,
            Encoding::BinaryBigEndian => {
                self.parser.read_big_endian_element(&mut self.lines.source, element).map_err(|error| error.kind())
            }
            Encoding::BinaryLittleEndian => {
                self.parser.read_little_endian_element(&mut self.lines.source, element).map_err(|error| error.kind())
            }
        };
        record.map_err(|kind| {
            let (name, count) = (&element.name, element.count);
            let names: Vec<_> = element.properties.keys().map(String::as_str).collect();
            let message = match kind {
                ErrorKind::UnexpectedEof => {
                    format!("the file is cut short: it has {index} of its {count} `{name}` records")
                }
                _ => format!("{name} {index} does not have the numbers that the header declares: {}", names.join(", ")),
            };
            Diagnostic::error(message).at(self.place())
        })
    }

    fn text_record(&mut self, element: &ElementDef) -> Result<Result<Record, ErrorKind>, Diagnostic> {
        if !self.lines.advance()? {
            return Ok(Err(ErrorKind::UnexpectedEof));
        }
        let parse = |line: &str| self.parser.read_ascii_element(line, element);
        let line = String::from_utf8_lossy(&self.lines.text);
        // ply-rs refuses `.5` and `5.`, so such a line is spelt again.
        let respelt = || {
            line.split_whitespace().map(|word| word.parse().map_or(word.to_owned(), |number: f64| number.to_string()))
        };
        Ok(parse(&line)
            .or_else(|_| parse(&respelt().collect::<Vec<_>>().join(" ")))
            .map_err(|_| ErrorKind::InvalidData))
    }

    /// The line of the last record, if the file has lines.
    pub fn place(&self) -> Option<Location> {
        (self.encoding == Encoding::Ascii).then(|| self.lines.place())
    }
}
