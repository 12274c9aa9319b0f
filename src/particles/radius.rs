//! How far an emitter's particles and all their descendants can get, from the scene alone.

use glam::{Affine3A, Vec3};

use super::{modules::ModuleSet, profile::extremes_of, reach::MotionBounds};
use crate::{
    scene::{Node, ParticleSpace, Scene},
    value::Lately,
};

/// From where the emitter has been, while no other node acts on them and none is scaled by more than
/// `scale`. `None` if it is not known.
pub fn farthest_particle(scene: &Scene, node: &Node, lately: Lately, scale: f32) -> Option<f32> {
    let is_local = node.emitter()?.space == ParticleSpace::Local;
    if is_local && !node.links.fires.is_empty() {
        return None;
    }
    // In its own space, even gravity is scaled.
    let (of_births, of_all) = if is_local { (1.0, scale) } else { (scale, 1.0) };
    let births = MotionBounds::at(&Affine3A::from_scale(Vec3::splat(of_births)));
    let group = EmitterGroup {
        scene,
        lately,
        births,
    };
    Some(group.radius(node, births)? * of_all)
}

struct EmitterGroup<'a> {
    scene: &'a Scene,
    lately: Lately<'a>,
    /// Of the root's.
    births: MotionBounds,
}

impl EmitterGroup<'_> {
    fn radius(&self, node: &Node, births: MotionBounds) -> Option<f32> {
        let emitter = node.emitter()?;
        let extremes = extremes_of(node, emitter, self.lately);
        let travel = ModuleSet::of(emitter).own_travel(emitter, self.lately, extremes.life);
        let reached = births.travelled(&extremes, &travel);
        let mut radius = reached.radius(&extremes)?;
        for (sub, &child) in emitter.sub_emitters.iter().zip(&node.links.fires) {
            let of_child = reached.fired(sub, &extremes, self.births);
            radius = radius.max(self.radius(&self.scene.nodes[child], of_child)?);
        }
        Some(radius)
    }
}
