//! Keeps edits, spawns and triggers within the memory budget.

use std::sync::Arc;

use crate::{
    budget::{Budget, UNCHECKED_BYTES},
    diagnostic::{Diagnostic, Diagnostics},
    recipe::{self, Snapshot},
    scene::{
        Node, NodeId, Scene,
        footprint::{self, Cost},
    },
    world::{Cue, Events, Spawned, TimedCue},
};

/// What may still be spawned or triggered before the memory is counted again. Counting takes as
/// long as there are instances, so it is not done for each.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    spare_bytes: u64,
}

impl Allowance {
    /// What is left after one more playing of a node of `scene`, or the refusal of that.
    pub fn after_playing(
        self,
        room: Room,
        scene: &Scene,
        node: NodeId,
    ) -> Result<Self, Diagnostic> {
        let cost = scene.footprint.nodes[node];
        if let Some(spare_bytes) = self.spare_bytes.checked_sub(cost.bytes()) {
            return Ok(Self { spare_bytes });
        }
        let budget = room.0.budget;
        let needed = room.forecast().saturating_add(cost.bytes());
        if let Err(shortfall) = budget.check_in_place(needed) {
            let subject = format!("with one more `{}`, the scene", scene.nodes[node].path);
            return Err(footprint::refusal(cost, scene, &subject, shortfall));
        }
        let spare_bytes = match budget {
            Budget::Machine => UNCHECKED_BYTES,
            Budget::Stated(bytes) => bytes - needed,
        };
        Ok(Self { spare_bytes })
    }
}

/// What is running, which a new scene must have room to take over.
#[derive(Clone, Copy)]
pub struct Room<'a>(pub Snapshot<'a>);

impl Room<'_> {
    /// About the most bytes that the scene and what has been spawned or triggered take at once.
    pub fn forecast(&self) -> u64 {
        let scene = self.0.scene;
        let playing = self.cost_in(scene).bytes();
        scene.footprint.assets.saturating_add(playing)
    }

    /// Whether a cue would play the node once more, beside what plays of it now.
    pub fn would_add_a_run(&self, node: &Node, cue: Cue) -> bool {
        match cue {
            Cue::Trigger(_) => true,
            Cue::Play => !node.plays_on_start() && !self.has_been_played(node),
            Cue::Stop | Cue::Reset => false,
        }
    }

    /// Hands a scene back if it can take the running one's place.
    pub fn admit(&self, scene: Scene) -> Result<Scene, Diagnostics> {
        let cost = self.cost_in(&scene);
        if let Err(shortfall) = self
            .0
            .budget
            .check_in_place(scene.footprint.assets.saturating_add(cost.bytes()))
        {
            let subject = "with what has been spawned and triggered, the scene";
            return Err(footprint::refusal(cost, &scene, subject, shortfall).into());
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
            .of_scene
            .nodes
            .values()
            .any(|track| !track.moves.is_empty());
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
            .filter(|(node, _)| self.0.events.of_scene.nodes.contains_key(&node.id))
        {
            let is_switched_on = !node.plays_on_start() && self.has_been_played(node);
            cost = cost.plus(own.times(self.triggered_runs(node) + u64::from(is_switched_on)));
        }
        cost
    }

    fn now(&self) -> f64 {
        self.0.time.seconds()
    }

    fn cues_of(&self, node: &Node) -> &[TimedCue] {
        self.0
            .events
            .of_scene
            .nodes
            .get(&node.id)
            .map_or(&[], |track| track.cues_until(self.now()))
    }

    /// Whether a `play` has started it, and it goes on.
    fn has_been_played(&self, node: &Node) -> bool {
        let last_switch = self
            .cues_of(node)
            .iter()
            .rfind(|timed| matches!(timed.cue, Cue::Play | Cue::Stop));
        last_switch.is_some_and(|&TimedCue { time, cue, .. }| {
            cue == Cue::Play && self.now() <= time + node.gone_at()
        })
    }

    /// Its triggers that are not over yet.
    fn triggered_runs(&self, node: &Node) -> u64 {
        let life = node.gone_at();
        let lasts = if life.is_finite() {
            life
        } else {
            node.lifespan.cycle
        };
        let is_running = |TimedCue { time, cue, .. }: &&TimedCue| {
            matches!(cue, Cue::Trigger(_)) && self.now() <= time + lasts
        };
        self.cues_of(node).iter().filter(is_running).count() as u64
    }

    /// Counts the frame at the clock's time, without what has been spawned.
    fn try_frame(&self, scene: &Arc<Scene>) -> Result<(), Diagnostic> {
        let events = Events {
            of_scene: self.0.events.of_scene.clone(),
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
