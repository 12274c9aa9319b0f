//! What the particle shaders are told of a frame, and what they keep.
//!
//! Time is counted backward in whole steps, as `ago`. The frame's own step is 0:
//!
//! ```text
//!  ago:  |    2    |    1    |    0    |
//!                            ▲    ▲
//!        the states are stored    the frame's instant, `fraction` of the way through
//! ```

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::{
    scene::{
        Facing, FieldKind, ShapeKind, Trigger,
        footprint::{self, FORCE_VEC4S, MOTION_VEC4S, POSE_VEC4S},
    },
    value::{Easing, List, to_wgsl::WgslType, vec4s_in, wgsl_constants, wgsl_struct},
};

wgsl_struct! {
    /// A stream's particles in a ring buffer. Particle i has the slot (head + i) mod slots.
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

wgsl_struct! {
    /// One stream of particles, oldest first.
    pub struct Job {
        /// To homogeneous pixels, with the distance from the camera in z.
        pub pixel_from_particle: Mat4,
        /// Pixels for each unit of size.
        pub size_scale: f32,
        /// Degrees by which the emitter and the camera turn each particle.
        pub roll: f32,
        pub opacity: f32,
        /// A particle is drawn as long as the way that it goes in this many seconds.
        pub stretch: f32,
        /// Its particles, living or not.
        pub count: u32,
        pub first_span: u32,
        pub spans: u32,
        /// Only this many of the newest births live. 0 if there is no limit, or if the CPU has
        /// left the others out already.
        pub cap: u32,
        /// The frame's step, modulo 2 to the [`STEP_BITS`].
        pub now: u32,
        /// How far into that step the frame is.
        pub fraction: f32,
        pub step_seconds: f32,
        /// The stored states are at the start of the step this long ago. [`NOTHING_STORED`] if
        /// every particle must start from its birth.
        pub stored_ago: i32,
        /// The first `vec4` of the forces. Each step has an entry, newest first: the emitter's
        /// [`OwnForces`], then a [`FieldForce`] for each force field.
        pub forces: u32,
        /// The `vec4`s in each such entry.
        pub forces_stride: u32,
        /// The last entry, which also stands for all older steps.
        pub forces_last: u32,
        /// The force fields in each entry.
        pub fields: u32,
        /// Where no span has them: the first `vec4` of a pose for each step, newest first.
        pub poses: u32,
        /// Likewise the first of a birth for each step.
        pub births: u32,
        /// The last of those poses and births.
        pub samples_last: u32,
        /// [`AIMED`] and the constants after it.
        pub flags: u32,
        /// A [`ShapeKind`].
        pub shape: u32,
        /// An [`easing_number`], as the next is.
        pub size_easing: u32,
        pub color_easing: u32,
        /// For an easing that has no number: a list of (place, eased place).
        pub size_easing_stops: List,
        pub color_easing_stops: List,
        /// What each of its quads' bits begin as.
        pub quad_bits: u32,
        /// A list of (place, colour).
        pub gradient: List,
        /// A list of (place, factor of size).
        pub curve: List,
        /// A list of colours.
        pub tints: List,
        /// A list of [`SubEmitterLink`].
        pub subs: List,
        pub sheet_columns: u32,
        /// The cells that are played, counted row by row.
        pub sheet_first_cell: u32,
        pub sheet_frames: u32,
        pub sheet_fps: f32,
        /// The range of frames that a particle may start at.
        pub start_frames: Vec2,
        /// In texels.
        pub cell_size: Vec2,
        /// From the pivot to the middle of a cell, in half cells.
        pub cell_offset: Vec2,
        /// A list of (when it begins, frame), for a sheet whose frames differ in length.
        pub beginnings: List,
        pub floor_bounce: f32,
        pub floor_friction: f32,
        pub floor_lifetime_loss: f32,
        /// Of its noise; 0 for none.
        pub octaves: u32,
        pub trail_points: u32,
        pub trail_width: f32,
        /// The least distance between a trail's points.
        pub trail_distance: f32,
        /// Or else the seconds between them.
        pub trail_interval: f32,
        /// How many whole pieces long a trail grows.
        pub trail_pieces: f32,
        /// Its [`ParticleLooks`], if it is drawn with a surface.
        pub looks: u32,
        pub padding: u32,
        pub noise_seed: u32,
        /// Where each particle's events are.
        pub ring: Ring,
        /// The same for a sub-emitter's parent.
        pub parent_ring: Ring,
        /// The first of the parent's events.
        pub parent_events: u32,
        /// The births for each such event; 0 if it is not a sub-emitter.
        pub burst: u32,
        pub inherit_velocity: f32,
        /// Where its living particles are counted, for an inspection.
        pub counter: u32,
    }
}

pub const NOTHING_STORED: i32 = i32::MAX;

/// Its `angle` gives the direction, and its shape does not.
pub const AIMED: u32 = 1 << 0;
pub const HAS_FLOOR: u32 = 1 << 1;
pub const SHEET_LOOPS: u32 = 1 << 2;
/// Its noise flows in three dimensions.
pub const SOLID_NOISE: u32 = 1 << 3;
/// Its particles move with the emitter.
pub const LOCAL: u32 = 1 << 4;
pub const SHEET_OVER_LIFE: u32 = 1 << 5;
/// Its particles point along their heading, and keep that at rest.
pub const HEADED: u32 = 1 << 6;
pub const ONLY_BURSTS: u32 = 1 << 7;

/// The easings that the shaders have a formula for.
const NUMBERED_EASINGS: [Easing; 5] = [
    Easing::Linear,
    Easing::EaseIn,
    Easing::EaseOut,
    Easing::EaseInOut,
    Easing::Step,
];

pub fn easing_number(easing: Easing) -> u32 {
    let place = NUMBERED_EASINGS.iter().position(|&known| known == easing);
    place.unwrap_or(0) as u32
}

wgsl_struct! {
    /// What it takes to draw a job's particles in the world, with a surface.
    pub struct ParticleLooks {
        /// The rows of the matrix from their own space to the world.
        pub pose_x: Vec4,
        pub pose_y: Vec4,
        pub pose_z: Vec4,
        /// As a lens gives it.
        pub eye: Vec4,
        /// One pixel to the right in the world, where w is 1.
        pub pixel_right: Vec3,
        /// World units for each unit of size.
        pub scale: f32,
        pub pixel_down: Vec3,
        /// A [`Facing`].
        pub facing: u32,
        /// The range of degrees a second.
        pub tumble: Vec2,
        /// The most degrees that a particle has tumbled at its birth.
        pub tumble_phases: f32,
        /// Where the values of its surface are in the table, and below those of its trail's.
        pub surface: u32,
        pub trail_color: Vec4,
        pub trail_width_curve: List,
        pub trail_gradient: List,
        pub trail_surface: u32,
        pub padding: u32,
        pub more_padding: Vec2,
    }
}

wgsl_struct! {
    /// Births that are evenly spaced in time.
    pub struct BirthSpan {
        /// The index of its first particle within the job.
        pub first: u32,
        pub seed: u32,
        /// The number of its first birth within its epoch or burst.
        pub number: u32,
        /// Birth `anchor` comes `offset` steps after the start of the step `ago`, and each next one
        /// `spacing` later.
        pub anchor: u32,
        pub ago: i32,
        pub offset: f32,
        pub spacing: f32,
        /// Likewise the share of the way from this pose and birth to the ones after them.
        pub share: f32,
        pub share_spacing: f32,
        /// The first `vec4` of the emitter's pose.
        pub pose: u32,
        pub birth: u32,
        /// 1 if the birth has one after it to blend to.
        pub next_birth: u32,
    }
}

wgsl_struct! {
    /// An emitter's values at one instant. Each pair of components is a range that particles pick
    /// from.
    pub struct Birth {
        pub lifetime_and_speed: Vec4,
        pub angle_and_turn: Vec4,
        /// At the start of life, then at its end.
        pub sizes: Vec4,
        pub rotation_and_spin: Vec4,
        pub start_color: Vec4,
        pub end_color: Vec4,
        /// The shape's dimensions.
        pub shape: Vec4,
        pub aspect: Vec4,
    }
}

wgsl_struct! {
    /// A particle's birth, death or collision, which fires a sub-emitter. Only the GPU writes and
    /// reads these.
    pub struct ParticleEvent {
        pub position: Vec3,
        /// 0 if there is no such event.
        pub id: u32,
        pub velocity: Vec3,
        /// The step in the top [`STEP_BITS`], and the share of that step below them.
        pub time: u32,
    }
}

wgsl_struct! {
    pub struct SubEmitterLink {
        /// Of its own ring of events, which has a slot for each of the parent's particles.
        pub first_event: u32,
        /// A [`Trigger`].
        pub trigger: u32,
        pub chance: f32,
        pub seed: u32,
    }
}

wgsl_struct! {
    /// An emitter's own forces during one step.
    pub struct OwnForces {
        pub gravity: Vec3,
        pub damping: f32,
        pub noise_strength: f32,
        pub noise_frequency: f32,
        /// How far the noise has scrolled now and a loop ago, and the weight of the latter. A
        /// seamless scene cross-fades the two, so that it ends as it began.
        pub scroll_now: f32,
        pub scroll_before: f32,
        pub weight_before: f32,
        pub floor_height: f32,
        pub padding: Vec2,
    }
}

wgsl_struct! {
    /// A force field during one step.
    pub struct FieldForce {
        pub position: Vec3,
        pub strength: f32,
        /// Its direction, or the axis of a vortex.
        pub axis: Vec3,
        /// 0 if it reaches everywhere.
        pub radius: f32,
        /// A [`FieldKind`].
        pub kind: u32,
        /// 1 if it fades towards its radius, or else 0.
        pub falloff: f32,
        pub kill_radius: f32,
        pub padding: f32,
    }
}

wgsl_struct! {
    /// Some of a job's particles, which consecutive threads work on.
    pub struct ThreadSlice {
        pub first_thread: u32,
        pub job: u32,
        pub first_index: u32,
        pub first_state: u32,
        pub state_vec4s: u32,
        pub first_primitive: u32,
        pub primitives_each: u32,
        pub padding: u32,
    }
}

pub const STEP_BITS: u32 = 20;

// The forecast comes before these structs, and must agree with them.
const _: () = {
    assert!(size_of::<BirthSpan>() as u64 == footprint::SPAN_BYTES);
    assert!(size_of::<Birth>() as u64 == footprint::BIRTH_BYTES);
    assert!(size_of::<ParticleEvent>() as u64 == footprint::EVENT_BYTES);
    assert!(vec4s_in::<OwnForces>() == FORCE_VEC4S);
    assert!(vec4s_in::<FieldForce>() == FORCE_VEC4S);
};

wgsl_struct! {
    /// Deals a dispatch's threads to a list of [`ThreadSlice`].
    pub struct ParticleDispatch {
        pub first_slice: u32,
        pub slices: u32,
        pub threads: u32,
        /// It takes states from the start of the step `from_ago` to the start of `to_ago`.
        pub from_ago: i32,
        pub to_ago: i32,
    }
}

/// The threads of a workgroup, each of which has one particle.
const GROUP_THREADS: u32 = 64;
/// The threads in a row of a dispatch. wgpu allows 65,535 workgroups.
pub const ROW_THREADS: u32 = 32768 * GROUP_THREADS;

/// The module `shared/particles`.
pub fn shared_wgsl() -> String {
    let structs = [
        Ring::LAYOUT,
        Job::LAYOUT,
        BirthSpan::LAYOUT,
        Birth::LAYOUT,
        ParticleEvent::LAYOUT,
        ParticleDispatch::LAYOUT,
    ]
    .map(|layout| layout.wgsl());
    let constants = wgsl_constants![
        AIMED,
        HAS_FLOOR,
        SHEET_LOOPS,
        SOLID_NOISE,
        LOCAL,
        SHEET_OVER_LIFE,
        HEADED,
        ONLY_BURSTS,
        FACING_NODE = Facing::Node as u32,
        FACING_UPRIGHT = Facing::Upright as u32,
        FACING_VELOCITY = Facing::Velocity as u32,
        STEP_BITS,
        GROUP_THREADS,
        ROW_THREADS,
        POSE_VEC4S,
        FORCE_VEC4S,
        MOTION_VEC4S,
        SLICE_VEC4S = vec4s_in::<ThreadSlice>(),
        SHAPE_CONE = ShapeKind::Cone as u32,
        SHAPE_RECT = ShapeKind::Rect as u32,
        SHAPE_SPHERE = ShapeKind::Sphere as u32,
        SHAPE_BOX = ShapeKind::Box as u32,
        SHAPE_CONE_3D = ShapeKind::Cone3d as u32,
        EASE_IN = easing_number(Easing::EaseIn),
        EASE_OUT = easing_number(Easing::EaseOut),
        EASE_IN_OUT = easing_number(Easing::EaseInOut),
        EASE_STEP = easing_number(Easing::Step),
        FIELD_DIRECTIONAL = FieldKind::Directional as u32,
        FIELD_VORTEX = FieldKind::Vortex as u32,
        FIELD_DRAG = FieldKind::Drag as u32,
        ON_DEATH = Trigger::Death as u32,
        ON_BIRTH = Trigger::Birth as u32,
        ON_COLLISION = Trigger::Collision as u32,
    ];
    structs.concat() + &constants
}

/// The module `shared/packed`: the structs that lie in the table of `vec4`s, and their readers.
pub fn packed_wgsl() -> String {
    let structs = [
        SubEmitterLink::LAYOUT,
        OwnForces::LAYOUT,
        FieldForce::LAYOUT,
        ThreadSlice::LAYOUT,
        ParticleLooks::LAYOUT,
    ];
    structs
        .map(|layout| layout.wgsl_with_reader("vec4s"))
        .concat()
}
