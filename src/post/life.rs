//! An effect at one instant: whether it runs, how strongly, and with what values.

use glam::{Vec3, Vec4};

use super::{
    parameters::{Slots, parameters},
    phase::Phase,
};
use crate::{
    effect::{Inputs, ParamType},
    scene::{Argument, Effect, Layer},
    value::{Clock, as_written},
    world::World,
};

/// A region's shape, for a weight at each pixel.
#[derive(Clone, Copy)]
pub struct Mask {
    pub is_sphere: bool,
    pub rows: [Vec4; 4],
}

#[derive(Clone)]
pub struct Running<'a> {
    pub effect: &'a Effect,
    /// The instance that holds it.
    pub owner: usize,
    pub layer: Layer,
    pub priority: f64,
    /// Begins anew with each of its beginnings.
    pub clock: Clock<'a>,
    /// As written or faded live, and the share of it that its life's own fades leave.
    pub level: f32,
    pub envelope: f32,
    /// Its region's.
    pub weight: f32,
    pub mask: Option<Mask>,
    /// Its parameters, in the host's own units.
    pub params: Slots,
    /// The arguments that `merge` has taken from others, each with its place, the latest last.
    taken: Vec<(usize, &'a Argument)>,
    /// The point of a live trigger.
    pub triggered_at: Option<Vec3>,
    /// Whether it is between a beginning and an end.
    is_alive: bool,
}

impl<'a> Running<'a> {
    pub fn new(world: &World<'a>, owner: usize, effect: &'a Effect) -> Self {
        let instance = &world.instances[owner];
        let life = &effect.life;
        let now = instance.own_clock.time_at(world.now);
        let track = instance.events.effects.get(&(instance.node.id, effect.id));
        let is_on = effect
            .switch
            .as_ref()
            .is_none_or(|switch| switch.at(instance.clock) != 0.0);
        let last_cue = track.and_then(|track| track.cues_until(now).last());
        let phase = Phase::new(life, instance.clock, last_cue, now);
        let clock = phase.clock;
        let params = parameters(&effect.material, clock);

        let end = if life.ttl > 0.0 {
            life.ttl
        } else {
            phase.period.unwrap_or(f64::INFINITY)
        };
        let lasts = match &effect.material.shader.header.lasts {
            Some(formula) => as_written(formula.value(of_params(&params))),
            None => end,
        };
        let written = life.intensity.at(clock).clamp(0.0, 1.0);
        Self {
            effect,
            owner,
            layer: effect.layer(),
            priority: life.priority,
            clock,
            level: track.map_or(written, |track| track.faded(written, now)),
            envelope: ramp(clock.time, life.fade_in) * ramp(end - clock.time, life.fade_out),
            weight: 1.0,
            mask: None,
            params,
            taken: Vec::new(),
            triggered_at: phase.triggered_at,
            is_alive: is_on && phase.has_begun && clock.time < end.min(lasts),
        }
    }

    fn source(&self, index: usize) -> &'a Argument {
        let taken = self.taken.iter().rfind(|(place, _)| *place == index);
        taken.map_or(&self.effect.material.arguments[index], |(_, argument)| {
            argument
        })
    }

    /// Where each of its arguments comes from.
    pub fn sources(&self) -> impl Iterator<Item = &'a Argument> {
        (0..self.effect.material.arguments.len()).map(|index| self.source(index))
    }

    pub fn intensity(&self) -> f32 {
        self.level * self.envelope
    }

    /// Whether it is within its life and its region has any weight.
    pub fn runs(&self) -> bool {
        self.is_alive && self.weight > 0.0
    }

    /// Whether it leaves the picture as it is.
    pub fn is_idle(&self) -> bool {
        !self.runs() || (self.intensity() == 0.0 && !self.acts_at_zero())
    }

    fn acts_at_zero(&self) -> bool {
        let formula = self.effect.material.shader.header.runs_at_zero.as_ref();
        formula.is_some_and(|formula| formula.value(of_params(&self.params)) != 0.0)
    }

    /// The intensity that its shader gets, and what its result is cross-faded by. A region's weight
    /// goes into the intensity where it can, so that a warp eases in instead of showing twice.
    pub fn strengths(&self) -> (f32, f32) {
        match self.effect.material.shader.header.fades_itself {
            _ if self.is_idle() => (0.0, 0.0),
            true if self.acts_at_zero() => (self.intensity(), self.weight),
            true => (self.intensity() * self.weight, 1.0),
            false => (self.intensity(), self.intensity() * self.weight),
        }
    }

    /// How much of it there is, before its intensity.
    fn presence(&self) -> f32 {
        if self.is_alive {
            self.weight * self.envelope
        } else {
            0.0
        }
    }

    /// Blends in the values that a later effect of the same kind and key writes.
    pub fn merge(&mut self, other: &Self) {
        let own = self.presence();
        let added = other.presence();
        if added == 0.0 {
            return;
        }
        let total = own * (1.0 - added) + added;
        let written_share = added / total;
        // With nothing of its own present, it shows the other's defaults too.
        let default_share = (1.0 - own) * written_share;
        let share_of = |is_written: bool| {
            if is_written {
                written_share
            } else {
                default_share
            }
        };

        let material = &other.effect.material;
        for (index, param) in material.shader.header.params.values().enumerate() {
            let share = share_of(material.written[index]);
            let slots = param.slot..param.slot + param.slots();
            let blends = matches!(
                param.kind,
                ParamType::Float | ParamType::Vec2 | ParamType::Color
            );
            // What cannot be blended changes over halfway.
            if blends {
                self.params[param.slot] =
                    self.params[param.slot].lerp(other.params[param.slot], share);
            } else if share >= 0.5 {
                self.params[slots.clone()].copy_from_slice(&other.params[slots]);
            }
            if share >= 0.5 {
                self.taken.push((index, other.source(index)));
            }
        }
        let has_own_level = other.effect.writes_intensity || other.level != 1.0;
        self.level += (other.level - self.level) * share_of(has_own_level);
        if own == 0.0 {
            self.clock = other.clock;
            self.owner = other.owner;
            self.triggered_at = other.triggered_at;
        }
        self.weight = total;
        self.envelope = 1.0;
        self.is_alive = true;
    }
}

fn of_params(params: &[Vec4]) -> Inputs<'_> {
    Inputs {
        params,
        ..Inputs::default()
    }
}

/// From 0 to 1 over `length` seconds.
fn ramp(time: f64, length: f64) -> f32 {
    if length > 0.0 {
        (time / length).clamp(0.0, 1.0) as f32
    } else {
        1.0
    }
}
