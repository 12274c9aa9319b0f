//! Headless Bevy + bevy_hanabi baseline. README.md defines the workloads and the numbers.

mod driven;
mod meshes;
mod meter;
mod particles;
mod pictures;
mod rehearsal;
mod trails;
mod workloads;

use std::{path::PathBuf, process::ExitCode, sync::mpsc, time::Duration, time::Instant};

use bevy::{
    app::TaskPoolPlugin,
    camera::CameraPlugin,
    core_pipeline::CorePipelinePlugin,
    diagnostic::{DiagnosticsPlugin, DiagnosticsStore, FrameCountPlugin},
    ecs::schedule::SingleThreadedExecutor,
    log::{Level, LogPlugin},
    mesh::MeshPlugin,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        diagnostic::RenderDiagnosticsPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        renderer::RenderAdapterInfo,
        settings::{Backends, WgpuSettings},
    },
    time::{TimePlugin, TimeUpdateStrategy},
    window::ExitCondition,
};

use workloads::Workload;

const USAGE: &str = "\
usage: peer-bevy <sparks|smoke|textured|trails|meshes|emitters|driven|driven-fxrun|post|halo|empty> [options]
  --size WxH               target size (1920x1080)
  --count N                particles, or for `trails`, `emitters` and `driven` emitters
  --warmup N               untimed frames after the first visible one (180)
  --frames N               timed frames (300)
  --png FILE               save the last timed frame
  --texture FILE           `textured`: the PNG file that each particle shows
  --executor single|multi  Bevy's schedule executor (single)
  --pipelined on|off       render on a thread of its own (on)
  --in-flight N            frames the CPU may lead the GPU by, 0 for no limit (3)
  --assets shared|separate `emitters`: one EffectAsset, or one for each (shared)
  --passes                 print Bevy's render diagnostics to stderr (slows the run)";

#[derive(Clone)]
struct Options {
    name: String,
    workload: Workload,
    size: UVec2,
    count: u32,
    warmup: u32,
    frames: u32,
    png: Option<PathBuf>,
    texture: Option<PathBuf>,
    single_executor: bool,
    pipelined: bool,
    in_flight: u32,
    shared_asset: bool,
    passes: bool,
}

fn parse(mut args: impl Iterator<Item = String>) -> Result<Options, String> {
    let name = args.next().ok_or("no workload given")?;
    let (workload, count) = match name.as_str() {
        "sparks" => (Workload::Sparks, 100_000),
        "smoke" => (Workload::Smoke, 100_000),
        "textured" => (Workload::Textured, 2000),
        "trails" => (Workload::Trails, 10),
        "meshes" => (Workload::Meshes, 2000),
        "emitters" => (Workload::Emitters, 100),
        "driven" => (Workload::Driven, 500),
        "driven-fxrun" => (Workload::DrivenByFxrun, 500),
        "post" => (Workload::Post, 0),
        "halo" => (Workload::Halo, 0),
        "empty" => (Workload::Empty, 0),
        _ => return Err(format!("unknown workload `{name}`")),
    };
    let mut o = Options {
        name,
        workload,
        size: UVec2::new(1920, 1080),
        count,
        warmup: 180,
        frames: 300,
        png: None,
        texture: None,
        single_executor: true,
        pipelined: true,
        in_flight: 3,
        shared_asset: true,
        passes: false,
    };
    while let Some(flag) = args.next() {
        if flag == "--passes" {
            o.passes = true;
            continue;
        }
        let value = args.next().ok_or(format!("{flag} needs a value"))?;
        let bad = || format!("bad option `{flag} {value}`");
        let number = |text: &str, min: u32| text.parse().ok().filter(|&n| n >= min).ok_or_else(bad);
        match (flag.as_str(), value.as_str()) {
            ("--size", v) => {
                let (w, h) = v.split_once('x').ok_or_else(bad)?;
                o.size = UVec2::new(number(w, 1)?, number(h, 1)?);
            }
            ("--count", v) => o.count = number(v, u32::from(count > 0))?,
            ("--warmup", v) => o.warmup = number(v, 0)?,
            ("--frames", v) => o.frames = number(v, 1)?,
            ("--in-flight", v) => o.in_flight = number(v, 0)?,
            ("--png", v) => o.png = Some(v.into()),
            ("--texture", v) => o.texture = Some(v.into()),
            ("--executor", v @ ("single" | "multi")) => o.single_executor = v == "single",
            ("--pipelined", v @ ("on" | "off")) => o.pipelined = v == "on",
            ("--assets", v @ ("shared" | "separate")) => o.shared_asset = v == "shared",
            _ => return Err(bad()),
        }
    }
    Ok(o)
}

