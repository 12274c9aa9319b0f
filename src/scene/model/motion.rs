//! Which kinds of motion an emitter has, and whether they have a closed form.

use super::{
    emitter::{Emitter, ParticleSpace},
    motion_fields::{Floor, Turbulence},
};
use crate::value::Anim;

fn is_zero(anim: &Anim) -> bool {
    anim.largest_magnitude() == 0.0
}

/// Whether it is one value all through a particle's life.
fn is_steady(anim: &Anim) -> bool {
    !anim.varies() && !anim.follows_life()
}

impl Emitter {
    pub fn noise(&self) -> Option<&Turbulence> {
        self.noise.as_ref().filter(|own| !is_zero(&own.strength))
    }

    pub fn has_solid_noise(&self) -> bool {
        let is_solid = |noise: &Turbulence| noise.solid.unwrap_or(self.shape.is_solid());
        self.noise().is_some_and(is_solid)
    }

    pub fn floor(&self) -> Option<&Floor> {
        let is_in_world = self.space == ParticleSpace::World;
        self.floor.as_ref().filter(|_| is_in_world)
    }

    /// Whether it has a `speed_scale` or a `steer`.
    pub fn changes_launch(&self) -> bool {
        self.speed_scale.bounds() != glam::Vec2::ONE || !is_zero(&self.steer)
    }

    pub fn drifts(&self) -> bool {
        !self.drift.iter().all(is_zero)
    }

    pub fn decelerates(&self) -> bool {
        !is_zero(&self.deceleration)
    }

    pub fn accelerates_radially(&self) -> bool {
        !is_zero(&self.radial_acceleration) || !is_zero(&self.tangential_acceleration)
    }

    /// Whether its motion has no closed form, whatever fields and colliders there are.
    pub fn needs_steps(&self) -> bool {
        let is_damped = !is_zero(&self.damping);
        let falls = !self.gravity.iter().all(is_zero);
        let scale_has_formula =
            is_steady(&self.speed_scale) || (!self.speed_scale.varies() && !is_damped);
        let stop_has_formula =
            is_steady(&self.deceleration) && !is_damped && !falls && !self.changes_launch();
        let has_formula = self.gravity.iter().all(is_steady)
            && is_steady(&self.damping)
            && is_steady(&self.steer)
            && scale_has_formula
            && (stop_has_formula || !self.decelerates())
            && !self.drift.varies()
            && self.orbit.as_ref().is_none_or(|own| !own.speed.varies());
        !has_formula
            || self.noise().is_some()
            || self.floor().is_some()
            || self.trail.is_some()
            || self.max_speed.is_some()
            || self.accelerates_radially()
            || self
                .behavior
                .as_ref()
                .is_some_and(|own| own.shader.updates())
    }

    /// Whether anything that moves its particles changes with time.
    pub fn forces_vary(&self) -> bool {
        let mut values = vec![
            &self.damping,
            &self.speed_scale,
            &self.steer,
            &self.deceleration,
            &self.radial_acceleration,
            &self.tangential_acceleration,
            &self.inherit_velocity,
        ];
        values.extend(self.gravity.iter().chain(self.drift.iter()));
        values.extend(&self.max_speed);
        if let Some(noise) = self.noise() {
            values.extend([&noise.strength, &noise.frequency]);
        }
        if let Some(floor) = &self.floor {
            values.extend([
                &floor.y,
                &floor.bounce,
                &floor.friction,
                &floor.lifetime_loss,
            ]);
        }
        if let Some(orbit) = &self.orbit {
            values.extend([&orbit.speed, &orbit.radius]);
        }
        values.extend(self.seek.iter().flat_map(|seek| seek.arrive.iter()));
        let scrolls = self.noise().is_some_and(|noise| noise.scroll_speed != 0.0);
        scrolls || values.into_iter().any(Anim::varies)
    }

    /// For the forecast: the `vec4`s that its modules add to the state of a stepped particle.
    pub fn expected_attributes(&self) -> u32 {
        let keep_one = [
            self.changes_launch(),
            self.orbit.is_some(),
            self.behavior.is_some(),
        ];
        keep_one.into_iter().map(u32::from).sum()
    }
}
