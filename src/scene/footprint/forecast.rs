//! Works out, from the scene alone, the memory that it takes at its busiest.

use rustc_hash::FxHashMap;

use super::{
    blame::refusal,
    cost::{Cause, Cost, Footprint, TABLE_COPIES},
    sizes::*,
};
use crate::{
    budget::Budget,
    diagnostic::Diagnostic,
    limits,
    scene::{Collider, Emitter, ForceField, Node, NodeId, NodeKind, ParticleSpace, Scene},
    value::Clock,
};

/// `assets` are the bytes of the scene's files, and of what they decode to.
pub fn forecast(scene: &Scene, assets: u64) -> Footprint {
    let mut forecast = Forecast::new(scene);
    // What a node takes until it is over, and what it takes even then, because the world still
    // lists it.
    let mut running = vec![Cost::default(); scene.nodes.len()];
    let mut listed = running.clone();
    // Children first.
    for (id, node) in scene.nodes.iter().enumerate().rev() {
        if !node.common.enabled {
            continue;
        }
        let children = &node.children;
        let one_running = forecast
            .own_cost(id)
            .plus(busiest(scene, children, &running));
        running[id] = one_running.times(copies_at_once(node));
        let instance = Cost::new(id, Cause::Instances, INSTANCE_BYTES);
        let one_listed = instance.plus(together(scene, children, &listed));
        listed[id] = one_listed.times(node.common.copies.into());
    }
    let roots = &scene.roots;
    let playing = busiest(scene, roots, &running).plus(together(scene, roots, &listed));
    let both = running.into_iter().zip(listed);
    Footprint {
        assets,
        playing,
        nodes: both.map(|(running, listed)| running.plus(listed)).collect(),
    }
}

/// Refuses a scene whose footprint is too much.
pub fn check(scene: &Scene, budget: Budget) -> Result<(), Diagnostic> {
    let Footprint {
        assets, playing, ..
    } = scene.footprint;
    let needed = assets.saturating_add(playing.bytes());
    let checked = budget.check_in_place(needed);
    checked.map_err(|shortfall| refusal(playing, scene, "the scene", shortfall))
}

/// The first and the last time, on its parent's clock, at which one of a node's copies starts.
fn starts(node: &Node) -> (f64, f64) {
    let start = node.common.start.bounds().as_dvec2();
    let staggered = node.common.stagger * f64::from(node.common.copies.saturating_sub(1));
    (start.x + staggered.min(0.0), start.y + staggered.max(0.0))
}

/// Copies that start one after another, and end, are not all there at once.
fn copies_at_once(node: &Node) -> u64 {
    let (first, last) = starts(node);
    let copies = u64::from(node.common.copies);
    if last <= first {
        return copies;
    }
    let overlapping = (copies as f64 * node.gone_at() / (last - first)).ceil();
    copies.min(overlapping.max(1.0) as u64)
}

/// The cost of all the siblings that play by themselves.
fn together(scene: &Scene, siblings: &[NodeId], costs: &[Cost]) -> Cost {
    siblings
        .iter()
        .filter(|&&id| scene.nodes[id].plays_on_start())
        .map(|&id| costs[id])
        .fold(Cost::default(), Cost::plus)
}

/// The cost of those siblings that play together at the moment when that is greatest.
fn busiest(scene: &Scene, siblings: &[NodeId], costs: &[Cost]) -> Cost {
    let stretch = |id: NodeId| {
        let (first, last) = starts(&scene.nodes[id]);
        // Even what is over at once is there for an instant.
        first..(last + scene.nodes[id].gone_at()).max(first.next_up())
    };
    let playing = || {
        siblings
            .iter()
            .copied()
            .filter(|&id| scene.nodes[id].plays_on_start())
    };
    let mut changes = Vec::new();
    for id in playing() {
        let bytes = i128::from(costs[id].bytes());
        changes.extend([(stretch(id).start, bytes), (stretch(id).end, -bytes)]);
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut bytes = 0;
    let mut most = 0;
    let mut moment = 0.0;
    for (time, change) in changes {
        bytes += change;
        if bytes > most {
            most = bytes;
            moment = time;
        }
    }
    playing()
        .filter(|&id| stretch(id).contains(&moment))
        .map(|id| costs[id])
        .fold(Cost::default(), Cost::plus)
}

struct Forecast<'a> {
    scene: &'a Scene,
    /// Force fields that act on every emitter, and those that name one, by its path.
    common_fields: Fields,
    named_fields: FxHashMap<&'a str, Fields>,
    /// For each emitter that has been worked out: the states of one particle and of all that
    /// descend from it.
    descendant_costs: FxHashMap<NodeId, Cost>,
}

#[derive(Clone, Copy, Default)]
struct Fields {
    count: u64,
    varies: bool,
}

