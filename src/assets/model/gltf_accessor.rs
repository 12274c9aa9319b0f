//! glTF's accessors: typed lists within buffers, checked once and then read in any order.

use std::{borrow::Cow, cmp::Ordering};

use glam::Vec4;
use gltf::{
    accessor::Item,
    json::{
        Accessor, Index,
        accessor::{ComponentType, Type, sparse::Sparse},
        buffer::View,
        validation::Checked,
    },
};

use super::gltf_document::{GltfDocument, lookup};

/// What an accessor is read for, and the types that glTF allows there.
pub struct AccessorRole {
    pub name: &'static str,
    shapes: &'static [Type],
    components: &'static [ComponentType],
}

const FRACTIONS: &[ComponentType] = &[ComponentType::F32, ComponentType::U8, ComponentType::U16];

impl AccessorRole {
    pub const POSITIONS: Self = Self {
        name: "positions",
        shapes: &[Type::Vec3],
        components: &[ComponentType::F32],
    };
    pub const NORMALS: Self = Self {
        name: "normals",
        ..Self::POSITIONS
    };
    pub const UVS: Self = Self {
        name: "texture coordinates",
        shapes: &[Type::Vec2],
        components: FRACTIONS,
    };
    pub const COLORS: Self = Self {
        name: "colours",
        shapes: &[Type::Vec3, Type::Vec4],
        components: FRACTIONS,
    };
    pub const INDICES: Self = Self {
        name: "indices",
        shapes: &[Type::Scalar],
        components: &[ComponentType::U8, ComponentType::U16, ComponentType::U32],
    };
}

/// A document with the bytes of each of its buffers.
pub struct GltfData<'a> {
    pub document: &'a GltfDocument,
    pub buffers: Vec<Cow<'a, [u8]>>,
}

impl GltfData<'_> {
    pub fn view_bytes(&self, index: Index<View>) -> Result<&[u8], String> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        lookup(&self.document.buffers, view.buffer, "buffer")?;
        let buffer = &self.buffers[view.buffer.value()];
        let offset = view.byte_offset.unwrap_or_default().0;
        slice(buffer, offset, view.byte_length.0)
            .ok_or_else(|| format!("buffer view {index} runs past the end of its buffer"))
    }

    /// Checks an accessor, in a time that does not depend on its length.
    pub fn accessor(
        &self,
        index: Index<Accessor>,
        role: &AccessorRole,
    ) -> Result<AccessorReader<'_>, String> {
        let accessor = lookup(&self.document.accessors, index, "accessor")?;
        self.reader(accessor, role)
            .map_err(|cause| format!("its {} (accessor {index}) are damaged: {cause}", role.name))
    }

    fn reader(
        &self,
        accessor: &Accessor,
        role: &AccessorRole,
    ) -> Result<AccessorReader<'_>, String> {
        let (component, width) = match (accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(shape))
                if role.components.contains(&component.0) && role.shapes.contains(&shape) =>
            {
                (component.0, shape.multiplicity())
            }
            _ => return Err("they are of the wrong type".into()),
        };
        let count = accessor.count.0;
        if count == 0 {
            return Err("their count is 0".into());
        }
        let size = component.size() * width;
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let mut reader = AccessorReader {
            count,
            component,
            width,
            dense: None,
            sparse: None,
        };
        if let Some(view) = accessor.buffer_view {
            reader.dense = Some(self.elements(view, offset, count, size)?);
        }
        if let Some(sparse) = &accessor.sparse {
            reader.sparse = Some(self.sparse_elements(sparse, count, size)?);
        }
        Ok(reader)
    }

    fn elements(
        &self,
        view: Index<View>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Result<StridedElements<'_>, String> {
        let bytes = self.view_bytes(view)?;
        let stride = self.document.buffer_views[view.value()].byte_stride;
        // Some exporters write 0 for elements that have no gaps.
        let stride = stride.filter(|stride| stride.0 != 0);
        let stride = stride.map_or(size, |stride| stride.0);
        if stride < size {
            return Err("their stride is less than their size".into());
        }
        let last_start = (count - 1).saturating_mul(stride as u64);
        let length = last_start.saturating_add(size as u64);
        let bytes = slice(bytes, offset, length);
        let bytes = bytes.ok_or("they run past the end of their buffer view")?;
        Ok(StridedElements { bytes, stride })
    }

    fn sparse_elements(
        &self,
        sparse: &Sparse,
        accessor_count: u64,
        size: usize,
    ) -> Result<SparseElements<'_>, String> {
        let Sparse {
            indices, values, ..
        } = sparse;
        let count = sparse.count.0;
        if !(1..=accessor_count).contains(&count) {
            return Err("their sparse count is out of range".into());
        }
        let Checked::Valid(index_type) = indices.component_type else {
            return Err("their sparse indices are of the wrong type".into());
        };
        let index_size = index_type.0.size();
        let elements = SparseElements {
            indices: self.elements(
                indices.buffer_view,
                indices.byte_offset.0,
                count,
                index_size,
            )?,
            values: self.elements(values.buffer_view, values.byte_offset.0, count, size)?,
            index_type: index_type.0,
            count: count as usize,
        };
        // They are in rising order, so the last is the highest.
        if u64::from(elements.index(elements.count - 1)) >= accessor_count {
            return Err("a sparse index is out of range".into());
        }
        Ok(elements)
    }
}

