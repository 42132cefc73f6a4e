//! A mesh written in any of OBJ's spellings loads equal to its clean form.

use proptest::prelude::*;

use super::*;

const NAMES: [&str; 2] = ["wall", "floor"];

/// Squares in the plane z = 0, as a corner, a size and a material.
type Squares = Vec<([i8; 2], u8, usize)>;

#[derive(Clone, Debug, Default)]
struct Spelling {
    quads: bool,
    negative_indices: bool,
    without_normals: bool,
    exponents: bool,
    strays: bool,
    comments: bool,
    continued: bool,
    blank_lines: bool,
    tabs: bool,
    foreign_names: bool,
    ending: usize,
    encoding: usize,
}

fn spelling() -> impl Strategy<Value = Spelling> {
    (any::<[bool; 10]>(), 0..3_usize, 0..6_usize).prop_map(|(is, ending, encoding)| Spelling {
        quads: is[0],
        negative_indices: is[1],
        without_normals: is[2],
        exponents: is[3],
        strays: is[4],
        comments: is[5],
        continued: is[6],
        blank_lines: is[7],
        tabs: is[8],
        foreign_names: is[9],
        ending,
        encoding,
    })
}

impl Spelling {
    fn name(&self, material: usize) -> &str {
        match self.encoding {
            _ if !self.foreign_names => NAMES[material],
            5 => ["façade à clins", "plancher ciré"][material],
            _ => ["前 墙", "地板"][material],
        }
    }

    fn obj(&self, squares: &Squares) -> Vec<String> {
        let mut lines = vec!["vn 0 0 1".to_owned(), "mtllib a.mtl".to_owned()];
        for (square, &([x, y], size, material)) in squares.iter().enumerate() {
            for (u, v) in [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
                let [x, y] = [(x, u), (y, v)].map(|(start, step)| (f32::from(start) + step * f32::from(size)) / 8.0);
                lines.push(if self.exponents { format!("v {x:+e} {y:E} .0 1.") } else { format!("v {x} {y} 0") });
                lines.push(format!("vt {u} {v}{}", if self.exponents { " 0" } else { "" }));
            }
            lines.push(format!("usemtl {}", self.name(material)));
            if self.strays {
                lines.extend(["g group", "o object", "l -1 -2", "p 1", "vp 0.5"].map(str::to_owned));
            }
            let corner = |&corner: &isize| {
                let index = if self.negative_indices { corner - 4 } else { 4 * square as isize + corner + 1 };
                format!(" {index}/{index}{}", if self.without_normals { "" } else { "/1" })
            };
            let faces: &[&[isize]] = if self.quads { &[&[0, 1, 2, 3]] } else { &[&[0, 1, 2], &[0, 2, 3]] };
            lines.extend(faces.iter().map(|face| format!("f{}", face.iter().map(corner).collect::<String>())));
        }
        lines
    }

    fn mtl(&self) -> Vec<String> {
        (0..2)
            .flat_map(|material| [format!("newmtl {}", self.name(material)), format!("Kd {material} 0.5 0.25")])
            .collect()
    }

    fn bytes(&self, lines: Vec<String>) -> Vec<u8> {
        let dress = |line: String| {
            let line = if self.continued { line.replacen(' ', " \\\n", 1) } else { line };
            let line = if self.tabs { format!("\t{} ", line.replacen(' ', "\t ", 1)) } else { line };
            let line = if self.comments { format!("{line} # {} C:\\models\\", self.name(0)) } else { line };
            if self.blank_lines { line + "\n \n" } else { line }
        };
        let text = lines
            .into_iter()
            .map(dress)
            .collect::<Vec<_>>()
            .join("\n")
            .replace('\n', ["\n", "\r\n", "\r"][self.ending]);
        let marked = format!("\u{feff}{text}");
        match self.encoding {
            0 => text.into_bytes(),
            1 => marked.into_bytes(),
            2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            4 => encoding_rs::GBK.encode(&text).0.into_owned(),
            _ => encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        }
    }

    fn load(&self, squares: &Squares) -> (Mesh, Vec<Vec3>) {
        let folder = Folder::new().with("a.obj", self.bytes(self.obj(squares))).with("a.mtl", self.bytes(self.mtl()));
        let model = folder.load("a.obj").unwrap();
        (model.mesh, model.materials.iter().map(|material| material.diffuse).collect())
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_spelling_loads_equal_to_the_clean_one(
        squares in prop::collection::vec((any::<[i8; 2]>(), 1..=255_u8, 0..2_usize), 1..6),
        spelling in spelling(),
    ) {
        let clean = Spelling::default().load(&squares);
        prop_assert_eq!(clean.0.triangles().len(), 2 * squares.len());
        prop_assert_eq!(spelling.load(&squares), clean);
    }
}
