//! Nodes: what they all take, and reading one of any kind.

use std::{collections::HashMap, sync::Arc};

use glam::Affine3A;

use super::{
    Blob, Effect, Ellipse, Emitter, ForceField, Line, ParticleTexture, PostProcess, Rect, Sprite,
    Text, Trail,
    decode::{Decode, Decoder, Values, field_names},
    effect::Effects,
    files::FileRef,
    lanes::{Angles, Planar, Scale, Vector},
    record::{Record, RecordInfo, Rule, Type, record},
    texture::{Texture, TextureFields},
};
use crate::{
    assets::{Outlines, Picture},
    diagnostic::{Diagnostic, Span},
    limits,
    syntax::{self, Value},
    value::{Anim, Blend, Clock, Lanes, hash, pose},
};

/// An index into the scene's nodes.
pub type NodeId = usize;

record! {
    /// What every node takes.
    Common as "Node" {
        /// Its name in paths, unique in its file, without `.` or `/`. It also seeds the node's
        /// randomness.
        name: Option<String> = "";
        /// False is as if it were absent.
        enabled: bool = "true";
        /// Where it is in its parent: x right, y up, z toward the viewer.
        position: Vector = "(0, 0)";
        /// Degrees counter-clockwise, or `(x, y, z)` degrees about those axes, z first.
        rotation: Angles = "0";
        /// One factor, or one for each axis.
        scale: Scale = "1";
        /// Nodes that follow its transform and its clock.
        children: Children = "[]";
        /// When its clock and its children's begin. It is hidden before.
        start: Anim = "0" where Rule::between(-1e9, 1e9);
        /// False waits for a live `play`, `trigger` or `spawn`. True unless written, or unless it
        /// is a sub-emitter.
        play_on_start: Option<bool> = "";
        /// How many there are, each with its own seed.
        copies: u32 = "1" where Rule::between(0.0, limits::NODES as f32);
        /// Seconds by which each copy starts after the one before.
        stagger: f64 = "0" where Rule::between(-1e9, 1e9);
    }

    /// What drawn nodes and groups take.
    Look as "Drawn" {
        /// Higher is drawn later; ties keep file order. It adds to the parent's.
        order: Anim = "0";
        /// Multiplies its alpha and its children's.
        opacity: Anim = "1" where Rule::SHARE;
        /// Effects on it and its children together.
        effects: Effects = "[]";
        /// Places it on the screen, from its `anchor`, after the display transform.
        ui: bool = "false";
        /// With `ui`: its origin, from −1 to 1 across the view.
        anchor: Planar = "(0, 0)";
        /// Escapes its groups' effects and the `Scene` stack, but not the `All` stack.
        above_effects: bool = "false";
    }

    /// Holds other nodes. Its effects apply to all its children together, as on a layer.
    Group {}

    /// Another scene's nodes, as a reusable part.
    Include {
        /// Required. The scene file.
        file: Option<FileRef> = "";
        /// Values for its `params`.
        values: Values = "{}";
    }
}

#[derive(Clone)]
pub struct Children(pub Vec<NodeId>);

pub enum NodeKind {
    Group,
    Sprite(Sprite, Texture),
    Rect(Rect),
    Ellipse(Ellipse),
    Text(Text, Arc<Outlines>),
    Blob(Blob, Arc<Picture>),
    Line(Line),
    Trail(Trail),
    Emitter(Box<Emitter>, Option<Texture>),
    ForceField(ForceField),
    PostProcess(PostProcess),
}

impl NodeKind {
    /// `Normal` for a kind that draws nothing.
    pub fn blend(&self) -> Blend {
        match self {
            Self::Sprite(sprite, _) => sprite.blend,
            Self::Rect(rect) => rect.blend,
            Self::Ellipse(ellipse) => ellipse.blend,
            Self::Text(text, _) => text.blend,
            Self::Blob(blob, _) => blob.blend,
            Self::Line(line) => line.blend,
            Self::Trail(trail) => trail.blend,
            Self::Emitter(emitter, _) => emitter.blend,
            Self::Group | Self::ForceField(_) | Self::PostProcess(_) => Blend::Normal,
        }
    }
}

pub struct Node {
    /// Its name with those of the includes around it, or a made-up label.
    pub path: Arc<str>,
    /// Seeds its randomness, and stays the same while other named nodes come and go.
    pub id: u64,
    pub span: Span,
    /// As the file writes it, such as `Emitter`.
    pub kind_name: &'static str,
    pub parent: Option<NodeId>,
    pub common: Common,
    pub look: Look,
    pub kind: NodeKind,
    /// Whether `position` is written, which moves a region's default centre.
    pub is_placed: bool,
    /// Whether its own transform changes with time.
    pub moves: bool,
    /// Whether none of its kind's own fields is animated or random.
    pub has_plain_fields: bool,
    /// Its transform, if that is neither.
    pub plain_pose: Option<Affine3A>,
    /// Whether a region names it as a target.
    pub is_targeted: bool,
    /// For an emitter: the emitters that its `sub_emitters` name.
    pub fires: Vec<NodeId>,
    /// For an emitter: seconds from a birth until the last of its descendants is gone.
    pub chain_seconds: f64,
    /// For an emitter: the most particles alive at once, whoever fires them.
    pub capacity: u64,
    /// For an emitter: whether another's `sub_emitters` name it.
    pub is_fired: bool,
    pub spans: super::lifespan::Spans,
    pub dials: super::footprint::Dials,
}

