//! Times the window's work on the CPU while a value is dragged, without a window.

use std::time::{Duration, Instant};

use anyhow::Context;
use glam::UVec2;
use serde::Serialize;

use super::inspector::{Inspector, new_context};
use crate::{
    Offscreen, Target,
    control::{Command, Session},
};

const WINDOW: egui::Vec2 = egui::vec2(1280.0, 720.0);
const WARM_UP_FRAMES: u32 = 10;

/// Medians, in milliseconds a frame.
#[derive(Serialize)]
pub struct DragTimes {
    pub edit_ms: f64,
    pub panels_ms: f64,
    /// Planning the scene's frame and recording its commands.
    pub scene_ms: f64,
}

/// `path` names a number, whose node is selected.
pub fn time_drag(
    session: &mut Session,
    offscreen: &mut Offscreen,
    path: &str,
    frames: u32,
) -> anyhow::Result<DragTimes> {
    let first: f64 = session
        .player
        .get(path)?
        .parse()
        .context("--drag takes the path of a number")?;
    let mut inspector = Inspector::new(true, false, false);
    inspector.selection.node = path.rsplit_once('.').map_or("", |(node, _)| node).into();
    let context = new_context();
    let size = UVec2::new(WINDOW.x as u32, WINDOW.y as u32);
    let view = offscreen
        .gpu
        .target(size, wgpu::TextureFormat::Rgba8Unorm)?;
    let mut laps: [Vec<Duration>; 3] = Default::default();
    for frame in 0..WARM_UP_FRAMES + frames {
        let mut begun = Instant::now();
        let mut lap = |part: usize| {
            let taken = std::mem::replace(&mut begun, Instant::now()).elapsed();
            laps[part].extend(Some(taken).filter(|_| frame >= WARM_UP_FRAMES));
        };
        session.begin_gesture();
        let values = vec![format!(
            "{path}={}",
            first * (1.0 - f64::from(frame % 50 + 1) / 100.0)
        )];
        session.run(&Command::Set { values })?;
        lap(0);

        inspector.prepare(session);
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, WINDOW)),
            ..Default::default()
        };
        let mut output =
            context.run_ui(input, |ui| inspector.show(ui, session, Default::default()));
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(output.shapes, 1.0));
        lap(1);

        session.player.advance(1.0 / 60.0);
        let mut encoder = offscreen
            .gpu
            .device
            .create_command_encoder(&Default::default());
        session
            .player
            .draw(&mut offscreen.renderer, &mut encoder, &Target::new(&view))?;
        let commands = encoder.finish();
        lap(2);
        offscreen.gpu.queue.submit([commands]);
        offscreen.gpu.wait(None)?;
    }
    let [edit_ms, panels_ms, scene_ms] = laps.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    Ok(DragTimes {
        edit_ms,
        panels_ms,
        scene_ms,
    })
}
