//! The renderer: makes sure of a scene's pipelines, plans a frame, and records it.

use super::{
    host::{DepthViews, LostFrames},
    memory::{self, GpuDemand},
    precompile::{Compile, Precompiler},
    progress::Progress,
    report::{Inbox, Readout},
    target::Target,
};
use crate::{
    Error,
    budget::Gauge,
    draw::{DrawOptions, Optimizations},
    frame::Inspection,
    gpu::{self, PassTimer, Pipelines, Recording, Resources},
    graph::Schedule,
    recipe::Detail,
    recipe::{Plan, Planner, Request, Snapshot},
    scene::{Executor, Scene, footprint::Tally},
    worker,
    world::Camera,
};

/// Counts of a renderer's GPU objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// Buffers, textures, bind groups and pipelines that it holds now.
    pub objects: usize,
    /// Buffers, textures and bind groups that it has ever made.
    pub created: u64,
    /// Pipelines that it has ever compiled.
    pub compiled: u64,
}

/// Holds the GPU's side of one [`Player`](crate::Player): pipelines, textures and particle states.
/// The renderers of one device share their pipelines and their scenes' pictures.
pub struct Renderer {
    /// Which way the work is done. `None` follows `fxrun.toml`, and then the kind of adapter.
    pub executor: Option<Executor>,
    /// Whether effects share passes. Turning it off gives the same picture, slower.
    pub fuses: bool,
    /// Whether it takes no short cut at all: it only rasterises, culls nothing, fuses nothing and
    /// keeps nothing from frame to frame. That is far slower, and for checking the usual picture.
    pub is_oracle: bool,
    /// Whether a draw may submit its encoder part of the way, and leave a new one in its place. It
    /// does so only for a far seek among very many stepped particles, which a GPU's watchdog might
    /// otherwise end. Set it only if every earlier frame has been submitted by then.
    pub may_submit: bool,
    /// When shaders are compiled.
    pub compile: Compile,
    device: wgpu::Device,
    queue: wgpu::Queue,
    planner: Planner,
    precompiler: Precompiler,
    pipelines: Pipelines,
    resources: Resources,
    gauge: Gauge,
    wants_inspection: Option<Detail>,
    inbox: Inbox,
    depth_views: DepthViews,
    lost_frames: LostFrames,
    uploaded: u64,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Renderer")
            .field("executor", &self.executor)
            .field("usage", &self.usage())
            .finish_non_exhaustive()
    }
}

