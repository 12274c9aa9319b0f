//! The models that need no file. Each is closed, centred on the origin and 1 across.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3};

use super::{
    convex::{CuttingPlane, carve},
    geometry::{Model, ModelVertex, bounding_box, grid_triangles, grid_uvs},
};
use crate::value::hash;

const SPHERE_COLUMNS: u32 = 48;
const SPHERE_ROWS: u32 = 24;

/// Other seeds give other shapes, and so change pictures.
const ROCK_SEED: u64 = 1;
const SHARD_SEED: u64 = 1;

/// A few deep cuts give the rock its broad faces, and many shallow ones chip their edges.
const ROCK_DEEP_CUTS: u32 = 11;
const ROCK_DEEP_REACH: (f64, f64) = (0.74, 0.9);
const ROCK_CHIPS: u32 = 64;
const ROCK_CHIP_REACH: (f64, f64) = (0.9, 1.0);
const ROCK_PROPORTIONS: DVec3 = DVec3::new(1.0, 0.76, 0.88);
/// How far a cut strays from an even spread, as a share of the gap between cuts.
const ROCK_SCATTER: f64 = 0.4;

const SHARD_SIDES: u32 = 6;
/// How far a side turns from a regular prism's, as a share of the angle between sides.
const SHARD_SCATTER: f64 = 0.22;
const SHARD_SIDE_REACH: (f64, f64) = (0.115, 0.15);
/// The sides lean outward, so that the crystal is widest under its top.
const SHARD_SIDE_LEAN: (f64, f64) = (0.02, 0.14);
/// Each end's point, its number of facets, and the range of their normals' slopes.
const SHARD_ENDS: [(DVec3, u32, (f64, f64)); 2] = [
    (DVec3::new(0.03, 0.5, -0.015), 5, (0.45, 0.85)),
    (DVec3::new(-0.02, -0.5, 0.015), 4, (-0.42, -0.26)),
];

/// A smooth ball, with `u` around it and `v` upward. The middle of a texture faces +z.
pub fn sphere() -> Model {
    let vertices: Vec<_> = grid_uvs(SPHERE_COLUMNS, SPHERE_ROWS)
        .map(|uv| {
            let normal = sphere_normal(uv);
            ModelVertex::white(normal / 2.0, normal, uv)
        })
        .collect();
    // One triangle of each cell at a pole has no area.
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        a != b && b != c
    };
    let triangles = grid_triangles(SPHERE_COLUMNS, SPHERE_ROWS)
        .filter(has_area)
        .flatten()
        .collect();
    Model::new(vertices, triangles)
}

/// Exactly the same on both sides of the seam and all around a pole, so that no crack shows.
fn sphere_normal(uv: Vec2) -> Vec3 {
    let longitude = (f64::from(uv.x.fract()) - 0.5) * TAU;
    let latitude = (f64::from(uv.y) - 0.5) * PI;
    let is_pole = uv.y.fract() == 0.0;
    let ring = if is_pole { 0.0 } else { latitude.cos() };
    (around_y(longitude) * ring + DVec3::Y * latitude.sin()).as_vec3()
}

/// A cube with the whole texture on each face, upright on the four sides.
pub fn cube() -> Model {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let first = vertices.len() as u32;
        let (right, up) = texture_axes(normal);
        for uv in grid_uvs(1, 1) {
            let position = normal / 2.0 + right * (uv.x - 0.5) + up * (uv.y - 0.5);
            vertices.push(ModelVertex::white(position, normal, uv));
        }
        triangles.extend(grid_triangles(1, 1).flatten().map(|index| first + index));
    }
    Model::new(vertices, triangles)
}

