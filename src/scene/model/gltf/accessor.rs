//! Arrays of numbers in a glTF file's buffers: of any component type, strided or sparse.

use gltf::json::accessor::ComponentType;
use gltf::json::{Accessor, Index};

use super::document::{Document, valid};
use crate::diagnostic::Diagnostic;

/// For an accessor with no buffer, whose count the file's size does not bound.
const MAX_ZEROS: usize = 1 << 24;

/// Where an array's items lie.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    normalized: bool,
    components: usize,
    stride: Option<usize>,
    offset: usize,
    count: usize,
}

impl Layout {
    /// Each item's first `N` components, with 1 for those it lacks. None if they do not fit in `bytes`.
    fn items<const N: usize>(self, bytes: &[u8]) -> Option<impl Iterator<Item = [f64; N]>> {
        let size = self.component.size();
        let length = size * self.components;
        let stride = self.stride.unwrap_or(0).max(length);
        let end = self.count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(length))?;
        let item = move |item: &[u8]| {
            std::array::from_fn(|at| if at < self.components { self.number(&item[at * size..]) } else { 1.0 })
        };
        Some(bytes.get(self.offset..)?.get(..end)?.chunks(stride).map(item))
    }

    #[inline]
    fn number(self, bytes: &[u8]) -> f64 {
        let (short, long) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
        let (number, most): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(long()).into(),
            ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes(short()).into(), i16::MAX.into()),
            ComponentType::U16 => (u16::from_le_bytes(short()).into(), u16::MAX.into()),
            ComponentType::U32 => (u32::from_le_bytes(long()).into(), u32::MAX.into()),
        };
        if self.normalized { (number / most).max(-1.0) } else { number }
    }
}

impl Document<'_> {
    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, Diagnostic> {
        self.read(index, |[index]| index as u32)
    }

    pub fn vectors<T: Clone, const N: usize>(
        &self,
        index: Index<Accessor>,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        self.read(index, |item: [f64; N]| make(item.map(|number| number as f32)))
    }

    fn read<T: Clone, const N: usize>(
        &self,
        index: Index<Accessor>,
        make: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>, Diagnostic> {
        let accessor = self.get(index)?;
        let fault = |what: &str| Diagnostic::error(format!("accessor {index} {what}"));
        let too_long = || fault("runs past the end of its data");
        let layout = Layout {
            component: valid(&accessor.component_type, "an accessor's component type")?.0,
            normalized: accessor.normalized,
            components: valid(&accessor.type_, "an accessor's type")?.multiplicity(),
            stride: None,
            offset: accessor.byte_offset.unwrap_or_default().0 as usize,
            count: accessor.count.0 as usize,
        };
        // Only a colour may leave out its fourth component.
        if layout.components != N && (layout.components, N) != (3, 4) {
            return Err(fault(&format!("has {} components where {N} are needed", layout.components)));
        }
        let mut items: Vec<T> = match accessor.buffer_view {
            Some(view) => {
                let stride = self.get(view)?.byte_stride.map(|stride| stride.0);
                Layout { stride, ..layout }.items(self.view(view)?).ok_or_else(too_long)?.map(&make).collect()
            }
            None if layout.count > MAX_ZEROS => return Err(fault("has no data")),
            None => vec![make([0.0; N]); layout.count],
        };
        let Some(sparse) = &accessor.sparse else { return Ok(items) };
        let values = Layout { offset: sparse.values.byte_offset.0 as usize, count: sparse.count.0 as usize, ..layout };
        let component = valid(&sparse.indices.component_type, "a sparse accessor's index type")?.0;
        let places = Layout {
            component,
            normalized: false,
            components: 1,
            offset: sparse.indices.byte_offset.0 as usize,
            ..values
        };
        let places = places.items(self.view(sparse.indices.buffer_view)?).ok_or_else(too_long)?;
        for ([place], value) in places.zip(values.items(self.view(sparse.values.buffer_view)?).ok_or_else(too_long)?) {
            *items.get_mut(place as usize).ok_or_else(|| fault("has a sparse index out of range"))? = make(value);
        }
        Ok(items)
    }
}
