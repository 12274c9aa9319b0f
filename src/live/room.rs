//! Keeps edits, spawns and triggers within the memory budget.

use std::sync::Arc;

use super::Player;
use crate::{
    Error,
    budget::{Budget, UNCHECKED_BYTES},
    diagnostic::{Diagnostic, Diagnostics},
    recipe::{self, Snapshot},
    scene::{Node, NodeId, Scene, footprint::Cost},
    world::{Cue, Events, Spawned},
};

impl Player {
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
        self.loader.assets.budget = bytes.map_or(Budget::Machine, Budget::Stated);
        self.spare_bytes = 0;
    }

    /// About the most bytes that the scene and what has been spawned or triggered take at once.
    /// Layers, which grow with the size of the frame, come on top.
    pub fn memory_forecast(&self) -> u64 {
        self.scene
            .footprint
            .assets
            .saturating_add(self.room().cost_in(&self.scene).bytes())
    }

    pub(super) fn budget(&self) -> Budget {
        self.loader.assets.budget
    }

    fn room(&self) -> Room<'_> {
        Room(self.snapshot())
    }

    pub(super) fn make_sure_of_room_for_cue(&mut self, id: NodeId, cue: Cue) -> Result<(), Error> {
        let scene = self.scene.clone();
        let adds_a_run = match cue {
            Cue::Trigger(_) => true,
            Cue::Play => {
                !scene.nodes[id].plays_on_start() && !self.room().has_been_played(&scene.nodes[id])
            }
            Cue::Stop | Cue::Reset => false,
        };
        if adds_a_run {
            self.make_sure_of_room(&scene, id)
        } else {
            Ok(())
        }
    }

    /// Refuses to play a node of `scene` once more if there is no room for that.
    pub(super) fn make_sure_of_room(&mut self, scene: &Scene, node: NodeId) -> Result<(), Error> {
        let cost = scene.footprint.nodes[node];
        // Counting takes as long as there are instances, so it waits until what was spare has been
        // used.
        if let Some(left) = self.spare_bytes.checked_sub(cost.bytes()) {
            self.spare_bytes = left;
            return Ok(());
        }
        let needed = self.memory_forecast().saturating_add(cost.bytes());
        let subject = format!("with one more `{}`, the scene", scene.nodes[node].path);
        self.budget()
            .check_in_place(needed)
            .map_err(|shortfall| cost.refusal(scene, &subject, shortfall))?;
        self.spare_bytes = match self.budget() {
            Budget::Machine => UNCHECKED_BYTES,
            Budget::Stated(bytes) => bytes - needed,
        };
        Ok(())
    }
}

/// What is running, which a new scene must have room to take over.
pub struct Room<'a>(pub Snapshot<'a>);

impl Room<'_> {
    /// Hands a scene back if it can take the running one's place.
    pub fn admit(&self, scene: Scene) -> Result<Scene, Diagnostics> {
        let cost = self.cost_in(&scene);
        if let Err(shortfall) = self
            .0
            .budget
            .check_in_place(scene.footprint.assets.saturating_add(cost.bytes()))
        {
            return Err(cost
                .refusal(
                    &scene,
                    "with what has been spawned and triggered, the scene",
                    shortfall,
                )
                .into());
        }
        if self.is_surely_small(cost) {
            return Ok(scene);
        }
        let scene = Arc::new(scene);
        // Where the running scene has outgrown its room too, an edit is not to blame.
        if let Err(refusal) = self.try_frame(&scene)
            && self.try_frame(self.0.scene).is_ok()
        {
            return Err(refusal.into());
        }
        Ok(Arc::into_inner(scene).unwrap_or_else(|| unreachable!("a trial keeps no scene")))
    }

    /// A trial frame takes as long as the load itself, which is too much to pay at every step of a
    /// slider.
    fn is_surely_small(&self, cost: Cost) -> bool {
        // The forecast knows nothing of paths that a host's moves make.
        let has_moved_nodes = self
            .0
            .events
            .nodes
            .values()
            .any(|timeline| !timeline.moves.0.is_empty());
        matches!(self.0.budget, Budget::Machine)
            && cost.bytes() < UNCHECKED_BYTES
            && !has_moved_nodes
    }

    /// The cost of what plays now, were it to play in `scene`.
    fn cost_in(&self, scene: &Scene) -> Cost {
        let now = self.now();
        let footprint = &scene.footprint;
        let of_spawn = |spawn: &Spawned| {
            let own = &spawn.scene.footprint.nodes[spawn.node];
            if spawn.scene.generation == scene.generation {
                return *own;
            }
            let Some(&id) = scene.by_path.get(&*spawn.scene.nodes[spawn.node].path) else {
                return Cost::default();
            };
            // An instance with values of its own has a scene of its own, which may cost more.
            let has_own_values = spawn.scene.generation != self.0.scene.generation;
            if has_own_values && own.bytes() > footprint.nodes[id].bytes() {
                own.blaming(id)
            } else {
                footprint.nodes[id]
            }
        };
        let mut cost = self
            .0
            .events
            .spawns
            .iter()
            .filter(|spawn| now < spawn.end)
            .map(of_spawn)
            .fold(footprint.playing, Cost::plus);
        for (node, own) in scene
            .nodes
            .iter()
            .zip(&footprint.nodes)
            .filter(|(node, _)| self.0.events.nodes.contains_key(&node.id))
        {
            let is_switched_on = !node.plays_on_start() && self.has_been_played(node);
            cost = cost.plus(own.times(self.triggered_runs(node) + u64::from(is_switched_on)));
        }
        cost
    }

    fn now(&self) -> f64 {
        self.0.time.seconds()
    }

    fn cues_of(&self, node: &Node) -> &[(f64, Cue, u64)] {
        self.0
            .events
            .nodes
            .get(&node.id)
            .map_or(&[], |timeline| timeline.cues_until(self.now()))
    }

    /// Whether a `play` has started it, and it goes on.
    fn has_been_played(&self, node: &Node) -> bool {
        let last_switch = self
            .cues_of(node)
            .iter()
            .rfind(|(_, cue, _)| matches!(cue, Cue::Play | Cue::Stop));
        last_switch.is_some_and(|&(time, cue, _)| {
            cue == Cue::Play && self.now() <= time + node.spans.life()
        })
    }

    /// Its triggers that are not over yet.
    fn triggered_runs(&self, node: &Node) -> u64 {
        let life = node.spans.life();
        let lasts = if life.is_finite() {
            life
        } else {
            node.spans.cycle
        };
        let is_running = |(time, cue, _): &&(f64, Cue, u64)| {
            matches!(cue, Cue::Trigger(_)) && self.now() <= time + lasts
        };
        self.cues_of(node).iter().filter(is_running).count() as u64
    }

    /// Counts the frame at the clock's time, without what has been spawned.
    fn try_frame(&self, scene: &Arc<Scene>) -> Result<(), Diagnostic> {
        let events = Events {
            nodes: self.0.events.nodes.clone(),
            camera: self.0.events.camera,
            ..Events::default()
        };
        recipe::trial(Snapshot {
            scene,
            events: &events,
            ..self.0
        })
    }
}
