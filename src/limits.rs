//! Every limit of size, nesting and count. `docs/limits.md` states them for users.

/// Bytes in a scene, shader or settings file.
pub const TEXT_BYTES: usize = 8 << 20;
/// Bytes in a picture, font or lookup table.
pub const FILE_BYTES: u64 = 1 << 30;
/// Brackets open at once in a scene file.
pub const NESTING: usize = 64;
/// Includes within includes.
pub const INCLUDE_DEPTH: usize = 16;
/// Nodes in a scene, with includes and copies counted.
pub const NODES: u64 = 100_000;
/// Values read from a scene, with includes and parameters counted each time they are used.
pub const VALUES: usize = 5_000_000;
/// Pixels along a side of a texture: wgpu's default limit.
pub const PICTURE_SIDE: u32 = 8192;
/// Bytes in one binding of a buffer: wgpu's default limit.
pub const BINDING_BYTES: u64 = 128 << 20;
/// Living particles in a scene.
pub const PARTICLES: u64 = 1 << 28;
/// Particles of one emitter that must be sorted far to near.
pub const SORTED_PARTICLES: u64 = 1 << 24;
/// Pending firings of one sub-emitter that has `max_particles`.
pub const CAPPED_FIRINGS: u64 = 1 << 15;
/// Spawned instances alive at once.
pub const INSTANCES: usize = 100_000;
/// Pending sub-emitter firings in a scene.
pub const SUB_EMITTER_EVENTS: u64 = 1 << 21;
/// Sub-emitters in a chain.
pub const SUB_EMITTER_DEPTH: usize = 16;
/// Seconds that a particle lives.
pub const LIFETIME: f32 = 3600.0;
/// Bursts of one emitter alive at once.
pub const BURSTS: f64 = 100_000.0;
/// Force fields acting on one emitter.
pub const FIELDS: usize = 256;
/// Entries in a gradient, a size curve or a list of tints.
pub const STOPS: usize = 256;
/// Textures that an emitter's particles choose from.
pub const TEXTURE_CHOICES: usize = 256;
/// Maps that multiply one surface.
pub const SURFACE_LAYERS: usize = 4;
/// Lights in a scene, with copies counted. Past it, spawned ones put out some older ones.
pub const LIGHTS: usize = 256;
/// Branches of one line's lightning.
pub const BRANCHES: u32 = 64;
/// Triangles in a model, with each use of a mesh counted.
pub const MODEL_TRIANGLES: usize = 1_000_000;
/// Vertices in a model.
pub const MODEL_VERTICES: usize = 2_000_000;
/// Bytes in a model's file.
pub const MODEL_BYTES: usize = 256 << 20;
/// Nodes in a glTF file's scene.
pub const MODEL_NODES: usize = 100_000;
/// Colours in a palette.
pub const PALETTE_COLORS: usize = 256;
/// Entries in an effect's list parameter.
pub const EFFECT_STOPS: usize = 8;
/// Textures and blurs that one effect reads, beside its input.
pub const EFFECT_TEXTURES: usize = 12;
/// Parameters of one effect.
pub const EFFECT_PARAMS: usize = 128;
/// Turns of all its loops in one call of a behaviour.
pub const BEHAVIOR_TURNS: u32 = 1000;
/// Textures of a material or a behaviour.
pub const MATERIAL_TEXTURES: usize = 4;
/// Characters in a `Text` node.
pub const TEXT_CHARS: usize = 100_000;
/// Fills, clips and layers in one glyph of a colour font.
pub const GLYPH_STEPS: usize = 65_536;
/// Frames in a sheet's JSON file.
pub const SHEET_FRAMES: usize = 65_536;
/// A sheet's frames a second.
pub const SHEET_FPS: f64 = 1e6;
/// Seconds for which the scene's own events are kept for an instance that is paused or slowed.
pub const PAUSE_SECONDS: f64 = 600.0;
/// An instance's speed.
pub const INSTANCE_SPEED: f64 = 1000.0;
/// Seconds on the clock, about 31 years.
pub const SECONDS: f64 = 1e9;
/// Particles that one inspection lists.
pub const LISTED_PARTICLES: u64 = 1 << 21;
/// Births of an `Alive` sub-emitter in the life of one parent.
pub const BIRTHS_OF_A_PARENT: u32 = 4096;
