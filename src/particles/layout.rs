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

use super::job_layout::{
    AIMED, BirthSchedule, CENTRED, Drawing, FIRED_ALIVE, FOLLOWS, HEADED, INHERITS_COLOR,
    INHERITS_SIZE, Job, KEEPS_HEADING, LOCAL, ONLY_BURSTS, ROTATES_TO_LAUNCH, Ring, SHEET_LOOPS,
    SHEET_OVER_LIFE, TrailPoints, WHOLE_PARENT_SIZE,
};
use crate::{
    scene::{
        Facing, ShapeKind, Trigger,
        footprint::{self, MOTION_VEC4S, POSE_VEC4S},
    },
    value::{Easing, List, vec4s_in, wgsl_constants, wgsl_struct},
};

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
    /// How a job's particles land on the canvas.
    pub struct ParticleProjection {
        /// To homogeneous pixels, with the distance from the camera in z.
        pub pixel_from_particle: Mat4,
        /// Multiplies a particle along its emitter's x and y. The second is below 0 in a mirror.
        pub squash: Vec2,
        /// Pixels for each unit of size.
        pub size_scale: f32,
        /// Degrees by which the emitter and the camera turn each particle.
        pub roll: f32,
    }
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
        /// The index of its first particle, among all that its emitter has had. It wraps.
        pub first: u32,
        pub seed: u32,
        /// The number of its first birth within its epoch or burst.
        pub number: u32,
        /// Birth `anchor` comes `offset` steps after the start of `step`, and each next one
        /// `spacing` later.
        pub anchor: u32,
        pub step: u32,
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
        /// The events that each of the parent's particles has there.
        pub slots: u32,
        /// Its sub-emitter's `firing_flags`.
        pub flags: u32,
        /// For `Alive`: the most births in a life, and those in a second. Otherwise both are 0.
        pub births: u32,
        pub rate: f32,
    }
}

wgsl_struct! {
    /// The fields of an emitter that all its living particles are drawn with.
    pub struct StyleValues {
        pub color: Vec4,
        pub size_scale: Vec2,
        pub roll: f32,
        /// A particle is drawn as long as the way that it goes in this many seconds.
        pub stretch: f32,
        pub padding: Vec3,
        pub trail_width: f32,
    }
}

// The order in which a job lists its structs' variations.
const BIRTH_VARIATIONS: u32 = 0;
const STYLE_VARIATIONS: u32 = 1;
pub const FIRST_MODULE_VARIATIONS: u32 = 2;

wgsl_struct! {
    /// For an inspection, in its stream's own space.
    pub struct ListedParticle {
        pub position: Vec3,
        pub age: f32,
        pub color: Vec4,
        pub size: Vec2,
        /// 1 or 0.
        pub alive: f32,
        pub padding: u32,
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
        pub primitives_each: i32,
        pub padding: u32,
    }
}

pub const STEP_BITS: u32 = 20;

// The forecast comes before these structs, and must agree with them.
const _: () = {
    assert!(size_of::<BirthSpan>() as u64 == footprint::SPAN_BYTES);
    assert!(size_of::<Birth>() as u64 == footprint::BIRTH_BYTES);
    assert!(size_of::<ParticleEvent>() as u64 == footprint::EVENT_BYTES);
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
        Drawing::LAYOUT,
        BirthSchedule::LAYOUT,
        TrailPoints::LAYOUT,
        ListedParticle::LAYOUT,
        Job::LAYOUT,
        ParticleEvent::LAYOUT,
        ParticleDispatch::LAYOUT,
    ]
    .map(|layout| layout.wgsl());
    let constants = wgsl_constants![
        AIMED,
        CENTRED,
        SHEET_LOOPS,
        KEEPS_HEADING,
        LOCAL,
        SHEET_OVER_LIFE,
        HEADED,
        ONLY_BURSTS,
        ROTATES_TO_LAUNCH,
        FACING_NODE = Facing::Node as u32,
        FACING_UPRIGHT = Facing::Upright as u32,
        FACING_VELOCITY = Facing::Velocity as u32,
        STEP_BITS,
        GROUP_THREADS,
        ROW_THREADS,
        POSE_VEC4S,
        BIRTH_VEC4S = vec4s_in::<Birth>(),
        BIRTH_VARIATIONS,
        STYLE_VARIATIONS,
        MOTION_VEC4S,
        SLICE_VEC4S = vec4s_in::<ThreadSlice>(),
        SHAPE_CONE = ShapeKind::Cone as u32,
        SHAPE_RECT = ShapeKind::Rect as u32,
        SHAPE_SPHERE = ShapeKind::Sphere as u32,
        SHAPE_PATH = ShapeKind::Path as u32,
        SHAPE_BOX = ShapeKind::Box as u32,
        SHAPE_CONE_3D = ShapeKind::Cone3d as u32,
        EASE_IN = easing_number(Easing::EaseIn),
        EASE_OUT = easing_number(Easing::EaseOut),
        EASE_IN_OUT = easing_number(Easing::EaseInOut),
        EASE_STEP = easing_number(Easing::Step),
        FIRED_ALIVE,
        FOLLOWS,
        INHERITS_COLOR,
        INHERITS_SIZE,
        WHOLE_PARENT_SIZE,
        LINK_VEC4S = vec4s_in::<SubEmitterLink>(),
        ON_ALIVE = Trigger::Alive as u32,
        ON_DEATH = Trigger::Death as u32,
        ON_BIRTH = Trigger::Birth as u32,
        ON_COLLISION = Trigger::Collision as u32,
    ];
    structs.concat() + &constants + &Birth::LAYOUT.wgsl_places()
}

/// The module `shared/packed`: the structs that lie in the table of `vec4`s, and their readers.
pub fn packed_wgsl() -> String {
    let structs = [
        SubEmitterLink::LAYOUT,
        StyleValues::LAYOUT,
        ThreadSlice::LAYOUT,
        ParticleLooks::LAYOUT,
        ParticleProjection::LAYOUT,
    ];
    structs
        .map(|layout| layout.wgsl_with_reader("vec4s"))
        .concat()
}

/// The module `shared/spans`.
pub fn spans_wgsl() -> String {
    BirthSpan::LAYOUT.wgsl_with_reader("spans")
}

/// The module `shared/varied`, which gives a particle its own style.
pub fn varied_wgsl() -> String {
    StyleValues::LAYOUT.wgsl_variation("variation", u32::MAX)
}
