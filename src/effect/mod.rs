//! Effects and materials as files: a TOML header, WGSL, and how several become one shader.

mod formula;
mod glue;
mod header;
mod library;
mod program;
mod shader;
pub mod wgsl;

pub use formula::{Formula, Inputs};
pub use glue::{FX_SLOTS, TEXTURE_NAMES, provide_material};
pub use header::{Correction, Edge, Header, Metric, Param, ParamType, Space, Unit};
pub use library::{built_in, built_in_kinds, snake_case};
pub use program::{Alpha, FileConversion, Input, Output, Program, Step};
pub use shader::{Role, Shader};
