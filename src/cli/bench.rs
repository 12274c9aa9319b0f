//! `fxrun bench`.

use std::{collections::VecDeque, path::PathBuf, time::Instant};

use glam::UVec2;
use serde_json::json;

use super::print::say;
use crate::{Offscreen, Player, Target, export};

/// Frames by which the CPU may lead the GPU, as with a swap chain.
const LEAD: usize = 3;
/// Frames whose pass times are taken, for a median.
const TIMED_FRAMES: usize = 5;

#[derive(clap::Args)]
#[group(skip)]
pub struct Bench {
    /// [default: the scene's size]
    #[arg(long, value_name = "WxH", value_parser = export::parse_size)]
    size: Option<UVec2>,
    /// Frames to run before timing
    #[arg(long, value_name = "N", default_value = "120")]
    warmup: u32,
    /// Frames to time
    #[arg(long, value_name = "N", default_value = "120", value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Start at this time
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = export::parse_seconds)]
    time: f64,
    /// Save the last frame
    #[arg(long, value_name = "OUT.png")]
    png: Option<PathBuf>,
    /// Also time the frames as a PNG sequence: drawing alone, encoding alone, and both
    #[arg(long)]
    bake: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn bench(
    mut player: Player,
    mut offscreen: Offscreen,
    options: &Bench,
    started: Instant,
) -> anyhow::Result<()> {
    let size = options
        .size
        .unwrap_or(player.scene.size().round().as_uvec2());
    let gpu = offscreen.gpu.clone();
    let view = gpu.target(size, wgpu::TextureFormat::Rgba8Unorm)?;
    player.seek(options.time);
    // Returns the seconds that the CPU spent on its own part.
    let mut run = |frames: u32, step: f64| {
        let mut in_flight = VecDeque::new();
        let mut busy = 0.0;
        for _ in 0..frames {
            let begun = Instant::now();
            player.advance(step);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            player.draw(&mut offscreen.renderer, &mut encoder, &Target::new(&view))?;
            let commands = encoder.finish();
            busy += begun.elapsed().as_secs_f64();
            in_flight.push_back(gpu.queue.submit([commands]));
            if in_flight.len() > LEAD {
                gpu.wait(in_flight.pop_front())?;
            }
        }
        gpu.wait(None).map(|()| busy)
    };
    run(1, 0.0)?;
    let first_frame_ms = started.elapsed().as_secs_f64() * 1e3;
    run(options.warmup, 1.0 / 60.0)?;
    let begun = Instant::now();
    let cpu_ms_per_frame = run(options.frames, 1.0 / 60.0)? * 1e3 / f64::from(options.frames);
    let ms_per_frame = begun.elapsed().as_secs_f64() * 1e3 / f64::from(options.frames);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak_rss_mib = status
        .lines()
        .find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse::<f64>()
                .ok()
        })
        .map(|kib| kib / 1024.0);

    if let Some(path) = &options.png {
        export::screenshot(offscreen.render(&mut player, size.into())?, path, &player)?;
    }
    let mut reports = Vec::new();
    for _ in 0..TIMED_FRAMES {
        player.advance(1.0 / 60.0);
        reports.push(offscreen.inspect(&mut player, size.into())?);
    }
    let mut passes = reports[0].passes.clone();
    for (index, pass) in passes.iter_mut().enumerate() {
        let mut times: Vec<f64> = reports
            .iter()
            .filter_map(|report| {
                report
                    .passes
                    .get(index)
                    .filter(|other| other.label == pass.label)?
                    .gpu_ms
            })
            .collect();
        times.sort_by(f64::total_cmp);
        pass.gpu_ms = times.get(times.len() / 2).copied();
    }
    let baking = options
        .bake
        .then(|| export::time_sequence(&mut offscreen, &mut player, size, options.frames.into()))
        .transpose()?;
    let adapter = gpu.device.adapter_info().name;
    let alive = reports[0]
        .emitters
        .iter()
        .map(|emitter| emitter.alive)
        .sum::<u64>();
    if options.json {
        let size = size.to_array();
        let frames = options.frames;
        let figures = json!({
            "adapter": adapter, "size": size, "frames": frames, "ms_per_frame": ms_per_frame, "cpu_ms_per_frame": cpu_ms_per_frame,
            "first_frame_ms": first_frame_ms, "peak_rss_mib": peak_rss_mib, "alive": alive, "passes": passes, "bake": baking,
        });
        say(format_args!("{figures:#}"));
    } else {
        say(format_args!(
            "{adapter}, {}×{}, {alive} particles",
            size.x, size.y
        ));
        say(format_args!(
            "{ms_per_frame:.3} ms a frame, of which {cpu_ms_per_frame:.3} ms on the CPU; first frame after {first_frame_ms:.0} ms"
        ));
        if let Some(times) = baking {
            let drawing = times.drawing_ms;
            let encoding = times.encoding_ms;
            say(format_args!(
                "{:.3} ms a frame as a PNG sequence; drawing alone {drawing:.3} ms, encoding alone {encoding:.3} ms",
                times.together_ms
            ));
        }
        passes.iter().for_each(|pass| {
            say(format_args!(
                "{:9.3} ms  {} ({}×{})",
                pass.gpu_ms.unwrap_or(f64::NAN),
                pass.label,
                pass.size[0],
                pass.size[1]
            ))
        });
    }
    Ok(())
}
