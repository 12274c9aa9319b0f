//! Makes a scene's pipelines and pictures ready before its first frame, so that no later one waits.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    progress::{Compilation, Progress},
    put_off::PutOff,
};
use crate::{
    Error,
    gpu::{Pipelines, Resources},
    recipe::{self, Request, Snapshot},
    scene::Scene,
    value::hash,
    world::Camera,
};

/// When a scene's shaders are compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compile {
    /// All that it can need, at its first frame, so that no later frame waits.
    #[default]
    Ahead,
    /// The same after each edit, but on another thread, while the scene before goes on showing.
    InBackground,
    /// The same, but a scene shows as soon as the frame at hand can be drawn, which is several times
    /// sooner. The rest follow on the other thread, and a frame that needs one earlier waits for it.
    NeededFirst,
    /// Each when a frame first needs it: the quickest way to a single picture.
    OnDemand,
}

/// A scene, with a hash of all else that its pipelines depend on.
struct Prepared {
    scene: Arc<Scene>,
    purpose: u64,
}

#[derive(Default)]
pub struct Precompiler {
    /// The newest scene for each purpose, since a host may draw to several kinds of target in turn.
    ready: FxHashMap<u64, Arc<Scene>>,
    compiling: Option<(Prepared, Compilation)>,
    put_off: PutOff,
    /// What a host has asked for, by purpose, each with its scene's generation.
    preparing: FxHashMap<u64, (u64, Compilation)>,
}

impl Precompiler {
    pub fn is_compiling(&self) -> bool {
        self.compiling.is_some()
    }

    /// Older scenes are let go, with all that they hold.
    fn add_ready(&mut self, Prepared { scene, purpose }: Prepared) {
        self.ready.retain(|_, other| Arc::ptr_eq(other, &scene));
        self.ready.insert(purpose, scene);
    }

    /// Begins or goes on compiling all that a scene can need, from any distance.
    pub fn prepare_fully(
        &mut self,
        snapshot: Snapshot,
        request: &Request,
        pipelines: &Pipelines,
        resources: &mut Resources,
    ) -> Result<Progress, Error> {
        let scene = snapshot.scene;
        let dialect = pipelines.driver.dialect(request.options.executor);
        self.preparing
            .retain(|_, (generation, _)| *generation == scene.generation);
        let start = || {
            pipelines.begin_scene(scene.generation);
            resources.upload_ahead(&recipe::list_pictures(scene));
            let (_, view) = snapshot.look(request.resolution(scene));
            let mut missing = recipe::list_pipelines(scene, &view.zoomed_out(), request);
            let total = missing.len();
            missing.retain(|pipeline| pipelines.find(pipeline, dialect).is_none());
            (
                scene.generation,
                Compilation::start(missing, total, pipelines, dialect),
            )
        };
        let (_, compilation) = self
            .preparing
            .entry(purpose(snapshot, request))
            .or_insert_with(start);
        compilation.progress(pipelines, dialect)
    }

    /// The newest scene whose pipelines are ready.
    pub fn prepare(
        &mut self,
        mode: Compile,
        snapshot: Snapshot,
        request: &Request,
        pipelines: &Pipelines,
        resources: &mut Resources,
    ) -> Result<Arc<Scene>, Error> {
        let may_wait = matches!(mode, Compile::InBackground | Compile::NeededFirst);
        let finished = self
            .compiling
            .take_if(|(_, compilation)| compilation.is_over() || !may_wait);
        if let Some((prepared, _)) = finished {
            self.add_ready(prepared);
        }
        let wanted = Prepared {
            scene: snapshot.scene.clone(),
            purpose: purpose(snapshot, request),
        };
        let stand_in = self.ready.get(&wanted.purpose).cloned();
        if let Some(scene) = &stand_in
            && (Arc::ptr_eq(scene, snapshot.scene) || self.is_compiling())
        {
            return Ok(scene.clone());
        }

        pipelines.begin_scene(snapshot.scene.generation);
        if mode == Compile::OnDemand {
            self.add_ready(wanted);
            return Ok(snapshot.scene.clone());
        }
        resources.upload_ahead(&recipe::list_pictures(snapshot.scene));
        let dialect = pipelines.driver.dialect(request.options.executor);
        let (_, view) = snapshot.look(request.resolution(snapshot.scene));
        let mut missing = recipe::list_pipelines(snapshot.scene, &view, request);
        missing.retain(|pipeline| pipelines.find(pipeline, dialect).is_none());
        if mode == Compile::NeededFirst {
            missing = self.put_off.keep_unneeded(missing, snapshot, request);
        }

        let shown = match stand_in.filter(|_| may_wait && !missing.is_empty()) {
            Some(stand_in) => {
                let total = missing.len();
                let compilation = Compilation::start(missing, total, pipelines, dialect);
                self.compiling = Some((wanted, compilation));
                stand_in
            }
            None => {
                pipelines.get_all(missing.iter(), dialect)?;
                self.add_ready(wanted);
                snapshot.scene.clone()
            }
        };
        // The worker takes its tasks in order, so these come last.
        if mode == Compile::NeededFirst {
            self.put_off.compile(pipelines, dialect);
        }
        Ok(shown)
    }
}

fn purpose(snapshot: Snapshot, request: &Request) -> u64 {
    let is_host_in_perspective = snapshot
        .events
        .camera
        .is_some_and(Camera::is_in_perspective);
    hash::key((
        request.target.format,
        request.target.usage,
        request.output,
        request.part.has_regions,
        request.supersample,
        request.placing.map(|placing| placing.whole.samples),
        request.depth.map(|depth| depth.desc.samples),
        request.backdrop.map(|backdrop| backdrop.desc.samples),
        request.can_copy_backdrop(),
        request.options,
        is_host_in_perspective,
    ))
}