/// The plugins that every workload needs and no others: each idle one costs time per frame.
fn base_app(o: &Options) -> App {
    // With DX12 among the backends (the default, even on Linux) Bevy leaves wgpu's
    // validation of indirect calls on, which taxes every particle dispatch and draw.
    let backends = Backends::from_env().unwrap_or(Backends::VULKAN | Backends::METAL);
    let mut app = App::new();
    app.add_plugins((
        LogPlugin {
            level: Level::WARN,
            ..default()
        },
        TaskPoolPlugin::default(),
        FrameCountPlugin,
        TimePlugin,
        TransformPlugin,
        WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            close_when_requested: false,
            ..default()
        },
        AssetPlugin::default(),
        RenderPlugin {
            render_creation: WgpuSettings {
                backends: Some(backends),
                ..default()
            }
            .into(),
            ..default()
        },
        ImagePlugin::default(),
        MeshPlugin,
        CameraPlugin,
        CorePipelinePlugin,
    ));
    if o.pipelined {
        app.add_plugins(PipelinedRenderingPlugin);
    }
    if o.passes {
        app.add_plugins((DiagnosticsPlugin, RenderDiagnosticsPlugin));
    }
    let step = Duration::from_secs_f64(1.0 / 60.0);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(step));
    app
}

fn use_single_threaded_executor(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn print_passes(store: &DiagnosticsStore) {
    let mut lines: Vec<_> = store
        .iter()
        .filter_map(|d| Some(format!("{} = {}", d.path(), d.value()?)))
        .collect();
    lines.sort();
    eprintln!("{}", lines.join("\n"));
}

fn run(o: &Options, started: Instant) -> Result<(), String> {
    let mut app = base_app(o);
    let target = workloads::add(&mut app, o)?;
    let (sender, reports) = mpsc::channel();
    meter::add(&mut app, o, target, started, sender);
    app.finish();
    if o.single_executor {
        use_single_threaded_executor(app.world_mut());
        use_single_threaded_executor(app.sub_app_mut(RenderApp).world_mut());
    }
    app.cleanup();

    let report = loop {
        app.update();
        if app.should_exit().is_some() {
            return Err("Bevy stopped after a render error".into());
        }
        if let Ok(report) = reports.try_recv() {
            break report?;
        }
    };

    if o.passes {
        print_passes(app.world().resource());
    }
    println!(
        "{{\"adapter\":{:?},\"workload\":{:?},\"size\":\"{}x{}\",\"count\":{},\
         \"ms_per_frame\":{:.4},\"gpu_ms_per_frame\":{},\"first_frame_ms\":{:.0},\
         \"peak_rss_mib\":{:.0},\"lit_fraction\":{:.4},\
         \"executor\":{:?},\"pipelined\":{},\"in_flight\":{},\"shared_asset\":{}}}",
        app.world().resource::<RenderAdapterInfo>().name,
        o.name,
        o.size.x,
        o.size.y,
        o.count,
        report.ms_per_frame,
        report.gpu_ms.map_or("null".into(), |ms| format!("{ms:.4}")),
        report.first_frame_ms,
        report.peak_rss_mib,
        report.lit_fraction,
        if o.single_executor { "single" } else { "multi" },
        o.pipelined,
        o.in_flight,
        o.shared_asset,
    );
    Ok(())
}

fn main() -> ExitCode {
    let started = Instant::now();
    let outcome = parse(std::env::args().skip(1))
        .map_err(|error| format!("{error}\n{USAGE}"))
        .and_then(|options| run(&options, started));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("peer-bevy: {error}");
            ExitCode::FAILURE
        }
    }
}
