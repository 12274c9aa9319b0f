//! Times the CPU's part of the library as a game uses it, in a scene of 2,000 nodes.
//!
//! `cargo run --release --example instances -- [calls|frames|hours] [--noop]`
//!
//! With `--noop` the device does no work, so no software adapter empties the CPU's caches between frames.

use std::time::Instant;

use fxrun::{Color, Error, Gpu, InstanceHandle, Player, Pose, Renderer, Target, wgpu};

const PARAMS: &str = r#"{"tint": "orange", "throttle": 300}"#;
const USED_NODES: &str = r#"
    Sprite(name: "enemy", play_on_start: false, texture: Puff, size: 32,
        effects: [Outline(color: Param("tint"), thickness: 3), HitFlash(name: "hit_flash", play_on_start: false)]),
    Blob(name: "bolt", play_on_start: false, radius: 6, color: Param("tint")),
    Emitter(name: "puff", play_on_start: false, looping: false, burst_count: 12, lifetime: 1, speed: 20, start_size: 6, start_color: Param("tint")),
    Emitter(name: "jet", play_on_start: false, rate: 5, lifetime: 2, speed: Param("throttle"), start_size: 2, noise: (strength: 9)),
    Emitter(name: "sparks", play_on_start: false, rate: 100, lifetime: 2, speed: 20, start_size: 3),
    Emitter(name: "thruster", rate: Param("throttle"), lifetime: 1, start_size: 6),"#;
const IDLE_NODES: usize = 1994;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

#[derive(Clone)]
struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

struct Game {
    gpu: Device,
    view: wgpu::TextureView,
    renderer: Renderer,
    player: Player,
    /// Whether every other frame is drawn over the one before.
    takes_turns: bool,
    is_over: bool,
}

