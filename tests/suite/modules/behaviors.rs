//! `behavior`: the user's own WGSL.

use super::*;

fn with_behavior(wgsl: &str, nodes: &str, time: f64) -> Vec<ParticleState> {
    particles_with(nodes, &[("b.wgsl", wgsl.as_bytes())], time)
}

fn spawn(body: &str) -> String {
    format!("fn spawn(particle: Moving) -> Moving {{ var p = particle; {body} return p; }}\n")
}

fn update(body: &str) -> String {
    format!(
        "fn update(particle: Moving, seconds: f32) -> Moving {{ var p = particle; {body} return p; }}\n"
    )
}

const OWN: &str = "behavior: \"b.wgsl\",";

#[test]
fn spawn_places_and_launches_and_the_built_in_motion_goes_on_from_there() {
    let wgsl = spawn("p.position += vec3f(30.0, 0.0, 0.0); p.velocity = p.velocity.yxz;");
    for stepping in CLOSED_AND_STEPPED {
        let fields =
            format!("{OWN} {stepping} position: (5, 7), angle: 0, speed: 40, gravity: (10, 0)");
        let all = with_behavior(&wgsl, &burst(1, &fields), 2.0);
        near_all(xy(&all[0]), [35.0 + 20.0, 7.0 + 80.0], 0.01);
    }
}

#[test]
fn spawn_alone_keeps_no_state() {
    let passes = |wgsl: String| {
        let mut player = load_with(&scene(&burst(9, OWN)), &[("b.wgsl", wgsl.as_bytes())]);
        let passes = host().inspect(&mut player).passes.into_iter();
        passes.filter(|pass| pass.label == "take_steps").count()
    };
    assert_eq!([passes(spawn("")), passes(update(""))], [0, 1]);
}

#[test]
fn update_follows_its_equation_at_any_instant() {
    // A spring of one cycle in two seconds. These are the exact rate and swing of its steps.
    let half_step = std::f32::consts::PI / 120.0;
    let radians_a_second = 120.0 * half_step.asin();
    let swing = 100.0 / half_step.asin().cos();
    let wgsl = update("p.velocity -= p.position * 9.8696 * seconds;");
    for time in [0.5, 1.237, 3.1] {
        let all = with_behavior(
            &wgsl,
            &burst(1, &format!("{OWN} angle: 0, speed: 314.159")),
            time,
        );
        near(
            all[0].position[0],
            swing * (radians_a_second * time as f32).sin(),
            0.05,
        );
    }
}

#[test]
fn it_is_told_the_age_the_life_the_time_and_a_random_number() {
    let nodes = burst(1, &format!("{OWN} speed: 0, start: 0.25"));
    let all = with_behavior(
        &update("p.position = vec3f(p.age, p.life, fx.time);"),
        &nodes,
        1.26,
    );
    near_all(all[0].position, [1.01, 1.01 / 4.0, 1.01], 1e-4);

    let wgsl = spawn("p.position.x = p.random;") + &update("p.position.y = p.random;");
    let all = with_behavior(&wgsl, &burst(2000, &format!("{OWN} speed: 0")), 0.5);
    assert!(all.iter().all(|own| own.position[0] == own.position[1]));
    assert_uniform(all.iter().map(|own| own.position[0]));
}

#[test]
fn its_values_are_read_at_each_step_and_take_life_and_vary() {
    let wgsl = "//! params.wind = { default = 0.0 }\n".to_owned()
        + &update("p.position.x += params.wind * seconds;");
    let blown = |wind: &str, count: u32| {
        let fields =
            format!("speed: 0, behavior: (file: \"b.wgsl\", values: {{\"wind\": {wind}}})");
        with_behavior(&wgsl, &burst(count, &fields), 2.0)
    };
    near(
        blown("Keys([(0, 10), (1, 50, Step)])", 1)[0].position[0],
        60.0,
        0.01,
    );
    // The rising wind is read at the end of each step.
    near(
        blown("Life([(0, 0), (1, 40)])", 1)[0].position[0],
        20.0 + 1.0 / 6.0,
        0.01,
    );
    assert_uniform(
        blown("Vary(0, 0.5)", 2000)
            .iter()
            .map(|own| own.position[0]),
    );
}

