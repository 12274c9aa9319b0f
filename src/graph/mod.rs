//! The frame graph: a frame's passes and the textures and buffers that they use, as plain data.
//!
//! Features add to a [`Graph`], and `gpu` runs it. Nothing here knows a feature or needs a device.
//! A new compute pass is a WGSL file and a function like this one:
//!
//! ```ignore
//! fn invert(graph: &mut Graph, input: TextureId) -> TextureId {
//!     let size = graph.size(input);
//!     let output = graph.padded_texture(size, COLOR_FORMAT);
//!     let pipeline = Pipeline::compute(ShaderFile::new("post/invert"), "main");
//!     let bindings = Bindings::new().read("input", input).write("output", output);
//!     graph.compute("invert", pipeline, bindings, size.extend(1));
//!     output
//! }
//! ```

mod builder;
mod cache;
mod pass;
mod pipeline;
mod resource;
mod schedule;

pub use builder::Graph;
pub use cache::TextureCache;
#[cfg(test)]
pub use pass::DepthAttachment;
pub use pass::{
    Access, Bindings, ColorAttachment, DrawCall, Pass, RenderPass, Scissor, Transfer, Work,
};
pub use pipeline::{Pipeline, PipelineKind, PipelineList, RenderState, ShaderCode, ShaderFile};
pub use resource::{
    Backing, Buffer, BufferId, BufferKey, COLOR_FORMAT, Resource, TextureDesc, TextureId,
    padded_row_bytes,
};
pub use schedule::Schedule;
