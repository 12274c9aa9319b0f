//! How far a stream's particles can get, and how large they can be: bounds that are never too
//! small.

use glam::{Affine3A, Vec2, Vec3};

use crate::{
    scene::{Emitter, EmitterShape},
    world::{Bounds, Lens, Projected},
};

/// A box in the particles' own space.
#[derive(Clone, Copy)]
pub struct MotionBounds {
    min: Vec3,
    max: Vec3,
    /// The most that the emitter has scaled a birth.
    scale: f32,
    speed: f32,
}

/// The most that an emitter's own fields ever come to.
pub struct Extremes {
    /// The distance of a birth from the emitter.
    shape: f32,
    life: f32,
    /// The seconds for which its launch speed would have to last to cover as much ground.
    coast: f32,
    speed: f32,
    stirring: f32,
    gravity: [Vec3; 2],
    /// Its least and greatest height, and its bounce.
    floor: Option<(Vec2, f32)>,
    /// With a trail's width.
    pub size: f32,
    stretch: f32,
}

impl Extremes {
    pub fn of(emitter: &Emitter) -> Self {
        let sizes = emitter.shape.dimensions();
        let shape = match emitter.shape {
            EmitterShape::Rect(_) | EmitterShape::Box(_) => {
                sizes
                    .iter()
                    .map(|size| size.largest_magnitude().powi(2))
                    .sum::<f32>()
                    .sqrt()
                    / 2.0
            }
            _ => sizes
                .first()
                .map_or(0.0, |radius| radius.largest_magnitude()),
        };
        let life = emitter.lifetime.largest_magnitude();
        let damping = emitter.damping.bounds().x;
        let start = emitter.start_size.largest_magnitude();
        let size = match emitter
            .size_curve
            .0
            .iter()
            .map(|(_, factor)| factor.largest_magnitude())
            .reduce(f32::max)
        {
            Some(factor) => start * factor,
            None => start.max(
                emitter
                    .end_size
                    .as_ref()
                    .map_or(0.0, |end| end.largest_magnitude()),
            ),
        };
        Self {
            shape,
            life,
            coast: if damping * life > 0.01 {
                (1.0 - (-damping * life).exp()) / damping
            } else {
                life
            },
            speed: emitter.speed.largest_magnitude(),
            stirring: emitter
                .noise()
                .map_or(0.0, |noise| 1.2 * noise.strength.largest_magnitude()),
            gravity: [0, 1]
                .map(|end| Vec3::from([0, 1, 2].map(|axis| emitter.gravity[axis].bounds()[end]))),
            floor: emitter
                .floor
                .as_ref()
                .map(|floor| (floor.y.bounds(), floor.bounce)),
            size: size * emitter.aspect.largest_magnitude().max(1.0)
                + emitter
                    .trail
                    .as_ref()
                    .map_or(0.0, |trail| trail.width.largest_magnitude()),
            stretch: emitter.stretch.largest_magnitude(),
        }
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

impl MotionBounds {
    pub const NONE: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
        scale: 0.0,
        speed: 0.0,
    };

    /// Takes in a place where births happen.
    pub fn include(&mut self, pose: &Affine3A) {
        let scale = [0, 1, 2]
            .map(|axis| pose.matrix3.col(axis).length())
            .into_iter()
            .fold(self.scale, f32::max);
        *self = Self {
            min: self.min.min(pose.translation.into()),
            max: self.max.max(pose.translation.into()),
            scale,
            speed: self.speed,
        };
    }

    /// Where a sub-emitter's births happen: anywhere that the parent gets, at its `own` scales.
    pub fn inherited(self, share: f32, own: Self) -> Self {
        Self {
            scale: own.scale,
            speed: self.speed * share.abs(),
            ..self
        }
    }

    /// Grows from the places of birth to all that a life can reach. `pull` is the fields' part.
    pub fn travelled(self, most: &Extremes, pull: f32) -> Self {
        let life = most.life;
        let [low, high] = most.gravity;
        let coast = if pull == 0.0 { most.coast } else { life };
        let launch = self.speed + most.speed * self.scale;
        let falling = life * coast.min(life / 2.0);
        let around =
            most.shape * self.scale + launch * coast + most.stirring * life + pull * falling;
        let mut min = self.min - around + low.min(Vec3::ZERO) * falling;
        let mut max = self.max + around + high.max(Vec3::ZERO) * falling;
        if let Some((heights, bounce)) = most.floor {
            // A bounce turns the whole fall upward, and a lively one adds to it.
            max.y = if bounce > 1.0 {
                1e9
            } else {
                max.y.max(heights.y) + (max.y - min.y) * bounce
            };
            min.y = min.y.max(heights.x);
        }
        Self {
            min,
            max,
            speed: launch + most.stirring + (low.abs().max(high.abs()).length() + pull) * life,
            ..self
        }
    }

    /// The largest width or height of a particle, with the most that stretch or a trail adds.
    pub fn largest(&self, most: &Extremes) -> f32 {
        most.size * self.scale + self.speed * most.stretch
    }

    /// The pixels that particles of `size` can touch; `None` if they can reach the camera.
    pub fn on_canvas(&self, lens: &Lens, pose: &Affine3A, size: f32) -> Option<Bounds> {
        let corners = if lens.is_perspective || pose.matrix3.z_axis != glam::Vec3A::Z {
            8
        } else {
            4
        };
        (0..corners).try_fold(Bounds::EMPTY, |bounds, corner| {
            let point = Vec3::select(
                glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0),
                self.max,
                self.min,
            );
            let Projected { pixel, shrink, .. } = lens.project(pose.transform_point3(point))?;
            Some(bounds.union(Bounds::around(
                pixel,
                Vec2::splat(0.71 * size * lens.scale * shrink + 2.5),
            )))
        })
    }

    pub fn middle(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }
}
