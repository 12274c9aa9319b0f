//! What the tests share.

mod desk;
mod gpu;
mod mutation;
mod process;

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

pub use desk::*;
use fxrun::{Memory, Player};
pub use gpu::*;
pub use mutation::*;
pub use process::*;
use proptest::test_runner::{Config, RngSeed};

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    }
}

pub fn with_files(ron: &str, files: &[(&str, &[u8])]) -> Result<Player, fxrun::Error> {
    Player::from_source(
        files.iter().fold(
            Memory::default().with("scene.ron", ron),
            |all, (name, bytes)| all.with(name, *bytes),
        ),
        "scene.ron",
    )
}

pub fn load_with(ron: &str, files: &[(&str, &[u8])]) -> Player {
    with_files(ron, files).unwrap_or_else(|error| panic!("{error}"))
}

pub fn load(ron: &str) -> Player {
    load_with(ron, &[])
}

/// A scene of 64×64 with these nodes.
pub fn small(nodes: &str) -> String {
    format!("Scene(size: (64, 64), nodes: [{nodes}])")
}

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    encoded(
        &image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into()).into(),
        image::ImageFormat::Png,
    )
}

pub fn encoded(image: &image::DynamicImage, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn opaque_grey(code: f32) -> [f32; 4] {
    [code, code, code, 255.0]
}

pub fn encode(light: f32) -> f32 {
    if light <= 0.0031308 {
        12.92 * light
    } else {
        1.055 * light.powf(1.0 / 2.4) - 0.055
    }
}

pub fn decode(value: f32) -> f32 {
    if value <= 0.04045 {
        value / 12.92
    } else {
        ((value + 0.055) / 1.055).powf(2.4)
    }
}

#[track_caller]
pub fn near(found: f32, wanted: f32, within: f32) {
    assert!(
        (found - wanted).abs() <= within,
        "{found} is not within {within} of {wanted}"
    );
}

/// The lists must be equally long, except that a pixel may be held against a colour without alpha.
#[track_caller]
pub fn near_all(found: impl AsRef<[f32]>, wanted: impl AsRef<[f32]>, within: f32) {
    let found = found.as_ref();
    let wanted = wanted.as_ref();
    assert!(
        !wanted.is_empty(),
        "nothing is wanted, so nothing would be checked"
    );
    let leaves_alpha_out = found.len() == 4 && wanted.len() == 3;
    assert!(
        found.len() == wanted.len() || leaves_alpha_out,
        "{found:?} is not as long as {wanted:?}"
    );
    for (index, (value, wanted_value)) in found.iter().zip(wanted).enumerate() {
        assert!(
            (value - wanted_value).abs() <= within,
            "at {index}, {found:?} is not within {within} of {wanted:?}"
        );
    }
}

#[track_caller]
pub fn mentions(text: &str, parts: &[&str]) {
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "`{part}` is missing from:\n{text}"));
}

#[test]
#[should_panic(expected = "is not as long as")]
fn an_empty_result_is_near_nothing() {
    near_all([0.0; 0], [1.0], 9.0);
}