impl Renderer {
    /// Works on any device with wgpu's default limits, and needs no optional feature.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        worker::start();
        Self {
            executor: None,
            fuses: true,
            is_oracle: false,
            may_submit: false,
            compile: Compile::default(),
            device: device.clone(),
            queue: queue.clone(),
            planner: Planner::default(),
            precompiler: Precompiler::default(),
            pipelines: Pipelines::new(device),
            resources: Resources::new(device, queue),
            gauge: Gauge::new(),
            wants_inspection: None,
            inbox: Inbox::default(),
            depth_views: DepthViews::default(),
            lost_frames: LostFrames::default(),
            uploaded: 0,
        }
    }

    /// Frees everything but the pipelines. The next frame replays its particles.
    pub(crate) fn release(&mut self) {
        self.planner = Planner::default();
        self.precompiler = Precompiler::default();
        self.resources = Resources::new(&self.device, &self.queue);
    }

    /// Makes the next frame also count living particles and time its passes.
    pub fn request_inspection(&mut self) {
        self.wants_inspection.get_or_insert(Detail::Counts);
    }

    /// The same, and each emitter also lists its living particles.
    pub fn request_particles(&mut self) {
        self.wants_inspection = Some(Detail::Particles);
    }

    /// What [`Self::request_inspection`] asked for, once the GPU has finished that frame and the
    /// device has been polled.
    pub fn take_inspection(&mut self) -> Option<Inspection> {
        self.inbox.take()
    }

    /// Whether the last frame showed an earlier scene, because the newest one's shaders are still
    /// compiling.
    pub fn is_compiling(&self) -> bool {
        self.precompiler.is_compiling()
    }

    /// Its GPU objects, for finding leaks and stalls.
    pub fn usage(&self) -> Usage {
        Usage {
            objects: self.resources.len() + self.pipelines.len(),
            created: self.resources.created(),
            compiled: self.pipelines.compilations(),
        }
    }

    /// The bytes that all its frames have handed to the GPU, but for pictures and models.
    pub fn uploaded_bytes(&self) -> u64 {
        self.uploaded
    }

    pub(crate) fn prepare(
        &mut self,
        snapshot: Snapshot,
        target: &Target,
    ) -> Result<Progress, Error> {
        let request = self.request(snapshot, target)?;
        self.precompiler
            .prepare_fully(snapshot, &request, &self.pipelines, &mut self.resources)
    }

    fn request(&self, snapshot: Snapshot, target: &Target) -> Result<Request, Error> {
        let camera = snapshot.events.camera;
        camera
            .map_or(Ok(()), Camera::check)
            .map_err(Error::Invalid)?;
        let request = target.request(self.options(snapshot.scene))?;
        self.check_size(snapshot.scene, &request)?;
        Ok(request)
    }

    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        snapshot: Snapshot,
        target: &Target,
    ) -> Result<(), Error> {
        if let Some(error) = self.pipelines.late_errors.take() {
            self.release();
            return Err(Error::Gpu(format!("the GPU reported an error: {error}")));
        }
        if self.lost_frames.take() {
            self.release();
        }
        let mut request = self.request(snapshot, target)?;
        // What is listed ahead is what the short cuts need.
        let mode = if self.is_oracle {
            Compile::OnDemand
        } else {
            self.compile
        };
        let scene = &self.precompiler.prepare(
            mode,
            snapshot,
            &request,
            &self.pipelines,
            &mut self.resources,
        )?;
        request.inspects = std::mem::take(&mut self.wants_inspection);

        let (plan, schedule) = self.plan(Snapshot { scene, ..snapshot }, &request)?;
        let recorded = self.record(encoder, plan, &schedule, target, &request);
        if recorded.is_err() {
            self.release();
        }
        recorded
    }

    fn options(&self, scene: &Scene) -> DrawOptions {
        let driver = self.pipelines.driver;
        let chosen = self.executor.or(scene.config.executor);
        let mut options = DrawOptions {
            executor: chosen.unwrap_or(driver.default_executor),
            optimizations: Optimizations {
                fusion: self.fuses,
                ..Optimizations::ALL
            },
            is_software: driver.is_software,
        };
        if self.is_oracle {
            options.executor = Executor::Raster;
            options.optimizations = Optimizations::NONE;
        }
        options
    }

    fn check_size(&self, scene: &Scene, request: &Request) -> Result<(), Error> {
        let size = request.resolution(scene).size;
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.max_element() <= limit {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the picture would be {}×{} pixels; this adapter's limit is {limit} a side",
            size.x, size.y
        )))
    }

    /// Plans a frame, and makes sure that there is memory for it.
    fn plan(&mut self, snapshot: Snapshot, request: &Request) -> Result<(Plan, Schedule), Error> {
        self.gauge.begin_frame(snapshot.budget);
        let tally = Tally::new(snapshot.budget, self.resources.staging_bytes());
        let mut plan = self.planner.plan(snapshot, request, tally)?;
        let schedule = self.make_room(&mut plan, snapshot.scene, request);
        if plan.tally.is_large() {
            self.gauge.measure_soon();
        }
        if schedule.is_err() {
            // Nothing of this plan will run, so nothing that the planner noted as done is.
            self.planner = Planner::default();
        }
        Ok((plan, schedule?))
    }

    fn make_room(
        &self,
        plan: &mut Plan,
        scene: &Scene,
        request: &Request,
    ) -> Result<Schedule, Error> {
        let schedule = Schedule::new(&plan.graph).map_err(Error::Gpu)?;
        let dialect = self.pipelines.driver.dialect(request.options.executor);
        let demand = GpuDemand {
            buffers: self.resources.buffer_demand(&plan.graph, dialect),
            pictures: self.resources.picture_demand(&plan.graph),
            textures: self.resources.texture_demand(&plan.graph, &schedule),
        };
        memory::check(&mut plan.tally, &demand, &self.device, scene, request)?;
        Ok(schedule)
    }

    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: Plan,
        schedule: &Schedule,
        target: &Target,
        request: &Request,
    ) -> Result<(), Error> {
        let timed_passes = plan.report.as_ref().map(|report| &report.inspection.passes);
        let timer = timed_passes.and_then(|passes| PassTimer::new(&self.device, passes.len()));
        let depth = target
            .depth
            .map(|(view, _)| self.depth_views.readable(view));
        self.uploaded += plan.graph.uploaded_bytes();
        let recording = Recording {
            graph: &plan.graph,
            schedule,
            externals: &target.externals(depth.as_ref()),
            dialect: self.pipelines.driver.dialect(request.options.executor),
            timer: timer.as_ref(),
            may_submit: self.may_submit,
        };
        self.resources.begin_frame(|key| self.planner.keeps(key));
        let record = || gpu::record(encoder, recording, &self.pipelines, &mut self.resources);
        let errors = &self.pipelines.late_errors;
        match errors.catching(&self.device, &[wgpu::ErrorFilter::OutOfMemory], record) {
            Ok(recorded) => recorded?,
            Err(_) => return Err(Error::Gpu("the GPU is out of memory".into())),
        }

        self.lost_frames.watch(encoder);
        if let Some(report) = plan.report {
            let readout = Readout {
                report,
                graph: &plan.graph,
                resources: &self.resources,
                timer,
                nanoseconds_per_tick: self.queue.get_timestamp_period(),
            };
            readout.send(&self.device, encoder, self.inbox.clone());
        }
        Ok(())
    }
}
