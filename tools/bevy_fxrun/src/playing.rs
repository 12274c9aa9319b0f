//! Keeps one instance in step with its entity.

use bevy::prelude::*;
use fxrun::{Error, InstanceHandle, ParamHandle, ParamValue, Player};

use crate::Effect;

/// What an entity asks for in this frame.
pub struct Wanted<'a> {
    pub effect: &'a Effect,
    pub transform: &'a GlobalTransform,
    pub is_visible: bool,
}

impl Wanted<'_> {
    fn placement(&self) -> fxrun::Transform {
        let (scale, rotation, translation) = self.transform.to_scale_rotation_translation();
        fxrun::Transform {
            position: translation.into(),
            // With a scale of 0 on some axis, no rotation can be told.
            rotation: if rotation.is_finite() {
                rotation
            } else {
                Quat::IDENTITY
            }
            .to_array(),
            scale: (scale * self.effect.unit).into(),
        }
    }
}

/// An instance, and what its player has been told about it.
pub struct Playing {
    pub instance: InstanceHandle,
    /// The node that includes its scene.
    include: String,
    placement: fxrun::Transform,
    is_visible: bool,
    is_stopped: bool,
    speed: f32,
    order: f32,
    /// In the order of the effect's. One that cannot be driven has no handle.
    driven: Vec<(Option<ParamHandle>, ParamValue)>,
}

impl Playing {
    pub fn start(player: &mut Player, include: String, wanted: &Wanted) -> Result<Self, Error> {
        let effect = wanted.effect;
        let mut values = Vec::new();
        for (name, value) in &effect.driven {
            values.push((player.param(&format!("{include}/{name}"))?, *value));
        }
        let node = match &effect.node {
            Some(node) => format!("{include}/{node}"),
            None => include.clone(),
        };
        let placement = wanted.placement();
        Ok(Self {
            instance: player.spawn_values(&node, placement, &values)?,
            include,
            placement,
            is_visible: true,
            is_stopped: false,
            speed: 1.0,
            order: 0.0,
            driven: values
                .into_iter()
                .map(|(param, value)| (Some(param), value))
                .collect(),
        })
    }

    /// Passes on only what has changed, so that a mistake is reported once and holds nothing else up.
    pub fn follow(
        &mut self,
        player: &mut Player,
        wanted: &Wanted,
        mut report: impl FnMut(Result<(), Error>),
    ) {
        let (effect, instance) = (wanted.effect, self.instance);
        // A jump while hidden must leave no streak.
        let was_visible = self.is_visible;
        if update(&mut self.placement, wanted.placement()) {
            report(if was_visible {
                player.move_instance(instance, self.placement)
            } else {
                player.teleport_instance(instance, self.placement)
            });
        }
        if update(&mut self.is_visible, wanted.is_visible) {
            report(player.fade_instance(instance, "", f32::from(self.is_visible), 0.0));
        }
        if update(&mut self.speed, effect.speed) {
            report(player.set_instance_speed(instance, self.speed.into()));
        }
        if update(&mut self.order, effect.order) {
            report(player.set_instance_order(instance, self.order));
        }
        for (index, (name, value)) in effect.driven.iter().enumerate() {
            report(self.drive(player, index, name, *value));
        }
        for name in &effect.triggers {
            report(player.trigger_instance(instance, name));
        }
        if update(&mut self.is_stopped, effect.is_stopped) {
            report(player.stop_instance(instance));
        }
    }

    fn drive(
        &mut self,
        player: &mut Player,
        index: usize,
        name: &str,
        value: ParamValue,
    ) -> Result<(), Error> {
        if index >= self.driven.len() {
            let param = player.param(&format!("{}/{name}", self.include));
            self.driven.push((param.as_ref().ok().copied(), value));
            return player.drive_instance(self.instance, param?, value);
        }
        let (param, known) = &mut self.driven[index];
        let is_new = update(known, value);
        match param {
            Some(param) if is_new => player.drive_instance(self.instance, *param, value),
            _ => Ok(()),
        }
    }
}

/// Whether that changed it.
fn update<T: PartialEq>(known: &mut T, new: T) -> bool {
    let differs = *known != new;
    *known = new;
    differs
}
