//! A visual-effects runtime: particles, glowing shapes, sprites and post-processing, described in a
//! RON file and drawn with [`wgpu`].
//!
//! A [`Player`] holds a scene and its clock; a [`Renderer`] records its frames into your own
//! command encoder. `docs/embedding.md` is the guide.
//!
//! ```
//! use fxrun::{Examples, Player, Renderer, Target, wgpu};
//!
//! # let fxrun::Gpu { device, queue, .. } = fxrun::Gpu::headless()?;
//! # let size = wgpu::Extent3d { width: 64, height: 36, depth_or_array_layers: 1 };
//! # let view = device.create_texture(&wgpu::TextureDescriptor {
//! #     label: None, size, mip_level_count: 1, sample_count: 1, dimension: wgpu::TextureDimension::D2,
//! #     format: wgpu::TextureFormat::Bgra8UnormSrgb, usage: wgpu::TextureUsages::RENDER_ATTACHMENT, view_formats: &[],
//! # }).create_view(&Default::default());
//! let mut player = Player::from_source(Examples, "hit_spark.ron")?;
//! let mut renderer = Renderer::new(&device, &queue);
//!
//! // Each frame:
//! player.advance(1.0 / 60.0);
//! let mut encoder = device.create_command_encoder(&Default::default());
//! player.draw(&mut renderer, &mut encoder, &Target::new(&view))?;
//! queue.submit([encoder.finish()]);
//! # Ok::<(), fxrun::Error>(())
//! ```
//!
//! The default feature `cli` builds the `fxrun` binary. A game wants `default-features = false`,
//! and the feature `watch` for hot reload, or only those of `fonts`, `pictures`, `meshes` and `examples`
//! that it needs.

#![deny(missing_docs)]
// The declarations behind the schema and the editor support are read only by the binary.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod assets;
mod atomic;
mod budget;
mod diagnostic;
mod draw;
mod effect;
mod error;
mod frame;
mod gpu;
mod graph;
mod limits;
mod linker;
mod live;
mod offscreen;
mod particles;
mod post;
mod readback;
mod recipe;
mod render;
mod scene;
mod syntax;
#[cfg(test)]
mod testing;
mod value;
mod worker;
mod world;

#[cfg(feature = "cli")]
mod authoring;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod control;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "authoring")]
mod flipbook;
#[cfg(feature = "cli")]
mod heap;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "authoring")]
mod language;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(feature = "authoring")]
mod reference;
#[cfg(feature = "cli")]
mod viewer;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
mod web;

#[cfg(feature = "examples")]
pub use assets::Examples;
pub use assets::{AssetSource, FetchedFiles, FileSystem, HostTexture, Memory};
pub use diagnostic::{Diagnostic, Diagnostics, Severity, Source, Span};
pub use effect::Alpha;
pub use error::Error;
pub use frame::{
    DisplayState, EffectState, EmitterState, Inspection, ParticleState, PassState, RegionState,
};
#[cfg(feature = "watch")]
pub use live::Watch;
pub use live::{
    Axes, Color, EditHistory, EffectHandle, FrameSnapshot, InstanceHandle, ParamHandle, ParamValue,
    Player, Pose, Transform,
};
pub use offscreen::{Gpu, Offscreen};
pub use readback::Image;
pub use render::{Compile, Progress, Renderer, Target, Usage};
pub use scene::{AlphaChoice, Config, Curve, Executor, ExportConfig, Layer, WindowConfig};
pub use wgpu;
pub use world::Camera;
