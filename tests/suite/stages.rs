//! An effect's stages, and the built-in effects that share their work through one.

use fxrun::Executor;

use crate::support::*;

/// Its stage is a slope that goes below 0, and a second stage reads the first.
const SLOPES: &str = r#"//! [params]
//! spacing = { default = 1 }
//! [stages.first]
//! of = "slope"
//! spacing = "spacing"
//! [stages.second]
//! of = "raised"
fn slope(p: vec2f) -> vec4f { return vec4f(p / 64.0, 0.0, 0.0); }
fn raised(p: vec2f) -> vec4f { return first_clamped(p) + source(p); }
fn effect(p: vec2f) -> vec4f { return vec4f(second(p).rgb, 1.0); }
"#;

fn under(effect: &str) -> String {
    small(&format!(
        "Rect(size: 99, color: (0.5, 0.5, 0.5)), PostProcess(effects: [{effect}])"
    ))
}

#[test]
fn a_stage_gives_its_function_up_to_the_frames_edge_at_any_spacing() {
    for executor in [Executor::Raster, Executor::Compute] {
        for spacing in [0.0, 1.0, 5.5, 1e9] {
            let effect = format!(r#"Shader(file: "s.wgsl", values: {{"spacing": {spacing:?}}})"#);
            let mut player = load_with(&under(&effect), &[("s.wgsl", SLOPES.as_bytes())]);
            for ([x, y], pixel) in host_on(executor).light(&mut player).points() {
                near_all(pixel, [0.5 + x / 64.0, 0.5 + y / 64.0, 0.5, 1.0], 0.004);
            }
        }
    }
}

#[test]
fn a_stage_of_an_unfit_function_is_named_at_its_line() {
    for name in ["slop", "effect"] {
        let shader = SLOPES.replace(r#"of = "slope""#, &format!(r#"of = "{name}""#));
        let scene = under(r#"Shader(file: "s.wgsl")"#);
        let error = with_files(&scene, &[("s.wgsl", shader.as_bytes())]).unwrap_err();
        mentions(
            &error.to_string(),
            &["s.wgsl:4", "a stage cannot be of", name],
        );
    }
}

#[test]
fn a_long_motion_blur_spreads_a_speck_evenly() {
    let ron = "Scene(size: (400, 8), nodes: [Rect(size: 2, color: (50.0, 50.0, 50.0)), \
        PostProcess(effects: [MotionBlur(velocity: (200, 0), kernel_size: 101)])])";
    let picture = light(ron, 0.0);
    // Its two pixels over 200, less the share that stays in place.
    let even = 50.0 * 2.0 / 200.0 * 100.0 / 101.0;
    for x in (-95..95).filter(|x: &i32| x.abs() > 2) {
        near(picture.at(x as f32 + 0.5, 0.5)[0], even, 0.05 * even);
    }
    assert_eq!(picture.at(110.5, 0.5)[0], 0.0);
}