#[test]
fn each_emitter_reads_its_own_textures() {
    let wgsl = "//! params.map = { type = \"texture\" }\n".to_owned()
        + &spawn("p.position = 255.0 * sample_map(vec2f(0.5)).rgb;");
    let [a, b] = [[9, 20, 0, 255], [70, 3, 0, 255]].map(|texel| png(2, 2, |_, _| texel));
    let emitter = |file: &str| {
        burst(
            1,
            &format!("speed: 0, behavior: (file: \"b.wgsl\", textures: {{\"map\": \"{file}\"}})"),
        )
    };
    let nodes = format!("{}, {}", emitter("a.png"), emitter("b.png"));
    let all = particles_with(
        &nodes,
        &[("b.wgsl", wgsl.as_bytes()), ("a.png", &a), ("b.png", &b)],
        0.1,
    );
    near_all(
        [xy(&all[0]), xy(&all[1])].concat(),
        [9.0, 20.0, 70.0, 3.0],
        0.1,
    );
}

#[test]
fn one_that_it_ends_fires_death_and_one_that_it_refuses_fires_nothing() {
    let wgsl = spawn("p.alive = p.random < 0.25;") + &update("p.alive = p.position.x < 39.9;");
    let subs = "sub_emitters: [(emitter: \"c\", trigger: Death), (emitter: \"c\", trigger: Birth)]";
    let nodes = burst(2000, &format!("{OWN} angle: 0, speed: 40, {subs}"))
        + ", Emitter(name: \"c\", burst_count: 1, shape: Point, speed: 0)";
    let all = with_behavior(&wgsl, &nodes, 2.0);
    let (at_births, at_deaths): (Vec<_>, Vec<_>) =
        all.iter().partition(|own| own.position[0] < 1.0);
    assert_eq!(at_births.len(), at_deaths.len());
    near(at_births.len() as f32, 500.0, 60.0);
    for child in at_deaths {
        near_all([child.position[0], child.age], [40.0, 1.0], 1e-3);
    }
}

#[test]
fn a_place_that_is_no_number_ends_the_particle() {
    let wgsl = update("p.position.x = 1.0 / (p.position.y * f32(p.age < 1.0));");
    let nodes = burst(3, &format!("{OWN} speed: 0, position: (0, 1)"));
    assert_eq!(with_behavior(&wgsl, &nodes, 0.9).len(), 3);
    assert_eq!(with_behavior(&wgsl, &nodes, 1.1).len(), 0);
}

#[test]
fn loops_end_after_a_thousand_turns_in_each_call() {
    for (looping, turns) in [
        ("loop { p.position.x += 1.0; }", 1000.0),
        ("while p.alive { for (;;) { p.position.x += 1.0; } }", 999.0),
        (
            "for (var i = 0; i < 700; i++) /* { */ { p.position.x += 1.0; }",
            700.0,
        ),
        ("p.position.x += first_above(2.0);", 3.0),
    ] {
        let helper = "fn first_above(x: f32) -> f32 { var n = 0.0; loop { if n > x { return n; } n += 1.0; } return n; }";
        let wgsl = update(looping) + helper;
        // A seek takes 180 steps at once, which are more turns than a software adapter allows a thread.
        let all = with_behavior(&wgsl, &burst(1, &format!("{OWN} speed: 0")), 3.0);
        near(all[0].position[0], 180.0 * turns, 0.0);
    }
}

