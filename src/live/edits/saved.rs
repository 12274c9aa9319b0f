//! Live edits as plain data, from which another run can carry them on.

use serde::{Deserialize, Serialize};

use super::{
    anchor::{Anchor, Thing},
    document::Document,
    live_edit::{LiveEdit, State},
    shaders,
};
use crate::{
    Error,
    diagnostic::{Diagnostic, Source, Span},
    scene::path::{Change, Edit, Hop},
    syntax::{self, Value},
};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct SavedEdits {
    edits: Vec<SavedEdit>,
    /// The versions of files in which the edits' things were last seen.
    texts: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct SavedEdit {
    path: String,
    change: SavedChange,
    includes: Vec<SavedThing>,
    thing: SavedThing,
    rest: Vec<Hop>,
    /// For a move: a thing, and the way on from it.
    destination: Option<(SavedThing, Vec<Hop>)>,
    written: Option<String>,
    is_missing: bool,
}

/// Values are RON.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedChange {
    Set(String),
    Add(String),
    Remove,
    Move(String),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedThing {
    File,
    Named(String),
    Written {
        text: usize,
        offset: usize,
    },
    /// By the place of the edit that made it, if that is still there.
    Made(Option<usize>),
}

impl SavedEdits {
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }
}

struct EditWriter<'a> {
    edits: &'a [LiveEdit],
    files: Vec<Value>,
}

impl EditWriter<'_> {
    fn edit(&mut self, live: &LiveEdit, anchor: &Anchor) -> Result<SavedEdit, Diagnostic> {
        let change = match (&live.edit.change, shaders::value_with_code(live)?) {
            (Change::Add(_), Some(value)) => SavedChange::Add(syntax::excerpt(&value)),
            (Change::Move(destination), _) => SavedChange::Move(destination.clone()),
            (_, Some(value)) => SavedChange::Set(value.to_string()),
            (_, None) => SavedChange::Remove,
        };
        let destination = live.destination.as_ref();
        Ok(SavedEdit {
            path: live.edit.path.clone(),
            change,
            includes: anchor
                .includes
                .iter()
                .map(|include| self.thing(include))
                .collect(),
            thing: self.thing(&anchor.thing),
            rest: anchor.rest.clone(),
            destination: destination.map(|to| (self.thing(&to.thing), to.rest.clone())),
            written: live.written.as_ref().map(Value::to_string),
            is_missing: matches!(live.state, State::Missing(_)),
        })
    }

    fn thing(&mut self, thing: &Thing) -> SavedThing {
        match thing {
            Thing::File => SavedThing::File,
            Thing::Named(name) => SavedThing::Named(name.clone()),
            Thing::Written { file, offset } => {
                let text = self
                    .files
                    .iter()
                    .position(|known| known.is(file))
                    .unwrap_or_else(|| {
                        self.files.push(file.clone());
                        self.files.len() - 1
                    });
                SavedThing::Written {
                    text,
                    offset: *offset,
                }
            }
            Thing::Made(_) => SavedThing::Made(
                self.edits
                    .iter()
                    .position(|live| live.made().as_ref() == Some(thing)),
            ),
        }
    }
}

struct EditReader {
    files: Vec<Value>,
    edits: Vec<LiveEdit>,
}

impl EditReader {
    fn edit(&self, saved: &SavedEdit) -> Result<LiveEdit, Diagnostic> {
        let edit = match &saved.change {
            SavedChange::Set(ron) => Edit::parse(&format!("{}={ron}", saved.path), "set")?,
            SavedChange::Add(ron) => Edit::add(&saved.path, &format!("\n{ron}"), "add")?,
            SavedChange::Move(destination) => Edit::move_to(&saved.path, destination),
            SavedChange::Remove => Edit::remove(&saved.path, "remove"),
        };
        let includes = saved
            .includes
            .iter()
            .map(|include| self.thing(include))
            .collect();
        let thing = self.thing(&saved.thing);
        let state = if saved.is_missing {
            State::Missing(thing.clone())
        } else {
            State::Untried
        };
        let anchor = Anchor {
            includes,
            thing,
            rest: saved.rest.clone(),
        };
        let written = saved.written.as_deref().map(parse).transpose()?;
        let destination = saved.destination.as_ref().map(|(thing, rest)| Anchor {
            includes: Vec::new(),
            thing: self.thing(thing),
            rest: rest.clone(),
        });
        Ok(LiveEdit {
            edit,
            anchor: Some(anchor),
            destination,
            written,
            shader: None,
            state,
        })
    }

    fn thing(&self, saved: &SavedThing) -> Thing {
        let thing = match saved {
            SavedThing::File => Some(Thing::File),
            SavedThing::Named(name) => Some(Thing::Named(name.clone())),
            SavedThing::Written { text, offset } => {
                self.files.get(*text).map(|file| Thing::Written {
                    file: file.clone(),
                    offset: *offset,
                })
            }
            SavedThing::Made(maker) => maker.and_then(|index| self.edits.get(index)?.made()),
        };
        // No tree holds a value from a new text, so such an edit is reported as missing its thing.
        thing.unwrap_or_else(|| Thing::Made(Span::new(&Source::new("", ""), 0..0)))
    }
}

fn parse(ron: &str) -> Result<Value, Diagnostic> {
    syntax::parse(&Source::new("restored edits", ron))
}

impl Document {
    pub fn save_edits(&self) -> Result<SavedEdits, Error> {
        let mut writer = EditWriter {
            edits: &self.edits,
            files: Vec::new(),
        };
        let anchored = self
            .edits
            .iter()
            .filter_map(|live| Some((live, live.anchor.as_ref()?)));
        let edits = anchored
            .map(|(live, anchor)| writer.edit(live, anchor))
            .collect::<Result<_, _>>()?;
        Ok(SavedEdits {
            edits,
            texts: writer
                .files
                .iter()
                .map(|file| file.span.source.text.clone())
                .collect(),
        })
    }

    /// Takes up another run's edits, after any that there are. They wait for the next reload.
    pub fn resume_edits(&mut self, saved: &SavedEdits) -> Result<(), Error> {
        let files = saved
            .texts
            .iter()
            .map(|text| parse(text))
            .collect::<Result<_, _>>()?;
        let mut reader = EditReader {
            files,
            edits: Vec::new(),
        };
        let mut edits = self.edits.clone();
        for saved in &saved.edits {
            let mut live = reader.edit(saved)?;
            shaders::name_file(&mut live, &self.loader, &edits)?;
            reader.edits.push(live.clone());
            edits.push(live);
        }
        self.edits = edits;
        Ok(())
    }
}
