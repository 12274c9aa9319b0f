//! How particles move, against closed forms.

use fxrun::wgpu;

use crate::support::*;

/// One particle, leaving the origin to the right at 20 units a second.
fn scene(fields: &str, others: &str) -> String {
    let dot = "Emitter(name: \"e\", burst_count: 1, looping: false, lifetime: 9, shape: Point, angle: 0, speed: 20, start_size: 1, end_color: \"white\"";
    format!("Scene(size: (128, 128), nodes: [{dot}, {fields}), {others}])")
}

fn place(fields: &str, others: &str, time: f64) -> [f32; 2] {
    light(&scene(fields, others), time).centroid(0)
}

#[test]
fn gravity_and_damping_are_exact_at_any_frame_rate() {
    let coasted = (1.0 - (-1.4_f32).exp()) / 0.7;
    let wanted = [20.0 * coasted, -30.0 * (2.0 - coasted) / 0.7];
    // A floor far below makes it a stepped emitter.
    for stepping in ["", "floor: (y: -999)"] {
        for fps in [24, 60, 144] {
            let mut player = load(&scene(
                &format!("gravity: (0, -30), damping: 0.7, {stepping}"),
                "",
            ));
            let mut host = host();
            host.play(&mut player, fps, 2.0);
            near_all(host.light(&mut player).centroid(0), wanted, 0.01);
        }
    }
    near_all(
        place("gravity: (0, Keys([(0, 0), (2, 60)]))", "", 2.0),
        [40.0, 40.0],
        0.02,
    );
}

#[test]
fn steady_motion_is_still_steady_after_a_week() {
    let ron = scene("", "").replace("looping: false, lifetime: 9", "lifetime: 1");
    [0.1, 0.105, 0.11].into_iter().for_each(|age| {
        near(
            light(&ron, 604_800.0 + f64::from(age)).centroid(0)[0],
            20.0 * age,
            0.003,
        )
    });
}

#[test]
fn a_bounce_keeps_sheds_and_burns_its_shares() {
    // It lands after 1 s at 80 a second, leaves at 40, and is highest 0.5 s later.
    let fields =
        "gravity: (0, -80), floor: (y: -40, bounce: 0.5, friction: 0.25, lifetime_loss: 0.1)";
    near_all(place(fields, "", 1.5), [27.5, -30.0], 0.02);
    near_all(place(fields, "", 2.25), [35.0 + 11.25 * 0.25, -37.5], 0.02);
    near(
        place("gravity: (0, -80), floor: (y: -40, friction: 1)", "", 8.0)[1],
        -40.0,
        0.01,
    );
    let alive = |time: f64| {
        host().alive(&mut at(
            load(&scene(
                "gravity: (0, -80), floor: (y: -40, bounce: 1, lifetime_loss: 0.8)",
                "",
            )),
            time,
        ))[0]
    };
    assert_eq!([alive(1.79), alive(1.81)], [1, 0]);
}

