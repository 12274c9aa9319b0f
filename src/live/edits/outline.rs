//! The items of a file's lists, summed up so that they can be recognised in another version of the
//! file.

use crate::{
    scene::path::{Hop, leads_to_node, node_name},
    syntax::{Kind, Value},
    value::hash,
};

/// An index into an outline's items.
pub type ItemId = usize;

/// The item that stands for the whole file.
pub const ROOT: ItemId = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutlineRole {
    Node,
    Effect,
    /// A key, a gradient's stop, a point and the like.
    Other,
}

pub struct OutlineItem<'a> {
    /// The byte at which its text begins.
    pub offset: usize,
    pub role: OutlineRole,
    /// The item whose list holds it.
    pub owner: ItemId,
    pub name: Option<&'a str>,
    /// A hash of what cannot change while it stays the same thing: `Bloom`, or a `Shader` with its
    /// file.
    pub kind: u64,
    /// A hash of all that it says but its name, however that is spelt and ordered.
    pub content: u64,
    /// A hash for each field, child and effect, sorted. Two versions of one thing share most of
    /// them.
    pub traits: Vec<u64>,
    pub lists: Vec<OutlineList>,
}

pub struct OutlineList {
    /// The way to it from the item that holds it.
    pub hops: Vec<Hop>,
    pub items: Vec<ItemId>,
}

pub struct Outline<'a> {
    pub items: Vec<OutlineItem<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(tree: &'a Value) -> Self {
        let mut outline = Self { items: Vec::new() };
        outline.add_item(tree, ROOT, &mut Vec::new());
        outline
    }

    /// `hops` lead to the item from the top of the file.
    fn add_item(&mut self, value: &'a Value, owner: ItemId, hops: &mut Vec<Hop>) -> ItemId {
        let role = match &hops[..] {
            _ if leads_to_node(hops) => OutlineRole::Node,
            [.., Hop::Field(list), _] if list == "effects" => OutlineRole::Effect,
            _ => OutlineRole::Other,
        };
        let shader_file = value
            .get("file")
            .and_then(Value::text)
            .filter(|_| value.name() == Some("Shader"));
        let kind = hash::key((value.name(), shader_file));
        let id = self.items.len();
        let offset = value.span.range.start;
        self.items.push(OutlineItem {
            offset,
            role,
            owner,
            name: node_name(value),
            kind,
            content: 0,
            traits: Vec::new(),
            lists: Vec::new(),
        });

        let mut reader = ItemReader {
            outline: self,
            id,
            depth: hops.len(),
            hops,
            member_lists: Vec::new(),
        };
        let mut traits = reader.parts(value);
        let member_lists = reader.member_lists;
        traits.sort_unstable();
        let item = &mut self.items[id];
        item.content = hash::key((kind, &traits));
        traits.retain(|hash| !member_lists.contains(hash));
        item.traits = traits;
        self.count_members_as_traits(id);
        id
    }

    /// A group that gains one child is still much like itself, which one hash for its whole list
    /// would hide.
    fn count_members_as_traits(&mut self, id: ItemId) {
        let members = self.items[id]
            .lists
            .iter()
            .flat_map(|list| &list.items)
            .map(|&member| &self.items[member]);
        let members: Vec<u64> = members
            .filter(|member| member.role != OutlineRole::Other)
            .map(|member| member.name.map_or(member.content, hash::key))
            .collect();
        self.items[id].traits.extend(members);
        self.items[id].traits.sort_unstable();
    }
}

/// Hashes the values within one item, and adds the items of the lists that it meets.
struct ItemReader<'r, 'a> {
    outline: &'r mut Outline<'a>,
    id: ItemId,
    /// How many of `hops` lead to the item itself.
    depth: usize,
    hops: &'r mut Vec<Hop>,
    /// The hashes of the item's fields that hold nodes or effects.
    member_lists: Vec<u64>,
}

impl<'a> ItemReader<'_, 'a> {
    /// A hash for each field or component, with its key or place.
    fn parts(&mut self, value: &'a Value) -> Vec<u64> {
        let is_item = self.hops.len() == self.depth;
        match &value.kind {
            Kind::Bool(flag) => vec![hash::key(flag)],
            Kind::Number(number) => vec![hash::key(number.to_bits())],
            Kind::Text(text) => vec![hash::key(text)],
            Kind::Record(_, fields) | Kind::Map(fields) => {
                let mut hashes = Vec::new();
                for field in fields
                    .iter()
                    .filter(|field| !(is_item && field.key == "name"))
                {
                    let hash = hash::key((
                        &field.key,
                        self.hash_of(Hop::field(&field.key), &field.value),
                    ));
                    if is_item && ["children", "effects"].contains(&field.key.as_str()) {
                        self.member_lists.push(hash);
                    }
                    hashes.push(hash);
                }
                hashes
            }
            Kind::Tuple(_, components) => components
                .iter()
                .enumerate()
                .map(|(place, value)| hash::key((place, self.hash_of(Hop::Item(place), value))))
                .collect(),
            Kind::List(items) => self.list(items),
        }
    }

    fn hash_of(&mut self, hop: Hop, value: &'a Value) -> u64 {
        self.hops.push(hop);
        let mut parts = self.parts(value);
        self.hops.pop();
        parts.sort_unstable();
        hash::key((value.name(), parts))
    }

    fn list(&mut self, values: &'a [Value]) -> Vec<u64> {
        let mut list = OutlineList {
            hops: self.hops[self.depth..].to_vec(),
            items: Vec::new(),
        };
        let mut hashes = Vec::new();
        for (place, value) in values.iter().enumerate() {
            self.hops.push(Hop::Item(place));
            let id = self.outline.add_item(value, self.id, self.hops);
            self.hops.pop();
            let item = &self.outline.items[id];
            hashes.push(hash::key((place, item.name, item.content)));
            list.items.push(id);
        }
        self.outline.items[self.id].lists.push(list);
        hashes
    }
}
