//! What the particle shaders are specialised with.

use std::sync::Arc;

use super::{modules::ModuleSet, values::is_styled};
use crate::{
    effect::Shader,
    scene::{Emitter, Node},
    value::wgsl_constants,
};

/// The parts of the particle shaders that a stream needs; the others are compiled out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Features {
    /// Particles keep a state.
    pub stepped: bool,
    /// They fire sub-emitters, or are fired as one.
    pub linked: bool,
    /// A link has more than one plain event: it is `Alive`, follows or inherits looks.
    pub passes_on: bool,
    /// A sub-emitter follows them.
    pub followed: bool,
    /// Births differ with time.
    pub moving: bool,
    /// They move in three dimensions.
    pub solid: bool,
    /// Some of their fields are a `Life` or a `Vary`.
    pub individual: bool,
    pub modules: ModuleSet,
    /// They have more than the plainest births and looks, such as gradients, stretch or a sheet.
    pub styled: bool,
    pub behavior: Option<Arc<Shader>>,
}

impl Features {
    /// For an emitter that plays by itself, stands still and has nothing acting on it.
    pub fn least(node: &Node, emitter: &Emitter) -> Self {
        Self {
            stepped: emitter.needs_steps(),
            linked: !node.links.fires.is_empty(),
            passes_on: node.links.passes_on,
            followed: emitter.sub_emitters.iter().any(|sub| sub.follow),
            moving: emitter.births_vary() && !node.links.is_fired,
            solid: emitter.shape.is_solid() || emitter.has_solid_noise(),
            individual: !node.individuality.is_empty(),
            modules: ModuleSet::of(emitter),
            styled: is_styled(node, emitter),
            behavior: emitter.behavior.as_ref().map(|own| own.shader.clone()),
        }
    }

    /// With a force field or a collider acting on it.
    pub fn with(self, actor: &Node) -> Self {
        Self {
            stepped: true,
            modules: self.modules.with(actor),
            ..self
        }
    }

    /// The module `pipeline/particle_features`.
    pub fn wgsl(&self) -> String {
        wgsl_constants![
            STEPPED = self.stepped,
            LINKED = self.linked,
            PASSES_ON = self.passes_on,
            FOLLOWED = self.followed,
            MOVING = self.moving,
            SOLID = self.solid,
            STYLED = self.styled,
        ] + &self.modules.constants_wgsl()
    }
}

/// What a pass makes of each particle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Emitted {
    #[default]
    Quad,
    /// A quad so small that it needs no shape and no rotation.
    Dot,
    /// The quads of its trail, and then its own.
    QuadAfterTrail,
    Card,
    Mesh,
    /// The pieces of its trail alone.
    Trail,
    /// The piece of a ribbon that leads to the next particle.
    RibbonPiece,
}

impl Emitted {
    /// The primitives that it makes of each.
    pub fn count(self, emitter: &Emitter) -> u32 {
        let trail_pieces = emitter.trail.as_ref().map_or(0, |trail| trail.points);
        match self {
            Self::QuadAfterTrail => trail_pieces + 1,
            Self::Trail => trail_pieces,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EmitStyle {
    pub emitted: Emitted,
    pub is_pixel_art: bool,
}

impl EmitStyle {
    /// The module `pipeline/emit_style`.
    pub(super) fn wgsl(self) -> String {
        wgsl_constants![
            AS_DOTS = self.emitted == Emitted::Dot,
            WITH_TRAILS = self.emitted == Emitted::QuadAfterTrail,
            IS_TRAIL = self.emitted == Emitted::Trail,
            IS_SURFACED = self.emitted == Emitted::Card,
            IS_ON_PIXELS = self.is_pixel_art,
        ]
    }
}
