//! The player: loading, the clock, and drawing.

mod drawing;
mod driving;
mod editing;
mod instances;
mod playback;
mod spawning;
#[cfg(feature = "watch")]
mod watching;

use std::{fmt, path::Path, sync::Arc};

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{
    axes::Axes,
    clock::PlayClock,
    edits::Document,
    moves,
    room::{Allowance, Room},
    spawner::{Spawner, Variants},
};
use crate::{
    Error,
    assets::{AssetSource, FileSystem, Memory},
    budget::Budget,
    diagnostic::Diagnostics,
    frame::Inspection,
    post::Stacks,
    recipe::Snapshot,
    scene::{Config, Loader, Node, NodeId, Scene},
    value::Time,
    world::{Events, View, World},
};

/// Beyond the particles' lives: births count from their epoch's start, and look one epoch further
/// back.
const EPOCHS_SECONDS: f64 = 3.0;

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
    pub(crate) document: Document,
    /// What the document last loaded as.
    pub(crate) scene: Arc<Scene>,
    /// Why it has not loaded since.
    error: Option<Diagnostics>,
    clock: PlayClock,
    pub(crate) events: Events,
    /// Seconds for which events are kept after they stop mattering.
    history: f64,
    /// Since the clock last restarted.
    cues_so_far: u64,
    spawner: Spawner,
    variants: Variants,
    allowance: Allowance,
    axes: Axes,
    /// Whether any load has succeeded.
    is_loaded: bool,
    #[cfg(feature = "watch")]
    watcher: Option<super::watch::Watcher>,
}

impl fmt::Debug for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Player")
            .field("path", &self.document.loader.path)
            .field("time", &self.time())
            .field("instances", &self.events.spawns.len())
            .finish_non_exhaustive()
    }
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
        let blank = Memory::default().with("", "Scene()");
        let Ok(empty) = Loader::new(Arc::new(blank), Path::new("")).load(&[]) else {
            unreachable!("an empty scene loads");
        };
        Self {
            document: Document::new(Loader::new(Arc::new(source), path.as_ref())),
            scene: Arc::new(empty),
            error: None,
            clock: PlayClock::at(Time::ZERO),
            events: Events::new(),
            history: 0.0,
            cues_so_far: 0,
            spawner: Spawner::default(),
            variants: Variants::default(),
            allowance: Allowance::default(),
            axes: Axes::default(),
            is_loaded: false,
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    /// Reads every file again, keeping the clock, the edits and the events. If that fails, the
    /// scene stays as it was.
    pub fn reload(&mut self) -> Result<(), Error> {
        let (document, room) = self.document_and_room();
        let outcome = document.reload(room).map(|scene| self.adopt(scene));
        self.error = outcome.clone().err();
        self.watch_files();
        Ok(outcome?)
    }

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
        self.clock.seconds()
    }

    /// Moves the clock on, and frees the instances that are over. A step that is not a positive
    /// number does nothing.
    pub fn advance(&mut self, seconds: f64) {
        if seconds <= 0.0 || !seconds.is_finite() {
            self.spawner.ended.clear();
            return;
        }
        self.clock.advance(seconds);
        self.events.shows_late_at = None;
        moves::settle(&mut self.events, &self.clock);
        self.free_instances();
    }

    /// Puts the clock at any time, earlier or later. It costs at most the longest chain of
    /// lifetimes.
    pub fn seek(&mut self, seconds: f64) {
        // `max` also takes NaN to 0.
        let time = Time::from_seconds(seconds.max(0.0));
        if time < self.clock.now {
            self.events.revise();
        }
        self.clock = PlayClock::at(time);
        self.events.shows_late_at = None;
        self.free_instances();
    }

    /// Goes back to the start, and forgets every live event.
    pub fn restart(&mut self) {
        self.events = Events {
            camera: self.events.camera,
            ..Events::new()
        };
        self.spawner.restart();
        self.cues_so_far = 0;
        self.seek(0.0);
    }

    /// Keeps live events for this many seconds after they stop mattering, so that a seek backward
    /// finds them. The default is 0.
    pub fn keep_history(&mut self, seconds: f64) {
        self.history = seconds.max(0.0);
    }

    /// Limits the memory that the scene may take, on the CPU and the GPU together, in bytes. With
    /// `None`, the default, it may take what is free on the machine. From now on a load, an edit, a
    /// spawn or a frame that would take more is refused.
    ///
    /// ```
    /// let mut player = fxrun::Player::from_text(r#"Scene(nodes: [Emitter(name: "sparks", trail: ())])"#)?;
    /// player.set_memory_budget(Some(64 << 20));
    /// assert!(player.set("sparks.rate", "1000000").is_err());
    /// # Ok::<(), fxrun::Error>(())
    /// ```
    pub fn set_memory_budget(&mut self, bytes: Option<u64>) {
        self.document.loader.assets.budget = bytes.map_or(Budget::Machine, Budget::Stated);
        self.allowance = Allowance::default();
    }

    /// About the most bytes that the scene and what has been spawned or triggered take at once.
    /// Layers, which grow with the size of the frame, come on top.
    pub fn memory_forecast(&self) -> u64 {
        Room(self.snapshot()).forecast()
    }

    /// The ledger, the regions and the running effects now. Alive counts and passes need
    /// [`Renderer::request_inspection`].
    pub fn inspect(&self) -> Inspection {
        let world = self.world(self.scene.size());
        let view = View::new(&world, self.scene.size().as_uvec2(), 1.0);
        Inspection::new(&world, &Stacks::new(&world, &view))
    }
}

