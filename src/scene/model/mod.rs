//! What a scene holds: the fields as they are written, and the facts that a load works out.

mod catalog;
mod drawn;
mod effect;
mod emitter;
mod emitter_shape;
mod facts;
mod force_field;
mod material;
mod node;
mod region;
mod root;
mod settings;
mod shader_info;
mod sheet;
mod texture;

pub use catalog::{catalog, node_records};
pub use drawn::{Blob, Filter, Line, LineWave, Sprite, Text, Trail};
pub use effect::{Effect, Layer, Life, effect_name};
pub use emitter::{BuiltIn, Emitter, ParticleSpace, ParticleTexture, Trigger};
pub use emitter_shape::{EmitterShape, ShapeKind};
pub use facts::{CostlyFields, Ending, Lifespan, TransformFacts};
pub use force_field::{FieldKind, ForceField};
pub use material::{Argument, Material};
pub use node::{Children, Common, Group, Include, Look, Node, NodeId, NodeKind, include_prefix};
pub use region::{AppliesTo, Curve, PostProcess, RegionShape};
pub use root::Scene;
pub use settings::{AutoExposure, Blending, Settings};
pub use shader_info::shader_info;
pub use sheet::Playback;
pub use texture::{Texture, TextureFields};
