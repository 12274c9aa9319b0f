//! An emitter's fields as its job and its births hold them.

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec4};

use super::{
    births::{Births, Grid},
    forces,
    layout::{self, Birth, BirthSpan, Job, Tables},
    profile::Profile,
    reach::MotionBounds,
};
use crate::{
    scene::{BuiltIn, Emitter, Filter, Node, ParticleSpace, ParticleTexture, Scene},
    value::{Clock, Lanes, QuadKind, hash, quad_bits},
    world::{Instance, Lens, World},
};

/// An emitter's fields at one instant, as the shaders take them.
pub struct EmitterValues {
    /// With the places of its lists counted from the first of `lists`.
    job: Job,
    lists: Vec<Vec4>,
    birth: Birth,
    pub forces: [Vec4; 3],
    pub kind: QuadKind,
}

/// The emitter that is being written to the tables.
pub struct EmitterContext<'a> {
    pub world: &'a World<'a>,
    pub index: usize,
    pub instance: &'a Instance<'a>,
    pub emitter: &'a Emitter,
    pub profile: &'a Profile,
    pub values: &'a EmitterValues,
    pub grid: &'a Grid,
}

fn birth(emitter: &Emitter, clock: Clock) -> Birth {
    let pair = |a: &Lanes, b: &Lanes| Vec4::from((a.xy(clock), b.xy(clock)));
    let start_color = emitter.start_color.at(clock);
    let mut shape = Vec4::ZERO;
    emitter
        .shape
        .dimensions()
        .iter()
        .enumerate()
        .for_each(|(lane, size)| shape[lane] = size.at(clock));
    Birth {
        lifetime_and_speed: pair(&emitter.lifetime, &emitter.speed),
        angle_and_turn: pair(
            emitter.angle.as_ref().unwrap_or(&emitter.turn),
            &emitter.turn,
        ),
        sizes: pair(
            &emitter.start_size,
            emitter.end_size.as_ref().unwrap_or(&emitter.start_size),
        ),
        rotation_and_spin: pair(&emitter.start_rotation, &emitter.angular_velocity),
        start_color,
        end_color: emitter
            .end_color
            .as_ref()
            .map_or(start_color.with_w(0.0), |color| color.at(clock)),
        shape,
        aspect: emitter.aspect.at(clock),
    }
}

/// The kind of quad that shows an emitter's particles.
pub fn quad_kind(scene: &Scene, node: &Node, emitter: &Emitter) -> QuadKind {
    let is_nearest = emitter.filter == Filter::Nearest || scene.settings.pixel_art;
    if node.texture().is_some() && is_nearest {
        return QuadKind::Picture;
    }
    match emitter.texture {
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
        let picture = instance.node.picture();
        let mut lists = Vec::new();
        let mut list = |lanes: &mut dyn Iterator<Item = Vec4>, each: usize| {
            let first = lists.len();
            lists.extend(lanes);
            UVec2::new(first as u32, ((lists.len() - first) / each) as u32)
        };
        let playback = instance
            .node
            .texture()
            .and_then(|texture| texture.playback.as_ref());
        let beginnings = playback.iter().flat_map(|playback| &playback.beginnings);
        let columns = picture.map_or(1, |picture| picture.cells.x);
        let floor = emitter
            .floor
            .as_ref()
            .filter(|_| emitter.space == ParticleSpace::World);
        let flags = [
            (layout::AIMED, emitter.angle.is_some()),
            (layout::HAS_FLOOR, floor.is_some()),
            (
                layout::SHEET_LOOPS,
                playback.is_some_and(|playback| playback.looping),
            ),
            (layout::SOLID_NOISE, emitter.shape.is_solid()),
        ];
        let job = Job {
            opacity: 1.0,
            stretch: emitter.stretch.at(clock),
            flags: flags
                .iter()
                .filter(|(_, set)| *set)
                .map(|(flag, _)| flag)
                .sum(),
            shape: emitter.shape.shape_kind() as u32,
            size_easing: emitter.size_easing as u32,
            color_easing: emitter.color_easing as u32,
            quad_bits: quad_bits(kind, emitter.blend, kind == QuadKind::Picture),
            gradient: list(
                &mut emitter
                    .color_gradient
                    .0
                    .iter()
                    .flat_map(|(place, color)| [Vec4::splat(*place), color.at(clock)]),
                2,
            ),
            curve: list(
                &mut emitter
                    .size_curve
                    .0
                    .iter()
                    .flat_map(|(place, factor)| [*place, factor.at(clock)].map(Vec4::splat)),
                2,
            ),
            tints: list(&mut emitter.tints.iter().map(|tint| tint.at(clock)), 1),
            beginnings: list(
                &mut beginnings
                    .enumerate()
                    .flat_map(|(frame, &time)| [time as f32, frame as f32].map(Vec4::splat)),
                2,
            ),
            sheet: playback.map_or(Vec4::new(1.0, 0.0, 1.0, 0.0), |playback| {
                Vec4::new(
                    columns as f32,
                    playback.first_cell as f32,
                    playback.frames as f32,
                    playback.fps as f32,
                )
            }),
            start_frames: playback.map_or(Vec2::ZERO, |playback| playback.start_frames.as_vec2()),
            cell_offset: instance
                .node
                .texture()
                .map_or(Vec2::ZERO, |texture| texture.offset),
            cell_size: picture.map_or(Vec2::ONE, |picture| picture.cell_size().as_vec2()),
            floor: floor.map_or_else(Default::default, |floor| {
                [floor.bounce, floor.friction, floor.lifetime_loss].into()
            }),
            octaves: emitter.noise().map_or(0, |noise| noise.octaves),
            trail_points: emitter.trail.as_ref().map_or(0, |trail| trail.points),
            trail_width: emitter
                .trail
                .as_ref()
                .map_or(0.0, |trail| trail.width.at(clock)),
            trail_distance: emitter
                .trail
                .as_ref()
                .map_or(0.0, |trail| trail.min_distance),
            ring: UVec2::Y,
            ..Job::default()
        };
        Self {
            job,
            lists,
            birth: birth(emitter, clock),
            forces: forces::own(emitter, clock, 0.0),
            kind,
        }
    }
}

