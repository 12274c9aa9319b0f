//! An emitter's fields at one instant, as the shaders take them.

use glam::{Vec2, Vec4};

use super::layout::{self, Birth, Job, OwnForces, Ring};
use crate::{
    assets::BuiltIn,
    effect::wgsl,
    scene::{Emitter, Facing, Filter, Node, ParticleSpace, Scene, Texture, TextureSource},
    value::{Blend, Clock, Components, Easing, LinearCurve, List, QuadKind, Vec4Table, quad_bits},
    world::Instance,
};

const NOISE_PERIOD: f64 = wgsl::NOISE_PERIOD as f64;

pub struct EmitterValues {
    /// With the places of its lists counted from the first of `lists`.
    pub job: Job,
    pub lists: Vec4Table,
    pub birth: Birth,
    pub forces: OwnForces,
    pub kind: QuadKind,
}

/// The kind of quad that shows an emitter's particles.
pub fn quad_kind(scene: &Scene, node: &Node, emitter: &Emitter) -> QuadKind {
    let is_nearest = emitter.filter == Filter::Nearest || scene.settings.pixel_art;
    let is_in_plane = matches!(node.facing, Facing::Node | Facing::Upright);
    let may_be_oblong = node.particles.may_be_oblong || is_in_plane;
    match emitter.texture.as_ref().and_then(TextureSource::built_in) {
        _ if node.picture().is_some() && is_nearest => QuadKind::Picture,
        _ if node.picture().is_some() && may_be_oblong => QuadKind::Squeezed,
        _ if node.picture().is_some() => QuadKind::Mipped,
        Some(BuiltIn::Disc) => QuadKind::Disc,
        Some(BuiltIn::Square) => QuadKind::Square,
        Some(BuiltIn::Ring) => QuadKind::Ring,
        Some(BuiltIn::Star) => QuadKind::Star,
        _ => QuadKind::Soft,
    }
}

pub fn is_styled(node: &Node, emitter: &Emitter) -> bool {
    emitter.is_styled() || node.facing == Facing::Velocity
}

impl EmitterValues {
    pub fn new(instance: &Instance, emitter: &Emitter) -> Self {
        let clock = instance.clock;
        let kind = quad_kind(instance.scene, instance.node, emitter);
        let mut values = Self {
            job: Job {
                opacity: 1.0,
                stretch: emitter.stretch.at(clock),
                shape: emitter.shape.shape_kind() as u32,
                size_easing: layout::easing_number(emitter.size_easing),
                color_easing: layout::easing_number(emitter.color_easing),
                quad_bits: quad_bits(kind, Blend::Normal, kind == QuadKind::Picture),
                sheet_columns: 1,
                sheet_frames: 1,
                cell_size: Vec2::ONE,
                ring: Ring::UNUSED,
                ..Job::default()
            },
            lists: Vec4Table::default(),
            birth: birth(emitter, clock),
            forces: own_forces(emitter, clock, 0.0),
            kind,
        };
        values.add_motion(emitter, clock);
        values.add_lists(emitter, clock);
        if instance.node.facing == Facing::Velocity {
            values.job.flags |= layout::HEADED;
        }
        if let Some(picture) = instance.node.picture() {
            values.job.cell_size = picture.cell_size().as_vec2();
        }
        if let Some(texture) = instance.node.texture() {
            values.add_sheet(texture);
        }
        values
    }

    fn add_motion(&mut self, emitter: &Emitter, clock: Clock) {
        let job = &mut self.job;
        if emitter.angle.is_some() {
            job.flags |= layout::AIMED;
        }
        if emitter.shape.is_solid() {
            job.flags |= layout::SOLID_NOISE;
        }
        if emitter.ribbon && !emitter.flows() {
            job.flags |= layout::ONLY_BURSTS;
        }
        if let Some(noise) = emitter.noise() {
            job.octaves = noise.octaves;
        }
        if let Some(floor) = &emitter.floor
            && emitter.space == ParticleSpace::World
        {
            job.flags |= layout::HAS_FLOOR;
            job.floor_bounce = floor.bounce;
            job.floor_friction = floor.friction;
            job.floor_lifetime_loss = floor.lifetime_loss;
        }
        if let Some(trail) = &emitter.trail {
            job.trail_points = trail.points;
            job.trail_pieces = (trail.points - 1) as f32;
            job.trail_width = trail.width.at(clock);
            job.trail_distance = trail.min_distance;
        }
    }

