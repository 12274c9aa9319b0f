//! The 2D particles of a Godot 4 scene, with the occluders that they collide with.

mod looks;
mod particles;
mod resources;
mod text;
mod textures;

use std::collections::HashMap;

use anyhow::{bail, ensure};
use glam::{DAffine2, DVec2, DVec4};
use indexmap::IndexMap;

use self::{
    particles::Translator,
    resources::{Document, Object},
};
use super::{
    effect::{Effect, Node},
    limits::check_emitter_count,
    looks::points_ron,
    pictures::Pictures,
    span::number,
};

/// A process material's keys that begin so change nothing that is seen here, or are part of what has
/// a note of its own.
const HARMLESS_KEYS: [&str; 9] = [
    "resource_",
    "metadata/",
    "turbulence_",
    "collision_",
    "sub_emitter_",
    "emission_ring_",
    "emission_point_",
    "attractor_",
    "particle_flag_disable_z",
];

/// A node, with what it takes over from its parents.
struct Placed {
    object: Object,
    /// From the root, as `A/B`.
    path: String,
    /// With y up.
    pose: DAffine2,
    modulation: DVec4,
    order: f64,
}

impl Placed {
    fn name(&self) -> &str {
        self.object.section().attribute("name").unwrap_or_default()
    }
}

fn placed_nodes(text: &str, pictures: &Pictures) -> anyhow::Result<Vec<Placed>> {
    let document = Document::new(text, pictures.folder)?;
    let mut nodes: Vec<Placed> = Vec::new();
    let mut by_path: HashMap<String, usize> = HashMap::new();
    for (index, section) in document
        .sections
        .iter()
        .enumerate()
        .filter(|(_, own)| own.tag == "node")
    {
        let object = Object::new(&document, index);
        let name = section.attribute("name").unwrap_or_default();
        let (path, parent) = match section.attribute("parent") {
            None => (".".into(), None),
            Some(".") => (name.into(), by_path.get(".")),
            Some(parent) => (format!("{parent}/{name}"), by_path.get(parent)),
        };
        let parent = parent.map(|&index| &nodes[index]);
        let scale = object.numbers("scale", [1.0; 2]).into();
        let own = DAffine2::from_scale_angle_translation(
            scale,
            -object.number("rotation", 0.0),
            object.vector("position", [0.0; 2]),
        );
        let placed = Placed {
            pose: parent.map_or(own, |parent| parent.pose * own),
            modulation: parent.map_or(DVec4::ONE, |parent| parent.modulation)
                * object.color("modulate"),
            order: parent.map_or(0.0, |parent| parent.order) + object.number("z_index", 0.0),
            object,
            path: path.clone(),
        };
        by_path.insert(path, nodes.len());
        nodes.push(placed);
    }
    Ok(nodes)
}

pub fn read(text: &str, pictures: &mut Pictures) -> anyhow::Result<Effect> {
    let mut nodes = placed_nodes(text, pictures)?;
    let is_particles =
        |node: &Placed| matches!(node.object.kind(), "GPUParticles2D" | "CPUParticles2D");
    let places: Vec<_> = nodes
        .iter()
        .filter(|node| is_particles(node))
        .map(|node| node.pose.translation)
        .collect();
    ensure!(
        !places.is_empty(),
        "it has no GPUParticles2D or CPUParticles2D"
    );
    check_emitter_count(places.len())?;
    let least = places.iter().copied().fold(DVec2::MAX, DVec2::min);
    let middle = least.midpoint(places.iter().copied().fold(DVec2::MIN, DVec2::max));
    for node in &mut nodes {
        node.pose.translation -= middle;
    }

    let mut effect = Effect::new("Godot");
    let mut emitters = IndexMap::new();
    for node in nodes.iter().filter(|node| is_particles(node)) {
        let material = node.object.resource("process_material")?;
        let is_on_gpu = node.object.kind() == "GPUParticles2D";
        match &material {
            Some(material) if material.kind() == "ParticleProcessMaterial" => {}
            _ if !is_on_gpu => {}
            _ => {
                effect.notes.insert(format!(
                    "{}, which has no ParticleProcessMaterial",
                    node.name()
                ));
                continue;
            }
        }
        let name = effect.new_name(node.name());
        emitters.insert(&*node.path, (node, material, name));
    }
    if emitters.is_empty() {
        bail!(
            "none of its particles has a ParticleProcessMaterial, and a shader cannot be imported"
        );
    }
    translate(&emitters, &nodes, &mut effect, pictures)?;
    for node in &nodes {
        let instance = node.object.section().attributes.get("instance");
        if let Some(file) = instance.and_then(|reference| node.object.file_of(reference)) {
            let name = file.file_name().unwrap_or_default().display();
            effect
                .notes
                .insert(format!("any particles within {name}; import that file too"));
        }
    }
    Ok(effect)
}

