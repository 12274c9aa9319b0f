//! What a game does from frame to frame.

mod caches;
mod crowds;
mod culling;
mod driving;
mod edits;
mod hosts;
mod instances;
mod preparing;
mod replays;
mod spaces;
mod targets;
mod textures;
mod unchanged;
mod viewports;

use fxrun::{Camera, Player, wgpu};

use crate::support::*;

/// A scene of 64×64.
fn with_params(params: &str, nodes: &str) -> Player {
    load(&format!(
        "Scene(size: (64, 64), params: {{{params}}}, nodes: [{nodes}])"
    ))
}

fn light_at(player: &mut Player, x: f32, y: f32) -> [f32; 4] {
    host().light(player).at(x, y)
}

/// The threads of the next frame that begin before the last pass of steps. That takes 64, so only
/// the replay of an older particle needs more.
fn replayed(host: &mut Host, player: &mut Player) -> u32 {
    let passes = host.inspect(player).passes.into_iter();
    let of_steps = passes.filter(|pass| pass.label == "take_steps");
    of_steps.rev().skip(1).map(|pass| pass.size[0]).sum()
}

fn oracle_codes(player: &mut Player) -> Picture {
    let mut host = host();
    host.renderer.is_oracle = true;
    host.codes(player)
}

fn flat_camera(x: f32, y: f32) -> Option<Camera> {
    Some(Camera::Flat {
        position: [x, y],
        zoom: 1.0,
        rotation: 0.0,
    })
}

fn matrices(view: glam::Mat4, projection: glam::Mat4) -> Option<Camera> {
    Some(Camera::Matrices {
        view: view.to_cols_array_2d(),
        projection: projection.to_cols_array_2d(),
    })
}

/// One that can be drawn on and read, and with one sample also copied.
fn make_texture(
    host: &Host,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    samples: u32,
) -> wgpu::Texture {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    if samples == 1 {
        usage |= wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
    }
    host.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

fn write_texture(host: &Host, texture: &wgpu::Texture, bytes: &[u8]) {
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(bytes.len() as u32 / texture.height()),
        ..Default::default()
    };
    host.queue
        .write_texture(texture.as_image_copy(), bytes, layout, texture.size());
}

/// Why a frame cannot be drawn.
fn refusal(host: &mut Host, player: &mut Player, target: &fxrun::Target) -> String {
    let mut encoder = host.device.create_command_encoder(&Default::default());
    player
        .draw(&mut host.renderer, &mut encoder, target)
        .unwrap_err()
        .to_string()
}
