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
pub use decode::driven::{DrivenParam, ParamKind};
pub use decode::{
    EASINGS, easing_of, name_mistake,
    numeric::{animation_records, color_of},
};
pub use model::{
    Appearance, AppliesTo, ArcBand, Argument, AutoExposure, Blob, Collider, Curve, Cylinder,
    Distribution, ERODE_SLOT, Effect, Emitter, EmitterShape, FIRST_LAYER_SLOT, Facing, FieldKind,
    Filter, ForceField, FromShape, Jag, Layer, Life, Light, LightKind, Line, LineWave,
    LoadedSurface, MAP_SLOTS, Material, Mesh, NORMALS_SLOT, Newest, Node, NodeId, NodeKind,
    ParticleSpace, PostProcess, RegionShape, Scene, Settings, ShapeKind, Sprite, SubEmitter,
    Surface, Text, Texture, TextureSource, Trail, Trigger, WARP_SLOT, built_in_of,
    collider_shapes_wgsl, node_records, shader_info,
};
