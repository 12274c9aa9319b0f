//! A pass: one piece of the GPU's work, with all that it reads and writes.

use std::{borrow::Cow, ops::Range};

use glam::{UVec2, UVec3, Vec4};

use super::{
    pipeline::Pipeline,
    resource::{BufferId, Resource, TextureId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// It may read as well.
    Write,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// The variable's name in WGSL.
    pub name: &'static str,
    pub resource: Resource,
    pub access: Access,
}

/// What a shader's variables stand for. Every one that it uses must be here, but for samplers, which
/// `gpu/samplers.rs` knows by their names. One that it does not use is ignored.
#[derive(Clone, Debug, Default)]
pub struct Bindings(Vec<Binding>);

impl Bindings {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn read(self, name: &'static str, resource: impl Into<Resource>) -> Self {
        self.with(name, resource.into(), Access::Read)
    }

    pub fn write(self, name: &'static str, resource: impl Into<Resource>) -> Self {
        self.with(name, resource.into(), Access::Write)
    }

    pub fn with(mut self, name: &'static str, resource: Resource, access: Access) -> Self {
        self.0.push(Binding {
            name,
            resource,
            access,
        });
        self
    }

    pub fn and(mut self, more: &Self) -> Self {
        self.0.extend(&more.0);
        self
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        self.0.iter().find(|binding| binding.name == name)
    }

    fn textures(&self) -> impl Iterator<Item = (TextureId, Access)> {
        self.0.iter().filter_map(|binding| match binding.resource {
            Resource::Texture(texture) => Some((texture, binding.access)),
            _ => None,
        })
    }
}

pub struct Dispatch {
    pub pipeline: Pipeline,
    pub bindings: Bindings,
    /// They are rounded up to whole workgroups, so the shader must ignore the extra ones.
    pub threads: UVec3,
}

#[derive(Clone)]
pub struct DrawCall {
    pub pipeline: Pipeline,
    pub bindings: Bindings,
    /// One for each of the pipeline's.
    pub vertex_buffers: Vec<BufferId>,
    /// Of `u32`s. With it, `vertices` are places in it.
    pub index_buffer: Option<BufferId>,
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
    /// The only pixels that it may touch, in place of its pass's.
    pub scissor: Option<Scissor>,
}

#[derive(Clone, Copy)]
pub struct ColorAttachment {
    pub texture: TextureId,
    /// `None` keeps what it holds.
    pub clear: Option<Vec4>,
}

#[derive(Clone, Copy)]
pub struct DepthAttachment {
    pub texture: TextureId,
    /// `None` keeps what it holds.
    pub clear: Option<f32>,
}

/// The only pixels that a pass's draws may touch. A clear still covers all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scissor {
    pub corner: UVec2,
    pub size: UVec2,
}

/// Its attachments must all have one size.
#[derive(Default)]
pub struct RenderPass {
    pub colors: Vec<ColorAttachment>,
    pub depth: Option<DepthAttachment>,
    pub scissor: Option<Scissor>,
    pub draws: Vec<DrawCall>,
}

impl RenderPass {
    pub fn attachments(&self) -> impl Iterator<Item = TextureId> {
        let colors = self.colors.iter().map(|color| color.texture);
        colors.chain(self.depth.map(|depth| depth.texture))
    }
}

/// Moves bytes without a shader.
pub enum Transfer {
    WriteBuffer {
        buffer: BufferId,
        offset: u64,
        bytes: Vec<u8>,
    },
    /// Fills its first bytes with zeros.
    ClearBuffer { buffer: BufferId, bytes: u64 },
    /// `texels` are rows without padding.
    WriteTexture { texture: TextureId, texels: Vec<u8> },
    /// The buffer gets rows of [`padded_row_bytes`](super::padded_row_bytes).
    CopyTexture { from: TextureId, to: BufferId },
    CopyToLevel {
        from: TextureId,
        to: TextureId,
        level: u32,
    },
    /// Much work has gone before, so a renderer that may submit it does so here.
    Handover,
}

pub enum Work {
    Compute(Dispatch),
    Render(RenderPass),
    Transfer(Transfer),
}

pub struct Pass {
    /// What `fxrun inspect` and GPU debuggers call it.
    pub label: Cow<'static, str>,
    pub work: Work,
}

impl Work {
    /// Each pipeline that it runs, with its bindings.
    pub fn calls(&self) -> impl Iterator<Item = (&Pipeline, &Bindings)> + Clone {
        let (dispatch, draws) = match self {
            Self::Compute(dispatch) => (Some(dispatch), &[][..]),
            Self::Render(pass) => (None, &pass.draws[..]),
            Self::Transfer(_) => (None, &[][..]),
        };
        let computed = dispatch.map(|dispatch| (&dispatch.pipeline, &dispatch.bindings));
        let drawn = draws.iter().map(|draw| (&draw.pipeline, &draw.bindings));
        computed.into_iter().chain(drawn)
    }

    /// Calls `visit` for each use of a texture, with its shaders' uses first.
    pub fn visit_textures(&self, mut visit: impl FnMut(TextureId, Access)) {
        for (_, bindings) in self.calls() {
            for (texture, access) in bindings.textures() {
                visit(texture, access);
            }
        }
        match self {
            Self::Render(pass) => {
                for texture in pass.attachments() {
                    visit(texture, Access::Write);
                }
            }
            Self::Transfer(Transfer::WriteTexture { texture, .. }) => {
                visit(*texture, Access::Write);
            }
            Self::Transfer(
                Transfer::CopyTexture { from, .. } | Transfer::CopyToLevel { from, .. },
            ) => visit(*from, Access::Read),
            Self::Transfer(_) | Self::Compute(_) => {}
        }
    }

    pub fn is_transfer(&self) -> bool {
        matches!(self, Self::Transfer(_))
    }
}
