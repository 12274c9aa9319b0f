//! `fxrun bench`.

mod crowd;

use std::{
    collections::VecDeque,
    path::PathBuf,
    time::{Duration, Instant},
};

use glam::UVec2;
use serde::Serialize;

use self::crowd::{Crowd, CrowdOptions};
use super::print::say;
use crate::{
    Inspection, Offscreen, PassState, Player, Target,
    control::Session,
    export::{self, BakeTimes},
    viewer::{DragTimes, time_drag},
};

const FRAME_SECONDS: f64 = 1.0 / 60.0;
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
    /// Also time the window's work on the CPU while the number at this path is dragged
    #[arg(long, value_name = "PATH")]
    drag: Option<String>,
    #[command(flatten)]
    crowd: CrowdOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Measurements {
    adapter: String,
    size: [u32; 2],
    frames: u32,
    ms_per_frame: f64,
    cpu_ms_per_frame: f64,
    uploaded_bytes_per_frame: u64,
    whole_frame_passes: usize,
    first_frame_ms: f64,
    peak_rss_mib: Option<f64>,
    alive: u64,
    passes: Vec<PassState>,
    bake: Option<BakeTimes>,
    drag: Option<DragTimes>,
}

/// `started` is when the process did.
pub fn bench(
    mut player: Player,
    mut offscreen: Offscreen,
    options: &Bench,
    started: Instant,
) -> anyhow::Result<()> {
    let size = options
        .size
        .unwrap_or(player.scene.size().round().as_uvec2());
    let view = offscreen
        .gpu
        .target(size, wgpu::TextureFormat::Rgba8Unorm)?;
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let frames = f64::from(options.frames);

    player.seek(options.time);
    let crowd = Crowd::spawn(&mut player, &options.crowd)?;
    let mut run =
        |frames: u32, step: f64| play(&mut player, &crowd, &mut offscreen, &view, frames, step);
    run(1, 0.0)?;
    let first_frame_ms = milliseconds(started.elapsed());
    run(options.warmup, FRAME_SECONDS)?;
    let begun = Instant::now();
    let cost = run(options.frames, FRAME_SECONDS)?;
    let ms_per_frame = milliseconds(begun.elapsed()) / frames;
    let peak_rss_mib = peak_rss_mib();

    if let Some(path) = &options.png {
        export::screenshot(offscreen.render(&mut player, size.into())?, path, &player)?;
    }
    let mut reports = Vec::new();
    for _ in 0..TIMED_FRAMES {
        player.advance(FRAME_SECONDS);
        crowd.update(&mut player)?;
        reports.push(offscreen.inspect(&mut player, size.into())?);
    }
    let mut bake = None;
    if options.bake {
        bake = Some(export::time_sequence(
            &mut offscreen,
            &mut player,
            size,
            options.frames.into(),
        )?);
    }
    let mut drag = None;
    if let Some(path) = &options.drag {
        let mut session = Session::new(player, Default::default());
        drag = Some(time_drag(
            &mut session,
            &mut offscreen,
            path,
            options.frames,
        )?);
    }
    let measurements = Measurements {
        adapter: offscreen.gpu.device.adapter_info().name,
        size: size.to_array(),
        frames: options.frames,
        ms_per_frame,
        cpu_ms_per_frame: milliseconds(cost.busy) / frames,
        uploaded_bytes_per_frame: cost.uploaded / u64::from(options.frames),
        whole_frame_passes: reports[0]
            .passes
            .iter()
            .filter(|pass| pass.size == size.to_array())
            .count(),
        first_frame_ms,
        peak_rss_mib,
        alive: reports[0]
            .emitters
            .iter()
            .map(|emitter| emitter.alive)
            .sum(),
        passes: median_passes(&reports),
        bake,
        drag,
    };
    if options.json {
        say(serde_json::to_string_pretty(&measurements)?);
    } else {
        measurements.print();
    }
    Ok(())
}

/// What some frames have cost the CPU.
struct CpuCost {
    busy: Duration,
    uploaded: u64,
}

/// Draws frames `step` seconds apart and waits for the last.
fn play(
    player: &mut Player,
    crowd: &Crowd,
    offscreen: &mut Offscreen,
    view: &wgpu::TextureView,
    frames: u32,
    step: f64,
) -> anyhow::Result<CpuCost> {
    let gpu = &offscreen.gpu;
    let mut in_flight = VecDeque::new();
    let mut busy = Duration::ZERO;
    let uploaded_before = offscreen.renderer.uploaded_bytes();
    for _ in 0..frames {
        let begun = Instant::now();
        player.advance(step);
        crowd.update(player)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        player.draw(&mut offscreen.renderer, &mut encoder, &Target::new(view))?;
        let commands = encoder.finish();
        busy += begun.elapsed();
        in_flight.push_back(gpu.queue.submit([commands]));
        if in_flight.len() > LEAD {
            gpu.wait(in_flight.pop_front())?;
        }
    }
    gpu.wait(None)?;
    let uploaded = offscreen.renderer.uploaded_bytes() - uploaded_before;
    Ok(CpuCost { busy, uploaded })
}

/// Only Linux says.
fn peak_rss_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: f64 = line.trim_end_matches("kB").trim().parse().ok()?;
    Some(kibibytes / 1024.0)
}

/// The first report's passes, each with its median time over all the reports.
fn median_passes(reports: &[Inspection]) -> Vec<PassState> {
    let mut passes = reports[0].passes.clone();
    for (index, pass) in passes.iter_mut().enumerate() {
        let in_each = reports.iter().filter_map(|report| report.passes.get(index));
        let same = in_each.filter(|other| other.label == pass.label);
        let mut times: Vec<f64> = same.filter_map(|other| other.gpu_ms).collect();
        times.sort_by(f64::total_cmp);
        pass.gpu_ms = times.get(times.len() / 2).copied();
    }
    passes
}

impl Measurements {
    fn print(&self) {
        let [width, height] = self.size;
        say(format_args!(
            "{}, {width}×{height}, {} particles",
            self.adapter, self.alive
        ));
        say(format_args!(
            "{:.3} ms a frame, of which {:.3} ms on the CPU; first frame after {:.0} ms",
            self.ms_per_frame, self.cpu_ms_per_frame, self.first_frame_ms
        ));
        say(format_args!(
            "{} bytes uploaded a frame; {} of {} passes touch the whole frame",
            self.uploaded_bytes_per_frame,
            self.whole_frame_passes,
            self.passes.len()
        ));
        if let Some(times) = &self.bake {
            say(format_args!(
                "{:.3} ms a frame as a PNG sequence; drawing alone {:.3} ms, encoding alone {:.3} ms",
                times.together_ms, times.drawing_ms, times.encoding_ms
            ));
        }
        if let Some(times) = &self.drag {
            say(format_args!(
                "while dragging: {:.3} ms for the edit, {:.3} ms for the panels, {:.3} ms for the scene",
                times.edit_ms, times.panels_ms, times.scene_ms
            ));
        }
        for pass in &self.passes {
            let time = pass.gpu_ms.unwrap_or(f64::NAN);
            let [width, height] = pass.size;
            say(format_args!(
                "{time:9.3} ms  {} ({width}×{height})",
                pass.label
            ));
        }
    }
}
