//! A job: what the particle shaders are told of one stream. `layout.rs` explains its times.

use glam::Vec2;

use crate::{
    scene::{SubEmitter, Trigger},
    value::{List, to_wgsl::WgslType, wgsl_struct},
};

wgsl_struct! {
    /// One stream of particles, oldest first.
    pub struct Job {
        pub drawing: Drawing,
        pub schedule: BirthSchedule,
        pub trail: TrailPoints,
        /// The values of its modules: an entry for each step, newest first. The last also stands for all
        /// older steps.
        pub modules: List,
        /// [`AIMED`] and the constants after it.
        pub flags: u32,
        /// Where the places of its structs' variations are listed, if it has a `Life` or a `Vary`.
        pub variations: u32,
        /// Of its noise.
        pub seed: u32,
        /// Where its living particles are counted, for an inspection.
        pub counter: u32,
        /// How many its particles choose from. Each has `sheet_frames` cells of the picture.
        pub textures: u32,
    }
}

impl Job {
    /// For when all its lists have been copied this far along the table. The distance wraps.
    pub fn move_lists(&mut self, distance: u32) {
        let drawing = &mut self.drawing;
        for place in [
            &mut self.variations,
            &mut self.modules.first,
            &mut self.schedule.path.first,
            &mut drawing.style,
            &mut drawing.gradient.first,
            &mut drawing.curve.first,
            &mut drawing.size_easing_stops.first,
            &mut drawing.color_easing_stops.first,
            &mut drawing.tints.first,
            &mut drawing.beginnings.first,
        ] {
            *place = place.wrapping_add(distance);
        }
    }
}

wgsl_struct! {
    /// When and where its particles are born, and the events that they fire.
    pub struct BirthSchedule {
        /// Its particles, living or not.
        pub count: u32,
        /// The index of the first of those, as its spans count. It wraps.
        pub oldest: u32,
        /// Its spans lie in a ring of slots, each of so many `vec4`s.
        pub spans: u32,
        pub span_ring: Ring,
        pub first_span: u32,
        pub span_vec4s: u32,
        /// Only this many of the newest births live. 0 if there is no limit, or if the CPU has
        /// left the others out already.
        pub cap: u32,
        /// The `vec4` that holds the frame's step, which wraps, and how far into that the frame is.
        pub clock: u32,
        pub step_seconds: f32,
        /// The stored states are at the start of the step this long ago. [`NOTHING_STORED`] if
        /// every particle must start from its birth.
        pub stored_ago: i32,
        /// Where no span has them: a ring with a pose and a birth for each step, newest first. These
        /// are its first `vec4` and its first birth.
        pub poses: u32,
        pub births: u32,
        pub sample_ring: Ring,
        /// The most steps ago that it has a sample for.
        pub samples_last: u32,
        /// A `ShapeKind`.
        pub shape: u32,
        /// A list of `SubEmitterLink`.
        pub subs: List,
        /// Where each particle's events are.
        pub ring: Ring,
        /// The same for a sub-emitter's parent.
        pub parent_ring: Ring,
        /// The first of the parent's events.
        pub parent_events: u32,
        /// How many each of the parent's particles has.
        pub event_slots: u32,
        /// The births for each of those particles; 0 if it is not a sub-emitter.
        pub burst: u32,
        pub inherit_velocity: f32,
        /// For a `Path`: a list of (share of its length, point).
        pub path: List,
        /// The births of a burst that are evenly spaced; 0 if none are.
        pub even_count: u32,
        pub padding: u32,
    }
}

impl WgslType for BirthSchedule {
    const NAME: &str = Self::LAYOUT.name;
    const ALIGNMENT: usize = 4;
}

