//! What a game puts on an entity.

use std::{collections::BTreeMap, fmt::Display};

use bevy::prelude::*;
use fxrun::ParamValue;

use crate::EffectScene;

/// Plays a scene at this entity, from when that has loaded. It follows the entity's `Transform`,
/// `Visibility` and `RenderLayers`, and Bevy's virtual time. Without the entity it goes at once.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct Effect {
    /// How fast its own clock runs. 0 pauses it.
    pub speed: f32,
    /// An effect with a higher order is drawn on top. In 3D, equal ones are drawn from far to near.
    pub order: f32,
    /// World units for each of the scene's, on top of the entity's scale. A scene that is written in
    /// pixels needs about 0.01 in a game of metres.
    pub unit: f32,
    pub(crate) scene: Handle<EffectScene>,
    pub(crate) node: Option<String>,
    pub(crate) written: BTreeMap<String, String>,
    pub(crate) driven: Vec<(String, ParamValue)>,
    pub(crate) triggers: Vec<String>,
    pub(crate) is_stopped: bool,
    pub(crate) progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Waiting,
    Playing,
    Ended,
}

impl Effect {
    /// Plays all of the scene's nodes. Its own camera, background and display are not used.
    pub fn new(scene: Handle<EffectScene>) -> Self {
        Self {
            speed: 1.0,
            order: 0.0,
            unit: 1.0,
            scene,
            node: None,
            written: BTreeMap::new(),
            driven: Vec::new(),
            triggers: Vec::new(),
            is_stopped: false,
            progress: Progress::Waiting,
        }
    }

    /// Plays only the node of this name, so that one file can hold many effects.
    pub fn node(mut self, name: impl Into<String>) -> Self {
        self.node = Some(name.into());
        self
    }

    /// Writes a value for any parameter, in RON. Each new set of these loads the scene once more, so for
    /// values that differ from entity to entity, use [`Self::with`].
    pub fn written(mut self, name: impl Into<String>, ron: impl Display) -> Self {
        self.written.insert(name.into(), ron.to_string());
        self
    }

    /// Begins with a parameter driven to this value.
    pub fn with(mut self, name: &str, value: impl Into<ParamValue>) -> Self {
        self.drive(name, value);
        self
    }

    /// Sets [`Self::unit`].
    pub fn with_unit(self, unit: f32) -> Self {
        Self { unit, ..self }
    }

    /// Gives a parameter a value from now on, for this entity alone. It is cheap enough for every frame.
    pub fn drive(&mut self, name: &str, value: impl Into<ParamValue>) {
        match self.driven.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) => *known = value.into(),
            None => self.driven.push((name.into(), value.into())),
        }
    }

    /// The same with one of Bevy's colours.
    pub fn drive_color(&mut self, name: &str, color: impl Into<LinearRgba>) {
        let LinearRgba {
            red,
            green,
            blue,
            alpha,
        } = color.into();
        self.drive(
            name,
            fxrun::Color::linear(red, green, blue).with_alpha(alpha),
        );
    }

    /// Plays one more cycle of a node within it, or begins one of its effects anew.
    pub fn trigger(&mut self, name: impl Into<String>) {
        self.triggers.push(name.into());
    }

    /// Lets its particles and trails run out. It then ends.
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }
}

/// Nothing is left of this entity's [`Effect`], or it could not be played. To play it again, insert a new one.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct EffectEnded {
    /// It still exists while its observers run.
    pub entity: Entity,
}

/// Despawns the entity after its [`EffectEnded`].
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct DespawnWhenEnded;

/// The world units over which particles fade as they near a mesh that is behind them. The default is 0.2.
#[derive(Resource, Clone, Copy, Debug)]
pub struct EffectSoftness(pub f32);

impl Default for EffectSoftness {
    fn default() -> Self {
        Self(0.2)
    }
}
