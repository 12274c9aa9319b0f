//! Every shader that a frame can run, checked as far as that can be done without a device.

use std::{collections::HashMap, sync::LazyLock};

use wgpu::naga::{
    self,
    back::{hlsl, msl},
    valid::{Capabilities, ValidationFlags, Validator},
};

use super::samples::*;
use crate::{
    Player,
    effect::{built_in, built_in_kinds},
    gpu::{Dialect, Reflection, VariableKind, reflect},
    graph::{Graph, Pipeline, PipelineList, Schedule},
    linker::{Linker, SHADERS},
    recipe::{Planner, Request, host_pictures},
    scene::Executor,
};

fn graphs() -> Vec<Graph> {
    let mut players: Vec<_> = examples().into_iter().map(|(_, player)| player).collect();
    for kind in built_in_kinds() {
        let written = built_in(kind).unwrap().header.example.clone();
        let effect = written.unwrap_or(format!("{kind}()"));
        let mut player = example("starter");
        let nodes = format!("[Rect(effects: [{effect}]), Blob(name: \"hero\")]");
        player.set("nodes", &nodes).unwrap();
        players.push(player);
    }
    players.push(Player::from_text("Scene()").unwrap());
    players.push(Player::from_text(RARE_GEOMETRY).unwrap());
    players.push(rare_features());

    let mut graphs = Vec::new();
    for executor in EXECUTORS {
        let inspecting = Request {
            inspects: Some(crate::recipe::Detail::Particles),
            ..for_a_file(executor)
        };
        for player in &mut players {
            player.seek(0.3);
            graphs.push(plan(&mut Planner::default(), player, &inspecting));
        }
        // A game's frame adds the same few shaders to any scene, so the last stands for all.
        let last = players.last().unwrap();
        for request in [for_a_game(executor), as_first_part(executor)] {
            graphs.push(plan(&mut Planner::default(), last, &request));
        }
    }

    // Only a later frame of many emitters patches its tables.
    let mut crowd =
        Player::from_text("Scene(nodes: [Emitter(copies: 99, prewarm: true, rate: 60)])").unwrap();
    let mut planner = Planner::default();
    for _ in 0..2 {
        graphs.push(plan(&mut planner, &crowd, &for_a_file(Executor::Raster)));
        crowd.advance(0.1);
    }
    graphs
}

static REFLECTIONS: LazyLock<HashMap<Pipeline, Reflection>> = LazyLock::new(|| {
    let mut reflections = HashMap::new();
    for graph in graphs() {
        for (label, pipeline) in pipelines_of(&graph) {
            reflections.entry(pipeline.clone()).or_insert_with(|| {
                let reflection = reflect(pipeline, Dialect::Plain, &wgpu::Limits::default());
                reflection.unwrap_or_else(|report| panic!("`{label}`: {report}"))
            });
        }
    }
    // No graph here can have a host's texture, for want of a device.
    let mut of_host = PipelineList::default();
    host_pictures::list_pipelines(Executor::Raster, &mut of_host);
    for pipeline in of_host {
        let reflection = reflect(&pipeline, Dialect::Plain, &wgpu::Limits::default()).unwrap();
        reflections.insert(pipeline, reflection);
    }
    reflections
});

#[test]
fn every_pass_binds_what_its_shader_uses_and_reads_only_what_was_written() {
    for graph in graphs() {
        Schedule::new(&graph).unwrap();
        for pass in &graph.passes {
            for (pipeline, bindings) in pass.work.calls() {
                for variable in &REFLECTIONS[pipeline].variables {
                    if variable.kind != VariableKind::Sampler
                        && let Err(fault) = variable.resolve(bindings)
                    {
                        panic!("the pass `{}` {fault}", pass.label);
                    }
                }
            }
        }
    }
}

