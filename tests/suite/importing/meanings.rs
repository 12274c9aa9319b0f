//! Each format's particles against its formulas.

use super::*;

/// The particles of an input's first emitter.
fn imported(arguments: &str, time: f64) -> Vec<ParticleState> {
    let folder = inputs();
    folder.run(&format!("import in/{arguments} -o out.ron"));
    living(&folder, "out.ron", time).remove(0)
}

#[test]
fn a_pex_has_y_down_unless_it_is_told() {
    for (option, up) in [("", -1.0), ("--y-up", 1.0)] {
        let all = imported(&format!("jet.pex {option}"), 1.5);
        near(all.len() as f32, 75.0, 1.0);
        for particle in all {
            let (age, life) = (particle.age, particle.age / 2.0);
            let fall = 100.0 * age + 20.0 * age * age;
            near_all(particle.position, [10.0 * age * age, up * fall, 0.0], 0.05);
            let width = 40.0 - 20.0 * life;
            near_all(particle.size, [width, width / 2.0], 0.05);
            near_all(particle.color, [1.0 - life, 0.2, life, 1.0], 0.01);
        }
    }
}

#[test]
fn an_orbit_starts_opposite_to_its_angle() {
    let all = imported("whirl.plist", 1.5);
    near(all.len() as f32, 20.0, 1.0);
    for particle in all {
        let radius = 100.0 - 40.0 * particle.age;
        let (sine, cosine) = (90.0 * particle.age).to_radians().sin_cos();
        near_all(
            particle.position,
            [-radius * cosine, -radius * sine, 0.0],
            0.05,
        );
        near_all(particle.size, [16.0; 2], 0.01);
    }
}

#[test]
fn a_full_pool_holds_births_back() {
    let folder = inputs();
    folder.write("in/embers.p", EMBERS.replace("max: 200", "max: 9"));
    folder.run("import in/embers.p -o out.ron");
    let all = living(&folder, "out.ron", 1.5).remove(0);
    near(all.len() as f32, 9.0, 1.0);
    assert2::assert!(all.iter().all(|particle| particle.age > 0.6));
}

#[test]
fn libgdx_counts_milliseconds_and_its_wind_is_a_velocity() {
    assert2::assert!(imported("embers.p", 0.45).is_empty());
    let all = imported("embers.p", 2.0);
    near(all.len() as f32, 30.0, 1.0);
    for particle in all {
        let (age, life) = (particle.age, particle.age / 2.0);
        let x = (60.0 * 30_f32.to_radians().cos() - 10.0) * age;
        near_all(
            particle.position,
            [x, 30.0 * age - 20.0 * age * age, 0.0],
            0.05,
        );
        let width = 24.0 * (1.0 - (2.0 * life - 1.0).abs());
        near_all(particle.size, [width, width / 2.0], 0.05);
        near_all(particle.color, [1.0, 0.6, 0.2, 1.0 - life], 0.01);
    }
}

#[test]
fn a_pixi_burst_is_evenly_spaced() {
    let all = imported("fountain.json", 1.0);
    let mut places = Vec::new();
    for particle in &all {
        let [x, y, _] = particle.position;
        near_all(particle.size, [24.0, 12.0], 0.01);
        near_all(particle.color, [0.5, 0.0, 0.5, 1.0], 0.01);
        places.push([x.round() as i32, y.round() as i32]);
    }
    places.sort();
    assert_eq!(places, [[-70, 0], [0, -70], [0, 70], [70, 0]]);
}

#[test]
fn pixis_old_schema_takes_its_picture_from_the_command() {
    let all = imported("drops.json --texture in/dot.png", 1.95);
    // Its first wave is at time 0.
    near(all[0].age, 1.95, 2e-3);
    assert_eq!(all.len(), 20);
    for particle in all {
        let speeding = particle.age.min(0.5);
        let fall = 50.0 * speeding * (1.0 + speeding) + 100.0 * (particle.age - speeding);
        near_all(particle.position, [0.0, -fall, 0.0], 0.1);
        near(particle.size[0], 8.0 + 4.0 * particle.age, 0.01);
    }
}

#[test]
fn godots_damping_is_a_steady_loss_and_its_defaults_are_unwritten() {
    let folder = inputs();
    folder.run("import in/sparks.tscn -o out.ron");
    let [sparks, dust] = living(&folder, "out.ron", 1.5).try_into().unwrap();
    assert_eq!(sparks.len(), 12);
    near_all(sparks[0].position, [0.0, 105.0, 0.0], 0.05);
    near_all(sparks[0].size, [16.0, 8.0], 0.01);
    near_all(sparks[0].color, [1.0, 0.25, 0.0, 0.25], 0.01);
    near(dust.len() as f32, 10.0, 1.0);
    for particle in dust {
        near(particle.position[1], -490.0 * particle.age.powi(2), 0.05);
    }
}

#[test]
fn a_smooth_curve_becomes_easings() {
    let folder = inputs();
    let points =
        "Vector2(0, 0), 0, 0, 0, 0, Vector2(0.25, 1), 0, 0, 0, 0, Vector2(1, 0), 0, 0, 0, 0";
    let curve =
        format!("[sub_resource type=\"Curve\" id=\"c\"]\n_data = [{points}]\n[node name=\"Root");
    let text =
        SPARKS.replace("[node name=\"Root", &curve) + "scale_amount_curve = SubResource(\"c\")\n";
    folder.write("in/sparks.tscn", text);
    folder.run("import in/sparks.tscn -o out.ron");
    mentions(
        &folder.text("out.ron"),
        &["[(0, 0), (0.25, 1, EaseInOut), (1, 0, EaseInOut)]"],
    );
}

#[test]
fn pictures_turn_as_each_format_says() {
    let folder = inputs();
    folder.run("import in/jet.pex in/embers.p in/fountain.json -o .");
    mentions(&folder.text("jet.ron"), &["roll: Life([(0, 0), (1, -90)])"]);
    for scene in ["embers.ron", "fountain.ron"] {
        mentions(&folder.text(scene), &["rotate_to_launch: true"]);
    }
}

#[test]
fn the_scene_reads_well_and_its_view_holds_the_effect() {
    let folder = inputs();
    folder.run("import in/embers.p -o out.ron");
    let text = folder.text("out.ron");
    mentions(
        &text,
        &[
            "name: \"slow_embers\"",
            "blending: Srgb",
            "looping: false",
            "rate: 30,",
        ],
    );
    assert2::assert!(!text.contains("blend:") && text.lines().count() < 16);
    folder.run("fmt --check out.ron");
    let mut player = opened(&folder, "out.ron", 2.0);
    near(player.duration() as f32, 3.5, 0.1);
    let [width, height] = player.size().map(|side| side as u32);
    let picture = host().sized(
        &mut player,
        [width, height],
        fxrun::wgpu::TextureFormat::Rgba8Unorm,
    );
    let is_lit = |x: u32, y: u32| picture.pixel(x, y) != picture.pixel(0, 0);
    assert2::assert!(width <= 160 && height <= 96);
    assert2::assert!((0..width).any(|x| is_lit(x, height / 2)));
    assert2::assert!(!(0..width).any(|x| is_lit(x, 0) || is_lit(x, height - 1)));
    assert2::assert!(!(0..height).any(|y| is_lit(0, y) || is_lit(width - 1, y)));
}