/// By path: each node, a GPU node's material, and the emitter's name.
type Emitters<'a> = IndexMap<&'a str, (&'a Placed, Option<Object>, String)>;

fn translate(
    emitters: &Emitters,
    nodes: &[Placed],
    effect: &mut Effect,
    pictures: &mut Pictures,
) -> anyhow::Result<()> {
    let mut firings = HashMap::new();
    for (&path, (node, material, _)) in emitters {
        if let Some(firing) = material.as_ref().and_then(|own| Firing::of(node, own))
            && emitters.contains_key(&*firing.target)
            && firing.target != path
        {
            firings.insert(path, firing);
        }
    }
    // The emitters that bounce alike, by the fields of their colliders.
    let mut colliding: IndexMap<Vec<_>, Vec<String>> = IndexMap::new();
    for (&path, (node, material, name)) in emitters {
        let mut translator = Translator {
            node: &node.object,
            process: material.as_ref().unwrap_or(&node.object),
            is_on_gpu: material.is_some(),
            pose: node.pose,
            emitter: Node::new("Emitter", name.clone()),
        };
        match firings.values().find(|firing| firing.target == path) {
            Some(Firing {
                births: (field, count),
                ..
            }) => {
                translator.emitter.set(field, number(*count));
                translator.pose.translation = DVec2::ZERO;
            }
            None => translator.births(),
        }
        translator.emitter.set_lifetime(translator.lifetime());
        translator.place(effect, pictures)?;
        translator.motion()?;
        translator.looks(node.modulation, pictures)?;
        let mut emitter = translator.emitter;
        emitter.set("order", number(node.order));
        if let Some(firing) = firings.get(path) {
            let target = &emitters[&*firing.target].2;
            emitter.set(
                "sub_emitters",
                format!("[(emitter: {target:?}{})]", firing.fields),
            );
        }
        if let Some(material) = material {
            if let Some(response) = collision_response(material) {
                colliding
                    .entry(response)
                    .or_default()
                    .push(format!("{name:?}"));
            }
            let is_harmless = |key: &&str| HARMLESS_KEYS.iter().any(|start| key.starts_with(start));
            for key in material
                .unread_keys()
                .iter()
                .filter(|key| !is_harmless(key))
            {
                emitter.note(format!("`{key}`"));
            }
        }
        effect.nodes.push(emitter);
    }
    add_colliders(nodes, &colliding, effect)
}

/// How an emitter fires another.
struct Firing {
    /// The other's path.
    target: String,
    /// Of the `sub_emitters` entry, each after a comma.
    fields: String,
    /// The field of the other that says how many, and its value.
    births: (&'static str, f64),
}

impl Firing {
    fn of(node: &Placed, material: &Object) -> Option<Self> {
        let count = |key: &str| ("burst_count", material.number(key, 1.0).round());
        let (trigger, births) = match material.number("sub_emitter_mode", 0.0) as u32 {
            1 => (
                ", trigger: Alive",
                ("rate", material.number("sub_emitter_frequency", 4.0)),
            ),
            2 => ("", count("sub_emitter_amount_at_end")),
            3 => (
                ", trigger: Collision",
                count("sub_emitter_amount_at_collision"),
            ),
            4 => (", trigger: Birth", count("sub_emitter_amount_at_start")),
            _ => return None,
        };
        let inherits = if material.flag("sub_emitter_keep_velocity") {
            ", inherit_velocity: 1"
        } else {
            ""
        };
        let mut parts: Vec<_> = node.path.split('/').filter(|part| *part != ".").collect();
        for part in node
            .object
            .get("sub_emitter")?
            .items()
            .first()?
            .text()?
            .split('/')
        {
            match part {
                ".." => _ = parts.pop(),
                "." => {}
                _ => parts.push(part),
            }
        }
        Some(Self {
            target: if parts.is_empty() {
                ".".into()
            } else {
                parts.join("/")
            },
            fields: format!("{trigger}{inherits}"),
            births,
        })
    }
}

/// The fields of a collider that does to particles what this material says.
fn collision_response(material: &Object) -> Option<Vec<(&'static str, String)>> {
    let share = |key: &str| number(material.number(key, 0.0).clamp(0.0, 1.0));
    match material.number("collision_mode", 0.0) as u32 {
        1 => Some(vec![
            ("bounce", share("collision_bounce")),
            ("friction", share("collision_friction")),
        ]),
        2 => Some(vec![("lifetime_loss", "1".into())]),
        _ => None,
    }
}

/// Each occluder becomes an unseen outline.
fn add_colliders(
    nodes: &[Placed],
    colliding: &IndexMap<Vec<(&'static str, String)>, Vec<String>>,
    effect: &mut Effect,
) -> anyhow::Result<()> {
    const MOST_OCCLUDERS: usize = 64;
    let occluders: Vec<_> = nodes
        .iter()
        .filter(|node| node.object.kind() == "LightOccluder2D")
        .collect();
    if colliding.is_empty() {
        return Ok(());
    }
    if occluders.is_empty() || occluders.len() > MOST_OCCLUDERS {
        effect
            .notes
            .insert("what its particles collide with; add a `Collider`".into());
        return Ok(());
    }
    for node in occluders {
        let polygon = node.object.resource("occluder")?;
        let numbers = polygon
            .and_then(|own| Some(own.get("polygon")?.numbers()))
            .unwrap_or_default();
        let corners = numbers.as_chunks().0;
        if corners.len() < 2 {
            continue;
        }
        let closed = corners.iter().chain(corners.first());
        let mut outline = Node::new("Line", effect.new_name(node.name()));
        outline.set(
            "points",
            points_ron(closed.map(|&[x, y]| node.pose.transform_point2(DVec2::new(x, -y)))),
        );
        outline.set("opacity", 0);
        let shape = format!("From(node: {:?})", outline.name);
        let name = format!("{} collider", outline.name);
        effect.nodes.push(outline);
        for (response, targets) in colliding {
            let mut collider = Node::new("Collider", effect.new_name(&name));
            collider.set("shape", &shape);
            collider.set("targets", format!("[{}]", targets.join(", ")));
            response
                .iter()
                .for_each(|(field, value)| collider.set(field, value));
            effect.nodes.push(collider);
        }
    }
    Ok(())
}