/// Metal and Direct3D cannot run here, but every shader can be translated for them as wgpu would.
#[test]
fn every_shader_translates_to_msl_and_hlsl() {
    // Those of macOS 10.15, and of the FXC compiler that every Windows has.
    let msl_options = msl::Options {
        lang_version: (2, 2),
        ..Default::default()
    };
    let hlsl_options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_1,
        ..Default::default()
    };
    for (pipeline, Reflection { module, .. }) in REFLECTIONS.iter() {
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(module).unwrap();

        let translated = msl::write_string(module, &info, &msl_options, &Default::default());
        let (_, found) = translated.unwrap_or_else(|error| panic!("MSL for {pipeline:?}: {error}"));
        let entry_points = found.entry_point_names;
        assert!(
            entry_points.iter().all(Result::is_ok),
            "MSL for {pipeline:?}: {entry_points:?}"
        );

        let mut text = String::new();
        let no_choice = Default::default();
        let translated =
            hlsl::Writer::new(&mut text, &hlsl_options, &no_choice).write(module, &info, None);
        let found = translated.unwrap_or_else(|error| panic!("HLSL for {pipeline:?}: {error}"));
        let entry_points = found.entry_point_names;
        assert!(
            entry_points.iter().all(Result::is_ok),
            "HLSL for {pipeline:?}: {entry_points:?}"
        );
    }
}

/// The names by which the files that fxrun links are imported.
fn linked_files() -> Vec<&'static str> {
    // It is pasted beside each effect's own code, and never linked.
    const TEMPLATE: &str = "post/effect_clock";
    let folders = SHADERS
        .dirs()
        .filter(|folder| !folder.path().ends_with("effects"));
    let paths = folders
        .flat_map(|folder| folder.files())
        .map(|file| file.path());
    let names = paths.filter_map(|path| path.to_str()?.strip_suffix(".wgsl"));
    names.filter(|&name| name != TEMPLATE).collect()
}

#[test]
fn the_samples_run_every_entry_point() {
    let modules = REFLECTIONS.values().map(|reflection| &reflection.module);
    let entry_points = modules.flat_map(|module| &module.entry_points);
    let run: Vec<_> = entry_points.map(|entry| entry.name.as_str()).collect();
    for name in linked_files() {
        let lines: Vec<_> = crate::linker::shader_file(name).lines().collect();
        for pair in lines.windows(2).filter(|pair| pair[0].starts_with('@')) {
            let function = pair[1].trim_start_matches("fn ").split('(').next().unwrap();
            assert!(
                run.contains(&function),
                "no sample runs `{function}` of {name}"
            );
        }
    }
}

/// A generated module may use any file, so each is stood in for by one that only declares.
#[test]
fn every_shader_file_imports_what_it_uses() {
    const EFFECTS: &str = "
        var<uniform> fxrun_values: array<vec4f, 5>;
        var<private> fxrun_frame: PassFrame;
        var<private> fxrun_input_corner: vec2f;
        fn fxrun_read_values(first: u32) {}
        var fxrun_sampler: sampler;
        var fxrun_texture_0: texture_2d<f32>;
        const FXRUN_LINEAR = true;
        const FXRUN_OPAQUE = false;
        fn fxrun_steps(pixel: vec2f, input: vec4f) -> vec4f { return input; }";
    const SHADE: &str = "
        var fxrun_output: texture_storage_2d<rgba16float, write>;
        fn shade(pixel: vec2f) -> vec4f { return vec4f(); }";
    let mut offers = Linker::default();
    offers.provide("pipeline/effects", EFFECTS.into());
    offers.provide("pipeline/shade", SHADE.into());
    let features = crate::particles::Features {
        modules: crate::particles::ModuleSet::all(),
        ..Default::default()
    };
    offers.provide("pipeline/particle_features", features.wgsl());
    features.modules.provide(&mut offers);
    crate::effect::provide_behavior(&mut offers, None);
    crate::effect::provide_material(&mut offers, None);
    for pipeline in REFLECTIONS.keys() {
        pipeline.code().link(&mut offers);
    }

    let names = linked_files();
    assert!(names.contains(&"draw/raster"), "only {names:?} were found");
    for name in names {
        let mut linker = offers.without_imports();
        linker.import(name);
        let text = linker.link();
        if let Err(error) = naga::front::wgsl::parse_str(&text) {
            panic!("{name}: {}", error.emit_to_string(&text));
        }
    }
}
