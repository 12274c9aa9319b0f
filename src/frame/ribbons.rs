//! Lines and trails, as pieces of ribbon.

use std::f64::consts::TAU;

use glam::{FloatExt, Vec2, Vec3, Vec4};

use crate::{
    scene::{
        Line, LineWave, NodeKind, Trail,
        footprint::{TRAIL_RATE, line_quads, trail_quads, wave_chord},
    },
    value::{Clock, Quad, QuadKind, mean_scale},
    world::{Instance, Lens, Projected, World, jump_between},
};

#[derive(Clone, Copy)]
struct Knot {
    pixel: Vec2,
    depth: f32,
    half_width: f32,
    alpha: f32,
}

/// A point of a ribbon in the world.
#[derive(Clone, Copy)]
struct PathPoint {
    position: Vec3,
    width: f32,
    alpha: f32,
}

impl PathPoint {
    /// `None` if it is behind the camera.
    fn knot(self, lens: &Lens) -> Option<Knot> {
        let Projected {
            pixel,
            depth,
            shrink,
        } = lens.project(self.position)?;
        pixel.is_finite().then_some(Knot {
            pixel,
            depth,
            half_width: self.width * lens.scale * shrink / 2.0,
            alpha: self.alpha,
        })
    }

    /// Where the way to a point behind the camera is cut. `None` if this point is behind it too.
    fn knot_towards(self, behind: Self, lens: &Lens) -> Option<Knot> {
        self.knot(lens)?;
        let share = lens.share_in_front(self.position, behind.position);
        let cut = Self {
            position: self.position.lerp(behind.position, share),
            width: self.width.lerp(behind.width, share),
            alpha: self.alpha.lerp(behind.alpha, share),
        };
        cut.knot(lens)
    }
}

/// Takes a path to the canvas, and cuts it where it passes the camera. In both lists, `None` breaks
/// the ribbon.
fn knots(path: &[Option<PathPoint>], lens: &Lens) -> Vec<Option<Knot>> {
    let mut knots = Vec::with_capacity(path.len());
    for (index, &point) in path.iter().enumerate() {
        let Some(point) = point else {
            knots.push(None);
            continue;
        };
        if let Some(knot) = point.knot(lens) {
            knots.push(Some(knot));
            continue;
        }
        // It is behind the camera, so the ribbon ends on its way there and starts again after.
        let previous = path[..index].last().copied().flatten();
        let next = path.get(index + 1).copied().flatten();
        knots.push(previous.and_then(|previous| previous.knot_towards(point, lens)));
        knots.push(None);
        knots.push(next.and_then(|next| next.knot_towards(point, lens)));
    }
    knots
}

/// The most quads that an instance draws, if it is a line or a trail.
pub fn most_quads(world: &World, index: usize, lens: &Lens) -> u64 {
    let instance = &world.instances[index];
    match &instance.node.kind {
        NodeKind::Line(_) | NodeKind::Trail(_)
            if !instance.is_present(world.now) || instance.opacity(world.now) == 0.0 =>
        {
            0
        }
        NodeKind::Line(line) => line_quads(
            line,
            instance.clock,
            mean_scale(&instance.pose) * lens.focus_scale,
        ),
        NodeKind::Trail(trail) => reach_back(instance, trail).map_or(0, trail_quads),
        _ => 0,
    }
}

/// The seconds that a trail shows now, if any.
fn reach_back(instance: &Instance, trail: &Trail) -> Option<f64> {
    let seconds = f64::from(trail.seconds.at(instance.clock));
    let longest = if instance.clock.loop_seconds.is_some() {
        seconds
    } else {
        seconds.min(instance.clock.time)
    };
    (instance.moves && longest > 0.0).then_some(longest)
}

pub fn line(instance: &Instance, line: &Line, lens: &Lens, quads: &mut Vec<Quad>) {
    let clock = instance.clock;
    let scale = mean_scale(&instance.pose);
    let mut points: Vec<Vec3> = line.points.iter().map(|point| point.xyz(clock)).collect();
    if let Some(wave) = &line.wave
        && points.len() > 1
    {
        points = waved(&points, wave, clock, scale, lens);
    }
    let width = line.width.at(clock) * scale;
    let in_world = |point: Vec3| {
        Some(PathPoint {
            position: instance.pose.transform_point3(point),
            width,
            alpha: 1.0,
        })
    };
    let path: Vec<_> = points.into_iter().map(in_world).collect();
    add_pieces(knots(&path, lens), line.color.at(clock), quads);
}

