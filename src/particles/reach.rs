//! How far a stream's particles can get, and how large they can be: bounds that are never too
//! small.

use std::ops::Range;

use glam::{Affine3A, BVec3, Vec2, Vec3};

use super::job_layout::WHOLE_PARENT_SIZE;
use crate::{
    scene::{Emitter, EmitterShape, SubEmitter},
    value::{Components, Lately},
    world::{Bounds, Lens, Projected},
};

/// From a square's side to its corner's distance from its middle, rounded up.
const HALF_DIAGONAL: f32 = 0.71;
/// In pixels: the most that antialiasing widens a particle.
const EDGE_MARGIN: f32 = 2.5;

/// A box in the particles' own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionBounds {
    min: Vec3,
    max: Vec3,
    /// The most that the emitter has scaled a birth.
    scale: f32,
    speed: f32,
    /// False if a module cannot say how far it takes a particle.
    is_known: bool,
    /// Whether the emitter was mirrored at any birth.
    pub may_be_mirrored: bool,
}

/// The most that an emitter's own fields ever come to.
#[derive(Clone, Copy)]
pub struct Extremes {
    /// The distance of a birth from the emitter.
    shape: f32,
    pub life: f32,
    speed: f32,
    /// With a trail's width.
    pub size: f32,
    stretch: f32,
    /// The most light that one particle adds to a pixel, in any channel.
    light: f32,
    /// Whether a particle's height may be below 0.
    pub may_flip: bool,
}

/// The most that a stream's modules can do to a particle.
pub struct TravelLimits {
    pub is_known: bool,
    pub life: f32,
    /// The seconds for which its launch speed would have to last to cover as much ground.
    pub coast: f32,
    /// Multiplies that speed.
    pub speed_scale: f32,
    /// The speed at which it is carried along.
    pub flow: f32,
    /// An acceleration in any direction.
    pub pull: f32,
    /// Along each axis.
    pub least_gravity: Vec3,
    pub greatest_gravity: Vec3,
    pub floor: Option<FloorExtremes>,
    pub orbit: Option<OrbitExtremes>,
}

pub struct FloorExtremes {
    pub lowest: f32,
    pub highest: f32,
    pub bounce: f32,
}

pub struct OrbitExtremes {
    pub radius: f32,
    pub radians_a_second: f32,
}

impl TravelLimits {
    pub fn coasting(life: f32) -> Self {
        Self {
            is_known: true,
            life,
            coast: life,
            speed_scale: 1.0,
            flow: 0.0,
            pull: 0.0,
            least_gravity: Vec3::ZERO,
            greatest_gravity: Vec3::ZERO,
            floor: None,
            orbit: None,
        }
    }
}

impl Extremes {
    pub fn of(emitter: &Emitter, lately: Lately) -> Self {
        let widest_aspect = lately.largest_of(&emitter.aspect).max(1.0);
        let size_scale = lately.largest_of(&emitter.size_scale);
        let trail = emitter.trail.as_ref();
        let trail_width = trail.map_or(0.0, |trail| {
            lately.largest(&trail.width) * lately.peak(&trail.width_curve).unwrap_or(1.0)
        });
        let model = emitter.model.as_ref();
        let model_size = model.map_or(1.0, |loaded| 2.0 * loaded.model.radius);
        Self {
            shape: farthest_birth(&emitter.shape, lately),
            life: lately.largest_of(&emitter.lifetime),
            speed: lately.largest_of(&emitter.speed),
            size: largest_diameter(emitter, lately) * widest_aspect * size_scale * model_size
                + trail_width,
            stretch: lately.largest(&emitter.stretch),
            may_flip: lately.bounds(&emitter.size_scale[1]).x < 0.0,
            // What is not faint as it is written has no pipelines ready for that.
            light: most_light(emitter, lately).max(most_light(emitter, Lately::default())),
        }
    }

    /// Whether rounding to half floats, which are 1/2048 apart just under white, would lose a
    /// twentieth of each particle's light or more.
    pub fn is_faint(&self) -> bool {
        self.light < 20.0 / 2048.0
    }

    /// For particles whose middle is this many half sizes from their position.
    pub fn off_center(self, offset: f32) -> Self {
        Self {
            size: self.size * (1.0 + offset),
            stretch: self.stretch * (1.0 + offset),
            ..self
        }
    }
}

fn most_light(emitter: &Emitter, lately: Lately) -> f32 {
    let mut colors: Vec<_> = emitter
        .color_gradient
        .values()
        .map(|color| &color.0)
        .collect();
    if colors.is_empty() {
        colors.push(&emitter.start_color.0);
        colors.extend(emitter.end_color.as_deref());
    }
    let most_of = |colors: &[&Components]| {
        let greatest = |channels: Range<usize>| {
            let all = colors.iter().flat_map(|color| &color[channels.clone()]);
            all.map(|anim| lately.largest(anim)).fold(0.0, f32::max)
        };
        greatest(0..3) * greatest(3..4)
    };
    let tints = Vec::from_iter(emitter.tints.iter().map(|tint| &tint.0));
    let tint = if tints.is_empty() {
        1.0
    } else {
        most_of(&tints)
    };
    most_of(&colors) * most_of(&[&emitter.color.0]) * tint
}

fn farthest_birth(shape: &EmitterShape, lately: Lately) -> f32 {
    let dimensions = shape.dimensions();
    let mut largest = dimensions.iter().map(|size| lately.largest(size));
    match shape {
        EmitterShape::Rect(_) | EmitterShape::Box(_) => {
            let diagonal_squared: f32 = largest.map(|side| side * side).sum();
            diagonal_squared.sqrt() / 2.0
        }
        EmitterShape::Path(path) => {
            let corners = path.corners().0.into_iter();
            corners.map(|(_, point)| point.length()).fold(0.0, f32::max)
        }
        // The first is the radius.
        _ => largest.next().unwrap_or(0.0),
    }
}

