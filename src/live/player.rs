//! The player: loading, the clock, and drawing.

use std::{path::Path, sync::Arc};

use glam::Vec2;

use super::{edits::LiveEdit, spawn::Spawner};
use crate::{
    Error, Renderer, Target,
    assets::{AssetSource, FileSystem, Memory},
    diagnostic::Diagnostics,
    frame::Inspection,
    post::Stacks,
    recipe::Snapshot,
    scene::{Config, Loader, Scene, path::Edit},
    value::Time,
    world::{Camera, Events, View, World},
};

/// A scene with a clock, and all that has been done to it live.
///
/// A frame depends only on the scene, the time, the seed and the live events. Paths and values
/// are written as in a scene file.
///
/// ```
/// let mut player = fxrun::Player::from_text(r#"Scene(nodes: [Emitter(name: "embers", rate: 50)])"#)?;
/// player.set("embers.rate", "200")?;
/// player.advance(1.0 / 60.0);
/// assert_eq!(player.get("embers.rate")?, "200");
/// # Ok::<(), fxrun::Error>(())
/// ```
pub struct Player {
    pub(crate) loader: Loader,
    pub(crate) scene: Arc<Scene>,
    /// Edits that stand for the whole run, and are never frozen.
    pub(crate) overrides: Vec<Edit>,
    pub(super) edits: Vec<LiveEdit>,
    pub(crate) events: Events,
    pub(super) spawner: Spawner,
    pub(super) time: Time,
    /// The time before the last `advance`, from which moves glide.
    pub(super) previous: Time,
    /// The part of a nanosecond that `advance` has not yet counted.
    carry: f64,
    /// Whether this instant has been drawn, after which its past must not change.
    pub(super) is_drawn: bool,
    pub(super) history: f64,
    /// What may still be spawned or triggered before the memory is counted again.
    pub(super) spare_bytes: u64,
    pub(super) error: Option<Diagnostics>,
    #[cfg(feature = "watch")]
    pub(super) watcher: Option<super::watch::Watcher>,
}

