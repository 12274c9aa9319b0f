//! The built-in models and the grid.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::samples::{assert_faces, assert_sound, facing, front_triangles};
use crate::assets::model::{Model, ModelVertex, cube, rock, shard, sphere};

fn area_and_volume(model: &Model) -> Vec2 {
    let share = |triangle: [ModelVertex; 3]| {
        let facing = facing(triangle);
        Vec2::new(facing.length(), facing.dot(triangle[0].position) / 3.0)
    };
    front_triangles(model).into_iter().map(share).sum()
}

/// A vector rounded so that it can go in a set.
fn rounded(vector: Vec3) -> [i32; 3] {
    vector.to_array().map(|value| (value * 1e5).round() as i32)
}

#[test]
fn built_in_models_are_centred_white_and_1_across() {
    for model in [sphere(), cube(), rock(), shard()] {
        assert_sound(&model);
        assert!(model.min.abs_diff_eq(-model.max, 1e-6));
        assert!(((model.max - model.min).max_element() - 1.0).abs() < 1e-6);
        for vertex in &model.vertices {
            assert_eq!(vertex.color, Vec4::ONE);
            assert!(vertex.uv.abs_diff_eq(Vec2::splat(0.5), 0.50001));
        }
    }
}

#[test]
fn built_in_models_are_closed_and_wound_outward() {
    for model in [sphere(), cube(), rock(), shard()] {
        let mut edges = FxHashSet::default();
        for triangle @ [a, b, c] in front_triangles(&model) {
            assert!(facing(triangle).dot(a.position) > 0.0);
            assert!(facing(triangle).normalize().dot(a.normal) > 0.99);
            assert!(
                (b.uv - a.uv).perp_dot(c.uv - a.uv) > 0.0,
                "the texture is mirrored"
            );
            for (from, to) in [(a, b), (b, c), (c, a)] {
                assert!(edges.insert((rounded(from.position), rounded(to.position))));
            }
        }
        assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))));
    }
}

#[test]
fn the_sphere_and_the_cube_have_the_right_area_and_volume() {
    let share_of_ball = area_and_volume(&sphere()) / Vec2::new(PI, PI / 6.0);
    assert!(share_of_ball.abs_diff_eq(Vec2::ONE, 0.01));
    assert!(area_and_volume(&cube()).abs_diff_eq(Vec2::new(6.0, 1.0), 1e-5));
}

#[test]
fn the_rock_is_faceted_and_the_shard_is_slender() {
    let rock = rock();
    let normals = rock.vertices.iter().map(|vertex| rounded(vertex.normal));
    assert!((40..=80).contains(&normals.collect::<FxHashSet<_>>().len()));
    assert!((0.25..0.45).contains(&area_and_volume(&rock).y));

    let size = shard().max * 2.0;
    assert!(size.abs_diff_eq(Vec3::new(0.325, 1.0, 0.325), 0.025));
}

#[test]
fn a_grid_covers_its_square() {
    let grid = Model::grid(3, 2);
    assert_eq!(grid.vertices.len(), 12);
    assert_eq!(grid.vertices[3].uv, Vec2::X);
    assert_eq!(grid.vertices[3].position, Vec3::new(1.0, -1.0, 0.0));
    assert_faces(&grid, Vec3::Z * 4.0);
}

#[test]
fn back_faces_come_before_front_faces() {
    let grid = Model::grid(1, 1);
    assert_eq!(grid.indices, [3, 1, 0, 2, 3, 0, 0, 1, 3, 0, 3, 2]);
    assert_eq!(grid.front_indices(), 6..12);
    assert_eq!(grid.radius, 2.0_f32.sqrt());
    assert_eq!(grid.key, Model::grid(1, 1).key);
    assert_ne!(grid.key, Model::grid(1, 2).key);
}

#[test]
fn only_a_whole_solid_that_faces_outward_hides_its_inside() {
    for model in [sphere(), cube(), rock(), shard()] {
        assert!(model.hides_its_inside);
        let (reversed, outward) = model.indices.split_at(model.indices.len() / 2);
        for triangles in [reversed, &outward[..outward.len() / 2]] {
            assert!(!Model::new(model.vertices.clone(), triangles.to_vec()).hides_its_inside);
        }
    }
    assert!(!Model::grid(2, 2).hides_its_inside);
}
