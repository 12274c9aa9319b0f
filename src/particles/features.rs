//! What the particle shaders are specialised with.

use super::modules::ModuleSet;
use crate::{scene::Emitter, value::wgsl_constants};

/// The parts of the particle shaders that a stream needs; the others are compiled out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Features {
    /// Particles keep a state.
    pub stepped: bool,
    /// They fire sub-emitters, or are fired as one.
    pub linked: bool,
    /// A link has more than one plain event: it is `Alive`, follows or inherits looks.
    pub passes_on: bool,
    /// Births differ with time.
    pub moving: bool,
    /// They move in three dimensions.
    pub solid: bool,
    /// Some of their fields are a `Life` or a `Vary`.
    pub individual: bool,
    pub modules: ModuleSet,
    /// They have more than the plainest births and looks, such as gradients, stretch or a sheet.
    pub styled: bool,
}

impl Features {
    /// The module `pipeline/particle_features`.
    pub fn wgsl(self) -> String {
        wgsl_constants![
            STEPPED = self.stepped,
            LINKED = self.linked,
            PASSES_ON = self.passes_on,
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
            IS_SURFACED = self.emitted == Emitted::Card,
            IS_ON_PIXELS = self.is_pixel_art,
        ]
    }
}
