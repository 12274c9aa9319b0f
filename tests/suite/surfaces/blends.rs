//! `Subtract` and `Refract`.

use fxrun::{Target, wgpu::TextureFormat};

use super::*;

#[test]
fn subtracting_stops_at_black() {
    let color = "(0.5, 2, 0, 0.5)";
    for node in [
        format!("Rect(color: {color}, blend: Subtract)"),
        format!("Rect(color: {color}, blend: Subtract, effects: [Blur()])"),
        format!("Arc(radius: 10, color: {color}, blend: Subtract)"),
        // Its far side subtracts too.
        "Mesh(model: Cube, size: 50, color: (0.25, 1, 0, 0.5), blend: Subtract, surface: (lit: 0))"
            .into(),
        format!(
            "Emitter(burst_count: 1, shape: Point, texture: Square, start_color: {color}, blend: Subtract)"
        ),
    ] {
        let after = "Rect(color: (0.1, 0.1, 0.1), blend: Additive)";
        let ron =
            format!("Scene(size: (64, 64), background: (0.6, 0.6, 0.6), nodes: [{node}, {after}])");
        for executor in EXECUTORS {
            near_all(
                host_on(executor).light(&mut load(&ron)).at(3.0, 3.0),
                [0.45, 0.1, 0.7, 1.0],
                0.002,
            );
        }
    }
}

/// Red is u and green is v, so a pixel says where it was taken from.
const MAP: &str = "Rect(size: 64, material: \"uv.wgsl\")";
const SHOWS_UV: &[u8] =
    b"fn material(particle: Particle) -> vec4f { return vec4f(particle.uv, 0.0, 1.0); }";

/// How far each pixel's source is from it.
fn shifts(nodes: &str, files: &[(&str, &[u8])]) -> impl Fn(f32, f32) -> [f32; 2] + use<> {
    let files = [files, &[("uv.wgsl", SHOWS_UV)]].concat();
    let [raster, compute] = EXECUTORS.map(|executor| {
        host_on(executor).light(&mut load_with(&small(&format!("{MAP}, {nodes}")), &files))
    });
    assert2::assert!(raster.largest_gap(&compute) < 0.002);
    move |x, y| {
        let [u, v, ..] = raster.at(x, y);
        [64.0 * (u - 0.5) - x, 64.0 * (v - 0.5) - y]
    }
}

#[test]
fn refraction_shifts_down_the_slope_by_its_alpha() {
    let puff = "Emitter(burst_count: 1, shape: Point, start_size: 60, blend: Refract, start_color: (1, 0, 0, 0.5), refraction: 30)";
    let shift_at = shifts(puff, &[]);
    for [x, y] in [[8.5, 0.5], [-10.5, 10.5], [4.5, -15.5], [31.5, 0.5_f32]] {
        let radius = x.hypot(y);
        let alpha = 0.5 * (1.0 - radius / 30.0).max(0.0).powi(2);
        // The slope is measured between pixels, which turns it by a few degrees.
        near_all(
            shift_at(x, y),
            [x, y].map(|along| 30.0 * alpha * along / radius),
            0.5,
        );
    }
}

#[test]
fn refraction_follows_a_normal_map_and_adds_up() {
    let leaning = png(2, 2, |_, _| [204, 128, 230, 255]);
    let lens = "Rect(size: 30, blend: Refract, surface: (normals: (texture: \"n.png\"))";
    let files = [("n.png", &leaning[..])];
    let one = shifts(&format!("{lens})"), &files);
    near_all(one(0.5, 0.5), [0.6 * 8.0, 0.0], 0.1);
    near_all(one(20.5, 0.5), [0.0, 0.0], 0.05);
    let two = shifts(
        &format!("{lens}), {lens}, rotation: 90, opacity: 0.5)"),
        &files,
    );
    near_all(two(0.5, 0.5), [0.6 * 8.0, 0.6 * 4.0], 0.1);
    let clear = shifts(&format!("{lens}, color: \"transparent\")"), &files);
    near_all(clear(0.5, 0.5), [0.0, 0.0], 0.05);
}

#[test]
fn a_refracting_ball_is_a_lens() {
    let shift_at = shifts(
        "Mesh(model: Sphere, size: 50, blend: Refract, refraction: -10)",
        &[],
    );
    near_all(shift_at(12.5, -7.5), [-5.0, 3.0], 0.15);
}

#[test]
fn refraction_bends_the_hosts_picture() {
    let mut host = host();
    let backdrop = host.texture([64, 64], TextureFormat::Rgba16Float);
    host.submit(
        &mut load_with(&small(MAP), &[("uv.wgsl", SHOWS_UV)]),
        &Target::new(&backdrop),
    );
    let target = host.texture([64, 64], TextureFormat::Rgba16Float);
    let lens = small("Mesh(model: Sphere, size: 50, blend: Refract, refraction: 10)");
    host.submit(&mut load(&lens), &Target::new(&target).over(&backdrop));
    near(
        64.0 * (host.read(&target).at(12.5, 0.5)[0] - 0.5),
        17.5,
        0.15,
    );
}
