//! Makes a scene's pipelines and pictures ready before its first frame, so that no later one waits.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    Error,
    gpu::{Pipelines, Resources},
    recipe::{self, Request, Snapshot},
    scene::Scene,
    value::hash,
    worker::{self, Ticket},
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
    compiling: Option<(Prepared, Ticket)>,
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

    /// The newest scene whose pipelines are ready.
    pub fn prepare(
        &mut self,
        mode: Compile,
        snapshot: Snapshot,
        request: &Request,
        pipelines: &Pipelines,
        resources: &mut Resources,
    ) -> Result<Arc<Scene>, Error> {
        let may_wait = mode == Compile::InBackground;
        let finished = self
            .compiling
            .take_if(|(_, ticket)| ticket.is_done() || !may_wait);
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
        if mode != Compile::OnDemand {
            resources.upload_ahead(&recipe::list_pictures(snapshot.scene));
            let dialect = pipelines.driver.dialect(request.options.executor);
            let (_, view) = snapshot.look(request.resolution(snapshot.scene));
            let mut missing = recipe::list_pipelines(snapshot.scene, &view, request);
            missing.retain(|pipeline| pipelines.find(pipeline, dialect).is_none());

            if let Some(stand_in) = stand_in.filter(|_| may_wait && !missing.is_empty()) {
                let pipelines = pipelines.clone();
                let ticket = worker::run(move || {
                    for pipeline in &missing {
                        // A failure is reported by the frame that needs the pipeline.
                        let _ = pipelines.get(pipeline, dialect);
                    }
                });
                self.compiling = Some((wanted, ticket));
                return Ok(stand_in);
            }
            for pipeline in &missing {
                pipelines.get(pipeline, dialect)?;
            }
        }
        self.add_ready(wanted);
        Ok(snapshot.scene.clone())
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
        request.depth.is_some(),
        request.backdrop.is_some(),
        request.options,
        is_host_in_perspective,
    ))
}
