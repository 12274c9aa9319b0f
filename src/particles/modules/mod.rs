//! All that moves a particle. A module is one file here, one in `shaders/particles/modules`, and a
//! line in [`MODULES`]. A pipeline has only the modules that its streams use.
//!
//! A module's Rust type is its values during one step, which its shader gets from `NAME_values`. That
//! shader defines `fn NAME_HOOK(mover: Mover, so_far: T) -> T` for each of its [`Hook`]s.

mod behavior;
mod birthplace;
mod colliders;
mod deceleration;
mod drift;
mod fields;
mod floor;
mod gravity;
mod inherit;
mod launch;
mod max_speed;
mod module;
mod noise;
mod orbit;
mod radial;
mod seek;
mod set;
mod watched;
mod wgsl;

pub use module::{Actor, Hook, ModulePicture, Nearby, Surroundings};
pub use set::ModuleSet;

use module::Listed;

/// In the order in which their hooks run.
pub(super) const MODULES: &[Listed] = &[
    Listed::of::<birthplace::BirthplaceValues>(),
    Listed::of::<inherit::InheritValues>(),
    Listed::of::<gravity::GravityValues>(),
    Listed::of::<launch::LaunchValues>(),
    Listed::of::<radial::RadialValues>(),
    Listed::of::<fields::FieldsValues>(),
    Listed::of::<deceleration::DecelerationValues>(),
    Listed::of::<max_speed::MaxSpeedValues>(),
    Listed::of::<drift::DriftValues>(),
    Listed::of::<noise::NoiseValues>(),
    Listed::of::<floor::FloorValues>(),
    Listed::of::<colliders::CollidersValues>(),
    Listed::of::<behavior::BehaviorValues>(),
    Listed::of::<orbit::OrbitValues>(),
    Listed::of::<seek::SeekValues>(),
];
