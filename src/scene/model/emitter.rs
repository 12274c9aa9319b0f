//! `Emitter` nodes.

use super::{
    behavior::Behavior,
    drawn::Filter,
    emitter_shape::EmitterShape,
    material::Material,
    model_source::LoadedModel,
    motion_fields::{Floor, Orbit, Seek, Turbulence},
    sheet::Sheet,
    sub_emitter::SubEmitter,
    surface::LoadedSurface,
    texture_source::{PlainTexture, TextureChoices, TextureSource},
};
use crate::{
    limits,
    scene::{
        decode::{
            choice::keywords,
            numeric::{Color, Range, Size, Vector},
        },
        record::{Rule, record},
    },
    value::{Anim, Blend, Components, Easing, Stops, as_written},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParticleSpace {
    World,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParticleResolution {
    Full,
    Half,
    Quarter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    Uniform,
    Centred,
    Even,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Newest {
    Front,
    Back,
}

keywords! {
    Distribution: Uniform, Centred, Even;
    Newest: Front, Back;
    ParticleSpace: World, Local;
    ParticleResolution: Full, Half, Quarter;
}

/// Keeps a quotient that is whole but for rounding from being rounded up.
const ROUNDING: f64 = 1e-9;
const COUNT: Rule = Rule::between(0.0, limits::PARTICLES as f32);
const RATE: Rule = Rule::between(0.0, 1e9);

record! {
    /// Particles. What describes a birth is read at that instant, and turns and scales with the
    /// node; forces are read as time goes.
    Emitter {
        /// Births a second. Unless written: 10, or 0 where `burst_count` or `rate_over_distance` is
        /// written.
        rate: Option<Anim> = "" where RATE;
        /// Births for each unit that the emitter travels.
        rate_over_distance: Anim = "0" where RATE;
        /// Births in each burst.
        burst_count: Option<u32> = "" where COUNT;
        /// Seconds between bursts within a cycle; 0 gives one a cycle. Unless written: 1, or 0 if
        /// not `looping`.
        burst_interval: Option<f64> = "" where Rule::SECONDS;
        /// Seconds in a cycle.
        duration: f64 = "5" where Rule { min: 1e-6, ..Rule::SECONDS };
        /// Whether the cycle repeats.
        looping: bool = "true";
        /// Starts as if it had always run.
        prewarm: bool = "false";
        /// A hard cap on the living: a new birth replaces the oldest, which fires no `Death`. As
        /// many as needed unless written.
        max_particles: Option<u32> = "" where Rule { min: 1.0, ..COUNT };
        /// Seconds that a particle lives.
        lifetime: Range = "5" where Rule::between(0.0, limits::LIFETIME).at_birth().lasting();
        /// Where particles are born, and which way they fly.
        shape: EmitterShape = "Cone";
        /// `Uniform` fills the shape by area, and `Centred` by radius. `Even` spaces a burst evenly in
        /// angle, or along a `Path`.
        distribution: Distribution = "Uniform";
        /// Units a second at birth.
        speed: Range = "500" where Rule::ANY.at_birth();
        /// The arc of launch directions in degrees (0 is +x, 90 is +y). The shape's own unless
        /// written.
        angle: Option<Range> = "" where Rule::ANY.at_birth();
        /// Degrees added to the launch direction: 90 is tangent, 180 inward.
        turn: Range = "0" where Rule::ANY.at_birth();
        /// The share of the emitter's own velocity that is added at birth.
        inherit_velocity: Anim = "0" where Rule::ANY.at_birth();
        /// Multiplies the launch velocity as time goes.
        speed_scale: Anim = "1" where Rule::ANY.as_it_moves();
        /// Degrees by which the launch velocity is turned as time goes.
        steer: Anim = "0" where Rule::ANY.as_it_moves();
        /// Acceleration: dv/dt = gravity − damping·v.
        gravity: Vector = "(0, 0)" where Rule::ANY.as_it_moves();
        /// The rate at which speed is lost.
        damping: Anim = "0" where Rule::between(0.0, 1e6).as_it_moves();
        /// Speed that is lost each second, down to 0.
        deceleration: Anim = "0" where Rule::NOT_NEGATIVE.as_it_moves();
        /// The speed that no force takes a particle beyond. No limit unless written.
        max_speed: Option<Anim> = "" where Rule::NOT_NEGATIVE.as_it_moves();
        /// A velocity that is added, and is not damped.
        drift: Vector = "(0, 0)" where Rule::ANY.as_it_moves();
        /// Away from where the emitter was at the birth.
        radial_acceleration: Anim = "0" where Rule::ANY.as_it_moves();
        /// Counter-clockwise about that place.
        tangential_acceleration: Anim = "0" where Rule::ANY.as_it_moves();
        /// Carries particles round the emitter. None unless written.
        orbit: Option<Orbit> = "";
        /// Brings particles to a node. None unless written.
        seek: Option<Seek> = "";
        /// A swirling flow added to the motion. Off unless written.
        noise: Option<Turbulence> = "";
        /// The diameter at birth.
        start_size: Range = "100" where Rule::NOT_NEGATIVE.at_birth();
        /// The diameter at death. Each particle's start size unless written.
        end_size: Option<Range> = "" where Rule::NOT_NEGATIVE.at_birth();
        /// How the size goes from start to end.
        size_easing: Easing = "Linear";
        /// Multiplies the start size over life, instead of `end_size`.
        size_curve: Stops<Anim> = "[]" where Rule::NOT_NEGATIVE;
        /// Multiplies the width and the height.
        size_scale: Size = "1" where Rule::NOT_NEGATIVE.as_it_is_drawn();
        /// The colour at birth.
        start_color: Color = "\"white\"" where Rule::ANY.at_birth();
        /// The colour at death. Unless written: the start colour with alpha 0, or as it is if
        /// `Opaque`.
        end_color: Option<Color> = "" where Rule::ANY.at_birth();
        /// How the colour goes from start to end. `Step` holds each colour of a gradient until the next.
        color_easing: Easing = "Linear";
        /// Colours over life, instead of the start and end colours.
        color_gradient: Stops<Color> = "[]";
        /// Each particle is multiplied by one of these.
        tints: Vec<Color> = "[]";
        /// Multiplies the colour.
        color: Color = "\"white\"" where Rule::ANY.as_it_is_drawn();
        /// Degrees at birth.
        start_rotation: Range = "0" where Rule::ANY.at_birth();
        /// Adds its launch direction to each particle's rotation, so that its +x points the way it set out.
        rotate_to_launch: bool = "false";
        /// Degrees a second.
        angular_velocity: Range = "0" where Rule::ANY.at_birth();
        /// Degrees added to the rotation.
        roll: Anim = "0" where Rule::ANY.as_it_is_drawn();
        /// Width over height.
        aspect: Range = "1" where Rule::NOT_NEGATIVE.at_birth();
        /// Aligns a particle with its velocity, and lengthens it by so many seconds of travel.
        stretch: Anim = "0" where Rule::NOT_NEGATIVE.as_it_is_drawn();
        /// A picture file or a built-in texture, or a list of which each particle takes one. A sheet's
        /// `file` may name it instead. `Soft` is a disc of alpha (1 − r)². A `model` has its own unless
        /// this is written.
        texture: Option<TextureChoices> = "Soft";
        /// Plays a texture file as an animation over each particle's age.
        sheet: Option<Sheet> = "";
        /// `Nearest` keeps a texture file's texels square.
        filter: Filter = "Linear";
        /// How particles are laid over what is behind them. The oldest are drawn first, and in 3D
        /// the farthest. With a `model` it is `Opaque` unless written.
        blend: Blend = "Additive";
        /// Whether the newest particles are drawn over the others, or behind them.
        newest: Newest = "Front";
        /// Draws each particle as this model, as for `Mesh`, scaled by its size. None unless written.
        model: Option<LoadedModel> = "";
        /// Degrees a second that a model turns about a random axis, from a random angle. None unless
        /// written.
        tumble: Option<Range> = "";
        /// Draws one strip through the particles in order of birth, as wide as their size. Its u is
        /// their share of life, or with only bursts their share of all.
        ribbon: bool = "false";
        /// Draws it with fewer pixels and enlarges that, which suits large, soft particles.
        resolution: ParticleResolution = "Full";
        /// `Local` particles move with the node, and ignore fields and the floor.
        space: ParticleSpace = "World";
        /// Other emitters to fire from each particle.
        sub_emitters: Vec<SubEmitter> = "[]";
        /// A ribbon behind each particle. None unless written.
        trail: Option<ParticleTrail> = "";
        /// A level plane to bounce on. None unless written.
        floor: Option<Floor> = "";
        /// A WGSL file of your own that places or moves the particles. None unless written.
        behavior: Option<Behavior> = "";
    }

    /// A ribbon in the particle's colour. Its u runs from the head to the tail.
    ParticleTrail as "Trail" {
        /// Its thickness.
        width: Anim = "8" where Rule::NOT_NEGATIVE.as_it_is_drawn();
        /// Multiplies the width from head to tail. If empty, it tapers to 0.
        width_curve: Stops<Anim> = "[]" where Rule::NOT_NEGATIVE;
        /// Points along it.
        points: u32 = "6" where Rule::between(2.0, 64.0);
        /// The least distance between points.
        min_distance: f32 = "6" where Rule::NOT_NEGATIVE;
        /// How far back it reaches, instead of `min_distance`.
        seconds: Option<f32> = "" where Rule::between(1e-3, limits::LIFETIME);
        /// Multiplies the particle's colour. White unless written.
        color: Option<Color> = "";
        /// Multiplies the colour from head to tail. If empty, it fades out.
        color_gradient: Stops<Color> = "[]";
        /// Unless written: the emitter's, or `Normal` where that is `Opaque`.
        blend: Option<Blend> = "";
        /// A picture file or a built-in texture, stretched along it. None unless written.
        texture: Option<PlainTexture> = "";
        /// Its own surface. None unless written.
        surface: Option<LoadedSurface> = "";
        /// Its own material. None unless written.
        material: Option<Material> = "";
    }
}

impl Emitter {
    /// Empty where a model or a sheet brings its own.
    pub fn textures(&self) -> &[TextureSource] {
        self.texture.as_ref().map_or(&[], |choices| &choices.0)
    }

    pub fn trail_blend(&self) -> Blend {
        let written = self.trail.as_ref().and_then(|trail| trail.blend);
        match (written, self.blend) {
            (Some(own), _) => own,
            (None, Blend::Opaque) => Blend::Normal,
            (None, shared) => shared,
        }
    }

    /// Whether, in perspective, its particles or their trails are drawn far to near.
    pub fn needs_sorting(&self) -> bool {
        self.blend.needs_sorting() || (self.trail.is_some() && self.trail_blend().needs_sorting())
    }

    /// The view's pixels along a side of each of its own. What writes depth or refracts has them all.
    pub fn pixel_size(&self) -> u32 {
        match self.resolution {
            _ if self.blend.needs_surface() || self.trail_blend().needs_surface() => 1,
            ParticleResolution::Full => 1,
            ParticleResolution::Half => 2,
            ParticleResolution::Quarter => 4,
        }
    }

    pub fn rate(&self) -> &Anim {
        let has_other_births =
            self.burst_count.is_some() || self.rate_over_distance.largest_magnitude() > 0.0;
        self.rate.as_ref().unwrap_or(if has_other_births {
            &Anim::Fixed(0.0)
        } else {
            &Anim::Fixed(10.0)
        })
    }

    /// Whether it has births by time or by distance.
    pub fn flows(&self) -> bool {
        self.rate().largest_magnitude() > 0.0 || self.rate_over_distance.largest_magnitude() > 0.0
    }

    pub fn burst(&self) -> u32 {
        self.burst_count.unwrap_or(0)
    }

    /// Seconds between bursts within a cycle, if there is more than one.
    pub fn interval(&self) -> Option<f64> {
        self.burst_interval
            .or(self.looping.then_some(1.0))
            .filter(|&interval| interval > 0.0)
    }

    pub fn longest_life(&self) -> f64 {
        as_written(self.lifetime.largest_magnitude())
    }

    pub fn bursts_in_a_cycle(&self) -> f64 {
        let Some(interval) = self.interval() else {
            return 1.0;
        };
        (self.duration / interval - ROUNDING).ceil().max(1.0)
    }

    /// The most bursts that start within any stretch of `seconds`.
    pub fn bursts_within(&self, seconds: f64) -> f64 {
        if self.burst() == 0 {
            return 0.0;
        }
        if !self.looping && !self.prewarm {
            return self.bursts_within_part_of_a_cycle(seconds);
        }
        let in_whole_cycles = (seconds / self.duration).floor() * self.bursts_in_a_cycle();
        let rest = seconds % self.duration;
        if rest == 0.0 {
            return in_whole_cycles;
        }
        in_whole_cycles + self.bursts_within_part_of_a_cycle(rest)
    }

    fn bursts_within_part_of_a_cycle(&self, seconds: f64) -> f64 {
        let Some(interval) = self.interval() else {
            return 1.0;
        };
        let mut bursts = (seconds / interval).ceil();
        // The next cycle's first burst comes early if the intervals do not fill this one.
        if self.duration % interval > ROUNDING {
            bursts += 1.0;
        }
        bursts.min(self.bursts_in_a_cycle())
    }

    /// The most births that its own rate and bursts give within any stretch of `seconds`.
    pub fn births_within(&self, seconds: f64) -> u64 {
        let flowing = if self.looping || self.prewarm {
            seconds
        } else {
            seconds.min(self.duration)
        };
        let highest_rate = as_written(self.rate().largest_magnitude());
        let from_rate = (highest_rate * flowing - ROUNDING).ceil();
        let from_bursts = self.bursts_within(seconds) * f64::from(self.burst());
        (from_rate + from_bursts) as u64
    }

    pub fn capped(&self, births: u64) -> u64 {
        self.max_particles
            .map_or(births, |cap| births.min(cap.into()))
    }

    /// Whether what describes a birth changes with time.
    pub fn births_vary(&self) -> bool {
        let ranges = [
            &self.lifetime,
            &self.speed,
            &self.turn,
            &self.start_size,
            &self.start_rotation,
            &self.angular_velocity,
            &self.aspect,
        ];
        let ranges = ranges
            .into_iter()
            .chain(&self.angle)
            .chain(&self.end_size)
            .map(|range| &range.0);
        let colors = [&self.start_color]
            .into_iter()
            .chain(&self.end_color)
            .map(|color| &color.0);
        ranges.chain(colors).any(Components::varies)
            || self.shape.dimensions().iter().any(|size| size.varies())
    }

    /// Whether it has a `Path`, a `distribution`, or more than a start and an end to its looks.
    pub fn is_styled(&self) -> bool {
        !self.color_gradient.is_empty()
            || !self.size_curve.is_empty()
            || !self.tints.is_empty()
            || self.stretch.largest_magnitude() > 0.0
            || self
                .color
                .iter()
                .chain(&self.size_scale[..2])
                .any(|factor| factor.bounds() != glam::Vec2::ONE)
            || self.roll.largest_magnitude() > 0.0
            || self.rotate_to_launch
            || self.distribution != Distribution::Uniform
            || matches!(self.shape, EmitterShape::Path(_))
            || self.sheet.is_some()
            || self.textures().len() > 1
            || !self.size_easing.is_quadratic()
            || !self.color_easing.is_quadratic()
    }
}

impl ParticleTrail {
    /// Whether it needs nothing that a quad lacks.
    pub fn is_plain(&self) -> bool {
        self.width_curve.is_empty()
            && self.color.is_none()
            && self.color_gradient.is_empty()
            && self.texture.is_none()
            && self.surface.is_none()
            && self.material.is_none()
    }
}
