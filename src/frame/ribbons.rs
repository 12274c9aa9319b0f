//! Lines and trails, as pieces of ribbon.

use std::f64::consts::TAU;

use glam::{Vec2, Vec3, Vec4};

use crate::{
    scene::{
        Line, NodeKind, Trail,
        footprint::{TRAIL_RATE, line_quads, trail_quads, wave_chord},
    },
    value::{Quad, QuadKind, mean_scale},
    world::{Instance, Lens, Projected, World, jump_between},
};

#[derive(Clone, Copy)]
struct Knot {
    pixel: Vec2,
    depth: f32,
    half_width: f32,
    alpha: f32,
}

/// `None` breaks the ribbon.
fn knot(lens: &Lens, point: Vec3, width: f32, alpha: f32) -> Option<Knot> {
    let Projected {
        pixel,
        depth,
        shrink,
    } = lens.project(point)?;
    pixel.is_finite().then_some(Knot {
        pixel,
        depth,
        half_width: width * lens.scale * shrink / 2.0,
        alpha,
    })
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

pub fn line(world: &World, index: usize, line: &Line, lens: &Lens, quads: &mut Vec<Quad>) {
    let instance = &world.instances[index];
    let scale = mean_scale(&instance.pose);
    let clock = instance.clock;
    let mut points = line
        .points
        .iter()
        .map(|point| point.xyz(instance.clock))
        .collect::<Vec<_>>();
    if let Some(wave) = line.wave.as_ref().filter(|_| points.len() > 1) {
        let amplitude = wave.amplitude.at(clock);
        let wavelength = wave.wavelength.at(clock);
        let phase = f64::from(wave.phase.at(clock)) / 360.0 - wave.speed.cycles(clock).fract();
        let length: f32 = points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        let chord = wave_chord(
            length,
            wavelength,
            amplitude.abs() * scale * lens.focus_scale,
        );
        let mut waved = Vec::new();
        let mut reached = 0.0;
        for pair in points.windows(2) {
            let span = pair[0].distance(pair[1]);
            let left = (pair[1] - pair[0])
                .truncate()
                .normalize_or_zero()
                .perp()
                .extend(0.0);
            let pieces = (span / chord).ceil().max(1.0);
            waved.extend((0..=pieces as u32).map(|piece| {
                let share = piece as f32 / pieces;
                pair[0].lerp(pair[1], share)
                    + left
                        * amplitude
                        * (TAU * (f64::from((reached + span * share) / wavelength) + phase)).sin()
                            as f32
            }));
            reached += span;
        }
        points = waved;
    }
    let width = line.width.at(clock) * scale;
    pieces(
        points
            .into_iter()
            .map(|point| knot(lens, instance.pose.transform_point3(point), width, 1.0)),
        line.color.at(clock),
        quads,
    );
}

pub fn trail(world: &World, index: usize, trail: &Trail, lens: &Lens, quads: &mut Vec<Quad>) {
    let instance = &world.instances[index];
    let now = world.now;
    let seconds = f64::from(trail.seconds.at(instance.clock));
    let width = trail.width.at(instance.clock) * mean_scale(&instance.pose);
    let Some(longest) = reach_back(instance, trail) else {
        return;
    };
    // Knots stay on a grid of the clock, so that the ribbon does not crawl as it slides.
    let newest = (instance.clock.time * TRAIL_RATE).rem_euclid(1.0) / TRAIL_RATE;
    let between = (0..)
        .map(|step| newest + f64::from(step) / TRAIL_RATE)
        .take_while(|&age| age < longest);
    let position = |age: f64| Vec3::from(world.pose_at(index, now.after(-age)).translation);
    let mut knots = Vec::new();
    let mut before = (0.0, position(0.0));
    for age in [0.0].into_iter().chain(between).chain([longest]) {
        let there = position(age);
        let left = 1.0 - (age / seconds) as f32;
        if jump_between([before.1, there], |share| {
            position(before.0 + (age - before.0) * share)
        })
        .is_some()
        {
            knots.push(None);
        }
        knots.push(knot(lens, there, width * left, left));
        before = (age, there);
    }
    pieces(
        knots.into_iter().rev(),
        trail.color.at(instance.clock),
        quads,
    );
}

/// Lays quads out as `ribbon` in `shaders/draw/quad.wgsl` does for particles.
fn pieces(knots: impl Iterator<Item = Option<Knot>>, color: Vec4, quads: &mut Vec<Quad>) {
    let mut knots: Vec<_> = knots.collect();
    knots.dedup_by(|b, a| {
        a.zip(*b)
            .is_some_and(|(a, b)| a.pixel.distance(b.pixel) < 0.05)
    });
    let last = knots.len().saturating_sub(1);
    let is_closed = last > 2
        && knots[0]
            .zip(knots[last])
            .is_some_and(|(a, b)| a.pixel.distance(b.pixel) < 0.05);
    let direction = |piece: Option<usize>| {
        piece.and_then(|piece| {
            Some((knots.get(piece + 1)?.as_ref()?.pixel - knots[piece]?.pixel).normalize())
        })
    };
    for piece in 0..last {
        let (Some(a), Some(b), Some(along)) =
            (knots[piece], knots[piece + 1], direction(Some(piece)))
        else {
            continue;
        };
        let neighbours = [
            piece.checked_sub(1).or(is_closed.then(|| last - 1)),
            Some(if is_closed {
                (piece + 1) % last
            } else {
                piece + 1
            }),
        ];
        let mitres = neighbours.map(|other| {
            direction(other)
                .map(|other| other + along)
                .filter(|sum| sum.length() > 0.1)
                .map_or(Vec2::ZERO, Vec2::normalize)
        });
        let widest = a.half_width.max(b.half_width).max(0.5);
        quads.push(Quad {
            center: a.pixel.midpoint(b.pixel),
            depth: a.depth,
            bits: QuadKind::Ribbon as u32,
            axes: Vec4::from((
                along * (a.pixel.distance(b.pixel) / 2.0 + widest),
                along.perp() * widest,
            )),
            color,
            a: Vec4::from((mitres[0], mitres[1])),
            b: Vec4::new(a.half_width, b.half_width, a.alpha, b.alpha),
        });
    }
}
