//! The scenes of each released format still open, and look as they did. `tests/released/README.md`
//! says where the pictures are from.

use fxrun::{Executor, Player, wgpu::TextureFormat};
use serde::Deserialize;

use crate::support::*;

const LEAST_PSNR: f64 = 45.0;

#[derive(Deserialize)]
struct Case {
    scene: String,
    times: Vec<f64>,
    /// Values that make a scene quick to draw, or its particles large enough to see.
    #[serde(default)]
    set: Vec<String>,
}

fn looks_as_released(version: &str, executor: Executor) {
    let folder = repository(&format!("tests/released/{version}"));
    let cases: Vec<Case> =
        serde_json::from_slice(&std::fs::read(folder.join("cases.json")).unwrap()).unwrap();
    assert2::assert!(!cases.is_empty());
    let mut host = host_on(executor);
    let mut differences = Vec::new();
    for Case { scene, times, set } in cases {
        let mut player = Player::open(folder.join(format!("scenes/{scene}.ron")))
            .unwrap_or_else(|error| panic!("{error}"));
        assert!(player.warnings().is_empty(), "{}", player.warnings());
        player.set_all(&set).unwrap();
        for time in times {
            let released = Picture::open(folder.join(format!("pictures/{scene}_{time}.png")));
            player.seek(time);
            let drawn = host.sized(
                &mut player,
                [released.width, released.height],
                TextureFormat::Rgba8Unorm,
            );
            let psnr = drawn.psnr(&released);
            if psnr.is_nan() || psnr < LEAST_PSNR {
                differences.push(format!(
                    "{scene} at {time} s: {psnr:.1} dB, off by up to {}",
                    drawn.largest_gap(&released)
                ));
            }
        }
    }
    assert!(
        differences.is_empty(),
        "these no longer look as they were released:\n{}",
        differences.join("\n")
    );
}

#[test]
fn version_1_looks_the_same_on_the_raster_executor() {
    looks_as_released("v1", Executor::Raster);
}

#[test]
fn version_1_looks_the_same_on_the_compute_executor() {
    looks_as_released("v1", Executor::Compute);
}
