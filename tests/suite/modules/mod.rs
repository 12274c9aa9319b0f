//! What an emitter's modules do to its particles, as an inspection lists them.

mod behaviors;
mod births;
mod bounds;
mod colliders;
mod figures;
mod firing;
mod history;
mod individuals;
mod motion;
mod placing;
mod silhouettes;
mod textures;

use fxrun::{ParticleState, Player};

use crate::support::*;

/// A floor far below makes an emitter stepped, and changes nothing else.
const CLOSED_AND_STEPPED: [&str; 2] = ["", "floor: (y: -1e5),"];

fn scene(nodes: &str) -> String {
    format!("Scene(size: (256, 256), nodes: [{nodes}])")
}

/// An emitter with one burst, at its own position unless `fields` has a shape.
fn burst(count: u32, fields: &str) -> String {
    let shape = if fields.contains("shape:") {
        ""
    } else {
        "shape: Point,"
    };
    let lifetime = if fields.contains("lifetime:") {
        ""
    } else {
        "lifetime: 4,"
    };
    format!("Emitter(burst_count: {count}, looping: false, {shape} {lifetime} {fields})")
}

/// By emitter.
fn living(host: &mut Host, player: &mut Player) -> Vec<Vec<ParticleState>> {
    host.renderer.request_particles();
    let emitters = host.inspect(player).emitters.into_iter();
    emitters.map(|emitter| emitter.particles.unwrap()).collect()
}

/// Those of all the emitters.
fn particles(nodes: &str, time: f64) -> Vec<ParticleState> {
    particles_with(nodes, &[], time)
}

fn particles_with(nodes: &str, files: &[(&str, &[u8])], time: f64) -> Vec<ParticleState> {
    living(&mut host(), &mut at(load_with(&scene(nodes), files), time)).concat()
}

fn refusal(nodes: &str, files: &[(&str, &[u8])]) -> String {
    let loaded = with_files(&scene(nodes), files);
    loaded.expect_err("it loads").to_string()
}

fn xy(particle: &ParticleState) -> [f32; 2] {
    [particle.position[0], particle.position[1]]
}

#[track_caller]
fn only_place(nodes: &str, time: f64) -> [f32; 2] {
    let all = particles(nodes, time);
    assert_eq!(all.len(), 1, "{nodes}");
    xy(&all[0])
}

/// By Kolmogorov and Smirnov's test, which a true sample fails once in a thousand times.
#[track_caller]
fn assert_uniform(shares: impl IntoIterator<Item = f32>) {
    let mut sorted: Vec<_> = shares.into_iter().collect();
    sorted.sort_by(f32::total_cmp);
    let count = sorted.len() as f32;
    assert2::assert!(count >= 1000.0);
    let gaps = sorted
        .iter()
        .enumerate()
        .map(|(rank, share)| (share - (rank as f32 + 0.5) / count).abs());
    let widest = gaps.fold(0.0, f32::max);
    assert2::assert!(widest < 1.95 / count.sqrt());
}