impl Game {
    fn new(gpu: &Device) -> Result<Self, Error> {
        let idle =
            |index: usize| format!(r#"Rect(name: "idle{index}", size: 4, play_on_start: false),"#);
        let idle_nodes: String = (0..IDLE_NODES).map(idle).collect();
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: 1280,
                height: 720,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Ok(Self {
            gpu: gpu.clone(),
            view: texture.create_view(&Default::default()),
            renderer: Renderer::new(&gpu.device, &gpu.queue),
            player: Player::from_text(&format!(
                "Scene(size: (1280, 720), params: {PARAMS}, nodes: [{USED_NODES}{idle_nodes}])"
            ))?,
            takes_turns: false,
            is_over: false,
        })
    }

    fn spawn(
        &mut self,
        node: &str,
        count: usize,
        height: f32,
    ) -> Result<Vec<InstanceHandle>, Error> {
        let tint = self.player.param("tint")?;
        let one = |index: usize| {
            self.player
                .spawn_values(node, place(index, height), &[(tint, color(index).into())])
        };
        (0..count).map(one).collect()
    }

    /// Returns the seconds that it took on the CPU, with `update`.
    fn frame(
        &mut self,
        update: impl FnOnce(&mut Player) -> Result<(), Error>,
    ) -> Result<f64, Error> {
        let begun = Instant::now();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.player.advance(FRAME_SECONDS);
        update(&mut self.player)?;
        let mut target = Target::new(&self.view);
        self.is_over = self.takes_turns && !self.is_over;
        if self.is_over {
            target = target.over(&self.view);
        }
        self.player
            .draw(&mut self.renderer, &mut encoder, &target)?;
        let seconds = begun.elapsed().as_secs_f64();
        self.gpu.queue.submit([encoder.finish()]);
        let finished = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        finished.map_err(|error| Error::Gpu(error.to_string()))?;
        Ok(seconds)
    }

    /// Prints the median time of 200 frames, and the most passes of the next 20.
    fn report(
        mut self,
        label: &str,
        mut update: impl FnMut(&mut Player, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut times = Vec::new();
        for frame in 0..200 {
            times.push(self.frame(|player| update(player, frame))?);
        }
        let mut passes = 0;
        for frame in 200..220 {
            self.renderer.request_inspection();
            self.frame(|player| update(player, frame))?;
            let found = self.renderer.take_inspection();
            passes = passes.max(found.map_or(0, |found| found.passes.len()));
        }
        println!("| {label} | {:.3} | {passes} |", 1e3 * median(times));
        Ok(())
    }
}

/// Each drifts and turns at its own pace, so that no picture comes twice.
fn move_all(
    player: &mut Player,
    instances: &[InstanceHandle],
    height: f32,
    frame: usize,
) -> Result<(), Error> {
    for (index, &instance) in instances.iter().enumerate() {
        let pace = frame as f32 * (0.1 + index as f32 / 999.0);
        let [x, y] = place(index, height + pace);
        let pose = Pose {
            position: [x, y, 0.0],
            rotation: pace,
        };
        player.move_instance(instance, pose)?;
    }
    Ok(())
}

fn place(index: usize, height: f32) -> [f32; 2] {
    [
        (index * 37 % 1200) as f32 - 600.0,
        (index * 91 % 600) as f32 - 300.0 + height,
    ]
}

fn color(index: usize) -> Color {
    Color::hex((index as u32).wrapping_mul(0x9e3779) & 0xffffff)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn resident_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    let kib: f64 = line.trim_end_matches("kB").trim().parse().ok()?;
    Some(kib / 1024.0)
}

fn calls(gpu: &Device) -> Result<(), Error> {
    let mut player = Game::new(gpu)?.player;
    let throttle = player.param("throttle")?;
    let tint = player.param("tint")?;
    let mut time = |label: &str, call: &dyn Fn(&mut Player, usize) -> Result<(), Error>| {
        let mut times = Vec::new();
        for index in 0..200 {
            player.advance(FRAME_SECONDS);
            let begun = Instant::now();
            call(&mut player, index)?;
            times.push(begun.elapsed().as_secs_f64());
        }
        println!("| `{label}` | {:.2} |", 1e6 * median(times));
        Ok::<(), Error>(())
    };
    println!("| Call | µs |\n|-|-|");
    time("drive", &|player, index| {
        player.drive(throttle, index as f32)
    })?;
    time("spawn_values", &|player, index| {
        player
            .spawn_values("puff", place(index, 0.0), &[(tint, color(index).into())])
            .map(drop)
    })?;
    time("get", &|player, _| player.get("idle1000.size").map(drop))?;
    time("set", &|player, index| {
        player.set("idle1000.size", &index.to_string())
    })?;
    time("set throttle", &|player, index| {
        player.set("throttle", &index.to_string())
    })?;
    time("take_snapshot, with 250 instances", &|player, index| {
        // The median leaves the first call out.
        if index == 0 {
            for index in 0..250 {
                player.spawn_values("puff", place(index, 0.0), &[(tint, color(index).into())])?;
            }
        }
        player.take_snapshot();
        Ok(())
    })
}

fn frames(gpu: &Device) -> Result<(), Error> {
    println!("\n| Frame | ms on the CPU | Passes |\n|-|-|-|");
    Game::new(gpu)?.report("The thruster alone", |_, _| Ok(()))?;

    let mut game = Game::new(gpu)?;
    let throttle = game.player.param("throttle")?;
    let enemies = game.spawn("enemy", 200, 0.0)?;
    let bolts = game.spawn("bolt", 50, 0.0)?;
    game.report(
        "200 enemies with outlines and flashes, 50 bolts, a driven thruster",
        |player, frame| {
            move_all(player, &enemies, 0.0, frame)?;
            move_all(player, &bolts, 0.0, frame)?;
            player.trigger_instance(enemies[frame % enemies.len()], "hit_flash")?;
            player.drive(throttle, (frame * 7 % 300) as f32)
        },
    )?;

    let mut game = Game::new(gpu)?;
    let throttle = game.player.param("throttle")?;
    let jets = game.spawn("jet", 1000, 0.0)?;
    game.report("1,000 stepped emitters, each driven", |player, frame| {
        let drive = |(index, &jet): (usize, &InstanceHandle)| {
            player.drive_instance(jet, throttle, ((frame + index) % 50) as f32)
        };
        jets.iter().enumerate().try_for_each(drive)
    })?;

    let mut game = Game::new(gpu)?;
    game.spawn("sparks", 1000, 0.0)?;
    game.report("1,000 unchanged emitters", |_, _| Ok(()))?;

    let mut game = Game::new(gpu)?;
    let sparks = game.spawn("sparks", 1000, 0.0)?;
    game.report("The same, each moved in every frame", |player, frame| {
        move_all(player, &sparks, 0.0, frame)
    })?;

    let mut game = Game::new(gpu)?;
    game.spawn("enemy", 150, 9000.0)?;
    game.spawn("jet", 150, 9000.0)?;
    game.report("The thruster, and 300 instances out of view", |_, _| Ok(()))?;

    let mut game = Game::new(gpu)?;
    let mut far = game.spawn("enemy", 150, 9000.0)?;
    far.extend(game.spawn("jet", 150, 9000.0)?);
    game.report("The same, each moved in every frame", |player, frame| {
        move_all(player, &far, 9000.0, frame)
    })?;

    let mut game = Game::new(gpu)?;
    game.takes_turns = true;
    game.report(
        "The thruster, on a plain target and `over` it in turn",
        |_, _| Ok(()),
    )
}

/// Drives, fades and spawns in every frame, and draws one frame in each ten minutes.
fn hours(gpu: &Device) -> Result<(), Error> {
    const FRAMES_AN_HOUR: usize = 216_000;
    let mut game = Game::new(gpu)?;
    let throttle = game.player.param("throttle")?;
    let tint = game.player.param("tint")?;
    let enemy = game.player.spawn("enemy", [0.0, 0.0])?;
    println!("\n| Hour | µs for a frame's calls | MiB |\n|-|-|-|");
    for hour in 1..=10 {
        let mut seconds = 0.0;
        for frame in 0..FRAMES_AN_HOUR {
            let begun = Instant::now();
            let player = &mut game.player;
            player.advance(FRAME_SECONDS);
            player.drive(throttle, (frame % 300) as f32)?;
            player.drive_instance(enemy, tint, color(frame))?;
            player.fade("thruster", (frame % 2) as f32, 0.2)?;
            player.spawn_values("puff", place(frame, 0.0), &[(tint, color(frame).into())])?;
            seconds += begun.elapsed().as_secs_f64();
            if frame % (FRAMES_AN_HOUR / 6) == 0 {
                game.frame(|_| Ok(()))?;
            }
        }
        let each = 1e6 * seconds / FRAMES_AN_HOUR as f64;
        println!(
            "| {hour} | {each:.1} | {:.1} |",
            resident_mib().unwrap_or(f64::NAN)
        );
    }
    Ok(())
}

type Part = fn(&Device) -> Result<(), Error>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_noop = arguments.pop_if(|last| last == "--noop").is_some();
    let (device, queue) = if is_noop {
        wgpu::Device::noop(&Default::default())
    } else {
        let Gpu { device, queue, .. } = Gpu::headless()?;
        (device, queue)
    };
    println!("{}\n", device.adapter_info().name);
    let gpu = Device { device, queue };
    let wanted = arguments.pop();
    let parts: [(&str, Part); 3] = [("calls", calls), ("frames", frames), ("hours", hours)];
    for (name, part) in parts {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            part(&gpu)?;
        }
    }
    Ok(())
}