#[test]
fn fields_push_pull_turn_and_drag() {
    let wind = "ForceField(strength: 10, direction: (3, 0), rotation: 90";
    near_all(place("", &format!("{wind})"), 2.0), [40.0, 20.0], 0.01);
    near_all(
        place("", &format!("{wind}, start: 1)"), 2.0),
        [40.0, 5.0],
        0.01,
    );
    near_all(
        place("", &format!("{wind}, radius: 10, falloff: false)"), 2.0),
        [40.0, 8.75],
        0.15,
    );
    near_all(
        place("space: Local", &format!("{wind})"), 2.0),
        [40.0, 0.0],
        0.01,
    );
    near_all(
        place(
            "",
            &format!("{wind}, targets: [\"other\"]), Emitter(name: \"other\", rate: 0)"),
            2.0,
        ),
        [40.0, 0.0],
        0.01,
    );
    near_all(
        place("", "ForceField(kind: Drag, strength: 1)", 2.0),
        [20.0 * (1.0 - (-2.0_f32).exp()), 0.0],
        0.01,
    );
    // Half of 10, halfway to the radius.
    near(
        place(
            "",
            "ForceField(strength: 10, direction: (0, 1), position: (0, 5000), radius: 10000)",
            1.0,
        )[1],
        2.5,
        0.01,
    );
    // An acceleration of v²/r holds a circle.
    near_all(
        place(
            "",
            "ForceField(kind: Point, position: (0, 20), strength: 20)",
            8.0,
        ),
        [20.0 * 8_f32.sin(), 20.0 - 20.0 * 8_f32.cos()],
        0.05,
    );
    assert2::assert!(
        place(
            "",
            "ForceField(kind: Vortex, position: (-50, 0), strength: 20)",
            1.0
        )[1] > 9.0
    );
    let alive = |time: f64| {
        host().alive(&mut at(
            load(&scene(
                "",
                "ForceField(strength: 0, position: (30, 0), kill_radius: 0.05)",
            )),
            time,
        ))[0]
    };
    assert_eq!([alive(1.49), alive(1.51)], [1, 0]);
}

#[test]
fn local_particles_move_with_their_node() {
    near_all(
        place(
            "space: Local, position: (0, Keys([(0, 0), (1, 9)])), rotation: Keys([(0, 0), (1, 90)])",
            "",
            1.0,
        ),
        [0.0, 29.0],
        0.01,
    );
    near_all(
        place(
            "position: (0, Keys([(0, 0), (1, 9)])), rotation: Keys([(0, 0), (1, 90)])",
            "",
            1.0,
        ),
        [20.0, 0.0],
        0.01,
    );
}

#[test]
fn noise_stirs_without_bunching() {
    let ron = |strength: u32| {
        let cloud = "burst_count: 60000, looping: false, speed: 0, shape: Rect(size: 128), start_size: 3, start_color: (0.05, 0, 0), end_color: (0.05, 0, 0)";
        small(&format!(
            "Emitter({cloud}, noise: (strength: {strength}, frequency: 0.04))"
        ))
    };
    let still = light(&ron(0), 0.5);
    let stirred = light(&ron(60), 0.5);
    let unevenness = |picture: &Picture| {
        picture
            .pixels
            .iter()
            .map(|pixel| (pixel[0] * 4096.0 / picture.sum(0) - 1.0).powi(2))
            .step_by(7)
            .sum::<f32>()
    };
    assert!(still != stirred, "the noise moved nothing");
    assert2::assert!(unevenness(&stirred) < 1.3 * unevenness(&still));
}

/// Runs the shader's own `curl` at many points, for its speed and its divergence.
#[test]
fn the_flow_has_no_divergence_and_peaks_at_its_strength() {
    let read = |name: &str| {
        let text = std::fs::read_to_string(repository(&format!("shaders/{name}.wgsl"))).unwrap();
        text.replace("#import", "// import")
    };
    for is_solid in [false, true] {
        let probe = format!(
            "const NOISE_PERIOD = 1024.0;
            @group(0) @binding(0) var<storage, read_write> speed_and_divergence: array<vec2f>;

            fn flow(p: vec3f) -> vec3f {{
                return curl(CurlNoise(5u, 1u, {is_solid}), p, 0.3);
            }}

            fn slope(p: vec3f, along: vec3f) -> f32 {{
                return dot(flow(p + along) - flow(p - along), along) / (2.0 * dot(along, along));
            }}

            @compute @workgroup_size(64)
            fn probe(@builtin(global_invocation_id) id: vec3u) {{
                let bits = vec3u(hash_with(1u, id.x), hash_with(2u, id.x), hash_with(3u, id.x));
                let p = vec3f(to_unit(bits.x), to_unit(bits.y), to_unit(bits.z)) * 30.0;
                let step = vec2f(0.004, 0.0);
                let divergence = slope(p, step.xyy) + slope(p, step.yxy) + slope(p, step.yyx);
                speed_and_divergence[id.x] = vec2f(length(flow(p)), divergence);
            }}"
        );
        let host = host();
        let size = 8 * 65536;
        let source = wgpu::ShaderSource::Wgsl(
            [
                read("lib/hash"),
                read("lib/noise"),
                read("particles/curl"),
                probe,
            ]
            .join("\n")
            .into(),
        );
        let module = &host
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source,
            });
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        };
        let pipeline = host.device.create_compute_pipeline(&descriptor);
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let results = host.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: results.as_entire_binding(),
        }];
        let group = host.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        let found: Vec<[f32; 2]> =
            bytemuck::pod_collect_to_vec(&host.read_buffer(size, |encoder, buffer| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(1024, 1, 1);
                drop(pass);
                encoder.copy_buffer_to_buffer(&results, 0, buffer, 0, size);
            }));
        let [peak, divergence] = [0, 1].map(|component| {
            found
                .iter()
                .map(|pair| pair[component].abs())
                .fold(0.0, f32::max)
        });
        assert!(
            (0.8..=1.02).contains(&peak) && divergence < 0.03,
            "peak {peak}, divergence {divergence}"
        );
    }
}

