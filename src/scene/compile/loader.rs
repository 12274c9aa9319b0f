//! From a path and some edits to a checked [`Scene`].

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{
    counts,
    edits::{PendingEdits, Reviser, leads_nowhere},
    figures::make_figures,
    fingerprints::join_fingerprints,
    include::{params_of, parse_file},
    lifespan, link,
    memo::NodeMemo,
    names,
    nodes::{NodeReader, ReadFile},
    seamless, variants,
};
use crate::{
    assets::{AssetSource, Assets, File},
    diagnostic::{Diagnostic, Diagnostics},
    scene::{
        config::Config,
        decode::{
            Animated, Decoder, Scope, SharedSalts,
            driven::{DrivenParam, DrivenParams},
        },
        footprint::{self, Footprint},
        model::{Blending, NodeKind, Scene, catalog},
        path::{Edit, TreeEditor},
        record::Rule,
    },
    syntax::Value,
    value::{Salt, SeedOwner},
};

/// The generation of the next scene of this process.
static GENERATION: AtomicU64 = AtomicU64::new(1);

/// Loads one scene file, again and again. What did not change is not read or decoded twice.
pub struct Loader {
    pub path: PathBuf,
    pub assets: Assets,
    /// By slot.
    pub driven: Vec<DrivenParam>,
    /// The chosen one of the file's `variants`.
    pub variant: Option<String>,
    memo: NodeMemo,
}

impl Loader {
    pub fn new(source: Arc<dyn AssetSource>, path: &Path) -> Self {
        Self {
            path: path.into(),
            assets: Assets::new(source),
            driven: Vec::new(),
            variant: None,
            memo: NodeMemo::default(),
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).into()
    }

    pub fn file(&mut self) -> Result<Arc<File>, Diagnostic> {
        self.assets.read(&self.path).map_err(|error| {
            Diagnostic::error(format!("cannot read {}: {error}", self.path.display()))
        })
    }

    /// The top file as it is written.
    pub fn tree(&mut self) -> Result<Arc<TreeEditor>, Diagnostic> {
        let file = self.file()?;
        self.assets
            .cached((file.key, &file.path), || parse_file(&file))
    }

    pub fn load(&mut self, edits: &[Edit]) -> Result<Scene, Diagnostics> {
        self.load_revised(edits, None)
    }

    /// Refuses a scene that is over the memory budget before its large pictures are decoded.
    pub fn load_revised(
        &mut self,
        edits: &[Edit],
        mut reviser: Option<&mut dyn Reviser>,
    ) -> Result<Scene, Diagnostics> {
        self.assets.begin_load();
        loop {
            let mut built = self.build_with_what_can_be_driven(edits, reviser.as_deref_mut());
            let asset_bytes = self.assets.weigh()?;
            if let Ok(scene) = &mut built {
                scene.footprint = footprint::forecast(scene, asset_bytes);
                footprint::check(scene, self.assets.budget)?;
            }
            if !self.assets.weights.allow_the_rest() {
                return built;
            }
            if let Some(reviser) = &mut reviser {
                reviser.restart();
            }
        }
    }

