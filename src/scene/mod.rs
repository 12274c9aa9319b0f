//! The checked scene, and how text becomes one.
//!
//! `decode` reads values of any type, `model` says what a scene holds, and `compile` reads a whole
//! scene and checks it.

mod compile;
mod config;
mod decode;
pub mod footprint;
mod model;
pub mod path;
pub mod record;

pub use compile::{Loader, Reviser, check_part, leads_nowhere};
pub use config::{
    AlphaChoice, Config, Executor, ExportConfig, Setting, SettingType, TABLES, TOP_TABLE, Table,
    WindowConfig,
};
pub use decode::numeric::{animation_records, color_of, easing_of, easings};
pub use model::{
    AppliesTo, Argument, AutoExposure, Blob, BuiltIn, Curve, Effect, Emitter, EmitterShape,
    FieldKind, Filter, ForceField, Layer, Life, Line, LineWave, Material, Node, NodeId, NodeKind,
    ParticleSpace, ParticleTexture, PostProcess, RegionShape, Scene, Settings, ShapeKind, Sprite,
    Text, Texture, Trail, Trigger, node_records, shader_info,
};
