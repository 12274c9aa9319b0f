//! How a node is drawn, as far as that needs no clock: as plain quads, or as geometry with a surface.

use std::sync::{Arc, LazyLock};

use crate::{
    assets::{Model, Picture},
    particles::{self, Emitted},
    scene::{Emitter, Facing, Filter, LoadedSurface, Material, Node, NodeKind, Scene},
    value::{GeometryForm, QuadKind},
};

/// The straight pieces along an arc, and around a cylinder.
pub const ARC_COLUMNS: u32 = 64;
/// The rings of a cylinder that has a `radius_curve`.
const CURVED_ROWS: u32 = 32;

static SQUARE: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(Model::grid(1, 1)));
static BAND: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(Model::grid(ARC_COLUMNS, 1)));
static SHEET: LazyLock<Arc<Model>> =
    LazyLock::new(|| Arc::new(Model::grid(ARC_COLUMNS, CURVED_ROWS)));

/// Some geometry of a node's, and what colours it.
#[derive(Clone, Copy)]
pub struct SurfaceLook<'a> {
    pub form: GeometryForm,
    /// What is drawn for each primitive.
    pub model: &'a Arc<Model>,
    /// A card's shape. For any other form it says only whether there is a picture.
    pub kind: QuadKind,
    pub picture: Option<&'a Arc<Picture>>,
    pub surface: Option<&'a LoadedSurface>,
    pub material: Option<&'a Material>,
    /// `None` where the CPU makes the primitives.
    pub emitted: Option<Emitted>,
    /// Whether its picture is a text's coverage.
    pub is_coverage: bool,
    pub blends_cells: bool,
    /// Whether it is a model whose picture holds several textures.
    pub has_choices: bool,
    /// Whether it has a material, and its emitter has a behaviour.
    pub has_custom: bool,
}

impl<'a> SurfaceLook<'a> {
    fn new(form: GeometryForm, picture: Option<&'a Arc<Picture>>) -> Self {
        Self {
            form,
            model: &SQUARE,
            kind: if picture.is_some() {
                QuadKind::Squeezed
            } else {
                QuadKind::Square
            },
            picture,
            surface: None,
            material: None,
            emitted: None,
            is_coverage: false,
            blends_cells: false,
            has_choices: false,
            has_custom: false,
        }
    }

    fn of_node(form: GeometryForm, node: &'a Node) -> Self {
        Self {
            surface: node.appearance.surface.as_ref(),
            material: node.appearance.material.as_ref(),
            ..Self::new(form, node.picture())
        }
    }