/// A chiselled boulder.
pub fn rock() -> Model {
    let mut dice = ShapeDice(ROCK_SEED);
    let mut planes = Vec::new();
    for (count, reach) in [
        (ROCK_DEEP_CUTS, ROCK_DEEP_REACH),
        (ROCK_CHIPS, ROCK_CHIP_REACH),
    ] {
        let gap = (2.0 * TAU / f64::from(count)).sqrt();
        for index in 0..count {
            let stray = DVec3::from_array([(); 3].map(|()| dice.spread(ROCK_SCATTER * gap)));
            let direction = (spiral_direction(index, count) + stray).normalize();
            let point = direction * dice.between(reach);
            // Normals scale by the inverse of what positions scale by.
            let facing = direction / ROCK_PROPORTIONS;
            planes.push(CuttingPlane::through(point * ROCK_PROPORTIONS, facing));
        }
    }
    faceted(&planes)
}

/// A long crystal along y, pointed at both ends.
pub fn shard() -> Model {
    let mut dice = ShapeDice(SHARD_SEED);
    let mut planes = Vec::new();
    for index in 0..SHARD_SIDES {
        let outward = dice.direction_in_ring(index, SHARD_SIDES);
        let point = outward * dice.between(SHARD_SIDE_REACH);
        let facing = outward.with_y(-dice.between(SHARD_SIDE_LEAN));
        planes.push(CuttingPlane::through(point, facing));
    }
    for (tip, count, slope) in SHARD_ENDS {
        for index in 0..count {
            let outward = dice.direction_in_ring(index, count);
            let facing = outward.with_y(dice.between(slope));
            planes.push(CuttingPlane::through(tip, facing));
        }
    }
    faceted(&planes)
}

/// The flat-shaded solid behind the planes, centred and scaled to be 1 across.
fn faceted(planes: &[CuttingPlane]) -> Model {
    let facets = carve(planes);
    let (min, max) = bounding_box(facets.iter().flatten().map(|corner| corner.as_vec3()));
    let center = min.midpoint(max);
    let size = (max - min).max_element();

    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for facet in facets {
        let first = vertices.len() as u32;
        let normal = (facet[1] - facet[0]).cross(facet[2] - facet[0]);
        let normal = normal.normalize().as_vec3();
        let (right, up) = texture_axes(normal);
        for corner in facet {
            let position = (corner.as_vec3() - center) / size;
            let uv = Vec2::new(position.dot(right), position.dot(up)) + 0.5;
            vertices.push(ModelVertex::white(position, normal, uv));
        }
        for index in first + 2..vertices.len() as u32 {
            triangles.extend([first, index - 1, index]);
        }
    }
    Model::new(vertices, triangles)
}

/// The directions of `u` and `v` on the side of a box that a normal faces most.
fn texture_axes(normal: Vec3) -> (Vec3, Vec3) {
    let side = Vec3::AXES[normal.abs().max_position()] * normal.signum();
    let is_upright = side.y == 0.0;
    let up = if is_upright {
        Vec3::Y
    } else {
        Vec3::NEG_Z * side.y
    };
    (up.cross(side), up)
}

/// The level direction that is an angle away from +z, toward +x.
fn around_y(angle: f64) -> DVec3 {
    DVec3::new(angle.sin(), 0.0, angle.cos())
}

/// One of `count` directions spread evenly over a sphere, along a Fibonacci spiral.
fn spiral_direction(index: u32, count: u32) -> DVec3 {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let height = 1.0 - f64::from(2 * index + 1) / f64::from(count);
    let ring = (1.0 - height * height).sqrt();
    around_y(f64::from(index) * golden_angle) * ring + DVec3::Y * height
}

/// Numbers that look random and are the same on every run.
struct ShapeDice(u64);

impl ShapeDice {
    fn between(&mut self, (low, high): (f64, f64)) -> f64 {
        self.0 = hash::mix(self.0, 0);
        low + (high - low) * f64::from(hash::unit(self.0))
    }

    fn spread(&mut self, most: f64) -> f64 {
        self.between((-most, most))
    }

    /// One of `count` level directions, spread not quite evenly.
    fn direction_in_ring(&mut self, index: u32, count: u32) -> DVec3 {
        let place = f64::from(index) + self.spread(SHARD_SCATTER);
        around_y(place / f64::from(count) * TAU)
    }
}