#[test]
fn a_random_parameter_is_one_value_wherever_it_is_used() {
    let dot = |color: &str, place: &str| {
        format!("Rect(size: 4, blend: Additive, color: {color}, position: {place})")
    };
    let part = format!(
        "Scene(params: {{\"at\": (0, 0)}}, nodes: [{}])",
        dot("(0, 0, 1)", "Param(\"at\")")
    );
    let nodes = [
        dot("(1, 0, 0)", "Param(\"tip\")"),
        format!(
            "Group(copies: 2, children: [{}])",
            dot("(0, 0.5, 0)", "Param(\"tip\")")
        ),
        "Include(file: \"part.ron\", values: {\"at\": Param(\"tip\")})".into(),
    ];
    for tip in [
        "Noise(amplitude: 25)",
        "Random(-25, 25)",
        "(Noise(amplitude: 25), Random(5, 25))",
    ] {
        let nodes = nodes.join(", ");
        let places = [1, 2].map(|seed| {
            let ron = format!(
                "Scene(size: (64, 64), seed: {seed}, params: {{\"tip\": {tip}}}, nodes: [{nodes}])"
            );
            let picture = host().light(&mut at(
                load_with(&ron, &[("part.ron", part.as_bytes())]),
                1.0,
            ));
            near_all(picture.centroid(1), picture.centroid(0), 0.01);
            near_all(picture.centroid(2), picture.centroid(0), 0.01);
            picture.centroid(0)
        });
        assert_ne!(places[0], places[1], "{tip}");
    }
}

#[test]
fn each_copy_of_an_include_draws_the_values_that_it_is_given() {
    let part = b"Scene(params: {\"at\": (0, 0)}, nodes: [Rect(size: 2, position: Param(\"at\")), Rect(size: 2, position: Param(\"at\"))])";
    let include = "Include(file: \"part.ron\", copies: 3, values: {\"at\": Random(-28, 28)})";
    let picture = host().light(&mut load_with(&small(include), &[("part.ron", part)]));
    // Three squares, each drawn twice in one place, touch 4 to 9 pixels each.
    let touched = picture.pixels.iter().filter(|pixel| pixel[0] > 0.0).count();
    assert2::assert!((12..=27).contains(&touched));
}

#[test]
fn keys_may_overshoot_but_not_past_their_fields_range() {
    let square = |side: &str| small(&format!("Rect(size: ({side}, 10))"));
    near(
        light(&square("Keys([(0, 10), (1, 50, Back)])"), 0.5).sum(0),
        535.08,
        0.5,
    );
    assert_eq!(
        light(&square("Keys([(0, 50), (1, 0, Back)])"), 0.5).sum(0),
        0.0
    );
}
