//! What a scene holds: the fields as they are written, and the facts that a load works out.

mod behavior;
mod catalog;
mod collider;
mod drawn;
mod effect;
mod emitter;
mod emitter_shape;
mod facts;
mod figure;
mod force_field;
mod light;
mod material;
mod model_source;
mod motion;
mod motion_fields;
mod node;
mod region;
mod root;
mod settings;
mod shader_info;
mod sheet;
mod solids;
mod strips;
mod sub_emitter;
mod surface;
mod texture;
mod texture_source;

pub use catalog::{catalog, node_records};
pub use collider::{Collider, collider_shapes_wgsl};
pub use drawn::{Blob, Filter, Sprite, Text};
pub use effect::{Effect, Layer, Life, effect_name};
pub use emitter::{Distribution, Emitter, Newest, ParticleResolution, ParticleSpace};
pub use emitter_shape::{EmitterShape, FromShape, ShapeKind};
pub use facts::{CostlyFields, Ending, Fingerprints, Lifespan, OwnTimes, TransformFacts};
pub use force_field::{FieldKind, ForceField};
pub use light::{Light, LightKind};
pub use material::{Argument, Material};
pub use node::{Common, Group, Include, Look, Node, NodeId, NodeKind, WrittenNode, include_prefix};
pub use region::{AppliesTo, Curve, PostProcess, RegionShape};
pub use root::{NodesByPath, Scene};
pub use settings::{AutoExposure, Blending, Settings};
pub use shader_info::shader_info;
pub use sheet::{Playback, Sheet};
pub use solids::{ArcBand, Cylinder, Mesh};
pub use strips::{Jag, Line, LineWave, Trail};
pub use sub_emitter::{SubEmitter, Trigger};
pub use surface::{
    Appearance, ERODE_SLOT, FIRST_LAYER_SLOT, Facing, LoadedSurface, MAP_SLOTS, NORMALS_SLOT,
    Surface, WARP_SLOT,
};
pub use texture::{Texture, TextureFields};
pub use texture_source::{TextureSource, built_in_of};