impl<'a> Forecast<'a> {
    fn new(scene: &'a Scene) -> Self {
        let mut common_fields = Fields::default();
        let mut named_fields = FxHashMap::<&str, Fields>::default();
        for (id, node) in scene.nodes.iter().enumerate() {
            let Some(targets) = node.particle_targets() else {
                continue;
            };
            if !scene
                .lineage(id)
                .all(|node| node.common.enabled && node.plays_on_start())
            {
                continue;
            }
            let copies = scene
                .lineage(id)
                .map(|node| u64::from(node.common.copies))
                .fold(1, u64::saturating_mul);
            let add = |fields: &mut Fields| {
                fields.count = fields.count.saturating_add(copies);
                fields.varies |= node.force_field().is_some_and(ForceField::varies)
                    || node.collider().is_some_and(Collider::varies)
                    || scene.lineage(id).any(|node| node.transform.moves);
            };
            if targets.is_empty() {
                add(&mut common_fields);
            }
            for target in targets {
                add(named_fields.entry(&target.path).or_default());
            }
        }
        Self {
            scene,
            common_fields,
            named_fields,
            descendant_costs: FxHashMap::default(),
        }
    }

    /// One copy of a node while it runs, without its children.
    fn own_cost(&mut self, id: NodeId) -> Cost {
        let node = &self.scene.nodes[id];
        let ribbons = |pieces: u64| Cost::new(id, Cause::Ribbons, pieces * PIECE_BYTES);
        let of_kind = match &node.kind {
            NodeKind::Emitter(emitter, _) => self.emitter_cost(id, emitter),
            NodeKind::Trail(trail, _) if self.moves(id) => {
                ribbons(trail_pieces(trail, trail.seconds.largest_magnitude()))
            }
            NodeKind::Line(line, _) => ribbons(line_pieces(line, Clock::default(), 1.0)),
            _ => Cost::default(),
        };
        // Layers that look alike are drawn once, so only a frame can count their passes.
        let effects = Cost::new(
            id,
            Cause::Layers,
            node.effects().len() as u64 * INSTANCE_BYTES,
        );
        of_kind.plus(effects)
    }

    fn moves(&self, id: NodeId) -> bool {
        self.scene.lineage(id).any(|node| node.transform.moves)
    }

    fn fields_on(&self, id: NodeId, emitter: &Emitter) -> Fields {
        if emitter.space == ParticleSpace::Local {
            return Fields::default();
        }
        let named = self
            .named_fields
            .get(&*self.scene.nodes[id].path)
            .copied()
            .unwrap_or_default();
        let count = self
            .common_fields
            .count
            .saturating_add(named.count)
            .min(limits::FIELDS as u64);
        Fields {
            count,
            varies: self.common_fields.varies || named.varies,
        }
    }

    fn emitter_cost(&mut self, id: NodeId, emitter: &Emitter) -> Cost {
        let births = self.scene.nodes[id].tracked_births();
        let states = self.cost_per_particle(id).times(ring_slots(births));
        let motion = Cost::new(id, Cause::Motion, self.motion_bytes(id, emitter, births))
            .times(TABLE_COPIES);
        Cost::new(id, Cause::Instances, STREAM_BYTES)
            .plus(states)
            .plus(motion)
    }

    fn cost_per_particle(&mut self, id: NodeId) -> Cost {
        let node = &self.scene.nodes[id];
        let Some(emitter) = node.emitter().filter(|_| node.common.enabled) else {
            return Cost::default();
        };
        if let Some(known) = self.descendant_costs.get(&id) {
            return *known;
        }
        let is_stepped = emitter.needs_steps() || self.fields_on(id, emitter).count > 0;
        let state = if is_stepped {
            u64::from(state_vec4s(emitter, emitter.expected_attributes())) * VEC4_BYTES
        } else {
            0
        };
        let mut cost = Cost::new(
            id,
            Cause::States,
            state + u64::from(node.links.event_slots) * EVENT_BYTES,
        );
        for (&child, &burst) in node.links.fires.iter().zip(&node.links.births) {
            cost = cost.plus(self.cost_per_particle(child).times(burst.into()));
        }
        self.descendant_costs.insert(id, cost);
        cost
    }

    /// What an emitter writes to a frame's tables once it has run for a lifetime, after a seek.
    fn motion_bytes(&self, id: NodeId, emitter: &Emitter, births: u64) -> u64 {
        let seconds = self.scene.nodes[id].particles.chain_seconds;
        let steps = (seconds * EPOCH as f64).ceil() as u64;
        let leaves_a_path = self.moves(id) && emitter.space == ParticleSpace::World;
        let travels = self.moves(id) && emitter.rate_over_distance.largest_magnitude() > 0.0;
        let flowing = if emitter.looping {
            seconds
        } else {
            seconds.min(emitter.duration)
        };
        let has_span_each_step = leaves_a_path || emitter.births_vary() || emitter.rate().varies();
        let flow_spans = (if has_span_each_step {
            flowing * EPOCH as f64
        } else {
            flowing
        })
        .ceil() as u64;
        let flow_spans = if travels {
            steps
        } else if emitter.rate().largest_magnitude() > 0.0 {
            flow_spans.min(births)
        } else {
            0
        };
        let bursts = emitter.bursts_within(seconds).min(limits::PARTICLES as f64) as u64;
        let poses = if leaves_a_path {
            2 * u64::from(POSE_VEC4S) * VEC4_BYTES
        } else {
            0
        };
        let values = if emitter.births_vary() {
            2 * BIRTH_BYTES
        } else {
            0
        };
        let spans = (flow_spans + bursts) * (SPAN_BYTES + poses + values);

        let fields = self.fields_on(id, emitter);
        let samples = if emitter.forces_vary() || fields.varies {
            steps
        } else {
            1
        };
        spans + samples * (1 + fields.count) * u64::from(FIELD_VEC4S) * VEC4_BYTES
    }
}
