//! Reads a scene's tree of nodes, with those of its includes, into one list.

use std::{collections::HashMap, mem, sync::LazyLock};

use super::{
    checks,
    edits::PendingEdits,
    include,
    node_fields::NodeFields,
    textures::{adapt_defaults, particle_texture, plain_texture},
};
use crate::{
    diagnostic::Diagnostic,
    effect::snake_case,
    limits,
    scene::{
        decode::{
            Decoder, check_name,
            choice::variant,
            fields::{field_names, read_fields, require},
        },
        model::{
            ArcBand, Blob, Children, CostlyFields, Cylinder, Emitter, Facing, Group, Include, Line,
            Mesh, Node, NodeId, NodeKind, Settings, Sprite, Text, TextureFields, Trail,
            TransformFacts, node_records,
        },
        record::{Record, RecordInfo, Rule},
    },
    syntax::{Field, Kind, Value},
    value::{Clock, hash, pose},
};

/// Each kind's own record, then those that it shares.
static KINDS: LazyLock<Vec<Vec<&RecordInfo>>> = LazyLock::new(node_records);
static KIND_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| KINDS.iter().map(|records| &*records[0].name).collect());

pub struct NodeReader<'a> {
    /// Each comes before its children.
    pub nodes: Vec<Node>,
    /// The settings of the included scenes that are seamless.
    pub seamless_parts: Vec<Settings>,
    pub edits: PendingEdits<'a>,
}

