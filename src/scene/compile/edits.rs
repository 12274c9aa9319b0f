//! Applies live edits to each file of a scene, as a load comes to it.

use std::collections::HashMap;

use super::variants;
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    scene::{
        model::Node,
        path::{Edit, TreeEditor},
    },
    syntax::Value,
};

/// Changes each file of a scene when a load comes to it, after the load's own edits.
pub trait Reviser {
    /// `include` is the node that brings the file in, or `None` for the top file. `written` is the
    /// file before any edit.
    fn revise(&mut self, include: Option<&Node>, written: &TreeEditor, editor: &mut TreeEditor);

    /// Forgets what it has done, because the load runs again from the top file.
    fn restart(&mut self);
}

pub struct PendingEdits<'a> {
    /// Of the top file.
    pub variant: Option<&'a str>,
    /// Those whose file has not come yet.
    pub edits: Vec<&'a Edit>,
    pub reviser: Option<&'a mut dyn Reviser>,
    /// Each file that has come, as it is written, by the prefix of the paths that lead into it.
    pub written: HashMap<String, Value>,
    /// The same with their edits.
    pub edited: HashMap<String, TreeEditor>,
}

impl PendingEdits<'_> {
    /// The file with the edits whose paths have this prefix, and lead no deeper.
    pub fn apply(
        &mut self,
        written: &TreeEditor,
        include: Option<&Node>,
        prefix: &str,
        found: &mut Diagnostics,
    ) -> Value {
        self.written.insert(prefix.into(), written.tree().clone());
        let mut editor = written.clone();
        for edit in self.edits.extract_if(.., |edit| edit.prefix() == prefix) {
            if let Err(error) = editor.apply(edit) {
                found.push(error);
            }
        }
        if let Some(reviser) = &mut self.reviser {
            reviser.revise(include, written, &mut editor);
        }
        // Last, since an edit may have changed the variant.
        if let (Some(name), None) = (self.variant, include)
            && let Err(error) = variants::apply(name, written.tree(), &mut editor)
        {
            found.push(error);
        }
        let tree = editor.tree().clone();
        self.edited.insert(prefix.into(), editor);
        tree
    }
}

/// The error for an edit that leads through an include which the scene lacks.
pub fn leads_nowhere(edit: &Edit, nodes: &[Node]) -> Diagnostic {
    let paths = nodes.iter().map(|node| &*node.path);
    Diagnostic::error(format!("nothing is named `{}`", edit.target()))
        .at(&edit.span)
        .suggest(edit.target(), paths)
}