    /// A parameter that cannot be driven stays as it is written, so a scene loads whatever a host asks for.
    fn build_with_what_can_be_driven(
        &mut self,
        edits: &[Edit],
        mut reviser: Option<&mut (dyn Reviser + '_)>,
    ) -> Result<Scene, Diagnostics> {
        let asked = self.driven.clone();
        let built = self.build(&asked, edits, reviser.as_deref_mut());
        if built.is_ok() || asked.is_empty() {
            return built;
        }
        let mut build_with = |driven: &[DrivenParam]| {
            reviser.iter_mut().for_each(|reviser| reviser.restart());
            self.build(driven, edits, reviser.as_deref_mut())
        };
        // No parameter has an empty name.
        let nothing = DrivenParam {
            path: String::new(),
            longest: 0.0,
        };
        let mut possible = vec![nothing.clone(); asked.len()];
        build_with(&possible)?;
        let mut refusals = Vec::new();
        for (slot, param) in asked.into_iter().enumerate() {
            possible[slot] = param;
            if let Err(errors) = build_with(&possible) {
                possible[slot] = nothing.clone();
                refusals.extend(errors.errors().next().map(|error| (slot, error.clone())));
            }
        }
        let mut scene = build_with(&possible)?;
        for (slot, refusal) in refusals {
            scene.driven[slot].kind = Err(refusal);
        }
        Ok(scene)
    }

    fn build(
        &mut self,
        driven: &[DrivenParam],
        edits: &[Edit],
        reviser: Option<&mut (dyn Reviser + '_)>,
    ) -> Result<Scene, Diagnostics> {
        let folder = self.folder();
        let config = Config::nearest(&mut self.assets, &folder);
        let written = self.tree()?;
        let key = self.file()?.key;

        let mut decoder = Decoder::new(&mut self.assets);
        let config = config.unwrap_or_else(|error| {
            decoder.found.push(error);
            Config::default()
        });
        let mut reader = NodeReader {
            nodes: Vec::new(),
            included: Vec::new(),
            memo: &mut self.memo,
            edits: PendingEdits {
                variant: self.variant.as_deref(),
                edits: edits.iter().collect(),
                // The cast shortens the reviser's lifetime to the edits'.
                reviser: reviser.map(|reviser| reviser as &mut dyn Reviser),
                written: HashMap::new(),
                edited: HashMap::new(),
            },
        };
        let tree = reader.edits.apply(&written, None, "", &mut decoder.found);
        decoder.asset_dirs = config.asset_dirs.clone();
        decoder.catalog = catalog();
        decoder.driven = DrivenParams::new(driven);
        let mut params = params_of(&tree);
        let of_scene = Salt {
            owner: SeedOwner::Scene,
            value: 0,
        };
        let shared_salts = SharedSalts::default().with(&params, of_scene);
        decoder.driven.mark(&mut params, "");
        decoder.scope = Scope {
            prefix: String::new(),
            seed: 0,
            shared_salts,
            params,
            folder,
            chain: vec![key],
        };
        // Colours are read into the blending space, so that comes first.
        decoder.linear = read_blending(&tree, &mut decoder) != Some(Blending::Srgb);
        let top = reader.read_file(&tree, None, &mut decoder);
        reader.memo.truncate(reader.nodes.len());
        for edit in reader.edits.edits {
            decoder.found.push(leads_nowhere(edit, &reader.nodes));
        }
        let Some(top) = top else {
            return Err(decoder.found);
        };
        let by_path = names::index_paths(&reader.nodes, reader.memo, &mut decoder);
        for file in reader.included.iter().chain([&top]) {
            names::check_namespace(file, &reader.nodes, &by_path, &mut decoder);
            variants::check(
                &file.settings.variants.0,
                &file.settings.params.0,
                &mut decoder.found,
            );
        }

        let scene = Scene {
            generation: GENERATION.fetch_add(1, Ordering::Relaxed),
            settings: top.settings,
            roots: top.roots,
            active_roots: Vec::new(),
            waiting_roots: Default::default(),
            config,
            nodes: reader.nodes,
            trees: reader.edits.written,
            edited_trees: reader.edits.edited,
            by_path,
            duration: 0.0,
            longest_chain: 0.0,
            longest_memory: 0.0,
            curves: 0,
            driven: decoder.driven.finish(),
            actors_fingerprint: 0,
            has_lights: false,
            has_host_textures: !decoder.assets.bound.is_empty(),
            footprint: Footprint::default(),
            warnings: decoder.found,
        };
        let mut scene = finish(scene, &reader.included, &decoder.animated)?;
        make_figures(&mut scene, decoder.assets);
        Ok(scene)
    }
}

fn read_blending(tree: &Value, decoder: &mut Decoder) -> Option<Blending> {
    let value = tree.get("blending")?;
    decoder.within("blending", Rule::ANY, |decoder| decoder.decode(value))
}

/// Works out all that follows from the nodes together. Until then the scene's `warnings` may hold
/// errors too.
fn finish(
    mut scene: Scene,
    included: &[ReadFile],
    animated: &[Animated],
) -> Result<Scene, Diagnostics> {
    link::link(&mut scene);
    if !scene.warnings.has_errors()
        && let Err(error) = counts::count(&mut scene)
    {
        scene.warnings.push(error);
    }
    if scene.warnings.has_errors() {
        return Err(scene.warnings);
    }
    scene.curves = scene.possible_curves();
    let is_light = |id: &usize| matches!(scene.nodes[*id].kind, NodeKind::Light(_));
    scene.has_lights = (0..scene.nodes.len())
        .filter(is_light)
        .any(|id| scene.is_enabled(id));
    let is_active = |id: &usize| scene.nodes[*id].is_active();
    scene.active_roots = scene.roots.iter().copied().filter(is_active).collect();
    lifespan::measure(&mut scene);
    scene.duration = lifespan::duration(&scene, &scene.settings, &scene.roots);
    seamless::mark_parts(&mut scene, included);
    join_fingerprints(&mut scene);
    seamless::warn(&mut scene, animated);
    Ok(scene)
}
