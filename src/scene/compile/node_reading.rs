//! Reads one node's own fields, without its children.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use super::{
    checks, lifespan,
    node_fields::NodeFields,
    textures::{adapt_defaults, particle_texture, plain_texture},
};
use crate::{
    effect::snake_case,
    scene::{
        decode::{
            Decoder, check_name,
            choice::variant,
            fields::{field_names, read_fields, require},
        },
        model::{
            ArcBand, Blob, CostlyFields, Cylinder, Emitter, Facing, Group, Include, Line, Mesh,
            NodeId, NodeKind, Sprite, Text, TextureFields, Trail, TransformFacts, WrittenNode,
            node_records,
        },
        record::{Record, RecordInfo},
    },
    syntax::{Kind, Value},
    value::{Clock, hash, pose},
};

/// Each kind's own record, then those that it shares.
static KINDS: LazyLock<Vec<Vec<&RecordInfo>>> = LazyLock::new(node_records);
static KIND_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| KINDS.iter().map(|records| &*records[0].name).collect());

#[derive(Clone)]
pub struct NodeReadOut {
    pub node: Arc<WrittenNode>,
    /// For an `Include`: its own fields.
    pub include: Option<Arc<Include>>,
    /// Whether it has a `children` field.
    pub has_children: bool,
}