impl Node {
    pub fn emitter(&self) -> Option<&Emitter> {
        if let NodeKind::Emitter(emitter, _) = &self.kind {
            Some(emitter)
        } else {
            None
        }
    }

    /// A sprite's texture, or an emitter's if it is a file.
    pub fn texture(&self) -> Option<&Texture> {
        match &self.kind {
            NodeKind::Sprite(_, texture) => Some(texture),
            NodeKind::Emitter(_, texture) => texture.as_ref(),
            _ => None,
        }
    }

    /// The picture that its quads or its particles show.
    pub fn picture(&self) -> Option<&Arc<Picture>> {
        if let Some(texture) = self.texture() {
            return Some(&texture.picture);
        }
        match &self.kind {
            NodeKind::Blob(_, ramp) => Some(ramp),
            NodeKind::Emitter(emitter, _) => emitter.texture.built_in_picture(),
            _ => None,
        }
    }

    /// Whether effects can run on it, its own or a region's.
    pub fn may_have_a_layer(&self) -> bool {
        !self.look.effects.0.is_empty() || self.is_targeted
    }

    pub fn effects(&self) -> &[Effect] {
        if let NodeKind::PostProcess(region) = &self.kind {
            &region.effects.0
        } else {
            &self.look.effects.0
        }
    }

    pub fn plays_on_start(&self) -> bool {
        self.common.play_on_start.unwrap_or(true)
    }
}

/// Each kind of node, as its own fields and those that it shares.
pub fn node_records() -> Vec<Vec<&'static RecordInfo>> {
    let drawn = [
        Group::info(),
        Sprite::info(),
        Rect::info(),
        Ellipse::info(),
        Text::info(),
        Blob::info(),
        Line::info(),
        Trail::info(),
    ];
    let drawn = drawn
        .into_iter()
        .chain([Include::info(), Emitter::info()])
        .map(|own| vec![own, Common::info(), Look::info()]);
    drawn
        .chain([ForceField::info(), PostProcess::info()].map(|own| vec![own, Common::info()]))
        .collect()
}

const KINDS: [&str; 12] = [
    "Group",
    "Sprite",
    "Rect",
    "Ellipse",
    "Text",
    "Blob",
    "Line",
    "Trail",
    "Include",
    "Emitter",
    "ForceField",
    "PostProcess",
];

impl Decode for Children {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let syntax::Kind::List(items) = &value.kind else {
            return decoder.must_be("a list of nodes in `[…]`", value);
        };
        let mut unnamed = HashMap::new();
        Some(Self(
            items
                .iter()
                .filter_map(|item| {
                    decoder.resolved(item, |item, decoder| one_node(item, &mut unnamed, decoder))
                })
                .collect(),
        ))
    }

    fn kind() -> Type {
        Type::List(Box::new(Type::Node))
    }
}

fn one_node(
    value: &Value,
    unnamed: &mut HashMap<&'static str, u64>,
    decoder: &mut Decoder,
) -> Option<NodeId> {
    let kind = KINDS[decoder.variant(value, "node", &KINDS)?];
    let index = decoder.nodes.len();
    if index as u64 >= limits::NODES {
        return decoder.give_up(
            Diagnostic::error(format!(
                "the scene has more than the limit of {} nodes",
                limits::NODES
            ))
            .at(&value.name_span()),
        );
    }
    let name = value
        .get("name")
        .and_then(|name| decoder.resolved(name, |name, _| name.text().map(str::to_owned)));
    let (path, id) = match &name {
        Some(name) => (
            format!("{}{name}", decoder.scope.prefix),
            hash::mix_text(decoder.scope.seed, name),
        ),
        None => {
            let earlier = *unnamed
                .entry(kind)
                .and_modify(|count| *count += 1)
                .or_default();
            (
                format!(
                    "{}{}#{index}",
                    decoder.scope.prefix,
                    crate::effect::snake_case(kind)
                ),
                hash::mix_text(hash::mix(decoder.salt, earlier), kind),
            )
        }
    };
    // The slot is taken first, so that each node comes before its children.
    decoder.nodes.push(Node {
        path: path.into(),
        id,
        span: value
            .get("name")
            .map_or_else(|| value.name_span(), |name| name.span.clone()),
        kind_name: kind,
        parent: None,
        common: Common::default(),
        look: Look::default(),
        kind: NodeKind::Group,
        is_placed: value.get("position").is_some(),
        moves: false,
        has_plain_fields: true,
        plain_pose: None,
        is_targeted: false,
        fires: Vec::new(),
        chain_seconds: 0.0,
        capacity: 0,
        is_fired: false,
        spans: Default::default(),
        dials: super::footprint::Dials::of(value),
    });
    let outer = decoder.node.replace(index);
    decoder.as_owner(kind, id, |decoder| {
        if let Some(kind) = read_kind(kind, index, value, decoder) {
            decoder.nodes[index].kind = kind;
        }
        if let Some(name) = &name {
            super::checks::name(name, &value.span_of("name"), decoder);
        }
        super::checks::node(index, value, decoder);
    });
    decoder.node = outer;
    let Node {
        common,
        look,
        moves,
        plain_pose,
        ..
    } = &mut decoder.nodes[index];
    *moves = common.position.varies()
        || common.rotation.varies()
        || common.scale.varies()
        || look.anchor.varies();
    let is_plain = [&*common.position, &*common.rotation, &*common.scale]
        .iter()
        .all(|lanes| lanes.is_fixed())
        && !look.ui;
    let at = |lanes: &Lanes| lanes.xyz(Clock::default());
    *plain_pose = is_plain.then(|| {
        pose(
            at(&common.position),
            at(&common.rotation),
            at(&common.scale),
        )
    });
    for child in common.children.0.clone() {
        decoder.nodes[child].parent = Some(index);
    }
    Some(index)
}