/// Starts the emitter's job. `pose` takes its particles to the world.
pub fn describe(
    &EmitterContext {
        instance,
        values,
        grid,
        ..
    }: &EmitterContext,
    lens: &Lens,
    pose: &Affine3A,
    tables: &mut Tables,
) -> Job {
    let lists = UVec2::X * tables.push(values.lists.iter().copied());
    let [x, y] = [pose.matrix3.x_axis, pose.matrix3.y_axis];
    let own = &values.job;
    Job {
        pixel_from_particle: lens.pixel_from_world * Mat4::from(*pose),
        size_scale: lens.scale * (x.length() + y.length()) / 2.0,
        roll: lens.roll + x.y.atan2(x.x).to_degrees(),
        now: (grid.now + grid.turned).rem_euclid(1 << layout::STEP_BITS) as u32,
        fraction: grid.fraction as f32,
        step_seconds: grid.step_seconds as f32,
        flags: own.flags
            | if lens.is_perspective {
                layout::SOLID_NOISE
            } else {
                0
            },
        gradient: own.gradient + lists,
        curve: own.curve + lists,
        tints: own.tints + lists,
        beginnings: own.beginnings + lists,
        noise_seed: hash::mix(instance.clock.seed, 2) as u32,
        ..*own
    }
}

/// Writes a stream's own births. `Local` ones are born about the origin. Returns where they happen.
pub fn write_spans(
    context: &EmitterContext,
    births: &[Births],
    job: &mut Job,
    tables: &mut Tables,
) -> MotionBounds {
    let &EmitterContext {
        instance,
        emitter,
        profile,
        values,
        grid,
        ..
    } = context;
    let is_local = emitter.space == ParticleSpace::Local;
    let mut reach = MotionBounds::NONE;
    let still_pose = if is_local {
        Affine3A::IDENTITY
    } else {
        instance.pose
    };
    let still = (tables.push_pose(&still_pose), tables.births.len() as u32);
    tables.push_pose(&still_pose);
    tables.births.push(values.birth);
    reach.include(&still_pose);
    job.first_span = tables.spans.len() as u32;
    job.spans = births.len() as u32;
    for births in births {
        let number = births.numbers.start;
        let anchor = births.anchor;
        let ago = (grid.now - births.step) as i32;
        let offset = births.offset as f32;
        let spacing = births.spacing.min(1e9) as f32;
        let mut span = BirthSpan {
            first: job.count,
            seed: births.seed,
            number,
            anchor,
            ago,
            offset,
            spacing,
            pose: still.0,
            birth: still.1,
            ..BirthSpan::default()
        };
        if let Some(segment) = &births.segment {
            let [begin, end] = segment.fractions;
            [span.share, span.share_spacing] = [births.offset - begin, births.spacing]
                .map(|steps| (steps / (end - begin).max(1e-9)).min(1e9) as f32);
            if !is_local && instance.moves {
                span.pose = tables.push_pose(&segment.poses[0]);
                tables.push_pose(&segment.poses[1]);
                segment.poses.iter().for_each(|pose| reach.include(pose));
            }
            if profile.births_vary {
                span.birth = tables.births.len() as u32;
                span.next_birth = 1;
                // Just inside its ends, so that a key's `Step` on the grid is not smeared over the
                // step before.
                let inside = [begin, (end - 1e-5).max(begin)];
                tables.births.extend(inside.map(|fraction| {
                    birth(
                        emitter,
                        instance.clock_at(grid.moment(births.step, fraction)),
                    )
                }));
            }
        }
        job.count += births.numbers.len() as u32;
        tables.spans.push(span);
    }
    reach
}

/// Writes the emitter's pose and values at the end of each of the last `steps` steps, newest first.
pub fn write_samples(
    context: &EmitterContext,
    steps: i64,
    job: &mut Job,
    tables: &mut Tables,
) -> MotionBounds {
    let &EmitterContext {
        world,
        index,
        instance,
        emitter,
        profile,
        values,
        grid,
    } = context;
    let mut reach = MotionBounds::NONE;
    job.poses = tables.next_lane();
    job.births = tables.births.len() as u32;
    job.samples_last = steps as u32;
    for ago in 0..=steps + 1 {
        let moment = grid.moment(grid.now - ago + 1, 0.0);
        let pose = world.pose_at(index, moment);
        reach.include(&pose);
        tables.push_pose(&pose);
        tables.births.push(if profile.births_vary {
            birth(emitter, instance.clock_at(moment))
        } else {
            values.birth
        });
    }
    reach
}
