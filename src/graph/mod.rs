//! The frame graph: a frame's passes and the textures and buffers that they use, as plain data.
//!
//! Features add to a [`Graph`], and `gpu` runs it. Nothing here knows a feature or needs a device.
//! `docs/architecture.md` shows how to add a pass.

mod builder;
mod cache;
mod pass;
mod patch;
mod pipeline;
mod resource;
mod schedule;
mod tables;

pub use builder::Graph;
pub use cache::TextureCache;
pub use pass::{
    Access, Bindings, ColorAttachment, DepthAttachment, DrawCall, Pass, RenderPass, Scissor,
    Transfer, Work,
};
pub use patch::Patch;
pub use pipeline::{Pipeline, PipelineKind, PipelineList, RenderState, ShaderCode, ShaderFile};
pub use resource::{
    AsBytes, Backing, Buffer, BufferId, BufferKey, COLOR_FORMAT, Resource, TextureDesc, TextureId,
    padded_row_bytes,
};
pub use schedule::Schedule;
pub use tables::{AllocatedTable, ComparedTable};