/// Reads the shared fields into the node's slot, and returns its own.
fn read_fields<T: Record>(index: NodeId, value: &Value, decoder: &mut Decoder) -> T {
    let mut common = Common::default();
    let mut look = Look::default();
    let mut own = T::default();
    let is_drawn = !matches!(T::info().name.as_str(), "ForceField" | "PostProcess");
    let known =
        || field_names(&[T::info(), Common::info(), Look::info()][..2 + usize::from(is_drawn)]);
    decoder.fields(
        value.fields(),
        known,
        |syntax::Field { key, value, .. }, decoder| {
            let before = decoder.animations;
            let is_own = own.set(key, value, decoder);
            decoder.nodes[index].has_plain_fields &= decoder.animations == before;
            is_own || common.set(key, value, decoder) || (is_drawn && look.set(key, value, decoder))
        },
    );
    decoder.nodes[index].common = common;
    decoder.nodes[index].look = look;
    own
}

fn read_kind(kind: &str, index: NodeId, value: &Value, decoder: &mut Decoder) -> Option<NodeKind> {
    Some(match kind {
        "Sprite" => {
            let sprite: Sprite = read_fields(index, value, decoder);
            let fields = TextureFields {
                file: sprite.texture.as_ref(),
                sheet: sprite.sheet.as_ref(),
                blend: sprite.blend,
            };
            let texture = fields.load(value, decoder)?;
            NodeKind::Sprite(sprite, texture)
        }
        "Text" => {
            let text: Text = read_fields(index, value, decoder);
            let outlines = text.shape(value, decoder)?;
            NodeKind::Text(text, outlines)
        }
        "Blob" => {
            let blob: Blob = read_fields(index, value, decoder);
            let ramp = blob.ramp(decoder)?;
            NodeKind::Blob(blob, ramp)
        }
        "Emitter" => {
            let emitter: Emitter = read_fields(index, value, decoder);
            // It is painted when it is first asked for, which must not be in a frame.
            emitter.texture.built_in_picture();
            let file = if let ParticleTexture::File(file) = &emitter.texture {
                Some(file)
            } else {
                None
            };
            let fields = TextureFields {
                file,
                sheet: emitter.sheet.as_ref(),
                blend: emitter.blend,
            };
            let has_picture =
                file.is_some() || fields.sheet.is_some_and(|sheet| sheet.file.is_some());
            let texture = if has_picture {
                fields.load(value, decoder)
            } else {
                None
            };
            NodeKind::Emitter(Box::new(emitter), texture)
        }
        "Include" => {
            let include: Include = read_fields(index, value, decoder);
            decoder.require(value, "file");
            let included =
                super::load::include(include.file.as_ref()?, &include.values, index, decoder)?;
            decoder.nodes[index]
                .common
                .children
                .0
                .splice(0..0, included.0);
            NodeKind::Group
        }
        "Rect" => NodeKind::Rect(read_fields(index, value, decoder)),
        "Ellipse" => NodeKind::Ellipse(read_fields(index, value, decoder)),
        "Line" => NodeKind::Line(read_fields(index, value, decoder)),
        "Trail" => NodeKind::Trail(read_fields(index, value, decoder)),
        "ForceField" => NodeKind::ForceField(read_fields(index, value, decoder)),
        "PostProcess" => NodeKind::PostProcess(read_fields(index, value, decoder)),
        _ => {
            let Group {} = read_fields(index, value, decoder);
            NodeKind::Group
        }
    })
}
