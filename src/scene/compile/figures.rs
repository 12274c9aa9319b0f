//! Makes the patches and the silhouettes of sprites, texts, blobs and meshes, where a shape is `From` one.

use std::{convert::Infallible, sync::Arc};

use glam::Vec3;

use crate::{
    assets::{
        Assets, Weight,
        figure::{
            Cover, EdgeTree, MOST_EDGES, Patch, PatchOrder, PatchTable, TriangleCutter,
            model_triangles,
        },
    },
    scene::model::{FromShape, Node, NodeKind, Scene},
    value::{Anim, hash},
};

/// Of one cell, and of all a sheet's.
const MOST_PATCHES: usize = 1 << 17;
const MOST_PATCHES_IN_ALL: usize = 1 << 19;
const MOST_EDGES_IN_ALL: usize = 1 << 21;
/// A model that is swept, or gives its colours, has this many patches across.
const MODEL_FINENESS: f32 = 128.0;

pub fn make_figures(scene: &mut Scene, assets: &mut Assets) {
    for id in 0..scene.nodes.len() {
        let user = &scene.nodes[id];
        let named = user.links.figure.map(|figure| &scene.nodes[figure]);
        let Some(node) = named.filter(|node| node.has_fixed_figure()) else {
            continue;
        };
        let source = FigureSource {
            node,
            is_linear: scene.is_linear(),
        };
        match user.emitter().and_then(|emitter| emitter.shape.figure()) {
            Some(shape) => scene.nodes[id].figure.patches = source.patches(shape, assets),
            None => scene.nodes[id].figure.silhouettes = source.silhouettes(assets),
        }
    }
}

struct FigureSource<'a> {
    node: &'a Node,
    is_linear: bool,
}

impl FigureSource<'_> {
    /// Identifies all that it is made from.
    fn key(&self) -> u64 {
        let geometry = match &self.node.kind {
            NodeKind::Text(_, outlines) => Some(outlines.key),
            NodeKind::Mesh(mesh, _) => mesh.model.as_ref().map(|loaded| loaded.model.key),
            _ => None,
        };
        let picture = self.node.picture().map(|picture| picture.key);
        let cells = self.node.texture().map(|texture| texture.played_cells());
        hash::key((
            self.node.kind_name,
            geometry,
            picture,
            cells,
            self.is_linear,
        ))
    }

    fn cell_count(&self) -> usize {
        self.node
            .texture()
            .map_or(1, |texture| texture.played_cells().len())
    }

    /// A text may have two.
    fn covers(&self, cell: usize) -> Vec<Cover> {
        match &self.node.kind {
            NodeKind::Sprite(_, texture) => {
                vec![Cover::of_cell(
                    &texture.picture,
                    texture.played_cells().start + cell as u32,
                )]
            }
            NodeKind::Text(_, outlines) => Cover::of_text(outlines, self.is_linear),
            NodeKind::Blob(_, ramp) => vec![Cover::of_blob(ramp)],
            NodeKind::Mesh(mesh, _) => mesh
                .model
                .iter()
                .flat_map(|loaded| Cover::of_model(&loaded.model))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// `None` if they must wait for the load's next run.
    fn patches(&self, shape: &FromShape, assets: &mut Assets) -> Option<Arc<PatchTable>> {
        let model = match &self.node.kind {
            NodeKind::Mesh(mesh, _) => Some(&mesh.model.as_ref()?.model),
            _ => None,
        };
        // Where its proportions change nothing, tuning them need not make it anew.
        let mut stretch = Vec3::ONE;
        if model.is_some() || shape.sweep.is_some() {
            let scale = self.node.figure_scale(Anim::largest_magnitude);
            stretch = scale / scale.x.max(scale.y).max(1e-9);
        }
        let order = PatchOrder {
            stretch,
            sweep: shape.sweep,
        };
        let most = (MOST_PATCHES_IN_ALL / self.cell_count()).clamp(1, MOST_PATCHES);
        let is_cut = shape.colors || shape.sweep.is_some();
        let of_cell = |cell: usize| -> Vec<Patch> {
            let Some(model) = model else {
                return self
                    .covers(cell)
                    .iter()
                    .flat_map(|cover| cover.patches(most))
                    .collect();
            };
            let texture = self.node.picture().map(Arc::as_ref);
            let fineness = if is_cut { MODEL_FINENESS } else { 1.0 };
            TriangleCutter::patches(&model_triangles(model, self.is_linear), texture, fineness)
        };

        let key = (self.key(), order.key(), is_cut);
        let count = most * self.cell_count() + model.map_or(0, |model| model.triangles().len());
        let weight = Weight::of_table((count * size_of::<Patch>()) as u64);
        assets.admit::<PatchTable>(key, weight, &self.node.span)?;
        let make =
            || Ok::<_, Infallible>(PatchTable::new((0..self.cell_count()).map(of_cell), order));
        assets.cached(key, make).ok()
    }

    fn silhouettes(&self, assets: &mut Assets) -> Option<Arc<Vec<EdgeTree>>> {
        let most = (MOST_EDGES_IN_ALL / self.cell_count()).min(MOST_EDGES);
        let of_cell = |cell: usize| {
            EdgeTree::new(
                self.covers(cell)
                    .iter()
                    .flat_map(|cover| cover.edges(most))
                    .collect(),
            )
        };
        let make = || Ok::<_, Infallible>((0..self.cell_count()).map(of_cell).collect());
        assets.cached(self.key(), make).ok()
    }
}