fn largest_diameter(emitter: &Emitter, lately: Lately) -> f32 {
    let start = lately.largest_of(&emitter.start_size);
    match (lately.peak(&emitter.size_curve), &emitter.end_size) {
        (Some(factor), _) => start * factor,
        (None, Some(end)) => {
            let whole_range =
                |size: &Components| Vec2::new(lately.bounds(&size[0]).x, lately.bounds(&size[1]).y);
            let sizes = [whole_range(&emitter.start_size), whole_range(end)];
            let eased = emitter.size_easing.bounds_between(sizes[0], sizes[1]);
            eased.y.max(start).max(lately.largest_of(end))
        }
        (None, None) => start,
    }
}

impl MotionBounds {
    pub const NONE: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
        scale: 0.0,
        speed: 0.0,
        is_known: true,
        may_be_mirrored: false,
    };

    /// Of a place where births happen.
    pub fn at(pose: &Affine3A) -> Self {
        let axes = pose.matrix3;
        let lengths = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.length());
        Self {
            min: pose.translation.into(),
            max: pose.translation.into(),
            scale: lengths.into_iter().fold(0.0, f32::max),
            may_be_mirrored: axes.determinant() <= 0.0,
            ..Self::NONE
        }
    }

    /// Takes in the places of other births.
    pub fn union(self, other: &Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            scale: self.scale.max(other.scale),
            may_be_mirrored: self.may_be_mirrored || other.may_be_mirrored,
            ..self
        }
    }

    /// Where a sub-emitter's births happen: anywhere that its parent gets, at its `own` scales.
    pub fn fired(self, sub: &SubEmitter, of_parent: &Extremes, own: Self) -> Self {
        // Its sizes may be percentages of its parents'.
        let enlargement = if sub.inherit_size {
            (of_parent.size * self.scale / WHOLE_PARENT_SIZE).max(1.0)
        } else {
            1.0
        };
        Self {
            scale: own.scale * enlargement,
            may_be_mirrored: own.may_be_mirrored,
            speed: self.speed * sub.inherit_velocity.abs(),
            ..self
        }
    }

    /// Grows from the places of birth to all that a life can reach.
    pub fn travelled(self, most: &Extremes, travel: &TravelLimits) -> Self {
        let &TravelLimits {
            life, pull, flow, ..
        } = travel;
        let low = travel.least_gravity;
        let high = travel.greatest_gravity;
        let launch = self.speed + most.speed * self.scale * travel.speed_scale;
        // The distance that an acceleration of 1 covers.
        let falling = life * travel.coast.min(life / 2.0);
        let around = most.shape * self.scale + launch * travel.coast + flow * life + pull * falling;
        let mut min = self.min - around + low.min(Vec3::ZERO) * falling;
        let mut max = self.max + around + high.max(Vec3::ZERO) * falling;
        if let Some(floor) = &travel.floor {
            // A bounce turns the whole fall upward.
            max.y = max.y.max(floor.highest) + (max.y - min.y) * floor.bounce;
            min.y = min.y.max(floor.lowest);
        }
        let acceleration = low.abs().max(high.abs()).length() + pull;
        let mut speed = launch + flow + acceleration * life;
        if let Some(orbit) = &travel.orbit {
            let offset = (max - self.min).abs().max((self.max - min).abs());
            let radius = offset.length() + orbit.radius * self.scale;
            min = self.min - radius;
            max = self.max + radius;
            speed += radius * orbit.radians_a_second;
        }
        Self {
            min,
            max,
            speed,
            is_known: self.is_known && travel.is_known,
            ..self
        }
    }

    /// The largest width or height of a particle, with the most that stretch or a trail adds.
    pub fn largest(&self, most: &Extremes) -> f32 {
        if most.stretch > 0.0 && !self.is_known {
            return f32::INFINITY;
        }
        most.size * self.scale + self.speed * most.stretch
    }

    /// The pixels that particles can touch; `None` if that may be any. They are `diameter` pixels
    /// across where w is 1, and `depth` of their own units along the line of sight.
    #[inline]
    pub fn on_canvas(&self, lens: &Lens, diameter: f32, depth: f32) -> Option<Bounds> {
        if !self.is_known {
            return None;
        }
        let radius = HALF_DIAGONAL * diameter;
        if !lens.is_perspective {
            let center = lens.pixel_from_world.transform_point3(self.middle());
            let half = (self.max - self.min) / 2.0;
            let extent = lens
                .pixel_from_world
                .abs()
                .transform_vector3(half)
                .truncate();
            return Some(Bounds::around(
                center.truncate(),
                extent + radius + EDGE_MARGIN,
            ));
        }
        let min = self.min - HALF_DIAGONAL * depth;
        let max = self.max + HALF_DIAGONAL * depth;
        let mut bounds = Bounds::EMPTY;
        for corner in 0..8 {
            let is_far = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let Projected { pixel, shrink, .. } = lens.project(Vec3::select(is_far, max, min))?;
            let half = Vec2::splat(radius * shrink + EDGE_MARGIN);
            bounds = bounds.union(Bounds::around(pixel, half));
        }
        Some(bounds)
    }

    /// The farthest from the origin that any part of a particle gets; `None` if that is not known.
    pub fn radius(&self, most: &Extremes) -> Option<f32> {
        let corner = self.min.abs().max(self.max.abs()).length();
        self.is_known
            .then(|| corner + HALF_DIAGONAL * self.largest(most))
    }

    pub fn middle(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }
}
