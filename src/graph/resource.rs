//! What passes read and write: textures, buffers and uniforms.

use std::sync::Arc;

use glam::{UVec2, UVec3};
use wgpu::{TextureDimension, TextureFormat, TextureUsages};

use crate::assets::Picture;

/// The format of pictures between passes. They hold premultiplied colour.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// An index into a graph's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(pub usize);

/// An index into a graph's buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferId(pub usize);

/// Where a uniform's bytes begin among all of a graph's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UniformId(pub u32);

/// Anything that a shader's variable can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Texture(TextureId),
    Buffer(BufferId),
    Uniform(UniformId),
}

impl From<TextureId> for Resource {
    fn from(id: TextureId) -> Self {
        Self::Texture(id)
    }
}

impl From<BufferId> for Resource {
    fn from(id: BufferId) -> Self {
        Self::Buffer(id)
    }
}

impl From<UniformId> for Resource {
    fn from(id: UniformId) -> Self {
        Self::Uniform(id)
    }
}

/// Textures with equal descriptors can stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureDesc {
    /// A depth over 1 makes it a 3D texture.
    pub size: UVec3,
    pub format: TextureFormat,
    pub usage: TextureUsages,
    /// In each pixel.
    pub samples: u32,
}

impl TextureDesc {
    /// With every usage that the format has on all devices.
    pub fn new(size: UVec3, format: TextureFormat) -> Self {
        let features = format.guaranteed_format_features(wgpu::Features::empty());
        let mut wanted = TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        if size.z == 1 {
            wanted |= TextureUsages::RENDER_ATTACHMENT;
        }
        Self {
            size,
            format,
            usage: features.allowed_usages & wanted,
            samples: 1,
        }
    }

    /// Such a texture can only be drawn on and loaded from.
    pub fn multisampled(self, samples: u32) -> Self {
        Self {
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            samples,
            ..self
        }
    }

    pub fn dimension(&self) -> TextureDimension {
        if self.size.z > 1 {
            TextureDimension::D3
        } else {
            TextureDimension::D2
        }
    }

    pub fn texel_bytes(&self) -> u32 {
        // Only packed depth formats have no stated size.
        self.format.block_copy_size(None).unwrap_or(4)
    }

    pub fn bytes(&self) -> u64 {
        self.size.as_u64vec3().element_product() * u64::from(self.texel_bytes() * self.samples)
    }

    pub fn to_wgpu(self) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: Some("fxrun"),
            size: wgpu::Extent3d {
                width: self.size.x,
                height: self.size.y,
                depth_or_array_layers: self.size.z,
            },
            mip_level_count: 1,
            sample_count: self.samples,
            dimension: self.dimension(),
            format: self.format,
            usage: self.usage,
            view_formats: &[],
        }
    }
}

/// The bytes of a row of texels in a buffer that is copied to or from a texture.
pub fn padded_row_bytes(row_bytes: u32) -> u32 {
    row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// Where a texture's memory comes from, and how long its contents last.
#[derive(Clone)]
pub enum Backing {
    /// From the pool, for its first pass to its last.
    Transient,
    /// Under this key it outlives the frame, for as long as the [`TextureCache`](super::TextureCache)
    /// holds the key.
    Persistent(u64),
    /// Uploaded once, and only read.
    Picture(Arc<Picture>),
    /// Given under this name by whoever runs the graph.
    External(&'static str),
    /// A host's own, which a picture is made from.
    Bound(wgpu::TextureView),
}

pub struct GraphTexture {
    /// The texels in use, from the top left. A padded texture's descriptor has more.
    pub size: UVec2,
    pub desc: TextureDesc,
    pub backing: Backing,
}

/// Names a buffer from frame to frame, so that a steady frame creates none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BufferKey {
    pub name: &'static str,
    /// Tells apart those of one name, such as the pages of what is too large for one binding.
    pub number: u64,
}

impl From<&'static str> for BufferKey {
    fn from(name: &'static str) -> Self {
        Self { name, number: 0 }
    }
}

pub struct Buffer {
    pub key: BufferKey,
    /// The least size that it must have.
    pub bytes: u64,
    /// Whether its contents last from frame to frame, even as it grows.
    pub is_persistent: bool,
    /// Whether the CPU keeps it filled, and has counted it while doing so.
    pub is_table: bool,
    /// What is uploaded to it before the first pass.
    pub contents: Option<Box<dyn AsBytes>>,
    /// Whether its key decides those contents, so that they are uploaded only once.
    pub is_constant: bool,
}

impl Buffer {
    pub fn new(key: BufferKey) -> Self {
        Self {
            key,
            bytes: 0,
            is_persistent: false,
            is_table: false,
            contents: None,
            is_constant: false,
        }
    }
}

/// Lets a graph hold a table of any type without copying it.
pub trait AsBytes {
    fn as_bytes(&self) -> &[u8];
}

impl<T: bytemuck::Pod> AsBytes for Vec<T> {
    fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }
}

impl<T: AsBytes> AsBytes for Arc<T> {
    fn as_bytes(&self) -> &[u8] {
        T::as_bytes(self)
    }
}