    /// `None` if the node is drawn as plain quads, or not at all. An emitter's is its particles'.
    pub fn of(scene: &Scene, node: &'a Node, facing: Facing) -> Option<Self> {
        let own = |form: GeometryForm| Self::of_node(form, node);
        let faces_camera = matches!(facing, Facing::Camera | Facing::Velocity);
        let needs_card = !faces_camera || outgrows_quads(node);
        let card = |kind: QuadKind| Self {
            kind,
            blends_cells: blends_cells(node),
            ..own(GeometryForm::Card)
        };
        let card_if_needed = |kind: QuadKind| needs_card.then(|| card(kind));
        let strip_or = |turned: GeometryForm| {
            own(if faces_camera {
                GeometryForm::Strip
            } else {
                turned
            })
        };
        match &node.kind {
            NodeKind::Sprite(sprite, _) => {
                let is_nearest = sprite.filter == Filter::Nearest || scene.settings.pixel_art;
                card_if_needed(if is_nearest {
                    QuadKind::Picture
                } else {
                    QuadKind::Squeezed
                })
            }
            NodeKind::Rect(_) => card_if_needed(QuadKind::Box),
            NodeKind::Ellipse(_) => card_if_needed(QuadKind::Ellipse),
            NodeKind::Blob(..) => card_if_needed(QuadKind::Blob),
            NodeKind::Text(..) => card_if_needed(QuadKind::Squeezed),
            NodeKind::Line(..) => Some(strip_or(GeometryForm::PlaneStrip)),
            NodeKind::Trail(trail, _) if trail.blade.is_some() => Some(own(GeometryForm::Band)),
            NodeKind::Trail(..) => Some(strip_or(GeometryForm::Band)),
            NodeKind::Arc(..) => Some(own(GeometryForm::Arc).with_model(&BAND)),
            NodeKind::Cylinder(tube, _) => {
                let model = if tube.radius_curve.is_empty() {
                    &BAND
                } else {
                    &SHEET
                };
                Some(own(GeometryForm::Cylinder).with_model(model))
            }
            NodeKind::Mesh(mesh, _) => {
                Some(own(GeometryForm::Mesh).with_model(&mesh.model.as_ref()?.model))
            }
            NodeKind::Emitter(emitter, _) => {
                let kind = || particles::quad_kind(scene, node, emitter);
                if let Some(loaded) = &emitter.model {
                    let look = Self {
                        has_choices: emitter.textures().len() > 1,
                        ..own(GeometryForm::Mesh).with_model(&loaded.model)
                    };
                    return Some(look.emitting(emitter, Emitted::Mesh));
                }
                if emitter.ribbon {
                    let mut look = strip_or(GeometryForm::Band);
                    if kind() == QuadKind::Soft {
                        look.kind = QuadKind::Soft;
                    }
                    return Some(look.emitting(emitter, Emitted::RibbonPiece));
                }
                needs_card.then(|| card(kind()).emitting(emitter, Emitted::Card))
            }
            NodeKind::Group
            | NodeKind::Light(_)
            | NodeKind::ForceField(_)
            | NodeKind::Collider(_)
            | NodeKind::PostProcess(_) => None,
        }
    }

    /// `None` if it has no trails, or if they are quads among those of its particles.
    pub fn of_trails(emitter: &'a Emitter, particles_are_quads: bool) -> Option<Self> {
        let trail = emitter.trail.as_ref()?;
        if particles_are_quads && trail.is_plain() && emitter.trail_blend() == emitter.blend {
            return None;
        }
        let picture = trail.texture.as_ref().map(|texture| &texture.0);
        let look = Self {
            surface: trail.surface.as_ref(),
            material: trail.material.as_ref(),
            ..Self::new(GeometryForm::Strip, picture)
        };
        Some(look.emitting(emitter, Emitted::Trail))
    }

    fn with_model(self, model: &'a Arc<Model>) -> Self {
        Self { model, ..self }
    }

    fn emitting(self, emitter: &Emitter, emitted: Emitted) -> Self {
        Self {
            has_custom: self.material.is_some() && emitter.behavior.is_some(),
            emitted: Some(emitted),
            ..self
        }
    }

    /// Whether the scene's lights may shade it.
    pub fn is_lit(&self) -> bool {
        let is_written = self
            .surface
            .is_some_and(|loaded| loaded.fields.lit.is_some());
        is_written || self.form == GeometryForm::Mesh
    }

    /// Whether its surface or its material has a `Life` or a `Vary`.
    pub fn is_individual(&self) -> bool {
        let of_surface = self.surface.map(|loaded| &loaded.individuality);
        let of_material = self.material.map(|material| &material.individuality);
        of_surface
            .into_iter()
            .chain(of_material)
            .any(|own| !own.is_empty())
    }

    /// Every picture that it shows.
    pub fn pictures(&self) -> impl Iterator<Item = &'a Arc<Picture>> + use<'a> {
        let maps = self
            .surface
            .into_iter()
            .flat_map(|loaded| loaded.pictures.iter().flatten());
        let of_material = self.material.into_iter().flat_map(Material::pictures);
        self.picture.into_iter().chain(maps).chain(of_material)
    }
}

fn blends_cells(node: &Node) -> bool {
    let playback = node.texture().and_then(|texture| texture.playback.as_ref());
    playback.is_some_and(|playback| playback.blends)
}

/// Whether it asks for more than a quad can show.
fn outgrows_quads(node: &Node) -> bool {
    let appearance = &node.appearance;
    appearance.surface.is_some()
        || appearance.material.is_some()
        || appearance.soft.is_some()
        || node.kind.blend().needs_surface()
        || blends_cells(node)
}
