//! The knots of a `Trail` node.

use glam::{Affine3A, Vec3, Vec4};

use super::knot::Knot;
use crate::{
    scene::{Facing, Trail, footprint::trail_rate},
    value::{Clock, mean_scale},
    world::{Instance, Moment, World, jump_between},
};

/// The seconds that a trail shows, if any.
pub fn reach_back(instance: &Instance, trail: &Trail, clock: Clock) -> Option<f64> {
    let seconds = f64::from(trail.seconds.at(clock));
    let longest = if clock.loop_seconds.is_some() {
        seconds
    } else {
        seconds.min(clock.time)
    };
    (instance.moves && longest > 0.0).then_some(longest)
}

/// Its strips in the world, each from its tail to its head. A jump of the node begins a new one.
pub fn trail_knots(world: &World, index: usize, trail: &Trail, now: Moment) -> Vec<Vec<Knot>> {
    let instance = &world.instances[index];
    let clock = instance.clock_at(now);
    let Some(oldest) = reach_back(instance, trail, clock) else {
        return Vec::new();
    };
    let seconds = f64::from(trail.seconds.at(clock));
    let half_width = trail.width.at(clock) * mean_scale(&world.pose_at(index, now)) / 2.0;
    let blade = trail.blade.as_ref().map(|length| length.at(clock));
    let color = trail.color.at(clock);
    let curve = trail.width_curve.at(clock);
    let gradient = trail.color_gradient.straightened(|color| color.at(clock));

    // Knots stay on a grid of the clock, so that the ribbon does not crawl as it slides.
    let rate = trail_rate(trail);
    let newest = (clock.time * rate).rem_euclid(1.0) / rate;
    let on_grid = (0..).map(|step| newest + f64::from(step) / rate);
    // One that has been stopped runs out.
    let own_time = instance.own_clock.time_at(now);
    let until = instance
        .run
        .filter(|run| run.cut < f64::INFINITY)
        .map_or(f64::NEG_INFINITY, |run| run.until);
    let youngest = (own_time - until).max(0.0);
    let mut ages = vec![youngest];
    ages.extend(on_grid.take_while(|&age| age < oldest));
    // A stop has a knot just before it too, since it may be a jump.
    for &(place, _) in curve.0.iter().chain(&gradient.0) {
        let both = [1.0 - 1e-6, 1.0].map(|share| f64::from(place) * seconds * share);
        ages.extend(both.into_iter().filter(|&age| age < oldest));
    }
    ages.push(oldest);
    ages.retain(|age| (youngest..=oldest).contains(age));
    ages.sort_by(|a, b| b.total_cmp(a));
    ages.dedup();

    let pose_at = |age: f64| world.pose_at(index, instance.own_clock.before(now, age));
    let tip = |pose: &Affine3A| pose.transform_point3(Vec3::Y * blade.unwrap_or(0.0));
    let mut strips = vec![Vec::new()];
    let mut last: Option<(f64, Vec3)> = None;
    for age in ages {
        let pose = pose_at(age);
        if let Some((last_age, last_tip)) = last {
            let on_the_way = |share: f64| tip(&pose_at(last_age + (age - last_age) * share));
            if jump_between([last_tip, tip(&pose)], on_the_way).is_some() {
                strips.push(Vec::new());
            }
        }
        last = Some((age, tip(&pose)));

        let u = (age / seconds) as f32;
        let whole = if blade.is_some() { 1.0 } else { 1.0 - u };
        let width = curve.at(u).map_or(whole, |factor| factor.x);
        let mut knot = Knot {
            position: tip(&pose),
            half_width: half_width * width,
            color: color * gradient.at(u).unwrap_or(Vec4::ONE.with_w(1.0 - u)),
            u,
            side: Vec3::ZERO,
        };
        match (blade, instance.node.facing) {
            // It narrows towards the tip's path, which stays its edge.
            (Some(length), _) => {
                knot.side = Vec3::from(pose.y_axis) * length * width / 2.0;
                knot.position -= knot.side;
            }
            (None, Facing::Upright) => {
                knot.side = Vec3::from(pose.y_axis).normalize_or_zero() * knot.half_width
            }
            // The axis that it lies across, until its direction is known.
            (None, Facing::Node) => knot.side = pose.z_axis.into(),
            _ => {}
        }
        strips.last_mut().expect("it begins with one").push(knot);
    }
    if blade.is_none() && instance.node.facing == Facing::Node {
        strips.iter_mut().for_each(|knots| lay_flat(knots));
    }
    strips
}

/// Turns each knot's `side` from the axis that it lies across into the way to its edge.
fn lay_flat(knots: &mut [Knot]) {
    for index in 0..knots.len() {
        let older = knots[index.saturating_sub(1)].position;
        let newer = knots[(index + 1).min(knots.len() - 1)].position;
        let knot = &mut knots[index];
        knot.side = knot.side.cross(older - newer).normalize_or_zero() * knot.half_width;
    }
}