#[test]
fn a_material_reads_custom_on_cards_models_ribbons_and_trails_sorted_or_not() {
    let wgsl = spawn("p.custom = vec4f(f32(p.velocity.x > 0.0), 0.25, 0.0, 1.0);")
        + &update("p.custom.z += seconds;");
    let material = "fn material(particle: Particle) -> vec4f { return particle.custom; }";
    let files: [(&str, &[u8]); 2] = [("b.wgsl", wgsl.as_bytes()), ("m.wgsl", material.as_bytes())];
    for camera in ["", "camera: (fov: 20),"] {
        for looks in [
            "material: \"m.wgsl\", start_size: 20",
            "material: \"m.wgsl\", start_size: 20, model: Cube",
            "material: \"m.wgsl\", start_size: 20, ribbon: true",
            "start_size: 0, trail: (material: \"m.wgsl\", width: 20, width_curve: [(0, 1)], seconds: 0.2)",
        ] {
            let pair = burst(
                2,
                &format!(
                    "{OWN} {looks}, blend: Normal, speed: 100, angle: (-90, 270), distribution: Even"
                ),
            );
            let ron = format!("Scene(size: (128, 32), {camera} nodes: [{pair}])");
            let picture = host().light(&mut at(load_with(&ron, &files), 0.5));
            near_all(picture.at(45.0, 0.0), [1.0, 0.25, 0.5], 0.01);
            // A ribbon's one piece is its first particle's.
            let left = if looks.contains("ribbon") { 1.0 } else { 0.0 };
            near_all(picture.at(-45.0, 0.0), [left, 0.25, 0.5], 0.01);
        }
    }
}

#[test]
fn a_save_reloads_it_and_a_mistake_names_its_line_and_keeps_the_last_good_one() {
    let folder = Folder::with_scene(&scene(&burst(1, &format!("{OWN} speed: 0"))));
    let blowing = |speed: &str| {
        format!(
            "\n\n{}",
            update(&format!("p.position.x += {speed} * seconds;"))
        )
    };
    folder.write("b.wgsl", blowing("10.0"));
    let mut player = at(Player::open(folder.path("scene.ron")).unwrap(), 2.0);
    let mut host = host();
    near(living(&mut host, &mut player)[0][0].position[0], 20.0, 1e-3);
    folder.write("b.wgsl", blowing("30.0"));
    player.reload().unwrap();
    near(living(&mut host, &mut player)[0][0].position[0], 60.0, 1e-3);

    folder.write("b.wgsl", blowing("secnods"));
    mentions(
        &player.reload().unwrap_err().to_string(),
        &["b.wgsl:3:", "secnods", "`seconds`"],
    );
    near(living(&mut host, &mut player)[0][0].position[0], 60.0, 1e-3);
    mentions(&folder.refusal("check b.wgsl"), &["b.wgsl:3:"]);
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    for (wgsl, cause) in [
        (
            "fn other() {}".to_owned(),
            "fn update(particle: Moving, seconds: f32)",
        ),
        (
            "fn update(particle: Moving) -> Moving { return particle; }".to_owned(),
            "fn update(particle: Moving, seconds: f32)",
        ),
        (update("p.position.x = dpdx(p.age);"), "no pixels"),
        (update("p.position.x = jobs[0].schedule.fraction;"), "jobs"),
        (update("p.position.x = fxrun_value(9u).x;"), "fxrun_value"),
        (
            update("loop { fxrun_turns_left = 9u; }"),
            "fxrun_turns_left",
        ),
        (
            update("loop { }").replace("var p", "var fxrun_turns_left = 9u; var p"),
            "fxrun_turns_left",
        ),
    ] {
        mentions(
            &refusal(&burst(1, OWN), &[("b.wgsl", wgsl.as_bytes())]),
            &["b.wgsl", cause],
        );
    }
}

#[test]
fn its_names_may_be_those_of_fxruns_own_shaders() {
    let wgsl = "struct Born { x: f32 } const jobs = 7.0; fn advance(born: Born) -> f32 { return born.x + jobs; }".to_owned()
        + &update("p.position.x = advance(Born(2.0));");
    near(
        with_behavior(&wgsl, &burst(1, OWN), 0.5)[0].position[0],
        9.0,
        1e-3,
    );
}
