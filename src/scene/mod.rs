//! The checked scene, and how text becomes one.

mod checks;
mod config;
mod decode;
mod drawn;
mod effect;
mod emitter;
mod files;
pub mod footprint;
mod hints;
mod lanes;
mod lifespan;
mod load;
mod node;
pub mod path;
pub mod record;
mod region;
mod root;
mod seamless;
mod sheet;
mod texture;

pub use config::{
    AlphaChoice, Config, Executor, ExportConfig, Setting, SettingType, TABLES, TOP_TABLE, Table,
    WindowConfig,
};
pub use drawn::{Blob, Ellipse, Filter, Line, Rect, Sprite, Text, Trail};
pub use effect::{Argument, Effect, Layer, Life, Material, shader_info};
pub use emitter::{
    BuiltIn, Emitter, EmitterShape, FieldKind, ForceField, ParticleSpace, ParticleTexture,
    ShapeKind, Trigger,
};
pub use lanes::{Color, Range, animation_records, color_of, easing_of, easings};
pub use load::{Loader, Reviser, check_part, leads_nowhere};
pub use node::{Node, NodeId, NodeKind, node_records};
pub use region::{AppliesTo, Curve, PostProcess, RegionShape};
pub use root::{AutoExposure, Blending, Scene, Settings};
pub use sheet::{Playback, Sheet};
pub use texture::Texture;
