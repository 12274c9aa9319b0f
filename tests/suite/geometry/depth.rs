//! What is opaque hides what is behind it, pixel by pixel.

use super::*;

/// A wall through the origin, whose left side is nearer: z = −x.
const WALLS: [&str; 3] = [
    "Rect(size: 200, rotation: (0, 45, 0), blend: Opaque, color: (1, 0, 0))",
    "Mesh(model: Cube, size: (200, 200, 0.001), rotation: (0, 45, 0), color: (1, 0, 0), surface: (lit: 0))",
    "Mesh(model: Cube, size: (200, 200, 0.001), rotation: (0, 45, 0), color: (1, 0, 0), surface: (lit: 0), effects: [Exposure(amount: 1)])",
];

const PARTICLE: &str =
    "burst_count: 1, shape: Point, speed: 0, texture: Square, color_gradient: [(0, (0, 0, 1))]";

#[test]
fn a_wall_hides_the_part_of_anything_that_is_behind_it() {
    let things = [
        "Rect(size: 100, color: (0, 0, 1))".to_owned(),
        "Rect(size: 100, color: (0, 0, 1), blend: Opaque)".to_owned(),
        "Rect(size: 100, color: (0, 0, 1), effects: [Exposure(amount: 1)])".to_owned(),
        "Line(points: [(-50, 0), (50, 0)], width: 40, color: (0, 0, 1))".to_owned(),
        "Mesh(model: Cube, size: (100, 100, 0.001), color: (0, 0, 1), surface: (lit: 0))".to_owned(),
        "Mesh(model: Cube, size: (100, 100, 0.001), color: (0, 0, 1), surface: (lit: 0), blend: Normal)".to_owned(),
        format!("Emitter({PARTICLE}, blend: Normal)"),
        format!("Emitter({PARTICLE}, blend: Normal, resolution: Half)"),
    ];
    for (index, thing) in things.iter().enumerate() {
        for (wall, executor) in WALLS.iter().zip(EXECUTORS.iter().cycle().skip(index)) {
            // In perspective the order in the file does not matter.
            for ron in [
                seen(&format!("{thing}, {wall}")),
                flat(&format!("{wall}, {thing}")),
            ] {
                let picture = host_on(*executor).light(&mut load(&ron));
                assert_eq!(picture.at(-8.0, 0.0), [1.0, 0.0, 0.0, 1.0], "{ron}");
                assert_eq!(picture.at(8.0, 0.0), [0.0, 0.0, 1.0, 1.0], "{ron}");
            }
        }
    }
}

#[test]
fn small_sparks_are_hidden_too() {
    let sparks = "Emitter(rate: 9000, lifetime: 1, shape: Rect(size: 60), speed: 0, start_size: 2, start_color: (0, 0, 1))";
    let picture = light(&flat(&format!("{}, {sparks}", WALLS[1])), 1.0);
    assert2::assert!(picture.sum(2) > 500.0);
    picture.assert_every_pixel(|[x, _], pixel| x > -1.0 || pixel[2] == 0.0);
}

#[test]
fn what_lies_on_an_opaque_surface_shows_all_over() {
    let ground = "size: 150, rotation: (-70, 25, 0)";
    for scene in [seen, flat] {
        let both = format!(
            "Rect({ground}, blend: Opaque, color: (1, 0, 0)), Rect({ground}, color: (0, 0, 1))"
        );
        let picture = light(&scene(&both), 0.0);
        assert2::assert!(picture.sum(2) > 500.0);
        picture.assert_every_pixel(|_, [red, _, blue, _]| red + blue < 1.0 || red < 0.01);
    }
}

#[test]
fn opaque_discards_alpha_under_a_half_and_makes_the_rest_whole() {
    for (alpha, wanted) in [(0.49, 0.0), (0.5, 1.0), (0.8, 1.0)] {
        for node in [
            "Rect(size: 40",
            "Mesh(model: Cube, size: 40, surface: (lit: 0)",
        ] {
            let front =
                format!("{node}, position: (0, 0, 30), blend: Opaque, color: (1, 0, 0, {alpha}))");
            let picture = light(&flat(&format!("{front}, Rect(color: (0, 0, 1))")), 0.0);
            near_all(picture.at(0.0, 0.0), [wanted, 0.0, 1.0 - wanted], 0.001);
        }
    }
}

#[test]
fn soft_fades_with_the_distance_to_what_is_opaque() {
    for thing in [
        "Rect(color: (0, 0, 1), blend: Additive, soft: 40)".to_owned(),
        format!("Emitter({PARTICLE}, soft: 40)"),
    ] {
        let picture = light(&flat(&format!("{}, {thing}", WALLS[0])), 0.0);
        for x in [-5.5, 4.5, 20.5, 45.5_f32] {
            near(picture.at(x, 0.0)[2], (x / 40.0).clamp(0.0, 1.0), 0.003);
        }
    }
}

#[test]
fn a_mesh_hides_its_own_far_side_in_the_ui_and_far_from_the_origin() {
    let cube = "model: Cube, size: 60, rotation: (20, 30, 0)";
    let wanted = light(&flat(&format!("Mesh({cube})")), 0.0);
    for place in ["ui: true", "position: (0, 0, -1e6)"] {
        let found = light(&flat(&format!("Mesh({cube}, {place})")), 0.0);
        assert2::assert!(found.mean_square_gap(&wanted) < 1e-5, "{place}");
    }
}