/// Reads the elements of a checked accessor, at any place below `count`.
pub struct AccessorReader<'a> {
    pub count: u64,
    component: ComponentType,
    /// Components in an element.
    width: usize,
    dense: Option<StridedElements<'a>>,
    sparse: Option<SparseElements<'a>>,
}

impl AccessorReader<'_> {
    pub fn index(&self, place: u32) -> u32 {
        integer(self.component, self.element(place))
    }

    /// Integers become fractions of their range, and absent components are 1.
    pub fn vector(&self, place: u32) -> Vec4 {
        let element = self.element(place);
        let mut vector = Vec4::ONE;
        for axis in 0..self.width {
            let bytes = &element[axis * self.component.size()..];
            vector[axis] = match self.component {
                ComponentType::U8 => f32::from(u8::from_slice(bytes)) / f32::from(u8::MAX),
                ComponentType::U16 => f32::from(u16::from_slice(bytes)) / f32::from(u16::MAX),
                _ => f32::from_slice(bytes),
            };
        }
        vector
    }

    fn element(&self, place: u32) -> &[u8] {
        const ZEROS: &[u8] = &[0; size_of::<Vec4>()];
        let replaced = self.sparse.as_ref().and_then(|sparse| sparse.find(place));
        let stored = self.dense.as_ref().map(|dense| dense.at(place as usize));
        replaced.or(stored).unwrap_or(ZEROS)
    }
}

struct StridedElements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl StridedElements<'_> {
    /// The bytes from the start of an element onward.
    fn at(&self, place: usize) -> &[u8] {
        &self.bytes[place * self.stride..]
    }
}

/// Elements that replace some of an accessor's.
struct SparseElements<'a> {
    indices: StridedElements<'a>,
    values: StridedElements<'a>,
    index_type: ComponentType,
    count: usize,
}

impl SparseElements<'_> {
    fn index(&self, entry: usize) -> u32 {
        integer(self.index_type, self.indices.at(entry))
    }

    /// The replacement for an element, found by halving.
    fn find(&self, place: u32) -> Option<&[u8]> {
        let mut entries = 0..self.count;
        while !entries.is_empty() {
            let middle = entries.start.midpoint(entries.end);
            match self.index(middle).cmp(&place) {
                Ordering::Less => entries.start = middle + 1,
                Ordering::Greater => entries.end = middle,
                Ordering::Equal => return Some(self.values.at(middle)),
            }
        }
        None
    }
}

fn integer(component: ComponentType, bytes: &[u8]) -> u32 {
    match component {
        ComponentType::U8 => u8::from_slice(bytes).into(),
        ComponentType::U16 => u16::from_slice(bytes).into(),
        _ => u32::from_slice(bytes),
    }
}

fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    let offset = usize::try_from(offset).ok()?;
    let length = usize::try_from(length).ok()?;
    bytes.get(offset..)?.get(..length)
}