/// Points along a sine wave that follows the path, close enough together to look smooth.
fn waved(path: &[Vec3], wave: &LineWave, clock: Clock, scale: f32, lens: &Lens) -> Vec<Vec3> {
    let amplitude = wave.amplitude.at(clock);
    let wavelength = wave.wavelength.at(clock);
    let phase = f64::from(wave.phase.at(clock)) / 360.0 - wave.speed.cycles(clock).fract();
    let length: f32 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let chord = wave_chord(
        length,
        wavelength,
        amplitude.abs() * scale * lens.focus_scale,
    );

    let mut points = Vec::new();
    let mut travelled = 0.0;
    for &[start, end] in path.array_windows() {
        let span = start.distance(end);
        let left = (end - start)
            .truncate()
            .normalize_or_zero()
            .perp()
            .extend(0.0);
        let pieces = (span / chord).ceil().max(1.0);
        for piece in 0..=pieces as u32 {
            let share = piece as f32 / pieces;
            let cycles = f64::from((travelled + span * share) / wavelength) + phase;
            let swing = (TAU * cycles).sin() as f32;
            points.push(start.lerp(end, share) + left * amplitude * swing);
        }
        travelled += span;
    }
    points
}

pub fn trail(world: &World, index: usize, trail: &Trail, lens: &Lens, quads: &mut Vec<Quad>) {
    let instance = &world.instances[index];
    let Some(oldest) = reach_back(instance, trail) else {
        return;
    };
    let seconds = f64::from(trail.seconds.at(instance.clock));
    let width = trail.width.at(instance.clock) * mean_scale(&instance.pose);
    // Knots stay on a grid of the clock, so that the ribbon does not crawl as it slides.
    let newest = (instance.clock.time * TRAIL_RATE).rem_euclid(1.0) / TRAIL_RATE;
    let on_grid = (0..).map(|step| newest + f64::from(step) / TRAIL_RATE);
    let between = on_grid.take_while(|&age| age < oldest);
    let position_at =
        |age: f64| Vec3::from(world.pose_at(index, world.now.after(-age)).translation);

    let mut path = Vec::new();
    let mut last_age = 0.0;
    let mut last_position = position_at(0.0);
    for age in [0.0].into_iter().chain(between).chain([oldest]) {
        let position = position_at(age);
        let on_the_way = |share: f64| position_at(last_age + (age - last_age) * share);
        if jump_between([last_position, position], on_the_way).is_some() {
            path.push(None);
        }
        let taper = 1.0 - (age / seconds) as f32;
        path.push(Some(PathPoint {
            position,
            width: width * taper,
            alpha: taper,
        }));
        last_age = age;
        last_position = position;
    }
    path.reverse();
    add_pieces(knots(&path, lens), trail.color.at(instance.clock), quads);
}

/// Whether both exist, and lie too close together to give a piece a direction.
fn coincide(a: Option<Knot>, b: Option<Knot>) -> bool {
    const LEAST_PIXELS: f32 = 0.05;
    a.zip(b)
        .is_some_and(|(a, b)| a.pixel.distance(b.pixel) < LEAST_PIXELS)
}

/// Lays quads out as `ribbon` in `shaders/draw/quad.wgsl` does for particles.
fn add_pieces(mut knots: Vec<Option<Knot>>, color: Vec4, quads: &mut Vec<Quad>) {
    knots.dedup_by(|later, earlier| coincide(*earlier, *later));
    let pieces = knots.len().saturating_sub(1);
    let is_closed = pieces > 2 && coincide(knots[0], knots[pieces]);
    let direction = |piece: usize| {
        let start = knots[piece]?;
        let end = (*knots.get(piece + 1)?)?;
        Some((end.pixel - start.pixel).normalize())
    };
    for piece in 0..pieces {
        let (Some(start), Some(end)) = (knots[piece], knots[piece + 1]) else {
            continue;
        };
        let previous = match piece {
            0 if is_closed => direction(pieces - 1),
            0 => None,
            _ => direction(piece - 1),
        };
        let next = direction(if is_closed {
            (piece + 1) % pieces
        } else {
            piece + 1
        });
        let along = (end.pixel - start.pixel).normalize();
        let widest = start.half_width.max(end.half_width).max(0.5);
        let half_length = start.pixel.distance(end.pixel) / 2.0 + widest;
        quads.push(Quad {
            center: start.pixel.midpoint(end.pixel),
            depth: start.depth,
            bits: QuadKind::Ribbon as u32,
            axes: Vec4::from((along * half_length, along.perp() * widest)),
            color,
            a: Vec4::from((mitre(previous, along), mitre(next, along))),
            b: Vec4::new(start.half_width, end.half_width, start.alpha, end.alpha),
        });
    }
}

/// The normal of the line that parts a piece from its neighbour. It is zero where there is no
/// neighbour, or where the ribbon doubles back.
fn mitre(neighbour: Option<Vec2>, along: Vec2) -> Vec2 {
    match neighbour.map(|neighbour| neighbour + along) {
        Some(sum) if sum.length() > 0.1 => sum.normalize(),
        _ => Vec2::ZERO,
    }
}
