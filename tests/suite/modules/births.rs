//! Where particles are born, against their distributions.

use super::*;

fn places(count: u32, fields: &str) -> Vec<[f32; 3]> {
    let all = particles(&burst(count, &format!("speed: 0, {fields}")), 0.1);
    all.iter().map(|particle| particle.position).collect()
}

#[test]
fn uniform_fills_by_area_and_centred_by_radius() {
    let radius = |[x, y, z]: [f32; 3]| x.hypot(y).hypot(z) / 50.0;
    let box_size = |[x, y, z]: [f32; 3]| (x.abs() / 50.0).max(y.abs() / 20.0).max(z.abs() / 10.0);
    let shapes: [(&str, i32, fn(_) -> _); 5] = [
        ("Circle(radius: 50)", 2, radius),
        ("Cone(radius: 50)", 2, radius),
        ("Sphere(radius: 50)", 3, radius),
        ("Rect(size: (100, 40))", 2, box_size),
        ("Box(size: (100, 40, 20))", 3, box_size),
    ];
    for (shape, dimensions, size_of) in shapes {
        for (distribution, power) in [("Uniform", dimensions), ("Centred", 1)] {
            let all = places(
                3000,
                &format!("shape: {shape}, distribution: {distribution}"),
            );
            assert_uniform(all.into_iter().map(|place| size_of(place).powi(power)));
        }
    }
}

#[test]
fn an_even_burst_is_evenly_spaced_in_angle() {
    for (fields, gap) in [
        ("", 45.0),
        ("angle: (10, 90),", 10.0),
        ("shape: Cone(spread: 20),", 5.0),
    ] {
        let all = particles(&burst(8, &format!("{fields} distribution: Even")), 0.1);
        let mut angles: Vec<_> = all
            .iter()
            .map(|own| own.position[1].atan2(own.position[0]).to_degrees())
            .collect();
        angles.sort_by(f32::total_cmp);
        assert_eq!(angles.len(), 8);
        for pair in angles.windows(2) {
            near(pair[1] - pair[0], gap, 0.01);
        }
    }
    // On a ball, each has about as much room as the best packing gives.
    let ball = places(
        200,
        "shape: Sphere(radius: 1, inner_radius: 1), distribution: Even",
    );
    for (index, a) in ball.iter().enumerate() {
        for b in &ball[..index] {
            assert2::assert!((a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]) > 0.2);
        }
    }
}

#[test]
fn a_path_is_filled_by_length_and_launches_to_its_left() {
    let path = "shape: Path(points: [(0, 0), (30, 0), (30, 10)])";
    assert_uniform(places(3000, path).iter().map(|[x, y, _]| (x + y) / 40.0));
    let even = particles(
        &burst(4, &format!("{path}, distribution: Even, speed: 2")),
        1.0,
    );
    let found: Vec<_> = even.iter().flat_map(xy).collect();
    near_all(found, [5.0, 2.0, 15.0, 2.0, 25.0, 2.0, 28.0, 5.0], 1e-3);

    let hexagon = "[(40, 0), (20, 34.64), (-20, 34.64), (-40, 0), (-20, -34.64), (20, -34.64)]";
    let ring = places(
        2000,
        &format!("shape: Path(points: {hexagon}, closed: true, smooth: true)"),
    );
    assert!(
        ring.iter()
            .all(|[x, y, _]| (38.8..40.1).contains(&x.hypot(*y)))
    );
    assert_uniform(
        ring.iter()
            .map(|[x, y, _]| y.atan2(*x) / std::f32::consts::TAU + 0.5),
    );
}

#[test]
fn a_fast_emitter_leaves_a_curve_and_not_its_chords() {
    let spinning = |emitter: &str| {
        let births = "rate: 5000, lifetime: 0.1, shape: Point";
        particles(
            &format!(
                "Group(rotation: Loop([(0, 0), (0.1, 360)]), children: [Emitter({births}, {emitter})])"
            ),
            1.0,
        )
    };
    for particle in spinning("position: (100, 0), speed: 0") {
        near(particle.position[0].hypot(particle.position[1]), 100.0, 0.3);
    }
    for particle in spinning("angle: 0, speed: 1000") {
        near(
            particle.position[0].hypot(particle.position[1]),
            1000.0 * particle.age,
            0.3,
        );
    }
}

#[test]
fn an_inspection_counts_what_a_cap_replaced() {
    let child = "Emitter(name: \"c\", burst_count: 1)";
    for subs in ["", "sub_emitters: [(emitter: \"c\")]"] {
        let ron = scene(&format!(
            "Emitter(rate: 50, lifetime: 1, max_particles: 20, {subs}), {child}"
        ));
        let emitter = &host().inspect(&mut at(load(&ron), 3.0)).emitters[0];
        assert_eq!((emitter.alive, emitter.replaced), (20, 30), "{subs}");
    }
}
