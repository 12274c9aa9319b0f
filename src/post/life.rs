//! An effect at one instant: whether it runs, how strongly, and with what values.

use glam::{Vec3, Vec4};

use crate::{
    effect::{Inputs, ParamType},
    limits,
    scene::{Argument, Effect, Layer, Material},
    value::{Clock, Time, as_written, snap_period},
    world::{Cue, TimedCue, World},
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
    pub clock: Clock,
    /// As written or faded live, and the share of it that its life's own fades leave.
    pub level: f32,
    pub envelope: f32,
    /// Its region's.
    pub weight: f32,
    pub mask: Option<Mask>,
    /// Its parameters, in the host's own units.
    pub params: Vec<Vec4>,
    /// Where each of its arguments comes from, which `merge` may change.
    pub sources: Vec<&'a Argument>,
    /// The point of a live trigger.
    pub triggered_at: Option<Vec3>,
    /// Whether it is between a beginning and an end.
    is_alive: bool,
}

impl<'a> Running<'a> {
    pub fn new(world: &World, owner: usize, effect: &'a Effect) -> Self {
        let instance = &world.instances[owner];
        let life = &effect.life;
        let now = world.now.real;
        let track = world
            .events
            .effects
            .get(&(instance.node.id, effect.id))
            .filter(|_| instance.hears_events);
        let loop_seconds = instance.clock.loop_seconds;
        let every = Some(life.every)
            .filter(|&every| every > 0.0)
            .map(|every| snap_period(every, loop_seconds));
        let within_period = |since: f64, period: Option<f64>| {
            period
                .map_or(since, |period| (since + 1e-9).rem_euclid(period) - 1e-9)
                .max(0.0)
        };
        let elapsed = instance.clock.time - life.start;
        let mut since = (life.play_on_start && (elapsed >= -1e-9 || loop_seconds.is_some()))
            .then(|| within_period(elapsed, every.or(loop_seconds)));
        let mut clock = instance.clock;
        let mut triggered_at = None;
        match track.and_then(|track| track.cues_until(now).last()) {
            Some(TimedCue {
                cue: Cue::Stop | Cue::Reset,
                ..
            }) => since = None,
            Some(&TimedCue { time, cue, .. })
                if since.is_none_or(|since| every.is_none() || now - time <= since) =>
            {
                since = Some(within_period(
                    Time::from_seconds(now - time).seconds(),
                    every.filter(|_| !life.play_on_start),
                ));
                clock.loop_seconds = None;
                triggered_at = if let Cue::Trigger(at) = cue { at } else { None };
            }
            _ => {}
        }
        clock.time = since.unwrap_or(0.0);
        let params = parameters(&effect.material, clock);
        let lasts = effect.material.shader.header.lasts.as_ref().map(|lasts| {
            as_written(lasts.value(Inputs {
                params: &params,
                ..Inputs::default()
            }))
        });
        let end = Some(life.ttl)
            .filter(|&ttl| ttl > 0.0)
            .or(every)
            .unwrap_or(f64::INFINITY);
        let ramp = |time: f64, length: f64| {
            if length > 0.0 {
                (time / length).clamp(0.0, 1.0) as f32
            } else {
                1.0
            }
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
            sources: effect.material.arguments.iter().collect(),
            triggered_at,
            is_alive: since.is_some_and(|since| since < end.min(lasts.unwrap_or(end))),
        }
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
        formula.is_some_and(|formula| {
            formula.value(Inputs {
                params: &self.params,
                ..Inputs::default()
            }) != 0.0
        })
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

    /// Blends in the values that a later effect of the same kind and key writes.
    pub fn merge(&mut self, other: &Self) {
        let presence = |running: &Self| {
            if running.is_alive {
                running.weight * running.envelope
            } else {
                0.0
            }
        };
        let own = presence(self);
        let added = presence(other);
        let total = own * (1.0 - added) + added;
        if added == 0.0 {
            return;
        }
        let share = added / total;
        let material = &other.effect.material;
        for (index, param) in material.shader.header.params.values().enumerate() {
            let slots = param.slot..param.slot + param.slots();
            let blends = matches!(
                param.kind,
                ParamType::Float | ParamType::Vec2 | ParamType::Color
            );
            // With nothing of its own present, it shows the other's defaults too.
            let share = if material.written[index] {
                share
            } else {
                (1.0 - own) * share
            };
            for slot in slots.filter(|_| blends || share >= 0.5) {
                self.params[slot] =
                    self.params[slot].lerp(other.params[slot], if blends { share } else { 1.0 });
            }
            if share >= 0.5 {
                self.sources[index] = other.sources[index];
            }
        }
        let level_share = if other.effect.writes_intensity || other.level != 1.0 {
            share
        } else {
            (1.0 - own) * share
        };
        self.level += (other.level - self.level) * level_share;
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

/// A whole number as the two halves that `fxrun_whole` joins.
pub(super) fn halves(whole: u32) -> [f32; 2] {
    [(whole >> 16) as f32, (whole & 0xffff) as f32]
}

/// The slots that a shader's `params` is read from, before lengths are scaled.
pub(super) fn parameters(material: &Material, clock: Clock) -> Vec<Vec4> {
    let header = &material.shader.header;
    let mut slots = vec![Vec4::ZERO; header.slots()];
    let whole = |number: f64| {
        let [high, low] = halves(number.rem_euclid(4_294_967_296.0) as u32);
        Vec4::new(number as f32, high, low, 0.0)
    };
    for (param, argument) in header.params.values().zip(&material.arguments) {
        match argument {
            Argument::Absent | Argument::Picture(_) => {}
            Argument::Whole(number) => slots[param.slot] = whole(*number),
            Argument::Numbers(components) if param.kind == ParamType::Int => {
                let first = param.min.map_or(0.0, f64::from);
                let step = param.step.map_or(1.0, f64::from);
                slots[param.slot] = whole(
                    first + ((f64::from(components.0[0].at(clock)) - first) / step).floor() * step,
                );
            }
            Argument::Numbers(components) if param.integrate => {
                slots[param.slot] = components
                    .at(clock)
                    .with_w(components.0[0].cycles(clock).rem_euclid(1.0) as f32)
            }
            Argument::Numbers(components) => slots[param.slot] = components.at(clock),
            Argument::Stops(stops) => {
                slots[param.slot].x = stops.len() as f32;
                for (pair, (number, color)) in slots[param.slot + 1..][..2 * limits::EFFECT_STOPS]
                    .chunks_mut(2)
                    .zip(stops)
                {
                    pair.copy_from_slice(&[Vec4::X * number.at(clock), color.at(clock)]);
                }
            }
        }
    }
    slots
}