impl Player {
    /// Loads a scene file from disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(FileSystem, path)
    }

    /// Loads a scene that names no other file. For one that does, see [`Memory`].
    pub fn from_text(ron: &str) -> Result<Self, Error> {
        Self::from_source(Memory::default().with("scene.ron", ron), "scene.ron")
    }

    /// Loads the scene at `path`, and all that it names, through `source`.
    pub fn from_source(
        source: impl AssetSource + 'static,
        path: impl AsRef<Path>,
    ) -> Result<Self, Error> {
        let mut player = Self::unloaded(source, path);
        player.reload()?;
        Ok(player)
    }

    /// A player that shows an empty scene until [`Self::reload`] succeeds: for a file that may be
    /// broken now and mended later.
    pub fn unloaded(source: impl AssetSource + 'static, path: impl AsRef<Path>) -> Self {
        let mut blank = Loader::new(
            Arc::new(Memory::default().with("", "Scene()")),
            Path::new(""),
        );
        Self {
            loader: Loader::new(Arc::new(source), path.as_ref()),
            scene: Arc::new(
                blank
                    .load(&[])
                    .unwrap_or_else(|_| unreachable!("an empty scene loads")),
            ),
            overrides: Vec::new(),
            edits: Vec::new(),
            events: Events::default(),
            spawner: Spawner::default(),
            time: Time::ZERO,
            previous: Time::ZERO,
            carry: 0.0,
            is_drawn: false,
            history: 0.0,
            spare_bytes: 0,
            error: None,
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    /// Reads every file again, keeping the clock, the edits and the events. If that fails, the
    /// scene stays as it was.
    pub fn reload(&mut self) -> Result<(), Error> {
        let good = self.loader.assets.forget_files();
        self.loader.assets.age();
        let reloaded = self.rebase();
        self.error = reloaded.clone().err();
        if reloaded.is_err() {
            self.loader.assets.fall_back_to(good);
        }
        self.watch_files();
        Ok(reloaded?)
    }

    #[cfg(not(feature = "watch"))]
    pub(super) fn watch_files(&mut self) {}

    /// Why the last reload failed, until one succeeds.
    pub fn error(&self) -> Option<&Diagnostics> {
        self.error.as_ref()
    }

    /// The running scene's warnings.
    pub fn warnings(&self) -> &Diagnostics {
        &self.scene.warnings
    }

    /// The settings of the nearest `fxrun.toml`.
    pub fn config(&self) -> &Config {
        &self.scene.config
    }

    /// The scene's `size`.
    pub fn size(&self) -> [f32; 2] {
        self.scene.size().into()
    }

    /// Seconds in the scene's timeline.
    pub fn duration(&self) -> f64 {
        self.scene.duration
    }

    /// Seconds on the clock.
    pub fn time(&self) -> f64 {
        self.time.seconds()
    }

    /// Moves the clock on, and frees the instances that are over. A step that is not a positive
    /// number does nothing.
    pub fn advance(&mut self, seconds: f64) {
        let wanted = if seconds > 0.0 && seconds.is_finite() {
            seconds + self.carry
        } else {
            return self.spawner.forget_ended();
        };
        self.previous = self.time;
        self.time = self.time.after(wanted);
        self.carry = (wanted - Time::from_seconds(wanted).seconds()).clamp(-1e-9, 1e-9);
        self.is_drawn = false;
        self.settle_moves();
        self.free_instances();
    }

    /// Puts the clock at any time, earlier or later. It costs at most the longest chain of
    /// lifetimes.
    pub fn seek(&mut self, seconds: f64) {
        let time = Time::from_seconds(if seconds.is_nan() {
            0.0
        } else {
            seconds.max(0.0)
        });
        self.events.revision += u64::from(time < self.time);
        self.previous = time;
        self.time = time;
        self.carry = 0.0;
        self.is_drawn = false;
        self.free_instances();
    }

    /// Goes back to the start, and forgets every live event.
    pub fn restart(&mut self) {
        self.events = Events {
            camera: self.events.camera,
            revision: self.events.revision + 1,
            ..Events::default()
        };
        self.spawner.forget_instances();
        self.seek(0.0);
    }

    /// Keeps live events for this many seconds after they stop mattering, so that a seek backward
    /// finds them. The default is 0.
    pub fn keep_history(&mut self, seconds: f64) {
        self.history = seconds.max(0.0);
    }

    /// Looks through this camera instead of the scene's, or with `None` through the scene's again.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.events.camera = camera;
    }

    /// Records the frame at the clock's time. Nothing waits for the GPU. The encoder must be
    /// submitted, and before the next one that this renderer is used with.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
    ) -> Result<(), Error> {
        self.is_drawn = true;
        renderer.draw(encoder, self.snapshot(), target)
    }

    pub(crate) fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            scene: &self.scene,
            events: &self.events,
            time: self.time,
            budget: self.budget(),
        }
    }

    /// The ledger, the regions and the running effects now. Alive counts and passes need
    /// [`Renderer::request_inspection`].
    pub fn inspect(&self) -> Inspection {
        let world = self.world(self.scene.size());
        Inspection::new(
            &world,
            &Stacks::new(
                &world,
                &View::new(&world, self.scene.size().as_uvec2(), 1.0),
            ),
        )
    }

    pub(crate) fn world(&self, view_size: Vec2) -> World<'_> {
        World::new(&self.scene, &self.events, self.time, view_size)
    }

    /// Swaps in a scene that has been proven good.
    pub(super) fn adopt(&mut self, scene: Scene) {
        self.scene = Arc::new(scene);
        self.spare_bytes = 0;
        if !self.events.effects.is_empty() {
            let effects = self
                .scene
                .nodes
                .iter()
                .flat_map(|node| node.effects().iter().map(|effect| (node.id, effect.id)));
            let present: rustc_hash::FxHashSet<_> = effects.collect();
            self.events.effects.retain(|key, _| present.contains(key));
        }
        self.respawn();
    }
}
