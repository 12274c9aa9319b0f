//! An emitter's fields at one instant, as the shaders take them.

use glam::{Vec2, Vec4};

use super::layout::{self, Birth, Job, List, OwnForces, Ring};
use crate::{
    effect::wgsl,
    scene::{BuiltIn, Emitter, Filter, Node, ParticleSpace, ParticleTexture, Scene, Texture},
    value::{Clock, Components, QuadKind, quad_bits},
    world::Instance,
};

const NOISE_PERIOD: f64 = wgsl::NOISE_PERIOD as f64;

pub struct EmitterValues {
    /// With the places of its lists counted from the first of `lists`.
    pub job: Job,
    pub lists: Vec<Vec4>,
    pub birth: Birth,
    pub forces: OwnForces,
    pub kind: QuadKind,
}

/// The kind of quad that shows an emitter's particles.
pub fn quad_kind(scene: &Scene, node: &Node, emitter: &Emitter) -> QuadKind {
    let is_nearest = emitter.filter == Filter::Nearest || scene.settings.pixel_art;
    if node.texture().is_some() && is_nearest {
        return QuadKind::Picture;
    }
    let is_oblong = emitter.stretch.largest_magnitude() > 0.0
        || emitter.aspect[..2]
            .iter()
            .any(|end| end.bounds() != Vec2::ONE);
    match emitter.texture {
        _ if node.picture().is_some() && is_oblong => QuadKind::Squeezed,
        _ if node.picture().is_some() => QuadKind::Mipped,
        ParticleTexture::BuiltIn(BuiltIn::Disc) => QuadKind::Disc,
        ParticleTexture::BuiltIn(BuiltIn::Square) => QuadKind::Square,
        ParticleTexture::BuiltIn(BuiltIn::Ring) => QuadKind::Ring,
        ParticleTexture::BuiltIn(BuiltIn::Star) => QuadKind::Star,
        _ => QuadKind::Soft,
    }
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
                size_easing: emitter.size_easing as u32,
                color_easing: emitter.color_easing as u32,
                quad_bits: quad_bits(kind, emitter.blend, kind == QuadKind::Picture),
                sheet_columns: 1,
                sheet_frames: 1,
                cell_size: Vec2::ONE,
                ring: Ring::UNUSED,
                ..Job::default()
            },
            lists: Vec::new(),
            birth: birth(emitter, clock),
            forces: own_forces(emitter, clock, 0.0),
            kind,
        };
        values.add_motion(emitter, clock);
        values.add_lists(emitter, clock);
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
            job.trail_width = trail.width.at(clock);
            job.trail_distance = trail.min_distance;
        }
    }

    fn add_lists(&mut self, emitter: &Emitter, clock: Clock) {
        let colors = emitter.color_gradient.0.iter();
        self.job.gradient = self.add_stops(colors.map(|(place, color)| (*place, color.at(clock))));
        let sizes = emitter.size_curve.0.iter();
        let sizes = sizes.map(|(place, factor)| (*place, Vec4::splat(factor.at(clock))));
        self.job.curve = self.add_stops(sizes);
        self.job.tints = List {
            first: self.lists.len() as u32,
            count: emitter.tints.len() as u32,
        };
        self.lists
            .extend(emitter.tints.iter().map(|tint| tint.at(clock)));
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
        let frames = playback.beginnings.iter().enumerate();
        let stops = frames.map(|(frame, &time)| (time as f32, Vec4::splat(frame as f32)));
        self.job.beginnings = self.add_stops(stops);
    }

    /// Returns where the list begins, and how many stops it has.
    fn add_stops(&mut self, stops: impl ExactSizeIterator<Item = (f32, Vec4)>) -> List {
        let list = List {
            first: self.lists.len() as u32,
            count: stops.len() as u32,
        };
        for (place, value) in stops {
            self.lists.extend([Vec4::splat(place), value]);
        }
        list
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
