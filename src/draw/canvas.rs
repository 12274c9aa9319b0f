//! A picture that is being drawn on. It takes a texture and passes only once it must, so an effect
//! can often read a flat background, a file or summed light without a copy.

use glam::{UVec2, Vec4};

use crate::{
    graph::{
        Bindings, COLOR_FORMAT, ColorAttachment, Graph, Pipeline, RenderPass, ShaderFile, TextureId,
    },
    post::{
        Destination, DrawnNodes, EffectPasses, Import, Operation, PassInput, PostContext,
        SummedLight, fullscreen,
    },
    scene::Executor,
    world::Area,
};

pub(super) const CLEAR: ShaderFile = ShaderFile::new("draw/clear");

/// What a canvas shows, with nothing waiting to be added.
#[derive(Clone, Copy)]
pub enum CanvasContents {
    Flat(Vec4),
    Texture(TextureId),
}

pub struct Canvas {
    /// Where it lies in the view.
    pub area: Area,
    pub is_opaque: bool,
    /// What its effects read.
    pub(super) drawn_nodes: DrawnNodes,
    executor: Executor,
    contents: CanvasContents,
    /// A picture that waits to take the place of the contents.
    import: Option<Import>,
    /// Light that waits to be added to them.
    light: Option<SummedLight>,
}

impl Canvas {
    /// `color` is premultiplied.
    pub fn flat(area: Area, color: Vec4, is_opaque: bool, executor: Executor) -> Self {
        Self {
            area,
            is_opaque,
            drawn_nodes: DrawnNodes::default(),
            executor,
            contents: CanvasContents::Flat(color),
            import: None,
            light: None,
        }
    }

    pub fn over(area: Area, import: Import, executor: Executor) -> Self {
        Self {
            import: Some(import),
            ..Self::flat(area, Vec4::ZERO, import.is_opaque, executor)
        }
    }

    pub fn size(&self) -> UVec2 {
        self.area.size
    }

    /// Adds the passes for whatever waits.
    pub fn settle(&mut self, graph: &mut Graph) -> CanvasContents {
        if let Some(import) = self.import.take() {
            let texture = import.to_texture(graph, self.executor, self.size());
            self.contents = CanvasContents::Texture(texture);
        }
        let Some(light) = self.light.take() else {
            return self.contents;
        };
        match self.executor {
            Executor::Raster => {
                let target = self.attach(graph);
                light.resolve_in_place(graph, target);
            }
            Executor::Compute => {
                let (previous, background) = match self.contents {
                    CanvasContents::Flat(color) => (None, color),
                    CanvasContents::Texture(texture) => (Some(texture), Vec4::ZERO),
                };
                let target = self.replace_texture(graph);
                light.resolve_into(graph, previous, background, target);
            }
        }
        self.contents
    }

    /// The light's buffer is shared, so the canvas must have settled before that was filled.
    pub fn add_light(&mut self, light: SummedLight) {
        debug_assert!(self.light.is_none() && self.import.is_none());
        self.light = Some(light);
    }

    /// The settled canvas as the target of a render pass that must come next.
    pub fn attach(&mut self, graph: &mut Graph) -> ColorAttachment {
        match self.contents {
            CanvasContents::Texture(texture) => ColorAttachment {
                texture,
                clear: None,
            },
            CanvasContents::Flat(color) => ColorAttachment {
                texture: self.replace_texture(graph),
                clear: Some(color),
            },
        }
    }

    /// A new texture, which the next pass must fill. A compute shader cannot draw in place.
    pub fn replace_texture(&mut self, graph: &mut Graph) -> TextureId {
        let texture = graph.padded_texture(self.size(), COLOR_FORMAT);
        self.contents = CanvasContents::Texture(texture);
        texture
    }

    /// The texture that holds all that has been drawn.
    pub fn texture(&mut self, graph: &mut Graph) -> TextureId {
        let color = match self.settle(graph) {
            CanvasContents::Texture(texture) => return texture,
            CanvasContents::Flat(color) => color,
        };
        match self.executor {
            Executor::Raster => {
                let target = self.attach(graph);
                let pass = RenderPass {
                    colors: vec![target],
                    ..RenderPass::default()
                };
                graph.render("clear", pass);
                target.texture
            }
            Executor::Compute => {
                let bindings = Bindings::new().read("color", graph.uniform(&color));
                let target = self.replace_texture(graph);
                fullscreen::run(graph, self.executor, "clear", CLEAR, bindings, target);
                target
            }
        }
    }

    /// What [`Self::texture`] can need. A render pass clears without one.
    pub fn clear_pipeline(executor: Executor) -> Option<Pipeline> {
        (executor == Executor::Compute).then(|| fullscreen::filter_pipeline(CLEAR, executor))
    }

    /// Runs effects over it. Afterwards it shows their result, wherever that is stored.
    pub fn apply(
        &mut self,
        graph: &mut Graph,
        context: &PostContext,
        operations: &[Operation],
        destination: Destination,
    ) {
        let nodes = std::mem::take(&mut self.drawn_nodes);
        let Some(passes) = EffectPasses::new(context, operations, &nodes, destination) else {
            return;
        };
        let input = match self.direct_input() {
            Some(direct) if passes.can_read_directly() => direct,
            _ => PassInput::Texture(self.texture(graph)),
        };
        self.contents = CanvasContents::Texture(passes.add_to(graph, input, self.area));
        self.import = None;
        self.light = None;
    }

    fn direct_input(&self) -> Option<PassInput> {
        match (self.import, self.light, self.contents) {
            (Some(import), None, _) if import.can_be_read_directly => Some(PassInput::File(import)),
            (None, Some(light), CanvasContents::Flat(background)) => {
                Some(PassInput::Light { light, background })
            }
            _ => None,
        }
    }
}