/// What its methods share.
impl Player {
    pub(crate) fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            scene: &self.scene,
            events: &self.events,
            time: self.clock.now,
            budget: self.document.loader.assets.budget,
        }
    }

    /// Hides all other nodes, but for those that effects read. `None` shows all again.
    pub(crate) fn draw_only(&mut self, nodes: Option<&[NodeId]>) {
        let scene = &self.scene;
        self.events.only_drawn = nodes.map(|nodes| {
            let is_read = |id: &NodeId| scene.nodes[*id].links.is_read_by_effect;
            let read = (0..scene.nodes.len()).filter(is_read);
            let read = read.flat_map(|id| scene.subtree(id));
            let shown = nodes.iter().copied().chain(read);
            shown.map(|id| scene.nodes[id].id).collect()
        });
    }

    pub(crate) fn world(&self, view_size: Vec2) -> World<'_> {
        World::new(&self.scene, &self.events, self.clock.now, view_size)
    }

    /// The document to change, and what its next scene must have room to take over.
    fn document_and_room(&mut self) -> (&mut Document, Room<'_>) {
        let running = Snapshot {
            scene: &self.scene,
            events: &self.events,
            time: self.clock.now,
            budget: self.document.loader.assets.budget,
        };
        (&mut self.document, Room(running))
    }

    /// Swaps in a scene that has been proven good.
    fn adopt(&mut self, scene: Scene) {
        self.scene = Arc::new(scene);
        self.is_loaded = true;
        self.allowance = Allowance::default();
        // What is added later under the same name is something else.
        let events = &mut self.events.of_scene;
        if !events.nodes.is_empty() || !events.effects.is_empty() {
            let by_id: FxHashMap<_, _> = self
                .scene
                .nodes
                .iter()
                .map(|node| (node.id, node))
                .collect();
            events.nodes.retain(|id, _| by_id.contains_key(id));
            let has = |node: &&Node, id: u64| node.effects().iter().any(|effect| effect.id == id);
            events
                .effects
                .retain(|(node, effect), _| by_id.get(node).is_some_and(|node| has(node, *effect)));
        }
        let spawns = &mut self.events.spawns;
        self.variants
            .carry_over(spawns, &self.scene, &mut self.document);
    }

    /// Refuses to play a node of `scene` once more if there is no room for that.
    fn claim_memory(&mut self, scene: &Scene, node: NodeId) -> Result<(), Error> {
        let room = Room(self.snapshot());
        self.allowance = self.allowance.after_playing(room, scene, node)?;
        Ok(())
    }

    fn free_instances(&mut self) {
        let remembered = self.remembered_seconds(self.scene.longest_memory);
        let spawns = &mut self.events.spawns;
        self.spawner.free_ended(spawns, &self.clock, self.history);
        self.spawner
            .note_lag(spawns, self.clock.seconds(), remembered);
    }

    /// The time before which nothing can still show that happened to a node with such a memory.
    fn horizon(&self, memory: f64) -> f64 {
        self.time() - self.history - self.remembered_seconds(memory)
    }

    fn remembered_seconds(&self, memory: f64) -> f64 {
        self.scene.longest_chain + memory + EPOCHS_SECONDS
    }

    fn watch_files(&mut self) {
        #[cfg(feature = "watch")]
        if let Some(watcher) = &mut self.watcher {
            watcher.follow(self.document.loader.assets.paths());
        }
    }
}