wgsl_struct! {
    /// How its particles become primitives.
    pub struct Drawing {
        /// The range of frames that a particle may start at.
        pub start_frames: Vec2,
        /// In texels.
        pub cell_size: Vec2,
        /// From the pivot to the middle of a cell, in half cells.
        pub cell_offset: Vec2,
        /// Its `ParticleProjection`.
        pub projection: u32,
        pub opacity: f32,
        /// An `easing_number`, as the next is.
        pub size_easing: u32,
        pub color_easing: u32,
        /// What each of its quads' bits begin as.
        pub quad_bits: u32,
        /// Its `StyleValues`.
        pub style: u32,
        pub sheet_columns: u32,
        /// The cells that are played, counted row by row.
        pub sheet_first_cell: u32,
        pub sheet_frames: u32,
        pub sheet_fps: f32,
        /// Its `ParticleLooks`, if it is drawn with a surface.
        pub looks: u32,
        /// For an easing that has no number: a list of (place, eased place).
        pub size_easing_stops: List,
        pub color_easing_stops: List,
        /// A list of (place, colour).
        pub gradient: List,
        /// A list of (place, factor of size).
        pub curve: List,
        /// A list of colours.
        pub tints: List,
        /// A list of (when it begins, frame), for a sheet whose frames differ in length.
        pub beginnings: List,
        pub padding: u32,
    }
}

impl WgslType for Drawing {
    const NAME: &str = Self::LAYOUT.name;
    const ALIGNMENT: usize = 8;
}

wgsl_struct! {
    /// When a particle drops the points of its trail.
    pub struct TrailPoints {
        pub points: u32,
        /// The least distance between points.
        pub distance: f32,
        /// Or else the seconds between them.
        pub interval: f32,
        /// How many whole pieces long it grows.
        pub pieces: f32,
    }
}

impl WgslType for TrailPoints {
    const NAME: &str = Self::LAYOUT.name;
    const ALIGNMENT: usize = 4;
}

wgsl_struct! {
    /// A stream's particles, or its spans, in a ring buffer. Number i has the slot (head + i) mod slots.
    pub struct Ring {
        pub head: u32,
        pub slots: u32,
    }
}

impl WgslType for Ring {
    const NAME: &str = Self::LAYOUT.name;
    const ALIGNMENT: usize = 4;
}

impl Ring {
    /// For a stream that keeps nothing. It has a slot, since shaders divide by their number.
    pub const UNUSED: Self = Self { head: 0, slots: 1 };

    /// The ring of a stream that has `factor` particles for each of this one's.
    pub fn times(self, factor: u32) -> Self {
        Self {
            head: self.head * factor,
            slots: (self.slots * factor).max(1),
        }
    }
}

/// With `inherit_size`, a particle of this size, the default, is as large as its parent.
pub const WHOLE_PARENT_SIZE: f32 = 100.0;

pub const NOTHING_STORED: i32 = i32::MAX;

/// Its `angle` gives the direction, and its shape does not.
pub const AIMED: u32 = 1 << 0;
pub const CENTRED: u32 = 1 << 1;
pub const SHEET_LOOPS: u32 = 1 << 2;
/// Its particles keep their heading at rest.
pub const KEEPS_HEADING: u32 = 1 << 3;
/// Its particles move with the emitter.
pub const LOCAL: u32 = 1 << 4;
pub const SHEET_OVER_LIFE: u32 = 1 << 5;
/// Its particles point along their heading.
pub const HEADED: u32 = 1 << 6;
pub const ONLY_BURSTS: u32 = 1 << 7;
pub const ROTATES_TO_LAUNCH: u32 = 1 << 8;
// How a sub-emitter is fired.
pub const FIRED_ALIVE: u32 = 1 << 9;
pub const FOLLOWS: u32 = 1 << 10;
pub const INHERITS_COLOR: u32 = 1 << 11;
pub const INHERITS_SIZE: u32 = 1 << 12;

pub fn firing_flags(sub: &SubEmitter) -> u32 {
    let flags = [
        (FIRED_ALIVE, sub.trigger == Trigger::Alive),
        (FOLLOWS, sub.follow),
        (INHERITS_COLOR, sub.inherit_color),
        (INHERITS_SIZE, sub.inherit_size),
    ];
    flags
        .into_iter()
        .filter_map(|(flag, is_set)| is_set.then_some(flag))
        .sum()
}
