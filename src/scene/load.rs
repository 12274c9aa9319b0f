//! From a path and some edits to a checked [`Scene`].

use std::{
    collections::HashMap,
    mem,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{
    Blending, Config, Node, NodeId, Scene, Settings, checks,
    decode::{Decoder, Scope, Values},
    files::FileRef,
    footprint::Footprint,
    lifespan,
    node::Children,
    path::{Edit, TreeEditor},
    seamless,
};
use crate::{
    assets::{AssetSource, Assets, File, read_lut},
    diagnostic::{Diagnostic, Diagnostics},
    effect::{Role, Shader, wgsl},
    limits,
    syntax::{self, Kind, Value},
};

/// Changes each file of a scene when a load comes to it, after the load's own edits.
pub trait Reviser {
    /// `include` is the node that brings the file in, or `None` for the top file. `written` is the
    /// file before any edit.
    fn revise(&mut self, include: Option<&Node>, written: &Arc<Value>, editor: &mut TreeEditor);

    /// Forgets what it has done, because the load runs again from the top file.
    fn restart(&mut self);
}

/// Loads one scene file, again and again. What did not change is not read or decoded twice.
pub struct Loader {
    pub path: PathBuf,
    pub assets: Assets,
}

impl Loader {
    pub fn new(source: Arc<dyn AssetSource>, path: &Path) -> Self {
        Self {
            path: path.into(),
            assets: Assets::new(source),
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
    pub fn tree(&mut self) -> Result<Arc<Value>, Diagnostic> {
        let file = self.file()?;
        self.assets
            .cached((file.key, &file.path), || syntax::parse(&file.text()?))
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
        self.assets.weights = Default::default();
        loop {
            let mut built = self.build(edits, reviser.as_deref_mut());
            let asset_bytes = self.assets.weigh()?;
            if let Ok(scene) = &mut built {
                scene.footprint = Footprint::of(scene, asset_bytes);
                scene.footprint.check(scene, self.assets.budget)?;
            }
            if !self.assets.weights.allow_the_rest() {
                return built;
            }
            if let Some(reviser) = &mut reviser {
                reviser.restart();
            }
        }
    }

    fn build(
        &mut self,
        edits: &[Edit],
        reviser: Option<&mut (dyn Reviser + '_)>,
    ) -> Result<Scene, Diagnostics> {
        static GENERATION: AtomicU64 = AtomicU64::new(1);
        let folder = self.folder();
        let config = Config::nearest(&mut self.assets, &folder);
        let mut tree = self.tree()?;
        let key = self.file()?.key;
        let mut decoder = Decoder::new(&mut self.assets);
        let config = config.unwrap_or_else(|error| decoder.fail(error).unwrap_or_default());
        decoder.asset_dirs = config.asset_dirs.clone();
        decoder.edits = edits.iter().collect();
        // The cast shortens the reviser's lifetime to the decoder's.
        decoder.reviser = reviser.map(|reviser| reviser as &mut dyn Reviser);
        apply_edits(&mut tree, None, "", &mut decoder);
        decoder.scope = Scope {
            prefix: String::new(),
            seed: 0,
            params: params_of(&tree),
            folder,
            chain: vec![key],
        };
        // Colours are read into the blending space, so that comes first.
        decoder.linear = tree
            .get("blending")
            .and_then(|value| decoder.within("blending", decoder.rule, |d| d.decode(value)))
            != Some(Blending::Srgb);
        let settings = read_settings(&tree, &mut decoder);
        for edit in mem::take(&mut decoder.edits) {
            decoder.found.push(leads_nowhere(edit, &decoder.nodes));
        }
        let Decoder {
            nodes,
            trees,
            animated,
            seamless_parts,
            found,
            ..
        } = decoder;
        let Some(settings) = settings else {
            return Err(found);
        };
        let generation = GENERATION.fetch_add(1, Ordering::Relaxed);
        let mut scene = Scene {
            generation,
            settings,
            config,
            nodes,
            trees,
            by_path: HashMap::new(),
            duration: 0.0,
            longest_chain: 0.0,
            curves: 0,
            footprint: Footprint::default(),
            warnings: found,
        };
        checks::link(&mut scene);
        if scene.warnings.has_errors() {
            return Err(scene.warnings);
        }
        scene.curves = scene.possible_curves();
        lifespan::measure(&mut scene);
        scene.duration = lifespan::duration(&scene, &scene.settings);
        seamless::mark_parts(&mut scene, &seamless_parts);
        seamless::warn(&mut scene, &animated);
        Ok(scene)
    }
}

/// The error for an edit that leads through an include which the scene lacks.
pub fn leads_nowhere(edit: &Edit, nodes: &[Node]) -> Diagnostic {
    let paths = nodes.iter().map(|node| &*node.path);
    Diagnostic::error(format!("nothing is named `{}`", edit.target()))
        .at(&edit.span)
        .suggest(edit.target(), paths)
}

/// Applies the edits whose paths lead into the file with this prefix, and no deeper.
fn apply_edits(
    tree: &mut Arc<Value>,
    include: Option<NodeId>,
    prefix: &str,
    decoder: &mut Decoder,
) {
    decoder.trees.insert(prefix.into(), tree.clone());
    let mut editor = TreeEditor::new(tree.clone());
    for edit in decoder.edits.extract_if(.., |edit| edit.prefix() == prefix) {
        if let Err(error) = editor.apply(edit) {
            decoder.found.push(error);
        }
    }
    if let Some(reviser) = &mut decoder.reviser {
        reviser.revise(
            include.map(|index| &decoder.nodes[index]),
            tree,
            &mut editor,
        );
    }
    *tree = editor.tree().clone();
}

fn params_of(tree: &Value) -> HashMap<String, Arc<Value>> {
    tree.get("params")
        .iter()
        .flat_map(|params| params.fields())
        .map(|field| (field.key.clone(), Arc::new(field.value.clone())))
        .collect()
}

fn read_settings(tree: &Value, decoder: &mut Decoder) -> Option<Settings> {
    if !matches!(&tree.kind, Kind::Record(name, _) if name.as_ref().is_none_or(|name| name == "Scene"))
    {
        let found = Diagnostic::error(format!(
            "a scene file holds `Scene(…)`, but this is {}",
            tree.describe()
        ))
        .at(&tree.name_span());
        return decoder.fail(found.hint("nodes go in its list: `Scene(nodes: [ … ])`"));
    }
    let first = decoder.nodes.len();
    let settings: Settings = decoder.record(tree)?;
    checks::namespace(&settings, first, decoder);
    Some(settings)
}

/// Reads the nodes of an included file, for the `Include` at `index`.
pub(super) fn include(
    file: &FileRef,
    values: &Values,
    index: NodeId,
    decoder: &mut Decoder,
) -> Option<Children> {
    let refusal = match &decoder.scope.chain {
        chain if chain.contains(&file.file.key) => Some(format!(
            "{} includes itself: an include cycle",
            file.file.path.display()
        )),
        chain if chain.len() > limits::INCLUDE_DEPTH => Some(format!(
            "includes nest deeper than the limit of {}",
            limits::INCLUDE_DEPTH
        )),
        _ => None,
    };
    if let Some(message) = refusal {
        return decoder.give_up(Diagnostic::error(message).at(&file.span));
    }
    let mut tree = file.load(decoder, (), |file| syntax::parse(&file.text()?))?;
    let prefix = format!("{}/", decoder.nodes[index].path);
    let seed = decoder.nodes[index].id;
    let mut params = params_of(&tree);
    for field in &values.0 {
        let mut value = field.value.clone();
        substitute(&mut value, decoder);
        if params.contains_key(&field.key) {
            params.insert(field.key.clone(), Arc::new(value));
        } else {
            let message = format!(
                "{} has no parameter `{}`",
                file.file.path.display(),
                field.key
            );
            decoder.found.push(
                Diagnostic::error(message)
                    .at(&field.key_span)
                    .suggest(&field.key, params.keys()),
            );
        }
    }
    let written = tree.clone();
    apply_edits(&mut tree, Some(index), &prefix, decoder);
    // An edit to one of the part's parameters outranks the `Include`'s own value.
    let is_edited = |name: &String, value: &Value| {
        written
            .get("params")
            .and_then(|all| all.get(name))
            .is_none_or(|old| old.span != value.span)
    };
    params.extend(
        params_of(&tree)
            .into_iter()
            .filter(|(name, value)| !Arc::ptr_eq(&written, &tree) && is_edited(name, value)),
    );

    let chain = [&decoder.scope.chain[..], &[file.file.key]].concat();
    let folder = file.file.path.parent().unwrap_or(Path::new("")).into();
    let outer = mem::replace(
        &mut decoder.scope,
        Scope {
            prefix,
            seed,
            params,
            folder,
            chain,
        },
    );
    let settings = decoder.as_owner("Scene", seed, |decoder| read_settings(&tree, decoder));
    decoder.scope = outer;
    let settings = settings?;
    let nodes = settings.nodes.clone();
    if settings.seamless {
        decoder.seamless_parts.push(settings);
    }
    Some(nodes)
}

/// Replaces each `Param` in a value that is about to leave the file whose parameters it means.
fn substitute(value: &mut Value, decoder: &mut Decoder) {
    let replaced = decoder.resolved(value, |resolved, decoder| {
        let mut resolved = resolved.clone();
        match &mut resolved.kind {
            Kind::Tuple(_, items) | Kind::List(items) => {
                items.iter_mut().for_each(|item| substitute(item, decoder))
            }
            Kind::Record(_, fields) | Kind::Map(fields) => fields
                .iter_mut()
                .for_each(|field| substitute(&mut field.value, decoder)),
            _ => {}
        }
        Some(resolved)
    });
    if let Some(replaced) = replaced {
        *value = replaced;
    }
}

/// The reports on a shader, a colour table or a settings file by itself; `None` for any other file.
pub fn check_part(file: &File) -> Option<Diagnostics> {
    let checked = match file.path.extension()?.to_ascii_lowercase().to_str()? {
        "cube" => read_lut(file).map(drop),
        "toml" => file
            .text()
            .and_then(|source| Config::parse(&source))
            .map(drop),
        "wgsl" => file.text().and_then(|source| {
            let is_material = wgsl::symbols(&source.text)
                .iter()
                .any(|symbol| symbol.declares && symbol.name == "material");
            Shader::new(
                source,
                if is_material {
                    Role::Material
                } else {
                    Role::Effect
                },
            )
            .map(drop)
        }),
        _ => return None,
    };
    Some(checked.map_or_else(Diagnostics::from, |()| Diagnostics::default()))
}
