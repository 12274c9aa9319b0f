//! Arcs, strips, cylinders and meshes, against areas and projections worked out by hand.

mod depth;
mod models;
mod particles;
mod space;
mod strips;

use std::f32::consts::PI;

use crate::support::*;

/// A scene of 128×128.
fn flat(nodes: &str) -> String {
    format!("Scene(size: (128, 128), nodes: [{nodes}])")
}

/// The camera is 200 away, and its focal length is 64 pixels: a point is at 64·x / (200 − z).
fn seen(nodes: &str) -> String {
    let camera = "camera: (position: (0, 0, 200), look_at: (0, 0, 0), fov: 90)";
    format!("Scene(size: (128, 128), {camera}, nodes: [{nodes}])")
}

/// A material that shows u as red and v as green, and how much of a pixel is covered as blue.
const SHOWS_UV: (&str, &[u8]) = (
    "uv.wgsl",
    b"fn material(particle: Particle) -> vec4f { return vec4f(particle.uv, 1.0, 1.0); }",
);

fn uv_picture(ron: &str, time: f64) -> Picture {
    host().light(&mut at(load_with(ron, &[SHOWS_UV]), time))
}

/// To the precision of the canvas.
fn is_half(light: f32) -> bool {
    (light - 0.5).abs() < 1e-3
}

#[track_caller]
fn assert_area(ron: &str, time: f64, wanted: f32) {
    near(light(ron, time).sum(2), wanted, 0.01 * wanted);
}

#[test]
fn an_arc_has_the_area_of_its_share_of_a_ring() {
    for (fields, area) in [
        ("radius: 40, width: 12", 2.0 * PI * 40.0 * 12.0),
        (
            "radius: 40, width: 12, sweep: (100, -35)",
            0.75 * PI * 40.0 * 12.0,
        ),
        ("radius: 20, width: 40", PI * 40.0 * 40.0),
        (
            "radius: 20, width: 12, scale: (2, 1)",
            4.0 * PI * 20.0 * 12.0,
        ),
        // The curve's mean is a half.
        (
            "radius: 40, width: 20, sweep: (0, 180), width_curve: [(0, 0), (0.7, 1), (1, 0)]",
            PI * 40.0 * 10.0,
        ),
        // And here a third.
        (
            "radius: 40, width: 30, sweep: (0, 180), width_curve: [(0, 0), (1, 1, EaseIn)]",
            PI * 40.0 * 10.0,
        ),
    ] {
        assert_area(&flat(&format!("Arc({fields})")), 0.0, area);
    }
}

#[test]
fn an_arc_thinner_than_a_pixel_keeps_its_light() {
    // How many pixels' centres lie near one circle is a matter of luck, which ten even out.
    let radii = (0..10).map(|step| 40.0 + 0.1 * step as f32);
    let share_of_area = |radius: f32| {
        let ring = flat(&format!("Arc(radius: {radius}, width: 0.2)"));
        light(&ring, 0.0).sum(2) / (2.0 * PI * radius * 0.2)
    };
    near(radii.map(share_of_area).sum::<f32>() / 10.0, 1.0, 0.01);
}

#[test]
fn a_ring_has_no_seam() {
    let ring = light(
        &flat("Arc(radius: 40, width: 12, color: (1, 1, 1, 0.5))"),
        0.0,
    );
    ring.assert_every_pixel(|[x, y], pixel| (x.hypot(y) - 40.0).abs() > 5.0 || is_half(pixel[0]));
}

#[test]
fn an_arcs_u_runs_along_its_sweep_and_its_v_outward() {
    let arc = "Arc(radius: 40, width: 20, sweep: (135, -135), material: \"uv.wgsl\")";
    let picture = uv_picture(&flat(arc), 0.0);
    assert2::assert!(picture.sum(2) > 3700.0);
    picture.assert_every_pixel(|[x, y], [u, v, cover, _]| {
        let wanted_u = (135.0 - y.atan2(x).to_degrees()) / 270.0;
        let wanted_v = (x.hypot(y) - 30.0) / 20.0;
        cover < 1.0 || ((u - wanted_u).abs() < 0.002 && (v - wanted_v).abs() < 0.002)
    });
}

#[test]
fn a_cylinder_from_the_side_covers_its_outline_twice() {
    // Each side gives half of the light.
    let tube = |fields: &str| {
        flat(&format!(
            "Cylinder(position: (0, -40), height: 80, blend: Additive, opacity: 0.5, {fields})"
        ))
    };
    assert_area(&tube("radii: 50"), 0.0, 100.0 * 80.0);
    assert_area(&tube("radii: (60, 30)"), 0.0, 90.0 * 80.0);
    assert_area(
        &tube("radii: 60, radius_curve: [(0, 1), (0.5, 0.5), (1, 1)]"),
        0.0,
        90.0 * 80.0,
    );
    // From above, a cone is a ring.
    let cone = "Cylinder(height: 80, radii: (50, 20), rotation: (90, 0, 0))";
    assert_area(&flat(cone), 0.0, PI * (2500.0 - 400.0));
}

