//! What a shader's texture parameters stand for.

use std::sync::Arc;

use crate::{
    assets::Picture,
    effect::Header,
    graph::{Graph, TextureId},
    scene::Argument,
    value::Clock,
};

#[derive(Clone)]
pub enum ShaderPicture<'a> {
    /// The scene gives none, so it is white.
    Absent,
    Given(Arc<Picture>),
    Node(NodeReading<'a>),
}

/// An effect's reading of another node's picture.
#[derive(Clone, Copy)]
pub struct NodeReading<'a> {
    pub path: &'a str,
    /// The instance that holds the effect. Of the node's copies, it reads those nearest to this.
    pub reader: usize,
}

/// The pictures of nodes, each drawn for the canvas that the effects run on.
#[derive(Default)]
pub struct DrawnNodes(Vec<(String, usize, TextureId)>);

impl DrawnNodes {
    pub fn add(&mut self, reading: NodeReading, texture: TextureId) {
        self.0.push((reading.path.into(), reading.reader, texture));
    }

    pub fn get(&self, reading: NodeReading) -> Option<TextureId> {
        let mut all = self.0.iter();
        let found = all.find(|(path, reader, _)| path == reading.path && *reader == reading.reader);
        found.map(|&(.., texture)| texture)
    }
}

impl ShaderPicture<'_> {
    pub fn given(&self) -> Option<&Arc<Picture>> {
        match self {
            Self::Given(picture) => Some(picture),
            _ => None,
        }
    }
}

/// One for each texture parameter. `reader` is the instance that holds the shader.
pub(super) fn shader_pictures<'a>(
    header: &Header,
    sources: impl Iterator<Item = &'a Argument>,
    clock: Clock,
    reader: usize,
) -> Vec<ShaderPicture<'a>> {
    let arguments = header.params.values().zip(sources);
    let textures = arguments.filter(|(param, _)| param.is_texture());
    let picture = |(_, source): (_, &'a Argument)| match source {
        Argument::Picture(picture) => ShaderPicture::Given(picture.clone()),
        Argument::Colors(list) => ShaderPicture::Given(list.picture(clock)),
        Argument::Node(name) => ShaderPicture::Node(NodeReading {
            path: &name.path,
            reader,
        }),
        _ => ShaderPicture::Absent,
    };
    textures.map(picture).collect()
}

/// A picture that is absent, or a node that has not been drawn, has no texture.
pub fn picture_textures(
    graph: &mut Graph,
    pictures: &[ShaderPicture],
    nodes: &DrawnNodes,
) -> Vec<Option<TextureId>> {
    let texture_of = |picture: &ShaderPicture| match picture {
        ShaderPicture::Absent => None,
        ShaderPicture::Given(picture) => Some(graph.picture(picture)),
        ShaderPicture::Node(reading) => nodes.get(*reading),
    };
    pictures.iter().map(texture_of).collect()
}
