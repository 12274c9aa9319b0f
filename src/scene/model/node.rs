//! Nodes, and the fields that they all take.

use std::{ops::Deref, sync::Arc};

use super::{
    collider::Collider,
    drawn::{Blob, Ellipse, Rect, Sprite, Text},
    effect::{Effect, Effects},
    emitter::Emitter,
    facts::{
        CostlyFields, Fingerprints, FixedFigure, Lifespan, Links, OwnTimes, ParticleFacts,
        TransformFacts,
    },
    force_field::ForceField,
    light::Light,
    region::PostProcess,
    solids::{ArcBand, Cylinder, Mesh},
    strips::{Line, Trail},
    surface::{Appearance, Facing},
    texture::Texture,
};
use crate::{
    assets::{Outlines, Picture},
    diagnostic::Span,
    limits,
    scene::{
        decode::{
            Animated, Decode, Decoder, FileRef, NodeName, ValueMap,
            numeric::{Angles, Planar, Scale, Vector},
        },
        record::{Type, record},
    },
    syntax::Value,
    value::{Anim, Blend, Individuality},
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
        /// One of its `variants`. None unless written.
        variant: Option<String> = "";
        /// Values for its `params`, which outrank the variant's.
        values: ValueMap = "{}";
    }
}

/// Stands for a list of nodes among the fields. A [`Node`] has the list itself.
#[derive(Clone)]
pub struct Children;

impl Decode for Children {
    /// Only the empty default comes here. `compile/nodes.rs` reads the lists that are written.
    fn decode(_: &Value, _: &mut Decoder) -> Option<Self> {
        Some(Self)
    }

    fn kind() -> Type {
        Type::List(Box::new(Type::Node))
    }
}

pub enum NodeKind {
    Group,
    Sprite(Sprite, Texture),
    Rect(Rect),
    Ellipse(Ellipse),
    Text(Text, Arc<Outlines>),
    Blob(Blob, Arc<Picture>),
    Line(Box<Line>, Option<Texture>),
    Trail(Trail, Option<Texture>),
    Arc(ArcBand, Option<Texture>),
    Cylinder(Cylinder, Option<Texture>),
    Mesh(Mesh, Option<Texture>),
    Emitter(Box<Emitter>, Option<Texture>),
    Light(Light),
    ForceField(ForceField),
    Collider(Collider),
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
            Self::Line(line, _) => line.blend,
            Self::Trail(trail, _) => trail.blend,
            Self::Arc(arc, _) => arc.blend,
            Self::Cylinder(cylinder, _) => cylinder.blend,
            Self::Mesh(mesh, _) => mesh.blend,
            Self::Emitter(emitter, _) => emitter.blend,
            Self::Group
            | Self::Light(_)
            | Self::ForceField(_)
            | Self::Collider(_)
            | Self::PostProcess(_) => Blend::Normal,
        }
    }
}

/// All that follows from a node's own text. Scenes share it for as long as that stays the same.
pub struct WrittenNode {
    /// Its name with those of the includes around it, or a made-up label.
    pub path: Arc<str>,
    /// Seeds its randomness, and stays the same while other named nodes come and go.
    pub id: u64,
    pub span: Span,
    /// As the file writes it, such as `Emitter`.
    pub kind_name: &'static str,
    pub common: Common,
    pub look: Look,
    pub appearance: Appearance,
    pub kind: NodeKind,
    /// Where its `enabled` is driven: 1 while that is on.
    pub switch: Option<Anim>,

    // What a load works out from that.
    /// Whether none of its kind's own fields is animated or random.
    pub has_plain_fields: bool,
    /// Whether none of them is animated or driven. They may be random.
    pub has_constant_fields: bool,
    /// Whether any of them is driven.
    pub is_driven: bool,
    /// Without those of other nodes.
    pub own_fingerprints: Fingerprints,
    /// Of its kind's own fields.
    pub individuality: Individuality,
    /// Where an emitter has a colour that is `Random`.
    pub random_color: Option<Span>,
    /// Whether `aspect` or `stretch` is written, so that tuning could make its particles oblong.
    pub may_be_oblong: bool,
    /// As written, or its default.
    pub facing: Facing,
    pub transform: TransformFacts,
    pub costly_fields: CostlyFields,
    pub own_times: OwnTimes,
    pub animated: Vec<Animated>,
}

/// A node in its scene: what is written, with all that follows from the other nodes.
pub struct Node {
    written: Arc<WrittenNode>,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub fingerprints: Fingerprints,
    pub links: Links,
    pub figure: FixedFigure,
    pub particles: ParticleFacts,
    pub lifespan: Lifespan,
}

impl Deref for Node {
    type Target = WrittenNode;

    fn deref(&self) -> &WrittenNode {
        &self.written
    }
}

impl WrittenNode {
    /// A group with all its defaults.
    pub fn empty(path: Arc<str>, id: u64, span: Span, kind_name: &'static str) -> Self {
        Self {
            path,
            id,
            span,
            kind_name,
            common: Common::default(),
            look: Look::default(),
            appearance: Appearance::default(),
            kind: NodeKind::Group,
            switch: None,
            has_plain_fields: true,
            has_constant_fields: true,
            is_driven: false,
            own_fingerprints: Fingerprints::default(),
            individuality: Individuality::default(),
            random_color: None,
            may_be_oblong: false,
            facing: Facing::Camera,
            transform: TransformFacts::default(),
            costly_fields: CostlyFields::default(),
            own_times: OwnTimes::default(),
            animated: Vec::new(),
        }
    }

