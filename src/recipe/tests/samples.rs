//! Scenes and requests that together use every feature.

use glam::UVec2;
use wgpu::TextureFormat;

use crate::{
    Examples, Memory, Player,
    draw::DrawOptions,
    effect::{Alpha, Output},
    graph::{Graph, Pipeline, TextureDesc},
    recipe::{Backdrop, DepthBuffer, Part, Placing, Planner, Request},
    scene::{Executor, footprint::Tally},
};

pub const EXECUTORS: [Executor; 2] = [Executor::Raster, Executor::Compute];
const SIZE: UVec2 = UVec2::new(320, 180);

/// What no example has: sorting, sub-emitters with trails, large splats, metering, a behaviour, and
/// tiles for a blend that needs them.
const RARE_FEATURES: &str = r#"Scene(background: "transparent", auto_exposure: (), camera: (fov: 45), nodes: [
    Emitter(blend: Normal, rate: 2000, trail: (points: 4), floor: (y: -9), sub_emitters: [(emitter: "sub", trigger: Death)]),
    Emitter(name: "sub", burst_count: 3),
    Emitter(shape: Sphere, rate: 90000, start_size: 1),
    Emitter(rate: 90000, start_size: 1, trail: (width: 1), behavior: "b.wgsl", sub_emitters: [(emitter: "sub")]),
    Emitter(rate: 99, blend: Normal, behavior: "b.wgsl", material: "m.wgsl", texture: [Disc, Ring], model: Cube),
    Rect(blend: Multiply),
    Ellipse(copies: 8, size: Random(9, 20), effects: [Outline(thickness: 4), Glow(), MotionBlur(), Grayscale()]),
])"#;

pub fn rare_features() -> Player {
    let behavior = "fn update(own: Moving, seconds: f32) -> Moving { loop {} return own; }";
    let material = "fn material(own: Particle) -> vec4f { return own.custom; }";
    let files = Memory::default()
        .with("scene.ron", RARE_FEATURES)
        .with("b.wgsl", behavior)
        .with("m.wgsl", material);
    Player::from_source(files, "scene.ron").unwrap()
}

/// Nor these: every form of geometry and every blend, among layers, masks and what is opaque.
pub const RARE_GEOMETRY: &str = r#"Scene(background: "transparent", camera: (fov: 45), nodes: [
    Rect(blend: Opaque, rotation: (0, 0, 5), order: -1),
    Mesh(model: Cube, size: 50, effects: [Outline()]),
    Mesh(model: Rock, size: 50, blend: Multiply),
    Mesh(model: Sphere, size: 50, blend: Refract),
    Mesh(model: Shard, size: 50, ui: true),
    Cylinder(blend: Subtract, effects: [Blur()]),
    Ellipse(blend: Subtract),
    Text(text: "fx", rotation: (0, 30, 0), blend: Multiply, effects: [Mask(node: "wipe")]),
    Line(name: "wipe", facing: Upright, blend: Screen),
    Trail(position: (Sine(amplitude: 50), 0), blade: 30, start: -1),
    Emitter(ribbon: true, facing: Node, rate: 50, speed: 50, soft: 5),
    Emitter(model: Rock, blend: Normal, rate: 50, speed: 50, facing: Velocity, trail: (texture: Streaks)),
    Emitter(resolution: Quarter, blend: Screen, rate: 50, speed: 50, trail: (seconds: 0.2)),
])"#;

pub fn example(name: &str) -> Player {
    Player::from_source(Examples, format!("{name}.ron")).unwrap()
}

pub fn examples() -> Vec<(&'static str, Player)> {
    let names = Examples::list().into_iter().map(|(name, _)| name);
    names.map(|name| (name, example(name))).collect()
}

/// A frame as `fxrun render` asks for it.
pub fn for_a_file(executor: Executor) -> Request {
    for_a_file_of(SIZE, executor)
}

pub fn in_full_hd(executor: Executor) -> Request {
    for_a_file_of(UVec2::new(1920, 1080), executor)
}

fn for_a_file_of(size: UVec2, executor: Executor) -> Request {
    let plain = Request::plain(size);
    Request {
        target: TextureDesc::new(size.extend(1), TextureFormat::Rgba8Unorm),
        output: Output::Encoded {
            alpha: Alpha::Straight,
            decoded: false,
        },
        options: DrawOptions {
            executor,
            ..plain.options
        },
        ..plain
    }
}

/// A frame that a game draws over its own picture and behind its depth buffer.
pub fn for_a_game(executor: Executor) -> Request {
    let request = for_a_file(executor);
    let backdrop = Backdrop {
        is_cropped: true,
        is_the_target: false,
        desc: request.target,
        is_encoded: true,
        is_straight: false,
        is_opaque: true,
        file: None,
    };
    let depth = DepthBuffer {
        desc: TextureDesc::new(SIZE.extend(1), TextureFormat::Depth32Float),
        softness: 1.0,
    };
    Request {
        backdrop: Some(backdrop),
        depth: Some(depth),
        supersample: 2,
        ..request
    }
}

/// The first part of a viewport's frame, for a game that has its own tone mapping and multisampling.
pub fn as_first_part(executor: Executor) -> Request {
    let request = for_a_game(executor);
    let backdrop = request.backdrop.map(|own| Backdrop {
        is_opaque: false,
        desc: own.desc.multisampled(4),
        ..own
    });
    let depth = request.depth.map(|own| DepthBuffer {
        desc: own.desc.multisampled(4),
        ..own
    });
    Request {
        depth,
        placing: Some(Placing {
            whole: request.target.multisampled(4),
            ..request.placing_or_whole()
        }),
        output: Output::Hdr,
        part: Part {
            has_regions: false,
            ..Part::WHOLE
        },
        supersample: 1,
        backdrop,
        ..request
    }
}

pub fn plan(planner: &mut Planner, player: &Player, request: &Request) -> Graph {
    let snapshot = player.snapshot();
    let tally = Tally::new(snapshot.budget, 0);
    planner.plan(snapshot, request, tally).unwrap().graph
}

/// Each pipeline that a graph runs, with the label of its pass.
pub fn pipelines_of(graph: &Graph) -> impl Iterator<Item = (&str, &Pipeline)> {
    graph.passes.iter().flat_map(|pass| {
        let calls = pass.work.calls();
        calls.map(|(pipeline, _)| (&*pass.label, pipeline))
    })
}