    fn add_lists(&mut self, emitter: &Emitter, clock: Clock) {
        let colors = emitter.color_gradient.straightened(|color| color.at(clock));
        self.job.gradient = self.lists.push_curve(&colors);
        self.job.curve = self.lists.push_curve(&emitter.size_curve.at(clock));
        self.job.tints = List {
            first: self
                .lists
                .push(emitter.tints.iter().map(|tint| tint.at(clock))),
            count: emitter.tints.len() as u32,
        };
        self.job.size_easing_stops = self.add_easing(emitter.size_easing);
        self.job.color_easing_stops = self.add_easing(emitter.color_easing);
    }

    fn add_easing(&mut self, easing: Easing) -> List {
        if easing.is_quadratic() {
            return List::default();
        }
        self.lists.push_curve(&LinearCurve::of_easing(easing))
    }

    fn add_sheet(&mut self, texture: &Texture) {
        self.job.cell_offset = texture.offset;
        let Some(playback) = &texture.playback else {
            return;
        };
        if playback.looping {
            self.job.flags |= layout::SHEET_LOOPS;
        }
        self.job.sheet_columns = texture.picture.cells.x;
        self.job.sheet_first_cell = playback.first_cell;
        self.job.sheet_frames = playback.frames;
        self.job.sheet_fps = playback.fps as f32;
        self.job.start_frames = playback.start_frames.as_vec2();
        if playback.over_life {
            self.job.flags |= layout::SHEET_OVER_LIFE;
        }
        if !playback.beginnings.is_empty() {
            let end = f64::from(playback.frames);
            let frames = playback.beginnings.iter().chain([&end]).enumerate();
            let stops = frames.map(|(frame, &time)| (time as f32, Vec4::splat(frame as f32)));
            self.job.beginnings = self.lists.push_curve(&LinearCurve(stops.collect()));
        }
    }
}

pub fn birth(emitter: &Emitter, clock: Clock) -> Birth {
    let two_ranges = |a: &Components, b: &Components| Vec4::from((a.xy(clock), b.xy(clock)));
    let mut shape = Vec4::ZERO;
    for (index, dimension) in emitter.shape.dimensions().into_iter().enumerate() {
        shape[index] = dimension.at(clock);
    }
    let start_color = emitter.start_color.at(clock);
    let end_color = match &emitter.end_color {
        Some(color) => color.at(clock),
        // It would vanish halfway through its life.
        None if emitter.blend == Blend::Opaque => start_color,
        None => start_color.with_w(0.0),
    };
    // Without an `angle` the shader ignores its place.
    let angle = emitter.angle.as_ref().unwrap_or(&emitter.turn);
    let end_size = emitter.end_size.as_ref().unwrap_or(&emitter.start_size);
    Birth {
        lifetime_and_speed: two_ranges(&emitter.lifetime, &emitter.speed),
        angle_and_turn: two_ranges(angle, &emitter.turn),
        sizes: two_ranges(&emitter.start_size, end_size),
        rotation_and_spin: two_ranges(&emitter.start_rotation, &emitter.angular_velocity),
        start_color,
        end_color,
        shape,
        aspect: emitter.aspect.at(clock),
    }
}

/// For the step that begins at `clock`.
pub fn own_forces(emitter: &Emitter, clock: Clock, step_seconds: f64) -> OwnForces {
    // What an animation does is known ahead, so gravity is read in the middle of the step.
    let middle = clock.at(clock.time + step_seconds / 2.0);
    let mut forces = OwnForces {
        gravity: emitter.gravity.xyz(middle),
        damping: emitter.damping.at(middle),
        ..OwnForces::default()
    };
    if let Some(noise) = emitter.noise() {
        forces.noise_strength = noise.strength.at(clock);
        forces.noise_frequency = noise.frequency.at(clock);
        if noise.scroll_speed != 0.0 {
            let time = clock.wrapped();
            forces.scroll_now = within_noise_period(time * noise.scroll_speed);
            if let Some(length) = clock.loop_seconds {
                forces.scroll_before = within_noise_period((time - length) * noise.scroll_speed);
                forces.weight_before = (time / length) as f32;
            }
        }
    }
    if let Some(floor) = &emitter.floor {
        forces.floor_height = floor.y.at(clock);
    }
    forces
}

/// The same place in the noise, near enough to 0 for an `f32` to be precise.
fn within_noise_period(cells: f64) -> f32 {
    let half_period = NOISE_PERIOD / 2.0;
    ((cells + half_period).rem_euclid(NOISE_PERIOD) - half_period) as f32
}
