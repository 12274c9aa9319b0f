//! Particles without history: the CPU lists births and forces, and the GPU does the rest.

mod birth_tables;
mod births;
mod bursts;
mod cache;
mod dispatch;
mod draft;
mod features;
mod flow;
mod grid;
mod group;
mod group_writer;
mod job;
mod job_layout;
mod kept;
mod layout;
mod listing;
mod log;
mod members;
mod memory;
mod modules;
mod passes;
mod placing;
mod profile;
mod radius;
mod reach;
mod route;
mod run;
mod sample_ring;
mod schedule;
mod sliding_bounds;
mod span_ring;
mod stream;
mod streams;
mod tables;
mod values;

pub use cache::ParticleCache;
pub use dispatch::{ParticleRange, ParticleThreads, VEC4S};
pub use features::{EmitStyle, Emitted, Features};
pub use layout::{ListedParticle, ParticleLooks};
pub use listing::{is_faint, least_diameter, possible_features};
pub use memory::Timeline;
#[cfg(test)]
pub use modules::ModuleSet;
pub use passes::{
    MOST_STEPS, ParticleShader, count_living, customs_pipeline, emit, emit_customs, emit_pipelines,
    list_living, simulate, step_pipeline,
};
pub use radius::farthest_particle;
pub use stream::Stream;
pub use streams::{streams, too_much_motion};
pub use tables::Tables;
pub use values::quad_kind;
