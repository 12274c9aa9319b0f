//! The distance to a silhouette that a shader can ask for, against a search of every pixel.

use crate::support::*;

/// Neither is a multiple of the blocks that the search reads.
const SIZE: [u32; 2] = [62, 46];
const SPECKS: [[u32; 2]; 6] = [[0, 0], [7, 3], [8, 24], [39, 20], [40, 45], [61, 11]];
const WITHIN: f32 = 13.0;

#[test]
fn it_is_exact_as_far_as_was_asked_and_no_less_beyond() {
    let [width, height] = SIZE;
    let specks = png(width, height, |x, y| {
        [255, 255, 255, 255 * u8::from(SPECKS.contains(&[x, y]))]
    });
    let ron = format!(
        r#"Scene(size: ({width}, {height}), background: "transparent", nodes: [
            Sprite(texture: "specks.png"), PostProcess(effects: [Shader(file: "d.wgsl")])])"#
    );
    let straight: fn(f32, f32) -> f32 = f32::hypot;
    for (metric, length) in [("straight", straight), ("steps", |x, y| x.abs() + y.abs())] {
        let shader = format!(
            r#"//! distance = {{ within = "{WITHIN}", metric = "{metric}" }}
            fn effect(p: vec2f) -> vec4f {{ return vec4f(silhouette_distance(p) / 64.0, 0.0, 0.0, 1.0); }}"#
        );
        let files = [("specks.png", &specks[..]), ("d.wgsl", shader.as_bytes())];
        for executor in EXECUTORS {
            let picture = host_on(executor).light(&mut load_with(&ron, &files));
            for ([x, y], pixel) in picture.points() {
                let column = x + width as f32 / 2.0 - 0.5;
                let row = height as f32 / 2.0 - y - 0.5;
                let each = SPECKS.map(|[x, y]| length(x as f32 - column, y as f32 - row));
                let nearest = each.into_iter().fold(f32::MAX, f32::min);
                let found = 64.0 * pixel[0];
                if nearest <= WITHIN {
                    near(found, nearest, 0.02);
                } else {
                    assert2::assert!(found >= nearest - 0.05);
                }
            }
        }
    }
}
