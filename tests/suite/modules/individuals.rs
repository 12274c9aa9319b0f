//! `Life` and `Vary`.

use super::*;

#[test]
fn life_follows_each_particles_own_life_through_its_easings() {
    let fields = "rate: 50, lifetime: 2, start_size: 10, end_color: \"white\",
        size_scale: (Life([(0, 1), (1, 3, EaseIn)]), Life([(0.25, 2), (0.5, 4, Step)])),
        color: Life([(0, (1, 0, 0, 1)), (1, (0, 2, 0, 0))])";
    let all = particles(&format!("Emitter({fields})"), 3.0);
    assert_eq!(all.len(), 100);
    for particle in all {
        let life = particle.age / 2.0;
        let height = if life < 0.5 { 20.0 } else { 40.0 };
        near_all(particle.size, [10.0 + 20.0 * life * life, height], 0.025);
        near_all(
            particle.color,
            [1.0 - life, 2.0 * life, 0.0, 1.0 - life],
            1e-4,
        );
    }
}

#[test]
fn each_vary_has_its_own_number_which_a_particle_keeps() {
    let emitter = burst(
        4000,
        "start_color: (Vary(0, 1), Vary(0, 1), 1), color: (1, 1, Vary(0, 1))",
    );
    let [early, late] = [0.1, 3.0].map(|time| particles(&emitter, time));
    for channel in 0..3 {
        assert_uniform(early.iter().map(|particle| particle.color[channel]));
        // The difference of two numbers is even round a circle only if they are unrelated.
        let gap = |own: &ParticleState| {
            (own.color[channel] - own.color[(channel + 1) % 3]).rem_euclid(1.0)
        };
        assert_uniform(early.iter().map(gap));
    }
    for (before, after) in early.iter().zip(&late) {
        near_all(&before.color[..3], &after.color[..3], 1e-5);
    }
}

#[test]
fn one_vary_keeps_its_components_in_step() {
    let emitter = burst(
        2000,
        "speed: 0, gravity: Vary((0, 8), (2, 4)), start_color: Vary(\"red\", \"blue\")",
    );
    let all = particles(&emitter, 1.0);
    assert_uniform(all.iter().map(|particle| particle.position[0]));
    for particle in all {
        near(particle.position[1], 4.0 - 2.0 * particle.position[0], 1e-4);
        near(particle.color[0] + particle.color[2], 1.0, 1e-5);
    }
}

#[test]
fn they_nest() {
    let widths = |scale: &str, time: f64| {
        let all = particles(
            &burst(3000, &format!("start_size: 1, size_scale: {scale}")),
            time,
        );
        all.into_iter()
            .map(|particle| particle.size[0])
            .collect::<Vec<_>>()
    };
    let within_life = "Life([(0, Vary(0, 1)), (0.5, 5), (1, Vary(10, 20))])";
    assert_uniform(
        widths(within_life, 1.0)
            .iter()
            .map(|width| 2.0 * width - 5.0),
    );
    assert_uniform(
        widths(within_life, 3.0)
            .iter()
            .map(|width| (width - 7.5) / 5.0),
    );
    assert_uniform(
        widths("Vary(1, Life([(0, 1), (1, 9)]))", 2.0)
            .iter()
            .map(|width| (width - 1.0) / 4.0),
    );
    // A product of two such numbers is under x with a chance of x·(1 − ln x).
    for twice in ["Vary(0, Vary(0, 1))", "Vary(Vary(0, 1), 0)"] {
        assert_uniform(
            widths(twice, 1.0)
                .iter()
                .map(|width| width * (1.0 - width.ln())),
        );
    }
}

#[test]
fn a_varied_lifetime_and_speed_are_drawn_at_birth() {
    let emitter = burst(4000, "lifetime: Vary(1, 3), angle: 0, speed: Vary(10, 20)");
    assert_uniform(
        particles(&emitter, 1.0 - 1e-3)
            .iter()
            .map(|own| own.position[0] / 9.99 - 1.0),
    );
    near(particles(&emitter, 2.5).len() as f32, 1000.0, 90.0);
}

#[test]
fn roll_adds_to_the_rotation() {
    let bar = |fields: &str| {
        let look = "speed: 0, texture: Square, start_size: 40, aspect: 0.2";
        light(&small(&burst(1, &format!("{look}, {fields}"))), 1.0)
    };
    let rolled = bar("start_rotation: 10, roll: Life([(0, 0), (1, 80)])");
    assert2::assert!(rolled.largest_gap(&bar("start_rotation: 30")) < 1e-3);
}

#[test]
fn a_surface_and_a_material_follow_each_particle() {
    let material = "//! params.level = { default = 0.0 }
        fn material(particle: Particle) -> vec4f { return vec4f(vec3f(params.level), 1.0); }";
    let rising = "Life([(0, 0), (1, 1)])";
    for look in [
        format!("material: (file: \"m.wgsl\", values: {{\"level\": {rising}}})"),
        format!("surface: (ramp: [(0, \"black\")], rim: (power: 0, color: ({rising}, 0, 0)))"),
    ] {
        // They are a quarter and three quarters through their lives.
        let fields = "rate: 0.5, lifetime: 4, shape: Point, angle: 0, speed: 8, texture: Square, start_size: 9, end_color: \"white\"";
        let ron = small(&format!("Emitter({fields}, {look})"));
        let picture = host().light(&mut at(
            load_with(&ron, &[("m.wgsl", material.as_bytes())]),
            4.0,
        ));
        near_all(
            [8.0, 24.0].map(|x| picture.at(x, 0.0)[0]),
            [0.25, 0.75],
            0.002,
        );
    }
}

#[test]
fn where_they_make_no_sense_the_error_says_why() {
    for (nodes, why) in [
        ("Rect(size: Vary(1, 2))", "has none"),
        (
            "Emitter(rate: Vary(1, 2))",
            "one value for the whole emitter",
        ),
        (
            "Emitter(position: (Life([(0, 1), (1, 2)]), 0))",
            "one value for the whole emitter",
        ),
        ("Emitter(effects: [Blur(radius: Vary(1, 2))])", "has none"),
        ("Emitter(start_size: Life([(0, 1), (1, 2)]))", "size_scale"),
        ("Emitter(speed: Vary(1, Sine()))", "change with time"),
        (
            "Emitter(roll: Sine(phase: Vary(0, 90)))",
            "the same for all particles",
        ),
        ("Emitter(roll: Life([(0, 1), (2, 0)]))", "from 0 to 1"),
        ("Emitter(roll: Vary(0, Vary(0, Vary(0, 1))))", "third"),
        ("Emitter(seek: (node: \"nowhere\"))", "nowhere"),
    ] {
        let Err(error) = with_files(&scene(nodes), &[]) else {
            panic!("{nodes} loads");
        };
        mentions(&error.to_string(), &[why, "scene.ron:1"]);
    }
}

#[test]
fn a_random_colour_on_a_single_emitter_points_to_vary() {
    let emitter = "Emitter(start_color: Random(\"red\", \"blue\"))";
    mentions(&load(&scene(emitter)).warnings().to_string(), &["Vary"]);
    assert!(
        load(&scene(&format!("Group(copies: 2, children: [{emitter}])")))
            .warnings()
            .is_empty()
    );
}
