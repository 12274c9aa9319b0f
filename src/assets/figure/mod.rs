//! What a node looks like to particles: the *patches* that they are born on, and the *edges* of the
//! silhouette that they bounce off. A node in that role is a *figure*.

mod cover;
mod edges;
mod patches;
mod triangles;

pub use cover::Cover;
pub use edges::{Edge, EdgeTree, MOST_EDGES};
pub use patches::{PATCH_TABLE_WIDTH, Patch, PatchOrder, PatchTable};
pub use triangles::{PatchCorner, TriangleCutter, model_triangles};
