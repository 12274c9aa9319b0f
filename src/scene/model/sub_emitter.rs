//! An entry of an emitter's `sub_emitters`.

use crate::scene::{
    decode::{NodeName, choice::keywords},
    record::record,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Death,
    Birth,
    Collision,
    Alive,
}

keywords! { Trigger: Death, Birth, Collision, Alive; }

record! {
    /// Fires another emitter's `burst_count` at a particle.
    SubEmitter {
        /// Required. That emitter's `play_on_start` then defaults to false.
        emitter: Option<NodeName> = "";
        /// When it fires. `Collision` is the particle's first. With `Alive`, each living particle emits at
        /// that emitter's `rate` instead.
        trigger: Trigger = "Death";
        /// The share of particles that fire it.
        chance: f32 = "1" where Rule::SHARE;
        /// The share of the particle's velocity that the new ones take on.
        inherit_velocity: f32 = "0";
        /// Multiplies their colour by the particle's at that instant, but not their alpha.
        inherit_color: bool = "false";
        /// Makes their sizes percentages of the particle's at that instant.
        inherit_size: bool = "false";
        /// Moves them with the particle, for as long as that lives.
        follow: bool = "false";
    }
}

impl SubEmitter {
    pub fn inherits_looks(&self) -> bool {
        self.inherit_color || self.inherit_size
    }

    /// Whether it takes more from its parent than one event.
    pub fn passes_on(&self) -> bool {
        self.trigger == Trigger::Alive || self.follow || self.inherits_looks()
    }

    /// The events that each parent keeps for it, if that has so many children.
    pub fn event_slots(&self, births: u32) -> u32 {
        let events = if self.trigger == Trigger::Alive {
            births
        } else {
            1
        };
        let each = 1 + u32::from(self.inherits_looks());
        (events * each + u32::from(self.follow)).max(1)
    }
}