#[test]
fn a_cylinders_near_side_is_drawn_last_and_twists() {
    for (scale, mirror) in [("1", 1.0), ("(-1, 1, 1)", -1.0)] {
        let tube = format!(
            "Cylinder(position: (0, -40), scale: {scale}, height: 80, radii: 50, twist: 36, material: \"uv.wgsl\")"
        );
        uv_picture(&flat(&tube), 0.0).assert_every_pixel(|[x, y], [u, v, ..]| {
            let wanted_v = (y + 40.0) / 80.0;
            let wanted_u = 0.5 + (mirror * x / 50.0).asin() / (2.0 * PI) - 0.1 * wanted_v;
            let is_inside = x.abs() < 45.0 && y.abs() < 39.0;
            !is_inside || ((u - wanted_u).abs() < 0.002 && (v - wanted_v).abs() < 0.002)
        });
    }
}

#[test]
fn a_mesh_has_the_area_of_its_outline_with_smooth_edges() {
    let mesh = |fields: &str| flat(&format!("Mesh(surface: (lit: 0), {fields})"));
    assert_area(&mesh("model: Sphere, size: 100"), 0.0, PI * 2500.0);
    assert_area(&mesh("model: Cube, size: (60, 30, 9)"), 0.0, 1800.0);
    assert_area(
        &mesh("model: Cube, size: 60, rotation: (0, 45, 0)"),
        0.0,
        3600.0 * 2.0_f32.sqrt(),
    );
    for blend in ["Opaque", "Normal"] {
        let turned = light(
            &mesh(&format!(
                "model: Cube, size: 60, rotation: 20, blend: {blend}"
            )),
            0.0,
        );
        let is_partial = |pixel: &&[f32; 4]| pixel[0] > 0.1 && pixel[0] < 0.9;
        assert2::assert!(
            turned.pixels.iter().filter(is_partial).count() > 150,
            "{blend}"
        );
    }
}

/// Each has a clock of its own, so their surfaces' values all differ.
#[test]
fn things_with_equal_surfaces_take_a_handful_of_passes() {
    let surface = "surface: (layers: [(scroll: (1, 0))], erode: (amount: Keys([(0, 0), (9, 1)])))";
    let particles = "rate: 10000, lifetime: 1, speed: 50, start_size: 2, shape: Point";
    for (nodes, most_passes) in [
        (
            format!("Arc(copies: 500, stagger: 0.001, radius: Random(5, 50), width: 2, {surface})"),
            2,
        ),
        (format!("Emitter(model: Shard, tumble: 90, {particles})"), 7),
        (
            format!("Emitter({particles}, trail: (width: 1, texture: Streaks))"),
            5,
        ),
    ] {
        for executor in EXECUTORS {
            let mut host = host_on(executor);
            let mut player = at(load(&flat(&nodes)), 1.0);
            host.inspect(&mut player);
            player.advance(0.02);
            let passes = host.inspect(&mut player).passes;
            // Tiles take a pass for each few thousand quads on the software adapter.
            let is_own = |label: &str| !["bin", "tiles"].contains(&label);
            let labels: Vec<_> = passes
                .iter()
                .map(|pass| &*pass.label)
                .filter(|label| is_own(label))
                .collect();
            assert2::assert!(labels.len() <= most_passes + 1, "{nodes}");
        }
    }
}

#[test]
fn tuning_a_value_compiles_nothing() {
    let mut player = load(&seen(
        r#"Arc(name: "arc", soft: 0, width_curve: [(0, 1)], surface: (warp: (), fade: (), erode: (), ramp: [(0, "red")], rim: (), edge_fade: 0, lit: 0)),
        Rect(name: "card", rotation: (0, 0, 0)),
        Rect(name: "lens", blend: Refract),
        Mesh(name: "mesh", model: Cube, size: 0),
        Line(name: "line", jag: ()),
        Light(name: "light"),
        Emitter(name: "puffs", texture: Smoke, aspect: 1, speed: 9, trail: (seconds: 0.2))"#,
    ));
    player.seek(0.5);
    let mut host = Host::new();
    host.codes(&mut player);
    let compiled = host.renderer.usage().compiled;
    for (path, value) in [
        ("arc.soft", "9"),
        ("arc.sweep", "(0, 90)"),
        ("arc.width_curve", "[(0, 0), (1, 1, Bounce)]"),
        ("arc.surface.warp.amount", "0"),
        ("arc.surface.warp.scroll", "(1, 1)"),
        ("arc.surface.fade.u", "0.2"),
        ("arc.surface.erode.edge_width", "0.1"),
        ("arc.surface.ramp", "[(0, \"red\"), (1, \"blue\", Step)]"),
        ("arc.surface.edge_fade", "2"),
        ("arc.surface.lit", "1"),
        ("card.rotation", "(30, 0, 0)"),
        ("lens.refraction", "0"),
        ("mesh.size", "40"),
        ("line.jag.branches", "3"),
        ("light.kind", "Point"),
        ("puffs.aspect", "2"),
        ("puffs.trail.seconds", "0.5"),
    ] {
        player.set(path, value).unwrap();
        host.codes(&mut player);
        assert_eq!(host.renderer.usage().compiled, compiled, "{path}");
    }
}