/// Counts the nodes of each kind in one list that have no name.
#[derive(Default)]
pub struct UnnamedSiblings(HashMap<&'static str, u64>);

impl UnnamedSiblings {
    /// The id of the next, in the list that the decoder is at.
    pub fn next_id(&self, kind_name: &str, decoder: &Decoder) -> u64 {
        let earlier = self.0.get(kind_name).copied().unwrap_or(0);
        hash::mix_text(hash::mix(decoder.position.salt, earlier), kind_name)
    }

    pub fn count(&mut self, node: &WrittenNode) {
        if node.common.name.is_none() {
            *self.0.entry(node.kind_name).or_default() += 1;
        }
    }
}

/// `index` is the place that it will have among the scene's nodes.
pub fn read_node(
    value: &Value,
    index: NodeId,
    siblings: &UnnamedSiblings,
    decoder: &mut Decoder,
) -> Option<NodeReadOut> {
    let kind_name = KIND_NAMES[variant(value, "node", &KIND_NAMES, decoder)?];
    let written_name = value.get("name");
    let name = written_name
        .and_then(|name| decoder.resolved(name, |name, _| name.text().map(str::to_owned)));
    let prefix = &decoder.scope.prefix;
    let (path, id) = match &name {
        Some(name) => (
            format!("{prefix}{name}"),
            hash::mix_text(decoder.scope.seed, name),
        ),
        None => (
            format!("{prefix}{}#{index}", snake_case(kind_name)),
            siblings.next_id(kind_name, decoder),
        ),
    };
    let span = written_name.map_or_else(|| value.name_span(), |name| name.span.clone());
    let mut node = WrittenNode::empty(path.into(), id, span, kind_name);
    let mut include = None;

    let first_animated = decoder.animated.len();
    decoder.as_owner(kind_name, id, |decoder| {
        let (kind, individuality) =
            decoder.gathering(|decoder| read_kind(&mut node, &mut include, value, decoder));
        node.individuality = individuality;
        if let Some(kind) = kind {
            node.kind = kind;
        }
        if let Some(name) = &name {
            check_name(name, &value.span_of("name"), decoder);
        }
        checks::node(&node, value, &mut decoder.found);
    });
    node.animated = decoder.animated.split_off(first_animated);
    add_facts(&mut node, value);
    Some(NodeReadOut {
        node: Arc::new(node),
        include: include.map(Arc::new),
        has_children: value.get("children").is_some(),
    })
}

fn add_facts(node: &mut WrittenNode, value: &Value) {
    node.transform = transform_facts(node, value);
    node.may_be_oblong = ["aspect", "stretch"]
        .iter()
        .any(|name| value.get(name).is_some());
    let colors = ["start_color", "end_color", "color"]
        .into_iter()
        .filter_map(|name| value.get(name));
    let mut random_colors = colors.filter(|color| color.name() == Some("Random"));
    node.random_color = random_colors.next().map(Value::name_span);
    node.facing = facing_of(node);
    node.costly_fields = CostlyFields::of(value);
    node.own_times = lifespan::own_times(node);
}

fn read_kind(
    node: &mut WrittenNode,
    included: &mut Option<Include>,
    value: &Value,
    decoder: &mut Decoder,
) -> Option<NodeKind> {
    Some(match node.kind_name {
        "Sprite" => {
            let sprite: Sprite = read_own_fields(node, value, decoder);
            let fields = TextureFields {
                source: sprite.texture.as_ref(),
                sheet: sprite.sheet.as_ref(),
                blend: sprite.blend,
            };
            let texture = fields.load(value, decoder)?;
            NodeKind::Sprite(sprite, texture)
        }
        "Text" => {
            let text: Text = read_own_fields(node, value, decoder);
            let outlines = text.shape(value, decoder)?;
            NodeKind::Text(text, outlines)
        }
        "Blob" => {
            let blob: Blob = read_own_fields(node, value, decoder);
            let ramp = blob.ramp(decoder)?;
            NodeKind::Blob(blob, ramp)
        }
        "Emitter" => {
            let mut emitter: Emitter = read_own_fields(node, value, decoder);
            adapt_defaults(&mut emitter, value);
            let texture = particle_texture(&emitter, value, decoder);
            NodeKind::Emitter(Box::new(emitter), texture)
        }
        "Include" => {
            let include: Include = read_own_fields(node, value, decoder);
            require(value, "file", decoder);
            *included = Some(include);
            NodeKind::Group
        }
        "Rect" => NodeKind::Rect(read_own_fields(node, value, decoder)),
        "Ellipse" => NodeKind::Ellipse(read_own_fields(node, value, decoder)),
        "Line" => {
            let line: Line = read_own_fields(node, value, decoder);
            let texture = plain_texture(line.texture.as_ref(), line.blend, value, decoder);
            NodeKind::Line(Box::new(line), texture)
        }
        "Trail" => {
            let trail: Trail = read_own_fields(node, value, decoder);
            let texture = plain_texture(trail.texture.as_ref(), trail.blend, value, decoder);
            NodeKind::Trail(trail, texture)
        }
        "Arc" => {
            let arc: ArcBand = read_own_fields(node, value, decoder);
            let texture = plain_texture(arc.texture.as_ref(), arc.blend, value, decoder);
            NodeKind::Arc(arc, texture)
        }
        "Cylinder" => {
            let tube: Cylinder = read_own_fields(node, value, decoder);
            let texture = plain_texture(tube.texture.as_ref(), tube.blend, value, decoder);
            NodeKind::Cylinder(tube, texture)
        }
        "Mesh" => {
            let mesh: Mesh = read_own_fields(node, value, decoder);
            require(value, "model", decoder);
            let source = mesh
                .texture
                .as_ref()
                .or(mesh.model.as_ref()?.texture.as_ref());
            let texture = plain_texture(source, mesh.blend, value, decoder);
            NodeKind::Mesh(mesh, texture)
        }
        "Light" => NodeKind::Light(read_own_fields(node, value, decoder)),
        "ForceField" => NodeKind::ForceField(read_own_fields(node, value, decoder)),
        "Collider" => NodeKind::Collider(read_own_fields(node, value, decoder)),
        "PostProcess" => NodeKind::PostProcess(read_own_fields(node, value, decoder)),
        _ => {
            let Group {} = read_own_fields(node, value, decoder);
            NodeKind::Group
        }
    })
}

/// Reads the fields that all kinds share into the node, and returns its kind's own.
fn read_own_fields<T: Record>(node: &mut WrittenNode, value: &Value, decoder: &mut Decoder) -> T {
    let mut fields = NodeFields::<T>::new(&KINDS);
    let records = fields.records;
    let known = || field_names(records);
    read_fields(value.fields(), known, decoder, |field, decoder| {
        field.key == "children" || fields.read(field, decoder)
    });
    fields.give_to(node)
}

/// Whether a tilt lays it in its own plane, unless `facing` is written.
fn follows_tilt(node: &WrittenNode) -> bool {
    let is_flat = match &node.kind {
        NodeKind::Line(line, _) => line.is_flat(),
        NodeKind::Emitter(..) => false,
        _ => true,
    };
    is_flat && node.appearance.facing.is_none()
}

fn facing_of(node: &WrittenNode) -> Facing {
    let tilts = &node.common.rotation[..2];
    let is_tilted = tilts.iter().any(|angle| angle.largest_magnitude() > 0.0);
    if is_tilted && follows_tilt(node) {
        return Facing::Node;
    }
    node.appearance.facing.unwrap_or_default()
}

fn transform_facts(node: &WrittenNode, value: &Value) -> TransformFacts {
    let common = &node.common;
    let parts = [&*common.position, &*common.rotation, &*common.scale];
    // A `ui` node's place depends on the size of the view.
    let is_fixed = parts.iter().all(|part| part.is_fixed()) && !node.look.ui;
    let rotation = value.get("rotation");
    let has_three_angles =
        rotation.is_some_and(|written| matches!(written.kind, Kind::Tuple(None, _)));
    TransformFacts {
        is_placed: value.get("position").is_some(),
        moves: parts.iter().any(|part| part.varies()) || node.look.anchor.varies(),
        may_tilt: follows_tilt(node) && has_three_angles,
        fixed: is_fixed.then(|| {
            let [position, angles, scale] = parts.map(|part| part.xyz(Clock::default()));
            pose(position, angles, scale)
        }),
    }
}