impl NodeReader<'_> {
    /// Reads the `Scene(…)` of the file that the decoder's scope is for.
    pub fn read_file(&mut self, tree: &Value, decoder: &mut Decoder) -> Option<Settings> {
        let is_scene =
            matches!(tree.kind, Kind::Record(..)) && tree.name().is_none_or(|name| name == "Scene");
        if !is_scene {
            let message = format!(
                "a scene file holds `Scene(…)`, but this is {}",
                tree.describe()
            );
            let report = Diagnostic::error(message).at(&tree.name_span());
            return decoder.fail(report.hint("nodes go in its list: `Scene(nodes: [ … ])`"));
        }
        let first = self.nodes.len();
        let mut settings = Settings::default();
        let known = || field_names(&[Settings::info()]);
        read_fields(tree.fields(), known, decoder, |field, decoder| {
            if field.key == "nodes" {
                settings.nodes = self.read_list(field, decoder);
                return true;
            }
            settings.set(&field.key, &field.value, decoder)
        });
        checks::namespace(&settings, &self.nodes[first..], decoder);
        Some(settings)
    }

    fn read_list(&mut self, field: &Field, decoder: &mut Decoder) -> Children {
        let mut ids = Vec::new();
        let mut unnamed_so_far = HashMap::new();
        let read_items = |list: &Value, decoder: &mut Decoder| {
            let Kind::List(items) = &list.kind else {
                return decoder.must_be("a list of nodes in `[…]`", list);
            };
            for item in items {
                let read = |item: &Value, decoder: &mut Decoder| {
                    self.read_node(item, &mut unnamed_so_far, decoder)
                };
                ids.extend(decoder.resolved(item, read));
            }
            Some(())
        };
        decoder.within(&field.key, Rule::ANY, |decoder| {
            decoder.resolved(&field.value, read_items)
        });
        Children(ids)
    }

    /// `unnamed_so_far` counts the earlier siblings of each kind that have no name.
    fn read_node(
        &mut self,
        value: &Value,
        unnamed_so_far: &mut HashMap<&'static str, u64>,
        decoder: &mut Decoder,
    ) -> Option<NodeId> {
        let kind_name = KIND_NAMES[variant(value, "node", &KIND_NAMES, decoder)?];
        let index = self.nodes.len();
        if index as u64 >= limits::NODES {
            let message = format!(
                "the scene has more than the limit of {} nodes",
                limits::NODES
            );
            return decoder.give_up(Diagnostic::error(message).at(&value.name_span()));
        }
        let written_name = value.get("name");
        let name = written_name
            .and_then(|name| decoder.resolved(name, |name, _| name.text().map(str::to_owned)));
        let prefix = &decoder.scope.prefix;
        let (path, id) = match &name {
            Some(name) => (
                format!("{prefix}{name}"),
                hash::mix_text(decoder.scope.seed, name),
            ),
            None => {
                let earlier = unnamed_so_far.entry(kind_name).or_default();
                let id = hash::mix_text(hash::mix(decoder.position.salt, *earlier), kind_name);
                *earlier += 1;
                (format!("{prefix}{}#{index}", snake_case(kind_name)), id)
            }
        };
        let span = written_name.map_or_else(|| value.name_span(), |name| name.span.clone());
        // Its place is taken first, so that it comes before its children.
        self.nodes
            .push(Node::empty(path.into(), id, span, kind_name));

        let first_animated = decoder.animated.len();
        decoder.as_owner(kind_name, id, |decoder| {
            let (kind, individuality) =
                decoder.gathering(|decoder| self.read_kind(index, value, decoder));
            self.nodes[index].individuality = individuality;
            if let Some(kind) = kind {
                self.nodes[index].kind = kind;
            }
            if let Some(name) = &name {
                check_name(name, &value.span_of("name"), decoder);
            }
            checks::node(&self.nodes[index], value, &mut decoder.found);
        });
        // Its children have claimed theirs.
        for animated in &mut decoder.animated[first_animated..] {
            animated.node.get_or_insert(index);
        }

        let node = &mut self.nodes[index];
        node.transform = transform_facts(node, value);
        node.particles.may_be_oblong = ["aspect", "stretch"]
            .iter()
            .any(|name| value.get(name).is_some());
        let colors = ["start_color", "end_color", "color"]
            .into_iter()
            .filter_map(|name| value.get(name));
        let mut random_colors = colors.filter(|color| color.name() == Some("Random"));
        node.random_color = random_colors.next().map(Value::name_span);
        node.facing = facing_of(node);
        node.costly_fields = CostlyFields::of(value);
        for child in node.common.children.0.clone() {
            self.nodes[child].parent = Some(index);
        }
        Some(index)
    }

    fn read_kind(
        &mut self,
        index: NodeId,
        value: &Value,
        decoder: &mut Decoder,
    ) -> Option<NodeKind> {
        Some(match self.nodes[index].kind_name {
            "Sprite" => {
                let sprite: Sprite = self.read_fields(index, value, decoder);
                let fields = TextureFields {
                    source: sprite.texture.as_ref(),
                    sheet: sprite.sheet.as_ref(),
                    blend: sprite.blend,
                };
                let texture = fields.load(value, decoder)?;
                NodeKind::Sprite(sprite, texture)
            }
            "Text" => {
                let text: Text = self.read_fields(index, value, decoder);
                let outlines = text.shape(value, decoder)?;
                NodeKind::Text(text, outlines)
            }
            "Blob" => {
                let blob: Blob = self.read_fields(index, value, decoder);
                let ramp = blob.ramp(decoder)?;
                NodeKind::Blob(blob, ramp)
            }
            "Emitter" => {
                let mut emitter: Emitter = self.read_fields(index, value, decoder);
                adapt_defaults(&mut emitter, value);
                let texture = particle_texture(&emitter, value, decoder);
                NodeKind::Emitter(Box::new(emitter), texture)
            }
            "Include" => {
                let include: Include = self.read_fields(index, value, decoder);
                require(value, "file", decoder);
                self.read_included(index, &include, decoder)?;
                NodeKind::Group
            }
            "Rect" => NodeKind::Rect(self.read_fields(index, value, decoder)),
            "Ellipse" => NodeKind::Ellipse(self.read_fields(index, value, decoder)),
            "Line" => {
                let line: Line = self.read_fields(index, value, decoder);
                let texture = plain_texture(line.texture.as_ref(), line.blend, value, decoder);
                NodeKind::Line(Box::new(line), texture)
            }
            "Trail" => {
                let trail: Trail = self.read_fields(index, value, decoder);
                let texture = plain_texture(trail.texture.as_ref(), trail.blend, value, decoder);
                NodeKind::Trail(trail, texture)
            }
            "Arc" => {
                let arc: ArcBand = self.read_fields(index, value, decoder);
                let texture = plain_texture(arc.texture.as_ref(), arc.blend, value, decoder);
                NodeKind::Arc(arc, texture)
            }
            "Cylinder" => {
                let tube: Cylinder = self.read_fields(index, value, decoder);
                let texture = plain_texture(tube.texture.as_ref(), tube.blend, value, decoder);
                NodeKind::Cylinder(tube, texture)
            }
            "Mesh" => {
                let mesh: Mesh = self.read_fields(index, value, decoder);
                require(value, "model", decoder);
                let source = mesh
                    .texture
                    .as_ref()
                    .or(mesh.model.as_ref()?.texture.as_ref());
                let texture = plain_texture(source, mesh.blend, value, decoder);
                NodeKind::Mesh(mesh, texture)
            }
            "Light" => NodeKind::Light(self.read_fields(index, value, decoder)),
            "ForceField" => NodeKind::ForceField(self.read_fields(index, value, decoder)),
            "Collider" => NodeKind::Collider(self.read_fields(index, value, decoder)),
            "PostProcess" => NodeKind::PostProcess(self.read_fields(index, value, decoder)),
            _ => {
                let Group {} = self.read_fields(index, value, decoder);
                NodeKind::Group
            }
        })
    }

    /// Reads the fields that all kinds share into the node, and returns its kind's own.
    fn read_fields<T: Record>(&mut self, index: NodeId, value: &Value, decoder: &mut Decoder) -> T {
        let mut fields = NodeFields::<T>::new(&KINDS);
        let records = fields.records;
        read_fields(
            value.fields(),
            || field_names(records),
            decoder,
            |field, decoder| {
                if field.key == "children" {
                    fields.common.children = self.read_list(field, decoder);
                    return true;
                }
                fields.read(field, decoder)
            },
        );
        fields.give_to(&mut self.nodes[index])
    }

    /// Makes the nodes of its file the first children of the `Include` at `index`.
    fn read_included(
        &mut self,
        index: NodeId,
        include: &Include,
        decoder: &mut Decoder,
    ) -> Option<()> {
        let file = include.file.as_ref()?;
        let node = &self.nodes[index];
        let (tree, scope) = include::open(file, &include.values, node, &mut self.edits, decoder)?;
        let seed = scope.seed;
        let outer = mem::replace(&mut decoder.scope, scope);
        let settings = decoder.as_owner("Scene", seed, |decoder| self.read_file(&tree, decoder));
        decoder.scope = outer;

        let settings = settings?;
        let children = &mut self.nodes[index].common.children.0;
        children.splice(0..0, settings.nodes.0.iter().copied());
        if settings.seamless {
            self.seamless_parts.push(settings);
        }
        Some(())
    }
}

/// Whether a tilt lays it in its own plane, unless `facing` is written.
fn follows_tilt(node: &Node) -> bool {
    let is_flat = match &node.kind {
        NodeKind::Line(line, _) => line.is_flat(),
        NodeKind::Emitter(..) => false,
        _ => true,
    };
    is_flat && node.appearance.facing.is_none()
}

fn facing_of(node: &Node) -> Facing {
    let tilts = &node.common.rotation[..2];
    let is_tilted = tilts.iter().any(|angle| angle.largest_magnitude() > 0.0);
    if is_tilted && follows_tilt(node) {
        return Facing::Node;
    }
    node.appearance.facing.unwrap_or_default()
}

fn transform_facts(node: &Node, value: &Value) -> TransformFacts {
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