    pub fn emitter(&self) -> Option<&Emitter> {
        match &self.kind {
            NodeKind::Emitter(emitter, _) => Some(emitter),
            _ => None,
        }
    }

    pub fn force_field(&self) -> Option<&ForceField> {
        match &self.kind {
            NodeKind::ForceField(field) => Some(field),
            _ => None,
        }
    }

    pub fn collider(&self) -> Option<&Collider> {
        match &self.kind {
            NodeKind::Collider(collider) => Some(collider),
            _ => None,
        }
    }

    /// For a force field or a collider: the emitters that it acts on, which are all if it is empty.
    pub fn particle_targets(&self) -> Option<&[NodeName]> {
        let of_field = self.force_field().map(|field| &field.targets[..]);
        of_field.or(self.collider().map(|collider| &collider.targets[..]))
    }

    /// For an emitter or a collider: the node that its shape is `From`.
    pub fn figure_name(&self) -> Option<&NodeName> {
        match &self.kind {
            NodeKind::Emitter(emitter, _) => emitter.shape.figure()?.node.as_ref(),
            NodeKind::Collider(collider) => collider.shape.figure.as_ref(),
            _ => None,
        }
    }

    /// Whether it is a force field or a collider whose `targets` let it act on that emitter.
    pub fn acts_on(&self, emitter: &Self) -> bool {
        self.particle_targets().is_some_and(|targets| {
            targets.is_empty() || targets.iter().any(|target| *target.path == *emitter.path)
        })
    }

    /// `None` also for particles whose built-in texture is a formula.
    pub fn texture(&self) -> Option<&Texture> {
        match &self.kind {
            NodeKind::Sprite(_, texture) => Some(texture),
            NodeKind::Line(_, texture)
            | NodeKind::Trail(_, texture)
            | NodeKind::Arc(_, texture)
            | NodeKind::Cylinder(_, texture)
            | NodeKind::Mesh(_, texture)
            | NodeKind::Emitter(_, texture) => texture.as_ref(),
            _ => None,
        }
    }

    /// The picture that it or its particles show.
    pub fn picture(&self) -> Option<&Arc<Picture>> {
        match &self.kind {
            NodeKind::Blob(_, ramp) => Some(ramp),
            _ => self.texture().map(|texture| &texture.picture),
        }
    }

    pub fn effects(&self) -> &[Effect] {
        if let NodeKind::PostProcess(region) = &self.kind {
            &region.effects.0
        } else {
            &self.look.effects.0
        }
    }

    /// Seconds from the start of its first copy to that of the one that starts last.
    pub fn last_copy_delay(&self) -> f64 {
        let later_copies = self.common.copies.saturating_sub(1);
        (self.common.stagger * f64::from(later_copies)).max(0.0)
    }
}

impl Node {
    pub fn new(written: Arc<WrittenNode>, parent: Option<NodeId>) -> Self {
        Self {
            written,
            parent,
            children: Vec::new(),
            fingerprints: Fingerprints::default(),
            links: Links::default(),
            figure: FixedFigure::default(),
            particles: ParticleFacts::default(),
            lifespan: Lifespan::default(),
        }
    }

    /// Whether effects can run on it, its own or a region's.
    pub fn may_have_a_layer(&self) -> bool {
        !self.look.effects.0.is_empty() || self.links.is_targeted
    }

    pub fn plays_on_start(&self) -> bool {
        self.common.play_on_start.unwrap_or(!self.links.is_fired)
    }

    /// Whether it is in the world without any event: it plays by itself, or waits to be fired.
    pub fn is_active(&self) -> bool {
        self.plays_on_start() || self.links.is_fired
    }

    /// When nothing is left of one copy of it, on that copy's clock; infinite for never.
    pub fn gone_at(&self) -> f64 {
        self.lifespan.ending.gone
    }

    /// Seconds until nothing is left of it and its copies, once spawned.
    pub fn spawned_seconds(&self) -> f64 {
        // A field or a collider ends with what it is grouped with. By itself it acts until stopped.
        if self.particle_targets().is_some() && self.children.is_empty() {
            return f64::INFINITY;
        }
        self.last_copy_delay() + self.gone_at()
    }

    /// For an emitter: about the most of its own births that matter at once.
    pub fn tracked_births(&self) -> u64 {
        let Some(emitter) = self.emitter() else {
            return 0;
        };
        let births = emitter.births_within(self.particles.chain_seconds);
        // A replaced particle's children live on, so a parent is followed to the end.
        if self.links.fires.is_empty() {
            emitter.capped(births)
        } else {
            births
        }
    }
}

/// The includes that a node's path leads through: `torch/` for `torch/flame`.
pub fn include_prefix(node_path: &str) -> &str {
    let end = node_path.rfind('/').map_or(0, |slash| slash + 1);
    &node_path[..end]
}
